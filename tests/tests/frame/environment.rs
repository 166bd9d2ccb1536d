//! Image-based lighting (IBL): environment maps, the sky, and the white furnace test.

use std::f32::consts::{PI, TAU};

use half::f16;
use lavis::{
    Time,
    glam::{Affine3A, Quat, Vec2, Vec3},
    scene::{Camera, Material, Scene, Texture, TextureFormat, shapes},
    settings::{Background, EnvironmentSource, Picture, Settings},
};
use lavis_tests::{Studio, at, darkroom, matte, orthographic, place};

const PANORAMA: [u32; 2] = [256, 128];

fn panorama(radiance: impl Fn([u32; 2], Vec3) -> Vec3) -> Texture {
    let [width, height] = PANORAMA;
    let texels = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
    let values = texels.flat_map(|texel| radiance(texel, direction_of(texel)).extend(1.0).to_array());
    let bytes = values.flat_map(|value| f16::from_f32(value).to_le_bytes()).collect();
    Texture::new("panorama", PANORAMA, TextureFormat::Rgba16Float, vec![bytes]).unwrap()
}

/// The inverse of u = atan2(z, x) / 2π + ½, v = acos(y) / π.
fn direction_of([x, y]: [u32; 2]) -> Vec3 {
    let round = Vec2::from_angle(((x as f32 + 0.5) / PANORAMA[0] as f32 - 0.5) * TAU);
    let (level, up) = ((y as f32 + 0.5) / PANORAMA[1] as f32 * PI).sin_cos();
    Vec3::new(round.x * level, up, round.y * level)
}

fn lit_by(scene: &mut Scene, picture: Texture) -> Settings {
    scene.set_picture("panorama", Some(picture));
    let mut settings = darkroom();
    settings.env.source = EnvironmentSource::Picture(Picture("panorama".into()));
    settings.background = Background::Env;
    settings
}

fn assert_vanish_in_furnace(materials: &[Material]) {
    let mut scene = Scene::new();
    for (index, material) in materials.iter().enumerate() {
        let place_at = at((index % 4) as f32 * 2.0 - 3.0, (index / 4) as f32 * 2.0 - 3.0, 0.0);
        place(&mut scene, shapes::sphere(0.9), material.clone(), place_at);
    }
    let mut settings = darkroom();
    settings.env.source = EnvironmentSource::Uniform([1.0; 3]);
    let (mut studio, camera) = (Studio::new(scene, [96, 96]), orthographic(Vec3::Z * 5.0, Vec3::ZERO, 8.0));
    let on_black = studio.shoot(camera, &settings);
    for index in 0..materials.len() as u32 {
        let center = on_black.rgb(12 + index % 4 * 24, 84 - index / 4 * 24);
        assert!(center.min_element() > 0.05, "ball {index} is not drawn");
    }
    settings.background = Background::Env;
    let picture = studio.shoot(camera, &settings);
    // `f32::max` would pass over a NaN.
    assert_eq!(picture.count(|pixel| !pixel.is_finite()), 0);
    let worst = picture.pixels.iter().map(|pixel| (*pixel - 1.0).abs().max_element()).fold(0.0, f32::max);
    assert!(worst < 0.03, "a pixel is off by {worst}");
}

#[test]
fn white_balls_of_any_roughness_vanish_in_uniform_light() {
    let of_metal =
        |metallic| [0.0, 0.25, 0.5, 0.75, 1.0].map(|roughness| Material::pbr(Vec3::ONE, metallic, roughness));
    assert_vanish_in_furnace([0.0, 0.5, 1.0].map(of_metal).as_flattened());
}

#[test]
fn layers_neither_make_nor_lose_light() {
    let white = |metallic, edit: fn(&mut Material)| Material::pbr(Vec3::ONE, metallic, 0.4).with(edit);
    assert_vanish_in_furnace(&[
        white(0.0, |it| {
            (it.layers.clearcoat, it.layers.sheen_color, it.layers.sheen_roughness) = (1.0, Vec3::ONE, 0.5)
        }),
        white(1.0, |it| it.layers.anisotropy = 0.8),
        white(0.0, |it| (it.layers.transmission, it.layers.ior) = (1.0, 2.0)),
    ]);
}

