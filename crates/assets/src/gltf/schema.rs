//! The parts of glTF's JSON that we read, under the specification's names.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::id::{Id, Listed, Real, Whole};
pub use super::schema_material::*;

/// Objects whose fields may all be left out.
macro_rules! optional {
    ($($item:item)*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        $item
    )*};
}

/// Objects whose fields must be there, unless they are `Option`s or have a default.
macro_rules! required {
    ($($item:item)*) => {$(
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}
pub(super) use {optional, required};

macro_rules! listed {
    ($($object:ty: $name:literal in $($field:ident).+,)*) => {$(
        impl Listed for $object {
            const LIST: &'static str = $name;
            fn list(document: &Document) -> &[Self] {
                &document.$($field).+
            }
        }
    )*};
}

listed! {
    Accessor: "accessors" in accessors,
    Animation: "animations" in animations,
    Buffer: "buffers" in buffers,
    BufferView: "bufferViews" in buffer_views,
    Camera: "cameras" in cameras,
    Image: "images" in images,
    Light: "lights" in extensions.punctual.lights,
    Material: "materials" in materials,
    Mesh: "meshes" in meshes,
    Node: "nodes" in nodes,
    Sampler: "samplers" in samplers,
    Scene: "scenes" in scenes,
    Skin: "skins" in skins,
    Texture: "textures" in textures,
}

pub type Attributes = BTreeMap<String, Id<Accessor>>;

optional! {
    pub struct Document {
        pub asset: Option<Asset>,
        pub extensions_used: Vec<String>,
        pub extensions_required: Vec<String>,
        pub accessors: Vec<Accessor>,
        pub animations: Vec<Animation>,
        pub buffers: Vec<Buffer>,
        pub buffer_views: Vec<BufferView>,
        pub cameras: Vec<Camera>,
        pub images: Vec<Image>,
        pub materials: Vec<Material>,
        pub meshes: Vec<Mesh>,
        pub nodes: Vec<Node>,
        pub samplers: Vec<Sampler>,
        pub scene: Option<Id<Scene>>,
        pub scenes: Vec<Scene>,
        pub skins: Vec<Skin>,
        pub textures: Vec<Texture>,
        pub extensions: DocumentExtensions,
        pub extras: Value,
    }

    pub struct DocumentExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        pub punctual: Lights,
    }

    pub struct Lights {
        pub lights: Vec<Light>,
    }

    pub struct Spot {
        pub inner_cone_angle: Option<Real>,
        pub outer_cone_angle: Option<Real>,
    }

    pub struct Scene {
        pub nodes: Vec<Id<Node>>,
    }

    pub struct Node {
        pub name: Option<String>,
        pub children: Vec<Id<Node>>,
        pub matrix: Option<[Real; 16]>,
        pub translation: Option<[Real; 3]>,
        pub rotation: Option<[Real; 4]>,
        pub scale: Option<[Real; 3]>,
        pub mesh: Option<Id<Mesh>>,
        pub camera: Option<Id<Camera>>,
        pub skin: Option<Id<Skin>>,
        pub weights: Option<Vec<Real>>,
        pub extensions: NodeExtensions,
        pub extras: Value,
    }

    pub struct NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        pub punctual: Option<NodeLight>,
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        pub instancing: Instancing,
        #[serde(rename = "KHR_node_visibility")]
        pub visibility: Visibility,
    }

    pub struct Instancing {
        pub attributes: Attributes,
    }

    pub struct Visibility {
        pub visible: Option<bool>,
    }

    pub struct Camera {
        pub name: Option<String>,
        pub perspective: Option<Perspective>,
        pub orthographic: Option<Orthographic>,
    }

    pub struct Mesh {
        pub name: Option<String>,
        pub primitives: Vec<Primitive>,
        pub weights: Vec<Real>,
    }

    pub struct Primitive {
        pub attributes: Attributes,
        pub indices: Option<Id<Accessor>>,
        pub material: Option<Id<Material>>,
        pub mode: Option<Whole>,
        pub targets: Vec<Attributes>,
        pub extensions: PrimitiveExtensions,
    }

    pub struct PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")]
        pub draco: Option<Draco>,
    }

    pub struct Animation {
        pub name: Option<String>,
        pub channels: Vec<Channel>,
        pub samplers: Vec<Keyframes>,
    }

    pub struct ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        pub meshopt: Option<Meshopt>,
    }
}

required! {
    pub struct Asset {
        pub version: String,
        pub min_version: Option<String>,
    }

    pub struct Buffer {
        pub uri: Option<String>,
        pub byte_length: Whole,
    }

    pub struct BufferView {
        pub buffer: Id<Buffer>,
        #[serde(default)]
        pub byte_offset: Whole,
        pub byte_length: Whole,
        #[serde(default)]
        pub byte_stride: Whole,
        #[serde(default)]
        pub extensions: ViewExtensions,
    }

    pub struct Meshopt {
        pub buffer: Id<Buffer>,
        #[serde(default)]
        pub byte_offset: Whole,
        pub byte_length: Whole,
        pub byte_stride: Whole,
        pub count: Whole,
        pub mode: String,
        pub filter: Option<String>,
    }

    pub struct Accessor {
        pub buffer_view: Option<Id<BufferView>>,
        #[serde(default)]
        pub byte_offset: Whole,
        pub component_type: Whole,
        #[serde(default)]
        pub normalized: bool,
        pub count: Whole,
        pub r#type: String,
        pub sparse: Option<Sparse>,
    }

    pub struct Sparse {
        pub count: Whole,
        pub indices: SparsePart,
        pub values: SparsePart,
    }

    pub struct SparsePart {
        pub buffer_view: Id<BufferView>,
        #[serde(default)]
        pub byte_offset: Whole,
        #[serde(default)]
        pub component_type: Whole,
    }

    pub struct Draco {
        pub buffer_view: Id<BufferView>,
        pub attributes: BTreeMap<String, Whole>,
    }

    pub struct NodeLight {
        pub light: Id<Light>,
    }

    pub struct Light {
        pub name: Option<String>,
        pub r#type: String,
        pub color: Option<[Real; 3]>,
        pub intensity: Option<Real>,
        pub range: Option<Real>,
        #[serde(default)]
        pub spot: Spot,
    }

    pub struct Perspective {
        pub yfov: Real,
        pub znear: Real,
        pub zfar: Option<Real>,
    }

    pub struct Orthographic {
        pub ymag: Real,
        pub znear: Real,
        pub zfar: Real,
    }

    pub struct Skin {
        pub joints: Vec<Id<Node>>,
        pub inverse_bind_matrices: Option<Id<Accessor>>,
    }

    pub struct Channel {
        pub sampler: Whole,
        pub target: Target,
    }

    pub struct Target {
        pub node: Option<Id<Node>>,
        pub path: String,
    }

    pub struct Keyframes {
        pub input: Id<Accessor>,
        pub output: Id<Accessor>,
        pub interpolation: Option<String>,
    }
}
