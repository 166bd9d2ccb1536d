//! Fog against Beer and Lambert's law, and against sums along the line of sight.

use std::f32::consts::PI;

use lavis::{
    glam::{Vec2, Vec3},
    scene::{Alpha, Camera, Light, Material, shapes},
    settings::{Background, EnvironmentSource, Refraction, Settings},
};
use lavis_tests::{Studio, at, darkroom, orthographic, place};

use super::{assert_relative, wall};

/// Odd, so that the middle pixel lies on the camera's axis.
const SIZE: [u32; 2] = [33; 2];
const PAINT: Vec3 = Vec3::new(0.9, 0.5, 0.2);

fn foggy(density: f32) -> Settings {
    let mut settings = darkroom();
    (settings.fog.enabled, settings.fog.density) = (true, Some(density));
    (settings.fog.rows, settings.fog.slices) = (33, 32);
    settings
}

fn facing(eye: Vec3) -> Camera {
    Camera::looking_at(eye, Vec3::ZERO)
}

/// In fog of density 0.1, under a sky of 0.3.
fn seen_from(color: Vec3, distance: f32) -> Vec3 {
    Vec3::splat(0.3).lerp(color, (-0.1 * distance).exp())
}

/// The integral from 0 to `length`, by the midpoint rule.
fn integral(length: f32, value: impl Fn(f32) -> f32) -> f32 {
    (0..2000).map(|i| value((i as f32 + 0.5) / 2000.0 * length)).sum::<f32>() / 2000.0 * length
}

#[test]
fn fog_follows_beer_and_lambert() {
    let mut studio = Studio::new(wall(PAINT), SIZE);
    // As the G-buffer rounds it.
    let paint = studio.shoot(facing(Vec3::Z), &darkroom()).center();
    for (density, distance) in [(0.1, 2.0), (0.1, 20.0), (0.7, 3.0), (0.0, 5.0)] {
        let (eye, mut settings) = (Vec3::Z * distance, foggy(density));
        let through = (-density * distance).exp();
        for camera in [facing(eye), orthographic(eye, Vec3::ZERO, 4.0)] {
            assert_relative(studio.shoot(camera, &settings).center(), paint * through, 0.005);
        }
        // Off the axis the way is longer.
        let corner = studio.shoot(facing(eye).with_fov(PI / 3.0), &settings).rgb(0, 0);
        let slant = Vec2::splat((PI / 6.0).tan() * 32.0 / 33.0).extend(1.0).length();
        assert_relative(corner, paint * through.powf(slant), 0.005);
        // What the fog takes from the wall it gives from the sky.
        (settings.env.source, settings.fog.color) = (EnvironmentSource::Uniform([2.0; 3]), [0.2, 0.6, 1.0]);
        let expected = (2.0 * Vec3::from(settings.fog.color)).lerp(paint, through);
        assert_relative(studio.shoot(facing(eye), &settings).center(), expected, 0.01);
    }

    let mut settings = foggy(0.02);
    (settings.fog.mist_density, settings.fog.mist_level, settings.fog.mist_falloff) =
        (0.2, Some(-1.0), Some(2.0));
    for eye in [Vec3::new(0.0, 7.0, 6.0), Vec3::new(0.0, -5.0, 6.0), Vec3::Z * 6.0] {
        let height = |along: f32| eye.y * along / eye.length();
        let depth =
            integral(eye.length(), |along| 0.02 + 0.2 * (-(height(along) + 1.0).max(0.0) / 2.0).exp());
        assert_relative(studio.shoot(facing(eye), &settings).center(), paint * (-depth).exp(), 0.005);
    }
}

#[test]
fn fog_hides_the_background_up_to_its_end_unless_that_is_transparent() {
    let mut studio = Studio::new(wall(PAINT), SIZE);
    let (away, mut settings) = (Camera::looking_at(Vec3::Z, Vec3::Z * 2.0), foggy(0.1));
    settings.background = Background::Color([1.0; 3]);
    assert_relative(studio.shoot(away, &settings).center(), Vec3::ZERO, 0.0);
    settings.fog.end = Some(10.0);
    assert_relative(studio.shoot(away, &settings).center(), Vec3::splat((-1.0f32).exp()), 0.005);
    settings.background = Background::Transparent;
    assert_eq!(studio.shoot(away, &settings).count(|pixel| pixel.w > 0.0), 0);
}

#[test]
fn a_blended_surface_and_a_reflection_are_fogged_over_their_own_way() {
    let mut scene = wall(PAINT);
    let pane = Material::unlit(Vec3::Z).with(|pane| (pane.alpha, pane.base_color.w) = (Alpha::Blend, 0.5));
    let pane = place(&mut scene, shapes::cuboid(Vec3::new(2.0, 2.0, 0.001)), pane, at(0.0, 0.0, 6.0));
    let (mut studio, mut settings) = (Studio::new(scene, SIZE), foggy(0.1));
    settings.env.source = EnvironmentSource::Uniform([0.3; 3]);
    let expected = seen_from(PAINT, 10.0).lerp(seen_from(Vec3::Z, 4.0), 0.5);
    assert_relative(studio.shoot(facing(Vec3::Z * 10.0), &settings).center(), expected, 0.01);

    studio.scene().remove_instance(pane).unwrap();
    settings.reflections.mirror = Some(0.0);
    let camera = Camera::looking_at(Vec3::new(0.0, 3.0, 8.0), Vec3::Z * 4.0);
    assert_relative(studio.shoot(camera, &settings).center(), seen_from(PAINT, 10.0), 0.01);
}

