//! Writes each lamp as a `KHR_lights_punctual` light, with the rest of it in its node's extras.

use std::{collections::HashMap, io, sync::Arc};

use glam::Vec3;
use manylight_core::{ConeShape, Falloff, Light, LightKind};
use manylight_scene::{Entity, Placement, Transform};
use serde_json::{Map, Value, json};

use super::{
    Exporter,
    document::{set, set_extras},
    losses::Loss,
};
use crate::{
    Exported, Node,
    extras::{self, NodeExtras, ProfileTable},
    files, images,
    rig::{Orbit, Preset},
    stage::{LampKey, StagedLamp},
};

/// The place in the file's extras of each profile and picture so far, by its address.
type Tables = HashMap<usize, usize>;

impl<'a> Exporter<'a> {
    /// Returns how many shine.
    pub(super) fn write_lamps(&mut self) -> io::Result<usize> {
        let (mut tables, mut count) = (Tables::new(), 0);
        let moving = self.animated_nodes();
        for staged in self.stage.lamps() {
            let (name, placement) = (&staged.lamp.name, self.placement(staged.node));
            let shines = staged.shines && !placement.hidden;
            let node = match self.original(staged.node) {
                Some((node, original)) => self.patch_node(staged, node, original),
                None if shines => Some(self.add_lamp_node(staged)),
                None => None,
            };
            let Some(node) = node else {
                self.losses.add(Loss::Dark, name);
                continue;
            };
            self.write_light(staged, node, &mut tables).map_err(|cause| {
                io::Error::other(format!("the lamp {name:?} cannot be written: {cause}"))
            })?;
            count += usize::from(shines);
            self.losses.add_lamp(staged, self.importer.preset);
            let parent = |node: &Entity| self.stage.scene.parent(*node);
            if std::iter::successors(Some(staged.node), parent).any(|node| moving.contains(&node)) {
                self.losses.add(Loss::Animation, name);
            }
        }
        Ok(count)
    }

    /// The index and content of a node that the patched file already had.
    pub(super) fn original(&self, node: Entity) -> Option<(usize, &'a Node)> {
        let original = &self.level?.model.nodes[self.level?.index_of(node)?];
        Some((original.file_index?, original))
    }

    pub(super) fn placement(&self, node: Entity) -> Placement {
        self.stage.scene.get::<Placement>(node).map(|placement| *placement).unwrap_or_default()
    }

    pub(super) fn local_transform(&self, node: Entity) -> Transform {
        self.stage.scene.get::<Transform>(node).map(|transform| *transform).unwrap_or_default()
    }

    fn written_parent(&self, node: Entity) -> Option<usize> {
        self.nodes.get(&self.stage.scene.parent(node)?).copied()
    }

    /// `None` if the rig has switched the light off.
    fn patch_node(&mut self, staged: &StagedLamp, node: usize, original: &Node) -> Option<usize> {
        let transform = self.local_transform(staged.node);
        if transform != original.transform {
            self.document.set_transform(node, transform);
        }
        if staged.lamp.name != original.name {
            set(self.document.node(node), &["name"], json!(staged.lamp.name));
        }
        if staged.shines && original.hidden {
            let visible = ["extensions", "KHR_node_visibility", "visible"];
            set(self.document.node(node), &visible, true.into());
        }
        if !staged.shines && !original.hidden {
            self.tree.remove_light(&mut self.document, node);
            return None;
        }
        Some(node)
    }

    /// A lamp stays under its fixture if that is in the file, so that it follows it.
    fn add_lamp_node(&mut self, staged: &StagedLamp) -> usize {
        if let Some(node) = self.nodes.get(&staged.node) {
            return *node;
        }
        let (parent, placement) = (self.written_parent(staged.node), self.placement(staged.node));
        let transform = if parent.is_some() {
            self.local_transform(staged.node)
        } else {
            let world =
                Transform { rotation: placement.rotation(), ..Transform::at(placement.position()) };
            Transform { scale: Vec3::ONE, ..self.space.transform(world) }
        };
        let node = self.tree.add_node(&mut self.document, staged.lamp.id, parent);
        set(self.document.node(node), &["name"], json!(staged.lamp.name));
        self.document.set_transform(node, transform);
        node
    }

