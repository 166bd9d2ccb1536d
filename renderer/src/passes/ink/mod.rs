//! Outlines. Each material is inked in one of three ways: its own, or the settings'.

mod edges;
mod hull;
mod wire;

use lavis_shaders::{self as shaders, INK_EDGES, INK_HULL, INK_NONE, INK_WIRE};
use smallvec::smallvec;

use super::{Few, World, cull::Culled, gbuffer::GBuffer, motion::Motion, view::View};
use crate::{
    gpu_scene::{DrawState, Layer},
    graph::{Blend, Buffer, Graph, Image, Load},
    scene::{Ink, Inking, Topology},
    settings::OutlineMethod,
};

/// In the finished picture's pixels.
const WIDEST: f32 = 16.0;
/// A hull's thickness unless one is given, as a share of the scene's radius.
const THICKNESS_SHARE: f32 = 0.008;

/// The inks of one view. The first is the settings'.
#[derive(Clone)]
struct Inks {
    table: Few<shaders::Ink>,
    by_material: Few<u32>,
}

/// [`Inks`] for `inks.glsl`.
#[derive(Clone, Copy)]
struct InkBuffers {
    inks: Buffer,
    ink_rows: Buffer,
}

/// Inks `lit`. Hulls and wires also write depth, so that what comes later lies before or behind them.
pub fn ink<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    culled: Culled,
    gbuffer: &GBuffer,
    lit: Image,
) {
    let inks = Inks::of(world, view);
    if inks.table.iter().all(|ink| ink.method == INK_NONE) {
        return;
    }
    let buffers = inks.declare(graph);
    if inks.in_use(world, INK_EDGES).next().is_some() {
        edges::ink_edges(graph, world, view, gbuffer, &inks, buffers, lit);
    }

    // Hulls and wires overlap themselves. See-through ones go to a layer of their own, to be blended only once.
    let is_sheer =
        inks.in_use(world, INK_HULL).chain(inks.in_use(world, INK_WIRE)).any(|ink| ink.color.w < 1.0);
    let layer = if is_sheer { graph.image_like("ink layer", lit) } else { lit };
    if is_sheer {
        graph.clear_image("clear ink", layer, [0.0; 4]);
    }
    let canvas = Canvas { color: layer, depth: gbuffer.depth, culled, buffers };
    if inks.in_use(world, INK_HULL).next().is_some() {
        hull::ink_hulls(graph, world, view, inks.clone(), canvas);
    }
    if inks.in_use(world, INK_WIRE).next().is_some() {
        wire::ink_wires(graph, world, view, &inks, canvas);
    }
    if is_sheer {
        let pass = graph.raster("ink layer", shaders::ink_layer::Bindings { layer });
        pass.color(lit, Load::Keep(Blend::Over)).fullscreen();
    }
}

/// Gives the hulls and wires of what has `moved` its motion, so that they are reprojected and blurred with it.
pub fn add_motion<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    moved: Culled,
    depth: Image,
    motion: Motion,
) {
    let inks = Inks::of(world, view);
    let [has_hulls, has_wires] =
        [INK_HULL, INK_WIRE].map(|method| inks.in_use(world, method).next().is_some());
    if !has_hulls && !has_wires {
        return;
    }
    let canvas = Canvas { color: motion.object_motion, depth, culled: moved, buffers: inks.declare(graph) };
    if has_wires {
        wire::add_motion(graph, world, view, &inks, canvas, motion.motion);
    }
    if has_hulls {
        hull::add_motion(graph, world, view, inks, canvas, motion.motion);
    }
}

/// What the passes that draw meshes in ink have in common.
#[derive(Clone, Copy)]
struct Canvas {
    color: Image,
    depth: Image,
    culled: Culled,
    buffers: InkBuffers,
}

impl Inks {
    fn of(world: World, view: &View) -> Self {
        let outline = &world.settings.outline;
        let mut table: Few<_> = smallvec![resolved(&Ink::default(), world, view)];
        let by_material = world.rows_by_material(|material| {
            ((outline.enabled || outline.own) && material.ink != Ink::default()).then(|| {
                table.push(resolved(&material.ink, world, view));
                table.len() as u32 - 1
            })
        });
        Self { table, by_material }
    }

    fn declare(&self, graph: &mut Graph) -> InkBuffers {
        InkBuffers {
            inks: graph.data("inks", &self.table),
            ink_rows: graph.data("ink rows", &self.by_material),
        }
    }

    /// A draw's ink, if it has that method.
    fn of_draw(&self, state: DrawState, method: u32) -> Option<&shaders::Ink> {
        let ink = &self.table[self.by_material.get(state.material as usize).map_or(0, |row| *row as usize)];
        let is_solid =
            state.layer < Layer::Blended && (method == INK_EDGES || state.topology == Topology::Triangles);
        (is_solid && ink.method == method).then_some(ink)
    }

    fn in_use(&self, world: World, method: u32) -> impl Iterator<Item = &shaders::Ink> {
        world.gpu_scene.chunks.runs.iter().filter_map(move |run| self.of_draw(run.state, method))
    }
}

fn resolved(ink: &Ink, world: World, view: &View) -> shaders::Ink {
    let (outline, boxes) = (&world.settings.outline, world.gpu_scene.extent.boxes);
    let radius = boxes.subject_or_all().radius();
    let thickness = ink.thickness.or(outline.thickness).unwrap_or(radius * THICKNESS_SHARE).max(0.0);
    let (thickness, screen_thickness) = match ink.method {
        Inking::HullMesh => (0.0, 0.0),
        Inking::ScreenHull => (0.0, ink.thickness.unwrap_or(outline.width / world.picture_height as f32)),
        _ => (thickness, 0.0),
    };
    let width = ink.width.unwrap_or(outline.width).clamp(0.0, WIDEST);
    let color = ink.color.unwrap_or(outline.color.into());
    let method = match (ink.method, outline.enabled.then_some(outline.method)) {
        _ if color.w <= 0.0 => INK_NONE,
        (Inking::Never, _) | (Inking::Scene, None) => INK_NONE,
        (Inking::Edges, _) | (Inking::Scene, Some(OutlineMethod::Edges)) => INK_EDGES,
        (Inking::Wire, _) | (Inking::Scene, Some(OutlineMethod::Wire)) => INK_WIRE,
        _ if thickness + screen_thickness <= 0.0 && ink.method != Inking::HullMesh => INK_NONE,
        _ => INK_HULL,
    };
    // A reflection may be cropped, and it or a supersampled view has pixels of another size.
    let zoom = world.lens.half_extent.y / view.point.lens.half_extent.y;
    shaders::Ink {
        color,
        width: width * zoom * view.point.size[1] as f32 / world.picture_height as f32,
        thickness,
        screen_thickness: screen_thickness * zoom,
        tint: ink.tint.unwrap_or(outline.tint),
        method,
        fade: outline.fade.map_or(0.0, |distance| distance.max(f32::EPSILON).recip()),
        ..Default::default()
    }
}
