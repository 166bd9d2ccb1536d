//! Hi-Z occlusion culling and the culling of shadow casters, against frames that cull nothing.

use lavis::{
    Time,
    glam::Vec3,
    scene::{Camera, Light, Material, shapes},
};
use lavis_platform::Pixels;
use lavis_tests::{Picture, Studio, at, darkroom, edit_instance, orthographic, place};

use crate::scenes::yard;

#[test]
fn occlusion_culling_loses_no_pixel_through_moves_and_unannounced_cuts() {
    let [(mut culled, wall), (mut whole, other_wall)] = [0; 2].map(|_| {
        let (scene, wall) = yard();
        (Studio::new(scene, [131, 77]), wall)
    });
    whole.set_switches(|it| it.no_culling = true);
    let front = Camera::looking_at(Vec3::new(0.0, 1.5, 9.0), Vec3::Y);
    let behind = Camera::looking_at(Vec3::new(1.0, 1.2, -30.0), Vec3::Y);
    let flat = orthographic(Vec3::new(4.0, 3.0, 20.0), Vec3::Y, 12.0);
    for (frame, (camera, x)) in
        (0..).zip([(front, 0.0), (front, 0.0), (front, 5.0), (behind, 5.0), (flat, -3.0), (front, 40.0)])
    {
        let [fast, exact] = [(&mut culled, wall), (&mut whole, other_wall)].map(|(studio, wall)| {
            edit_instance(studio.scene(), wall, |it| it.transform = at(x, 1.0, 2.0));
            studio.step(camera, &darkroom(), Time::of_frame(frame, 24.0))
        });
        assert!(exact.count(|pixel| pixel.truncate() != Vec3::ZERO) > 200, "frame {frame}");
        assert_eq!(fast.differences(&exact, 0.0), 0, "frame {frame}");
    }
}

#[test]
fn all_shortcuts_together_stay_within_a_flip_of_three_hundredths_through_cuts_and_moves() {
    const SIZE: [u32; 2] = [320, 180];
    let front = Camera::looking_at(Vec3::new(0.0, 1.5, 9.0), Vec3::Y);
    let above = Camera::looking_at(Vec3::new(14.0, 9.0, -12.0), Vec3::NEG_Z * 9.0);
    let [fast, exact] = [true, false].map(|shortcuts| {
        let ((mut scene, wall), mut settings) = (yard(), darkroom());
        place(
            &mut scene,
            shapes::cuboid(Vec3::new(60.0, 0.1, 200.0)),
            Material::pbr(Vec3::ONE, 0.0, 0.8),
            at(0.0, -0.5, 0.0),
        );
        for step in 0..8 {
            let mut lamp =
                Light::point(Vec3::new(step as f32 * 2.0 - 7.0, 3.0, -step as f32), Vec3::ONE, 9.0);
            (lamp.range, lamp.casts_shadows) = (Some(6.0), false);
            scene.add_light(lamp).unwrap();
        }
        ["shadows", "ao", "bloom"].into_iter().for_each(|effect| settings.set_effect(effect, true).unwrap());
        settings.set("env.source", "[0.3,0.3,0.3]").unwrap();
        (settings.shortcuts, settings.shadows.size) = (shortcuts, 256);
        let mut studio = Studio::with_pixels(scene, SIZE, Pixels::Srgb8);
        let shots =
            (0..).zip([(front, 0.0), (front, 3.0), (front, 6.0), (above, 6.0), (above, -2.0), (front, 40.0)]);
        Vec::from_iter(shots.map(|(frame, (camera, x))| {
            edit_instance(studio.scene(), wall, |it| it.transform = at(x, 1.0, 2.0));
            studio.step(camera, &settings, Time::of_frame(frame, 24.0))
        }))
    });
    let errors: Vec<_> = fast.iter().zip(&exact).map(|(fast, exact)| Picture::flip(fast, exact)).collect();
    assert!(
        errors.iter().all(|error| *error < 0.03) && errors.iter().any(|error| *error > 0.0),
        "{errors:?}"
    );
    assert!(exact[0].flip(&exact[1]) > 0.1);
}

