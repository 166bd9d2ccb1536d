//! The scene of `custom-lighting`: plain shapes and two lamps on a terrace in the sea, under a low sun.

use lavis::{
    Result,
    glam::{Affine3A, Vec2, Vec3},
    scene::{Camera, Light, Material, Scene, shapes},
    settings::{Antialiasing, Settings, SkySun},
};

use crate::kit::{at, emissive, place, place_backdrop, srgb, turned};

pub fn make() -> Result<(Scene, Camera, Settings)> {
    let mut scene = Scene::new();
    let sea = Material::water(|water| {
        (water.waves, water.wave_size, water.distortion) = (Some(0.12), Some(9.0), Some(0.12));
        (water.foam, water.glitter, water.reflectance) = (Some(0.0), Some(0.0), Some(0.15));
    });
    place_backdrop(&mut scene, shapes::plane(Vec2::splat(4000.0)), sea, Affine3A::IDENTITY)?;

    let upright = Affine3A::from_rotation_x(90f32.to_radians());
    for (shape, color, roughness, transform) in [
        (shapes::cylinder(3.5, 1.0, 96), 0xd0c8c0, 1.0, at(0.0, -0.2, 0.0)),
        (shapes::sphere(0.9), 0xf0e8e0, 0.2, at(-0.1, 1.2, 0.8)),
        (shapes::torus(0.95, 0.28), 0xf08060, 0.2, at(-1.6, 1.53, -1.1) * turned(-24.0) * upright),
        (shapes::cone(0.7, 2.4, 64), 0x70c0b8, 0.4, at(1.7, 1.5, -1.7)),
    ] {
        place(&mut scene, shape, Material::pbr(srgb(color), 0.0, roughness), transform)?;
    }
    for (x, z, color) in [(1.5, 2.3, 0xff3080), (-2.1, 1.4, 0x0090ff)] {
        let bulb = emissive(srgb(color) * 3.0);
        place_backdrop(&mut scene, shapes::sphere(0.14), bulb, at(x, 0.8, z))?;
        scene.add_light(Light::point(Vec3::new(x, 0.8, z), srgb(color), 2.6).with_range(3.0))?;
    }

    let mut settings = Settings::default();
    (settings.env.sun, settings.env.sun_elevation, settings.env.sun_azimuth) = (SkySun::On, 29.0, -68.0);
    (settings.shadows.size, settings.shadows.cascades, settings.shadows.lamp_size) = (1024, 2, 128);
    (settings.outline.enabled, settings.outline.color) = (true, [0.02, 0.01, 0.06, 1.0]);
    (settings.outline.width, settings.aa) = (1.2, Antialiasing::Ssaa);
    let camera = Camera::looking_at(Vec3::new(0.0, 3.2, 10.0), Vec3::new(0.0, 0.7, 0.0));
    Ok((scene, camera.with_fov(34f32.to_radians()), settings))
}
