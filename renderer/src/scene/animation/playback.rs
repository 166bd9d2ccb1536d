//! One clip of a rig, packed once so that thousands of nodes can follow it in every frame.

use glam::{Affine3A, Vec3};

use super::{
    Property, Rig, Skin, Target, clip, part,
    pointers::Pointed,
    skeleton::{Mixer, Skeleton},
    skeleton_scale, unless_gone,
};
use crate::scene::{Camera, InstanceId, Light, Scene, SceneError, finite};

/// Does what [`Rig::pose`] does for one clip, several times as fast and without allocating.
///
/// It is a copy, so it does not see later changes to the rig. It works in `f32`, as prefabs do. A model whose large
/// translations cancel, such as one that was imported with an `origin` other than zero, needs [`Rig::pose`].
///
/// ```no_run
/// use lavis::scene::animation::Playback;
///
/// let mut model = lavis::import::load("parade.glb", &Default::default())?;
/// let mut playback = Playback::new(&model.rig, 0)?;
///
/// // In each frame:
/// # let seconds = 0.5;
/// playback.seek(playback.looped(seconds))?;
/// playback.pose(&mut model.scene)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "animation player")]
pub struct Playback {
    skeleton: Skeleton,
    expression_weights: Vec<(usize, f32)>,
    skins: Vec<Skin>,
    followers: Vec<Follower>,
    /// Each at rest, with its place among the followers if it has one.
    cameras: Vec<(Camera, Option<usize>)>,
    changes_scales: bool,
    mixer: Mixer,
    /// By node. The second is empty if no clip ever hides one, and holds `None` for those that are left to the host.
    places: Vec<Affine3A>,
    visible: Vec<Option<bool>>,
    /// Room for one skin's matrices.
    joints: Vec<Affine3A>,
}

/// A [`Binding`](super::Binding), in half the room.
struct Follower {
    node: usize,
    target: Target,
    offset: Option<Box<Affine3A>>,
    /// A skinned instance's scale, once it is known not to change.
    scale: Option<Vec3>,
}

impl Playback {
    /// The rig's clip of that index, at its start, under the expressions that the rig now has.
    pub fn new(rig: &Rig, clip: usize) -> Result<Self, SceneError> {
        let clip = part("clip", &rig.clips, clip)?;
        let skeleton = Skeleton::with_clips(rig, std::slice::from_ref(clip))?;
        for (node, inverse_bind) in rig.skins.iter().flat_map(|skin| &skin.joints) {
            part("node", &rig.nodes, *node)?;
            finite(inverse_bind.is_finite(), "a joint matrix")?;
        }
        let (mut cameras, mut followers) =
            (Vec::from_iter(rig.cameras.iter().map(|it| (*it, None))), Vec::new());
        for binding in &rig.bindings {
            part("node", &rig.nodes, binding.node)?;
            match binding.bound {
                Target::Skinned(_, skin) => _ = part("skin", &rig.skins, skin)?,
                Target::Camera(index) if index < cameras.len() => {
                    _ = cameras[index].1.get_or_insert(followers.len())
                }
                _ => {}
            }
            let offset =
                Some(binding.offset.as_affine3a()).filter(|it| *it != Affine3A::IDENTITY).map(Box::new);
            followers.push(Follower { node: binding.node, target: binding.bound, offset, scale: None });
        }
        let mut scales = clip.channels.iter().filter(|channel| channel.property == Property::Scale);
        let mut new = Self {
            expression_weights: rig.expression_weights.clone().into_iter().collect(),
            skins: rig.skins.clone(),
            followers,
            cameras,
            changes_scales: scales.any(|channel| !channel.is_constant()),
            mixer: Mixer::default(),
            places: Vec::new(),
            visible: Vec::new(),
            joints: Vec::new(),
            skeleton,
        };
        new.seek(0.0).map(|()| new)
    }

    /// As [`Clip::looped`](super::Clip::looped), which looks through every channel.
    pub fn looped(&self, seconds: f32) -> f32 {
        clip::looped(seconds, self.skeleton.clips[0].1.duration)
    }

