//! Clips, skins and morph targets, judged by where they put things.

use lavis::glam::{Mat4, Vec3};
use lavis::import::Model;
use serde_json::json;

use crate::builder::{Gltf, assert_near, assert_warned, play};
use crate::specimens;

/// The scene's highest corner at that time of the first clip.
fn top(model: &mut Model, seconds: f32) -> Vec3 {
    play(model, seconds);
    model.scene.bounds().max
}

fn animated(mut file: Gltf, node: usize, path: &str, interpolation: &str, values: &[f32]) -> Model {
    file.animate(node, path, interpolation, values);
    file.load()
}

#[test]
fn step_linear_and_cubic_keys_hold_their_ends() {
    let along_z = |numbers: &[f32]| numbers.iter().flat_map(|&z| [0., 0., z]).collect::<Vec<_>>();
    // The cubic is z = t³, whose slopes at 1 and 3 seconds are 3 and 27.
    let cases: [(_, &[f32], _); 3] = [
        ("STEP", &[1., 27.], 1.0),
        ("LINEAR", &[1., 27.], 7.5),
        ("CUBICSPLINE", &[99., 1., 3., 27., 27., 99.], 3.375),
    ];
    for (interpolation, values, between) in cases {
        let mut model = animated(Gltf::triangle(), 0, "translation", interpolation, &along_z(values));
        assert_eq!(model.scene.bounds().max.z, 0.0, "it loads at rest");
        assert_eq!(
            [0.0, 1.5, 3.0, 8.0].map(|seconds| top(&mut model, seconds).z),
            [1.0, between, 27.0, 27.0]
        );
        model.rig.pose(&mut model.scene, None, 0.0).unwrap();
        assert_eq!(model.scene.bounds().max.z, 0.0);
        let clip = &model.rig.clips[model.rig.find_clip("translation").unwrap()];
        assert_eq!((clip.duration(), clip.looped(3.0), clip.looped(7.0)), (3.0, 3.0, 1.0));
    }
}

#[test]
fn a_rotation_takes_the_shorter_arc_at_a_steady_speed() {
    let (sine, cosine) = 60f32.to_radians().sin_cos();
    let mut model =
        animated(Gltf::triangle(), 0, "rotation", "LINEAR", &[0., 0., 0., 1., 0., 0., -sine, -cosine]);
    top(&mut model, 1.5);
    assert_near(model.scene.instances().next().unwrap().1.transform.x_axis.into(), [sine, cosine, 0.]);
}

#[test]
fn a_skin_ignores_its_own_node_and_follows_its_joints() {
    let mut model = animated(specimens::skinned(), 2, "translation", "LINEAR", &[0., 1., 0., 0., 5., 2.]);
    assert_near(model.scene.bounds().max, [1., 1., 0.]);
    assert_near(top(&mut model, 2.0), [1., 3., 1.]);
    let mut growing = animated(specimens::skinned(), 1, "scale", "LINEAR", &[1., 1., 1., 5., 5., 5.]);
    assert_near(top(&mut growing, 2.0), [3., 3., 0.]);
}

#[test]
fn a_mirrored_skeleton_turns_its_instance_inside_out() {
    let mut file = specimens::skinned();
    file.json["nodes"][1]["scale"] = json!([1, -2, 1]);
    let model = file.load();
    assert_near(model.scene.bounds().min, [0., -2., 0.]);
    assert!(model.scene.instances().next().unwrap().1.transform.matrix3.determinant() < 0.0);
}

/// The skinned triangle under a root of this JSON. Its skin also has three joints at the origin that pull on nothing.
fn with_idle_joints(root: serde_json::Value, inverse_binds: [f32; 2]) -> Gltf {
    let mut file = specimens::skinned();
    let [used, idle] = inverse_binds.map(|scale| Mat4::from_scale(Vec3::splat(scale)).to_cols_array());
    let matrices = file.floats("MAT4", [used, used, idle, idle, idle].as_flattened());
    file.with("nodes", json!([{"mesh": 0, "skin": 0}, root, {}, {}, {}, {}]))
        .with("skins", json!([{"joints": [1, 2, 3, 4, 5], "inverseBindMatrices": matrices}]))
}

