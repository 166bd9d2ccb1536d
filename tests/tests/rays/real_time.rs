//! Real-time indirect light, against what optics says.

use std::f32::consts::PI;

use lavis::{
    Time,
    glam::{Affine3A, Vec2, Vec3, Vec4},
    scene::{Alpha, Camera, Emitter, Light, Material, ParticleBlend, ParticleShading, Scene, shapes},
    settings::{Antialiasing, EnvironmentSource, Exposure, Quality, Settings, Tonemap},
};
use lavis_platform::Pixels;
use lavis_tests::{Studio, at, darkroom, orthographic, place, square};

use crate::{lambert, on_each_back_end};

const SIZE: [u32; 2] = [48, 32];

fn with_gi() -> Settings {
    let mut settings = darkroom();
    (settings.gi.enabled, settings.shadows.enabled, settings.aa) = (true, true, Antialiasing::Taa);
    (settings.shadows.size, settings.shadows.lamp_size) = (256, 128);
    settings
}

#[track_caller]
fn assert_within(found: Vec3, expected: Vec3, fraction: f32) {
    assert!(found.abs_diff_eq(expected, fraction * expected.max_element()), "{found} is not {expected}");
}

/// Six walls, 10 cm thick, round a cube of 4 m.
fn room(scene: &mut Scene, walls: &Material) {
    for axis in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let size = Vec3::splat(4.2) - 4.1 * axis.abs();
        place(scene, shapes::cuboid(size), walls.clone(), Affine3A::from_translation(2.05 * axis));
    }
}

/// Its radiance is `glow` / (1 - 0.75) everywhere, whatever shines outside.
fn glowing_room(glow: Vec3) -> (Studio, Settings) {
    let (mut scene, mut settings) = (Scene::new(), with_gi());
    room(&mut scene, &lambert(0.75).with(|it| it.emissive = glow));
    settings.env.source = EnvironmentSource::Uniform([0.0, 20.0, 0.0]);
    (Studio::new(scene, SIZE), settings)
}

fn inside() -> Camera {
    Camera::looking_at(Vec3::new(0.3, 0.2, 1.5), Vec3::new(-0.5, -0.4, -2.0)).with_fov(1.2)
}

fn turning(frame: u64) -> Camera {
    let mut camera = inside();
    camera.rotation = lavis::glam::Quat::from_rotation_y(0.01 * frame as f32) * camera.rotation;
    camera
}

#[test]
fn a_glowing_room_sums_the_series_of_its_bounces() {
    on_each_back_end(SIZE, |studio| {
        room(studio.scene(), &lambert(0.75).with(|it| it.emissive = Vec3::ONE));
        assert_within(studio.shoot(inside(), &with_gi()).mean(), Vec3::splat(4.0), 0.04);
    });
}

#[test]
fn a_lamp_lights_a_room_as_it_does_in_the_path_tracer_whether_the_camera_moves_or_rests() {
    let mut scene = Scene::new();
    room(&mut scene, &lambert(0.7));
    place(&mut scene, shapes::cuboid(Vec3::ONE), lambert(0.3), at(-0.6, -1.5, -1.0));
    scene.add_light(Light::spot(Vec3::new(1.0, 1.0, 1.0), Vec3::Z, Vec3::ONE, 20.0, [0.5, 0.8])).unwrap();
    let (mut studio, mut settings) = (Studio::new(scene, SIZE), with_gi());
    (0..30)
        .for_each(|frame| studio.host.draw(turning(frame), &settings, Time::of_frame(frame, 60.0)).unwrap());
    let moving = studio.read().mean();
    (30..60).for_each(|frame| studio.host.draw(turning(29), &settings, Time::of_frame(frame, 60.0)).unwrap());
    let resting = studio.read().mean();
    (settings.reference.active, settings.reference.samples) = (true, 32);
    let truth = studio.shoot(turning(29), &settings).mean();
    assert_within(moving, truth, 0.05);
    assert_within(resting, truth, 0.05);
}

