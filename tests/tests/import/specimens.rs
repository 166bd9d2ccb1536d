//! Valid files that between them reach every part of the importer.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use serde_json::json;

use crate::builder::{F32, Gltf, U8, U16};

pub const ORANGE: [u8; 4] = [240, 128, 16, 255];

pub fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn orange(format: ImageFormat) -> Vec<u8> {
    encoded(RgbImage::from_pixel(8, 8, Rgb([ORANGE[0], ORANGE[1], ORANGE[2]])), format)
}

/// An orange KTX2 of 8×8 with a second level, as UASTC or as plain bytes.
pub fn ktx(uastc: bool) -> Vec<u8> {
    const SOLID_COLOR_MODE: u128 = 0x17;
    let block = (SOLID_COLOR_MODE | u128::from(u32::from_le_bytes(ORANGE)) << 5).to_le_bytes();
    let levels =
        if uastc { [block.repeat(4), block.to_vec()] } else { [ORANGE.repeat(64), ORANGE.repeat(16)] };
    let [large, small] = levels.each_ref().map(|level| level.len() as u32);
    let (format, model) = if uastc { (0, 166) } else { (43, 1) };
    let header = [format, 1, 8, 8, 0, 0, 1, 2, 0, 128, 44, 0, 0, 0, 0, 0, 0];
    let index = [176, 0, large, 0, large, 0, 176 + large, 0, small, 0, small, 0];
    let descriptor =
        [44, 0, 2 | 40 << 16, model | 1 << 8 | 2 << 16, 0x0303, 16, 0, 127 << 16, 0, 0, u32::MAX, 0];
    let words = [&header[..], &index, &descriptor].concat();
    [&b"\xabKTX 20\xbb\r\n\x1a\n"[..], bytemuck::cast_slice(&words), &levels.concat(), &[0; 4]].concat()
}

/// The plain triangle as a sequential Draco stream.
pub fn draco() -> Gltf {
    let mut file = Gltf::triangle();
    let (face, attribute) = ([1, 3, 1, 0, 1, 2], [1, 1, 0, 9, 3, 0, 7, 0]);
    let stream = [&b"DRACO\x02\x02\x01\0\0\0"[..], &face, &attribute, &file.binary].concat();
    let view = file.view(&stream);
    file.json["accessors"][0] = json!({"componentType": F32, "type": "VEC3", "count": 3});
    file.primitive()["extensions"]["KHR_draco_mesh_compression"] =
        json!({"bufferView": view, "attributes": {"POSITION": 7}});
    file.with("extensionsRequired", json!(["KHR_draco_mesh_compression"]))
}

/// The plain triangle with filtered positions and with indices, both compressed.
pub fn meshopt() -> Gltf {
    let mut file = Gltf::triangle();
    let positions = [[0., 0., 0.], [1., 0., 0.], [0., 1., 0.]];
    let filtered = meshopt::encode_filter_exp(&positions, 12, meshopt::EncodeExpMode::Separate);
    file.primitive()["indices"] = file.accessor("SCALAR", U16, &[0u16; 3]).into();
    let streams = [
        (meshopt::encode_vertex_buffer(&filtered), "ATTRIBUTES", 12, "EXPONENTIAL"),
        (meshopt::encode_index_buffer(&[0, 1, 2], 3), "TRIANGLES", 2, "NONE"),
    ];
    for (view, (bytes, mode, stride, filter)) in streams.into_iter().enumerate() {
        let stored = file.view(&bytes.unwrap());
        let mut stream = file.json["bufferViews"][stored].clone();
        [stream["mode"], stream["filter"]] = [mode.into(), filter.into()];
        [stream["byteStride"], stream["count"]] = [stride.into(), 3.into()];
        file.json["bufferViews"][view] =
            json!({"buffer": 1, "byteLength": stride * 3, "extensions": {"EXT_meshopt_compression": stream}});
    }
    file.push("buffers", json!({"byteLength": 36}));
    file.with("extensionsRequired", json!(["EXT_meshopt_compression"]))
}

