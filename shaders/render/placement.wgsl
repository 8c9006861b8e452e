// Where the instances and the camera are.

struct Instance {
    // The rows of an affine matrix.
    world_from_local: array<vec4f, 3>,
}

struct Camera {
    clip_from_relative: mat4x4f,
    // Relative to the camera. Its positive side is hidden.
    section_plane: vec4f,
    position: vec3f,
    // What multiplies radiance, or zero to use the meter.
    exposure: f32,
    work_light_direction: vec3f,
}
