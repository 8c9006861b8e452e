//! What each node of the scene holds.

use std::{
    collections::{BTreeMap, HashMap},
    f32::consts::PI,
    sync::Arc,
};

use glam::{Affine3A, Mat3, Mat4, Quat, Vec3, Vec4};
use manylight_core::Camera;
use manylight_scene::{Surface, Transform};

use super::{
    hierarchy::Hierarchy,
    id::{Id, Or},
    lamps::Lamps,
    reader::Reader,
    schema::{self, Document},
    surfaces::MeshSurfaces,
};
use crate::{
    Node, NodeSkin,
    error::{At, Result, ensure},
    extras::NodeExtras,
    stage::opened_to_light,
};

impl schema::Node {
    /// `None` unless it uses GPU instancing.
    pub fn instance_count(&self, document: &Document) -> Result<Option<usize>> {
        let first = self.extensions.instancing.attributes.values().next();
        first.filter(|_| self.mesh.is_some()).map(|id| Ok(id.get(document)?.count.0)).transpose()
    }
}

/// The nodes in the hierarchy's order, followed by their GPU instances.
pub fn read(
    reader: &Reader,
    hierarchy: &Hierarchy,
    meshes: &BTreeMap<usize, MeshSurfaces>,
    lamps: &Lamps,
) -> Result<Vec<Node>> {
    let mut builder = Builder {
        reader,
        hierarchy,
        meshes,
        lamps,
        skins: HashMap::new(),
        split_meshes: HashMap::new(),
    };
    let (mut nodes, mut instances) = (Vec::new(), Vec::new());
    let mut placements: Vec<Affine3A> = Vec::new();
    for &(id, parent) in &hierarchy.order {
        let mut node = Node { parent, ..builder.node(id).at(id)? };
        let above = parent.map_or(Affine3A::IDENTITY, |parent| placements[parent]);
        let placement = above * node.transform.parent_from_local();
        ensure!(placement.is_finite(), "{id}: its place in the world is too large for a number");
        placements.push(placement);
        if let Some(transforms) = instance_transforms(reader, id.get(reader.document)?).at(id)? {
            let surfaces = std::mem::take(&mut node.surfaces);
            reader
                .spend_bytes(transforms.len() * (node.name.len() + 4 * node.morph_weights.len()))?;
            instances.extend(transforms.into_iter().enumerate().map(|(index, transform)| Node {
                name: format!("{} {index}", node.name),
                parent: Some(nodes.len()),
                transform,
                surfaces: surfaces.clone(),
                morph_weights: node.morph_weights.clone(),
                ..Node::default()
            }));
        }
        nodes.push(node);
    }
    nodes.append(&mut instances);
    Ok(nodes)
}

struct Builder<'a> {
    reader: &'a Reader<'a>,
    hierarchy: &'a Hierarchy,
    meshes: &'a BTreeMap<usize, MeshSurfaces>,
    lamps: &'a Lamps,
    skins: HashMap<usize, Option<Arc<NodeSkin>>>,
    split_meshes: HashMap<usize, Vec<Surface>>,
}

impl Builder<'_> {
    fn node(&mut self, id: Id<schema::Node>) -> Result<Node> {
        let (reader, document) = (self.reader, self.reader.document);
        let source = id.get(document)?;
        let extras: NodeExtras = reader.extras(&source.extras, id);
        let light = source.extensions.punctual.as_ref().map(|punctual| punctual.light);
        let mut node = Node {
            name: name(source, document)?.unwrap_or("node").into(),
            transform: transform(reader, id)?,
            hidden: source.extensions.visibility.visible == Some(false),
            light: light.map(|light| self.lamps.read(reader, light, &extras)).transpose()?,
            camera: source.camera.map(|id| camera(reader, id)).transpose()?.flatten(),
            exported: extras.exported,
            file_index: Some(id.0),
            ..Node::default()
        };
        reader.spend_bytes(node.name.len())?;
        let Some((mesh_id, mesh)) = source.mesh.and_then(|id| Some((id, self.meshes.get(&id.0)?)))
        else {
            return Ok(node);
        };
        node.surfaces = if extras.split_glow {
            let split = || mesh.surfaces.iter().flat_map(opened_to_light).collect();
            self.split_meshes.entry(mesh_id.0).or_insert_with(split).clone()
        } else {
            mesh.surfaces.clone()
        };
        node.surfaces.iter_mut().for_each(|surface| surface.casts_shadows = true);
        for index in extras.shadowless_surfaces {
            if let Some(surface) = node.surfaces.get_mut(index) {
                surface.casts_shadows = false;
            }
        }
        let weights = source.weights.as_ref().unwrap_or(&mesh_id.get(document)?.weights);
        let weight = |target| weights.get(target).copied().or_else_use(0.0);
        reader.spend_bytes(mesh.morph_targets * size_of::<f32>())?;
        node.morph_weights = (0..mesh.morph_targets).map(weight).collect();
        if let Some(skin_id) = source.skin.filter(|_| mesh.joints > 0) {
            let joints = skin_id.get(document)?.joints.len();
            ensure!(
                mesh.joints <= joints,
                "{mesh_id} uses {} joints, but {skin_id} has {joints}",
                mesh.joints
            );
            reader.spend_bytes(joints * size_of::<Mat4>())?;
            if !self.skins.contains_key(&skin_id.0) {
                self.skins.insert(skin_id.0, self.skin(skin_id).at(skin_id)?.map(Arc::new));
            }
            node.skin = self.skins[&skin_id.0].clone();
        }
        Ok(node)
    }

    fn skin(&self, id: Id<schema::Skin>) -> Result<Option<NodeSkin>> {
        let document = self.reader.document;
        let skin = id.get(document)?;
        let joints = skin.joints.iter().map(|joint| self.hierarchy.position(*joint, document));
        let Some(joints) = joints.collect::<Result<Option<Vec<usize>>>>()? else {
            self.reader.warn(format!("{id} is skipped: it has joints outside the scene"));
            return Ok(None);
        };
        let mut joint_from_mesh = vec![Mat4::IDENTITY; joints.len()];
        if let Some(accessor) = skin.inverse_bind_matrices {
            let elements = self.reader.elements(accessor)?;
            ensure!(elements.count >= joints.len(), "{accessor} has fewer matrices than joints");
            let matrices = elements.pick(0..joints.len()).at(accessor)?;
            joint_from_mesh = matrices.iter().map(Mat4::from_cols_array).collect();
        }
        Ok(Some(NodeSkin { joints, joint_from_mesh }))
    }
}

