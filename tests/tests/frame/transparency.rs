//! Order-independent transparency, against the sums that compositing gives.

use std::f32::consts::PI;

use lavis::{
    Time,
    glam::{Affine3A, Vec3},
    scene::{Alpha, Light, Material, MeshData, Scene, Slot, Texture, shapes},
    settings::{EnvironmentSource, Settings},
};
use lavis_tests::{Picture, Studio, assert_close, at, darkroom, matte, orthographic, place, square};

const SIDE: u32 = 32;
const HERE: Affine3A = Affine3A::IDENTITY;

fn film(color: Vec3, alpha: f32) -> Material {
    Material::unlit(color)
        .with(|it| (it.alpha, it.base_color.w, it.double_sided) = (Alpha::Blend, alpha, true))
}

fn glass() -> Material {
    Material::pbr(Vec3::ONE, 0.0, 0.0).with(|it| (it.layers.transmission, it.layers.specular) = (1.0, 0.0))
}

/// Sees from -1 to 1.
fn shoot(scene: Scene, settings: &Settings) -> Picture {
    Studio::new(scene, [SIDE; 2]).shoot(orthographic(Vec3::Z * 20.0, Vec3::ZERO, 2.0), settings)
}

/// Lays the colors over black, from the last to the first.
fn over(colors: &[Vec3], alpha: f32) -> Vec3 {
    colors.iter().rfold(Vec3::ZERO, |behind, color| behind.lerp(*color, alpha))
}

#[test]
fn panes_that_cross_are_each_in_front_on_their_own_side() {
    let mut scene = Scene::new();
    place(&mut scene, square(4.0), film(Vec3::X, 0.5), Affine3A::from_rotation_y(0.5));
    place(&mut scene, square(4.0), film(Vec3::Z, 0.5), Affine3A::from_rotation_y(-0.5));
    let picture = shoot(scene, &darkroom());
    assert_close(picture.rgb(4, 16), over(&[Vec3::X, Vec3::Z], 0.5), 0.002);
    assert_close(picture.rgb(28, 16), over(&[Vec3::Z, Vec3::X], 0.5), 0.002);
}

#[test]
fn cards_of_one_mesh_are_exact_for_four_layers_and_near_for_more_in_any_order() {
    let color = |card: usize| [Vec3::X, Vec3::Y, Vec3::Z][card % 3];
    for (count, tolerance) in [(4, 0.002), (5, 0.002), (11, 0.03)] {
        let [first, second] = [3, 7].map(|stride| {
            let (mut scene, mut cards) = (Scene::new(), MeshData::default());
            for card in (0..count).map(|index| index * stride % count) {
                let mut one = square(4.0).transformed(&at(0.0, 0.0, -(card as f32)));
                one.colors = vec![color(card).extend(1.0); 4];
                cards.append(one);
            }
            cards.keep_order = true;
            place(&mut scene, cards, film(Vec3::ONE, 0.4), HERE);
            shoot(scene, &darkroom()).center()
        });
        assert_close(first, over(&(0..count).map(color).collect::<Vec<_>>(), 0.4), tolerance);
        assert_close(second, first, 0.002);
    }
}

#[test]
fn skipping_empty_layers_spares_triangles_and_changes_no_pixel() {
    let mut scene = Scene::new();
    place(&mut scene, shapes::sphere(0.6), film(Vec3::X, 0.5), HERE);
    let speck = place(&mut scene, square(0.1), glass().with(|it| it.base_color.y = 0.5), at(9.0, 0.0, 0.0));
    let (mut studio, mut settings) = (Studio::new(scene, [SIDE + 3; 2]), darkroom());
    settings.transparency.layers = 3;
    studio.host.renderer_mut().set_counting(lavis::profile::Counting::All);
    // A speck in front of the ball is all that fills the third layer.
    for (x, is_last_layer_empty) in [(9.0, true), (0.3, false)] {
        studio.scene().set_transform(speck, at(x, 0.0, 2.0)).unwrap();
        let [(skipped, fewer), (whole, all)] = [false, true].map(|no_culling| {
            studio.set_switches(|it| it.no_culling = no_culling);
            studio
                .host
                .draw(orthographic(Vec3::Z * 20.0, Vec3::ZERO, 2.0), &settings, Time::default())
                .unwrap();
            let report = studio.host.finish_oldest().unwrap().unwrap();
            let tail = report.passes.iter().find(|pass| pass.name == "blended tail").unwrap();
            let triangles = tail.statistics.unwrap().triangles;
            (studio.read(), triangles)
        });
        assert_eq!(skipped.pixels, whole.pixels);
        assert!(all > 0 && (fewer == 0) == is_last_layer_empty, "{fewer} of {all}");
    }
}

