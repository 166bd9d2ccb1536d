//! Water against optics.

use std::f32::consts::{FRAC_PI_2, PI};

use lavis::{
    Time,
    glam::{Affine3A, Vec2, Vec3},
    scene::{Alpha, Camera, Light, Material, Scene, Slot, Texture, shapes},
    settings::{Background, EnvironmentSource, Refraction, Settings},
};
use lavis_tests::{Picture, Studio, at, darkroom, orthographic, place};

const SIDE: u32 = 64;
const IOR: f32 = 1.333;

/// Flat, black water at height 0, with no foam.
fn calm() -> Settings {
    let mut settings = darkroom();
    let water = &mut settings.water;
    (water.level, water.scale, water.color) = (Some(0.0), Some(1.0), [0.0; 3]);
    (water.waves, water.distortion, water.foam, water.shore) = (0.0, 0.0, 0.0, 0.0);
    settings
}

/// It looks at the origin from +Z, this many degrees from straight above.
fn slanted(degrees: f32) -> Camera {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    orthographic(Vec3::new(0.0, cosine, sine) * 30.0, Vec3::ZERO, 4.0)
}

/// The sine and tangent form of Fresnel's equations, which the shader does not use.
fn fresnel(degrees: f32) -> f32 {
    let incident = degrees.to_radians();
    let bent = (incident.sin() / IOR).asin();
    let (less, more) = (incident - bent, incident + bent);
    ((less.sin() / more.sin()).powi(2) + (less.tan() / more.tan()).powi(2)) / 2.0
}

fn with_bed(transform: Affine3A) -> Studio {
    let mut scene = Scene::new();
    place(&mut scene, shapes::plane(Vec2::splat(60.0)), Material::unlit(Vec3::ONE), transform);
    Studio::new(scene, [SIDE; 2])
}

fn row(picture: &Picture) -> Vec<Vec3> {
    (0..SIDE).map(|x| picture.rgb(x, SIDE / 2)).collect()
}

#[test]
fn fresnel_splits_the_light_between_sky_and_bed() {
    let (mut settings, mut studio) = (calm(), with_bed(at(0.0, -0.5, 0.0)));
    (settings.background, settings.water.tint) = (Background::Color([0.0, 1.0, 0.0]), [1.0, 0.0, 0.0]);
    settings.water.clarity = 0.3;
    for degrees in [10.0, 60.0, 80.0] {
        let (color, fraction) = (studio.shoot(slanted(degrees), &settings).center(), fresnel(degrees));
        assert!((color.y / fraction - 1.0).abs() < 0.01, "{color} reflects {fraction} at {degrees}");
        assert!((color.x - (1.0 - fraction)).abs() < 0.005, "{color} at {degrees}");
    }
}

#[test]
fn light_is_absorbed_along_the_bent_ray_by_either_refraction() {
    let mut settings = calm();
    (settings.water.tint, settings.water.clarity) = ([0.2, 0.5, 0.8], 2.0);
    for (depth, degrees) in [(2.0, 1.0), (4.0, 1.0), (1.0, 60.0f32)] {
        let mut studio = with_bed(at(0.0, -depth, 0.0));
        let way = depth + depth / (degrees.to_radians().sin() / IOR).asin().cos();
        let expected = Vec3::from(settings.water.tint).powf(way / 4.0) * (1.0 - fresnel(degrees));
        for refraction in [Refraction::Screen, Refraction::View] {
            settings.water.refraction = refraction;
            let color = studio.shoot(slanted(degrees), &settings).center();
            assert!(color.abs_diff_eq(expected, 0.004), "{color} for {expected} by {refraction:?}");
        }
    }
}