    fn write_light(
        &mut self,
        staged: &StagedLamp,
        node: usize,
        tables: &mut Tables,
    ) -> io::Result<()> {
        let earlier: NodeExtras =
            extras::read(&self.document.node(node)["extras"]).unwrap_or_default();
        let plain = self.importer.preset == Preset::Gltf && earlier.compensation.is_none();
        if plain && !staged.edited && self.original(staged.node).is_some() {
            return Ok(());
        }
        let light = staged.light.scaled(self.space.units);
        let (written, compensation) = self.importer.adapt(&light);
        written.validate().map_err(io::Error::other)?;
        define(self.tree.own_light(&mut self.document, node), &written, &staged.lamp.name);
        let extras = NodeExtras {
            exported: self.exported(staged),
            radius: Some(light.radius).filter(|radius| *radius > 0.0),
            casts_shadows: Some(light.casts_shadows),
            falloff: match light.falloff {
                Falloff::Classic { a0, a1, a2 } => Some([a0, a1, a2]),
                Falloff::Physical => None,
            },
            cone: match (light.kind, staged.lamp.cone) {
                (LightKind::Spot(_), ConeShape::Classic { floor, falloff }) => {
                    Some([floor, falloff])
                }
                _ => None,
            },
            profile: shared(tables, &mut self.file_extras.profiles, &light.profile, |profile| {
                Ok(ProfileTable::of(profile))
            })?,
            projected: shared(tables, &mut self.file_extras.slides, &light.projected, |image| {
                Ok(files::data_uri("image/png", &images::encode_png(image)?))
            })?,
            compensation,
            ..earlier
        };
        set_extras(self.document.node(node), &extras);
        Ok(())
    }

    fn exported(&self, staged: &StagedLamp) -> Exported {
        let (lamp, scene) = (&staged.lamp, &self.stage.scene);
        let in_file = |orbit: Orbit| {
            let parent = scene.parent(staged.node).map(|parent| self.placement(parent));
            let center =
                parent.unwrap_or_default().world_from_local.transform_point3(orbit.center.into());
            Orbit { center: self.space.point(center.into()), ..orbit }
        };
        let keeps_parent =
            self.original(staged.node).is_some() || self.written_parent(staged.node).is_some();
        let motion = [
            ("orbit", json!(if keeps_parent { lamp.orbit } else { lamp.orbit.map(in_file) })),
            ("flicker", json!(lamp.flicker)),
            ("bulb", json!((lamp.bulb > 0.0).then_some(lamp.bulb * self.space.units))),
        ];
        let motion = motion.into_iter().filter(|(_, value)| !value.is_null());
        Exported {
            id: match staged.key {
                LampKey::Rig(id) => Some(id),
                LampKey::Model(..) => scene.get::<Exported>(staged.node).and_then(|own| own.id),
            },
            kelvin: Some(lamp.kelvin).filter(|kelvin| *kelvin > 0.0),
            group: lamp.group.clone(),
            motion: Map::from_iter(motion.map(|(key, value)| (key.into(), value))),
        }
    }
}

/// Both cone angles are always written, because Godot has no defaults for them.
fn define(definition: &mut Value, light: &Light, name: &str) {
    let (kind, cone) = match light.kind {
        LightKind::Point => ("point", None),
        LightKind::Spot(cone) => ("spot", Some(cone)),
        LightKind::Directional => ("directional", None),
    };
    if definition["name"].is_null() {
        set(definition, &["name"], name.into());
    }
    set(definition, &["type"], kind.into());
    set(definition, &["color"], json!(light.color));
    set(definition, &["intensity"], json!(light.intensity));
    set(definition, &["range"], json!(light.range));
    set(definition, &["spot", "innerConeAngle"], json!(cone.map(|cone| cone.inner)));
    set(definition, &["spot", "outerConeAngle"], json!(cone.map(|cone| cone.outer)));
}

/// The place in `list` of something that lamps share, written once.
fn shared<T, Written: PartialEq>(
    tables: &mut Tables,
    list: &mut Vec<Written>,
    item: &Option<Arc<T>>,
    write: impl Fn(&T) -> io::Result<Written>,
) -> io::Result<Option<usize>> {
    let Some(item) = item else { return Ok(None) };
    let address = Arc::as_ptr(item).addr();
    if let Some(place) = tables.get(&address) {
        return Ok(Some(*place));
    }
    let written = write(item)?;
    let place = list.iter().position(|known| *known == written).unwrap_or_else(|| {
        list.push(written);
        list.len() - 1
    });
    tables.insert(address, place);
    Ok(Some(place))
}