#[test]
fn a_turning_sun_draws_only_casters_that_matter_and_the_picture_is_the_same() {
    let [mut culled, mut whole] = [false, true].map(|no_culling| {
        let mut studio = Studio::new(yard().0, [160, 90]);
        let floor = shapes::cuboid(Vec3::new(60.0, 0.1, 200.0));
        place(studio.scene(), floor, Material::pbr(Vec3::ONE, 0.0, 1.0), at(0.0, -0.6, 0.0));
        studio.set_switches(|it| it.no_culling = no_culling);
        studio
    });
    let mut settings = darkroom();
    (settings.shadows.enabled, settings.shadows.size) = (true, 512);
    for number in 0..10u64 {
        // The sun goes right round, and then stops while the camera turns.
        let (azimuth, yaw) = (number.min(7) as f32 * 0.9, number.max(7) as f32 * 0.4 - 2.8);
        let eye = Vec3::new(2.0, 4.0, -4.0);
        let camera = Camera::looking_at(eye, eye + Vec3::new(yaw.sin(), -0.6, -yaw.cos())).with_fov(0.4);
        let [fast, exact] = [&mut culled, &mut whole].map(|studio| {
            let (sun, old) = studio.scene().lights().next().map(|(id, light)| (id, *light)).unwrap();
            let new = Light::directional(Vec3::new(azimuth.sin(), -0.3, azimuth.cos()), Vec3::ONE, 3.0);
            (new != old).then(|| studio.scene().replace_light(sun, new).unwrap());
            studio.step(camera, &settings, Time::of_frame(number, 24.0))
        });
        assert_eq!(fast.differences(&exact, 0.0), 0, "frame {number}");
    }
}

#[test]
fn casters_whose_shadows_a_wall_hides_are_not_drawn_and_are_back_when_it_goes() {
    let [mut culled, mut whole] = [false, true].map(|no_culling| {
        let (mut scene, wall) = yard();
        let floor = shapes::cuboid(Vec3::new(60.0, 0.1, 200.0));
        place(&mut scene, floor, Material::pbr(Vec3::ONE, 0.0, 1.0), at(0.0, -0.6, 0.0));
        // Its going then changes what is seen, but no shadow map.
        edit_instance(&mut scene, wall, |it| it.casts_shadows = false);
        let mut studio = Studio::new(scene, [160, 90]);
        studio.set_switches(|it| it.no_culling = no_culling);
        studio.host.renderer_mut().set_counting(lavis::profile::Counting::All);
        (studio, wall)
    });
    let (mut settings, camera) = (darkroom(), Camera::looking_at(Vec3::new(1.0, 3.0, 9.0), Vec3::Y));
    (settings.shadows.enabled, settings.shadows.size) = (true, 512);
    for number in 0..5u64 {
        let [(fast, [in_frustum, drawn]), (exact, _)] = [&mut culled, &mut whole].map(|(studio, wall)| {
            let sun = studio.scene().lights().next().unwrap().0;
            let direction = Vec3::new(number.min(3) as f32 * 0.2, -0.8, -0.5);
            studio.scene().replace_light(sun, Light::directional(direction, Vec3::ONE, 3.0)).unwrap();
            studio.scene().set_visible(*wall, number < 4).unwrap();
            studio.host.upload().unwrap();
            studio.host.draw(camera, &settings, Time::of_frame(number, 24.0)).unwrap();
            let views = &studio.host.finish_oldest().unwrap().unwrap().views;
            let maps = views.iter().filter(|view| view.view.contains("sun")).map(|view| &view.instances);
            let counts = maps.fold([0; 2], |[a, b], map| [a + map.after_frustum, b + map.after_occlusion]);
            (studio.read(), counts)
        });
        assert_eq!(fast.differences(&exact, 0.0), 0, "frame {number}");
        assert!(number != 3 || (1..in_frustum / 2).contains(&drawn), "{drawn} of {in_frustum}");
    }
}
