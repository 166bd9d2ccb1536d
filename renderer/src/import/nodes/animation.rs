//! Skins and animations, and the nodes that they reach.

use glam::{Affine3A, DAffine3, DVec3, Mat4};
use rustc_hash::FxHashMap;

use super::Tree;
use super::pointers::Handles;
use crate::import::Model;
use crate::import::data::Data;
use crate::import::error::{ErrorKind, Result, item, malformed, within};
use crate::import::file::document::{self, Document};
use crate::scene::animation::pointers::PointerChannel;
use crate::scene::animation::{Channel, Clip, Interpolation, Node, Property, Skin};

/// Why a node of the file needs one in the rig.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A joint, the holder of a skinned mesh or of an expression, or any node if all are kept.
    Still,
    Animated,
}

pub(super) fn roles(document: &Document, tree: &Tree) -> Result<FxHashMap<usize, Role>> {
    let mut roles = FxHashMap::default();
    for (index, skin) in document.skins.iter().enumerate() {
        for joint in skin.joints.iter().map(|joint| joint.value()) {
            within("skins", index, || item("nodes", &document.nodes, joint))?;
            roles.insert(joint, Role::Still);
        }
    }
    let skinned =
        (0..document.nodes.len()).filter(|&node| tree.shown[node] && document.nodes[node].skin.is_some());
    roles.extend(skinned.chain(super::expressions::morphed_nodes(document)).map(|node| (node, Role::Still)));
    for (index, animation) in document.animations.iter().enumerate() {
        for node in animation.channels.iter().flat_map(|channel| channel.target.nodes(document)) {
            within("animations", index, || item("nodes", &document.nodes, node))?;
            roles.insert(node, Role::Animated);
        }
    }
    Ok(roles)
}

/// The rig's node for one of the file's, which lies at `base` from the rig's node `parent`.
pub(super) fn node(json: &document::Node, role: Role, parent: Option<usize>, base: DAffine3) -> Node {
    let mut node = Node { name: json.name.to_string(), base, ..Node::new(parent, glam::Vec3::ZERO) };
    let (scale, rotation, translation) = match json.stated_matrix() {
        None => json.stated_parts(),
        // glTF forbids animating a node that has a matrix, but tools write it.
        Some(_) if role == Role::Animated && json.local().matrix3.determinant().is_normal() => {
            json.local().to_scale_rotation_translation()
        }
        Some(_) => return Node { base: base * json.local(), ..node },
    };
    (node.scale, node.rotation, node.translation) = (scale.as_vec3(), rotation.as_quat(), translation);
    node
}

/// Exporters write a non-finite inverse bind matrix for a joint of scale zero. `bounds.rs` has refused any in use.
pub(super) fn skin(data: &Data, index: usize, rigged: &FxHashMap<usize, usize>) -> Result<Skin> {
    let nodes = data.document.skins[index].joints.iter().map(|joint| rigged[&joint.value()]);
    let repaired = |matrix: Affine3A| if matrix.is_finite() { matrix } else { Affine3A::IDENTITY };
    Ok(Skin { joints: nodes.zip(inverse_binds(data, index)?.into_iter().map(repaired)).collect() })
}

pub(super) fn inverse_binds(data: &Data, skin: usize) -> Result<Vec<Affine3A>> {
    let json = &data.document.skins[skin];
    let Some(accessor) = json.inverse_bind_matrices else {
        return Ok(vec![Affine3A::IDENTITY; json.joints.len()]);
    };
    let matrices: Vec<[f32; 16]> = (data.accessor_prefix(accessor.value(), json.joints.len()))
        .and_then(|accessor| accessor.vectors::<16, _>(None))
        .map_err(|error| error.at(format_args!("skins[{skin}].inverseBindMatrices")))?;
    Ok(matrices.iter().map(|matrix| Affine3A::from_mat4(Mat4::from_cols_array(matrix))).collect())
}

