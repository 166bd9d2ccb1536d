//! Hierarchies, scenes, cameras and lights.

use lavis::glam::DVec3;
use lavis::import::{self, Options};
use lavis::scene::{LightKind, Projection};
use serde_json::{Value, json};

use crate::builder::{Gltf, assert_near, faces};
use crate::specimens;

#[test]
fn a_chain_of_100_000_nodes_loads_and_needs_no_rig() {
    let link = |child: u32| json!({"children": [child], "translation": [0.001, 0, 0]});
    let nodes: Value = (1..=100_000).map(link).chain([json!({"mesh": 0})]).collect();
    let model = Gltf::triangle().with("nodes", nodes).load();
    assert_near(model.scene.bounds().max, [101., 1., 0.]);
    assert!(model.rig.nodes.is_empty() && model.rig.bindings.is_empty());
}

#[test]
fn cycles_and_shared_children_are_refused() {
    let with = |nodes| Gltf::triangle().with("nodes", nodes);
    with(json!([{"children": [0]}])).assert_refused("nodes[0]: it is its own ancestor");
    with(json!([{}, {"children": [2, 0]}, {"children": [1]}])).assert_refused("cycle");
    with(json!([{"children": [1, 1]}, {}])).assert_refused("nodes[0]: it lists nodes[1] twice");
    with(json!([{"children": [2]}, {"children": [2]}, {}]))
        .assert_refused("nodes[2]: it has more than one parent");
}

#[test]
fn a_rotation_that_is_not_finite_is_refused() {
    Gltf::triangle()
        .with("nodes", json!([{"rotation": [1e39, 0, 0, 1]}]))
        .assert_refused("nodes[0]: its rotation is not finite");
}

