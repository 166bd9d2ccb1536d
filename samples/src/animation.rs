//! A penguin that waddles and waves. It is skinned once a frame, and its outline, shadow and reflection follow.

use std::f32::consts::TAU;

use lavis::{
    Result,
    glam::{Affine3A, Quat, Vec3, Vec4},
    scene::{
        Camera, Inking, Light, Material, MeshData,
        animation::{Binding, Channel, Clip, Interpolation, Node, Property, Skin, Target},
        shapes,
    },
    settings::Antialiasing,
};

use crate::{
    Made,
    kit::{Model, at, faceted, place, scaled, srgb, tilted, turned},
};

const HIPS: u16 = 0;
const HEAD: u16 = 1;
const FLIPPERS: [u16; 2] = [2, 3];
const FEET: [u16; 2] = [4, 5];
/// Each joint's parent, and its place at rest.
const JOINTS: [(Option<usize>, [f32; 3]); 6] = [
    (None, [0.0, 0.15, 0.0]),
    (Some(HIPS as usize), [0.0, 1.05, 0.0]),
    (Some(HIPS as usize), [-0.45, 0.95, 0.0]),
    (Some(HIPS as usize), [0.45, 0.95, 0.0]),
    (None, [-0.26, 0.05, 0.0]),
    (None, [0.26, 0.05, 0.0]),
];
const SECONDS: f32 = 1.6;

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(2.4, 1.5, 8.5), Vec3::new(0.0, 0.1, 0.0));
    let mut made = Made { camera: camera.with_fov(30f32.to_radians()), ..Made::default() };
    let (scene, rig) = (&mut made.scene, &mut made.rig);

    let feathers = Material::toon(Vec3::ONE).with(|it| {
        (it.ink.method, it.ink.thickness) = (Inking::Hull, Some(0.022));
        it.cel.bands = Some(vec![[0.3, 1.0]]);
        it.cel.shade_color = Some(srgb(0x6a62a0));
    });
    let penguin = place(scene, penguin(), feathers, Affine3A::IDENTITY)?;
    for (parent, place) in JOINTS {
        let from = parent.map_or(Vec3::ZERO, |parent| JOINTS[parent].1.into());
        rig.nodes.push(Node::new(parent, Vec3::from(place) - from));
    }
    let joints = JOINTS.iter().map(|(_, place)| Affine3A::from_translation(-Vec3::from(*place)));
    rig.skins.push(Skin { joints: joints.enumerate().collect() });
    rig.bindings.push(Binding::new(HIPS.into(), Target::Skinned(penguin, 0)));
    rig.clips.push(Clip::new("waddle", waddle()?));
    rig.pose(scene, Some(0), 0.0)?;

    for (radius, sides, x, z) in
        [(1.25, 7, 0.25, -0.5), (0.55, 5, -2.6, -1.5), (0.35, 6, 2.5, 0.2), (0.9, 6, 2.6, -6.0)]
    {
        let floe = faceted(shapes::cylinder(radius, 0.3, sides));
        place(scene, floe, Material::toon(srgb(0xf0faff)), at(x, -0.15, z) * turned(40.0 * x))?;
    }
    scene.add_light(Light::directional(Vec3::new(0.6, -0.8, -0.6), srgb(0xffeed2), 2.2))?;
    made.settings.aa = Antialiasing::Taa;
    made.settings.reflections.mirror = Some(-0.12);
    made.settings.outline.enabled = true;
    made.settings.outline.color = [0.008, 0.01, 0.035, 1.0];
    Ok(made)
}

