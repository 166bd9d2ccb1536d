//! JSON into the document, and whether Lavis can show what it needs.

use serde::Deserialize;
use serde_json::Value;

use super::document::{Asset, Document};
use crate::import::ErrorKind;
use crate::import::error::{Result, malformed};

/// Repairing holds all of the JSON as a tree, at some twenty times its size.
const MAX_REPAIRED_BYTES: usize = 16 << 20;

const EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    #[cfg(feature = "draco")]
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    #[cfg(feature = "basis")]
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "VRM",
    "VRMC_materials_hdr_emissiveMultiplier",
    "VRMC_materials_mtoon",
    "VRMC_vrm",
    // Metadata, which changes nothing that is drawn.
    "KHR_xmp",
    "KHR_xmp_json_ld",
];

pub(super) fn document(text: &str, warnings: &mut Vec<String>) -> Result<Document> {
    let document: Document = match serde_json::from_str(text) {
        Ok(document) => document,
        Err(error) if error.is_eof() => return Err(malformed(format!("the JSON is truncated: {error}"))),
        Err(_) => repaired(text)?,
    };
    check_needs(&document.asset, &document.extensions_required)?;
    let unknown = document.extensions_used.iter().filter(|name| !EXTENSIONS.contains(&name.as_str()));
    warnings.extend(
        unknown.map(|name| format!("the optional extension {name} is not supported, and is ignored")),
    );
    Ok(document)
}

/// The slow way, which repairs what it can and otherwise finds the place of the fault.
fn repaired(text: &str) -> Result<Document> {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Needs {
        asset: Asset,
        extensions_required: Vec<String>,
    }
    // Another version or an extension may be why the rest looks wrong.
    if let Ok(needs) = serde_json::from_str::<Needs>(text) {
        check_needs(&needs.asset, &needs.extensions_required)?;
    }
    let parsed = if text.len() <= MAX_REPAIRED_BYTES {
        let mut value = serde_json::from_str(&non_numbers_as_null(text))
            .map_err(|error| malformed(format!("invalid JSON: {error}")))?;
        repair(&mut value);
        serde_path_to_error::deserialize(value)
    } else {
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text))
    };
    parsed.map_err(|error| {
        let cause = crate::json::in_plain_words(error.inner())
            .replace("invalid type: null", "invalid type: null, NaN or Infinity");
        malformed(cause).at(error.path())
    })
}

/// JSON has no NaN or Infinity, but Python writes them, mostly into bounds that are not needed.
fn non_numbers_as_null(text: &str) -> String {
    let (mut in_string, mut repaired) = (false, String::with_capacity(text.len()));
    for piece in text.split_inclusive('"') {
        if in_string {
            repaired += piece;
        } else {
            repaired +=
                &piece.replace("-Infinity", "null").replace("Infinity", "null").replace("NaN", "null");
        }
        let backslashes = piece.bytes().rev().skip(1).take_while(|&byte| byte == b'\\').count();
        in_string ^= backslashes % 2 == 0;
    }
    repaired
}

/// Drops nulls, and turns 3.0 into 3, which glTF allows for any integer. The parser bounds the depth.
fn repair(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(repair),
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(repair);
        }
        _ => {
            if let Some(whole) = value.as_f64().filter(|&number| number == f64::from(number as u32)) {
                *value = (whole as u32).into();
            }
        }
    }
}

fn check_needs(asset: &Asset, required: &[String]) -> Result<()> {
    let refuse = |place: &str, cause: String| Err(ErrorKind::Unsupported.because(cause).at(place));
    let text =
        |version: &Value| version.as_str().map_or_else(|| version.to_string(), |text| text.trim().into());
    let (version, min_version) = (text(&asset.version), text(&asset.min_version));
    if asset.version.is_null() {
        return Err(malformed("not a glTF file: its JSON has no asset.version"));
    }
    if version.split('.').next() != Some("2") {
        return refuse("asset.version", format!("it is glTF {version}, and only glTF 2 is read"));
    }
    if !asset.min_version.is_null() && min_version.parse::<f32>() != Ok(2.0) {
        return refuse("asset.minVersion", format!("it needs glTF {min_version}, and only 2.0 is read"));
    }
    let lacking: Vec<_> =
        required.iter().map(String::as_str).filter(|name| !EXTENSIONS.contains(name)).collect();
    if !lacking.is_empty() {
        return refuse(
            "extensionsRequired",
            format!("it needs {}, which is not supported", lacking.join(" and ")),
        );
    }
    Ok(())
}
