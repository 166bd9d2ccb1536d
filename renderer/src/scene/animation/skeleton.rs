//! A rig compiled for blending. All that its clips drive lies in one list of vectors: each node's translation, then
//! each rotation, each scale, the morph weights, and the numbers of the pointers.

use std::ops::Range;

use glam::{Affine3A, Quat, Vec4};

use super::{
    Animator, Channel, Clip, ClipId, Layer, NodeId, Property, Rig,
    expressions::{self, Change, Expression},
    packed_clip::{PackedClip, toward},
    part,
    pointers::Pointed,
};
use crate::scene::{SceneError, finite, next_generation};

#[derive(Debug)]
pub(crate) struct Skeleton {
    /// Tells its clips and nodes from another's.
    pub id: u64,
    pub joints: Vec<Joint>,
    pub clips: Vec<(String, ClipId)>,
    /// Each with the place of its numbers.
    pub pointers: Vec<(Pointed, Range<usize>)>,
    pub expressions: Vec<Expression>,
    packed: Vec<PackedClip>,
    rest: Vec<Vec4>,
    /// The node that each vector belongs to, for masks.
    owners: Vec<Option<usize>>,
}

#[derive(Debug)]
pub(crate) struct Joint {
    pub name: String,
    pub parent: Option<usize>,
    base: Option<Box<Affine3A>>,
    /// The place of its morph weights, and of the number that shows or hides it.
    pub weights: Range<usize>,
    pub visibility: Option<usize>,
}

/// A pose, and the room in which it is blended.
#[derive(Default)]
pub(crate) struct Mixer {
    pose: Vec<Vec4>,
    sampled: Vec<Vec4>,
    sum: Vec<Vec4>,
    numbers: Vec<f32>,
}

impl Skeleton {
    pub fn new(rig: &Rig) -> Result<Self, SceneError> {
        Self::with_clips(rig, &rig.clips)
    }

    /// With only some of the rig's clips.
    pub fn with_clips(rig: &Rig, clips: &[Clip]) -> Result<Self, SceneError> {
        let (nodes, id) = (&rig.nodes, next_generation());
        let mut rest: Vec<_> = nodes.iter().map(|node| node.translation.as_vec3().extend(0.0)).collect();
        rest.extend(nodes.iter().map(|node| Vec4::from(node.rotation).normalize_or(Vec4::W)));
        rest.extend(nodes.iter().map(|node| node.scale.extend(0.0)));
        let mut owners: Vec<_> = (0..rest.len()).map(|place| Some(place % nodes.len())).collect();
        let mut append = |numbers: &[f32], count: usize, owner| {
            let (first, number) = (4 * rest.len(), |index| numbers.get(index).copied().unwrap_or(0.0));
            rest.extend(
                (0..count).step_by(4).map(|start| Vec4::from([0, 1, 2, 3].map(|lane| number(start + lane)))),
            );
            owners.resize(rest.len(), owner);
            first..first + count
        };

        let mut joints = Vec::new();
        for ((index, node), count) in nodes.iter().enumerate().zip(weight_counts(rig)?) {
            node.parent.map(|parent| part("earlier node", &nodes[..index], parent)).transpose()?;
            let base = Some(node.base.as_affine3a()).filter(|base| *base != Affine3A::IDENTITY);
            finite(base.is_none_or(|base| base.is_finite()), "a node")?;
            let weights = append(&node.weights, count, Some(index));
            joints.push(Joint {
                name: node.name.clone(),
                parent: node.parent,
                base: base.map(Box::new),
                weights,
                visibility: None,
            });
        }
        let mut pointers = Vec::new();
        for pointer in &rig.pointers {
            let numbers = match pointer.target {
                Pointed::Weight(node, target) => {
                    joints[node].weights.start + target..joints[node].weights.start + target + 1
                }
                Pointed::Visibility(node) => {
                    let numbers = append(&pointer.rest, 1, Some(node));
                    joints[node].visibility = Some(numbers.start);
                    numbers
                }
                _ => append(&pointer.rest, pointer.rest.len(), None),
            };
            pointers.push((pointer.target, numbers));
        }
        finite(rest.iter().all(|vector| vector.is_finite()), "a node")?;

        let first_of = |Channel { node, property, .. }: &Channel| match property {
            Property::Translation => 4 * node,
            Property::Rotation => 4 * (nodes.len() + node),
            Property::Scale => 4 * (2 * nodes.len() + node),
            Property::Weights => joints[*node].weights.start,
        };
        let packed = clips.iter().map(|clip| {
            let pointed =
                clip.pointer_channels.iter().map(|it| (pointers[it.keys.node].1.start + it.first, &it.keys));
            PackedClip::new(clip.channels.iter().map(|channel| (first_of(channel), channel)).chain(pointed))
        });
        let clips = clips.iter().enumerate().map(|(index, clip)| {
            (clip.name.clone(), ClipId { skeleton: id, index, duration: clip.duration() })
        });
        Ok(Self {
            id,
            packed: packed.collect(),
            clips: clips.collect(),
            joints,
            pointers,
            expressions: rig.expressions.clone(),
            rest,
            owners,
        })
    }