/// A channel whose keys make no sense is left out with a warning, since the model is whole without it.
pub(super) fn clip(data: &Data, index: usize, handles: &mut Handles, model: &mut Model) -> Result<Clip> {
    let json = &data.document.animations[index];
    let mut clip = Clip::new(&json.name, Vec::new());
    for (number, document::Channel { sampler, target }) in json.channels.iter().enumerate() {
        let place = format!("animations[{index}].channels[{number}]");
        // The target is an unknown extension's, which has had its own warning.
        if target.node.is_none() && target.path != "pointer" {
            continue;
        }
        let keys = item("samplers", &json.samplers, *sampler).map_err(|error| error.at(&place))?;
        match add_channel(&mut clip, data, target, keys, handles, model) {
            Err(error) if error.kind == ErrorKind::Malformed => {
                model.warnings.push(format!("{}; it is left out", error.at(place)))
            }
            outcome => outcome.map_err(|error| error.at(place))?,
        }
    }
    Ok(clip)
}

fn add_channel(
    clip: &mut Clip,
    data: &Data,
    target: &document::Target,
    keys: &document::Keys,
    handles: &mut Handles,
    model: &mut Model,
) -> Result<()> {
    let Some(ranges) = handles.resolve(data.document, model, target)? else {
        let path = target.address().map_or("", |(.., path)| path);
        let property = match path.to_ascii_lowercase().as_str() {
            "translation" => Property::Translation,
            "rotation" => Property::Rotation,
            "scale" => Property::Scale,
            "weights" => Property::Weights,
            _ => return Err(malformed(format!("a node has no {path:?} to animate"))),
        };
        let is_normalized = matches!(property, Property::Rotation | Property::Weights);
        for node in target.nodes(data.document) {
            clip.channels.push(channel(data, handles.nodes[&node], property, keys, is_normalized)?);
        }
        return Ok(());
    };
    for (pointer, numbers) in ranges {
        let index = handles.pointer_index(pointer, &mut model.rig);
        let keys = channel(data, index, Property::Weights, keys, false)?;
        if keys.width != numbers.len() {
            return Err(malformed(format!(
                "a key has {} numbers, where {} are needed",
                keys.width,
                numbers.len()
            )));
        }
        clip.pointer_channels.push(PointerChannel { first: numbers.start, keys });
    }
    Ok(())
}

fn channel(
    data: &Data,
    node: usize,
    property: Property,
    keys: &document::Keys,
    is_normalized: bool,
) -> Result<Channel> {
    let interpolation = keys.interpolation.as_deref().unwrap_or("LINEAR");
    let interpolation = match interpolation.to_ascii_uppercase().as_str() {
        "STEP" => Interpolation::Step,
        "LINEAR" => Interpolation::Linear,
        "CUBICSPLINE" => Interpolation::Cubic,
        _ => return Err(malformed(format!("there is no interpolation {interpolation:?}"))),
    };
    let numbers = |accessor: usize, is_normalized: bool| {
        let accessor = data.accessor(accessor)?.normalized(is_normalized);
        data.budget.spend((accessor.count * accessor.width * 4) as u64).map(|()| accessor.numbers())
    };
    Ok(Channel::new(
        node,
        property,
        interpolation,
        numbers(keys.input, false)?,
        numbers(keys.output, is_normalized)?,
    )?)
}

/// By the file's node, where the first animation starts it.
pub(super) fn first_translations(data: &Data) -> FxHashMap<usize, DVec3> {
    let Some(json) = data.document.animations.first() else { return FxHashMap::default() };
    let start = |document::Channel { sampler, target }: &document::Channel| {
        let ("nodes", node, "translation") = target.address()? else { return None };
        let keys = channel(data, node, Property::Translation, json.samplers.get(*sampler)?, false).ok()?;
        Some((node, keys.sample_precisely(0.0)))
    };
    json.channels.iter().filter_map(start).collect()
}
