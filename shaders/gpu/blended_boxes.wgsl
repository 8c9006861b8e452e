// The space that blended surfaces may fill, cut into boxes that are small on screen.

struct MlBlendedBox {
    // Relative to the camera.
    center: vec3f,
    // Metres across a pixel at its centre.
    footprint: f32,
    half_size: vec3f,
}

@bind var<storage, read> ml_blended_boxes: array<MlBlendedBox>;

// See ml_light_slots.
fn ml_blended_box_count() -> u32 {
    return min(ml_view.blended_boxes, arrayLength(&ml_blended_boxes));
}
