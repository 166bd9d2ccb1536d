//! The whole import, in order: parse, choose, decode in parallel, place.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::data::Data;
use super::error::{Result, item, printable, within};
use super::file::fields::Fields;
use super::geometry::{self, Recipe, Shape};
use super::images::Pictures;
use super::materials::{Draft, Reads, mtoon};
use super::nodes::{self, Part, Tree};
use super::{Model, Options, Progress, file, limits};
use crate::scene::animation::choose;
use crate::scene::{Bounds, MaterialId, Rig};

/// A damaged file can have the same fault in each of its thousands of parts.
const MAX_WARNINGS: usize = 100;

pub(super) fn model(bytes: Vec<u8>, folder: Option<&Path>, options: &Options) -> Result<Model> {
    let mut model = Model::default();
    let (mut document, binary) = {
        let _zone = crate::profile::zone("parse glTF");
        file::open(bytes, &mut model.warnings)?
    };
    super::vrm0::migrate(&mut document, &mut model.warnings);
    nodes::show_bare_meshes(&mut document);
    model.scene_names = document.scenes.iter().map(|scene| scene.name.clone()).collect();
    model.variant_names = document.extensions.variants.variants.iter().map(|v| v.name.clone()).collect();
    let chosen = |kind, choice: &Option<String>, names: &[String]| {
        choice.as_ref().map(|choice| choose(kind, choice, names.iter().map(String::as_str))).transpose()
    };
    let tree = Tree::new(&document, chosen("scene", &options.scene, &model.scene_names)?)?;
    let variant = chosen("variant", &options.variant, &model.variant_names)?;

    let data = Data::new(&document, binary, folder);
    let (parts, materials) =
        Plan::new(&data, &tree, variant, &mut model)?.build(&data, options, &mut model)?;
    let _zone = crate::profile::zone("place nodes");
    nodes::place(&data, &tree, &parts, materials, options.all_nodes, &mut model)?;
    super::shells::let_light_through(&mut model.scene);

    let scene = &model.scene;
    let sized =
        scene.instances().filter(|(_, it)| scene.meshes[it.mesh].survives(it.transform.matrix3.as_dmat3()));
    let bounds =
        sized.map(|(id, it)| scene.world_bounds(id.slot(), it)).fold(Bounds::of([Vec3::ZERO]), Bounds::union);
    let extent = bounds.min.abs().max(bounds.max.abs()).max_element();
    model.rig.needs_f64 = model.origin != DVec3::ZERO || has_far_nodes(&model.rig, extent);
    if model.scene.instances().next().is_none() {
        model.warnings.push("the scene has nothing to draw".into());
    } else {
        limits::EXTENT.check(extent as u64)?;
    }
    let mut seen = FxHashSet::default();
    model.warnings =
        model.warnings.iter().filter(|text| seen.insert(*text)).map(|text| printable(text)).collect();
    if let Some(more @ 2..) = model.warnings.len().checked_sub(MAX_WARNINGS) {
        model.warnings.truncate(MAX_WARNINGS);
        model.warnings.push(format!("and {more} more warnings"));
    }
    Ok(model)
}

/// Whether a node lies far beyond the scene's `extent`. A map's export may move its root far one way, and its parts as
/// far back.
fn has_far_nodes(rig: &Rig, extent: f32) -> bool {
    (rig.nodes.iter())
        .flat_map(|node| [node.base.translation, node.base.transform_vector3(node.translation)])
        .any(|translation| translation.length() > geometry::FAR * f64::from(extent))
}

/// What the chosen scene uses. Nothing else is read.
#[derive(Default)]
struct Plan<'a> {
    /// By the file's index; `None` is glTF's default material.
    drafts: BTreeMap<Option<usize>, Draft>,
    recipes: Vec<MeshJob<'a>>,
    /// For each primitive: its mesh in the file, its recipe and its material.
    uses: Vec<(usize, usize, Option<usize>)>,
}

