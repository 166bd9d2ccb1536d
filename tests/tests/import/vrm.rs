//! VRM 0.x against the same in VRM 1.0, and expressions against their specification.

use std::f32::consts::TAU;

use image::ImageFormat;
use lavis::{
    glam::{Affine2, Affine3A, Vec2, Vec3},
    import::Model,
    scene::{Alpha, Inking, Prefab, Scene, Shading, Slot, animation::Animator},
};
use serde_json::{Value, json};

use crate::{
    builder::{Gltf, assert_near, assert_warned, material},
    specimens::orange,
};

/// A painted MToon triangle with three morph targets.
fn face(extensions: Value) -> Gltf {
    let mut file = Gltf::triangle().painted(&orange(ImageFormat::Png));
    let target = json!({"POSITION": file.floats("VEC3", &[0.1; 9])});
    file.primitive()["targets"] = json!([target, target, target]);
    file.json["materials"][0]["name"] = "skin".into();
    file.json["materials"][0]["extensions"] = json!({"VRMC_materials_mtoon": {
        "shadeColorFactor": [0.5, 0.5, 0.5], "shadeMultiplyTexture": {"index": 0}, "matcapTexture": {"index": 0},
        "outlineWidthMode": "worldCoordinates",
    }});
    let used: Vec<_> = extensions.as_object().unwrap().keys().cloned().collect();
    file.with("extensionsUsed", used.into()).with("extensions", extensions)
}

fn with_expressions(preset: Value) -> Gltf {
    face(json!({"VRMC_vrm": {"expressions": {"preset": preset}}}))
}

fn morphs(index: usize, weight: f32) -> Value {
    json!([{"node": 0, "index": index, "weight": weight}])
}

fn weights_in(scene: &Scene) -> Vec3 {
    let weights = &scene.pose(scene.instances().next().unwrap().0).unwrap().unwrap().weights;
    [0, 1, 2].map(|index| weights.get(index).copied().unwrap_or(0.0)).into()
}

/// The morph weights under these expressions.
fn expressed(model: &mut Model, weights: &[(&str, f32)]) -> Vec3 {
    let mut rig = model.rig.clone();
    weights.iter().for_each(|(name, weight)| rig.set_expression(name, *weight).unwrap());
    rig.pose(&mut model.scene, None, 0.0).unwrap();
    rig.clips.push(Default::default());
    let mut played = model.clone();
    played.rig = rig;
    crate::builder::play(&mut played, 0.0);
    weights_in(&model.scene)
}

#[test]
fn expressions_add_up_round_and_mute_each_other() {
    let mut model = with_expressions(json!({
        "happy": {"morphTargetBinds": morphs(0, 0.5), "overrideBlink": "blend", "overrideMouth": "block"},
        "sad": {"morphTargetBinds": morphs(0, 0.25), "isBinary": true, "overrideBlink": "block"},
        "blink": {"morphTargetBinds": morphs(1, 1.0), "overrideBlink": "block"},
        "blinkLeft": {"morphTargetBinds": morphs(1, 1.0), "isBinary": true},
        "aa": {"morphTargetBinds": morphs(2, 1.0)},
    }))
    .load();
    assert_eq!((model.warnings.len(), model.rig.expressions().count()), (0, 5));
    assert_near(expressed(&mut model, &[("blink", 0.8), ("aa", 7.0)]), [0.0, 0.8, 1.0]);
    assert_near(expressed(&mut model, &[("happy", 0.25), ("blink", 0.8), ("aa", 1.0)]), [0.125, 0.6, 0.0]);
    assert_near(expressed(&mut model, &[("happy", 0.25), ("blinkLeft", 1.0)]), [0.125, 0.0, 0.0]);
    assert_near(expressed(&mut model, &[("sad", 0.4), ("blink", 1.0)]), [0.0, 1.0, 0.0]);
    assert_near(expressed(&mut model, &[("sad", 0.6), ("happy", 1.0), ("blink", 1.0)]), [0.75, 0.0, 0.0]);
    assert_near(expressed(&mut model, &[]), [0.0; 3]);

    let refusal = model.rig.set_expression("smug", 1.0).unwrap_err().to_string();
    assert!(refusal.contains("no expression \"smug\"") && refusal.contains("happy"), "{refusal}");
    assert!(model.rig.set_expression("happy", f32::NAN).is_err());
}

