//! Shadow maps, against the geometry of rays.

use lavis::{
    Time,
    glam::{Affine3A, Vec2, Vec3},
    profile::{Counting, Timing},
    scene::{Alpha, Camera, Instance, InstanceId, Light, Material, Mesh, Scene, Slot, Texture, shapes},
    settings::Settings,
};
use lavis_tests::{Picture, Studio, at, darkroom, orthographic, place};

const SIDE: u32 = 64;

fn white() -> Material {
    Material::pbr(Vec3::ONE, 0.0, 1.0)
}

fn floor() -> Scene {
    let mut scene = Scene::new();
    place(&mut scene, shapes::plane(Vec2::splat(10.0)), white(), Affine3A::IDENTITY);
    scene
}

fn block(scene: &mut Scene, size: [f32; 3], transform: Affine3A) -> InstanceId {
    place(scene, shapes::cuboid(size.into()), white(), transform)
}

fn sun(degrees: f32) -> Light {
    let direction = Vec2::from_angle(-degrees.to_radians()).extend(0.0);
    Light::directional(direction, Vec3::ONE, 2.0 / degrees.to_radians().sin())
}

fn shadowed() -> Settings {
    let mut settings = darkroom();
    (settings.shadows.enabled, settings.shadows.soft) = (true, false);
    (settings.shadows.size, settings.shadows.lamp_size) = (1024, 512);
    settings
}

/// Sees the floor from -2 to 2, with +X to the right, and nothing above `height`.
fn map_view(height: f32) -> Camera {
    let mut camera = orthographic(Vec3::Y * height, Vec3::ZERO, 4.0);
    camera.rotation = lavis::glam::Quat::from_rotation_x(-90f32.to_radians());
    camera
}

fn floor_point(index: usize) -> Vec3 {
    let along = |pixel: usize| (pixel as f32 + 0.5) / SIDE as f32 * 4.0 - 2.0;
    Vec3::new(along(index % SIDE as usize), 0.0, along(index / SIDE as usize))
}

/// For each pixel, the fraction of its light that shadows leave. Where there is no light, 1.
fn lit_fractions(studio: &mut Studio, camera: Camera, settings: &Settings) -> Vec<f32> {
    let (with, without) = (studio.shoot(camera, settings), studio.shoot(camera, &darkroom()));
    assert!(without.count(|pixel| pixel.x > 1e-3) > 0, "nothing is lit");
    with.pixels.iter().zip(&without.pixels).map(|(a, b)| if b.x > 1e-3 { a.x / b.x } else { 1.0 }).collect()
}

#[test]
fn a_plane_lit_from_5_to_90_degrees_is_clean() {
    let mut studio = Studio::new(floor(), [SIDE; 2]);
    let light = studio.scene().add_light(sun(90.0)).unwrap();
    let camera = Camera::looking_at(Vec3::new(1.0, 1.5, 4.0), Vec3::ZERO);
    for degrees in [5.0f32, 15.0, 45.0, 90.0] {
        let from = -sun(degrees).direction * 3.0;
        let spot = Light::spot(from, -from, Vec3::ONE, 50.0, [0.6, 0.8]);
        for kind in [sun(degrees), Light::point(from, Vec3::ONE, 50.0), spot] {
            studio.scene().replace_light(light, kind).unwrap();
            for soft in [false, true] {
                let mut settings = shadowed();
                settings.shadows.soft = soft;
                let darkest = lit_fractions(&mut studio, camera, &settings).into_iter().fold(1.0, f32::min);
                assert!(darkest > 0.98, "{darkest} at {degrees}°, soft {soft}, under {:?}", kind.kind);
            }
        }
    }
}