#[test]
fn what_is_blended_is_seen_through_glass_wherever_its_center_lies() {
    for center in [-8.0, 0.0, 8.0] {
        let mut scene = Scene::new();
        // Only its part at the origin is in view.
        let mut liquid = square(4.0);
        liquid.append(square(1.0).transformed(&at(9.0, 0.0, 2.0 * center)));
        place(&mut scene, liquid, film(Vec3::X, 0.5), HERE);
        place(&mut scene, shapes::cuboid(Vec3::splat(3.0)), glass(), HERE);
        place(&mut scene, square(4.0), film(Vec3::Z, 0.25), at(0.0, 0.0, 3.0));
        assert_close(shoot(scene, &darkroom()).center(), Vec3::new(0.375, 0.0, 0.25), 0.01);
    }
}

#[test]
fn a_blended_surface_with_an_alpha_of_one_is_an_opaque_one() {
    let mut settings = Settings::default();
    settings.outline.enabled = true;
    let [opaque, blended] = [Alpha::Opaque, Alpha::Blend].map(|alpha| {
        let mut scene = Scene::new();
        place(&mut scene, square(4.0), matte(Vec3::ONE), HERE);
        place(&mut scene, shapes::sphere(0.5), matte(Vec3::X).with(|it| it.alpha = alpha), at(0.0, 0.0, 0.5));
        scene.add_light(Light::directional(Vec3::NEG_ONE, Vec3::ONE, 3.0)).unwrap();
        shoot(scene, &settings)
    });
    assert_eq!(opaque.differences(&blended, 0.01), 0);
}

/// What is left of a sun's light on a white wall, left and right of the middle, under this canopy.
fn under(canopy: impl FnOnce(&mut Scene) -> Material, turn: f32) -> [Vec3; 2] {
    let (mut scene, mut settings) = (Scene::new(), darkroom());
    settings.shadows.enabled = true;
    place(&mut scene, square(8.0), matte(Vec3::ONE), HERE);
    let canopy = canopy(&mut scene);
    place(&mut scene, square(4.0), canopy, at(0.0, 0.0, 3.0) * Affine3A::from_rotation_x(turn));
    scene.add_light(Light::directional(Vec3::NEG_Z, Vec3::ONE, PI)).unwrap();
    let picture = Studio::new(scene, [SIDE; 2]).shoot(orthographic(Vec3::Z, Vec3::ZERO, 2.0), &settings);
    [picture.rgb(2, 16), picture.rgb(29, 16)]
}

#[test]
fn shadows_follow_alpha_and_transmission_maps_and_either_side_of_a_wall() {
    assert_close(under(|_| film(Vec3::ONE, 0.25), 0.0)[0], Vec3::splat(0.75), 0.02);
    for turn in [0.0, PI] {
        assert_close(under(|_| matte(Vec3::ONE), turn)[0], Vec3::ZERO, 0.001);
    }
    let leaded = |scene: &mut Scene| {
        let map = Texture::from_fn("lead", [64, 1], |x, _| [if x < 32 { 0 } else { 255 }; 4]);
        Material::pbr(Vec3::ONE, 0.0, 0.0)
            .with(|it| it.layers.transmission = 1.0)
            .with_map(Slot::Transmission, scene.add_texture(map))
    };
    let [lead, pane] = under(leaded, 0.0);
    assert_close(lead, Vec3::ZERO, 0.01);
    assert_close(pane, Vec3::splat(0.96), 0.03);
}

#[test]
fn a_decal_and_a_line_in_a_face_win_the_tie_whichever_is_added_first() {
    let slanted = Affine3A::from_rotation_y(0.7) * Affine3A::from_rotation_x(0.3);
    let mut line = MeshData::new(vec![Vec3::NEG_X * 3.0, Vec3::X * 3.0], Vec::new());
    line.topology = lavis::scene::Topology::Lines;
    let cutout = Material::unlit(Vec3::X).with(|it| it.alpha = Alpha::Mask(0.5));
    let marks = [
        (square(5.0), film(Vec3::X, 0.9), 32 * 32),
        (square(5.0), cutout, 32 * 32),
        (line, Material::unlit(Vec3::X), 30),
    ];
    for (shape, material, min_count) in marks {
        for is_first in [true, false] {
            let mut scene = Scene::new();
            let mut parts = [(shape.clone(), material.clone()), (square(7.0), Material::unlit(Vec3::Z))];
            parts.rotate_left(is_first.into());
            parts.into_iter().for_each(|(shape, material)| _ = place(&mut scene, shape, material, slanted));
            let count = shoot(scene, &darkroom()).count(|pixel| pixel.x > 0.8);
            assert!(count >= min_count, "{count} pixels of {:?}", material.alpha);
        }
    }
}

#[test]
fn far_foliage_keeps_its_coverage_and_its_color() {
    let mut scene = Scene::new();
    // Three in ten texels are leaf, and the rest is invisible red.
    let is_leaf = |x: u32, y: u32| {
        ((x / 2).wrapping_mul(2_654_435_761) ^ (y / 2).wrapping_mul(40_503 << 9)).wrapping_mul(2_246_822_519)
            >> 24
            < 77
    };
    let map = scene.add_texture(Texture::from_fn("leaves", [512; 2], |x, y| {
        if is_leaf(x, y) { [0, 255, 0, 255] } else { [255, 0, 0, 0] }
    }));
    let leaves =
        Material::unlit(Vec3::ONE).with_map(Slot::BaseColor, map).with(|it| it.alpha = Alpha::Mask(0.5));
    place(&mut scene, square(2.0), leaves, HERE);
    let mean = shoot(scene, &darkroom()).mean();
    assert_close(mean, Vec3::Y * 0.3, 0.05);
    assert!(mean.x < 0.005, "{mean}");
}

