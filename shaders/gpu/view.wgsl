// One camera and its image.

struct MlView {
    relative_from_clip: mat4x4f,
    position: vec3f,
    // Metres across a pixel, for each unit of clip-space W.
    pixel_size: f32,
    // An orthographic camera's backward axis, else zero.
    parallel_back: vec3f,
    // 1 for a perspective camera, else 0.
    perspective: f32,
    size: vec2u,
    tiles: vec2u,
    samples: u32,
    light_slots: u32,
    // Entries set aside for each tile in ml_tile_masks.
    tile_stride: u32,
    // The first tile of the lists for blended surfaces, or zero if there are none.
    blended_tiles: u32,
    // What the depth buffer holds where nothing was drawn.
    far_depth: f32,
    blended_boxes: u32,
}

@bind var<uniform> ml_view: MlView;

// The camera-relative position at a place in the image, and in W its clip-space W.
fn ml_unproject(place: vec2f, depth: f32) -> vec4f {
    let ndc = place / vec2f(ml_view.size) * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    let point = ml_view.relative_from_clip * vec4f(ndc, depth, 1.0);
    return vec4f(point.xyz, 1.0) / point.w;
}

fn ml_toward_camera(position: vec3f) -> vec3f {
    return normalize(ml_view.parallel_back - position * ml_view.perspective);
}

// Where a sample lies from its pixel's centre, in the standard 4x pattern.
fn ml_sample_offset(sample: u32) -> vec2f {
    let upper = select(vec2f(-0.125, -0.375), vec2f(0.375, -0.125), sample == 1u || sample == 2u);
    return select(vec2f(), select(upper, -upper, sample >= 2u), ml_view.samples > 1u);
}
