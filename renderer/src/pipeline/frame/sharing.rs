//! What a camera's view shares with its reflections, and with later views of the frame that stand near it.

use glam::Vec3;
use lavis_shaders::Ibl;

use super::Pipeline;
use crate::{
    graph::{Buffer, Graph},
    passes::{
        indirect::tracer::Tracer,
        lighting::ibl::{ibl, panorama_light, panorama_sun, sky_light},
        reflections::planes::Plane,
        shadows::{
            cascades::Cascades,
            lamps::{LampShadows, lamp_shadows},
            receivers::{CameraDepth, CullingVolume, OnlyReader},
            sun::{SunShadows, sun_shadows},
        },
        transparency::particles::{self, ParticlePool},
        view::View,
        visibility::{frustum_culling::is_culling_on, hi_z::HiZ, skinning::skin_and_morph},
    },
    scene::{Light, panorama_sun::PanoramaSun},
    settings::{EnvironmentSource, SkySun},
};

/// A view starts to share another's light within the first of these fractions of that one's scale, and stops past the
/// second.
const NEARNESS: [f32; 2] = [0.1, 0.15];

/// What is settled about a camera's light before any shadow map is drawn.
pub(super) struct LightSetup {
    /// Without jitter, so that cached maps stay valid.
    view: View,
    ibl: Ibl,
    sun: Option<Light>,
    cascades: Option<Cascades>,
    has_shadow_maps: bool,
    is_air_lit: bool,
    /// Whether only this view's frustum reads the maps, so that they may be culled for it.
    is_only_reader: bool,
}

impl LightSetup {
    /// Whether the camera's depth can cull the sun's casters, so that its G-buffer should be filled first.
    pub fn wants_depth(&self) -> bool {
        self.is_only_reader && self.cascades.is_some() && !self.is_air_lit
    }
}

pub(super) struct Shared {
    pub ibl: Ibl,
    pub sun: Option<Light>,
    pub sun_shadows: Option<SunShadows>,
    pub lamp_shadows: LampShadows,
    pub particles: Option<ParticlePool>,
    pub tracer: Option<Tracer>,
}

/// A view that has been drawn in this frame.
pub struct DrawnView {
    /// At its output size, without jitter.
    pub view: View,
    pub(super) scale: f32,
    pub(super) shared: Shared,
    pub(super) metered: Buffer,
}

impl DrawnView {
    pub fn is_near(&self, eye: Vec3, was_near: bool) -> bool {
        self.view.point.eye.distance(eye) <= NEARNESS[usize::from(was_near)] * self.scale
    }
}

impl<'a> Pipeline<'a, '_, '_> {
    /// Prefilters the IBL, chooses the sun and its cascades, and poses the meshes that can change the picture.
    pub(super) fn set_up_light(
        &mut self,
        graph: &mut Graph<'a>,
        jittered: &View,
        planes: &[Plane],
    ) -> LightSetup {
        let Self { scene, settings, .. } = *self;
        let view = View { point: self.distances.point, ..*jittered };
        let point = &view.point;
        let in_panorama = self.panorama_sun();
        let ibl = ibl(graph, scene, &settings.env, in_panorama);
        let sun = in_panorama.map(|sun| panorama_light(sun, &settings.env)).or_else(|| self.sun());
        let sun = sun.filter(|sun| sun.layers & (point.layers | point.shadow_layers) != 0);

        let (distances, lamps) = (&mut self.distances, &scene.gpu.lights.lamps);
        if settings.fog.enabled {
            distances.fit_froxels(lamps);
        }
        let has_shadow_maps = settings.shadows.enabled && self.reference.is_none() && distances.has_casters();
        let is_air_lit = settings.fog.enabled || scene.source.emitters().next().is_some();
        let cascades = sun
            .filter(|sun| has_shadow_maps && sun.casts_shadows)
            .map(|sun| distances.cascades(&settings.shadows, sun.direction, planes, is_air_lit));
        let is_one_frustum = planes.is_empty()
            && point.lens.orthographic_far.is_none()
            && settings.dof.samples_to_average() <= 1;
        let is_only_reader = self.is_alone && is_one_frustum && is_culling_on(graph, &view);
        if is_only_reader && !scene.gpu.poses.dispatches.is_empty() {
            let lamps_cast =
                has_shadow_maps && settings.shadows.lamps > 0 && lamps.iter().any(|lamp| lamp.casts_shadows);
            let volume = CullingVolume::new(point, cascades.as_ref(), lamps_cast);
            skin_and_morph(graph, scene, |job| volume.needs(job.world_bounds, job.casts_shadows));
        } else {
            skin_and_morph(graph, scene, |_| true);
        }
        LightSetup { view, ibl, sun, cascades, has_shadow_maps, is_air_lit, is_only_reader }
    }

    /// Shadow maps, particles and the irradiance cache. `hi_z` is the camera's, if the setup wants its depth.
    pub(super) fn shared(
        &mut self,
        graph: &mut Graph<'a>,
        setup: LightSetup,
        hi_z: Option<HiZ>,
        planes: &[Plane],
    ) -> Shared {
        let Self { scene, settings, temporal, is_overlay, .. } = *self;
        let LightSetup { ref view, ibl, sun, cascades, has_shadow_maps, is_air_lit, is_only_reader } = setup;
        let (point, distances, lamps) = (&view.point, &mut self.distances, &scene.gpu.lights.lamps);
        let primary = self.primary.filter(|primary| primary.shared.sun == sun);

        let depth = hi_z.map(|hi_z| CameraDepth { hi_z, bounds: distances.seen().bounds_with_specks() });
        let sun_shadows = sun.zip(cascades).map(|(sun, cascades)| {
            let reused = primary.and_then(|primary| primary.shared.sun_shadows).filter(|theirs| {
                !theirs.maps.is_partial && (is_overlay || theirs.cascades.can_stand_in_for(&cascades))
            });
            reused.unwrap_or_else(|| {
                sun_shadows(
                    graph,
                    scene,
                    view.options,
                    &settings.shadows,
                    cascades,
                    sun.layers & point.shadow_layers,
                    is_only_reader.then_some(OnlyReader { camera: *point, depth }),
                )
            })
        });
        let scale = distances.first_radius();
        let lamp_map = |lamp: usize| distances.lamp_map(lamps[lamp].direction, planes, is_air_lit);
        let lamp_shadows = match primary.map(|primary| &primary.shared.lamp_shadows) {
            _ if !has_shadow_maps => LampShadows::none(),
            Some(theirs) if is_overlay || theirs.can_serve(lamps, point, &settings.shadows) => theirs.clone(),
            _ => lamp_shadows(graph, scene, view, &settings.shadows, (scale, temporal.is_cut()), lamp_map),
        };
        let particles =
            particles::simulate(graph, scene.source, &settings.particles, self.time, temporal.is_cut());
        // The cache holds exposed radiance.
        let exposed_alike = primary.filter(|primary| primary.view.options.exposure == view.options.exposure);
        let tracer = self.rays.map(|rays| match exposed_alike.and_then(|primary| primary.shared.tracer) {
            Some(theirs) => theirs.shared_with(graph, temporal),
            None => Tracer::new(graph, scene, rays, (point, scale), (sun, ibl), settings, temporal),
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
}
