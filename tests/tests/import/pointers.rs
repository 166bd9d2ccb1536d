//! `KHR_animation_pointer`, and keys that lie far from the origin.

use image::ImageFormat;
use lavis::glam::{Vec2, Vec3};
use lavis::import::Model;
use lavis::scene::{Alpha, LightKind, Projection, Slot};
use serde_json::json;

use crate::builder::{Gltf, assert_near, assert_warned, material, play};
use crate::specimens::orange;

/// The file half way between two keys.
fn half_way(mut file: Gltf, pointer: &str, values: &[f32]) -> Model {
    file.animate(0, "weights", "LINEAR", values);
    file.json["animations"][0]["channels"][0]["target"] =
        json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
    let mut model = file.with("extensionsRequired", json!(["KHR_animation_pointer"])).load();
    play(&mut model, 2.0);
    model
}

#[test]
fn pointers_move_and_morph_nodes() {
    let moved = half_way(Gltf::triangle(), "/nodes/0/translation", &[0., 0., 0., 0., 0., 4.]);
    assert_near(moved.scene.bounds().max, [1., 1., 2.]);
    let mut file = Gltf::triangle();
    let targets =
        [[0., 0., 2.], [6., 0., 0.]].map(|shift| json!({"POSITION": file.floats("VEC3", &shift.repeat(3))}));
    file.primitive()["targets"] = json!(targets);
    let cases: [(_, &[f32]); 3] = [
        ("/nodes/0/weights", &[0., 0., 0., 1.]),
        ("/meshes/0/weights", &[0., 0., 0., 1.]),
        ("/nodes/0/weights/1", &[0., 1.]),
    ];
    for (pointer, values) in cases {
        assert_near(half_way(file.clone(), pointer, values).scene.bounds().max, [4., 1., 0.]);
    }
}

#[test]
fn a_hidden_node_can_appear_with_its_children_and_its_light() {
    let extensions = json!({"KHR_node_visibility": {"visible": false}, "KHR_lights_punctual": {"light": 0}});
    let file = Gltf::triangle()
        .with("nodes", json!([{"children": [1], "extensions": extensions}, {"mesh": 0}]))
        .with("extensions", json!({"KHR_lights_punctual": {"lights": [{"type": "point"}]}}));
    let mut model = half_way(file, "/nodes/0/extensions/KHR_node_visibility/visible", &[1., 1.]);
    let shown = |model: &Model| {
        [model.scene.instances().next().unwrap().1.visible, model.scene.lights().next().unwrap().1.visible]
    };
    assert_eq!(shown(&model), [true; 2]);
    model.rig.pose(&mut model.scene, None, 0.0).unwrap();
    assert_eq!(shown(&model), [false; 2]);
}

#[test]
fn pointers_drive_materials_and_the_rest_pose_restores_them() {
    let json = json!({"alphaMode": "MASK", "emissiveFactor": [1, 0.5, 0]});
    let driven = |path: &str, values: &[f32]| {
        half_way(Gltf::triangle().wearing(json.clone()), &format!("/materials/0/{path}"), values)
    };
    let mut model = driven("pbrMetallicRoughness/baseColorFactor", &[1., 0., 0., 1., 0., 0., 1., 0.]);
    assert_eq!(
        (material(&model).base_color.to_array(), model.rig.clips[0].duration()),
        ([0.5, 0., 0.5, 0.5], 3.0)
    );
    model.rig.pose(&mut model.scene, None, 0.0).unwrap();
    assert_eq!(material(&model).base_color.to_array(), [1.0; 4]);
    assert_eq!(material(&driven("alphaCutoff", &[0., 0.5])).alpha, Alpha::Mask(0.25));
    assert_eq!(material(&driven("extensions/KHR_materials_ior/ior", &[1., 3.])).layers.ior, 2.0);
    let glowing = driven("extensions/KHR_materials_emissive_strength/emissiveStrength", &[0., 8.]);
    assert_eq!(material(&glowing).emissive, Vec3::new(4.0, 2.0, 0.0));
    assert_warned(&driven("doubleSided", &[0., 1.]), "leads to nothing that can be animated");
    assert_warned(&driven("emissiveFactor", &[0., 1.]), "a key has 1 numbers, where 3 are needed");
}

#[test]
fn a_pointer_slides_a_map_and_keeps_its_scale() {
    let mut file = Gltf::triangle().painted(&orange(ImageFormat::Png));
    file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({"KHR_texture_transform": {"scale": [2, 3]}});
    let pointer =
        "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset";
    let transform = material(&half_way(file, pointer, &[0., 0., 1., 0.])).maps[&Slot::BaseColor].transform;
    assert_eq!(transform.transform_point2(Vec2::ONE), Vec2::new(2.5, 3.0));
}

#[test]
fn pointers_drive_lights_and_lenses() {
    let file = Gltf::triangle()
        .with("nodes", json!([{"mesh": 0, "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}]))
        .with("cameras", json!([{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}]))
        .with("extensions", json!({"KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 7}]}}));
    let model =
        half_way(file.clone(), "/extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle", &[0., 1.]);
    let light = model.scene.lights().next().unwrap().1;
    assert_eq!(
        (light.kind, light.intensity, light.range),
        (LightKind::Spot { inner: 0.0, outer: 0.5 }, 7.0, None)
    );
    let camera =
        half_way(file, "/cameras/0/perspective/yfov", &[1., 2.]).rig.camera(0, Some(0), 2.0).unwrap();
    assert_eq!((camera.projection, camera.near), (Projection::Perspective { fov: 1.5 }, Some(0.1)));
}

#[test]
fn far_keys_are_recentred_and_move_smoothly() {
    for rest in [0.0, 4e6] {
        let mut file = Gltf::triangle().with("nodes", json!([{"mesh": 0, "translation": [rest, 0, 0]}]));
        file.animate(0, "translation", "LINEAR", &[4e6, 0., 0., 4e6 + 2., 0., 0.]);
        let mut model = file.load();
        model.rig.pose(&mut model.scene, Some(0), 1.03).unwrap();
        assert_near(model.scene.bounds().min, [-0.47, -0.5, 0.0]);
    }
}
