//! What the tests share: a renderer under validation, parts of scenes, and pictures to measure.

mod picture;
mod studio;

use lavis::{
    glam::{Affine3A, Vec2, Vec3},
    scene::{Camera, Instance, InstanceId, Material, Mesh, MeshData, Projection, Scene, shapes},
    settings::{Antialiasing, Background, EnvironmentSource, Settings},
};
pub use picture::Picture;
pub use studio::{Studio, Validated};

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

/// An orthographic camera at z = 5 that sees y from -2 to 2.
pub fn front() -> Camera {
    orthographic(Vec3::Z * 5.0, Vec3::ZERO, 4.0)
}

/// Adds one shape with a material of its own.
pub fn place(scene: &mut Scene, shape: MeshData, material: Material, transform: Affine3A) -> InstanceId {
    let (mesh, material) = (scene.add_mesh(Mesh::new(shape).unwrap()), scene.add_material(material).unwrap());
    scene.add_instance(Instance::new(mesh, material, transform)).unwrap()
}

/// Replaces an instance with an edited copy.
pub fn edit_instance(scene: &mut Scene, id: InstanceId, edit: impl FnOnce(&mut Instance)) {
    let mut instance = *scene.instance(id).unwrap();
    edit(&mut instance);
    scene.replace_instance(id, instance).unwrap();
}

/// A square that faces +Z.
pub fn square(side: f32) -> MeshData {
    shapes::plane(Vec2::splat(side)).transformed(&Affine3A::from_rotation_x(std::f32::consts::FRAC_PI_2))
}

/// A dielectric of roughness 1, which still has its specular lobe.
pub fn rough(color: Vec3) -> Material {
    Material::pbr(color, 0.0, 1.0)
}

/// A Lambertian surface: it has no specular lobe.
pub fn matte(color: Vec3) -> Material {
    rough(color).with(|it| it.layers.specular = 0.0)
}

/// Fails unless every channel is within `tolerance`.
#[track_caller]
pub fn assert_close(found: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, tolerance), "{found} is not {expected}");
}

/// A translation.
pub fn at(x: f32, y: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::new(x, y, z))
}

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;
