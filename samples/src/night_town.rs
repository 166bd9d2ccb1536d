//! The town at night, with post-processing and volumetrics together: lamps in the mist, a bonfire, and a boat under way.

use std::f32::consts::TAU;

use lavis::{
    Result,
    glam::{Affine3A, Quat, Vec3},
    scene::{
        Camera, Emitter, Inking, Light, Material, Rig, Scene, Shading,
        animation::{Binding, Channel, Clip, Interpolation, Node, Property, Target},
        shapes,
    },
    settings::EnvironmentSource,
};

use crate::{
    Made,
    fire::light_fire,
    kit::{ball, place, place_backdrop, scaled, srgb},
    town::{self, LAMPS, props},
};

const LAMPLIGHT: u32 = 0xffbe70;
/// The seconds in which the boat sails once round.
const LAP: f32 = 40.0;

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(8.0, 3.2, 50.0), Vec3::new(0.5, 3.4, 0.0));
    let mut made = Made { camera: camera.with_fov(34f32.to_radians()), ..Made::default() };
    let scene = &mut made.scene;
    let glass = Material::toon(Vec3::ZERO).with(|glass| glass.emissive = srgb(LAMPLIGHT) * 1.6);
    town::build(scene, &glass)?;
    dim_backcloth(scene)?;
    for foot in LAMPS {
        scene.add_light(lamp(Vec3::from(foot) + Vec3::Y * props::FLAME_HEIGHT, 22.0))?;
    }
    hang_moon_and_stars(scene)?;
    light_fire(scene, Vec3::new(-2.0, 0.58, 31.9), 0.7)?;
    scene.add_emitter(fireflies(Vec3::new(16.0, 2.5, 4.0)))?;
    launch_boat(scene, &mut made.rig)?;

    let settings = &mut made.settings;
    settings.env.source = EnvironmentSource::Uniform([0.022, 0.034, 0.08]);
    settings.toon.bands = vec![[0.05, 0.55], [0.35, 1.0]];
    settings.outline.enabled = true;
    settings.outline.color = [0.002, 0.002, 0.008, 0.6];
    let water = &mut settings.water;
    (water.level, water.scale, water.color) = (Some(0.0), Some(1.0), [0.01, 0.05, 0.1]);
    water.glitter = 0.35;
    (water.reflectance, water.waves, water.distortion, water.foam) = (0.45, 0.15, 0.25, 0.0);
    (settings.glow.enabled, settings.glow.bulb) = (true, 0.35);
    settings.motion_blur.enabled = true;
    settings.particles.wind = [0.5, 0.0, 0.0];
    let fog = &mut settings.fog;
    (fog.enabled, fog.density) = (true, Some(0.004));
    (fog.mist_density, fog.mist_level, fog.mist_falloff) = (0.03, Some(0.0), Some(1.0));
    Ok(made)
}

fn hang_moon_and_stars(scene: &mut Scene) -> Result<()> {
    let (toward, light) = (Vec3::new(0.02, 0.2, -1.0), srgb(0xa8c0ff));
    scene.add_light(Light::directional(-toward, light, 0.22))?;
    let moon = Material::toon(Vec3::ZERO)
        .with(|it| (it.emissive, it.ink.method) = (srgb(0xfff4d8) * 9.0, Inking::Never));
    place_backdrop(scene, shapes::sphere(10.0), moon, Affine3A::from_translation(toward * 440.0))?;
    scene.add_emitter(Emitter::new(Vec3::new(-60.0, 130.0, -500.0), 30.0, 12.0).with(|stars| {
        (stars.extent, stars.gravity, stars.variety) = (Vec3::new(420.0, 90.0, 0.0), Vec3::ZERO, 0.7);
        stars.radii = [0.5; 2];
        stars.colors = [0.0, 1.0, 1.0, 0.0].map(|opacity| (light * 50.0).extend(opacity));
    }))?;
    Ok(())
}

/// The hills and clouds are painted for daylight.
fn dim_backcloth(scene: &mut Scene) -> Result<()> {
    let painted = scene.materials().filter(|(_, material)| material.shading == Shading::Unlit);
    for id in painted.map(|(id, _)| id).collect::<Vec<_>>() {
        scene.replace_material(id, Material::unlit(Vec3::new(0.035, 0.05, 0.12)))?;
    }
    Ok(())
}

/// It stands within its own glass, which would hide it if it cast shadows.
fn lamp(position: Vec3, candela: f32) -> Light {
    let mut lamp = Light::point(position, srgb(LAMPLIGHT), candela).with_range(14.0);
    lamp.casts_shadows = false;
    lamp
}

fn fireflies(middle: Vec3) -> Emitter {
    Emitter::new(middle, 8.0, 6.0).with(|it| {
        (it.extent, it.gravity, it.radii) = (Vec3::new(9.0, 2.0, 8.0), Vec3::ZERO, [0.04; 2]);
        (it.drag, it.turbulence, it.eddy_size, it.variety) = (2.0, 0.8, 3.0, 0.4);
        it.colors = [0.0, 1.0, 0.6, 0.0].map(|opacity| (srgb(0xd8ff70) * 5.0).extend(opacity));
    })
}

/// A boat with a lantern at its stern, which circles the lake and rocks.
fn launch_boat(scene: &mut Scene, rig: &mut Rig) -> Result<()> {
    let (hub, hull, lantern) = (0, 1, 2);
    rig.nodes = vec![
        Node::new(None, Vec3::new(12.0, 0.0, 13.0)),
        Node::new(Some(hub), Vec3::Z * 6.0),
        Node::new(Some(hull), Vec3::new(-1.5, 1.05, 0.55)),
    ];
    let (origin, bulb) = (Affine3A::IDENTITY, ball().transformed(&scaled(0.1, 0.13, 0.1)));
    let glass = Material::toon(Vec3::ZERO).with(|glass| glass.emissive = srgb(LAMPLIGHT) * 6.0);
    rig.bindings = vec![
        Binding::new(hull, Target::Instance(props::sailing_boat().place(scene, origin)?)),
        Binding::new(lantern, Target::Instance(place(scene, bulb, glass, origin)?)),
        Binding::new(lantern, Target::Light(scene.add_light(lamp(Vec3::ZERO, 5.0))?)),
    ];

    let turn = |node: usize, turned: fn(f32) -> Quat| {
        let phases = (0..=120u8).map(|key| f32::from(key) / 120.0);
        let times = phases.clone().map(|phase| phase * LAP).collect();
        let turns = phases.flat_map(|phase| turned(phase * TAU).to_array()).collect();
        Channel::new(node, Property::Rotation, Interpolation::Linear, times, turns)
    };
    let circling = turn(hub, Quat::from_rotation_y)?;
    let rocking = turn(hull, |angle| Quat::from_rotation_x(0.05 * (10.0 * angle).sin()))?;
    rig.clips.push(Clip::new("sail", vec![circling, rocking]));
    Ok(rig.pose(scene, Some(0), 0.0)?)
}
