use std::{f32::consts::PI, io::Cursor};

use image::{ImageFormat, RgbImage};
use lavis::{
    Time,
    glam::{Affine3A, Mat4, Vec2, Vec3},
    scene::{Light, shapes},
    settings::{Background, Settings},
};
use lavis_tests::{Picture, Studio, front};
use serde_json::{Value, json};

use crate::{
    assert_color,
    builder::{Gltf, U16},
    settings,
};

const LIT: Vec3 = Vec3::new(0.8, 0.6, 0.4);

/// A ball of radius 1 whose one joint carries it from far above to the origin, with the unlit fallback.
fn character(mtoon: Value) -> Gltf {
    let ball = shapes::sphere(1.0).transformed(&Affine3A::from_translation(Vec3::Y * 10.0));
    let mut file = Gltf::triangle().wearing(json!({
        "pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.6, 0.4, 1.0]},
        "extensions": {"KHR_materials_unlit": {}, "VRMC_materials_mtoon": mtoon},
    }));
    let count = ball.positions.len();
    file.attribute("POSITION", "VEC3", bytemuck::cast_slice(&ball.positions));
    file.attribute("NORMAL", "VEC3", bytemuck::cast_slice(&ball.normals));
    file.attribute("TEXCOORD_0", "VEC2", bytemuck::cast_slice(&ball.uvs[0]));
    file.attribute("WEIGHTS_0", "VEC4", &[1.0, 0.0, 0.0, 0.0].repeat(count));
    file.primitive()["attributes"]["JOINTS_0"] = file.accessor("VEC4", U16, &vec![0u16; 4 * count]).into();
    let indices: Vec<_> = ball.indices.iter().map(|index| *index as u16).collect();
    file.primitive()["indices"] = file.accessor("SCALAR", U16, &indices).into();
    let binds = file.floats("MAT4", &Mat4::IDENTITY.to_cols_array());
    file.with("nodes", json!([{"mesh": 0, "skin": 0}, {"translation": [0, -10, 0]}]))
        .with("scenes", json!([{"nodes": [0, 1]}]))
        .with("skins", json!([{"joints": [1], "inverseBindMatrices": binds}]))
        .with("extensionsUsed", json!(["KHR_materials_unlit", "VRMC_materials_mtoon"]))
}

/// Lit from +X on a blue ground. The ball spans columns 40 to 120.
fn studio(file: &Gltf, mut settings: Settings) -> (Studio, Settings) {
    let mut model = file.load();
    assert_eq!(model.warnings, [""; 0]);
    model.scene.add_light(Light::directional(Vec3::NEG_X, Vec3::ONE, PI)).unwrap();
    settings.background = Background::Color([0.0, 0.0, 1.0]);
    (Studio::new(model.scene, [160; 2]), settings)
}

fn shoot_file(file: &Gltf, settings: Settings) -> Picture {
    let (mut studio, settings) = studio(file, settings);
    studio.shoot(front(), &settings)
}

fn shoot(mtoon: Value, settings: Settings) -> Picture {
    shoot_file(&character(mtoon), settings)
}

/// Only materials that ask for outlines get them.
fn outlined() -> Settings {
    let mut settings = settings(&[]);
    settings.outline = Default::default();
    settings
}

/// The ball's, at a pixel.
fn normal_at(x: u32, y: u32) -> Vec3 {
    let across = Vec2::new(x as f32 - 79.5, 79.5 - y as f32) / 40.0;
    across.extend((1.0 - across.length_squared()).sqrt())
}

/// Adds a texture of 16 by 16 texels.
fn paint(file: &mut Gltf, texel: impl Fn(u32, u32) -> [u8; 3]) {
    let mut png = Cursor::new(Vec::new());
    RgbImage::from_fn(16, 16, |x, y| texel(x, y).into()).write_to(&mut png, ImageFormat::Png).unwrap();
    let view = file.view(png.get_ref());
    let image = file.push("images", json!({"bufferView": view}));
    file.push("textures", json!({"source": image}));
}

