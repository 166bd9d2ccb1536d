//! Depth of field.

use lavis::{
    Time,
    glam::Vec3,
    scene::{Camera, Material, Scene},
    settings::{Background, DofMethod, Focus, Settings},
};
use lavis_tests::{Picture, Studio, at, darkroom, place};

use super::{card, checks, energy, flip, variance};

const SIDE: u32 = 96;
const FILM: f32 = 0.024;
const FOCAL_LENGTH: f32 = 0.05;
const F_STOP: f32 = 0.5;
const FAST: [DofMethod; 2] = [DofMethod::Gather, DofMethod::Sprites];

fn camera() -> Camera {
    Camera::looking_at(Vec3::ZERO, Vec3::NEG_Z).with_fov(2.0 * (0.5 * FILM / FOCAL_LENGTH).atan())
}

/// The size of that many pixels at a distance.
fn pixels(count: f32, distance: f32) -> f32 {
    count / SIDE as f32 * FILM / FOCAL_LENGTH * distance
}

fn lens(method: DofMethod, focus: Focus) -> Settings {
    let mut settings = darkroom();
    let dof = &mut settings.dof;
    (dof.enabled, dof.method, dof.focus, dof.f_stop, dof.widest, dof.samples) =
        (true, method, focus, F_STOP, 0.12, 32);
    settings
}

/// A white square 8 pixels wide, on a black wall just behind it.
fn target(distance: f32) -> Scene {
    let (mut scene, side) = (Scene::new(), pixels(8.0, distance));
    place(&mut scene, card(side, side), Material::unlit(Vec3::ONE), at(0.0, 0.0, -distance));
    place(&mut scene, card(distance, distance), Material::unlit(Vec3::ZERO), at(0.0, 0.0, -1.002 * distance));
    scene
}

/// The radius of the disc which spreads the target's light as far. A disc's variance is a quarter of its radius squared.
fn blur_radius(picture: &Picture) -> f32 {
    2.0 * (variance(picture).element_sum() / 2.0 - 63.0 / 12.0).max(0.0).sqrt()
}

#[test]
fn each_method_blurs_as_a_thin_lens_does() {
    let mut studio = Studio::new(Scene::new(), [SIDE; 2]);
    for (distance, focus) in [(0.6, 1.0), (1.0, 1.0), (1.5, 1.0), (6.0, 1.0)] {
        studio.host.renderer_mut().set_scene(target(distance)).unwrap();
        let on_film = FOCAL_LENGTH / F_STOP * FOCAL_LENGTH * f32::abs(distance - focus)
            / (distance * (focus - FOCAL_LENGTH));
        let expected = 0.5 * on_film / FILM * SIDE as f32;
        for method in [DofMethod::Gather, DofMethod::Sprites, DofMethod::Accumulate] {
            let picture = studio.shoot(camera(), &lens(method, Focus::Distance(focus)));
            let (radius, light) = (blur_radius(&picture), energy(&picture) / 64.0);
            println!("{method:?} at {distance}: {radius} for {expected}, light {light}");
            assert!(
                (radius - expected).abs() < (0.2 * expected).max(0.3),
                "{method:?} at {distance}: {radius}, not {expected}"
            );
            assert!((light - 1.0).abs() < 0.1, "{method:?} at {distance} has {light} of the light");
        }
    }
}

/// A red subject in focus at 1 m, a green card before it on the left, and a blue wall far behind.
fn three_planes() -> Scene {
    let mut scene = Scene::new();
    checks(&mut scene, pixels(32.0, 1.0), 8, Vec3::X, [0.0, 0.0, -1.0]);
    checks(&mut scene, pixels(32.0, 0.6), 4, Vec3::Y, [pixels(-26.0, 0.6), pixels(-20.0, 0.6), -0.6]);
    checks(&mut scene, pixels(144.0, 4.0), 16, Vec3::new(0.0, 0.0, 1.0), [0.0, 0.0, -4.0]);
    scene
}

