//! A layer of outlines that bypasses TAA, hatching and watercolor, and is laid over what they make.

use ash::vk::Format;
use glam::Vec2;
use lavis_shaders::{FogVolume, lift_ink, restore_ink};

use super::draw::composite;
use crate::{
    graph::{Graph, Image, ImageDesc, Load},
    passes::{
        common::{SceneColor, copy_of},
        lighting::illumination::Illumination,
        view::View,
    },
};

#[derive(Clone, Copy)]
pub struct InkLayer {
    ink: Image,
    /// Of the widest line, in the view's pixels.
    width: f32,
    /// Whether it has hulls or wires, and bypasses TAA.
    hides_borders: bool,
    /// The scene color without the ink, if the ink has been drawn into it.
    before_ink: Option<Image>,
    /// The fraction of the ink that has been taken out again.
    lifted: Option<Image>,
}

impl InkLayer {
    pub fn new(ink: Image, width: f32, hides_borders: bool) -> Self {
        Self { ink, width, hides_borders, before_ink: None, lifted: None }
    }

    /// Draws it into `lit` too, so that glass, particles and a host's passes can cover, tint or bend it.
    pub fn draw_into(self, graph: &mut Graph, lit: Image) -> Self {
        let before_ink = copy_of(graph, "copy before ink", "before ink", lit);
        composite(graph, self.ink, lit);
        Self { before_ink: Some(before_ink), ..self }
    }

    /// Undoes [`draw_into`](Self::draw_into) wherever nothing has been drawn over the ink since.
    pub fn lift(
        &mut self,
        graph: &mut Graph,
        view: &View,
        (&Illumination { lights, ibl, .. }, fog): (&Illumination, FogVolume),
        SceneColor { color: finished, depth }: SceneColor,
    ) -> Image {
        let Some(before_ink) = self.before_ink else { return finished };
        let color = graph.image_like("without ink", finished);
        let lifted =
            *self.lifted.insert(graph.image("lifted ink", ImageDesc::new(Format::R8_UNORM, color.size())));
        let bindings = lift_ink::Bindings {
            view: view.uniform,
            lights,
            ibl,
            fog,
            layer: self.ink,
            depth,
            before_ink,
            finished,
        };
        graph
            .raster("lift ink", bindings)
            .color(color, Load::Discard)
            .color(lifted, Load::Discard)
            .fullscreen();
        color
    }

    /// The picture with the ink over it. Its depth may be smaller than its color.
    pub fn restore(
        self,
        graph: &mut Graph,
        view: &View,
        (&Illumination { lights, ibl, .. }, fog): (&Illumination, FogVolume),
        SceneColor { color: picture, depth }: SceneColor,
    ) -> Image {
        let inked = graph.image_like("inked", picture);
        let bindings = restore_ink::Bindings {
            view: view.uniform,
            lights,
            ibl,
            fog,
            layer: self.ink,
            depth,
            picture,
            lifted: self.lifted.unwrap_or(picture),
            hides_borders: self.hides_borders,
            was_lifted: self.lifted.is_some(),
            reach: (self.width / 2.0 + 1.0) / Vec2::from(view.point.size.map(|side| side as f32)),
        };
        graph.raster("restore ink", bindings).color(inked, Load::Discard).fullscreen();
        inked
    }
}
