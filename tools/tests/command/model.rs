//! A small glTF file whose picture is known.

use serde_json::json;

use crate::support::Folder;

/// Options under which the picture holds nothing but the base colors.
pub const PLAIN: &str = "--validate --only none --aa none --tonemap none --exposure 1 --background 0,0,1";
pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];

/// Writes `square.gltf`: an unlit red square of side 2 at the origin, which a camera 2 away with an angle of 90°
/// sees at half of the picture's height. Its animation slides it 2 to the right in a second, its variant `green`
/// and its expression `sick` paint it, its camera `far` stands 4 away, and its scene `empty` has no nodes.
pub fn write_square(folder: &Folder) {
    let corners = [-1.0, -1.0, 0.0, 1.0, -1.0, 0.0, -1.0, 1.0, 0.0, 1.0, 1.0, 0.0];
    let (times, places) = ([0.0, 1.0], [0.0, 0.0, 0.0, 2.0, 0.0, 0.0]);
    folder.write("square.bin", bytemuck::cast_slice::<f32, u8>(&[&corners[..], &times, &places].concat()));
    let accessor = |offset: u32, count: u32, kind: &str| json!({"bufferView": 0, "byteOffset": offset * 4, "componentType": 5126, "count": count, "type": kind});
    let unlit = |color: [u8; 4]| json!({"pbrMetallicRoughness": {"baseColorFactor": color}, "extensions": {"KHR_materials_unlit": {}}});
    let camera = |name: &str| json!({"name": name, "type": "perspective", "perspective": {"yfov": std::f32::consts::FRAC_PI_2, "znear": 0.1}});
    let variants = json!({"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}});
    let sick = json!({"materialColorBinds": [{"material": 0, "type": "color", "targetValue": [0, 1, 0, 1]}]});
    let file = json!({
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_materials_unlit", "KHR_materials_variants"],
        "extensions": {"KHR_materials_variants": {"variants": [{"name": "green"}]}, "VRMC_vrm": {"expressions": {"custom": {"sick": sick}}}},
        "buffers": [{"uri": "square.bin", "byteLength": 80}],
        "bufferViews": [{"buffer": 0, "byteLength": 80}],
        "accessors": [accessor(0, 4, "VEC3"), accessor(12, 2, "SCALAR"), accessor(14, 2, "VEC3")],
        "materials": [unlit([1, 0, 0, 1]), unlit([0, 1, 0, 1])],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0, "extensions": variants}]}],
        "cameras": [camera("near"), camera("far")],
        "nodes": [{"mesh": 0}, {"camera": 0, "translation": [0, 0, 2]}, {"camera": 1, "translation": [0, 0, 4]}],
        "animations": [{
            "name": "slide",
            "samplers": [{"input": 1, "output": 2}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
        }],
        "scenes": [{"nodes": [0, 1, 2]}, {"name": "empty", "nodes": []}],
    });
    folder.write("square.gltf", file.to_string());
}

/// The left, top, right and bottom edges of what has this color.
pub fn extent(picture: &image::RgbaImage, color: [u8; 4]) -> Option<[u32; 4]> {
    let pixels = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel.0 == color);
    pixels
        .map(|(x, y, _)| [x, y, x + 1, y + 1])
        .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}