#[test]
fn a_shadow_touches_the_foot_of_its_box() {
    let mut scene = floor();
    block(&mut scene, [1.0; 3], at(-0.5, 0.5, 0.0));
    let light = scene.add_light(sun(30.0)).unwrap();
    let mut studio = Studio::new(scene, [SIDE; 2]);
    for kind in [sun(10.0), sun(60.0), Light::point(Vec3::new(-3.0, 2.0, 0.0), Vec3::ONE, 30.0)] {
        studio.scene().replace_light(light, kind).unwrap();
        let lit_fractions = lit_fractions(&mut studio, map_view(3.0), &shadowed());
        let foot = (SIDE * SIDE / 2 + SIDE / 2) as usize;
        assert!(
            lit_fractions[foot] < 0.02 && lit_fractions[foot - 1] > 0.98,
            "{:?} under {kind:?}",
            &lit_fractions[foot - 1..][..3]
        );
    }
}

#[test]
fn every_kind_of_light_casts_where_its_rays_are_blocked() {
    let (ball, radius, lamp) = (Vec3::new(0.3, 1.0, -0.2), 0.5, Vec3::new(-0.9, 2.4, 0.7));
    let slanted = Light::directional(Vec3::new(0.5, -1.0, 0.3), Vec3::ONE, 1.0);
    // With a brighter one to be the sun, a directional light takes its place among the lamps.
    let blue_sun = Light::directional(Vec3::NEG_Y, Vec3::Z, 9.0);
    let cases = [
        (vec![slanted], None),
        (vec![slanted, blue_sun], None),
        (vec![Light::point(lamp, Vec3::ONE, 9.0)], Some(lamp)),
        (vec![Light::spot(lamp, ball - lamp, Vec3::ONE, 9.0, [0.8, 0.9]).with_range(9.0)], Some(lamp)),
    ];
    for (lights, position) in cases {
        let mut scene = floor();
        place(&mut scene, shapes::sphere(radius), white(), Affine3A::from_translation(ball));
        lights.iter().for_each(|light| _ = scene.add_light(*light).unwrap());
        let (mut studio, mut dark) = (Studio::new(scene, [SIDE; 2]), 0);
        for (index, fraction) in
            lit_fractions(&mut studio, map_view(0.3), &shadowed()).into_iter().enumerate()
        {
            let point = floor_point(index);
            let ray = position.map_or(slanted.direction, |lamp| point - lamp).normalize();
            let clearance = (ball - point).cross(ray).length() - radius;
            let is_right = if clearance < 0.0 { fraction < 0.02 } else { fraction > 0.98 };
            assert!(is_right || clearance.abs() < 0.1, "{fraction} at {point} under {lights:?}");
            dark += usize::from(fraction < 0.02);
        }
        assert!(dark > 150, "{dark}");
    }
}

#[test]
fn closed_shapes_keep_light_out_and_in_whichever_way_their_faces_look() {
    let shell = shapes::cuboid(Vec3::new(3.0, 2.0, 3.0));
    let mut room = shell.clone();
    room.indices.reverse();
    let lamp = Light::point(Vec3::Y * 0.6, Vec3::ONE, 9.0);
    for (shape, light, is_lit_inside) in
        [(&shell, sun(90.0), false), (&room, sun(90.0), false), (&shell, lamp, true)]
    {
        let mut scene = floor();
        place(&mut scene, shape.clone(), white(), at(0.0, 0.0, 0.0));
        scene.add_light(light).unwrap();
        let fractions = lit_fractions(&mut Studio::new(scene, [SIDE; 2]), map_view(0.3), &shadowed());
        for (index, fraction) in fractions.into_iter().enumerate() {
            let outward = floor_point(index).abs().max_element() - 1.5;
            let is_right = if (outward < 0.0) == is_lit_inside { fraction > 0.98 } else { fraction < 0.02 };
            assert!(is_right || outward.abs() < 0.1, "{fraction} at {} under {light:?}", floor_point(index));
        }
    }
}

