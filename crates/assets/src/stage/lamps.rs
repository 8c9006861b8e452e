//! Lights in the scene: the rig's lamps, and the models' own after the rig's changes.

use std::sync::Arc;

use glam::Vec3;
use manylight_core::{Light, Material};
use manylight_scene::{Entity, Hidden, Name, Scene, Surface, Surfaces, Transform};

use super::{Orphan, OrphanKind, Stage, library::embeds_files};
use crate::{
    Exported,
    rig::{Lamp, LampChanges, Lender, Rig, Shape, kelvin_color},
};

/// Names a light through edits, undo and reloads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum LampKey {
    /// One of the rig's lamps, by id.
    Rig(u32),
    /// One of a model's own lights, by the model's id and its name path.
    Model(u32, Arc<str>),
}

/// A light in the scene.
pub struct StagedLamp {
    /// Where it comes from.
    pub key: LampKey,
    /// The node that holds its light.
    pub node: Entity,
    /// Its settings.
    pub lamp: Arc<Lamp>,
    /// What it emits when it is on, before any flicker.
    pub light: Light,
    /// Whether it is one of a model's own lights, and the rig changes it.
    pub edited: bool,
    /// False if it is switched off, hidden, left out of a solo, or has lost its fixture.
    pub shines: bool,
    changes: Option<Arc<LampChanges>>,
    own: Option<Arc<Original>>,
    bulb: Option<Entity>,
}

/// One of a model's own lights.
pub(super) struct OwnLight {
    pub path: Arc<str>,
    node: Entity,
    original: Arc<Original>,
}

/// A model's light as its file has it, but scaled with the model so that it looks the same.
struct Original {
    lamp: Lamp,
    light: Light,
    transform: Transform,
    /// Whether hiding its node would hide more than the light.
    carries_more: bool,
}

impl OwnLight {
    pub fn new(scene: &Scene, node: Entity, light: &Light, path: Arc<str>, scale: f32) -> Self {
        let transform = scene.get::<Transform>(node).map(|at| *at).unwrap_or_default();
        let light = light.scaled(scale);
        let mut lamp = Lamp::from_light(&light, &transform);
        lamp.name = scene.get::<Name>(node).map(|name| name.0.clone()).unwrap_or_default();
        if let Some(exported) = scene.get::<Exported>(node) {
            lamp.group.clone_from(&exported.group);
            let motion = serde_json::from_value::<LampChanges>(exported.motion.clone().into());
            let moving = motion.map(Lamp::from).ok().filter(|moving| moving.validate().is_ok());
            let Lamp { orbit, flicker, bulb, .. } = moving.unwrap_or_default();
            (lamp.orbit, lamp.flicker, lamp.bulb) = (orbit, flicker, bulb * scale);
            if let Some(kelvin) = exported.kelvin.filter(|kelvin| (1e3..=2e4).contains(kelvin)) {
                let tint = Vec3::from(lamp.color) / Vec3::from(kelvin_color(kelvin));
                let tidy =
                    |tint: f32| if tint.is_finite() { (tint * 1e5).round() / 1e5 } else { 1.0 };
                (lamp.kelvin, lamp.color) = (kelvin, tint.to_array().map(tidy));
            }
        }
        lamp.enabled = scene.get::<Hidden>(node).is_none();
        let carries_more =
            scene.get::<Surfaces>(node).is_some() || !scene.children(node).is_empty();
        Self { path, node, original: Arc::new(Original { lamp, light, transform, carries_more }) }
    }
}

impl StagedLamp {
    /// Writes new settings for this light into a rig. For one of a model's own lights, the rig
    /// keeps only the fields that differ from the file's.
    fn store(&self, lamp: Lamp, rig: &mut Rig, place_in_rig: Option<usize>) {
        match (&self.key, &self.own) {
            (LampKey::Model(model, path), Some(original)) => {
                let Some(model) = rig.model_mut(*model) else { return };
                if lamp == original.lamp {
                    model.lights.remove(&**path);
                } else {
                    let changes = LampChanges::between(&original.lamp, &lamp);
                    model.lights.insert(path.to_string(), changes.into());
                }
            }
            _ => {
                if let Some(stored) = place_in_rig.and_then(|place| rig.lights.get_mut(place)) {
                    *stored = Arc::new(Lamp { id: stored.id, ..lamp });
                }
            }
        }
    }

    /// Whether it is one of a model's own lights, and the rig moves or turns it.
    pub(super) fn is_moved(&self) -> bool {
        let place = |lamp: &Lamp| (lamp.position, lamp.direction, lamp.roll);
        self.edited && self.own.as_ref().is_some_and(|own| place(&own.lamp) != place(&self.lamp))
    }

