//! Layers, projections, viewports, overlays, shared light and egui.

use lavis::{
    EguiPainter, Time, View, egui,
    glam::{Affine3A, Mat4, Vec2, Vec3, Vec4},
    profile::Timing,
    scene::{Camera, Light, Material, Projection, Scene, shapes},
    settings::{Antialiasing, Quality, Settings},
};
use lavis_tests::{Picture, Studio, assert_close, at, darkroom, edit_instance, front, matte, place, square};

use crate::SIZE;

fn settled(studio: &mut Studio, settings: &Settings, views: impl Fn(View) -> Vec<View>) -> Picture {
    let (mut is_settled, mut is_cut) = (false, true);
    while !is_settled {
        let drawn = studio.frame(Time::default(), |frame, target| {
            let mut first = View::new(front(), target);
            first.is_cut = std::mem::take(&mut is_cut);
            views(first)
                .iter()
                .try_for_each(|view| frame.draw(view, settings).map(|drawn| is_settled = drawn.is_settled))
        });
        drawn.unwrap();
    }
    studio.read()
}

#[test]
fn layers_choose_what_is_seen_what_casts_and_what_a_light_shines_on() {
    let mut scene = Scene::new();
    place(&mut scene, square(4.0), matte(Vec3::ONE), Affine3A::IDENTITY);
    // Its shadow falls one to its right.
    let body = place(&mut scene, square(0.5), matte(Vec3::X), at(-1.0, 0.0, 1.0));
    edit_instance(&mut scene, body, |it| it.layers = 2);
    let sun = Light::directional(Vec3::new(1.0, 0.0, -1.0), Vec3::ONE, std::f32::consts::PI * 2f32.sqrt());
    let sun_id = scene.add_light(sun).unwrap();
    let (mut studio, mut mapped) = (Studio::new(scene, SIZE), darkroom());
    mapped.shadows.enabled = true;
    let mut traced = mapped.clone();
    (traced.reference.active, traced.reference.samples, traced.reference.bounces) = (true, 1, 0);
    for settings in [mapped, traced] {
        let see = |studio: &mut Studio, layers, shadow_layers| {
            let picture = settled(studio, &settings, |mut view| {
                (view.layers, view.shadow_layers) = (layers, shadow_layers);
                vec![view]
            });
            [picture.rgb(16, 32), picture.center()].map(Vec3::round)
        };
        assert_eq!(see(&mut studio, 3, None), [Vec3::X, Vec3::ZERO]);
        assert_eq!(see(&mut studio, 1, None), [Vec3::ONE; 2]);
        assert_eq!(see(&mut studio, 1, Some(3)), [Vec3::ONE, Vec3::ZERO]);
        assert_eq!(see(&mut studio, 2, None), [Vec3::X, Vec3::ZERO]);
        edit_instance(studio.scene(), body, |it| it.shadow_only = true);
        assert_eq!(see(&mut studio, 3, None), [Vec3::ONE, Vec3::ZERO]);
        edit_instance(studio.scene(), body, |it| it.shadow_only = false);
        let mut of_wall = sun;
        of_wall.layers = 1;
        studio.scene().replace_light(sun_id, of_wall).unwrap();
        assert_eq!(see(&mut studio, 3, None)[0], Vec3::ZERO);
        studio.scene().replace_light(sun_id, sun).unwrap();
    }
}

#[test]
fn a_lamp_and_an_emitter_outside_a_views_layers_give_it_no_light() {
    let mut scene = Scene::new();
    place(&mut scene, square(4.0), Material::pbr(Vec3::ONE, 0.0, 1.0), Affine3A::IDENTITY);
    let icon = place(&mut scene, shapes::sphere(0.5), Material::unlit(Vec3::Y), at(1.0, 0.0, 0.8));
    edit_instance(&mut scene, icon, |it| it.layers = 2);
    let mut lamp = Light::point(Vec3::Z, Vec3::X, 1.0);
    lamp.layers = 5;
    scene.add_light(lamp).unwrap();
    let (mut studio, mut settings) = (Studio::new(scene, SIZE), darkroom());
    settings.gi.enabled = true;
    let mut center = |layers| settled(&mut studio, &settings, |view| vec![view.showing(layers)]).center();
    let (both, wall_alone) = (center(3), center(1));
    assert!(
        both.x > 0.2 && both.y > 0.03 && wall_alone.x > 0.2 && wall_alone.y == 0.0,
        "{both} {wall_alone}"
    );
}

