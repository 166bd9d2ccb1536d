//! Outlines in motion, in crowds, and as brush strokes.

use lavis::{
    Time,
    glam::{Affine3A, Vec3, Vec4},
    scene::{Alpha, Inking, Instance, Material, Mesh, Scene, Slot, Texture, shapes},
    settings::Settings,
};
use lavis_tests::{Picture, Studio, at, front, place, square};

use crate::{assert_color, assert_near, ink_across, inked};

fn white() -> Material {
    Material::unlit(Vec3::ONE)
}

/// In a picture of 96 pixels, it spans columns 24 to 72.
fn with_card(material: Material) -> Scene {
    let mut scene = Scene::new();
    place(&mut scene, square(2.0), material, Affine3A::IDENTITY);
    scene
}

/// Real-time frames from a camera that slides by that many pixels in each.
fn slide(studio: &mut Studio, settings: &Settings, pixels: f32) -> [Picture; 8] {
    std::array::from_fn(|number| {
        let mut camera = front();
        camera.position.x = -pixels * number as f32 / 24.0;
        studio.step(camera, settings, Time::of_frame(number as _, 60.0))
    })
}

fn all_ink(picture: &Picture) -> f32 {
    picture.pixels.iter().map(|pixel| 1.0 - pixel.y).sum()
}

#[test]
fn under_taa_a_moving_line_stays_black_narrow_and_in_its_place() {
    for (key, value) in [("render_scale", "1"), ("fog.enabled", "true")] {
        let settings = inked(&[("aa", "taa"), ("fog.density", "1e-6"), (key, value)]);
        let mut scene = with_card(white());
        place(&mut scene, square(20.0), white(), at(0.0, 0.0, -1.0));
        let frames = slide(&mut Studio::new(scene, [96; 2]), &settings, 1.37);
        for (number, picture) in frames.iter().enumerate() {
            // Half floats leave the white a little short.
            let ink = |x: u32| (0.998 - picture.rgb(x, 48).y).max(0.0);
            assert_near(ink_across(picture, 0..48), 2.0, 0.05);
            assert!((0..48).any(|x| ink(x) > 0.99) && (0..48).filter(|x| ink(*x) > 0.02).count() <= 3);
            assert_near(
                (0..48).map(|x| ink(x) * (x as f32 + 0.5)).sum::<f32>() / (0..48).map(ink).sum::<f32>(),
                24.0 + 1.37 * number as f32,
                // An odd number of samples lies half of one to the side.
                0.67,
            );
        }
    }
}

#[test]
fn what_lies_before_a_supersampled_line_still_covers_it() {
    let mut scene = with_card(white());
    let pane = white().with(|it| (it.alpha, it.base_color) = (Alpha::Blend, Vec4::new(1.0, 0.0, 0.0, 0.5)));
    place(&mut scene, square(1.0), pane, at(-1.0, 0.0, 1.0));
    let picture =
        Studio::new(scene, [96; 2]).shoot(front(), &inked(&[("aa", "taa"), ("outline.width", "6")]));
    assert_color(picture.rgb(24, 48), [0.5, 0.0, 0.0]);
    assert_color(picture.rgb(72, 48), [0.0; 3]);
}

#[test]
fn a_seam_thinner_than_a_pixel_fades_and_does_not_break_into_dashes() {
    let mut scene = Scene::new();
    let thread = shapes::cuboid(Vec3::new(0.3 / 24.0, 3.0, 0.01));
    place(&mut scene, thread, white(), Affine3A::from_rotation_z(0.04));
    let mut studio = Studio::new(scene, [96; 2]);
    for aa in ["none", "taa"] {
        let mut max_ink = |thinning| {
            let frames = slide(&mut studio, &inked(&[("aa", aa), ("outline.thinning", thinning)]), 0.37);
            frames.iter().map(all_ink).fold(0.0, f32::max)
        };
        // Only its ends are left.
        assert!(max_ink("0") > 30.0 && max_ink("1") < 0.15 * max_ink("0"), "{aa}: {}", max_ink("1"));
    }
}

