// The camera of the renderer's own passes.

// Whether a section plane hides part of the scene.
override SECTION: bool = false;

// What the light meter found in this frame.
struct Metering {
    // Zero if no light reaches the view.
    lux: f32,
    exposure: f32,
}

@group(0) @binding(1) var<uniform> camera: Camera;
@group(0) @binding(2) var<uniform> metering: Metering;

fn is_sectioned_off(position: vec3f) -> bool {
    return SECTION && dot(camera.section_plane, vec4f(position, 1.0)) > 0.0;
}
