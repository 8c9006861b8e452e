//! A rig's models in the scene, with the rig's changes to their objects and materials.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    ops::Range,
    sync::Arc,
};

use manylight_core::{Camera, Light, Material, Texture, Viewpoint};
use manylight_scene::{Entity, Name, Scene, Surface, Surfaces, Transform};

use super::{
    Library, Orphan, OrphanKind, Stage, glow,
    lamps::OwnLight,
    name_paths::{NamePaths, SURFACE_MARK, surface_names},
};
use crate::{
    Model, Spawned,
    rig::{MaterialChanges, ModelEntry, ObjectChanges, Rig},
};

/// One of a rig's models, in the scene.
pub struct StagedModel {
    /// Its id in the rig.
    pub id: u32,
    /// The node above all of its own, which carries its unit scale and place.
    pub root: Entity,
    /// The file.
    pub model: Arc<Model>,
    /// Its nodes and animations.
    pub instance: Spawned,
    pub(super) scale: f32,
    pub(super) cameras: Vec<(String, Entity)>,
    pub(super) lights: Vec<OwnLight>,
    paths: Arc<NamePaths>,
    indices: HashMap<Entity, usize>,
    /// The ids that its nodes from an export had in their rig.
    exported: BTreeSet<u32>,
    /// Those of them left out, because this rig holds the originals or has deleted them.
    doubles: BTreeSet<u32>,
    /// Each node's surfaces as the file has them.
    surfaces: Vec<(Entity, Vec<Surface>)>,
    material_names: BTreeSet<String>,
    dressing: Dressing,
    /// Surfaces split into glowing and dark, by the addresses of their mesh and material.
    opened: HashMap<[usize; 2], Vec<Surface>>,
}

/// Everything that decides a model's surfaces, apart from the file.
#[derive(Default, PartialEq)]
struct Dressing {
    objects: BTreeMap<String, ObjectChanges>,
    materials: BTreeMap<String, MaterialChanges>,
    fixtures: BTreeSet<Entity>,
}

impl Stage {
    /// Keeps out the exported copies of whatever an `edited` rig has lost. They would otherwise
    /// come to life as their originals go.
    pub fn delete_copies(&self, edited: &mut Rig) {
        let kept: HashSet<u32> = edited.ids().collect();
        for staged in &self.models {
            if let Some(entry) = edited.model_mut(staged.id) {
                entry.deleted.extend(staged.doubles.iter().filter(|id| !kept.contains(id)));
            }
        }
    }

    pub(super) fn stage_models(&mut self, recheck_all: bool) {
        let mut earlier = std::mem::take(&mut self.models);
        let rig = &self.rig;
        let mut ids = HashSet::new();
        if earlier.iter().any(|staged| !staged.exported.is_empty()) || recheck_all {
            ids = rig.ids().collect();
        }
        for entry in &rig.models {
            let Some((model, paths)) = self.library.model(&entry.path) else { continue };
            let left_out = |id: &&u32| ids.contains(*id) || entry.deleted.contains(id);
            let current = |staged: &StagedModel| {
                staged.id == entry.id
                    && Arc::ptr_eq(&staged.model, model)
                    && staged.scale == entry.scale
                    && staged.exported.iter().filter(left_out).eq(&staged.doubles)
            };
            let mut staged = match earlier.iter().position(current) {
                Some(index) => earlier.swap_remove(index),
                None => {
                    self.bounds.take();
                    StagedModel::spawn(&mut self.scene, entry, model, paths, &rig.ids().collect())
                }
            };
            if self.scene.get::<Transform>(staged.root).is_some_and(|at| *at != entry.transform()) {
                self.scene.insert(staged.root, entry.transform());
                self.bounds.take();
            }
            let fixtures = rig.lights.iter().filter_map(|lamp| lamp.fixture.as_ref());
            let held = fixtures.filter(|fixture| rig.model_of(fixture) == Some(entry.id));
            let dressing = Dressing {
                objects: entry.objects.clone(),
                materials: entry.materials.clone(),
                fixtures: held.filter_map(|fixture| staged.node_at(&fixture.object)).collect(),
            };
            if recheck_all || dressing != staged.dressing {
                staged.dressing = dressing;
                staged.dress(&mut self.scene, &self.library, self.filter.is_some());
            }
            self.orphans.extend(staged.orphans(entry));
            self.models.push(staged);
        }
        if !earlier.is_empty() {
            self.return_to_rest();
        }
        for gone in earlier {
            self.scene.despawn(gone.root);
            self.bounds.take();
        }
    }
}

