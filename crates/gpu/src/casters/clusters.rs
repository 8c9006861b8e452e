//! Cuts triangles into meshlets and groups, and makes simpler copies of each group for coarse pages.

use glam::Vec3;
use manylight_core::Aabb;
use manylight_shaders::constants::FAN_OUT;
use meshopt::{SimplifyOptions, VertexDataAdapter};
use rayon::prelude::*;

use crate::plumbing::sort_in_space;

const TRIANGLES: usize = FAN_OUT as usize;
const MASKED_MESHLETS: usize = 8;
/// Each has about half the triangles of the one before.
pub(super) const COPIES: usize = 4;

/// As the shaders read it.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Meshlet {
    center: [f32; 3],
    half_size: [f32; 3],
    triangles: [[u32; 3]; TRIANGLES],
}

/// Meshlets that lie close together.
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub bounds: Aabb,
    pub meshlets: Vec<Meshlet>,
    /// Ever simpler copies, each with how far it strays from the true surface.
    pub copies: Vec<(f32, Vec<Meshlet>)>,
}

impl Group {
    /// Smaller groups, because masked meshlets are slow and a frame waits for its longest job. They
    /// have no simpler copies, which would smear the mask.
    pub fn for_mask(&self) -> impl Iterator<Item = Self> {
        self.meshlets.chunks(MASKED_MESHLETS).map(|meshlets| Self {
            bounds: meshlets.iter().map(Meshlet::bounds).collect(),
            meshlets: meshlets.to_vec(),
            copies: Vec::new(),
        })
    }
}

impl Meshlet {
    fn bounds(&self) -> Aabb {
        let (center, half_size) = (Vec3::from(self.center), Vec3::from(self.half_size));
        Aabb::new(center - half_size, center + half_size)
    }
}

pub(super) fn groups(positions: &[[f32; 3]], indices: &[u32]) -> Vec<Group> {
    let mut meshlets = meshlets(positions, indices);
    sort_in_space(&mut meshlets, FAN_OUT as usize, &|meshlet| meshlet.center.into());
    let group = |meshlets: &[Meshlet]| {
        let corners: Vec<u32> =
            meshlets.iter().flat_map(|meshlet| meshlet.triangles).flatten().collect();
        Group {
            bounds: Aabb::around(corners.iter().map(|corner| positions[*corner as usize])),
            meshlets: meshlets.to_vec(),
            copies: simpler_copies(positions, &corners),
        }
    };
    meshlets.par_chunks(FAN_OUT as usize).map(group).collect()
}

fn adapter(positions: &[[f32; 3]]) -> VertexDataAdapter<'_> {
    VertexDataAdapter::new(bytemuck::cast_slice(positions), size_of::<[f32; 3]>(), 0)
        .expect("the stride divides the bytes")
}

fn meshlets(positions: &[[f32; 3]], indices: &[u32]) -> Vec<Meshlet> {
    if indices.is_empty() {
        return Vec::new();
    }
    let built = meshopt::build_meshlets_spatial(
        indices,
        &adapter(positions),
        3 * TRIANGLES,
        TRIANGLES,
        TRIANGLES,
        0.5,
    );
    let meshlet = |meshlet: meshopt::Meshlet<'_>| {
        let bounds =
            Aabb::around(meshlet.vertices.iter().map(|vertex| positions[*vertex as usize]));
        let mut triangles = [[meshlet.vertices[0]; 3]; TRIANGLES];
        for (corner, vertex) in triangles.as_flattened_mut().iter_mut().zip(meshlet.triangles) {
            *corner = meshlet.vertices[usize::from(*vertex)];
        }
        Meshlet { center: bounds.center().into(), half_size: bounds.half_size().into(), triangles }
    };
    built.iter().map(meshlet).collect()
}

/// A group's border stays as it is, so no crack opens whichever copies its neighbours use.
fn simpler_copies(positions: &[[f32; 3]], corners: &[u32]) -> Vec<(f32, Vec<Meshlet>)> {
    // Vertices at one place are welded, since seams in normals or UVs mean nothing to a shadow.
    let place = |vertex: &u32| positions[*vertex as usize].map(|x| (x + 0.0).to_bits());
    let mut vertices = corners.to_vec();
    vertices.sort_unstable_by_key(place);
    vertices.dedup_by_key(|vertex| place(vertex));
    let welded =
        |corner: &u32| vertices.partition_point(|vertex| place(vertex) < place(corner)) as u32;
    let has_area = |[a, b, c]: &[u32; 3]| a != b && b != c && c != a;
    let triangles =
        corners.as_chunks().0.iter().map(|corners: &[u32; 3]| corners.each_ref().map(welded));
    let mut indices: Vec<u32> = triangles.filter(has_area).flatten().collect();
    let own: Vec<_> = vertices.iter().map(|vertex| positions[*vertex as usize]).collect();

    let (mut copies, mut error) = (Vec::new(), 0.0);
    while copies.len() < COPIES && indices.len() > 3 * TRIANGLES {
        let target = (indices.len() / 2).next_multiple_of(3 * TRIANGLES);
        let options = SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute;
        let mut step = 0.0;
        let simpler =
            meshopt::simplify(&indices, &adapter(&own), target, f32::MAX, options, Some(&mut step));
        let mut meshlets = meshlets(&own, &simpler);
        if meshlets.is_empty()
            || 5 * meshlets.len() * 3 * TRIANGLES
                > 4 * indices.len().next_multiple_of(3 * TRIANGLES)
        {
            break;
        }
        for corner in meshlets.iter_mut().flat_map(|meshlet| meshlet.triangles.as_flattened_mut()) {
            *corner = vertices[*corner as usize];
        }
        (indices, error) = (simpler, error + step);
        copies.push((error, meshlets));
    }
    copies
}

#[cfg(test)]
mod tests {
    use manylight_core::Mesh;
    use manylight_shaders::constants::MESHLET_WORDS;

    use super::*;

    #[test]
    fn groups_hold_every_triangle_and_copies_stay_near_their_error() {
        assert_eq!(size_of::<Meshlet>(), 4 * MESHLET_WORDS as usize);
        let Mesh { positions, indices, .. } = Mesh::sphere(1.0, 48);
        let groups = groups(&positions, &indices);
        let solid = |meshlets: &[Meshlet]| -> Vec<[u32; 3]> {
            meshlets
                .iter()
                .flat_map(|meshlet| meshlet.triangles)
                .filter(|[a, b, _]| a != b)
                .collect()
        };
        assert_eq!(
            groups.iter().map(|group| solid(&group.meshlets).len()).sum::<usize>(),
            indices.len() / 3
        );
        assert!(groups.iter().any(|group| group.copies.len() > 1));
        for (error, meshlets) in groups.iter().flat_map(|group| &group.copies) {
            let middle = |corners: [u32; 3]| {
                corners.map(|at| Vec3::from(positions[at as usize])).iter().sum::<Vec3>() / 3.0
            };
            let deepest = solid(meshlets)
                .into_iter()
                .map(|corners| 1.0 - middle(corners).length())
                .fold(0.0, f32::max);
            assert!(deepest < 2.0 * error + 0.002, "{deepest} against {error}");
        }
    }
}
