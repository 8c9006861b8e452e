//! Simple meshes, centred on the origin.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use crate::Mesh;

impl Mesh {
    /// A box of this size in metres, with the whole texture on each side.
    pub fn cuboid(size: [f32; 3]) -> Self {
        let mut mesh = Self::default();
        for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
            mesh.add_side(normal, Vec3::from(size) / 2.0);
        }
        mesh
    }

    /// A rectangle that faces up, `width` metres along X and `depth` along Z.
    pub fn plane(width: f32, depth: f32) -> Self {
        Self::grid(width, depth, 1)
    }

    /// As [`plane`](Self::plane), cut into `cells` by `cells` quads for lighting by the vertex.
    pub fn grid(width: f32, depth: f32, cells: u32) -> Self {
        let (mut mesh, cells) = (Self::default(), cells.max(1));
        mesh.add_patch(cells, cells, |uv| {
            [Vec3::new((uv.x - 0.5) * width, 0.0, (uv.y - 0.5) * depth), Vec3::Y, Vec3::X]
        });
        mesh
    }

    /// A sphere with a radius in metres, and `rings` bands of `4 * rings` triangles.
    pub fn sphere(radius: f32, rings: u32) -> Self {
        let (mut mesh, rings) = (Self::default(), rings.max(2));
        mesh.add_patch(2 * rings, rings, |uv| {
            let ((sin_around, cos_around), (sin, cos)) =
                ((uv.x * TAU).sin_cos(), (uv.y * PI).sin_cos());
            let normal = Vec3::new(sin * sin_around, cos, sin * cos_around);
            [normal * radius, normal, Vec3::new(cos_around, 0.0, -sin_around)]
        });
        mesh
    }

    fn add_side(&mut self, normal: Vec3, half_size: Vec3) {
        let right = if normal.y == 0.0 { Vec3::Y.cross(normal) } else { Vec3::X };
        self.add_patch(1, 1, |uv| {
            let across = right * (2.0 * uv.x - 1.0) + right.cross(normal) * (2.0 * uv.y - 1.0);
            [(normal + across) * half_size, normal, right]
        });
    }

    /// Adds a grid of quads; `vertex` gives the position, normal and tangent at UV coordinates.
    fn add_patch(&mut self, columns: u32, rows: u32, vertex: impl Fn(Vec2) -> [Vec3; 3]) {
        for row in 0..=rows {
            for column in 0..=columns {
                let uv = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
                let [position, normal, tangent] = vertex(uv);
                let here = self.positions.len() as u32;
                self.positions.push(position.into());
                self.normals.push(normal.into());
                self.tangents.push(tangent.extend(1.0).into());
                self.uvs[0].push(uv.into());
                if row < rows && column < columns {
                    let below = here + columns + 1;
                    self.indices.extend([here, below, below + 1, here, below + 1, here + 1]);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn triangles_face_the_way_their_normals_do() {
        for mesh in [Mesh::cuboid([1.0, 2.0, 3.0]), Mesh::plane(1.0, 2.0), Mesh::sphere(1.0, 6)] {
            for corners in mesh.indices.chunks(3) {
                let [a, b, c] = [0, 1, 2].map(|i| Vec3::from(mesh.positions[corners[i] as usize]));
                assert!((b - a).cross(c - a).dot(mesh.normals[corners[0] as usize].into()) > -1e-6);
            }
        }
    }
}
