//! Faces, hair and the hue of shade, against geometry.

use std::f32::consts::{FRAC_PI_2, PI};

use lavis::{
    glam::{Affine3A, Vec2, Vec3, Vec4},
    scene::{
        Alpha, HairBand, InstanceId, Light, Material, MeshData, Pose, Scene, Slot, Texture, Wrap, shapes,
    },
};
use lavis_tests::{Picture, Studio, at, front, place};

use crate::{assert_color, assert_near, settings};

/// 40 pixels to a unit.
const SIZE: u32 = 160;

/// White where N·L is above 0, and black elsewhere.
fn two_tone() -> Material {
    Material::toon(Vec3::ONE).with(|it| it.cel.bands = Some(vec![[0.0, 1.0]]))
}

/// A square that fills the picture, at z = 1.
fn card() -> MeshData {
    shapes::plane(Vec2::splat(4.0)).transformed(&(at(0.0, 0.0, 1.0) * Affine3A::from_rotation_x(FRAC_PI_2)))
}

/// From this many degrees round from +Z toward +X.
fn sun(degrees: f32) -> Light {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    Light::directional(-Vec3::new(sine, 0.0, cosine), Vec3::ONE, PI)
}

fn lit(mut scene: Scene, shape: MeshData, material: Material, light: Light) -> (Studio, InstanceId) {
    let id = place(&mut scene, shape, material, Affine3A::IDENTITY);
    scene.add_light(light).unwrap();
    (Studio::new(scene, [SIZE; 2]), id)
}

/// How many pixels' worth of light the middle row has in each half.
fn light_in_halves(picture: &Picture) -> [f32; 2] {
    [0..80, 80..160].map(|half| half.map(|x| picture.rgb(x, 80).y).sum())
}

#[track_caller]
fn assert_halves(picture: &Picture, expected: [f32; 2]) {
    let found = light_in_halves(picture);
    assert!(Vec2::from(found).abs_diff_eq(expected.into(), 1.5), "{found:?} is not {expected:?}");
}

/// A face whose shadow map is u itself.
fn face(scene: &mut Scene) -> Material {
    let mut map =
        lavis::scene::Map::from(scene.add_texture(Texture::from_fn("face", [256, 1], |x, _| [x as u8; 4])));
    map.sampling.wrap = [Wrap::Clamp; 2];
    two_tone().with_map(Slot::FaceShadow, map)
}

#[test]
fn a_face_is_lit_where_its_map_exceeds_the_lights_bearing_from_either_side() {
    let lamp = Light::point(Vec3::new(3f32.sqrt(), 0.0, 1.0) * 5e2, Vec3::ONE, PI * 1e6);
    let high = Light::directional(-Vec3::new(3f32.sqrt(), 4.0, 1.0).normalize(), Vec3::ONE, PI);
    let cases = [
        (sun(0.0), [80.0, 80.0]),
        (sun(60.0), [40.0, 80.0]),
        (sun(-60.0), [80.0, 40.0]),
        (sun(120.0), [0.0, 40.0]),
        (high, [40.0, 80.0]),
        (lamp, [40.0, 80.0]),
    ];
    let mut scene = Scene::new();
    let material = face(&mut scene);
    place(&mut scene, card(), material, Affine3A::IDENTITY);
    let mut studio = Studio::new(scene, [SIZE; 2]);
    for (light, expected) in cases {
        let light = studio.scene().add_light(light).unwrap();
        assert_halves(&studio.shoot(front(), &settings(&[])), expected);
        studio.scene().remove_light(light).unwrap();
    }
}

#[test]
fn sphering_shades_a_flat_card_as_a_ball_opaque_or_blended() {
    for (sphering, alpha, expected) in
        [(0.0, 1.0, [80.0, 80.0]), (1.0, 1.0, [20.0, 80.0]), (1.0, 0.5, [10.0, 40.0])]
    {
        let material = two_tone().with(|it| {
            (it.cel.sphering, it.cel.head.center) = (sphering, Vec3::X * 0.5);
            (it.alpha, it.base_color.w) = (if alpha < 1.0 { Alpha::Blend } else { Alpha::Opaque }, alpha);
        });
        // The terminator is 1 to the left of the center.
        let (mut studio, _) = lit(Scene::new(), card(), material, sun(45.0));
        assert_halves(&studio.shoot(front(), &settings(&[])), expected);
    }
}

#[test]
fn the_head_follows_its_joint() {
    let mut scene = Scene::new();
    // The joint undoes this, so the head ends up at x = 0.5, facing +Z.
    let rest = at(3.0, 0.0, 0.0) * Affine3A::from_rotation_y(FRAC_PI_2);
    let mut shape = card().transformed(&rest);
    shape.influences = vec![vec![([1, 0, 0, 0], Vec4::X); 4]];
    let mut materials = [face(&mut scene), two_tone().with(|it| it.cel.sphering = 1.0)];
    for material in &mut materials {
        let head = &mut material.cel.head;
        (head.center, head.forward, head.joint) = (rest.transform_point3(Vec3::X * 0.5), Vec3::X, Some(1));
    }
    let (mut studio, id) = lit(scene, shape, two_tone(), sun(60.0));
    studio
        .scene()
        .set_pose(id, Pose { joints: vec![Affine3A::IDENTITY, rest.inverse()], weights: Vec::new() })
        .unwrap();
    assert_halves(&studio.shoot(front(), &settings(&[])), [80.0, 80.0]);
    let slot = studio.scene().instance(id).unwrap().material;
    for (material, expected) in materials.into_iter().zip([[40.0, 80.0], [40.0 / 3f32.sqrt() - 20.0, 80.0]]) {
        studio.scene().replace_material(slot, material).unwrap();
        assert_halves(&studio.shoot(front(), &settings(&[])), expected);
    }
}