#[test]
fn the_fast_methods_come_close_to_the_accumulated_lens() {
    let (mut studio, focus) = (Studio::new(three_planes(), [SIDE; 2]), Focus::Distance(1.0));
    let truth = studio.shoot(camera(), &lens(DofMethod::Accumulate, focus));
    let unblurred = flip(&truth, &studio.shoot(camera(), &darkroom()));
    truth.save("dof Accumulate", true);
    for method in FAST {
        let picture = studio.shoot(camera(), &lens(method, focus));
        picture.save(&format!("dof {method:?}"), true);
        let error = flip(&truth, &picture);
        println!("{method:?}: FLIP {error} of {unblurred}");
        assert!(error < 0.5 * unblurred, "{method:?}: {error} of {unblurred}");

        let halo = (65..76).map(|x| picture.rgb(x, 42).x).fold(0.0, f32::max);
        let bleed = (56..63).map(|x| picture.rgb(x, 42).z).fold(0.0, f32::max);
        assert!(halo < 0.02 && bleed < 0.02, "{method:?}: halo {halo}, bleed {bleed}");

        // The near card's edges, over the subject and over the wall.
        let green = |picture: &Picture, x| (56..62).map(|y| picture.rgb(x, y).y).sum::<f32>() / 6.0;
        let worst = (0..50).map(|x| (green(&picture, x) - green(&truth, x)).abs()).fold(0.0, f32::max);
        assert!(worst < 0.12 && green(&picture, 40) > 0.03, "{method:?}: {worst}");
    }
}

#[test]
fn auto_focus_finds_what_is_at_its_point() {
    let mut studio = Studio::new(three_planes(), [SIDE; 2]);
    let unblurred = studio.shoot(camera(), &darkroom());
    for (method, point, distance) in
        [(DofMethod::Gather, [0.2, 0.7], 0.6), (DofMethod::Accumulate, [0.5; 2], 1.0)]
    {
        let (fixed, mut auto) =
            (studio.shoot(camera(), &lens(method, Focus::Distance(distance))), lens(method, Focus::Auto));
        auto.dof.point = point;
        let error = flip(&fixed, &studio.shoot(camera(), &auto));
        assert!(error < 0.25 * flip(&fixed, &unblurred), "{method:?}: {error}");
    }
}

#[test]
fn auto_focus_pulls_smoothly() {
    let mut scene = target(4.0);
    let passer = place(&mut scene, card(0.02, 0.02), Material::unlit(Vec3::ZERO), at(9.0, 0.0, -1.0));
    let (mut studio, mut settings) = (Studio::new(scene, [SIDE; 2]), lens(DofMethod::Gather, Focus::Auto));
    settings.dof.point = [0.9, 0.5];
    assert!(blur_radius(&studio.shoot(camera(), &settings)) < 0.5);
    studio.scene().set_transform(passer, at(pixels(0.4 * SIDE as f32, 1.0), 0.0, -1.0)).unwrap();
    let radii: Vec<_> = (1..12)
        .map(|frame| blur_radius(&studio.step(camera(), &settings, Time::of_frame(frame, 10.0))))
        .collect();
    let end = blur_radius(&studio.shoot(camera(), &settings));
    assert!(radii[0] < 0.55 * end && radii[0] < radii[1] && radii[1] < radii[3], "{radii:?}");
    assert!(end > 6.0 && (radii[10] / end - 1.0).abs() < 0.05, "{radii:?}, {end}");
}

#[test]
fn blur_spreads_coverage_over_a_transparent_background() {
    let (mut scene, color) = (Scene::new(), Vec3::new(0.8, 0.4, 0.1));
    place(&mut scene, card(pixels(24.0, 0.6), pixels(24.0, 0.6)), Material::unlit(color), at(0.0, 0.0, -0.6));
    let mut studio = Studio::new(scene, [SIDE; 2]);
    for method in FAST {
        let mut settings = lens(method, Focus::Distance(1.0));
        settings.background = Background::Transparent;
        let picture = studio.shoot(camera(), &settings);
        let covered = picture.pixels.iter().map(|pixel| pixel.w).sum::<f32>() / (24.0 * 24.0);
        assert!((covered - 1.0).abs() < 0.15 && picture.rgba(62, 48).w > 0.1, "{method:?}: {covered}");
        assert_eq!(
            picture.count(|pixel| pixel.w > 0.02 && !pixel.truncate().abs_diff_eq(color, 0.02)),
            0,
            "{method:?}"
        );
    }
}
