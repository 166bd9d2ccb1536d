//! What one instance can have of its own without a clone of its material.

use glam::{Vec3, Vec4};

use super::{InstanceId, Scene, SceneError, finite};

/// How an instance differs from others of its material. They still share their draws.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Appearance {
    /// Multiplies the base color. Alpha counts where the material masks or blends.
    pub tint: Vec4,
    /// A [custom material](super::Custom) reads them as `custom.instance_parameters`.
    pub parameters: Vec4,
    /// Its selection outline.
    pub highlight: Option<Highlight>,
}

impl Default for Appearance {
    fn default() -> Self {
        Self { tint: Vec4::ONE, parameters: Vec4::ZERO, highlight: None }
    }
}

/// An outline round an instance's silhouette, drawn over the finished picture. The setting `highlight_width` gives
/// its width.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("selection", "x-ray"))]
pub struct Highlight {
    /// Linear, from 0 to 1. Exposure and tone mapping do not change it.
    pub color: Vec3,
    /// Whether it also goes round the parts that something hides.
    pub through_walls: bool,
}

impl Highlight {
    /// One round what is in sight.
    pub fn new(color: Vec3) -> Self {
        Self { color, through_walls: false }
    }

    /// One that shows through walls.
    pub fn through_walls(color: Vec3) -> Self {
        Self { color, through_walls: true }
    }
}

impl Scene {
    /// An instance's tint, parameters and highlight.
    pub fn appearance(&self, id: InstanceId) -> Result<Appearance, SceneError> {
        self.instances.get(id).map(|_| self.appearances.get(&id.slot()).copied().unwrap_or_default())
    }

    /// Multiplies one instance's base color.
    pub fn set_tint(&mut self, id: InstanceId, tint: Vec4) -> Result<(), SceneError> {
        self.set_appearance(id, Appearance { tint, ..self.appearance(id)? })
    }

    /// Gives one instance four numbers for its custom material.
    pub fn set_parameters(&mut self, id: InstanceId, parameters: Vec4) -> Result<(), SceneError> {
        self.set_appearance(id, Appearance { parameters, ..self.appearance(id)? })
    }

    /// Gives one instance a selection outline, or takes it away.
    pub fn set_highlight(&mut self, id: InstanceId, highlight: Option<Highlight>) -> Result<(), SceneError> {
        self.set_appearance(id, Appearance { highlight, ..self.appearance(id)? })
    }

    pub(super) fn set_appearance(&mut self, id: InstanceId, new: Appearance) -> Result<(), SceneError> {
        let is_highlight_finite = new.highlight.is_none_or(|it| it.color.is_finite());
        finite(new.tint.is_finite() && new.parameters.is_finite() && is_highlight_finite, "an appearance")?;
        if self.appearance(id)? != new {
            self.instances.mark(id.slot());
            self.appearances.remove(&id.slot());
            self.appearances.extend((new != Appearance::default()).then_some((id.slot(), new)));
        }
        Ok(())
    }
}
