use lavis::{
    glam::{Affine3A, Vec2, Vec3, Vec4},
    scene::{Camera, Inking, Material, Scene, shapes},
};
use lavis_tests::{Studio, at, edit_instance, front, place};

use crate::{assert_color, assert_near, ink_across, inked};

const KERNELS: [&str; 4] = ["sobel3", "sobel5", "prewitt3", "prewitt5"];

fn white() -> Material {
    Material::unlit(Vec3::ONE)
}

/// In a picture of 96 pixels, it spans columns 24 to 72.
fn cube(transform: Affine3A) -> Studio {
    let mut scene = Scene::new();
    place(&mut scene, shapes::cuboid(Vec3::splat(2.0)), white(), transform);
    Studio::new(scene, [96; 2])
}

#[test]
fn a_grazing_floor_takes_no_ink_at_any_scale() {
    for scale in [1.0, 1000.0] {
        let mut scene = Scene::new();
        place(&mut scene, shapes::plane(Vec2::splat(2000.0 * scale)), white(), Affine3A::IDENTITY);
        let mut studio = Studio::new(scene, [64; 2]);
        // The picture's rows meet the floor at 2° to 10°.
        let camera = Camera::looking_at(Vec3::Y * scale, Vec3::new(0.3, 0.0, -9.51) * scale)
            .with_fov(8f32.to_radians());
        for kernel in KERNELS {
            let mut settings = inked(&[("outline.kernel", kernel)]);
            settings.background = lavis::settings::Background::Color([0.0; 3]);
            assert_eq!(
                studio.shoot(camera, &settings).count(|pixel| pixel.x < 0.999),
                0,
                "{kernel} at {scale}"
            );
        }
    }
}

#[test]
fn lines_are_as_wide_as_asked_with_any_kernel() {
    let mut studio = cube(Affine3A::IDENTITY);
    for kernel in KERNELS {
        for width in [0.5, 1.0, 2.0, 3.0, 7.5, 16.0] {
            let picture = studio
                .shoot(front(), &inked(&[("outline.kernel", kernel), ("outline.width", &width.to_string())]));
            assert_near(ink_across(&picture, 0..48), width, 0.05);
            assert_near(ink_across(&picture, 48..96), width, 0.05);
        }
    }
}

#[test]
fn slanted_lines_are_smooth_and_keep_their_width() {
    let mut studio = cube(Affine3A::from_rotation_z(0.4));
    for width in [2.0, 8.0] {
        let picture = studio.shoot(front(), &inked(&[("outline.width", &width.to_string())]));
        let area: f32 = picture.pixels.iter().map(|pixel| 1.0 - pixel.y).sum();
        assert_near(area / (4.0 * 48.0), width, 0.3);
        assert!(picture.count(|pixel| (0.1..0.9).contains(&pixel.y)) > 150);
    }
}

#[test]
fn depth_normal_and_object_lines_are_found_apart() {
    let block = |x, z| shapes::cuboid(Vec3::ONE).transformed(&at(x, 0.0, z));
    let mut stair = block(-0.5, 0.0);
    stair.append(block(0.5, 0.5));
    let ridge = shapes::cuboid(Vec3::splat(2.0)).transformed(&Affine3A::from_rotation_y(45f32.to_radians()));
    let kinds = ["outline.depths", "outline.normals", "outline.objects"];
    for (kind, shapes) in
        kinds.into_iter().zip([vec![stair], vec![ridge], vec![block(-0.5, 0.0), block(0.5, 0.0)]])
    {
        let mut scene = Scene::new();
        for shape in shapes {
            place(&mut scene, shape, white(), Affine3A::IDENTITY);
        }
        let mut studio = Studio::new(scene, [96; 2]);
        for (fraction, width) in [("1", 6.0), ("0.5", 3.0), ("0", 0.0)] {
            let picture = studio.shoot(
                front(),
                &inked(&[("outline.width", "6"), ("outline.thinning", "0"), (kind, fraction)]),
            );
            assert_near(ink_across(&picture, 36..60), width, 0.05);
        }
    }
}

#[test]
fn lines_thin_away_with_distance_if_asked() {
    let mut studio = cube(Affine3A::IDENTITY);
    // The cube's face is 4 away.
    for (fade, width) in [("8", 8.0), ("5.3333", 4.0), ("4", 0.0)] {
        let picture = studio.shoot(front(), &inked(&[("outline.width", "8"), ("outline.fade", fade)]));
        assert_near(ink_across(&picture, 0..48), width, 0.05);
    }
}

#[test]
fn objects_have_their_own_ink_or_opt_out() {
    let mut scene = Scene::new();
    let red =
        white().with(|it| (it.ink.color, it.ink.width) = (Some(Vec4::new(1.0, 0.0, 0.0, 0.5)), Some(6.0)));
    let materials = [white(), red, white().with(|it| it.ink.method = Inking::Never), white()];
    let ids: Vec<_> = ([-1.5, -0.5, 0.5, 1.5].into_iter().zip(materials))
        .map(|(x, material)| place(&mut scene, shapes::cuboid(Vec3::splat(0.5)), material, at(x, 0.0, 0.0)))
        .collect();
    edit_instance(&mut scene, ids[3], |it| it.inked = false);
    let picture = Studio::new(scene, [128; 2]).shoot(front(), &inked(&[]));
    for (quarter, amount) in (0..).zip([4.0, 6.0, 0.0, 0.0]) {
        assert_near(ink_across(&picture, quarter * 32..quarter * 32 + 32), amount, 0.05);
    }
    assert_color(picture.rgb(8, 64), [0.0; 3]);
    assert_color(picture.rgb(40, 64), [1.0, 0.5, 0.5]);
}
