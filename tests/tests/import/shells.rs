//! What is known of a mesh by its shape, and by the primitives beside it.

use lavis::{
    glam::{Affine3A, Vec3},
    scene::{MeshData, shapes},
    settings::OutlineMethod,
};
use lavis_tests::{Studio, darkroom, orthographic};
use serde_json::{Value, json};

use crate::builder::Gltf;

fn primitive(file: &mut Gltf, shape: &MeshData, material: Value) -> Value {
    let [positions, normals] =
        [&shape.positions, &shape.normals].map(|list| file.floats("VEC3", bytemuck::cast_slice(list)));
    let indices = file.accessor("SCALAR", 5125, &shape.indices);
    json!({"attributes": {"POSITION": positions, "NORMAL": normals}, "indices": indices, "material": file.push("materials", material)})
}

fn inside_out(mut shape: MeshData) -> MeshData {
    shape.indices.reverse();
    shape
}

#[test]
fn light_passes_a_sky_dome_and_a_modelled_outline_but_not_a_room() {
    let dark = json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}});
    let (unlit, glowing) =
        (json!({"extensions": {"KHR_materials_unlit": {}}}), json!({"emissiveFactor": [0.01, 0.01, 0.01]}));
    let (room, ball) =
        (|| inside_out(shapes::cuboid(Vec3::splat(9.0))), |radius| inside_out(shapes::sphere(radius)));
    let cases = [
        (room(), &unlit, false),
        (ball(9.0), &glowing, false),
        (ball(1.05), &dark, false),
        (room(), &glowing, true),
        (room(), &dark, true),
    ];
    for (case, (shell, material, casts)) in cases.into_iter().enumerate() {
        let mut file = Gltf::triangle();
        let parts = [
            primitive(&mut file, &shell, material.clone()),
            primitive(&mut file, &shapes::sphere(1.0), json!({})),
        ];
        let model = file.with("meshes", json!([{"primitives": parts}])).load();
        assert_eq!(
            model.scene.instances().map(|(_, it)| it.casts_shadows).collect::<Vec<_>>(),
            [casts, true],
            "case {case}"
        );
    }
}

#[test]
fn a_hull_is_whole_across_primitives_and_follows_a_morph() {
    let mut settings = darkroom();
    settings.background = lavis::settings::Background::Transparent;
    (settings.outline.enabled, settings.outline.method, settings.outline.thickness) =
        (true, OutlineMethod::Hull, Some(0.2));
    let cube = shapes::cuboid(Vec3::ONE);
    let turned = cube.clone().transformed(&Affine3A::from_rotation_z(1.0));
    let [whole, split, morphed] = [(36, false), (6, false), (6, true)].map(|(count, morphs)| {
        let mut file = Gltf::triangle();
        let mut parts = Vec::new();
        for indices in cube.indices.chunks(count) {
            let mut shape = if morphs { cube.clone() } else { turned.clone() };
            shape.indices = indices.to_vec();
            let mut part = primitive(&mut file, &shape, json!({"extensions": {"KHR_materials_unlit": {}}}));
            if morphs {
                let shifts: Vec<Vec3> =
                    turned.positions.iter().zip(&cube.positions).map(|(to, from)| to - from).collect();
                part["targets"] = json!([{"POSITION": file.floats("VEC3", bytemuck::cast_slice(&shifts))}]);
            }
            parts.push(part);
        }
        let model = file.with("meshes", json!([{"primitives": parts, "weights": [1]}])).load();
        Studio::new(model.scene, [64; 2])
            .shoot(orthographic(Vec3::new(1.0, 2.0, 4.0), Vec3::ZERO, 2.5), &settings)
    });
    assert!(whole.count(|pixel| pixel.w > 0.5 && pixel.x < 0.5) > 200);
    assert!(split.differences(&whole, 0.1) < 4 && morphed.differences(&whole, 0.1) < 4);
}
