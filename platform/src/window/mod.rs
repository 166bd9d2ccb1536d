//! A host that draws into a window.
#![allow(unsafe_code)]

mod surface;
mod swapchain;

use std::{collections::VecDeque, sync::Arc};

use lavis::{
    Frame, Renderer, Time, View,
    ash::vk,
    gpu::{Access, Commands, Device, Owned},
    graph::{Image, Ticket},
    profile::FrameReport,
    scene::Camera,
    settings::Settings,
};

use surface::Surface;
use swapchain::Swapchain;

/// The CPU records one frame while the device draws the one before.
const FRAMES_IN_FLIGHT: usize = 2;

/// Why a window could not be drawn to.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WindowError {
    /// No usable device can show sRGB pictures in it.
    #[error("no usable Vulkan device can draw to this display")]
    CannotPresent,
    /// The window system gave no handle.
    #[error("the window has no native handle: {0}")]
    Handle(#[from] raw_window_handle::HandleError),
    /// Vulkan or the renderer failed.
    #[error(transparent)]
    Renderer(#[from] lavis::Error),
}

impl From<vk::Result> for WindowError {
    fn from(result: vk::Result) -> Self {
        Self::Renderer(result.into())
    }
}

/// A winit window with a device, a swapchain and a renderer. The event loop stays the caller's.
///
/// ```no_run
/// use lavis::{Time, scene::Camera, settings::Settings};
/// use lavis_platform::Window;
///
/// # fn run(event_loop: &winit::event_loop::ActiveEventLoop) -> Result<(), Box<dyn std::error::Error>> {
/// // When the application resumes:
/// let native = event_loop.create_window(winit::window::Window::default_attributes())?;
/// let mut window = Window::new(native, None, false)?;
/// let (camera, settings) = (Camera::default(), Settings::default());
///
/// // On each `RedrawRequested`:
/// if window.draw(camera, &settings, Time::of_frame(0, 60.0))? {
///     window.native().request_redraw();
/// }
/// # Ok(())
/// # }
/// ```
pub struct Window {
    // Fields drop in order, so the device is idle before the renderer goes.
    swapchain: Option<Swapchain>,
    /// Oldest first.
    slots: VecDeque<Slot>,
    renderer: Renderer,
    last_report: FrameReport,
    surface: Arc<Surface>,
    device: Arc<Device>,
}

/// What one frame in flight uses.
struct Slot {
    commands: Commands,
    acquired: Owned<vk::Semaphore>,
    ticket: Option<Ticket>,
}

impl Window {
    /// Takes the likely fastest device that can draw to `native`, of those that match `device` if it is given.
    pub fn new(
        native: winit::window::Window,
        device: Option<&str>,
        validate: bool,
    ) -> Result<Self, WindowError> {
        let surface = Arc::new(Surface::new(Arc::new(native), validate)?);
        let device = surface.open_device(device)?;
        let slot = |_| {
            Ok(Slot {
                commands: Commands::new(&device, "frame")?,
                acquired: device.semaphore("acquired")?,
                ticket: None,
            })
        };
        let slots = (0..FRAMES_IN_FLIGHT).map(slot).collect::<lavis::Result<_>>()?;
        let renderer = Renderer::new(&device)?;
        Ok(Self { swapchain: None, slots, renderer, last_report: FrameReport::default(), surface, device })
    }

    /// The winit window.
    pub fn native(&self) -> &winit::window::Window {
        &self.surface.window
    }

    /// The device that draws to it.
    pub fn device(&self) -> &Arc<Device> {
        &self.device
    }

    /// The renderer.
    pub fn renderer(&self) -> &Renderer {
        &self.renderer
    }

    /// The renderer, to edit its scene or choose how it runs. If you replace it, call `finish_all` first.
    pub fn renderer_mut(&mut self) -> &mut Renderer {
        &mut self.renderer
    }

    /// Its targets' format, as [`Renderer::warm`] takes it.
    pub fn format(&self) -> Result<vk::Format, WindowError> {
        swapchain::choose_format(&self.device, &self.surface)
    }

    /// What the last finished frame cost.
    pub fn last_report(&self) -> &FrameReport {
        &self.last_report
    }

    /// Presents a frame of one view. It returns `false` while the window is minimized or has no area: wait for
    /// its next resize then. Otherwise it returns `true`, even if a resize made it skip the frame.
    pub fn draw(&mut self, camera: Camera, settings: &Settings, time: Time) -> Result<bool, WindowError> {
        // SAFETY: the passes are Lavis's own.
        unsafe {
            self.frame(time, |frame, target| frame.draw(&View::new(camera, target), settings).map(drop))
        }
    }

    /// As [`draw`](Self::draw), for a frame that `draw` declares for the target, which has the window's size.
    ///
    /// # Safety
    /// What `draw` imports and the passes that it adds must be as [`Graph::record`](lavis::graph::Graph::record) asks.
    pub unsafe fn frame(
        &mut self,
        time: Time,
        draw: impl FnOnce(&mut Frame, Image) -> lavis::Result<()>,
    ) -> Result<bool, WindowError> {
        if self.native().is_minimized() == Some(true) {
            return Ok(false);
        }
        if !self.swapchain.as_ref().is_some_and(Swapchain::fits) {
            self.finish_all()?;
            self.swapchain = Swapchain::new(&self.device, &self.surface, self.swapchain.take())?;
        }
        self.finish(0)?;
        let (Some(swapchain), slot) = (&mut self.swapchain, &mut self.slots[0]) else { return Ok(false) };
        let commands = slot.commands.begin()?;
        // SAFETY: the last frame that waited for this semaphore has finished.
        let Some(index) = (unsafe { swapchain.acquire(*slot.acquired) })? else { return Ok(true) };
        let target = &swapchain.images[index];
        let recorded = self.renderer.begin_frame(time).and_then(|mut frame| {
            let image =
                frame.graph().import_image("window", &target.image, Access::ACQUIRED, Access::PRESENT);
            draw(&mut frame, image)?;
            // SAFETY: the commands are recording, and frames are submitted in the order of their recording.
            unsafe { frame.record(commands) }
        });
        // SAFETY: the ticket keeps what the frame uses, and is abandoned only if the frame was not submitted.
        let submitted = recorded.and_then(|ticket| unsafe {
            match slot.commands.submit(Some(*slot.acquired), Some(*target.drawn)) {
                Ok(()) => Ok(ticket),
                Err(error) => self.renderer.abandon(ticket).and(Err(error)),
            }
        });
        match submitted {
            Ok(ticket) => slot.ticket = Some(ticket),
            Err(error) => {
                // An empty submission takes the semaphore's signal, and a new swapchain frees the image.
                swapchain.is_outdated = true;
                slot.commands.begin()?;
                // SAFETY: recording has just begun.
                unsafe { slot.commands.submit(Some(*slot.acquired), None) }?;
                return Err(error.into());
            }
        }
        self.slots.rotate_left(1);
        // SAFETY: the frame leaves the image presentable.
        unsafe { swapchain.present(index) }?;
        Ok(true)
    }

    /// Waits for every frame in flight.
    pub fn finish_all(&mut self) -> Result<(), WindowError> {
        (0..FRAMES_IN_FLIGHT).try_for_each(|slot| self.finish(slot))
    }

    fn finish(&mut self, slot: usize) -> Result<(), WindowError> {
        let slot = &mut self.slots[slot];
        slot.commands.wait()?;
        if let Some(ticket) = slot.ticket.take() {
            // SAFETY: the frame's fence has signalled.
            self.last_report.clone_from(unsafe { self.renderer.finish(ticket) }?);
        }
        Ok(())
    }
}
