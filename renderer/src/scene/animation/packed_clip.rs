//! A clip laid out for crowds: channels with the same times are searched once, and each key is one row of vectors.

use glam::{Quat, Vec4};

use super::clip::{Channel, Interpolation, Property, locate, rotation};

/// Between rotations whose cosine is above this, a straight line strays from the arc by under 0.01°.
const NEARLY_PARALLEL: f32 = 0.995;

#[derive(Debug, Default)]
pub(super) struct PackedClip {
    groups: Vec<Group>,
    /// Splines, morph weights and pointers, each with the first number that it writes.
    others: Vec<(usize, Channel)>,
}

#[derive(Debug)]
struct Group {
    times: Vec<f32>,
    is_stepped: bool,
    is_rotation: bool,
    /// The vector that each column writes.
    places: Vec<usize>,
    /// Key after key. Each rotation lies in the same hemisphere as the one before it.
    rows: Vec<Vec4>,
}

impl PackedClip {
    /// Each channel comes with the first number of a pose that it writes.
    pub fn new<'c>(channels: impl Iterator<Item = (usize, &'c Channel)>) -> Self {
        let (mut packed, mut alike) = (Self::default(), std::collections::BTreeMap::<_, Vec<_>>::new());
        for (first, channel) in channels {
            if channel.interpolation == Interpolation::Cubic || channel.property == Property::Weights {
                packed.others.push((first, channel.clone()));
                continue;
            }
            let kind = (channel.interpolation == Interpolation::Step, channel.property == Property::Rotation);
            let times: &[u32] = bytemuck::cast_slice(&channel.times);
            alike.entry((kind, times)).or_default().push((first / 4, channel));
        }
        for (((is_stepped, is_rotation), times), columns) in alike {
            let mut rows = Vec::<Vec4>::with_capacity(times.len() * columns.len());
            for (key, (_, channel)) in
                (0..times.len()).flat_map(|key| columns.iter().map(move |column| (key, column)))
            {
                let numbers = &channel.values[key * channel.width..];
                let before = rows.len().checked_sub(columns.len()).map_or(Vec4::ZERO, |index| rows[index]);
                rows.push(match is_rotation {
                    true => toward(rotation(numbers).into(), before),
                    false => Vec4::new(numbers[0], numbers[1], numbers[2], 0.0),
                });
            }
            let places = columns.iter().map(|(place, _)| *place).collect();
            packed.groups.push(Group {
                times: bytemuck::cast_slice(times).to_vec(),
                is_stepped,
                is_rotation,
                places,
                rows,
            });
        }
        packed
    }

    /// Overwrites what it drives in `pose`. Rotations come out only nearly of unit length.
    pub fn sample(&self, seconds: f32, pose: &mut [Vec4], numbers: &mut Vec<f32>) {
        for Group { times, is_stepped, is_rotation, places, rows } in &self.groups {
            let (from, to, t) = locate(times, seconds);
            let (t, row) = (if *is_stepped { 0.0 } else { t }, |key: usize| &rows[key * places.len()..]);
            for ((place, a), b) in places.iter().zip(row(from)).zip(row(to)) {
                pose[*place] = match *is_rotation && a.dot(*b) < NEARLY_PARALLEL {
                    true => Quat::from_vec4(*a).slerp(Quat::from_vec4(*b), t).into(),
                    false => *a + (*b - *a) * t,
                };
            }
        }
        for (first, channel) in &self.others {
            let value = channel.sample(seconds, numbers);
            bytemuck::cast_slice_mut::<_, f32>(pose)[*first..][..value.len()].copy_from_slice(value);
        }
    }
}

/// Of a quaternion and its negative, which are one rotation, the nearer to `other`.
pub(super) fn toward(rotation: Vec4, other: Vec4) -> Vec4 {
    rotation * 1f32.copysign(rotation.dot(other))
}
