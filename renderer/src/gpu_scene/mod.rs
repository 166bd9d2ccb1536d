//! The scene's copy on the GPU. An update costs as much as what changed, not as much as the scene.

mod bindless;
mod buffers;
mod casters;
mod chunks;
mod customs;
mod extent;
mod instances;
mod layers;
mod leased;
mod lights;
mod materials;
mod meshes;
mod poses;
mod programs;
mod samplers;
mod scene;
mod storage;
mod textures;

pub(crate) use bindless::ALL_MATERIALS;
pub(crate) use buffers::{SceneBuffers, VERTEX_LAYOUT, Vertices};
pub(crate) use chunks::DrawState;
pub(crate) use materials::Layer;
pub(crate) use scene::{GpuScene, is_uploaded};
use storage::row;