fn name<'a>(node: &'a schema::Node, document: &'a Document) -> Result<Option<&'a str>> {
    let light = node.extensions.punctual.as_ref().map(|punctual| punctual.light);
    let names = [
        Some(&node.name),
        light.map(|id| id.get(document)).transpose()?.map(|light| &light.name),
        node.camera.map(|id| id.get(document)).transpose()?.map(|camera| &camera.name),
        node.mesh.map(|id| id.get(document)).transpose()?.map(|mesh| &mesh.name),
    ];
    Ok(names.into_iter().flatten().flatten().map(String::as_str).find(|name| !name.is_empty()))
}

fn from_parts(translation: [f32; 3], rotation: [f32; 4], scale: [f32; 3]) -> Transform {
    // A unit quaternion is left alone, so that export then import changes nothing.
    let rotation = Vec4::from(rotation);
    let unit = (rotation.length_squared() - 1.0).abs() < 1e-6;
    let rotation = Quat::from_vec4(if unit { rotation } else { rotation.normalize_or(Vec4::W) });
    Transform { translation: translation.into(), rotation, scale: scale.into() }
}

fn transform(reader: &Reader, id: Id<schema::Node>) -> Result<Transform> {
    let node = id.get(reader.document)?;
    let Some(matrix) = node.matrix else {
        return Ok(from_parts(
            node.translation.or_else_use([0.0; 3]),
            node.rotation.or_else_use(Quat::IDENTITY.into()),
            node.scale.or_else_use([1.0; 3]),
        ));
    };
    let matrix = Mat4::from_cols_array(&matrix.map(|number| number.0));
    let axes = Mat3::from_mat4(matrix);
    // An axis scaled to nothing has no direction, so it takes the one that the others leave.
    let [x, y, z] = [0, 1, 2].map(|axis| axes.col(axis).normalize_or_zero());
    let z = z.try_normalize().or(x.cross(y).try_normalize()).unwrap_or(Vec3::Z);
    let y = y.reject_from_normalized(z).try_normalize().or(z.cross(x).try_normalize());
    let y = y.unwrap_or(z.any_orthonormal_vector());
    let turn = Mat3::from_cols(y.cross(z), y, z);
    let scale = [0, 1, 2].map(|axis| axes.col(axis).dot(turn.col(axis)));
    let tolerance = 1e-3 * Vec3::from(scale).abs().max_element();
    if !(turn * Mat3::from_diagonal(scale.into())).abs_diff_eq(axes, tolerance) {
        reader.warn(format!("{id} has a matrix with shear, which glTF forbids; it is dropped"));
    }
    Ok(from_parts(matrix.w_axis.truncate().into(), Quat::from_mat3(&turn).into(), scale))
}

fn instance_transforms(reader: &Reader, node: &schema::Node) -> Result<Option<Vec<Transform>>> {
    fn part<const N: usize>(
        reader: &Reader,
        id: Option<&Id<schema::Accessor>>,
        default: Vec<[f32; N]>,
    ) -> Result<Vec<[f32; N]>> {
        let Some(id) = id else { return Ok(default) };
        let elements = reader.elements(*id)?;
        ensure!(elements.count == default.len(), "its instance attributes differ in length");
        elements.all().at(id)
    }
    let Some(count) = node.instance_count(reader.document)? else { return Ok(None) };
    let attributes = &node.extensions.instancing.attributes;
    let translations = part(reader, attributes.get("TRANSLATION"), vec![[0.0; 3]; count])?;
    let rotations = part(reader, attributes.get("ROTATION"), vec![Quat::IDENTITY.into(); count])?;
    let scales = part(reader, attributes.get("SCALE"), vec![[1.0; 3]; count])?;
    Ok(Some((0..count).map(|i| from_parts(translations[i], rotations[i], scales[i])).collect()))
}

/// `None` for a lens that could show nothing, which is no reason to refuse the level.
fn camera(reader: &Reader, id: Id<schema::Camera>) -> Result<Option<Camera>> {
    let source = id.get(reader.document)?;
    let camera = match (&source.perspective, &source.orthographic) {
        (Some(lens), None) => {
            let (y_fov, near, far) = (lens.yfov.0, lens.znear.0, lens.zfar.map(|far| far.0));
            let sees = y_fov > 0.0 && y_fov < PI && near > 0.0 && far.is_none_or(|far| far > near);
            sees.then_some(Camera::Perspective { y_fov, near, far })
        }
        (None, Some(lens)) => {
            let (half_height, near, far) = (lens.ymag.0.abs(), lens.znear.0, lens.zfar.0);
            let sees = half_height > 0.0 && far > near;
            sees.then_some(Camera::Orthographic { half_height, near, far })
        }
        _ => None,
    };
    if camera.is_none() {
        reader.warn(format!("{id} is skipped: its projection is not one that glTF allows"));
    }
    Ok(camera)
}