struct MeshJob<'a> {
    recipe: Recipe<'a>,
    /// The first of the file's meshes that uses it.
    owner: usize,
    /// That primitive's JSON path, for messages.
    place: String,
    reads: Reads,
}

/// The parts of each of the file's meshes, and its materials.
type Built = (Vec<Vec<Part>>, FxHashMap<usize, MaterialId>);

impl<'a> Plan<'a> {
    fn new(data: &Data<'a>, tree: &Tree, variant: Option<usize>, model: &mut Model) -> Result<Self> {
        let (document, warnings) = (data.document, RefCell::<Vec<String>>::default());
        let (mut plan, mut known) = (Self::default(), FxHashMap::default());
        let skinned: FxHashSet<_> =
            document.nodes.iter().filter_map(|node| node.skin.and(node.mesh)).collect();
        for mesh in tree.shown_meshes()? {
            for (index, primitive) in document.meshes[mesh].primitives.iter().enumerate() {
                let place = format!("meshes[{mesh}].primitives[{index}]");
                let mut mappings = primitive.extensions.variants.mappings.iter();
                let mapping = variant.and_then(|variant| mappings.find(|m| m.variants.contains(&variant)));
                let material = mapping.map(|mapping| mapping.material).or(primitive.material);
                let json = material.map(|index| item("materials", &document.materials, index)).transpose();
                let json = json.map_err(|error| error.at(&place))?.zip(material);
                let read =
                    |(json, index)| Draft::read(&Fields::new(json, format!("materials[{index}]"), &warnings));
                let draft = plan.drafts.entry(material).or_insert_with(|| json.map(read).unwrap_or_default());
                for texture in draft.textures() {
                    within("materials", material.unwrap_or(0), || {
                        item("textures", &document.textures, texture)
                    })?;
                }
                warnings.borrow_mut().extend(
                    draft
                        .missing_from(&primitive.attributes)
                        .map(|name| format!("{place}: it has no {name}, which its material reads")),
                );
                let needs = draft.needs();
                let recipe = *known.entry(Recipe::new(primitive, needs)).or_insert_with(|| {
                    plan.recipes.push(MeshJob {
                        recipe: Recipe::new(primitive, needs),
                        owner: mesh,
                        place,
                        reads: Reads::default(),
                    });
                    plan.recipes.len() - 1
                });
                let reads = &mut plan.recipes[recipe].reads;
                draft.note_reads(reads);
                reads.joints |= skinned.contains(&(mesh as u32));
                plan.uses.push((mesh, recipe, material));
            }
        }
        mtoon::drop_idle_queues(plan.drafts.values_mut());
        model.warnings.extend(warnings.into_inner());
        geometry::check_size(plan.recipes.iter().map(|job| &job.recipe), data)?;
        Ok(plan)
    }

