//! A scene with its camera, settings and animation, as the options ask for them.

use std::{path::Path, sync::Arc};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use lavis::{
    Renderer, Time,
    glam::{DVec3, Vec3},
    gpu::Device,
    import::{self, Model},
    scene::{Bounds, Camera, Projection, Rig, Scene, animation::Playback},
    settings::{Exposure, Quality, Settings, SkySun},
};
use lavis_samples::Sample;

use crate::{
    edits::{Editor, EditsFile},
    look_files,
    options::{Options, Shot},
};

/// Where a scene comes from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    File(&'a Path),
    Sample(&'static Sample),
}

impl Source<'_> {
    /// Hands the scene that was loaded from it to a renderer.
    pub fn install(self, scene: Scene, renderer: &mut Renderer) -> Result<()> {
        renderer.set_scene(scene)?;
        match self {
            Self::File(_) => Ok(()),
            Self::Sample(sample) => Ok(sample.lend_images(renderer)?),
        }
    }
}

/// All but the scene itself, which goes to the renderer.
pub struct Stage {
    pub name: String,
    pub settings: Settings,
    /// The settings before the options were applied.
    pub own_settings: Settings,
    pub camera: Camera,
    /// From the camera to what it looks at.
    pub distance: f32,
    pub rig: Rig,
    /// The animation that plays; `None` is the rest pose.
    pub clip: Option<usize>,
    pub seconds: f32,
    /// The rig's camera that `camera` moves with.
    pub followed: Option<usize>,
    /// Empty unless the scene is editable or has edits.
    pub editor: Editor,
    /// Of the scene's bounds, as it was loaded.
    pub radius: f32,
    /// In place of that camera's own.
    fov: Option<f32>,
    /// Of the clip with this index, as the rig was at the last seek.
    playback: Option<(usize, Playback)>,
}

impl Stage {
    pub fn load(source: Source, options: &Options, device: &Device) -> Result<(Self, Scene)> {
        let _zone = lavis::profile::zone("load");
        let shot = &options.shot;
        let mut own_settings = Settings::default();
        own_settings.set_quality(Quality::Medium);
        // A mistake in the options is told before a long load.
        options.look.applied(own_settings.clone())?;
        let edits =
            shot.edits.as_deref().map(|path| EditsFile::read(path).map(|file| (path, file))).transpose()?;

        let (name, mut model, own_camera): (String, _, _) = match source {
            Source::File(path) => (path.display().to_string(), read(path, shot, device)?, None),
            Source::Sample(sample) => {
                ensure!(shot.scene.is_none() && shot.variant.is_none(), "--scene and --variant need a FILE");
                let (made, mut model) = (sample.make()?, Model::default());
                (model.scene, model.rig, own_settings) = (made.scene, made.rig, made.settings);
                (sample.name.into(), model, Some(made.camera))
            }
        };
        let followed = match &shot.camera {
            Some(choice) => Some(model.find_camera(choice).with_context(|| name.clone())?),
            None => (!model.cameras.is_empty()).then_some(0),
        };
        let clip = match &shot.animation {
            Some(choice) => Some(model.rig.find_clip(choice).with_context(|| name.clone())?),
            None => {
                ((shot.time.is_some() || own_camera.is_some()) && !model.rig.clips.is_empty()).then_some(0)
            }
        };
        for (expression, weight) in &shot.expression {
            model.rig.set_expression(expression, *weight).with_context(|| name.clone())?;
        }
        if !shot.expression.is_empty() {
            model.rig.pose(&mut model.scene, None, 0.0)?;
        }
        options.materials.replace_in(&mut model.scene)?;
        let editor = if shot.needs_nodes() { Editor::new(&mut model) } else { Editor::default() };
        let Model { mut scene, rig, origin, .. } = model;
        if own_camera.is_none() && scene.lights().next().is_some() {
            own_settings.exposure = Exposure::Auto;
        }
        let settings = options.look.applied(own_settings.clone())?;
        look_files::supply_pictures(&[&settings], &mut scene, device)?;
        let camera = own_camera.unwrap_or_default();
        let mut stage = Self {
            name,
            settings,
            own_settings,
            camera,
            distance: 1.0,
            rig,
            clip,
            seconds: 0.0,
            followed,
            editor,
            radius: 0.0,
            fov: shot.fov.map(f32::to_radians),
            playback: None,
        };
        stage.seek(shot.time.unwrap_or(0.0))?;
        let mut saved = None;
        if let Some((path, file)) = edits {
            let mut take = || {
                saved = stage.editor.load(&file, &scene)?.filter(|_| shot.camera.is_none());
                stage.apply_edits(&mut scene)
            };
            take().with_context(|| path.display().to_string())?;
        }
        stage.pose(&mut scene)?;
        let bounds = scene.bounds();
        if let Some((camera, _)) = saved {
            (stage.camera, stage.followed) = (camera, None);
        }
        stage.aim(shot, origin, bounds, own_camera.is_some() || followed.is_some() || saved.is_some())?;
        stage.distance = saved
            .and_then(|(_, distance)| distance)
            .filter(|_| shot.eye.or(shot.target).is_none())
            .unwrap_or(stage.distance);
        stage.radius = bounds.radius();
        let eye = stage.camera.position;
        let may_enter = stage.followed.is_some() && clip.is_some();
        if own_camera.is_none() && (may_enter || eye.cmpgt(bounds.min).all() && eye.cmplt(bounds.max).all()) {
            stage.adapt_indoors(options)?;
        }
        Ok((stage, scene))
    }

