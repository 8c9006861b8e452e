//! MikkTSpace tangents, which glTF asks for when a normal-mapped mesh brings none.

use std::collections::HashMap;

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::{Vec3, Vec4};
use manylight_core::Mesh;

pub fn face_normal(positions: &[[f32; 3]], triangle: [u32; 3]) -> Vec3 {
    let [a, b, c] = triangle.map(|corner| Vec3::from(positions[corner as usize]));
    // Adding zero turns −0 into 0, so that equal normals have equal bits.
    (b - a).cross(c - a).normalize_or(Vec3::Y) + 0.0
}

/// Leaves the mesh with unit tangents for a normal map on this UV set, if it has that set.
pub fn complete(mesh: &mut Mesh, uv_set: usize) {
    if mesh.tangents.is_empty() && !mesh.uvs[uv_set].is_empty() {
        if mesh.normals.is_empty() {
            let triangles = mesh.indices.as_chunks().0.iter();
            let flat = triangles.flat_map(|t| [face_normal(&mesh.positions, *t).to_array(); 3]);
            let flat: Vec<_> = flat.collect();
            mesh.normals = split_vertices(mesh, &flat);
        }
        let mut corners = Corners { mesh, uv_set, tangents: vec![[0.0; 4]; mesh.indices.len()] };
        // It has no way to fail today, and corners that it leaves out are mended below.
        bevy_mikktspace::generate_tangents(&mut corners).ok();
        let tangents = corners.tangents;
        mesh.tangents = split_vertices(mesh, &tangents);
    }
    for (tangent, normal) in mesh.tangents.iter_mut().zip(&mesh.normals) {
        let any = Vec3::from(*normal).normalize_or(Vec3::Y).any_orthonormal_vector();
        let along = Vec4::from(*tangent).truncate().normalize_or(any);
        *tangent = along.extend(tangent[3].signum()).into();
    }
}

/// Turns a value for each corner into one for each vertex, copying vertices whose corners disagree.
fn split_vertices<const N: usize>(mesh: &mut Mesh, corners: &[[f32; N]]) -> Vec<[f32; N]> {
    let mut known = HashMap::with_capacity(mesh.positions.len());
    let (mut originals, mut values) = (Vec::new(), Vec::new());
    for (index, value) in mesh.indices.iter_mut().zip(corners) {
        *index = *known.entry((*index, value.map(f32::to_bits))).or_insert_with(|| {
            originals.push(*index);
            values.push(*value);
            values.len() as u32 - 1
        });
    }
    gather(&mut mesh.positions, &originals);
    gather(&mut mesh.normals, &originals);
    gather(&mut mesh.colors, &originals);
    gather(&mut mesh.joints, &originals);
    gather(&mut mesh.weights, &originals);
    mesh.uvs.iter_mut().for_each(|uvs| gather(uvs, &originals));
    for target in &mut mesh.morph_targets {
        gather(&mut target.positions, &originals);
        gather(&mut target.normals, &originals);
    }
    values
}

fn gather<T: Copy>(attribute: &mut Vec<T>, originals: &[u32]) {
    if !attribute.is_empty() {
        *attribute = originals.iter().map(|vertex| attribute[*vertex as usize]).collect();
    }
}

struct Corners<'a> {
    mesh: &'a Mesh,
    uv_set: usize,
    tangents: Vec<[f32; 4]>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.mesh.indices[3 * face + corner] as usize
    }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.triangle_count()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.vertex(face, corner)]
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.normals[self.vertex(face, corner)]
    }

    /// MikkTSpace counts V from the bottom of the image, and glTF from the top.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let [u, v] = self.mesh.uvs[self.uv_set][self.vertex(face, corner)];
        [u, 1.0 - v]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        if let Some(space) = space {
            self.tangents[3 * face + corner] = space.tangent_encoded();
        }
    }
}
