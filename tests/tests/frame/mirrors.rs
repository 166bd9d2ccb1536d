//! Planar reflections against geometry.

use std::{collections::BTreeSet, f32::consts::FRAC_PI_2};

use lavis::{
    Time,
    glam::{Affine3A, Mat3, Vec2, Vec3},
    profile::Timing,
    scene::{Camera, Light, Material, Scene, shapes},
    settings::{Background, Settings},
};
use lavis_tests::{Picture, Studio, at, darkroom, orthographic, place};

const SIZE: [u32; 2] = [96, 96];

fn camera() -> Camera {
    Camera::looking_at(Vec3::new(0.7, 3.0, 7.0), Vec3::ZERO).with_fov(0.8)
}

fn upright() -> Affine3A {
    Affine3A::from_rotation_x(FRAC_PI_2)
}

fn is_lit(color: Vec3) -> bool {
    color.max_element() > 0.01
}

/// A toon ball, a negatively scaled box, a sun and a lamp, all moved by `transform`.
fn still_life(transform: Affine3A) -> Scene {
    let mut scene = Scene::new();
    place(
        &mut scene,
        shapes::sphere(0.7),
        Material::toon(Vec3::new(0.9, 0.3, 0.2)),
        transform * at(-1.0, 1.4, 0.0),
    );
    let flipped =
        at(1.0, 1.5, 0.0) * Affine3A::from_rotation_y(0.5) * Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    place(
        &mut scene,
        shapes::cuboid(Vec3::ONE),
        Material::pbr(Vec3::new(0.2, 0.5, 0.9), 0.0, 0.6),
        transform * flipped,
    );
    let direction = transform.transform_vector3(Vec3::new(0.4, 0.3, -1.0));
    scene.add_light(Light::directional(direction, Vec3::ONE, 2.0)).unwrap();
    let lamp = Light::point(transform.transform_point3(Vec3::new(0.0, 0.4, 1.2)), Vec3::Y, 2.0);
    scene.add_light(lamp.with_range(4.0)).unwrap();
    scene
}

/// The views that draw surfaces in one frame, and the bytes of its transient images.
fn cost(studio: &mut Studio, camera: Camera, settings: &Settings) -> (BTreeSet<String>, u64) {
    studio.shoot(camera, settings);
    studio.host.renderer_mut().set_timing(Timing::Overlapped);
    studio.host.draw(camera, settings, Time::default()).unwrap();
    let report = studio.host.finish_oldest().unwrap().unwrap();
    let views = report.passes.iter().filter(|pass| pass.name == "G-buffer").map(|pass| pass.view.to_string());
    (views.collect(), report.transient_bytes)
}

#[test]
fn a_reflection_equals_mirrored_geometry_with_its_light_and_ink() {
    let mut settings = darkroom();
    (settings.outline.enabled, settings.outline.color) = (true, [1.0, 0.0, 1.0, 1.0]);
    let mut studio = Studio::new(Scene::new(), SIZE);
    let tilt = Affine3A::from_rotation_z(0.3) * Affine3A::from_rotation_x(0.15);
    let parallel = orthographic(camera().position, Vec3::ZERO, 6.0);
    for (placed, is_endless, camera) in
        [(Affine3A::IDENTITY, true, camera()), (tilt, false, camera()), (Affine3A::IDENTITY, true, parallel)]
    {
        let mut shoot = |scene, mirror| {
            studio.host.renderer_mut().set_scene(scene).unwrap();
            settings.reflections.mirror = mirror;
            studio.shoot(camera, &settings)
        };
        let direct = shoot(still_life(placed), None);
        let twin = shoot(
            still_life(placed * Affine3A::from_mat3(Mat3::from_diagonal(Vec3::new(1.0, -1.0, 1.0)))),
            None,
        );
        let mut scene = still_life(placed);
        if !is_endless {
            place(&mut scene, shapes::plane(Vec2::splat(400.0)), Material::mirror(Vec3::ONE), placed);
        }
        let mirrored = shoot(scene, is_endless.then_some(0.0));

        // The twin lies apart from its original in the picture, and below the plane's far edge.
        let pixels = || (0..SIZE[0]).flat_map(|x| (SIZE[1] / 2..SIZE[1]).map(move |y| (x, y)));
        assert!(pixels().all(|(x, y)| !is_lit(direct.rgb(x, y))));
        let inked =
            pixels().filter(|(x, y)| twin.rgb(*x, *y).abs_diff_eq(Vec3::new(1.0, 0.0, 1.0), 0.05)).count();
        let wrong =
            pixels().filter(|(x, y)| !mirrored.rgb(*x, *y).abs_diff_eq(twin.rgb(*x, *y), 0.02)).count();
        assert!(twin.count(|pixel| is_lit(pixel.truncate())) > 500 && inked > 100, "{inked}");
        assert!(wrong <= 6, "{wrong} pixels differ; endless: {is_endless}");
    }
}

