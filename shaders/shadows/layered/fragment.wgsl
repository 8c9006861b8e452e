// Whole depth cubes, as a fragment shader sees them.

@bind var<uniform> ml_cubes: MlCubes;
@bind var<storage, read> ml_first_layers: array<u32>;
@bind var ml_cube_faces: texture_depth_2d_array;

fn ml_sun_center() -> vec3f {
    return ml_cubes.scene_center;
}

// A cube has one level.
fn ml_grid(sun: bool, level: u32) -> MlGrid {
    let half_width = select(1.0, ml_cubes.scene_radius, sun);
    return MlGrid(0.5 * (ml_cubes.size - 1.0) / half_width, half_width);
}

fn ml_taps(probe: MlProbe, level: u32, cell: vec2i) -> MlTaps {
    let layer = ml_first_layers[probe.light] + probe.face;
    let corner = clamp(cell, vec2i(), vec2i(i32(ml_cubes.size) - 2));
    let depths = vec4f(
        textureLoad(ml_cube_faces, corner, layer, 0),
        textureLoad(ml_cube_faces, corner + vec2i(1, 0), layer, 0),
        textureLoad(ml_cube_faces, corner + vec2i(0, 1), layer, 0),
        textureLoad(ml_cube_faces, corner + vec2i(1, 1), layer, 0),
    );
    let closeness = select(depths / ML_CUBE_NEAR, (2.0 * depths - 1.0) * ml_cubes.scene_radius, probe.sun);
    return MlTaps(select(closeness, vec4f(-1e30), depths == vec4f()), all(cell == corner));
}

fn ml_look_up(fragment: ManylightFragment, lights: MlUnresolvedLights, light: u32) -> f32 {
    if ml_has(ml_lights[light].flags, ML_UNSHADOWED) {
        return 1.0;
    }
    let receiver = ml_receiver_of(fragment);
    if dot(receiver.normal, ml_arrival(light, receiver.position).toward) <= 0.0 {
        return 0.0;
    }
    return ml_filtered_visibility(ml_probe(light, receiver, 0u), 0u);
}
