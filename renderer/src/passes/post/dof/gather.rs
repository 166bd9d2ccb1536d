//! Real-time DoF by gathering: the near and far fields are blurred separately, at half size, from mip chains.

use ash::vk::Format;
use lavis_shaders as shaders;

use super::thin_lens::Sharp;
use crate::{
    graph::{Graph, Image, ImageDesc},
    passes::common::{RADIANCE_FORMAT, fill},
};

/// How many tiles the widest circle may span.
const SPAN: f32 = 2.0;

pub fn gather(graph: &mut Graph, sharp: Sharp, rings: u32) -> Image {
    let Sharp { radiance, depth, focused, max_radius, is_transparent } = sharp;
    // A texel of the last level is a tile. Padding to whole tiles keeps the levels aligned.
    let tile = ((max_radius / SPAN).ceil() as u32).next_power_of_two().max(4);
    let (last, size) = (tile.ilog2() - 1, radiance.size().map(|side| side.next_multiple_of(tile) / 2));
    let flat = ImageDesc::new(RADIANCE_FORMAT, size);

    let fields =
        ["far field", "near field", "field extras"].map(|name| graph.image(name, flat.with_mips(last + 1)));
    let level = |level| fields.map(|field| field.mip(level));
    fill(graph.raster("DoF fields", shaders::split_fields::Bindings { radiance, depth, focused }), level(0));
    for finer in 0..last {
        let [far, near, extra] = level(finer);
        fill(
            graph.raster("DoF mips", shaders::downsample_fields::Bindings { far, near, extra }),
            level(finer + 1),
        );
    }

    let [_, near, extra] = level(last);
    let near_tiles = graph.image("near reach", ImageDesc::new(Format::R16_SFLOAT, near.size()));
    let (tile, span) = (tile as f32, (max_radius / tile as f32 + 1.5) as i32);
    fill(
        graph.raster("DoF reach", shaders::near_coc_tiles::Bindings { near, extra, tile, span }),
        [near_tiles],
    );

    let [far, near, extra] = fields;
    let [far_blur, near_blur] = ["far blur", "near blur"].map(|name| graph.image(name, flat));
    let coverage = graph.image("blur coverage", ImageDesc::new(Format::R16G16_SFLOAT, size));
    let last_level = last as f32;
    let bindings = shaders::gather_fields::Bindings {
        far,
        near,
        extra,
        near_tiles,
        focused,
        rings,
        last_level,
        is_transparent,
    };
    fill(graph.raster("DoF gather", bindings), [far_blur, near_blur, coverage]);

    let joined = graph.image("defocused", ImageDesc::new(RADIANCE_FORMAT, radiance.size()));
    let bindings = shaders::composite_fields::Bindings {
        radiance,
        depth,
        focused,
        far_blur,
        near_blur,
        coverage,
        is_transparent,
    };
    fill(graph.raster("DoF join", bindings), [joined]);
    joined
}
