// The main pass: materials, lights and tone mapping, for each visible fragment.

override MODEL: u32 = MANYLIGHT_PBR;
override VIEW: u32 = VIEW_LIT;
// Whether the target takes linear values, with no exposure and no tone mapping.
override LINEAR_OUTPUT: bool = false;
// Lights a scene that has no lights of its own.
override WORK_LIGHT: bool = false;

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uvs: vec4f,
    @location(4) color: vec4f,
    @location(5) gouraud_diffuse: vec3f,
    @location(6) gouraud_specular: vec3f,
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let placed = world_from_local(in);
    let turn = mat3x3f(placed[0], placed[1], placed[2]);
    let cofactors = mat3x3f(cross(turn[1], turn[2]), cross(turn[2], turn[0]), cross(turn[0], turn[1]));
    let handedness = select(1.0, -1.0, dot(turn[0], cofactors[0]) < 0.0);
    var out: Varyings;
    out.position = position_from(camera.position, in);
    out.clip = camera.clip_from_relative * vec4f(out.position, 1.0);
    out.normal = unit_or_zero(cofactors * in.normal.xyz) * handedness;
    out.tangent = vec4f(unit_or_zero(turn * in.tangent.xyz), in.tangent.w * handedness);
    out.uvs = in.uvs;
    out.color = in.color;
    if MODEL == MANYLIGHT_GOURAUD {
        let seen_from_behind = has(MATERIAL_DOUBLE_SIDED) && dot(out.normal, ml_toward_camera(out.position)) < 0.0;
        let normal = select(out.normal, -out.normal, seen_from_behind);
        let sums = ml_light_vertex(out.position, ManylightSurface(normal, vec3f(), 0.0, material.roughness, 1.0, MODEL));
        out.gouraud_diffuse = sums.diffuse;
        out.gouraud_specular = sums.specular;
    }
    return out;
}

fn unit_or_zero(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-37));
}

fn surface_of(in: Varyings, color: vec3f, normal: vec3f, side: f32) -> ManylightSurface {
    var surface = ManylightSurface(normal, color, material.metallic, material.roughness, 1.0, MODEL);
    if has_texture(METALLIC_ROUGHNESS) {
        let texel = textureSample(metallic_roughness_texture, metallic_roughness_sampler, uv_for(METALLIC_ROUGHNESS, in.uvs));
        surface.metallic *= texel.b;
        surface.roughness *= texel.g;
    }
    if has_texture(NORMAL) {
        let texel = textureSample(normal_texture, normal_sampler, uv_for(NORMAL, in.uvs)).xyz * 2.0 - 1.0;
        let lean = texel.xy * material.normal_scale;
        let bitangent = cross(normal, in.tangent.xyz) * in.tangent.w;
        surface.normal = unit_or_zero(in.tangent.xyz * (lean.x * side) + bitangent * lean.y + normal * texel.z);
    }
    if has_texture(OCCLUSION) {
        let texel = textureSample(occlusion_texture, occlusion_sampler, uv_for(OCCLUSION, in.uvs));
        surface.occlusion = mix(1.0, texel.r, material.occlusion_strength);
    }
    return surface;
}

fn radiance(in: Varyings, fragment: ManylightFragment, surface: ManylightSurface) -> vec3f {
    var sum = material.emissive;
    if has_texture(EMISSIVE) {
        sum *= textureSample(emissive_texture, emissive_sampler, uv_for(EMISSIVE, in.uvs)).rgb;
    }
    if has_texture(LIGHT_MAP) {
        let texel = textureSample(light_map_texture, light_map_sampler, uv_for(LIGHT_MAP, in.uvs));
        sum += manylight_indirect(surface, texel.rgb * material.light_map_lux);
    }
    if MODEL == MANYLIGHT_GOURAUD {
        return sum + manylight_shade_gouraud(fragment, surface, in.gouraud_diffuse, in.gouraud_specular);
    }
    return sum + manylight_shade(fragment, surface);
}

fn lit_color(in: Varyings, fragment: ManylightFragment, surface: ManylightSurface) -> vec3f {
    if has(MATERIAL_UNLIT) {
        return surface.base_color;
    }
    var color = radiance(in, fragment, surface);
    if !LINEAR_OUTPUT {
        color *= select(camera.exposure, metering.exposure, camera.exposure == 0.0);
    }
    if WORK_LIGHT && !has_texture(LIGHT_MAP) {
        let key = max(dot(surface.normal, camera.work_light_direction), 0.0);
        color += surface.base_color * (0.65 * key + (0.22 + 0.08 * surface.normal.y) * surface.occlusion);
    }
    return select(tone_map(color), color, LINEAR_OUTPUT);
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let fragment = ml_fragment(in.clip, in.position, has(MATERIAL_BLENDED));
    let color = base_color(in.uvs, in.color);
    let side = select(1.0, -1.0, has(MATERIAL_DOUBLE_SIDED) && !front);
    let normal = select(unit_or_zero(in.normal) * side, fragment.blended_receiver.normal, has(MATERIAL_FLAT));
    let surface = surface_of(in, color.rgb, normal, side);
    var shown: vec3f;
    if VIEW == VIEW_LIT {
        shown = lit_color(in, fragment, surface);
    } else {
        shown = measured_color(fragment, surface, normal);
    }
    // Opaque surfaces need no test: the prepass left no depth where they are hidden.
    if has(MATERIAL_BLENDED) && is_sectioned_off(in.position) {
        discard;
    }
    return vec4f(shown, select(1.0, color.a, has(MATERIAL_BLENDED)));
}