    /// Fills the scene with meshes, textures and materials.
    fn build(self, data: &Data, options: &Options, model: &mut Model) -> Result<Built> {
        let mut pictures = Pictures::plan(data.document, self.drafts.values().flat_map(Draft::textures))?;
        let (done, total) = (AtomicUsize::new(0), self.recipes.len() + pictures.pending().len());
        let tick = || {
            let done = (done.fetch_add(1, Ordering::Relaxed) + 1).min(total);
            options.progress.iter().for_each(|report| report(Progress { done, total }));
        };
        let shape = |MeshJob { recipe, place, reads, .. }: &MeshJob| {
            let _zone = crate::profile::zone("build mesh");
            recipe.build(*reads, data, &options.preparation).map_err(|e| e.at(place)).inspect(|_| tick())
        };
        // Every outcome is kept, so that the error reported is the first in the file and not the fastest.
        let shapes = || self.recipes.par_iter().map(shape).collect::<Vec<_>>();
        let (decoded, shapes) = rayon::join(|| pictures.decode(data, options, &tick), shapes);
        let mut shapes = shapes.into_iter().collect::<Result<Vec<_>>>()?;
        decoded?;
        geometry::weld(&mut shapes, self.recipes.iter().map(|job| job.owner));

        let Model { scene, warnings, .. } = model;
        let textures = pictures.add_to(scene, warnings);
        let mut materials = FxHashMap::default();
        for (index, draft) in self.drafts {
            let mut material = draft.finish(data.document, &textures)?;
            if let Some(index) = index.filter(|_| material.name.is_empty()) {
                material.name = index.to_string();
            }
            materials.insert(index, scene.add_material(material)?);
        }
        // Many exporters name only nodes.
        let named_nodes = data.document.nodes.iter().rev().filter(|node| !node.name.is_empty());
        let node_names: FxHashMap<_, _> =
            named_nodes.filter_map(|node| Some((node.mesh? as usize, &*node.name))).collect();
        let mut meshes = Vec::new();
        for (Shape { mesh, offset, morphs, warnings: more }, MeshJob { place, owner, .. }) in
            shapes.into_iter().zip(&self.recipes)
        {
            warnings.extend(more.iter().map(|warning| format!("{place}: {warning}")));
            let own_name = data.document.meshes[*owner].name.as_str().filter(|name| !name.is_empty());
            let mesh = mesh.named(own_name.or(node_names.get(owner).copied()).unwrap_or(place));
            meshes.push((!mesh.bounds().is_empty()).then(|| (scene.add_mesh(mesh), offset, morphs)));
        }
        let mut parts = vec![Vec::new(); data.document.meshes.len()];
        for (owner, recipe, material) in self.uses {
            let material = materials[&material];
            parts[owner].extend(meshes[recipe].map(|(mesh, offset, morphs)| Part {
                mesh,
                material,
                offset,
                morphs,
            }));
        }
        Ok((parts, materials.into_iter().filter_map(|(index, id)| Some((index?, id))).collect()))
    }
}

#[cfg(test)]
mod tests {
    use base64::{Engine, engine::general_purpose::STANDARD};
    use serde_json::json;

    use super::*;
    use crate::scene::animation::Playback;

    /// A triangle 0.25 from the origin, under an animated root that lies `distance` away.
    fn moved_there_and_back(distance: f64) -> Model {
        // The corners, then a key's time and its scale.
        let numbers = [0f32, 0., 0., 1., 0., 0., 0., 1., 0., 0., 1., 1., 1.];
        let bytes: Vec<u8> = numbers.into_iter().flat_map(f32::to_le_bytes).collect();
        let uri = format!("data:application/octet-stream;base64,{}", STANDARD.encode(bytes));
        let accessor = |offset: u32, count: u32, kind: &str| {
            json!({
                "bufferView": 0, "byteOffset": offset, "count": count, "type": kind, "componentType": 5126,
            })
        };
        let file = json!({
            "asset": {"version": "2.0"},
            "buffers": [{"byteLength": 52, "uri": uri}],
            "bufferViews": [{"buffer": 0, "byteLength": 52}],
            "accessors": [accessor(0, 3, "VEC3"), accessor(36, 1, "SCALAR"), accessor(40, 1, "VEC3")],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "nodes": [
                {"translation": [distance, 0, 0], "children": [1]},
                {"translation": [0.25 - distance, 0, 0], "mesh": 0},
            ],
            "animations": [{
                "samplers": [{"input": 1, "output": 2}],
                "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}],
            }],
        });
        model(file.to_string().into_bytes(), None, &Options::default()).unwrap()
    }

    #[test]
    fn a_playback_keeps_what_is_left_when_large_translations_cancel() {
        for (distance, needs_f64) in [(8.0, false), (1e8, true)] {
            let mut model = moved_there_and_back(distance);
            assert_eq!((model.origin, model.rig.needs_f64), (DVec3::ZERO, needs_f64));
            Playback::new(&model.rig, 0).unwrap().pose(&mut model.scene).unwrap();
            let (_, instance) = model.scene.instances().next().unwrap();
            assert_eq!(instance.transform.translation.x, 0.25);
        }
    }
}
