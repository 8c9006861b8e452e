// What a host's vertex shader calls to draw a caster into a depth cube. In a multiview pass, this does
// the work of the textbook's geometry shader: each vertex runs once for each face.

struct MlCubePass {
    center: vec3f,
    // The face of a pass that draws one; zero when a pass draws all six.
    first_face: u32,
    sun_right: vec3f,
    // The radius that a sun covers, or zero for a lamp.
    sun_radius: f32,
    sun_axis: vec3f,
    size: f32,
}

@bind var<uniform> ml_cube_pass: MlCubePass;

// A multiview pass hides this behind the vertex function's parameter of the same name.
const manylight_face = 0u;

fn ml_cube_position(from_center: vec3f, view: u32) -> vec4f {
    let face = ml_cube_pass.first_face + view;
    let inset = vec2f(1.0, -1.0) * (1.0 - 1.0 / ml_cube_pass.size);
    let axes = mat3x3f(ml_cube_pass.sun_right, cross(ml_cube_pass.sun_axis, ml_cube_pass.sun_right), ml_cube_pass.sun_axis);
    let under_sun = from_center * axes / max(ml_cube_pass.sun_radius, 1e-30);
    let for_sun = select(vec4f(2.0, 2.0, 2.0, 1.0), vec4f(under_sun.xy * inset, 0.5 - 0.5 * under_sun.z, 1.0), face == 0u);
    let point = ml_to_cube_face(face, from_center);
    return select(vec4f(point.xy * inset, ML_CUBE_NEAR, point.z), for_sun, ml_cube_pass.sun_radius > 0.0);
}

// The clip position of a caster's vertex. Pass `manylight_face` as `face`.
fn manylight_cube_position(world_position: vec3f, face: u32) -> vec4f {
    return ml_cube_position(world_position - ml_cube_pass.center, face);
}
