//! Screen-space ambient occlusion (SSAO) with bent normals, by the method of GTAO.

use lavis_shaders::{GBuffer, bilateral_filter, ssao::Bindings};

use crate::{
    graph::{Graph, Image, Load},
    passes::{common::radiance_image, view::View},
};

/// The widest search, as a fraction of the screen's height.
const MAX_SCREEN_RADIUS: f32 = 0.3;

/// Only surfaces within `radius` occlude, and only within `max_pixels` on the screen.
pub fn ssao(graph: &mut Graph, view: &View, gbuffer: GBuffer, radius: f32, max_pixels: f32) -> Image {
    let (size, stride) = (view.point.size, if view.options.shortcuts { 2 } else { 1 });
    let coarse = size.map(|side| side.div_ceil(stride as u32));
    let noisy = radiance_image(graph, "occlusion", coarse);
    let bindings = Bindings {
        view: view.uniform,
        gbuffer,
        radius,
        steps: (max_pixels / 6.0).clamp(2.0, 5.0) as i32,
        max_screen_radius: MAX_SCREEN_RADIUS.min(max_pixels / size[1] as f32),
        stride,
        sample_number: view.options.sample,
    };
    graph.raster("occlusion", bindings).color(noisy, Load::Discard).fullscreen();

    let mut filter = |name, source, upsamples| {
        let target = radiance_image(graph, name, if upsamples { size } else { coarse });
        let bindings = bilateral_filter::Bindings { view: view.uniform, gbuffer, source, stride, upsamples };
        graph.raster(name, bindings).color(target, Load::Discard).fullscreen();
        target
    };
    let smooth = filter("blur occlusion", noisy, false);
    if stride == 1 { smooth } else { filter("enlarge occlusion", smooth, true) }
}
