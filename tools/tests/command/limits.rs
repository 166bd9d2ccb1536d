//! The smallest device that Lavis draws on: 8 storage buffers and 29 sampled images in a stage.

use serde_json::{Value, json};

use crate::{
    faults::faulty,
    model::{PLAIN, write_square},
    support::Folder,
};

/// Returns the warnings.
fn draw_small(folder: &Folder, arguments: &str) -> Vec<String> {
    let run = faulty(folder, &format!("{arguments} -o small.png"), "few-descriptors").output().unwrap();
    let log = String::from_utf8_lossy(&run.stderr);
    assert!(run.status.success(), "{arguments}: {log}");
    log.lines().map(String::from).collect()
}

/// Expects the picture that an ordinary device draws with `usual`, and returns the warnings.
fn draw_alike(folder: &Folder, arguments: &str, usual: &str) -> Vec<String> {
    folder.succeed(&format!("{usual} --bindless=false -o usual.png"));
    let warnings = draw_small(folder, arguments);
    assert!(folder.picture("small.png") == folder.picture("usual.png"), "{arguments}");
    warnings
}

fn draw_sample(options: &str) {
    let arguments = format!("samples {options} --validate --size 48x27 --set shadows.size=64");
    assert_eq!(draw_alike(&Folder::new(), &arguments, &arguments), [""; 0]);
}

#[test]
fn toon_water_fog_particles_and_occlusion_culling_fit() {
    draw_sample("night-town --aa none --only shadows,fog,ao,outline");
}

#[test]
fn characters_and_their_lit_hulls_fit() {
    draw_sample("characters --aa none --only shadows,fog,outline");
}

#[test]
fn wires_in_motion_fit() {
    draw_sample("animation --aa none --only outline,motion-blur --set outline.method=wire --time 0.3");
}

/// Layered, blended and glass squares, one behind another. They are lit by a sun and a lamp that both cast
/// tinted shadows, so no texture is left blank that a frame without rays can fill.
fn write_layers(folder: &Folder, diffuse_transmission: Value) {
    write_square(folder);
    folder.save("grey.png", image::RgbaImage::from_pixel(2, 2, [150, 150, 150, 150].into()));
    let mut file = folder.json("square.gltf");
    let (map, sheen) = (json!({"index": 0}), json!({"sheenColorFactor": [0.5, 0.5, 0.5]}));
    let base = |alpha: f32| json!({"baseColorFactor": [1, 0.5, 0.2, alpha], "metallicFactor": 0, "roughnessFactor": 0.3});
    let blended = json!({"alphaMode": "BLEND", "pbrMetallicRoughness": base(0.2)});
    file["materials"] = json!([
        {"pbrMetallicRoughness": base(1.0), "extensions": {
            "KHR_materials_sheen": sheen,
            "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatTexture": map},
            "KHR_materials_diffuse_transmission": diffuse_transmission,
        }},
        {"pbrMetallicRoughness": base(1.0), "extensions": {
            "KHR_materials_sheen": sheen,
            "KHR_materials_transmission": {"transmissionFactor": 1},
            "KHR_materials_volume": {"thicknessFactor": 0.1, "thicknessTexture": map},
        }},
        blended,
    ]);
    (file["textures"], file["images"]) = (json!([{"source": 0}]), json!([{"uri": "grey.png"}]));
    let uvs = json!({"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC2"});
    file["accessors"].as_array_mut().unwrap().push(uvs);
    let mesh = |material| json!({"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 3}, "mode": 5, "material": material}]});
    file["meshes"] = (0..3).map(mesh).collect();
    file["extensions"] =
        json!({"KHR_lights_punctual": {"lights": [{"type": "directional"}, {"type": "point"}]}});
    let lamp = |light| json!({"translation": [0.5, 0, 1.5], "extensions": {"KHR_lights_punctual": {"light": light}}});
    let square =
        |(depth, mesh)| json!({"mesh": mesh, "translation": [0.1 * depth as f32, 0, 0.1 * depth as f32]});
    let squares = [0, 2, 2, 2, 2, 1].into_iter().enumerate().map(square);
    file["nodes"] = squares.chain([lamp(0), lamp(1)]).collect();
    (file["scenes"], file["animations"]) = (json!([{"nodes": [0, 1, 2, 3, 4, 5, 6, 7]}]), json!([]));
    folder.write("square.gltf", file.to_string());
}

#[test]
fn layers_and_glass_fit_with_every_effect_but_rays_which_get_one_warning() {
    let folder = Folder::new();
    write_layers(&folder, json!({}));
    let render = "render square.gltf --validate --size 32x32 --aa none --exposure 1 --env sky --water -0.5 \
                  --set shadows.size=64 --set transparency.layers=2 --only shadows,fog,ao";
    assert_eq!(draw_alike(&folder, render, render), [""; 0]);
    let warnings = draw_small(&folder, &format!("{render},gi"));
    assert!(matches!(&warnings[..], [only] if only.contains("storage buffers")), "{warnings:?}");
    let toon = format!("{render} --style toon");
    assert_eq!(draw_alike(&folder, &toon, &toon), [""; 0]);
}

#[test]
fn maps_that_have_no_room_get_one_warning() {
    let folder = Folder::new();
    let map = json!({"index": 0});
    write_layers(&folder, json!({"diffuseTransmissionFactor": 0.5}));
    std::fs::rename(folder.path("square.gltf"), folder.path("unmapped.gltf")).unwrap();
    write_layers(
        &folder,
        json!({"diffuseTransmissionFactor": 0.5, "diffuseTransmissionTexture": map, "diffuseTransmissionColorTexture": map}),
    );
    let render = |name| format!("render {name}.gltf {PLAIN} --size 16x16");
    let warnings = draw_alike(&folder, &render("square"), &render("unmapped"));
    assert!(matches!(&warnings[..], [only] if only.contains("SampledImages is 29")), "{warnings:?}");
}
