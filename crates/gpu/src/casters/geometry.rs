//! The geometry pool: every caster mesh's vertices, triangles and alpha mask, in two buffers of words.

use std::{
    collections::HashMap,
    ops::Range,
    sync::{Arc, Weak},
};

use manylight_core::{Aabb, ColorSpace, Image};
use manylight_shaders::constants::{MESHLET_WORDS, NO_MASK};

use super::{
    clusters::{COPIES, Meshlet},
    mesh::{CasterMesh, PreparedMask},
};
use crate::{
    Error,
    plumbing::{Pool, Resources, largest_storage},
};

/// Larger masks are halved until they fit, which keeps each within 4 MiB.
const LARGEST_MASK: u32 = 2048;

/// Up to 32 meshlets of one mesh, which a workgroup culls together.
#[derive(Clone, Copy)]
pub(super) struct MeshGroup {
    pub bounds: Aabb,
    pub first_meshlet: u32,
    pub first_simplified: u32,
    /// Six bits for each count: its own meshlets, and then each copy's.
    pub meshlets: u32,
    /// Of each copy, in the mesh's own units. Infinite where there is none.
    pub errors: [f32; COPIES],
}

/// Where a mesh lies in the pool.
pub(super) struct StoredMesh {
    /// Its positions, and then its mask.
    pub vertices: Range<u32>,
    pub vertex_count: u32,
    pub mask: u32,
    mask_image: Option<usize>,
    /// Its own meshlets, and then those of its groups' simpler copies.
    pub triangles: Range<u32>,
    pub meshlet_count: u32,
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
            meshlet_count: mesh.groups.iter().map(|group| group.meshlets.len() as u32).sum(),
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
        let own = mesh.groups.iter().map(|group| &group.meshlets);
        let copies =
            mesh.groups.iter().flat_map(|group| &group.copies).map(|(_, meshlets)| meshlets);
        let words: Vec<&[u32]> = own
            .chain(copies)
            .map(|meshlets| bytemuck::cast_slice::<Meshlet, u32>(meshlets))
            .collect();
        stored.triangles = self.triangles.insert(words.concat())?;
        let mut first_meshlet = stored.triangles.start;
        let mut first_simplified = first_meshlet + stored.meshlet_count * MESHLET_WORDS;
        for group in &mesh.groups {
            let (bounds, meshlets) = (group.bounds, group.meshlets.len() as u32);
            let mut held = MeshGroup {
                bounds,
                first_meshlet,
                first_simplified,
                meshlets,
                errors: [f32::INFINITY; COPIES],
            };
            first_meshlet += meshlets * MESHLET_WORDS;
            for (copy, (error, meshlets)) in group.copies.iter().enumerate() {
                held.errors[copy] = *error;
                held.meshlets |= (meshlets.len() as u32) << (6 * (copy + 1));
                first_simplified += meshlets.len() as u32 * MESHLET_WORDS;
            }
            stored.groups.push(held);
        }
        Ok(())
    }
}
