//! Fits the sun's cascades to what the camera sees, steadily.
//!
//! Each frame works out the cascades that it would like. One that is already there stays for as long as it is near
//! enough to a wanted one, so its texels never move. One that must come or go is cross-faded with the next coarser.

use glam::Vec3;
use lavis_shaders::MAX_CASCADES;
use smallvec::SmallVec;

use super::cascades::{Cascade, Cascades, light_axes, round_up, sphere_for_slice};
use crate::{passes::view::Viewpoint, scene::Bounds, settings::Shadows};

const SLOTS: usize = MAX_CASCADES as usize;
/// Each cascade ends at least this many times farther than the one before.
const SPLIT_RATIO: f32 = 2.6;
/// Unless the settings say, shadows reach at most this many typical distances, or this many world units if that is more.
const MAX_TYPICAL_DISTANCES: f32 = 64.0;
const ALWAYS_ALLOWED_DISTANCE: f32 = 128.0;
/// A cascade stays while its size is within this factor of a wanted one's.
const TOLERANCE: f32 = 2.0;
/// When the coarsest must grow, it grows by this much more, so that it need not grow again soon.
const HEADROOM: f32 = 1.4;
/// A change that only improves the resolution waits until it has been wanted for this many frames.
const REFIT_DELAY_FRAMES: u32 = 45;
const FADE_FRAMES: f32 = 12.0;
/// The radius of an orthographic view's focused cascade, in half diagonals of its picture.
const FOCUS_RADIUS: f32 = 2.0;

/// What the cascades must cover.
#[derive(Clone, Copy)]
pub struct Demand {
    /// The bounds of the casters whose shadows are in sight.
    pub casters: Bounds,
    /// From the eye to the nearest thing that is seen, and to a typical one.
    pub nearest: f32,
    pub typical: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    /// The view between two depths.
    Slice { start: f32, end: f32, is_last: bool },
    /// A sphere on an orthographic view's axis. Such a camera may stand any way back, so slices that start at it
    /// can all be far larger than its picture.
    Focus { depth: f32, radius: f32 },
    /// The bounding sphere of all the casters, which makes coarser cascades needless.
    CasterBounds { center: Vec3, radius: f32 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Slot {
    shape: Shape,
    fade: f32,
}

type List<T> = SmallVec<[T; SLOTS]>;

/// The cascades of a view's last frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CascadeFit {
    /// The finest first.
    slots: [Option<Slot>; SLOTS],
    /// For how many frames they have differed from those that were wanted.
    frames_unsatisfied: u32,
    /// The bounds of all casters that have mattered. They only grow, so that soft shadows do not change as the camera turns.
    casters: Option<Bounds>,
    /// `shadows.distance` and `shadows.cascades`, as they were.
    settings: (Option<f32>, u32),
}

/// How a frame follows from the last.
#[derive(Clone, Copy, PartialEq)]
pub enum Continuity {
    /// It does not, so nothing need fade.
    Jump,
    Moving,
    AtRest,
}

impl CascadeFit {
    /// This frame's cascades, for a light that shines along `direction`.
    pub fn advance(
        &mut self,
        settings: &Shadows,
        view: &Viewpoint,
        direction: Vec3,
        demand: Demand,
        continuity: Continuity,
    ) -> Cascades {
        if self.settings != (settings.distance, settings.cascades) {
            *self = Self { settings: (settings.distance, settings.cascades), ..Self::default() };
        }
        let mut slots: List<_> = self.slots.into_iter().flatten().collect();
        let casters = *self.casters.insert(self.casters.unwrap_or(Bounds::EMPTY).union(demand.casters));
        // With no shadow in sight, any cascades will do.
        let mut holder = None;
        if slots.is_empty() || !demand.casters.is_empty() {
            let wanted = wanted(settings, view, demand);
            let room = (settings.cascades as usize + 1).min(SLOTS);
            holder = self.approach(&mut slots, &wanted, view, room, continuity);
        }
        self.slots = std::array::from_fn(|index| slots.get(index).copied());

        let axes = light_axes(direction);
        let list = self.slots.map(|slot| {
            let Slot { shape, fade } = slot?;
            let ((center, radius), holds_all) = (shape.sphere(view), Some(shape) == holder);
            Some(Cascade { fade, ..Cascade::new(center, radius, holds_all, axes, settings.size) })
        });
        let around_eye = Bounds { min: view.eye - 1.0, max: view.eye + 1.0 };
        Cascades {
            axes,
            list,
            in_sight: demand.casters,
            casters: if casters.is_empty() { around_eye } else { casters },
        }
    }