#[test]
fn a_far_mask_shows_nothing_if_no_texel_can_reach_its_cutoff() {
    for (cutoff, factor, coverage) in [(1.1, 1.0, 0.0), (0.5, 0.4, 0.0), (1.0, 1.0, 0.5)] {
        let mut scene = Scene::new();
        let stripes = Texture::from_fn("stripes", [512; 2], |x, _| [255, 255, 255, [0, 255][x as usize % 2]]);
        let mask = Material::unlit(Vec3::ONE)
            .with_map(Slot::BaseColor, scene.add_texture(stripes))
            .with(|it| (it.alpha, it.base_color.w) = (Alpha::Mask(cutoff), factor));
        place(&mut scene, square(2.0), mask, HERE);
        assert_close(shoot(scene, &darkroom()).mean(), Vec3::splat(coverage), 0.05);
    }
}

#[test]
fn diffuse_transmission_passes_its_fraction_of_the_light_to_the_far_side() {
    for (sun, sky, expected) in [
        (Vec3::Z, 0.0, Vec3::Y * 0.25),
        (Vec3::NEG_Z, 0.0, Vec3::X * 0.75),
        (Vec3::X, 1.0, Vec3::new(0.75, 0.25, 0.0)),
    ] {
        let (mut scene, mut settings) = (Scene::new(), darkroom());
        (settings.env.source, settings.shadows.enabled) = (EnvironmentSource::Uniform([sky; 3]), true);
        let leaf = matte(Vec3::X).with(|it| {
            (it.layers.diffuse_transmission, it.layers.diffuse_transmission_color) = (0.25, Vec3::Y)
        });
        place(&mut scene, square(4.0), leaf, HERE);
        scene.add_light(Light::directional(sun, Vec3::ONE, PI)).unwrap();
        assert_close(shoot(scene, &settings).center(), expected, 0.02);
    }
}

#[test]
fn a_scene_with_nothing_see_through_has_none_of_these_passes() {
    let has_peeled = [matte(Vec3::ONE), film(Vec3::ONE, 0.5)].map(|material| {
        let mut scene = Scene::new();
        place(&mut scene, square(1.0), material, HERE);
        scene.add_light(Light::directional(Vec3::NEG_Z, Vec3::ONE, 1.0)).unwrap();
        let mut studio = Studio::new(scene, [SIDE; 2]);
        studio.host.renderer_mut().set_timing(lavis::profile::Timing::Overlapped);
        studio
            .host
            .draw(orthographic(Vec3::Z, Vec3::ZERO, 2.0), &Settings::default(), Time::default())
            .unwrap();
        let report = studio.host.finish_oldest().unwrap().unwrap();
        report
            .passes
            .iter()
            .any(|pass| ["peel", "tint", "blended", "tail"].iter().any(|word| pass.name.contains(word)))
    });
    assert_eq!(has_peeled, [false, true]);
}

#[test]
fn glass_behind_the_exact_layers_keeps_its_color() {
    let mut scene = Scene::new();
    place(&mut scene, square(4.0), Material::unlit(Vec3::ONE), HERE);
    place(
        &mut scene,
        square(4.0),
        glass().with(|it| (it.base_color.y, it.base_color.z) = (0.1, 0.1)),
        at(0.0, 0.0, 1.0),
    );
    (2..8).for_each(|z| _ = place(&mut scene, square(4.0), glass(), at(0.0, 0.0, z as f32)));
    assert_close(shoot(scene, &darkroom()).center(), Vec3::new(1.0, 0.1, 0.1), 0.02);
}

#[test]
fn a_blended_surface_is_shaded_by_another_and_not_by_itself() {
    let (mut scene, mut settings) = (Scene::new(), darkroom());
    settings.shadows.enabled = true;
    place(
        &mut scene,
        square(8.0),
        matte(Vec3::ONE).with(|it| (it.alpha, it.base_color.w) = (Alpha::Blend, 0.9)),
        HERE,
    );
    place(&mut scene, square(4.0), film(Vec3::ONE, 0.75), at(-3.5, 0.0, 3.0));
    scene.add_light(Light::directional(Vec3::new(1.0, 0.0, -2.0), Vec3::ONE, PI * 1.25f32.sqrt())).unwrap();
    let picture = Studio::new(scene, [SIDE; 2]).shoot(orthographic(Vec3::Z, Vec3::ZERO, 2.0), &settings);
    assert_close(picture.rgb(2, 16), Vec3::splat(0.9 * 0.25), 0.02);
    assert_close(picture.rgb(29, 16), Vec3::splat(0.9), 0.02);
}