#[test]
fn no_light_passes_a_wall_of_ten_centimetres() {
    let (mut studio, settings) = glowing_room(Vec3::Z * 0.01);
    studio.scene().add_light(Light::point(Vec3::new(-2.6, 0.0, -1.0), Vec3::X, 50.0)).unwrap();
    studio.scene().add_light(Light::directional(Vec3::new(0.3, -1.0, 0.4), Vec3::Y, 50.0)).unwrap();
    // Only what the rays bring is judged, so the floor beneath the camera fills the picture.
    let picture =
        studio.shoot(Camera::looking_at(Vec3::new(-1.0, -1.0, 0.0), Vec3::new(-1.1, -2.0, -0.1)), &settings);
    assert_eq!(picture.count(|pixel| pixel.x + pixel.y > 1e-4), 0);
    assert_within(picture.mean(), Vec3::Z * 0.04, 0.05);
}

#[test]
fn half_a_second_after_a_lamp_goes_out_under_a_tenth_of_its_light_is_left() {
    for (rate, moves) in [(60, true), (30, true), (60, false)] {
        let mut scene = Scene::new();
        room(&mut scene, &lambert(0.9));
        // Another lamp stays on, so that the light does not simply fall to nothing.
        scene.add_light(Light::point(Vec3::Y, Vec3::Z, 5.0)).unwrap();
        let lamp = scene.add_light(Light::spot(Vec3::ONE, Vec3::Z, Vec3::X, 20.0, [0.5, 0.8])).unwrap();
        let (mut studio, settings) = (Studio::new(scene, SIZE), with_gi());
        let red_after = |studio: &mut Studio, frames: std::ops::Range<u64>| {
            for frame in frames {
                let camera = turning(if moves { frame } else { 0 });
                studio.host.draw(camera, &settings, Time::of_frame(frame, rate as f32)).unwrap();
            }
            studio.read().mean().x
        };
        let lit = red_after(&mut studio, 0..40);
        studio.scene().remove_light(lamp).unwrap();
        let left = red_after(&mut studio, 40..40 + rate / 2) / lit;
        assert!(lit > 0.1 && left < 0.1, "{left} of {lit} at {rate} Hz");
        let at_last = red_after(&mut studio, 40 + rate / 2..100) / lit;
        assert!(at_last < 0.01, "{at_last} stays");
    }
}

#[test]
fn blended_surfaces_fog_and_particles_get_the_rooms_light_and_not_the_skys() {
    let expected = Vec3::X * 4.0;
    let (mut studio, mut settings) = glowing_room(Vec3::X);
    let camera = Camera::looking_at(Vec3::Z * 1.5, Vec3::ZERO);
    let pane = lambert(0.5).with(|it| it.alpha = Alpha::Blend);
    let pane = place(studio.scene(), square(0.2), pane, Affine3A::IDENTITY);
    assert_within(studio.shoot(camera, &settings).center(), 0.5 * expected, 0.1);
    studio.scene().remove_instance(pane).unwrap();

    let mut smoke = Emitter::new(Vec3::ZERO, 50.0, 1.0);
    (smoke.shading, smoke.blend, smoke.during) = (ParticleShading::Lit, ParticleBlend::Sorted, -9.0..9.0);
    (smoke.colors, smoke.radii) = ([Vec4::new(0.5, 0.5, 0.5, 1.0); 4], [0.2; 2]);
    let smoke = studio.scene().add_emitter(smoke).unwrap();
    assert_within(studio.shoot(camera, &settings).center(), 0.5 * expected, 0.1);
    studio.scene().remove_emitter(smoke).unwrap();

    // White fog vanishes in even light, and would be black or green in any other.
    (settings.fog.enabled, settings.fog.density, settings.fog.color) = (true, Some(2.0), [1.0; 3]);
    assert_within(studio.shoot(camera, &settings).mean(), expected * settings.fog.ambient, 0.1);
}

#[test]
fn metal_and_planar_mirrors_reflect_the_room() {
    for material in
        [Material::pbr(Vec3::ONE, 1.0, 0.2), Material::pbr(Vec3::ONE, 1.0, 0.8), Material::mirror(Vec3::ONE)]
    {
        let (mut studio, settings) = glowing_room(Vec3::X);
        place(studio.scene(), square(1.0), material, Affine3A::IDENTITY);
        assert_within(
            studio.shoot(Camera::looking_at(Vec3::Z * 1.5, Vec3::ZERO), &settings).center(),
            Vec3::X * 4.0,
            0.1,
        );
    }
}

