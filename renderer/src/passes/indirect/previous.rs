//! Where a view stood when it last traced. Reflections have no other record of that.

use glam::{IVec2, Mat4, Vec2, Vec3};

use crate::{graph::Graph, passes::view::Viewpoint};

#[derive(Clone, Copy)]
pub struct Previous {
    /// With its jitter.
    pub point: Viewpoint,
    pub phase: IVec2,
    pub stride: f32,
    pub volume_range: Vec2,
}

impl Previous {
    /// Keeps `self` for the next frame under `name`, and returns what the last one kept, or else `self`.
    pub fn swap(self, graph: &mut Graph, name: &'static str) -> Self {
        graph.kept_buffer::<u32>(name, 1, ());
        graph.notes_on::<Option<Self>>(name).and_then(|kept| kept.replace(self)).unwrap_or(self)
    }

    /// To its clip space, from positions that are relative to `eye`.
    pub fn clip_from(&self, eye: Vec3) -> Mat4 {
        self.point.clip_from_world() * Mat4::from_translation(eye - self.point.eye)
    }
}
