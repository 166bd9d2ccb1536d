//! Tone mapping, alpha, FXAA and debug views.

use lavis::{
    glam::{Affine3A, Vec3, Vec4},
    scene::{Alpha, Material, Scene, shapes},
    settings::{Antialiasing, Background, Exposure, Show, Tonemap},
};
use lavis_platform::Pixels;
use lavis_tests::{Studio, at, darkroom, front, orthographic, place};

fn srgb(linear: f32) -> f32 {
    if linear < 0.0031308 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

#[test]
fn tone_curves_follow_their_formulas() {
    let mut studio = Studio::with_pixels(Scene::new(), [1, 1], Pixels::Srgb8);
    let aces = |v: f32| (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081);
    let cases = [
        (Tonemap::None, 0.25, 0.25),
        (Tonemap::None, 3.0, 1.0),
        (Tonemap::Neutral, 0.54, 0.5),
        (Tonemap::Neutral, 2.04, 1.0 - 0.24 * 0.24 / (2.0 + 0.24 - 0.76)),
        (Tonemap::Aces, 0.18, aces(0.18)),
        (Tonemap::Aces, 2.0, aces(2.0)),
        // AgX puts middle grey at half of the encoded range.
        (Tonemap::Agx, 0.18, 0.5f32.powf(2.2)),
    ];
    for (tonemap, radiance, shown) in cases {
        let mut settings = darkroom();
        (settings.tonemap, settings.exposure) = (tonemap, Exposure::Fixed(2.0));
        settings.background = Background::Color([radiance / 2.0; 3]);
        let pixel = studio.shoot(front(), &settings).center();
        assert!(
            pixel.abs_diff_eq(Vec3::splat(srgb(shown)), 1.3 / 255.0),
            "{tonemap:?} of {radiance}: {pixel}"
        );
    }
}

#[test]
fn blended_surfaces_cover_from_back_to_front_with_straight_alpha() {
    let mut scene = Scene::new();
    for (color, z) in [(Vec3::X, 1.0), (Vec3::Z, -1.0), (Vec3::Y, 0.0)] {
        let glass =
            Material::unlit(color).with(|glass| (glass.alpha, glass.base_color.w) = (Alpha::Blend, 0.5));
        place(&mut scene, shapes::cuboid(Vec3::new(2.0, 2.0, 0.1)), glass, at(0.0, 0.0, z));
    }
    let (mut studio, mut settings) = (Studio::new(scene, [16, 16]), darkroom());
    settings.background = Background::Transparent;
    let from_front = studio.shoot(front(), &settings);
    assert!(from_front.rgba(8, 8).abs_diff_eq(Vec4::new(4.0 / 7.0, 2.0 / 7.0, 1.0 / 7.0, 0.875), 0.003));
    assert_eq!(from_front.rgba(0, 0), Vec4::ZERO);
    let from_behind = studio.shoot(orthographic(Vec3::NEG_Z * 5.0, Vec3::ZERO, 4.0), &settings);
    assert!(from_behind.center().abs_diff_eq(Vec3::new(1.0, 2.0, 4.0) / 7.0, 0.003));
}

#[test]
fn fxaa_softens_a_black_edge_on_a_transparent_background() {
    let mut scene = Scene::new();
    place(
        &mut scene,
        shapes::cuboid(Vec3::splat(2.0)),
        Material::unlit(Vec3::ZERO),
        Affine3A::from_rotation_z(0.2),
    );
    let (mut studio, mut settings) = (Studio::with_pixels(scene, [64, 64], Pixels::Srgb8), darkroom());
    (settings.background, settings.aa) = (Background::Transparent, Antialiasing::Fxaa);
    let picture = studio.shoot(front(), &settings);
    let area = picture.pixels.iter().map(|pixel| pixel.w).sum::<f32>();
    assert!(
        picture.count(|pixel| pixel.w > 0.1 && pixel.w < 0.9) > 80 && (area - 1024.0).abs() < 10.0,
        "{area}"
    );
}

#[test]
fn buffers_show_the_material_as_it_is() {
    let mut scene = Scene::new();
    let material =
        Material::pbr(Vec3::new(0.1, 0.5, 0.9), 0.8, 0.4).with(|material| material.emissive = Vec3::Y * 3.0);
    place(&mut scene, shapes::cuboid(Vec3::splat(2.0)), material, Affine3A::IDENTITY);
    let (mut studio, mut settings) = (Studio::new(scene, [8, 8]), darkroom());
    let cases = [
        (Show::Albedo, Vec3::new(0.1, 0.5, 0.9)),
        (Show::Normal, Vec3::new(0.5, 0.5, 1.0)),
        (Show::Roughness, Vec3::splat(0.4)),
        (Show::Metallic, Vec3::splat(0.8)),
        (Show::Occlusion, Vec3::ONE),
        (Show::Emissive, Vec3::Y * 3.0),
    ];
    for (show, expected) in cases {
        settings.show = Some(show);
        let shown = studio.shoot(front(), &settings).center();
        assert!(shown.abs_diff_eq(expected, 0.008), "{show:?}: {shown}");
    }
}
