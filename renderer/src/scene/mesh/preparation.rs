//! When a dense mesh's hierarchy is built, and how a host keeps it between runs.

use std::{fmt, sync::Arc};

use bytemuck::{cast_slice, pod_collect_to_vec};
use lavis_shaders::Cluster;
use twox_hash::XxHash3_128;

use super::{hierarchy::Hierarchy, lod::Lod, packed::Packed};

/// Raise it when the layout or the method changes.
const VERSION: u64 = 2;

/// How a mesh of 32,768 triangles or more gets its levels of detail, which take about a second for each million.
#[derive(Clone, Default)]
#[non_exhaustive]
#[doc(alias("cluster LOD", "meshlets", "simplification"))]
pub struct Preparation {
    /// Whether the renderer makes those that the store lacks on another thread, and draws the mesh in full until then.
    /// Pictures then depend on timing, up to [`Renderer::finish_preparing`](crate::Renderer::finish_preparing).
    pub in_background: bool,
    /// Where they are kept between runs.
    pub store: Option<Arc<dyn MeshStore>>,
}

/// A host's cache of prepared meshes. Any thread may call it. Bytes that are damaged or out of date are ignored.
pub trait MeshStore: Send + Sync {
    /// What was saved under this key, which is a hash of the mesh.
    fn load(&self, key: u128) -> Option<Vec<u8>>;
    /// Keeps the bytes, or drops them.
    fn save(&self, key: u128, bytes: &[u8]);
}

impl fmt::Debug for Preparation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Preparation").field("in_background", &self.in_background).finish_non_exhaustive()
    }
}

impl Preparation {
    /// What the store has, if anything. Reading it is far quicker than drawing the mesh in full once.
    pub(crate) fn stored(&self, mesh: &Packed) -> Option<Hierarchy> {
        let (store, key) = (self.store.as_ref()?, key_of(mesh));
        decode(&store.load(key)?, key)
    }

    /// Builds it, and gives the store a copy.
    pub(crate) fn hierarchy(&self, mesh: &Packed, is_urgent: bool) -> Hierarchy {
        let built = Hierarchy::build(mesh, is_urgent);
        if let Some(store) = &self.store {
            let key = key_of(mesh);
            store.save(key, &encode(&built, key));
        }
        built
    }
}

fn key_of(mesh: &Packed) -> u128 {
    let normals: Vec<_> = mesh.tangent_frames.iter().map(|frame| frame.normal).collect();
    let streams: [&[u8]; 4] = [
        cast_slice(&mesh.indices),
        cast_slice(&mesh.positions),
        cast_slice(&normals),
        cast_slice(&mesh.attributes),
    ];
    XxHash3_128::oneshot_with_seed(VERSION, cast_slice(&streams.map(XxHash3_128::oneshot)))
}

/// Lists that each follow their size in bytes, and then a checksum that is seeded by the key.
fn encode(hierarchy: &Hierarchy, key: u128) -> Vec<u8> {
    let errors: Vec<_> = hierarchy.lods.iter().map(|lod| lod.error).collect();
    let lists: [&[u8]; 3] =
        [cast_slice(&hierarchy.clusters), cast_slice(&hierarchy.indices), cast_slice(&errors)];
    let mut bytes = Vec::new();
    for list in lists.into_iter().chain(hierarchy.lods.iter().map(|lod| cast_slice(&lod.indices))) {
        bytes.extend((list.len() as u64).to_le_bytes());
        bytes.extend(list);
    }
    bytes.extend(XxHash3_128::oneshot_with_seed(key as u64, &bytes).to_le_bytes());
    bytes
}

fn decode(bytes: &[u8], key: u128) -> Option<Hierarchy> {
    let (mut rest, checksum) = bytes.split_last_chunk()?;
    if XxHash3_128::oneshot_with_seed(key as u64, rest) != u128::from_le_bytes(*checksum) {
        return None;
    }
    let mut next = || {
        let size = u64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?);
        rest.split_off(..usize::try_from(size).ok()?)
    };
    let (clusters, indices): (Vec<Cluster>, _) = (pod_collect_to_vec(next()?), pod_collect_to_vec(next()?));
    let errors: Vec<f32> = pod_collect_to_vec(next()?);
    let lods = errors
        .into_iter()
        .map(|error| Some(Lod { indices: pod_collect_to_vec(next()?), error }))
        .collect::<Option<_>>()?;
    Some(Hierarchy { clusters, indices, lods })
}
