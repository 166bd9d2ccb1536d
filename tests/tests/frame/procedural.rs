//! Procedural materials, and the terms of the BRDF that `show` offers.

use std::f32::consts::PI;

use lavis::{
    glam::{Affine3A, Vec2, Vec3},
    scene::{Alpha, Camera, Light, Material, MaterialId, Procedural, Scene, Slot, Texture},
    settings::Show,
};
use lavis_tests::{Picture, Studio, at, darkroom, orthographic, place, square};

const SIDE: u32 = 64;

/// Inlaid strips, 1 m apart: a material for which the renderer has no code.
const INLAY: &str = r#"{
    "version": 1,
    "parameters": { "brass": [0.9, 0.6, 0.2] },
    "nodes": {
        "across": { "node": "gradient" },
        "strip": { "node": "ramp", "of": "across", "repeat": true, "stops": [[0, 0], [0.5, 0], [0.5, 1], [1, 1]] },
        "color": { "node": "mix", "from": [0.1, 0.2, 0.3], "to": "brass", "by": "strip" },
        "sheen": { "node": "sum", "of": { "strip": -0.5 }, "plus": 0.8 },
        "open": { "node": "mix", "from": 0.4, "to": 1, "by": "strip" }
    },
    "base_color": "color",
    "normal": { "height": "across", "depth": 0.5 },
    "roughness": "sheen",
    "metallic": "strip",
    "occlusion": "open"
}"#;

/// A wall that faces +Z.
struct Wall(Studio, MaterialId);

impl Wall {
    fn new() -> Self {
        let mut scene = Scene::new();
        let id = place(&mut scene, square(200.0), Material::default(), Affine3A::IDENTITY);
        let material = scene.instance(id).unwrap().material;
        Self(Studio::new(scene, [SIDE; 2]), material)
    }

    fn cover(&mut self, material: Material) {
        self.0.scene().replace_material(self.1, material).unwrap();
    }

    fn cover_with(&mut self, json: &str) {
        self.cover(Material::procedural(Procedural::from_json(json).unwrap()));
    }

    /// A square of it, `width` metres across.
    fn look(&mut self, show: Show, middle: [f32; 2], width: f32) -> Picture {
        let middle = Vec2::from(middle);
        self.look_through(orthographic(middle.extend(1.0), middle.extend(0.0), width), show)
    }

    fn look_through(&mut self, camera: Camera, show: Show) -> Picture {
        let mut settings = darkroom();
        settings.show = Some(show);
        self.0.shoot(camera, &settings)
    }
}

/// The root mean square of the difference.
fn distance(picture: &Picture, from: impl Fn(usize) -> Vec3) -> f32 {
    let squares =
        picture.pixels.iter().enumerate().map(|(i, pixel)| pixel.truncate().distance_squared(from(i)));
    (squares.sum::<f32>() / picture.pixels.len() as f32).sqrt()
}

fn spread(picture: &Picture) -> f32 {
    let mean = picture.mean();
    distance(picture, |_| mean)
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3, what: impl std::fmt::Debug) {
    assert!(found.abs_diff_eq(expected, 0.012), "{what:?}: {found}, not {expected}");
}

#[test]
fn a_new_material_comes_from_json_alone() {
    let mut wall = Wall::new();
    wall.cover_with(INLAY);
    let tilted = Vec3::new(-0.5, 0.0, 1.0).normalize() * 0.5 + 0.5;
    for (show, stone, brass) in [
        (Show::Albedo, Vec3::new(0.1, 0.2, 0.3), Vec3::new(0.9, 0.6, 0.2)),
        (Show::Normal, tilted, tilted),
        (Show::Roughness, Vec3::splat(0.8), Vec3::splat(0.3)),
        (Show::Metallic, Vec3::ZERO, Vec3::ONE),
        (Show::Occlusion, Vec3::splat(0.4), Vec3::ONE),
    ] {
        let picture = wall.look(show, [0.5, 0.0], 1.0);
        assert_near(picture.rgb(SIDE / 4, 9), stone, show);
        assert_near(picture.rgb(SIDE * 3 / 4, 9), brass, show);
    }
}

#[test]
fn an_edge_is_two_pixels_wide_however_close_and_stripes_too_fine_become_their_mean() {
    let mut wall = Wall::new();
    wall.cover_with(INLAY);
    for width in [0.5, 0.05, 0.005] {
        let picture = wall.look(Show::Metallic, [0.5, 0.0], width);
        let between = picture.count(|pixel| pixel.x > 0.01 && pixel.x < 0.99) as u32;
        assert!((SIDE..=2 * SIDE).contains(&between), "{between} pixels at {width} m");
    }
    let far = wall.look(Show::Metallic, [0.0; 2], 77.0);
    assert_eq!(far.count(|pixel| (pixel.x - 0.5).abs() > 0.01), 0);
}

