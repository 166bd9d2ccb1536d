//! The quay, the islands, the lake's bed and the distance.

use lavis::{
    Result,
    glam::{Affine3A, Vec2, Vec3},
    scene::{Material, Scene, shapes},
};

use super::palette::*;
use crate::kit::{Model, at, ball, chance, faceted, place_backdrop, scaled, srgb, turned};

/// The height of the street above the water.
pub const QUAY: f32 = 1.3;
/// The height of the upper town.
pub const TERRACE: f32 = 4.2;
const BED: f32 = -3.0;

pub fn place_land(scene: &mut Scene) -> Result<()> {
    quay().place(scene, Affine3A::IDENTITY)?;
    jetty().place(scene, at(-11.0, 0.0, 3.0))?;
    island([7.5, 2.3, 7.0], 1).place(scene, at(18.0, 0.0, -3.0))?;
    island([2.6, 0.7, 2.0], 2).place(scene, at(-7.5, 0.0, 19.0))?;
    island([16.0, 6.0, 12.0], 3).place(scene, at(-26.0, 0.0, -15.0))?;
    place_backdrop(scene, shapes::plane(Vec2::splat(900.0)), Material::toon(srgb(SAND)), at(0.0, BED, 0.0))?;
    place_backdrop(scene, distance().0, Material::unlit(Vec3::ONE), Affine3A::IDENTITY)
}

fn quay() -> Model {
    let mut quay = Model::default();
    quay.block([26.0, QUAY - BED - 0.25, 19.0], STONE, at(-9.0, BED, -6.5));
    quay.block([26.3, 0.25, 19.3], PALE_STONE, at(-9.0, QUAY - 0.25, -6.5));
    quay.block([22.0, TERRACE, 9.0], STONE, at(-10.0, 0.0, -11.4));
    for stone in 0..44 {
        let spot = at(-21.3 + 24.6 * chance(stone), 0.1 + 0.3 * (stone % 3) as f32, 3.0);
        quay.block(
            [0.5 + 0.4 * chance(stone + 99), 0.24, 0.03],
            [DARK_STONE, PALE_STONE][stone as usize % 2],
            spot,
        );
    }
    for step in 0..6 {
        let top = QUAY - 0.25 * (step + 1) as f32;
        quay.block([0.5, top - BED, 1.2], PALE_STONE, at(-3.0 - 0.5 * step as f32, BED, 3.6));
    }
    quay
}

fn jetty() -> Model {
    let mut jetty = Model::default();
    for plank in 0..10 {
        jetty.block([2.0, 0.12, 0.5], WOOD, at(0.0, 0.7, 0.3 + 0.55 * plank as f32));
    }
    for (x, z) in [(-1.0, 2.6), (1.0, 2.6), (-1.0, 5.3), (1.0, 5.3)] {
        jetty.post(0.13, 1.3 - BED, BARK, at(x, BED, z));
    }
    jetty
}

/// A grassy mound of this half size, on a shelving beach with rocks.
fn island([x, height, z]: [f32; 3], seed: u32) -> Model {
    let mut island = Model::default();
    island.add(shapes::sphere(1.0), GRASS, scaled(x, height, z));
    island.add(
        shapes::cone(1.0, 1.0, 48),
        SAND,
        at(0.0, -1.3, 0.0) * scaled(x + 7.0, 3.4 + 0.36 * x, z + 7.0),
    );
    for rock in 0..14 {
        let [bearing, girth] = [0, 1].map(|n| chance(seed * 64 + rock * 2 + n));
        let (shore, size) =
            (Vec2::from_angle(bearing * std::f32::consts::TAU) * Vec2::new(x, z), 0.3 + 0.6 * girth * girth);
        let shape = at(shore.x, 0.1, shore.y) * turned(girth * 900.0) * scaled(size * 1.3, size, size);
        island.add(boulder(), ROCK, shape);
    }
    island
}

fn boulder() -> lavis::scene::MeshData {
    let mut boulder = shapes::cylinder(1.0, 1.6, 5);
    boulder.positions.iter_mut().filter(|point| point.y > 0.0).for_each(|point| {
        *point = Vec3::new(point.x * 0.55 + 0.1, point.y + point.x * 0.15, point.z * 0.55);
    });
    faceted(boulder)
}

/// Rings of hills that pale with distance, and clouds: flat color, as a painted backcloth has it.
fn distance() -> Model {
    let mut distance = Model::default();
    for (ring, color) in (0..).zip(HILLS) {
        let (reach, tallest) = (190.0 + 90.0 * ring as f32, 7.0 + 12.0 * ring as f32);
        for hill in 0..18 {
            let height = tallest * (0.5 + 0.7 * chance(ring * 32 + hill));
            let spot = turned(20.0 * hill as f32 + 7.0 * ring as f32) * at(0.0, -height, -reach);
            distance.add(shapes::sphere(1.0), color, spot * scaled(reach * 0.27, height * 2.0, 25.0));
        }
    }
    for (bearing, height, size) in [
        (-8.0, 78.0, 13.0),
        (7.0, 100.0, 9.0),
        (33.0, 92.0, 14.0),
        (100.0, 90.0, 15.0),
        (190.0, 80.0, 14.0),
        (280.0, 95.0, 16.0),
    ] {
        let spot = turned(bearing) * at(0.0, height, -480.0) * scaled(size, size, size * 0.3);
        for (x, radius) in [(-2.3, 0.55), (-1.3, 1.0), (0.0, 1.45), (1.4, 0.95), (2.4, 0.6), (3.1, 0.35)] {
            let mut puff = ball();
            puff.positions.iter_mut().for_each(|point| point.y = point.y.max(-0.3) + 0.3);
            distance.add(puff, WHITE, spot * at(x, 0.0, 0.0) * scaled(radius, radius, radius));
        }
    }
    distance
}
