//! Traced diffuse light and reflections on the G-buffer's surfaces.

use glam::{IVec2, Vec2};
use lavis_shaders::{GATHER_DIFFUSE, GATHER_SPECULAR, GBuffer, Velocity, upsample_light::Bindings};

use super::{
    denoise::{accumulate, filter, held_mean},
    tracer::{Gather, Tracer, guide_desc},
};
use crate::{
    graph::{Depth, Graph, Image, Load},
    passes::{common::radiance_image, lighting::illumination::Illumination, view::View},
    settings::Settings,
};

/// Without `ssr`, `gi` still traces the reflections of metals up to this rough, since they show nothing else.
const ROUGHEST_METAL: f32 = 0.5;
/// The pixels from one reflection ray to the next: for those metals, and for all surfaces with `ssr`.
const METAL_STRIDE: u32 = 4;
const REFLECTION_STRIDE: u32 = 2;

/// Exposed radiance, and in alpha the fraction of IBL that is added to it.
pub struct SurfaceLight {
    /// Without `gi`, it holds IBL alone.
    pub diffuse: Image,
    pub specular: Image,
}

pub fn surface_light(
    graph: &mut Graph,
    view: &View,
    (gbuffer, velocity): (GBuffer, Velocity),
    illumination: &Illumination,
    tracer: &Tracer,
    Settings { gi, ssr, .. }: &Settings,
    has_metal: bool,
) -> Option<SurfaceLight> {
    let diffuse_stride = Tracer::stride(view, gi.stride);
    let (roughest, specular_stride) = match ssr.enabled {
        true => (Vec2::splat(ssr.roughest), Tracer::stride(view, REFLECTION_STRIDE)),
        false => (Vec2::new(0.0, ROUGHEST_METAL), Tracer::stride(view, METAL_STRIDE.min(gi.stride))),
    };
    // Reflections have sharp edges, so their rays visit each pixel of a square in turn, and TAA joins them.
    let diffuse_phase = IVec2::splat(diffuse_stride as i32 / 2);
    let specular_phase = ((tracer.temporal.jitter() + 0.5) * specular_stride).as_ivec2();
    let mut trace = |name, kind, stride, phase| {
        graph.in_view(name, None, |graph| {
            let gather = Gather { kind, stride, phase, roughest, ..Gather::default() };
            let desc = guide_desc(view.point.size.map(|side| (side as f32 / stride).ceil() as u32));
            let (mean, guides) = if kind == GATHER_DIFFUSE && tracer.temporal.holds_light() {
                let guides = graph.held_history("guides", [desc; 2], false).current;
                (held_mean(graph, view, gather, guides.size()), guides)
            } else {
                let guides = graph.resizable_history("guides", desc, tracer.temporal.is_cut());
                let noisy = tracer.gather(graph, view, (gbuffer, illumination), gather, guides.current);
                (accumulate(graph, view, (noisy, guides), gather, velocity, &tracer.temporal), guides.current)
            };
            let has_bands = illumination.models.has_toon && kind == GATHER_DIFFUSE;
            (filter(graph, view, (mean, guides), gather, has_bands), guides)
        })
    };
    let matte = gi.enabled.then(|| trace("diffuse", GATHER_DIFFUSE, diffuse_stride, diffuse_phase));
    let reflects = illumination.models.has_pbr && (ssr.enabled || (gi.enabled && has_metal));
    let glossy = reflects.then(|| trace("specular", GATHER_SPECULAR, specular_stride, specular_phase));

    // The shader reads only those that it is told it has, so either can stand in for the other.
    let ((diffuse, diffuse_guides), (specular, specular_guides)) = matte.or(glossy).zip(glossy.or(matte))?;
    let bindings = Bindings {
        view: view.uniform,
        gbuffer,
        has_diffuse: matte.is_some(),
        has_specular: glossy.is_some(),
        roughest,
        diffuse_phase,
        specular_phase,
        diffuse_stride,
        specular_stride,
        diffuse_light: diffuse.light,
        diffuse_shape: diffuse.shape,
        diffuse_guides,
        specular_light: specular.light,
        specular_guides,
    };
    let [diffuse, specular] =
        ["indirect diffuse", "indirect specular"].map(|name| radiance_image(graph, name, view.point.size));
    graph
        .raster("upsample light", bindings)
        .color(diffuse, Load::Discard)
        .color(specular, Load::Discard)
        .depth(gbuffer.depth, Depth::Behind)
        .fullscreen();
    Some(SurfaceLight { diffuse, specular })
}
