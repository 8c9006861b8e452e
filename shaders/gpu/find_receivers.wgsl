// Turns a host's depth buffer, of any convention, into receivers.

@bind var host_depth: DepthTexture;
@bind var host_normals: NormalTexture;
@bind var receivers_out: texture_storage_2d_array<rg32uint, write>;

fn depth_at(pixel: vec2i, sample: u32) -> f32 {
    return textureLoad(host_depth, clamp(pixel, vec2i(), vec2i(ml_view.size) - 1), i32(sample));
}

// The change in depth over one pixel. A plane's depth is linear in the image, so the side whose two
// steps agree best is the one that stays on this surface.
fn depth_slope(pixel: vec2i, step: vec2i, sample: u32, depth: f32) -> f32 {
    let near = vec2f(depth_at(pixel + step, sample), depth_at(pixel - step, sample));
    let far = vec2f(depth_at(pixel + 2 * step, sample), depth_at(pixel - 2 * step, sample));
    let outside = vec2(any(pixel + step >= vec2i(ml_view.size)), any(pixel < step));
    let bend = select(abs((far - near) - (near - depth)), vec2f(4.0), outside | (near == vec2f(ml_view.far_depth)));
    return select(depth - near.y, near.x - depth, bend.x < bend.y);
}

fn rebuilt_normal(pixel: vec2i, sample: u32) -> vec2u {
    let depth = depth_at(pixel, sample);
    let place = vec2f(pixel) + 0.5 + ml_sample_offset(sample);
    let here = ml_unproject(place, depth).xyz;
    let across = ml_unproject(place + vec2f(1.0, 0.0), depth + depth_slope(pixel, vec2i(1, 0), sample, depth));
    let down = ml_unproject(place + vec2f(0.0, 1.0), depth + depth_slope(pixel, vec2i(0, 1), sample, depth));
    return ml_pack_normal(cross(normalize(down.xyz - here), normalize(across.xyz - here)));
}

fn store_receivers(pixel: vec2u, packed_normals: array<vec2u, SAMPLES>) {
    var planes: array<vec4f, SAMPLES>;
    for (var sample = 0u; sample < SAMPLES; sample++) {
        let depth = depth_at(vec2i(pixel), sample);
        let point = ml_unproject(vec2f(pixel) + 0.5 + ml_sample_offset(sample), depth);
        var normal = ml_unpack_normal(packed_normals[sample]);
        // A left-handed host's normals come out backwards.
        normal = faceForward(normal, -ml_toward_camera(point.xyz), normal);
        var owner = sample;
        for (var earlier = 0u; earlier < sample; earlier++) {
            let off_plane = abs(dot(planes[earlier], vec4f(point.xyz, 1.0)));
            if dot(planes[earlier].xyz, normal) > 0.95 && off_plane < 0.25 * point.w * ml_view.pixel_size {
                owner = earlier;
            }
        }
        if owner == sample && depth != ml_view.far_depth {
            planes[sample] = vec4f(normal, -dot(normal, point.xyz));
        }
        let bits = ml_pack_normal(normal) & vec2u(0x7fffu);
        textureStore(receivers_out, pixel, sample, vec4u(bitcast<u32>(depth), bits.x | bits.y << 15u | owner << 30u, 0u, 0u));
    }
}

@compute @workgroup_size(8, 8)
fn with_normals(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < ml_view.size) {
        var normals: array<vec2u, SAMPLES>;
        for (var sample = 0u; sample < SAMPLES; sample++) {
            normals[sample] = textureLoad(host_normals, id.xy, i32(sample)).xy;
        }
        store_receivers(id.xy, normals);
    }
}

@compute @workgroup_size(8, 8)
fn from_depth(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < ml_view.size) {
        var normals: array<vec2u, SAMPLES>;
        for (var sample = 0u; sample < SAMPLES; sample++) {
            normals[sample] = rebuilt_normal(vec2i(id.xy), sample);
        }
        store_receivers(id.xy, normals);
    }
}
