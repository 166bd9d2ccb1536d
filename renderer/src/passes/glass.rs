//! Surfaces that light passes through. They refract a copy of the picture so far, and write depth.

use lavis_shaders::{
    FEATURE_ROUGH_TRANSMISSION, FEATURE_VOLUME, Lighting, copy_backdrop, downsample_backdrop, glass,
};
use smallvec::smallvec;

use super::{
    Few, RADIANCE_FORMAT, World,
    draw::Faces,
    layered::sheen_lut,
    singly::{Draw, draw_in_order},
    view::View,
};
use crate::{
    graph::{Blend, Depth, Graph, Image, ImageDesc, Load},
    scene::Topology,
    settings::Background,
};

/// Glass behind more sheets than this is hidden by the glass before it.
const MAX_SHEETS: usize = 4;
/// The blurriest level is this many texels across, or more.
const COARSEST_SIDE: u32 = 4;

/// Blended surfaces, and the glass that shows them through one copy of the picture, or two if it has shells.
#[derive(Default)]
pub struct Sheet<'a> {
    pub blended: Vec<Draw<'a>>,
    pub glass: Vec<Draw<'a>>,
}

/// Parts draws that run from far to near. Glass gets a new copy only if it covers something that the last one lacks.
pub fn sheets<'a>(view: &View, draws: Vec<Draw<'a>>) -> Few<Sheet<'a>> {
    if !draws.iter().any(Draw::is_glass) {
        return smallvec![Sheet { blended: draws, glass: Vec::new() }];
    }
    let (mut sheets, mut blended) = (Few::<Sheet>::new(), Vec::new());
    let mut uncopied = Coverage::default();
    for draw in draws {
        let (coverage, has_room) = (Coverage::of(view, &draw), sheets.len() < MAX_SHEETS);
        match sheets.last_mut() {
            _ if !draw.is_glass() => blended.push(draw),
            Some(sheet) if !has_room || !uncopied.meets(&coverage) => sheet.glass.push(draw),
            _ => {
                sheets.push(Sheet { blended: std::mem::take(&mut blended), glass: vec![draw] });
                uncopied = Coverage::default();
            }
        }
        uncopied.add(&coverage);
    }
    sheets.push(Sheet { blended, glass: Vec::new() });
    sheets
}

/// Which cells of a grid over the picture are covered: a word for each row.
#[derive(Default)]
struct Coverage([u32; 32]);

impl Coverage {
    fn of(view: &View, draw: &Draw) -> Self {
        let clip_from_world = view.point.clip_from_world();
        let (mut low, mut high) = (glam::UVec2::MAX, glam::UVec2::ZERO);
        for corner in draw.bounds.corners() {
            let clip = clip_from_world * (corner - view.point.eye).extend(1.0);
            if clip.w <= 0.0 {
                return Self([u32::MAX; 32]);
            }
            let cell =
                (glam::Vec2::new(clip.x, clip.y) / clip.w * 16.0 + 16.0).as_uvec2().min([31; 2].into());
            (low, high) = (low.min(cell), high.max(cell));
        }
        let columns = (u32::MAX << low.x) & (u32::MAX >> (31 - high.x));
        Self(std::array::from_fn(|row| if (low.y..=high.y).contains(&(row as u32)) { columns } else { 0 }))
    }

    fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).any(|(own, other)| own & other != 0)
    }

    fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own |= other);
    }
}

/// A thin wall that shows both faces may be a shell, whose far side is seen through its near one.
pub fn draw_glass<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    lighting: Lighting,
    targets: [Image; 2],
    mut draws: Vec<Draw<'a>>,
) {
    let mut shells = Vec::new();
    for draw in draws.iter_mut().filter(|draw| {
        draw.state.double_sided
            && draw.state.topology == Topology::Triangles
            && draw.state.features & FEATURE_VOLUME == 0
    }) {
        shells.push(*draw);
        draw.state.double_sided = false;
    }
    refract(graph, world, view, lighting, targets, shells, Faces::Back);
    refract(graph, world, view, lighting, targets, draws, Faces::Own);
}

fn refract<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    view: &View,
    lighting: Lighting,
    [depth, lit]: [Image; 2],
    draws: Vec<Draw<'a>>,
    faces: Faces,
) {
    if draws.is_empty() {
        return;
    }
    let is_frosted = draws.iter().any(|draw| draw.state.features & FEATURE_ROUGH_TRANSMISSION != 0);
    let [width, height] = lit.size();
    let levels = if is_frosted { (width.min(height) / COARSEST_SIDE).max(1).ilog2() + 1 } else { 1 };
    let backdrop = graph.image("backdrop", ImageDesc::new(RADIANCE_FORMAT, lit.size()).with_mips(levels));
    let has_gaps = world.settings.background == Background::Transparent;
    let bindings = copy_backdrop::Bindings { lighting, view: view.uniform, lit, depth, has_gaps };
    graph.raster("copy for glass", bindings).color(backdrop, Load::Discard).fullscreen();
    for level in 1..levels {
        let bindings = downsample_backdrop::Bindings { larger: backdrop.mip(level - 1) };
        graph.raster("blur for glass", bindings).color(backdrop.mip(level), Load::Discard).fullscreen();
    }

    let bindings = glass::Bindings {
        lighting: Lighting { has_pbr: true, has_toon: false, ..lighting },
        view: view.uniform,
        instances: world.buffers.instances,
        materials: world.buffers.materials,
        sheen_lut: sheen_lut(graph, world),
        backdrop,
    };
    let slots = Draw::slots(graph, &draws);
    let pass = graph.raster("glass", bindings).color(lit, Load::Keep(Blend::Over)).depth(depth, Depth::Write);
    draw_in_order(pass, world, view, slots, draws, faces);
}
