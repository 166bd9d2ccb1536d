//! A toy train rushes round a garden of pinwheels, each turning at its own speed. What stands still stays sharp.

use std::f32::consts::{FRAC_PI_2, TAU};

use lavis::{
    Result,
    glam::{Affine3A, Quat, Vec3},
    scene::{
        Camera, Light,
        animation::{Binding, Channel, Clip, Interpolation, Node, Property, Target},
        shapes,
    },
    settings::Quality,
};

use crate::{
    Made,
    kit::{Model, at, ball, prism, random, scaled, srgb, tilted, turned},
    town::palette::*,
};

const SECONDS: f32 = 4.0;
const TRACK: f32 = 3.2;
/// Each pinwheel's place, height and size, and its turns in the clip.
const PINWHEELS: [([f32; 2], f32, f32, i16); 5] = [
    ([-2.3, 0.3], 1.7, 0.5, 1),
    ([-1.25, -0.6], 2.35, 0.66, -5),
    ([0.1, 0.4], 2.0, 0.78, 10),
    ([1.4, -0.7], 2.45, 0.62, -18),
    ([2.35, 0.4], 1.7, 0.5, 30),
];

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(0.0, 2.0, 10.4), Vec3::new(0.0, 1.08, 0.0));
    let mut made = Made { camera: camera.with_fov(27f32.to_radians()), ..Made::default() };
    made.rig.clips.push(Clip::new("play", Vec::new()));
    garden().place(&mut made.scene, Affine3A::IDENTITY)?;
    for (number, ([x, z], height, size, turns)) in PINWHEELS.into_iter().enumerate() {
        spin(&mut made, pinwheel(size, number), Vec3::new(x, height, z + 0.08), Vec3::Z, turns)?;
    }
    spin(&mut made, train(), Vec3::ZERO, Vec3::Y, 2)?;
    made.scene.add_light(Light::directional(Vec3::new(0.5, -0.65, -0.6), srgb(SUNLIGHT), 2.4))?;

    let settings = &mut made.settings;
    settings.set_quality(Quality::Medium);
    settings.toon.bands = vec![[0.05, 0.55], [0.35, 1.0]];
    (settings.outline.enabled, settings.outline.color) = (true, srgb(INK).extend(0.8).into());
    (settings.motion_blur.enabled, settings.motion_blur.taps) = (true, 32);
    Ok(made)
}

/// Adds a model that makes whole turns about `axis` through `pivot`.
fn spin(Made { scene, rig, .. }: &mut Made, model: Model, pivot: Vec3, axis: Vec3, turns: i16) -> Result<()> {
    let (node, keys) = (rig.nodes.len(), 4 * turns.abs());
    rig.nodes.push(Node::new(None, pivot));
    rig.bindings
        .push(Binding::new(node, Target::Instance(model.place(scene, Affine3A::from_translation(pivot))?)));
    let times = (0..=keys).map(|key| SECONDS * f32::from(key) / f32::from(keys)).collect();
    let quarter =
        |key: i16| Quat::from_axis_angle(axis, FRAC_PI_2 * f32::from(key * turns.signum())).to_array();
    let values = (0..=keys).flat_map(quarter).collect();
    rig.clips[0].channels.push(Channel::new(node, Property::Rotation, Interpolation::Linear, times, values)?);
    Ok(())
}

fn pinwheel(size: f32, number: usize) -> Model {
    const PAPERS: [u32; 6] = [RED, OCHRE, 0x3f9fe0, 0xff7fae, VERDIGRIS, 0xff9040];
    let mut wheel = Model::default();
    for blade in 0..6 {
        let place = tilted(60.0 * blade as f32 + 17.0 * number as f32) * scaled(size, size, size);
        wheel.add(
            prism(&[[0.0, 0.0], [1.0, 0.0], [0.5, 0.42]], 0.02),
            PAPERS[(blade % 3 * 2 + number) % 6],
            place,
        );
        wheel.add(prism(&[[0.0, 0.0], [0.5, 0.42], [0.2, 0.36]], 0.06), WHITE, place);
    }
    wheel.add(ball(), WHITE, scaled(0.07, 0.07, 0.07));
    wheel
}

