//! The game's models. A real game would call `import::load_prefab` for each.

use std::f32::consts::{FRAC_PI_2, TAU};

use lavis::{
    Result,
    glam::{Affine3A, Quat, Vec2, Vec3, Vec4},
    scene::{
        Light, Material, MaterialId, MeshData, Prefab, Rig, Scene, Slot, Texture,
        animation::{Binding, Channel, Clip, Interpolation, Node, Property, Skin, Target},
        shapes,
    },
};

use crate::kit::{Model, at, ball, place, random, scaled, srgb, turned};

/// The yard reaches this far from its middle.
pub const YARD: f32 = 11.0;
/// What stands in it, as a place and a radius.
pub const OBSTACLES: [(Vec2, f32); 5] = [
    (Vec2::new(0.0, -3.0), 1.7),
    (Vec2::new(-6.5, -6.5), 0.6),
    (Vec2::new(6.5, -6.5), 0.6),
    (Vec2::new(-6.5, 3.0), 0.6),
    (Vec2::new(6.5, 3.0), 0.6),
];

/// Each joint's name, its parent and its place at rest. A figure faces +Z.
const JOINTS: [(&str, Option<usize>, [f32; 3]); 10] = [
    ("Hips", None, [0.0, 0.62, 0.0]),
    ("Spine", Some(0), [0.0, 0.8, 0.0]),
    ("Head", Some(1), [0.0, 1.2, 0.0]),
    ("Arm.L", Some(1), [0.3, 1.1, 0.0]),
    ("Arm.R", Some(1), [-0.3, 1.1, 0.0]),
    ("Hand.R", Some(4), [-0.34, 0.68, 0.0]),
    ("Leg.L", Some(0), [0.13, 0.6, 0.0]),
    ("Shin.L", Some(6), [0.13, 0.32, 0.0]),
    ("Leg.R", Some(0), [-0.13, 0.6, 0.0]),
    ("Shin.R", Some(8), [-0.13, 0.32, 0.0]),
];

pub fn level() -> Result<Prefab> {
    let (mut scene, mut walls) = (Scene::new(), Model::default());
    let mut ground = Model::default();
    ground.block([80.0, 0.2, 80.0], 0x7fb069, at(0.0, -0.25, 0.0));
    for (x, z) in (0..11).flat_map(|x| (0..11).map(move |z| (x, z))) {
        let color = [0xd9c7a3, 0xcfbb95, 0xe0d0ae][(3.0 * random(11 * x + z)) as usize];
        ground.block([2.0, 0.1, 2.0], color, at(2.0 * x as f32 - 10.0, -0.1, 2.0 * z as f32 - 10.0));
    }
    ground.place(&mut scene, Affine3A::IDENTITY)?;
    for side in (0..4u8).map(|side| turned(90.0 * f32::from(side)) * at(0.0, 0.0, -YARD - 0.4)) {
        walls.block([2.0 * YARD, 2.2, 0.8], 0xb9b2c4, side);
        (0..11u8).for_each(|tooth| {
            walls.block([1.0, 0.5, 0.8], 0xb9b2c4, side * at(2.0 * f32::from(tooth) - 10.0, 2.2, 0.0))
        });
        walls.post(1.4, 4.0, 0xa79fb8, side * at(YARD + 0.4, 0.0, 0.0));
        walls.add(shapes::cone(1.8, 2.2, 24), 0xd1495b, side * at(YARD + 0.4, 5.1, 0.0));
    }
    walls.place(&mut scene, Affine3A::IDENTITY)?;
    for (place, radius) in OBSTACLES {
        let mut model = Model::default();
        if radius > 1.0 {
            model.add(shapes::torus(radius - 0.25, 0.3), 0xb9b2c4, at(0.0, 0.25, 0.0));
            model.post(radius - 0.3, 0.35, 0x5fb3e0, Affine3A::IDENTITY);
            model.post(0.25, 1.3, 0xb9b2c4, Affine3A::IDENTITY);
            model.add(ball(), 0xedae49, at(0.0, 1.55, 0.0) * scaled(0.35, 0.35, 0.35));
        } else {
            model.post(0.25, 2.0, 0x7a5230, Affine3A::IDENTITY);
            model.add(ball(), 0x4f9d57, at(0.0, 2.8, 0.0) * scaled(1.4, 1.15, 1.4));
        }
        model.place(&mut scene, at(place.x, 0.0, place.y))?;
    }
    scene.add_light(Light::directional(Vec3::new(-0.5, -0.9, -0.45), srgb(0xfff1d6), 2.3))?;
    Ok(Prefab::new(scene, &Rig::default())?)
}

