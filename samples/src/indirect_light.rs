//! Global illumination and reflections: a room with a red and a green wall, which color what stands between them, over a polished floor.

use lavis::{
    Result,
    glam::Vec3,
    scene::{Camera, Light, Material, shapes},
    settings::{Background, EnvironmentSource},
};

use crate::{
    Made,
    kit::{at, place, turned},
};

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(0.0, 1.7, 6.6), Vec3::new(0.0, 1.35, 0.0)).with_fov(0.62);
    let mut made = Made { camera, ..Made::default() };
    let matte = |color: [f32; 3]| Material::pbr(color.into(), 0.0, 0.9);
    let (white, cuboid) = ([0.8; 3], |size: [f32; 3]| shapes::cuboid(size.into()));
    let things = [
        (cuboid([5.2, 0.1, 4.0]), Material::pbr(white.into(), 0.0, 0.12), at(0.0, -0.05, 0.0)),
        (cuboid([5.2, 0.1, 4.0]), matte(white), at(0.0, 3.05, 0.0)),
        (cuboid([5.2, 3.2, 0.1]), matte(white), at(0.0, 1.5, -2.05)),
        (cuboid([0.1, 3.0, 4.0]), matte([0.8, 0.05, 0.04]), at(-2.55, 1.5, 0.0)),
        (cuboid([0.1, 3.0, 4.0]), matte([0.08, 0.6, 0.12]), at(2.55, 1.5, 0.0)),
        (cuboid([1.0, 1.9, 1.0]), matte(white), at(-1.25, 0.95, -0.8) * turned(28.0)),
        (shapes::sphere(0.62), matte(white), at(1.55, 0.62, -0.2)),
        (shapes::sphere(0.4), Material::pbr(Vec3::new(1.0, 0.77, 0.34), 1.0, 0.25), at(0.0, 0.4, 0.5)),
    ];
    for (shape, material, transform) in things {
        place(&mut made.scene, shape, material, transform)?;
    }
    // It shines down, so the ceiling gets only indirect light.
    let lamp =
        Light::spot(Vec3::new(0.0, 2.9, 0.6), Vec3::NEG_Y, Vec3::new(1.0, 0.93, 0.82), 17.0, [1.1, 1.55]);
    made.scene.add_light(lamp)?;

    let settings = &mut made.settings;
    settings.env.source = EnvironmentSource::Uniform([0.05; 3]);
    settings.background = Background::Color([0.0; 3]);
    (settings.gi.enabled, settings.ssr.enabled) = (true, true);
    (settings.shadows.soft, settings.shadows.lamp_radius) = (true, 0.12);
    Ok(made)
}
