//! Hatching and watercolor: their tone, and how they hold still on a surface.

use lavis::{
    Time,
    glam::{Affine3A, Vec2, Vec3, Vec4},
    scene::{Camera, InstanceId, Light, Material, Pose, Scene, Shading, shapes},
    settings::{Background, Settings},
};
use lavis_tests::{Picture, Studio, at, front, place, square};

use crate::{assert_color, assert_near, settings};

const SIZE: u32 = 128;
/// One pixel of `front`, in the world.
const PIXEL: f32 = 4.0 / SIZE as f32;
const LOOKS: [(&str, &str); 3] = [("hatch", "strokes"), ("hatch", "dots"), ("wash", "strokes")];

fn look((style, pattern): (&str, &str)) -> Settings {
    let paper = [("hatch.paper", "1,1,1"), ("hatch.ink", "0,0,0"), ("wash.paper", "1,1,1")];
    settings(&[&[("style", style), ("hatch.pattern", pattern)], &paper[..]].concat())
}

/// A wall of that grey, which can bend.
fn wall(grey: f32, is_skinned: bool) -> (Studio, InstanceId) {
    let (mut scene, mut shape) = (Scene::new(), square(400.0));
    if is_skinned {
        shape.influences = vec![vec![([0; 4], Vec4::X); shape.positions.len()]];
    }
    let id = place(&mut scene, shape, Material::unlit(Vec3::splat(grey)), Affine3A::IDENTITY);
    (Studio::new(scene, [SIZE; 2]), id)
}

/// In even steps to the eye.
fn tone(picture: &Picture, x: u32, y: u32) -> f32 {
    picture.rgb(x, y).y.max(0.0).sqrt()
}

fn mean(of: impl Fn(u32, u32) -> f32) -> f32 {
    (0..96 * 96).map(|i| of(16 + i % 96, 16 + i / 96)).sum::<f32>() / (96.0 * 96.0)
}

/// How far `b` is from `a` moved that many pixels to the right.
fn mismatch(a: &Picture, b: &Picture, shift: u32) -> f32 {
    mean(|x, y| (tone(a, x - shift, y) - tone(b, x, y)).abs())
}

#[test]
fn a_darker_surface_takes_more_ink_or_pigment_and_white_takes_none() {
    let mut walls = [1.0, 0.4, 0.2, 0.08, 0.01].map(|grey| wall(grey, false).0);
    for style in LOOKS {
        let tones = walls.each_mut().map(|wall| {
            let picture = wall.shoot(front(), &look(style));
            mean(|x, y| tone(&picture, x, y))
        });
        assert!(tones[0] > 0.99 && tones[4] < 0.4, "{style:?}: {tones:?}");
        assert!(tones.windows(2).all(|pair| pair[0] > pair[1] + 0.03), "{style:?}: {tones:?}");
    }
}

#[test]
fn marks_keep_their_size_and_tone_as_the_camera_moves_in() {
    let (mut studio, _) = wall(0.2, false);
    for style in LOOKS {
        // The change from pixel to pixel falls if marks grow, and rises if they shrink.
        let measures = [80.0, 9.0, 1.3, 0.2].map(|distance| {
            let picture = studio.shoot(Camera::looking_at(Vec3::Z * distance, Vec3::ZERO), &look(style));
            Vec2::new(mean(|x, y| tone(&picture, x, y)), mismatch(&picture, &picture, 1))
        });
        let usual = measures.iter().sum::<Vec2>() / 4.0;
        for measure in measures {
            assert!((measure.x - usual.x).abs() < 0.06, "{style:?}: {measures:?}");
            assert!(usual.y > 0.004 && (measure.y / usual.y - 1.0).abs() < 0.3, "{style:?}: {measures:?}");
        }
    }
}

#[test]
fn marks_move_with_the_camera_the_object_and_its_skin_even_under_taa() {
    for (style, mover) in
        LOOKS.into_iter().flat_map(|style| ["camera", "object", "skin"].map(|it| (style, it)))
    {
        let (mut studio, id) = wall(0.2, mover == "skin");
        let mut settings = look(style);
        settings.set("aa", "taa").unwrap();
        let frames = [0, 1, 2, 3].map(|number| {
            let (mut camera, x) = (front(), 3.0 * PIXEL * number as f32);
            match mover {
                "camera" => camera.position.x = -x,
                "object" => studio.scene().set_transform(id, at(x, 0.0, 0.0)).unwrap(),
                _ => {
                    let pose = Pose { joints: vec![at(x, 0.0, 0.0)], weights: Vec::new() };
                    studio.scene().set_pose(id, pose).unwrap();
                }
            }
            studio.step(camera, &settings, Time::of_frame(number, 60.0))
        });
        let (on_surface, on_screen) =
            (mismatch(&frames[2], &frames[3], 3), mismatch(&frames[2], &frames[3], 0));
        assert!(on_surface < 0.05 * on_screen, "{style:?} with the {mover}: {on_surface} and {on_screen}");
    }
}

