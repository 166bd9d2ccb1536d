//! What one copy of a prefab plays, as plain data that the host keeps.

use std::sync::Arc;

use glam::{Quat, Vec3};

/// One clip of one [`Prefab`](crate::scene::Prefab).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClipId {
    pub(crate) skeleton: u64,
    pub(crate) index: usize,
    pub(crate) duration: f32,
}

impl ClipId {
    /// The time of its last key, in seconds.
    pub fn duration(self) -> f32 {
        self.duration
    }
}

/// One node or joint of one [`Prefab`](crate::scene::Prefab).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias("joint", "bone"))]
pub struct NodeId {
    pub(crate) skeleton: u64,
    pub(crate) index: usize,
}

/// One expression of one [`Prefab`](crate::scene::Prefab).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExpressionId {
    pub(crate) skeleton: u64,
    pub(crate) index: usize,
}

/// How much a [`Layer`] counts at each node. [`Prefab::mask`](crate::scene::Prefab::mask) makes one.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias("bone mask", "avatar mask"))]
pub struct JointMask {
    pub(crate) skeleton: u64,
    pub(crate) weights: Arc<[f32]>,
}

/// Layers of clips, and then overrides. [`SpawnMut::animate`](crate::scene::SpawnMut::animate) poses a copy by it.
///
/// ```
/// # use lavis::{glam::Quat, scene::{Prefab, SceneError, SpawnMut, animation::{Animator, Layer}}};
/// # fn play(knight: &Prefab, mut copy: SpawnMut, step: f32) -> Result<(), SceneError> {
/// let mut animator = Animator::playing(knight.clip("Idle")?);
/// animator.base.cross_fade(knight.clip("Run")?, 0.25);
/// let arm = knight.mask([(knight.node("Shoulder.R")?, 1.0)])?;
/// animator.layers.push(Layer::playing(knight.clip("Wave")?).masked(arm));
/// animator.joint(knight.node("Head")?).turn = Quat::from_rotation_y(0.4);
///
/// // In each frame:
/// animator.advance(step);
/// copy.animate(&animator)
/// # }
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias("animation player", "mixer", "blend tree"))]
pub struct Animator {
    /// The layer that lies over the rest pose.
    pub base: Layer,
    /// Those over it, lowest first.
    pub layers: Vec<Layer>,
    /// What the host sets itself, after all layers.
    pub overrides: Vec<Override>,
    pub(super) expressions: Vec<(ExpressionId, f32)>,
}

/// Clips that are blended by weight, and laid over the pose so far.
///
/// Weights that sum to more than 1 are scaled down. With less, the pose below shows through, as it does wherever a
/// clip has no channel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// What it plays.
    pub tracks: Vec<Track>,
    /// From 0 to 1.
    pub weight: f32,
    /// Where it counts; unset, everywhere.
    pub mask: Option<JointMask>,
    /// Whether each clip's difference from the rest pose is added to the pose below, as for breathing or recoil.
    pub is_additive: bool,
}

/// One clip as it plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Track {
    /// Which.
    pub clip: ClipId,
    /// Where in the clip it is.
    pub seconds: f32,
    /// Clip seconds for each second. It may be negative.
    pub speed: f32,
    /// Its share of the layer.
    pub weight: f32,
    /// Whether it starts over at its end, or holds there.
    pub repeats: bool,
    /// The weight that it is heading for, and the seconds until then.
    fade: Option<(f32, f32)>,
}

/// Sets parts of one node's transform from its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Override {
    /// Which node.
    pub node: NodeId,
    /// In place of the clips'.
    pub translation: Option<Vec3>,
    /// In place of the clips'.
    pub rotation: Option<Quat>,
    /// In place of the clips'.
    pub scale: Option<Vec3>,
    /// Turns it further about its own axes, as a head looks aside or a door swings.
    pub turn: Quat,
}

impl Animator {
    /// One that repeats a clip.
    pub fn playing(clip: ClipId) -> Self {
        Self { base: Layer::playing(clip), ..Self::default() }
    }

    /// Moves every track and fade on.
    pub fn advance(&mut self, seconds: f32) {
        for layer in [&mut self.base].into_iter().chain(&mut self.layers) {
            layer.tracks.retain_mut(|track| track.advance(seconds));
        }
    }

