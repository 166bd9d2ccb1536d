//! What a host may add to a frame.

use std::{cell::RefCell, sync::Arc};

use lavis::{
    Canvas, Error, Result, Stage, Time, View,
    ash::vk::{Format, ImageUsageFlags as Usage},
    glam::Vec3,
    gpu::{self, Access, ImageDesc},
    graph::Graph,
    profile::{FrameReport, Timing},
    scene::{Camera, Material, Scene, Slot, Texture, shapes},
    settings::Settings,
};
use lavis_platform::{Headless, Pixels};
use lavis_tests::{Picture, Studio, at, darkroom, place};

const SIZE: [u32; 2] = [16, 16];

fn front() -> Camera {
    Camera::looking_at(Vec3::new(0.0, 0.0, 3.0), Vec3::ZERO)
}

fn cube(material: Material, scene: &mut Scene) {
    place(scene, shapes::cuboid(Vec3::ONE), material, at(0.0, 0.0, 0.0));
}

fn studio_with_cube(color: Vec3) -> Studio {
    let mut scene = Scene::new();
    cube(Material::unlit(color), &mut scene);
    Studio::new(scene, SIZE)
}

fn draw(
    studio: &mut Studio,
    settings: &Settings,
    passes: impl Fn(&mut Graph, &mut Canvas),
) -> Result<(Picture, FrameReport)> {
    studio.host.renderer_mut().set_timing(Timing::Overlapped);
    studio.frame(Time::default(), |frame, target| {
        frame.draw_with(&View::new(front(), target), settings, passes).map(drop)
    })?;
    let report = studio.host.finish_oldest()?.unwrap().clone();
    Ok((studio.read(), report))
}

#[test]
fn stages_come_in_order_and_in_reflections_too() {
    let mut settings = darkroom();
    settings.reflections.mirror = Some(-0.6);
    let seen = RefCell::new(Vec::new());
    let note =
        |_: &mut Graph, canvas: &mut Canvas| seen.borrow_mut().push((canvas.stage, canvas.is_reflection));
    draw(&mut studio_with_cube(Vec3::X), &settings, note).unwrap();
    let (solid, see_through) = (Stage::Solid, Stage::SeeThrough);
    assert_eq!(
        seen.take(),
        [(solid, true), (see_through, true), (solid, false), (see_through, false), (Stage::Lens, false)]
    );
}

#[test]
fn a_hosts_pass_replaces_the_lighting_and_is_reported() {
    let (picture, report) = draw(&mut studio_with_cube(Vec3::X), &darkroom(), |graph, canvas| {
        if canvas.stage == Stage::Solid {
            canvas.lit = graph.image_like("own", canvas.lit);
            graph.clear_image("own light", canvas.lit, [0.0, 0.5, 0.0, 1.0]);
        }
    })
    .unwrap();
    assert_eq!(picture.center(), Vec3::new(0.0, 0.5, 0.0));
    let has_run = |name| report.passes.iter().any(|pass| pass.name == name);
    assert!(has_run("own light") && !has_run("light"), "{report:?}");
}

#[test]
fn a_replacement_of_another_size_is_refused() {
    let result = draw(&mut studio_with_cube(Vec3::X), &darkroom(), |graph, canvas| {
        canvas.lit = graph.image("small", ImageDesc::new(graph.format(canvas.lit), [1, 1]));
    });
    assert!(matches!(result, Err(Error::Misuse(text)) if text.contains("Solid")));
}

#[test]
fn a_material_shows_what_the_host_drew_into_its_image_in_the_same_frame() {
    let mut scene = Scene::new();
    let texture = scene.add_texture(Texture::from_fn("feed", [1, 1], |_, _| [255; 4]));
    cube(Material::unlit(Vec3::ONE).with_map(Slot::BaseColor, texture), &mut scene);
    let mut studio = Studio::new(scene, SIZE);
    let new_image = |usage| {
        Arc::new(
            gpu::Image::new(&studio.device.0, "feed", ImageDesc::new(Format::R8G8B8A8_SRGB, [4, 4]), usage)
                .unwrap(),
        )
    };
    let (unreadable, lent) =
        (new_image(Usage::TRANSFER_DST), new_image(Usage::SAMPLED | Usage::TRANSFER_DST));
    assert!(studio.host.renderer_mut().lend_image(texture, unreadable).is_err());
    studio.host.renderer_mut().lend_image(texture, lent.clone()).unwrap();
    for color in [Vec3::Y, Vec3::Z] {
        let drawn = studio.frame(Time::default(), |frame, target| {
            let image = frame.graph().import_image("feed", &lent, Access::DISCARD, Access::SAMPLED);
            frame.graph().clear_image("paint", image, color.extend(1.0).into());
            frame.graph().make_ready(image, Access::SAMPLED);
            frame.draw(&View::new(front(), target), &darkroom()).map(drop)
        });
        drawn.unwrap();
        assert_eq!(studio.read().center(), color);
    }
}

