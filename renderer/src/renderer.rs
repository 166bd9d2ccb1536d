//! What a host talks to.

mod picking;
mod view;
mod warming;

use std::sync::Arc;

use ash::vk;

use crate::{
    Canvas, Error, Result, Stages, Time, ViewMatrices,
    gpu::{self, Device, MaterialLayouts},
    gpu_scene::{self, Anisotropy, Detail, GpuScene, Rays},
    graph::{Executor, Graph, ImageDesc, MAX_IDLE_FRAMES, MaterialMaps, Switches, Ticket},
    passes::{
        frame_scene::FrameScene,
        overlay::viewport::place_view,
        visibility::{
            frustum_culling::bound_chunks, move_instances::move_instances, skinning::skin_and_morph,
        },
    },
    pipeline::{
        camera::{Outcome, Request, ViewState},
        frame::sharing::Neighbor,
    },
    profile::{self, Counting, FrameReport, Timing},
    scene::{MaterialId, Scene, TextureId},
    settings::Settings,
    shaders::RayScene,
};
use picking::Picks;
pub use picking::{Pick, PickHit};
pub use view::{Drawn, View, Viewport};

/// Draws one scene, into command buffers that its host owns and submits. It never submits or waits.
///
/// Hand back every ticket before dropping it. Otherwise it must wait, this once, for the queue.
///
/// ```no_run
/// use std::sync::Arc;
///
/// use lavis::gpu::{Access, Image};
/// use lavis::{Renderer, Time, View, ash::vk, graph::Ticket, scene::Camera, settings::Settings};
///
/// /// Records into the host's `commands`, which must be recording. The host submits them, and gives
/// /// the ticket to `Renderer::finish` once they have run.
/// unsafe fn record(
///     renderer: &mut Renderer,
///     commands: vk::CommandBuffer,
///     acquired: &Arc<Image>,
///     camera: Camera,
///     time: Time,
/// ) -> lavis::Result<Ticket> {
///     let mut frame = renderer.begin_frame(time)?;
///     let target = frame.graph().import_image("window", acquired, Access::ACQUIRED, Access::PRESENT);
///     frame.draw(&View::new(camera, target), &Settings::default())?;
///     // SAFETY: the caller's promise.
///     unsafe { frame.record(commands) }
/// }
/// ```
pub struct Renderer {
    device: Arc<Device>,
    // Dropped before what its frames use.
    executor: Executor,
    layouts: Arc<MaterialLayouts>,
    gpu_scene: GpuScene,
    rays: Rays,
    scene: Scene,
    /// The identity of the scene that `gpu_scene` is a copy of.
    copied: u64,
    views: ViewStates,
    picks: Picks,
}

/// A view's name and number.
type ViewKey = (&'static str, Option<u32>);
/// The update in which each view was last drawn, and what it remembers of that.
type ViewStates = rustc_hash::FxHashMap<ViewKey, (u32, ViewState)>;

/// A frame that is being put together.
pub struct Frame<'a> {
    graph: Graph<'a>,
    scene: FrameScene<'a>,
    rays: &'a mut Rays,
    views: &'a mut ViewStates,
    picks: &'a mut Picks,
    /// The views that it has drawn so far.
    drawn: smallvec::SmallVec<[(ViewKey, Neighbor); 4]>,
    time: Time,
}

