//! Transmission: each layer of glass refracts a copy of the scene color, which holds the layers behind it.

use lavis_shaders::{FEATURE_ROUGH_TRANSMISSION, FogVolume, ShadingModels, copy_backdrop, glass};

use super::selection::only_glass;
use crate::{
    graph::{Blend, Depth, Graph, Image, ImageDesc, Load},
    passes::{
        common::{RADIANCE_FORMAT, SceneColor},
        lighting::{illumination::Illumination, layered::sheen_lut},
        post::mip_chain::fill_mip_chain,
        view::View,
        visibility::draw_list::DrawList,
    },
};

/// The blurriest level is this many texels across, or more.
const COARSEST_SIDE: u32 = 4;

pub(super) struct Glass<'d> {
    view: &'d View,
    bindings: glass::Bindings,
    target: SceneColor,
    has_gaps: bool,
    /// The depth of the layer that was drawn last.
    behind: Option<Image>,
}

impl<'d> Glass<'d> {
    /// `None` if the scene has none.
    pub fn new<'a>(
        graph: &mut Graph<'a>,
        draws: &DrawList<'a>,
        view: &'d View,
        (illumination, fog): (&Illumination, FogVolume),
        target: SceneColor,
        has_gaps: bool,
    ) -> Option<Self> {
        if !draws.has_any(only_glass) {
            return None;
        }
        let [width, height] = target.color.size();
        let is_rough = draws
            .has_any(|state| only_glass(state).filter(|it| it.features & FEATURE_ROUGH_TRANSMISSION != 0));
        let levels = if is_rough { (width.min(height) / COARSEST_SIDE).max(1).ilog2() + 1 } else { 1 };
        let Illumination { lights, shadows, ibl, indirect, models } = *illumination;
        let bindings = glass::Bindings {
            view: view.uniform,
            scene: draws.scene.tables(),
            lights,
            shadows,
            ibl,
            indirect,
            models: ShadingModels { has_pbr: true, has_toon: false, ..models },
            fog,
            sheen_lut: sheen_lut(graph, &draws.scene),
            backdrop: graph
                .image("backdrop", ImageDesc::new(RADIANCE_FORMAT, [width, height]).with_mips(levels)),
        };
        Some(Self { view, bindings, target, has_gaps, behind: None })
    }

    /// Call it for each layer, from the farthest on.
    pub fn draw_layer<'a>(&mut self, graph: &mut Graph<'a>, draws: &DrawList<'a>, depth: Image) {
        let behind = self.behind.replace(depth);
        self.copy_backdrop(graph, behind);
        let pass = graph.raster("glass", self.bindings).color(self.target.color, Load::Keep(Blend::Over));
        draws.draw(pass.depth(depth, Depth::Equal), self.view, only_glass);
    }

    /// After the first copy, only the pixels that a layer has `changed` are copied again.
    fn copy_backdrop(&self, graph: &mut Graph, changed: Option<Image>) {
        let glass::Bindings { view, ibl, backdrop, .. } = self.bindings;
        let (lit, depth) = (self.target.color, changed.unwrap_or(self.target.depth));
        let pass = graph.raster(
            "copy for glass",
            copy_backdrop::Bindings { ibl, view, lit, depth, has_gaps: self.has_gaps },
        );
        match changed {
            Some(layer) => {
                pass.color(backdrop, Load::Keep(Blend::Replace)).depth(layer, Depth::Behind).fullscreen()
            }
            None => pass.color(backdrop, Load::Discard).fullscreen(),
        }
        fill_mip_chain(graph, "blur for glass", backdrop);
    }
}
