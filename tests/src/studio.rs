use std::sync::Arc;

use lavis::{
    Frame, Result, Time,
    gpu::Device,
    graph::{Image, Switches},
    scene::{Camera, Scene},
    settings::Settings,
};
use lavis_platform::{Headless, Pixels, open_device};

use crate::Picture;

/// A device under validation. When it is dropped, any message fails the test.
pub struct Validated(pub Arc<Device>);

impl Default for Validated {
    fn default() -> Self {
        Self(open_device(None, true).expect("the tests need a Vulkan driver and the validation layer"))
    }
}

impl Drop for Validated {
    fn drop(&mut self) {
        let messages = self.0.instance().take_validation_messages();
        assert!(
            messages.is_empty() || std::thread::panicking(),
            "{}",
            messages[..messages.len().min(3)].join("\n\n")
        );
    }
}

/// A headless renderer under validation.
pub struct Studio {
    /// The host.
    pub host: Headless,
    size: [u32; 2],
    pixels: Pixels,
    /// Its device.
    pub device: Validated,
}

impl Studio {
    /// One whose pictures are linear radiance.
    pub fn new(scene: Scene, size: [u32; 2]) -> Self {
        Self::with_pixels(scene, size, Pixels::Linear32)
    }

    /// One whose pictures are of that kind; bytes become 0 to 1 undecoded.
    pub fn with_pixels(scene: Scene, size: [u32; 2], pixels: Pixels) -> Self {
        let device = Validated::default();
        let mut host = Headless::new(&device.0, size, pixels).unwrap();
        host.renderer_mut().set_scene(scene).unwrap();
        Self { host, size, pixels, device }
    }

    /// The scene, to edit.
    pub fn scene(&mut self) -> &mut Scene {
        self.host.renderer_mut().scene_mut()
    }

    /// Sets the renderer's switches to their defaults, with these changes.
    pub fn set_switches(&mut self, edit: impl FnOnce(&mut Switches)) {
        let mut switches = Switches::default();
        edit(&mut switches);
        self.host.renderer_mut().set_switches(switches);
    }

    /// A still picture of the whole scene.
    pub fn shoot(&mut self, camera: Camera, settings: &Settings) -> Picture {
        let bytes = self.host.render(camera, settings, Time::default()).unwrap();
        Picture::decode(self.size, self.pixels, &bytes)
    }

    /// Exactly one more frame, which follows from the last.
    pub fn step(&mut self, camera: Camera, settings: &Settings, time: Time) -> Picture {
        self.host.draw(camera, settings, time).unwrap();
        self.read()
    }

    /// A frame that a test declares itself.
    #[allow(unsafe_code)]
    pub fn frame(&mut self, time: Time, draw: impl FnOnce(&mut Frame, Image) -> Result<()>) -> Result<()> {
        // SAFETY: the tests' passes stay in bounds, and validation watches them.
        unsafe { self.host.frame(time, draw) }
    }

    /// The last frame's picture.
    pub fn read(&mut self) -> Picture {
        Picture::decode(self.size, self.pixels, &self.host.read().unwrap())
    }

    /// Changes the size and the kind of later pictures.
    pub fn resize(&mut self, size: [u32; 2], pixels: Pixels) {
        self.host.resize(size, pixels).unwrap();
        (self.size, self.pixels) = (size, pixels);
    }
}
