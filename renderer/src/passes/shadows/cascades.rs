//! The geometry of shadow cascades.
//!
//! A cascade serves a cube round a slice of the view. Its size does not change as the camera turns, and its map
//! moves by whole texels, so shadow edges hold still (Valient, "Stable Rendering of Cascaded Shadow Maps", 2008).
//! The map is a little larger than the cube and moves in long steps, so that it can be cached in between.

use glam::{Mat3, Vec2, Vec3};
use lavis_shaders::{CASCADE_BLEND_PARTS, CASCADE_HEADROOM, MAX_CASCADES};

use super::{casters::ShadowView, pcf::margin};
use crate::{
    passes::view::{Lens, Viewpoint},
    scene::{Bounds, Camera},
};

/// A map moves in steps of this fraction of half of its cube's side.
const STEP: f32 = 0.125;
/// A cube round the eye needs no new map when the camera turns. It may be this much larger than the slice's.
const MAX_CENTERING_GROWTH: f32 = 1.4;
/// A view that reuses another's cascades may have wanted them to reach this many times as far, or be this many times as fine.
const MAX_OVERHANG: f32 = 1.3;
const MAX_COARSENING: f32 = 2.1;
/// The fraction of a cascade's extent within which it does not blend into the next.
pub(super) const UNBLENDED_FRACTION: f32 = 1.0 - 1.0 / CASCADE_BLEND_PARTS as f32;

#[derive(Clone, Copy)]
pub struct Cascade {
    /// The middle of the cube that it serves, in world space, and half of its side.
    pub center: Vec3,
    pub half_side: f32,
    /// Whether every caster is in it.
    pub holds_all: bool,
    /// From 0 to 1: how much it counts.
    pub fade: f32,
    pub view: ShadowView,
}

/// A directional light's cascades.
#[derive(Clone, Copy)]
pub struct Cascades {
    /// See [`light_axes`].
    pub axes: Mat3,
    /// The finest first.
    pub list: [Option<Cascade>; MAX_CASCADES as usize],
    /// The bounds of the casters that matter.
    pub casters: Bounds,
    /// Of those whose shadows this frame may show.
    pub in_sight: Bounds,
}

/// Across a light's maps, up them, and toward the light.
pub fn light_axes(direction: Vec3) -> Mat3 {
    Mat3::from_quat(Camera::looking_at(Vec3::ZERO, direction).rotation)
}

/// To the next quarter of an octave.
pub fn round_up(length: f32) -> f32 {
    ((length.max(1e-9).log2() * 4.0).ceil() / 4.0).exp2()
}

impl Cascades {
    /// Whether they reach as far as another view's of the same light, and are about as fine near its eye.
    pub fn can_stand_in_for(&self, other: &Self) -> bool {
        let (own, theirs) = (self.list.iter().flatten(), other.list.iter().flatten());
        let (Some(widest), Some(their_widest), Some(their_finest)) =
            (own.clone().last(), theirs.clone().last(), theirs.clone().next())
        else {
            return false;
        };
        // Past the one that holds all casters, shadows go on along the light.
        let gap = |own: &Cascade, point: Vec3| {
            let apart = (self.axes.transpose() * (point - own.center)).abs();
            if own.holds_all { apart.truncate().max_element() } else { apart.max_element() }
        };
        let holds_casters =
            other.in_sight.corners().iter().all(|corner| gap(widest, *corner) <= widest.half_side);
        let ends_alike = !widest.holds_all
            && gap(widest, their_widest.center) + their_widest.half_side <= MAX_OVERHANG * widest.half_side;
        let is_as_fine = |own: &Cascade| {
            own.half_side <= MAX_COARSENING * their_finest.half_side
                && gap(own, their_finest.center) <= own.half_side / 3.0
        };
        other.in_sight.is_empty() || ((holds_casters || ends_alike) && own.clone().any(is_as_fine))
    }
}

impl Cascade {
    /// One that serves all within `radius` of `center` in full, and fades out beyond.
    pub(super) fn new(center: Vec3, radius: f32, holds_all: bool, axes: Mat3, side: u32) -> Self {
        let covered = radius / UNBLENDED_FRACTION;
        let half_side = covered * (1.0 + STEP / 2.0) * margin(side);
        let texel = f64::from(2.0 * half_side) / f64::from(side);
        let (step, exact) = ((f64::from(covered * STEP) / texel).floor().max(1.0) * texel, axes.as_dmat3());
        let eye = (exact * ((exact.inverse() * center.as_dvec3()) / step).round() * step).as_vec3();
        let lens = Lens {
            half_extent: Vec2::splat(half_side),
            near: -half_side * CASCADE_HEADROOM as f32,
            orthographic_far: Some(half_side),
            ..Lens::default()
        };
        let point = Viewpoint::of_light(eye, axes, lens, side);
        Self { center, half_side: covered, holds_all, fade: 1.0, view: ShadowView { point, is_cube: false } }
    }
}

/// The depth of the centre and the radius of the sphere that a cascade covers, for the view between two depths.
pub(super) fn sphere_for_slice(lens: &Lens, start: f32, end: f32, is_last: bool) -> (f32, f32) {
    let (depth, radius) = slice_bounding_sphere(lens, start, end);
    if lens.orthographic_far.is_none() && end <= radius * MAX_CENTERING_GROWTH {
        return (0.0, if is_last { radius.max(end) } else { end });
    }
    (depth, radius)
}

/// The depth of the centre and the radius of the smallest sphere round the view between two depths.
fn slice_bounding_sphere(lens: &Lens, start: f32, end: f32) -> (f32, f32) {
    let spread = lens.spread();
    let (depth, corner) = match lens.orthographic_far {
        Some(_) => (start.midpoint(end), spread),
        None => ((start.midpoint(end) * (1.0 + spread * spread)).min(end), end * spread),
    };
    (depth, corner.hypot(end - depth))
}
