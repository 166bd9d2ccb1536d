//! Fills the G-buffer with the opaque surfaces. `gbuffer/packing.glsl` has its layout.

use ash::vk::Format;
use lavis_shaders::{
    FEATURE_BLENDED_INK, FEATURE_CHARACTER, FEATURE_COVERAGE_MIPS, FEATURE_CUSTOM, FEATURE_CUTOUT,
    FEATURE_EMISSIVE, FEATURE_FLAT, FEATURE_LIT_INK, FEATURE_MAPPING, FEATURE_PROCEDURAL, FEATURE_QUEUED,
    FEATURE_UV_ANIMATION, FEATURE_VERTEX_INK, GBuffer, LAYER_FEATURES, MAP_BASE_COLOR, MAP_INK_COLOR,
    MAP_INK_WIDTH, MAP_UV_MASK, PLAIN_MAPS, gbuffer, gbuffer_bindless,
};

use smallvec::smallvec;

use crate::{
    gpu_scene::{ALL_MATERIALS, DrawState, Layer},
    graph::{Blend, Depth, Graph, ImageDesc, Load, RasterPass},
    passes::{
        frame_scene::FrameScene,
        view::View,
        visibility::{
            draw_list::{DrawList, Rasterized},
            frustum_culling::{InstanceFilter, frustum_cull},
            hi_z::build_hi_z,
            occlusion_culling::OcclusionCulling,
        },
    },
};

/// Draws what is in the frustum, or with occlusion culling only what of it may show.
pub fn fill_gbuffer<'a>(
    graph: &mut Graph<'a>,
    scene: &FrameScene<'a>,
    view: &View,
    is_cut: bool,
) -> (GBuffer, Rasterized<'a>) {
    let in_frustum = frustum_cull(graph, scene, view, InstanceFilter::default());
    let mut image = |name, format| graph.image(name, ImageDesc::new(format, view.point.size));
    let gbuffer = GBuffer {
        depth: image("depth", Format::D32_SFLOAT),
        surfaces: image("surfaces", Format::R32G32B32A32_UINT),
    };
    let culling = OcclusionCulling::begin(graph, scene, view, is_cut);
    let (opaque, hi_z) = match culling {
        None => {
            draw_surfaces(graph, view, &in_frustum, (gbuffer, Purpose::Lighting), Some(Depth::Clear));
            (smallvec![in_frustum.clone()], None)
        }
        Some(culling) => {
            let early = culling.early(graph, scene, view, gbuffer.depth);
            draw_surfaces(graph, view, &early, (gbuffer, Purpose::Lighting), Some(Depth::Write));
            let hi_z = build_hi_z(graph, view.point, gbuffer.depth);
            let late = culling.late(graph, scene, view, &hi_z);
            draw_surfaces(graph, view, &late, (gbuffer, Purpose::Lighting), None);
            (smallvec![early, late], Some(hi_z))
        }
    };
    (gbuffer, Rasterized { opaque, in_frustum, history: culling.map(|it| it.history), hi_z })
}

/// Makes a pass add surfaces to the G-buffer.
pub fn attach_gbuffer<'g, 'a>(pass: RasterPass<'g, 'a>, gbuffer: GBuffer) -> RasterPass<'g, 'a> {
    pass.color(gbuffer.surfaces, Load::Keep(Blend::Replace)).depth(gbuffer.depth, Depth::Write)
}

/// The maps that paint an outline.
pub const INK_MAPS: u32 = 1 << MAP_INK_COLOR | 1 << MAP_INK_WIDTH;

/// What a G-buffer is drawn for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Lighting,
    /// Outlines, which unless they are tinted or painted read a material's maps only for its cutouts.
    Ink {
        has_colors: bool,
    },
}

/// With `start`, the surfaces begin empty and the depth as it says.
pub fn draw_surfaces<'a>(
    graph: &mut Graph<'a>,
    view: &View,
    draws: &DrawList<'a>,
    (gbuffer, purpose): (GBuffer, Purpose),
    start: Option<Depth>,
) {
    let (scene, is_bindless) = (draws.scene.tables(), draws.scene.gpu.bindless.is_on());
    let is_for_ink = purpose != Purpose::Lighting;
    let (name, opaque) =
        (if is_for_ink { "ink G-buffer" } else { "G-buffer" }, move |state| opaque(state, purpose));
    let own_sets = gbuffer::Bindings { view: view.uniform, scene, is_for_ink };
    let pass = if is_bindless {
        graph.raster(name, gbuffer_bindless::Bindings { view: view.uniform, scene, is_for_ink })
    } else {
        graph.raster(name, own_sets)
    };
    let pass = match start {
        None => attach_gbuffer(pass, gbuffer),
        // Filters read past silhouettes, so those texels must be defined too.
        Some(depth) => pass.color(gbuffer.surfaces, Load::Clear([0.0; 4])).depth(gbuffer.depth, depth),
    };
    if !is_bindless {
        return draws.draw(pass, view, opaque);
    }
    draws.draw(pass, view, move |state| {
        opaque(state)
            .filter(|state| !has_own_code(state))
            .map(|state| DrawState { material: ALL_MATERIALS, ..state })
    });
    let with_own_code = move |state| opaque(state).filter(has_own_code);
    if draws.has_any(with_own_code) {
        draws.draw(attach_gbuffer(graph.raster(name, own_sets), gbuffer), view, with_own_code);
    }
}

/// An opaque or alpha-tested surface, without the features that later passes add.
fn opaque(state: DrawState, purpose: Purpose) -> Option<DrawState> {
    if purpose == (Purpose::Ink { has_colors: false }) && state.features & FEATURE_CUSTOM == 0 {
        let (features, maps) = match state.features & FEATURE_CUTOUT {
            0 => (state.features & FEATURE_FLAT, 0),
            _ => (
                state.features
                    & (FEATURE_FLAT
                        | FEATURE_CUTOUT
                        | FEATURE_MAPPING
                        | FEATURE_COVERAGE_MIPS
                        | FEATURE_UV_ANIMATION
                        | FEATURE_VERTEX_INK),
                state.maps & (1 << MAP_BASE_COLOR | 1 << MAP_UV_MASK),
            ),
        };
        return (state.layer < Layer::Hull).then_some(DrawState { features, maps, ..state });
    }
    const LATER: u32 =
        FEATURE_EMISSIVE | FEATURE_CHARACTER | FEATURE_QUEUED | FEATURE_LIT_INK | FEATURE_BLENDED_INK;
    let maps = if purpose == Purpose::Lighting { PLAIN_MAPS } else { PLAIN_MAPS | INK_MAPS };
    let (features, maps) = (state.features & !(LATER | LAYER_FEATURES), state.maps & maps);
    (state.layer < Layer::Hull).then_some(DrawState { features, maps, ..state })
}

fn has_own_code(state: &DrawState) -> bool {
    state.features & (FEATURE_PROCEDURAL | FEATURE_CUSTOM) != 0
}
