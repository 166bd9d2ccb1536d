//! The frame's lighting stages: a view's lights, indirect light, and the lighting pass or the path tracer.

use lavis_shaders::{
    GBuffer, INDIRECT_HOST_DIFFUSE, INDIRECT_HOST_SPECULAR, INDIRECT_SSAO, INDIRECT_TRACED_DIFFUSE,
    INDIRECT_TRACED_SPECULAR, INDIRECT_VOLUME, Ibl, IndirectLight, RayScene, SHADOWS_TINTED,
};

use super::{Pipeline, sharing::Shared};
use crate::{
    graph::{Graph, Image, Load},
    passes::{
        common::SceneColor,
        indirect::{light_volume::light_volume, ssao::ssao, surface_light::surface_light, tracer::Tracer},
        lighting::{
            background,
            deferred::light_gbuffer,
            illumination::{Illumination, ibl_only},
            light_clusters::cluster_surfaces,
            lights::view_lights,
        },
        npr::toon::shading_models,
        reference::{path_tracer::PathTracer, schedule::Schedule},
        shadows::{
            casters::has_tints,
            masks::{view_shadows, with_masks},
        },
        view::View,
    },
    pipeline::stages::{StageInputs, ViewMatrices},
    scene::Light,
    settings::Background,
};

/// How far SSAO reaches, in the view's scales, unless the settings say.
const SSAO_SCALES: f32 = 0.75;
/// With traced light it reaches only this many strides, past which the paths see for themselves.
const SSAO_STRIDES: f32 = 2.0;

impl<'a> Pipeline<'a, '_, '_> {
    /// Whether anything is lit that is not in the G-buffer.
    fn lights_air(&self, shared: &Shared) -> bool {
        self.settings.fog.enabled
            || shared.particles.is_some()
            || self.stages.is_any_given()
            || self.scene.has_see_through()
    }

    /// What the G-buffer stage hands on.
    pub(super) fn inputs(
        &self,
        graph: &mut Graph<'a>,
        view: &View,
        gbuffer: GBuffer,
        shared: &Shared,
    ) -> StageInputs {
        let (scene, settings, sun_shadows) = (self.scene, self.settings, shared.sun_shadows.as_ref());
        let lights = view_lights(graph, scene, view, shared.sun, sun_shadows);
        let mut illumination = Illumination {
            lights,
            shadows: view_shadows(graph, &view.point, &settings.shadows, sun_shadows, &shared.lamp_shadows),
            ibl: shared.ibl,
            indirect: ibl_only(graph, lights),
            models: shading_models(graph, scene, settings.style, &settings.toon),
        };
        if let Some(tracer) = shared.tracer.filter(|_| settings.gi.enabled && self.lights_air(shared)) {
            let extent = (self.distances.seen().subject(), self.distances.radius());
            illumination.indirect = light_volume(graph, view, gbuffer, &illumination, &tracer, extent);
        }
        StageInputs {
            kind: view.point.kind,
            render_size: view.point.size,
            output_size: view.options.output_size,
            exposure: view.options.exposure,
            matrices: ViewMatrices::of(&view.point),
            previous_matrices: ViewMatrices::of(&self.previous(view)),
            view: view.uniform,
            scene: scene.tables(),
            gbuffer,
            // Only a host and the denoiser read it this early. TAA waits for water, outlines and glass.
            velocity: self.velocity(graph, view, gbuffer.depth, false),
            illumination,
            is_cut: self.temporal.is_cut(),
            reactive_mask: None,
        }
    }

    /// The light on the G-buffer's surfaces: tiled lamps, the host's shadow masks, tinted shadows and indirect light.
    pub(super) fn light_on_surfaces(
        &mut self,
        graph: &mut Graph<'a>,
        view: &View,
        inputs: &StageInputs,
        shared: &Shared,
    ) -> Illumination {
        let mut light = inputs.illumination;
        light.lights = cluster_surfaces(graph, self.scene, view, inputs.gbuffer.depth, light.lights);
        if let Some(passes) = &mut self.stages.shadows {
            let masks = passes(graph, inputs);
            let lamps = masks.lamps.as_ref().map(|(masks, lights)| (*masks, lights.len()));
            inputs.check_sizes(graph, "shadows", [masks.sun.map(|mask| (mask, 1)), lamps]);
            light.shadows = with_masks(
                graph,
                &view.point,
                light.shadows,
                &shared.lamp_shadows,
                &self.scene.gpu.lights.lamp_ids,
                masks,
            );
        }
        if has_tints(self.scene) {
            light.shadows.shadow_flags |= SHADOWS_TINTED;
        }
        Illumination { indirect: self.indirect_light(graph, view, inputs, shared.tracer), ..light }
    }