impl StagedModel {
    /// The node at a name path.
    pub fn node_at(&self, path: &str) -> Option<Entity> {
        let node = self.instance.nodes[self.paths.find(path)?];
        self.indices.contains_key(&node).then_some(node)
    }

    /// The node at a name path, and which of its [`Surfaces`] if the path names one of the file's.
    /// A fixture's may have been split in two.
    pub fn object_at(&self, path: &str) -> Option<(Entity, Option<Range<usize>>)> {
        if let Some(node) = self.node_at(path) {
            return Some((node, None));
        }
        let (path, name) = path.rsplit_once(SURFACE_MARK)?;
        let node = self.node_at(path)?;
        let (_, pieces) = self.named_surfaces(node).find(|(known, _)| known == name)?;
        Some((node, Some(pieces)))
    }

    /// The name path of one of a node's [`Surfaces`]: the node's own, if the file gives it no other.
    pub fn path_of_surface(&self, node: Entity, surface: usize) -> Option<Arc<str>> {
        let path = self.path_of(node)?;
        if self.surfaces_in_file(node).len() < 2 {
            return Some(path);
        }
        let (name, _) = self.named_surfaces(node).find(|(_, pieces)| pieces.contains(&surface))?;
        Some([&*path, SURFACE_MARK, &name].concat().into())
    }

    fn surfaces_in_file(&self, node: Entity) -> &[Surface] {
        self.index_of(node).map_or(&[], |index| &self.model.nodes[index].surfaces)
    }

    /// The name of each surface that the file gives a node, and its place among those in the scene.
    fn named_surfaces(&self, node: Entity) -> impl Iterator<Item = (String, Range<usize>)> {
        let (surfaces, mut end) = (self.surfaces_in_file(node), 0);
        let is_fixture = self.dressing.fixtures.contains(&node);
        surface_names(surfaces).zip(surfaces).map(move |(name, part)| {
            let opened = self.opened.get(&addresses(part)).filter(|_| is_fixture);
            let start = end;
            end += opened.map_or(1, Vec::len);
            (name, start..end)
        })
    }

    /// A node's place in [`Model::nodes`], if it is this model's. The exported copies of the rig's
    /// own lamps and props are not.
    pub fn index_of(&self, node: Entity) -> Option<usize> {
        self.indices.get(&node).copied()
    }

    /// A node's name path, if the node is this model's.
    pub fn path_of(&self, node: Entity) -> Option<Arc<str>> {
        Some(self.paths.path(self.index_of(node)?))
    }

    /// The nodes that have geometry, and their surfaces as the file has them.
    pub fn objects(&self) -> &[(Entity, Vec<Surface>)] {
        &self.surfaces
    }

    /// One of its cameras, with the lens's distances turned from the file's units to metres.
    pub(super) fn in_metres(&self, mut viewpoint: Viewpoint) -> Viewpoint {
        let lengths = match &mut viewpoint.camera {
            Camera::Perspective { near, far, .. } => [Some(near), far.as_mut(), None],
            Camera::Orthographic { half_height, near, far } => [half_height, near, far].map(Some),
        };
        lengths.into_iter().flatten().for_each(|length| *length *= self.scale);
        viewpoint
    }

    fn spawn(
        scene: &mut Scene,
        entry: &ModelEntry,
        model: &Arc<Model>,
        paths: &Arc<NamePaths>,
        ids: &HashSet<u32>,
    ) -> Self {
        let root = scene.spawn(&entry.name, entry.transform(), None);
        let mut staged = Self {
            id: entry.id,
            root,
            instance: model.spawn(scene, Some(root)),
            paths: paths.clone(),
            model: model.clone(),
            scale: entry.scale,
            cameras: Vec::new(),
            lights: Vec::new(),
            indices: HashMap::new(),
            exported: BTreeSet::new(),
            doubles: BTreeSet::new(),
            surfaces: Vec::new(),
            material_names: BTreeSet::new(),
            dressing: Dressing::default(),
            opened: HashMap::new(),
        };
        for index in 0..staged.model.nodes.len() {
            let node = staged.instance.nodes[index];
            if let Some(id) = staged.model.nodes[index].exported.id {
                staged.exported.insert(id);
                if ids.contains(&id) || entry.deleted.contains(&id) {
                    staged.doubles.insert(id);
                    scene.despawn(node);
                }
            }
            if scene.world().contains(node) {
                staged.record(scene, node, index);
            }
        }
        staged
    }

