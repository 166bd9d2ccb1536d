//! The hull and the wire, and what holds for all three methods.

use lavis::{
    Time,
    glam::{Affine3A, EulerRot, Quat, Vec3, Vec4},
    scene::{Camera, Inking, Material, MeshData, Pose, Scene, shapes},
    settings::Background,
};
use lavis_tests::{Picture, Studio, at, edit_instance, front, place};

use crate::{assert_color, assert_near, ink_across, inked};

const METHODS: [&str; 3] = ["edges", "hull", "wire"];

fn studio(shape: MeshData, color: Vec3, transform: Affine3A, size: u32) -> Studio {
    let mut scene = Scene::new();
    place(&mut scene, shape, Material::unlit(color), transform);
    Studio::new(scene, [size; 2])
}

/// Whether there is a green object, and none of its pixels touches the white ground.
fn is_closed(picture: &Picture) -> bool {
    let inner = (1..picture.size[1] - 1).flat_map(|y| (1..picture.size[0] - 1).map(move |x| (x, y)));
    let object: Vec<_> = inner.filter(|(x, y)| picture.rgb(*x, *y) == Vec3::Y).collect();
    let is_exposed =
        |(x, y): &(u32, u32)| (0..9).any(|i| picture.rgb(x + i % 3 - 1, y + i / 3 - 1) == Vec3::ONE);
    object.len() > 500 && !object.iter().any(is_exposed)
}

#[test]
fn outlines_close_round_a_flat_shaded_cube_static_mirrored_or_skinned() {
    let turn = Affine3A::from_quat(Quat::from_euler(EulerRot::XYZ, 0.5, 0.6, 0.2));
    let cube = shapes::cuboid(Vec3::splat(1.8));
    let mut bent = cube.clone();
    bent.influences =
        vec![cube.positions.iter().map(|point| ([u16::from(point.y > 0.0), 0, 0, 0], Vec4::X)).collect()];
    let mut skinned = studio(bent, Vec3::Y, turn, 96);
    let id = skinned.scene().instances().next().unwrap().0;
    let joints = vec![Affine3A::IDENTITY, at(0.3, 0.1, 0.0) * Affine3A::from_rotation_z(-0.3)];
    skinned.scene().set_pose(id, Pose { joints, weights: Vec::new() }).unwrap();
    let mirrored = studio(cube.clone(), Vec3::Y, turn * Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0)), 96);

    for mut studio in [studio(cube, Vec3::Y, turn, 96), mirrored, skinned] {
        for method in METHODS {
            let mut settings = inked(&[("outline.method", method), ("outline.thickness", "0.15")]);
            assert!(is_closed(&studio.shoot(front(), &settings)), "{method}");
            settings.outline.enabled = false;
            assert!(!is_closed(&studio.shoot(front(), &settings)));
        }
    }
}

#[test]
fn at_twice_the_distance_a_hull_is_half_as_wide_and_a_wire_the_same() {
    let mut studio = studio(shapes::sphere(1.0), Vec3::ONE, Affine3A::IDENTITY, 200);
    let mut width = |method, distance: f32| {
        // At a distance of 20, a unit is 60 pixels.
        let camera = Camera::looking_at(Vec3::Z * distance, Vec3::ZERO).with_fov(2.0 * (1f32 / 12.0).atan());
        let settings =
            inked(&[("outline.method", method), ("outline.thickness", "0.2"), ("outline.width", "7")]);
        ink_across(&studio.shoot(camera, &settings), 0..100)
    };
    assert_near(width("hull", 20.0), 12.0, 0.5);
    assert_near(width("hull", 40.0), 6.0, 0.5);
    assert_near(width("wire", 20.0), 7.0, 0.5);
    assert_near(width("wire", 40.0), 7.0, 0.5);
}

#[test]
fn under_taa_a_moving_hull_or_wire_looks_as_it_does_from_a_moving_camera() {
    let mut studio = studio(shapes::cuboid(Vec3::ONE), Vec3::ONE, Affine3A::IDENTITY, 64);
    let id = studio.scene().instances().next().unwrap().0;
    for method in ["hull", "wire"] {
        let changes = [
            ("outline.method", method),
            ("outline.thickness", "0.65"),
            ("outline.width", "6"),
            ("aa", "taa"),
        ];
        let settings = inked(&changes);
        let mut slide = |by_camera: bool| {
            let (mut camera, mut last) = (front(), None);
            for number in 0..8 {
                // A pixel and a quarter in each frame.
                let x = number as f32 * 1.25 / 16.0;
                camera.position.x = if by_camera { -x } else { 0.0 };
                studio.scene().set_transform(id, at(x + camera.position.x, 0.0, 0.0)).unwrap();
                last = Some(match number {
                    0 => studio.shoot(camera, &settings),
                    _ => studio.step(camera, &settings, Time::of_frame(number, 60.0)),
                });
            }
            last.unwrap()
        };
        let (moved, passed) = (slide(false), slide(true));
        let error: f32 = (0..64).map(|x| (moved.rgb(x, 32).x - passed.rgb(x, 32).x).abs()).sum();
        assert!(ink_across(&moved, 0..64) > 11.0 && error < 0.08, "{method}: {error}");
    }
}

