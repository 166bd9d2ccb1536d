//! Transmission against optics.

use std::f32::consts::FRAC_PI_2;

use lavis::{
    glam::{Affine3A, Vec2, Vec3},
    scene::{Alpha, Material, Scene, shapes},
    settings::{Background, EnvironmentSource},
};
use lavis_tests::{Picture, Studio, at, darkroom, orthographic, place};

use crate::materials::{assert_relative, fresnel};

const WIDTH: u32 = 128;
const PIXELS_A_UNIT: f32 = 32.0;

fn glass(color: Vec3) -> Material {
    Material::pbr(color, 0.0, 0.0).with(|it| it.layers.transmission = 1.0)
}

/// Adds a square of side 2 that faces +Z before it is transformed.
fn pane(scene: &mut Scene, material: Material, transform: Affine3A) {
    place(scene, shapes::plane(Vec2::splat(2.0)), material, transform * Affine3A::from_rotation_x(FRAC_PI_2));
}

/// A scene that is white right of the middle, at that depth.
fn edge_at(z: f32) -> Scene {
    let mut scene = Scene::new();
    pane(&mut scene, Material::unlit(Vec3::ONE), at(4.0, 0.0, z) * Affine3A::from_scale(Vec3::splat(4.0)));
    scene
}

fn shoot(scene: Scene) -> Picture {
    let camera = orthographic(Vec3::Z * 5.0, Vec3::ZERO, WIDTH as f32 / PIXELS_A_UNIT);
    Studio::new(scene, [WIDTH; 2]).shoot(camera, &darkroom())
}

/// One channel of the middle row, from x = -0.5 to 0.5.
fn middle(picture: &Picture, channel: usize) -> impl Iterator<Item = f32> {
    (WIDTH / 2 - 16..WIDTH / 2 + 16).map(move |x| picture.rgb(x, WIDTH / 2)[channel])
}

#[test]
fn a_volume_absorbs_by_its_thickness_in_the_world() {
    let mut scene = edge_at(-3.0);
    let amber = glass(Vec3::ONE).with(|it| {
        (it.layers.thickness, it.layers.attenuation_distance) = (0.5, 0.25);
        it.layers.attenuation_color = Vec3::new(1.0, 0.8, 0.5);
    });
    pane(&mut scene, amber, Affine3A::from_scale(Vec3::new(1.0, 1.0, 1.5)));
    let seen = shoot(scene).rgb(80, 64);
    assert!(seen.abs_diff_eq(Vec3::new(1.0, 0.8, 0.5).powf(3.0) * 0.96, 0.005), "{seen}");
}

#[test]
fn a_tilted_slab_shifts_each_color_by_snells_law() {
    let (tilt, mut scene) = (50f32.to_radians(), edge_at(-3.0));
    let slab = glass(Vec3::ONE).with(|it| (it.layers.thickness, it.layers.dispersion) = (1.0, 12.0));
    pane(&mut scene, slab, Affine3A::from_rotation_y(tilt));
    let picture = shoot(scene);
    for (channel, ior) in [1.35, 1.5, 1.65].into_iter().enumerate() {
        let lit_pixels = middle(&picture, channel).sum::<f32>() / (1.0 - fresnel(tilt.cos(), 1.5));
        let shift = (tilt - (tilt.sin() / ior).asin()).sin();
        assert_relative(16.0 - lit_pixels, shift * PIXELS_A_UNIT, 0.02);
    }
}

#[test]
fn what_stands_in_front_of_glass_leaves_no_trace_in_it() {
    let mut scene = edge_at(2.0);
    pane(&mut scene, glass(Vec3::ONE).with(|it| it.layers.thickness = 1.0), Affine3A::from_rotation_y(-0.9));
    let picture = shoot(scene);
    assert!(picture.rgb(80, 64).x > 0.9, "the white square is missing");
    assert!(middle(&picture, 0).take(14).all(|value| value < 1e-3));
}

#[test]
fn rough_transmission_blurs_what_is_far_more_than_what_is_near() {
    let [near, far] = [-0.1, -2.0].map(|z| {
        let mut scene = edge_at(z);
        pane(
            &mut scene,
            Material::unlit(Vec3::ZERO),
            at(-4.0, 0.0, z) * Affine3A::from_scale(Vec3::splat(4.0)),
        );
        pane(&mut scene, glass(Vec3::ONE).with(|it| it.roughness = 0.4), Affine3A::IDENTITY);
        middle(&shoot(scene), 0).filter(|value| (0.1..0.86).contains(value)).count()
    });
    assert!(near <= 2 && (8..32).contains(&far), "the edge is {near} and {far} pixels wide");
}

#[test]
fn glass_shows_glass_and_blended_surfaces_and_the_environment_behind_it() {
    let mut scene = Scene::new();
    let smoke = Material::unlit(Vec3::ZERO).with(|it| (it.alpha, it.base_color.w) = (Alpha::Blend, 0.5));
    for (material, z) in
        [(glass(Vec3::new(1.0, 0.5, 1.0)), 1.0), (smoke, 0.0), (glass(Vec3::new(1.0, 1.0, 0.25)), -1.0)]
    {
        pane(&mut scene, material.with(|it| it.layers.specular = 0.0), at(0.0, 0.0, z));
    }
    let mut settings = darkroom();
    (settings.env.source, settings.background) =
        (EnvironmentSource::Uniform([2.0; 3]), Background::Transparent);
    let picture = Studio::new(scene, [16, 16]).shoot(orthographic(Vec3::Z * 5.0, Vec3::ZERO, 4.0), &settings);
    assert!(picture.rgba(8, 8).abs_diff_eq([1.0, 0.5, 0.25, 1.0].into(), 0.005), "{}", picture.rgba(8, 8));
    assert_eq!(picture.rgba(0, 0).w, 0.0);
}

#[test]
fn a_thin_ball_with_two_sides_tints_twice() {
    let through = |double_sided| {
        let mut scene = edge_at(-3.0);
        let shell = glass(Vec3::new(1.0, 0.5, 1.0)).with(|it| it.double_sided = double_sided);
        place(&mut scene, shapes::sphere(1.0), shell, at(0.5, 0.0, 0.0));
        shoot(scene).rgb(80, 64)
    };
    let once = Vec3::new(1.0, 0.5, 1.0) * 0.96;
    assert!(
        through(false).abs_diff_eq(once, 0.005) && through(true).abs_diff_eq(once * once, 0.005),
        "{}",
        through(true)
    );
}
