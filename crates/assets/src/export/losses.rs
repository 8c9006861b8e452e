//! What the importer will not show, and which lamps and objects that affects.

use std::collections::BTreeMap;

use manylight_core::{Cone, ConeShape, Falloff, LightKind};

use crate::{rig::Preset, stage::StagedLamp};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Loss {
    #[strum(to_string = "left out, being switched off or without a fixture")]
    Dark,
    #[strum(to_string = "the animation is left out")]
    Animation,
    #[strum(to_string = "GPU instances all cast shadows as the first one does")]
    InstanceShadows,
    #[strum(to_string = "only Manylight reads the IES profile")]
    Profile,
    #[strum(to_string = "only Manylight reads the projected picture")]
    Picture,
    #[strum(to_string = "only Manylight reads the classic falloff")]
    Falloff,
    #[strum(to_string = "only Manylight reads the classic cone")]
    Cone,
    #[strum(to_string = "only Manylight reads the orbit")]
    Orbit,
    #[strum(to_string = "only Manylight reads the flicker")]
    Flicker,
    #[strum(to_string = "only Manylight reads the visible bulb")]
    Bulb,
    #[strum(to_string = "the radius needs the script in docs/gltf.md")]
    Radius,
    #[strum(to_string = "casting no shadow needs the script in docs/gltf.md")]
    Shadowless,
    #[strum(to_string = "Blender ignores the range")]
    Range,
}

#[derive(Default)]
pub struct Losses(BTreeMap<Loss, Vec<String>>);

impl Losses {
    pub fn add(&mut self, loss: Loss, name: &str) {
        self.0.entry(loss).or_default().push(format!("{name:?}"));
    }

    pub fn add_lamp(&mut self, StagedLamp { lamp, light, .. }: &StagedLamp, preset: Preset) {
        let (local, blender) = (light.kind != LightKind::Directional, preset == Preset::Blender);
        let classic_cone =
            matches!(light.kind, LightKind::Spot(Cone { shape: ConeShape::Classic { .. }, .. }));
        let losses = [
            (Loss::Profile, local && light.profile.is_some()),
            (Loss::Picture, matches!(light.kind, LightKind::Spot(_)) && light.projected.is_some()),
            (Loss::Falloff, local && light.falloff != Falloff::Physical),
            (Loss::Cone, classic_cone),
            (Loss::Orbit, lamp.orbit.is_some()),
            (Loss::Flicker, lamp.flicker.is_some()),
            (Loss::Bulb, lamp.bulb > 0.0),
            (Loss::Radius, light.radius > 0.0),
            (Loss::Shadowless, blender && !light.casts_shadows),
            (Loss::Range, blender && local && light.range.is_some()),
        ];
        for (loss, _) in losses.into_iter().filter(|(_, lost)| *lost) {
            self.add(loss, &lamp.name);
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(loss, names)| format!("{loss}: {}", names.join(", ")))
    }
}