    pub fn index_of(&self, node: NodeId) -> Result<usize, SceneError> {
        self.check_own("node", node.skeleton).map(|()| node.index)
    }

    /// Leaves the animator's pose in `mixer`.
    pub fn mix(&self, animator: &Animator, mixer: &mut Mixer) -> Result<(), SceneError> {
        self.rest.clone_into(&mut mixer.pose);
        for layer in animator.all_layers() {
            layer.mask.iter().try_for_each(|mask| self.check_own("mask", mask.skeleton))?;
            layer.tracks.iter().try_for_each(|track| self.check_own("clip", track.clip.skeleton))?;
            let numbers = layer.tracks.iter().map(|track| track.seconds + track.weight);
            finite((layer.weight + numbers.sum::<f32>()).is_finite(), "an animator")?;
            if layer.is_additive { self.add_layer(layer, mixer) } else { self.blend_layer(layer, mixer) }
        }
        let (count, pose) = (self.joints.len(), &mut mixer.pose);
        for own in &animator.overrides {
            let node = self.index_of(own.node)?;
            pose[node] = own.translation.map_or(pose[node], |translation| translation.extend(0.0));
            pose[count + node] =
                (own.rotation.unwrap_or(Quat::from_vec4(pose[count + node])) * own.turn).into();
            pose[2 * count + node] = own.scale.map_or(pose[2 * count + node], |scale| scale.extend(0.0));
            finite([0, 1, 2].iter().all(|part| pose[part * count + node].is_finite()), "an override")?;
        }
        for (id, weight) in &animator.expressions {
            self.check_own("expression", id.skeleton)?;
            finite(weight.is_finite(), "an expression")?;
        }
        self.express(
            animator.expressions.iter().map(|(id, weight)| (&self.expressions[id.index], *weight)),
            pose,
        );
        Ok(())
    }

    /// Leaves one clip's pose in `mixer`, which must be new or have played only that clip. Expressions go by index.
    pub fn play(
        &self,
        clip: usize,
        seconds: f32,
        weights: impl Iterator<Item = (usize, f32)> + Clone,
        mixer: &mut Mixer,
    ) {
        // The clip overwrites the same transforms each time, but expressions add to what follows those.
        mixer.pose.truncate(3 * self.joints.len());
        mixer.pose.extend(&self.rest[mixer.pose.len()..]);
        self.packed[clip].sample(seconds, &mut mixer.pose, &mut mixer.numbers);
        self.express(weights.map(|(index, weight)| (&self.expressions[index], weight)), &mut mixer.pose);
    }

