//! Transmission: glass refracts a copy of the scene color, and writes depth.

use lavis_shaders::{
    FEATURE_GLASS, FEATURE_ROUGH_TRANSMISSION, FEATURE_VOLUME, FogVolume, Ibl, ShadingModels, copy_backdrop,
    downsample_backdrop, glass,
};
use smallvec::smallvec;

use crate::{
    graph::{Blend, Depth, Graph, Image, ImageDesc, Load},
    passes::{
        common::{Few, RADIANCE_FORMAT, SceneColor},
        frame_scene::FrameScene,
        lighting::{illumination::Illumination, layered::sheen_lut},
        view::View,
        visibility::{
            draw_list::{Draw, DrawList},
            draw_state::Faces,
        },
    },
    scene::Topology,
};

/// Glass behind more layers than this is occluded by the glass before it.
const MAX_LAYERS: usize = 4;
/// The blurriest level is this many texels across, or more.
const COARSEST_SIDE: u32 = 4;

/// Blended surfaces, and the glass that shows them through one copy of the scene color, or two if it has shells.
#[derive(Default)]
pub struct TransmissionLayer<'a> {
    pub blended: Vec<Draw<'a>>,
    pub glass: Vec<Draw<'a>>,
}

/// Splits draws that run from far to near. Glass gets a new copy only if it covers something that the last one lacks.
pub fn transmission_layers<'a>(view: &View, draws: Vec<Draw<'a>>) -> Few<TransmissionLayer<'a>> {
    if !draws.iter().any(is_glass) {
        return smallvec![TransmissionLayer { blended: draws, glass: Vec::new() }];
    }
    let (mut layers, mut blended) = (Few::<TransmissionLayer>::new(), Vec::new());
    let mut uncopied = Coverage::default();
    for draw in draws {
        let (coverage, has_room) = (Coverage::of(view, &draw), layers.len() < MAX_LAYERS);
        match layers.last_mut() {
            _ if !is_glass(&draw) => blended.push(draw),
            Some(layer) if !has_room || !uncopied.meets(&coverage) => layer.glass.push(draw),
            _ => {
                layers.push(TransmissionLayer { blended: std::mem::take(&mut blended), glass: vec![draw] });
                uncopied = Coverage::default();
            }
        }
        uncopied.add(&coverage);
    }
    layers.push(TransmissionLayer { blended, glass: Vec::new() });
    layers
}

/// Which cells of a grid over the screen are covered: a word for each row.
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

fn is_glass(draw: &Draw) -> bool {
    draw.state.features & FEATURE_GLASS != 0
}

/// A thin, double-sided wall may be a shell whose far side shows through its near one, so back faces come first.
pub fn draw_glass<'a>(
    graph: &mut Graph<'a>,
    scene: &FrameScene<'a>,
    view: &View,
    (illumination, fog): (&Illumination, FogVolume),
    target: SceneColor,
    has_gaps: bool,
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
    let Illumination { lights, shadows, ibl, indirect, models } = *illumination;
    let models = ShadingModels { has_pbr: true, has_toon: false, ..models };
    for (draws, faces) in
        [(shells, Faces::Back), (draws, Faces::Own)].into_iter().filter(|(it, _)| !it.is_empty())
    {
        let is_rough = draws.iter().any(|draw| draw.state.features & FEATURE_ROUGH_TRANSMISSION != 0);
        let (backdrop, sheen_lut) =
            (backdrop(graph, view, ibl, target, has_gaps, is_rough), sheen_lut(graph, scene));
        let draws = DrawList::direct(graph, "see-through instances", scene, draws).with_faces(faces);
        let scene = scene.tables();
        let bindings = glass::Bindings {
            view: view.uniform,
            scene,
            lights,
            shadows,
            ibl,
            indirect,
            models,
            fog,
            sheen_lut,
            backdrop,
        };
        let pass = graph.raster("glass", bindings).color(target.color, Load::Keep(Blend::Over));
        draws.draw(pass.depth(target.depth, Depth::Write), view, Some);
    }
}

/// A copy of the scene color, with a mip chain for rough glass.
fn backdrop(
    graph: &mut Graph,
    view: &View,
    ibl: Ibl,
    source: SceneColor,
    has_gaps: bool,
    is_rough: bool,
) -> Image {
    let [width, height] = source.color.size();
    let levels = if is_rough { (width.min(height) / COARSEST_SIDE).max(1).ilog2() + 1 } else { 1 };
    let backdrop =
        graph.image("backdrop", ImageDesc::new(RADIANCE_FORMAT, [width, height]).with_mips(levels));
    let bindings =
        copy_backdrop::Bindings { ibl, view: view.uniform, lit: source.color, depth: source.depth, has_gaps };
    graph.raster("copy for glass", bindings).color(backdrop, Load::Discard).fullscreen();
    for level in 1..levels {
        let bindings = downsample_backdrop::Bindings { larger: backdrop.mip(level - 1) };
        graph.raster("blur for glass", bindings).color(backdrop.mip(level), Load::Discard).fullscreen();
    }
    backdrop
}
