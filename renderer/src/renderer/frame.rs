//! One frame's views, from their declaration to its recording.

use ash::vk;

use super::{Drawn, View, ViewKey, ViewStates, picking::Picks};
use crate::{
    Canvas, Error, Result, Stages, Time, ViewMatrices,
    gpu_scene::{self, Anisotropy, Detail, Rays},
    graph::{Graph, ImageDesc, MaterialMaps, Ticket},
    passes::{frame_scene::FrameScene, overlay::viewport::place_view, visibility::skinning::skin_and_morph},
    pipeline::{
        camera::{Outcome, Request, ViewState},
        frame::sharing::DrawnView,
    },
    profile,
    scene::MaterialId,
    settings::Settings,
    shaders::RayScene,
};

/// A frame that is being put together.
pub struct Frame<'a> {
    pub(super) graph: Graph<'a>,
    pub(super) scene: FrameScene<'a>,
    pub(super) rays: &'a mut Rays,
    pub(super) views: &'a mut ViewStates,
    pub(super) picks: &'a mut Picks,
    /// The views that it has drawn so far.
    pub(super) drawn: smallvec::SmallVec<[(ViewKey, DrawnView); 4]>,
    pub(super) time: Time,
}

impl<'a> Frame<'a> {
    /// The frame's graph, to import a target into and to add passes to.
    pub fn graph(&mut self) -> &mut Graph<'a> {
        &mut self.graph
    }

    /// The time that it was begun with.
    pub fn time(&self) -> Time {
        self.time
    }

    /// Whether the whole scene is on the device. A large one takes several frames, which need not draw.
    pub fn is_complete(&self) -> bool {
        gpu_scene::is_uploaded(self.scene.source)
    }

    /// Adds the passes that draw a view.
    pub fn draw(&mut self, view: &View, settings: &Settings) -> Result<Drawn> {
        self.draw_stages(view, settings, Stages::default())
    }

    /// Adds the passes that draw a view, and calls `add_passes` at each [`Stage`](crate::Stage) on the way.
    pub fn draw_with(
        &mut self,
        view: &View,
        settings: &Settings,
        add_passes: impl FnMut(&mut Graph<'a>, &mut Canvas),
    ) -> Result<Drawn> {
        self.draw_stages(view, settings, Stages::default().canvas(add_passes))
    }

    /// Adds the passes that draw a view, with some stages of the host's own.
    pub fn draw_stages(&mut self, view: &View, settings: &Settings, stages: Stages<'a, '_>) -> Result<Drawn> {
        let _zone = profile::zone("declare");
        let (viewport, key) = (view.check()?, (view.name, view.number));
        let is_lit = settings.show.is_none();
        let path_rays = (is_lit && settings.reference.active).then(|| self.ray_scene()).flatten();
        let traces = is_lit && path_rays.is_none() && settings.traces_light();
        let live_rays =
            traces.then(|| self.rays_with(Detail::Coarse)).flatten().map(|it| (it, self.rays.membership()));
        // A view shares the shadows and indirect light of an earlier one that stands near it, its primary.
        let mut layers = [view.layers, view.shadow_layers.unwrap_or(view.layers)];
        let had_primary = !view.is_cut && self.views.get(&key).is_some_and(|(_, state)| state.had_primary);
        let can_be_primary = |(key, drawn): &&(ViewKey, DrawnView)| {
            drawn.is_near(view.camera.position, had_primary)
                && (view.is_overlay || drawn.view.point.shadow_layers == layers[1])
                && self.views[key].1.last.as_ref().is_some_and(|last| last.had_light_of(settings))
        };
        let primary = self.drawn.iter().find(can_be_primary).map(|(_, drawn)| drawn);
        layers[1] = primary.map_or(layers[1], |primary| primary.view.point.shadow_layers);
        let is_alone = self.views.keys().eq([&key]) && !stages.is_any_given();
        let (drawn_in, state) = self.views.entry(key).or_default();
        if !state.last.as_ref().is_some_and(|last| last.had(settings)) {
            settings.validate()?;
        }
        if std::mem::replace(drawn_in, self.scene.gpu.update) == self.scene.gpu.update {
            return Err(Error::Misuse(format!(
                "the view \"{}\" is drawn twice in one frame; give each its own name or number",
                view.name
            )));
        }
        if view.is_cut {
            *state = ViewState::default();
        }
        state.scale = state.scale.or(view.scale);
        let View { camera, is_sub_frame, is_still, is_overlay, .. } = *view;
        if is_still {
            self.graph.wait_for_pipelines();
        }
        let anisotropy = Anisotropy::new(self.graph.device(), settings.anisotropy);
        let is_placed = is_overlay || viewport.size != view.target.size();
        let outcome = self.graph.in_view(view.name, view.number, |graph| {
            let desc = ImageDesc::new(graph.format(view.target), viewport.size);
            let target = if is_placed { graph.image("view", desc) } else { view.target };
            let request = Request {
                camera,
                target,
                settings,
                time: self.time,
                is_sub_frame,
                is_still,
                layers,
                is_overlay,
                is_alone,
                is_first: self.drawn.is_empty(),
                primary,
                path_rays,
                live_rays,
            };
            let outcome = state.draw(graph, &FrameScene { anisotropy, ..self.scene }, request, stages);
            if is_placed && outcome.temporal.is_shaded() {
                place_view(graph, target, viewport.corner, is_overlay, view.target);
            }
            self.picks.draw(graph, &self.scene, key, &outcome.drawn.view, viewport);
            outcome
        });
        let Outcome { inputs, scale, temporal, drawn } = outcome;
        self.drawn.push((key, drawn));
        let ViewMatrices { view_from_world, clip_from_view, jitter } = inputs.matrices;
        Ok(Drawn {
            depth: inputs.gbuffer.depth,
            view_from_world,
            clip_from_view,
            jitter,
            is_settled: temporal.is_settled() && !self.graph.is_missing_pipelines(),
            progress: temporal.progress(),
            inputs,
            scale,
        })
    }

    /// What a pass that includes `lib/trace.glsl` binds. The first call in a frame adds the passes that bring the
    /// acceleration structures up to date. `None`, with one warning in the log, if the scene is too large to trace.
    #[doc(alias("ray tracing", "acceleration structure"))]
    pub fn ray_scene(&mut self) -> Option<RayScene> {
        self.rays_with(Detail::Fine)
    }

    fn rays_with(&mut self, detail: Detail) -> Option<RayScene> {
        skin_and_morph(&mut self.graph, &self.scene, |_| true);
        self.rays.prepare(&mut self.graph, self.scene.gpu, self.scene.source, &self.scene.buffers, detail)
    }

    /// A material's maps and procedural program, for a compute pass that evaluates it.
    pub fn material_maps(&self, material: MaterialId) -> Result<MaterialMaps<'a>> {
        self.scene.source.material(material)?;
        let set = self.scene.gpu.set_of(material.slot(), self.scene.anisotropy)?;
        set.map(MaterialMaps).ok_or_else(|| Error::Misuse("the material is not on the device yet".into()))
    }

    /// Records the frame.
    ///
    /// # Safety
    /// As for [`Graph::record`].
    #[allow(unsafe_code)]
    pub unsafe fn record(mut self, commands: vk::CommandBuffer) -> Result<Ticket> {
        if self.drawn.is_empty() {
            skin_and_morph(&mut self.graph, &self.scene, |_| true);
        }
        // SAFETY: the caller's promise.
        unsafe { self.graph.record(commands) }
    }
}