#[test]
fn a_coarse_map_draws_a_fraction_of_the_triangles_and_its_shadows_stay_in_place() {
    let (mut scene, radius, mut settings) = (floor(), 0.15, shadowed());
    let balls =
        Vec::from_iter((0..64).map(|it| Vec3::new((it % 8) as f32 - 3.5, 2.0, (it / 8) as f32 - 3.5) / 2.0));
    let (ball, triangles) = (shapes::sphere(radius), 64 * shapes::sphere(radius).indices.len() as u64 / 3);
    let (mesh, material) = (scene.add_mesh(Mesh::new(ball).unwrap()), scene.add_material(white()).unwrap());
    for ball in &balls {
        scene.add_instance(Instance::new(mesh, material, Affine3A::from_translation(*ball))).unwrap();
    }
    scene.add_light(sun(90.0)).unwrap();
    (settings.shadows.size, settings.shadows.cache, settings.shadows.cascades) = (512, false, 1);
    let mut studio = Studio::new(scene, [SIDE; 2]);
    for (index, fraction) in lit_fractions(&mut studio, map_view(0.3), &settings).into_iter().enumerate() {
        let gaps = balls.iter().map(|ball| ball.with_y(0.0).distance(floor_point(index)) - radius);
        let clearance = gaps.fold(f32::MAX, f32::min);
        assert!(
            clearance.abs() < 0.06 || (fraction - f32::from(clearance > 0.0)).abs() < 0.1,
            "{fraction}, {clearance}"
        );
    }
    studio.host.renderer_mut().set_counting(Counting::Passes);
    studio.host.draw(map_view(0.3), &settings, Time::default()).unwrap();
    let passes = &studio.host.finish_oldest().unwrap().unwrap().passes;
    let drawn = passes.iter().find(|pass| pass.name == "shadow").unwrap().statistics.unwrap().triangles;
    assert!((64 * 8..triangles / 4).contains(&drawn), "{drawn} of {triangles}");
}

#[test]
fn the_budget_goes_to_the_lamp_that_is_brightest_at_the_eye() {
    let mut scene = floor();
    block(&mut scene, [1.0, 0.1, 1.0], at(0.0, 1.0, 0.0));
    scene.add_light(Light::point(Vec3::Y * 3.0, Vec3::X, 5.0)).unwrap();
    scene.add_light(Light::point(Vec3::Y * 3.0, Vec3::Y, 9.0)).unwrap();
    let (mut studio, mut settings) = (Studio::new(scene, [SIDE; 2]), shadowed());
    for (budget, is_lit) in [(0, [true, true]), (1, [true, false]), (2, [false, false])] {
        settings.shadows.lamps = budget;
        let under = studio.shoot(map_view(0.5), &settings).center();
        assert_eq!([under.x > 0.01, under.y > 0.01], is_lit, "{budget}");
    }
}

#[test]
fn light_passes_the_holes_of_a_masked_caster() {
    let mut scene = floor();
    let half = scene
        .add_texture(Texture::from_fn("half", [16; 2], |x, _| [255, 255, 255, if x < 8 { 255 } else { 0 }]));
    let masked = white().with_map(Slot::BaseColor, half).with(|it| it.alpha = Alpha::Mask(0.5));
    place(&mut scene, shapes::plane(Vec2::splat(4.0)), masked, at(0.0, 1.0, 0.0));
    let light = scene.add_light(sun(90.0)).unwrap();
    let mut studio = Studio::new(scene, [SIDE; 2]);
    for kind in [sun(90.0), Light::point(Vec3::Y * 3.0, Vec3::ONE, 9.0)] {
        studio.scene().replace_light(light, kind).unwrap();
        let picture = studio.shoot(map_view(0.5), &shadowed());
        assert!(picture.rgb(16, 32).x < 1e-3 && picture.rgb(48, 32).x > 0.1);
    }
}

