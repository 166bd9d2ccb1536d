//! Outlines by edge detection in a G-buffer, with a Sobel or Prewitt kernel. Each edge seeds a disc of ink, and a
//! distance transform spreads the discs, so the thresholds hold at any width.

use ash::vk::Format;
use glam::{Vec2, Vec3};
use lavis_shaders::{ink_cells, ink_columns, ink_crowding, ink_rows, ink_seeds};

use super::styles::{InkBuffers, Inks};
use crate::{
    graph::{Blend, Graph, Image, ImageDesc, Load},
    passes::{frame_scene::FrameScene, npr::ink_gbuffer::InkedSurfaces},
    settings::{Brush, Kernel, Outline, Style},
};

/// Up to this many pixels from a seed, one pass over a square is cheaper than two along its sides.
const MAX_SQUARE_REACH: i32 = 1;
/// "On twos": each drawing is held for two frames of a film.
const DRAWINGS_PER_SECOND: f64 = 12.0;
/// Animators trace a held drawing a few times, and loop those.
const BOIL_DRAWINGS: f64 = 4.0;

/// How edges are found and drawn.
#[derive(Clone, Copy)]
pub struct Pen<'s> {
    pub outline: &'s Outline,
    pub brush: &'s Brush,
    pub seconds: f64,
}

/// Inks the places where depth, normal, object or material changes.
pub(super) fn ink_edges(
    graph: &mut Graph,
    scene: &FrameScene,
    InkedSurfaces { view, gbuffer, is_packed_for_ink }: InkedSurfaces,
    (inks, buffers): (&Inks, InkBuffers),
    Pen { outline, brush, seconds }: Pen,
    lit: Image,
) {
    let scene_ink = graph.uniform("ink", &inks.table[0]);
    let is_painted = inks.is_painted(scene);
    let has_own_inks = inks.table.len() > 1 || scene.gpu.instances.has_had_uninked;
    let [pressure, wobble] = if brush.enabled { [brush.pressure, brush.wobble] } else { [0.0; 2] };
    let format = if brush.enabled { Format::R16G16B16A16_SFLOAT } else { Format::R16G16_SFLOAT };
    let seeds = graph.image("ink seeds", ImageDesc::new(format, lit.size()));
    let bindings = ink_seeds::Bindings {
        view: view.uniform,
        scene: scene.tables(),
        gbuffer,
        scene_ink,
        inks: buffers.inks,
        ink_rows: buffers.ink_rows,
        radius: if matches!(outline.kernel, Kernel::Sobel3 | Kernel::Prewitt3) { 1 } else { 2 },
        is_sobel: matches!(outline.kernel, Kernel::Sobel3 | Kernel::Sobel5),
        has_own_inks,
        is_packed_for_ink,
        is_painted,
        has_brush: brush.enabled,
        width_scales: Vec3::new(outline.depths, outline.normals, outline.objects),
        depth_threshold: outline.depth_threshold,
        normal_threshold: 2.0 - 2.0 * outline.normal_threshold.to_radians().cos(),
        material_scale: outline.materials,
        thinning: outline.thinning,
        pressure,
        wobble,
        drawing: if brush.boil {
            (seconds * DRAWINGS_PER_SECOND + 1e-6).rem_euclid(BOIL_DRAWINGS) as u32
        } else {
            0
        },
    };
    graph.raster("ink edges", bindings).color(seeds, Load::Discard).fullscreen();

    let widest = inks.widest(scene);
    // In a pen drawing the lines are all there is, so crowds keep more of them.
    let thinning = outline.thinning * if view.options.style == Some(Style::Hatch) { 0.55 } else { 1.0 };
    let ([cells, crowding], crowding_scale) = crowding(graph, seeds, widest, thinning, brush);
    // A cropped view's scale is rounded, and a hair more is not worth a longer reach.
    let reach = (widest * (1.0 + pressure) / 2.0 - 0.05).ceil().max(1.0) as i32 - 1;
    let follows_rows = reach > MAX_SQUARE_REACH;
    let mut discs = seeds;
    if follows_rows {
        discs = graph.image("ink discs", ImageDesc::new(Format::R16G16_SFLOAT, lit.size()));
        let bindings =
            ink_rows::Bindings { discs: seeds, crowding, crowding_scale, reach_x: reach, reach_y: 0 };
        graph.raster("ink rows", bindings).color(discs, Load::Discard).fullscreen();
    }
    let bindings = ink_columns::Bindings {
        scene: scene.tables(),
        gbuffer,
        scene_ink,
        inks: buffers.inks,
        ink_rows: buffers.ink_rows,
        has_own_inks,
        is_packed_for_ink,
        is_painted,
        is_tinted: inks.is_tinted(scene),
        follows_rows,
        seeds,
        discs,
        crowding,
        crowding_scale,
        cells,
        has_brush: brush.enabled,
        reach_x: if follows_rows { 0 } else { reach },
        reach_y: reach,
    };
    graph.raster("ink columns", bindings).color(lit, Load::Keep(Blend::Over)).fullscreen();
}

/// How much ink lies in and round each cell of two line widths, and the factor from pixels to those images' uv.
fn crowding(graph: &mut Graph, seeds: Image, width: f32, thinning: f32, brush: &Brush) -> ([Image; 2], Vec2) {
    let (has_brush, taper) = (brush.enabled, if brush.enabled { brush.taper } else { 0.0 });
    let reads = (width.round() as u32).max(2);
    let size = seeds.size().map(|side| side.div_ceil(2 * reads));
    let [cells, crowding] = ["ink cells", "ink crowding"]
        .map(|name| graph.image(name, ImageDesc::new(Format::R16G16B16A16_SFLOAT, size)));
    graph
        .raster("ink cells", ink_cells::Bindings { seeds, reads: reads as i32, has_brush })
        .color(cells, Load::Discard)
        .fullscreen();
    let lone_edge = 2.0 / (6 * reads) as f32;
    graph
        .raster("ink crowding", ink_crowding::Bindings { cells, thinning, taper, lone_edge })
        .color(crowding, Load::Discard)
        .fullscreen();
    ([cells, crowding], Vec2::from(size.map(|side| (side * 2 * reads) as f32)).recip())
}
