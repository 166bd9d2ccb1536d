//! Accessors, primitive modes and compression.

use serde_json::json;

use crate::builder::{F32, Gltf, I8, I16, U8, assert_near, assert_warned, faces};
use crate::specimens;

const SQUARE: [f32; 12] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.];

fn square(mode: u32, indices: &[u8]) -> Gltf {
    let mut file = Gltf::triangle();
    file.attribute("POSITION", "VEC3", &SQUARE);
    file.primitive()["indices"] = file.accessor("SCALAR", U8, indices).into();
    file.primitive()["mode"] = mode.into();
    file
}

#[test]
fn strips_fans_and_loops_equal_their_lists() {
    let drawn = |mode, indices: &[u8]| faces(&square(mode, indices).load());
    assert_eq!(drawn(0, &[0, 3]), [[[0, 0, 0]], [[1000, 1000, 0]]]);
    assert_eq!(drawn(2, &[0, 1, 3]), drawn(1, &[0, 1, 1, 3, 3, 0]));
    assert_eq!(drawn(3, &[0, 1, 3]), drawn(1, &[0, 1, 1, 3, 2]));
    assert_eq!(drawn(5, &[0, 1, 2, 3]), drawn(4, &[0, 1, 2, 2, 1, 3]));
    assert_eq!(drawn(6, &[0, 1, 3, 2]), drawn(4, &[0, 1, 3, 0, 3, 2, 1]));
    square(7, &[0]).assert_refused("mode 7");
}

#[test]
fn a_primitive_with_nothing_to_draw_is_left_out() {
    for indices in [&[][..], &[0, 1]] {
        let model = square(4, indices).load();
        assert!(faces(&model).is_empty() && model.warnings[0].contains("meshes[0].primitives[0]"));
    }
}

#[test]
fn sparse_values_land_on_their_vertices_when_only_some_are_used() {
    let mut file = square(4, &[1, 3, 2]);
    let (indices, values) =
        (file.view(&[0, 3]), file.view(bytemuck::cast_slice(&[9f32, 9., 9., 5., 6., 7.])));
    file.json["accessors"][1]["sparse"] = json!({"count": 2, "indices": {"bufferView": indices, "componentType": U8}, "values": {"bufferView": values}});
    assert_eq!(faces(&file.load()), [[[0, 1000, 0], [1000, 0, 0], [5000, 6000, 7000]]]);
}

#[test]
fn quantized_positions_are_normalized_only_when_they_say_so() {
    let mut file = Gltf::triangle();
    file.primitive()["attributes"]["POSITION"] =
        file.accessor("VEC3", I8, &[-128i8, 0, 0, 127, 0, 0, 0, 127, 0]).into();
    assert_near(file.load().scene.bounds().min, [-128., 0., 0.]);
    file.json["accessors"][1]["normalized"] = true.into();
    assert_eq!(faces(&file.load()), [[[-1000, 0, 0], [1000, 0, 0], [0, 1000, 0]]]);
}

#[test]
fn compressed_geometry_equals_the_plain() {
    for file in [specimens::draco(), specimens::meshopt()] {
        assert_eq!(faces(&file.load()), faces(&Gltf::triangle().load()));
    }
}

#[test]
fn primitives_that_differ_only_in_material_share_a_mesh() {
    let mut file = Gltf::triangle().wearing(json!({}));
    file.json["meshes"][0]["primitives"] = json!([file.primitive(), {"attributes": {"POSITION": 0}}]);
    let model = file.load();
    let [(_, a), (_, b)] = model.scene.instances().collect::<Vec<_>>()[..] else {
        panic!("not two instances")
    };
    assert!(a.mesh == b.mesh && a.material != b.material);
}

#[test]
fn broken_numbers_are_mended_everywhere_but_in_positions() {
    let mut file = Gltf::triangle();
    file.attribute("NORMAL", "VEC3", &[f32::NAN; 9]);
    assert_warned(&file.load(), "NORMAL: accessors[1]");
    file.attribute("POSITION", "VEC3", &[f32::INFINITY; 9]);
    file.assert_refused("POSITION: accessors[2] holds numbers that are not finite");
}

#[test]
fn accessors_that_do_not_add_up_are_refused() {
    let mut short = Gltf::triangle();
    short.primitive()["attributes"]["NORMAL"] = short.accessor("VEC3", I16, &[0i16; 6]).into();
    short.assert_refused("NORMAL: accessors[1]: its count is 2");

    let mut shifted = Gltf::triangle();
    shifted.json["accessors"][0]["byteOffset"] = u64::MAX.into();
    shifted.assert_refused("past the end");

    let hollow = json!([{"componentType": F32, "type": "VEC3", "count": 99_000_000}]);
    Gltf::triangle().with("accessors", hollow).assert_refused("too large");
}

#[test]
fn a_damaged_attribute_is_refused_only_if_something_reads_it() {
    let short = |mut file: Gltf, name| {
        file.attribute(name, "VEC4", &[0.0; 4]);
        file
    };
    for name in ["TEXCOORD_0", "TEXCOORD_1", "TANGENT", "JOINTS_0"] {
        assert_warned(&short(Gltf::triangle(), name).load(), "nothing reads it");
    }
    let painted = Gltf::triangle().painted(&specimens::orange(image::ImageFormat::Png));
    short(painted, "TEXCOORD_0").assert_refused("TEXCOORD_0");
    short(Gltf::triangle(), "COLOR_0").assert_refused("COLOR_0");
}