    fn indirect_light(
        &mut self,
        graph: &mut Graph<'a>,
        view: &View,
        inputs: &StageInputs,
        tracer: Option<Tracer>,
    ) -> IndirectLight {
        let (settings, StageInputs { gbuffer, velocity, illumination, .. }) = (self.settings, *inputs);
        let mut indirect =
            IndirectLight { flags: illumination.indirect.flags & !INDIRECT_VOLUME, ..illumination.indirect };
        let given =
            self.stages.indirect_light.as_mut().map(|passes| passes(graph, inputs)).unwrap_or_default();
        inputs.check_sizes(
            graph,
            "indirect_light",
            [given.diffuse, given.specular].map(|it| it.map(|it| (it, 1))),
        );
        let is_all_given = given.diffuse.is_some() && given.specular.is_some();

        let mut ssao_pixels = f32::MAX;
        if let Some(tracer) = tracer.filter(|_| !is_all_given)
            && let Some(traced) = surface_light(
                graph,
                view,
                (gbuffer, velocity),
                &illumination,
                &tracer,
                settings,
                self.has_metal(),
            )
        {
            (indirect.diffuse_image, indirect.specular_image) = (traced.diffuse, traced.specular);
            indirect.flags |= INDIRECT_TRACED_SPECULAR;
            if settings.gi.enabled {
                indirect.flags |= INDIRECT_TRACED_DIFFUSE;
                ssao_pixels = SSAO_STRIDES * Tracer::stride(view, settings.gi.stride);
            }
        }
        if settings.ao.enabled && illumination.models.has_pbr && !is_all_given {
            let radius = settings.ao.radius.unwrap_or(self.distances.radius() * SSAO_SCALES).max(1e-9);
            indirect.ssao_image = ssao(graph, view, gbuffer, radius, ssao_pixels);
            indirect.flags |= INDIRECT_SSAO;
        }
        if let Some(image) = given.diffuse {
            (indirect.diffuse_image, indirect.flags) = (image, indirect.flags | INDIRECT_HOST_DIFFUSE);
        }
        if let Some(image) = given.specular {
            (indirect.specular_image, indirect.flags) = (image, indirect.flags | INDIRECT_HOST_SPECULAR);
        }
        indirect
    }

    /// A host's passes may write metal into the G-buffer.
    fn has_metal(&self) -> bool {
        self.stages.is_any_given() || self.scene.gpu.materials.may_be_metal
    }

    /// The lighting pass, and the background behind its surfaces.
    pub(super) fn light(
        &mut self,
        graph: &mut Graph<'a>,
        view: &View,
        inputs: &StageInputs,
        light: Illumination,
        behind: Background,
    ) -> Image {
        let (flat, depth) = (background::flat_color(behind, inputs.exposure), inputs.gbuffer.depth);
        let color = if let Some(passes) = &mut self.stages.lighting {
            let color = passes(graph, inputs, light);
            let color = inputs.checked_color(graph, "lighting", color);
            flat.into_iter().for_each(|flat| background::draw_flat(graph, flat, SceneColor { color, depth }));
            color
        } else {
            let load = flat.map_or(Load::Discard, |color| Load::Clear(color.into()));
            light_gbuffer(graph, view, inputs.scene, inputs.gbuffer, &light, load)
        };
        if flat.is_none() {
            self.draw_environment(graph, view, light.ibl, SceneColor { color, depth });
        }
        color
    }

    fn draw_environment(&self, graph: &mut Graph, view: &View, ibl: Ibl, target: SceneColor) {
        // A scene's own sun stands somewhere else, and the sky must not show a second one.
        let has_disc = self.scene.gpu.lights.sun.is_none();
        background::draw_environment(graph, view, ibl, &self.settings.env, has_disc, target);
    }

    pub(super) fn trace_paths(
        &self,
        graph: &mut Graph,
        view: &View,
        light: &Illumination,
        sun: Option<Light>,
        (rays, schedule): (RayScene, Schedule),
    ) -> Image {
        let flat = background::flat_color(self.background, view.options.exposure);
        let color = background::everywhere(graph, view.point.size, flat, |graph, target| {
            self.draw_environment(graph, view, light.ibl, target)
        });
        let tracer = PathTracer {
            rays,
            lights: light.lights,
            ibl: light.ibl,
            backdrop: background::flat_color(self.background, 1.0).unwrap_or_default(),
            sun_casts_shadows: sun.is_some_and(|sun| sun.casts_shadows),
            settings: &self.settings.reference,
            shadows: &self.settings.shadows,
            schedule,
            frame: self.temporal.at_rest,
        };
        tracer.draw(graph, self.scene, view, color);
        color
    }
}
