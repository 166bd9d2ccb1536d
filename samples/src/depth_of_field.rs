//! Depth of field: chess at life size, through a fast lens, in front of strings of lights that blur into bokeh.

use std::f32::consts::TAU;

use lavis::{
    Result,
    glam::{Affine3A, Vec2, Vec3},
    scene::{Camera, Instance, Light, Material, Mesh, MeshData, Scene, shapes},
    settings::{Background, EnvironmentSource, Quality},
};

use crate::{
    Made,
    kit::{Model, at, ball, emissive, place, place_backdrop, random, scaled, spline, srgb},
};

/// A square's side, in metres.
const SQUARE: f32 = 0.05;

/// Outlines from the foot up, in squares.
#[rustfmt::skip]
const PAWN: &[[f32; 2]] = &[
    [0.3, 0.0], [0.31, 0.06], [0.27, 0.12], [0.26, 0.17], [0.16, 0.25], [0.1, 0.42], [0.1, 0.54], [0.19, 0.58], [0.1, 0.63],
    [0.15, 0.7], [0.17, 0.79], [0.12, 0.9], [0.0, 0.95],
];
#[rustfmt::skip]
const BISHOP: &[[f32; 2]] = &[
    [0.34, 0.0], [0.35, 0.07], [0.3, 0.14], [0.29, 0.2], [0.17, 0.3], [0.1, 0.58], [0.11, 0.76], [0.22, 0.8], [0.11, 0.86],
    [0.18, 0.98], [0.15, 1.14], [0.04, 1.3], [0.06, 1.36], [0.0, 1.41],
];
#[rustfmt::skip]
const QUEEN: &[[f32; 2]] = &[
    [0.39, 0.0], [0.4, 0.08], [0.34, 0.15], [0.34, 0.23], [0.21, 0.34], [0.12, 0.72], [0.13, 1.02], [0.26, 1.07], [0.14, 1.13],
    [0.19, 1.18], [0.13, 1.24], [0.17, 1.44], [0.26, 1.6], [0.17, 1.62], [0.05, 1.72], [0.08, 1.79], [0.0, 1.86],
];

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(0.13, 0.085, 0.4), Vec3::new(0.025, 0.05, 0.025));
    let mut made = Made { camera: camera.with_fov(24f32.to_radians()), ..Made::default() };
    let scene = &mut made.scene;
    board(scene)?;
    let gold = Material::pbr(srgb(0xffd08a), 0.85, 0.32);
    let (ivory, jade) = (Material::pbr(srgb(0xf0e2c8), 0.0, 0.25), Material::pbr(srgb(0x1d6a70), 0.0, 0.2));
    let pieces = [
        (QUEEN, &gold, [0, 0]),
        (PAWN, &ivory, [2, 3]),
        (PAWN, &jade, [0, 3]),
        (PAWN, &ivory, [-2, 0]),
        (BISHOP, &jade, [1, -2]),
        (PAWN, &jade, [-2, -2]),
        (BISHOP, &ivory, [-4, -2]),
        (PAWN, &ivory, [2, -1]),
        (QUEEN, &jade, [-2, -4]),
        (PAWN, &ivory, [2, -4]),
    ];
    for (outline, material, square) in pieces {
        let [x, z] = square.map(|index: i16| f32::from(index) + 0.5);
        place(
            scene,
            turned_on_lathe(outline),
            material.clone(),
            scaled(SQUARE, SQUARE, SQUARE) * at(x, 0.0, z),
        )?;
    }
    string_lights(scene)?;
    scene.add_light(Light::directional(Vec3::new(0.75, -0.6, -0.35), srgb(0xffe2bc), 2.4))?;
    for (position, color) in
        [([0.4, 0.3, -0.3], 0x80b8ff), ([-0.55, 0.35, -0.25], 0xffa050), ([0.3, 0.2, 0.6], 0xffe8d0)]
    {
        let mut lamp = Light::point(position.into(), srgb(color), 0.4);
        lamp.casts_shadows = false;
        scene.add_light(lamp)?;
    }

    let settings = &mut made.settings;
    settings.set_quality(Quality::Medium);
    settings.env.source = EnvironmentSource::Uniform([0.14, 0.15, 0.22]);
    settings.background = Background::Color([0.03, 0.035, 0.06]);
    (settings.dof.enabled, settings.dof.f_stop, settings.dof.rings, settings.dof.widest) =
        (true, 3.2, 6, 0.06);
    Ok(made)
}

fn board(scene: &mut Scene) -> Result<()> {
    let mut board = Model::default();
    board.block([8.8, 0.38, 8.8], 0x40261c, at(0.0, -0.4, 0.0));
    for square in 0..64 {
        let (file, rank) = (square % 8, square / 8);
        let color = if (file + rank) % 2 == 0 { 0x3c2620 } else { 0xcaa67c };
        board.block([0.99, 0.1, 0.99], color, at(file as f32 - 3.5, -0.1, rank as f32 - 3.5));
    }
    place(scene, board.0, Material::pbr(Vec3::ONE, 0.0, 0.35), scaled(SQUARE, SQUARE, SQUARE))?;
    let table = shapes::cylinder(0.6, 0.02, 48);
    place_backdrop(scene, table, Material::pbr(srgb(0x38202c), 0.0, 0.7), at(0.0, -0.03, 0.0))
}

fn string_lights(scene: &mut Scene) -> Result<()> {
    let bulb = scene.add_mesh(Mesh::new(ball().transformed(&scaled(0.007, 0.007, 0.007)))?);
    for (string, color) in (0..).zip([0xffb45a, 0xff8a4a, 0x6ac8e8, 0xffd9a0]) {
        let lit = scene.add_material(emissive(22.0 * srgb(color)))?;
        for index in 0..14 {
            let (along, luck) =
                ((index as f32 + random(index + 50 * string)) / 7.0 - 1.0, random(index * 7 + string));
            let sag = 0.1 * (along * 3.0 + 1.9 * string as f32).sin();
            let place = at(1.1 * along - 0.55, 0.045 * string as f32 + sag + 0.04, -1.5 - 0.9 * luck);
            let mut instance =
                Instance::new(bulb, lit, place * Affine3A::from_scale(Vec3::splat(0.7 + 0.7 * luck)));
            (instance.backdrop, instance.casts_shadows) = (true, false);
            scene.add_instance(instance)?;
        }
    }
    Ok(())
}

fn turned_on_lathe(outline: &[[f32; 2]]) -> MeshData {
    const SIDES: u32 = 40;
    let path = spline(&outline.iter().copied().map(Vec2::from).collect::<Vec<_>>(), 5);
    let mut piece = MeshData::default();
    for (row, point) in path.iter().enumerate() {
        let normal = -(path[(row + 1).min(path.len() - 1)] - path[row.saturating_sub(1)]).perp().normalize();
        for round in (0..SIDES).map(|side| Vec2::from_angle(TAU * side as f32 / SIDES as f32)) {
            piece.positions.push(Vec3::new(round.x * point.x, point.y, round.y * point.x));
            piece.normals.push(Vec3::new(round.x * normal.x, normal.y, round.y * normal.x));
        }
    }
    for below in 0..SIDES * (path.len() as u32 - 1) {
        let next = below - below % SIDES + (below + 1) % SIDES;
        piece.indices.extend([below, below + SIDES, next, next, below + SIDES, next + SIDES]);
    }
    piece
}
