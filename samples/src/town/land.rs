//! The quay, the islands and the distance.

use lavis::{
    Result,
    glam::{Affine3A, Vec2, Vec3},
    scene::{Inking, Material, MeshData, Scene, shapes},
};

use super::palette::*;
use crate::kit::{Model, at, faceted, place_backdrop, random, scaled, turned};

/// The height of the street above the water.
pub const QUAY: f32 = 1.3;
/// The height of the upper town.
pub const TERRACE: f32 = 4.2;
const BED: f32 = -3.0;

pub fn place_land(scene: &mut Scene) -> Result<()> {
    quay().place(scene, Affine3A::IDENTITY)?;
    jetty().place(scene, at(-11.0, 0.0, 3.0))?;
    island([7.5, 2.3, 7.0], 1).place(scene, at(18.0, 0.0, -3.0))?;
    island([2.6, 0.9, 2.0], 2).place(scene, at(-2.4, 0.0, 31.5) * scaled(0.7, 0.7, 0.7))?;
    island([16.0, 6.0, 12.0], 3).place(scene, at(-26.0, 0.0, -15.0))?;
    // Apart, so that those out of sight are culled.
    let paint = Material::unlit(Vec3::ONE).with(|paint| paint.ink.method = Inking::Never);
    hills()
        .chain(clouds())
        .try_for_each(|far| place_backdrop(scene, far.0, paint.clone(), Affine3A::IDENTITY))
}

fn quay() -> Model {
    let mut quay = Model::default();
    quay.block([26.0, QUAY - BED - 0.25, 19.0], STONE, at(-9.0, BED, -6.5));
    quay.block([26.3, 0.25, 19.3], PALE_STONE, at(-9.0, QUAY - 0.25, -6.5));
    quay.block([22.0, TERRACE, 9.0], STONE, at(-10.0, 0.0, -11.4));
    for stone in 0..44 {
        let spot = at(-21.3 + 24.6 * random(stone), 0.1 + 0.3 * (stone % 3) as f32, 3.0);
        quay.block(
            [0.5 + 0.4 * random(stone + 99), 0.24, 0.03],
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
        let [bearing, girth] = [0, 1].map(|n| random(seed * 64 + rock * 2 + n));
        let (shore, size) =
            (Vec2::from_angle(bearing * std::f32::consts::TAU) * Vec2::new(x, z), 0.3 + 0.6 * girth * girth);
        let shape = at(shore.x, 0.1, shore.y) * turned(girth * 900.0) * scaled(size * 1.3, size, size);
        island.add(boulder(), ROCK, shape);
    }
    island
}

fn boulder() -> MeshData {
    let mut boulder = shapes::cylinder(1.0, 1.6, 5);
    boulder.positions.iter_mut().filter(|point| point.y > 0.0).for_each(|point| {
        *point = Vec3::new(point.x * 0.55 + 0.1, point.y + point.x * 0.15, point.z * 0.55);
    });
    faceted(boulder)
}

/// Ranges that pale with distance, in flat color, as a painted backcloth has them.
fn hills() -> impl Iterator<Item = Model> {
    const STEPS: u32 = 360;
    (0..).zip(HILLS).map(|(range, color)| {
        let (reach, tallest) = (190.0 + 80.0 * range as f32, [5.0, 15.0, 32.0, 58.0][range as usize]);
        let corners = (0..=STEPS).flat_map(|step| {
            let bearing = step as f32 / STEPS as f32 * std::f32::consts::TAU;
            let wave = |crests: u32| (crests as f32 * bearing + 6.3 * random(range * 64 + crests)).sin();
            // The far ranges come to points.
            let peaks = if range < 2 { 0.5 * wave(17 - 4 * range) } else { 0.6 - wave(8 - range).abs() };
            let height = tallest * (0.62 + 0.4 * peaks + 0.14 * wave(5) + 0.05 * wave(37) + 0.02 * wave(71));
            [BED, height].map(|y| Vec3::new(bearing.cos() * reach, y, bearing.sin() * reach))
        });
        let indices = (0..STEPS).flat_map(|step| [0, 2, 1, 1, 2, 3].map(|corner| 2 * step + corner));
        let mut hills = Model::default();
        hills.add(faceted(MeshData::new(corners.collect(), indices.collect())), color, Affine3A::IDENTITY);
        hills
    })
}

/// Each is a row of puffs on a flat base, with a shaded belly.
fn clouds() -> impl Iterator<Item = Model> {
    const PUFFS: [(f32, f32); 7] =
        [(-3.1, 0.35), (-2.3, 0.65), (-1.3, 1.05), (0.0, 1.5), (1.4, 0.95), (2.4, 0.62), (3.2, 0.35)];
    let skyward = [(-9.0, 92.0, 12.0), (7.5, 104.0, 7.0), (1.0, 62.0, 8.0), (34.0, 84.0, 15.0)];
    let behind = [(100.0, 90.0, 15.0), (190.0, 80.0, 14.0), (280.0, 95.0, 16.0)];
    skyward.into_iter().chain(behind).map(|(bearing, height, size)| {
        let spot = turned(bearing) * at(0.0, height, -480.0) * scaled(size, size, size * 0.05);
        let (mut cloud, mut puff) = (Model::default(), shapes::cylinder(1.0, 1.0, 32));
        puff = puff.transformed(&Affine3A::from_rotation_x(90f32.to_radians()));
        puff.positions.iter_mut().for_each(|point| point.y = point.y.max(-0.3) + 0.3);
        for (x, radius) in PUFFS {
            let size = scaled(radius, radius, 1.0);
            cloud.add(puff.clone(), WHITE, spot * at(x, 0.0, 0.0) * size);
            cloud.add(
                puff.clone(),
                CLOUD_SHADE,
                spot * at(0.8 * x + 0.5, 0.0, 1.0) * size * scaled(0.9, 0.3, 1.0),
            );
        }
        cloud
    })
}