#[test]
fn a_post_above_the_water_leaves_no_trace_in_the_refraction() {
    let (mut settings, mut studio) = (calm(), with_bed(at(0.0, -1.0, 0.0)));
    (settings.water.distortion, settings.water.wave_size, settings.water.tint) = (1.0, 2.0, [0.9; 3]);
    // The post is a strip that faces up, so it has no reflection to be mistaken for a smear.
    let glowing = Material::default().with(|it| it.emissive = Vec3::X * 100.0);
    place(studio.scene(), shapes::plane(Vec2::new(0.5, 9.0)), glowing, at(0.0, 1.0, 0.0));
    place(studio.scene(), shapes::plane(Vec2::new(0.5, 9.0)), Material::unlit(Vec3::Z), at(-1.2, -0.9, 0.0));
    for refraction in [Refraction::Screen, Refraction::View] {
        settings.water.refraction = refraction;
        let picture = studio.shoot(slanted(0.1), &settings);
        assert_eq!(picture.count(|pixel| pixel.x > 99.0), 8 * SIDE as usize);
        assert_eq!(picture.count(|pixel| pixel.x > pixel.y + 1e-3), 8 * SIDE as usize, "{refraction:?}");
        let edge = (0..SIDE).map(|y| picture.rgb(16, y).x);
        let (min, max) = edge.fold((1.0f32, 0.0f32), |(min, max), red| (min.min(red), max.max(red)));
        assert!(max - min > 0.3, "the stripe on the bed is straight: {min} to {max}");
    }
}

#[test]
fn a_normal_map_moves_the_glitter_and_a_shadow_puts_it_out() {
    let mut scene = Scene::new();
    // Tilted by 15° toward the picture's top, which is -Z.
    let tilted = scene.add_texture(Texture::from_fn("tilted", [4; 2], |_, _| [128, 161, 251, 255]));
    let water = Material::water(|water| (water.waves, water.color) = (Some(1.0), Some(Vec3::Z * 0.5)));
    let sea = place(
        &mut scene,
        shapes::plane(Vec2::splat(9.0)),
        water.clone().with_map(Slot::Normal, tilted),
        Affine3A::IDENTITY,
    );
    // The second layer of waves is turned by 0.45 radians, and the two are averaged.
    let slope =
        15f32.to_radians().tan() * (Vec3::NEG_Z + Vec3::new(0.45f32.sin(), 0.0, -0.45f32.cos())) / 2.0;
    let to_sun = Vec3::NEG_Y.reflect((Vec3::Y + slope).normalize());
    scene.add_light(Light::directional(-to_sun, Vec3::ONE, 1.0)).unwrap();
    place(
        &mut scene,
        shapes::cuboid(Vec3::splat(1.0)),
        Material::unlit(Vec3::ZERO),
        Affine3A::from_translation(to_sun * 6.0 + Vec3::X),
    );
    let (mut settings, mut studio) = (calm(), Studio::new(scene, [SIDE; 2]));
    (settings.water.level, settings.shadows.enabled, settings.shadows.size) = (None, true, 256);
    let picture = studio.shoot(slanted(0.1), &settings);
    let (sunny, shaded) = (picture.rgb(16, 32), picture.rgb(48, 32));
    assert!(sunny.x > 1.0 && shaded.max_element() < 1e-3, "{sunny} and {shaded}");
    let scattered = 0.5 * to_sun.y / PI * (1.0 - fresnel(15.0));
    assert!((sunny.z - sunny.x - scattered).abs() < 0.005, "{sunny} for {scattered}");

    let material = studio.scene().instance(sea).unwrap().material;
    studio
        .scene()
        .replace_material(material, water.with(|it| it.water.as_mut().unwrap().waves = Some(0.0)))
        .unwrap();
    assert!(studio.shoot(slanted(0.1), &settings).rgb(16, 32).x < 0.01 * sunny.x);
}

#[test]
fn the_shore_is_soft_and_has_foam_and_toon_water_has_flat_bands() {
    // The beach falls from the left edge, by 1 in 2.
    let (mut settings, mut studio) =
        (calm(), with_bed(at(-1.8, 0.0, 0.0) * Affine3A::from_rotation_z(-0.5f32.atan())));
    (settings.water.tint, settings.water.clarity, settings.water.reflectance) = ([0.3; 3], 1.5, 0.5);
    let largest_step =
        |row: &[Vec3]| row.windows(2).map(|pair| (pair[0].x - pair[1].x).abs()).fold(0.0, f32::max);
    assert!(largest_step(&row(&studio.shoot(slanted(0.1), &settings))) > 0.5);
    settings.water.shore = 0.4;
    assert!(largest_step(&row(&studio.shoot(slanted(0.1), &settings))) < 0.1);

    // Only foam scatters this blue light.
    (settings.env.source, settings.water.foam) = (EnvironmentSource::Uniform([0.0, 0.0, 4.0]), 0.3);
    let foam = row(&studio.shoot(slanted(0.1), &settings));
    assert!(
        foam[4..12].iter().any(|color| color.z > 2.0) && foam[14..].iter().all(|color| color.z == color.x)
    );

    (settings.water.toon, settings.outline.color) = (true, [0.0, 1.0, 0.0, 1.0]);
    assert!(
        studio.shoot(slanted(0.1), &settings).count(|pixel| pixel.y > pixel.x.max(pixel.z) + 0.33)
            > SIDE as usize / 2,
        "no ink"
    );
    settings.water.foam = 0.0;
    for bands in [2, 4] {
        settings.water.bands = bands;
        let row = row(&studio.shoot(slanted(0.1), &settings));
        let flats = row[4..].chunk_by(|a, b| a.abs_diff_eq(*b, 1e-3)).filter(|run| run.len() > 3).count();
        assert_eq!(flats, bands as usize + 1, "the bands and the deep");
    }
}