fn train() -> Model {
    let mut train = Model::default();
    for (number, paint) in [RED, OCHRE, 0x3f9fe0, VERDIGRIS].into_iter().enumerate() {
        let car = turned(22.0 - 21.0 * number as f32) * at(0.0, 0.06, TRACK);
        train.block([1.1, 0.08, 0.42], IRON, car * at(0.0, 0.14, 0.0));
        for x in [-0.32, 0.32] {
            let axle = car * at(x, 0.13, 0.0) * turned(90.0) * tilted(90.0);
            train.add(shapes::cylinder(0.13, 0.5, 16), WHITE, axle);
            train.add(shapes::cylinder(0.06, 0.54, 10), RED, axle);
        }
        let (middle, length, windows): (f32, f32, &[f32]) =
            if number == 0 { (-0.3, 0.42, &[-0.3]) } else { (0.0, 0.98, &[-0.3, 0.0, 0.3]) };
        train.block([length, 0.48, 0.44], paint, car * at(middle, 0.22, 0.0));
        train.block([length + 0.1, 0.06, 0.52], WHITE, car * at(middle, 0.7, 0.0));
        windows.iter().for_each(|x| train.block([0.18, 0.2, 0.46], GLASS, car * at(*x, 0.44, 0.0)));
        if number == 0 {
            train.add(shapes::cylinder(0.18, 0.62, 20), paint, car * at(0.2, 0.4, 0.0) * tilted(90.0));
            train.add(shapes::cone(0.13, 0.4, 16), IRON, car * at(0.36, 0.64, 0.0) * tilted(180.0));
            train.add(ball(), OCHRE, car * at(0.08, 0.58, 0.0) * scaled(0.08, 0.1, 0.08));
        }
    }
    train
}

fn garden() -> Model {
    let mut garden = Model::default();
    garden.post(9.0, 0.2, GRASS, at(0.0, -0.2, 0.0));
    garden.add(shapes::torus(TRACK, 0.5), SAND, scaled(1.0, 0.02, 1.0));
    for rail in [-0.2, 0.2] {
        garden.add(shapes::torus(TRACK + rail, 0.022), IRON, at(0.0, 0.05, 0.0));
    }
    for sleeper in 0..60 {
        garden.block([0.1, 0.035, 0.6], WOOD, turned(6.0 * sleeper as f32) * at(0.0, 0.0, TRACK));
    }
    for ([x, z], height, ..) in PINWHEELS {
        garden.post(0.03, height, WHITE, at(x, 0.0, z));
    }
    for number in 0..40 {
        let (size, round) = (0.45 + 0.6 * random(number), turned(100.0 + 4.0 * number as f32));
        let spot = round * at(0.0, 0.1, 7.0 + 1.5 * random(number + 40)) * scaled(size, size, size);
        garden.add(ball(), [LEAF, CYPRESS, LIME, BLOSSOM, LEAF][number as usize % 5], spot);
    }
    for number in 0..36 {
        let (x, z) = (7.0 * random(number + 100) - 3.5, 4.0 + 0.9 * random(number + 200));
        let height = 0.1 + 0.16 * random(number + 300);
        garden.post(0.008, height, CYPRESS, at(x, 0.0, z));
        garden.add(ball(), OCHRE, at(x, height, z + 0.02) * scaled(0.022, 0.022, 0.022));
        for petal in 0..5 {
            let out = Affine3A::from_rotation_z(TAU * petal as f32 / 5.0 + x) * at(0.042, 0.0, 0.0);
            garden.add(
                ball(),
                [WHITE, BLOSSOM][number as usize % 2],
                at(x, height, z) * out * scaled(0.03, 0.022, 0.012),
            );
        }
    }
    garden
}