    /// A node's override, which is added if it has none.
    pub fn joint(&mut self, node: NodeId) -> &mut Override {
        match self.overrides.iter().position(|known| known.node == node) {
            Some(index) => &mut self.overrides[index],
            None => self.overrides.push_mut(Override {
                node,
                translation: None,
                rotation: None,
                scale: None,
                turn: Quat::IDENTITY,
            }),
        }
    }

    /// Gives an expression a weight from 0 to 1. It is laid over all clips.
    pub fn set_expression(&mut self, expression: ExpressionId, weight: f32) {
        self.expressions.retain(|(known, _)| *known != expression);
        self.expressions.push((expression, weight));
    }

    pub(super) fn all_layers(&self) -> impl Iterator<Item = &Layer> {
        [&self.base].into_iter().chain(&self.layers)
    }
}

impl Default for Layer {
    fn default() -> Self {
        Self { tracks: Vec::new(), weight: 1.0, mask: None, is_additive: false }
    }
}

impl Layer {
    /// One that repeats a clip.
    pub fn playing(clip: ClipId) -> Self {
        let mut layer = Self::default();
        layer.set_weight(clip, 1.0);
        layer
    }

    /// The same, only where the mask says.
    pub fn masked(self, mask: JointMask) -> Self {
        Self { mask: Some(mask), ..self }
    }

    /// The same, added to the pose below.
    pub fn additive(self) -> Self {
        Self { is_additive: true, ..self }
    }

    /// A clip's track. If it has none, one is added at its start with no weight.
    pub fn track(&mut self, clip: ClipId) -> &mut Track {
        match self.tracks.iter().position(|track| track.clip == clip) {
            Some(index) => &mut self.tracks[index],
            None => self.tracks.push_mut(Track {
                clip,
                seconds: 0.0,
                speed: 1.0,
                weight: 0.0,
                repeats: true,
                fade: None,
            }),
        }
    }

    /// Gives a clip this weight at once, and ends any fade of it.
    pub fn set_weight(&mut self, clip: ClipId, weight: f32) -> &mut Track {
        let track = self.track(clip);
        (track.weight, track.fade) = (weight, None);
        track
    }

    /// Fades a clip in and all others out. Asking again for the same clip changes nothing.
    pub fn cross_fade(&mut self, clip: ClipId, seconds: f32) -> &mut Track {
        // All fades end together, or the weights would not sum to 1 on the way.
        if self.track(clip).fade.is_none_or(|(goal, _)| goal != 1.0) {
            self.tracks.iter_mut().for_each(|track| track.fade = None);
        }
        self.tracks.iter_mut().for_each(|track| track.fade_to(f32::from(track.clip == clip), seconds));
        self.track(clip)
    }

    /// Fades every clip out. A track is removed once it has faded out.
    pub fn fade_out(&mut self, seconds: f32) {
        self.tracks.iter_mut().for_each(|track| track.fade_to(0.0, seconds));
    }
}

impl Track {
    /// Whether it does not repeat, and has reached its end.
    pub fn is_finished(&self) -> bool {
        !self.repeats
            && if self.speed < 0.0 { self.seconds <= 0.0 } else { self.seconds >= self.clip.duration }
    }

    /// Its very end is not wrapped.
    pub(super) fn seconds_in_clip(&self) -> f32 {
        let duration = self.clip.duration;
        let wraps = self.repeats && duration > 0.0 && !(0.0..=duration).contains(&self.seconds);
        if wraps { self.seconds.rem_euclid(duration) } else { self.seconds.clamp(0.0, duration) }
    }

    fn fade_to(&mut self, goal: f32, seconds: f32) {
        if seconds <= 0.0 {
            (self.weight, self.fade) = (goal, Some((goal, 0.0)));
        } else if self.fade.is_none_or(|(known, _)| known != goal) {
            self.fade = Some((goal, seconds));
        }
    }

    /// Returns whether it stays.
    fn advance(&mut self, step: f32) -> bool {
        self.seconds += step * self.speed;
        self.seconds = self.seconds_in_clip();
        let Some((goal, left)) = self.fade else { return true };
        self.fade = (left > step.abs()).then_some((goal, left - step.abs()));
        self.weight =
            if self.fade.is_some() { self.weight + (goal - self.weight) * step.abs() / left } else { goal };
        self.fade.is_some() || goal > 0.0
    }
}
