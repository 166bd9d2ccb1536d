//! Keeps what the driver has compiled in the user's cache folder. Whatever goes wrong with it costs only time.

use std::{env, fs, path::PathBuf, sync::Arc};

use anyhow::Result;
use etcetera::BaseStrategy;
use lavis::gpu::Device;

use crate::files::Output;

/// Pipelines that no run needs any more would pile up, so past this many bytes the cache starts afresh.
const LARGEST: usize = 64 << 20;

/// Saves the device's pipelines when it is dropped.
pub struct PipelineCache {
    device: Arc<Device>,
    loaded: Vec<u8>,
}

impl PipelineCache {
    /// Call it before the device builds anything.
    #[allow(unsafe_code)]
    pub fn load(device: &Arc<Device>) -> Self {
        let read = || -> Result<Vec<u8>> {
            let saved = fs::read(folder()?.join(file_name(device)))?;
            // SAFETY: the file is the user's own, and nothing else uses the device yet.
            let is_taken = saved.len() <= LARGEST && unsafe { device.load_pipelines(&saved) }?;
            anyhow::ensure!(is_taken, "it is damaged, too large or from another driver");
            Ok(saved)
        };
        let loaded = read().inspect_err(|error| log::debug!("the pipeline cache starts empty: {error}"));
        Self { device: device.clone(), loaded: loaded.unwrap_or_default() }
    }

    fn save(&self) -> Result<()> {
        let (saved, folder) = (self.device.save_pipelines()?, folder()?);
        if saved != self.loaded {
            fs::create_dir_all(&folder)?;
            Output::claim(&folder.join(file_name(&self.device)))?.write_bytes(&saved)?;
        }
        Ok(())
    }
}

impl Drop for PipelineCache {
    fn drop(&mut self) {
        self.save().unwrap_or_else(|error| log::debug!("the pipeline cache was not saved: {error:#}"));
    }
}

pub fn folder() -> Result<PathBuf> {
    match env::var_os("LAVIS_CACHE").filter(|chosen| !chosen.is_empty()) {
        Some(chosen) => Ok(chosen.into()),
        None => Ok(etcetera::choose_base_strategy()?.cache_dir().join("lavis")),
    }
}

fn file_name(device: &Device) -> String {
    let properties = &device.adapter().properties;
    format!("pipelines-{:x}-{:x}.bin", properties.vendor_id, properties.device_id)
}
