//! What the viewer shows, and the files that change it. Whatever fails leaves the last good state.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    thread::{self, JoinHandle},
    time::{Duration, Instant, SystemTime},
};

use anyhow::{Result, anyhow};
use lavis::{Renderer, gpu::Device, scene::Scene};
use lavis_platform::Orbit;
use lavis_samples::Sample;

use super::selection::Selection;
use crate::{
    files::{Output, ends_in},
    look_files,
    options::{Options, Shot},
    stage::{Source, Stage},
};

const NOTICE_TIME: Duration = Duration::from_secs(4);
const ERROR_TIME: Duration = Duration::from_secs(30);
/// The speed of flight, in the scene's radii.
const RADII_A_SECOND: f32 = 0.2;

type Loader = JoinHandle<Result<(Stage, Scene)>>;

/// What it takes to load a scene again.
#[derive(Clone)]
pub struct Origin {
    file: PathBuf,
    sample: Option<&'static Sample>,
    options: Options,
}

impl Origin {
    pub fn new(source: Source, options: Options) -> Self {
        match source {
            Source::File(path) => Self { file: path.into(), sample: None, options },
            Source::Sample(sample) => Self { file: PathBuf::new(), sample: Some(sample), options },
        }
    }

    fn source(&self) -> Source<'_> {
        self.sample.map_or(Source::File(&self.file), Source::Sample)
    }

    fn load(&self, device: &Device) -> Result<(Stage, Scene)> {
        Stage::load(self.source(), &self.options, device)
    }
}

pub struct Session {
    pub stage: Stage,
    pub orbit: Orbit,
    pub selection: Selection,
    /// Where the edits are saved.
    pub edits_file: String,
    pub is_playing: bool,
    pub options: Options,
    /// Where the camera started.
    home: Orbit,
    origin: Origin,
    /// What was shown before, to go back to if the device has no room for this.
    before: Option<Origin>,
    loading: Option<(Origin, Loader)>,
    /// A model that was dropped while another was loading.
    next: Option<(PathBuf, Arc<Device>)>,
    /// When the `--settings` file that is in force was written, and its length.
    watched: Option<(SystemTime, u64)>,
    /// With the time at which it goes.
    notice: Option<(String, Instant)>,
}

impl Session {
    pub fn new(mut stage: Stage, origin: Origin) -> Self {
        let options = origin.options.clone();
        // The camera may walk into a building. The options have been applied once already, so they are sound.
        if origin.sample.is_none() {
            stage.adapt_indoors(&options).ok();
        }
        stage.clip = stage.clip.or((!stage.rig.clips.is_empty()).then_some(0));
        let mut orbit = Orbit::new(stage.camera, stage.distance);
        orbit.set_speed(stage.radius.max(stage.distance / 4.0) * RADII_A_SECOND);
        let (is_playing, watched) = (options.shot.time.is_none(), stamp(&options));
        Self {
            stage,
            home: orbit.clone(),
            orbit,
            selection: Selection::default(),
            edits_file: options
                .shot
                .edits
                .as_ref()
                .map_or_else(free_edits_file, |path| path.display().to_string()),
            is_playing,
            options,
            origin,
            before: None,
            loading: None,
            next: None,
            watched,
            notice: None,
        }
    }

    /// Moves on by `seconds`. Returns the scene that has finished loading, if one has.
    pub fn advance(&mut self, seconds: f32) -> Option<Scene> {
        self.reload_settings();
        if self.orbit.advance(seconds) {
            self.steer();
        }
        if self.is_playing {
            self.seek(self.stage.seconds + seconds);
        }
        let (origin, thread) = self.loading.take_if(|(_, thread)| thread.is_finished())?;
        if let Some((path, device)) = self.next.take() {
            self.open(path, device);
            return None;
        }
        let loaded = thread.join().unwrap_or_else(|_| Err(anyhow!("loading failed")));
        let (stage, scene) = loaded.map_err(|error| self.report(Err(error))).ok()?;
        *self = Self { before: Some(self.origin.clone()), ..Self::new(stage, origin) };
        Some(scene)
    }

    /// Shows the scene before this one again. Returns whether there was one.
    pub fn go_back(&mut self, renderer: &mut Renderer) -> Result<bool> {
        let Some(origin) = self.before.take() else { return Ok(false) };
        let (stage, scene) = origin.load(renderer.device())?;
        origin.source().install(scene, renderer)?;
        *self = Self::new(stage, origin);
        Ok(true)
    }

    pub fn seek(&mut self, seconds: f32) {
        let before = self.stage.camera;
        let result = self.stage.seek(seconds);
        self.report(result);
        if self.stage.camera != before {
            self.orbit.place(self.stage.camera);
        }
    }

    /// Hands the camera from the file's animation to the mouse.
    pub fn steer(&mut self) {
        (self.stage.camera, self.stage.followed) = (self.orbit.camera(), None);
    }

    pub fn go_home(&mut self) {
        self.orbit = self.home.clone();
        self.steer();
    }

