//! Bloom, glow and flare.

use lavis::{
    Canvas, Frame, Stage, Time, View,
    ash::vk,
    glam::{Vec2, Vec3},
    graph::{Graph, Load},
    scene::{Camera, InstanceId, Light, Material, Scene},
    settings::{Background, BloomMode, Exposure, Settings},
};
use lavis_platform::Pixels;
use lavis_tests::{Picture, Studio, at, darkroom, orthographic, place};

use super::{card, emitter, energy, reds};

const SIDE: u32 = 64;

/// At `SIDE`, a world unit is a pixel.
fn front() -> Camera {
    orthographic(Vec3::Z * 50.0, Vec3::ZERO, SIDE as f32)
}

fn with(effect: &str) -> Settings {
    let mut settings = darkroom();
    settings.set_effect(effect, true).unwrap();
    settings
}

fn square(side: f32, material: Material) -> (Scene, InstanceId) {
    let mut scene = Scene::new();
    let id = place(&mut scene, card(side, side), material, at(0.0, 0.0, 0.0));
    (scene, id)
}

/// The light farther than `radius` from the middle, both as fractions of the picture.
fn light_beyond(picture: &Picture, radius: f32) -> f32 {
    let side = picture.size[1] as f32;
    let outside = reds(picture).filter(|(place, _)| (*place / side).distance(Vec2::splat(0.5)) > radius);
    outside.map(|(_, red)| red).sum::<f32>() / (side * side)
}

#[test]
fn bloom_keeps_energy_and_only_dream_touches_what_is_dim() {
    for (radiance, mode, blooms) in [
        (20.0, BloomMode::Highlights, true),
        (0.9, BloomMode::Highlights, false),
        (0.9, BloomMode::Dream, true),
    ] {
        let (mut studio, mut settings) =
            (Studio::new(square(8.0, emitter(Vec3::splat(radiance))).0, [SIDE; 2]), with("bloom"));
        settings.bloom.mode = mode;
        let picture = studio.shoot(front(), &settings);
        assert!((energy(&picture) / (64.0 * radiance) - 1.0).abs() < 0.02, "{mode:?}: {}", energy(&picture));
        assert_eq!(light_beyond(&picture, 0.12) > 0.0, blooms, "{radiance} in {mode:?}");
    }
}

#[test]
fn bloom_is_steady_under_a_moving_speck() {
    let (scene, speck) = square(1.0, emitter(Vec3::splat(100.0)));
    let mut studio = Studio::new(scene, [SIDE; 2]);
    let halos = [0.25, 0.75, 1.25, 1.75, 2.25, 3.25].map(|x: f32| {
        studio.scene().set_transform(speck, at(x, 0.5, 0.0)).unwrap();
        let picture = studio.shoot(front(), &with("bloom"));
        let own = Vec2::new(32.5 + x.floor(), 31.5);
        reds(&picture).filter(|(place, _)| place.distance(own) > 4.0).map(|(_, red)| red).sum::<f32>()
    });
    assert!(halos[0] > 2.0 && halos.iter().all(|halo| (halo / halos[0] - 1.0).abs() < 0.06), "{halos:?}");
}

#[test]
fn bloom_has_one_shape_at_any_size() {
    let mut studio = Studio::new(square(4.0, emitter(Vec3::splat(50.0))).0, [SIDE; 2]);
    let halos = [128, 208, 544].map(|side| {
        studio.resize([side; 2], Pixels::Linear32);
        let picture = studio.shoot(front(), &with("bloom"));
        [0.08, 0.16].map(|radius| light_beyond(&picture, radius) * (side * side) as f32 / energy(&picture))
    });
    for halo in halos {
        assert!(halo.iter().zip(halos[0]).all(|(a, b)| (a / b - 1.0).abs() < 0.15), "{halos:?}");
    }
}

#[test]
fn bloom_starts_at_white_under_auto_exposure() {
    let (mut studio, mut settings) =
        (Studio::new(square(16.0, emitter(Vec3::splat(50.0))).0, [SIDE; 2]), with("bloom"));
    settings.exposure = Exposure::Auto;
    let picture = studio.shoot(front(), &settings);
    assert!(picture.center().x > 0.1 && light_beyond(&picture, 0.2) == 0.0);
}