#[test]
fn crowded_lines_thin_out_and_a_lone_one_does_not() {
    let mut scene = Scene::new();
    // Slats 5 pixels wide fill the left half.
    for slat in 0..10 {
        let shape = shapes::cuboid(Vec3::new(5.0 / 24.0, 9.0, 0.1));
        place(&mut scene, shape, white(), at(-(slat as f32 * 5.0 + 2.5) / 24.0, 0.0, 0.0));
    }
    place(&mut scene, square(9.0), white(), at(6.0, 0.0, 0.0));
    let mut studio = Studio::new(scene, [96; 2]);
    let [clogged, thinned] = ["0", "1"]
        .map(|it| studio.shoot(front(), &inked(&[("outline.width", "4"), ("outline.thinning", it)])));
    assert_near(ink_across(&clogged, 10..40) / 30.0, 0.8, 0.02);
    assert_near(ink_across(&thinned, 10..40) / 30.0, 0.3, 0.08);
    assert_near(ink_across(&thinned, 72..96), 4.0, 0.05);
}

#[test]
fn a_relative_width_follows_the_height_of_the_picture() {
    for (size, width) in [(100, 3.0), (800, 24.0)] {
        let settings = inked(&[("outline.relative_width", "0.03")]);
        let picture = Studio::new(with_card(white()), [size; 2]).shoot(front(), &settings);
        assert_near(ink_across(&picture, 0..size / 2), width, 0.05);
    }
}

#[test]
fn lines_can_part_materials_and_not_objects() {
    let mut scene = Scene::new();
    let mesh = scene.add_mesh(Mesh::new(square(1.0)).unwrap());
    let [one, other] = [(); 2].map(|()| scene.add_material(white()).unwrap());
    for (x, material) in [(-1.0, one), (0.0, one), (1.0, other)] {
        scene.add_instance(Instance::new(mesh, material, at(x, 0.0, 0.0))).unwrap();
    }
    let settings = inked(&[("outline.objects", "0"), ("outline.materials", "1")]);
    let picture = Studio::new(scene, [96; 2]).shoot(front(), &settings);
    assert_near(ink_across(&picture, 24..48), 0.0, 0.01);
    assert_near(ink_across(&picture, 48..72), 2.0, 0.05);
}

#[test]
fn a_texture_or_vertex_colors_paint_the_width_and_color_of_edges() {
    let ink = white()
        .with(|it| (it.ink.method, it.ink.color) = (Inking::Edges, Some(Vec4::new(1.0, 0.0, 1.0, 1.0))));
    let mut by_texture = Scene::new();
    let [colors, widths] = [[[255, 0, 0, 255], [0, 0, 255, 255]], [[255; 4], [128; 4]]].map(|halves| {
        by_texture
            .add_texture(Texture::from_fn("halves", [8, 1], |x, _| halves[usize::from(!(1..4).contains(&x))]))
    });
    let mut card = square(2.0);
    // Clear of where the texture wraps round.
    card.uvs[0] = card.positions.iter().map(|point| (point.truncate() * 0.25) + 0.5).collect();
    let painted = ink.clone().with_map(Slot::InkColor, colors).with_map(Slot::InkWidth, widths);
    place(&mut by_texture, card.clone(), painted, Affine3A::IDENTITY);
    let mut by_vertex = Scene::new();
    let color = |point: &Vec3| {
        if point.x < 0.0 { Vec4::new(1.0, 0.0, 0.0, 1.0) } else { Vec4::new(0.0, 0.0, 1.0, 0.5) }
    };
    card.colors = card.positions.iter().map(color).collect();
    place(&mut by_vertex, card, ink.with(|it| it.ink.from_vertex_colors = true), Affine3A::IDENTITY);

    for scene in [by_texture, by_vertex] {
        let mut studio = Studio::new(scene, [192; 2]);
        for aa in ["none", "taa"] {
            let picture = studio.shoot(front(), &inked(&[("aa", aa), ("outline.width", "8")]));
            assert_near(ink_across(&picture, 0..96), 8.0, 0.15);
            assert_near(ink_across(&picture, 96..192), 4.0, 0.15);
            assert!(
                picture.rgb(48, 96).abs_diff_eq(Vec3::X, 0.03)
                    && picture.rgb(144, 96).abs_diff_eq(Vec3::Z, 0.03)
            );
        }
    }
}

