// The surfaces that the camera sees: a depth and a face normal for each sample of each pixel.
// Samples on one surface share the first one's results, which makes it their owner.

// Depth bits; then 15 bits for each half of the normal, and the owner in the top two.
@bind var ml_receivers: texture_2d_array<u32>;

struct MlReceiver {
    position: vec3f,
    // Metres across its pixel.
    footprint: f32,
    normal: vec3f,
    // False for the background, and for a sample that another one owns.
    needs_light: bool,
}

fn ml_receiver(pixel: vec2u, sample: u32) -> MlReceiver {
    let texel = textureLoad(ml_receivers, pixel, sample, 0).xy;
    let depth = bitcast<f32>(texel.x);
    let point = ml_unproject(vec2f(pixel) + 0.5 + ml_sample_offset(sample), depth);
    let normal = ml_unpack_normal(vec2u(texel.y, texel.y >> 15u) & vec2u(0x7fffu));
    let drawn = all(pixel < ml_view.size) && depth != ml_view.far_depth;
    return MlReceiver(point.xyz, point.w * ml_view.pixel_size, normal, drawn && texel.y >> 30u == sample);
}