fn waddle() -> Result<Vec<Channel>> {
    const KEYS: u16 = 32;
    let swing = |joint: u16, axis: Vec3, degrees: fn(f32) -> f32| {
        let phases = (0..=KEYS).map(|key| f32::from(key) / f32::from(KEYS));
        let turn = |phase: f32| Quat::from_axis_angle(axis, degrees(phase * TAU).to_radians()).to_array();
        let (times, turns) =
            (phases.clone().map(|phase| phase * SECONDS).collect(), phases.flat_map(turn).collect());
        Ok(Channel::new(joint.into(), Property::Rotation, Interpolation::Linear, times, turns)?)
    };
    [
        swing(HIPS, Vec3::Z, |angle| 7.0 * angle.cos()),
        swing(HEAD, Vec3::Z, |angle| 11.0 * (angle - 0.9).cos()),
        swing(FLIPPERS[0], Vec3::Z, |angle| 35.0 + 12.0 * angle.sin()),
        swing(FLIPPERS[1], Vec3::Z, |angle| 18.0 + 22.0 * (3.0 * angle).cos()),
        swing(FEET[0], Vec3::X, |angle| 35.0 * angle.cos().min(0.0)),
        swing(FEET[1], Vec3::X, |angle| -35.0 * angle.cos().max(0.0)),
    ]
    .into_iter()
    .collect()
}

fn penguin() -> MeshData {
    const COAT: u32 = 0x38487a;
    const DOWN: u32 = 0xfffaf0;
    const BILL: u32 = 0xffa22e;
    const WOOL: u32 = 0xe8483f;
    let blob = |model: &mut Model, color, place: Affine3A, [x, y, z]: [f32; 3]| {
        model.add(shapes::sphere(1.0), color, place * scaled(x, y, z));
    };
    let mut body = Model::default();
    blob(&mut body, COAT, at(0.0, 0.66, 0.0), [0.6, 0.62, 0.55]);
    blob(&mut body, DOWN, at(0.0, 0.6, 0.16), [0.47, 0.48, 0.44]);
    blob(&mut body, COAT, at(0.0, 1.42, 0.0), [0.52, 0.46, 0.47]);
    blob(&mut body, BILL, at(0.0, 1.35, 0.49), [0.11, 0.06, 0.14]);
    body.add(shapes::torus(0.38, 0.1), WOOL, at(0.0, 1.08, 0.02));
    blob(&mut body, WOOL, at(-0.24, 0.86, 0.53) * tilted(-14.0), [0.1, 0.24, 0.06]);
    blob(&mut body, WOOL, at(0.0, 1.78, -0.03), [0.33, 0.22, 0.32]);
    body.add(shapes::torus(0.32, 0.06), DOWN, at(0.0, 1.76, -0.03));
    blob(&mut body, DOWN, at(0.0, 2.06, -0.03), [0.1; 3]);
    for side in [-1.0, 1.0] {
        blob(&mut body, DOWN, at(0.14 * side, 1.4, 0.22), [0.27, 0.27, 0.26]);
        blob(&mut body, 0x141425, at(0.18 * side, 1.47, 0.45), [0.052, 0.072, 0.035]);
        blob(&mut body, 0xffffff, at(0.18 * side - 0.012, 1.497, 0.476), [0.018; 3]);
        blob(&mut body, 0xffa0a8, at(0.28 * side, 1.33, 0.417) * turned(32.0 * side), [0.07, 0.045, 0.02]);
    }
    let mut penguin = skinned(body.0, [HIPS, HEAD], |point| (point.y - 0.85) / 0.35);
    for (i, side) in [-1.0, 1.0].into_iter().enumerate() {
        let (mut flipper, mut foot) = (Model::default(), Model::default());
        blob(&mut flipper, COAT, at(0.72 * side, 0.92, 0.0), [0.4, 0.13, 0.12]);
        blob(&mut foot, BILL, at(0.28 * side, 0.07, 0.3) * turned(18.0 * side), [0.17, 0.06, 0.27]);
        penguin.append(skinned(flipper.0, [HIPS, FLIPPERS[i]], |point| (point.x.abs() - 0.35) / 0.6));
        penguin.append(skinned(foot.0, [HIPS, FEET[i]], |_| 1.0));
    }
    penguin
}

/// Ties each vertex to two joints; `weight` is the second one's.
fn skinned(mut part: MeshData, [first, second]: [u16; 2], weight: fn(Vec3) -> f32) -> MeshData {
    let weights = part.positions.iter().map(|point| weight(*point).clamp(0.0, 1.0));
    part.influences = vec![
        weights.map(|weight| ([first, second, 0, 0], Vec4::new(1.0 - weight, weight, 0.0, 0.0))).collect(),
    ];
    part
}
