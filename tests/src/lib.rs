//! What the tests share: a renderer under validation, and pictures to measure.

mod picture;

use std::sync::Arc;

use lavis::{
    Frame, Result, Time,
    glam::{Affine3A, Vec2, Vec3},
    gpu::Device,
    graph::Image,
    scene::{Camera, Instance, InstanceId, Material, Mesh, MeshData, Projection, Scene, shapes},
    settings::{Antialiasing, Background, EnvironmentSource, Settings},
};
use lavis_platform::{Headless, Pixels, open_device};
pub use picture::Picture;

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

/// Settings with no effect, no ambient light and a black background.
pub fn darkroom() -> Settings {
    let mut settings = Settings::default();
    for effect in Settings::effects() {
        settings.set_effect(&effect, false).unwrap();
    }
    settings.env.source = EnvironmentSource::Uniform([0.0; 3]);
    settings.background = Background::Color([0.0; 3]);
    settings.aa = Antialiasing::None;
    settings
}

/// A camera with parallel rays that sees `height` world units from top to bottom.
pub fn orthographic(eye: Vec3, target: Vec3, height: f32) -> Camera {
    let mut camera = Camera::looking_at(eye, target);
    camera.projection = Projection::Orthographic { height };
    camera
}

/// Adds one shape with a material of its own.
pub fn place(scene: &mut Scene, shape: MeshData, material: Material, transform: Affine3A) -> InstanceId {
    let (mesh, material) = (scene.add_mesh(Mesh::new(shape).unwrap()), scene.add_material(material).unwrap());
    scene.add_instance(Instance::new(mesh, material, transform)).unwrap()
}

/// A square that faces +Z.
pub fn square(side: f32) -> MeshData {
    shapes::plane(Vec2::splat(side)).transformed(&Affine3A::from_rotation_x(std::f32::consts::FRAC_PI_2))
}

/// A surface with no highlight.
pub fn matte(color: Vec3) -> Material {
    Material::pbr(color, 0.0, 1.0).with(|it| it.layers.specular = 0.0)
}

/// Fails unless every channel is within `tolerance`.
#[track_caller]
pub fn assert_close(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(found.abs_diff_eq(expected, tolerance), "{found} is not {expected}");
}

/// A translation.
pub fn at(x: f32, y: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::new(x, y, z))
}

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;