#[test]
fn the_built_in_materials_have_detail_up_close_and_keep_only_their_mean_far_off() {
    let mut wall = Wall::new();
    for (name, text) in Procedural::BUILT_IN {
        wall.cover_with(text);
        let places = (0..8).map(|i| [i as f32 * 1.37 - 5.0, i as f32 * 0.83]);
        let near: Vec<_> = places.clone().map(|at| wall.look(Show::Albedo, at, 0.6)).collect();
        let closest = places.map(|at| spread(&wall.look(Show::Albedo, at, 0.02))).sum::<f32>() / 8.0;
        assert!(closest > 0.004, "{name} is flat from 2 cm: {closest}");

        let (near, far) =
            (near.iter().map(Picture::mean).sum::<Vec3>() / 8.0, wall.look(Show::Albedo, [0.0; 2], 90.0));
        assert!(spread(&far) < 0.01, "{name} is speckled far off: {}", spread(&far));
        assert!(far.mean().abs_diff_eq(near, 0.06), "{name} goes from {near} to {}", far.mean());
    }
}

/// Values that are sampled at points and not filtered change by √2 times their spread.
#[test]
fn no_built_in_material_sparkles_when_the_camera_slips_by_a_quarter_of_a_pixel() {
    let mut wall = Wall::new();
    for (name, text) in Procedural::BUILT_IN {
        wall.cover_with(text);
        for (show, width) in
            [Show::Albedo, Show::Normal].into_iter().flat_map(|show| [(show, 7.0), (show, 31.0)])
        {
            let [before, after] =
                [0.0, width / SIDE as f32 / 4.0].map(|slip| wall.look(show, [slip; 2], width));
            let change = distance(&before, |i| after.pixels[i].truncate());
            let limit = 0.005 + 0.6 * spread(&before);
            assert!(
                change < limit.min(0.08),
                "{name}, {show:?} over {width} m: {change} of {}",
                spread(&before)
            );
        }
    }
}

#[test]
fn bumps_too_fine_to_show_become_roughness() {
    let mut wall = Wall::new();
    wall.cover_with(
        r#"{"version": 1, "nodes": {"bumps": {"node": "noise", "frequency": 20}},
            "normal": {"height": "bumps", "depth": 0.01}, "roughness": 0.1}"#,
    );
    let slope = |normal: Vec3| normal.truncate() / normal.z;
    let near = wall.look(Show::Normal, [0.0; 2], 0.4);
    let squares = near.pixels.iter().map(|pixel| slope(pixel.truncate() * 2.0 - 1.0).length_squared());
    let alpha_squared = 0.1f32.powi(4) + squares.sum::<f32>() / near.pixels.len() as f32;
    // So close that the normal hardly turns within a pixel.
    assert_near(wall.look(Show::Roughness, [0.0; 2], 0.004).mean(), Vec3::splat(0.1), "near");
    let far = wall.look(Show::Roughness, [0.0; 2], 20.0).mean().x;
    assert!((far - alpha_squared.powf(0.25)).abs() < 0.03, "{far} for slopes of {alpha_squared}");
    assert!(spread(&wall.look(Show::Normal, [0.0; 2], 20.0)) < 1e-3);
}

