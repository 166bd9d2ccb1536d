use std::f32::consts::PI;

use lavis::{
    glam::{Affine3A, Mat4, Vec3},
    scene::{Light, shapes},
    settings::{Background, Settings},
};
use lavis_tests::{Picture, Studio};
use serde_json::{Value, json};

use crate::{
    assert_color, assert_near,
    builder::{Gltf, U16},
    front, settings,
};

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
fn shoot(mtoon: Value, mut settings: Settings) -> Picture {
    let mut model = character(mtoon).load();
    assert_eq!(model.warnings, [""; 0]);
    model.scene.add_light(Light::directional(Vec3::NEG_X, Vec3::ONE, PI)).unwrap();
    settings.background = Background::Color([0.0, 0.0, 1.0]);
    Studio::new(model.scene, [160; 2]).shoot(front(), &settings)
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
fn the_rim_is_half_bright_where_mtoons_is() {
    let mtoon = json!({
        "parametricRimColorFactor": [0, 1, 0], "parametricRimFresnelPowerFactor": 2,
        "parametricRimLiftFactor": 0.2, "rimLightingMixFactor": 0,
    });
    let picture = shoot(mtoon, settings(&[]));
    let n_dot_v = (1.0 - (34.5f32 / 40.0).powi(2)).sqrt();
    assert_near(picture.rgb(45, 80).y, (1.0 - n_dot_v + 0.2).powi(2), 0.03);
    assert_near(picture.rgb(70, 80).y, 0.0, 0.01);
}

#[test]
fn outlines_show_unless_they_are_turned_off() {
    // Both are 8 pixels here.
    for (mode, width) in [("worldCoordinates", 0.2), ("screenCoordinates", 0.05)] {
        let mtoon = json!({
            "outlineWidthMode": mode, "outlineWidthFactor": width,
            "outlineColorFactor": [1, 0.5, 0], "outlineLightingMixFactor": 0.5,
        });
        let red_columns = |picture: &Picture| (0..40).filter(|x| picture.rgb(*x, 80).x > 0.5).count();
        let mut settings = settings(&[]);
        assert_eq!(red_columns(&shoot(mtoon.clone(), settings.clone())), 0);
        settings.outline = Default::default();
        let picture = shoot(mtoon, settings);
        assert_eq!(red_columns(&picture), 8);
        assert_color(picture.rgb(36, 80), [0.9, 0.4, 0.0]);
    }
}
