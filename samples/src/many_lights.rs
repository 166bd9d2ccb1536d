//! Clustered lighting: ten thousand lamps among standing stones.

use lavis::{
    Result,
    glam::{Affine3A, Vec2, Vec3},
    scene::{Camera, Instance, Light, Material, Mesh, shapes},
    settings::{Background, EnvironmentSource},
};

use crate::{
    Made,
    kit::{at, emissive, place_backdrop, random, scaled, srgb, turned},
};

const LAMPS: u32 = 10_000;
const STONES: u32 = 700;
const FIELD_RADIUS: f32 = 45.0;
const COLORS: [u32; 6] = [0xff4f3a, 0xff9a3c, 0xffd98a, 0x46e0c0, 0x3f8cff, 0xb565ff];

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(0.0, 7.0, 36.0), Vec3::new(0.0, 0.0, 17.0)).with_fov(0.8);
    let mut made = Made { camera, ..Made::default() };
    let scene = &mut made.scene;
    let ground = Material::pbr(Vec3::splat(0.5), 0.0, 0.45);
    place_backdrop(scene, shapes::plane(Vec2::splat(4.0 * FIELD_RADIUS)), ground, Affine3A::IDENTITY)?;

    let block = scene.add_mesh(Mesh::new(shapes::cuboid(Vec3::ONE))?);
    let stone = scene.add_material(Material::pbr(Vec3::splat(0.7), 0.0, 0.6))?;
    for number in 0..STONES {
        let (spot, height) = (sunflower(number, STONES), 0.5 + 2.0 * random(number).powi(3));
        let transform =
            at(spot.x, height / 2.0, spot.y) * turned(137.5 * number as f32) * scaled(0.6, height, 0.6);
        scene.add_instance(Instance::new(block, stone, transform))?;
    }

    let mut bulbs = Vec::new();
    for color in COLORS.map(srgb) {
        let glowing = emissive(color * 6.0);
        bulbs.push((color, scene.add_material(glowing)?));
    }
    for number in 0..LAMPS {
        // The colors wind outward in a spiral.
        let spot = sunflower(number, LAMPS);
        let turns = spot.length() / 22.0 + spot.to_angle() / std::f32::consts::PI + 0.15 * random(number);
        let (color, bulb) = bulbs[(turns.rem_euclid(1.0) * 6.0) as usize % 6];
        let position = at(spot.x, 0.2 + 0.4 * random(number + LAMPS), spot.y);
        let mut bulb = Instance::new(block, bulb, position * scaled(0.04, 0.04, 0.04));
        bulb.casts_shadows = false;
        scene.add_instance(bulb)?;
        scene.add_light(Light::point(position.translation.into(), color, 0.4).with_range(1.2))?;
    }

    let settings = &mut made.settings;
    settings.env.source = EnvironmentSource::Uniform([0.004, 0.006, 0.014]);
    (settings.background, settings.shadows.lamps) = (Background::Env, 0);
    Ok(made)
}

/// One of `count` points that cover the field evenly.
fn sunflower(number: u32, count: u32) -> Vec2 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    Vec2::from_angle(number as f32 * GOLDEN_ANGLE)
        * FIELD_RADIUS
        * ((number as f32 + 0.5) / count as f32).sqrt()
}