#[test]
fn see_through_ink_is_blended_once_and_adds_coverage() {
    let mut studio = studio(shapes::torus(1.2, 0.3), Vec3::ONE, Affine3A::from_rotation_x(0.3), 96);
    for method in METHODS {
        let changes = [
            ("outline.method", method),
            ("outline.color", "0,0,0,0.5"),
            ("outline.thickness", "0.25"),
            ("outline.width", "6"),
        ];
        let mut settings = inked(&changes);
        let picture = studio.shoot(front(), &settings);
        assert_eq!(picture.count(|pixel| pixel.x < 0.49), 0, "{method}");
        assert!(picture.count(|pixel| pixel.x < 0.51) > 500, "{method}");
        settings.background = Background::Transparent;
        assert!(studio.shoot(front(), &settings).count(|pixel| pixel == Vec4::W / 2.0) > 250, "{method}");
    }
}

#[test]
fn a_modelled_hull_stands_in_and_is_drawn_only_as_ink() {
    let mut scene = Scene::new();
    let id = place(&mut scene, shapes::sphere(1.0), Material::unlit(Vec3::Y), Affine3A::IDENTITY);
    edit_instance(&mut scene, id, |it| it.inked = false);
    let hull = Material::default().with(|it| it.ink.method = Inking::HullMesh);
    place(&mut scene, shapes::cuboid(Vec3::splat(2.5)), hull, Affine3A::IDENTITY);
    let mut studio = Studio::new(scene, [64; 2]);
    for method in METHODS {
        let mut settings =
            inked(&[("outline.method", method), ("outline.thickness", "0.6"), ("outline.width", "8")]);
        let picture = studio.shoot(front(), &settings);
        assert_color(picture.center(), [0.0, 1.0, 0.0]);
        assert_near(ink_across(&picture, 0..32), 4.0, 0.01);
        assert_color(picture.rgb(13, 13), [0.0; 3]);
        settings.set_effect("outline", false).unwrap();
        assert_eq!(studio.shoot(front(), &settings).count(|pixel| pixel.y < 1.0), 0);
    }
}

#[test]
fn ink_is_as_wide_in_a_reflection_at_any_resolution() {
    let mut studio = studio(shapes::sphere(0.6), Vec3::ONE, at(0.0, 1.0, 0.0), 128);
    let camera = Camera::looking_at(Vec3::new(0.0, 0.3, 6.0), Vec3::ZERO).with_fov(0.65);
    for (method, resolution) in METHODS.into_iter().flat_map(|method| [(method, "1"), (method, "0.5")]) {
        let picture = studio.shoot(
            camera,
            &inked(&[
                ("outline.method", method),
                ("outline.width", "4"),
                ("outline.thickness", "0.12"),
                ("reflections.mirror", "0"),
                ("reflections.resolution", resolution),
            ]),
        );
        let [above, below] = [0, 1].map(|half| {
            picture.pixels[half * 64 * 128..][..64 * 128].iter().map(|pixel| 1.0 - pixel.y).sum::<f32>()
        });
        assert!(
            above > 400.0 && (below / above - 1.0).abs() < 0.15,
            "{method} at {resolution}: {above}, {below}"
        );
    }
}

#[test]
fn hulls_and_wires_follow_each_level_of_detail() {
    let mut scene = Scene::new();
    // Enough triangles that coarser ones are drawn.
    let ball = shapes::sphere(0.4);
    let copies = 1 + 3 * 50_000 / ball.indices.len() / 4;
    for x in [-1.5, -0.5, 0.5, 1.5] {
        let id = place(&mut scene, ball.clone(), Material::unlit(Vec3::ONE), at(x, 0.0, 0.0));
        let mut copy = *scene.instance(id).unwrap();
        copy.transform = at(x, 9.0, 0.0);
        for _ in 0..copies {
            scene.add_instance(copy).unwrap();
        }
    }
    let mut studio = Studio::new(scene, [128; 2]);
    for method in ["hull", "wire"] {
        let picture =
            studio.shoot(front(), &inked(&[("outline.method", method), ("outline.thickness", "0.0625")]));
        (0..4).for_each(|ball| assert_near(ink_across(&picture, ball * 32..ball * 32 + 32), 4.0, 1.0));
    }
}
