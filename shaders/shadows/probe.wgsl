// Where a receiver falls in a light's depth cube, with the bias that every method shares.

// The receiver is lifted this many texels along its face normal.
const ML_NORMAL_OFFSET = 0.15;
// A soft shadow's taps lie within this many texels, at each of several ever coarser levels.
const ML_SOFT_TEXELS = 6.0;
const ML_SOFT_OCTAVES = 7u;

struct MlProbe {
    light: u32,
    face: u32,
    sun: bool,
    uv: vec2f,
    closeness: f32,
    // How the closeness of the receiver's plane changes with uv.
    slope: vec2f,
    // The closeness gained by moving toward the light as far as one unit of uv is wide.
    closeness_per_uv: f32,
}

fn ml_to_face(light: u32, face: u32, v: vec3f) -> vec3f {
    if ml_is_sun(light) {
        let right = ml_lights[light].right;
        let axis = ml_lights[light].axis;
        return v * mat3x3f(right, cross(axis, right), axis);
    }
    return ml_to_cube_face(face, v);
}

fn ml_cube_center(light: u32) -> vec3f {
    return select(ml_lights[light].position, ml_sun_center(), ml_is_sun(light));
}

fn ml_from_cube_center(light: u32, position: vec3f) -> vec3f {
    return position + (ml_view.position - ml_cube_center(light));
}

// The metres that one unit of uv spans at a point.
fn ml_metres_per_uv(sun: bool, point: vec3f) -> f32 {
    return select(max(max(abs(point.x), abs(point.y)), abs(point.z)), 1.0, sun);
}

fn ml_probe(light: u32, receiver: MlReceiver, level: u32) -> MlProbe {
    let sun = ml_is_sun(light);
    let surface = ml_from_cube_center(light, receiver.position);
    var lift = ML_NORMAL_OFFSET * ml_metres_per_uv(sun, surface) / ml_grid(sun, level).scale;
    if !sun {
        // A lamp that skims the surface must stay above the lifted plane.
        lift = min(lift, -0.5 * dot(receiver.normal, surface));
    }
    let lifted = surface + receiver.normal * lift;
    let face = select(ml_face_of(lifted), 0u, sun);
    let point = ml_to_face(light, face, lifted);
    let normal = ml_to_face(light, face, receiver.normal);
    if sun {
        return MlProbe(light, face, sun, point.xy, -point.z, normal.xy / min(normal.z, -1e-5), 1.0);
    }
    let closeness = 1.0 / point.z;
    let uv = clamp(point.xy * closeness, vec2f(-0.999999), vec2f(0.999999));
    return MlProbe(light, face, sun, uv, closeness, normal.xy / min(dot(normal, point), -1e-5 * point.z), closeness);
}

// Along the face's axis.
fn ml_depth_of(probe: MlProbe) -> f32 {
    return select(1.0 / probe.closeness, -probe.closeness, probe.sun);
}

// A face's texels: place = (uv + shift) * scale, with a sample at every whole place.
struct MlGrid {
    scale: f32,
    shift: f32,
}

// How many levels a soft light's blocker search spans, starting with the receiver's own.
fn ml_soft_octaves(light: u32, closeness: f32, scale: f32) -> u32 {
    // Blockers are sought up to seven eighths of the way to a lamp.
    let widest = select(min(7.0 * ml_lights[light].radius * closeness, 1.0), 3e30, ml_is_sun(light));
    return min(u32(max(ceil(log2(widest * scale / ML_SOFT_TEXELS)), 0.0)) + 1u, ML_SOFT_OCTAVES);
}