#[test]
fn a_penumbra_is_as_wide_as_its_light_and_its_caster_make_it() {
    let mut scene = floor();
    let roof = block(&mut scene, [4.0, 0.02, 8.0], Affine3A::IDENTITY);
    scene.add_light(sun(90.0)).unwrap();
    let (mut studio, mut settings) = (Studio::new(scene, [SIDE; 2]), shadowed());
    (settings.shadows.soft, settings.shadows.sun_angle) = (true, 10.0);
    // A finer cascade would cut the widest penumbra short.
    settings.shadows.cascades = 1;
    for height in [0.15, 1.5, 3.0] {
        studio.scene().set_transform(roof, at(-2.0, height, 0.0)).unwrap();
        let partly_lit = lit_fractions(&mut studio, map_view(0.1), &settings)
            .iter()
            .filter(|it| (0.03..0.97).contains(*it))
            .count();
        let width = partly_lit as f32 / SIDE as f32 * 4.0 / SIDE as f32;
        // Of a disc's width, 86% lies between the chords that cut off 3% of its area.
        let expected = 0.86 * height * 10f32.to_radians();
        assert!((width - expected).abs() < 0.04 + 0.2 * expected, "{width} for {expected}");
    }
}

#[test]
fn edges_hold_still_while_the_camera_slides_and_turns() {
    let mut scene = Scene::new();
    place(&mut scene, shapes::plane(Vec2::splat(200.0)), white(), Affine3A::IDENTITY);
    block(&mut scene, [1.5, 0.1, 1.5], at(0.0, 6.0, 0.0) * Affine3A::from_rotation_y(0.4));
    scene.add_light(sun(90.0)).unwrap();
    let (mut studio, mut settings) = (Studio::new(scene, [SIDE; 2]), shadowed());
    (settings.shadows.size, settings.shadows.distance, settings.shadows.cascades) = (128, Some(8.0), 1);
    // From 4 up it sees 4 across, so a sixteenth of a unit is one pixel.
    let mut camera = Camera::looking_at(Vec3::Y * 4.0, Vec3::ZERO).with_fov(2.0 * 0.5f32.atan());
    camera.rotation = map_view(4.0).rotation;
    let first = lit_fractions(&mut studio, camera, &settings);
    assert!(first.iter().filter(|fraction| (0.1..0.9).contains(*fraction)).count() > 100);
    let side = SIDE as usize;
    for pixels in [1, 7, 18] {
        camera.position.x = pixels as f32 / 16.0;
        let slid = lit_fractions(&mut studio, camera, &settings);
        let overlap = (0..side * side).filter(|index| index % side + pixels < side);
        assert!(
            overlap.into_iter().all(|index| (slid[index] - first[index + pixels]).abs() < 0.02),
            "{pixels}"
        );
    }
    camera.position.x = 0.0;
    camera.rotation *= lavis::glam::Quat::from_rotation_z(180f32.to_radians());
    let turned = lit_fractions(&mut studio, camera, &settings);
    assert!(turned.iter().rev().zip(&first).all(|(a, b)| (a - b).abs() < 0.02));
}

#[test]
fn no_seam_opens_between_cascades() {
    let mut scene = Scene::new();
    place(&mut scene, shapes::plane(Vec2::splat(200.0)), white(), Affine3A::IDENTITY);
    block(&mut scene, [100.0, 0.1, 200.0], at(-50.0, 9.0, 0.0));
    scene.add_light(sun(90.0)).unwrap();
    let (mut studio, mut settings) = (Studio::new(scene, [SIDE; 2]), shadowed());
    settings.shadows.distance = Some(60.0);
    let camera = Camera::looking_at(Vec3::Y * 3.0, Vec3::new(0.0, 0.0, -5.0)).with_fov(55f32.to_radians());
    for (index, fraction) in lit_fractions(&mut studio, camera, &settings).into_iter().enumerate() {
        match index % SIDE as usize {
            0..30 => assert!(fraction < 0.01, "{fraction} at {index}"),
            34.. => assert!(fraction > 0.99, "{fraction} at {index}"),
            _ => {}
        }
    }
}

