//! The expressions of `VRMC_vrm`, as changes to the rig's pointers.

use std::cell::RefCell;

use super::pointers::{self, Handles, PointerRange};
use crate::import::Model;
use crate::import::file::document::Document;
use crate::import::file::fields::{ANY, Fields, UNIT};
use crate::import::materials::mtoon;
use crate::scene::Slot;
use crate::scene::animation::expressions::{Change, Expression, Muting};

/// The presets that a host drives by itself, by the key with which another expression mutes them.
const GROUPS: [(&str, &[&str]); 3] = [
    ("overrideMouth", &["aa", "ih", "ou", "ee", "oh"]),
    ("overrideBlink", &["blink", "blinkLeft", "blinkRight"]),
    ("overrideLookAt", &["lookUp", "lookDown", "lookLeft", "lookRight"]),
];

const COLORS: [(&str, &str); 6] = [
    ("color", "baseColorFactor"),
    ("emissionColor", "emissiveFactor"),
    ("shadeColor", "shadeColorFactor"),
    ("matcapColor", "matcapFactor"),
    ("rimColor", "parametricRimColorFactor"),
    ("outlineColor", "outlineColorFactor"),
];

const CORE_MAPS: [&str; 5] = [
    "pbrMetallicRoughness/baseColorTexture",
    "pbrMetallicRoughness/metallicRoughnessTexture",
    "normalTexture",
    "occlusionTexture",
    "emissiveTexture",
];

fn listed<'a>(document: &'a Document, warnings: &'a RefCell<Vec<String>>) -> Vec<(&'a str, Fields<'a>)> {
    let json = Fields::new(&document.extensions.vrm["expressions"], "expressions".into(), warnings);
    ["preset", "custom"].into_iter().flat_map(|list| json.members(list)).collect()
}

/// The file's nodes that expressions morph, which need one in the rig.
pub(super) fn morphed_nodes(document: &Document) -> Vec<usize> {
    // Dropped, since `read` reports them.
    let warnings = RefCell::default();
    let binds = listed(document, &warnings).into_iter().flat_map(|(_, json)| json.list("morphTargetBinds"));
    binds.filter_map(|bind| bind.index("node")).filter(|node| *node < document.nodes.len()).collect()
}

pub(super) fn read(document: &Document, handles: &mut Handles, model: &mut Model) {
    let warnings = RefCell::default();
    for (name, json) in listed(document, &warnings) {
        let mut reader = Reader { document, handles, model, changes: Vec::new() };
        json.list("morphTargetBinds").iter().for_each(|bind| reader.morph(bind));
        json.list("materialColorBinds").iter().for_each(|bind| reader.color(bind));
        json.list("textureTransformBinds").iter().for_each(|bind| reader.transform(bind));
        let changes = reader.changes;
        let group = GROUPS.iter().position(|(_, names)| names.contains(&name));
        let mutes = std::array::from_fn(|other| match json.text(GROUPS[other].0) {
            "block" if group != Some(other) => Muting::Block,
            "blend" if group != Some(other) => Muting::Blend,
            _ => Muting::None,
        });
        let (name, alias, is_binary) = (name.into(), json.text("name").into(), json.flag("isBinary"));
        model.rig.expressions.push(Expression { name, alias, is_binary, group, mutes, changes });
    }
    model.warnings.extend(warnings.into_inner());
}

struct Reader<'a> {
    document: &'a Document,
    handles: &'a mut Handles,
    model: &'a mut Model,
    changes: Vec<Change>,
}

impl Reader<'_> {
    fn morph(&mut self, bind: &Fields) {
        let range = bind.index("node").zip(bind.index("index")).and_then(|(node, target)| {
            self.handles.nodes.get(&node)?;
            self.handles.node(self.document, node, &format!("weights/{target}"))
        });
        match range {
            Some(range) => self.add(range, &[bind.number("weight", 0.0, UNIT)]),
            None => bind.warn("index", "is no morph target of its node, and the bind is ignored"),
        }
    }

    fn color(&mut self, bind: &Fields) {
        let Some((_, path)) = COLORS.iter().find(|(kind, _)| *kind == bind.text("type")) else {
            return bind.warn("type", "is no color of a material, and the bind is ignored");
        };
        if let Some(material) = self.material(bind) {
            self.add_to_material(material, path, &bind.numbers("targetValue", [0.0, 0.0, 0.0, 1.0], ANY));
        }
    }

    fn transform(&mut self, bind: &Fields) {
        let Some(material) = self.material(bind) else { return };
        let own = mtoon::MAPS.iter().filter(|(slot, _)| *slot != Slot::Matcap);
        let own = own.map(|(_, key)| format!("extensions/VRMC_materials_mtoon/{key}"));
        for map in CORE_MAPS.map(String::from).into_iter().chain(own) {
            for (key, default) in [("offset", 0.0), ("scale", 1.0)] {
                let path = format!("{map}{}{key}", pointers::MAP_TRANSFORM);
                self.add_to_material(material, &path, &bind.numbers(key, [default; 2], ANY));
            }
        }
    }

    fn material(&self, bind: &Fields) -> Option<usize> {
        let index = bind.index("material").filter(|index| *index < self.document.materials.len());
        if index.is_none() {
            bind.warn("material", "is not one of the file's, and the bind is ignored");
        }
        index
    }

    /// Nothing is added for a material that the scene does not use, or that lacks what the path names.
    fn add_to_material(&mut self, material: usize, path: &str, target: &[f32]) {
        let id = self.handles.materials.get(&material);
        let ranges =
            id.and_then(|id| pointers::material(&self.document.materials[material], *id, self.model, path));
        ranges.into_iter().flatten().for_each(|range| self.add(range, target));
    }

    fn add(&mut self, (pointer, numbers): PointerRange, target: &[f32]) {
        let amounts: Vec<_> =
            numbers.zip(target).map(|(number, target)| (number, target - pointer.rest[number])).collect();
        let pointer = self.handles.pointer_index(pointer, &mut self.model.rig);
        self.changes.extend(amounts.into_iter().map(|(number, amount)| Change { pointer, number, amount }));
    }
}