#[test]
fn nothing_under_the_plane_shows_in_it() {
    let (mut settings, mut studio) = (darkroom(), Studio::new(still_life(Affine3A::IDENTITY), SIZE));
    settings.reflections.mirror = Some(0.0);
    let clean = studio.shoot(camera(), &settings);
    // On the way from the mirrored eye to the mirror. The second shares a mesh with a part above the plane,
    // out of sight, so that only clipping can remove it.
    let mut straddling = shapes::cuboid(Vec3::new(4.0, 0.5, 3.0)).transformed(&at(0.0, -0.26, 1.0));
    straddling.append(shapes::cuboid(Vec3::ONE).transformed(&at(50.0, 2.0, 0.0)));
    let glowing = Material::default().with(|it| it.emissive = Vec3::splat(1000.0));
    place(studio.scene(), shapes::sphere(0.9), glowing.clone(), at(0.3, -1.0, 3.0));
    place(studio.scene(), straddling, glowing, Affine3A::IDENTITY);
    assert_eq!(studio.shoot(camera(), &settings).differences(&clean, 1e-3), 0);
    settings.reflections.mirror = None;
    assert!(studio.shoot(camera(), &settings).count(|pixel| pixel.x > 900.0) > 1000);
}

#[test]
fn a_post_meets_its_reflection_at_any_resolution() {
    let mut scene = Scene::new();
    place(&mut scene, shapes::cuboid(Vec3::new(1.0, 4.0, 0.05)), Material::unlit(Vec3::X), at(0.0, 0.5, 0.0));
    let (mut settings, mut studio) = (darkroom(), Studio::new(scene, SIZE));
    settings.background = Background::Color([0.0, 10.0, 0.0]);
    settings.water.color = [0.0; 3];
    (settings.water.reflectance, settings.water.foam, settings.water.shore) = (1.0, 0.0, 0.0);
    for (resolution, is_water, lift) in
        [(1.0, false, 0.0), (0.5, false, 0.0), (0.5, false, 0.07), (0.5, true, 0.07), (0.25, true, 0.13)]
    {
        settings.reflections.resolution = Some(resolution);
        (settings.reflections.mirror, settings.water.level) =
            ((!is_water).then_some(0.0), is_water.then_some(0.0));
        let picture = studio
            .shoot(Camera::looking_at(Vec3::new(0.0, 3.0, 7.0), Vec3::Y * lift).with_fov(0.8), &settings);
        for y in 30..64 {
            let color = picture.rgb(SIZE[0] / 2, y);
            assert!(
                color.abs_diff_eq(Vec3::X, 0.02),
                "row {y} is {color} at {resolution}; water: {is_water}"
            );
        }
    }
}

