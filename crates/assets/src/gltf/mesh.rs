//! One primitive's triangles and vertices.

use glam::{Vec3, Vec4};
use manylight_core::{Mesh, MorphTarget};

use super::{
    accessor::Elements,
    draco::DracoMesh,
    reader::Reader,
    schema::{Attributes, Document, Primitive},
    tangents,
};
use crate::{
    Fault,
    error::{At, Result, ensure},
};

const LIST: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

impl Primitive {
    fn mode(&self) -> usize {
        self.mode.map_or(LIST, |mode| mode.0)
    }

    /// About the bytes that its positions and its morph targets' positions take.
    pub fn position_bytes(&self, document: &Document) -> Result<u64> {
        let Some(positions) = self.attributes.get("POSITION") else { return Ok(0) };
        let vertices = positions.get(document)?.count.0 as u64;
        let shapes =
            1 + self.targets.iter().filter(|target| target.contains_key("POSITION")).count();
        let bytes = vertices.min(self.triangle_count(document)?) * size_of::<[f32; 3]>() as u64;
        Ok(bytes.saturating_mul(shapes as u64))
    }

    /// As the accessors declare it.
    pub fn triangle_count(&self, document: &Document) -> Result<u64> {
        let Some(positions) = self.attributes.get("POSITION") else { return Ok(0) };
        let corners = self.indices.unwrap_or(*positions).get(document)?.count.0 as u64;
        match self.mode() {
            ..LIST => Ok(0),
            LIST => Ok(corners / 3),
            STRIP | FAN => Ok(corners.saturating_sub(2)),
            other => Err(Fault::invalid(format_args!("{other} is not a primitive mode"))),
        }
    }
}

/// `None` for a primitive with no triangles.
pub fn read(reader: &Reader, primitive: &Primitive, place: &str) -> Result<Option<Mesh>> {
    let document = reader.document;
    let triangles = primitive.triangle_count(document)?;
    let draco = primitive.extensions.draco.as_ref().filter(|_| triangles > 0);
    let draco = draco.map(|draco| DracoMesh::decode(reader, draco, triangles)).transpose()?;
    let mut vertices = Vertices { reader, draco, count: 0, chosen: Vec::new() };
    let skip = |why: &str| {
        reader.warn(format!("{place} is skipped: {why}"));
        Ok(None)
    };
    let Some(positions) = vertices.elements(&primitive.attributes, "POSITION")? else {
        return skip("it has no positions");
    };
    vertices.count = positions.count;
    let corners = vertices.corners(primitive).at("indices")?;
    if triangles == 0 || corners.is_empty() {
        return skip("it has only points or lines");
    }
    // Draco decodes strips as separate triangles.
    let mode = if vertices.draco.is_some() { LIST } else { primitive.mode() };
    let mut mesh = Mesh { indices: triangulate(corners, mode), ..Mesh::default() };
    vertices.choose(&mut mesh.indices);

    let material = primitive.material.map(|id| id.get(document)).transpose()?;
    let uv_sets = material.map_or([0, 1], |material| material.uv_sets());
    let attributes = &primitive.attributes;
    mesh.positions = vertices.read(attributes, "POSITION")?;
    mesh.normals = vertices.read(attributes, "NORMAL")?;
    mesh.colors = vertices.read(attributes, "COLOR_0")?;
    for (uvs, set) in mesh.uvs.iter_mut().zip(uv_sets) {
        *uvs = vertices.read(attributes, &format!("TEXCOORD_{set}"))?;
    }
    vertices.read_influences(attributes, &mut mesh, place)?;
    let normal_map = material.and_then(|material| material.normal_texture.as_ref());
    // glTF ignores tangents that come without normals.
    let own_tangents = normal_map.is_some() && !mesh.normals.is_empty();
    if own_tangents {
        mesh.tangents = vertices.read(attributes, "TANGENT")?;
    }
    for (index, target) in primitive.targets.iter().enumerate() {
        let target = vertices.read_target(target, &mesh).at(format_args!("targets[{index}]"))?;
        mesh.morph_targets.push(target);
    }
    if make_normals_unit(&mut mesh) {
        reader.warn(format!("{place} has normals of no length, which take their triangle's"));
    }
    if let Some(normal_map) = normal_map {
        tangents::complete(&mut mesh, usize::from(normal_map.uv_set(0) == uv_sets[1]));
    }
    Ok(Some(mesh))
}

/// Reads attributes of the vertices that a primitive uses.
struct Vertices<'a> {
    reader: &'a Reader<'a>,
    draco: Option<DracoMesh<'a>>,
    /// How many the accessors hold.
    count: usize,
    chosen: Vec<u32>,
}

