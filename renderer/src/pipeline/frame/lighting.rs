//! The frame's lighting stages: lights and shadow maps, indirect light, and the lighting pass or the path tracer.

use lavis_shaders::{
    GBuffer, INDIRECT_HOST_DIFFUSE, INDIRECT_HOST_SPECULAR, INDIRECT_SSAO, INDIRECT_TRACED_DIFFUSE,
    INDIRECT_TRACED_SPECULAR, INDIRECT_VOLUME, Ibl, IndirectLight, RayScene, SHADOWS_TINTED,
};

use super::{Pipeline, Shared};
use crate::{
    graph::{Graph, Image, Load},
    passes::{
        common::SceneColor,
        indirect::{light_volume::light_volume, ssao::ssao, surface_light::surface_light, tracer::Tracer},
        lighting::{
            background,
            deferred::light_gbuffer,
            ibl::{ibl, panorama_light, panorama_sun, sky_light},
            illumination::{Illumination, ibl_only},
            light_clusters::cluster_surfaces,
            lights::view_lights,
        },
        npr::toon::shading_models,
        reference::{path_tracer::PathTracer, schedule::Schedule},
        reflections::planes::Plane,
        shadows::{
            casters::has_tints,
            lamps::{LampShadows, lamp_shadows},
            masks::{view_shadows, with_masks},
            sun::sun_shadows,
        },
        transparency::particles::{self},
        view::View,
    },
    pipeline::stages::{StageInputs, ViewMatrices},
    scene::{Light, panorama_sun::PanoramaSun},
    settings::{Background, EnvironmentSource, SkySun},
};

/// How far SSAO reaches, in the view's scales, unless the settings say.
const SSAO_SCALES: f32 = 0.75;
/// With traced light it reaches only this many strides, past which the paths see for themselves.
const SSAO_STRIDES: f32 = 2.0;

impl<'a> Pipeline<'a, '_, '_> {
    /// IBL, shadow maps, particles and the irradiance cache. `view` has no jitter, so that cached maps stay valid.
    pub(super) fn shared(&mut self, graph: &mut Graph<'a>, view: &View, planes: &[Plane]) -> Shared {
        let Self { scene, settings, .. } = *self;
        let in_panorama = self.panorama_sun();
        let ibl = ibl(graph, scene, &settings.env, in_panorama);
        let sun = in_panorama.map(|sun| panorama_light(sun, &settings.env)).or_else(|| self.sun());
        let (distances, lamps) = (&mut self.distances, &scene.gpu.lights.lamps);
        if settings.fog.enabled {
            distances.fit_froxels(lamps);
        }
        let are_cast = settings.shadows.enabled && self.reference.is_none() && distances.has_casters();
        let is_air_lit = settings.fog.enabled || scene.source.emitters().next().is_some();
        let sun_shadows = sun.filter(|sun| are_cast && sun.casts_shadows).map(|sun| {
            let cascades = distances.cascades(&settings.shadows, sun.direction, planes, is_air_lit);
            sun_shadows(graph, scene, view.options, &settings.shadows, cascades)
        });
        let scale = distances.first_radius();
        let lamp_map = |lamp: usize| distances.lamp_map(lamps[lamp].direction, planes, is_air_lit);
        let lamp_shadows = match are_cast {
            true => {
                lamp_shadows(graph, scene, view, &settings.shadows, (scale, self.temporal.is_cut()), lamp_map)
            }
            false => LampShadows::none(graph),
        };
        let particles =
            particles::simulate(graph, scene.source, &settings.particles, self.time, self.temporal.is_cut());
        let tracer = self.rays.map(|rays| {
            Tracer::new(graph, scene, rays, (&view.point, scale), (sun, ibl), settings, self.temporal)
        });
        Shared { ibl, sun, sun_shadows, lamp_shadows, particles, tracer }
    }

    /// An environment map's sun becomes a light only to cast shadows. The path tracer needs no such help.
    fn panorama_sun(&self) -> Option<PanoramaSun> {
        let Self { scene, settings, .. } = *self;
        let has_shadow_maps = settings.shadows.enabled && self.reference.is_none();
        let is_wanted = has_shadow_maps && settings.env.sun != SkySun::Off && scene.gpu.lights.sun.is_none();
        panorama_sun(scene.source, &settings.env).filter(|_| is_wanted)
    }

    /// The scene's brightest directional light, or else the sky's.
    fn sun(&self) -> Option<Light> {
        let (lights, env) = (&self.scene.gpu.lights, &self.settings.env);
        let sky_shines = match env.sun {
            SkySun::Auto => lights.lamps.is_empty(),
            SkySun::On => true,
            SkySun::Off => false,
        };
        lights.sun.or_else(|| (env.source == EnvironmentSource::Sky && sky_shines).then(|| sky_light(env)))
    }

    /// Whether anything is lit that is not in the G-buffer.
    fn lights_air(&self, shared: &Shared) -> bool {
        self.settings.fog.enabled
            || shared.particles.is_some()
            || self.stages.is_any_given()
            || self.scene.draw_states().any(|state| state.layer.is_see_through())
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
        let mut illumination = Illumination {
            lights: view_lights(graph, scene, view, shared.sun, sun_shadows),
            shadows: view_shadows(graph, &view.point, &settings.shadows, sun_shadows, &shared.lamp_shadows),
            ibl: shared.ibl,
            indirect: ibl_only(graph),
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
                ssao_pixels = SSAO_STRIDES * tracer.stride(settings.gi.stride) as f32;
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
        let flat = background::flat_color(self.settings.background, view.options.exposure);
        let color = background::everywhere(graph, view.point.size, flat, |graph, target| {
            self.draw_environment(graph, view, light.ibl, target)
        });
        let tracer = PathTracer {
            rays,
            lights: light.lights,
            ibl: light.ibl,
            backdrop: background::flat_color(self.settings.background, 1.0).unwrap_or_default(),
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
