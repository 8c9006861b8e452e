//! The tree of the scene that is shown.

use super::{
    id::Id,
    reader::Reader,
    schema::{Document, Node, Scene},
};
use crate::{
    error::{At, Result, ensure},
    limits,
};

pub struct Hierarchy {
    /// The scene's nodes, depth first, each with its parent's position in this list.
    pub order: Vec<(Id<Node>, Option<usize>)>,
    /// The position in `order` of each of the file's nodes.
    positions: Vec<Option<usize>>,
}

impl Hierarchy {
    pub fn walk(reader: &Reader) -> Result<Self> {
        let document = reader.document;
        let parents = parents(document)?;
        refuse_cycles(&parents)?;
        let mut tree = Self { order: Vec::new(), positions: vec![None; document.nodes.len()] };
        let roots = roots(reader, &parents)?;
        let mut pending: Vec<_> = roots.into_iter().rev().map(|root| (root, None, 1)).collect();
        while let Some((id, parent, depth)) = pending.pop() {
            limits::DEPTH.check(depth).at(id)?;
            let (node, position) = (id.get(document).at("scene")?, tree.order.len());
            ensure!(tree.positions[id.0].replace(position).is_none(), "{id} is in the scene twice");
            tree.order.push((id, parent));
            pending.extend(node.children.iter().rev().map(|id| (*id, Some(position), depth + 1)));
        }
        Ok(tree)
    }

    /// Where a node is in `order`, or `None` if it belongs to another scene.
    pub fn position(&self, id: Id<Node>, document: &Document) -> Result<Option<usize>> {
        id.get(document).map(|_| self.positions[id.0])
    }
}

fn parents(document: &Document) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; document.nodes.len()];
    for (index, node) in document.nodes.iter().enumerate() {
        for child in &node.children {
            child.get(document).at(Id::<Node>::new(index))?;
            ensure!(parents[child.0].replace(index).is_none(), "{child} has more than one parent");
        }
    }
    Ok(parents)
}

/// Climbs from each node until it meets one that some climb has passed, so each is passed once.
fn refuse_cycles(parents: &[Option<usize>]) -> Result<()> {
    let mut passed_by = vec![None; parents.len()];
    for start in 0..parents.len() {
        for node in std::iter::successors(Some(start), |node| parents[*node]) {
            ensure!(passed_by[node] != Some(start), "nodes[{node}] is its own ancestor: a cycle");
            if passed_by[node].replace(start).is_some() {
                break;
            }
        }
    }
    Ok(())
}

fn roots(reader: &Reader, parents: &[Option<usize>]) -> Result<Vec<Id<Node>>> {
    let document = reader.document;
    if document.scene.is_none() && document.scenes.is_empty() {
        reader.warn("the file has no scene, so all of its nodes are shown".into());
        return Ok((0..parents.len())
            .filter(|node| parents[*node].is_none())
            .map(Id::new)
            .collect());
    }
    let id = document.scene.unwrap_or(Id::<Scene>::new(0));
    if document.scenes.len() > 1 {
        reader.warn(format!("of {} scenes, only {id} is shown", document.scenes.len()));
    }
    Ok(id.get(document).at("scene")?.nodes.clone())
}
