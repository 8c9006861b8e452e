
@vertex
fn into_cube(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32, MANYLIGHT_FACE_PARAMETER) -> @builtin(position) vec4f {
    return manylight_cube_position(world_position(vertex, instance), manylight_face);
}
