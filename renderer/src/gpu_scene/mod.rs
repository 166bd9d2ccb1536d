//! The scene's copy on the GPU. An update costs as much as what changed, not as much as the scene.

mod bindless;
mod bounds_tree;
mod buffers;
mod character_changes;
mod chunks;
mod custom_materials;
mod draw_layout;
mod instances;
mod leased;
mod light_changes;
mod lights;
mod material_characters;
mod material_layers;
mod materials;
mod meshes;
mod preparer;
mod procedural;
mod rays;
mod samplers;
mod scene;
mod shadow_casters;
mod skinning;
mod storage;
mod textures;
mod triangles;

pub(crate) use bindless::ALL_MATERIALS;
pub(crate) use bounds_tree::{BoundsTree, Proxy};
pub(crate) use buffers::{SceneBuffers, VERTEX_LAYOUT, Vertices};
pub(crate) use draw_layout::DrawState;
pub(crate) use instances::rows_of;
pub(crate) use light_changes::Change;
pub(crate) use materials::Layer;
pub(crate) use rays::{Detail, Rays};
pub(crate) use samplers::Anisotropy;
pub(crate) use scene::{GpuScene, is_uploaded};
pub(crate) use skinning::Job as SkinningJob;