    /// For a camera that may be inside a building. An exposure that the options give still holds.
    pub fn adapt_indoors(&mut self, options: &Options) -> Result<()> {
        if self.own_settings.exposure == Settings::default().exposure {
            self.own_settings.exposure = Exposure::Indoors;
            self.settings = options.look.applied(self.own_settings.clone())?;
        }
        Ok(())
    }

    /// Makes the scene as the editor has it. A first lamp does not put out the sky's sun.
    pub fn apply_edits(&mut self, scene: &mut Scene) -> Result<()> {
        if self.editor.has_only_added_lights() && self.own_settings.env.sun == SkySun::Auto {
            self.own_settings.env.sun = SkySun::On;
            if self.settings.env.sun == SkySun::Auto {
                self.settings.env.sun = SkySun::On;
            }
        }
        if self.editor.apply(scene, &mut self.rig)? {
            self.playback = None;
        }
        Ok(())
    }

    /// Goes to this time, with the camera if the animation moves it.
    pub fn seek(&mut self, seconds: f32) -> Result<()> {
        self.seconds = seconds;
        self.playback.take_if(|(clip, _)| Some(*clip) != self.clip);
        if let Some(clip) = self.clip.filter(|_| self.playback.is_none()) {
            self.playback = Some((clip, Playback::new(&self.rig, clip)?));
        }
        if let Some((_, playback)) = &mut self.playback {
            playback.seek(playback.looped(seconds))?;
        }
        if let Some(index) = self.followed {
            let camera = match &self.playback {
                Some((_, playback)) => playback.camera(index),
                None => self.rig.camera(index, self.clip, self.seconds_in_clip()),
            }?;
            self.camera = self.fov.map_or(camera, |fov| camera.with_fov(fov));
        }
        Ok(())
    }

    /// Moves the scene to where the animation now has it.
    pub fn pose(&mut self, scene: &mut Scene) -> Result<()> {
        match &mut self.playback {
            Some((_, playback)) => playback.pose(scene),
            None if self.clip.is_some() => self.rig.pose(scene, self.clip, self.seconds_in_clip()),
            None => return Ok(()),
        }?;
        self.editor.reassert(scene)
    }

    /// Animations repeat.
    pub fn seconds_in_clip(&self) -> f32 {
        self.clip.map_or(0.0, |clip| self.rig.clips[clip].looped(self.seconds))
    }

    /// The present, for the frame of this number that comes `step` after the last.
    pub fn time(&self, frame: u64, step: f32) -> Time {
        let mut time = Time::default();
        (time.seconds, time.step, time.frame) = (self.seconds.into(), step, frame);
        time
    }

    /// Applies `--eye`, `--target` and `--fov`, which are in the file's own coordinates.
    fn aim(&mut self, shot: &Shot, origin: DVec3, bounds: Bounds, has_camera: bool) -> Result<()> {
        const USUAL_FOV: f32 = std::f32::consts::FRAC_PI_4;
        let fov = self.fov;
        if !has_camera {
            let bounds = if shot.from_all_sides && !bounds.is_empty() { swept(bounds) } else { bounds };
            self.camera =
                Camera::framing(bounds, fov.unwrap_or(USUAL_FOV), shot.size[0] as f32 / shot.size[1] as f32);
        }
        self.camera = fov.map_or(self.camera, |fov| self.camera.with_fov(fov));
        self.distance = depth_of(bounds, &self.camera);

        let [eye, target] =
            [shot.eye, shot.target].map(|point| point.map(|point| (point - origin).as_vec3()));
        if eye.is_some() || target.is_some() {
            let (eye, target): (Vec3, Vec3) =
                (eye.unwrap_or(self.camera.position), target.unwrap_or(bounds.center()));
            ensure!(eye != target, "the camera's --eye and --target are the same point");
            // The file's camera lends its lens only when it is named.
            let lens = match (shot.camera.is_none() && self.followed.is_some(), fov) {
                (true, None) => Projection::Perspective { fov: USUAL_FOV },
                _ => self.camera.projection,
            };
            (self.camera, self.distance) = (Camera::looking_at(eye, target), eye.distance(target));
            self.camera.projection = lens;
        }
        self.followed = self.followed.filter(|_| eye.is_none() && target.is_none());
        Ok(())
    }
}

/// A box that holds this one however it is turned about its vertical axis.
fn swept(bounds: Bounds) -> Bounds {
    let half = bounds.half_size();
    let reach = Vec3::splat(half.x.hypot(half.z)).with_y(half.y);
    Bounds { min: bounds.center() - reach, max: bounds.center() + reach }
}

/// How far ahead of the camera the scene's middle lies, or a fair distance if it stands there.
fn depth_of(bounds: Bounds, camera: &Camera) -> f32 {
    let depth = (bounds.center() - camera.position).dot(camera.forward()).max(bounds.radius() / 4.0);
    if depth > 0.0 { depth } else { 1.0 }
}

/// Shows its progress if standard error is a terminal.
fn read(path: &Path, shot: &Shot, device: &Device) -> Result<Model> {
    let style = ProgressStyle::with_template("Loading {wide_bar} {pos}/{len} meshes and pictures")?;
    let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    let mut options = look_files::import_options(device);
    (options.scene, options.variant) = (shot.scene.clone(), shot.variant.clone());
    options.all_nodes = shot.needs_nodes();
    options.preparation.in_background = shot.is_real_time;
    options.preparation.store = Some(Arc::new(crate::mesh_cache::MeshCache));
    options.progress = Some(Arc::new(move |progress| {
        bar.set_length(progress.total as u64);
        bar.set_position(progress.done as u64);
    }));
    let model = import::load(path, &options)?;
    drop(options);
    for warning in &model.warnings {
        log::warn!("{}: {warning}", path.display());
    }
    Ok(model)
}