    /// Finds where the clip has every node at `seconds`. Past its end it holds still.
    pub fn seek(&mut self, seconds: f32) -> Result<(), SceneError> {
        let Self { skeleton, mixer, places, visible, .. } = self;
        skeleton.play(0, seconds, self.expression_weights.iter().copied(), mixer);
        skeleton.place_nodes(mixer, places);
        visible.clear();
        if skeleton.pointers.iter().any(|(target, _)| matches!(target, Pointed::Visibility(_))) {
            for joint in &skeleton.joints {
                let own = joint.visibility.map(|place| mixer.numbers()[place] != 0.0);
                visible
                    .push([joint.parent.and_then(|parent| visible[parent]), own].into_iter().flatten().min());
            }
        }
        let sum: glam::Vec3A = places.iter().map(|it| it.x_axis + it.y_axis + it.z_axis + it.w_axis).sum();
        finite(
            sum.is_finite() && mixer.numbers()[12 * places.len()..].iter().all(|it| it.is_finite()),
            "a pose",
        )
    }

    /// The rig's camera of that index, at that time.
    pub fn camera(&self, index: usize) -> Result<Camera, SceneError> {
        let &(camera, follower) = part("camera", &self.cameras, index)?;
        let lens = self.skeleton.pointers.iter().find(|(target, _)| *target == Pointed::Lens(index));
        let camera =
            lens.map_or(camera, |(_, numbers)| camera.with_numbers(&self.mixer.numbers()[numbers.clone()]));
        Ok(follower
            .map_or(camera, |follower| camera.placed(&self.followers[follower].transform(&self.places))))
    }

    /// Puts all that is bound where it is at that time. What has left the scene is passed over.
    pub fn pose(&mut self, scene: &mut Scene) -> Result<(), SceneError> {
        for index in 0..self.followers.len() {
            unless_gone(self.follow(index, scene))?;
        }
        let numbers = self.mixer.numbers();
        self.skeleton
            .pointers
            .iter()
            .try_for_each(|(target, own)| unless_gone(target.apply(&numbers[own.clone()], scene)))
    }

    fn follow(&mut self, index: usize, scene: &mut Scene) -> Result<(), SceneError> {
        let follower = &self.followers[index];
        let (transform, visible) =
            (follower.transform(&self.places), self.visible.get(follower.node).copied().flatten());
        let id = match follower.target {
            Target::Instance(id) => scene.set_transform(id, transform).map(|()| id),
            Target::Morphed(id) => {
                scene.set_transform(id, transform)?;
                scene.write_pose(id, [].into_iter(), self.weights(follower.node)).map(|()| id)
            }
            Target::Skinned(id, skin) => self.skin(index, id, skin, scene).map(|()| id),
            Target::Light(id) => {
                let light = scene.light(id)?.placed(&transform);
                return scene.replace_light(id, Light { visible: visible.unwrap_or(light.visible), ..light });
            }
            Target::Camera(_) => return Ok(()),
        }?;
        visible.map_or(Ok(()), |visible| scene.set_visible(id, visible))
    }

    fn skin(
        &mut self,
        index: usize,
        id: InstanceId,
        skin: usize,
        scene: &mut Scene,
    ) -> Result<(), SceneError> {
        self.joints.clear();
        self.joints.extend(
            self.skins[skin].joints.iter().map(|(node, inverse_bind)| self.places[*node] * *inverse_bind),
        );
        let Follower { node, scale: known, .. } = &mut self.followers[index];
        let scale = match *known {
            Some(scale) => scale,
            None => skeleton_scale(scene.mesh(scene.instance(id)?.mesh)?, &self.joints),
        };
        *known = (!self.changes_scales).then_some(scale);
        let (node, undo) = (*node, glam::Vec3A::from(scale.recip()));
        let unscaled = |joint: &Affine3A| {
            Affine3A::from_cols(
                joint.x_axis * undo,
                joint.y_axis * undo,
                joint.z_axis * undo,
                joint.w_axis * undo,
            )
        };
        scene.set_transform(id, Affine3A::from_scale(scale))?;
        scene.write_pose(id, self.joints.iter().map(unscaled), self.weights(node))
    }

    fn weights(&self, node: usize) -> &[f32] {
        &self.mixer.numbers()[self.skeleton.joints[node].weights.clone()]
    }
}

impl Follower {
    fn transform(&self, places: &[Affine3A]) -> Affine3A {
        self.offset.as_deref().map_or(places[self.node], |offset| places[self.node] * *offset)
    }
}