#[test]
fn a_reflection_shows_what_is_behind_the_camera_and_blurs_with_roughness() {
    let edge_width = |roughness| {
        let (mut scene, mut settings) = (Scene::new(), with_gi());
        place(&mut scene, square(4.0), Material::pbr(Vec3::ONE, 1.0, roughness), Affine3A::IDENTITY);
        place(
            &mut scene,
            shapes::cuboid(Vec3::new(40.0, 80.0, 0.1)),
            Material::unlit(Vec3::ONE),
            at(20.0, 0.0, 3.0),
        );
        settings.ssr.enabled = true;
        let picture = Studio::new(scene, SIZE).shoot(orthographic(Vec3::Z, Vec3::ZERO, 2.0), &settings);
        assert!(picture.rgb(1, 16).x < 0.25 && picture.rgb(46, 16).x > 0.7);
        (0..48).filter(|x| (0.25..0.75).contains(&picture.rgb(*x, 16).x)).count() as f32 / 16.0
    };
    // Half of GGX's slopes along one axis lie within α/√3, and a reflection turns by twice that.
    let expected = 2.0 * 3.0 * (2.0 * (0.3f32.powi(2) / 3f32.sqrt()).atan()).tan();
    assert!(edge_width(0.0) <= 0.13 && (edge_width(0.3) / expected - 1.0).abs() < 0.3, "{}", edge_width(0.3));
}

#[test]
fn a_glowing_panel_casts_a_soft_shadow() {
    let mut scene = Scene::new();
    place(&mut scene, square(8.0), lambert(1.0), Affine3A::IDENTITY);
    place(
        &mut scene,
        shapes::cuboid(Vec3::new(1.0, 1.0, 0.01)),
        Material::unlit(Vec3::splat(16.0 * PI)),
        at(0.0, 0.0, 4.0),
    );
    // Halfway up, its edge throws a penumbra as wide as the panel.
    place(&mut scene, shapes::cuboid(Vec3::new(4.0, 4.0, 0.01)), lambert(0.0), at(-2.0, 0.0, 2.0));
    let picture = Studio::new(scene, SIZE).shoot(orthographic(Vec3::Z, Vec3::ZERO, 1.0), &with_gi());
    for (column, seen) in [(2, 0.0), (16, 0.27), (24, 0.52), (32, 0.77), (44, 0.95)] {
        let found = picture.rgb(column, 16).x;
        assert!((found - 0.98 * seen).abs() < 0.08, "{found} is not {seen} at {column}");
    }
}

#[test]
fn tinted_glass_casts_a_tinted_shadow_from_the_sun_and_from_a_lamp() {
    for light in
        [Light::directional(Vec3::NEG_Z, Vec3::ONE, PI), Light::point(Vec3::Z * 4.0, Vec3::ONE, 16.0 * PI)]
    {
        let (mut scene, mut settings) = (Scene::new(), with_gi());
        place(&mut scene, square(8.0), lambert(1.0), Affine3A::IDENTITY);
        let amber = Material::pbr(Vec3::new(1.0, 0.5, 0.0), 0.0, 0.0).with(|it| it.layers.transmission = 1.0);
        place(&mut scene, square(2.0), amber, at(-1.0, 0.0, 2.0));
        scene.add_light(light).unwrap();
        settings.gi.enabled = false;
        let picture = Studio::new(scene, SIZE).shoot(orthographic(Vec3::Z, Vec3::ZERO, 0.4), &settings);
        assert_within(picture.rgb(12, 16), Vec3::new(0.96, 0.48, 0.0), 0.02);
        assert_within(picture.rgb(36, 16), Vec3::ONE, 0.02);
    }
}

#[test]
fn toon_shade_takes_the_color_of_a_wall_in_a_few_flat_bands() {
    let (mut scene, mut settings) = (Scene::new(), with_gi());
    place(&mut scene, shapes::plane(Vec2::splat(40.0)), Material::toon(Vec3::ONE), Affine3A::IDENTITY);
    place(
        &mut scene,
        shapes::cuboid(Vec3::new(0.2, 2.0, 40.0)),
        Material::unlit(Vec3::X * 2.0),
        at(-0.1, 1.0, 0.0),
    );
    settings.env.source = EnvironmentSource::Uniform([0.5; 3]);
    let picture = Studio::new(scene, [96, 16])
        .shoot(orthographic(Vec3::new(6.1, 1.0, 0.001), Vec3::X * 6.1, 2.0), &settings);
    let row: Vec<_> = (0..96).map(|x| picture.rgb(x, 8)).collect();
    assert!(
        row[0].x > 3.0 * row[0].y && row[95].abs_diff_eq(Vec3::splat(0.5), 0.01),
        "{} to {}",
        row[0],
        row[95]
    );
    let steps = row.windows(2).filter(|pair| !pair[0].abs_diff_eq(pair[1], 0.003)).count();
    assert!((2..20).contains(&steps), "{steps} pixels are not flat");
}

