//! Nodes into instances, lights, cameras and the rig. Transforms are composed in f64.

mod animation;
mod bounds;
mod cameras_and_lights;
mod expressions;
mod instancing;
mod pointers;
mod tree;

use std::cell::RefCell;

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;

use super::data::Data;
use super::error::{Result, item, malformed};
use super::file::document::{Document, Node};
use super::file::fields::Fields;
use super::{Model, NamedCamera};
use crate::scene::animation::{Binding, Target};
use crate::scene::{Instance, MaterialId, MeshId, Pose};
use pointers::Handles;
pub(super) use tree::Tree;

/// One primitive of one of the file's meshes.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub mesh: MeshId,
    pub material: MaterialId,
    /// Where the mesh's origin lies in its node's space.
    pub offset: DVec3,
    pub morphs: bool,
}

/// Where a node is.
#[derive(Clone, Copy)]
struct Place {
    world: DAffine3,
    /// The rig's nearest node at or above it, and its transform from there.
    anchor: Option<(usize, DAffine3)>,
}

/// Gives a node to each mesh of a file that has meshes alone, as a library of parts does.
pub(super) fn show_bare_meshes(document: &mut Document) {
    if document.nodes.is_empty() && document.scenes.iter().all(|scene| scene.nodes.is_empty()) {
        let meshes = 0..document.meshes.len() as u32;
        document.scenes.iter_mut().for_each(|scene| scene.nodes = meshes.clone().collect());
        document.nodes = meshes.map(|mesh| Node { mesh: Some(mesh), ..Node::default() }).collect();
    }
}

pub(super) fn place(
    data: &Data,
    tree: &Tree,
    parts: &[Vec<Part>],
    materials: FxHashMap<usize, MaterialId>,
    all_nodes: bool,
    model: &mut Model,
) -> Result<()> {
    let document = data.document;
    let roles = animation::roles(document, tree)?;
    model.origin = bounds::origin(data, tree, parts, &model.scene)?;
    let top = Place { world: DAffine3::from_translation(-model.origin), anchor: None };
    let handles = Handles { materials, ..Handles::default() };
    let mut placer = Placer { data, parts, model, handles, warnings: RefCell::default() };
    let mut cameras = Vec::new();
    tree.walk(top, |index, node, parent| {
        let mut place = parent.then(node.local());
        let own = roles
            .get(&index)
            .copied()
            .or((all_nodes && tree.shown[index]).then_some(animation::Role::Still))
            .map(|role| {
                let (above, base) =
                    parent.anchor.map_or((None, parent.world), |(above, base)| (Some(above), base));
                let nodes = &mut placer.model.rig.nodes;
                nodes.push(animation::node(node, role, above, base));
                placer.handles.nodes.insert(index, nodes.len() - 1);
                place.anchor = Some((nodes.len() - 1, DAffine3::IDENTITY));
                nodes.len() - 1
            });
        if tree.shown[index] {
            placer.mesh(node, place, own)?;
            placer.light(node, place)?;
            cameras.extend(node.camera.map(|camera| (camera as usize, index, place)));
        }
        Ok(place)
    })?;
    cameras.sort_by_key(|&(camera, node, _)| (camera, node));
    for (camera, node, place) in cameras {
        placer
            .camera(camera, &document.nodes[node], place)
            .map_err(|e| e.at(format_args!("nodes[{node}]")))?;
    }
    let (warnings, mut handles) = (placer.warnings.into_inner(), placer.handles);
    model.warnings.extend(warnings);
    for skin in 0..document.skins.len() {
        model.rig.skins.push(animation::skin(data, skin, &handles.nodes)?);
    }
    for clip in 0..document.animations.len() {
        let clip = animation::clip(data, clip, &mut handles, model)?;
        model.rig.clips.push(clip);
    }
    expressions::read(document, &mut handles, model);
    Ok(model.rig.pose(&mut model.scene, None, 0.0)?)
}

