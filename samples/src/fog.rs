//! Volumetric fog and light shafts in a flooded hall. The sun slants through its windows, and mist lies on the water.

use lavis::{
    Result,
    glam::{Affine3A, Vec2, Vec3},
    scene::{Camera, Light, Material, shapes},
    settings::EnvironmentSource,
};

use crate::{
    Made,
    kit::{Model, at, ball, place, prism, scaled, srgb, turned},
    town::props::boat,
};

const STONE: u32 = 0xb9b2a4;
const DARK_STONE: u32 = 0x8b867f;
const BAYS: u16 = 7;
const BAY: f32 = 4.4;
const HALF_WIDTH: f32 = 6.0;
const HEIGHT: f32 = 13.0;

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(4.0, 1.6, -5.6), Vec3::new(-5.0, 3.7, -17.5));
    let mut made = Made { camera: camera.with_fov(56f32.to_radians()), ..Made::default() };
    let (scene, matte) = (&mut made.scene, Material::pbr(Vec3::ONE, 0.0, 0.9));
    place(scene, hall().0, matte.clone(), Affine3A::IDENTITY)?;
    place(scene, boat(0xb8402f).0, matte, at(-0.4, 0.0, -14.2) * turned(195.0) * scaled(0.8, 0.8, 0.8))?;
    scene.add_light(Light::directional(Vec3::new(0.72, -0.56, 0.4), srgb(0xffdfae), 30.0))?;

    let flame = srgb(0xff9a48);
    for bay in [4.0, 5.0, 6.0] {
        let spot = at(HALF_WIDTH - 1.6, 3.0, -BAY * bay);
        place(scene, ball(), Material::unlit(flame * 14.0), spot * scaled(0.09, 0.13, 0.09))?;
        let mut lamp = Light::point(spot.translation.into(), flame, 7.0).with_range(9.0);
        lamp.casts_shadows = false;
        scene.add_light(lamp)?;
    }

    let settings = &mut made.settings;
    settings.env.source = EnvironmentSource::Uniform([0.08, 0.14, 0.2]);
    let water = &mut settings.water;
    (water.level, water.scale, water.color) = (Some(0.0), Some(1.0), [0.004, 0.03, 0.04]);
    (water.reflectance, water.waves, water.distortion, water.foam) = (0.45, 0.08, 0.1, 0.0);
    let fog = &mut settings.fog;
    (fog.enabled, fog.density, fog.rows) = (true, Some(0.013), 135);
    fog.anisotropy = 0.3;
    (fog.mist_density, fog.mist_level, fog.mist_falloff) = (0.035, Some(0.0), Some(0.5));
    Ok(made)
}

fn hall() -> Model {
    let (mut hall, length) = (Model::default(), BAY * f32::from(BAYS));
    let middle = at(0.0, 0.0, -length / 2.0);
    hall.block([2.0 * HALF_WIDTH + 2.0, 1.0, length + 2.0], DARK_STONE, middle * at(0.0, HEIGHT, 0.0));
    hall.block([1.0, HEIGHT + 1.0, length + 2.0], DARK_STONE, middle * at(HALF_WIDTH + 0.5, -1.0, 0.0));
    for x in [-4.0, 0.0, 4.0] {
        window_wall(&mut hall, at(x, 0.0, -length));
    }
    for z in (0..BAYS).map(|bay| -BAY * f32::from(bay)) {
        window_wall(&mut hall, at(-HALF_WIDTH, 0.0, z - BAY / 2.0) * turned(90.0));
        arch(&mut hall, 2.0 * HALF_WIDTH - 2.0, HEIGHT - 7.0, 0.6, at(0.0, 7.0, z));
        for foot in [-1.0, 1.0].map(|side| at(side * (HALF_WIDTH - 0.6), -0.5, z)) {
            hall.block([1.4, 1.0, 1.4], DARK_STONE, foot);
            hall.post(0.5, 7.5, STONE, foot);
            hall.add(shapes::torus(0.52, 0.12), STONE, foot * at(0.0, 1.1, 0.0));
            hall.block([1.3, 0.35, 1.3], STONE, foot * at(0.0, 7.2, 0.0));
        }
    }
    hall
}

/// One bay of a wall, with two tall windows.
fn window_wall(hall: &mut Model, foot: Affine3A) {
    const SILL: f32 = 3.6;
    const SPRING: f32 = 8.0;
    hall.block([BAY, SILL + 1.0, 0.3], DARK_STONE, foot * at(0.0, -1.0, 0.0));
    hall.block([0.3, HEIGHT, 0.3], STONE, foot);
    for side in [-1.0, 1.0] {
        hall.block([1.3, HEIGHT, 0.3], DARK_STONE, foot * at(side * 1.6, 0.0, 0.0));
        arch(hall, 0.8, HEIGHT - SPRING, 0.28, foot * at(side * 0.55, SPRING, 0.0));
    }
    hall.block([2.0, 0.3, 0.2], STONE, foot * at(0.0, 6.0, 0.0));
}

/// The masonry over a round opening, up to `height` above where it springs.
fn arch(hall: &mut Model, span: f32, height: f32, depth: f32, spring: Affine3A) {
    const STONES: u16 = 20;
    let point =
        |stone| Vec2::from_angle(std::f32::consts::PI * f32::from(stone) / f32::from(STONES)) * span / 2.0;
    for (right, left) in (0..STONES).map(|stone| (point(stone), point(stone + 1))) {
        hall.add(
            prism(&[left.into(), right.into(), [right.x, height], [left.x, height]], depth),
            STONE,
            spring,
        );
    }
}