#[test]
fn waves_follow_time_alone_and_a_mesh_matches_the_endless_water() {
    let (mut settings, mut studio) = (darkroom(), with_bed(at(0.0, -1.0, 0.0)));
    (settings.water.level, settings.water.scale) = (Some(0.0), Some(1.0));
    settings.background = Background::Color([0.0, 0.0, 3.0]);
    let camera = Camera::looking_at(Vec3::new(0.0, 3.0, 7.0), Vec3::ZERO).with_fov(0.4);
    studio.shoot(camera, &settings);
    let [first, later, again] =
        [30, 60, 30].map(|frame| studio.step(camera, &settings, Time::of_frame(frame, 30.0)));
    assert!(first == again && first.differences(&later, 0.02) > 1000);

    settings.water.level = None;
    place(studio.scene(), shapes::plane(Vec2::splat(50.0)), Material::water(|_| ()), Affine3A::IDENTITY);
    studio.shoot(camera, &settings);
    assert_eq!(studio.step(camera, &settings, Time::of_frame(30, 30.0)).differences(&first, 0.01), 0);
}

#[test]
fn a_wall_mirror_shows_the_lake_and_the_lake_shows_blended_things_under_it() {
    let (mut settings, mut scene) = (calm(), Scene::new());
    (settings.env.source, settings.water.color) = (EnvironmentSource::Uniform([0.0, 1.0, 0.0]), [1.0; 3]);
    (settings.water.tint, settings.water.clarity) = ([0.9; 3], 1.0);
    place(
        &mut scene,
        shapes::plane(Vec2::splat(2.0)),
        Material::mirror(Vec3::ONE),
        at(-1.0, 1.5, 0.0) * Affine3A::from_rotation_x(FRAC_PI_2),
    );
    place(&mut scene, shapes::plane(Vec2::new(2.0, 4.0)), Material::unlit(Vec3::ZERO), at(1.0, -1.0, 0.0));
    let overlay =
        Material::unlit(Vec3::X).with(|overlay| (overlay.alpha, overlay.base_color.w) = (Alpha::Blend, 0.5));
    place(&mut scene, shapes::plane(Vec2::new(2.0, 4.0)), overlay, at(1.0, -0.5, 0.0));
    let picture = Studio::new(scene, [SIDE; 2]).shoot(slanted(45.0), &settings);
    assert!(picture.rgb(16, 14).y > 0.9, "the mirror shows {}", picture.rgb(16, 14));
    assert!((picture.rgb(48, 40).x - 0.435).abs() < 0.01, "the overlay is {}", picture.rgb(48, 40));
}

#[test]
fn from_below_the_sky_shows_only_in_snells_window() {
    let (mut settings, mut studio) = (calm(), Studio::new(Scene::new(), [33; 2]));
    (settings.background, settings.water.tint) = (Background::Color([1.0; 3]), [1.0, 0.25, 0.0]);
    let mut looking_up = |degrees: f32| {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        studio.shoot(Camera::looking_at(Vec3::new(0.0, -cosine, sine) * 2.0, Vec3::ZERO), &settings).center()
    };
    // Two units one way absorb half as much as `clarity`, which is there and back.
    assert!(looking_up(5.0).abs_diff_eq(Vec3::new(0.98, 0.49, 0.0), 0.01));
    assert!(looking_up(46.0).x > 0.7 && looking_up(50.0).x < 1e-3);
}