    /// Puts its node where it is after `time` seconds, unless it is there already.
    pub(super) fn take_place(&self, scene: &mut Scene, time: f32) {
        let rests = self.lamp.orbit.is_none() || time == 0.0;
        let transform = match &self.own {
            Some(own) if rests && !self.is_moved() => own.transform,
            Some(own) => Transform { scale: own.transform.scale, ..self.lamp.transform(time) },
            None => self.lamp.transform(time),
        };
        if scene.get::<Transform>(self.node).is_some_and(|now| *now != transform) {
            scene.insert(self.node, transform);
        }
    }

    fn new(key: LampKey, node: Entity, lamp: Arc<Lamp>) -> Self {
        let light = Light::point(0.0);
        Self {
            key,
            node,
            lamp,
            light,
            edited: false,
            shines: true,
            changes: None,
            own: None,
            bulb: None,
        }
    }
}

fn same<T>(this: Option<&Arc<T>>, that: Option<&Arc<T>>) -> bool {
    this.map(Arc::as_ptr) == that.map(Arc::as_ptr)
}

impl Stage {
    /// The rig with new settings for some of its lights, whether its own or its models'.
    pub fn rig_with(&self, lamps: impl IntoIterator<Item = (LampKey, Lamp)>) -> Rig {
        let (mut rig, first_of_rig) = (self.rig.clone(), self.lamps.len() - self.rig.lights.len());
        for (key, lamp) in lamps {
            if let Some(index) = self.lamp_indices.get(&key) {
                self.lamps[*index].store(lamp, &mut rig, index.checked_sub(first_of_rig));
            }
        }
        rig
    }

    /// What a copy of this light must borrow from, to keep a profile or picture that a model holds.
    pub fn lender_for_copy(&self, staged: &StagedLamp) -> Option<Lender> {
        staged.lamp.borrows.clone().or_else(|| {
            let LampKey::Model(model, path) = &staged.key else { return None };
            let file = &self.rig.model(*model)?.path;
            embeds_files(&staged.own.as_ref()?.light)
                .then(|| Lender { file: file.clone(), light: path.to_string() })
        })
    }

    pub(super) fn stage_lamps(&mut self, recheck_all: bool) {
        let mut earlier: Vec<_> = self.lamps.drain(..).map(Some).collect();
        let mut stale = self.gather_own_lights(&mut earlier);
        stale.extend(self.gather_rig_lamps(&mut earlier));
        for gone in earlier.iter().flatten().filter(|gone| gone.own.is_none()) {
            self.scene.despawn(gone.node);
        }
        let indexed = |(index, staged): (usize, &StagedLamp)| {
            self.lamp_indices.get(&staged.key) == Some(&index)
        };
        if self.lamp_indices.len() != self.lamps.len()
            || !self.lamps.iter().enumerate().all(indexed)
        {
            self.lamp_indices =
                self.lamps.iter().map(|staged| staged.key.clone()).zip(0..).collect();
        }
        let solo = self.filter.iter().flat_map(|filter| &filter.solo);
        let soloing = solo.into_iter().any(|key| self.lamp_indices.contains_key(key));
        for (index, stale) in stale.into_iter().enumerate() {
            let staged = &self.lamps[index];
            let shown = self.filter.as_ref().is_none_or(|filter| {
                if soloing { filter.solo.contains(&staged.key) } else { !staged.lamp.hidden }
            });
            let lost = staged.lamp.fixture.is_some() && self.scene.parent(staged.node).is_none();
            let shines = staged.lamp.enabled && shown && !lost;
            if stale || recheck_all || shines != staged.shines {
                self.lamps[index].shines = shines;
                self.show_lamp(index);
            }
        }
        self.motion.find_moving_lamps(&self.lamps);
    }

    /// Takes a lamp out of the earlier list, unless its node has gone with its model.
    fn take_earlier(
        &self,
        earlier: &mut [Option<StagedLamp>],
        key: &LampKey,
    ) -> Option<StagedLamp> {
        let old = earlier[*self.lamp_indices.get(key)?].take();
        old.filter(|old| self.scene.world().contains(old.node))
    }

