//! Views that are drawn in frames of their own.

use lavis::{
    Time, View,
    glam::{Affine3A, Vec3},
    scene::{Material, Mesh, MorphTarget, Pose, Scene, shapes},
};
use lavis_tests::{Picture, Studio, at, darkroom, orthographic, place};

/// The main view's last picture of two motion-blurred boxes, one moved and one morphed, 0.3 m between its frames.
/// Before each of its frames, a minimap has one; with `is_split`, half of the movement comes before that.
fn blurred(has_minimap: bool, is_split: bool) -> Picture {
    let (mut scene, mut data) = (Scene::new(), shapes::cuboid(Vec3::splat(0.5)));
    let moved = place(&mut scene, data.clone(), Material::unlit(Vec3::X), Affine3A::IDENTITY);
    let mut target = MorphTarget::default();
    target.positions = vec![Vec3::X; data.positions.len()];
    data.morph_targets.push(target);
    let morphed = place(&mut scene, shapes::cuboid(Vec3::ONE), Material::unlit(Vec3::Y), at(-1.0, -0.5, 0.0));
    scene.replace_mesh(scene.instance(morphed).unwrap().mesh, Mesh::new(data).unwrap()).unwrap();

    let (mut studio, mut settings) = (Studio::new(scene, [96, 64]), darkroom());
    (settings.motion_blur.enabled, settings.motion_blur.shutter, settings.motion_blur.longest) =
        (true, 1.0, 0.2);
    let camera = orthographic(Vec3::Z * 5.0, Vec3::ZERO, 2.0);
    let move_to = |studio: &mut Studio, x: f32| {
        studio.scene().set_transform(moved, at(x - 1.0, 0.5, 0.0)).unwrap();
        studio.scene().set_pose(morphed, Pose { joints: Vec::new(), weights: vec![x] }).unwrap();
    };
    for number in 0..4 {
        let (time, x) = (Time::of_frame(number, 60.0), number as f32 * 0.3);
        move_to(&mut studio, if is_split { x - 0.15 } else { x });
        if has_minimap {
            let minimap = studio.frame(time, |frame, target| {
                frame.draw(&View::new(camera, target).named("minimap"), &darkroom()).map(drop)
            });
            minimap.unwrap();
        }
        move_to(&mut studio, x);
        studio.host.draw(camera, &settings, time).unwrap();
    }
    studio.read()
}

#[test]
fn a_view_in_a_frame_of_its_own_leaves_another_views_object_motion_whole() {
    let alone = blurred(false, false);
    // Each box is 16 pixels high, and both of its sides are smeared over 9.6.
    for channel in [0, 1] {
        let smeared = alone.count(|pixel| (0.1..0.9).contains(&pixel[channel]));
        assert!((200..300).contains(&smeared), "{smeared}");
    }
    assert_eq!(blurred(true, false).differences(&alone, 1e-3), 0);
    assert_eq!(blurred(true, true).differences(&alone, 1e-3), 0);
}
