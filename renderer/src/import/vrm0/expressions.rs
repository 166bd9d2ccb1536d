//! Blend shape groups, as the expressions of `VRMC_vrm`.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::{flipped_offset, linear};
use crate::import::file::{
    document::Document,
    fields::{ANY, Fields},
};

const PRESETS: [(&str, &str); 17] = [
    ("neutral", "neutral"),
    ("joy", "happy"),
    ("angry", "angry"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("blink", "blink"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
];

const COLORS: [(&str, &str); 5] = [
    ("_Color", "color"),
    ("_EmissionColor", "emissionColor"),
    ("_ShadeColor", "shadeColor"),
    ("_RimColor", "rimColor"),
    ("_OutlineColor", "outlineColor"),
];

pub(super) fn migrate(master: &Fields, document: &Document) -> Value {
    // A bind names a mesh and a material's name, where VRM 1.0 has a node and an index. The first that fits wins.
    let nodes: FxHashMap<_, _> = document
        .nodes
        .iter()
        .enumerate()
        .rev()
        .filter_map(|(index, it)| Some((it.mesh? as usize, index)))
        .collect();
    let materials: FxHashMap<_, _> = document
        .materials
        .iter()
        .enumerate()
        .rev()
        .filter_map(|(index, it)| Some((it["name"].as_str()?, index)))
        .collect();

    let mut expressions = json!({"preset": {}, "custom": {}});
    for group in master.list("blendShapeGroups") {
        let (name, preset) = (group.text("name"), group.text("presetName"));
        let preset = PRESETS.iter().find(|(old, _)| old.eq_ignore_ascii_case(preset)).map(|(_, new)| *new);
        let (list, key) = preset
            .filter(|new| expressions["preset"][new].is_null())
            .map_or(("custom", name), |new| ("preset", new));
        let mut expression = json!({"name": name, "isBinary": group.flag("isBinary")});
        expression["morphTargetBinds"] =
            group.list("binds").iter().filter_map(|bind| morph_bind(bind, &nodes)).collect();
        let values = group.list("materialValues");
        let (colors, transforms): (Vec<_>, Vec<_>) = values
            .iter()
            .filter_map(|value| material_bind(value, &materials))
            .partition(|bind| bind["type"].is_string());
        (expression["materialColorBinds"], expression["textureTransformBinds"]) =
            (colors.into(), transforms.into());
        expressions[list][key] = expression;
    }
    json!({"expressions": expressions})
}

fn morph_bind(bind: &Fields, nodes: &FxHashMap<usize, usize>) -> Option<Value> {
    let Some(node) = bind.index("mesh").and_then(|mesh| nodes.get(&mesh)) else {
        bind.warn("mesh", "is the mesh of no node, and the bind is ignored");
        return None;
    };
    Some(
        json!({"node": node, "index": bind.index("index"), "weight": bind.number("weight", 0.0, ANY) / 100.0}),
    )
}

fn material_bind(value: &Fields, materials: &FxHashMap<&str, usize>) -> Option<Value> {
    let Some(material) = materials.get(value.text("materialName")) else {
        value.warn("materialName", "names no material, and the bind is ignored");
        return None;
    };
    let (property, target) =
        (value.text("propertyName"), value.numbers("targetValue", [1.0, 1.0, 0.0, 0.0], ANY));
    if let Some((_, kind)) = COLORS.iter().find(|(old, _)| *old == property) {
        return Some(json!({"material": material, "type": kind, "targetValue": linear(property, target)}));
    }
    let [width, height, x, y] = target;
    let (scale, offset) = match property {
        "_MainTex_ST" => ([width, height], [x, y]),
        "_MainTex_ST_S" => ([width, 1.0], [x, 0.0]),
        "_MainTex_ST_T" => ([1.0, height], [0.0, y]),
        // Exporters repeat the main texture's for the other maps, which follow it anyway.
        _ if property.contains("_ST") => return None,
        _ => {
            value.warn("propertyName", &format!("is {property:?}, which no expression can change"));
            return None;
        }
    };
    Some(json!({"material": material, "scale": scale, "offset": flipped_offset(offset, scale)}))
}