/// No material may hold such a value, so it comes in through the background, which shows in one pixel.
#[test]
fn a_nan_or_an_infinity_blackens_no_neighbor() {
    let mut scene = Scene::new();
    let pixel = 2.0 * 50.0 * 0.5f32.tan() / SIDE as f32;
    for (x, y) in [(50.0 + pixel, 0.0), (-50.0, 0.0), (0.0, 50.0 + pixel), (0.0, -50.0)] {
        place(&mut scene, card(100.0, 100.0), Material::unlit(Vec3::splat(0.5)), at(x, y, 0.0));
    }
    let (mut studio, mut settings) = (Studio::new(scene, [SIDE; 2]), darkroom());
    for effect in ["bloom", "lens-flare", "dof", "motion-blur"] {
        settings.set_effect(effect, true).unwrap();
    }
    let camera = Camera::looking_at(Vec3::Z * 50.0, Vec3::ZERO).with_fov(1.0);
    let clean = studio.shoot(camera, &settings);
    assert_eq!(clean.count(|pixel| pixel.x < 0.45), 1);
    let hole = clean.pixels.iter().position(|pixel| pixel.x < 0.45).unwrap() as i32;
    let offset = vk::Offset2D { x: hole % SIDE as i32, y: hole / SIDE as i32 };
    let area = vk::Rect2D { offset, extent: vk::Extent2D { width: 1, height: 1 } };
    for bad in [f32::NAN, f32::INFINITY] {
        let spoil = |graph: &mut Graph, canvas: &mut Canvas| {
            if canvas.stage == Stage::Solid {
                let pass = graph.raster("spoil", lavis_shaders::fullscreen::Bindings {});
                pass.color(canvas.lit, Load::Clear([bad, bad, bad, 1.0])).area(area).record(|_| Ok(()));
            }
        };
        let draw = |frame: &mut Frame, target| {
            frame.draw_with(&View::new(camera, target), &settings, spoil).map(drop)
        };
        studio.frame(Time::default(), draw).unwrap();
        let picture = studio.read();
        assert_eq!(picture.count(|pixel| !pixel.is_finite()), 0, "{bad}");
        assert!(picture.count(|pixel| pixel.x < 0.45) <= 1, "{bad}");
        assert!(picture.count(|pixel| pixel.x > 2.0) < 40 && picture.rgb(5, 5).x < 0.55, "{bad}");
    }
}

#[test]
fn glow_follows_its_emitter_from_frame_to_frame_and_only_if_chosen() {
    let (scene, id) = square(4.0, emitter(Vec3::ONE));
    let (mut studio, settings) = (Studio::new(scene, [SIDE; 2]), with("glow"));
    let material = studio.scene().instance(id).unwrap().material;
    studio.shoot(front(), &settings);
    for (radiance, glow) in [(0.5, 1.0), (4.0, 1.0), (4.0, 0.0), (1.0, 2.0)] {
        let chosen = emitter(Vec3::splat(radiance)).with(|it| it.glow = glow);
        studio.scene().replace_material(material, chosen).unwrap();
        let gained = energy(&studio.step(front(), &settings, Time::default())) / (16.0 * radiance) - 1.0;
        assert!((gained - glow * settings.glow.strength).abs() < 0.03, "{radiance} by {glow}: {gained}");
    }
}

#[test]
fn glow_widens_in_fog() {
    let (mut studio, mut settings) =
        (Studio::new(square(4.0, emitter(Vec3::splat(20.0))).0, [SIDE; 2]), with("glow"));
    settings.glow.radius = 0.05;
    let clear = studio.shoot(front(), &settings);
    (settings.fog.enabled, settings.fog.density) = (true, Some(1.0 / 50.0));
    let foggy = studio.shoot(front(), &settings);
    let widths = [&clear, &foggy].map(|picture| light_beyond(picture, 0.2) / energy(picture));
    assert!(widths[1] > 3.0 * widths[0], "{widths:?}");
    // At optical depth 1, as much light is scattered once as comes straight.
    let expected = 16.0 * 20.0 * (-1f32).exp() * (1.0 + 2.0 * settings.glow.strength);
    assert!((energy(&foggy) / expected - 1.0).abs() < 0.06, "{} for {expected}", energy(&foggy));
}

