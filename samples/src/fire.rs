//! A wood fire: flames, smoke, sparks, heat and light.

use lavis::{
    Result,
    glam::{Affine3A, Vec3, Vec4},
    scene::{Emitter, Heat, Light, LightId, ParticleBlend, ParticleShading, Scene},
};

use crate::kit::{Model, at, ball, faceted, random, scaled, srgb, tilted, turned};

/// Lights a fire whose flames are about `size` wide, and returns its lamp.
pub fn light_fire(scene: &mut Scene, foot: Vec3, size: f32) -> Result<LightId> {
    hearth().place(scene, Affine3A::from_translation(foot) * scaled(size, size, size))?;
    let above = |height: f32| foot + Vec3::Y * height * size;
    let rising = |height: f32, rate: f32, lifetime: f32, lift: f32, drag: f32| {
        Emitter::new(above(height), rate, lifetime).with(|it| {
            (it.gravity, it.drag, it.variety) = (Vec3::Y * lift * size, drag, 0.5);
            it.extent = Vec3::new(0.42, 0.1, 0.42) * size;
        })
    };
    scene.add_emitter(rising(0.25, 260.0, 0.9, 5.5, 1.6).with(|flames| {
        (flames.turbulence, flames.eddy_size) = (0.9 * size, 1.3 * size);
        (flames.radii, flames.streak, flames.raggedness) = ([0.3 * size, 0.04 * size], 0.2, 0.6);
        flames.colors = [
            Vec4::new(1.0, 0.5, 0.04, 0.0),
            Vec4::new(1.0, 0.36, 0.015, 0.55),
            Vec4::new(1.1, 0.18, 0.005, 0.6),
            Vec4::new(1.0, 0.06, 0.01, 0.2),
        ];
    }))?;
    scene.add_emitter(rising(1.4, 14.0, 6.0, 1.4, 1.0).with(|smoke| {
        (smoke.shading, smoke.blend) = (ParticleShading::Lit, ParticleBlend::Sorted);
        (smoke.turbulence, smoke.eddy_size, smoke.seed) = (0.5 * size, 4.0 * size, 1);
        (smoke.radii, smoke.raggedness) = ([0.5 * size, 2.2 * size], 1.0);
        smoke.colors = [0.0, 0.35, 0.2, 0.0].map(|opacity| Vec3::splat(0.5).extend(opacity));
    }))?;
    scene.add_emitter(rising(0.6, 60.0, 3.0, 3.5, 1.5).with(|sparks| {
        (sparks.velocity, sparks.spread) = (Vec3::Y * 2.5 * size, 1.6 * size);
        (sparks.turbulence, sparks.eddy_size, sparks.seed) = (2.2 * size, 2.5 * size, 2);
        (sparks.radii, sparks.streak) = ([0.014 * size, 0.008 * size], 0.05);
        sparks.colors = cooling(10.0);
    }))?;

    let mut heat = Heat::new(above(2.0), Vec3::new(0.9, 2.0, 0.9) * size);
    heat.bend = 0.008;
    scene.add_heat(heat)?;
    Ok(scene
        .add_light(Light::point(above(1.0), srgb(0xff9a4a), 16.0 * size * size).with_range(11.0 * size))?)
}

/// The colors of a spark, from yellow heat to dark.
pub fn cooling(radiance: f32) -> [Vec4; 4] {
    [(0xffd9a0, 1.0), (0xffa850, 0.8), (0xff7426, 0.5), (0xe03a10, 0.0)]
        .map(|(color, opacity)| (srgb(color) * radiance).extend(opacity))
}

fn hearth() -> Model {
    let mut hearth = Model::default();
    for stone in 0..11 {
        let girth = 0.15 + 0.07 * random(stone);
        let spot = turned(stone as f32 * 360.0 / 11.0) * at(0.78, 0.05, 0.0);
        hearth.add(faceted(ball()), 0x8a8690, spot * scaled(girth, 0.8 * girth, 1.2 * girth));
    }
    for log in 0..6 {
        hearth.post(
            0.07,
            0.85,
            0x3c2820,
            turned(60.0 * log as f32 + 15.0) * at(0.52, 0.0, 0.0) * tilted(36.0),
        );
    }
    hearth
}
