//! Counts what a view culls, draws and lights, for the frame's report.

use std::sync::Arc;

use ash::vk::Format;
use lavis_shaders::{
    CULLED_KINDS, ChunkVisibility, GBuffer, Lights, RAY_COUNTER_WORDS, count_culling, count_fragments,
    count_lamps, frustum_cull,
};

use super::ranking::Owners;
use crate::{
    graph::{Blend, Buffer, Graph, ImageDesc, Load},
    passes::{
        frame_scene::FrameScene,
        view::View,
        visibility::{
            draw_list::Rasterized,
            frustum_culling::{InstanceFilter, culling},
        },
    },
    profile::{CullingCounts, FrameReport},
};

/// The pixels of a row that one invocation counts, as in `count_lamps.comp`.
const RUN: u32 = 16;

/// A zeroed buffer for `count` to fill, whose words `tally` then gets.
fn counted<'a>(
    graph: &mut Graph<'a>,
    words: usize,
    count: impl FnOnce(&mut Graph<'a>, Buffer),
    tally: impl FnOnce(&[u32], &Arc<str>, &mut FrameReport) + Send + Sync + 'static,
) {
    let counts = graph.buffer::<u32>("counts", words);
    graph.clear_buffer("count from zero", counts, 0);
    count(graph, counts);
    let on_host = graph.readback("counts", words, tally);
    graph.copy_buffer("count readback", counts, on_host);
}

/// Adds the words of `counter` to the frame's count of rays.
pub fn count_rays(graph: &mut Graph, counter: Buffer) {
    let sum = |words: &[u32]| words.iter().copied().map(u64::from).sum::<u64>();
    let words = RAY_COUNTER_WORDS as usize;
    // Two closures, because one that holds nothing needs no allocation.
    let on_host = if graph.is_counting() {
        graph.readback("ray count", words, move |words, view, report| {
            report.rays += sum(words);
            report.view_mut(view).rays += sum(words);
        })
    } else {
        graph.readback("ray count", words, move |words, _, report| report.rays += sum(words))
    };
    graph.copy_buffer("read ray count", counter, on_host);
}

/// `history` is that of occlusion culling, after its second phase.
pub fn count_culling(
    graph: &mut Graph,
    scene: &FrameScene,
    view: &View,
    filter: InstanceFilter,
    history: Option<Buffer>,
) {
    if !graph.is_counting() {
        return;
    }
    let owners = graph.is_ranking().then(|| Owners::of(scene.source));
    let (kinds, slots) = (CULLED_KINDS as usize, owners.as_ref().map_or(0, Owners::slot_count));
    let count = |graph: &mut Graph, counts| {
        let frustum_cull::Bindings {
            view,
            scene: tables,
            bounds,
            culling,
            parts,
            clusters,
            has_clusters,
            ..
        } = culling(graph, scene, view, filter);
        let (has_history, ranks) = (history.is_some().into(), (slots > 0).into());
        let history = history.unwrap_or_else(|| graph.data::<ChunkVisibility>("no history", &[]));
        let bindings = count_culling::Bindings {
            view,
            scene: tables,
            bounds,
            culling,
            parts,
            clusters,
            has_clusters,
            history,
            has_history,
            ranks,
            counts,
        };
        graph.compute("count culling", bindings).dispatch_groups(scene.gpu.chunks.layout.tiles.len() as u32);
    };
    counted(graph, 2 * kinds + slots, count, move |words, view, report| {
        let view = report.view_mut(view);
        for (sums, words) in [&mut view.instances, &mut view.clusters].into_iter().zip(words.chunks(kinds)) {
            let CullingCounts { tested, after_lod, after_frustum, after_cone, after_occlusion } = sums;
            let sums = [tested, after_lod, after_frustum, after_cone, after_occlusion];
            sums.into_iter().zip(words).for_each(|(sum, word)| *sum += u64::from(*word));
        }
        owners.iter().for_each(|owners| owners.add(report, &words[2 * kinds..], |cost| &mut cost.triangles));
    });
}

/// `lights` are those of the G-buffer's surfaces.
pub fn count_lamps(graph: &mut Graph, view: &View, gbuffer: GBuffer, lights: Lights) {
    if !(graph.is_counting() && lights.has_lamps) {
        return;
    }
    let [width, height] = view.point.size;
    let count = |graph: &mut Graph, counts| {
        let bindings = count_lamps::Bindings { view: view.uniform, gbuffer, lights, counts };
        graph.compute("count lamps", bindings).dispatch([width.div_ceil(RUN), height, 1]);
    };
    counted(graph, 3 * height as usize, count, |words, view, report| {
        let (view, column) = (report.view_mut(view), |index| words.iter().skip(index).step_by(3).copied());
        let [pixels, lamps] = [0, 1].map(|index| column(index).map(f64::from).sum::<f64>());
        (view.lamps_per_pixel, view.max_lamps_per_pixel) =
            (lamps / pixels.max(1.0), column(2).fold(0, u32::max));
    });
}

pub fn count_fragments<'a>(graph: &mut Graph<'a>, view: &View, drawn: &Rasterized<'a>) {
    if !(graph.is_ranking() && graph.device().capabilities().fragment_atomics.is_available()) {
        return;
    }
    let scene = drawn.in_frustum.scene;
    let owners = Owners::of(scene.source);
    let count = |graph: &mut Graph<'a>, counts| {
        let unused = graph.image("unused", ImageDesc::new(Format::R8_UNORM, view.point.size));
        graph.clear_image("count from zero", unused, [0.0; 4]);
        for (draws, choose) in drawn.lists() {
            let bindings = count_fragments::Bindings { view: view.uniform, scene: scene.tables(), counts };
            draws.draw(
                graph.raster("count fragments", bindings).color(unused, Load::Keep(Blend::Replace)),
                view,
                choose,
            );
        }
    };
    counted(graph, owners.slot_count(), count, move |words, _, report| {
        owners.add(report, words, |cost| &mut cost.fragments)
    });
}
