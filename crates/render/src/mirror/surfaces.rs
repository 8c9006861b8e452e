//! The scene's surfaces, as instances for the camera and as casters for the atlas.

use by_address::ByAddress;
use foldhash::HashMap;
use glam::Mat4;
use manylight_core::Aabb;
use manylight_gpu::{CasterId, Error};
use manylight_scene::{Entity, Placement, Scene};

use super::{
    cache::Cache,
    caster_meshes::{CasterKey, CasterMeshes},
    instances::{Batch, Instances, Variant},
    materials::{self, MaterialKey, Materials},
    meshes::{MeshKey, Meshes},
};
use crate::RenderError;

#[derive(Clone, PartialEq, Eq, Hash)]
struct BatchKey {
    mesh: MeshKey,
    material: MaterialKey,
    mirrored: bool,
}

/// All of a surface but its place.
#[derive(Clone, PartialEq)]
struct Wanted {
    batch: BatchKey,
    visible: bool,
    casts: bool,
    caster: Option<CasterKey>,
}

struct Held {
    wanted: Wanted,
    instance: usize,
    caster: Option<CasterId>,
}

pub struct Surfaces {
    pub meshes: Meshes,
    pub materials: Materials,
    pub caster_meshes: CasterMeshes,
    pub instances: Instances,
    batches: Cache<BatchKey, usize>,
    nodes: HashMap<Entity, Vec<Held>>,
    /// Casters whose new positions are on their way to the vertex buffer.
    posed: Vec<(CasterKey, MeshKey, Aabb)>,
}

