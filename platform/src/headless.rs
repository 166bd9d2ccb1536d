//! A host with no window: it draws into an image of its own, and reads it back when asked.
#![allow(unsafe_code)]

use std::{collections::VecDeque, sync::Arc};

use lavis::{
    Drawn, Frame, Renderer, Result, Time, View,
    ash::vk,
    gpu::{self, Access, Commands, Device, ImageDesc, Instance, InstanceOptions, MemoryLocation},
    graph::{Image, Ticket},
    profile::FrameReport,
    scene::Camera,
    settings::Settings,
};

/// What a headless target holds. Alpha is straight in both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pixels {
    /// The finished picture: an `R8G8B8A8_UNORM` image that holds sRGB-encoded bytes.
    ///
    /// The format is not `_SRGB`, so the device converts nothing. A host's own pass that draws into the target
    /// must encode its colors itself, and one that samples the target reads encoded values.
    Srgb8,
    /// Exposed linear radiance before tone mapping: an `R32G32B32A32_SFLOAT` image.
    Linear32,
}

/// Opens the likely fastest device, or the one with that index or name.
pub fn open_device(choice: Option<&str>, validate: bool) -> Result<Arc<Device>> {
    let mut options = InstanceOptions::default();
    options.validate = validate;
    let instance = Instance::new(&options)?;
    let adapter = instance.choose_adapters(choice)?.remove(0);
    Device::new(instance, adapter, &Default::default())
}

/// A renderer, a target, and command buffers for its frames in flight.
#[doc(alias = "offscreen")]
pub struct Headless {
    // Dropped first, which waits for the frames that use the rest.
    in_flight: VecDeque<(Commands, Ticket)>,
    spare: Vec<Commands>,
    renderer: Renderer,
    target: Arc<gpu::Image>,
    /// How the last frame left the target.
    target_state: Access,
    frames_in_flight: usize,
    /// The last frame's. Those that only upload or read back repeat it, so that nothing moves in them.
    time: Time,
    on_progress: Option<Box<dyn FnMut(f32) + Send + Sync>>,
}

impl Headless {
    /// A host with an empty scene.
    pub fn new(device: &Arc<Device>, size: [u32; 2], pixels: Pixels) -> Result<Self> {
        let (renderer, target) = (Renderer::new(device)?, new_target(device, size, pixels)?);
        Ok(Self {
            in_flight: VecDeque::new(),
            spare: Vec::new(),
            renderer,
            target,
            target_state: Access::NONE,
            on_progress: None,
            frames_in_flight: 2,
            time: Time::default(),
        })
    }

    /// The renderer.
    pub fn renderer(&self) -> &Renderer {
        &self.renderer
    }

    /// The renderer, to edit its scene or choose how it runs. If you replace it, call `finish_all` first.
    pub fn renderer_mut(&mut self) -> &mut Renderer {
        &mut self.renderer
    }

    /// How many frames may be on the device at once: 2 by default, and 1 at least.
    pub fn set_frames_in_flight(&mut self, count: usize) {
        self.frames_in_flight = count.max(1);
    }

    /// Its target's format, as [`Renderer::warm`] takes it.
    pub fn format(&self) -> vk::Format {
        self.target.desc().format
    }

    /// Replaces the target.
    pub fn resize(&mut self, size: [u32; 2], pixels: Pixels) -> Result<()> {
        self.target = new_target(self.renderer.device(), size, pixels)?;
        self.target_state = Access::NONE;
        Ok(())
    }

    /// Submits a frame of one view. If no more may be in flight, it first finishes the oldest.
    pub fn draw(&mut self, camera: Camera, settings: &Settings, time: Time) -> Result<()> {
        // SAFETY: the passes are Lavis's own.
        unsafe {
            self.frame(time, |frame, target| frame.draw(&View::new(camera, target), settings).map(drop))
        }
    }

    /// As [`draw`](Self::draw), for a frame that `draw` declares for the target.
    ///
    /// # Safety
    /// What `draw` imports and the passes that it adds must be as [`Graph::record`](lavis::graph::Graph::record) asks.
    pub unsafe fn frame(
        &mut self,
        time: Time,
        draw: impl FnOnce(&mut Frame, Image) -> Result<()>,
    ) -> Result<()> {
        while self.in_flight.len() >= self.frames_in_flight {
            self.finish_oldest()?;
        }
        let mut commands =
            self.spare.pop().map_or_else(|| Commands::new(self.renderer.device(), "frame"), Ok)?;
        let mut frame = self.renderer.begin_frame(time)?;
        self.time = time;
        let target =
            frame.graph().import_image("target", &self.target, self.target_state, Access::TRANSFER_READ);
        draw(&mut frame, target)?;
        // SAFETY: frames are submitted as they are recorded, and each is waited for before it is finished.
        unsafe {
            let ticket = frame.record(commands.begin()?)?;
            if let Err(error) = commands.submit(None, None) {
                return self.renderer.abandon(ticket).and(Err(error));
            }
            self.in_flight.push_back((commands, ticket));
        }
        self.target_state = Access::TRANSFER_READ;
        Ok(())
    }

