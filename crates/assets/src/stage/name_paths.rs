//! Names for a model's nodes that survive an exporter's reshuffling, such as `Hall/Lantern#2/Bulb`.
//! One of a node's several surfaces is named after its material, as in `Hall/#Slate#2`.
//!
//! Only each node's last step is stored, because whole paths grow with the square of the depth.

use std::{collections::HashMap, sync::Arc};

use manylight_scene::Surface;

use crate::Node;

/// Comes between a node's path and a surface's name. No escaped name starts with `#`.
pub(super) const SURFACE_MARK: &str = "/#";

type Step = (Option<usize>, Arc<str>);

pub(super) struct NamePaths {
    steps: Vec<Step>,
    nodes: HashMap<Step, usize>,
}

impl NamePaths {
    pub fn new(nodes: &[Node]) -> Self {
        let mut counts = HashMap::<_, u32>::new();
        let steps = nodes.iter().map(|node| {
            let count = counts.entry((node.parent, &node.name)).or_default();
            (node.parent, next_name(&node.name, count).into())
        });
        let steps: Vec<Step> = steps.collect();
        Self { nodes: steps.iter().cloned().zip(0..).collect(), steps }
    }

    pub fn path(&self, node: usize) -> Arc<str> {
        let upwards = std::iter::successors(Some(node), |node| self.steps[*node].0);
        let mut steps: Vec<&str> = upwards.map(|node| &*self.steps[node].1).collect();
        steps.reverse();
        steps.join("/").into()
    }

    pub fn find(&self, path: &str) -> Option<usize> {
        let below = |parent, step: &str| self.nodes.get(&(parent, step.into())).copied().map(Some);
        path.split('/').try_fold(None, below)?
    }
}

pub(super) fn surface_names(surfaces: &[Surface]) -> impl Iterator<Item = String> {
    let mut counts = HashMap::<_, u32>::new();
    let materials = surfaces.iter().map(|surface| &surface.material.name);
    materials.map(move |name| next_name(name, counts.entry(name).or_default()))
}

/// Counts one more sibling of this name, and returns its step.
fn next_name(name: &str, count: &mut u32) -> String {
    *count += 1;
    let name = name.replace('%', "%25").replace('/', "%2F").replace('#', "%23");
    if *count > 1 { format!("{name}#{count}") } else { name }
}
