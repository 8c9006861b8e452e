//! The file's nodes and light definitions.
//!
//! Neither list is ever renumbered. The copies that an earlier export left are emptied instead, and
//! their places are filled again, so exporting onto an export neither doubles nor grows them.

use std::collections::{HashMap, HashSet};

use manylight_scene::{Entity, Transform};
use serde_json::{Value, json};

use super::document::{Document, array, entry, items, push, set, whole};
use crate::stage::StagedModel;

const PUNCTUAL: &str = "KHR_lights_punctual";

pub struct Tree {
    /// The scene that is shown.
    scene: usize,
    /// Emptied nodes, last first, by the rig's id for the lamp, prop or model that they held.
    spare_nodes: HashMap<u32, Vec<usize>>,
    /// How many nodes use each light definition.
    light_users: HashMap<usize, usize>,
    spare_lights: Vec<usize>,
}

impl Tree {
    pub fn new(document: &mut Document) -> Self {
        let nodes = items(&document.root["nodes"]);
        let mut light_users = HashMap::new();
        for light in nodes.iter().filter_map(light_of) {
            *light_users.entry(light).or_default() += 1;
        }
        if items(&document.root["scenes"]).is_empty() {
            let children = nodes.iter().flat_map(|node| items(&node["children"]));
            let children: HashSet<usize> = children.filter_map(whole).collect();
            let roots = (0..nodes.len()).filter(|node| !children.contains(node));
            let mut scene = json!({});
            set(&mut scene, &["nodes"], roots.collect());
            document.list("scenes").push(scene);
        }
        let scene = whole(&document.root["scene"]).unwrap_or(0);
        // Engines show nothing of a file that has no default scene.
        set(&mut document.root, &["scene"], scene.into());
        Self { scene, spare_nodes: HashMap::new(), light_users, spare_lights: Vec::new() }
    }

    /// Empties the nodes whose originals the rig holds, and returns the file's index for the others.
    pub fn adopt(
        &mut self,
        document: &mut Document,
        level: &StagedModel,
    ) -> HashMap<Entity, usize> {
        let (mut kept, mut owners) = (HashMap::new(), HashMap::new());
        let nodes = &level.model.nodes;
        for (place, (node, entity)) in nodes.iter().zip(&level.instance.nodes).enumerate() {
            let Some(index) = node.file_index else { continue };
            if level.index_of(*entity).is_some() {
                kept.insert(*entity, index);
                continue;
            }
            let owner = node.parent.and_then(|parent| owners.get(&parent).copied());
            if owner.is_none() {
                let parent = node.parent.and_then(|parent| nodes[parent].file_index);
                self.detach(document, index, parent);
            }
            let owner = owner.or(node.exported.id).unwrap_or_default();
            owners.insert(place, owner);
            self.remove_light(document, index);
            *document.node(index) = json!({});
            self.spare_nodes.entry(owner).or_default().push(index);
        }
        self.spare_nodes.values_mut().for_each(|nodes| nodes.reverse());
        self.spare_lights.reverse();
        kept
    }

    /// Adds a node that is, or is part of, the rig's lamp, prop or model with the id `owner`.
    pub fn add_node(
        &mut self,
        document: &mut Document,
        owner: u32,
        parent: Option<usize>,
    ) -> usize {
        let spare = self.spare_nodes.get_mut(&owner).and_then(Vec::pop);
        let index = spare.unwrap_or_else(|| push(document.list("nodes"), json!({})));
        let (holder, key) = self.holder_of_children(document, parent);
        array(entry(holder, &[key])).push(index.into());
        index
    }

    /// The definition of a node's light, to edit: a new one, or a copy if other nodes share it.
    pub fn own_light<'a>(&mut self, document: &'a mut Document, node: usize) -> &'a mut Value {
        document.uses(PUNCTUAL);
        let earlier = self.remove_light(document, node);
        let lights = array(entry(&mut document.root, &["extensions", PUNCTUAL, "lights"]));
        let definition = earlier.and_then(|light| lights.get(light)).cloned().unwrap_or_default();
        let index = self.spare_lights.pop().unwrap_or_else(|| push(lights, Value::Null));
        lights[index] = definition;
        self.light_users.insert(index, 1);
        set(document.node(node), &["extensions", PUNCTUAL, "light"], index.into());
        &mut array(entry(&mut document.root, &["extensions", PUNCTUAL, "lights"]))[index]
    }

    /// Returns the definition that the node used.
    pub fn remove_light(&mut self, document: &mut Document, node: usize) -> Option<usize> {
        let light = light_of(document.node(node))?;
        set(document.node(node), &["extensions", PUNCTUAL, "light"], Value::Null);
        let users = self.light_users.get_mut(&light)?;
        *users -= 1;
        if *users == 0 {
            self.spare_lights.push(light);
        }
        Some(light)
    }

    fn detach(&self, document: &mut Document, node: usize, parent: Option<usize>) {
        let (holder, key) = self.holder_of_children(document, parent);
        let children = array(entry(holder, &[key]));
        children.retain(|child| whole(child) != Some(node));
        if children.is_empty() {
            set(holder, &[key], Value::Null);
        }
    }

    fn holder_of_children<'a>(
        &self,
        document: &'a mut Document,
        parent: Option<usize>,
    ) -> (&'a mut Value, &'static str) {
        match parent {
            Some(parent) => (document.node(parent), "children"),
            None => (&mut document.list("scenes")[self.scene], "nodes"),
        }
    }
}

fn light_of(node: &Value) -> Option<usize> {
    whole(&node["extensions"][PUNCTUAL]["light"])
}

impl Document {
    pub fn node(&mut self, index: usize) -> &mut Value {
        &mut self.list("nodes")[index]
    }

    pub fn set_transform(&mut self, node: usize, transform: Transform) {
        fn unless<const N: usize>(value: [f32; N], default: [f32; N]) -> Value {
            json!((value != default).then_some(value.as_slice()))
        }
        let node = self.node(node);
        set(node, &["matrix"], Value::Null);
        set(node, &["translation"], unless(transform.translation.into(), [0.0; 3]));
        // Rounding can leave a component just past 1, which glTF forbids.
        let rotation = transform.rotation.to_array().map(|part| part.clamp(-1.0, 1.0));
        set(node, &["rotation"], unless(rotation, [0.0, 0.0, 0.0, 1.0]));
        set(node, &["scale"], unless(transform.scale.into(), [1.0; 3]));
    }
}
