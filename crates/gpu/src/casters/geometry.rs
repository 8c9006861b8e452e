//! The geometry pool: every caster mesh's vertices, triangles and alpha mask, in two buffers of words.

use std::{
    collections::HashMap,
    ops::Range,
    sync::{Arc, Weak},
};

use manylight_core::{Aabb, ColorSpace, Image};
use manylight_shaders::constants::NO_MASK;

use super::mesh::{CasterMesh, PreparedMask};
use crate::{
    Error,
    plumbing::{Pool, Resources, largest_storage},
};

pub(super) const MESHLET_WORDS: u32 = 8;
/// Larger masks are halved until they fit, which keeps each within 4 MiB.
const LARGEST_MASK: u32 = 2048;

/// Up to 64 meshlets of one mesh, which a workgroup culls together.
#[derive(Clone, Copy)]
pub(super) struct MeshGroup {
    pub bounds: Aabb,
    pub first_meshlet: u32,
    pub meshlets: u32,
}

/// Where a mesh lies in the pool.
pub(super) struct StoredMesh {
    /// Its positions, and then its mask.
    pub vertices: Range<u32>,
    pub vertex_count: u32,
    pub mask: u32,
    mask_image: Option<usize>,
    /// Its meshlets, and then its indices.
    pub triangles: Range<u32>,
    pub groups: Vec<MeshGroup>,
}

struct StoredAlpha {
    words: Range<u32>,
    size: u32,
    users: usize,
    /// Keeps the address that is its key from being reused.
    _image: Weak<Image>,
}

pub(super) struct Geometry {
    vertices: Pool<u32>,
    triangles: Pool<u32>,
    alphas: HashMap<usize, StoredAlpha>,
}

impl Geometry {
    pub fn new(device: &wgpu::Device) -> Self {
        let pool =
            |what| Pool::new(device, what, wgpu::BufferUsages::STORAGE, largest_storage(device));
        Self {
            vertices: pool("bytes of caster vertices and masks"),
            triangles: pool("bytes of caster triangles"),
            alphas: HashMap::new(),
        }
    }

    pub fn has_masks(&self) -> bool {
        !self.alphas.is_empty()
    }

    pub fn insert(&mut self, mesh: &CasterMesh) -> Result<StoredMesh, Error> {
        let vertex_count = mesh.positions.len() as u32;
        let mut stored = StoredMesh {
            vertices: 0..0,
            vertex_count,
            mask: NO_MASK,
            mask_image: None,
            triangles: 0..0,
            groups: Vec::new(),
        };
        match self
            .store_vertices(mesh, &mut stored)
            .and_then(|()| self.store_triangles(mesh, &mut stored))
        {
            Ok(()) => Ok(stored),
            Err(error) => {
                self.remove(stored);
                Err(error)
            }
        }
    }

    pub fn remove(&mut self, mesh: StoredMesh) {
        self.vertices.free(mesh.vertices);
        self.triangles.free(mesh.triangles);
        if let Some(key) = mesh.mask_image
            && let Some(alpha) = self.alphas.get_mut(&key)
        {
            alpha.users -= 1;
            if alpha.users == 0 {
                self.vertices.free(alpha.words.clone());
                self.alphas.remove(&key);
            }
        }
    }

    pub fn upload(&mut self, encoder: &mut wgpu::CommandEncoder, resources: &mut Resources) {
        self.vertices.upload(encoder);
        self.triangles.upload(encoder);
        resources.set("caster_vertices", self.vertices.buffer());
        resources.set("caster_triangles", self.triangles.buffer());
    }

    fn store_vertices(&mut self, mesh: &CasterMesh, stored: &mut StoredMesh) -> Result<(), Error> {
        let mut words: Vec<u32> = bytemuck::cast_slice(&mesh.positions).to_vec();
        if let Some(mask) = &mesh.mask {
            let key = Arc::as_ptr(&mask.image) as usize;
            words.extend(self.store_alpha(key, mask)?);
            words.extend(bytemuck::cast_slice(&mask.vertices));
            stored.mask_image = Some(key);
        }
        stored.vertices = self.vertices.insert(words)?;
        if mesh.mask.is_some() {
            stored.mask = stored.vertices.start + 3 * stored.vertex_count;
        }
        Ok(())
    }

    /// Returns the mask's header.
    fn store_alpha(&mut self, key: usize, mask: &PreparedMask) -> Result<[u32; 4], Error> {
        let alpha = match self.alphas.entry(key) {
            std::collections::hash_map::Entry::Occupied(held) => held.into_mut(),
            std::collections::hash_map::Entry::Vacant(place) => {
                let image = mask.image.fitted(LARGEST_MASK, ColorSpace::Linear);
                let pack = |four: &[[u8; 4]]| {
                    four.iter().rev().fold(0, |word, pixel| word << 8 | u32::from(pixel[3]))
                };
                let words = self.vertices.insert(image.pixels().chunks(4).map(pack).collect())?;
                let size = image.width() | image.height() << 16;
                place.insert(StoredAlpha {
                    words,
                    size,
                    users: 0,
                    _image: Arc::downgrade(&mask.image),
                })
            }
        };
        alpha.users += 1;
        Ok([alpha.words.start, alpha.size, mask.sampler_bits, mask.cutoff.to_bits()])
    }

    fn store_triangles(&mut self, mesh: &CasterMesh, stored: &mut StoredMesh) -> Result<(), Error> {
        let meshlet_words = mesh.meshlets.len() * MESHLET_WORDS as usize;
        stored.triangles = self.triangles.allocate(meshlet_words + mesh.indices.len())?;
        let first_index = stored.triangles.start + meshlet_words as u32;
        let mut words = Vec::with_capacity(stored.triangles.len());
        for meshlet in &mesh.meshlets {
            words.extend(meshlet.bounds.center().to_array().map(f32::to_bits));
            words.push(first_index + meshlet.first_index);
            words.extend(meshlet.bounds.half_size().to_array().map(f32::to_bits));
            words.push(meshlet.triangles);
        }
        words.extend(&mesh.indices);
        self.triangles.write(&stored.triangles, words);

        // A masked meshlet can take many more steps, and a group must fit in one invocation.
        let per_group = if mesh.mask.is_some() { 16 } else { 64 };
        let starts = (stored.triangles.start..).step_by(per_group * MESHLET_WORDS as usize);
        stored.groups.extend(mesh.meshlets.chunks(per_group).zip(starts).map(
            |(meshlets, first_meshlet)| MeshGroup {
                bounds: meshlets.iter().map(|meshlet| meshlet.bounds).collect(),
                first_meshlet,
                meshlets: meshlets.len() as u32,
            },
        ));
        Ok(())
    }
}
