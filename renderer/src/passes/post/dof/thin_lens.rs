//! The thin lens model, and focus.

use lavis_shaders::{Focusing, focus::Bindings};

use crate::{
    graph::{Buffer, Graph, Image},
    passes::{common::SceneColor, temporal::state::TemporalState, view::Viewpoint},
    settings::{Dof, DofMethod, Focus},
};

/// In metres.
const FILM_HEIGHT: f32 = 0.024;

/// A camera with an aperture, in one frame.
#[derive(Clone, Copy)]
pub struct ThinLens<'s> {
    pub settings: &'s Dof,
    pub temporal: &'s TemporalState,
    point: Viewpoint,
}

/// A pinhole image, and what gives each of its pixels' circle of confusion.
#[derive(Clone, Copy)]
pub struct Sharp {
    pub radiance: Image,
    pub depth: Image,
    pub focused: Buffer,
    /// The widest circle's radius, in pixels.
    pub max_radius: f32,
    pub is_transparent: bool,
}

impl<'s> ThinLens<'s> {
    /// `None` if it is turned off, or the projection is orthographic.
    pub fn new(settings: &'s Dof, point: Viewpoint, temporal: &'s TemporalState) -> Option<Self> {
        (settings.enabled && point.lens.orthographic_far.is_none()).then_some(Self {
            settings,
            temporal,
            point,
        })
    }

    /// Whether frames through different points of the aperture are being averaged, so that no blur is needed.
    pub fn is_accumulating(&self) -> bool {
        self.settings.method == DofMethod::Accumulate && self.temporal.at_rest > 0
    }

    pub fn sharp(
        &self,
        graph: &mut Graph,
        SceneColor { color, depth }: SceneColor,
        is_transparent: bool,
    ) -> Sharp {
        Sharp {
            radiance: color,
            depth,
            focused: self.focus(graph, depth),
            max_radius: self.max_radius(),
            is_transparent,
        }
    }

    /// Pulls focus on the device, so that autofocus needs no read back.
    pub fn focus(&self, graph: &mut Graph, depth: Image) -> Buffer {
        let (dof, temporal, near) = (self.settings, self.temporal, self.point.lens.near);
        let persistent = graph.kept_buffer::<Focusing>("focus", 1, ());
        let pull = if persistent.is_stale || temporal.is_cut() || dof.focus != Focus::Auto {
            1.0
        } else if temporal.is_repeat || self.is_accumulating() {
            0.0
        } else if dof.method == DofMethod::Accumulate || dof.focus_time <= 0.0 || temporal.step <= 0.0 {
            1.0
        } else {
            1.0 - (-temporal.step / dof.focus_time).exp()
        };
        let bindings = Bindings {
            depth,
            focusing: persistent.handle,
            is_auto: dof.focus == Focus::Auto,
            point: dof.point.into(),
            fixed_depth: if let Focus::Distance(metres) = dof.focus { near / metres } else { 0.0 },
            pull,
            carry: temporal.previous.map_or(1.0, |last| near / last.lens.near),
            focal_depth: near / self.focal_length(),
            aperture: self.pixels_per_depth(),
            max_radius: self.max_radius(),
        };
        graph.compute("focus", bindings).dispatch([1; 3]);
        persistent.handle
    }

    /// How far a point moves in the image, for each unit of its depth, when it is seen from the aperture's rim.
    pub fn pixels_per_depth(&self) -> f32 {
        let Viewpoint { lens, size, .. } = self.point;
        self.aperture_radius() / lens.near * 0.5 * size[1] as f32 / lens.half_extent.y
    }

    pub fn focal_length(&self) -> f32 {
        0.5 * FILM_HEIGHT / self.point.lens.half_extent.y
    }

    pub fn aperture_radius(&self) -> f32 {
        0.5 * self.focal_length() / self.settings.f_stop
    }

    fn max_radius(&self) -> f32 {
        self.settings.widest * self.point.size[1] as f32
    }
}
