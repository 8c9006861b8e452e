//! The part of a fixture that glows, and so must not block the lamp inside it.

use std::sync::Arc;

use glam::Vec2;
use manylight_core::Mesh;
use manylight_scene::Surface;

/// An emissive texel at or below this sRGB byte is the black that compression has smudged.
const DARK: u8 = 24;

/// The triangles of a surface that give off light, as vertex indices.
pub fn glowing_triangles(surface: &Surface) -> Vec<[u32; 3]> {
    if surface.material.emissive == [0.0; 3] { Vec::new() } else { sort_triangles(surface).0 }
}

fn sort_triangles(Surface { mesh, material, .. }: &Surface) -> (Vec<[u32; 3]>, Vec<[u32; 3]>) {
    mesh.indices.as_chunks::<3>().0.iter().partition(|corners| {
        let Some(texture) = &material.emissive_texture else { return true };
        let uvs = &mesh.uvs[usize::from(texture.uv_set).min(1)];
        let [a, b, c] = corners.map(|at| Vec2::from(*uvs.get(at as usize).unwrap_or(&[0.0; 2])));
        let middle = (a + b + c) / 3.0;
        [middle, middle.midpoint(a), middle.midpoint(b), middle.midpoint(c)]
            .iter()
            .any(|uv| texture.texel(uv.to_array())[..3].iter().any(|byte| *byte > DARK))
    })
}

/// A surface as one or two, of which the glowing one casts no shadow.
pub(crate) fn opened_to_light(surface: &Surface) -> Vec<Surface> {
    if surface.material.emissive == [0.0; 3] {
        return vec![surface.clone()];
    }
    let (glowing, dark) = sort_triangles(surface);
    if glowing.is_empty() || dark.is_empty() {
        return vec![Surface { casts_shadows: glowing.is_empty(), ..surface.clone() }];
    }
    let part = |triangles: Vec<[u32; 3]>, casts_shadows| Surface {
        mesh: Arc::new(Mesh { indices: triangles.into_flattened(), ..Mesh::clone(&surface.mesh) }),
        casts_shadows,
        ..surface.clone()
    };
    vec![part(dark, surface.casts_shadows), part(glowing, false)]
}