#[test]
fn a_brush_line_swells_and_wobbles_with_its_object_and_boils_on_twos() {
    let mut scene = Scene::new();
    let id = place(&mut scene, square(20.0), white(), at(10.0, 0.0, 0.0));
    let mut studio = Studio::new(scene, [192; 2]);
    let mut settings = inked(&[("brush.enabled", "true"), ("outline.width", "4")]);
    // Each row's width and middle.
    let profile = |picture: &Picture, y: u32| {
        let ink = |x: u32| 1.0 - picture.rgb(x, y).y;
        let width: f32 = (0..192).map(ink).sum();
        [width, (0..192).map(|x| ink(x) * x as f32).sum::<f32>() / width]
    };
    let first = studio.shoot(front(), &settings);
    for part in 0..2 {
        let values = (16..176).map(|y| profile(&first, y)[part]);
        assert!(values.clone().fold(0.0, f32::max) - values.fold(f32::MAX, f32::min) > 1.0, "{part}");
    }
    // Wobble moves ink, and loses none.
    assert_near(all_ink(&first) / 192.0, 4.0, 1.0);
    let change = |other: &Picture, rows: u32| {
        let each = (16..150).map(|y| (profile(&first, y), profile(other, y + rows)));
        each.map(|(a, b)| (a[0] - b[0]).abs() + (a[1] - b[1]).abs()).sum::<f32>() / 134.0
    };
    studio.scene().set_transform(id, at(10.0, -21.0 / 48.0, 0.0)).unwrap();
    let moved = studio.shoot(front(), &settings);
    let (on_object, on_screen) = (change(&moved, 21), change(&moved, 0));
    assert!(on_object < 0.25 * on_screen, "{on_object} and {on_screen}");

    settings.brush.boil = true;
    let [one, two, three] =
        [0, 1, 2].map(|number| studio.step(front(), &settings, Time::of_frame(number, 24.0)));
    assert!(one.differences(&two, 0.01) == 0 && two.differences(&three, 0.1) > 100);
}

#[test]
fn a_brush_line_tapers_toward_its_end() {
    // Two faces meet at a crease, which runs from the middle of the picture up.
    let mut scene = Scene::new();
    let ridge = shapes::cuboid(Vec3::new(20.0, 2.0, 20.0))
        .transformed(&Affine3A::from_rotation_y(45f32.to_radians()));
    place(&mut scene, ridge, white(), at(0.0, 1.0, -14.0));
    let mut studio = Studio::new(scene, [192; 2]);
    let mut widths = |taper| {
        let brush = [
            ("brush.enabled", "true"),
            ("brush.pressure", "0"),
            ("brush.wobble", "0"),
            ("brush.taper", taper),
        ];
        let lines = [("outline.width", "6"), ("outline.depths", "0"), ("outline.objects", "0")];
        let picture = studio.shoot(front(), &inked(&[&brush[..], &lines].concat()));
        [48, 93].map(|y| (0..192).map(|x| 1.0 - picture.rgb(x, y).y).sum::<f32>())
    };
    let ([middle, end], [_, blunt]) = (widths("1"), widths("0"));
    assert_near(middle, 6.0, 0.1);
    assert_near(blunt, 6.0, 0.1);
    assert!(end < 4.0, "{end}");
}

#[test]
fn under_taa_no_background_shows_between_an_object_and_its_hull() {
    let mut scene = Scene::new();
    place(&mut scene, shapes::sphere(1.0), Material::unlit(Vec3::ZERO), Affine3A::IDENTITY);
    let settings = inked(&[("aa", "taa"), ("outline.method", "hull"), ("outline.thickness", "0.25")]);
    let picture = Studio::new(scene, [96; 2]).shoot(front(), &settings);
    // The sphere's radius is 24 pixels, and the hull's 30.
    // A pixel that the border halves would show a quarter of the background.
    let inside = (0..96 * 96)
        .map(|i| (i % 96, i / 96))
        .filter(|(x, y)| (*x as f32 - 47.5).hypot(*y as f32 - 47.5) < 28.0);
    assert_near(inside.map(|(x, y)| picture.rgb(x, y).y).fold(0.0, f32::max), 0.0, 0.04);
}