#[test]
fn each_space_holds_the_pattern_to_what_it_names() {
    let mut wall = Wall::new();
    let id = wall.0.scene().instances().next().unwrap().0;
    wall.0.scene().set_transform(id, at(0.5, 0.0, 0.0)).unwrap();
    // Over the wall's 200 m, `uv` goes from 0 to 1.
    for (space, scale, expected) in
        [("object", 1.0, 1.0), ("world", 1.0, 0.0), ("uv", 0.005, 1.0), ("uv", 2.0, 0.0)]
    {
        wall.cover_with(&INLAY.replacen('{', &format!(r#"{{"space": "{space}", "scale": {scale},"#), 1));
        assert_near(wall.look(Show::Metallic, [0.25, 0.0], 0.1).center(), Vec3::splat(expected), space);
    }
}

#[test]
fn cells_have_the_means_that_they_fade_to() {
    let mut wall = Wall::new();
    for output in ["distance", "edge", "random"] {
        wall.cover_with(&format!(
            r#"{{"version": 1, "nodes": {{"c": {{"node": "cells", "output": "{output}", "rotate": [20, 30, 0]}}}}, "metallic": "c"}}"#
        ));
        let (near, far) =
            (wall.look(Show::Metallic, [0.0; 2], 10.0), wall.look(Show::Metallic, [0.0; 2], 150.0));
        assert!(spread(&near) > 0.15 && spread(&far) < 0.01, "{output}");
        assert!(near.mean().abs_diff_eq(far.mean(), 0.05), "{output}: {} and {}", near.mean(), far.mean());
    }
}

#[test]
fn a_replaced_material_keeps_its_cutouts_and_loses_its_colors() {
    let mut wall = Wall::new();
    let half = Texture::from_fn("half", [64, 1], |x, _| [255, 0, 0, if x < 32 { 0 } else { 255 }]);
    let half = wall.0.scene().add_texture(half);
    let leaf = Material::default().with_map(Slot::BaseColor, half).with(|leaf| leaf.alpha = Alpha::Mask(0.5));
    wall.cover(leaf.replaced_by(Procedural::from_json(INLAY).unwrap()));
    assert_near(wall.look(Show::Albedo, [-50.25, 0.0], 0.1).center(), Vec3::ZERO, "the hole");
    assert_near(wall.look(Show::Albedo, [50.75, 0.0], 0.1).center(), Vec3::new(0.9, 0.6, 0.2), "the rest");
}

#[test]
fn a_mistake_is_told_with_its_line_and_keys() {
    for (good, bad, message) in [
        (r#""version": 1"#, r#""version": 2"#, "line 2: `version`: it is 2, and this Lavis reads up to 1"),
        (r#""version": 1,"#, "", "line 1: `version` is missing"),
        (
            r#""of": "across""#,
            r#""of": "acros""#,
            "line 6: `nodes.strip.of`: there is no node or parameter `acros`; the nearest is `across`",
        ),
        (r#""of": "across""#, r#""of": "open""#, "the nodes form a loop: strip > open > strip"),
        (
            r#""repeat""#,
            r#""repeats""#,
            "`nodes.strip.repeats`: there is no such key here; the nearest is `repeat`",
        ),
        (r#""metallic": "strip""#, r#""metallic": "color""#, "line 14: `metallic`: a number is needed here"),
        (r#""metallic": "strip""#, r#""metallic": 1e99"#, "line 14: `metallic`: it must be"),
        (r#""gradient""#, r#""noise", "octaves": 4000"#, "it must be from 1 to 12, not 4000"),
        ("[1, 1]]", "[0.2, 1]]", "`nodes.strip.stops[3][0]`: the stops must come in rising order"),
        (r#""occlusion": "open""#, r#""occlusion": "open","#, "line 16: this is not JSON: trailing comma"),
    ] {
        let error = Procedural::from_json(&INLAY.replacen(good, bad, 1)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn no_damage_to_a_file_makes_the_reader_panic() {
    for (_, text) in Procedural::BUILT_IN {
        let text: String = text.split_whitespace().collect();
        for (at, _) in text.match_indices(|c: char| c.is_ascii_digit()) {
            for damage in ["0", "-1", "999999", "1e-30"] {
                drop(Procedural::from_json(&format!("{}{damage}{}", &text[..at], &text[at + 1..])));
            }
        }
    }
}

#[test]
fn the_terms_shown_are_those_of_ggx_for_the_strongest_light() {
    let (mut wall, color, roughness) = (Wall::new(), Vec3::new(0.9, 0.5, 0.1), 0.6f32);
    wall.cover(Material::pbr(color, 1.0, roughness));
    let (to_eye, to_light) = (Vec3::new(3.0, 0.0, 1.0).normalize(), Vec3::new(-2.0, 0.5, 1.0).normalize());
    wall.0.scene().add_light(Light::directional(-Vec3::Z, Vec3::ONE, 0.1)).unwrap();
    wall.0.scene().add_light(Light::point(to_light * 10.0, Vec3::ONE, 1000.0)).unwrap();

    let (halfway, alpha_squared) = ((to_eye + to_light).normalize(), roughness.powi(4));
    let d = alpha_squared / (PI * (halfway.z.powi(2) * (alpha_squared - 1.0) + 1.0).powi(2));
    let f = color.lerp(Vec3::ONE, (1.0 - to_eye.dot(halfway)).powi(5));
    let lambda = |cosine: f32| ((1.0 + alpha_squared * (cosine.powi(-2) - 1.0)).sqrt() - 1.0) / 2.0;
    let g = 1.0 / (1.0 + lambda(to_eye.z) + lambda(to_light.z));
    for (show, expected) in [
        (Show::Distribution, Vec3::splat(d / (1.0 + d))),
        (Show::Fresnel, f),
        (Show::Geometry, Vec3::splat(g)),
    ] {
        assert_near(wall.look_through(orthographic(to_eye, Vec3::ZERO, 0.1), show).center(), expected, show);
    }
}
