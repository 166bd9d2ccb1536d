use std::sync::{Arc, mpsc};

use lavis::{
    Time,
    glam::{Vec3, Vec4},
    graph::Compiling,
    rayon::ThreadPoolBuilder,
    scene::{Alpha, Camera, Decal, Highlight, Light, Material, Scene, Slot, Texture, shapes},
    settings::{Quality, Settings},
};
use lavis_tests::{Studio, at, darkroom, front, place, square};

use crate::SIZE;

/// Draws frames that move, and returns how many pipelines they waited for.
fn hitches(studio: &mut Studio, settings: &Settings) -> u32 {
    let mut frame = |step: u8| {
        let camera = Camera::looking_at(Vec3::new(0.1 * f32::from(step), 0.0, 5.0), Vec3::ZERO);
        studio.host.draw(camera, settings, Time::default()).unwrap();
        studio.host.finish_oldest().unwrap().unwrap().pipelines_built
    };
    [0, 0, 1].into_iter().map(&mut frame).sum()
}

fn wait(studio: &mut Studio) {
    while studio.host.renderer_mut().is_compiling() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

#[test]
fn after_warming_nothing_that_a_game_adds_makes_a_frame_wait() {
    let (mut scene, mut settings) = (Scene::new(), Settings::default());
    settings.set_quality(Quality::Medium);
    let wall = place(&mut scene, square(4.0), Material::pbr(Vec3::ONE, 0.0, 0.5), at(0.0, 0.0, -1.0));
    let arm = scene.add_prefab(crate::animation::arm()).unwrap();
    let (mut studio, format) = (Studio::new(scene, SIZE), lavis::ash::vk::Format::R32G32B32A32_SFLOAT);
    let renderer = studio.host.renderer_mut();
    renderer.warm(&settings, format).unwrap();
    assert!(renderer.is_compiling());
    wait(&mut studio);
    assert_eq!(studio.host.renderer_mut().warm_progress(), 1.0);
    studio.scene().spawn(arm, at(-2.0, 0.0, 0.0)).unwrap();
    assert_eq!(hitches(&mut studio, &settings), 0);

    studio.host.renderer_mut().set_compiling(Compiling::Background);
    let additions: [&dyn Fn(&mut Scene); 5] = [
        &|scene| _ = scene.add_light(Light::point(Vec3::Z, Vec3::X, 2.0)).unwrap(),
        &|scene| {
            _ = place(
                scene,
                square(1.0),
                Material::default().with(|it| (it.alpha, it.base_color) = (Alpha::Blend, Vec4::splat(0.5))),
                at(1.0, 0.0, 0.0),
            )
        },
        &|scene| _ = place(scene, shapes::sphere(0.5), Material::toon(Vec3::Y), at(-1.0, 0.0, 0.0)),
        &|scene| {
            _ = scene
                .add_decal(Decal::new(scene.instance(wall).unwrap().material, at(0.0, 1.0, -1.0)))
                .unwrap()
        },
        &|scene| scene.set_highlight(wall, Some(Highlight::new(Vec3::Y))).unwrap(),
    ];
    for (number, add) in additions.into_iter().enumerate() {
        add(studio.scene());
        assert_eq!(hitches(&mut studio, &settings), 0, "addition {number}");
    }
}

#[test]
fn an_object_waits_for_the_hosts_threads_and_then_looks_as_it_would_have() {
    let (mut scene, mut settings) = (Scene::new(), darkroom());
    settings.shadows.enabled = true;
    place(&mut scene, square(4.0), Material::pbr(Vec3::ONE, 0.0, 1.0), at(0.0, 0.0, -1.0));
    scene.add_light(Light::directional(Vec3::new(1.0, 0.0, -1.0), Vec3::ONE, 3.0)).unwrap();
    let ([mut studio, mut patient], pool) = (
        [scene.clone(), scene].map(|scene| Studio::new(scene, SIZE)),
        Arc::new(ThreadPoolBuilder::new().num_threads(1).build().unwrap()),
    );
    let before = studio.step(front(), &settings, Time::default());
    let (release, released) = mpsc::channel::<()>();
    pool.spawn(move || _ = released.recv());
    studio.host.renderer_mut().set_thread_pool(pool);
    studio.host.renderer_mut().set_compiling(Compiling::Background);
    for studio in [&mut studio, &mut patient] {
        place(
            studio.scene(),
            square(1.0),
            Material::unlit(Vec3::X).with(|it| it.alpha = Alpha::Mask(0.5)),
            at(0.0, 0.0, 0.0),
        );
    }
    assert!(
        studio.step(front(), &settings, Time::default()) == before
            && studio.host.renderer_mut().is_compiling()
    );
    drop(release);
    wait(&mut studio);
    assert_eq!(
        studio
            .step(front(), &settings, Time::default())
            .differences(&patient.shoot(front(), &settings), 0.02),
        0
    );
}

#[test]
fn a_still_picture_lacks_nothing_that_was_left_to_the_background() {
    let (mut scene, mut settings) = (Scene::new(), darkroom());
    settings.shadows.enabled = true;
    place(&mut scene, square(4.0), Material::pbr(Vec3::ONE, 0.0, 1.0), at(0.0, 0.0, -1.0));
    place(
        &mut scene,
        square(1.0),
        Material::unlit(Vec3::X).with(|it| it.alpha = Alpha::Mask(0.5)),
        at(0.0, 0.0, 0.0),
    );
    scene.add_light(Light::directional(Vec3::new(1.0, 0.0, -1.0), Vec3::ONE, 3.0)).unwrap();
    let expected = Studio::new(scene.clone(), SIZE).shoot(front(), &settings);
    for earlier_frames in [0, 1] {
        let mut studio = Studio::new(scene.clone(), SIZE);
        studio.host.renderer_mut().set_compiling(Compiling::Background);
        (0..earlier_frames).for_each(|_| _ = studio.step(front(), &settings, Time::default()));
        assert_eq!(studio.shoot(front(), &settings).differences(&expected, 0.02), 0);
    }
}

#[test]
fn many_kinds_of_material_share_a_few_pipelines_and_look_the_same() {
    let (mut scene, mut settings) = (Scene::new(), darkroom());
    settings.env = Settings::default().env;
    let texture = scene.add_texture(Texture::from_fn("map", [4; 2], |x, y| {
        [90 + 40 * x as u8, 90 + 30 * y as u8, 230, 200]
    }));
    let ball = |number: u32| {
        let has = |bit: u32| number & 1 << bit != 0;
        let slots = [Slot::BaseColor, Slot::Normal, Slot::MetallicRoughness, Slot::Occlusion]
            .into_iter()
            .zip(0..)
            .filter(|(_, bit)| has(*bit));
        let material = slots
            .fold(Material::pbr(Vec3::new(0.8, 0.5, 0.3), 0.3, 0.5), |material, (slot, _)| {
                material.with_map(slot, texture)
            });
        material.with(|it| {
            (it.layers.clearcoat, it.layers.sheen_color) =
                (f32::from(has(4)), Vec3::splat(f32::from(number.is_multiple_of(3))));
            it.alpha = if has(5) { Alpha::Blend } else { Alpha::Opaque };
        })
    };
    let balls = (0..64).map(|number| {
        place(
            &mut scene,
            shapes::sphere(0.24),
            ball(number),
            at((number % 8) as f32 / 2.0 - 1.75, 1.75 - (number / 8) as f32 / 2.0, 0.0),
        )
    });
    let (balls, mut studio): (Vec<_>, _) = (balls.collect(), Studio::new(scene, [128; 2]));
    studio.host.draw(front(), &settings, Time::default()).unwrap();
    let built = studio.host.finish_oldest().unwrap().unwrap().pipelines_built;
    assert!(built < 30, "{built}");
    let (all, few) = (studio.read(), [2, 21, 46, 51]);
    (0..)
        .zip(&balls)
        .for_each(|(number, id)| studio.scene().set_visible(*id, few.contains(&number)).unwrap());
    let exact = studio.shoot(front(), &settings);
    let pixels = few.into_iter().flat_map(|number: u32| {
        (0..256).map(move |pixel| (number % 8 * 16 + pixel % 16, number / 8 * 16 + pixel / 16))
    });
    assert_eq!(pixels.filter(|&(x, y)| !all.rgb(x, y).abs_diff_eq(exact.rgb(x, y), 0.005)).count(), 0);
}
