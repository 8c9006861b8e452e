// Reeds that exist only in the vertex shader, bent by the wind. Instance 0 is the ground.

const SEGMENTS = 8u;

// For a triangle strip of 2 * (SEGMENTS + 1) vertices.
fn world_position(vertex: u32, instance: u32) -> vec3f {
    let along = f32(vertex / 2u) / f32(SEGMENTS);
    let across = f32(vertex % 2u) - 0.5;
    if instance == 0u {
        return 12.0 * vec3f(across, 0.0, along - 0.5);
    }
    let turn = f32(instance) * 2.4;
    let outward = vec3f(cos(turn), 0.0, sin(turn));
    let root = outward * 0.35 * sqrt(f32(instance) + 4.0);
    let wind = vec3f(0.6 + 0.3 * sin(root.z * 2.0), 0.0, 0.2) * along * along;
    return root + wind + vec3f(0.0, 1.4 * along, 0.0) + vec3f(-outward.z, 0.0, outward.x) * across * 0.25 * (1.05 - along);
}
