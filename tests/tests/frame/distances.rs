//! Automatic distances follow what the camera sees, so what is out of sight changes only the light.

use lavis::{
    Time, View,
    glam::{Affine3A, Vec2, Vec3},
    scene::{Camera, Light, Material, Scene, shapes},
    settings::{OutlineMethod, Settings},
};
use lavis_tests::{Picture, Studio, at, darkroom, orthographic, place, rough};

const SIZE: [u32; 2] = [128, 96];

/// A crate on a ground of that side under a low sun, all times `scale`.
fn yard(ground: f32, scale: f32) -> (Scene, Camera) {
    let mut scene = Scene::new();
    place(&mut scene, shapes::plane(Vec2::splat(ground * scale)), rough(Vec3::ONE), Affine3A::IDENTITY);
    let turned = at(0.0, 0.5 * scale, 0.0) * Affine3A::from_rotation_y(0.5);
    place(&mut scene, shapes::cuboid(Vec3::splat(scale)), rough(Vec3::ONE), turned);
    scene.add_light(Light::directional(Vec3::new(0.7, -0.7, 0.3), Vec3::ONE, 3.0)).unwrap();
    (scene, Camera::looking_at(Vec3::new(0.5, 1.7, 4.0) * scale, Vec3::Y * 0.5 * scale))
}

/// A red bar, 30 cm before the camera.
fn hold_gun(scene: &mut Scene, camera: Camera) {
    let hand = Affine3A::from_rotation_translation(camera.rotation, camera.position) * at(0.08, -0.07, -0.3);
    place(scene, shapes::cuboid(Vec3::new(0.03, 0.03, 0.1)), Material::unlit(Vec3::X), hand);
}

fn gun_pixels(picture: &Picture) -> usize {
    picture.count(|pixel| pixel.x > 0.8 && pixel.y < 0.1)
}

fn with_shadows() -> Settings {
    let mut settings = darkroom();
    (settings.shadows.enabled, settings.shadows.size) = (true, 512);
    settings
}

/// With every effect whose lengths are automatic.
fn with_everything(water_level: f32) -> Settings {
    let mut settings = with_shadows();
    settings.set("env.source", "0.3,0.3,0.3").unwrap();
    (settings.ao.enabled, settings.fog.enabled, settings.water.level) = (true, true, Some(water_level));
    (settings.fog.rows, settings.fog.slices) = (16, 16);
    (settings.outline.enabled, settings.outline.method) = (true, OutlineMethod::Hull);
    settings
}

#[test]
fn a_distant_speck_or_a_tower_behind_the_camera_changes_no_pixel() {
    let (mut scene, camera) = yard(6.0, 1.0);
    hold_gun(&mut scene, camera);
    let (mut studio, settings) = (Studio::new(scene, SIZE), with_everything(-0.3));
    let alone = studio.shoot(camera, &settings);
    assert!(gun_pixels(&alone) > 100);
    let strays =
        [(0.01, -1e3, 3.0), (0.01, -5e3, 3.0), (0.01, -2e4, 3.0), (0.01, 2e4, -500.0), (100.0, 5e3, 50.0)];
    for (side, z, y) in strays {
        let stray = place(studio.scene(), shapes::cuboid(Vec3::splat(side)), rough(Vec3::ONE), at(0.0, y, z));
        assert_eq!(studio.shoot(camera, &settings).differences(&alone, 1e-4), 0, "{side} m at {z} m");
        studio.scene().remove_instance(stray).unwrap();
    }
}

#[test]
fn a_speck_changes_no_pixel_among_thousands_of_instances_either() {
    let (mut scene, camera) = yard(6.0, 1.0);
    let pebble = place(&mut scene, shapes::cuboid(Vec3::splat(0.05)), rough(Vec3::ONE), at(2.0, 0.0, 2.0));
    let mut pebble = *scene.instance(pebble).unwrap();
    let scatter = |number: u32| {
        at((number * 37 % 101) as f32 * 0.05 - 2.5, 0.0, (number * 53 % 97) as f32 * 0.05 - 2.5)
    };
    let add = |number| {
        pebble.transform = scatter(number);
        scene.add_instance(pebble).unwrap()
    };
    let pebbles: Vec<_> = (0..3000).map(add).collect();
    scene.set_transform(pebbles[1234], at(0.0, 0.5, 0.0)).unwrap();
    let (mut studio, settings) = (Studio::new(scene, SIZE), with_everything(-0.3));
    let alone = studio.shoot(camera, &settings);
    // From inside the crate to 20 km away.
    studio.scene().set_transform(pebbles[1234], at(0.0, 3.0, -2e4)).unwrap();
    assert_eq!(studio.shoot(camera, &settings).differences(&alone, 1e-4), 0);
}

#[test]
fn a_speck_that_is_all_there_is_to_see_changes_neither_fog_nor_water() {
    let (mut scene, settings) = (Scene::new(), with_everything(0.0));
    let camera = Camera::looking_at(Vec3::Y, Vec3::new(0.0, 0.0, -4.0));
    let empty = Studio::new(scene.clone(), SIZE).shoot(camera, &settings);
    place(&mut scene, shapes::cuboid(Vec3::splat(0.01)), rough(Vec3::ONE), at(0.0, 3.0, -2e4));
    assert_eq!(Studio::new(scene, SIZE).shoot(camera, &settings).differences(&empty, 1e-4), 0);
}

