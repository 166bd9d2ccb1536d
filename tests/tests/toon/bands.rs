use std::f32::consts::PI;

use lavis::{
    glam::{Affine3A, Vec2, Vec3},
    scene::{Light, Material, Scene, Slot, Texture, shapes},
    settings::Quality,
};
use lavis_platform::Pixels;
use lavis_tests::{Picture, Studio, at, front, orthographic, place};

use crate::{assert_color, assert_near, settings};

const SIZE: u32 = 160;

/// A ball that fills the picture. Each light, given by the way to it, makes a white face as bright as its color.
fn ball(material: Material, lights: &[(Vec3, Vec3)]) -> Studio {
    let mut scene = Scene::new();
    place(&mut scene, shapes::sphere(2.0), material, Affine3A::IDENTITY);
    for (to_light, color) in lights {
        scene.add_light(Light::directional(-*to_light, *color, PI)).unwrap();
    }
    Studio::new(scene, [SIZE; 2])
}

fn side_lit(material: Material) -> Studio {
    ball(material, &[(Vec3::X, Vec3::ONE)])
}

/// The color where the ball's normal has this x.
fn facing(picture: &Picture, x: f32) -> Vec3 {
    picture.rgb(((x + 1.0) / 2.0 * SIZE as f32) as u32, SIZE / 2)
}

/// How many levels of brightness each cover a hundredth of the picture, and how many pixels have none of them.
fn levels(picture: &Picture) -> (usize, usize) {
    let mut counts = std::collections::HashMap::new();
    picture.pixels.iter().for_each(|pixel| *counts.entry((pixel.y * 200.0).round() as i32).or_insert(0) += 1);
    let (large, small): (Vec<usize>, Vec<_>) =
        counts.into_values().partition(|n| n * 100 > picture.pixels.len());
    (large.len(), small.iter().sum())
}

/// The default bands, ten pixels wide in sRGB.
fn default_ramp() -> Texture {
    Texture::from_fn("ramp", [10, 3], |x, _| {
        [[0, 0, 124, 124, 170].get(x as usize).copied().unwrap_or(255); 4]
    })
}

#[test]
fn bands_have_the_stated_levels_and_boundaries() {
    let picture = side_lit(Material::toon(Vec3::ONE)).shoot(front(), &settings(&[]));
    let expected = [
        (-0.5, 0.0),
        (0.18, 0.0),
        (0.22, 0.2),
        (0.38, 0.2),
        (0.42, 0.4),
        (0.48, 0.4),
        (0.52, 1.0),
        (0.95, 1.0),
    ];
    for (n_dot_l, fraction) in expected {
        assert_near(facing(&picture, n_dot_l).x, fraction, 1e-3);
    }
    assert_eq!(levels(&picture).0, 4);
}

#[test]
fn a_sphere_shows_only_its_bands_at_every_quality() {
    // On a floor and under ambient light, so that occlusion and reflections have something to add.
    let mut studio = side_lit(Material::toon(Vec3::splat(0.6)));
    place(studio.scene(), shapes::cuboid(Vec3::new(9.0, 1.0, 9.0)), Material::default(), at(0.0, -2.5, 0.0));
    studio.resize([64; 2], Pixels::Linear32);
    for quality in [Quality::Low, Quality::Medium, Quality::High] {
        let mut settings = settings(&[("env.source", "0.25,0.25,0.25")]);
        settings.set_quality(quality);
        // It adds bands of its own.
        settings.gi.enabled = false;
        let picture = studio.shoot(front(), &settings);
        for (column, fraction) in
            [(12, 0.0), (30, 0.0), (36, 0.0), (41, 0.2), (46, 0.4), (50, 1.0), (58, 1.0)]
        {
            let x = (column as f32 + 0.5) / 32.0 - 1.0;
            let reach = (32.0 * (0.85 - x * x).sqrt()) as u32;
            for row in 32 - reach..32 + reach {
                let (found, expected) = (picture.rgb(column, row).y, 0.6 * (0.25 + fraction));
                assert!(
                    (found - expected).abs() < 0.01,
                    "{quality:?} at {column}, {row}: {found} is not {expected}"
                );
            }
        }
    }
}

#[test]
fn a_step_is_one_pixel_wide_or_as_soft_as_asked() {
    let mut studio = side_lit(Material::toon(Vec3::ONE));
    let mut in_between = |softness| {
        // The step falls in the middle of a pixel.
        let picture =
            studio.shoot(front(), &settings(&[("toon.bands", "[[0.30625,1]]"), ("toon.softness", softness)]));
        (0..SIZE).filter(|x| (0.05..0.95).contains(&picture.rgb(*x, SIZE / 2).x)).count() as f32
    };
    assert_near(in_between("0"), 1.0, 0.0);
    assert_near(in_between("0.25"), 0.9 * 0.25 * SIZE as f32 / 2.0, 1.0);
}

#[test]
fn a_ramp_with_the_same_steps_gives_the_same_picture() {
    let mut studio = ball(Material::toon(Vec3::ONE), &[(Vec3::new(1.0, 0.6, 0.3), Vec3::ONE)]);
    studio.scene().set_picture("steps", Some(default_ramp()));
    for softness in ["0", "0.3"] {
        let bands = studio.shoot(front(), &settings(&[("toon.softness", softness)]));
        let by_ramp =
            settings(&[("toon.softness", softness), ("toon.ramp", "steps"), ("toon.bands", "[[0,1]]")]);
        assert_eq!(studio.shoot(front(), &by_ramp).differences(&bands, 0.004), 0);
    }
    studio.scene().set_picture("steps", Some(Texture::from_fn("red", [1, 1], |_, _| [255, 0, 0, 255])));
    assert_color(studio.shoot(front(), &settings(&[("toon.ramp", "steps")])).center(), [1.0, 0.0, 0.0]);
}

