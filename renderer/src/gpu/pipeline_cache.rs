//! What the driver has compiled, as bytes that a host can keep between runs.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    sync::{Arc, Mutex},
};

use ash::vk;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Device, Owned, lock};
use crate::Result;

/// Pipelines with the same shaders take turns, so that the later one finds them in the cache. Intel's driver caches
/// stage by stage: a thread that finds only some compiles them all again, and the driver warns of a damaged cache.
#[derive(Default)]
pub(super) struct ShaderLocks(Mutex<FxHashMap<u64, Arc<Mutex<()>>>>);

impl ShaderLocks {
    pub fn of(&self, shaders: impl Hash) -> Arc<Mutex<()>> {
        let key = FxBuildHasher.hash_one(shaders);
        lock(&self.0).entry(key).or_default().clone()
    }
}

impl Device {
    /// The driver's cache of every pipeline that was built or loaded so far.
    pub fn save_pipelines(&self) -> Result<Vec<u8>> {
        // SAFETY: the call only reads.
        let cache = unsafe { self.raw().get_pipeline_cache_data(self.pipeline_cache()) }?;
        Ok([&self.checksum(&cache)[..], &cache].concat())
    }

    /// Takes in what an earlier run saved. It returns `false`, and takes nothing, if that is damaged or is
    /// from another device or driver.
    ///
    /// # Safety
    /// `saved` must not have been forged, and no pipeline may be built on this device meanwhile.
    pub unsafe fn load_pipelines(self: &Arc<Self>, saved: &[u8]) -> Result<bool> {
        let Some((_, cache)) = saved.split_first_chunk().filter(|(sum, cache)| **sum == self.checksum(cache))
        else {
            return Ok(false);
        };
        let info = vk::PipelineCacheCreateInfo::default().initial_data(cache);
        // SAFETY: this driver wrote the bytes, the handle is new, and the caller keeps others off the cache.
        unsafe {
            let loaded = Owned::new(self, "saved pipelines", self.raw().create_pipeline_cache(&info, None)?);
            self.raw().merge_pipeline_caches(self.pipeline_cache(), &[*loaded])?;
        }
        Ok(true)
    }

    /// Covers the device and the whole cache: drivers check only the header, and some crash on damage after it.
    fn checksum(&self, cache: &[u8]) -> [u8; 8] {
        let (adapter, it) = (self.adapter(), &self.adapter().properties);
        let maker = (it.vendor_id, it.device_id, it.driver_version, it.pipeline_cache_uuid, &adapter.driver);
        BuildHasherDefault::<DefaultHasher>::default().hash_one((maker, cache)).to_le_bytes()
    }
}