#[test]
fn expressions_move_colors_and_every_map_but_the_matcap() {
    let bind = |kind| json!({"material": 0, "type": kind, "targetValue": [1, 0, 0, 1]});
    let colors =
        ["color", "emissionColor", "shadeColor", "matcapColor", "rimColor", "outlineColor"].map(bind);
    let transforms = json!([{"material": 0, "scale": [3, 1], "offset": [0, 0.5]}]);
    let mut model = with_expressions(
        json!({"angry": {"materialColorBinds": colors, "textureTransformBinds": transforms}}),
    )
    .load();
    let at_rest = material(&model).clone();
    model.rig.set_expression("angry", 0.5).unwrap();
    model.rig.pose(&mut model.scene, None, 0.0).unwrap();
    let angry = material(&model);
    assert_near(angry.base_color.truncate(), [1.0, 0.5, 0.5]);
    assert_near(angry.cel.matcap.unwrap(), [1.0, 0.5, 0.5]);
    assert_near(angry.cel.shade_color.unwrap(), [0.75, 0.25, 0.25]);
    for from_black in [angry.emissive, angry.cel.rim.unwrap(), angry.ink.color.unwrap().truncate()] {
        assert_near(from_black, [0.5, 0.0, 0.0]);
    }
    let moved = Affine2::from_scale_angle_translation(Vec2::new(2.0, 1.0), 0.0, Vec2::Y * 0.25);
    assert_eq!(
        [Slot::BaseColor, Slot::Shade, Slot::Matcap].map(|slot| angry.maps[&slot].transform),
        [moved, moved, Affine2::IDENTITY]
    );
    model.rig.set_expression("angry", 0.0).unwrap();
    model.rig.pose(&mut model.scene, None, 0.0).unwrap();
    assert_eq!(*material(&model), at_rest);
}

#[test]
fn each_copy_of_a_prefab_has_its_own_expression_over_its_clip() {
    let colors = json!([{"material": 0, "type": "color", "targetValue": [1, 0, 0, 1]}]);
    let mut file = with_expressions(
        json!({"happy": {"morphTargetBinds": morphs(1, 0.5), "materialColorBinds": colors}}),
    );
    file.animate(0, "weights", "LINEAR", &[0.25; 6]);
    let (model, mut scene) = (file.load(), Scene::new());
    let prefab = Prefab::new(model.scene.clone(), &model.rig).unwrap();
    let mut animator = Animator::playing(prefab.clip("weights").unwrap());
    animator.set_expression(prefab.expression("Happy").unwrap(), 1.0);
    let prefab = scene.add_prefab(prefab).unwrap();
    let copies = [(); 2].map(|()| scene.spawn(prefab, Affine3A::IDENTITY).unwrap());
    scene.spawned_mut(copies[0]).unwrap().animate(&animator).unwrap();
    assert_near(weights_in(&scene), [0.25, 0.75, 0.25]);
    let greens: Vec<_> =
        scene.instances().map(|(_, it)| scene.material(it.material).unwrap().base_color.y).collect();
    assert_eq!(greens, [0.0, 1.0]);

    let mut foreign = Animator::default();
    foreign.set_expression(Prefab::new(model.scene, &model.rig).unwrap().expression("happy").unwrap(), 1.0);
    assert!(scene.spawned_mut(copies[1]).unwrap().animate(&foreign).is_err());
}

#[test]
fn a_bind_that_leads_nowhere_is_a_warning() {
    let vrm0 = |group| face(json!({"VRM": {"blendShapeMaster": {"blendShapeGroups": [group]}}}));
    let cases = [
        (
            with_expressions(json!({"aa": {"morphTargetBinds": morphs(3, 1.0)}})),
            "aa.morphTargetBinds[0].index",
        ),
        (with_expressions(json!({"aa": {"morphTargetBinds": [{"node": 9, "index": 0}]}})), "no morph target"),
        (with_expressions(json!({"aa": {"morphTargetBinds": 3}})), "is not a list"),
        (
            with_expressions(json!({"aa": {"textureTransformBinds": [{"material": 4}]}})),
            "not one of the file's",
        ),
        (
            with_expressions(json!({"aa": {"materialColorBinds": [{"material": 0, "type": "mood"}]}})),
            "no color",
        ),
        (with_expressions(json!([])), "is not an object"),
        (vrm0(json!({"binds": [{"mesh": 5, "index": 0}]})), "the mesh of no node"),
        (vrm0(json!({"materialValues": [{"materialName": "fur"}]})), "names no material"),
    ];
    cases.iter().for_each(|(file, words)| assert_warned(&file.load(), words));
}