impl Renderer {
    /// A renderer with an empty scene.
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let (mut executor, layouts) = (Executor::new(device), Arc::new(MaterialLayouts::new(device)?));
        executor.set_material_layouts(layouts.raw());
        let (gpu_scene, copied) = (GpuScene::new(device, &layouts)?, gpu::unique_id());
        Ok(Self {
            device: device.clone(),
            executor,
            layouts,
            scene: Scene { identity: copied, renderer: Some(gpu_scene.renderer), ..Scene::new() },
            gpu_scene,
            rays: Rays::default(),
            copied,
            views: ViewStates::default(),
            picks: Picks::default(),
        })
    }

    /// The device that it draws on.
    pub fn device(&self) -> &Arc<Device> {
        &self.device
    }

    /// Replaces the scene. The old one's memory is freed once the frames that drew it have finished.
    ///
    /// It refuses a scene that uses a mesh or a texture that another renderer uploaded, and keeps the old one.
    pub fn set_scene(&mut self, scene: Scene) -> Result<()> {
        scene.check_renderer(self.gpu_scene.renderer)?;
        self.install_scene(scene)
    }

    fn install_scene(&mut self, scene: Scene) -> Result<()> {
        let old = self.gpu_scene.replace_scene(&self.device, &self.layouts, &mut self.scene, scene)?;
        self.executor.next_frame().1.push((old, std::mem::take(&mut self.rays)));
        self.copied = gpu::unique_id();
        self.scene.identity = self.copied;
        self.views.clear();
        Ok(())
    }

    /// The scene. Its meshes and textures hold their bulk only until it is uploaded.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The scene, to edit between frames. Putting another in its place is as [`set_scene`](Self::set_scene),
    /// but the next `begin_frame` returns any refusal, and later frames draw without what was refused.
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// Makes the scene's texture `id` show one of the host's images, until the texture is replaced or removed.
    /// Whenever a view is drawn, the image must be ready for [`Access::SAMPLED`](crate::gpu::Access::SAMPLED).
    pub fn lend_image(&mut self, id: TextureId, image: Arc<gpu::Image>) -> Result<()> {
        self.scene.texture(id)?;
        let (desc, usage) = (image.desc(), image.usage());
        if !usage.contains(vk::ImageUsageFlags::SAMPLED)
            || image.device.raw().handle() != self.device.raw().handle()
            || desc.extent[2] > 1
            || desc.aspect() != vk::ImageAspectFlags::COLOR
        {
            return Err(Error::Misuse(
                "a lent image must be this device's, be flat, hold color and have the usage SAMPLED".into(),
            ));
        }
        self.gpu_scene.textures.lent.insert(id, image);
        self.scene.textures.get_mut(id)?.is_lent = true;
        Ok(())
    }

    /// Whether an uploaded mesh still waits for levels of detail that are made [in the background](crate::scene::Preparation).
    pub fn is_preparing(&self) -> bool {
        self.gpu_scene.meshes.preparer.is_busy()
    }

    /// Waits for all levels of detail that are made in the background, using all threads. The next frame uploads them.
    pub fn finish_preparing(&mut self) {
        self.gpu_scene.meshes.preparer.finish(self.executor.workers());
    }

    /// Chooses how later frames' passes are timed.
    pub fn set_timing(&mut self, timing: Timing) {
        self.executor.set_timing(timing);
    }

    /// Chooses what later frames' reports count.
    pub fn set_counting(&mut self, counting: Counting) {
        self.executor.set_counting(counting);
    }

    /// Turns optimizations off, or on again, for later frames.
    pub fn set_switches(&mut self, switches: Switches) {
        self.executor.set_switches(switches);
    }

    /// The optional paths that the device has, and those that the [switches](Self::set_switches) force off.
    pub fn capabilities(&self) -> gpu::Capabilities {
        self.executor.switches.restrict(self.device.capabilities())
    }

    /// Makes later frames use `spirv` for the shader of that file name, such as `deferred_lighting.frag`.
    ///
    /// # Safety
    /// It must be valid, and have the same inputs, outputs, bindings and constants as the one that it replaces.
    #[allow(unsafe_code)]
    #[doc(hidden)]
    pub unsafe fn replace_shader(&mut self, file: &str, spirv: Vec<u8>) {
        self.executor.replace_shader(file, spirv);
    }

    /// Starts a frame with the uploads and skinning that the scene's edits call for.
    pub fn begin_frame(&mut self, time: Time) -> Result<Frame<'_>> {
        if !(time.seconds.is_finite() && time.step.is_finite()) {
            return Err(Error::Misuse(format!(
                "a frame cannot be drawn at {} s, with a step of {} s",
                time.seconds, time.step
            )));
        }
        if self.scene.identity != self.copied {
            let other = std::mem::take(&mut self.scene);
            let refusal = other.check_renderer(self.gpu_scene.renderer).err();
            self.install_scene(other)?;
            self.scene.deferred_error = refusal;
        }
        if let Some(error) = self.scene.deferred_error.take() {
            return Err(error.into());
        }
        let Self { device, executor, gpu_scene, rays, scene, views, picks, .. } = self;
        executor.pipelines.collect();
        if std::mem::take(&mut executor.pipelines.has_new) {
            gpu_scene.note_new_pipelines();
        }
        if executor.is_frame_lost() {
            views.clear();
        }
        if let Some(unwanted) = rays.take_unwanted(gpu_scene.update, executor.is_frame_lost()) {
            executor.next_frame().1.push(unwanted);
        }
        // The graph has freed the history of these.
        views.retain(|_, (drawn_in, _)| u64::from(gpu_scene.update - *drawn_in) <= MAX_IDLE_FRAMES);
        // The first picture does not share its threads with that work.
        if !views.is_empty() {
            gpu_scene.meshes.preparer.start_next(executor.workers());
        }
        let updated = gpu_scene.update(device, executor, scene, time.seconds);
        let has_uploads = executor.has_uploads();
        // Begun even after a failure, so that the next frame knows that this one was lost.
        let mut graph = executor.begin_frame();
        updated?;
        let buffers = gpu_scene.import(&mut graph, has_uploads);
        move_instances(&mut graph, gpu_scene, &buffers);
        let chunk_bounds = bound_chunks(&mut graph, gpu_scene, &buffers);
        Ok(Frame {
            graph,
            scene: FrameScene {
                source: scene,
                gpu: gpu_scene,
                buffers,
                chunk_bounds,
                anisotropy: Anisotropy::new(device, None),
            },
            rays,
            views,
            picks,
            drawn: Default::default(),
            time,
        })
    }

    /// Frees what a frame held, and any earlier ones that are still in flight, and tells what it cost.
    ///
    /// # Safety
    /// The device must have finished the frame. Its fence also covers those submitted before it.
    #[allow(unsafe_code)]
    pub unsafe fn finish(&mut self, ticket: Ticket) -> Result<&FrameReport> {
        let wait_count = self.executor.pipelines.wait_count;
        // SAFETY: the caller's promise.
        let report = unsafe { self.executor.finish(ticket) }?;
        self.picks.answer(&self.scene, wait_count);
        Ok(report)
    }

    /// Takes back a frame and all later ones. No upload is lost.
    ///
    /// # Safety
    /// Their commands must never be submitted.
    #[allow(unsafe_code)]
    pub unsafe fn abandon(&mut self, ticket: Ticket) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.executor.abandon(ticket) }
    }
}

