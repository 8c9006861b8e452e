//! The rig's changes to the level's objects and materials, and its props and further models.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    io,
};

use manylight_scene::{Entity, Name, Surface, Surfaces};
use serde_json::json;

use super::{
    Exporter,
    document::{items, set, set_extras, whole},
    geometry::{Geometry, in_pose},
    losses::Loss,
};
use crate::{
    extras::{self, MaterialExtras, NodeExtras},
    gltf::material_name,
    stage::StagedModel,
};

impl Exporter<'_> {
    pub(super) fn write_objects(&mut self) -> io::Result<()> {
        let mut geometry = Geometry::default();
        if let Some(level) = self.level {
            self.patch_shadows(level);
            self.patch_materials(level, &mut geometry)?;
        }
        for model in self.stage.models().iter().skip(1) {
            self.add_object(model.root, model.id, &mut geometry)?;
            for node in &model.instance.nodes {
                if model.index_of(*node).is_some() && !self.placement(*node).hidden {
                    self.add_object(*node, model.id, &mut geometry)?;
                }
            }
            if !model.instance.animations.is_empty() {
                self.losses.add(Loss::Animation, &self.name(model.root));
            }
        }
        for prop in self.stage.props() {
            self.add_object(prop.node, prop.id, &mut geometry)?;
        }
        Ok(())
    }

    /// The nodes that are moved by an animation that the export leaves out.
    pub(super) fn animated_nodes(&self) -> HashSet<Entity> {
        let models = self.stage.models().iter().skip(usize::from(self.level.is_some()));
        let animations = models.flat_map(|model| &model.instance.animations);
        animations.flat_map(|clip| &clip.channels).map(|channel| channel.target).collect()
    }

    fn name(&self, node: Entity) -> String {
        self.stage.scene.get::<Name>(node).map(|name| name.0.clone()).unwrap_or_default()
    }

    fn surfaces(&self, node: Entity) -> Vec<Surface> {
        self.stage.scene.get::<Surfaces>(node).map(|parts| parts.0.clone()).unwrap_or_default()
    }

    /// Adds a node of the scene, whose parent if it has one is already in the file.
    fn add_object(&mut self, entity: Entity, id: u32, geometry: &mut Geometry) -> io::Result<()> {
        let scene = &self.stage.scene;
        let parent = scene.parent(entity).and_then(|parent| self.nodes.get(&parent).copied());
        let node = self.tree.add_node(&mut self.document, id, parent);
        self.nodes.insert(entity, node);
        let (name, mut surfaces) = (self.name(entity), self.surfaces(entity));
        let mut extras =
            NodeExtras { shadowless_surfaces: shadowless(&surfaces), ..NodeExtras::default() };
        let mut transform = self.local_transform(entity);
        if parent.is_none() {
            extras.exported.id = Some(id);
            transform = self.space.transform(transform);
        }
        for surface in &mut surfaces {
            if let Some(posed) = scene.deformed(entity, &surface.mesh) {
                surface.mesh = in_pose(&surface.mesh, posed).into();
            }
        }
        let mesh = geometry.mesh(&mut self.document, &surfaces)?;
        self.document.set_transform(node, transform);
        set(self.document.node(node), &["name"], name.into());
        set(self.document.node(node), &["mesh"], json!(mesh));
        set_extras(self.document.node(node), &extras);
        Ok(())
    }

    fn patch_shadows(&mut self, level: &StagedModel) {
        let mut settled = HashMap::new();
        for (entity, original) in level.objects() {
            // A GPU instance has no node of its own in the file.
            let holders =
                std::iter::successors(Some(*entity), |node| self.stage.scene.parent(*node));
            let Some(node) = holders.filter_map(|node| self.nodes.get(&node)).next().copied()
            else {
                continue;
            };
            let surfaces = self.surfaces(*entity);
            let (split, now) = (surfaces.len() != original.len(), shadowless(&surfaces));
            if let Some(first) = settled.get(&node) {
                if *first != now {
                    self.losses.add(Loss::InstanceShadows, &self.name(*entity));
                }
                continue;
            }
            settled.insert(node, now.clone());
            if split || now != shadowless(original) {
                let node = self.document.node(node);
                let mut extras: NodeExtras = extras::read(&node["extras"]).unwrap_or_default();
                extras.split_glow |= split;
                extras.shadowless_surfaces = now;
                set_extras(node, &extras);
            }
        }
    }

    /// Those of an earlier export's props may have the same names.
    fn level_materials(&self) -> BTreeSet<usize> {
        let root = &self.document.root;
        let meshes = self.nodes.values().filter_map(|node| whole(&root["nodes"][node]["mesh"]));
        let primitives = meshes.flat_map(|mesh| items(&root["meshes"][mesh]["primitives"]));
        primitives.filter_map(|primitive| whole(&primitive["material"])).collect()
    }

    fn patch_materials(&mut self, level: &StagedModel, geometry: &mut Geometry) -> io::Result<()> {
        let Some(entry) = self.stage.rig().model(level.id) else { return Ok(()) };
        let surfaces = level.objects().iter().flat_map(|(node, _)| self.surfaces(*node));
        let changed = surfaces.filter(|part| entry.materials.contains_key(&part.material.name));
        let staged: HashMap<_, _> =
            changed.map(|part| (part.material.name.clone(), part.material)).collect();
        for index in self.level_materials() {
            let name = self.document.root["materials"][index]["name"].as_str().unwrap_or_default();
            let name = &material_name(name, index);
            let Some((material, changes)) = staged.get(name).zip(entry.materials.get(name)) else {
                continue;
            };
            let mut written = self.document.list("materials")[index].clone();
            if changes.light_map.is_some() {
                geometry.set_light_map(&mut self.document, &mut written, material)?;
            } else if !written["extensions"]["MOZ_lightmap"].is_null() {
                let lux = json!(material.light_map_lux);
                set(&mut written, &["extensions", "MOZ_lightmap", "intensity"], lux);
            }
            set_extras(&mut written, &MaterialExtras::of(material));
            self.document.list("materials")[index] = written;
        }
        Ok(())
    }
}

fn shadowless(surfaces: &[Surface]) -> Vec<usize> {
    (0..surfaces.len()).filter(|index| !surfaces[*index].casts_shadows).collect()
}