#[test]
fn a_caster_off_screen_keeps_its_shadow_after_a_cut() {
    let mut scene = floor();
    block(&mut scene, [1.0; 3], at(-30.0, 30.0, 0.0));
    block(&mut scene, [0.5; 3], at(3.0, 2.0, 3.0));
    scene.add_light(sun(45.0)).unwrap();
    scene.add_light(Light::point(Vec3::new(6.0, 4.0, 5.0), Vec3::Y, 99.0).with_range(20.0)).unwrap();
    let (mut studio, mut settings) = (Studio::new(scene, [SIDE; 2]), shadowed());
    settings.shadows.distance = Some(6.0);
    let camera = Camera::looking_at(Vec3::new(0.0, 3.0, 1.0), Vec3::ZERO).with_fov(1.2);
    studio.shoot(Camera::looking_at(Vec3::new(50.0, 3.0, 0.0), Vec3::X * 99.0), &settings);
    let after_cut = studio.step(camera, &settings, Time::default());
    assert!(after_cut.center().x < 1e-3 && after_cut.count(|pixel| pixel.x > 0.3) > 1000);
    settings.shortcuts = false;
    assert_eq!(after_cut.differences(&studio.shoot(camera, &settings), 1e-3), 0);
}

/// One more frame, and the views in which it drew casters.
fn step(studio: &mut Studio, settings: &Settings) -> (Picture, Vec<String>) {
    let camera = Camera::looking_at(Vec3::new(0.0, 5.0, 5.0), Vec3::ZERO);
    studio.host.renderer_mut().set_timing(Timing::Overlapped);
    studio.host.finish_all().unwrap();
    studio.host.draw(camera, settings, Time::default()).unwrap();
    let passes = &studio.host.finish_oldest().unwrap().unwrap().passes;
    let views =
        passes.iter().filter(|pass| pass.name == "shadow").map(|pass| pass.view.to_string()).collect();
    (studio.read(), views)
}

#[test]
fn cached_maps_follow_every_edit_and_redraw_only_what_moves() {
    let mut scene = floor();
    let still = block(&mut scene, [1.0, 3.0, 1.0], at(-1.5, 1.5, 0.0));
    let mover = block(&mut scene, [0.6; 3], at(0.0, 0.8, 1.0));
    let light = scene.add_light(sun(50.0)).unwrap();
    scene.add_light(Light::point(Vec3::new(1.0, 2.5, -1.0), Vec3::ONE, 5.0)).unwrap();
    let (mut cached, mut fresh) = (Studio::new(scene.clone(), [SIDE; 2]), Studio::new(scene, [SIDE; 2]));
    let mut uncached = shadowed();
    uncached.shadows.cache = false;
    let mut after = |edit: &dyn Fn(&mut Scene)| {
        edit(cached.scene());
        edit(fresh.scene());
        let ((picture, drawn), (expected, all)) =
            (step(&mut cached, &shadowed()), step(&mut fresh, &uncached));
        assert!(!all.is_empty());
        assert_eq!(picture.differences(&expected, 1e-3), 0);
        drawn
    };
    let slide = |x| move |scene: &mut Scene| scene.set_transform(mover, at(x, 0.8, 1.0)).unwrap();

    assert!(!after(&|_| {}).is_empty());
    assert!(after(&|_| {}).is_empty());
    after(&slide(0.2));
    after(&slide(0.4));
    let drawn = after(&slide(0.6));
    assert!(!drawn.is_empty() && drawn.iter().all(|view| view.ends_with("moving")), "{drawn:?}");
    assert!(after(&|_| {}).is_empty());
    let drawn = after(&|scene| scene.replace_light(light, sun(70.0)).unwrap());
    assert!(!drawn.is_empty() && drawn.iter().all(|view| view.contains("sun")), "{drawn:?}");
    after(&|scene| scene.remove_instance(still).unwrap());
    after(&slide(0.8));
    after(&|scene| _ = block(scene, [0.5; 3], at(1.0, 1.0, 0.0)));
    after(&slide(40.0));
    after(&|scene| scene.remove_instance(mover).unwrap());
}
