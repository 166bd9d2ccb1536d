//! Clips, and the nodes, skins and bindings through which they move a scene.

mod animator;
mod clip;
pub(crate) mod expressions;
mod packed_clip;
mod parts;
mod playback;
pub(crate) mod pointers;
pub(crate) mod skeleton;

use glam::{Affine3A, DAffine3, DVec3, Quat, Vec3, Vec3A};

use super::{Camera, Light, Mesh, Pose, Scene, SceneError};
pub use animator::{Animator, ClipId, ExpressionId, JointMask, Layer, NodeId, Override, Track};
pub use clip::{Channel, Clip, Interpolation, Property};
use expressions::{Change, Expression};
pub use parts::{Binding, Node, Skin, Target};
pub use playback::Playback;
use pointers::{Pointed, Pointer};

/// The moving parts of a scene. What never moves needs no node.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias("skeleton", "scene graph"))]
pub struct Rig {
    /// Parents before their children.
    pub nodes: Vec<Node>,
    /// The skeletons of skinned instances.
    pub skins: Vec<Skin>,
    /// What follows the nodes.
    pub bindings: Vec<Binding>,
    /// The animations.
    pub clips: Vec<Clip>,
    /// Cameras at rest, which a binding can move.
    pub cameras: Vec<Camera>,
    pub(crate) pointers: Vec<Pointer>,
    pub(crate) expressions: Vec<Expression>,
    /// By the expression's index.
    expression_weights: std::collections::BTreeMap<usize, f32>,
    /// Set by the importer if large translations cancel, so that `f32` would lose the model's detail.
    pub(crate) needs_f64: bool,
}

/// A node at one time.
struct Posed {
    world: DAffine3,
    weights: Vec<f32>,
    /// `None` if no clip ever hides it, which leaves that to the host.
    visible: Option<bool>,
}

/// A node's transform from its base.
struct Local {
    scale: Vec3,
    rotation: Quat,
    translation: DVec3,
}

impl Local {
    fn at_rest(&Node { scale, rotation, translation, .. }: &Node) -> Self {
        Self { scale, rotation, translation }
    }

    fn follow(&mut self, channel: &Channel, seconds: f32) {
        match channel.property {
            Property::Translation => self.translation = channel.sample_precisely(seconds),
            Property::Rotation => self.rotation = channel.sample_rotation(seconds),
            Property::Scale => self.scale = channel.sample_precisely(seconds).as_vec3(),
            Property::Weights => {}
        }
    }

    fn transform(&self, node: &Node) -> DAffine3 {
        node.base
            * DAffine3::from_scale_rotation_translation(
                self.scale.into(),
                self.rotation.as_dquat().normalize(),
                self.translation,
            )
    }
}

/// The numbers of each pointer that a clip drives.
type Pointing = Vec<Option<Vec<f32>>>;

impl Rig {
    /// The index of the clip with this name, or with this index written out.
    pub fn find_clip(&self, choice: &str) -> Result<usize, SceneError> {
        choose("animation", choice, self.clips.iter().map(|clip| clip.name.as_str()))
    }

    /// Puts all that is bound where `clip` has it at `seconds`, or at rest if there is no clip.
    /// Past its end a clip holds still; see [`Clip::looped`]. What has left the scene is passed over.
    /// To play a large rig frame after frame, use a [`Playback`].
    pub fn pose(&self, scene: &mut Scene, clip: Option<usize>, seconds: f32) -> Result<(), SceneError> {
        let (nodes, pointing) = self.sample(clip, seconds)?;
        let skins = self.skins.iter().map(|skin| posed_skin(skin, &nodes)).collect::<Result<Vec<_>, _>>()?;
        for binding in &self.bindings {
            unless_gone(apply(binding, &nodes, &skins, scene))?;
        }
        for (pointer, numbers) in self.pointers.iter().zip(&pointing) {
            unless_gone(pointer.target.apply(numbers.as_ref().unwrap_or(&pointer.rest), scene))?;
        }
        Ok(())
    }

    /// The camera of that index as `clip` has it at `seconds`.
    pub fn camera(&self, index: usize, clip: Option<usize>, seconds: f32) -> Result<Camera, SceneError> {
        let mut camera = *part("camera", &self.cameras, index)?;
        let clip = clip.map(|clip| part("clip", &self.clips, clip)).transpose()?;
        for (pointer, numbers) in self.pointers.iter().zip(&self.pointing(clip, seconds)?) {
            if let Some(numbers) = numbers.as_ref().filter(|_| pointer.target == Pointed::Lens(index)) {
                camera = camera.with_numbers(numbers);
            }
        }
        let Some(binding) = self.bindings.iter().find(|binding| binding.bound == Target::Camera(index))
        else {
            return Ok(camera);
        };
        // Only its own ancestors are sampled, since a rig may have thousands of nodes.
        let (mut world, mut next) = (binding.offset, Some(binding.node));
        while let Some(index) = next {
            let node = part("node", &self.nodes, index)?;
            let mut local = Local::at_rest(node);
            let channels =
                clip.into_iter().flat_map(|clip| &clip.channels).filter(|channel| channel.node == index);
            channels.for_each(|channel| local.follow(channel, seconds));
            node.parent.map(|parent| part("earlier node", &self.nodes[..index], parent)).transpose()?;
            (world, next) = (local.transform(node) * world, node.parent);
        }
        Ok(camera.placed(&world.as_affine3a()))
    }