    /// Lists the models' lights, and returns for each whether its node is out of date.
    fn gather_own_lights(&mut self, earlier: &mut [Option<StagedLamp>]) -> Vec<bool> {
        let mut stale = Vec::new();
        for model in &self.models {
            let Some(entry) = self.rig.model(model.id) else { continue };
            for OwnLight { path, node, original } in &model.lights {
                let key = LampKey::Model(model.id, path.clone());
                let (changes, old) = (entry.lights.get(&**path), self.take_earlier(earlier, &key));
                let current = old.as_ref().is_some_and(|old| same(old.changes.as_ref(), changes));
                stale.push(!current);
                self.lamps.push(match old {
                    Some(old) if current => old,
                    old => {
                        let changed = changes.map(|changes| changes.applied_to(&original.lamp));
                        let lamp = changed.unwrap_or_else(|| original.lamp.clone()).into();
                        StagedLamp {
                            edited: changes.is_some(),
                            changes: changes.cloned(),
                            own: Some(original.clone()),
                            bulb: old.and_then(|old| old.bulb),
                            ..StagedLamp::new(key, *node, lamp)
                        }
                    }
                });
            }
        }
        stale
    }

    /// Lists the rig's lamps, and returns for each whether its node is out of date.
    fn gather_rig_lamps(&mut self, earlier: &mut [Option<StagedLamp>]) -> Vec<bool> {
        let mut stale = Vec::new();
        for lamp in &self.rig.lights {
            let mut old = self.take_earlier(earlier, &LampKey::Rig(lamp.id));
            let current = old.as_ref().is_some_and(|old| Arc::ptr_eq(&old.lamp, lamp));
            stale.push(!current);
            if let Some(old) = old.take_if(|_| current && lamp.fixture.is_none()) {
                self.lamps.push(old);
                continue;
            }
            let parent = lamp.fixture.as_ref().and_then(|fixture| {
                let model = self.rig.model_of(fixture).unwrap_or_default();
                let staged = self.models.iter().find(|staged| staged.id == model);
                let node = staged.and_then(|staged| staged.node_at(&fixture.object));
                if node.is_none() && (staged.is_some() || self.rig.model(model).is_none()) {
                    let target = fixture.object.clone();
                    self.orphans.push(Orphan { model, kind: OrphanKind::Fixture, target });
                }
                node
            });
            let staged = old.unwrap_or_else(|| {
                let node = self.scene.spawn(&lamp.name, Transform::default(), parent);
                StagedLamp::new(LampKey::Rig(lamp.id), node, lamp.clone())
            });
            if self.scene.parent(staged.node) != parent {
                self.scene.set_parent(staged.node, parent);
            }
            self.lamps.push(StagedLamp { lamp: lamp.clone(), ..staged });
        }
        stale
    }

    fn show_lamp(&mut self, index: usize) {
        let (staged, scene) = (&mut self.lamps[index], &mut self.scene);
        let (lamp, node, own) = (&staged.lamp, staged.node, staged.own.as_deref());
        staged.light = match own {
            Some(own) if !staged.edited => own.light.clone(),
            _ => {
                let embedded = self.library.lender(lamp).or(own.map(|own| &own.light));
                let profile = lamp.profile.as_ref().and_then(|path| self.library.profile(path));
                let profile = profile.or_else(|| embedded?.profile.clone());
                let picture = lamp.projects.as_ref().and_then(|path| self.library.picture(path));
                let projected = picture.or_else(|| embedded?.projected.clone());
                Light { projected, ..lamp.light(profile, self.rig.settings.range_lux) }
            }
        };
        let intensity = if staged.shines { staged.light.intensity } else { 0.0 };
        scene.insert(node, Light { intensity, ..staged.light.clone() });
        scene.insert(node, Name(lamp.name.clone()));
        staged.take_place(scene, self.motion.time);
        if staged.shines || own.is_some_and(|own| own.carries_more && own.lamp.enabled) {
            scene.remove::<Hidden>(node);
        } else {
            scene.insert(node, Hidden);
        }
        if let Some(bulb) = staged.bulb.take() {
            scene.despawn(bulb);
        }
        if lamp.bulb > 0.0 {
            let nodes = std::iter::successors(Some(node), |node| scene.parent(*node));
            let scales = nodes.filter_map(|node| Some(scene.get::<Transform>(node)?.scale));
            let inherited: f32 = scales.map(|scale| scale.abs().max_element()).product();
            let scale = Vec3::splat(2.0 * lamp.bulb / inherited.max(1e-9));
            let bulb = scene.spawn("bulb", Transform { scale, ..Transform::default() }, Some(node));
            let ball = Surface::new(self.shapes.mesh(Shape::Sphere), bulb_material(&staged.light));
            scene.insert(bulb, Surfaces::from(Surface { casts_shadows: false, ..ball }));
            staged.bulb = Some(bulb);
        }
    }
}

fn bulb_material(light: &Light) -> Material {
    let color = Vec3::from(light.color);
    let hue = (color / color.max_element().max(1e-9)).lerp(Vec3::ONE, 0.4);
    Material {
        name: "bulb".into(),
        base_color: hue.extend(1.0).into(),
        unlit: true,
        ..Material::default()
    }
}