#[test]
fn shading_follows_the_specification_and_wins_over_unlit() {
    let mtoon =
        json!({"shadeColorFactor": [0.3, 0.1, 0.2], "shadingShiftFactor": 0.2, "shadingToonyFactor": 0.6});
    let picture = shoot(mtoon, settings(&[]));
    for x in (44..117).step_by(4) {
        let n_dot_l = (x as f32 + 0.5 - 80.0) / 40.0;
        let shading = ((n_dot_l + 0.2 + 0.4) / 0.8).clamp(0.0, 1.0);
        assert_color(
            picture.rgb(x, 80),
            Vec3::new(0.3, 0.1, 0.2).lerp(Vec3::new(0.8, 0.6, 0.4), shading).into(),
        );
    }
}

#[test]
fn the_shade_and_shift_maps_follow_the_specification() {
    let mut file = character(json!({
        "shadeColorFactor": [1.0, 0.5, 0.25], "shadeMultiplyTexture": {"index": 0},
        "shadingShiftFactor": -0.3, "shadingShiftTexture": {"index": 1, "scale": 0.5}, "shadingToonyFactor": 0.7,
    }));
    paint(&mut file, |_, y| if y < 8 { [255, 0, 255] } else { [188, 188, 0] });
    paint(&mut file, |_, y| if y < 8 { [255, 0, 0] } else { [51, 255, 255] });
    let picture = shoot_file(&file, settings(&[]));
    for (y, shade, shift) in [(65, Vec3::new(1.0, 0.0, 0.25), 0.2), (95, Vec3::new(0.5, 0.25, 0.0), -0.2)] {
        for x in (50..111).step_by(4) {
            let shading = ((normal_at(x, y).x + shift + 0.3) / 0.6).clamp(0.0, 1.0);
            assert_color(picture.rgb(x, y), shade.lerp(LIT, shading).into());
        }
    }
}

#[test]
fn the_rim_and_the_matcap_follow_the_specification() {
    for mix in [0.0, 1.0] {
        let mut file = character(json!({
            "parametricRimColorFactor": [0, 1, 0], "parametricRimFresnelPowerFactor": 2, "parametricRimLiftFactor": 0.2,
            "matcapFactor": [0.5, 1, 0.25], "matcapTexture": {"index": 0},
            "rimMultiplyTexture": {"index": 1}, "rimLightingMixFactor": mix, "shadingShiftFactor": -2,
        }));
        paint(&mut file, |x, y| [if x < 8 { 255 } else { 0 }, 0, if y < 8 { 255 } else { 0 }]);
        paint(&mut file, |_, y| if y < 8 { [255; 3] } else { [188; 3] });
        let picture = shoot_file(&file, settings(&[("env.source", "0.5,0.5,0.5")]));
        for (x, y) in [(50, 68), (68, 50), (105, 62), (52, 95), (95, 100)] {
            let normal = normal_at(x, y);
            let matcap = Vec3::new(0.5 * f32::from(normal.x < 0.0), 0.0, 0.25 * f32::from(normal.y > 0.0));
            let rim = (matcap + Vec3::Y * (1.2 - normal.z).powi(2)) * if y < 80 { 1.0 } else { 0.5 };
            assert_color(picture.rgb(x, y), (0.5 * LIT + rim * (1.0 + 0.5 * mix)).into());
        }
    }
}

#[test]
fn gi_equalization_fades_from_a_matte_surface_to_an_even_one() {
    let sky = settings(&[("env.source", "sky"), ("env.sun", "off")]);
    let [matte, half, even] = [0.0, 0.5, 1.0].map(|factor| {
        let picture = shoot(json!({"giEqualizationFactor": factor, "shadingShiftFactor": -2}), sky.clone());
        [picture.rgb(80, 45), picture.rgb(80, 115)]
    });
    assert_color(even[0], even[1].into());
    assert!(matte[0].distance(matte[1]) > 0.05, "{matte:?}");
    (0..2).for_each(|side| assert_color(half[side], matte[side].midpoint(even[side]).into()));
}