impl<'a> Vertices<'a> {
    fn elements(&self, attributes: &Attributes, name: &str) -> Result<Option<Elements<'a>>> {
        let Some(id) = attributes.get(name) else { return Ok(None) };
        if let Some(draco) = &self.draco
            && let Some(elements) = draco.attribute(name, id.get(self.reader.document)?).at(name)?
        {
            return Ok(Some(elements));
        }
        self.reader.elements(*id).map(Some).at(name)
    }

    /// Empty if there is no such attribute.
    fn read<const N: usize>(&self, attributes: &Attributes, name: &str) -> Result<Vec<[f32; N]>> {
        let Some(elements) = self.elements(attributes, name)? else { return Ok(Vec::new()) };
        let (id, count) = (attributes[name], elements.count);
        ensure!(
            count == self.count,
            "{name} has {count} elements, but POSITION has {}",
            self.count
        );
        self.reader.spend_bytes(self.chosen.len() * size_of::<[f32; N]>())?;
        elements.pick(self.chosen.iter().map(|vertex| *vertex as usize)).at(id).at(name)
    }

    fn corners(&self, primitive: &Primitive) -> Result<Vec<u32>> {
        let corners = match (&self.draco, primitive.indices) {
            (Some(draco), _) => draco.indices(),
            (None, Some(id)) => {
                let elements = self.reader.elements(id)?;
                self.reader.spend_bytes(elements.count * size_of::<u32>())?;
                let (corners, restart) = (elements.indices().at(id)?, elements.component.most());
                ensure!(
                    !corners.contains(&restart),
                    "{id} holds primitive restart index {restart}"
                );
                corners
            }
            (None, None) if primitive.mode() < LIST => Vec::new(),
            (None, None) => (0..self.count as u32).collect(),
        };
        if let Some(last) = corners.iter().max() {
            ensure!((*last as usize) < self.count, "{last} is past the {} vertices", self.count);
        }
        Ok(corners)
    }

    /// Many primitives can share one long list of vertices, so a short one takes only its own.
    fn choose(&mut self, indices: &mut [u32]) {
        if indices.len() >= self.count {
            return self.chosen.extend(0..self.count as u32);
        }
        self.chosen = indices.to_vec();
        self.chosen.sort_unstable();
        self.chosen.dedup();
        for index in indices {
            *index = self.chosen.partition_point(|vertex| vertex < index) as u32;
        }
    }

    fn read_target(&mut self, target: &Attributes, mesh: &Mesh) -> Result<MorphTarget> {
        // Morph targets are never inside the Draco data, though they share its attributes' names.
        self.draco = None;
        let read = |name, wanted: bool| if wanted { self.read(target, name) } else { Ok(vec![]) };
        Ok(MorphTarget {
            positions: read("POSITION", true)?,
            normals: read("NORMAL", !mesh.normals.is_empty())?,
            tangents: read("TANGENT", !mesh.tangents.is_empty())?,
        })
    }

    /// Keeps each vertex's four strongest joints, with weights that add up to 1.
    fn read_influences(&self, attributes: &Attributes, mesh: &mut Mesh, place: &str) -> Result<()> {
        let mut sets = Vec::new();
        for set in 0.. {
            let joints = self.read::<4>(attributes, &format!("JOINTS_{set}"))?;
            let weights = self.read::<4>(attributes, &format!("WEIGHTS_{set}"))?;
            if joints.is_empty() || weights.is_empty() {
                break;
            }
            sets.push((joints, weights));
        }
        if sets.len() > 1 {
            self.reader.warn(format!("{place} keeps the four strongest joints of each vertex"));
        }
        let mut influences = Vec::new();
        for vertex in 0..sets.first().map_or(0, |(joints, _)| joints.len()) {
            influences.clear();
            for (joints, weights) in &sets {
                influences.extend(joints[vertex].into_iter().zip(weights[vertex]));
            }
            influences.sort_by(|a, b| b.1.total_cmp(&a.1));
            let weights = Vec4::from_array([0, 1, 2, 3].map(|i| influences[i].1.max(0.0)));
            let shares = Some(weights / weights.element_sum()).filter(|shares| shares.is_finite());
            // A joint with no weight may be any number.
            let joint = |i: usize| if weights[i] > 0.0 { influences[i].0 as u16 } else { 0 };
            mesh.joints.push([0, 1, 2, 3].map(joint));
            mesh.weights.push(shares.unwrap_or(Vec4::X).into());
        }
        Ok(())
    }
}

fn triangulate(mut corners: Vec<u32>, mode: usize) -> Vec<u32> {
    let triangles = 0..corners.len().saturating_sub(2);
    match mode {
        STRIP => {
            triangles.flat_map(|i| [i, i + 1 + i % 2, i + 2 - i % 2]).map(|i| corners[i]).collect()
        }
        FAN => triangles.flat_map(|i| [i + 1, i + 2, 0]).map(|i| corners[i]).collect(),
        _ => {
            corners.truncate(corners.len() / 3 * 3);
            corners
        }
    }
}

/// Returns whether any had no direction.
fn make_normals_unit(mesh: &mut Mesh) -> bool {
    for normal in &mut mesh.normals {
        *normal = Vec3::from(*normal).normalize_or_zero().into();
    }
    if !mesh.normals.contains(&[0.0; 3]) {
        return false;
    }
    for triangle in mesh.indices.as_chunks().0 {
        let flat = tangents::face_normal(&mesh.positions, *triangle);
        for corner in triangle {
            let normal = &mut mesh.normals[*corner as usize];
            *normal = Vec3::from(*normal).normalize_or(flat).into();
        }
    }
    true
}
