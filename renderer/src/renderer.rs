//! What a host talks to.

mod frame;
mod picking;
mod view;
mod warming;

use std::sync::Arc;

use ash::vk;

use crate::{
    Error, Result, Time,
    gpu::{self, Device, MaterialLayouts},
    gpu_scene::{Anisotropy, GpuScene, Rays},
    graph::{Executor, MAX_IDLE_FRAMES, Switches, Ticket},
    passes::{
        frame_scene::FrameScene,
        visibility::{frustum_culling::bound_chunks, move_instances::move_instances},
    },
    pipeline::camera::ViewState,
    profile::{Counting, FrameReport, Timing},
    scene::{Scene, TextureId},
};
pub use frame::Frame;
use picking::Picks;
pub use picking::{Pick, PickHit};
pub use view::{Drawn, View, Viewport};

/// Draws one scene, into command buffers that its host owns and submits. It never submits or waits.
///
/// Hand back every ticket before dropping it. Otherwise dropping it waits until the queue is idle.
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
        self.executor.retire((old, std::mem::take(&mut self.rays)));
        self.copied = gpu::unique_id();
        self.scene.identity = self.copied;
        self.views.clear();
        Ok(())
    }

    /// The scene. Its meshes and textures hold their vertices and texels only until those are uploaded.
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
            executor.retire(unwanted);
        }
        // The graph frees an idle view's history after this long, so its state must go too.
        views.retain(|_, (drawn_in, _)| u64::from(gpu_scene.update - *drawn_in) <= MAX_IDLE_FRAMES);
        // Levels of detail wait until a view has been drawn, so that they do not slow the first picture.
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
