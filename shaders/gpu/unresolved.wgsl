// For methods that resolve nothing ahead of shading: every light of the tile needs a lookup.

struct MlResolvedLights {
    light: u32,
    visibility: f32,
}

struct MlUnresolvedLights {
    tile: MlTileLights,
}

fn ml_resolved_lights(fragment: ManylightFragment) -> MlResolvedLights {
    return MlResolvedLights();
}

fn ml_next_resolved(lights: ptr<function, MlResolvedLights>) -> bool {
    return false;
}

fn ml_unresolved_lights(fragment: ManylightFragment) -> MlUnresolvedLights {
    return MlUnresolvedLights(ml_tile_lights(fragment.pixel, fragment.blended));
}
