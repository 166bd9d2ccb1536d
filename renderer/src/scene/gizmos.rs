//! Debug lines and shapes that last one frame.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3};

use super::{Bounds, Scene};

const CIRCLE_SEGMENTS: u16 = 48;

/// The lines for the next frame, drawn over the finished picture of each of its views.
///
/// ```
/// use lavis::{glam::Vec3, scene::Scene};
///
/// let mut scene = Scene::new();
/// scene.gizmos().pen(Vec3::X).arrow(Vec3::ZERO, Vec3::Y).sphere(Vec3::Y, 0.25);
/// scene.gizmos().pen(Vec3::ONE).width(3.0).through_walls().line(Vec3::ZERO, Vec3::X);
/// ```
#[derive(Clone, Debug, Default)]
#[doc(alias("debug lines", "debug draw"))]
pub struct Gizmos {
    pub(crate) lines: Vec<Line>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    pub ends: [Vec3; 2],
    pub color: Vec3,
    pub width: f32,
    pub layers: u32,
    pub through_walls: bool,
}

/// Draws debug lines in one color and width. A line whose numbers are not finite is left out.
#[derive(Debug)]
pub struct GizmoPen<'g> {
    lines: &'g mut Vec<Line>,
    style: Line,
}

impl Scene {
    /// The debug lines that the next frame draws and then forgets.
    pub fn gizmos(&mut self) -> &mut Gizmos {
        &mut self.gizmos
    }
}

impl Gizmos {
    /// A pen of this linear color, which exposure and tone mapping do not change.
    pub fn pen(&mut self, color: Vec3) -> GizmoPen<'_> {
        let style = Line { ends: [Vec3::ZERO; 2], color, width: 1.5, layers: u32::MAX, through_walls: false };
        GizmoPen { lines: &mut self.lines, style }
    }
}

impl GizmoPen<'_> {
    /// Sets the width in pixels, which starts at 1.5.
    pub fn width(mut self, pixels: f32) -> Self {
        self.style.width = pixels.clamp(0.0, 256.0);
        self
    }

    /// Makes later lines show where something hides them.
    pub fn through_walls(mut self) -> Self {
        self.style.through_walls = true;
        self
    }

    /// Makes later lines show only in views of these [layers](super::Instance::layers).
    pub fn layers(mut self, layers: u32) -> Self {
        self.style.layers = layers;
        self
    }

    /// A straight line.
    pub fn line(self, from: Vec3, to: Vec3) -> Self {
        let is_finite = (from + to + self.style.color + self.style.width).is_finite();
        self.lines.extend(is_finite.then_some(Line { ends: [from, to], ..self.style }));
        self
    }

    /// A line from each point to the next.
    pub fn path(self, points: impl IntoIterator<Item = Vec3>) -> Self {
        let mut points = points.into_iter();
        let Some(first) = points.next() else { return self };
        points.fold((self, first), |(pen, from), to| (pen.line(from, to), to)).0
    }

    /// A line with a head at `to`.
    pub fn arrow(self, from: Vec3, to: Vec3) -> Self {
        let (a, b) = (to - from).normalize_or(Vec3::Y).any_orthonormal_pair();
        let (neck, half_width) = (to.lerp(from, 0.2), 0.07 * from.distance(to));
        [a, -a, b, -b]
            .into_iter()
            .fold(self.line(from, to), |pen, side| pen.line(neck + side * half_width, to))
    }

    /// A circle about `axis`.
    pub fn circle(self, center: Vec3, axis: Vec3, radius: f32) -> Self {
        let (a, b) = axis.normalize_or(Vec3::Y).any_orthonormal_pair();
        let turns = (0..=CIRCLE_SEGMENTS)
            .map(|step| Vec2::from_angle(TAU * f32::from(step) / f32::from(CIRCLE_SEGMENTS)));
        self.path(turns.map(|turn| center + (a * turn.x + b * turn.y) * radius))
    }

    /// Three circles.
    pub fn sphere(self, center: Vec3, radius: f32) -> Self {
        Vec3::AXES.into_iter().fold(self, |pen, axis| pen.circle(center, axis, radius))
    }

    /// The edges of a box, after a transform.
    pub fn cuboid(self, bounds: Bounds, transform: Affine3A) -> Self {
        let corners = bounds.corners().map(|corner| transform.transform_point3(corner));
        let edges =
            (0..8).flat_map(|corner| [1, 2, 4].map(|axis| (corner, corner | axis))).filter(|(a, b)| a != b);
        edges.fold(self, |pen, (a, b)| pen.line(corners[a], corners[b]))
    }

    /// A transform's X, Y and Z as red, green and blue arrows of this length.
    pub fn axes(mut self, transform: Affine3A, length: f32) -> Self {
        let color = self.style.color;
        for axis in Vec3::AXES {
            self.style.color = axis;
            self = self.arrow(transform.translation.into(), transform.transform_point3(axis * length));
        }
        self.style.color = color;
        self
    }
}
