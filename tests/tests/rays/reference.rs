//! The path tracer, against what optics says.

use std::f32::consts::PI;

use lavis::{
    Time,
    glam::{Affine3A, Vec3, Vec4},
    scene::{Alpha, Camera, Light, Material, Texture, TextureFormat, shapes},
    settings::{Background, EnvironmentSource, Picture as Named, Settings},
};
use lavis_tests::{Studio, at, darkroom, orthographic, place, square};

use crate::{lambert, on_each_back_end};

const SIZE: [u32; 2] = [8, 8];

fn traced(samples: u32) -> Settings {
    let mut settings = darkroom();
    (settings.reference.active, settings.reference.samples) = (true, samples);
    settings
}

/// It looks down -Z at a small patch round the origin.
fn close_up(z: f32) -> Camera {
    orthographic(Vec3::Z * z, Vec3::ZERO, 0.01)
}

#[track_caller]
fn assert_shows(studio: &mut Studio, camera: Camera, settings: &Settings, expected: Vec3) {
    let found = studio.shoot(camera, settings).mean();
    assert!(found.abs_diff_eq(expected, 0.015 * expected.max_element() + 1e-4), "{found} is not {expected}");
}

#[test]
fn a_glowing_room_sums_the_series_of_its_bounces() {
    on_each_back_end(SIZE, |studio| {
        let walls = lambert(0.5).with(|it| (it.emissive, it.double_sided) = (Vec3::ONE, true));
        place(studio.scene(), shapes::cuboid(Vec3::new(2.0, 3.0, 4.0)), walls, Affine3A::IDENTITY);
        let mut settings = traced(256);
        settings.env.source = EnvironmentSource::Uniform([100.0; 3]);
        for (bounces, radiance) in [(0, 1.5), (1, 1.75), (32, 2.0)] {
            settings.reference.bounces = bounces;
            assert_shows(studio, close_up(1.0), &settings, Vec3::splat(radiance));
        }
    });
}

#[test]
fn a_panel_lights_a_wall_by_its_form_factor_and_only_from_its_front() {
    on_each_back_end(SIZE, |studio| {
        place(studio.scene(), square(8.0), lambert(1.0), Affine3A::IDENTITY);
        let panel = lambert(0.0).with(|it| it.emissive = Vec3::splat(10.0));
        let id = place(
            studio.scene(),
            square(1.0),
            panel,
            at(0.0, 0.0, 1.0) * Affine3A::from_rotation_x(PI) * Affine3A::from_scale(Vec3::splat(2.0)),
        );
        // From a point to a parallel square above it, whose half side is its height.
        let form_factor = 4.0 / PI * 0.5f32.sqrt() * 0.5f32.sqrt().atan();
        assert_shows(studio, close_up(0.5), &traced(256), Vec3::splat(10.0 * form_factor));
        // Seen from afar, rays start well off their surfaces, and must still stop short of the panel.
        let far = orthographic(Vec3::new(300.0, 0.0, 100.0), Vec3::ZERO, 0.01);
        assert_shows(studio, far, &traced(256), Vec3::splat(10.0 * form_factor));
        studio.scene().set_transform(id, at(0.0, 0.0, 1.0)).unwrap();
        assert_shows(studio, close_up(0.5), &traced(16), Vec3::ZERO);
    });
}

#[test]
fn lamps_follow_the_inverse_square_and_are_shadowed_by_coverage() {
    on_each_back_end(SIZE, |studio| {
        place(studio.scene(), square(8.0), lambert(1.0), Affine3A::IDENTITY);
        for index in 0..9 {
            let color = Vec3::AXES[index % 3];
            studio.scene().add_light(Light::point(Vec3::Z * (2.0 + (index % 3) as f32), color, PI)).unwrap();
        }
        let (mut settings, lit) = (traced(256), 3.0 / Vec3::new(4.0, 9.0, 16.0));
        settings.reference.bounces = 0;
        assert_shows(studio, close_up(0.5), &settings, lit);
        let pane = lambert(0.0).with(|it| (it.alpha, it.base_color.w) = (Alpha::Blend, 0.25));
        place(studio.scene(), square(1.0), pane, at(0.0, 0.0, 1.0));
        assert_shows(studio, close_up(0.5), &settings, 0.75 * lit);
    });
}

#[test]
fn a_small_sun_in_the_environment_is_found_and_casts_a_shadow() {
    on_each_back_end(SIZE, |studio| {
        // One texel of 1024 in half floats, just above the horizon at +Z.
        let half = |index: usize| if index / 4 == 31 * 128 + 96 { 0x6400u16 } else { 0 };
        let texels = (0..128 * 64 * 4).flat_map(|index| half(index).to_le_bytes()).collect();
        let panorama = Texture::new("sun", [128, 64], TextureFormat::Rgba16Float, vec![texels]).unwrap();
        studio.scene().set_picture("sun", Some(panorama));
        place(studio.scene(), square(8.0), lambert(1.0), Affine3A::IDENTITY);
        let mut settings = traced(64);
        settings.env.source = EnvironmentSource::Picture(Named("sun".into()));
        assert_shows(studio, close_up(0.5), &settings, Vec3::splat(1024.0 * (PI / 64.0).powi(2) / PI));
        place(studio.scene(), square(1.0), lambert(0.0), at(0.0, 0.0, 1.0));
        assert_shows(studio, close_up(0.5), &settings, Vec3::ZERO);
    });
}