    /// Starts to load a model on another thread.
    pub fn open(&mut self, path: PathBuf, device: Arc<Device>) {
        self.tell(format!("Loading {}", path.display()), Duration::from_secs(3600));
        if self.loading.is_some() {
            self.next = Some((path, device));
            return;
        }
        // The camera and the choices were for the old file.
        let mut options = self.options.clone();
        options.shot =
            Shot { size: options.shot.size, is_editable: true, is_real_time: true, ..Shot::default() };
        options.materials.drop_named();
        let origin = Origin::new(Source::File(&path), options);
        let (loader, own) = (thread::Builder::new().name("lavis loader".into()), origin.clone());
        match loader.spawn(move || own.load(&device)) {
            Ok(thread) => self.loading = Some((origin, thread)),
            Err(error) => self.report(Err(error.into())),
        }
    }

    pub fn save_settings(&mut self, path: &Path) {
        let saved = Output::claim(path).and_then(|output| output.write_text(&self.stage.settings.to_json()));
        // Reloading what was just saved would put the options back on top of it.
        self.watched = stamp(&self.options);
        self.conclude(saved, "Saved", path);
    }

    pub fn save_edits(&mut self) {
        let path = PathBuf::from(&self.edits_file);
        let saved = match ends_in(&path, "json") {
            true => self.stage.editor.save(self.orbit.camera(), self.orbit.distance(), &path),
            false => Err(anyhow!("cannot write {}: the name must end in .json", path.display())),
        };
        self.conclude(saved, "Saved", &path);
    }

    /// Goes to one of the file's cameras, and follows it if it moves.
    pub fn use_camera(&mut self, index: usize) {
        self.stage.followed = Some(index);
        self.seek(self.stage.seconds);
        self.orbit.place(self.stage.camera);
    }

    pub fn load_settings(&mut self, path: &Path) {
        let loaded = look_files::merge(&mut self.stage.settings, path);
        self.conclude(loaded, "Loaded", path);
    }

    fn reload_settings(&mut self) {
        // An editor may remove the file for a moment as it saves.
        let (Some(now), Some(path)) = (stamp(&self.options), self.options.look.settings.clone()) else {
            return;
        };
        if self.watched.replace(now) != Some(now) {
            let settings = self.options.look.applied(self.stage.own_settings.clone());
            let reloaded = settings.map(|settings| self.stage.settings = settings);
            self.conclude(reloaded, "Reloaded", &path);
        }
    }

    pub fn conclude(&mut self, result: Result<()>, verb: &str, path: &Path) {
        self.tell(format!("{verb} {}", path.display()), NOTICE_TIME);
        self.report(result);
    }

    /// Shows an error in the window and on the terminal.
    pub fn report(&mut self, result: Result<()>) {
        let Err(error) = result else { return };
        let text = format!("{error:#}");
        if self.notice() != Some(&text) {
            log::error!("{text}");
        }
        self.tell(text, ERROR_TIME);
    }

    fn tell(&mut self, text: String, time: Duration) {
        self.notice = Some((text, Instant::now() + time));
    }

    pub fn notice(&self) -> Option<&str> {
        self.notice.as_ref().filter(|(_, end)| Instant::now() < *end).map(|(text, _)| text.as_str())
    }
}

fn stamp(options: &Options) -> Option<(SystemTime, u64)> {
    let file = options.look.settings.as_ref()?.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}

/// Edits that this run has not loaded must not be overwritten.
fn free_edits_file() -> String {
    let numbered = (2..).map(|number: u64| format!("edits-{number}.json"));
    ["edits.json".to_string()]
        .into_iter()
        .chain(numbered)
        .find(|name| !Path::new(name).exists())
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use clap::{Args, FromArgMatches};

    use super::*;

    #[test]
    fn a_dropped_file_replaces_the_scene_only_if_it_opens() {
        let options = Options::from_arg_matches(
            &Options::augment_args(clap::Command::new("lavis")).get_matches_from(["lavis"]),
        )
        .unwrap();
        let device = lavis_platform::open_device(None, false).unwrap();
        let (town, _) = Stage::load(Source::Sample(lavis_samples::town()), &options, &device).unwrap();
        let mut session = Session::new(town, Origin::new(Source::Sample(lavis_samples::town()), options));
        let folder = tempfile::tempdir().unwrap();
        let mut drop_file = |name: &str, text: &str| {
            std::fs::write(folder.path().join(name), text).unwrap();
            session.open(folder.path().join(name), device.clone());
            let mut scene = None;
            while session.loading.is_some() {
                scene = session.advance(0.0);
            }
            (scene.is_some(), session.stage.name.clone(), session.notice().map(String::from))
        };
        let (has_come, name, notice) = drop_file("broken.gltf", "{");
        assert!(!has_come && name == "town" && notice.unwrap().contains("broken.gltf: "));
        let (has_come, name, notice) = drop_file("empty.gltf", r#"{"asset": {"version": "2.0"}}"#);
        assert!(has_come && name.ends_with("empty.gltf") && notice.is_none());

        let mut renderer = Renderer::new(&device).unwrap();
        assert!(session.go_back(&mut renderer).unwrap() && !session.go_back(&mut renderer).unwrap());
        assert!(session.stage.name == "town" && renderer.scene().instances().next().is_some());
    }
}