    /// Drops the bindings that no clip can change, so that posing leaves those things to the host.
    #[doc(hidden)]
    pub fn unbind_still(&mut self) {
        let mut is_driven = vec![false; self.nodes.len()];
        let pointed = self.pointers.iter().filter_map(|pointer| match pointer.target {
            Pointed::Visibility(node) | Pointed::Weight(node, _) => Some(node),
            _ => None,
        });
        for node in
            self.clips.iter().flat_map(|clip| &clip.channels).map(|channel| channel.node).chain(pointed)
        {
            is_driven.get_mut(node).into_iter().for_each(|is| *is = true);
        }
        for (index, node) in self.nodes.iter().enumerate() {
            is_driven[index] |= node.parent.is_some_and(|parent| is_driven.get(parent) == Some(&true));
        }
        self.bindings
            .retain(|it| is_driven.get(it.node) != Some(&false) || matches!(it.bound, Target::Skinned(..)));
    }

    fn pointing(&self, clip: Option<&Clip>, seconds: f32) -> Result<Pointing, SceneError> {
        let (mut pointing, mut value): (Pointing, _) = (vec![None; self.pointers.len()], Vec::new());
        for channel in clip.iter().flat_map(|clip| &clip.pointer_channels) {
            let rest = &part("pointer", &self.pointers, channel.keys.node)?.rest;
            let numbers = pointing[channel.keys.node]
                .get_or_insert_with(|| rest.clone())
                .iter_mut()
                .skip(channel.first);
            numbers.zip(channel.keys.sample(seconds, &mut value)).for_each(|(old, new)| *old = *new);
        }
        Ok(pointing)
    }

    fn sample(&self, clip: Option<usize>, seconds: f32) -> Result<(Vec<Posed>, Pointing), SceneError> {
        let mut locals: Vec<_> = self.nodes.iter().map(Local::at_rest).collect();
        let at_rest =
            |node: &Node| Posed { world: DAffine3::ZERO, weights: node.weights.clone(), visible: None };
        let mut posed: Vec<_> = self.nodes.iter().map(at_rest).collect();
        let clip = clip.map(|clip| part("clip", &self.clips, clip)).transpose()?;
        for channel in clip.iter().flat_map(|clip| &clip.channels) {
            part("node", &locals, channel.node)?;
            match channel.property {
                Property::Weights => _ = channel.sample(seconds, &mut posed[channel.node].weights),
                _ => locals[channel.node].follow(channel, seconds),
            }
        }

        let mut pointing = self.pointing(clip, seconds)?;
        for (Pointer { target, rest }, numbers) in self.pointers.iter().zip(&pointing) {
            match (*target, numbers) {
                (Pointed::Visibility(node), _) if node < posed.len() => {
                    posed[node].visible = Some(numbers.as_ref().unwrap_or(rest)[0] != 0.0);
                }
                (Pointed::Weight(node, target), Some(numbers)) if node < posed.len() => {
                    let weights = &mut posed[node].weights;
                    weights.resize(weights.len().max(target + 1), 0.0);
                    weights[target] = numbers[0];
                }
                _ => {}
            }
        }

        let weighted =
            self.expression_weights.iter().map(|(index, weight)| (&self.expressions[*index], *weight));
        for Change { pointer, number, amount } in expressions::changes(weighted) {
            let Pointer { target, rest } = &self.pointers[pointer];
            if let Pointed::Weight(node, target) = *target {
                part("node", &posed, node)?;
                let weights = &mut posed[node].weights;
                weights.resize(weights.len().max(target + 1), 0.0);
                weights[target] += amount;
            } else {
                pointing[pointer].get_or_insert_with(|| rest.clone())[number] += amount;
            }
        }

        for (index, (node, local)) in self.nodes.iter().zip(&locals).enumerate() {
            let (earlier, [own, ..]) = posed.split_at_mut(index) else { break };
            own.world = local.transform(node);
            if let Some(parent) =
                node.parent.map(|parent| part("earlier node", earlier, parent)).transpose()?
            {
                own.world = parent.world * own.world;
                own.visible = [parent.visible, own.visible].into_iter().flatten().min();
            }
        }
        Ok((posed, pointing))
    }
}

pub(super) fn unless_gone(outcome: Result<(), SceneError>) -> Result<(), SceneError> {
    if matches!(outcome, Err(SceneError::Stale(_))) { Ok(()) } else { outcome }
}