#[test]
fn vertex_colors_are_ignored() {
    let mut file = character(json!({}));
    file.attribute("COLOR_0", "VEC3", &[0.0, 1.0, 0.0].repeat(shapes::sphere(1.0).positions.len()));
    assert_color(shoot_file(&file, settings(&[])).rgb(105, 80), LIT.into());
}

#[test]
fn outlines_show_unless_they_are_turned_off_and_take_the_shading() {
    // Both are 8 pixels here.
    for (mode, width) in [("worldCoordinates", 0.2), ("screenCoordinates", 0.05)] {
        let mtoon = json!({
            "outlineWidthMode": mode, "outlineWidthFactor": width, "shadeColorFactor": [0.2, 0, 0],
            "outlineColorFactor": [1, 0.5, 0], "outlineLightingMixFactor": 0.5,
        });
        let red_columns = |picture: &Picture| (0..40).filter(|x| picture.rgb(*x, 80).x > 0.5).count();
        assert_eq!(red_columns(&shoot(mtoon.clone(), settings(&[]))), 0);
        let picture = shoot(mtoon, outlined());
        assert_eq!(red_columns(&picture), 8);
        assert_color(picture.rgb(36, 80), [0.6, 0.25, 0.0]);
        assert_color(picture.rgb(123, 80), [0.9, 0.4, 0.0]);
    }
}

#[test]
fn green_of_the_width_map_scales_the_outline() {
    let mut file = character(json!({
        "outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.3, "outlineWidthMultiplyTexture": {"index": 0},
        "outlineColorFactor": [1, 0, 0], "outlineLightingMixFactor": 0,
    }));
    paint(&mut file, |x, _| if x < 8 { [0, 255, 0] } else { [255, 85, 255] });
    let picture = shoot_file(&file, outlined());
    let widths = [0..80, 80..160].map(|half| half.filter(|x| picture.rgb(*x, 80) == Vec3::X).count());
    assert_eq!(widths, [12, 4]);
}

#[test]
fn a_blended_material_has_an_outline_of_its_alpha_that_does_not_show_through_it() {
    for writes_depth in [false, true] {
        let mut file = character(json!({
            "outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.2, "outlineColorFactor": [1, 0, 0],
            "outlineLightingMixFactor": 0, "transparentWithZWrite": writes_depth,
        }));
        file.json["materials"][0]["alphaMode"] = "BLEND".into();
        file.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"][3] = 0.5.into();
        let picture = shoot_file(&file, outlined());
        assert_color(picture.rgb(36, 80), [0.5, 0.0, 0.5]);
        assert_color(picture.rgb(105, 80), LIT.midpoint(Vec3::Z).into());
    }
}

/// Squares of side 2 that face the eye at these depths, each in one color whatever the light.
fn squares(squares: &[(f32, [f32; 4], Value)]) -> Gltf {
    let mut file = Gltf::triangle().with("nodes", json!([])).with("scenes", json!([{"nodes": []}]));
    file.attribute("POSITION", "VEC3", &[-1., -1., 0., 1., -1., 0., -1., 1., 0., 1., 1., 0.]);
    file.attribute("TEXCOORD_0", "VEC2", &[0., 1., 1., 1., 0., 0., 1., 0.]);
    let attributes = file.primitive()["attributes"].clone();
    for (z, color, mtoon) in squares {
        let mut material = json!({
            "alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": color},
            "extensions": {"VRMC_materials_mtoon": mtoon},
        });
        material["extensions"]["VRMC_materials_mtoon"]["shadingShiftFactor"] = 2.into();
        let material = file.push("materials", material);
        let mesh = file.push(
            "meshes",
            json!({"primitives": [{"attributes": attributes, "mode": 5, "material": material}]}),
        );
        let node = file.push("nodes", json!({"mesh": mesh, "translation": [0, 0, z]}));
        file.json["scenes"][0]["nodes"].as_array_mut().unwrap().push(node.into());
    }
    file
}

