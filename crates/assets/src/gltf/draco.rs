//! Primitives compressed by `KHR_draco_mesh_compression`.

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};

use super::{
    accessor::Elements,
    reader::Reader,
    schema::{Accessor, Draco},
};
use crate::{
    Fault,
    error::{At, Result},
};

pub struct DracoMesh<'a> {
    extension: &'a Draco,
    mesh: draco_core::Mesh,
}

impl<'a> DracoMesh<'a> {
    /// `triangles` is what the accessors declare, which the limits were checked against.
    pub fn decode(reader: &Reader, extension: &'a Draco, triangles: u64) -> Result<Self> {
        // Encoders split and merge a few vertices, and some leave the accessors' counts behind.
        let faces = 2 * triangles + 1024;
        let allowed = DecodeLimits::default().with_max_faces(faces).with_max_points(3 * faces);
        let mut bytes =
            DecoderBuffer::new(reader.view(extension.buffer_view)?).with_limits(allowed);
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new().decode(&mut bytes, &mut mesh).map_err(Fault::invalid).at("Draco")?;
        Ok(Self { extension, mesh })
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// `None` if the attribute is stored outside the compressed data.
    pub fn attribute(&self, name: &str, accessor: &Accessor) -> Result<Option<Elements<'static>>> {
        let Some(id) = self.extension.attributes.get(name) else { return Ok(None) };
        let attribute = self.mesh.attribute_by_unique_id(id.0 as u32).ok_or_else(|| {
            Fault::invalid(format_args!("the Draco data has no attribute {}", id.0))
        })?;
        let values = attribute.read_f32s(self.mesh.num_points(), accessor.width()?);
        Elements::decoded(accessor, &values).map(Some)
    }
}
