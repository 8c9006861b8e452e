//! Names for a model's nodes that survive an exporter's reshuffling, such as `Hall/Lantern#2/Bulb`.
//!
//! Only each node's last step is stored, because whole paths grow with the square of the depth.

use std::{collections::HashMap, sync::Arc};

use crate::Node;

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
            *count += 1;
            let name = node.name.replace('%', "%25").replace('/', "%2F").replace('#', "%23");
            (node.parent, if *count > 1 { format!("{name}#{count}") } else { name }.into())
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