#[test]
fn each_plane_has_its_own_reflection_and_costs_only_what_is_in_view() {
    let mut scene = Scene::new();
    place(&mut scene, shapes::sphere(0.3), Material::unlit(Vec3::ONE), at(0.0, 0.8, 0.0));
    place(&mut scene, shapes::plane(Vec2::splat(2.0)), Material::mirror(Vec3::X), at(0.0, 0.0, 1.6));
    let wall = at(0.0, 1.3, -1.5) * upright();
    let glass = place(&mut scene, shapes::plane(Vec2::splat(1.4)), Material::mirror(Vec3::Y), wall);
    let (mut settings, mut studio) = (darkroom(), Studio::new(scene, SIZE));
    let both = studio.shoot(camera(), &settings);
    for tint in [Vec3::X, Vec3::Y] {
        assert!(
            both.count(|pixel| pixel.truncate().abs_diff_eq(tint, 0.2)) > 15,
            "no image in the {tint} mirror"
        );
    }
    let (views, cropped_bytes) = cost(&mut studio, camera(), &settings);
    assert_eq!(views.len(), 3);

    settings.shortcuts = false;
    assert!(studio.shoot(camera(), &settings).differences(&both, 0.01) <= 2);
    let (_, whole_bytes) = cost(&mut studio, camera(), &settings);
    assert!(cropped_bytes < whole_bytes, "{cropped_bytes} and {whole_bytes}");

    settings.shortcuts = true;
    for away in [at(30.0, 0.0, 0.0) * wall, wall * Affine3A::from_rotation_x(2.0 * FRAC_PI_2)] {
        studio.scene().set_transform(glass, away).unwrap();
        assert_eq!(cost(&mut studio, camera(), &settings).0.len(), 2);
    }
}

#[test]
fn a_rough_mirror_blurs_by_roughness_and_distance_and_keeps_the_light() {
    // The eye looks past a white sheet, whose back is not drawn, at the image of its edge.
    let mut studio = Studio::new(Scene::new(), SIZE);
    let mut blur = |roughness, distance| {
        let mut scene = Scene::new();
        let glass = Material::mirror(Vec3::ONE).with(|glass| glass.roughness = roughness);
        place(&mut scene, shapes::plane(Vec2::splat(40.0)), glass, upright());
        let sheet = at(20.0, 0.0, distance) * upright().inverse();
        place(&mut scene, shapes::plane(Vec2::splat(40.0)), Material::unlit(Vec3::ONE), sheet);
        studio.host.renderer_mut().set_scene(scene).unwrap();
        let picture: Picture =
            studio.shoot(Camera::looking_at(Vec3::Z * 5.0, Vec3::ZERO).with_fov(0.8), &darkroom());
        let row: Vec<_> = (0..SIZE[0]).map(|x| picture.rgb(x, SIZE[1] / 2).x).collect();
        let mean = row.iter().sum::<f32>() / SIZE[0] as f32;
        assert!((mean - 0.5).abs() < 0.04, "{mean} at roughness {roughness}");
        // On the dark side the lobe reaches the sky, which is endlessly far, so the bright side is measured.
        row[SIZE[0] as usize / 2..].iter().map(|value| 1.0 - value).sum::<f32>()
    };
    let [smooth, satin, rough, touching] =
        [(0.0, 4.0), (0.2, 4.0), (0.3, 4.0), (0.3, 0.1)].map(|(r, d)| blur(r, d));
    assert!(smooth < 0.05 && satin > 0.5 && rough > 1.7 * satin, "{smooth} {satin} {rough}");
    assert!(touching < 0.7 * rough, "{touching} {rough}");
}

#[test]
fn polished_paint_keeps_its_color_and_reflects_four_percent() {
    let mut scene = Scene::new();
    let paint = Material::unlit(Vec3::X).with(|paint| (paint.mirror, paint.roughness) = (true, 0.0));
    place(&mut scene, shapes::plane(Vec2::splat(40.0)), paint, upright());
    place(
        &mut scene,
        shapes::plane(Vec2::splat(40.0)),
        Material::unlit(Vec3::Y),
        at(0.0, 0.0, 2.0) * upright().inverse(),
    );
    let color = Studio::new(scene, [32; 2])
        .shoot(Camera::looking_at(Vec3::Z * 5.0, Vec3::ZERO), &darkroom())
        .center();
    assert!(color.abs_diff_eq(Vec3::new(0.96, 0.04, 0.0), 0.003), "{color}");
}