/// Boxes on a floor, under a sun and a lamp.
fn yard() -> (Scene, Settings) {
    let (mut scene, mut settings) = (Scene::new(), Settings::default());
    place(&mut scene, shapes::plane(Vec2::splat(60.0)), matte(Vec3::splat(0.5)), at(0.0, -1.0, 0.0));
    for (x, z) in (-3..=3).flat_map(|x| (0..6).map(move |z| (x as f32, z as f32))) {
        place(
            &mut scene,
            shapes::cuboid(Vec3::ONE),
            matte(Vec3::new(0.7, 0.3, 0.2)),
            at(3.0 * x + 0.7, -0.5, -4.0 * z),
        );
    }
    scene.add_light(Light::directional(Vec3::new(1.0, -1.0, 0.3), Vec3::ONE, 2.0)).unwrap();
    scene.add_light(Light::point(Vec3::new(0.0, 1.0, 1.0), Vec3::ONE, 3.0)).unwrap();
    (settings.aa, settings.ao.enabled, settings.bloom.enabled) = (Antialiasing::None, false, false);
    (scene, settings)
}

#[test]
fn four_asymmetric_frusta_in_four_viewports_make_the_whole_picture() {
    let ((scene, mut settings), camera) = (yard(), Camera::looking_at(Vec3::new(0.0, 1.0, 5.0), Vec3::ZERO));
    (settings.shadows.enabled, settings.aa) = (false, Antialiasing::Taa);
    let mut studio = Studio::new(scene, SIZE);
    for (whole, is_parallel) in [
        (Projection::Perspective { fov: std::f32::consts::FRAC_PI_2 }, false),
        (Projection::Orthographic { height: 2.0 }, true),
    ] {
        let with = |mut view: View, projection| {
            view.camera = camera;
            view.camera.projection = projection;
            view
        };
        let expected = settled(&mut studio, &settings, |view| vec![with(view, whole)]);
        let tiled = settled(&mut studio, &settings, |view| {
            let quarter = |number: u32| {
                let (x, y) = (number % 2, number / 2);
                let min = Vec2::new(x as f32 - 1.0, -(y as f32));
                let projection = if is_parallel {
                    Projection::Parallel { min, max: min + 1.0 }
                } else {
                    Projection::Frustum { min, max: min + 1.0 }
                };
                with(view, projection).numbered(number).within([32 * x, 32 * y], [32; 2])
            };
            (0..4).map(quarter).collect()
        });
        assert!(tiled.differences(&expected, 0.03) < 30, "{}", tiled.differences(&expected, 0.03));
    }
    let misplaced = studio.frame(Time::default(), |frame, target| {
        frame.draw(&View::new(camera, target).within([40, 0], [32, 32]), &settings).map(drop)
    });
    assert!(misplaced.unwrap_err().to_string().contains("does not fit"));

    // OpenGL's frustum from -1 to 3 and from -2 to 2, at a near plane of 2.
    let matrix = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::new(0.5, 0.0, -1.2, -1.0), Vec4::Z * -4.4);
    assert_eq!(
        Projection::from_matrix(matrix),
        Some(Projection::Frustum { min: Vec2::new(-0.5, -1.0), max: Vec2::new(1.5, 1.0) })
    );
    assert_eq!(
        Projection::from_matrix(Mat4::from_translation(Vec3::X)),
        Some(Projection::Parallel { min: Vec2::new(-2.0, -1.0), max: Vec2::new(0.0, 1.0) })
    );
    assert_eq!(Projection::from_matrix(Mat4::ZERO), None);
}