/// Its tunic is white, for a tint to color, and is the mesh of the node `Tunic`.
pub fn figure() -> Result<Prefab> {
    const SKIN: u32 = 0xffd2b0;
    let (mut scene, mut rig) = (Scene::new(), Rig::default());
    for (name, parent, place) in JOINTS {
        let from = parent.map_or(Vec3::ZERO, |parent| JOINTS[parent].2.into());
        rig.nodes.push_mut(Node::new(parent, Vec3::from(place) - from)).name = name.into();
    }
    rig.nodes.push_mut(Node::new(None, Vec3::ZERO)).name = "Tunic".into();
    let inverse_binds = JOINTS.iter().map(|(.., place)| Affine3A::from_translation(-Vec3::from(*place)));
    rig.skins.push(Skin { joints: inverse_binds.enumerate().collect() });

    let (mut body, mut tunic) = (MeshData::default(), MeshData::default());
    tunic.append(limb(0xffffff, [0.0, 0.86, 0.0], [0.28, 0.38, 0.22], [1, 0]));
    tunic.append(limb(0xffffff, [0.0, 1.58, -0.03], [0.27, 0.17, 0.27], [2, 2]));
    body.append(limb(SKIN, [0.0, 1.42, 0.0], [0.26, 0.25, 0.25], [2, 2]));
    for (side, arm, leg) in [(1.0, 3, 6), (-1.0, 4, 8)] {
        tunic.append(limb(0xffffff, [0.32 * side, 0.93, 0.0], [0.09, 0.24, 0.09], [arm, arm]));
        body.append(limb(SKIN, [0.34 * side, 0.68, 0.0], [0.08; 3], [arm, arm]));
        body.append(limb(0x3d405b, [0.13 * side, 0.34, 0.0], [0.1, 0.34, 0.1], [leg, leg + 1]));
        body.append(limb(0x5b3a29, [0.13 * side, 0.06, 0.05], [0.1, 0.07, 0.16], [leg + 1, leg + 1]));
        body.append(limb(0x22223b, [0.1 * side, 1.42, 0.225], [0.03, 0.05, 0.02], [2, 2]));
    }
    for (mesh, node) in [(body, 0), (tunic, JOINTS.len())] {
        let instance = place(&mut scene, mesh, Material::toon(Vec3::ONE), Affine3A::IDENTITY)?;
        rig.bindings.push(Binding::new(node, Target::Skinned(instance, 0)));
    }

    // Each channel is a joint, an axis, and a mean, an amplitude and a phase in degrees.
    let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
    rig.clips = vec![
        clip(
            "Idle",
            3.0,
            &[
                (1, x, [0.0, 3.0, 0.0]),
                (2, y, [0.0, 25.0, 0.0]),
                (3, z, [8.0, 3.0, 0.0]),
                (4, z, [-8.0, 3.0, 0.0]),
            ],
        )?,
        clip(
            "Walk",
            0.7,
            &[
                (1, y, [0.0, 9.0, 0.0]),
                (3, x, [0.0, 40.0, 180.0]),
                (4, x, [0.0, 40.0, 0.0]),
                (6, x, [-5.0, 38.0, 0.0]),
                (7, x, [25.0, 25.0, -70.0]),
                (8, x, [-5.0, 38.0, 180.0]),
                (9, x, [25.0, 25.0, 110.0]),
            ],
        )?,
        clip("Wave", 0.45, &[(3, z, [140.0, 22.0, 0.0]), (4, z, [-140.0, 22.0, 0.0])])?,
    ];
    Ok(Prefab::new(scene, &rig)?)
}