#[test]
fn a_slab_of_glass_reflects_at_both_faces_and_absorbs_between_them() {
    on_each_back_end(SIZE, |studio| {
        place(studio.scene(), square(8.0), Material::unlit(Vec3::ONE), Affine3A::IDENTITY);
        let through = Vec3::new(1.0, 0.5, 0.25);
        let glass = Material::pbr(Vec3::ONE, 0.0, 0.0).with(|it| {
            (it.layers.transmission, it.layers.thickness) = (1.0, 9.0);
            (it.layers.attenuation_color, it.layers.attenuation_distance) = (through, 0.5);
        });
        place(studio.scene(), shapes::cuboid(Vec3::new(2.0, 2.0, 0.5)), glass, at(0.0, 0.0, 1.0));
        let reflected = 0.04f32;
        let expected = (1.0 - reflected).powi(2) * through / (1.0 - (reflected * through).powf(2.0));
        assert_shows(studio, close_up(2.0), &traced(256), expected);

        // A flat background shows through as the wall did.
        let (mut settings, wall) = (traced(256), studio.scene().instances().next().unwrap().0);
        settings.background = Background::Color([1.0; 3]);
        studio.scene().set_transform(wall, at(99.0, 0.0, 0.0)).unwrap();
        assert_shows(studio, close_up(2.0), &settings, expected);
        // What lies in the glass is dimmed by as much of it as is in front.
        studio.scene().set_transform(wall, at(0.0, 0.0, 1.0)).unwrap();
        assert_shows(studio, close_up(2.0), &traced(256), (1.0 - reflected) * through.powf(0.5));
    });
}

#[test]
fn rough_glass_reflects_what_it_does_not_transmit() {
    on_each_back_end(SIZE, |studio| {
        place(studio.scene(), square(900.0), lambert(0.0), Affine3A::IDENTITY);
        place(
            studio.scene(),
            square(900.0),
            lambert(1.0).with(|it| it.layers.transmission = 0.5),
            at(0.0, 0.0, 0.1),
        );
        let mut settings = traced(1024);
        settings.env.source = EnvironmentSource::Uniform([1.0; 3]);
        assert_shows(studio, close_up(1.0), &settings, Vec3::splat(0.5));
    });
}

#[test]
fn a_lone_convex_object_under_an_even_sky_is_lit_as_in_real_time() {
    let materials = [
        Material::pbr(Vec3::new(0.8, 0.3, 0.1), 0.0, 0.4),
        Material::pbr(Vec3::new(0.9, 0.7, 0.3), 1.0, 0.6),
        Material::pbr(Vec3::new(0.9, 0.7, 0.3), 1.0, 0.0),
        Material::pbr(Vec3::new(0.1, 0.3, 0.8), 0.0, 0.7).with(|it| it.layers.clearcoat = 1.0),
        lambert(0.0).with(|it| (it.emissive, it.layers.clearcoat) = (Vec3::ONE, 1.0)),
    ];
    on_each_back_end(SIZE, |studio| {
        let id = place(studio.scene(), square(8.0), lambert(1.0), Affine3A::from_rotation_y(0.7));
        let (mut settings, slot) = (traced(256), studio.scene().instance(id).unwrap().material);
        settings.env.source = EnvironmentSource::Uniform([1.0; 3]);
        for material in &materials {
            studio.scene().replace_material(slot, material.clone()).unwrap();
            settings.reference.active = false;
            let real_time = studio.shoot(close_up(5.0), &settings).mean();
            settings.reference.active = true;
            assert_shows(studio, close_up(5.0), &settings, real_time);
        }
    });
}

#[test]
fn a_picture_refines_to_the_same_end_whatever_came_before() {
    on_each_back_end(SIZE, |studio| {
        place(
            studio.scene(),
            shapes::sphere(1.0),
            Material::pbr(Vec3::splat(0.8), 0.0, 0.5),
            Affine3A::IDENTITY,
        );
        let (mut settings, camera) = (traced(40), orthographic(Vec3::Z * 5.0, Vec3::ZERO, 3.0));
        (settings.env.source, settings.background) = (EnvironmentSource::Sky, Background::Transparent);
        let fresh = studio.shoot(camera, &settings);
        assert_eq!((fresh.rgba(0, 0), fresh.rgba(4, 4).w), (Vec4::ZERO, 1.0));
        assert!(fresh.count(|pixel| pixel.w > 0.1 && pixel.w < 0.9) >= 8, "edges are anti-aliased");

        studio.step(close_up(5.0), &settings, Time::default());
        let steps: Vec<_> = (0..5).map(|_| studio.step(camera, &settings, Time::default())).collect();
        let differences: Vec<_> = steps.iter().map(|step| step.differences(&fresh, 1e-3) > 0).collect();
        assert_eq!(differences, [true, true, false, false, false]);
    });
}

#[test]
fn a_picture_too_large_for_one_frame_has_every_pixel() {
    on_each_back_end([801, 701], |studio| {
        place(studio.scene(), square(8.0), Material::unlit(Vec3::Y), Affine3A::IDENTITY);
        let first = studio.step(close_up(1.0), &traced(1), Time::default());
        for picture in [first, studio.shoot(close_up(1.0), &traced(1))] {
            assert_eq!(
                picture.count(|pixel| pixel.abs_diff_eq(Vec4::new(0.0, 1.0, 0.0, 1.0), 1e-3)),
                801 * 701
            );
        }
    });
}
