//! The hatching and watercolor passes. They read the picture's tone as it would be shown, so in a camera's view they
//! run after TAA and auto exposure.

use ash::vk::Format;
use glam::Vec3;
use lavis_shaders::{Hatching, Washing, hatch, wash, wash_noise};
use smallvec::smallvec;

use super::posed_coords::posed_coords;
use crate::{
    graph::{Buffer, Graph, Image, ImageDesc, Load},
    passes::{
        common::Few, frame_scene::FrameScene, npr::ink_gbuffer::InkedSurfaces, view::View,
        visibility::draw_list::DrawList,
    },
    scene::Shading,
    settings::{HatchPattern, Settings, Style},
};

const NOISE_SIZE: u32 = 512;

/// The surfaces of a view in which something is hatched or washed.
#[derive(Clone, Copy)]
pub struct Illustration {
    surfaces: InkedSurfaces,
    posed_coords: Option<Image>,
}

/// Whether anything is hatched or washed.
pub fn is_illustrated(scene: &FrameScene, style: Option<Style>) -> bool {
    is_used(scene, style, Shading::Hatch) || is_used(scene, style, Shading::Wash)
}

fn is_used(scene: &FrameScene, style: Option<Style>, shading: Shading) -> bool {
    match style {
        Some(style) => style.shading() == shading,
        None if shading == Shading::Hatch => scene.gpu.chunks.has_hatch,
        None => scene.gpu.chunks.has_wash,
    }
}

impl Illustration {
    pub fn of<'a>(graph: &mut Graph<'a>, surfaces: InkedSurfaces, draws: &DrawList<'a>) -> Self {
        Self { surfaces, posed_coords: posed_coords(graph, &surfaces.view, draws, surfaces.gbuffer.depth) }
    }

    /// `picture` may have another size than the view. `metered` is auto exposure's gain.
    pub fn paint(
        &self,
        graph: &mut Graph,
        scene: &FrameScene,
        settings: &Settings,
        metered: Buffer,
        mut picture: Image,
    ) -> Image {
        let Self {
            surfaces: InkedSurfaces { view: View { point, options, uniform }, gbuffer, is_packed_for_ink },
            posed_coords,
        } = *self;
        // A reflection may be cropped, and it or a supersampled view has pixels of another size.
        let pixel = options.output_half_height / options.output_size[1] as f32;
        // Both shaders have the interface of `canvas.glsl`.
        macro_rules! paint {
            ($shader:ident, $shading:expr, $($field:ident: $value:expr),*) => {{
                let (rows, covers_water) = covered_materials(scene, settings.style, $shading);
                let bindings = $shader::Bindings {
                    view: uniform,
                    scene: scene.tables(),
                    gbuffer,
                    picture,
                    metered,
                    covers_all: settings.style.is_some(),
                    covers_water: covers_water.into(),
                    covered_materials: graph.data("covered materials", &rows),
                    has_posed_coords: posed_coords.is_some(),
                    posed_coords: posed_coords.unwrap_or(gbuffer.surfaces),
                    is_packed_for_ink,
                    unit: pixel / point.lens.half_extent,
                    $($field: $value),*
                };
                picture = graph.image_like(concat!(stringify!($shader), " picture"), picture);
                graph.raster(stringify!($shader), bindings).color(picture, Load::Discard).fullscreen();
            }};
        }
        let shown = |color: [f32; 3]| Vec3::from(color.map(f32::sqrt));
        if is_used(scene, settings.style, Shading::Wash) {
            let it = &settings.wash;
            let washing = Washing {
                paper: shown(it.paper),
                dilution: it.dilution,
                edges: it.edges,
                granulation: it.granulation,
                turbulence: it.turbulence,
                bleeding: it.bleeding,
                highlights: it.highlights,
                grain_size: it.grain_size,
                ..Default::default()
            };
            paint!(wash, Shading::Wash, wash: graph.uniform("wash", &washing), noise_tile: noise_tile(graph));
        }
        if is_used(scene, settings.style, Shading::Hatch) {
            let it = &settings.hatch;
            let hatching = Hatching {
                paper: shown(it.paper),
                ink: shown(it.ink),
                spacing: it.spacing,
                width: it.width,
                tint: it.tint,
                lightness: it.lightness,
                ..Default::default()
            };
            let is_halftone = it.pattern == HatchPattern::Dots;
            paint!(hatch, Shading::Hatch, hatch: graph.uniform("hatch", &hatching), is_halftone: is_halftone);
        }
        picture
    }
}

/// By material slot, whether it has this shading; and whether any water has. A style for all needs neither.
fn covered_materials(scene: &FrameScene, style: Option<Style>, shading: Shading) -> (Few<u32>, bool) {
    if style.is_some() {
        return (smallvec![0], false);
    }
    let mut covers_water = false;
    let rows = scene.rows_by_material(|material| {
        covers_water |= material.shading == shading && material.water.is_some();
        (material.shading == shading).then_some(1)
    });
    (rows, covers_water)
}

fn noise_tile(graph: &mut Graph) -> Image {
    let tile =
        graph.kept_image("wash noise", ImageDesc::new(Format::R16G16B16A16_SFLOAT, [NOISE_SIZE; 2]), ());
    if tile.is_stale {
        graph.raster("wash noise", wash_noise::Bindings {}).color(tile.handle, Load::Discard).fullscreen();
    }
    tile.handle
}