/// An ellipsoid whose top follows the first joint, and whose bottom the second.
fn limb(color: u32, center: [f32; 3], radii: [f32; 3], [top, bottom]: [u16; 2]) -> MeshData {
    let mut model = Model::default();
    model.add(ball(), color, Affine3A::from_translation(center.into()) * Affine3A::from_scale(radii.into()));
    let weights =
        model.0.positions.iter().map(|point| (0.5 + 1.5 * (point.y - center[1]) / radii[1]).clamp(0.0, 1.0));
    model.0.influences = vec![
        weights.map(|weight| ([top, bottom, 0, 0], Vec4::new(weight, 1.0 - weight, 0.0, 0.0))).collect(),
    ];
    model.0
}

fn clip(name: &str, seconds: f32, swings: &[(usize, Vec3, [f32; 3])]) -> Result<Clip> {
    let phases = || (0..=16u8).map(|key| f32::from(key) / 16.0);
    let channel = |&(joint, axis, [mean, amplitude, phase]): &(usize, Vec3, [f32; 3])| {
        let turn = |at: f32| {
            Quat::from_axis_angle(
                axis,
                (mean + amplitude * (at * TAU + phase.to_radians()).sin()).to_radians(),
            )
        };
        let times = phases().map(|at| at * seconds).collect();
        let turns = phases().flat_map(|at| turn(at).to_array()).collect();
        Channel::new(joint, Property::Rotation, Interpolation::Linear, times, turns)
    };
    Ok(Clip::new(name, swings.iter().map(channel).collect::<Result<_, _>>()?))
}

/// A paint brush, held at its origin.
pub fn brush() -> Result<Prefab> {
    let (mut scene, mut model) = (Scene::new(), Model::default());
    model.post(0.035, 1.1, 0x7a5230, at(0.0, -0.25, 0.0));
    model.post(0.07, 0.12, 0xedae49, at(0.0, 0.8, 0.0));
    model.add(ball(), 0xf72585, at(0.0, 1.08, 0.0) * scaled(0.12, 0.22, 0.12));
    model.place(&mut scene, Affine3A::from_rotation_z(0.35) * Affine3A::from_rotation_x(0.7))?;
    Ok(Prefab::new(scene, &Rig::default())?)
}

/// A white disc that faces +Z, for the map.
pub fn marker() -> Result<Prefab> {
    let mut scene = Scene::new();
    let disc = shapes::cylinder(0.6, 0.01, 16).transformed(&Affine3A::from_rotation_x(FRAC_PI_2));
    let id = place(&mut scene, disc, Material::unlit(Vec3::ONE), at(0.0, 6.0, 0.0))?;
    let mut instance = *scene.instance(id)?;
    (instance.facing, instance.layers, instance.inked) =
        (lavis::scene::Facing::Screen, super::MAP_ONLY, false);
    scene.replace_instance(id, instance)?;
    Ok(Prefab::new(scene, &Rig::default())?)
}

/// A white splash of paint.
pub fn splash(scene: &mut Scene) -> Result<MaterialId> {
    let texture = Texture::from_fn("splash", [128; 2], |x, y| {
        let point = (Vec2::new(x as f32, y as f32) + 0.5) / 64.0 - 1.0;
        let edge = 0.68 + 0.16 * (7.0 * point.to_angle()).sin() + 0.1 * (3.0 * point.to_angle() + 1.0).sin();
        [255, 255, 255, (255.0 * (40.0 * (edge - point.length())).clamp(0.0, 1.0)) as u8]
    });
    let material = Material::toon(Vec3::ONE).with_map(Slot::BaseColor, scene.add_texture(texture));
    Ok(scene.add_material(material)?)
}