#[test]
fn indoor_exposure_brightens_a_room_and_leaves_the_open_air_alone() {
    let (mut studio, mut settings) = glowing_room(Vec3::splat(0.001));
    settings.tonemap = Tonemap::None;
    studio.resize(SIZE, Pixels::Srgb8);
    let outside = Camera::looking_at(Vec3::new(5.0, 3.0, 6.0), Vec3::ZERO);
    let [dark, as_it_was] = [inside(), outside].map(|camera| studio.shoot(camera, &settings));
    settings.exposure = Exposure::Indoors;
    let bright = studio.shoot(inside(), &settings).mean().x;
    assert!(dark.mean().x < 0.06 && (0.33..0.43).contains(&bright), "{bright}");
    assert!(studio.shoot(outside, &settings) == as_it_was);
}

#[test]
fn a_picture_does_not_depend_on_what_was_drawn_before_its_cut() {
    let (mut studio, settings) = glowing_room(Vec3::ONE);
    let lamp = place(studio.scene(), shapes::sphere(0.3), Material::unlit(Vec3::X * 9.0), Affine3A::IDENTITY);
    let first = studio.shoot(inside(), &settings);
    studio.scene().set_transform(lamp, Affine3A::from_scale(Vec3::splat(3.0))).unwrap();
    studio.shoot(turning(90), &settings);
    studio.scene().set_transform(lamp, Affine3A::IDENTITY).unwrap();
    assert!(studio.shoot(inside(), &settings) == first);
}

#[test]
fn a_still_shades_only_the_frames_that_it_averages_and_looks_like_a_view_at_rest() {
    let (mut studio, mut settings) = glowing_room(Vec3::splat(0.05));
    let pane = lambert(0.5).with(|it| (it.alpha, it.base_color.w) = (Alpha::Blend, 0.5));
    place(studio.scene(), square(1.0), pane, at(0.0, 0.0, -1.0));
    studio.resize(SIZE, Pixels::Srgb8);
    settings.exposure = Exposure::Auto;
    studio.host.upload().unwrap();
    studio.host.renderer_mut().set_timing(lavis::profile::Timing::Isolated);
    let mut settle = |is_still| {
        let (mut is_settled, mut is_cut, mut shaded) = (false, true, 0);
        while !is_settled {
            let draw = |frame: &mut lavis::Frame, target| {
                let mut view = lavis::View::new(inside(), target);
                (view.is_cut, view.is_still) = (std::mem::take(&mut is_cut), is_still);
                frame.draw(&view, &settings).map(|drawn| is_settled = drawn.is_settled)
            };
            studio.frame(Time::default(), draw).unwrap();
            let report = studio.host.finish_oldest().unwrap().unwrap();
            shaded += report.passes.iter().filter(|pass| pass.name == "light").count();
        }
        (shaded, studio.read())
    };
    let ((all, watched), (few, still)) = (settle(false), settle(true));
    assert_eq!([all, few], [40, 8]);
    assert!(still.flip(&watched) < 0.03, "{}", still.flip(&watched));
}

#[test]
fn the_report_counts_the_rays() {
    let mut scene = Scene::new();
    place(&mut scene, square(8.0), lambert(1.0), Affine3A::IDENTITY);
    let (mut studio, mut settings) = (Studio::new(scene, SIZE), Settings::default());
    // Each path leaves a lone wall with its first ray.
    for (quality, expected) in [(Quality::Low, 0), (Quality::Medium, 48 * 32)] {
        settings.set_quality(quality);
        studio.host.draw(orthographic(Vec3::Z, Vec3::ZERO, 1.0), &settings, Time::default()).unwrap();
        assert_eq!(studio.host.finish_oldest().unwrap().unwrap().rays, expected);
    }
}
