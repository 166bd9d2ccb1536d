//! Screen-space reflections (SSR).

use lavis_shaders::{self as shaders, GBuffer};

use crate::{
    graph::{Depth, Graph, Image, ImageDesc, Load},
    passes::{common::RADIANCE_FORMAT, view::View},
    settings::ScreenReflections,
};

/// The widest blur of a rough reflection is two to this power, in pixels.
const MAX_BLUR_LEVELS: u32 = 6;

/// `draft` is the frame lit without these reflections.
pub fn ssr(
    graph: &mut Graph,
    view: &View,
    gbuffer: GBuffer,
    draft: Image,
    settings: &ScreenReflections,
) -> Image {
    let half = view.point.size.map(|side| side.div_ceil(2));
    let levels = (half[0].max(half[1]).ilog2() + 1).min(MAX_BLUR_LEVELS);
    let blurred = graph.image("blurred draft", ImageDesc::new(RADIANCE_FORMAT, half).with_mips(levels));
    for level in 0..levels {
        let larger = level.checked_sub(1).map_or(draft, |level| blurred.mip(level));
        graph
            .raster("halve draft", shaders::ssr_downsample::Bindings { larger })
            .color(blurred.mip(level), Load::Discard)
            .fullscreen();
    }

    let reflected = graph.image_like("screen reflections", draft);
    let bindings = shaders::ssr::Bindings {
        view: view.uniform,
        gbuffer,
        draft,
        blurred,
        roughest: settings.roughest,
        steps: settings.steps as i32,
        sample_number: view.options.sample,
    };
    graph
        .raster("screen reflections", bindings)
        .color(reflected, Load::Clear([0.0; 4]))
        .depth(gbuffer.depth, Depth::Behind)
        .fullscreen();
    reflected
}