#[test]
fn copies_cameras_and_lights_follow_their_parent() {
    let model = specimens::furnished().load();
    assert_eq!(faces(&model).len(), 3);
    assert_near(model.scene.bounds().min, [0., 0., -10.]);
    let (camera, light) = (model.cameras[0].camera, model.scene.lights().next().unwrap().1);
    for (position, direction) in [(camera.position, camera.forward()), (light.position, light.direction)] {
        assert_near(position, [6., 0., 0.]);
        assert_near(direction, [-1., 0., 0.]);
    }
    assert_eq!((camera.projection, camera.near), (Projection::Perspective { fov: 0.5 }, Some(0.1)));
    assert_eq!(
        (light.kind, light.intensity, light.range),
        (LightKind::Spot { inner: 0., outer: 0.5 }, 5., Some(9.))
    );
    assert_eq!(["Lens", "Holder", "0"].map(|name| model.find_camera(name)), [Ok(0), Ok(0), Ok(0)]);
    assert!(model.find_camera("1").unwrap_err().to_string().contains("0 \"Lens\""));

    let parallel =
        json!([{"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 3, "znear": 0, "zfar": 9}}]);
    let model = specimens::furnished().with("cameras", parallel).load();
    assert_eq!(model.cameras[0].camera.projection, Projection::Orthographic { height: 6.0 });
}

#[test]
fn a_scene_is_chosen_by_name_or_index() {
    let file = Gltf::triangle()
        .with("nodes", json!([{"mesh": 0}, {"mesh": 0, "translation": [5, 0, 0]}]))
        .with("scenes", json!([{}, {"nodes": [0, 0]}, {"name": "Far", "nodes": [1]}]));
    assert_eq!(faces(&file.load()), faces(&Gltf::triangle().load()));
    for choice in ["Far", "far", "2"] {
        assert_near(
            file.load_with(|options| options.scene = Some(choice.into())).scene.bounds().min,
            [5., 0., 0.],
        );
    }
    let mut options = Options::default();
    options.scene = Some("Near".into());
    assert_eq!(
        import::from_bytes(file.glb(), None, &options).unwrap_err().kind,
        import::ErrorKind::NoSuchChoice
    );

    let file = file.with("scenes", json!([]));
    assert_eq!(faces(&file.load()).len(), 2);
    assert_eq!(faces(&file.with("nodes", json!([])).load()).len(), 1);
}

#[test]
fn hidden_and_flattened_nodes_leave_the_rest_whole() {
    let nodes = json!([
        {"mesh": 0, "children": [1, 3], "rotation": [0, 0, 0, 0], "scale": [1, 1, 0]},
        {"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}},
        {"mesh": 0, "translation": [9, 0, 0]},
        {"mesh": 0, "camera": 0, "scale": [0, 0, 0]},
    ]);
    let model = specimens::furnished().with("nodes", nodes).load();
    assert_near(model.scene.bounds().max, [1., 1., 0.]);
    assert!(model.cameras[0].camera.rotation.is_normalized());
}

#[test]
fn a_far_model_keeps_its_millimetres() {
    let far = DVec3::new(6_000_000.123, 0.0, 0.0);
    let nodes = json!([{"translation": far.to_array(), "children": [1], "mesh": 0}, {"mesh": 0, "translation": [0.003, 0, 0]}]);
    let model = Gltf::triangle().with("nodes", nodes).load();
    let bounds = model.scene.bounds();
    assert!((model.origin + bounds.min.as_dvec3()).abs_diff_eq(far, 1e-6));
    assert_near(bounds.max - bounds.min, [1.003, 1., 0.]);
    assert_eq!(Gltf::triangle().load().origin, DVec3::ZERO);

    let mut baked = Gltf::triangle();
    baked.attribute("POSITION", "VEC3", &[5e5, 0., 0., 5e5 + 1., 0., 0., 5e5, 1., 0.]);
    let model = baked.load();
    assert_eq!(model.origin, DVec3::new(500_000.5, 0.5, 0.0));
    assert_near(model.scene.instances().next().unwrap().1.transform.translation.into(), [0.; 3]);
}

#[test]
fn what_is_scaled_away_to_nothing_takes_no_room() {
    let beside = |far: f64, scale: [u8; 3]| {
        let nodes = json!([{"mesh": 0, "translation": [far, 0, 0]}, {"mesh": 0, "translation": [0, -100, 0], "scale": scale}]);
        Gltf::triangle().with("nodes", nodes).with("scenes", json!([])).load()
    };
    for scale in [[0, 0, 0], [0, 1, 0]] {
        assert_eq!(beside(0.0, scale).scene.bounds(), Gltf::triangle().load().scene.bounds());
        assert_eq!(beside(6e6, scale).origin, DVec3::new(6_000_000.5, 0.5, 0.0));
    }
    assert_near(beside(0.0, [1, 1, 0]).scene.bounds().min, [0., -100., 0.]);
    let ungrown = json!([{"mesh": 0, "translation": [0, 2, 0], "scale": [0, 0, 0]}]);
    assert_near(Gltf::triangle().with("nodes", ungrown).load().scene.bounds().max, [0., 2., 0.]);
}

#[test]
fn a_glowing_shell_over_everything_is_a_sky_dome_and_casts_no_shadow() {
    let casters = |material: Value, scale: f32| {
        let mut file = Gltf::triangle().with("materials", json!([material]));
        let hemisphere = [-1., 0., -1., 1., 0., -1., 0., 1., 0., 1., 0., 1., -1., 0., 1., 0., 1., 0.];
        let positions = file.floats("VEC3", &hemisphere);
        file.push("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}, "material": 0}]}));
        file.push("nodes", json!({"mesh": 1, "scale": [scale, scale, scale]}));
        let model = file.with("scenes", json!([{"nodes": [0, 1]}])).load();
        model.scene.instances().filter(|(_, it)| it.casts_shadows).count()
    };
    let (unlit, emissive) = (
        json!({"extensions": {"KHR_materials_unlit": {}}}),
        json!({"emissiveFactor": [1, 1, 1], "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}}),
    );
    assert_eq!([casters(unlit, 50.), casters(emissive.clone(), 50.)], [1, 1]);
    assert_eq!([casters(json!({}), 50.), casters(emissive, 0.2)], [2, 2]);
}
