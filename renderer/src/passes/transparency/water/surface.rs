//! The surface of water. It writes depth and the G-buffer's id, so outlines, fog and the lens treat it as opaque.

use glam::{Vec3, Vec4Swizzles};
use lavis_shaders::{self as shaders, GBuffer, Shape};

use super::{
    parameters::{WaterOptions, parameters},
    waves::waves,
};
use crate::{
    graph::{Blend, Depth, Graph, Image, Load, RasterPass},
    passes::{
        common::{SceneColor, copy_of},
        frame_scene::FrameScene,
        lighting::illumination::Illumination,
        reflections::planes::Plane,
        view::{View, ViewKind},
        visibility::draw_list::{Draw, DrawList},
    },
    scene::Water,
};

/// Draws water into one view.
pub struct WaterPass<'a, 'v> {
    pub scene: &'v FrameScene<'a>,
    pub view: &'v View,
    pub illumination: &'v Illumination,
    pub options: WaterOptions<'v>,
    pub gbuffer: GBuffer,
    pub color: Image,
}

impl<'a> WaterPass<'a, '_> {
    /// Draws each plane's water over the opaque surfaces. Water hides the transparent surfaces beyond it, so
    /// `draw_transparent` adds those to the image that it refracts.
    pub fn draw(
        &self,
        graph: &mut Graph<'a>,
        planes: &[Plane<'a>],
        draw_transparent: impl FnOnce(&mut Graph<'a>, &View, SceneColor),
    ) {
        let waters = || planes.iter().filter(|plane| plane.has_water());
        let mut on_screen = SceneColor { color: self.color, depth: self.gbuffer.depth };
        if let Some(largest) = waters().find(|plane| plane.refraction.is_none()) {
            let mut copy = |name, image| copy_of(graph, "copy for refraction", name, image);
            on_screen = SceneColor {
                color: copy("refracted", on_screen.color),
                depth: copy("refracted depth", on_screen.depth),
            };
            if self.view.point.kind == ViewKind::Camera {
                let beyond = self.view.point.refracted(-largest.equation).declare(graph, self.view.options);
                draw_transparent(graph, &beyond, on_screen);
            }
        }
        for plane in waters() {
            let beyond = plane.refraction.map_or(on_screen, |planar| planar.picture);
            let bodies =
                plane.waters.values().map(Vec::as_slice).chain(plane.has_endless_water.then_some(&[][..]));
            bodies.for_each(|draws| self.draw_body(graph, plane, beyond, draws));
        }
    }

    /// Draws the instances of one material, or with none the endless water.
    fn draw_body(&self, graph: &mut Graph<'a>, plane: &Plane, beyond: SceneColor, draws: &[Draw<'a>]) {
        let Self { scene, view, options, .. } = *self;
        let Illumination { lights, shadows, ibl, .. } = *self.illumination;
        let slot = draws.first().map(|draw| draw.state.material);
        let material = slot.and_then(|slot| Some((slot, scene.source.materials.at(slot)?.1)));
        let own = material.and_then(|(_, material)| material.water).unwrap_or_default();
        let has_toon_material = material.is_some_and(|(_, material)| material.shading.is_cel());
        let up = if plane.is_overhead { -plane.equation.xyz() } else { plane.equation.xyz() };
        let scale = if draws.is_empty() { options.endless_scale() } else { 1.0 };
        let water = parameters(options, view.point.eye, &own, up, scale);
        // Both programs have the interface of `water_surface.glsl`.
        macro_rules! bindings {
            ($program:ident $(, $field:ident: $value:expr)?) => {
                shaders::$program::Bindings {
                    lights,
                    shadows,
                    ibl,
                    view: view.uniform,
                    plane: plane.uniform(graph, view),
                    water: graph.uniform("water", &water),
                    waves: waves(graph, scene, options.settings, material),
                    reflection: plane.reflection.map_or_else(|| graph.blank(Shape::Flat), |planar| planar.picture.color),
                    beyond: beyond.color,
                    beyond_depth: beyond.depth,
                    has_reflection: plane.reflection.is_some(),
                    is_toon: options.is_toon(view.options.style, has_toon_material),
                    has_foam: water.foam > 0.0,
                    is_underwater: plane.is_overhead,
                    $($field: $value,)?
                }
            };
        }
        if draws.is_empty() {
            let bindings = bindings!(endless_water);
            return self.attach(graph.raster("water", bindings)).fullscreen();
        }
        let draws = DrawList::direct(graph, "water instances", scene, draws.to_vec());
        let bindings = bindings!(water, scene: scene.tables());
        draws.draw(self.attach(graph.raster("water", bindings)), view, Some);
    }

    fn attach<'g>(&self, pass: RasterPass<'g, 'a>) -> RasterPass<'g, 'a> {
        let keep = Load::Keep(Blend::Replace);
        pass.color(self.color, keep)
            .color(self.gbuffer.surfaces, keep)
            .depth(self.gbuffer.depth, Depth::Write)
    }
}

/// Absorption and scattering along every ray of a camera that is under the endless water.
pub fn submerge(
    graph: &mut Graph,
    view: &View,
    illumination: &Illumination,
    options: WaterOptions,
    target: SceneColor,
) {
    let eye = view.point.eye;
    if view.point.kind != ViewKind::Camera || options.settings.level.is_none_or(|level| eye.y >= level) {
        return;
    }
    let water = graph
        .uniform("water", &parameters(options, eye, &Water::default(), Vec3::Y, options.endless_scale()));
    let (Illumination { lights, ibl, .. }, view) = (*illumination, view.uniform);
    for (adds, blend) in [(false, Blend::Multiply), (true, Blend::Add)] {
        let bindings = shaders::underwater::Bindings { lights, ibl, view, water, depth: target.depth, adds };
        graph.raster("underwater", bindings).color(target.color, Load::Keep(blend)).fullscreen();
    }
}