#[test]
fn a_picture_is_seen_reflected_and_gathered_from_the_right_side() {
    let radiance = |direction: Vec3| 0.5 + 0.5 * direction;
    let mut scene = Scene::new();
    place(&mut scene, shapes::sphere(0.9), Material::pbr(Vec3::ONE, 1.0, 0.0), at(0.0, 1.0, 0.0));
    place(&mut scene, shapes::sphere(0.9), matte(Vec3::ONE), at(0.0, -1.0, 0.0));
    let mut settings = lit_by(&mut scene, panorama(|_, direction| radiance(direction)));
    let mut studio = Studio::new(scene, [65, 130]);
    for (to_eye, rotation, intensity) in [(Vec3::Z, 0.0, 1.0), (Vec3::X, 0.0, 1.0), (Vec3::NEG_Z, 60.0, 3.0)]
    {
        (settings.env.rotation, settings.env.intensity) = (rotation, intensity);
        let picture = studio.shoot(orthographic(to_eye * 5.0, Vec3::ZERO, 4.0), &settings);
        let own = Quat::from_rotation_y(-f32::to_radians(rotation)) * to_eye;
        // Under light that is linear in direction, a matte face gathers two thirds of the slope.
        for (pixel, direction) in [([0, 0], -own), ([32, 32], own), ([32, 97], own * 2.0 / 3.0)] {
            let seen = picture.rgb(pixel[0], pixel[1]) / intensity;
            assert!(seen.abs_diff_eq(radiance(direction), 0.015), "{pixel:?} from {to_eye}: {seen}");
        }
    }
}

#[test]
fn a_sun_of_one_texel_keeps_its_energy_and_makes_no_fireflies() {
    const SUN: [u32; 2] = [192, 64];
    const RADIANCE: f32 = 5000.0;
    let mut scene = Scene::new();
    let finishes = [0.3, 0.5, 0.8].map(|roughness| Material::pbr(Vec3::ONE, 1.0, roughness));
    for (row, material) in (0..).zip([matte(Vec3::ONE)].into_iter().chain(finishes)) {
        place(&mut scene, shapes::sphere(1.0), material, at(0.0, 3.0 - 2.0 * row as f32, 0.0));
    }
    let settings =
        lit_by(&mut scene, panorama(|texel, _| Vec3::splat(if texel == SUN { RADIANCE } else { 0.0 })));
    let picture =
        Studio::new(scene, [41, 164]).shoot(orthographic(Vec3::Z * 5.0, Vec3::ZERO, 8.0), &settings);

    let lux = RADIANCE * (PI / PANORAMA[1] as f32).powi(2);
    for x in [20, 28, 34] {
        let sine = (x as f32 - 20.0) / 20.5;
        let expected = lux * Vec3::new(sine, 0.0, (1.0 - sine * sine).sqrt()).dot(direction_of(SUN)) / PI;
        assert!(
            (picture.rgb(x, 20).x / expected - 1.0).abs() < 0.06,
            "{} is not {expected}",
            picture.rgb(x, 20)
        );
    }
    for y in [61, 102, 143] {
        let falling: Vec<_> = (21..34).map(|x| picture.rgb(x, y).x).collect();
        assert!(falling[0] > 0.1 && falling.is_sorted_by(|a, b| b <= a), "{falling:?}");
    }
}

#[test]
fn a_picture_without_radiance_is_refused() {
    let mut scene = Scene::new();
    let settings = lit_by(&mut scene, Texture::from_fn("photo", [4, 2], |_, _| [255; 4]));
    let error =
        Studio::new(scene, [4, 4]).host.render(Camera::default(), &settings, Time::default()).unwrap_err();
    assert!(error.to_string().contains(".hdr or .exr"), "{error}");
}

