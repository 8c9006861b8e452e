// Pictures of the atlas, and of one light's depth cube, for people.

struct Picture {
    size: vec2f,
    light: u32,
}

@bind var<uniform> picture: Picture;
@bind var<storage, read> ml_lookup: array<u32>;
// Each slot's key, version, and in its lowest 20 bits its last use.
@bind var<storage, read> slots: array<vec4u>;

const UNUSED = vec3f(0.012, 0.012, 0.015);

// Near is bright. `hue` tells levels or lights apart.
fn depth_color(closeness: f32, sun: bool, hue: f32) -> vec3f {
    let near = select(1.0 / (1.0 + 0.4 / max(closeness, 1e-9)), 0.5 + 0.5 * sin(closeness), sun);
    let tint = 0.75 + 0.25 * cos(6.283 * (hue + vec3f(0.0, 0.33, 0.67)));
    return tint * (0.03 + 0.97 * select(near * near, 0.0, closeness <= ML_NOTHING));
}

// Slots that this frame used are bright, and those merely kept are dim.
@fragment
fn atlas(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let columns = ceil(sqrt(f32(ml_paged.slots) * picture.size.x / picture.size.y));
    let place = pixel.xy / picture.size * vec2f(columns, ceil(f32(ml_paged.slots) / columns));
    let slot = u32(place.y) * u32(columns) + u32(place.x);
    if slot >= ml_paged.slots || slots[slot].x == 0u {
        return output_color(UNUSED);
    }
    let within = vec2u(fract(place) * f32(ML_PAGE));
    let closeness = ml_from_ordered_bits(vec4u(ml_atlas[(slot * ML_PAGE + within.y) * ML_PAGE + within.x])).x;
    let light = slots[slot].x & 0xffffu;
    let color = depth_color(closeness, ml_is_sun(light), f32(light) * 0.618);
    return output_color(color * select(0.2, 1.0, ((slots[slot].w ^ ml_paged.frame) & ML_BELOW_REACH) == 0u));
}

// The direction at a place in a cross of 4 by 3 faces, seen from inside; zero off the cross.
fn cross_direction(place: vec2f) -> vec3f {
    let cell = vec2u(place);
    let uv = (2.0 * fract(place) - 1.0) * vec2f(1.0, -1.0);
    var sides = array(vec3f(-1.0, uv.y, -uv.x), vec3f(uv, -1.0), vec3f(1.0, uv.y, uv.x), vec3f(-uv.x, uv.y, 1.0));
    let cap = select(vec3f(uv.x, -1.0, -uv.y), vec3f(uv.x, 1.0, uv.y), cell.y == 0u);
    return select(select(vec3f(), cap, cell.x == 1u), sides[cell.x], cell.y == 1u);
}

// The finest page that this frame holds in each direction. A sun shows its levels around the camera,
// on a logarithmic scale.
@fragment
fn depth_cube(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var probe = MlProbe();
    probe.light = picture.light;
    probe.sun = ml_is_sun(picture.light);
    if probe.sun {
        let place = (2.0 * pixel.xy - picture.size) / picture.size.y;
        let camera = ml_to_face(probe.light, 0u, ml_from_cube_center(probe.light, vec3f())).xy;
        probe.uv = camera + normalize(place + 1e-9) * (exp2(6.0 * length(place)) - 1.0);
    } else {
        let direction = cross_direction(pixel.xy / picture.size * vec2f(4.0, 3.0));
        if all(direction == vec3f()) {
            return output_color(vec3f());
        }
        probe.face = ml_face_of(direction);
        probe.uv = ml_to_cube_face(probe.face, direction).xy;
    }
    for (var level = i32(select(ML_FINEST_CUBE_LEVEL, ML_FINEST_SUN_LEVEL, probe.sun)); level >= 0; level--) {
        let grid = ml_grid(probe.sun, u32(level));
        let taps = ml_taps(probe, u32(level), vec2i(floor((probe.uv + grid.shift) * grid.scale)));
        if taps.found {
            return output_color(depth_color(taps.closeness.x, probe.sun, f32(level) * 0.17));
        }
    }
    return output_color(UNUSED);
}
