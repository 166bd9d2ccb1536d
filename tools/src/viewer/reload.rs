//! Compiles the checkout's shaders again whenever one is saved.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, Sender, channel},
    thread,
    time::{Duration, SystemTime},
};

use anyhow::{Result, ensure};
use lavis::Renderer;
use lavis_shader_build::Shaders;

/// File names, such as `deferred_lighting.frag.spv`, and what they hold.
type Built = BTreeMap<String, Vec<u8>>;

const INTERFACE: &str = "shaders.rs";

pub struct Reloader(Receiver<Result<Built>>);

impl Reloader {
    pub fn start() -> Self {
        let own = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shaders/glsl");
        let (folder, (sender, receiver)) =
            (std::env::var_os("LAVIS_GLSL").map_or_else(own, PathBuf::from), channel());
        let watcher = thread::Builder::new().name("lavis shaders".into());
        let started = watcher.spawn(move || watch(&folder, &sender).or_else(|error| sender.send(Err(error))));
        started.err().inspect(|error| log::warn!("shaders will not be reloaded: {error}"));
        Self(receiver)
    }

    /// Hands over what has been compiled since the last call. After an error, the last good shaders stay.
    #[allow(unsafe_code)]
    pub fn apply(&self, renderer: &mut Renderer) -> Result<()> {
        for (file, spirv) in self.0.try_recv().unwrap_or(Ok(Built::new()))? {
            // SAFETY: it has compiled, and its interface is the one that the program was built with.
            unsafe { renderer.replace_shader(file.trim_end_matches(".spv"), spirv) };
        }
        Ok(())
    }
}

fn watch(folder: &Path, changes: &Sender<Result<Built>>) -> Result<()> {
    let (out, mut saved) = (tempfile::tempdir()?, last_saved(folder)?);
    let mut good = build(folder, out.path())?;
    log::info!("watching {}", folder.display());
    loop {
        thread::sleep(Duration::from_millis(200));
        // An editor may remove a file for a moment as it saves.
        let Some(now) = last_saved(folder).ok().filter(|now| *now != saved) else { continue };
        saved = now;
        changes.send(build(folder, out.path()).and_then(|mut built| {
            ensure!(
                built[INTERFACE] == good[INTERFACE],
                "a shader's bindings have changed, which needs a new build"
            );
            built.retain(|file, spirv| good.insert(file.clone(), spirv.clone()).as_ref() != Some(spirv));
            Ok(built)
        }))?;
    }
}

fn build(folder: &Path, out: &Path) -> Result<Built> {
    Shaders::new(folder).built_in().build_into(out)?;
    let mut built = Built::new();
    for entry in fs::read_dir(out)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.ends_with(".spv") || name == INTERFACE {
            built.insert(name.clone(), fs::read(out.join(name))?);
        }
    }
    Ok(built)
}

fn last_saved(path: &Path) -> io::Result<SystemTime> {
    let own = path.metadata()?.modified()?;
    let entries = path.is_dir().then(|| fs::read_dir(path)).transpose()?;
    entries.into_iter().flatten().try_fold(own, |latest, entry| Ok(latest.max(last_saved(&entry?.path())?)))
}
