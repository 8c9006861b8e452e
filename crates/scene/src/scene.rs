//! The world, its hierarchy, and the record of its changes.

use hecs::{Component, Entity, World};
use manylight_core::{ChangeLog, Cursor};

use crate::{Hidden, Name, Placement, Skin, Transform};

/// A node's place in the tree.
struct Links {
    parent: Option<Entity>,
    children: Vec<Entity>,
    /// Rises with each spawn, because hecs reuses ids and keeps no order.
    order: u64,
    /// Edited since the last update.
    edited: bool,
}

/// A tree of nodes. Edits to a node that no longer exists do nothing.
#[derive(Default)]
pub struct Scene {
    world: World,
    spawned: u64,
    edited: Vec<Entity>,
    changes: ChangeLog<Entity>,
}

impl Scene {
    /// The world, for queries. Writing through it bypasses change tracking.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Adds a node, at the root or under `parent`.
    pub fn spawn(
        &mut self,
        name: impl Into<String>,
        transform: Transform,
        parent: Option<Entity>,
    ) -> Entity {
        self.spawned += 1;
        let links =
            Links { parent: None, children: Vec::new(), order: self.spawned, edited: false };
        let node = self.world.spawn((Name(name.into()), transform, Placement::default(), links));
        self.attach(node, parent);
        node
    }

    /// Removes a node and its descendants.
    pub fn despawn(&mut self, node: Entity) {
        self.detach(node);
        for gone in self.descendants(node) {
            if self.world.despawn(gone).is_ok() {
                self.changes.push(gone);
            }
        }
    }

    /// Moves a node under another parent, keeping its own transform. Returns false, and does
    /// nothing, if that would make it its own ancestor.
    pub fn set_parent(&mut self, node: Entity, parent: Option<Entity>) -> bool {
        let loops =
            std::iter::successors(parent, |above| self.parent(*above)).any(|above| above == node);
        if !loops {
            self.detach(node);
            self.attach(node, parent);
        }
        !loops
    }

    /// Adds or replaces a component, such as a [`Transform`] or a light.
    pub fn insert<C: Component>(&mut self, node: Entity, component: C) {
        if self.world.insert_one(node, component).is_ok() {
            self.mark_edited(node);
        }
    }

    /// Takes a component off a node.
    pub fn remove<C: Component>(&mut self, node: Entity) -> Option<C> {
        let component = self.world.remove_one(node).ok()?;
        self.mark_edited(node);
        Some(component)
    }

