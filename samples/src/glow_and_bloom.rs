//! A neon sign and candles at night. Tubes and flames glow by choice; the glints on chrome bloom by being bright.

use std::f32::consts::TAU;

use lavis::{
    Result,
    glam::{Affine3A, Quat, Vec2, Vec3},
    scene::{
        Camera, Light, Material, MeshData, Scene,
        animation::{Binding, Channel, Clip, Interpolation, Node, Property, Target},
        shapes,
    },
    settings::{EnvironmentSource, Quality},
};

use crate::{
    Made,
    kit::{Model, at, ball, emissive, place, place_backdrop, random, scaled, spline, srgb},
};

#[rustfmt::skip]
const WORD: [&[[f32; 2]]; 5] = [
    &[[-1.62, 0.62], [-1.25, 0.68], [-1.0, 0.98], [-1.12, 1.1], [-1.3, 0.8], [-1.42, 0.2], [-1.62, 0.0], [-1.72, 0.1], [-1.5, 0.14], [-1.15, -0.04], [-0.85, -0.04]],
    &[[-0.42, 0.46], [-0.62, 0.48], [-0.82, 0.24], [-0.72, 0.06], [-0.52, 0.2], [-0.4, 0.48], [-0.45, 0.16], [-0.34, 0.06], [-0.22, 0.18]],
    &[[-0.2, 0.42], [-0.08, 0.48], [-0.06, 0.18], [0.03, 0.05], [0.2, 0.26], [0.25, 0.5]],
    &[[0.52, 0.49], [0.45, 0.18], [0.54, 0.05], [0.76, 0.24], [0.93, 0.52], [1.04, 0.26], [1.02, 0.08], [0.86, 0.04], [0.8, 0.1]],
    &[[0.56, 0.68], [0.57, 0.71]],
    ];
/// Where each candle stands, and its height.
const CANDLES: [[f32; 3]; 5] =
    [[-1.9, 0.46, 0.7], [-1.55, 0.28, 0.9], [-2.05, 0.18, 1.1], [1.15, 0.16, 1.1], [2.3, 0.34, 0.8]];

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(1.5, 1.1, 7.0), Vec3::new(0.05, 0.85, 0.0));
    let mut made = Made { camera: camera.with_fov(29f32.to_radians()), ..Made::default() };
    let scene = &mut made.scene;
    place(scene, bricks(), Material::pbr(Vec3::ONE, 0.0, 0.55), Affine3A::IDENTITY)?;
    place_backdrop(
        scene,
        shapes::plane(Vec2::splat(30.0)),
        Material::mirror(Vec3::splat(0.4)).with(|it| it.roughness = 0.11),
        Affine3A::IDENTITY,
    )?;
    place(scene, shapes::sphere(0.36), Material::pbr(Vec3::splat(0.9), 1.0, 0.16), at(1.72, 0.36, 0.7))?;

    let arc = |center: Vec2, radius: f32, from: f32, to: f32| {
        (0..=8).map(move |i| {
            center + radius * Vec2::from_angle((from + (to - from) * i as f32 / 8.0).to_radians())
        })
    };
    let wave = |y: f32, half: i16| {
        (-half..=half).map(|i| Vec2::new(0.2 * f32::from(i), y + 0.04 * f32::from(i % 2).abs())).collect()
    };
    let moon =
        [arc(Vec2::new(1.6, 0.85), 0.34, 110.0, -150.0), arc(Vec2::new(1.46, 0.93), 0.27, 85.0, -122.0)];
    neon(
        scene,
        WORD.map(|stroke| stroke.iter().copied().map(Vec2::from).collect()),
        Vec3::new(1.0, 0.05, 0.3),
    )?;
    neon(scene, [wave(-0.3, 8), wave(-0.48, 5)], Vec3::new(0.03, 0.5, 1.0))?;
    neon(scene, moon.map(Iterator::collect), Vec3::new(1.0, 0.5, 0.06))?;
    candles(&mut made)?;

    let settings = &mut made.settings;
    settings.set_quality(Quality::Medium);
    settings.env.source = EnvironmentSource::Uniform([0.04, 0.045, 0.09]);
    (settings.glow.enabled, settings.glow.strength) = (true, 0.35);
    Ok(made)
}