    fn express<'e>(&self, weighted: impl Iterator<Item = (&'e Expression, f32)> + Clone, pose: &mut [Vec4]) {
        let numbers: &mut [f32] = bytemuck::cast_slice_mut(pose);
        for Change { pointer, number, amount } in expressions::changes(weighted) {
            numbers[self.pointers[pointer].1.start + number] += amount;
        }
    }

    /// Each node's transform in the prefab's space.
    pub fn place_nodes(&self, mixer: &Mixer, places: &mut Vec<Affine3A>) {
        let (count, pose) = (self.joints.len(), &mixer.pose);
        places.clear();
        for (((joint, translation), rotation), scale) in
            self.joints.iter().zip(pose).zip(&pose[count..]).zip(&pose[2 * count..])
        {
            let rotation = Quat::from_vec4(rotation.normalize_or(Vec4::W));
            let local =
                Affine3A::from_scale_rotation_translation(scale.truncate(), rotation, translation.truncate());
            let local = joint.base.as_deref().map_or(local, |base| base * local);
            places.push(joint.parent.map_or(local, |parent| places[parent] * local));
        }
    }

    fn blend_layer(&self, layer: &Layer, Mixer { pose, sampled, sum, numbers }: &mut Mixer) {
        let tracks = || layer.tracks.iter().filter(|track| track.weight > 0.0);
        let scale = layer.weight.clamp(0.0, 1.0) / tracks().map(|track| track.weight).sum::<f32>().max(1.0);
        let (rotations, mut left) = (self.rotations(), 1.0);
        sum.clear();
        sum.resize(pose.len(), Vec4::ZERO);
        // Each rotation joins the sum so far by the shorter way.
        let mut add = |part: &mut [Vec4], weight: f32| {
            part[rotations.clone()]
                .iter_mut()
                .zip(&sum[rotations.clone()])
                .for_each(|(own, sum)| *own = toward(*own, *sum));
            sum.iter_mut().zip(part).for_each(|(sum, own)| *sum += *own * weight);
        };
        for track in tracks() {
            sampled.clone_from(pose);
            self.packed[track.clip.index].sample(track.seconds_in_clip(), sampled, numbers);
            add(sampled, track.weight * scale);
            left -= track.weight * scale;
        }
        if left > 1e-6 {
            add(pose, left);
        }
        if layer.mask.is_none() {
            return std::mem::swap(pose, sum);
        }
        for (place, (below, own)) in pose.iter_mut().zip(sum).enumerate() {
            let own =
                if rotations.contains(&place) { toward(own.normalize_or(*below), *below) } else { *own };
            *below = below.lerp(own, self.masking(layer, place));
        }
    }

    fn add_layer(&self, layer: &Layer, Mixer { pose, sampled, numbers, .. }: &mut Mixer) {
        let rotations = self.rotations();
        for track in layer.tracks.iter().filter(|track| track.weight != 0.0) {
            self.rest.clone_into(sampled);
            self.packed[track.clip.index].sample(track.seconds_in_clip(), sampled, numbers);
            for (place, (own, rest)) in
                sampled.iter().zip(&self.rest).enumerate().filter(|(_, (own, rest))| own != rest)
            {
                let weight = layer.weight * track.weight * self.masking(layer, place);
                pose[place] = if rotations.contains(&place) {
                    let turn = Quat::from_vec4(*rest).conjugate() * Quat::from_vec4(own.normalize_or(*rest));
                    (Quat::from_vec4(pose[place]) * Quat::IDENTITY.slerp(turn, weight)).into()
                } else {
                    pose[place] + (*own - *rest) * weight
                };
            }
        }
    }

    fn masking(&self, layer: &Layer, place: usize) -> f32 {
        layer.mask.as_ref().map_or(1.0, |mask| self.owners[place].map_or(0.0, |node| mask.weights[node]))
    }

    fn rotations(&self) -> Range<usize> {
        self.joints.len()..2 * self.joints.len()
    }

    fn check_own(&self, kind: &str, skeleton: u64) -> Result<(), SceneError> {
        (skeleton == self.id)
            .then_some(())
            .ok_or_else(|| SceneError::Malformed(format!("the {kind} is another prefab's")))
    }
}

impl Mixer {
    pub fn numbers(&self) -> &[f32] {
        bytemuck::cast_slice(&self.pose)
    }
}

/// How many morph weights each node needs room for. It refuses a channel or a pointer for a node that is not there.
fn weight_counts(rig: &Rig) -> Result<Vec<usize>, SceneError> {
    let mut counts: Vec<_> = rig.nodes.iter().map(|node| node.weights.len()).collect();
    let channels = rig.clips.iter().flat_map(|clip| &clip.channels);
    let driven = channels.map(|it| (it.node, if it.property == Property::Weights { it.width } else { 0 }));
    let pointed = rig.pointers.iter().filter_map(|pointer| match pointer.target {
        Pointed::Weight(node, target) => Some((node, target + 1)),
        Pointed::Visibility(node) => Some((node, 0)),
        _ => None,
    });
    for (node, count) in driven.chain(pointed) {
        counts[node] = count.max(*part("node", &counts, node)?);
    }
    for channel in rig.clips.iter().flat_map(|clip| &clip.pointer_channels) {
        let pointer = part("pointer", &rig.pointers, channel.keys.node)?;
        part("pointed number", &pointer.rest, channel.first + channel.keys.width - 1)?;
    }
    Ok(counts)
}
