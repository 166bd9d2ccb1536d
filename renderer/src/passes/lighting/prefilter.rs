//! The split-sum approximation's precomputed halves: the prefiltered environment, and the DFG LUT.

use std::hash::Hash;

use glam::UVec2;
use lavis_shaders::{
    DFG_LUT_SIZE, EnvironmentSummary, GLOSSY_TILE_SIZE, SHARP_TILE_SIZE, dfg_lut, prefilter, remove_sun,
    shrink_panorama, summarize,
};

use crate::{
    graph::{Buffer, Graph, Image, ImageDesc, Kept, Load},
    passes::common::RADIANCE_FORMAT,
    scene::panorama_sun::PanoramaSun,
};

/// As fine as the sharpest blurred tile.
const PYRAMID_SIZE: [u32; 2] = [256, 128];
const PYRAMID_LEVELS: u32 = 6;
/// For each texel of that tile.
const TEXTURE_SAMPLES: u32 = 128;
const SMOOTH_SAMPLES: u32 = 16;

/// The atlas and the summary of `panorama`, which are made again when `source` changes.
/// One that `is_smooth` has no small bright part, so a few samples of it will do.
pub fn prefiltered(
    graph: &mut Graph,
    panorama: Image,
    is_smooth: bool,
    without: Option<PanoramaSun>,
    source: impl Hash,
) -> (Image, Buffer) {
    let source = (source, without.is_some());
    let desc = ImageDesc::new(RADIANCE_FORMAT, [SHARP_TILE_SIZE + GLOSSY_TILE_SIZE, SHARP_TILE_SIZE]);
    let Kept { handle: atlas, is_stale } = graph.kept_image("environment atlas", desc, &source);
    let summary = graph.kept_buffer::<EnvironmentSummary>("environment summary", 1, &source).handle;
    if is_stale {
        let panorama = without.map_or(panorama, |sun| without_sun(graph, panorama, sun));
        let (pyramid, samples) =
            if is_smooth { (panorama, SMOOTH_SAMPLES) } else { (pyramid(graph, panorama), TEXTURE_SAMPLES) };
        let panorama = level_within(panorama, 4 * SHARP_TILE_SIZE);
        let bindings = prefilter::Bindings { panorama, pyramid, samples };
        graph.raster("prefilter environment", bindings).color(atlas, Load::Discard).fullscreen();
        graph.compute("summarize environment", summarize::Bindings { atlas, summary }).dispatch([1; 3]);
    }
    (atlas, summary)
}

fn without_sun(
    graph: &mut Graph,
    panorama: Image,
    PanoramaSun { direction, cosine, surround, .. }: PanoramaSun,
) -> Image {
    let panorama = level_within(panorama, 4 * SHARP_TILE_SIZE);
    let sunless = graph.image_like("sunless environment", panorama);
    let bindings = remove_sun::Bindings { panorama, direction, cosine, surround };
    graph.raster("remove sun", bindings).color(sunless, Load::Discard).fullscreen();
    sunless
}

/// A texture's own mips are box-filtered in uv; these are isotropic on the sphere.
fn pyramid(graph: &mut Graph, panorama: Image) -> Image {
    let desc = ImageDesc::new(RADIANCE_FORMAT, PYRAMID_SIZE).with_mips(PYRAMID_LEVELS);
    let pyramid = graph.image("environment pyramid", desc);
    (0..PYRAMID_LEVELS).fold(level_within(panorama, 4 * PYRAMID_SIZE[0]), |larger, level| {
        let smaller = pyramid.mip(level);
        let bindings = shrink_panorama::Bindings { larger, size: UVec2::from(smaller.size()).as_vec2() };
        graph.raster("shrink environment", bindings).color(smaller, Load::Discard).fullscreen();
        smaller
    });
    pyramid
}

/// The largest mip level with no side longer than `max_side`.
fn level_within(image: Image, max_side: u32) -> Image {
    let fits = |level: &u32| image.mip(*level).size().iter().all(|side| *side <= max_side);
    image.mip((0..image.mip_count()).find(fits).unwrap_or(image.mip_count() - 1))
}

/// The DFG LUT: the directional albedo of the GGX lobe, or of the sheen's.
pub fn dfg_lut(graph: &mut Graph, is_sheen: bool) -> Image {
    let name = if is_sheen { "sheen albedo table" } else { "albedo table" };
    let table = graph.kept_image(name, ImageDesc::new(RADIANCE_FORMAT, [DFG_LUT_SIZE; 2]), ());
    if table.is_stale {
        graph.raster(name, dfg_lut::Bindings { is_sheen }).color(table.handle, Load::Discard).fullscreen();
    }
    table.handle
}