    /// Waits for the oldest frame in flight, if there is one, and tells what it cost.
    pub fn finish_oldest(&mut self) -> Result<Option<&FrameReport>> {
        let Some((mut commands, ticket)) = self.in_flight.pop_front() else { return Ok(None) };
        commands.wait()?;
        self.spare.push(commands);
        // SAFETY: its fence has signalled.
        unsafe { self.renderer.finish(ticket) }.map(Some)
    }

    /// Waits for every frame in flight.
    pub fn finish_all(&mut self) -> Result<()> {
        while self.finish_oldest()?.is_some() {}
        Ok(())
    }

    /// Runs frames that draw nothing until the whole scene is on the device.
    pub fn upload(&mut self) -> Result<()> {
        // Debug lines are for the next frame that draws.
        let (mut is_complete, gizmos) = (false, std::mem::take(self.renderer.scene_mut().gizmos()));
        while !is_complete {
            // SAFETY: the passes are Lavis's own.
            unsafe {
                self.frame(self.time, |frame, _| {
                    is_complete = frame.is_complete();
                    Ok(())
                })
            }?;
            // One frame's staging memory at a time.
            self.finish_all()?;
        }
        *self.renderer.scene_mut().gizmos() = gizmos;
        Ok(())
    }

    /// Waits for the last frame and returns the target's bytes, top row first.
    pub fn read(&mut self) -> Result<Vec<u8>> {
        let desc = self.target.desc();
        let pixel_bytes = if desc.format == vk::Format::R8G8B8A8_UNORM { 4 } else { 16 };
        let size = u64::from(desc.extent[0]) * u64::from(desc.extent[1]) * pixel_bytes;
        let mut buffer =
            Arc::new(gpu::Buffer::new(self.renderer.device(), "readback", size, MemoryLocation::GpuToCpu)?);
        // SAFETY: the passes are Lavis's own.
        unsafe {
            self.frame(self.time, |frame, target| {
                let graph = frame.graph();
                let buffer = graph.import_buffer("readback", &buffer, Access::NONE, Access::HOST_READ);
                graph.read_image("read back", target, buffer);
                Ok(())
            })
        }?;
        self.finish_all()?;
        let bytes = Arc::get_mut(&mut buffer).and_then(gpu::Buffer::mapped);
        Ok(bytes.ok_or_else(|| lavis::Error::OutOfMemory("a mapped picture".into()))?.to_vec())
    }

    /// Has `report` told how far each picture has come while it settles, from 0 to 1.
    pub fn on_progress(&mut self, report: impl FnMut(f32) + Send + Sync + 'static) {
        self.on_progress = Some(Box::new(report));
    }

    /// Uploads the scene, draws it afresh until it has settled, and reads the picture back.
    pub fn render(&mut self, camera: Camera, settings: &Settings, time: Time) -> Result<Vec<u8>> {
        self.upload()?;
        self.settle(camera, settings, time, true)
    }

    /// As [`render`](Self::render), but it follows from the last frame, so what has moved since has motion.
    pub fn render_next(&mut self, camera: Camera, settings: &Settings, time: Time) -> Result<Vec<u8>> {
        self.settle(camera, settings, time, false)
    }

    fn settle(
        &mut self,
        camera: Camera,
        settings: &Settings,
        time: Time,
        mut is_cut: bool,
    ) -> Result<Vec<u8>> {
        let (mut is_settled, mut progress) = (false, 0.0);
        let gizmos = std::mem::take(self.renderer.scene_mut().gizmos());
        while !is_settled {
            self.renderer.scene_mut().gizmos().clone_from(&gizmos);
            // SAFETY: the passes are Lavis's own.
            unsafe {
                self.frame(time, |frame, target| {
                    let mut view = View::new(camera, target);
                    (view.is_cut, view.is_still) = (std::mem::take(&mut is_cut), true);
                    Drawn { is_settled, progress, .. } = frame.draw(&view, settings)?;
                    Ok(())
                })
            }?;
            self.on_progress.iter_mut().for_each(|report| report(progress));
        }
        self.read()
    }
}

fn new_target(device: &Arc<Device>, size: [u32; 2], pixels: Pixels) -> Result<Arc<gpu::Image>> {
    use vk::ImageUsageFlags as Usage;
    let format = match pixels {
        Pixels::Srgb8 => vk::Format::R8G8B8A8_UNORM,
        Pixels::Linear32 => vk::Format::R32G32B32A32_SFLOAT,
    };
    let usage = Usage::COLOR_ATTACHMENT | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
    Ok(Arc::new(gpu::Image::new(device, "target", ImageDesc::new(format, size), usage)?))
}