impl Surfaces {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            meshes: Meshes::new(device),
            materials: Materials::new(device, queue),
            caster_meshes: CasterMeshes::new(device),
            instances: Instances::new(device),
            batches: Cache::default(),
            nodes: HashMap::default(),
            posed: Vec::new(),
        }
    }

    pub fn nodes(&self) -> impl Iterator<Item = Entity> {
        self.nodes.keys().copied()
    }

    /// `paged` says whether the atlas needs casters.
    pub fn follow(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        changed: &[Entity],
        paged: bool,
    ) -> Result<(), RenderError> {
        let followed = self.follow_nodes(scene, changed, paged);
        self.meshes.upload(encoder);
        self.instances.upload(encoder);
        let CasterMeshes { casters, cache } = &mut self.caster_meshes;
        let deformed = self.posed.drain(..).try_for_each(|(caster, mesh, bounds)| {
            casters.deform(encoder, *cache.get(&caster), &self.meshes.positions(&mesh, bounds))
        });
        self.sweep()?;
        followed.and(deformed.map_err(Into::into))
    }

    fn follow_nodes(
        &mut self,
        scene: &Scene,
        changed: &[Entity],
        paged: bool,
    ) -> Result<(), RenderError> {
        let (mut added, mut present) = (Vec::new(), Vec::new());
        for &node in changed {
            let wanted = wanted_surfaces(scene, node, paged);
            let held = self.nodes.get(&node).map_or(&[][..], Vec::as_slice);
            present.extend((!wanted.is_empty()).then_some(node));
            if !held.iter().map(|held| &held.wanted).eq(&wanted) {
                let held = self.nodes.remove(&node).unwrap_or_default();
                held.into_iter().try_for_each(|held| self.remove(held))?;
                added.extend(wanted.into_iter().map(|wanted| (node, wanted)));
            }
        }
        if !added.is_empty() {
            self.load(added.iter().map(|(_, wanted)| wanted))?;
        }
        added.into_iter().try_for_each(|(node, wanted)| self.add(scene, node, wanted))?;
        Ok(present.into_iter().try_for_each(|node| self.place(scene, node))?)
    }

    fn load<'a>(
        &mut self,
        added: impl Iterator<Item = &'a Wanted> + Clone + Send,
    ) -> Result<(), RenderError> {
        let batches = added.clone().map(|wanted| &wanted.batch);
        self.meshes.load(batches.clone().map(|batch| batch.mesh.clone()))?;
        // Side by side, because one large mesh or image would leave the other cores idle.
        let (casters, materials) = rayon::join(
            || self.caster_meshes.load(added.filter_map(|wanted| wanted.caster.clone())),
            {
                let (materials, batches) = (&mut self.materials, batches.clone());
                move || materials.load(batches.map(|batch| batch.material.clone()))
            },
        );
        casters.and(materials)?;
        let variant = |key: &BatchKey| {
            let material_flags = materials::flags(&key.material, &key.mesh.mesh);
            Ok(Variant { material_flags, shading: key.material.shading, mirrored: key.mirrored })
        };
        self.batches.load(batches.cloned(), variant, |key, variant| {
            let mesh = self.meshes.cache.acquire(&key.mesh).clone();
            let material = self.materials.cache.acquire(&key.material).clone();
            let deformed = key.mesh.deformed_by.is_some();
            Ok(self.instances.batches.insert(Batch {
                mesh,
                material,
                variant,
                deformed,
                members: Default::default(),
            }))
        })
    }

    fn add(&mut self, scene: &Scene, node: Entity, wanted: Wanted) -> Result<(), Error> {
        self.instances.check_room()?;
        let CasterMeshes { casters, cache } = &mut self.caster_meshes;
        let mut caster = None;
        if let Some(key) = &wanted.caster {
            let world_from_local = Mat4::from(placement(scene, node).world_from_local);
            caster = Some(casters.insert(*cache.get(key), world_from_local.to_cols_array_2d())?);
            cache.acquire(key);
        }
        let batch = *self.batches.acquire(&wanted.batch);
        let instance = self.instances.insert(batch, wanted.visible, wanted.casts);
        self.nodes.entry(node).or_default().push(Held { wanted, instance, caster });
        Ok(())
    }

    fn remove(&mut self, held: Held) -> Result<(), Error> {
        self.instances.remove(held.instance);
        self.batches.release(&held.wanted.batch);
        held.wanted.caster.inspect(|key| self.caster_meshes.cache.release(key));
        held.caster.map_or(Ok(()), |caster| self.caster_meshes.casters.remove(caster))
    }

    fn place(&mut self, scene: &Scene, node: Entity) -> Result<(), Error> {
        let world_from_local = placement(scene, node).world_from_local;
        for held in &self.nodes[&node] {
            let mesh = &held.wanted.batch.mesh;
            let mut bounds = self.meshes.cache.get(mesh).bounds;
            if let Some(posed) = mesh.deformed_by.and_then(|node| scene.deformed(node, &mesh.mesh))
            {
                self.meshes.pose(mesh, &posed)?;
                bounds = posed.bounds();
                self.posed
                    .extend(held.wanted.caster.clone().map(|key| (key, mesh.clone(), bounds)));
            }
            self.instances.place(held.instance, bounds, &world_from_local);
            if let Some(caster) = held.caster {
                let columns = Mat4::from(world_from_local).to_cols_array_2d();
                self.caster_meshes.casters.set_transform(caster, columns)?;
            }
        }
        Ok(())
    }

    fn sweep(&mut self) -> Result<(), Error> {
        for (key, batch) in self.batches.sweep() {
            self.instances.batches.remove(batch);
            self.meshes.cache.release(&key.mesh);
            self.materials.cache.release(&key.material);
        }
        self.meshes.sweep();
        self.materials.sweep();
        self.caster_meshes.sweep()
    }
}

fn placement(scene: &Scene, node: Entity) -> Placement {
    scene.get::<Placement>(node).map(|placement| *placement).unwrap_or_default()
}

/// Hidden surfaces are listed too, so that showing them again uploads little.
fn wanted_surfaces(scene: &Scene, node: Entity, paged: bool) -> Vec<Wanted> {
    let Some(surfaces) = scene.get::<manylight_scene::Surfaces>(node) else { return Vec::new() };
    let Placement { world_from_local, hidden } = placement(scene, node);
    let mirrored = world_from_local.matrix3.determinant() < 0.0;
    let wanted = |surface: &manylight_scene::Surface| {
        let deformed_by = scene.deforms(node, &surface.mesh).then_some(node);
        let mesh = MeshKey { mesh: ByAddress(surface.mesh.clone()), deformed_by };
        let material = ByAddress(surface.material.clone());
        let casts = surface.casts_shadows && !hidden;
        let caster = (casts && paged).then(|| CasterKey::new(&mesh, &material));
        let visible = surface.visible && !hidden;
        Wanted { batch: BatchKey { mesh, material, mirrored }, visible, casts, caster }
    };
    surfaces.0.iter().map(wanted).collect()
}
