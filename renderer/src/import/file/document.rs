//! The JSON of a glTF file. The `gltf` crate's types serve where they are neither too strict nor too large.

use std::collections::BTreeMap;

use gltf::json;
use serde::Deserialize;
use serde::de::{Deserializer, Error, SeqAccess, Visitor};
use serde_json::Value;

use crate::import::limits;

/// Accessors by the name of their attribute.
pub type Attributes = BTreeMap<String, usize>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    pub asset: Asset,
    pub extensions_used: Vec<String>,
    pub extensions_required: Vec<String>,
    pub extensions: RootExtensions,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    #[serde(deserialize_with = "limited_nodes")]
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub cameras: Vec<Value>,
    pub materials: Vec<Value>,
    pub animations: Vec<Animation>,
    pub skins: Vec<json::Skin>,
    pub textures: Vec<json::Texture>,
    pub samplers: Vec<json::texture::Sampler>,
    pub images: Vec<json::Image>,
    pub accessors: Vec<json::Accessor>,
    pub buffer_views: Vec<json::buffer::View>,
    pub buffers: Vec<json::Buffer>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Asset {
    /// Text, but a number in some files.
    pub version: Value,
    pub min_version: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RootExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub punctual: Lights,
    #[serde(rename = "KHR_materials_variants")]
    pub variants: Variants,
    #[serde(rename = "VRMC_vrm")]
    pub vrm: Value,
    #[serde(rename = "VRM")]
    pub vrm0: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Lights {
    pub lights: Vec<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Variants {
    pub variants: Vec<Variant>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Variant {
    pub name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub name: String,
    pub nodes: Vec<u32>,
}

/// A file can hold millions, so what is rare is boxed. Positions are f64 for models far from the origin.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Box<str>,
    pub children: Box<[u32]>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: [f64; 3],
    pub rotation: [f32; 4],
    pub scale: Option<[f32; 3]>,
    pub mesh: Option<u32>,
    pub skin: Option<u32>,
    pub camera: Option<u32>,
    pub weights: Box<[f32]>,
    pub extensions: Option<Box<NodeExtensions>>,
}

#[derive(Deserialize)]
pub struct NodeExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub punctual: Option<NodeLight>,
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(rename = "KHR_node_visibility")]
    pub visibility: Option<Visibility>,
}

#[derive(Deserialize)]
pub struct NodeLight {
    pub light: usize,
}

#[derive(Deserialize)]
pub struct Instancing {
    pub attributes: Attributes,
}

#[derive(Deserialize)]
pub struct Visibility {
    pub visible: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Mesh {
    /// Only reports show it, so one that is not text is no reason to refuse the file.
    pub name: serde_json::Value,
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<usize>,
    pub material: Option<usize>,
    pub mode: Option<u32>,
    pub targets: Vec<Attributes>,
    pub extensions: PrimitiveExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
    #[serde(rename = "KHR_materials_variants")]
    pub variants: Mappings,
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "camelCase")]
pub struct Draco {
    pub buffer_view: usize,
    /// Draco's unique ids, not accessors.
    pub attributes: BTreeMap<String, u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Mappings {
    pub mappings: Vec<Mapping>,
}

#[derive(Deserialize)]
pub struct Mapping {
    pub material: usize,
    pub variants: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Animation {
    pub name: String,
    pub channels: Vec<Channel>,
    pub samplers: Vec<Keys>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub sampler: usize,
    pub target: Target,
}

#[derive(Deserialize)]
pub struct Target {
    pub node: Option<usize>,
    pub path: String,
    #[serde(default)]
    pub extensions: Value,
}

#[derive(Deserialize)]
pub struct Keys {
    pub input: usize,
    pub output: usize,
    pub interpolation: Option<String>,
}

fn limited_nodes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Node>, D::Error> {
    struct Nodes;
    impl<'de> Visitor<'de> for Nodes {
        type Value = Vec<Node>;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a list of nodes")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<Node>, A::Error> {
            let mut nodes = Vec::new();
            while let Some(node) = list.next_element()? {
                limits::NODES.check(nodes.len() as u64 + 1).map_err(A::Error::custom)?;
                nodes.push(node);
            }
            Ok(nodes)
        }
    }
    deserializer.deserialize_seq(Nodes)
}