#[test]
fn only_the_joints_in_use_say_where_a_skin_is_how_large_and_which_way_round() {
    let far = with_idle_joints(json!({"children": [2], "translation": [6e6, 0, 0]}), [1.0; 2]).load();
    assert_eq!(far.origin.to_array(), [6_000_000.5, 0.5, 0.0]);

    let small = with_idle_joints(json!({"children": [2], "scale": [-0.01, 0.01, 0.01]}), [1.0; 2]).load();
    let transform = small.scene.instances().next().unwrap().1.transform;
    assert_near(transform.transform_vector3(Vec3::ONE) * 100.0, [-1., 1., 1.]);
    assert_near(small.scene.bounds().half_size() * 200.0, [1., 1., 0.]);

    let root = || json!({"children": [2]});
    assert_near(with_idle_joints(root(), [1.0, f32::NAN]).load().scene.bounds().max, [1., 1., 0.]);
    with_idle_joints(root(), [f32::NAN, 1.0]).assert_refused("skins[0]: the inverse bind matrix of joint 0");
}

#[test]
fn a_joint_that_the_skin_lacks_is_refused() {
    specimens::skinned().with("skins", json!([{"joints": [1]}])).assert_refused("joint index 1");
}

#[test]
fn morph_weights_come_from_the_clip_then_the_node_then_the_mesh() {
    assert_near(specimens::morphed().load().scene.bounds().max, [1., 2., 0.]);
    let file = specimens::morphed().with("nodes", json!([{"mesh": 0, "weights": [1]}]));
    let mut model = animated(file, 0, "weights", "LINEAR", &[0., 4.]);
    assert_near(model.scene.bounds().max, [1., 3., 0.]);
    assert_near(top(&mut model, 2.0), [1., 5., 0.]);
}

#[test]
fn one_animated_node_carries_all_that_hangs_from_it() {
    let mut model = animated(specimens::furnished(), 0, "translation", "STEP", &[0., 7., 0., 0., 0., 0.]);
    assert_eq!(model.rig.nodes.len(), 1);
    assert_near(top(&mut model, 1.0), [0., 9., 0.]);
    assert_near(model.scene.lights().next().unwrap().1.position, [6., 7., 0.]);
    assert_near(model.rig.camera(0, Some(0), 1.0).unwrap().position, [6., 7., 0.]);

    let first = model.scene.instances().next().unwrap().0;
    model.scene.remove_instance(first).unwrap();
    assert_near(top(&mut model, 3.0), [0., 2., -4.]);
}

#[test]
fn a_channel_that_makes_no_sense_costs_only_itself() {
    assert_warned(&animated(Gltf::triangle(), 0, "size", "LINEAR", &[1.; 6]), "no \"size\" to animate");
    assert_warned(&animated(Gltf::triangle(), 0, "scale", "BEZIER", &[1.; 6]), "no interpolation");
    assert_near(top(&mut animated(Gltf::triangle(), 0, "Scale", "linear", &[3.; 6]), 0.0), [3., 3., 0.]);
    assert_warned(
        &animated(Gltf::triangle(), 0, "scale", "CUBICSPLINE", &[1.; 6]),
        "animations[0].channels[0]",
    );
}

#[test]
fn a_rig_built_in_code_swings_its_child_and_refuses_a_parent_that_comes_later() {
    use lavis::scene::animation::{Binding, Channel, Clip, Interpolation, Node, Property, Target};
    let mut model = Gltf::triangle().load();
    let (instance, rig) = (model.scene.instances().next().unwrap().0, &mut model.rig);
    rig.nodes = vec![Node::new(None, Vec3::Z), Node::new(Some(0), Vec3::X * 4.0)];
    rig.bindings.push(Binding::new(1, Target::Instance(instance)));
    let turn = Channel::new(0, Property::Rotation, Interpolation::Step, vec![0.0], vec![0., 0., 1., 1.]);
    rig.clips.push(Clip::new("turn", vec![turn.unwrap()]));
    assert_near(top(&mut model, 0.0), [0., 5., 1.]);

    model.rig.nodes[0].parent = Some(1);
    assert!(model.rig.pose(&mut model.scene, None, 0.0).unwrap_err().to_string().contains("earlier node 1"));
    assert!(lavis::scene::animation::Playback::new(&model.rig, 0).is_err());
}