#[test]
fn an_orthographic_camera_has_sharp_shadows_however_far_back_it_stands() {
    let (mut studio, settings) = (Studio::new(yard(4000.0, 1.0).0, SIZE), with_shadows());
    let mut shadow_from = |distance: f32| {
        let camera = orthographic(Vec3::new(0.0, 0.6, 0.8) * distance, Vec3::ZERO, 4.0);
        studio.shoot(camera, &settings).count(|pixel| pixel.x < 0.05)
    };
    let near = shadow_from(5.0);
    assert!(near > 100, "the crate casts a shadow");
    for distance in [100.0, 1000.0] {
        let far = shadow_from(distance);
        assert!(far.abs_diff(near) < near / 5, "{far} pixels from {distance} m, and {near} from near by");
    }
}

#[test]
fn a_model_in_millimetres_or_kilometres_looks_as_it_does_in_metres() {
    let shoot = |scale: f32| {
        let ((scene, camera), mut settings) = (yard(6.0, scale), with_everything(0.0));
        settings.water.level = None;
        Studio::new(scene, SIZE).shoot(camera, &settings)
    };
    let metres = shoot(1.0);
    for scale in [1024.0, 1.0 / 1024.0] {
        assert!(shoot(scale).differences(&metres, 0.03) < 30, "{scale}");
    }
}

#[test]
fn on_four_kilometres_of_ground_a_shadow_is_sharp_and_a_gun_is_whole() {
    let shoot = |ground: f32| {
        let ((mut scene, camera), mut settings) = (yard(ground, 1.0), with_shadows());
        hold_gun(&mut scene, camera);
        settings.shadows.size = 2048;
        Studio::new(scene, SIZE).shoot(camera, &settings)
    };
    let (small, vast) = (shoot(12.0), shoot(4000.0));
    assert_eq!(gun_pixels(&vast), gun_pixels(&small));
    // The lower rows, where both have ground.
    let near = |picture: Picture| Picture { size: [128, 56], pixels: picture.pixels[128 * 40..].to_vec() };
    let (small, vast) = (near(small), near(vast));
    assert!(small.count(|pixel| pixel.x < 0.05) > 200, "the crate casts a shadow");
    assert!(vast.differences(&small, 0.25) < 10, "{}", vast.differences(&small, 0.25));
}

#[test]
fn a_caster_that_is_out_of_sight_keeps_its_shadow() {
    let (mut scene, camera) = yard(6.0, 1.0);
    let settings = with_shadows();
    let open = Studio::new(scene.clone(), SIZE).shoot(camera, &settings);
    // A roof 200 m toward the sun.
    let toward_sun = Vec3::new(-0.7, 0.7, -0.3).normalize() * 200.0;
    place(
        &mut scene,
        shapes::cuboid(Vec3::splat(20.0)),
        rough(Vec3::ONE),
        Affine3A::from_translation(toward_sun),
    );
    let is_lit = |pixel: lavis::glam::Vec4| pixel.x > 0.1;
    assert!(open.count(is_lit) > 3000);
    assert_eq!(Studio::new(scene, SIZE).shoot(camera, &settings).count(is_lit), 0);
}

#[test]
fn fog_waves_and_outlines_hold_while_the_camera_looks_round_and_things_come_and_go() {
    let (scene, camera) = yard(6.0, 1.0);
    let (mut studio, mut settings) = (Studio::new(scene, SIZE), with_everything(-0.3));
    (settings.water.flow, settings.fog.beams, settings.shadows.enabled) = ([0.0; 2], false, false);
    let first = studio.step(camera, &settings, Time::of_frame(0, 60.0));
    let shed = place(studio.scene(), shapes::cuboid(Vec3::splat(8.0)), rough(Vec3::ONE), at(0.0, 4.0, 20.0));
    for (frame, target) in
        (1..).zip([Vec3::new(0.0, 2.0, 20.0), Vec3::new(0.0, 50.0, 0.0), Vec3::new(9.0, 0.0, 4.0)])
    {
        studio.step(Camera::looking_at(camera.position, target), &settings, Time::of_frame(frame, 60.0));
    }
    studio.scene().remove_instance(shed).unwrap();
    assert_eq!(studio.step(camera, &settings, Time::of_frame(4, 60.0)).differences(&first, 1e-4), 0);
}

#[test]
fn a_scale_that_is_handed_on_keeps_the_fog_across_a_cut() {
    let (mut scene, camera) = yard(6.0, 1.0);
    place(&mut scene, shapes::cuboid(Vec3::splat(2.0)), Material::unlit(Vec3::X), at(0.5, 1.7, 9.0));
    let (mut studio, mut settings) = (Studio::new(scene, SIZE), darkroom());
    (settings.fog.enabled, settings.fog.color) = (true, [0.0; 3]);
    let mut cut_to = |camera, scale| {
        let mut drawn = None;
        let frame = studio.frame(Time::default(), |frame, target| {
            let mut view = View::new(camera, target);
            (view.is_cut, view.scale) = (true, scale);
            drawn = Some(frame.draw(&view, &settings)?.scale);
            Ok(())
        });
        frame.unwrap();
        (studio.read().center().x, drawn)
    };
    let (_, scale) = cut_to(camera, None);
    // The fog's optical depth is 0.15 across the radius of what was seen, and the red face is 4 m away.
    let (behind, through) =
        (Camera::looking_at(camera.position, Vec3::new(0.5, 1.7, 9.0)), |radius: f32| (-0.6 / radius).exp());
    assert!((cut_to(behind, scale).0 - through(18.25f32.sqrt())).abs() < 0.005);
    assert!((cut_to(behind, None).0 - through(3f32.sqrt())).abs() < 0.005);
}
