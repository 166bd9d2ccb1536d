use std::task::Poll;

use lavis::{
    Error, Time, View,
    glam::{Affine3A, Vec3},
    scene::{Alpha, Camera, Material, Scene, Slot, Texture, shapes},
    settings::Antialiasing,
};
use lavis_tests::{Studio, assert_close, at, darkroom, front, place, square};

use crate::SIZE;

#[test]
fn a_pick_finds_the_instance_position_and_normal_once_its_frame_has_finished() {
    let mut scene = Scene::new();
    let ball = place(&mut scene, shapes::sphere(1.0), Material::default(), Affine3A::IDENTITY);
    let half =
        scene.add_texture(Texture::from_fn("left", [16, 1], |x, _| [255, 255, 255, 128 * u8::from(x < 8)]));
    let pane = Material::default().with_map(Slot::BaseColor, half).with(|it| it.alpha = Alpha::Blend);
    let pane = place(&mut scene, square(1.0), pane, at(0.0, 0.0, 2.0));
    let (mut studio, mut settings) = (Studio::new(scene, SIZE), darkroom());
    (settings.aa, settings.render_scale) = (Antialiasing::Taa, 0.5);
    let picks = [[36, 31], [28, 32], [2, 2], [64, 0]].map(|pixel| studio.host.renderer_mut().pick(pixel));
    // A frame that fails does not lose the question.
    let failed = studio.frame(Time::default(), |frame, target| {
        frame.draw(&View::new(front(), target), &settings).and(Err(Error::DeviceLost))
    });
    assert!(failed.is_err());
    (0..2).for_each(|_| studio.host.draw(front(), &settings, Time::default()).unwrap());
    assert_eq!(picks[0].poll(), Poll::Pending);
    studio.host.finish_all().unwrap();
    studio.step(front(), &settings, Time::default());
    let [Poll::Ready(Some(on_ball)), Poll::Ready(Some(on_pane)), Poll::Ready(None), Poll::Ready(None)] =
        picks.each_ref().map(|pick| pick.poll())
    else {
        panic!("{picks:?}");
    };
    let expected = Vec3::new(4.5 / 16.0, 0.5 / 16.0, 0.959);
    assert_eq!((on_ball.instance, on_pane.instance), (ball, pane));
    assert_close(on_ball.position, expected, 0.01);
    assert_close(on_ball.normal, expected, 0.01);
    assert_close(on_pane.position, Vec3::new(-3.5 / 16.0, -0.5 / 16.0, 2.0), 1e-3);
}

#[test]
fn a_pick_follows_a_viewport_and_never_names_a_slots_next_owner() {
    let mut scene = Scene::new();
    let wall = place(&mut scene, square(40.0), Material::default(), at(1000.0, 0.0, 0.0));
    let (mut studio, eye) = (Studio::new(scene, SIZE), Vec3::new(1000.0, 0.0, 8.0));
    let ask = |studio: &mut Studio| {
        let picks =
            [[60, 36], [10, 10]].map(|pixel| studio.host.renderer_mut().pick_in("side", Some(1), pixel));
        let camera = Camera::looking_at(eye, eye.with_z(0.0)).with_fov(std::f32::consts::FRAC_PI_2);
        let view = |target| View::new(camera, target).named("side").numbered(1).within([32, 32], [32, 32]);
        studio
            .frame(Time::default(), |frame, target| frame.draw(&view(target), &darkroom()).map(drop))
            .unwrap();
        picks
    };
    let [inside, outside] = ask(&mut studio);
    studio.host.finish_all().unwrap();
    let (Poll::Ready(Some(hit)), Poll::Ready(None)) = (inside.poll(), outside.poll()) else { panic!() };
    assert_close(hit.position, Vec3::new(1006.25, 5.75, 0.0), 1e-2);

    let [late, _] = ask(&mut studio);
    let instance = *studio.scene().instance(wall).unwrap();
    studio.scene().remove_instance(wall).unwrap();
    studio.scene().add_instance(instance).unwrap();
    studio.host.finish_all().unwrap();
    assert_eq!(late.poll(), Poll::Ready(None));
}