#[test]
fn two_renderers_share_a_device_and_nothing_else() {
    let mut red = studio_with_cube(Vec3::X);
    let (mut blue, mut scene) = (Headless::new(&red.device.0, SIZE, Pixels::Linear32).unwrap(), Scene::new());
    cube(Material::unlit(Vec3::Z), &mut scene);
    blue.renderer_mut().set_scene(scene).unwrap();
    std::thread::scope(|threads| {
        let other = threads.spawn(move || blue.render(front(), &darkroom(), Time::default()).unwrap());
        assert_eq!(red.shoot(front(), &darkroom()).center(), Vec3::X);
        assert_eq!(Picture::decode(SIZE, Pixels::Linear32, &other.join().unwrap()).center(), Vec3::Z);
    });
}

#[test]
fn a_scene_that_is_put_in_anothers_place_is_drawn_and_bad_settings_are_refused() {
    let (mut studio, mut other, mut settings) = (studio_with_cube(Vec3::X), Scene::new(), darkroom());
    place(studio.scene(), shapes::cuboid(Vec3::ONE), Material::unlit(Vec3::X), at(0.0, 0.0, 1.0));
    assert_eq!(studio.shoot(front(), &settings).center(), Vec3::X);
    cube(Material::unlit(Vec3::Z), &mut other);
    *studio.scene() = other;
    assert_eq!(studio.shoot(front(), &settings).center(), Vec3::Z);
    settings.particles.step_rate = 0;
    let refused = studio.host.draw(front(), &settings, Time::default()).unwrap_err();
    assert!(matches!(refused, Error::Settings(_)) && refused.to_string().contains("step_rate"), "{refused}");
}

#[test]
fn a_renderer_that_is_dropped_with_frames_in_flight_frees_nothing_that_they_use() {
    let mut studio = studio_with_cube(Vec3::X);
    studio.host.draw(front(), &darkroom(), Time::default()).unwrap();
    *studio.host.renderer_mut() = lavis::Renderer::new(&studio.device.0).unwrap();
    assert!(matches!(studio.host.finish_all(), Err(Error::Misuse(_))));
    cube(Material::unlit(Vec3::Z), studio.scene());
    assert_eq!(studio.shoot(front(), &darkroom()).center(), Vec3::Z);
}

#[test]
fn a_view_that_sits_out_frames_still_settles_and_one_name_cannot_serve_two() {
    let (mut studio, mut settings) = (studio_with_cube(Vec3::X), darkroom());
    settings.aa = lavis::settings::Antialiasing::Taa;
    let camera = lavis::scene::Camera::looking_at(Vec3::new(1.0, 1.3, 3.0), Vec3::ZERO);
    let settled = studio.shoot(camera, &settings);
    let sit_out = |studio: &mut Studio, frames| {
        for _ in 0..frames {
            let other = |frame: &mut lavis::Frame, target| {
                frame.draw(&View::new(front(), target).numbered(2), &darkroom()).map(drop)
            };
            studio.frame(Time::default(), other).unwrap();
        }
    };
    sit_out(&mut studio, 3);
    assert!(studio.step(camera, &settings, Time::default()).pixels == settled.pixels, "it keeps its history");
    sit_out(&mut studio, 70);
    assert!(studio.device.0.allocations().iter().all(|held| &*held.name != "history"));
    let again = studio.host.render_next(camera, &settings, Time::default()).unwrap();
    assert!(Picture::decode(SIZE, Pixels::Linear32, &again).pixels == settled.pixels, "it settles afresh");

    let twice = studio.frame(Time::default(), |frame, target| {
        let view = View::new(camera, target);
        frame.draw(&view, &settings)?;
        frame.draw(&view.numbered(1), &settings)?;
        frame.draw(&view, &settings).map(drop)
    });
    assert!(twice.unwrap_err().to_string().contains("\"main\" is drawn twice"));
}
