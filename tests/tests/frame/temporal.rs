//! Anti-aliasing and motion vectors over several frames.

use lavis::{
    Time,
    glam::{Affine3A, Vec2, Vec3},
    scene::{Material, MorphTarget, Pose, Scene, shapes},
    settings::{Antialiasing, Background, OutlineMethod, Settings},
};
use lavis_tests::{Picture, Studio, at, darkroom, front, place};

const SIDE: u32 = 64;

fn with(aa: Antialiasing) -> Settings {
    let mut settings = darkroom();
    settings.aa = aa;
    settings
}

fn frame(number: u64) -> Time {
    Time::of_frame(number, 60.0)
}

/// The mean error in coverage along the edges of a square of side 2, turned by `angle`.
fn edge_error(picture: &Picture, angle: f32) -> f32 {
    let is_inside = |point: Vec2| {
        let world = (point / SIDE as f32 - 0.5) * Vec2::new(4.0, -4.0);
        Vec2::from_angle(-angle).rotate(world).abs().max_element() < 1.0
    };
    let errors: Vec<_> = (0..SIDE * SIDE)
        .filter_map(|index| {
            let (x, y) = (index % SIDE, index / SIDE);
            let points = (0..256).map(|i| {
                Vec2::new(x as f32, y as f32) + (Vec2::new((i % 16) as f32, (i / 16) as f32) + 0.5) / 16.0
            });
            let truth = points.filter(|point| is_inside(*point)).count() as f32 / 256.0;
            (truth > 0.0 && truth < 1.0).then(|| (picture.rgba(x, y).w - truth).abs())
        })
        .collect();
    errors.iter().sum::<f32>() / errors.len() as f32
}

#[test]
fn more_samples_bring_edges_closer_to_their_true_coverage_and_keep_their_color() {
    let (mut scene, color) = (Scene::new(), Vec3::new(0.8, 0.3, 0.1));
    place(
        &mut scene,
        shapes::cuboid(Vec3::splat(2.0)),
        Material::unlit(color),
        Affine3A::from_rotation_z(0.3),
    );
    let mut studio = Studio::new(scene, [SIDE; 2]);
    let cases = [
        (Antialiasing::None, false, 0.13..0.3),
        (Antialiasing::Ssaa, false, 0.0..0.09),
        (Antialiasing::Taa, false, 0.0..0.05),
        (Antialiasing::Taa, true, 0.0..0.015),
    ];
    for (aa, refine, expected) in cases {
        let mut settings = with(aa);
        (settings.refine, settings.background) = (refine, Background::Transparent);
        let picture = studio.shoot(front(), &settings);
        let error = edge_error(&picture, 0.3);
        assert!(expected.contains(&error), "{aa:?}, {refine}: {error}");
        assert_eq!(
            picture.count(|pixel| pixel.w > 0.0 && !pixel.truncate().abs_diff_eq(color, 0.012)),
            0,
            "{aa:?}"
        );
    }
}

/// A striped slab that slides two pixels in each frame, by its transform or by a morph, over a dark wall.
fn sliding_slab_error(by_morph: bool) -> (f32, f32) {
    let mut scene = Scene::new();
    let stripes = lavis::scene::Texture::from_fn("stripes", [16, 1], |x, _| {
        [if x % 4 < 2 { 255 } else { 60 }, 0, 0, 255]
    });
    let striped =
        Material::unlit(Vec3::ONE).with_map(lavis::scene::Slot::BaseColor, scene.add_texture(stripes));
    let (mut shape, mut target) = (shapes::cuboid(Vec3::splat(1.5)), MorphTarget::default());
    target.positions = vec![Vec3::X; shape.positions.len()];
    shape.morph_targets.extend(by_morph.then_some(target));
    let slab = place(&mut scene, shape, striped, Affine3A::IDENTITY);
    place(
        &mut scene,
        shapes::cuboid(Vec3::new(9.0, 9.0, 1.0)),
        Material::unlit(Vec3::Z * 0.2),
        at(0.0, 0.0, -3.0),
    );

    let (mut studio, settings) = (Studio::new(scene, [SIDE; 2]), with(Antialiasing::Taa));
    let mut moving = None;
    for number in 0..16 {
        let x = number as f32 / 8.0 - 1.0;
        match by_morph {
            true => studio.scene().set_pose(slab, Pose { joints: Vec::new(), weights: vec![x] }).unwrap(),
            false => studio.scene().set_transform(slab, at(x, 0.0, 0.0)).unwrap(),
        }
        moving = Some(studio.step(front(), &settings, frame(number)));
    }
    let (moving, still) = (moving.unwrap(), studio.shoot(front(), &settings));
    let on_slab = (36..56).map(|x| (moving.rgb(x, 32).x - still.rgb(x, 32).x).abs()).sum::<f32>() / 20.0;
    (on_slab, (0..32).map(|x| moving.rgb(x, 32).x).fold(0.0, f32::max))
}

#[test]
fn taa_history_follows_what_moves_and_leaves_no_ghost() {
    for by_morph in [false, true] {
        let (on_slab, trail) = sliding_slab_error(by_morph);
        assert!(on_slab < 0.09 && trail < 0.01, "morph {by_morph}: {on_slab} on the slab, {trail} behind it");
    }
}

#[test]
fn ink_holds_still_at_rest_and_while_something_else_moves() {
    assert_ink_holds_still(OutlineMethod::Edges, 0.08);
    assert_ink_holds_still(OutlineMethod::Hull, 0.08);
    assert_ink_holds_still(OutlineMethod::Wire, 0.08);
}

fn assert_ink_holds_still(method: OutlineMethod, tolerance: f32) {
    let mut scene = Scene::new();
    place(
        &mut scene,
        shapes::cuboid(Vec3::splat(2.0)),
        Material::unlit(Vec3::ONE),
        Affine3A::from_rotation_z(0.3),
    );
    let bystander =
        place(&mut scene, shapes::cuboid(Vec3::ONE), Material::unlit(Vec3::ONE), at(9.0, 0.0, 0.0));
    let (mut studio, mut settings) = (Studio::new(scene, [SIDE; 2]), with(Antialiasing::Taa));
    (settings.outline.enabled, settings.background) = (true, Background::Color([1.0; 3]));
    (settings.outline.method, settings.outline.thickness) = (method, Some(0.22));

    let settled = studio.shoot(front(), &settings);
    assert!(settled.count(|pixel| pixel.x < 0.3) > 100);
    assert!(studio.step(front(), &settings, frame(1)) == settled);

    let mut last = settled;
    for number in 2..20 {
        studio.scene().set_transform(bystander, at(9.0, number as f32 * 0.01, 0.0)).unwrap();
        let next = studio.step(front(), &settings, frame(number));
        assert_eq!(next.differences(&last, tolerance), 0, "{method:?} in frame {number}");
        assert!(next.count(|pixel| pixel.x < 0.3) > 100);
        last = next;
    }
}
