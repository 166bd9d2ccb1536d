//! Auto exposure: its metering, and how it adapts.

use lavis::{
    Time,
    glam::{Affine3A, Vec3},
    scene::{Light, Material, Scene, shapes},
    settings::{EnvironmentSource, Exposure},
};
use lavis_tests::{Studio, assert_close, at, darkroom, front, matte, orthographic, place, square};

#[test]
fn auto_exposure_finds_middle_grey_in_any_light_and_adapts_gradually() {
    let mut scene = Scene::new();
    place(
        &mut scene,
        shapes::cuboid(Vec3::splat(6.0)),
        Material::pbr(Vec3::splat(0.5), 0.0, 1.0),
        at(0.0, 0.0, -3.0),
    );
    let sun = |lux| Light::directional(Vec3::NEG_Z, Vec3::ONE, lux);
    let light = scene.add_light(sun(1.0)).unwrap();
    let (mut studio, mut settings) = (Studio::new(scene, [64; 2]), darkroom());
    settings.exposure = Exposure::Auto;
    for lux in [0.01, 3.0, 100_000.0] {
        studio.scene().replace_light(light, sun(lux)).unwrap();
        let grey = studio.shoot(front(), &settings).center().x;
        assert!((grey - 0.18).abs() < 0.005, "{lux} lux gives {grey}");
    }
    studio.scene().replace_light(light, sun(400_000.0)).unwrap();
    let levels: Vec<_> = (1..30)
        .map(|number| studio.step(front(), &settings, Time::of_frame(number, 10.0)).center().x)
        .collect();
    assert!(levels[0] > 0.45 && levels.is_sorted_by(|a, b| a >= b) && levels[28] < 0.19, "{levels:?}");
}

#[test]
fn auto_exposure_keeps_color_under_a_distant_lamp_a_tiny_pool_of_light_and_a_bright_sky() {
    let color = Vec3::new(0.8, 0.4, 0.1);
    let assert_color = |side: f32, lights: &[Light], sky: f32| {
        let mut scene = Scene::new();
        place(&mut scene, shapes::cuboid(Vec3::splat(side)), matte(color), at(0.0, 0.0, 0.0));
        for light in lights {
            scene.add_light(*light).unwrap();
        }
        let mut settings = darkroom();
        (settings.exposure, settings.env.source) = (Exposure::Auto, EnvironmentSource::Uniform([sky; 3]));
        let seen = Studio::new(scene, [8; 2])
            .shoot(orthographic(Vec3::Z * side, Vec3::ZERO, side / 2.0), &settings)
            .center();
        assert!(
            (seen / seen.x).abs_diff_eq(color / color.x, 0.01) && (0.2..0.4).contains(&seen.x),
            "{seen} at side {side}"
        );
    };
    assert_color(0.002, &[Light::point(Vec3::Z * 8.0, Vec3::ONE, 54_000.0)], 0.0);
    let mut pool = Light::point(Vec3::ZERO, Vec3::ONE, 5000.0);
    pool.range = Some(0.01);
    assert_color(1.0, &[Light::directional(Vec3::NEG_Z, Vec3::ONE, 3.0), pool], 0.0);
    assert_color(1.0, &[], 4e5);
}

#[test]
fn an_emitter_of_a_million_keeps_its_hue_under_auto_exposure() {
    let (mut scene, mut settings, hue) = (Scene::new(), darkroom(), Vec3::new(1.0, 0.5, 0.25));
    place(&mut scene, square(2.0), matte(Vec3::ZERO).with(|it| it.emissive = hue * 1e6), Affine3A::IDENTITY);
    settings.exposure = Exposure::Auto;
    let seen = Studio::new(scene, [16; 2]).shoot(orthographic(Vec3::Z, Vec3::ZERO, 1.0), &settings).center();
    assert_close(seen / seen.x, hue, 0.02);
}
