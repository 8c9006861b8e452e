// Draws triangles into a page held by one workgroup, from both sides.
//
// Edges are set up in homogeneous coordinates, so a triangle that crosses the light's plane needs no
// clipping and there is no near plane. A small triangle is drawn by the lane that set it up. A large
// one is queued, and each lane tests it against a column of texels that it keeps in registers.

const LANES = FAN_OUT;
const SMALL_TEXELS = 32u;

@bind var<storage, read> caster_vertices: array<u32>;
@bind var<storage, read> caster_triangles: array<u32>;

// Whether this dispatch draws jobs, rather than pages.
override JOBS: bool = false;
// Whether it can meet alpha masks. Pages leave those to jobs, and so need none of their code.
override MASKS: bool = false;

struct Triangle {
    // Each multiplies (x, y, 1) in the page's samples. Inside, no edge is negative.
    edge_a: vec3f,
    // The lowest and highest x and y of the samples that it may cover, a byte each.
    bounds: u32,
    edge_b: vec3f,
    // Keeps a triangle seen edge-on from running toward the light.
    most_closeness: f32,
    edge_c: vec3f,
    first_index: u32,
    closeness: vec3f,
}

var<workgroup> texels: array<atomic<u32>, ML_PAGE * ML_PAGE>;
var<workgroup> large: array<Triangle, LANES>;
var<workgroup> large_queued: atomic<u32>;
var<private> large_drawn: u32;
// Eight runs of four texels, down this lane's column.
var<private> column: array<vec4f, 8>;

fn vertex_floats(at: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(caster_vertices[at], caster_vertices[at + 1u], caster_vertices[at + 2u]));
}

fn unpack_bounds(bounds: u32) -> vec4u {
    return (vec4u(bounds) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu);
}

fn dilated(edge: vec3f) -> vec3f {
    return vec3f(edge.xy, edge.z + DILATION * (abs(edge.x) + abs(edge.y)));
}

fn highest_within(edge: vec3f, bounds: vec4f) -> f32 {
    return dot(edge, vec3f(select(bounds.xy, bounds.zw, edge.xy > vec2f()), 1.0));
}

// False if the triangle, given on the face's axes, covers no sample of the page.
fn set_up(page: Page, a: vec3f, b: vec3f, c: vec3f, triangle: ptr<function, Triangle>) -> bool {
    let z = vec3f(a.z, b.z, c.z);
    let w = select(z, vec3f(1.0), page.sun);
    let x = (vec3f(a.x, b.x, c.x) - page.corner.x * w) * page.scale;
    let y = (vec3f(a.y, b.y, c.y) - page.corner.y * w) * page.scale;
    // A triangle with a corner behind the light has no bounds in the page.
    let ahead = all(w > vec3f());
    let last = f32(ML_PAGE_CELLS);
    let across = x / w;
    let down = y / w;
    let low = ceil(vec2f(min(min(across.x, across.y), across.z), min(min(down.x, down.y), down.z)) - DILATION);
    let high = floor(vec2f(max(max(across.x, across.y), across.z), max(max(down.x, down.y), down.z)) + DILATION);
    let bounds = select(vec4f(0.0, 0.0, last, last), vec4f(max(low, vec2f()), min(high, vec2f(last))), ahead);
    let outside = all(x < -w) || all(y < -w) || all(x > (last + 1.0) * w) || all(y > (last + 1.0) * w) || all(w <= vec3f());
    if outside || all(z > vec3f(page.reach)) || any(bounds.xy > bounds.zw) {
        return false;
    }
    let normal = cross(b - a, c - a);
    let offset = dot(normal, a);
    let facing = select(offset, normal.z, page.sun);
    // Within rounding of the triangle's plane, a lamp is on neither side of it.
    let edge_on = abs(facing) <= 2e-7 * select(dot(abs(normal), abs(a)), length(normal), page.sun);
    let side = sign(facing);
    let corners = transpose(mat3x3f(x, y, w));
    let edge_a = dilated(cross(corners[1], corners[2]) * side);
    let edge_b = dilated(cross(corners[2], corners[0]) * side);
    let edge_c = dilated(cross(corners[0], corners[1]) * side);
    let at_corner = dot(normal.xy, page.corner) + select(normal.z, -offset, page.sun);
    let nearest = min(min(z.x, z.y), z.z);
    let bytes = vec4u(bounds) << vec4u(0u, 8u, 16u, 24u);
    (*triangle).edge_a = edge_a;
    (*triangle).edge_b = edge_b;
    (*triangle).edge_c = edge_c;
    (*triangle).bounds = bytes.x | bytes.y | bytes.z | bytes.w;
    (*triangle).closeness = vec3f(normal.xy / page.scale, at_corner) / facing;
    (*triangle).most_closeness = select(select(1e30, 1.0 / nearest, ahead), -nearest, page.sun);
    let highest = min(min(highest_within(edge_a, bounds), highest_within(edge_b, bounds)), highest_within(edge_c, bounds));
    return highest >= 0.0 && !edge_on;
}

