//! The part of the screen that a plane or a box covers.

use ash::vk;
use glam::{Affine3A, UVec2, Vec2, Vec4, Vec4Swizzles};

use crate::{
    passes::{common::rect, view::Viewpoint},
    scene::Bounds,
};

/// A cropped view is a whole number of these parts of the screen each way, so its images seldom change their size.
const PARTS: u32 = 16;

/// A rectangle, in uv.
#[derive(Clone, Copy)]
pub struct ScreenRect {
    low: Vec2,
    high: Vec2,
}

impl ScreenRect {
    pub const WHOLE: Self = Self { low: Vec2::ZERO, high: Vec2::ONE };
    pub const EMPTY: Self = Self { low: Vec2::INFINITY, high: Vec2::NEG_INFINITY };

    /// Bounds all of a plane that is visible.
    pub fn of_plane(view: &Viewpoint, plane: Vec4) -> Self {
        let in_clip = view.clip_from_world().as_dmat4().inverse().transpose() * plane.as_dvec4();
        let corners = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(|[x, y]| {
            let depth = -(in_clip.x * x + in_clip.y * y + in_clip.w) / in_clip.z;
            (Vec4::new(x as f32, y as f32, 0.0, 1.0), depth as f32)
        });
        Self::bound_clipped(&corners)
    }

    /// Bounds the part of a box that is before the near plane.
    pub fn of_box(view: &Viewpoint, bounds: Bounds, transform: &Affine3A) -> Self {
        let clip_from_world = view.clip_from_world();
        Self::bound_clipped(&bounds.corners().map(|corner| {
            let clip = clip_from_world * (transform.transform_point3(corner) - view.eye).extend(1.0);
            (clip, clip.w - clip.z)
        }))
    }

    /// Bounds the hull of points in clip space, cut off where the number beside each turns negative.
    fn bound_clipped(points: &[(Vec4, f32)]) -> Self {
        let clipped = points.iter().filter(|(_, side)| *side >= 0.0).flat_map(|&(inside, over)| {
            let outside = points.iter().filter(|(_, side)| *side < 0.0);
            outside.map(move |&(outside, under)| inside.lerp(outside, over / (over - under))).chain([inside])
        });
        let uvs = clipped.map(|clip| clip.xy() / clip.w.max(f32::MIN_POSITIVE) * 0.5 + 0.5);
        uvs.fold(Self::EMPTY, |all, uv| all.union(Self { low: uv, high: uv })).within(Self::WHOLE)
    }

    pub fn corners(self) -> [Vec2; 2] {
        [self.low, self.high]
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn within(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// Its fraction of the screen.
    pub fn area(self) -> f32 {
        (self.high - self.low).max(Vec2::ZERO).element_product()
    }

    /// Its first pixel and its size in an image of `size`, with `margin` screen heights and two pixels to spare.
    fn pixels(self, size: UVec2, margin: f32) -> (UVec2, UVec2) {
        let (spare, part) = (margin * size.y as f32 + 2.0, (size + PARTS - 1) / PARTS);
        let first = (self.low * size.as_vec2() - spare).as_uvec2().min(size - 1);
        let end = (self.high * size.as_vec2() + spare).ceil().as_uvec2().clamp(first + 1, size);
        let extent = ((end - first + part - 1) / part * part).min(size);
        (first.min(size - extent), extent)
    }

    /// The pixels of `view` that it covers.
    pub fn scissor(self, view: &Viewpoint) -> vk::Rect2D {
        let (first, extent) = self.pixels(view.size.into(), 0.0);
        rect(first.into(), extent.into())
    }

    /// The view that draws only this part of `view`, with `margin` screen heights around it and at `resolution`.
    /// Also the scale and the offset that take a uv of the whole to one of the part.
    pub fn crop(self, view: &Viewpoint, margin: f32, resolution: f32) -> (Viewpoint, Vec4) {
        let size = (UVec2::from(view.size).as_vec2() * resolution).ceil().max(Vec2::ONE);
        let (first, extent) = self.pixels(size.as_uvec2(), margin);
        let (scale, offset) = (size / extent.as_vec2(), -first.as_vec2() / extent.as_vec2());
        let corners = [first, first + extent].map(|corner| corner.as_vec2() / size);
        (view.cropped(corners, extent.into()), Vec4::new(scale.x, scale.y, offset.x, offset.y))
    }
}
