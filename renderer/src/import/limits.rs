//! The limits on what a file may ask for. `docs/gltf.md` states the same figures.

use std::sync::atomic::{AtomicU64, Ordering};

use super::ErrorKind;
use super::error::Result;

pub(super) struct Limit {
    pub max: u64,
    what: &'static str,
    remedy: &'static str,
}

pub(super) const FILE_BYTES: Limit =
    Limit { max: 4 << 30, what: "bytes in one file", remedy: "split the file" };
pub(super) const JSON_BYTES: Limit =
    Limit { max: 1 << 30, what: "bytes of JSON", remedy: "move its data into buffers" };
pub(super) const DECODED_BYTES: Limit =
    Limit { max: 16 << 30, what: "bytes of decoded data", remedy: "use smaller pictures or fewer meshes" };
pub(super) const NODES: Limit =
    Limit { max: 1 << 23, what: "nodes", remedy: "use EXT_mesh_gpu_instancing, or merge nodes" };
pub(super) const INSTANCES: Limit =
    Limit { max: 1 << 24, what: "instances", remedy: "merge meshes or split the scene" };
pub(super) const VERTICES: Limit = Limit {
    max: 1 << 28,
    what: "vertices, morph targets' included",
    remedy: "simplify the meshes or split the scene",
};
pub(super) const INDICES: Limit =
    Limit { max: 1 << 30, what: "indices", remedy: "simplify the meshes or split the scene" };
pub(super) const POSED_JOINTS: Limit =
    Limit { max: 1 << 24, what: "joints over all skinned instances", remedy: "use fewer skinned instances" };
pub(super) const UNBACKED: Limit = Limit {
    max: 1 << 20,
    what: "elements in an accessor with no data",
    remedy: "give the accessor a bufferView",
};
pub(super) const PICTURE_SIDE: Limit =
    Limit { max: 1 << 16, what: "pixels along a picture's side", remedy: "scale the picture down" };
pub(super) const PICTURE_PIXELS: Limit =
    Limit { max: 1 << 28, what: "pixels in one picture", remedy: "scale the picture down" };
/// Squares of distances must fit in f32.
pub(super) const EXTENT: Limit = Limit {
    max: 10u64.pow(15),
    what: "units from the origin to the scene's edge",
    remedy: "scale the scene down",
};

impl Limit {
    pub fn check(&self, count: u64) -> Result<()> {
        let Self { max, what, remedy } = *self;
        if count <= max {
            return Ok(());
        }
        Err(ErrorKind::TooLarge
            .because(format!("too large: {count} {what}, where the limit is {max}; {remedy}")))
    }
}

/// Counts what is about to be decoded, since a small file can ask for the same data many times.
#[derive(Default)]
pub(super) struct Budget(AtomicU64);

impl Budget {
    pub fn spend(&self, bytes: u64) -> Result<()> {
        DECODED_BYTES.check(bytes)?;
        DECODED_BYTES.check(self.0.fetch_add(bytes, Ordering::Relaxed) + bytes)
    }
}
