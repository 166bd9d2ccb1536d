//! Samples that are hosts of their own: twelve on the lowest layer alone, four on embedding the renderer, and a game.
#![allow(unsafe_code)]

/// The SPIR-V of a file in `raw-glsl/`.
macro_rules! spirv {
    ($file:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $file, ".spv")).as_slice()
    };
}

mod async_compute;
mod barriers;
mod bindless;
mod computed_discs;
mod custom_engine;
mod custom_lighting;
mod custom_pass;
mod descriptors;
mod frames_in_flight;
mod game;
mod helpers;
mod indirect_draws;
mod islet;
mod memory;
mod mesh_shaders;
mod offscreen;
mod own_device;
mod ray_queries;
mod split_screen;
mod still_life;
mod timeline;
mod triangle;
mod upload;

use std::sync::{Arc, Mutex};

use anyhow::Result;
use lavis::{gpu::Device, graph::Graph};
use lavis_platform::Headless;
use winit::event_loop::EventLoop;

/// Every lesson, simplest first.
pub const LESSONS: &[Lesson] = &[
    Lesson::new("triangle", "A pipeline, dynamic rendering and one draw", triangle::draw),
    Lesson::new("upload", "A picture's way through a staging buffer into mip levels", upload::draw),
    Lesson::new("memory", "A map of one block of memory as allocations come and go", memory::draw),
    Lesson::new("descriptors", "One pipeline, and a descriptor set for each draw", descriptors::draw),
    Lesson::new("barriers", "Dispatches that each need the last one's result", barriers::draw),
    Lesson::new("frames-in-flight", "Three frames on the device at once", frames_in_flight::draw),
    Lesson::new(
        "timeline",
        "Timeline semaphores that pace a transfer queue and a graphics queue",
        timeline::draw,
    ),
    Lesson::new(
        "async-compute",
        "A compute queue that works a step ahead of the drawing",
        async_compute::draw,
    ),
    Lesson::new("bindless", "One draw that indexes an array of many textures", bindless::draw),
    Lesson::new(
        "indirect-draws",
        "A draw whose instances a compute shader has culled and counted",
        indirect_draws::draw,
    ),
    Lesson::new("ray-queries", "Acceleration structures, and rays from a fragment shader", ray_queries::draw),
    Lesson::new("mesh-shaders", "Workgroups that make their own vertices and triangles", mesh_shaders::draw),
    Lesson::new("custom-pass", "A pass of your own, at a stage of the frame", custom_pass::draw),
    Lesson::new(
        "custom-lighting",
        "A lighting model of your own, in place of Lavis's",
        custom_lighting::draw,
    ),
    Lesson::new(
        "split-screen",
        "Three views in one frame, one of them on a screen in the scene",
        split_screen::draw,
    ),
    Lesson {
        run_window: Some(custom_engine::run_window),
        ..Lesson::new("custom-engine", "Raw ash code that has Lavis draw into its frame", custom_engine::draw)
    },
    Lesson {
        run_window: Some(game::window::run_window),
        ..Lesson::new(
            "game",
            "A game of tag: prefabs, blended animation, picking, decals, a minimap and a HUD",
            game::draw,
        )
    },
];

/// Opens a window, and returns once it is closed.
pub type RunWindow = fn(&LessonContext, EventLoop<()>) -> Result<()>;

/// A sample that records its own commands.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Lesson {
    /// What `lavis samples NAME` knows it by.
    pub name: &'static str,
    /// One line on what it shows.
    pub about: &'static str,
    /// Draws it, and returns four bytes of sRGB for each pixel.
    pub draw: fn(&LessonContext) -> Result<Vec<u8>>,
    /// Runs it in a window of its own, if it moves.
    pub run_window: Option<RunWindow>,
}

impl Lesson {
    const fn new(
        name: &'static str,
        about: &'static str,
        draw: fn(&LessonContext) -> Result<Vec<u8>>,
    ) -> Self {
        Self { name, about, draw, run_window: None }
    }
}

/// What a lesson is given by the program that runs it.
#[non_exhaustive]
pub struct LessonContext {
    /// A lesson that creates its own device takes only the choice of adapter from this one.
    pub device: Arc<Device>,
    /// The picture's width and height.
    pub size: [u32; 2],
    /// Where a lesson that creates its own instance keeps validation's messages; `None` for no validation.
    pub validation_messages: Option<Mutex<Vec<String>>>,
    /// Given when a page of the lesson's passes is wanted.
    #[doc(hidden)]
    pub observer: Option<Arc<dyn Observer>>,
}

/// Gathers what each of a lesson's passes wrote.
#[doc(hidden)]
pub trait Observer: Send + Sync {
    /// Looks at the passes that are added to a graph from now on.
    fn watch(&self, graph: &mut Graph);
    /// Reads what it has watched, once those frames have finished.
    fn collect(&self) -> Result<()>;
    /// Takes the RGBA picture of a pass that was recorded by hand.
    fn add(&self, pass: &str, size: [u32; 2], bytes: &[u8]) -> Result<()>;
}

impl LessonContext {
    /// `validate` matters only to a lesson that creates its own instance.
    pub fn new(device: &Arc<Device>, size: [u32; 2], validate: bool) -> Self {
        Self {
            device: device.clone(),
            size,
            validation_messages: validate.then(Mutex::default),
            observer: None,
        }
    }

    fn watch(&self, graph: &mut Graph) {
        if let Some(observer) = &self.observer {
            observer.watch(graph);
        }
    }

    /// The host's picture, once its frames have finished.
    fn read(&self, mut host: Headless) -> Result<Vec<u8>> {
        let picture = host.read()?;
        self.collect().map(|()| picture)
    }

    fn collect(&self) -> Result<()> {
        self.observer.as_ref().map_or(Ok(()), |observer| observer.collect())
    }
}

/// Fails with `Unsupported`, so that a driver test reports a missing feature and not a wrong driver.
fn require(is_met: bool, what: &str) -> lavis::Result<()> {
    if is_met { Ok(()) } else { Err(lavis::Error::Unsupported(format!("the lesson needs {what}"))) }
}
