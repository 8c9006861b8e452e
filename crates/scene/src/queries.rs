//! Questions about a scene, answered as of its last update.

use std::{collections::HashMap, sync::Arc};

use hecs::Entity;
use manylight_core::{Aabb, Camera, Light, PlacedLight, Viewpoint};

use crate::{Name, Placement, Scene, Surfaces};

impl Scene {
    /// The oldest node with this name.
    pub fn find(&self, name: &str) -> Option<Entity> {
        let named = |node: &Entity| self.get::<Name>(*node).is_some_and(|found| found.0 == name);
        self.nodes_with::<Name>().into_iter().find(named)
    }

    /// A node's light in the world, whether or not it is hidden.
    pub fn placed_light(&self, node: Entity) -> Option<PlacedLight> {
        let (light, placement) = (self.get::<Light>(node)?, self.get::<Placement>(node)?);
        Some(PlacedLight {
            light: Light::clone(&light),
            position: placement.position().into(),
            rotation: placement.rotation().into(),
        })
    }

    /// A node's camera in the world.
    pub fn viewpoint(&self, node: Entity) -> Option<Viewpoint> {
        let (camera, placement) = (*self.get::<Camera>(node)?, self.get::<Placement>(node)?);
        Some(Viewpoint { camera, position: placement.position(), rotation: placement.rotation() })
    }

    /// The triangles of every surface, counted once for each node that holds it.
    pub fn triangle_count(&self) -> usize {
        let mut query = self.world().query::<&Surfaces>();
        query
            .iter()
            .flat_map(|surfaces| &surfaces.0)
            .map(|surface| surface.mesh.triangle_count())
            .sum()
    }

    /// The box around every surface that is not hidden. This visits each mesh's vertices.
    pub fn bounds(&self) -> Aabb {
        let mut mesh_bounds = HashMap::new();
        let mut bounds = Aabb::EMPTY;
        let mut query = self.world().query::<(Entity, &Surfaces, &Placement)>();
        for (node, surfaces, placement) in query.iter().filter(|(.., placement)| !placement.hidden)
        {
            for mesh in surfaces.0.iter().map(|surface| &surface.mesh) {
                let local = match self.deformed(node, mesh) {
                    Some(deformed) => deformed.bounds(),
                    None => *mesh_bounds.entry(Arc::as_ptr(mesh)).or_insert_with(|| mesh.bounds()),
                };
                bounds = bounds.union(local.transformed(&placement.world_from_local));
            }
        }
        bounds
    }
}