#[test]
fn the_sky_is_blue_and_its_sun_moves_and_reddens() {
    let mut scene = Scene::new();
    place(&mut scene, shapes::sphere(1.0), Material::pbr(Vec3::ONE, 0.0, 1.0), Affine3A::IDENTITY);
    let (mut studio, mut settings) = (Studio::new(scene, [32, 32]), darkroom());
    (settings.env.source, settings.background) = (EnvironmentSource::Sky, Background::Env);
    let mut shoot = |elevation, azimuth| {
        (settings.env.sun_elevation, settings.env.sun_azimuth) = (elevation, azimuth);
        let picture = studio.shoot(orthographic(Vec3::new(0.0, -2.0, 4.0), Vec3::ZERO, 2.2), &settings);
        [picture.rgb(0, 0), picture.rgb(5, 14), picture.rgb(26, 14)]
    };
    let [sky, left, right] = shoot(30.0, 90.0);
    assert!(sky.z > 1.5 * sky.x && right.x > 2.0 * left.x, "{sky}, {left}, {right}");
    let [_, evening_left, evening_right] = shoot(3.0, -90.0);
    assert!(evening_left.x > 2.0 * evening_right.x, "{evening_left}, {evening_right}");
    assert!(evening_left.x / evening_left.z > 1.5 * right.x / right.z, "{evening_left}, {right}");
    assert!(shoot(-30.0, 90.0)[0].y < 0.25 * sky.y);
}

#[test]
fn with_no_light_the_brightest_direction_is_the_key_light_of_cel_shading() {
    let mut scene = Scene::new();
    place(&mut scene, shapes::sphere(2.0), Material::toon(Vec3::ONE), Affine3A::IDENTITY);
    // Radiance 1 + x has a mean of 1, and gives a white face that is turned to +X a radiance of 1 + 2/3.
    let mut settings = lit_by(&mut scene, panorama(|_, direction| Vec3::splat(1.0 + direction.x)));
    settings.toon.bands = vec![[0.5, 1.0]];
    let picture = Studio::new(scene, [64; 2]).shoot(orthographic(Vec3::Z * 5.0, Vec3::ZERO, 4.0), &settings);
    for ([x, y], expected) in
        [([8, 32], 1.0), ([42, 8], 1.0), ([42, 56], 1.0), ([53, 14], 5.0 / 3.0), ([60, 32], 5.0 / 3.0)]
    {
        assert!((picture.rgb(x, y).y - expected).abs() < 0.03, "{} at {x}, {y}", picture.rgb(x, y));
    }
}

#[test]
fn a_sun_in_the_picture_casts_a_shadow_and_a_window_does_not() {
    let to_sun = Vec3::new(-1.0, 1.0, 0.0).normalize();
    // At a quarter turn the sun stands toward +Z, so the card's shadow falls on the origin.
    for (angle, radiance, casts) in
        [(0.03f32, Vec3::new(2000.0, 1000.0, 500.0), true), (0.3, Vec3::splat(20.0), false)]
    {
        let mut scene = Scene::new();
        place(&mut scene, shapes::plane(Vec2::splat(8.0)), matte(Vec3::ONE), at(0.0, 0.0, 0.0));
        place(&mut scene, shapes::cuboid(Vec3::new(1.0, 0.02, 1.0)), matte(Vec3::ONE), at(0.0, 1.5, 1.5));
        let sky = panorama(
            |_, direction| if direction.dot(to_sun) > angle.cos() { radiance } else { Vec3::splat(0.25) },
        );
        let mut settings = lit_by(&mut scene, sky);
        (settings.env.rotation, settings.env.intensity, settings.shadows.size) = (90.0, 2.0, 256);
        let mut studio = Studio::new(scene, [33, 33]);
        let camera = orthographic(Vec3::new(0.0, 5.0, -0.01), Vec3::ZERO, 6.0);
        let unshadowed = studio.shoot(camera, &settings).center();
        settings.shadows.enabled = true;
        let picture = studio.shoot(camera, &settings);
        let (in_shade, in_the_open) = (picture.center(), picture.rgb(4, 16));
        assert!(
            in_the_open.abs_diff_eq(unshadowed, 0.02 * unshadowed.x),
            "{in_the_open} is not {unshadowed}"
        );
        assert!(
            unshadowed.x > 2.0
                && in_shade.abs_diff_eq(if casts { Vec3::splat(0.5) } else { unshadowed }, 0.02),
            "{in_shade}"
        );
        settings.set("env.sun", "off").unwrap();
        assert_eq!(studio.shoot(camera, &settings).center(), unshadowed);
    }
}
