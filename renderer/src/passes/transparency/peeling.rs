//! Order-independent transparency by depth peeling. Each pixel's nearest layers of blended surfaces and glass are found
//! from the front, and shaded from the back. Whatever lies behind them is averaged into one more.

use lavis_shaders::{FogVolume, blended, peel, resolve_tail};

use super::{
    selection::{only_glass, see_through, without_glass},
    transmission::Glass,
};
use crate::{
    gpu_scene::DrawState,
    graph::{Blend, Depth, Graph, Image, Load},
    passes::{
        common::{Few, SceneColor},
        lighting::{illumination::Illumination, layered::sheen_lut},
        shadows::casters::has_tints,
        view::View,
        visibility::draw_list::DrawList,
    },
};

/// A view's see-through surfaces, with the depth of each layer from the nearest on.
pub struct Layers<'a> {
    draws: DrawList<'a>,
    view: View,
    depths: Few<Image>,
}

impl<'a> Layers<'a> {
    /// `None` if the scene has nothing see-through.
    pub fn peel(
        graph: &mut Graph<'a>,
        draws: &DrawList<'a>,
        view: &View,
        opaque: Image,
        count: u32,
    ) -> Option<Self> {
        let mut layers = draws.has_any(see_through).then(|| Self {
            draws: draws.clone(),
            view: *view,
            depths: Few::new(),
        })?;
        for _ in 0..count {
            let depth = graph.image_like("layer depth", opaque);
            layers.draw_depth(
                graph,
                [Some(opaque), layers.depths.last().copied()],
                (depth, Depth::Clear),
                see_through,
            );
            layers.depths.push(depth);
        }
        Some(layers)
    }

    pub fn nearest(&self) -> Image {
        self.depths[0]
    }

    /// If the target `has_gaps`, as over a transparent background, glass shows the environment in them.
    pub fn shade(
        &self,
        graph: &mut Graph<'a>,
        light: (&Illumination, FogVolume),
        target: SceneColor,
        has_gaps: bool,
    ) {
        let last = self.depths[self.depths.len() - 1];
        let mut tinted = *light.0;
        tinted.shadows.shadow_flags |=
            lavis_shaders::SHADOWS_TINTED_BY_NEAREST * u32::from(has_tints(&self.draws.scene));
        let light = (&tinted, light.1);
        let [sums, optical_depths] =
            ["tail", "tail's optical depth"].map(|name| graph.image_like(name, target.color));
        self.draw_blended(graph, light, target.depth, &[sums, optical_depths], (last, Depth::Behind));
        for (adds, blend) in [(false, Blend::Multiply), (true, Blend::Add)] {
            let bindings = resolve_tail::Bindings { sums, optical_depths, adds: adds.into() };
            graph
                .raster("resolve tail", bindings)
                .color(target.color, Load::Keep(blend))
                .depth(last, Depth::Behind)
                .fullscreen();
        }

        let mut glass = Glass::new(graph, &self.draws, &self.view, light, target, has_gaps);
        for &depth in self.depths.iter().rev() {
            glass.iter_mut().for_each(|glass| glass.draw_layer(graph, depth));
            if self.draws.has_any(without_glass) {
                self.draw_blended(graph, light, target.depth, &[target.color], (depth, Depth::Equal));
            }
        }
    }

    /// Makes glass the surface that the lens focuses on and TAA follows.
    pub fn write_glass_depth(&self, graph: &mut Graph<'a>, depth: Image) {
        if self.draws.has_any(only_glass) {
            self.draw_depth(graph, [None; 2], (depth, Depth::Write), only_glass);
        }
    }

    fn draw_depth(
        &self,
        graph: &mut Graph<'a>,
        [opaque, nearer]: [Option<Image>; 2],
        (target, test): (Image, Depth),
        choose: fn(DrawState) -> Option<DrawState>,
    ) {
        let blank = graph.blank_depth();
        let bindings = peel::Bindings {
            view: self.view.uniform,
            scene: self.draws.scene.tables(),
            has_opaque: opaque.is_some(),
            has_nearer: nearer.is_some(),
            opaque: opaque.unwrap_or(blank),
            nearer: nearer.unwrap_or(blank),
        };
        self.draws.draw(graph.raster("peel", bindings).depth(target, test), &self.view, choose);
    }

    /// What lies `Behind` a layer is the tail, which takes glass too.
    fn draw_blended(
        &self,
        graph: &mut Graph<'a>,
        (illumination, fog): (&Illumination, FogVolume),
        opaque: Image,
        colors: &[Image],
        (layer, test): (Image, Depth),
    ) {
        let (Illumination { lights, shadows, ibl, indirect, models }, is_tail) =
            (*illumination, test == Depth::Behind);
        for &sums in colors.iter().filter(|_| is_tail) {
            graph.clear_image("clear tail", sums, [0.0; 4]);
        }
        let (view, scene, sheen_lut) =
            (self.view.uniform, self.draws.scene.tables(), sheen_lut(graph, &self.draws.scene));
        let bindings = blended::Bindings {
            view,
            scene,
            lights,
            shadows,
            ibl,
            indirect,
            models,
            fog,
            sheen_lut,
            opaque,
            is_tail,
        };
        let (name, blend) = if is_tail { ("blended tail", Blend::Add) } else { ("blended", Blend::Over) };
        let pass = colors
            .iter()
            .fold(graph.raster(name, bindings), |pass, color| pass.color(*color, Load::Keep(blend)));
        self.draws.draw(
            pass.depth(layer, test),
            &self.view,
            if is_tail { see_through } else { without_glass },
        );
    }
}
