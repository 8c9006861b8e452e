//! Morph targets and skins.

use glam::{Mat3, Mat4, Vec3, Vec4};
use hecs::Entity;
use manylight_core::Mesh;

use crate::{MorphWeights, Placement, Scene, Skin};

impl Scene {
    /// Whether a node's morph weights or skin apply to one of its meshes.
    pub fn deforms(&self, node: Entity, mesh: &Mesh) -> bool {
        !mesh.morph_targets.is_empty() && self.get::<MorphWeights>(node).is_some()
            || !mesh.joints.is_empty() && self.get::<Skin>(node).is_some()
    }

    /// The positions, normals and tangents of one of a node's meshes after its morph weights and
    /// skin, in the node's own space. The other lists are left empty. `None` if nothing deforms it.
    pub fn deformed(&self, node: Entity, mesh: &Mesh) -> Option<Mesh> {
        if !self.deforms(node, mesh) {
            return None;
        }
        let (weights, skin) = (self.get::<MorphWeights>(node), self.get::<Skin>(node));
        let mut posed = Mesh {
            positions: mesh.positions.clone(),
            normals: mesh.normals.clone(),
            tangents: mesh.tangents.clone(),
            ..Mesh::default()
        };
        for (target, weight) in mesh.morph_targets.iter().zip(weights.iter().flat_map(|w| &w.0)) {
            add_offsets(&mut posed.positions, &target.positions, *weight);
            add_offsets(&mut posed.normals, &target.normals, *weight);
            add_offsets(&mut posed.tangents, &target.tangents, *weight);
        }
        if let Some(skin) = skin {
            bend(&mut posed, mesh, &self.node_from_mesh(node, &skin));
        }
        Some(posed)
    }

    /// Each joint's matrix, with the node's own transform undone.
    fn node_from_mesh(&self, node: Entity, skin: &Skin) -> Vec<Mat4> {
        let placed =
            |node| self.get::<Placement>(node).map(|at| at.world_from_local).unwrap_or_default();
        let node_from_world = Some(placed(node).inverse()).filter(|inverse| inverse.is_finite());
        let joints =
            skin.joints.iter().map(|joint| node_from_world.unwrap_or_default() * placed(*joint));
        joints.zip(&skin.joint_from_mesh).map(|(joint, bind)| Mat4::from(joint) * *bind).collect()
    }
}

fn add_offsets<const N: usize>(values: &mut [[f32; N]], offsets: &[[f32; 3]], weight: f32) {
    for (value, offset) in values.iter_mut().zip(offsets) {
        value.iter_mut().zip(offset).for_each(|(value, offset)| *value += offset * weight);
    }
}

fn bend(posed: &mut Mesh, mesh: &Mesh, joints: &[Mat4]) {
    let influences = mesh.joints.iter().zip(&mesh.weights);
    for (vertex, (position, (indices, weights))) in
        posed.positions.iter_mut().zip(influences).enumerate()
    {
        let weighted =
            |i: usize| joints.get(usize::from(indices[i])).map(|joint| *joint * weights[i]);
        let matrix: Mat4 = (0..4).filter_map(weighted).sum();
        *position = (matrix * Vec3::from(*position).extend(1.0)).truncate().into();
        let turn = Mat3::from_mat4(matrix);
        if let Some(normal) = posed.normals.get_mut(vertex) {
            let Mat3 { x_axis: x, y_axis: y, z_axis: z } = turn;
            let cofactors =
                Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * turn.determinant().signum();
            *normal = (cofactors * Vec3::from(*normal)).normalize_or_zero().into();
        }
        if let Some(tangent) = posed.tangents.get_mut(vertex) {
            let along = turn * Vec4::from(*tangent).truncate();
            *tangent = along.normalize_or_zero().extend(tangent[3]).into();
        }
    }
}

#[cfg(test)]
mod tests {
    use manylight_core::MorphTarget;

    use super::*;
    use crate::Transform;

    #[test]
    fn morphs_apply_before_joints_and_the_nodes_own_transform_cancels() {
        let mesh = Mesh {
            positions: vec![[1.0, 0.0, 0.0]],
            joints: vec![[0; 4]],
            weights: vec![[1.0, 0.0, 0.0, 0.0]],
            morph_targets: vec![MorphTarget {
                positions: vec![[2.0, 0.0, 0.0]],
                ..MorphTarget::default()
            }],
            ..Mesh::default()
        };
        let mut scene = Scene::default();
        let joint = scene.spawn(
            "joint",
            Transform { scale: Vec3::splat(3.0), ..Transform::default() },
            None,
        );
        let node = scene.spawn("node", Transform::at([0.0, 5.0, 0.0]), None);
        assert_eq!(scene.deformed(node, &mesh), None);
        scene.insert(node, MorphWeights(vec![0.5]));
        scene.insert(node, Skin { joints: vec![joint], joint_from_mesh: vec![Mat4::IDENTITY] });
        scene.update();
        assert_eq!(scene.deformed(node, &mesh).unwrap().positions, [[6.0, -5.0, 0.0]]);
    }
}
