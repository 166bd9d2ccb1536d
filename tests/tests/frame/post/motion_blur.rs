//! Motion blur and speed blur.

use lavis::{
    Time, View,
    glam::{Affine3A, Vec3, Vec4},
    scene::{Camera, InstanceId, Material, MorphTarget, Pose, Scene},
    settings::{Antialiasing, Background, MotionBlurMethod, Settings},
};
use lavis_tests::{Picture, Studio, at, darkroom, orthographic, place};

use super::{card, checks, energy, flip, variance};

const SIDE: u32 = 96;
/// In pixels a frame.
const SPEED: f32 = 32.0;

/// A world unit is a pixel.
fn camera_at(x: f32) -> Camera {
    orthographic(Vec3::new(x, 0.0, 50.0), Vec3::X * x, SIDE as f32)
}

fn frame(number: u64) -> Time {
    Time::of_frame(number, 24.0)
}

fn open_for(shutter: f32) -> Settings {
    let mut settings = darkroom();
    (settings.motion_blur.enabled, settings.motion_blur.shutter, settings.motion_blur.longest) =
        (true, shutter, 0.4);
    settings
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mover {
    Transform,
    Morph,
    Skin,
    Camera,
}

/// A white square 8 pixels wide, which one of several means moves along X.
struct Slider {
    studio: Studio,
    square: InstanceId,
    mover: Mover,
}

impl Slider {
    fn new(mover: Mover) -> Self {
        let (mut scene, mut shape, mut target) = (Scene::new(), card(8.0, 8.0), MorphTarget::default());
        target.positions = vec![Vec3::X; 4];
        shape.morph_targets.extend((mover == Mover::Morph).then_some(target));
        shape.influences.extend((mover == Mover::Skin).then(|| vec![([0; 4], Vec4::X); 4]));
        let square = place(&mut scene, shape, Material::unlit(Vec3::ONE), Affine3A::IDENTITY);
        Self { studio: Studio::new(scene, [SIDE; 2]), square, mover }
    }

    fn slide_to(&mut self, x: f32) -> Camera {
        let (scene, place) = (self.studio.scene(), at(x, 0.0, 0.0));
        match self.mover {
            Mover::Transform => scene.set_transform(self.square, place),
            Mover::Morph => scene.set_pose(self.square, Pose { joints: Vec::new(), weights: vec![x] }),
            Mover::Skin => scene.set_pose(self.square, Pose { joints: vec![place], weights: Vec::new() }),
            Mover::Camera => return camera_at(-x),
        }
        .unwrap();
        camera_at(0.0)
    }

    /// The picture as it passes the middle.
    fn pass(&mut self, settings: &Settings) -> Picture {
        let camera = self.slide_to(-SPEED);
        self.studio.shoot(camera, settings);
        let camera = self.slide_to(0.0);
        self.studio.step(camera, settings, frame(1))
    }
}

/// The length of the even streak which spreads the square's light as far along X.
fn streak_length(picture: &Picture) -> f32 {
    let variance = variance(picture);
    (12.0 * (variance.x - variance.y)).max(0.0).sqrt()
}

/// `pose` is given the time in frames.
fn average_sub_frames(
    studio: &mut Studio,
    settings: &Settings,
    pose: impl Fn(&mut Scene, f32) -> Camera,
) -> Picture {
    let mut settings = settings.clone();
    settings.motion_blur.method = MotionBlurMethod::Accumulate;
    for number in 0..settings.motion_blur.samples {
        let camera = pose(studio.scene(), settings.motion_blur.sub_frame_offset(number).unwrap());
        let draw = |frame: &mut lavis::Frame, target| {
            let mut view = View::new(camera, target);
            (view.is_cut, view.is_sub_frame) = (number == 0, true);
            assert_eq!(frame.draw(&view, &settings)?.is_settled, number + 1 == settings.motion_blur.samples);
            Ok(())
        };
        studio.frame(frame(1), draw).unwrap();
    }
    studio.read()
}

#[test]
fn a_streak_is_as_long_as_speed_times_shutter_whatever_moves_it() {
    for mover in [Mover::Transform, Mover::Morph, Mover::Skin, Mover::Camera] {
        let mut slider = Slider::new(mover);
        for shutter in [0.25, 0.5, 1.0] {
            let picture = slider.pass(&open_for(shutter));
            let (length, light) = (streak_length(&picture), energy(&picture) / 64.0);
            println!("{mover:?}: {length} for {}, light {light}", SPEED * shutter);
            assert!((length / (SPEED * shutter) - 1.0).abs() < 0.1, "{mover:?} at {shutter}: {length}");
            assert!((light - 1.0).abs() < 0.1, "{mover:?} at {shutter} has {light} of the light");
        }
    }
}

#[test]
fn sub_frames_average_to_the_same_streak() {
    let Slider { mut studio, square, .. } = Slider::new(Mover::Transform);
    let picture = average_sub_frames(&mut studio, &open_for(0.5), |scene, time| {
        scene.set_transform(square, at(SPEED * time, 0.0, 0.0)).unwrap();
        camera_at(0.0)
    });
    assert!((streak_length(&picture) - 16.0).abs() < 0.3 && (energy(&picture) - 64.0).abs() < 0.5);
}

#[test]
fn objects_and_camera_blur_each_alone() {
    for mover in [Mover::Transform, Mover::Camera] {
        let mut slider = Slider::new(mover);
        for by_camera in [false, true] {
            let mut settings = open_for(0.5);
            (settings.motion_blur.camera, settings.motion_blur.objects) = (by_camera, !by_camera);
            assert_eq!(streak_length(&slider.pass(&settings)) > 1.0, by_camera == (mover == Mover::Camera));
        }
    }
}

#[test]
fn nothing_smears_in_the_first_frame_after_a_cut_or_once_it_has_stopped() {
    for mover in [Mover::Transform, Mover::Skin, Mover::Camera] {
        let (mut slider, mut settings) = (Slider::new(mover), open_for(1.0));
        settings.speed_blur.enabled = true;
        let is_sharp =
            |picture: Picture| picture.count(|pixel| pixel.x == 1.0) == 64 && energy(&picture) == 64.0;
        let camera = slider.slide_to(SPEED);
        assert!(is_sharp(slider.studio.step(camera, &settings, frame(0))), "{mover:?}, first");
        assert!(!is_sharp(slider.pass(&settings)));
        assert!(is_sharp(slider.studio.step(camera_at(0.0), &settings, frame(2))), "{mover:?}, stopped");
        let camera = slider.slide_to(SPEED);
        assert!(is_sharp(slider.studio.shoot(camera, &settings)), "{mover:?}, cut");
    }
}

#[test]
fn more_samples_of_one_instant_keep_its_streak() {
    let (mut slider, mut settings) = (Slider::new(Mover::Transform), open_for(0.5));
    settings.aa = Antialiasing::Taa;
    slider.pass(&settings);
    for _ in 0..8 {
        slider.studio.step(camera_at(0.0), &settings, frame(1));
    }
    let length = streak_length(&slider.studio.read());
    assert!((length - 16.0).abs() < 2.0, "{length}");
}

#[test]
fn ink_is_blurred_with_its_object() {
    let (mut slider, mut settings) = (Slider::new(Mover::Transform), open_for(1.0));
    (settings.outline.enabled, settings.outline.width, settings.background) =
        (true, 4.0, Background::Color([1.0; 3]));
    let darkest = |picture: Picture| (0..SIDE).map(|x| picture.rgb(x, 48).x).fold(1.0, f32::min);
    assert!(darkest(slider.pass(&settings)) > 0.5);
    assert!(darkest(slider.studio.shoot(camera_at(0.0), &settings)) < 0.1);
}

#[test]
fn gather_comes_close_to_the_sub_frames_and_leaves_still_things_sharp() {
    let mut scene = Scene::new();
    checks(&mut scene, 128.0, 16, Vec3::new(0.1, 0.2, 0.8), [0.0, 0.0, -20.0]);
    checks(&mut scene, 16.0, 4, Vec3::Y, [-8.0, 0.0, 20.0]);
    let sliding = checks(&mut scene, 40.0, 5, Vec3::X, [0.0; 3]);
    let spinning = checks(&mut scene, 28.0, 4, Vec3::ONE, [0.0; 3]);
    let pose = |scene: &mut Scene, time: f32| {
        scene.set_transform(sliding, at(SPEED * time - 12.0, 12.0 + 8.0 * time, 0.0)).unwrap();
        scene.set_transform(spinning, at(24.0, -26.0, 5.0) * Affine3A::from_rotation_z(0.6 * time)).unwrap();
        camera_at(0.0)
    };
    let (mut studio, settings) = (Studio::new(scene, [SIDE; 2]), open_for(0.5));
    let truth = average_sub_frames(&mut studio, &settings, pose);
    let camera = pose(studio.scene(), -1.0);
    studio.shoot(camera, &settings);
    pose(studio.scene(), 0.0);
    let (picture, sharp) = (studio.step(camera, &settings, frame(1)), studio.shoot(camera, &settings));
    truth.save("shutter truth", true);
    picture.save("shutter gather", true);
    let (error, unblurred) = (flip(&truth, &picture), flip(&truth, &sharp));
    println!("FLIP {error} of {unblurred}");
    assert!(error < 0.5 * unblurred, "{error} of {unblurred}");
    assert!((32..48).all(|x| picture.rgb(x, 44) == sharp.rgb(x, 44)));
}

#[test]
fn speed_blur_closes_in_from_the_edge_with_speed_and_acceleration() {
    let mut scene = Scene::new();
    checks(&mut scene, 128.0, 32, Vec3::ONE, [0.0; 3]);
    let (mut studio, mut settings) = (Studio::new(scene, [SIDE; 2]), darkroom());
    (settings.speed_blur.enabled, settings.speed_blur.full_speed, settings.speed_blur.length) =
        (true, Some(100.0), 0.4);
    // With parallel rays, moving forward changes nothing else.
    let camera = |z: f32| orthographic(Vec3::Z * (50.0 - z / 24.0), Vec3::ZERO, SIDE as f32);
    let mut blurred_after = |first: f32, second: f32| {
        let sharp = studio.shoot(camera(0.0), &settings);
        studio.step(camera(first), &settings, frame(1));
        let picture = studio.step(camera(first + second), &settings, frame(2));
        assert!(picture.center() == sharp.center());
        picture.differences(&sharp, 0.02)
    };
    let counts = [(0.0, 0.0), (40.0, 40.0), (38.0, 40.0), (100.0, 100.0)].map(|(a, b)| blurred_after(a, b));
    assert!(counts[0] == 0 && counts.is_sorted_by(|a, b| a < b), "{counts:?}");
}
