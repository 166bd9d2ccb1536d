//! Debug views of where a frame's work goes: overdraw, lamps, levels of detail, cascades and velocity.

use ash::vk::Format;
use glam::UVec2;
use lavis_shaders::{self as shaders, CHUNK_SIZE, GBuffer, Velocity};

use super::legend::{FULL_SPEED, Legend};
use crate::{
    gpu_scene::SceneBuffers,
    graph::{Blend, Buffer, Depth, Graph, Image, ImageDesc, Load},
    passes::{
        common::radiance_image,
        lighting::{illumination::Illumination, light_clusters::cluster_surfaces},
        view::View,
        visibility::draw_list::{DrawList, Rasterized, positions_of_opaque},
    },
    settings::Show,
};

/// `None` if `show` is not one of them.
pub fn cost_view<'a>(
    graph: &mut Graph<'a>,
    view: &View,
    show: Show,
    (gbuffer, velocity): (GBuffer, Velocity),
    Illumination { lights, shadows, .. }: Illumination,
    drawn: &Rasterized<'a>,
) -> Option<Image> {
    let ([low_swatches, high_swatches], scene) = (Legend::of(show)?.swatches(), &drawn.in_frustum.scene);
    let (shown, uniform) = (radiance_image(graph, "shown", view.point.size), view.uniform);
    graph.clear_image("clear", shown, [0.0, 0.0, 0.0, 1.0]);
    let keep = Load::Keep(Blend::Replace);
    match show {
        Show::Overdraw => {
            let bindings = shaders::show_overdraw::Bindings {
                counts: overdraw(graph, view, drawn),
                low_swatches,
                high_swatches,
            };
            graph.raster("show", bindings).color(shown, keep).fullscreen();
        }
        Show::Lights => {
            let lights = cluster_surfaces(graph, scene, view, gbuffer.depth, lights);
            let bindings = shaders::show_lights::Bindings {
                view: uniform,
                gbuffer,
                lights,
                low_swatches,
                high_swatches,
            };
            graph
                .raster("show", bindings)
                .color(shown, keep)
                .depth(gbuffer.depth, Depth::Behind)
                .fullscreen();
        }
        Show::Cascades => {
            let bindings = shaders::show_cascades::Bindings {
                view: uniform,
                gbuffer,
                lights,
                shadows,
                low_swatches,
                high_swatches,
            };
            graph
                .raster("show", bindings)
                .color(shown, keep)
                .depth(gbuffer.depth, Depth::Behind)
                .fullscreen();
        }
        Show::Lod => {
            for draws in &drawn.opaque {
                let tags = tag_levels(graph, draws)?;
                let bindings = shaders::show_lod::Bindings {
                    view: uniform,
                    scene: scene.tables(),
                    gbuffer,
                    tags,
                    low_swatches,
                    high_swatches,
                };
                draws.draw(
                    graph.raster("show", bindings).color(shown, keep).depth(gbuffer.depth, Depth::Equal),
                    view,
                    positions_of_opaque,
                );
            }
        }
        _ => {
            let full_speed = FULL_SPEED * view.point.size[1] as f32 / view.options.output_size[1] as f32;
            let bindings = shaders::show_velocity::Bindings { view: uniform, gbuffer, velocity, full_speed };
            graph.raster("show", bindings).color(shown, keep).fullscreen();
        }
    }
    Some(shown)
}

fn overdraw<'a>(graph: &mut Graph<'a>, view: &View, drawn: &Rasterized<'a>) -> Image {
    let counts = graph.image("overdraw", ImageDesc::new(Format::R16_SFLOAT, view.point.size));
    graph.clear_image("clear", counts, [0.0; 4]);
    for (draws, choose) in drawn.lists() {
        let bindings = shaders::overdraw::Bindings { view: view.uniform, scene: draws.scene.tables() };
        draws.draw(graph.raster("overdraw", bindings).color(counts, Load::Keep(Blend::Add)), view, choose);
    }
    counts
}

fn tag_levels(graph: &mut Graph, draws: &DrawList) -> Option<Buffer> {
    let (layout, SceneBuffers { parts, chunks, clusters, .. }) =
        (&draws.scene.gpu.chunks.layout, draws.scene.buffers);
    let tags = graph.buffer::<UVec2>("levels of detail", layout.tiles.len() * CHUNK_SIZE as usize);
    let (commands, part_count) = (draws.indirect_commands()?, layout.parts.len() as u32);
    let bindings = shaders::tag_levels::Bindings { parts, chunks, clusters, commands, tags, part_count };
    graph
        .compute("tag levels", bindings)
        .dispatch_groups(part_count.div_ceil(shaders::tag_levels::PROGRAM.workgroup[0]));
    Some(tags)
}
