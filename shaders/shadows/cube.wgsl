// The geometry of a depth cube, which every method shares.
//
// A face looks along its +Z. A point falls on it at uv = xy / z, and its closeness is 1 / z: reversed
// depth with no far plane, which is linear in uv across any flat surface. A sun has one face with
// uv = xy and closeness = -z. Cubes keep the world's axes, so turning a spot redraws nothing.

fn ml_face_of(direction: vec3f) -> u32 {
    let size = abs(direction);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    let along = select(select(direction.z, direction.y, axis == 1u), direction.x, axis == 0u);
    return 2u * axis + u32(along < 0.0);
}

fn ml_to_cube_face(face: u32, v: vec3f) -> vec3f {
    let turned = select(select(v, v.zxy, face < 4u), v.yzx, face < 2u);
    return vec3f(turned.xy, select(turned.z, -turned.z, (face & 1u) != 0u));
}
