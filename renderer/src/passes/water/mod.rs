//! Water. It writes depth and an id like any solid surface, so ink, fog and the lens treat it as one.

mod look;
mod waves;

use glam::{Vec2, Vec3, Vec4Swizzles};
use lavis_shaders::{self as shaders, Lighting, Shape};

use super::{
    World,
    blended::draw_blended,
    draw::Painter,
    gbuffer::GBuffer,
    planes::{Patch, Plane},
    view::View,
};
use crate::{
    gpu_scene::Layer,
    graph::{Blend, Depth, Graph, Image, Load, RasterPass},
    scene::{Shading, Water},
    settings::Style,
};

/// Whether any water moves with time.
pub fn flows(world: World) -> bool {
    let runs = world.gpu_scene.chunks.runs.iter().filter(|run| run.state.layer == Layer::Water);
    let own = runs.filter_map(|run| world.scene.materials.at(run.state.material)?.1.water);
    let endless = world.settings.water.level.map(|_| Water::default());
    own.chain(endless).any(|water| look::flow(world, &water) != Vec2::ZERO)
}

/// Where water is drawn, and by what light.
#[derive(Clone, Copy)]
struct Canvas<'v> {
    view: &'v View,
    gbuffer: &'v GBuffer,
    lighting: Lighting,
    lit: Image,
}

/// Draws the water of each plane over the solid surfaces.
pub fn draw_water<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    gbuffer: &GBuffer,
    lighting: Lighting,
    lit: Image,
    planes: &[Plane],
) {
    let canvas = Canvas { view, gbuffer, lighting, lit };
    let waters = || planes.iter().filter(|plane| plane.has_water());
    let on_screen = waters().find(|plane| plane.refraction.is_none());
    let copy = on_screen.map_or((lit, gbuffer.depth), |largest| copy_screen(graph, world, canvas, largest));
    for plane in waters() {
        let beyond = plane.refraction.map_or(copy, |glimpse| (glimpse.lit, glimpse.depth));
        let bodies =
            plane.waters.values().map(Vec::as_slice).chain(plane.has_endless_water.then_some(&[][..]));
        bodies.for_each(|patches| draw_body(graph, world, canvas, plane, beyond, patches));
    }
}

/// The color and depth that water refracts, with the blended surfaces beyond `plane`, which it is about to hide.
fn copy_screen<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    canvas: Canvas,
    plane: &Plane,
) -> (Image, Image) {
    let copies =
        [("refracted", canvas.lit), ("refracted depth", canvas.gbuffer.depth)].map(|(name, image)| {
            let copy = graph.image_like(name, image);
            graph.copy_image("copy for refraction", image, copy);
            copy
        });
    if canvas.view.point.clip_plane.is_none() {
        let beyond = canvas.view.point.clipped_by(-plane.equation).declare(graph, world);
        draw_blended(graph, world, &beyond, canvas.lighting, copies[1], copies[0]);
    }
    copies.into()
}

/// Draws the patches of one material, or with none the endless water.
fn draw_body<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    canvas: Canvas,
    plane: &Plane,
    (beyond, beyond_depth): (Image, Image),
    patches: &[Patch],
) {
    let (view, settings, slot) =
        (canvas.view, world.settings, patches.first().map(|patch| patch.state.material));
    let material = slot.and_then(|slot| Some((slot, world.scene.materials.at(slot)?.1)));
    let own = material.and_then(|(_, material)| material.water).unwrap_or_default();
    let has_toon_shading = material.is_some_and(|(_, material)| material.shading == Shading::Toon);
    let is_toon =
        settings.style.map_or(settings.water.toon || has_toon_shading, |style| style == Style::Toon);
    let up = if plane.is_overhead { -plane.equation.xyz() } else { plane.equation.xyz() };
    let scale = if patches.is_empty() { look::endless_scale(world) } else { 1.0 };
    let look = look::look(world, &view.point, &own, up, scale);
    // Both programs have the interface of `water_surface.glsl`.
    macro_rules! bindings {
        ($program:ident $(, $field:ident: $value:expr)?) => {
            shaders::$program::Bindings {
                lighting: canvas.lighting,
                view: view.uniform,
                plane: plane.uniform(graph, view),
                water: graph.uniform("water", &look),
                waves: waves::waves(graph, world, material),
                reflection: plane.reflection.map_or_else(|| graph.blank(Shape::Flat), |glimpse| glimpse.lit),
                beyond,
                beyond_depth,
                has_reflection: plane.reflection.is_some(),
                is_toon,
                has_foam: look.foam > 0.0,
                is_seen_from_below: plane.is_overhead,
                $($field: $value,)?
            }
        };
    }
    if patches.is_empty() {
        let bindings = bindings!(endless_water);
        return canvas.attach(graph.raster("water", bindings)).fullscreen();
    }

    let slots = graph.data_from("water instances", patches.iter().map(|patch| patch.slot));
    let (bindings, patches) = (bindings!(water, instances: world.buffers.instances), patches.to_vec());
    let (pass, mut painter) =
        Painter::new(canvas.attach(graph.raster("water", bindings)), world, view, slots);
    pass.record(move |recorder| {
        for (index, Patch { state, chunk, .. }) in (0..).zip(patches) {
            painter.set(recorder, state)?;
            let indices = chunk.first_index..chunk.first_index + chunk.index_count;
            recorder.draw_indexed(indices, chunk.first_vertex, index..index + 1);
        }
        Ok(())
    });
}

/// Fades all that an eye under the endless water sees.
pub fn submerge(graph: &mut Graph, world: World, view: &View, lighting: Lighting, depth: Image, lit: Image) {
    if view.point.clip_plane.is_some()
        || world.settings.water.level.is_none_or(|level| view.point.eye.y >= level)
    {
        return;
    }
    let look = look::look(world, &view.point, &Water::default(), Vec3::Y, look::endless_scale(world));
    let (view, water) = (view.uniform, graph.uniform("water", &look));
    for (adds, blend) in [(false, Blend::Multiply), (true, Blend::Add)] {
        let bindings = shaders::underwater::Bindings { lighting, view, water, depth, adds };
        graph.raster("underwater", bindings).color(lit, Load::Keep(blend)).fullscreen();
    }
}

impl Canvas<'_> {
    fn attach<'g, 'a>(&self, pass: RasterPass<'g, 'a>) -> RasterPass<'g, 'a> {
        let keep = Load::Keep(Blend::Replace);
        pass.color(self.lit, keep).color(self.gbuffer.surfaces, keep).depth(self.gbuffer.depth, Depth::Write)
    }
}
