//! A rig's props in the scene.

use std::{collections::HashMap, sync::Arc};

use manylight_core::{Material, Mesh, Texture};
use manylight_scene::{Entity, Name, Surface, Surfaces};

use super::{Library, Stage};
use crate::rig::{Prop, Shape};

/// One of a rig's props, in the scene.
pub struct StagedProp {
    /// Its id in the rig.
    pub id: u32,
    /// The node that holds its surface.
    pub node: Entity,
    prop: Prop,
}

/// Meshes one metre across, shared by every prop and bulb.
#[derive(Default)]
pub(super) struct Shapes(HashMap<Shape, Arc<Mesh>>);

impl Shapes {
    pub fn mesh(&mut self, shape: Shape) -> Arc<Mesh> {
        let build = || match shape {
            Shape::Box => Mesh::cuboid([1.0; 3]),
            Shape::Sphere => Mesh::sphere(0.5, 24),
            Shape::Plane => Mesh::grid(1.0, 1.0, 8),
        };
        self.0.entry(shape).or_insert_with(|| Arc::new(build())).clone()
    }
}

impl Stage {
    pub(super) fn stage_props(&mut self, recheck_all: bool) {
        let mut earlier: HashMap<_, _> = self.props.drain(..).map(|old| (old.id, old)).collect();
        for prop in &self.rig.props {
            let old = earlier.remove(&prop.id);
            let node = match &old {
                Some(old) => old.node,
                None => self.scene.spawn(&prop.name, prop.transform(), None),
            };
            let old = old.map(|old| old.prop).filter(|_| !recheck_all);
            if old.as_ref() != Some(prop) {
                self.scene.insert(node, Name(prop.name.clone()));
                self.scene.insert(node, prop.transform());
                self.bounds.take();
            }
            let (position, rotation, size) = (prop.position, prop.rotation, prop.size);
            if old.is_none_or(|old| Prop { position, rotation, size, ..old } != *prop) {
                let surface = Surface {
                    visible: !(prop.hidden && self.filter.is_some()),
                    casts_shadows: prop.shadows,
                    ..Surface::new(self.shapes.mesh(prop.shape), material(prop, &self.library))
                };
                self.scene.insert(node, Surfaces::from(surface));
            }
            self.props.push(StagedProp { id: prop.id, node, prop: prop.clone() });
        }
        for gone in earlier.into_values() {
            self.scene.despawn(gone.node);
            self.bounds.take();
        }
    }
}

fn material(prop: &Prop, library: &Library) -> Material {
    let ([red, green, blue], repeat) = (prop.color, prop.repeat.unwrap_or(1.0));
    let transform = [[repeat, 0.0, 0.0], [0.0, repeat, 0.0]];
    let picture = prop.texture.as_ref().and_then(|path| library.picture(path));
    Material {
        name: prop.name.clone(),
        base_color: [red, green, blue, 1.0],
        base_color_texture: picture.map(|image| Texture { transform, ..Texture::new(image) }),
        roughness: prop.roughness,
        metallic: prop.metallic,
        double_sided: prop.shape == Shape::Plane,
        shading: prop.shading,
        ..Material::default()
    }
}
