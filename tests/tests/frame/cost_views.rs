//! The debug views of where a frame's work goes.

use lavis::{
    Time,
    glam::{Affine3A, Vec3},
    scene::{Camera, Light, Scene, shapes},
    settings::{Settings, Show},
};
use lavis_platform::Pixels;
use lavis_tests::{Picture, Studio, at, darkroom, matte, orthographic, place, square};

const SIZE: [u32; 2] = [192, 160];
/// The legend's colors for counts of 0, 1, 2 and 3 to 4.
const COUNTS: [u32; 4] = [0x1c1c28, 0x2b50c8, 0x1fa8c8, 0x35c455];

fn showing(show: Show) -> Settings {
    let mut settings = darkroom();
    settings.show = Some(show);
    settings
}

fn is(pixel: Vec3, color: u32) -> bool {
    let [_, channels @ ..] = color.to_be_bytes().map(f32::from);
    pixel.abs_diff_eq(Vec3::from(channels) / 255.0, 1.5 / 255.0)
}

/// Each pixel has its color, and the legend in the lower left corner has it too.
#[track_caller]
fn assert_shows(picture: &Picture, expected: &[([u32; 2], u32)]) {
    for &([x, y], color) in expected {
        assert!(is(picture.rgb(x, y), color), "{} at {x},{y} is not {color:x}", picture.rgb(x, y) * 255.0);
        assert!((90..160).any(|row| is(picture.rgb(4, row), color)), "the legend lacks {color:x}");
    }
}

/// It has 40 pixels to a unit.
fn front() -> Camera {
    orthographic(Vec3::Z * 10.0, Vec3::ZERO, 4.0)
}

#[test]
fn overdraw_counts_surfaces_and_lights_counts_lamps() {
    let mut scene = Scene::new();
    for (side, z) in [(3.0, 0.0), (2.0, 0.1), (1.0, -0.1)] {
        place(&mut scene, square(side), matte(Vec3::ONE), at(0.0, 0.0, z));
    }
    let lamp = Light::point(Vec3::new(0.0, 0.0, 0.2), Vec3::ONE, 1.0);
    for lamp in [lamp].into_iter().chain([lamp.with_range(0.4); 3]) {
        scene.add_light(lamp).unwrap();
    }
    let mut studio = Studio::with_pixels(scene, SIZE, Pixels::Srgb8);
    let rings = [[186, 80], [146, 80], [126, 80], [96, 80]];
    assert_shows(
        &studio.shoot(front(), &showing(Show::Overdraw)),
        &[0, 1, 2, 3].map(|count| (rings[count], COUNTS[count])),
    );
    let lamps = studio.shoot(front(), &showing(Show::Lights));
    // The view is shaded a little, to keep shapes readable, so only the hue is exact.
    let nearest = |[x, y]: [u32; 2]| hue_among(lamps.rgb(x, y), &COUNTS[1..]) + 1;
    assert_eq!([nearest(rings[1]), nearest(rings[3])], [1, 3]);
}

fn hue_among(pixel: Vec3, colors: &[u32]) -> usize {
    let distance = |index: &usize| {
        let [_, channels @ ..] = colors[*index].to_be_bytes().map(f32::from);
        (pixel.normalize().distance(Vec3::from(channels).normalize()) * 1e4) as u32
    };
    (0..colors.len()).min_by_key(distance).unwrap()
}

#[test]
fn cascades_and_levels_of_detail_rise_with_distance() {
    let mut scene = Scene::new();
    place(
        &mut scene,
        crate::scenes::hills(),
        matte(Vec3::ONE),
        Affine3A::from_scale(Vec3::new(6.0, 0.3, 6.0)),
    );
    place(&mut scene, shapes::cuboid(Vec3::ONE), matte(Vec3::ONE), at(5.0, 0.5, 0.0));
    scene.add_light(Light::directional(Vec3::new(0.3, -1.0, 0.2), Vec3::ONE, 3.0)).unwrap();
    let mut studio = Studio::with_pixels(scene, SIZE, Pixels::Srgb8);
    let camera = Camera::looking_at(Vec3::new(0.0, 2.0, 45.0), Vec3::new(0.0, 0.0, 40.0));
    for (show, colors) in [
        (Show::Cascades, &[0xe5504c, 0x45c465, 0x4b70e8, 0xe8dc30, 0x909090][..]),
        (Show::Lod, &[0xe5302c, 0xf59420, 0xe8dc30, 0x35c455, 0x1fa8c8, 0x2b50c8, 0x9a4fd8, 0xffffff]),
    ] {
        let mut settings = showing(show);
        (settings.shadows.enabled, settings.shadows.size, settings.shadows.distance) =
            (true, 128, Some(60.0));
        let picture = studio.shoot(camera, &settings);
        let ground = (0..160).rev().map(|y| picture.rgb(96, y)).take_while(|pixel| *pixel != Vec3::ZERO);
        let steps: Vec<_> = ground.map(|pixel| hue_among(pixel, colors)).collect();
        assert!(steps[steps.len() - 1] >= steps[0] + 2, "{show:?}: {steps:?}");
    }
}

#[test]
fn velocity_shows_pixels_a_frame() {
    let mut scene = Scene::new();
    let mover = place(&mut scene, square(1.0), matte(Vec3::ONE), Affine3A::IDENTITY);
    let (mut studio, settings) = (Studio::with_pixels(scene, SIZE, Pixels::Srgb8), showing(Show::Velocity));
    studio.shoot(front(), &settings);
    studio.scene().set_transform(mover, at(0.4, 0.0, 0.0)).unwrap();
    let picture = studio.step(front(), &settings, Time::of_frame(1, 60.0));
    assert_shows(&picture, &[([112, 80], 0xff8080), ([180, 20], 0x808080)]);
}
