// Takes a caster's new positions from a host's vertex buffer, and refits its meshlets.

struct Deformation {
    // In words of host_vertices.
    source: u32,
    stride: u32,
    positions: u32,
    vertices: u32,
    first_meshlet: u32,
    meshlets: u32,
}

@bind var<uniform> deformation: Deformation;
@bind var<storage, read> host_vertices: array<f32>;
@bind var<storage, read_write> caster_vertices: array<f32>;
@bind var<storage, read_write> caster_triangles: array<u32>;

fn host_position(vertex: u32) -> vec3f {
    let at = deformation.source + vertex * deformation.stride;
    return vec3f(host_vertices[at], host_vertices[at + 1u], host_vertices[at + 2u]);
}

fn refit(meshlet: u32) {
    var low = vec3f(3e38);
    var high = vec3f(-3e38);
    for (var corner = 0u; corner < 3u * FAN_OUT; corner++) {
        let position = host_position(caster_triangles[meshlet + MESHLET_BOUNDS + corner]);
        low = min(low, position);
        high = max(high, position);
    }
    for (var axis = 0u; axis < 3u; axis++) {
        caster_triangles[meshlet + axis] = bitcast<u32>(0.5 * (high[axis] + low[axis]));
        caster_triangles[meshlet + 3u + axis] = bitcast<u32>(0.5 * (high[axis] - low[axis]));
    }
}

@compute @workgroup_size(64)
fn deform(@builtin(global_invocation_id) id: vec3u) {
    let item = id.y * ML_DISPATCH_WIDTH * 64u + id.x;
    if item < deformation.vertices {
        let position = host_position(item);
        for (var axis = 0u; axis < 3u; axis++) {
            caster_vertices[deformation.positions + 3u * item + axis] = position[axis];
        }
    }
    if item < deformation.meshlets {
        refit(deformation.first_meshlet + item * MESHLET_WORDS);
    }
}