#[test]
fn a_shadow_is_hatched_and_the_sunlit_ground_is_not() {
    let mut scene = Scene::new();
    place(&mut scene, square(8.0), Material::toon(Vec3::ONE), Affine3A::IDENTITY);
    // Out of sight, it shades the right half.
    place(
        &mut scene,
        square(6.0),
        Material::toon(Vec3::ONE).with(|it| it.double_sided = true),
        at(9.0, 0.0, 6.0),
    );
    scene.add_light(Light::directional(Vec3::new(-1.0, 0.0, -1.0), Vec3::ONE, 3.2)).unwrap();
    let mut settings = look(LOOKS[0]);
    settings.shadows.enabled = true;
    settings.toon.shade_color = [0.2; 3];
    let picture = Studio::new(scene, [SIZE; 2]).shoot(front(), &settings);
    assert_near(mean(|x, y| tone(&picture, x / 2, y)), 1.0, 0.001);
    assert_near(mean(|x, y| tone(&picture, 64 + x / 2, y)), 0.75, 0.15);
}

#[test]
fn pigment_gathers_at_the_edge_of_a_wash() {
    let mut scene = Scene::new();
    place(&mut scene, square(2.0), Material::unlit(Vec3::splat(0.3)), Affine3A::IDENTITY);
    let (mut studio, mut settings) = (Studio::new(scene, [SIZE; 2]), look(LOOKS[2]));
    settings.background = Background::Color([1.0; 3]);
    (settings.wash.turbulence, settings.wash.granulation, settings.wash.bleeding) = (0.0, 0.0, 0.0);
    let mut rim = |edges| {
        settings.wash.edges = edges;
        let picture = studio.shoot(front(), &settings);
        tone(&picture, 64, 64) - (24..40).map(|x| tone(&picture, x, 64)).fold(1.0, f32::min)
    };
    assert!(rim(1.0) > 0.04);
    assert_near(rim(0.0), 0.0, 0.002);
}

#[test]
fn one_material_is_hatched_or_washed_beside_others_and_in_a_mirror() {
    for (shading, style) in [(Shading::Hatch, "hatch"), (Shading::Wash, "wash")] {
        let mut scene = Scene::new();
        let grey = Material::toon(Vec3::splat(0.2));
        place(&mut scene, square(2.0), grey.clone().with(|it| it.shading = shading), at(-1.0, 1.0, 0.0));
        place(&mut scene, square(2.0), grey, at(1.0, 1.0, 0.0));
        place(&mut scene, shapes::plane(Vec2::splat(40.0)), Material::mirror(Vec3::ONE), Affine3A::IDENTITY);
        let mut studio = Studio::new(scene, [SIZE; 2]);
        let settings = settings(&[("env.source", "1,1,1"), ("reflections.resolution", "1")]);
        let camera = Camera::looking_at(Vec3::new(0.0, 1.0, 10.0), Vec3::ZERO).with_fov(0.4);
        let picture = studio.shoot(camera, &settings);
        let spread = |left: u32, top: u32| {
            let tones = (0..32 * 32).map(|i| tone(&picture, left + i % 32, top + i / 32));
            tones.clone().fold(0.0, f32::max) - tones.fold(1.0, f32::min)
        };
        for top in [16, 80] {
            assert!(spread(16, top) > 0.08 && spread(80, top) < 0.01, "{style}, from row {top}");
        }
        assert_color(picture.rgb(96, 32), [0.2; 3]);
    }
}

#[test]
fn taa_jitter_does_not_reach_the_marks_at_a_border() {
    let mut scene = Scene::new();
    let grey = Material::unlit(Vec3::splat(0.2));
    place(&mut scene, square(400.0), grey.clone(), at(0.0, 0.0, -3.0));
    place(
        &mut scene,
        shapes::cuboid(Vec3::splat(1.7)),
        grey,
        Affine3A::from_axis_angle(Vec3::ONE.normalize(), 0.6),
    );
    let mut studio = Studio::new(scene, [SIZE; 2]);
    for style in LOOKS {
        let mut settings = look(style);
        settings.set("aa", "taa").unwrap();
        let [.., a, b] = [0, 1, 2, 3].map(|number| {
            // Just enough to keep the picture from resting.
            let mut camera = front();
            camera.position.z += 1e-3 * number as f32;
            studio.step(camera, &settings, Time::of_frame(number, 60.0))
        });
        assert_eq!(a.differences(&b, 0.03), 0, "{style:?}");
    }
}

#[test]
fn a_wash_takes_no_black_from_a_transparent_background() {
    let mut scene = Scene::new();
    place(&mut scene, square(2.0), Material::unlit(Vec3::splat(0.7)), Affine3A::from_rotation_z(0.3));
    let mut settings = look(LOOKS[2]);
    settings.background = Background::Transparent;
    let picture = Studio::new(scene, [SIZE; 2]).shoot(front(), &settings);
    assert!(picture.count(|pixel| pixel.w == 1.0) > 4000);
    assert_eq!(picture.count(|pixel| pixel.w == 1.0 && pixel.y < 0.5), 0);
}
