//! The command line.

use std::{collections::HashMap, fs, path::PathBuf, str::FromStr};

use bevy::prelude::*;

use crate::Fallible;

const USAGE: &str = "usage: bevy-peer SCENE.glb [--size WxH] [--frames N] [--warmup N]
    [--mode forward|deferred] [--shadows on|off] [--bloom on|off] [--out frame.png]
  tuning (the first value is the default):
    [--prepass off|on] [--occlusion off|on] [--indirect on|off] [--cpu-culling on|off]
    [--gpu-clustering on|off] [--overlap on|off] [--turn 0|DEGREES_PER_FRAME]
    [--animate off|on]";

#[derive(Resource, Clone)]
pub struct Options {
    pub scene: PathBuf,
    pub size: UVec2,
    pub frames: usize,
    pub warmup: usize,
    pub deferred: bool,
    pub shadows: bool,
    pub bloom: bool,
    pub out: Option<PathBuf>,
    pub prepass: bool,
    pub occlusion: bool,
    pub indirect: bool,
    pub cpu_culling: bool,
    pub gpu_clustering: bool,
    /// Whether the next frame may be recorded while the device runs this one.
    pub overlap: bool,
    pub turn_degrees: f32,
    /// Whether the file's first animation plays, at 1/60 s a frame.
    pub animate: bool,
}

struct Flags(HashMap<String, String>);

impl Flags {
    fn value<T: FromStr>(&mut self, name: &str, fallback: T) -> Fallible<T> {
        match self.0.remove(name) {
            None => Ok(fallback),
            Some(text) => Ok(text.parse().map_err(|_| format!("bad {name}: {text}"))?),
        }
    }

    fn either(&mut self, name: &str, [yes, no]: [&str; 2], fallback: bool) -> Fallible<bool> {
        match self.0.remove(name) {
            None => Ok(fallback),
            Some(text) if text == yes || text == no => Ok(text == yes),
            Some(text) => Err(format!("{name} takes {yes} or {no}, not {text}").into()),
        }
    }

    fn switch(&mut self, name: &str, fallback: bool) -> Fallible<bool> {
        self.either(name, ["on", "off"], fallback)
    }
}

impl Options {
    pub fn from_command_line() -> Fallible<Self> {
        let mut args = std::env::args().skip(1);
        let scene = args.next().filter(|a| !a.starts_with('-')).ok_or(USAGE)?;
        let mut flags = Flags(HashMap::new());
        while let Some(name) = args.next() {
            let value = args.next().ok_or(format!("{name} needs a value"))?;
            flags.0.insert(name, value);
        }
        let size = flags.value("--size", String::from("1280x720"))?;
        let (width, height) = size.split_once('x').ok_or("--size takes WxH")?;
        let options = Self {
            scene: fs::canonicalize(&scene).map_err(|e| format!("{scene}: {e}"))?,
            size: UVec2::new(width.parse()?, height.parse()?),
            frames: flags.value("--frames", 20)?,
            warmup: flags.value("--warmup", 3)?,
            deferred: flags.either("--mode", ["deferred", "forward"], false)?,
            shadows: flags.switch("--shadows", true)?,
            bloom: flags.switch("--bloom", true)?,
            out: flags.0.remove("--out").map(PathBuf::from),
            prepass: flags.switch("--prepass", false)?,
            occlusion: flags.switch("--occlusion", false)?,
            indirect: flags.switch("--indirect", true)?,
            cpu_culling: flags.switch("--cpu-culling", true)?,
            gpu_clustering: flags.switch("--gpu-clustering", true)?,
            overlap: flags.switch("--overlap", true)?,
            turn_degrees: flags.value("--turn", 0.0)?,
            animate: flags.switch("--animate", false)?,
        };
        if let Some(name) = flags.0.keys().next() {
            return Err(format!("unknown option {name}\n{USAGE}").into());
        }
        if options.frames == 0 || options.size.min_element() == 0 {
            return Err("--frames and --size must not be zero".into());
        }
        Ok(options)
    }
}
