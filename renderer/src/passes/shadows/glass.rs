//! Tinted shadows of glass, which rays find since shadow maps hold no color.

use lavis_shaders::{GBuffer, SHADOWS_TINTED, SHADOWS_TINTS_HALVED, ShadowMaps, glass_shadows::Bindings};

use crate::{
    graph::{Graph, ImageDesc},
    passes::{
        common::RADIANCE_FORMAT, indirect::tracer::Tracer, lighting::illumination::Illumination, view::View,
    },
};

/// The pixels from one ray to the next.
const STRIDE: u32 = 2;

/// The shadows of `light`, for the G-buffer's surfaces alone, with the tints added.
pub fn with_glass_tints(
    graph: &mut Graph,
    view: &View,
    gbuffer: GBuffer,
    Illumination { lights, shadows, .. }: Illumination,
    tracer: &Tracer,
) -> ShadowMaps {
    let stride = tracer.stride(STRIDE);
    let [width, height] = view.point.size.map(|side| side.div_ceil(stride));
    let tints = graph.image("glass tints", ImageDesc::new(RADIANCE_FORMAT, [width, height]).with_layers(2));
    let bindings = Bindings {
        view: view.uniform,
        scene: tracer.tables,
        rays: tracer.rays,
        gbuffer,
        lights,
        shadows,
        stride: stride as i32,
        sun_reach: tracer.sun_reach,
        lamp_radius: tracer.lamp_radius,
        ray_counter: tracer.counter,
        tints,
    };
    graph.compute("glass shadows", bindings).dispatch([width, height, 1]);
    let flags = SHADOWS_TINTED | if stride == STRIDE { SHADOWS_TINTS_HALVED } else { 0 };
    ShadowMaps { glass_tints: tints, shadow_flags: shadows.shadow_flags | flags, ..shadows }
}
