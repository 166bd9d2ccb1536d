//! Point and spot lights, alone and with clustered lighting.

use lavis::{
    glam::{Affine3A, Vec2, Vec3},
    scene::{Alpha, Camera, Light, Material, Scene, shapes},
};
use lavis_tests::{Studio, at, darkroom, orthographic, place};

fn floor() -> Scene {
    let mut scene = Scene::new();
    place(
        &mut scene,
        shapes::plane(Vec2::splat(20.0)),
        Material::pbr(Vec3::ONE, 0.0, 1.0),
        Affine3A::IDENTITY,
    );
    scene
}

fn from_above() -> Camera {
    orthographic(Vec3::new(0.0, 9.0, 1e-3), Vec3::ZERO, 4.0)
}

/// Evenly spread through the cube from -1 to 1.
fn scattered(number: u32) -> Vec3 {
    (Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5) * number as f32).fract() * 2.0 - 1.0
}

#[test]
fn a_lamp_follows_the_inverse_square_law() {
    let mut studio = Studio::new(floor(), [33; 2]);
    let light = studio.scene().add_light(Light::directional(Vec3::NEG_Y, Vec3::ONE, 1.0)).unwrap();
    let one_lux = studio.shoot(from_above(), &darkroom()).center().x;
    for height in [0.5, 1.0, 4.0] {
        let spot = Light::spot(Vec3::Y * height, Vec3::NEG_Y, Vec3::ONE, 1.0, [0.3, 0.5]);
        for lamp in [Light::point(Vec3::Y * height, Vec3::ONE, 1.0), spot] {
            studio.scene().replace_light(light, lamp).unwrap();
            let lux = studio.shoot(from_above(), &darkroom()).center().x / one_lux;
            assert!((lux * height * height - 1.0).abs() < 0.01, "{lux} lux from {lamp:?}");
        }
    }
}

#[test]
fn no_lamp_is_dropped_when_thousands_share_one_spot() {
    let mut studio = Studio::new(floor(), [17; 2]);
    let lamp = |candela| Light::point(Vec3::Y, Vec3::ONE, candela).with_range(3.0);
    let whole = studio.scene().add_light(lamp(1.0)).unwrap();
    let expected = studio.shoot(from_above(), &darkroom());
    studio.scene().remove_light(whole).unwrap();
    // More than a cluster has room to list.
    for _ in 0..2500 {
        studio.scene().add_light(lamp(1.0 / 2500.0)).unwrap();
    }
    assert!(expected.center().x > 0.2);
    assert_eq!(studio.shoot(from_above(), &darkroom()).differences(&expected, 1e-3), 0);
}

#[test]
fn clusters_equal_brute_force_on_solid_blended_and_mirrored_surfaces() {
    let (mut scene, white) = (Scene::new(), Material::pbr(Vec3::ONE, 0.0, 0.7));
    for number in 0..12 {
        let spot = scattered(number) * 5.0;
        let alpha = if number % 3 == 0 { Alpha::Blend } else { Alpha::Opaque };
        let material = white.clone().with(|it| (it.alpha, it.base_color.w) = (alpha, 0.7));
        place(&mut scene, shapes::cuboid(Vec3::new(1.5, 3.0, 1.5)), material, at(spot.x, 1.6, spot.z));
    }
    for number in 0..1000 {
        let (position, color) =
            (scattered(number) * Vec3::new(6.0, 2.0, 6.0) + Vec3::Y * 2.0, scattered(number + 7).abs());
        let lamp = match number % 2 {
            0 => Light::point(position, color, 0.5),
            _ => Light::spot(position, scattered(number * 3 + 1), color, 1.0, [0.2, 0.3 + color.x]),
        };
        scene.add_light(lamp.with_range(0.6 + color.y)).unwrap();
    }
    let mut studio = Studio::new(scene, [61, 43]);
    let mut settings = darkroom();
    settings.reflections.mirror = Some(0.0);
    let eye = Vec3::new(3.0, 4.0, 11.0);
    for camera in [Camera::looking_at(eye, Vec3::ZERO), orthographic(eye, Vec3::ZERO, 10.0)] {
        let [clustered, every_lamp] = [true, false].map(|shortcuts| {
            settings.shortcuts = shortcuts;
            studio.shoot(camera, &settings)
        });
        assert!(every_lamp.count(|pixel| pixel.x > 0.02) > 300);
        assert_eq!(clustered.differences(&every_lamp, 2e-3), 0);
    }
}