    fn record(&mut self, scene: &Scene, node: Entity, index: usize) {
        if let Some(surfaces) = scene.get::<Surfaces>(node) {
            self.material_names.extend(surfaces.0.iter().map(|part| part.material.name.clone()));
            self.surfaces.push((node, surfaces.0.clone()));
        }
        if let (Some(name), Some(_)) = (scene.get::<Name>(node), scene.get::<Camera>(node)) {
            self.cameras.push((name.0.clone(), node));
        }
        if let Some(light) = scene.get::<Light>(node) {
            self.lights.push(OwnLight::new(
                scene,
                node,
                &light,
                self.paths.path(index),
                self.scale,
            ));
        }
        self.indices.insert(node, index);
    }

    fn orphans(&self, entry: &ModelEntry) -> Vec<Orphan> {
        let mut lights: BTreeSet<&str> = entry.lights.keys().map(String::as_str).collect();
        if !lights.is_empty() {
            self.lights.iter().for_each(|light| _ = lights.remove(&*light.path));
        }
        let objects = entry.objects.keys().filter(|path| self.object_at(path).is_none());
        let materials = entry.materials.keys().filter(|name| !self.material_names.contains(*name));
        let orphan = |kind, target: &str| Orphan { model: self.id, kind, target: target.into() };
        (lights.into_iter().map(|path| orphan(OrphanKind::Light, path)))
            .chain(objects.map(|path| orphan(OrphanKind::Object, path)))
            .chain(materials.map(|name| orphan(OrphanKind::Material, name)))
            .collect()
    }

    /// Gives each node the surfaces that the rig asks for, and leaves alone those that have them.
    fn dress(&mut self, scene: &mut Scene, library: &Library, hiding: bool) {
        for node in &self.dressing.fixtures {
            for part in
                self.indices.get(node).iter().flat_map(|at| &self.model.nodes[**at].surfaces)
            {
                self.opened.entry(addresses(part)).or_insert_with(|| glow::opened_to_light(part));
            }
        }
        let mut reaching = HashMap::<Entity, Vec<_>>::new();
        // Paths sort parents first, so the nearest change has the last word.
        for (path, changes) in &self.dressing.objects {
            let Some((node, pieces)) = self.object_at(path) else { continue };
            for node in if pieces.is_some() { vec![node] } else { scene.descendants(node) } {
                reaching.entry(node).or_default().push((pieces.clone(), changes));
            }
        }
        let mut materials = HashMap::new();
        for (node, original) in &self.surfaces {
            let mut parts = if self.dressing.fixtures.contains(node) {
                original.iter().flat_map(|part| &self.opened[&addresses(part)]).cloned().collect()
            } else {
                original.clone()
            };
            for (pieces, changes) in reaching.remove(node).unwrap_or_default() {
                let pieces = pieces.unwrap_or(0..parts.len());
                for part in &mut parts[pieces] {
                    part.visible &= !(changes.hidden && hiding);
                    part.casts_shadows = changes.shadows.unwrap_or(part.casts_shadows);
                }
            }
            for part in &mut parts {
                if let Some(changes) = self.dressing.materials.get(&part.material.name) {
                    let changed = || Arc::new(changed_material(&part.material, changes, library));
                    let shared =
                        materials.entry(Arc::as_ptr(&part.material)).or_insert_with(changed);
                    part.material = shared.clone();
                }
            }
            if !scene.get::<Surfaces>(*node).is_some_and(|now| same_surfaces(&now.0, &parts)) {
                scene.insert(*node, Surfaces(parts));
            }
        }
    }
}

fn addresses(part: &Surface) -> [usize; 2] {
    [Arc::as_ptr(&part.mesh).addr(), Arc::as_ptr(&part.material).addr()]
}

fn changed_material(material: &Material, changes: &MaterialChanges, library: &Library) -> Material {
    let picture = changes.light_map.as_ref().and_then(|path| library.picture(path));
    let light_map = picture.map(|image| Texture { uv_set: 1, ..Texture::new(image) });
    Material {
        shading: changes.shading.or(material.shading),
        light_map: light_map.or_else(|| material.light_map.clone()),
        light_map_lux: changes.light_map_lux.unwrap_or(material.light_map_lux),
        ..material.clone()
    }
}

fn same_surfaces(these: &[Surface], those: &[Surface]) -> bool {
    let identity = |part: &Surface| {
        (Arc::as_ptr(&part.mesh), Arc::as_ptr(&part.material), part.visible, part.casts_shadows)
    };
    these.iter().map(identity).eq(those.iter().map(identity))
}