impl<'a> Frame<'a> {
    /// The frame's graph, to import a target into and to add passes to.
    pub fn graph(&mut self) -> &mut Graph<'a> {
        &mut self.graph
    }

    /// When it is.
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
        let mut layers = [view.layers, view.shadow_layers.unwrap_or(view.layers)];
        let has_borrowed = !view.is_cut && self.views.get(&key).is_some_and(|(_, state)| state.has_borrowed);
        let can_lend = |(key, neighbor): &&(ViewKey, Neighbor)| {
            neighbor.is_near(view.camera.position, has_borrowed)
                && (view.is_overlay || neighbor.view.point.shadow_layers == layers[1])
                && self.views[key].1.last.as_ref().is_some_and(|last| last.had_light_of(settings))
        };
        let lender = self.drawn.iter().find(can_lend).map(|(_, neighbor)| neighbor);
        layers[1] = lender.map_or(layers[1], |lender| lender.view.point.shadow_layers);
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
                lender,
                path_rays,
                live_rays,
            };
            let outcome = state.draw(graph, &FrameScene { anisotropy, ..self.scene }, request, stages);
            if is_placed && outcome.temporal.is_shaded() {
                place_view(graph, target, viewport.corner, is_overlay, view.target);
            }
            self.picks.draw(graph, &self.scene, key, &outcome.neighbor.view, viewport);
            outcome
        });
        let Outcome { inputs, scale, temporal, neighbor } = outcome;
        self.drawn.push((key, neighbor));
        let ViewMatrices { view_from_world, clip_from_view, jitter } = inputs.matrices;
        Ok(Drawn {
            depth: inputs.gbuffer.depth,
            view_from_world,
            clip_from_view,
            jitter,
            is_settled: temporal.is_settled(),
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
