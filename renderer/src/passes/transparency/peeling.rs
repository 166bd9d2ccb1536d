//! Order-independent transparency by depth peeling. Each pixel's nearest layers of blended surfaces and glass are found
//! from the front, and shaded from the back. Whatever lies behind them is averaged into one more.

use lavis_shaders::{FogVolume, blended_tail, peel, resolve_tail};

use super::{
    blended::blended_pass,
    empty_layers::{pays_to_look, unless_empty},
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
    layers: Few<Layer<'a>>,
}

struct Layer<'a> {
    depth: Image,
    /// What can lie in it or behind it.
    draws: DrawList<'a>,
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
        let mut all = draws.has_any(see_through).then(|| Self {
            draws: draws.clone(),
            view: *view,
            layers: Few::new(),
        })?;
        let looks = pays_to_look(graph, draws, view);
        for _ in 0..count {
            let (depth, nearer) = (graph.image_like("layer depth", opaque), all.layers.last());
            let bounds = [Some(opaque), nearer.map(|it| it.depth)];
            all.draw_depth(
                graph,
                nearer.map_or(draws, |it| &it.draws),
                bounds,
                (depth, Depth::Clear),
                see_through,
            );
            // The first layer is seldom empty.
            let draws =
                if looks && nearer.is_some() { unless_empty(graph, draws, depth) } else { draws.clone() };
            all.layers.push(Layer { depth, draws });
        }
        Some(all)
    }

    pub fn nearest(&self) -> Image {
        self.layers[0].depth
    }

    /// If the target `has_gaps`, as over a transparent background, glass shows the environment in them.
    pub fn shade(
        &self,
        graph: &mut Graph<'a>,
        light: (&Illumination, FogVolume),
        target: SceneColor,
        has_gaps: bool,
    ) {
        let mut tinted = *light.0;
        tinted.shadows.shadow_flags |=
            lavis_shaders::SHADOWS_TINTED_BY_NEAREST * u32::from(has_tints(&self.draws.scene));
        let light = (&tinted, light.1);
        self.draw_tail(graph, light, target);

        let mut glass = Glass::new(graph, &self.draws, &self.view, light, target, has_gaps);
        for layer in self.layers.iter().rev() {
            glass.iter_mut().for_each(|glass| glass.draw_layer(graph, &layer.draws, layer.depth));
            if self.draws.has_any(without_glass) {
                let pass = blended_pass(graph, "blended", &self.draws.scene, &self.view, light, target.color);
                layer.draws.draw(pass.depth(layer.depth, Depth::Equal), &self.view, without_glass);
            }
        }
    }

    /// Makes glass the surface that the lens focuses on and TAA follows.
    pub fn write_glass_depth(&self, graph: &mut Graph<'a>, depth: Image) {
        if self.draws.has_any(only_glass) {
            self.draw_depth(graph, &self.draws, [None; 2], (depth, Depth::Write), only_glass);
        }
    }

    fn draw_depth(
        &self,
        graph: &mut Graph<'a>,
        draws: &DrawList<'a>,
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
        draws.draw(graph.raster("peel", bindings).depth(target, test), &self.view, choose);
    }

    /// Sums all that lies behind the last layer, glass too, and puts it over the target.
    fn draw_tail(
        &self,
        graph: &mut Graph<'a>,
        (illumination, fog): (&Illumination, FogVolume),
        target: SceneColor,
    ) {
        let (Illumination { lights, shadows, ibl, indirect, models }, last) =
            (*illumination, &self.layers[self.layers.len() - 1]);
        let [sums, optical_depths] =
            ["tail", "tail's optical depth"].map(|name| graph.image_like(name, target.color));
        for image in [sums, optical_depths] {
            graph.clear_image("clear tail", image, [0.0; 4]);
        }
        let (view, scene, sheen_lut, opaque) =
            (self.view.uniform, self.draws.scene.tables(), sheen_lut(graph, &self.draws.scene), target.depth);
        let bindings = blended_tail::Bindings {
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
        };
        let pass = graph
            .raster("blended tail", bindings)
            .color(sums, Load::Keep(Blend::Add))
            .color(optical_depths, Load::Keep(Blend::Add));
        last.draws.draw(pass.depth(last.depth, Depth::Behind), &self.view, see_through);

        for (adds, blend) in [(false, Blend::Multiply), (true, Blend::Add)] {
            let bindings = resolve_tail::Bindings { sums, optical_depths, adds: adds.into() };
            graph
                .raster("resolve tail", bindings)
                .color(target.color, Load::Keep(blend))
                .depth(last.depth, Depth::Behind)
                .fullscreen();
        }
    }
}