impl Place {
    fn then(self, local: DAffine3) -> Self {
        Self { world: self.world * local, anchor: self.anchor.map(|(node, offset)| (node, offset * local)) }
    }
}

struct Placer<'a> {
    data: &'a Data<'a>,
    parts: &'a [Vec<Part>],
    model: &'a mut Model,
    handles: Handles,
    warnings: RefCell<Vec<String>>,
}

impl Placer<'_> {
    /// `own` is the node's own index in the rig, if it has one.
    fn mesh(&mut self, node: &Node, place: Place, own: Option<usize>) -> Result<()> {
        let Some(mesh) = node.mesh.map(|mesh| mesh as usize) else { return Ok(()) };
        let (data, parts) = (self.data, &self.parts[mesh]);
        let weights =
            if node.weights.is_empty() { &data.document.meshes[mesh].weights } else { &*node.weights };
        if let Some(own) = own {
            self.model.rig.nodes[own].weights = weights.to_vec();
        }
        instancing::for_each(data, node, |copy| {
            for part in parts {
                let place = place.then(copy * DAffine3::from_translation(part.offset));
                let skin = self.skin(node, part)?;
                let scene = &mut self.model.scene;
                let id =
                    scene.add_instance(Instance::new(part.mesh, part.material, place.world.as_affine3a()))?;
                if part.morphs && own.is_none() && weights.iter().any(|&weight| weight != 0.0) {
                    scene.set_pose(id, Pose { joints: Vec::new(), weights: weights.to_vec() })?;
                }
                let rigid =
                    if part.morphs && own.is_some() { Target::Morphed(id) } else { Target::Instance(id) };
                self.bind(place, skin.map_or(rigid, |skin| Target::Skinned(id, skin)));
            }
            Ok(())
        })
    }

    /// The node's skin, if the part has joints for it to bend.
    fn skin(&self, node: &Node, part: &Part) -> Result<Option<usize>> {
        let Some(skin) = node.skin.map(|skin| skin as usize) else { return Ok(None) };
        let needed = self.model.scene.mesh(part.mesh)?.joint_count as usize;
        let joints = item("skins", &self.data.document.skins, skin)?.joints.len();
        if needed > joints {
            let cause =
                format!("its mesh uses joint index {}, but skins[{skin}] has {joints} joints", needed - 1);
            return Err(malformed(cause));
        }
        Ok((needed > 0).then_some(skin))
    }

    fn light(&mut self, node: &Node, place: Place) -> Result<()> {
        let Some(index) = node.extensions.as_ref().and_then(|e| Some(e.punctual.as_ref()?.light)) else {
            return Ok(());
        };
        let json = item("lights", &self.data.document.extensions.punctual.lights, index)?;
        if let Some(light) =
            cameras_and_lights::light(&Fields::new(json, format!("lights[{index}]"), &self.warnings))
        {
            let id = self.model.scene.add_light(light.placed(&place.world.as_affine3a()))?;
            self.handles.lights.entry(index).or_default().push(id);
            self.bind(place, Target::Light(id));
        }
        Ok(())
    }

    fn camera(&mut self, index: usize, node: &Node, place: Place) -> Result<()> {
        let json = item("cameras", &self.data.document.cameras, index)?;
        let json = Fields::new(json, format!("cameras[{index}]"), &self.warnings);
        let camera = cameras_and_lights::camera(&json).placed(&place.world.as_affine3a());
        if !camera.position.is_finite() {
            return Err(malformed("its camera's position is not finite"));
        }
        let (name, node_name) = (json.text("name").into(), node.name.to_string());
        self.handles.cameras.entry(index).or_default().push(self.model.cameras.len());
        self.bind(place, Target::Camera(self.model.cameras.len()));
        self.model.cameras.push(NamedCamera { name, node_name, camera });
        self.model.rig.cameras.push(camera);
        Ok(())
    }

    fn bind(&mut self, place: Place, bound: Target) {
        self.model.rig.bindings.extend(place.anchor.map(|(node, offset)| Binding { node, bound, offset }));
    }
}
