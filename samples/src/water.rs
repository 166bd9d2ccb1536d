//! Water as a material on a flat mesh, over a beach that shelves away. `--style toon` bands and inks it.

use lavis::{
    Result,
    glam::{Affine3A, Vec2, Vec3},
    scene::{Camera, Light, Material, MeshData, shapes},
};

use crate::{
    Made,
    kit::{Model, at, ball, faceted, place, place_backdrop, random, scaled, srgb, tilted, turned},
};

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(0.0, 4.2, 13.0), Vec3::new(0.0, 0.3, 0.0));
    let mut made = Made { camera: camera.with_fov(42f32.to_radians()), ..Made::default() };
    let scene = &mut made.scene;

    let sea = Material::water(|water| (water.wave_size, water.glitter) = (Some(5.0), Some(0.4)));
    place_backdrop(scene, shapes::plane(Vec2::splat(4000.0)), sea, Affine3A::IDENTITY)?;
    scene.add_light(Light::directional(Vec3::new(-0.36, -0.5, 0.8), srgb(0xffecd0), 4.0))?;

    place(scene, beach(), Material::pbr(srgb(0xecd9ae), 0.0, 1.0), Affine3A::IDENTITY)?;
    place(scene, rocks().0, Material::pbr(Vec3::ONE, 0.0, 0.8), Affine3A::IDENTITY)?;
    place(scene, pier().0, Material::pbr(Vec3::ONE, 0.0, 0.7), at(-7.5, 0.0, 0.5) * turned(25.0))?;
    let buoy = Material::pbr(srgb(0xe8442c), 0.0, 0.3);
    place(scene, shapes::sphere(0.45), buoy, at(3.2, 0.12, 3.6))?;
    Ok(made)
}

/// The height of the sand, which falls away from a spit on the left.
fn ground(x: f32, z: f32) -> f32 {
    let out = Vec2::new(x + 10.0, (z - 4.0) * 0.7).length() + 0.7 * (z * 0.55).sin();
    0.75 - 0.1 * out - 0.003 * out * out + 0.03 * (x * 1.9 + (z * 1.3).sin()).sin()
}

fn beach() -> MeshData {
    const SIDE: u32 = 64;
    let corners = (0..SIDE * SIDE).map(|index| {
        let [x, z] = [index % SIDE, index / SIDE].map(|step| (step as f32 / SIDE as f32 - 0.5) * 56.0);
        Vec3::new(x, ground(x, z), z)
    });
    let cells = (0..SIDE * (SIDE - 1)).filter(|index| index % SIDE < SIDE - 1);
    let indices = cells.flat_map(|a| [a, a + SIDE, a + 1, a + 1, a + SIDE, a + SIDE + 1]);
    let mut beach = MeshData::new(corners.collect(), indices.collect());
    let normal =
        |&Vec3 { x, y, z }| Vec3::new(y - ground(x + 0.1, z), 0.1, y - ground(x, z + 0.1)).normalize();
    beach.normals = beach.positions.iter().map(normal).collect();
    beach
}

/// A few that stand out of the water, and pebbles under it.
fn rocks() -> Model {
    let pebbles =
        (0..40).map(|n| (12.0 * random(n) - 5.0, 9.0 * random(n + 50), 0.08 + 0.3 * random(n + 99).powi(3)));
    let boulders =
        [(-6.5, -7.0, 2.6), (-3.6, -8.0, 1.7), (-1.6, 4.6, 0.75), (-2.6, 5.3, 0.45), (7.5, -4.0, 3.0)];
    let mut rocks = Model::default();
    for (seed, (x, z, size)) in (0..).zip(boulders.into_iter().chain(pebbles)) {
        let mut rock = ball();
        // Each cut planes off one side.
        for cut in (0..24)
            .map(|n| Vec3::from([0, 1, 2].map(|axis| random(seed * 99 + n * 3 + axis) - 0.5)).normalize())
        {
            rock.positions.iter_mut().for_each(|point| *point -= cut * (point.dot(cut) - 0.75).max(0.0));
        }
        let spot = at(x, ground(x, z) + size * 0.45, z) * scaled(size * 1.2, size, size);
        rocks.add(faceted(rock), [0xa89c90, 0x8a8480, 0xc0a488][seed as usize % 3], spot);
    }
    rocks
}

fn pier() -> Model {
    let mut pier = Model::default();
    for plank in 0..22 {
        let color = [0xb88a5c, 0xa87a50][plank % 2];
        pier.block([0.36, 0.07, 1.7], color, at(0.42 * plank as f32, 1.1, 0.0));
    }
    for (bent, z) in (0..4).flat_map(|bent| [(bent, -0.85), (bent, 0.85)]) {
        let foot = at(0.3 + 2.8 * bent as f32, -3.0, z) * tilted(random(bent) - 0.5);
        pier.post(0.11, 4.6, 0x7a5a40, foot);
    }
    pier
}
