// Stands in for a shadow method.

fn ml_look_up(fragment: ManylightFragment, lights: MlUnresolvedLights) -> f32 {
    return 1.0;
}
