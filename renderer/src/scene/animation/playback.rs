//! One clip of a rig, packed once so that thousands of nodes can follow it in every frame.

use glam::{Affine3A, Vec3};

use super::{
    Property, Rig, Skin, Target, clip, part, place,
    pointers::Pointed,
    skeleton::{Mixer, Skeleton},
    skeleton_scale, unless_gone, unscaler,
};
use crate::scene::{Camera, InstanceId, Scene, SceneError, finite};

/// Does what [`Rig::pose`] does for one clip, several times as fast and without allocating.
///
/// It is a copy, so it does not see later changes to the rig. It works in `f32`, as prefabs do. An imported model
/// whose large translations cancel, such as one with an `origin` other than zero, needs `f64`: for that it calls
/// [`Rig::pose`], and is no faster.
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
    /// For a rig that needs `f64`: a copy with only this clip, and the time of the last seek.
    precise: Option<(Box<Rig>, f32)>,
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
            precise: rig.needs_f64.then(|| (Box::new(Rig { clips: vec![clip.clone()], ..rig.clone() }), 0.0)),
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
        if let Some((_, time)) = &mut self.precise {
            *time = seconds;
            return Ok(());
        }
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
        if let Some((rig, seconds)) = &self.precise {
            return rig.camera(index, Some(0), *seconds);
        }
        let &(camera, follower) = part("camera", &self.cameras, index)?;
        let lens = self.skeleton.pointers.iter().find(|(target, _)| *target == Pointed::Lens(index));
        let camera =
            lens.map_or(camera, |(_, numbers)| camera.with_numbers(&self.mixer.numbers()[numbers.clone()]));
        Ok(follower
            .map_or(camera, |follower| camera.placed(&self.followers[follower].transform(&self.places))))
    }

    /// Puts all that is bound where it is at that time. What has left the scene is passed over.
    pub fn pose(&mut self, scene: &mut Scene) -> Result<(), SceneError> {
        if let Some((rig, seconds)) = &self.precise {
            return rig.pose(scene, Some(0), *seconds);
        }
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
        let follower @ &Follower { node, target, .. } = &self.followers[index];
        let (transform, visible) =
            (follower.transform(&self.places), self.visible.get(node).copied().flatten());
        match target {
            Target::Morphed(id) => {
                place(target, transform, visible, scene)?;
                scene.write_pose(id, [].into_iter(), self.weights(node))
            }
            Target::Skinned(id, skin) => {
                let scale = self.pose_joints(index, id, skin, scene)?;
                place(target, Affine3A::from_scale(scale), visible, scene)?;
                scene.write_pose(id, self.joints.iter().copied().map(unscaler(scale)), self.weights(node))
            }
            rigid => place(rigid, transform, visible, scene),
        }
    }

    /// Leaves a skin's matrices in `joints`, and returns their [`skeleton_scale`].
    fn pose_joints(
        &mut self,
        follower: usize,
        id: InstanceId,
        skin: usize,
        scene: &Scene,
    ) -> Result<Vec3, SceneError> {
        self.joints.clear();
        self.joints.extend(
            self.skins[skin].joints.iter().map(|(node, inverse_bind)| self.places[*node] * *inverse_bind),
        );
        let known = &mut self.followers[follower].scale;
        let scale = match *known {
            Some(scale) => scale,
            None => skeleton_scale(scene.mesh(scene.instance(id)?.mesh)?, &self.joints),
        };
        *known = (!self.changes_scales).then_some(scale);
        Ok(scale)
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
