//! The small scene that the lessons on embedding draw.

use lavis::{
    Result,
    glam::{Vec2, Vec3},
    scene::{Camera, Material, Scene, shapes},
    settings::{Quality, Settings},
};

use crate::kit::{at, place, place_backdrop, srgb, turned};

pub fn make() -> Result<(Scene, Camera, Settings)> {
    let mut scene = Scene::new();
    let matte = |hex| Material::pbr(srgb(hex), 0.0, 0.6);
    place_backdrop(&mut scene, shapes::plane(Vec2::splat(400.0)), matte(0xb8b2a6), at(0.0, 0.0, 0.0))?;
    place(&mut scene, shapes::cylinder(0.5, 1.4, 48), matte(0x2f6f8f), at(0.0, 0.7, 0.0))?;
    place(&mut scene, shapes::sphere(0.5), Material::pbr(srgb(0xf0e6d8), 1.0, 0.15), at(0.0, 1.9, 0.0))?;
    place(&mut scene, shapes::cuboid(Vec3::splat(0.7)), matte(0xc8503c), at(1.3, 0.35, 1.1) * turned(25.0))?;
    place(&mut scene, shapes::sphere(0.35), matte(0x6f9a4e), at(-1.3, 0.35, 0.9))?;
    let mut settings = Settings::default();
    settings.set_quality(Quality::Low);
    // Drivers may filter anisotropically as they like, and these pictures test them.
    settings.anisotropy = Some(1);
    Ok((scene, Camera::looking_at(Vec3::new(0.8, 2.2, 6.0), Vec3::new(0.0, 1.15, 0.0)), settings))
}