fn posed_skin(skin: &Skin, nodes: &[Posed]) -> Result<Vec<Affine3A>, SceneError> {
    let joint = |&(node, inverse_bind): &(usize, Affine3A)| {
        Ok((part("node", nodes, node)?.world * inverse_bind.as_daffine3()).as_affine3a())
    };
    skin.joints.iter().map(joint).collect()
}

/// The scale and mirroring of a mesh's median joint. Its instance takes them over, since the instance's transform
/// alone decides which faces are in front and how thick glass is.
pub(super) fn skeleton_scale(mesh: &Mesh, joints: &[Affine3A]) -> Vec3 {
    let in_use = mesh.joints_in_use().filter_map(|(joint, _)| joints.get(joint));
    let volumes = in_use.map(|joint| joint.matrix3.as_dmat3().determinant());
    let mut volumes: smallvec::SmallVec<[_; 64]> =
        volumes.filter(|volume| (1e-36..1e36).contains(&volume.abs())).collect();
    let (is_mirrored, middle) =
        (2 * volumes.iter().filter(|volume| **volume < 0.0).count() > volumes.len(), volumes.len() / 2);
    let median = (!volumes.is_empty())
        .then(|| *volumes.select_nth_unstable_by(middle, |a, b| a.abs().total_cmp(&b.abs())).1);
    let size = median.map_or(1.0, |volume| volume.abs().cbrt() as f32);
    Vec3::new(if is_mirrored { -size } else { size }, size, size)
}

/// Takes [`skeleton_scale`] out of a joint matrix.
#[inline]
pub(super) fn unscaler(scale: Vec3) -> impl Fn(Affine3A) -> Affine3A + Copy {
    let by = Vec3A::from(scale.recip());
    move |joint| {
        Affine3A::from_cols(joint.x_axis * by, joint.y_axis * by, joint.z_axis * by, joint.w_axis * by)
    }
}

fn apply(
    binding: &Binding,
    nodes: &[Posed],
    skins: &[Vec<Affine3A>],
    scene: &mut Scene,
) -> Result<(), SceneError> {
    let Posed { world, weights, visible } = part("node", nodes, binding.node)?;
    let transform = (*world * binding.offset).as_affine3a();
    let (id, transform, joints) = match binding.bound {
        Target::Morphed(id) => (id, transform, Vec::new()),
        Target::Skinned(id, skin) => {
            let joints = part("skin", skins, skin)?;
            let scale = skeleton_scale(scene.mesh(scene.instance(id)?.mesh)?, joints);
            (id, Affine3A::from_scale(scale), joints.iter().copied().map(unscaler(scale)).collect())
        }
        rigid => return place(rigid, transform, *visible, scene),
    };
    place(binding.bound, transform, *visible, scene)?;
    scene.set_pose(id, Pose { joints, weights: weights.clone() })
}

/// Moves an instance or a light, and shows or hides it unless `visible` is `None`.
#[inline]
fn place(
    target: Target,
    transform: Affine3A,
    visible: Option<bool>,
    scene: &mut Scene,
) -> Result<(), SceneError> {
    match target {
        Target::Instance(id) | Target::Morphed(id) | Target::Skinned(id, _) => {
            scene.set_transform(id, transform)?;
            visible.map_or(Ok(()), |visible| scene.set_visible(id, visible))
        }
        Target::Light(id) => {
            let light = scene.light(id)?.placed(&transform);
            scene.replace_light(id, Light { visible: visible.unwrap_or(light.visible), ..light })
        }
        Target::Camera(_) => Ok(()),
    }
}

pub(super) fn part<'a, T>(kind: &str, parts: &'a [T], index: usize) -> Result<&'a T, SceneError> {
    parts.get(index).ok_or_else(|| SceneError::Malformed(format!("the rig has no {kind} {index}")))
}

/// The index that a person means by a name or a number. An exact name wins, then an index, then any case.
pub(crate) fn choose<'a>(
    kind: &'static str,
    choice: &str,
    names: impl ExactSizeIterator<Item = &'a str> + Clone,
) -> Result<usize, SceneError> {
    const MAX_LISTED: usize = 20;
    let found = (names.clone().position(|name| name == choice))
        .or_else(|| choice.parse().ok().filter(|&index| index < names.len()))
        .or_else(|| names.clone().position(|name| name.to_lowercase() == choice.to_lowercase()));
    found.ok_or_else(|| {
        let listed = names.clone().take(MAX_LISTED).enumerate().map(|(i, name)| format!("{i} {name:?}"));
        let known = match names.len() {
            0 => "none".into(),
            1..=MAX_LISTED => listed.collect::<Vec<_>>().join(", "),
            count => format!("{} and so on to {}", listed.collect::<Vec<_>>().join(", "), count - 1),
        };
        SceneError::Unknown { kind, choice: choice.into(), known }
    })
}