#[test]
fn glass_tints_only_the_fog_behind_it() {
    let (mut scene, tint) = (wall(PAINT), Vec3::new(0.2, 1.0, 0.5));
    let glass = Material::pbr(tint, 0.0, 0.0).with(|it| (it.layers.transmission, it.layers.ior) = (1.0, 1.0));
    place(&mut scene, shapes::cuboid(Vec3::new(2.0, 2.0, 0.001)), glass, at(0.0, 0.0, 6.0));
    let mut settings = foggy(0.1);
    settings.env.source = EnvironmentSource::Uniform([0.3; 3]);
    let expected = seen_from(tint * seen_from(PAINT, 6.0), 4.0);
    assert_relative(
        Studio::new(scene, SIZE).shoot(facing(Vec3::Z * 10.0), &settings).center(),
        expected,
        0.02,
    );
}

#[test]
fn water_and_its_reflection_are_fogged_and_its_bed_is_not() {
    let mut scene = wall(PAINT);
    place(
        &mut scene,
        shapes::cuboid(Vec3::new(40.0, 1.0, 40.0)),
        Material::unlit(Vec3::X),
        at(0.0, -3.0, 0.0),
    );
    let (mut studio, mut settings) = (Studio::new(scene, SIZE), foggy(0.1));
    settings.env.source = EnvironmentSource::Uniform([0.3; 3]);
    // A coarse reflection is read a few pixels aside, where the way is longer.
    settings.shortcuts = false;
    let water = &mut settings.water;
    (water.level, water.scale, water.waves, water.distortion) = (Some(0.0), Some(1.0), 0.0, 0.0);
    (water.reflectance, water.tint) = (1.0, [0.9; 3]);
    let camera = Camera::looking_at(Vec3::new(0.0, 3.0, 8.0), Vec3::Z * 4.0);
    assert_relative(studio.shoot(camera, &settings).center(), seen_from(PAINT, 10.0), 0.02);

    settings.water.reflectance = 0.0;
    let on_screen = studio.shoot(camera, &settings).center();
    settings.water.refraction = Refraction::View;
    assert_relative(studio.shoot(camera, &settings).center(), on_screen, 0.01);
}

#[test]
fn the_sun_lights_the_air_only_where_it_reaches() {
    // A roof from z = 2 to 6, over the left half of the picture.
    let mut scene = wall(Vec3::ZERO);
    place(
        &mut scene,
        shapes::cuboid(Vec3::new(4.0, 0.1, 4.0)),
        Material::unlit(Vec3::ZERO),
        at(-2.0, 3.0, 4.0),
    );
    scene.add_light(Light::directional(Vec3::NEG_Y, Vec3::ONE, 20.0)).unwrap();
    let (mut studio, mut settings) = (Studio::new(scene, SIZE), foggy(0.1));
    (settings.shadows.enabled, settings.shadows.size, settings.fog.anisotropy) = (true, 512, 0.3);
    let picture = studio.shoot(orthographic(Vec3::Z * 10.0, Vec3::ZERO, 4.0), &settings);
    let scattered = 20.0 * (1.0 - 0.09) / (4.0 * PI * 1.09f32.powf(1.5));
    let stopped = |from: f32, to: f32| (-0.1 * from).exp() - (-0.1 * to).exp();
    assert_relative(picture.rgb(26, 16), Vec3::splat(scattered * stopped(0.0, 10.0)), 0.02);
    assert_relative(
        picture.rgb(6, 16),
        Vec3::splat(scattered * (stopped(0.0, 4.0) + stopped(8.0, 10.0))),
        0.06,
    );
}

#[test]
fn a_lamps_shadow_shows_in_the_air() {
    // A screen to the right of the lamp, along the whole line of sight.
    let mut scene = wall(Vec3::ZERO);
    place(
        &mut scene,
        shapes::cuboid(Vec3::new(0.1, 8.0, 10.0)),
        Material::unlit(Vec3::ZERO),
        at(1.0, 0.0, 5.0),
    );
    scene.add_light(Light::point(Vec3::Z * 5.0, Vec3::ONE, 30.0)).unwrap();
    let (mut studio, mut settings) = (Studio::new(scene, SIZE), foggy(0.05));
    let camera = orthographic(Vec3::Z * 10.0, Vec3::ZERO, 6.6);
    let open = studio.shoot(camera, &settings);
    settings.shadows.enabled = true;
    let shadowed = studio.shoot(camera, &settings);
    assert!(open.rgb(26, 16).x > 0.05);
    assert_relative(shadowed.rgb(26, 16), Vec3::ZERO, 0.0);
    assert_relative(shadowed.rgb(6, 16), open.rgb(6, 16), 0.02);
}

#[test]
fn a_lamps_halo_is_the_sum_of_its_light_along_the_way_at_any_resolution() {
    let mut scene = wall(Vec3::ZERO);
    scene.add_light(Light::point(Vec3::Z * 5.0, PAINT, 30.0)).unwrap();
    let mut settings = foggy(0.05);
    settings.fog.anisotropy = 0.0;
    for side in [33, 99] {
        let picture = Studio::new(scene.clone(), [side; 2])
            .shoot(orthographic(Vec3::Z * 10.0, Vec3::ZERO, 6.6), &settings);
        for miss in [1.0, 2.0, 3.0] {
            let lux = |along: f32| 30.0 / (miss * miss + (along - 5.0).powi(2));
            let expected = integral(10.0, |along| 0.05 * (-0.05 * along).exp() * lux(along) / (4.0 * PI));
            let column = side / 2 + (miss / 6.6 * side as f32).round() as u32;
            assert_relative(picture.rgb(column, side / 2), PAINT * expected, 0.05);
        }
    }
}
