//! Three kinds of particle on a quay at dusk: toon steam, a fountain of sparks, and a fire under lit smoke.

use lavis::{
    Result,
    glam::{Affine3A, Vec3},
    scene::{Camera, Emitter, Light, ParticleBlend, ParticleShading, shapes},
    settings::{Background, EnvironmentSource},
};

use crate::{
    Made,
    fire::{cooling, light_fire},
    kit::{Model, at, ball, scaled, srgb, tilted, turned},
};

const FLOOR: f32 = 0.3;

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(0.0, 2.8, 16.0), Vec3::new(0.0, 2.5, 0.0));
    let mut made = Made { camera: camera.with_fov(31f32.to_radians()), ..Made::default() };
    let scene = &mut made.scene;
    let mut quay = Model::default();
    quay.add(shapes::cylinder(1.0, 1.0, 64), 0x9a93a0, at(0.0, FLOOR - 0.5, 0.0) * scaled(7.0, 1.0, 3.2));
    quay.add(shapes::cone(0.3, 0.7, 24), 0xc8443a, at(0.0, FLOOR + 0.35, 0.0));
    quay.place(scene, Affine3A::IDENTITY)?;

    let stand = at(-4.7, FLOOR, 0.0) * turned(-15.0);
    kettle().place(scene, stand)?;
    let spout = stand.transform_point3(Vec3::new(1.15, 1.35, 0.0));
    scene.add_emitter(Emitter::new(spout, 16.0, 3.6).with(|steam| {
        (steam.shading, steam.blend) = (ParticleShading::Toon, ParticleBlend::Sorted);
        (steam.velocity, steam.spread, steam.variety) = (Vec3::new(1.6, 1.8, 0.0), 0.35, 0.45);
        (steam.gravity, steam.drag, steam.turbulence, steam.eddy_size) = (Vec3::Y * 1.5, 1.3, 0.45, 2.5);
        (steam.radii, steam.raggedness, steam.softness) = ([0.05, 1.15], 0.3, 0.0);
        steam.colors = [1.0, 1.0, 0.8, 0.0].map(|size| Vec3::ONE.extend(size));
    }))?;

    let nozzle = Vec3::Y * (FLOOR + 0.7);
    scene.add_emitter(Emitter::new(nozzle, 5000.0, 3.2).with(|sparks| {
        (sparks.velocity, sparks.spread, sparks.variety, sparks.drag) = (Vec3::Y * 9.0, 2.4, 0.7, 0.45);
        (sparks.ground, sparks.bounce, sparks.friction) = (Some(FLOOR + 0.03), 0.42, 0.3);
        (sparks.radii, sparks.streak, sparks.colors) = ([0.004; 2], 0.035, cooling(7.0));
    }))?;
    let mut glare = Light::point(nozzle + Vec3::Y * 1.4, srgb(0xffc07a), 16.0).with_range(10.0);
    glare.casts_shadows = false;
    scene.add_light(glare)?;

    light_fire(scene, Vec3::new(4.7, FLOOR, 0.0), 1.0)?;
    scene.add_light(Light::directional(Vec3::new(0.6, -0.7, -0.4), srgb(0x9db8ff), 1.3))?;

    let settings = &mut made.settings;
    settings.env.source = EnvironmentSource::Uniform([0.05, 0.06, 0.13]);
    settings.background = Background::Color([0.008, 0.012, 0.04]);
    settings.particles.wind = [-0.35, 0.0, 0.0];
    settings.reflections.mirror = Some(0.0);
    Ok(made)
}

fn kettle() -> Model {
    const ENAMEL: u32 = 0x4ab0a6;
    const BRASS: u32 = 0xf3bd55;
    let mut kettle = Model::default();
    kettle.add(shapes::sphere(1.0), ENAMEL, at(0.0, 0.55, 0.0) * scaled(0.8, 0.62, 0.8));
    kettle.post(0.55, 0.12, BRASS, Affine3A::IDENTITY);
    kettle.add(shapes::torus(0.36, 0.04), BRASS, at(0.0, 1.11, 0.0));
    kettle.add(ball(), BRASS, at(0.0, 1.24, 0.0) * scaled(0.1, 0.1, 0.1));
    kettle.add(shapes::cone(0.24, 1.1, 16), ENAMEL, at(0.84, 0.93, 0.0) * tilted(-36.0));
    kettle.add(shapes::torus(0.58, 0.05), BRASS, at(0.0, 1.15, 0.0) * turned(90.0) * tilted(90.0));
    kettle
}
