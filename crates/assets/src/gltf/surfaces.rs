//! Counts what the scene shows, then decodes its meshes and materials side by side.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use manylight_core::Material;
use manylight_scene::Surface;

use super::{
    hierarchy::Hierarchy,
    id::Id,
    material, mesh,
    reader::{Reader, in_parallel},
    schema::{self, Document},
    textures::{EncodedImages, Textures},
};
use crate::{
    error::{At, Result},
    limits,
};

/// A decoded glTF mesh.
#[derive(Default)]
pub struct MeshSurfaces {
    pub surfaces: Vec<Surface>,
    /// How many joints a skin needs for it.
    pub joints: usize,
    pub morph_targets: usize,
}

/// The meshes and materials that the scene uses, known to be within the limits.
#[derive(Default)]
pub struct Plan {
    meshes: BTreeSet<usize>,
    materials: BTreeSet<usize>,
    position_bytes: u64,
}

impl Plan {
    pub fn new(document: &Document, hierarchy: &Hierarchy) -> Result<Self> {
        let mut plan = Self::default();
        let (mut nodes, mut surfaces, mut lights, mut triangles) = (0, 0, 0, 0);
        for (id, _) in &hierarchy.order {
            let node = id.get(document)?;
            let instances = node.instance_count(document).at(id)?.map(|count| count as u64);
            nodes += 1 + instances.unwrap_or(0);
            lights += u64::from(node.extensions.punctual.is_some());
            limits::NODES.check(nodes)?;
            let Some(mesh_id) = node.mesh else { continue };
            let primitives = &mesh_id.get(document).at(id)?.primitives;
            surfaces += primitives.len() as u64 * instances.unwrap_or(1);
            if !plan.meshes.insert(mesh_id.0) {
                continue;
            }
            for (index, primitive) in primitives.iter().enumerate() {
                let place = format_args!("{mesh_id}.primitives[{index}]");
                triangles += primitive.triangle_count(document).at(place)?;
                let bytes = primitive.position_bytes(document).at(place)?;
                plan.position_bytes = plan.position_bytes.saturating_add(bytes);
                if let Some(material) = primitive.material {
                    material.get(document).at(place)?;
                    plan.materials.insert(material.0);
                }
            }
        }
        limits::LIGHTS.check(lights)?;
        limits::SURFACES.check(surfaces)?;
        limits::TRIANGLES.check(triangles)?;
        Ok(plan)
    }

    /// The surfaces of each mesh that is shown, by its index in the file.
    pub fn decode(&self, reader: &Reader) -> Result<BTreeMap<usize, MeshSurfaces>> {
        let document = reader.document;
        let primitives: Vec<_> = (self.meshes.iter())
            .flat_map(|mesh| {
                let primitives = document.meshes[*mesh].primitives.iter().enumerate();
                primitives.map(|(index, primitive)| (*mesh, index, primitive))
            })
            .collect();
        let images = EncodedImages::read(reader, &self.materials)?;
        reader.allowance().check(self.position_bytes).at("meshes")?;
        let steps = images.len() + primitives.len();
        let (materials, meshes) = rayon::join(
            || self.materials(reader, &images.decode(reader, steps)?),
            || {
                in_parallel(&primitives, |(mesh, index, primitive)| {
                    let place = format!("meshes[{mesh}].primitives[{index}]");
                    let mesh = mesh::read(reader, primitive, &place).at(&place);
                    reader.advance(steps);
                    mesh
                })
            },
        );
        let (materials, meshes) = (materials?, meshes?);
        // glTF's default material is wholly metallic.
        let default = Arc::new(Material { metallic: 1.0, ..Material::default() });
        let mut decoded: BTreeMap<usize, MeshSurfaces> = BTreeMap::new();
        for ((index, _, primitive), mesh) in primitives.into_iter().zip(meshes) {
            let (entry, Some(mesh)) = (decoded.entry(index).or_default(), mesh) else { continue };
            let last_joint = mesh.joints.as_flattened().iter().max();
            entry.joints = entry.joints.max(last_joint.map_or(0, |last| usize::from(*last) + 1));
            entry.morph_targets = entry.morph_targets.max(mesh.morph_targets.len());
            let material = primitive.material.map_or(&default, |id| &materials[&id.0]);
            entry.surfaces.push(Surface::new(mesh, material.clone()));
        }
        Ok(decoded)
    }

    fn materials(
        &self,
        reader: &Reader,
        textures: &Textures,
    ) -> Result<BTreeMap<usize, Arc<Material>>> {
        let materials = in_parallel(self.materials.iter().copied(), |index| {
            let id = Id::<schema::Material>::new(index);
            Ok((index, Arc::new(material::read(reader, id, textures).at(id)?)))
        })?;
        Ok(materials.into_iter().collect())
    }
}
