use lavis::{
    Stages, Time, View,
    glam::{Affine3A, Vec3},
    graph::Load,
    scene::{Camera, Material, Scene, Slot, Texture, shapes},
    settings::{Antialiasing, Quality, Settings},
};
use lavis_tests::{Picture, Studio, at, darkroom, front, place, square};

use crate::{SIZE, shaders};

/// A wall of stripes three pixels wide, at 96 pixels.
fn stripes() -> Studio {
    let mut scene = Scene::new();
    let stripes = Texture::from_fn("stripes", [512; 2], |x, y| {
        if (x + y / 3) / 6 % 2 == 0 { [230, 230, 230, 255] } else { [60, 60, 60, 255] }
    });
    let wall = Material::unlit(Vec3::ONE).with_map(Slot::BaseColor, scene.add_texture(stripes));
    place(&mut scene, square(10.0), wall, Affine3A::IDENTITY);
    Studio::new(scene, [96; 2])
}

fn error(a: &Picture, b: &Picture) -> f32 {
    let inside = (16..80).flat_map(|x| (16..80).map(move |y| (x, y)));
    inside.map(|(x, y)| (a.rgb(x, y).x - b.rgb(x, y).x).abs()).sum::<f32>() / (64.0 * 64.0)
}

#[test]
fn a_moving_picture_stays_sharp_and_an_upsampled_one_recovers_detail() {
    let camera = |number: u64| {
        Camera::looking_at(
            Vec3::new(0.017 * number as f32, 0.011 * number as f32, 5.0),
            Vec3::new(0.017 * number as f32, 0.011 * number as f32, 0.0),
        )
    };
    let (mut studio, mut settings) = (stripes(), darkroom());
    settings.aa = Antialiasing::Taa;
    let truth = studio.shoot(camera(40), &settings);
    let mut walk = |scale: &dyn Fn(u64) -> f32| {
        for number in 0..=40 {
            settings.render_scale = scale(number);
            studio.host.draw(camera(number), &settings, Time::of_frame(number, 60.0)).unwrap();
        }
        error(&studio.read(), &truth)
    };
    let errors = [walk(&|_| 1.0), walk(&|_| 0.67), walk(&|number| 0.6 + 0.04 * (number % 5) as f32)];
    settings.render_scale = 0.67;
    let still = error(&studio.shoot(camera(40), &settings), &truth);
    // After a cut there is only a bilinear enlargement.
    let cut = studio.frame(Time::default(), |frame, target| {
        frame.draw(&View::new(camera(40), target).named("cut"), &settings).map(drop)
    });
    let bilinear = cut.map(|()| error(&studio.read(), &truth)).unwrap();
    assert!(
        errors.iter().all(|error| *error < bilinear * 2.0 / 3.0) && still < 0.3 * bilinear,
        "{errors:?} {still} {bilinear}"
    );
}

#[test]
fn every_effect_follows_a_scale_that_changes_in_each_frame() {
    let (mut scene, mut settings) = (Scene::new(), Settings::default());
    place(&mut scene, square(9.0), Material::pbr(Vec3::splat(0.5), 0.0, 0.3), Affine3A::IDENTITY);
    let ball = place(
        &mut scene,
        shapes::sphere(0.6),
        Material::pbr(Vec3::ONE, 0.0, 1.0).with(|it| it.emissive = Vec3::X),
        at(0.0, 0.0, 1.0),
    );
    settings.set_quality(Quality::Medium);
    ["dof", "motion-blur", "glow", "outline"]
        .into_iter()
        .for_each(|effect| settings.set_effect(effect, true).unwrap());
    let (mut studio, camera) = (Studio::new(scene, SIZE), Camera::looking_at(Vec3::Z * 5.0, Vec3::ZERO));
    let [full, changing] = [[1.0; 4], [1.0, 0.5, 0.83, 0.61]].map(|scales| {
        for number in 0..16 {
            settings.render_scale = scales[number as usize % 4];
            studio.scene().set_transform(ball, at(0.03 * number as f32, 0.0, 1.0)).unwrap();
            studio.host.draw(camera, &settings, Time::of_frame(number, 60.0)).unwrap();
        }
        studio.read()
    });
    // Only the ball's inked rim may differ: it is 80 pixels round, and the ink lies on rendered pixels.
    assert!(changing.differences(&full, 0.08) < 80 * 4, "{}", changing.differences(&full, 0.08));
    settings.render_scale = 0.4;
    assert!(settings.validate().is_err());
}

#[test]
fn a_hosts_upscaler_gets_a_jittered_small_frame_and_its_motion() {
    let (mut scene, mut settings) = (Scene::new(), darkroom());
    let mover = place(&mut scene, square(2.0), Material::unlit(Vec3::Z), Affine3A::IDENTITY);
    settings.render_scale = 0.5;
    let (mut studio, mut seen) = (Studio::new(scene, SIZE), Vec::new());
    for number in 0..2 {
        studio.scene().set_transform(mover, at(0.25 * number as f32, 0.0, 0.0)).unwrap();
        let drawn = studio.frame(Time::default(), |frame, target| {
            let stages = Stages::default().anti_aliasing(|graph, inputs, color| {
                seen.push((color.size(), inputs.output_size, inputs.is_cut, inputs.matrices.jitter));
                let (motion, upscaled) =
                    (inputs.motion_vectors(graph), inputs.output_image(graph, "upscaled"));
                graph
                    .raster("upscale", shaders::stretch::Bindings { color, motion })
                    .color(upscaled, Load::Discard)
                    .fullscreen();
                upscaled
            });
            assert_eq!(frame.draw_stages(&View::new(front(), target), &settings, stages)?.depth.size(), SIZE);
            Ok(())
        });
        drawn.unwrap();
    }
    assert_eq!([seen[0].0, seen[0].1], [[32; 2], SIZE]);
    assert!(seen[0].2 && !seen[1].2 && seen[0].3 != seen[1].3);
    lavis_tests::assert_close(studio.read().center(), Vec3::new(0.25 / 4.0, 0.0, 1.0), 1e-3);
}