/// The triangle with its top on a second joint, which stands at +Y. Its own node is far away.
pub fn skinned() -> Gltf {
    let mut file = Gltf::triangle();
    file.primitive()["attributes"]["JOINTS_0"] =
        file.accessor("VEC4", U8, &[0u8, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0]).into();
    file.attribute("WEIGHTS_0", "VEC4", &[1., 0., 0., 0.].repeat(3));
    let lowered = |y: f32| lavis::glam::Mat4::from_translation([0.0, -y, 0.0].into()).to_cols_array();
    let matrices = file.floats("MAT4", [lowered(0.0), lowered(1.0)].as_flattened());
    let nodes = json!([{"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {"children": [2]}, {"translation": [0, 1, 0]}]);
    file.with("nodes", nodes).with("skins", json!([{"joints": [1, 2], "inverseBindMatrices": matrices}]))
}

/// The triangle with a sparse morph target that lifts its top by 2.
pub fn morphed() -> Gltf {
    let mut file = Gltf::triangle();
    let (indices, values) = (file.view(&[2]), file.view(bytemuck::cast_slice(&[0f32, 2., 0.])));
    let sparse = json!({"count": 1, "indices": {"bufferView": indices, "componentType": U8}, "values": {"bufferView": values}});
    let deltas =
        file.push("accessors", json!({"componentType": F32, "type": "VEC3", "count": 3, "sparse": sparse}));
    file.primitive()["targets"] = json!([{"POSITION": deltas}]);
    file.json["meshes"][0]["weights"] = json!([0.5]);
    file
}

/// Three copies of the triangle, a camera and a lamp under one turned and scaled parent.
pub fn furnished() -> Gltf {
    let mut file = Gltf::triangle();
    let places = file.floats("VEC3", &[0., 0., 0., 2., 0., 0., 4., 0., 0.]);
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let spot = json!({"type": "spot", "intensity": 5, "range": 9, "spot": {"outerConeAngle": 0.5}});
    let nodes = json!([
        {"children": [1, 2], "rotation": [0, half, 0, half], "scale": [2, 2, 2]},
        {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}}},
        {"name": "Holder", "camera": 0, "translation": [0, 0, 3], "extensions": {"KHR_lights_punctual": {"light": 0}}},
    ]);
    file.with("nodes", nodes)
        .with(
            "cameras",
            json!([{"name": "Lens", "type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}]),
        )
        .with("extensions", json!({"KHR_lights_punctual": {"lights": [spot]}}))
}

/// The triangle with every layer, a transformed map and a sampler.
pub fn layered() -> Gltf {
    let mut file = Gltf::triangle().painted(&orange(ImageFormat::Png));
    file.attribute("TEXCOORD_1", "VEC2", &[0., 1., 1., 1., 0., 0.]);
    file.attribute("NORMAL", "VEC3", &[0., 0., 1.].repeat(3));
    file.primitive()["indices"] = file.accessor("SCALAR", U8, &[0u8, 1, 2]).into();
    file.json["textures"][0]["sampler"] = 0.into();
    let moved =
        json!({"offset": [0.5, 0], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 3], "texCoord": 1});
    let material = json!({
        "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true, "emissiveFactor": [1, 0.5, 0],
        "normalTexture": {"index": 0, "scale": 2},
        "emissiveTexture": {"index": 0, "extensions": {"KHR_texture_transform": moved}},
        "extensions": {
            "KHR_materials_emissive_strength": {"emissiveStrength": 4},
            "KHR_materials_ior": {"ior": 1.25},
            "KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [2, 1, 0]},
            "KHR_materials_clearcoat": {"clearcoatFactor": 0.75, "clearcoatNormalTexture": {"index": 0, "scale": 3}},
            "KHR_materials_sheen": {"sheenColorFactor": [0, 1, 0], "sheenRoughnessFactor": 0.125},
            "KHR_materials_transmission": {"transmissionFactor": 0.375},
            "KHR_materials_volume": {"thicknessFactor": 6, "attenuationDistance": 7},
            "KHR_materials_dispersion": {"dispersion": 8},
            "KHR_materials_iridescence": {"iridescenceFactor": 0.625, "iridescenceThicknessMaximum": 900},
            "KHR_materials_anisotropy": {"anisotropyStrength": 0.875, "anisotropyRotation": -1},
        },
    });
    file.wearing(material).with("samplers", json!([{"magFilter": 9728, "minFilter": 9729, "wrapT": 33648}]))
}

pub fn all() -> Vec<Gltf> {
    let (mut skinned, mut morphed, mut furnished) = (skinned(), morphed(), furnished());
    skinned.animate(2, "rotation", "LINEAR", &[0., 0., 0., 1., 0., 0., 1., 0.]);
    morphed.animate(0, "weights", "CUBICSPLINE", &[0., 0., 1., 1., 1., 0.]);
    furnished.animate(0, "scale", "STEP", &[1., 1., 1., -1., 2., 3.]);
    let pictures = [orange(ImageFormat::Jpeg), orange(ImageFormat::WebP), ktx(true), ktx(false)];
    let painted = pictures.map(|picture| Gltf::triangle().painted(&picture));
    [skinned, morphed, furnished, layered(), draco(), meshopt()].into_iter().chain(painted).collect()
}
