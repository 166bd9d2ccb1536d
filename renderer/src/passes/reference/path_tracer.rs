//! Adds this frame's paths to those so far, and lays their mean over the background.

use ash::vk;
use glam::Vec4;
use lavis_shaders::{
    CDF_FIRST_ROW_SUM, CDF_ROWS, Ibl, Lights, RayScene, build_environment_cdf, path_trace, resolve_paths,
};

use super::schedule::Schedule;
use crate::{
    graph::{Blend, Buffer, Graph, Image, ImageDesc, Load},
    passes::{
        frame_scene::FrameScene,
        lighting::{emitters::emitters, layered::sheen_lut},
        shadows::pcf::sun_spread,
        view::View,
    },
    settings::{Reference, Shadows},
};

pub struct PathTracer<'s> {
    pub rays: RayScene,
    pub lights: Lights,
    pub ibl: Ibl,
    /// The radiance that glass shows behind it in place of the environment, if alpha is 1.
    pub backdrop: Vec4,
    pub sun_casts_shadows: bool,
    pub settings: &'s Reference,
    /// For the sizes of the lights.
    pub shadows: &'s Shadows,
    pub schedule: Schedule,
    /// How many frames have added paths to this picture already.
    pub frame: u32,
}

impl PathTracer<'_> {
    pub fn draw(&self, graph: &mut Graph, scene: &FrameScene, view: &View, background: Image) {
        let (size, stride) = (background.size(), self.schedule.stride);
        let sums =
            graph.kept_image("path sums", ImageDesc::new(vk::Format::R32G32B32A32_SFLOAT, size), ()).handle;
        let (emitters, environment_cdf) = (
            emitters(graph, scene, view.point.shadow_layers, scene.gpu.changed_in),
            self.environment_cdf(graph),
        );
        let (passes, sheen_lut) = (self.schedule.passes_of(self.frame), sheen_lut(graph, scene));
        for pass in passes.clone() {
            let bindings = path_trace::Bindings {
                view: view.uniform,
                scene: scene.tables(),
                rays: self.rays,
                lights: self.lights,
                ibl: self.ibl,
                sheen_lut,
                has_emitters: !emitters.is_empty,
                emitters: emitters.by_instance,
                triangle_cdf: emitters.triangle_cdf,
                environment_cdf,
                backdrop: self.backdrop,
                phase: self.schedule.phase_of(pass),
                stride,
                sample_number: self.schedule.sample_of(pass),
                max_bounces: self.settings.bounces,
                sun_casts_shadows: self.sun_casts_shadows.into(),
                sun_size: sun_spread(self.shadows),
                lamp_radius: self.shadows.lamp_radius,
                sums,
            };
            graph.compute("trace paths", bindings).dispatch([
                size[0].div_ceil(stride),
                size[1].div_ceil(stride),
                1,
            ]);
        }
        let bindings = resolve_paths::Bindings {
            stride,
            pass_count: passes.end,
            first_phase: self.schedule.first_phase(passes.end),
            sums,
        };
        graph.raster("resolve paths", bindings).color(background, Load::Keep(Blend::Over)).fullscreen();
    }

    /// A new environment starts the picture afresh, so the first frame makes the table.
    fn environment_cdf(&self, graph: &mut Graph) -> Buffer {
        let cdf =
            graph.kept_buffer::<f32>("environment CDF", (CDF_FIRST_ROW_SUM + CDF_ROWS) as usize, ()).handle;
        for sums_rows in
            [false, true].into_iter().filter(|_| self.frame == 0 && !self.ibl.is_environment_uniform)
        {
            let bindings =
                build_environment_cdf::Bindings { sums_rows, panorama: self.ibl.environment_panorama, cdf };
            graph.compute("build environment CDF", bindings).dispatch([CDF_ROWS, 1, 1]);
        }
        cdf
    }
}
