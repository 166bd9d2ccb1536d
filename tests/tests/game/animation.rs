use std::f32::consts::FRAC_PI_2;

use lavis::{
    glam::{Affine3A, Quat, Vec3, Vec4},
    scene::{
        Material, Prefab, Rig, Scene,
        animation::{Animator, Binding, Channel, Clip, Interpolation, Layer, Node, Property, Skin, Target},
    },
};
use lavis_tests::{Studio, assert_close, at, darkroom, front, place, square};

use crate::SIZE;

/// A shoulder, an elbow one along X, and a hand one further, which carries a small red square.
fn parts() -> (Scene, Rig) {
    let (mut scene, mut rig, mut mesh) =
        (Scene::new(), Rig::default(), square(0.25).transformed(&at(2.0, 0.0, 0.0)));
    mesh.influences = vec![vec![([0; 4], Vec4::X); mesh.positions.len()]];
    let hand = place(&mut scene, mesh, Material::unlit(Vec3::X), Affine3A::IDENTITY);
    for (name, parent, offset) in
        [("shoulder", None, Vec3::ZERO), ("elbow", Some(0), Vec3::X), ("hand", Some(1), Vec3::X)]
    {
        rig.nodes.push_mut(Node::new(parent, offset)).name = name.into();
    }
    rig.skins.push(Skin { joints: vec![(2, at(-2.0, 0.0, 0.0))] });
    rig.bindings.push(Binding::new(0, Target::Skinned(hand, 0)));
    let turn = |node, angles: [f32; 2]| {
        let keys = angles.into_iter().flat_map(|angle| Quat::from_rotation_z(angle).to_array()).collect();
        Channel::new(node, Property::Rotation, Interpolation::Linear, vec![0.0, 1.0], keys).unwrap()
    };
    let slide = |node, kind, count: u8| {
        Channel::new(
            node,
            Property::Translation,
            kind,
            vec![0.0, 0.4],
            (0..count).map(|it| f32::from(it % 5)).collect(),
        )
        .unwrap()
    };
    rig.clips = vec![
        Clip::new("up", vec![turn(0, [FRAC_PI_2; 2])]),
        Clip::new("down", vec![turn(0, [-0.5 * FRAC_PI_2; 2])]),
        Clip::new("curl", vec![turn(0, [-FRAC_PI_2; 2]), turn(1, [FRAC_PI_2; 2])]),
        Clip::new(
            "all kinds",
            vec![turn(0, [0.0, 2.8]), slide(1, Interpolation::Step, 6), slide(2, Interpolation::Cubic, 18)],
        ),
    ];
    (scene, rig)
}

pub fn arm() -> Prefab {
    let (scene, rig) = parts();
    Prefab::new(scene, &rig).unwrap()
}

fn hand_of(prefab: &Prefab, animator: &Animator) -> Vec3 {
    let mut scene = Scene::new();
    let id = scene.add_prefab(prefab.clone()).unwrap();
    let id = scene.spawn(id, Affine3A::IDENTITY).unwrap();
    scene.spawned_mut(id).unwrap().animate(animator).unwrap();
    scene.spawned(id).unwrap().node_transform(prefab.node("hand").unwrap()).unwrap().translation.into()
}

fn straight(degrees: f32) -> Vec3 {
    Quat::from_rotation_z(degrees.to_radians()) * Vec3::X * 2.0
}

#[test]
fn one_clip_is_sampled_as_the_rig_samples_it() {
    let ((mut scene, rig), arm) = (parts(), arm());
    let mut animator = Animator::playing(arm.clip("all kinds").unwrap());
    for seconds in [0.15, 0.3, 0.45, 0.6, 0.75, 0.9, 0.05] {
        animator.advance(0.15);
        rig.pose(&mut scene, Some(3), seconds).unwrap();
        assert_close(hand_of(&arm, &animator), scene.bounds().center(), 1e-4);
    }
}

#[test]
fn clips_blend_by_weight_and_cross_fade() {
    let arm = arm();
    let (up, down, mut animator) = (arm.clip("up").unwrap(), arm.clip("down").unwrap(), Animator::default());
    animator.base.set_weight(up, 0.5);
    assert_close(hand_of(&arm, &animator), straight(45.0), 1e-4);
    animator.base.set_weight(up, 3.0);
    animator.base.set_weight(down, 3.0);
    assert_close(hand_of(&arm, &animator), straight(22.5), 1e-4);

    let mut animator = Animator::playing(up);
    for _ in 0..2 {
        animator.base.cross_fade(down, 1.0).repeats = false;
        animator.advance(0.25);
    }
    assert_close(hand_of(&arm, &animator), straight(22.5), 1e-4);
    animator.advance(0.6);
    assert_close(hand_of(&arm, &animator), straight(-45.0), 1e-4);
    assert!(matches!(&animator.base.tracks[..], [only] if only.is_finished()));

    // A fade that interrupts another lets no rest pose through.
    for (clip, seconds) in [(up, 1.0), (down, 3.0), (up, 0.5)] {
        animator.base.cross_fade(clip, seconds);
        animator.advance(0.3);
        assert!((animator.base.tracks.iter().map(|track| track.weight).sum::<f32>() - 1.0).abs() < 1e-5);
    }
}

#[test]
fn layers_mask_add_and_are_overridden() {
    let arm = arm();
    let ([up, down, curl], elbow) =
        (["up", "down", "curl"].map(|name| arm.clip(name).unwrap()), arm.node("elbow").unwrap());
    let mut animator = Animator::playing(up);
    animator.layers.push(Layer::playing(curl).masked(arm.mask([(elbow, 1.0)]).unwrap()));
    assert_close(hand_of(&arm, &animator), Vec3::new(-1.0, 1.0, 0.0), 1e-4);
    animator.joint(elbow).rotation = Some(Quat::from_rotation_z(-FRAC_PI_2));
    assert_close(hand_of(&arm, &animator), Vec3::new(1.0, 1.0, 0.0), 1e-4);
    animator.joint(elbow).turn = Quat::from_rotation_z(FRAC_PI_2);
    animator.layers.push_mut(Layer::playing(down).additive()).weight = 2.0 / 3.0;
    assert_close(hand_of(&arm, &animator), straight(60.0), 1e-4);
}

#[test]
fn each_copy_is_drawn_in_its_own_pose_and_a_prop_follows_the_hand() {
    let (mut scene, arm) = (Scene::new(), arm());
    let (up, hand) = (Animator::playing(arm.clip("up").unwrap()), arm.node("hand").unwrap());
    let [arm, tile] = [arm, crate::prefabs::tile()].map(|prefab| scene.add_prefab(prefab).unwrap());
    let [_, raised] = [0; 2].map(|_| scene.spawn(arm, at(-1.0, -1.0, 0.0)).unwrap());
    let prop = scene.spawn(tile, at(0.0, -1.0, 0.0)).unwrap();
    scene.spawned_mut(prop).unwrap().attach(raised, hand).unwrap();
    scene.spawned_mut(raised).unwrap().animate(&up).unwrap();
    let picture = Studio::new(scene, SIZE).shoot(front(), &darkroom());
    assert_eq!([picture.rgb(48, 48), picture.rgb(16, 16), picture.rgb(32, 16)], [Vec3::X; 3]);
    assert_eq!(picture.count(|pixel| pixel.x > 0.5), 16 + 16 + 256);
}