    /// Takes one frame's step toward `wanted`. Returns the cascade that holds all the casters, if one does.
    fn approach(
        &mut self,
        slots: &mut List<Slot>,
        wanted: &[Shape],
        view: &Viewpoint,
        room: usize,
        continuity: Continuity,
    ) -> Option<Shape> {
        // From the coarsest down, each wanted cascade takes a slot that can serve for it.
        let (mut is_serving, mut missing, mut holder) = ([false; SLOTS], List::new(), None);
        for want in wanted.iter().rev() {
            let Some(index) =
                (0..slots.len()).rfind(|index| !is_serving[*index] && slots[*index].shape.serves(*want))
            else {
                missing.push(*want);
                continue;
            };
            is_serving[index] = true;
            if let (Shape::CasterBounds { center, .. }, Shape::CasterBounds { center: now, .. }) =
                (&mut slots[index].shape, want)
            {
                *center = *now;
                holder = Some(slots[index].shape);
            }
        }
        let is_satisfied = missing.is_empty() && slots.len() == wanted.len();
        if slots.is_empty() || (continuity == Continuity::Jump && !is_satisfied) {
            (*slots, self.frames_unsatisfied) =
                (wanted.iter().map(|shape| Slot { shape: *shape, fade: 1.0 }).collect(), 0);
            return wanted.last().copied().filter(|shape| matches!(shape, Shape::CasterBounds { .. }));
        }

        let radius = |shape: Shape| shape.sphere(view).1;
        let coarsest = slots[slots.len() - 1].shape;
        let lacks_coarsest = missing.first() == wanted.last();
        let must_grow = lacks_coarsest && radius(missing[0]) > radius(coarsest);
        self.frames_unsatisfied = match (is_satisfied, must_grow) {
            (true, _) => 0,
            (false, true) => REFIT_DELAY_FRAMES,
            (false, false) => self.frames_unsatisfied + u32::from(continuity == Continuity::Moving),
        };
        let is_changing = self.frames_unsatisfied >= REFIT_DELAY_FRAMES;

        // A cascade finer than all comes first, since it holds the shadows that are largest on screen. Otherwise it
        // would wait for ever behind the coarsest, whose wanted size changes as the camera looks round.
        let lacks_finest = missing.last() == wanted.first() && radius(wanted[0]) < radius(slots[0].shape);
        let is_urgent = must_grow && matches!(coarsest, Shape::CasterBounds { .. });
        let next = if lacks_finest && !is_urgent { missing.last() } else { missing.first() };
        if let Some(&shape) = next.filter(|_| is_changing && slots.len() < room) {
            let shape = if must_grow && next == missing.first() && self.settings.0.is_none() {
                shape.grown()
            } else {
                shape
            };
            // Casters that have just come into sight, beside those that one map held, need their shadows at once.
            let index = slots.partition_point(|slot| radius(slot.shape) <= radius(shape));
            slots.insert(index, Slot { shape, fade: if is_urgent { 1.0 } else { 0.0 } });
            return holder.or(matches!(shape, Shape::CasterBounds { .. }).then_some(shape));
        }

        // One leaves at a time, and only once those that stay are at full strength under it. The coarsest has none
        // under it, so the one before it makes room for its successor.
        let last = slots.len() - 1;
        let idle = (0..=last).rfind(|index| !is_serving[*index] && (*index < last || !lacks_coarsest));
        let leaving = idle.or(last.checked_sub(1).filter(|_| lacks_coarsest)).filter(|_| is_changing);
        let are_others_whole = (0..=last).all(|index| Some(index) == leaving || slots[index].fade == 1.0);
        for (index, slot) in slots.iter_mut().enumerate() {
            let step = if Some(index) != leaving {
                1.0
            } else if are_others_whole {
                -1.0
            } else {
                0.0
            };
            slot.fade = (slot.fade + step / FADE_FRAMES).clamp(0.0, 1.0);
        }
        if let Some(index) = leaving.filter(|index| slots[*index].fade == 0.0) {
            slots.remove(index);
        }
        holder
    }
}

impl Shape {
    fn sphere(self, view: &Viewpoint) -> (Vec3, f32) {
        match self {
            Self::Slice { start, end, is_last } => {
                let (depth, radius) = sphere_for_slice(&view.lens, start, end, is_last);
                (view.eye + view.forward() * depth, radius)
            }
            Self::Focus { depth, radius } => (view.eye + view.forward() * depth, radius),
            Self::CasterBounds { center, radius } => (center, radius),
        }
    }

