// Placed meshes, their vertices and their materials, as every pass of the renderer reads them.

// A bit for each texture and each MATERIAL_ flag that a pipeline handles.
override MATERIAL: u32 = 0u;

struct Material {
    base_color: vec4f,
    emissive: vec3f,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    // Two rows for each texture, which multiply (u, v, 1); W is 1 for the second UV set.
    uv_transforms: array<vec4f, 12>,
    light_map_lux: f32,
}

@group(0) @binding(0) var<storage, read> instances: array<Instance>;

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var base_color_texture: texture_2d<f32>;
@group(2) @binding(2) var base_color_sampler: sampler;
@group(2) @binding(3) var metallic_roughness_texture: texture_2d<f32>;
@group(2) @binding(4) var metallic_roughness_sampler: sampler;
@group(2) @binding(5) var normal_texture: texture_2d<f32>;
@group(2) @binding(6) var normal_sampler: sampler;
@group(2) @binding(7) var occlusion_texture: texture_2d<f32>;
@group(2) @binding(8) var occlusion_sampler: sampler;
@group(2) @binding(9) var emissive_texture: texture_2d<f32>;
@group(2) @binding(10) var emissive_sampler: sampler;
@group(2) @binding(11) var light_map_texture: texture_2d<f32>;
@group(2) @binding(12) var light_map_sampler: sampler;

const BASE_COLOR = 0u;
const METALLIC_ROUGHNESS = 1u;
const NORMAL = 2u;
const OCCLUSION = 3u;
const EMISSIVE = 4u;
const LIGHT_MAP = 5u;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec4f,
    @location(2) tangent: vec4f,
    @location(3) uvs: vec4f,
    @location(4) color: vec4f,
    @location(5) instance: u32,
}

fn has(flag: u32) -> bool {
    return (MATERIAL & flag) != 0u;
}

fn has_texture(texture: u32) -> bool {
    return has(1u << texture);
}

fn world_from_local(vertex: Vertex) -> mat4x3f {
    let rows = instances[vertex.instance].world_from_local;
    return transpose(mat3x4f(rows[0], rows[1], rows[2]));
}

// The large numbers cancel first, which keeps vertices exact far from the origin.
fn position_from(origin: vec3f, vertex: Vertex) -> vec3f {
    let placed = world_from_local(vertex);
    return mat3x3f(placed[0], placed[1], placed[2]) * vertex.position + (placed[3] - origin);
}

fn uv_for(texture: u32, uvs: vec4f) -> vec2f {
    if !has(MATERIAL_UV_TRANSFORMS) {
        return uvs.xy;
    }
    let across = material.uv_transforms[2u * texture];
    let uv = vec3f(select(uvs.xy, uvs.zw, across.w == 1.0), 1.0);
    return vec2f(dot(across.xyz, uv), dot(material.uv_transforms[2u * texture + 1u].xyz, uv));
}

fn base_color(uvs: vec4f, vertex_color: vec4f) -> vec4f {
    var color = material.base_color;
    if has(MATERIAL_VERTEX_COLORS) {
        color *= vertex_color;
    }
    if has_texture(BASE_COLOR) {
        color *= textureSample(base_color_texture, base_color_sampler, uv_for(BASE_COLOR, uvs));
    }
    return color;
}

fn is_hole(uvs: vec4f, vertex_color: vec4f) -> bool {
    return has(MATERIAL_CUT_OUT) && base_color(uvs, vertex_color).a < material.alpha_cutoff;
}