#[test]
fn the_render_queue_and_z_write_order_blended_materials_whatever_their_depths() {
    let center = |[near, far]: [(f32, i32, bool); 2]| {
        let mtoon = |(_, offset, writes_depth)| json!({"renderQueueOffsetNumber": offset, "transparentWithZWrite": writes_depth});
        let file = squares(&[
            (0.5, [1.0, 0.0, 0.0, near.0], mtoon(near)),
            (0.0, [0.0, 1.0, 0.0, far.0], mtoon(far)),
        ]);
        shoot_file(&file, settings(&[])).center()
    };
    let (near_on_top, far_on_top) = ([0.5, 0.25, 0.25], [0.25, 0.5, 0.25]);
    assert_color(center([(0.5, 0, false), (0.5, 0, false)]), near_on_top);
    assert_color(center([(0.5, -2, false), (0.5, -2, false)]), near_on_top);
    assert_color(center([(0.5, -1, false), (0.5, 0, false)]), far_on_top);
    assert_color(center([(1.0, -1, false), (1.0, 0, false)]), [0.0, 1.0, 0.0]);
    // What writes depth comes first, and hides what is behind it.
    assert_color(center([(0.5, -9, false), (0.5, 9, true)]), near_on_top);
    assert_color(center([(0.5, 0, true), (0.5, 0, false)]), [0.5, 0.0, 0.5]);
    assert_color(center([(0.5, 0, true), (0.5, 1, true)]), [0.5, 0.0, 0.5]);
    assert_color(center([(0.5, 1, true), (0.5, 0, true)]), near_on_top);
}

#[test]
fn uv_animation_follows_the_specification() {
    const SECONDS: f32 = 1.5;
    for (alpha_mode, is_masked) in [("OPAQUE", false), ("OPAQUE", true), ("BLEND", true)] {
        let mtoon = json!({
            "uvAnimationScrollXSpeedFactor": 0.1, "uvAnimationScrollYSpeedFactor": -0.06,
            "uvAnimationRotationSpeedFactor": 0.5, "uvAnimationMaskTexture": is_masked.then(|| json!({"index": 1})),
        });
        let mut file = squares(&[(0.0, [1.0; 4], mtoon)]);
        file.json["materials"][0]["alphaMode"] = alpha_mode.into();
        file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.2, 0.1], "scale": [0.5, 0.8]}}});
        // Its color is its coordinates.
        let encoded = |texel: u32| {
            (255.0 * (1.055 * ((texel as f32 + 0.5) / 16.0).powf(1.0 / 2.4) - 0.055)).round() as u8
        };
        paint(&mut file, |x, y| [encoded(x), encoded(y), 0]);
        paint(&mut file, |x, _| [255, 255, if x < 8 { 0 } else { 102 }]);

        let (mut studio, settings) = studio(&file, settings(&[]));
        studio.shoot(front(), &settings);
        let picture = studio.step(front(), &settings, Time::of_frame(3, 2.0));
        for (x, y, mask) in [(62, 70, 0.0), (98, 66, 0.4), (92, 98, 0.4)] {
            let seconds = SECONDS * if is_masked { mask } else { 1.0 };
            let (Vec2 { x: u, y: v }, (sine, cosine)) =
                (normal_at(x, y).truncate() * Vec2::new(0.5, -0.5), (0.5 * seconds).sin_cos());
            let moved = Vec2::new(cosine * u + sine * v, cosine * v - sine * u)
                + 0.5
                + Vec2::new(0.1, -0.06) * seconds;
            assert_color(
                picture.rgb(x, y),
                (moved * Vec2::new(0.5, 0.8) + Vec2::new(0.2, 0.1)).extend(0.0).into(),
            );
        }
    }
}