    /// The coarsest cascade must cover all that is wanted of it. The others may also be a little smaller.
    fn serves(self, wanted: Self) -> bool {
        let (ratio, least) = match (self, wanted) {
            (Self::Slice { end, .. }, Self::Slice { end: wanted, is_last, .. }) => {
                (end / wanted, if is_last { 1.0 } else { TOLERANCE.recip() })
            }
            (Self::CasterBounds { radius, .. }, Self::CasterBounds { radius: wanted, .. }) => {
                (radius / wanted, 1.0)
            }
            (Self::Focus { depth, radius }, Self::Focus { depth: wanted_depth, radius: wanted })
                if (depth - wanted_depth).abs() <= wanted / FOCUS_RADIUS =>
            {
                (radius / wanted, FOCUS_RADIUS.recip())
            }
            _ => return false,
        };
        (least..=TOLERANCE).contains(&ratio)
    }

    fn grown(self) -> Self {
        match self {
            Self::Slice { start, end, is_last } => Self::Slice { start, end: end * HEADROOM, is_last },
            Self::Focus { .. } => self,
            Self::CasterBounds { center, radius } => Self::CasterBounds { center, radius: radius * HEADROOM },
        }
    }
}

/// The cascades that this frame alone calls for, the finest first.
fn wanted(settings: &Shadows, view: &Viewpoint, Demand { casters, nearest, typical }: Demand) -> List<Shape> {
    let count = settings.cascades.clamp(1, MAX_CASCADES) as i32;
    let (distance, ratio) = settings.distance.map(|distance| (distance, SPLIT_RATIO)).unwrap_or_else(|| {
        let limit = (typical * MAX_TYPICAL_DISTANCES).max(ALWAYS_ALLOWED_DISTANCE);
        let farthest =
            if casters.is_empty() { limit } else { view.eye.distance(casters.center()) + casters.radius() };
        let distance = round_up(farthest.min(limit));
        // In a deep view the splits spread out, so that the finest still serves what is near.
        (distance, (distance / round_up(typical)).powf(1.0 / (count - 1).max(1) as f32).max(SPLIT_RATIO))
    });
    let (caster_radius, mut shapes) = (round_up(casters.radius()), List::new());
    for remaining in (0..count).rev() {
        let end = distance / ratio.powi(remaining);
        // An automatic slice may outlast its neighbors, so it does not count on them to cover what is nearer.
        let start = if settings.distance.is_some() && remaining + 1 < count { end / ratio } else { 0.0 };
        let (depth, radius) = sphere_for_slice(&view.lens, start, end, remaining == 0);
        if depth + radius < nearest && remaining > 0 {
            continue;
        }
        if radius >= caster_radius && !casters.is_empty() {
            shapes.push(Shape::CasterBounds { center: casters.center(), radius: caster_radius });
            break;
        }
        shapes.push(Shape::Slice { start, end, is_last: remaining == 0 });
    }
    let radius = round_up(FOCUS_RADIUS * view.lens.spread());
    let is_too_coarse = shapes[0].sphere(view).1 > SPLIT_RATIO * TOLERANCE * radius;
    if view.lens.orthographic_far.is_some() && settings.distance.is_none() && count > 1 && is_too_coarse {
        if shapes.len() == count as usize {
            shapes.remove(0);
        }
        shapes.insert(0, Shape::Focus { depth: typical, radius });
    }
    shapes
}

#[cfg(test)]
mod tests;
