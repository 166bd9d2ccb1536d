//! Reads glTF files and pictures. It repairs what tools commonly get wrong, and refuses the rest by name.
//!
//! ```no_run
//! let mut model = lavis::import::load("fox.glb", &Default::default())?;
//! let walk = model.rig.find_clip("Walk")?;
//! model.rig.pose(&mut model.scene, Some(walk), 0.5)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assemble;
mod data;
mod error;
mod file;
mod geometry;
mod images;
mod limits;
mod materials;
mod nodes;
mod shells;
mod vrm0;

use std::path::Path;
use std::sync::Arc;

use glam::DVec3;

use crate::scene::animation::choose;
use crate::scene::{Camera, Prefab, Rig, Scene, SceneError, Texture};
pub use error::{ErrorKind, ImportError};

/// What to take from a file, and what the device can hold.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// The name or index of a scene; otherwise the file's default.
    pub scene: Option<String>,
    /// The name or index of a `KHR_materials_variants` variant.
    pub variant: Option<String>,
    /// Textures with a longer side are scaled down, with a warning.
    pub max_texture_side: u32,
    /// Whether the device reads BC7, so that KTX2 textures can stay compressed.
    pub bc7: bool,
    /// Whether every node gets one in the rig, and not only joints and those that a clip moves.
    pub all_nodes: bool,
    /// How dense meshes get their levels of detail.
    pub preparation: crate::scene::Preparation,
    /// Called from any thread as each mesh or picture is done.
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            scene: None,
            variant: None,
            max_texture_side: 16384,
            bc7: false,
            all_nodes: false,
            preparation: Default::default(),
            progress: None,
        }
    }
}

/// How far loading has come, in meshes and pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// How many are ready.
    pub done: usize,
    /// How many there are.
    pub total: usize,
}

/// One scene of a file, in its rest pose.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Model {
    /// What to draw.
    pub scene: Scene,
    /// The scene's cameras, in the file's order. [`Rig::camera`] takes the same indices.
    pub cameras: Vec<NamedCamera>,
    /// The animations and what they move.
    pub rig: Rig,
    /// Was subtracted from every position, to keep a far-off model precise. Zero for all others.
    pub origin: DVec3,
    /// What was repaired or left out.
    pub warnings: Vec<String>,
    /// The names of all the file's scenes.
    pub scene_names: Vec<String>,
    /// The names of the file's material variants.
    pub variant_names: Vec<String>,
}

/// A camera that a file placed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NamedCamera {
    /// The camera's own name, which may be empty.
    pub name: String,
    /// The name of the node that holds it, which is the one that most editors show.
    pub node_name: String,
    /// At rest.
    pub camera: Camera,
}

impl Model {
    /// The index of the camera with this name, this node's name, or this index written out.
    pub fn find_camera(&self, choice: &str) -> Result<usize, SceneError> {
        let names = self.cameras.iter().map(|c| if c.name.is_empty() { &*c.node_name } else { &*c.name });
        choose("camera", choice, names)
            .or_else(|error| self.cameras.iter().position(|camera| camera.node_name == choice).ok_or(error))
    }
}

/// Reads a .gltf, .glb or .vrm file, whatever its name ends in, on the threads of the current rayon pool.
///
/// ```no_run
/// use lavis::{import, scene::Camera};
///
/// let mut options = import::Options::default();
/// options.max_texture_side = 2048;
/// let model = import::load("town.glb", &options)?;
/// for warning in &model.warnings {
///     eprintln!("{warning}");
/// }
/// let camera = match model.cameras.first() {
///     Some(named) => named.camera,
///     None => Camera::framing(model.scene.bounds(), 45f32.to_radians(), 16.0 / 9.0),
/// };
/// # Ok::<(), import::ImportError>(())
/// ```
#[doc(alias("glTF", "GLB", "VRM"))]
pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Model, ImportError> {
    let path = path.as_ref();
    file::read(path)
        .and_then(|bytes| assemble::model(bytes, path.parent(), options))
        .map_err(|error| error.in_file(path))
}

/// Reads a file as [`load`] does, to be [spawned](Scene::spawn). It keeps all nodes, and logs any warnings.
pub fn load_prefab(path: impl AsRef<Path>, options: &Options) -> Result<Prefab, ImportError> {
    let path = path.as_ref();
    let model = load(path, &Options { all_nodes: true, ..options.clone() })?;
    model.warnings.iter().for_each(|warning| log::warn!("{}: {warning}", path.display()));
    Prefab::new(model.scene, &model.rig).map_err(|error| ImportError::from(error).in_file(path))
}

/// Reads a file's bytes. Its uris are looked up from `folder`; without one, no other file is opened.
pub fn from_bytes(bytes: Vec<u8>, folder: Option<&Path>, options: &Options) -> Result<Model, ImportError> {
    assemble::model(bytes, folder, options)
}

/// Reads a PNG, JPEG, WebP, TGA or KTX2 file as 8 bits a channel, or an .hdr or .exr as half floats.
/// Of the options only the device's apply, and scaling down is logged as a warning.
///
/// A file whose name ends in .cube is a color lookup table, for [`Grading::lut`](crate::settings::Grading::lut).
#[doc(alias("load_image", "load_texture", "load_lut"))]
pub fn load_picture(path: impl AsRef<Path>, options: &Options) -> Result<Texture, ImportError> {
    let path = path.as_ref();
    file::read(path)
        .and_then(|bytes| picture_from_bytes(&path.display().to_string(), &bytes, options))
        .map_err(|error| error.in_file(path))
}

/// Reads a file's bytes as [`load_picture`] reads the file of that name.
pub fn picture_from_bytes(name: &str, bytes: &[u8], options: &Options) -> Result<Texture, ImportError> {
    if Path::new(name).extension().is_some_and(|end| end.eq_ignore_ascii_case("cube")) {
        return images::cube::decode(name, bytes);
    }
    let (texture, warning) = images::decode(name, bytes, options, &Default::default())?;
    if let Some(warning) = warning {
        log::warn!("{name}: {warning}");
    }
    Ok(texture)
}