#[test]
fn a_light_direction_of_its_own_keeps_the_suns_color() {
    let material = two_tone().with(|it| it.cel.light_direction = Some(Vec3::X * 3.0));
    let light = Light::directional(Vec3::NEG_X, Vec3::new(1.0, 0.5, 0.25), PI);
    let picture = lit(Scene::new(), shapes::sphere(2.0), material, light).0.shoot(front(), &settings(&[]));
    assert_color(picture.rgb(70, 80), [1.0, 0.5, 0.25]);
    assert_color(picture.rgb(90, 80), [0.0; 3]);
}

#[test]
fn the_shadow_offset_passes_near_casters_and_not_far_ones() {
    let mut scene = Scene::new();
    // Their shadows fall on the card at y = 1 and at y = -1.
    for (y, away) in [(1.0, 0.8), (-1.0, 2.0)] {
        place(&mut scene, shapes::sphere(0.3), two_tone(), at(away, y, 1.0 + away));
    }
    let (mut studio, id) = lit(scene, card(), two_tone(), sun(45.0));
    let slot = studio.scene().instance(id).unwrap().material;
    for (offset, expected) in [(0.0, [0.0, 0.0]), (2.0, [1.0, 0.0]), (f32::INFINITY, [1.0, 1.0])] {
        studio
            .scene()
            .replace_material(slot, two_tone().with(|it| it.cel.shadow_offset = Some(offset)))
            .unwrap();
        let picture = studio.shoot(front(), &settings(&[("shadows.enabled", "true")]));
        assert_eq!([40, 120].map(|y| picture.rgb(80, y).y.round()), expected, "{offset}");
    }
}

#[test]
fn a_hair_band_lies_at_its_latitude_and_its_strands_make_it_ragged() {
    let heights = |strands| {
        let mut band = HairBand::new(Vec3::Y);
        (band.latitude, band.width, band.strands) = (0.5, 0.2, strands);
        let material = two_tone().with(|it| (it.base_color, it.cel.hair_band) = (Vec4::W, Some(band)));
        let picture =
            lit(Scene::new(), shapes::sphere(2.0), material, sun(0.0)).0.shoot(front(), &settings(&[]));
        let column =
            |x| (0..SIZE).map(|y| picture.rgb(x, y).y * Vec2::new(1.0, 79.5 - y as f32)).sum::<Vec2>();
        (65..95).map(column).collect::<Vec<_>>()
    };
    let (top, bottom) = (80.0 * 0.6f32.sin(), 80.0 * 0.4f32.sin());
    for column in heights(0) {
        assert_near(column.x, top - bottom, 0.5);
        assert_near(column.y / column.x, top.midpoint(bottom), 0.5);
    }
    let (min, max) =
        heights(32).iter().fold((f32::MAX, 0f32), |(min, max), it| (min.min(it.x), max.max(it.x)));
    assert!(min > 3.0 && max > 1.5 * min && max < top - bottom, "{min} to {max}");
}

#[test]
fn shade_under_a_blue_sky_keeps_its_hue_and_its_brightness() {
    let (skin, sky) = (Vec3::new(0.9, 0.55, 0.4), Vec3::new(0.15, 0.25, 0.45));
    let shade = |color, keep_hue| {
        let settings = settings(&[("env.source", "0.15,0.25,0.45"), ("toon.keep_hue", keep_hue)]);
        let picture = lit(Scene::new(), shapes::sphere(2.0), Material::toon(color), sun(90.0))
            .0
            .shoot(front(), &settings);
        assert_color(picture.rgb(140, 80), (color * (sky + 1.0)).into());
        picture.rgb(40, 80)
    };
    assert_color(shade(skin, "0"), (skin * sky).into());
    assert_color(shade(Vec3::splat(0.5), "1"), (0.5 * sky).into());
    let (kept, luminance) = (shade(skin, "1"), Vec3::new(0.2126, 0.7152, 0.0722));
    assert_near(kept.dot(luminance), (skin * sky).dot(luminance), 0.005);
    let hue = |color: Vec3| (color.y - color.z) / (color.x - color.z);
    assert_near(hue(kept), hue(skin), 0.05);
    assert!(kept.z / kept.x <= skin.z / skin.x, "{kept}");
}

#[test]
fn numbers_that_make_no_sense_leave_the_picture_finite() {
    let material = two_tone().with(|it| {
        (it.cel.head.up, it.cel.head.forward, it.cel.head.joint) = (Vec3::ZERO, Vec3::NAN, Some(99));
        (it.cel.sphering, it.cel.light_direction, it.cel.shadow_offset) =
            (9.0, Some(Vec3::ZERO), Some(f32::NAN));
        (it.uv_spin, it.cel.hair_band) = (f32::INFINITY, Some(HairBand::new(Vec3::ONE)));
    });
    let (mut studio, _) = lit(Scene::new(), shapes::sphere(2.0), material, sun(0.0));
    let picture = studio.shoot(front(), &settings(&[("shadows.enabled", "true")]));
    assert_eq!(picture.count(|pixel| !pixel.is_finite()), 0);
    assert_color(picture.center(), [1.0; 3]);
}
