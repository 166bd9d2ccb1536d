//! Where a view's outlines, hatching and watercolor go: straight into the scene color, or over the picture after TAA.

use lavis_shaders::GBuffer;

use super::{Pipeline, sharing::Shared};
use crate::{
    graph::{Graph, Image},
    passes::{
        common::SceneColor,
        lighting::illumination::Illumination,
        npr::{
            illustration::paint::{Illustration, is_illustrated},
            ink_gbuffer::{InkSource, InkedSurfaces},
            outline::{
                draw::{draw_hulls_and_wires, draw_outlines},
                edges::Pen,
                hull::HullLight,
                layer::InkLayer,
                styles::Inks,
                supersample::supersampled,
            },
        },
        view::{View, ViewKind, ViewOptions, Viewpoint},
        visibility::draw_list::{DrawList, Rasterized},
        volumetrics::heat_haze,
    },
    settings::Antialiasing,
};

/// What a camera's view draws only after TAA, which would blur it.
#[derive(Clone, Copy, Default)]
pub(super) struct NprLayers {
    pub illustration: Option<Illustration>,
    pub ink: Option<InkLayer>,
}

impl<'a> Pipeline<'a, '_, '_> {
    /// Draws a view's outlines, and prepares what must wait for TAA.
    pub(super) fn draw_npr(
        &self,
        graph: &mut Graph<'a>,
        view: &View,
        (drawn, has_planes): (&Rasterized<'a>, bool),
        (gbuffer, illumination, lit): (GBuffer, &Illumination, Image),
        shared: &Shared,
    ) -> NprLayers {
        let source = InkSource {
            own: InkedSurfaces::of_view(view, gbuffer),
            opaque: &drawn.opaque,
            has_unlisted: has_planes || self.stages.before_lighting.is_some(),
        };
        let (ink, inked) = self.outline(graph, source, &drawn.in_frustum, illumination, lit);
        let ink =
            ink.map(|layer| if self.may_cover_ink(shared) { layer.draw_into(graph, lit) } else { layer });
        if view.point.kind != ViewKind::Camera || !is_illustrated(self.scene, self.settings.style) {
            return NprLayers { illustration: None, ink };
        }
        // Jitter would flip each border's pixels between two surfaces' marks. Supersampled outlines may have drawn
        // this very view already.
        let size = self.supersampled_size(graph, view).unwrap_or(view.point.size);
        let steady = Viewpoint { size, ..self.distances.point };
        let surfaces =
            inked.filter(|it| it.is_packed_for_ink && it.view.point == steady).unwrap_or_else(|| {
                let steady = steady.declare(graph, ViewOptions { mip_bias: 0.0, ..view.options });
                source.draw(graph, &steady, false)
            });
        NprLayers { illustration: Some(Illustration::of(graph, surfaces, &drawn.in_frustum)), ink }
    }

    /// Returns the outlines' layer, unless they are just drawn into `lit`, and the surfaces that they were found in.
    fn outline(
        &self,
        graph: &mut Graph<'a>,
        source: InkSource<'a, '_>,
        draws: &DrawList<'a>,
        illumination: &Illumination,
        lit: Image,
    ) -> (Option<InkLayer>, Option<InkedSurfaces>) {
        let Self { scene, settings, temporal, .. } = *self;
        let (view, depth) = (&source.own.view, source.own.gbuffer.depth);
        let inks = self.inks(view);
        if !inks.draws_any(scene) {
            return (None, None);
        }
        let pen = Pen { outline: &settings.outline, brush: &settings.brush, seconds: self.time.seconds };
        let light = HullLight { illumination, size: view.point.size };
        let is_painted = inks.is_painted(scene);
        let draw_at_own_size = |graph: &mut Graph<'a>, color| {
            let surfaces = if is_painted { source.draw(graph, view, true) } else { source.own };
            draw_outlines(graph, surfaces, draws, (&inks, light), pen, SceneColor { color, depth });
            surfaces
        };
        let draw_supersampled = |graph: &mut Graph<'a>, fine: &View, color| {
            let surfaces = source.draw(graph, fine, is_painted || inks.is_tinted(scene));
            let target = SceneColor { color, depth: surfaces.gbuffer.depth };
            draw_outlines(graph, surfaces, draws, (&self.inks(fine), light), pen, target);
            surfaces
        };

        // Frames that are averaged for a lens or a shutter must each have their own lines.
        let can_wait = view.point.kind == ViewKind::Camera
            && settings.samples_to_average() <= 1
            && self.stages.anti_aliasing.is_none();
        let has_taa = settings.aa_in_use() == Antialiasing::Taa;
        let (ink, surfaces) = if let Some(size) = self.supersampled_size(graph, view).filter(|_| can_wait) {
            // Fog, glass and the lens still need the depth of hulls and wires.
            if inks.has_meshes(scene) {
                let unseen = SceneColor { color: graph.image_like("unseen ink", lit), depth };
                graph.clear_image("clear ink", unseen.color, [0.0; 4]);
                draw_hulls_and_wires(graph, view, draws, (&inks, None), unseen);
            }
            let steady = View { point: self.distances.point, ..*view };
            supersampled(graph, &steady, size, temporal, draw_supersampled)
        } else if can_wait && !has_taa && is_illustrated(scene, settings.style) {
            let layer = graph.image_like("outlines", lit);
            graph.clear_image("clear ink", layer, [0.0; 4]);
            (layer, Some(draw_at_own_size(graph, layer)))
        } else {
            return (None, Some(draw_at_own_size(graph, lit)));
        };
        (Some(InkLayer::new(ink, inks.widest(scene), has_taa && inks.has_meshes(scene))), surfaces)
    }

    pub(super) fn inks(&self, view: &View) -> Inks {
        Inks::of(self.scene, view, self.settings, self.distances.radius())
    }

    /// Surfaces that a host writes into the G-buffer cannot be drawn a second time.
    fn supersampled_size(&self, graph: &Graph, view: &View) -> Option<[u32; 2]> {
        let limits = graph.device().limits();
        let max_side = limits
            .max_image_dimension2_d
            .min(limits.max_framebuffer_width)
            .min(limits.max_framebuffer_height);
        let scale = self.settings.outline.supersample;
        let size = view.point.size.map(|side| (side as f32 * scale).round() as u32);
        (self.settings.aa_in_use() == Antialiasing::Taa
            && scale > 1.0
            && self.stages.before_lighting.is_none()
            && size.iter().all(|side| *side <= max_side))
        .then_some(size)
    }

    /// Whether anything but fog may come between the outlines and the eye.
    fn may_cover_ink(&self, shared: &Shared) -> bool {
        self.stages.is_any_given()
            || shared.particles.is_some()
            || self.settings.water.level.is_some_and(|level| self.distances.point.eye.y < level)
            || self.scene.has_see_through()
            || heat_haze::volumes(self.scene.source, &self.settings.heat_haze).next().is_some()
    }
}
