// Stands in for a shadow method.

fn ml_look_up(fragment: ManylightFragment, lights: MlUnresolvedLights, light: u32) -> f32 {
    return 1.0;
}
