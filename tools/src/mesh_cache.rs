//! Keeps the levels of detail of dense meshes in the user's cache folder. Whatever goes wrong with it costs only time.

use std::{cmp::Reverse, fs, path::PathBuf, time::SystemTime};

use anyhow::Result;
use lavis::scene::MeshStore;

use crate::{files::Output, pipeline_cache};

/// Past this many bytes, the meshes that were used longest ago are dropped.
const LARGEST: u64 = 1 << 30;

pub struct MeshCache;

impl MeshStore for MeshCache {
    fn load(&self, key: u128) -> Option<Vec<u8>> {
        let path = folder().ok()?.join(file_name(key));
        fs::File::options()
            .write(true)
            .open(&path)
            .and_then(|file| file.set_modified(SystemTime::now()))
            .ok();
        fs::read(path).ok()
    }

    fn save(&self, key: u128, bytes: &[u8]) {
        save(key, bytes).unwrap_or_else(|error| log::debug!("a prepared mesh was not saved: {error:#}"));
    }
}

fn save(key: u128, bytes: &[u8]) -> Result<()> {
    let folder = folder()?;
    fs::create_dir_all(&folder)?;
    Output::claim(&folder.join(file_name(key)))?.write_bytes(bytes)?;
    let entries = fs::read_dir(folder)?
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|it| it == "clusters"));
    let mut files: Vec<_> =
        entries.filter_map(|entry| Some((entry.metadata().ok()?, entry.path()))).collect();
    files.sort_by_key(|(about, _)| Reverse(about.modified().ok()));
    let mut total = 0;
    for (about, path) in files {
        total += about.len();
        (total > LARGEST).then(|| fs::remove_file(path)).transpose()?;
    }
    Ok(())
}

fn folder() -> Result<PathBuf> {
    Ok(pipeline_cache::folder()?.join("meshes"))
}

fn file_name(key: u128) -> String {
    format!("{key:032x}.clusters")
}