#[test]
fn materials_keep_their_own_steps_beside_the_scenes() {
    let mut scene = Scene::new();
    let ramp = scene.add_texture(default_ramp());
    let white = || Material::toon(Vec3::ONE);
    let own_bands = white().with(|it| it.cel.bands = Some(vec![[0.1, 0.7]]));
    let sheer = own_bands.clone().with(|it| it.alpha = lavis::scene::Alpha::Blend);
    for (x, material) in [-1.5, -0.5, 0.5, 1.5].into_iter().zip([
        white(),
        own_bands,
        white().with_map(Slot::Ramp, ramp),
        sheer,
    ]) {
        place(&mut scene, shapes::cuboid(Vec3::ONE), material, at(x, 0.0, 0.0));
    }
    scene.add_light(Light::directional(-Vec3::new(0.0, 0.954, 0.3), Vec3::ONE, PI)).unwrap();
    let picture = Studio::new(scene, [64; 2]).shoot(front(), &settings(&[("toon.bands", "[[0,0.5]]")]));
    for (x, fraction) in [(8, 0.5), (24, 0.7), (40, 0.2), (56, 0.7)] {
        assert_color(picture.rgb(x, 32), [fraction; 3]);
    }
}

#[test]
fn shade_color_rim_and_highlight_add_flat_light() {
    let mut studio = side_lit(Material::toon(Vec3::splat(0.5)));
    let changes = [("toon.shade_color", "0.4,0,0"), ("toon.rim", "0.25"), ("toon.specular", "2")];
    let picture = studio.shoot(front(), &settings(&changes));
    assert_color(facing(&picture, -0.5), [0.2, 0.0, 0.0]);
    assert_color(facing(&picture, 0.3), [0.1 + 0.8 * 0.2, 0.1, 0.1]);
    // The highlight spans 10° to each side of 45°, and the rim starts at an N·V of 0.35.
    for (x, level) in [(0.55, 0.5), (0.6, 2.5), (0.8, 2.5), (0.84, 0.5), (0.92, 0.5), (0.96, 0.75)] {
        assert_color(facing(&picture, x), [level; 3]);
    }
}

#[test]
fn colored_lights_are_banded_one_by_one() {
    let mut studio =
        ball(Material::toon(Vec3::ONE), &[(Vec3::X, Vec3::X), (Vec3::NEG_X, Vec3::Z), (Vec3::Z, Vec3::Y)]);
    let picture = studio.shoot(front(), &settings(&[]));
    assert_color(facing(&picture, 0.3), [0.2, 1.0, 0.0]);
    assert_color(facing(&picture, -0.95), [0.0, 0.2, 1.0]);
}

#[test]
fn summed_lights_are_banded_once() {
    let ways = [
        Vec3::new(1.0, 0.0, 0.3),
        Vec3::new(0.4, 1.0, 0.1),
        Vec3::new(0.3, -0.4, 1.0),
        Vec3::new(1.0, 0.7, -0.3),
    ];
    let mut studio = ball(Material::toon(Vec3::ONE), &ways.map(|way| (way, Vec3::splat(0.25))));
    assert!(levels(&studio.shoot(front(), &settings(&[]))).0 > 8);
    let summed = studio.shoot(front(), &settings(&[("toon.lights", "summed")]));
    let (count, strays) = levels(&summed);
    assert!(count == 4 && strays < 5 * SIZE as usize, "{count} levels and {strays} pixels between them");
    assert_color(facing(&summed, 0.8), [1.0; 3]);
}

#[test]
fn ambient_light_is_flat() {
    let picture = ball(Material::toon(Vec3::splat(0.5)), &[])
        .shoot(front(), &settings(&[("env.source", "0.8,0.6,0.4")]));
    [-0.9, 0.0, 0.3, 0.9].into_iter().for_each(|x| assert_color(facing(&picture, x), [0.4, 0.3, 0.2]));
    assert_color(picture.rgb(SIZE / 2, 4), [0.4, 0.3, 0.2]);
}

#[test]
fn a_cast_shadow_falls_into_the_shade_band_with_a_clean_edge() {
    let mut scene = Scene::new();
    place(&mut scene, shapes::plane(Vec2::splat(4.0)), Material::toon(Vec3::ONE), Affine3A::IDENTITY);
    place(&mut scene, shapes::sphere(0.6), Material::toon(Vec3::ONE), at(-3.0, 4.0, 0.0));
    scene.add_light(Light::directional(Vec3::new(3.0, -4.0, 0.0), Vec3::ONE, PI)).unwrap();
    let changes =
        [("shadows.enabled", "true"), ("shadows.size", "256"), ("toon.shade_color", "0.25,0.25,0.25")];
    let picture = Studio::new(scene, [SIZE; 2])
        .shoot(orthographic(Vec3::Y * 6.0, Vec3::ZERO, 3.0), &settings(&changes));
    assert_color(picture.center(), [0.25; 3]);
    assert_color(picture.rgb(5, 5), [1.0; 3]);
    let (count, strays) = levels(&picture);
    let circumference = 2.0 * PI * 0.68 / 3.0 * SIZE as f32;
    assert!(
        count == 2 && (strays as f32) < 1.6 * circumference,
        "{count} levels and {strays} pixels between them"
    );
}