// Draws every `step`th sample of a triangle's bounds, starting `skip` samples in.
fn draw_samples(triangle: Triangle, mask: Mask, skip: vec2u, step: vec2u) {
    let bounds = unpack_bounds(triangle.bounds);
    let first = bounds.xy + skip;
    if any(first > bounds.zw) {
        return;
    }
    var corners: mat3x3f;
    if MASKS && mask.vertices != NO_MASK {
        corners = masked_corners(mask, triangle.first_index);
    }
    var at = first;
    loop {
        let place = vec3f(vec2f(at), 1.0);
        let edges = vec3f(dot(triangle.edge_a, place), dot(triangle.edge_b, place), dot(triangle.edge_c, place));
        let bits = ml_ordered_bits(min(dot(triangle.closeness, place), triangle.most_closeness));
        var covered = all(edges >= vec3f());
        if MASKS && mask.vertices != NO_MASK && covered {
            covered = is_solid(mask, corners, edges);
        }
        if covered {
            atomicMax(&texels[at.y * ML_PAGE + at.x], bits);
        }
        at = select(vec2u(at.x + step.x, at.y), vec2u(first.x, at.y + step.y), at.x + step.x > bounds.z);
        if at.y > bounds.w {
            break;
        }
    }
}

// `rows` are the first and last that the triangle covers in this column.
fn draw_run(triangle: Triangle, at_top: f32, rows: vec2f, run: u32) -> vec4f {
    let y = f32(4u * run) + vec4f(0.0, 1.0, 2.0, 3.0);
    let closeness = min(at_top + triangle.closeness.y * y, vec4f(triangle.most_closeness));
    return select(vec4f(ML_NOTHING), closeness, (y >= rows.xxxx) & (y <= rows.yyyy));
}

fn draw_column(triangle: Triangle, x: u32) {
    let bounds = unpack_bounds(triangle.bounds);
    let edges = transpose(mat3x3f(triangle.edge_a, triangle.edge_b, triangle.edge_c));
    // Each edge bounds the rows from above or from below, where it crosses the column.
    let crossings = -(edges[0] * f32(x) + edges[2]) / select(edges[1], vec3f(1e-30), edges[1] == vec3f());
    let from_above = edges[1] >= vec3f();
    let first = select(vec3f(f32(bounds.y)), crossings, from_above);
    let last = select(crossings, vec3f(f32(bounds.w)), from_above);
    let rows = vec2f(
        max(max(first.x, first.y), max(first.z, f32(bounds.y))),
        select(-1.0, min(min(last.x, last.y), min(last.z, f32(bounds.w))), x >= bounds.x && x <= bounds.z),
    );
    let at_top = dot(triangle.closeness.xz, vec2f(f32(x), 1.0));
    // Written out, because a variable index would take the column out of registers.
    column[0] = max(column[0], draw_run(triangle, at_top, rows, 0u));
    column[1] = max(column[1], draw_run(triangle, at_top, rows, 1u));
    column[2] = max(column[2], draw_run(triangle, at_top, rows, 2u));
    column[3] = max(column[3], draw_run(triangle, at_top, rows, 3u));
    column[4] = max(column[4], draw_run(triangle, at_top, rows, 4u));
    column[5] = max(column[5], draw_run(triangle, at_top, rows, 5u));
    column[6] = max(column[6], draw_run(triangle, at_top, rows, 6u));
    column[7] = max(column[7], draw_run(triangle, at_top, rows, 7u));
}

// Every lane of the workgroup calls this together, and takes one triangle.
fn draw_meshlet(page: Page, face_from_local: mat4x3f, positions: u32, mask: Mask, meshlet: u32, lane: u32) {
    var triangle: Triangle;
    let first = meshlet + MESHLET_BOUNDS + 3u * lane;
    triangle.first_index = first;
    let a = face_from_local * vec4f(vertex_floats(positions + 3u * caster_triangles[first]), 1.0);
    let b = face_from_local * vec4f(vertex_floats(positions + 3u * caster_triangles[first + 1u]), 1.0);
    let c = face_from_local * vec4f(vertex_floats(positions + 3u * caster_triangles[first + 2u]), 1.0);
    var small = false;
    if set_up(page, a, b, c, &triangle) {
        let bounds = unpack_bounds(triangle.bounds);
        let size = bounds.zw - bounds.xy + 1u;
        small = size.x * size.y <= SMALL_TEXELS;
        if !small {
            large[atomicAdd(&large_queued, 1u) - large_drawn] = triangle;
        }
    }
    workgroupBarrier();
    let queued = atomicLoad(&large_queued) - large_drawn;
    var turn = 0u;
    if JOBS {
        // The lanes share each large triangle's samples, 8 by 4 at a time.
        loop {
            let shares = turn > 0u;
            if shares || small {
                draw_samples(triangle, mask, select(vec2u(), vec2u(lane % 8u, lane / 8u), shares), select(vec2u(1u), vec2u(8u, 4u), shares));
            }
            if turn == queued {
                break;
            }
            triangle = large[turn];
            turn++;
        }
    } else {
        if small {
            draw_samples(triangle, mask, vec2u(), vec2u(1u));
        }
        if queued > 0u {
            loop {
                draw_column(large[turn], lane);
                turn++;
                if turn == queued {
                    break;
                }
            }
        }
    }
    large_drawn += queued;
    workgroupBarrier();
}
