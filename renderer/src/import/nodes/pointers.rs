//! An animation channel's target: a node, or through `KHR_animation_pointer` nearly anything.

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::import::Model;
use crate::import::error::{Result, malformed};
use crate::import::file::document::{Document, Target};
use crate::import::file::fields::Fields;
use crate::import::materials;
use crate::scene::animation::pointers::{FACTORS, Pointed, Pointer};
use crate::scene::{LightId, MaterialId, Rig, Shading};

pub const VISIBLE: &str = "extensions/KHR_node_visibility/visible";
pub const MAP_TRANSFORM: &str = "/extensions/KHR_texture_transform/";

/// What the file's objects became, by their indices. What the scene does not use is missing.
#[derive(Default)]
pub struct Handles {
    pub nodes: FxHashMap<usize, usize>,
    pub materials: FxHashMap<usize, MaterialId>,
    pub lights: FxHashMap<usize, Vec<LightId>>,
    pub cameras: FxHashMap<usize, Vec<usize>>,
    /// Indices into the rig's pointers.
    pub pointers: FxHashMap<Pointed, usize>,
}

/// One of the rig's pointers, and which of its numbers a channel drives.
pub type PointerRange = (Pointer, std::ops::Range<usize>);

impl Target {
    /// The file's list, an index into it, and the path from there.
    pub fn address(&self) -> Option<(&str, usize, &str)> {
        let Some(pointer) = self.extensions["KHR_animation_pointer"]["pointer"].as_str() else {
            return Some(("nodes", self.node?, &self.path));
        };
        let pointer = pointer.strip_prefix("/extensions/KHR_lights_punctual").unwrap_or(pointer);
        let (list, rest) = pointer.strip_prefix('/')?.split_once('/')?;
        let (index, path) = rest.split_once('/')?;
        Some((list, index.parse().ok()?, path))
    }

    /// The nodes that it drives. A mesh's weights are those of the nodes that have none of their own.
    pub fn nodes(&self, document: &Document) -> Vec<usize> {
        match self.address() {
            Some(("nodes", node, _)) => vec![node],
            Some(("meshes", mesh, path)) if path.starts_with("weights") => (0..document.nodes.len())
                .filter(|node| document.nodes[*node].weights.is_empty())
                .filter(|node| document.nodes[*node].mesh.is_some_and(|it| it as usize == mesh))
                .collect(),
            _ => Vec::new(),
        }
    }
}

impl Handles {
    /// A pointer's index in the rig, to which it is added if it is new.
    pub fn pointer_index(&mut self, pointer: Pointer, rig: &mut Rig) -> usize {
        *self.pointers.entry(pointer.target).or_insert_with(|| {
            rig.pointers.push(pointer);
            rig.pointers.len() - 1
        })
    }

    /// `None` for a whole translation, rotation, scale or list of weights, which need no pointer.
    pub fn resolve(
        &self,
        document: &Document,
        model: &Model,
        target: &Target,
    ) -> Result<Option<Vec<PointerRange>>> {
        let named = &target.extensions["KHR_animation_pointer"]["pointer"];
        let unknown = || malformed(format!("the pointer {named} leads to nothing that can be animated"));
        let (list, index, path) = target.address().ok_or_else(unknown)?;
        let ranges = match list {
            "nodes" | "meshes" if !path.contains('/') => return Ok(None),
            "nodes" | "meshes" => {
                target.nodes(document).into_iter().map(|it| self.node(document, it, path)).collect()
            }
            "materials" => document.materials.get(index).and_then(|json| match self.materials.get(&index) {
                Some(id) => material(json, *id, model, path),
                None => Some(Vec::new()),
            }),
            "lights" => {
                self.lights.get(&index).into_iter().flatten().map(|id| light(*id, model, path)).collect()
            }
            "cameras" => lens(self.cameras.get(&index).map_or(&[], Vec::as_slice), model, path),
            _ => None,
        };
        ranges.map(Some).ok_or_else(unknown)
    }

    pub fn node(&self, document: &Document, index: usize, path: &str) -> Option<PointerRange> {
        let (json, node) = (&document.nodes[index], self.nodes[&index]);
        if path == VISIBLE {
            return Some((
                Pointer { target: Pointed::Visibility(node), rest: vec![(!json.hides()).into()] },
                0..1,
            ));
        }
        let target: usize = path.strip_prefix("weights/")?.parse().ok()?;
        let primitives = &document.meshes.get(json.mesh? as usize)?.primitives;
        let exists = primitives.iter().any(|primitive| target < primitive.targets.len());
        exists.then(|| (Pointer { target: Pointed::Weight(node, target), rest: vec![0.0] }, 0..1))
    }
}

pub fn material(json: &Value, id: MaterialId, model: &Model, path: &str) -> Option<Vec<PointerRange>> {
    // Dropped, since reading the material has reported them.
    let warnings = Default::default();
    let fields = |json| Fields::new(json, String::new(), &warnings);
    let mut material = model.scene.material(id).ok()?.clone();
    let (target, rest, numbers) = if let Some((map, part)) = path.split_once(MAP_TRANSFORM) {
        let numbers =
            [("offset", 0..2), ("rotation", 2..3), ("scale", 3..5)].into_iter().find(|it| it.0 == part)?.1;
        let rest = materials::map_transform(&fields(json.pointer(&format!("/{map}"))?));
        (Pointed::MapTransform(id, materials::slot_of(map.rsplit('/').next()?)?), rest.to_vec(), numbers)
    } else if path == "emissiveFactor" || path.ends_with("/emissiveStrength") {
        if material.shading == Shading::Unlit {
            return Some(Vec::new());
        }
        let rest = materials::emission(&fields(json)).to_array().to_vec();
        (Pointed::Emission(id), rest, if path == "emissiveFactor" { 0..3 } else { 3..4 })
    } else {
        let is_end =
            |name| path.strip_suffix(name).is_some_and(|start| start.is_empty() || start.ends_with('/'));
        let row = FACTORS.iter().position(|(name, ..)| is_end(*name))?;
        let rest = FACTORS[row].2(&mut material).to_vec();
        let numbers = 0..rest.len();
        (Pointed::Factor(id, row), rest, numbers)
    };
    Some(if rest.is_empty() { Vec::new() } else { vec![(Pointer { target, rest }, numbers)] })
}

fn light(id: LightId, model: &Model, path: &str) -> Option<PointerRange> {
    let numbers = match path {
        "color" => 0..3,
        "intensity" => 3..4,
        "range" => 4..5,
        "spot/innerConeAngle" => 5..6,
        "spot/outerConeAngle" => 6..7,
        _ => return None,
    };
    Some((Pointer { target: Pointed::Light(id), rest: model.scene.light(id).ok()?.numbers() }, numbers))
}

fn lens(cameras: &[usize], model: &Model, path: &str) -> Option<Vec<PointerRange>> {
    let numbers = match path.split_once('/')?.1 {
        "yfov" | "ymag" => 0..1,
        "znear" => 1..2,
        // A camera sees to infinity, at the picture's own aspect.
        "zfar" | "xmag" | "aspectRatio" => return Some(Vec::new()),
        _ => return None,
    };
    let pointer =
        |index: usize| Pointer { target: Pointed::Lens(index), rest: model.rig.cameras[index].numbers() };
    Some(cameras.iter().map(|index| (pointer(*index), numbers.clone())).collect())
}
