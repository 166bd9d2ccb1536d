use glam::{DVec3, DVec4, Quat, Vec4};

use super::pointers::PointerChannel;
use crate::scene::SceneError;

/// What a channel drives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Property {
    /// Three numbers a key.
    Translation,
    /// A quaternion: four numbers a key, `w` last.
    Rotation,
    /// Three numbers a key.
    Scale,
    /// One number a key for each morph target.
    Weights,
}

/// How a channel passes from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// It jumps on reaching the key.
    Step,
    /// At a steady speed; a rotation takes the shorter arc.
    Linear,
    /// Along a Hermite spline. Each key holds its in-tangent, its value and its out-tangent.
    Cubic,
}

/// One property of one node over time. It holds its first value before its first key, and its last after.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    pub(super) node: usize,
    pub(super) property: Property,
    pub(super) interpolation: Interpolation,
    pub(super) times: Vec<f32>,
    pub(super) values: Vec<f32>,
    /// The numbers in one value.
    pub(crate) width: usize,
}

impl Channel {
    /// A channel for the rig's node of that index, from its keys' seconds and their values end to end.
    pub fn new(
        node: usize,
        property: Property,
        interpolation: Interpolation,
        times: Vec<f32>,
        values: Vec<f32>,
    ) -> Result<Self, SceneError> {
        if !times.iter().chain(&values).all(|number| number.is_finite()) {
            return Err(SceneError::NotFinite("an animation channel"));
        }
        if times.is_empty() || !times.is_sorted() {
            return Err(SceneError::Malformed("a channel needs keys whose times do not go back".into()));
        }
        let value_count = times.len() * if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let width = match property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::Weights => (values.len() / value_count).max(1),
        };
        if values.len() != value_count * width {
            let (keys, numbers, needed) = (times.len(), values.len(), value_count * width);
            return Err(SceneError::Malformed(format!("{keys} keys need {needed} numbers, not {numbers}")));
        }
        Ok(Self { node, property, interpolation, times, values, width })
    }

    /// A spline's tangents lie among its values, so one never counts.
    pub(super) fn is_constant(&self) -> bool {
        self.interpolation != Interpolation::Cubic
            && self.values[self.width..] == self.values[..self.values.len() - self.width]
    }

    /// Replaces `value` with the channel's at `seconds`, by appendix C of the glTF specification.
    pub(super) fn sample<'a>(&self, seconds: f32, value: &'a mut Vec<f32>) -> &'a [f32] {
        let (rows, basis) = self.terms(seconds);
        value.clear();
        if (self.interpolation, self.property) == (Interpolation::Linear, Property::Rotation) {
            value.extend(rotation(rows[0]).slerp(rotation(rows[3]), basis.w as f32).to_array());
        } else {
            value.extend((0..self.width).map(|i| basis.dot(rows.map(|row| row[i].into()).into()) as f32));
        }
        value
    }

    pub(super) fn sample_rotation(&self, seconds: f32) -> Quat {
        if self.interpolation != Interpolation::Linear {
            let (rows, basis) = self.terms(seconds);
            return rotation(&[0, 1, 2, 3].map(|i| basis.dot(rows.map(|row| row[i].into()).into()) as f32));
        }
        let (from, to, t) = locate(&self.times, seconds);
        rotation(&self.values[4 * from..]).slerp(rotation(&self.values[4 * to..]), t)
    }

    /// A translation or a scale in f64. Far from the origin, f32 has few places to stand between two keys.
    pub(crate) fn sample_precisely(&self, seconds: f32) -> DVec3 {
        let (rows, basis) = self.terms(seconds);
        DVec3::from([0, 1, 2].map(|i| basis.dot(rows.map(|row| row[i].into()).into())))
    }

    /// The key before `seconds`, two tangents and the key after, and the weight of each.
    #[inline]
    fn terms(&self, seconds: f32) -> ([&[f32]; 4], DVec4) {
        let (from, to, t) = locate(&self.times, seconds);
        let (t, span) = (f64::from(t), f64::from(self.times[to] - self.times[from]));
        let (u, eased) = (1.0 - t, t * t * (3.0 - 2.0 * t));
        let (rows, basis) = match self.interpolation {
            Interpolation::Step => ([from; 4], DVec4::X),
            Interpolation::Linear => ([from, from, to, to], DVec4::new(u, 0.0, 0.0, t)),
            Interpolation::Cubic => (
                [3 * from + 1, 3 * from + 2, 3 * to, 3 * to + 1],
                DVec4::new(1.0 - eased, span * t * u * u, -span * t * t * u, eased),
            ),
        };
        (rows.map(|row| &self.values[row * self.width..][..self.width]), basis)
    }
}

pub(super) fn looped(seconds: f32, duration: f32) -> f32 {
    if duration > 0.0 && seconds > duration { seconds % duration } else { seconds }
}

/// The keys before and after `seconds`, and how far it is from one to the other.
pub(super) fn locate(times: &[f32], seconds: f32) -> (usize, usize, f32) {
    let reached = times.partition_point(|&time| time <= seconds);
    let (from, to) = (reached.saturating_sub(1), reached.min(times.len() - 1));
    let span = times[to] - times[from];
    (from, to, if span > 0.0 { (seconds - times[from]) / span } else { 0.0 })
}

/// The unit quaternion nearest to four numbers.
pub(super) fn rotation(numbers: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(numbers).normalize_or(Vec4::W))
}

/// Channels that play together.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    /// Its name.
    pub name: String,
    /// What it drives. The rest stays at rest.
    pub channels: Vec<Channel>,
    pub(crate) pointer_channels: Vec<PointerChannel>,
}

impl Clip {
    /// A clip of these channels.
    pub fn new(name: impl Into<String>, channels: Vec<Channel>) -> Self {
        Self { name: name.into(), channels, pointer_channels: Vec::new() }
    }

    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f32 {
        let keys = self.channels.iter().chain(self.pointer_channels.iter().map(|channel| &channel.keys));
        keys.filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max)
    }

    /// Where in the clip one is after playing it over and over for `seconds`. Its very end is not wrapped.
    pub fn looped(&self, seconds: f32) -> f32 {
        looped(seconds, self.duration())
    }

    /// Where one was `earlier` before [`looped`](Self::looped). A clip that would jump as it starts over
    /// waits at its start instead, or for a negative `earlier` at its end, so that the jump is not taken for motion.
    #[doc(hidden)]
    pub fn looped_before(&self, seconds: f32, earlier: f32) -> f32 {
        let (now, duration) = (self.looped(seconds), self.duration());
        let (then, is_within) = (now - earlier, |time| (0.0..=duration).contains(&time));
        let wraps = is_within(now) && !is_within(then) && duration > 0.0 && self.ends_as_it_starts();
        if wraps { then.rem_euclid(duration) } else { then.min(duration) }
    }

    fn ends_as_it_starts(&self) -> bool {
        const TOLERANCE: f32 = 1e-3;
        let (mut first, mut last, duration) = (Vec::new(), Vec::new(), self.duration());
        self.channels.iter().all(|channel| {
            channel.sample(0.0, &mut first);
            channel.sample(duration, &mut last);
            let is_same = |sign: f32| first.iter().zip(&last).all(|(a, b)| (a - sign * b).abs() <= TOLERANCE);
            is_same(1.0) || channel.property == Property::Rotation && is_same(-1.0)
        })
    }
}