fn bricks() -> MeshData {
    let mut wall = Model::default();
    wall.block([12.0, 3.4, 0.1], 0x38343c, at(0.0, 0.0, -0.07));
    wall.block([12.0, 0.1, 0.3], 0x9a94a0, Affine3A::IDENTITY);
    for (row, column) in (0..25).flat_map(|row| (0..34).map(move |column| (row, column))) {
        let luck = random(row * 34 + column);
        let x = (column as f32 + 0.5 * (row % 2) as f32) * 0.34 - 6.0;
        let color = [0x6e6068, 0x625866, 0x7a686c, 0x5a5260][(luck * 4.0) as usize];
        wall.block([0.32, 0.115, 0.05 + 0.015 * luck], color, at(x, row as f32 * 0.135, -0.025));
    }
    wall.0
}

/// Bends tubes through the points of each stroke, and lights the wall with lamps along them.
fn neon<const N: usize>(scene: &mut Scene, strokes: [Vec<Vec2>; N], color: Vec3) -> Result<()> {
    const RADIUS: f32 = 0.02;
    let (mut tubes, hung) = (MeshData::default(), at(0.0, 1.15, 0.14));
    for path in strokes.map(|stroke| spline(&stroke, 6)) {
        for ends in path.windows(2) {
            let (middle, along) = (ends[0].midpoint(ends[1]).extend(0.0), (ends[1] - ends[0]).extend(0.0));
            let place = Affine3A::from_rotation_translation(
                Quat::from_rotation_arc(Vec3::Y, along.normalize()),
                middle,
            );
            tubes.append(shapes::cylinder(RADIUS, along.length() + 0.3 * RADIUS, 8).transformed(&place));
        }
        for point in path.iter().skip(9).step_by(24) {
            let mut lamp =
                Light::point(hung.transform_point3(point.extend(0.25)), color, 0.55).with_range(4.0);
            (lamp.glow, lamp.casts_shadows) = (0.0, false);
            scene.add_light(lamp)?;
        }
    }
    place(scene, tubes, emissive(color * 7.0 + 0.25), hung).map(drop)
}

fn candles(Made { scene, rig, .. }: &mut Made) -> Result<()> {
    const KEYS: u32 = 24;
    let (fire, mut flickers) = (Vec3::new(1.0, 0.42, 0.1), Vec::new());
    for (node, [x, height, z]) in CANDLES.into_iter().enumerate() {
        let wax =
            Material::pbr(srgb(0xf2e2c4), 0.0, 0.5).with(|it| (it.emissive, it.glow) = (0.3 * fire, 0.0));
        place(scene, shapes::cylinder(0.07, height, 24), wax, at(x, height / 2.0, z))?;
        let wick = Vec3::new(x, height + 0.015, z);
        let mut lamp = Light::point(wick + 0.12 * Vec3::Y, fire, 0.25).with_range(3.0);
        (lamp.glow, lamp.casts_shadows) = (0.0, false);
        scene.add_light(lamp)?;

        let mut shape = ball().transformed(&(scaled(0.026, 0.06, 0.026) * at(0.0, 1.0, 0.0)));
        shape
            .positions
            .iter_mut()
            .for_each(|point| *point *= Vec3::new(1.0 - 6.0 * point.y, 1.0, 1.0 - 6.0 * point.y));
        let flame = place(
            scene,
            shape,
            emissive(fire * 22.0).with(|it| it.glow = 3.0),
            Affine3A::from_translation(wick),
        )?;
        rig.nodes.push(Node::new(None, wick));
        rig.bindings.push(Binding::new(node, Target::Instance(flame)));
        let stretch = |key: u32| {
            0.7 + 0.45 * random(key % KEYS + 100 * node as u32) + 0.15 * (TAU * key as f32 / 8.0).sin()
        };
        let times = (0..=KEYS).map(|key| key as f32 / 12.0).collect();
        let scales = (0..=KEYS).flat_map(|key| [1.0, stretch(key), 1.0]).collect();
        flickers.push(Channel::new(node, Property::Scale, Interpolation::Linear, times, scales)?);
    }
    rig.clips.push(Clip::new("flicker", flickers));
    Ok(())
}
