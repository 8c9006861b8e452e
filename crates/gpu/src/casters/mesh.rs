//! Prepares a mesh for the shadow rasteriser, on the CPU.

use std::sync::Arc;

use manylight_core::{Filter, Image, Sampler, Texture, Wrap};
use manylight_shaders::constants::*;

use super::clusters::{self, Group};
use crate::Error;

/// Holes in a caster: it blocks light where `alpha * vertex alpha * texture alpha` reaches `cutoff`.
#[derive(Clone, Copy, Debug)]
pub struct AlphaMask<'a> {
    /// Its transform, wrapping and magnification filter apply.
    pub texture: Option<&'a Texture>,
    /// One for each vertex. Without them, all are zero.
    pub uvs: &'a [[f32; 2]],
    /// One for each vertex. Without them, all are 1.
    pub vertex_alpha: &'a [f32],
    /// A factor for the whole mesh.
    pub alpha: f32,
    /// From 0 to 1.
    pub cutoff: f32,
}

#[derive(Clone, Debug)]
pub(super) struct PreparedMask {
    pub image: Arc<Image>,
    pub sampler_bits: u32,
    pub cutoff: f32,
    /// U, V and an alpha factor.
    pub vertices: Vec<[f32; 3]>,
}

/// Triangles cut into small compact clusters. Making one needs no GPU, so any thread can.
#[derive(Clone, Debug)]
pub struct CasterMesh {
    pub(super) positions: Vec<[f32; 3]>,
    pub(super) groups: Vec<Group>,
    pub(super) mask: Option<PreparedMask>,
}

impl CasterMesh {
    /// From positions in metres, and three indices for each triangle. Both sides block light.
    pub fn new(positions: &[[f32; 3]], indices: &[u32]) -> Result<Self, Error> {
        Self::validate(positions, indices)?;
        Ok(Self {
            positions: positions.to_vec(),
            groups: clusters::groups(positions, indices),
            mask: None,
        })
    }

    /// Refuses the triangles that [`CasterMesh::new`] would.
    pub fn validate(positions: &[[f32; 3]], indices: &[u32]) -> Result<(), Error> {
        Error::require(indices.len().is_multiple_of(3), "a mesh's indices do not come in threes")?;
        Error::require(
            indices.iter().all(|index| (*index as usize) < positions.len()),
            "a mesh has an index beyond its vertices",
        )?;
        Error::require(
            positions.as_flattened().iter().all(|x| x.is_finite()),
            "a mesh has a position that is not finite",
        )
    }

    /// Cuts holes in it.
    pub fn with_mask(mut self, mask: AlphaMask<'_>) -> Result<Self, Error> {
        let fits = |count: usize| count == 0 || count == self.positions.len();
        Error::require(
            fits(mask.uvs.len()) && fits(mask.vertex_alpha.len()),
            "an alpha mask needs one value for each vertex",
        )?;
        let [to_u, to_v] = mask.texture.map_or(Texture::NO_TRANSFORM, |texture| texture.transform);
        let vertex = |index: usize| {
            let [u, v] = mask.uvs.get(index).copied().unwrap_or_default();
            let alpha = mask.alpha * mask.vertex_alpha.get(index).unwrap_or(&1.0);
            [to_u[0] * u + to_u[1] * v + to_u[2], to_v[0] * u + to_v[1] * v + to_v[2], alpha]
        };
        let vertices: Vec<_> = (0..self.positions.len()).map(vertex).collect();
        let image = mask.texture.map_or_else(
            || Arc::new(Image::from_fn(1, 1, |_, _| [255; 4])),
            |texture| texture.image.clone(),
        );

        // Many masks cut nothing, or everything, and then cost nothing.
        let (thinnest, thickest) = image
            .pixels()
            .iter()
            .fold((255, 0), |(low, high), pixel| (pixel[3].min(low), pixel[3].max(high)));
        let solid =
            |texel: u8, vertex: &[f32; 3]| f32::from(texel) / 255.0 * vertex[2] >= mask.cutoff;
        if !vertices.iter().any(|vertex| solid(thickest, vertex)) {
            self.groups.clear();
        } else if !vertices.iter().all(|vertex| solid(thinnest, vertex)) {
            self.groups = self.groups.iter().flat_map(Group::for_mask).collect();
            let sampler_bits =
                sampler_bits(mask.texture.map(|texture| texture.sampler).unwrap_or_default());
            self.mask = Some(PreparedMask { image, sampler_bits, cutoff: mask.cutoff, vertices });
        }
        Ok(self)
    }
}

fn sampler_bits(sampler: Sampler) -> u32 {
    let [u, v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => WRAP_REPEAT,
        Wrap::Mirror => WRAP_MIRROR,
        Wrap::Clamp => WRAP_CLAMP,
    });
    u | v << 2 | if sampler.magnify == Filter::Linear { SMOOTH_MASK } else { 0 }
}
