//! Keeps the viewer from stalling on a compiler: new settings are drawn only once their pipelines have been built.

use anyhow::Result;
use lavis::{
    graph::Compiling,
    scene::Scene,
    settings::{Antialiasing, Settings},
};
use lavis_platform::Window;

use crate::look_files::supply_pictures;

pub struct WarmUp {
    /// What frames are drawn with. `None` while a new scene has no pipelines yet.
    pub shown: Option<Settings>,
    warming: Option<Settings>,
    /// Until a first picture of the whole scene there is nothing to stall, and waiting is the quickest way to it.
    is_opening: bool,
}

impl WarmUp {
    /// The first picture does not wait for the acceleration structures, nor for the shaders that only polish it.
    pub fn new(settings: &Settings, scene: &Scene) -> Self {
        let mut first = settings.clone();
        (first.gi.enabled, first.ssr.enabled) = (false, false);
        (first.ao.enabled, first.bloom.enabled) = (false, false);
        // Nor for the shadows of the sky's sun, in a scene that has no light of its own.
        first.shadows.enabled &= scene.lights().next().is_some();
        if first.aa == Antialiasing::Taa {
            first.aa = Antialiasing::Fxaa;
        }
        Self { shown: Some(first), warming: None, is_opening: true }
    }

    pub fn for_new_scene() -> Self {
        Self { shown: None, warming: None, is_opening: false }
    }

    /// Call it before each frame. If `wanted` cannot be had, it becomes what is shown.
    pub fn advance(
        &mut self,
        wanted: &mut Settings,
        has_shown_scene: bool,
        window: &mut Window,
    ) -> Result<()> {
        if self.is_opening && !has_shown_scene {
            return Ok(());
        }
        window.renderer_mut().set_compiling(Compiling::Background);
        if self.warming.is_some() && window.renderer_mut().warm_progress() == 1.0 {
            self.shown = self.warming.take();
        }
        if self.warming.is_some() || (self.shown.as_ref() == Some(wanted) && !self.is_opening) {
            return Ok(());
        }
        self.is_opening = false;
        let (device, format) = (window.device().clone(), window.format()?);
        let (renderer, named) = (window.renderer_mut(), [self.shown.as_ref().unwrap_or(wanted), wanted]);
        let started = supply_pictures(&named, renderer.scene_mut(), &device)
            .and_then(|()| Ok(renderer.warm(wanted, format)?));
        match (&started, &self.shown) {
            (Err(_), Some(shown)) => wanted.clone_from(shown),
            _ => self.warming = Some(wanted.clone()),
        }
        started
    }

    /// Goes back to settings that are known to draw.
    pub fn revert(&mut self, settings: &Settings) {
        (self.shown, self.warming) = (Some(settings.clone()), None);
    }
}