#[test]
fn glow_and_flare_fade_as_their_source_is_hidden() {
    for (effect, is_lamp) in [("glow", false), ("glow", true), ("lens-flare", false)] {
        let (mut scene, mut settings) = (Scene::new(), with(effect));
        if is_lamp {
            scene.add_light(Light::point(Vec3::ZERO, Vec3::ONE, 1e4)).unwrap();
            settings.glow.bulb = 4.0;
        } else {
            place(&mut scene, card(8.0, 8.0), emitter(Vec3::splat(100.0)), at(0.0, 0.0, 0.0));
        }
        let screen = place(&mut scene, card(20.0, 20.0), Material::unlit(Vec3::ZERO), at(0.0, 0.0, 9.0));
        let mut studio = Studio::new(scene, [SIDE; 2]);
        let [open, half, shut] = [20.0, 10.0, 0.0].map(|x| {
            studio.scene().set_transform(screen, at(x, 0.0, 9.0)).unwrap();
            energy(&studio.shoot(front(), &settings)) - energy(&studio.shoot(front(), &darkroom()))
        });
        assert!(
            open > 50.0 && (half / open - 0.5).abs() < 0.08 && shut == 0.0,
            "{effect}: {open}, {half}, {shut}"
        );
    }
}

#[test]
fn a_flare_has_ghosts_through_the_middle_a_ring_and_a_horizontal_streak() {
    let (scene, source) = square(2.0, emitter(Vec3::splat(500.0)));
    let mut studio = Studio::new(scene, [SIDE; 2]);
    studio.scene().set_transform(source, at(-12.0, 12.0, 0.0)).unwrap();
    let mut flare = |ghosts, halo, streak| {
        let mut settings = with("lens-flare");
        (settings.lens_flare.ghosts, settings.lens_flare.halo, settings.lens_flare.streak) =
            (ghosts, halo, streak);
        studio.shoot(front(), &settings)
    };
    let ghosts = flare(0.1, 0.0, 0.0);
    assert!(ghosts.rgb(45, 45).x > 0.01 && ghosts.rgb(45, 19).x == 0.0);
    let streak = flare(0.0, 0.0, 0.1);
    assert!(streak.rgb(40, 20).z > 0.01 && streak.rgb(20, 40).z == 0.0);
    let ring = flare(0.0, 0.1, 0.0);
    assert!(ring.rgb(40, 20).y > 0.01 && ring.rgb(20, 40).y > 0.01 && ring.rgb(24, 20).y < 0.001);
}

#[test]
fn a_halo_shows_over_a_transparent_background() {
    let (mut studio, mut settings) =
        (Studio::new(square(8.0, emitter(Vec3::X * 4.0)).0, [SIDE; 2]), with("glow"));
    let on_black = studio.shoot(front(), &settings).rgb(40, 32).x;
    settings.background = Background::Transparent;
    let picture = studio.shoot(front(), &settings);
    let pixel = picture.rgba(40, 32);
    assert!(pixel.w > 0.01 && pixel.w < 0.9 && (pixel.x * pixel.w / on_black - 1.0).abs() < 0.01, "{pixel}");
    assert!(picture.rgba(0, 0).w < 0.002);
}

#[test]
fn a_halo_too_faint_to_cover_anything_leaves_no_color() {
    let mut settings = with("bloom");
    settings.background = Background::Transparent;
    let mut studio = Studio::with_pixels(square(2.0, emitter(Vec3::splat(3.0))).0, [SIDE; 2], Pixels::Srgb8);
    let picture = studio.shoot(front(), &settings);
    assert!(picture.count(|pixel| pixel.w > 0.0 && pixel.w < 0.5) > 10);
    assert!(picture.rgba(0, 0).w == 0.0 && picture.rgb(0, 0).x < 0.1, "{}", picture.rgba(0, 0));
}