#[test]
fn a_second_eye_borrows_the_firsts_shadows_and_cache_and_a_far_view_does_not() {
    let (scene, mut settings) = yard();
    settings.set_quality(Quality::Medium);
    settings.shadows.cache = false;
    let mut studio = Studio::new(scene, [128, 64]);
    studio.host.renderer_mut().set_timing(Timing::Overlapped);
    let eye = |mut view: View, number: u32, x: f32| {
        let outward = 0.3 * number as f32 - 0.15;
        view.camera = Camera::looking_at(Vec3::new(x, 1.0, 5.0), Vec3::new(x, 0.0, 0.0));
        view.camera.projection =
            Projection::Frustum { min: Vec2::new(outward - 1.0, -1.0), max: Vec2::new(outward + 1.0, 1.0) };
        view.numbered(number).within([64 * number, 0], [64; 2])
    };
    let mut own_passes = |x: f32| {
        let views = |target| [eye(View::new(front(), target), 0, 0.0), eye(View::new(front(), target), 1, x)];
        studio
            .frame(Time::default(), |frame, target| {
                views(target).iter().try_for_each(|view| frame.draw(view, &settings).map(drop))
            })
            .unwrap();
        let passes = &studio.host.finish_oldest().unwrap().unwrap().passes;
        let has = |view: &str, name: &str| {
            passes.iter().any(|pass| pass.view.starts_with(view) && pass.name.ends_with(name))
        };
        [has("main 1/sun", "shadow"), has("main 1/lamps", "shadow"), has("main 1", "irradiance cache")]
    };
    assert_eq!([own_passes(0.064), own_passes(9.0)], [[false; 3], [true; 3]]);

    let alone = settled(&mut studio, &settings, |view| vec![eye(view, 1, 0.064)]);
    let beside = settled(&mut studio, &settings, |view| vec![eye(view, 0, 0.0), eye(view, 1, 0.064)]);
    let differing = (64..128)
        .flat_map(|x| (0..64).map(move |y| (x, y)))
        .filter(|&(x, y)| !alone.rgb(x, y).abs_diff_eq(beside.rgb(x, y), 0.05));
    assert!(differing.clone().count() < 40, "{}", differing.count());
}

#[test]
fn a_weapon_is_drawn_over_the_wall_that_it_pokes_into_and_lies_in_the_worlds_shadow() {
    let mut scene = Scene::new();
    place(&mut scene, square(4.0), Material::unlit(Vec3::Z), at(0.0, 0.0, 4.0));
    let weapon = place(&mut scene, square(2.0), matte(Vec3::X), at(1.5, 0.0, 3.0));
    edit_instance(&mut scene, weapon, |it| it.layers = 2);
    scene.add_light(Light::directional(Vec3::NEG_Z, Vec3::ONE, std::f32::consts::PI)).unwrap();
    let (mut studio, mut settings) = (Studio::new(scene, SIZE), darkroom());
    let frame = |view: View| vec![view.showing(1), view.named("weapon").showing(2).overlay()];
    let picture = settled(&mut studio, &settings, frame);
    assert_eq!(picture.rgba(10, 32), Vec3::Z.extend(1.0));
    assert_close(picture.rgb(50, 32), Vec3::X, 0.02);
    settings.shadows.enabled = true;
    place(studio.scene(), square(4.0), matte(Vec3::ONE), at(0.0, 0.0, 6.0));
    assert_close(settled(&mut studio, &settings, frame).rgb(50, 32), Vec3::ZERO, 0.02);
}

#[test]
fn egui_paints_over_a_view() {
    let (mut studio, context, mut painter) =
        (Studio::new(Scene::new(), SIZE), egui::Context::default(), EguiPainter::default());
    let output = context.run_ui(Default::default(), |ui| {
        ui.painter().rect_filled(
            egui::Rect::from_min_max([8.0, 8.0].into(), [24.0, 40.0].into()),
            0.0,
            egui::Color32::from_rgb(0, 188, 0),
        );
    });
    painter.update(output.textures_delta, context.tessellate(output.shapes, 1.0), 1.0);
    let drawn = studio.frame(Time::default(), |frame, target| {
        frame.draw(&View::new(front(), target), &darkroom())?;
        painter.paint(frame.graph(), target, &[]);
        Ok(())
    });
    drawn.unwrap();
    assert_eq!(studio.read().count(|pixel| (pixel.y - 0.503).abs() < 0.01), 16 * 32);
}