#[test]
fn vrm_0_materials_migrate_as_in_univrm() {
    let model = face(json!({"VRM": {"materialProperties": [{
        "shader": "VRM/MToon",
        "floatProperties": {
            "_BlendMode": 3, "_CullMode": 0, "_ShadeShift": -0.2, "_ShadeToony": 0.5, "_IndirectLightIntensity": 0.25,
            "_OutlineWidthMode": 2, "_OutlineWidth": 0.5, "_OutlineColorMode": 0, "_OutlineLightingMix": 1,
            "_UvAnimScrollX": 1, "_UvAnimScrollY": 2, "_UvAnimRotation": 0.5,
        },
        "vectorProperties": {
            "_Color": [0.5, 1, 0, 0.5], "_ShadeColor": [0, 0.5, 1, 1], "_EmissionColor": [0.5, 2, 0, 1],
            "_MainTex": [0.1, 0.2, 2, 0.5],
        },
        "textureProperties": {"_MainTex": 0, "_SphereAdd": 0},
    }]}}))
    .load();
    let own = material(&model);
    assert_eq!(model.warnings, [""; 0]);
    assert_eq!(
        (&*own.name, own.shading, own.alpha, own.base_color.w),
        ("skin", Shading::Toon, Alpha::Blend, 0.5)
    );
    assert!(own.writes_depth && own.double_sided);
    assert_near(own.base_color.truncate(), [0.214, 1.0, 0.0]);
    assert_near(own.cel.shade_color.unwrap(), [0.0, 0.214, 1.0]);
    assert_near(own.emissive, [0.5, 2.0, 0.0]);
    // The light rises from an N·L of -0.2 to 0.4.
    let middle = own.cel.bands.as_ref().unwrap()[0][0];
    assert_near(Vec3::new(middle, own.cel.softness.unwrap(), own.cel.directional_ambient), [0.1, 0.6, 0.25]);
    assert_eq!(
        (own.ink.method, own.ink.thickness, own.ink.tint),
        (Inking::ScreenHull, Some(0.0025), Some(0.0))
    );
    assert_near(own.uv_scroll.extend(own.uv_spin), [1.0, -2.0, TAU / 2.0]);
    // Unity's origin is glTF's (0, 1).
    assert_near(own.maps[&Slot::Shade].transform.transform_point2(Vec2::Y).extend(0.0), [0.1, 0.8, 0.0]);
    assert_eq!(own.maps[&Slot::Matcap].transform, Affine2::IDENTITY);
}

#[test]
fn vrm_0_queues_keep_their_order() {
    let queues = [(2, 3500), (2, -1), (3, 2600), (2, 2900), (3, -1)];
    let properties = queues.map(|(mode, queue)| json!({"shader": "VRM/MToon", "renderQueue": queue, "floatProperties": {"_BlendMode": mode}}));
    let mut file = Gltf::triangle().with("extensions", json!({"VRM": {"materialProperties": properties}}));
    let attributes = file.primitive()["attributes"].clone();
    file.json["meshes"][0]["primitives"] =
        (0..5).map(|index| json!({"attributes": attributes, "material": index})).collect();
    let model = file.with("materials", json!([{}, {}, {}, {}, {}])).load();
    let found: Vec<_> = model.scene.materials().map(|(_, it)| it.render_queue).collect();
    assert_eq!(found, [0, -1, 1, -2, 0].map(Some));
}

#[test]
fn vrm_0_blend_shapes_answer_to_both_names() {
    let values = json!([
        {"materialName": "skin", "propertyName": "_Color", "targetValue": [0.5, 0, 0, 1]},
        {"materialName": "skin", "propertyName": "_MainTex_ST", "targetValue": [1, 1, 0.25, 0.5]},
    ]);
    let mut model = face(json!({"VRM": {"blendShapeMaster": {"blendShapeGroups": [
        {"name": "Joy", "presetName": "joy", "binds": [{"mesh": 0, "index": 1, "weight": 40}]},
        {"name": "Smug", "presetName": "unknown", "materialValues": values},
    ]}}}))
    .load();
    assert_eq!(model.rig.expressions().collect::<Vec<_>>(), ["happy", "Smug"]);
    for name in ["happy", "joy"] {
        assert_near(expressed(&mut model, &[(name, 1.0), ("smug", 1.0)]), [0.0, 0.4, 0.0]);
    }
    assert_near(material(&model).base_color.truncate(), [0.214, 0.0, 0.0]);
    assert_eq!(material(&model).maps[&Slot::BaseColor].transform.translation, Vec2::new(0.25, -0.5));
}