    /// Reads a component.
    pub fn get<C: Component>(&self, node: Entity) -> Option<hecs::Ref<'_, C>> {
        self.world.get::<&C>(node).ok()
    }

    /// Edits a component. The node counts as changed.
    pub fn get_mut<C: Component>(&mut self, node: Entity) -> Option<&mut C> {
        self.mark_edited(node);
        self.world.query_one_mut::<&mut C>(node).ok()
    }

    /// The node above this one.
    pub fn parent(&self, node: Entity) -> Option<Entity> {
        self.get::<Links>(node)?.parent
    }

    /// The nodes directly below this one, in the order that they were added.
    pub fn children(&self, node: Entity) -> Vec<Entity> {
        self.get::<Links>(node).map(|links| links.children.clone()).unwrap_or_default()
    }

    /// A node and everything below it, parents before their children.
    pub fn descendants(&self, node: Entity) -> Vec<Entity> {
        let (mut nodes, mut next) = (vec![node], 0);
        while let Some(links) = nodes.get(next).and_then(|node| self.get::<Links>(*node)) {
            nodes.extend(&links.children);
            next += 1;
        }
        nodes
    }

    /// The nodes that hold a component, oldest first.
    pub fn nodes_with<C: Component>(&self) -> Vec<Entity> {
        let mut query = self.world.query::<(Entity, &Links)>().with::<&C>();
        let mut nodes: Vec<_> = query.iter().map(|(node, links)| (links.order, node)).collect();
        nodes.sort_unstable_by_key(|(order, _)| *order);
        nodes.into_iter().map(|(_, node)| node).collect()
    }

    /// Brings every [`Placement`] up to date and records the changes. The time that it takes grows
    /// with the edited nodes and their descendants, not with the scene.
    pub fn update(&mut self) {
        let mut cursor = Cursor::default();
        self.changes.read(&mut cursor);
        let mut pending = std::mem::take(&mut self.edited);
        let mut nodes = self.world.view_mut::<(
            &mut Links,
            Option<&Transform>,
            &mut Placement,
            hecs::Satisfies<&Hidden>,
        )>();
        // Only the topmost edited nodes start a walk, so that each node is placed once.
        pending.retain(|node| {
            let Some((links, ..)) = nodes.get_mut(*node) else { return false };
            let mut above = links.parent;
            while let Some((links, ..)) = above.and_then(|node| nodes.get_mut(node)) {
                if links.edited {
                    return false;
                }
                above = links.parent;
            }
            true
        });
        pending.reverse();
        while let Some(node) = pending.pop() {
            let parent = nodes.get_mut(node).and_then(|(links, ..)| links.parent);
            let above =
                parent.and_then(|parent| nodes.get_mut(parent)).map(|(_, _, placed, _)| *placed);
            let Some((links, transform, placement, hidden)) = nodes.get_mut(node) else { continue };
            let local = transform.copied().unwrap_or_default().parent_from_local();
            *placement = Placement {
                world_from_local: above.map_or(local, |above| above.world_from_local * local),
                hidden: hidden || above.is_some_and(|above| above.hidden),
            };
            links.edited = false;
            pending.extend(links.children.iter().rev());
            self.changes.push(node);
        }
        drop(nodes);
        self.record_skins_moved_since(cursor);
    }

    /// The nodes added, edited, moved or removed since `cursor`, up to the last update; a node can
    /// appear twice. `None` means that any node may have changed.
    pub fn changes(&self, cursor: &mut Cursor) -> Option<&[Entity]> {
        self.changes.read(cursor)
    }

    fn record_skins_moved_since(&mut self, mut cursor: Cursor) {
        let mut skins = self.world.query_mut::<(Entity, &Skin)>().into_iter().peekable();
        if skins.peek().is_none() {
            return;
        }
        let moved: Option<std::collections::HashSet<Entity>> =
            self.changes.read(&mut cursor).map(|nodes| nodes.iter().copied().collect());
        for (node, skin) in skins {
            if moved
                .as_ref()
                .is_none_or(|moved| skin.joints.iter().any(|joint| moved.contains(joint)))
            {
                self.changes.push(node);
            }
        }
    }

    fn links(&mut self, node: Entity) -> Option<&mut Links> {
        self.world.query_one_mut::<&mut Links>(node).ok()
    }

    fn mark_edited(&mut self, node: Entity) {
        if self.links(node).is_some_and(|links| !std::mem::replace(&mut links.edited, true)) {
            self.edited.push(node);
        }
    }

    fn attach(&mut self, node: Entity, parent: Option<Entity>) {
        let parent = parent.filter(|parent| self.world.contains(*parent));
        let Some(links) = self.links(node) else { return };
        links.parent = parent;
        if let Some(above) = parent.and_then(|parent| self.links(parent)) {
            above.children.push(node);
        }
        self.mark_edited(node);
    }

    fn detach(&mut self, node: Entity) {
        if let Some(above) = self.parent(node).and_then(|parent| self.links(parent)) {
            above.children.retain(|child| *child != node);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn family() -> (Scene, [Entity; 3], Cursor) {
        let (mut scene, mut cursor) = (Scene::default(), Cursor::default());
        let parent = scene.spawn("parent", Transform::at([1.0, 0.0, 0.0]), None);
        let child = scene.spawn("child", Transform::at([0.0, 1.0, 0.0]), Some(parent));
        let stranger = scene.spawn("stranger", Transform::default(), None);
        scene.update();
        scene.changes(&mut cursor);
        (scene, [parent, child, stranger], cursor)
    }

    #[test]
    fn an_edit_changes_the_node_and_its_descendants_once() {
        let (mut scene, [parent, child, _], mut cursor) = family();
        scene.insert(child, Transform::at([0.0, 2.0, 0.0]));
        scene.insert(parent, Hidden);
        scene.update();
        assert_eq!(scene.changes(&mut cursor).unwrap(), [parent, child]);
        let placement = *scene.get::<Placement>(child).unwrap();
        assert_eq!((placement.position().to_array(), placement.hidden), ([1.0, 2.0, 0.0], true));
    }

    #[test]
    fn despawning_takes_descendants_and_loops_are_refused() {
        let (mut scene, [parent, child, stranger], mut cursor) = family();
        assert!(!scene.set_parent(parent, Some(child)));
        scene.despawn(parent);
        scene.update();
        assert_eq!(scene.changes(&mut cursor).unwrap(), [parent, child]);
        assert_eq!(scene.nodes_with::<Name>(), [stranger]);
    }

    #[test]
    fn a_skin_changes_with_its_joints() {
        let (mut scene, [parent, child, stranger], mut cursor) = family();
        scene.insert(
            stranger,
            Skin { joints: vec![child], joint_from_mesh: vec![glam::Mat4::IDENTITY] },
        );
        scene.update();
        scene.changes(&mut cursor);
        scene.insert(parent, Transform::default());
        scene.update();
        assert!(scene.changes(&mut cursor).unwrap().contains(&stranger));
    }
}
