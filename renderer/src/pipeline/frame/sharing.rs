//! What a camera's view shares with its reflections, and lends to later views of the frame that stand near it.

use glam::Vec3;
use lavis_shaders::{GBuffer, Ibl};

use super::Pipeline;
use crate::{
    graph::{Buffer, Graph},
    passes::{
        gbuffer::fill::fill_gbuffer,
        indirect::tracer::Tracer,
        lighting::ibl::{ibl, panorama_light, panorama_sun, sky_light},
        reflections::planes::Plane,
        shadows::{
            lamps::{LampShadows, lamp_shadows},
            receivers::CullingVolume,
            sun::{SunShadows, sun_shadows},
        },
        transparency::particles::{self, ParticlePool},
        view::View,
        visibility::{draw_list::Rasterized, frustum_culling::is_culling_on, skinning::skin_and_morph},
    },
    scene::{Light, panorama_sun::PanoramaSun},
    settings::{EnvironmentSource, SkySun},
};

/// A view starts to borrow within the first of these parts of the lender's scale, and stops past the second.
const NEARNESS: [f32; 2] = [0.1, 0.15];

pub(super) struct Shared {
    pub ibl: Ibl,
    pub sun: Option<Light>,
    pub sun_shadows: Option<SunShadows>,
    pub lamp_shadows: LampShadows,
    pub particles: Option<ParticlePool>,
    pub tracer: Option<Tracer>,
}

/// A view that has been drawn in this frame.
pub struct Neighbor {
    /// At its output size, without jitter.
    pub view: View,
    pub(super) scale: f32,
    pub(super) shared: Shared,
    pub(super) metered: Buffer,
}

/// The near view, lit by the same settings, from which a view borrows what suits it.
#[derive(Clone, Copy)]
pub struct Lender<'n> {
    pub neighbor: &'n Neighbor,
    /// Whether the borrower is an overlay, which takes all of its light, and its exposure too.
    pub lies_below: bool,
}

impl Neighbor {
    pub fn is_near(&self, eye: Vec3, has_borrowed: bool) -> bool {
        self.view.point.eye.distance(eye) <= NEARNESS[usize::from(has_borrowed)] * self.scale
    }
}

impl<'a> Pipeline<'a, '_, '_> {
    /// IBL, shadow maps, particles and the irradiance cache. Where its depth can cull the sun's casters, it also
    /// fills the camera's G-buffer.
    pub(super) fn shared(
        &mut self,
        graph: &mut Graph<'a>,
        jittered: &View,
        planes: &[Plane],
    ) -> (Shared, Option<(GBuffer, Rasterized<'a>)>) {
        let Self { scene, settings, temporal, .. } = *self;
        // Without jitter, cached maps stay valid.
        let view = &View { point: self.distances.point, ..*jittered };
        let point = &view.point;
        let in_panorama = self.panorama_sun();
        let ibl = ibl(graph, scene, &settings.env, in_panorama);
        let sun = in_panorama.map(|sun| panorama_light(sun, &settings.env)).or_else(|| self.sun());
        let sun = sun.filter(|sun| sun.layers & (point.layers | point.shadow_layers) != 0);
        let lender = self.lender.filter(|lender| lender.neighbor.shared.sun == sun);
        let (lent, takes_all) =
            (lender.map(|it| &it.neighbor.shared), lender.is_some_and(|it| it.lies_below));

        let (distances, lamps) = (&mut self.distances, &scene.gpu.lights.lamps);
        if settings.fog.enabled {
            distances.fit_froxels(lamps);
        }
        let are_cast = settings.shadows.enabled && self.reference.is_none() && distances.has_casters();
        let is_air_lit = settings.fog.enabled || scene.source.emitters().next().is_some();
        let cascades = sun
            .filter(|sun| are_cast && sun.casts_shadows)
            .map(|sun| distances.cascades(&settings.shadows, sun.direction, planes, is_air_lit));
        let is_one_frustum = planes.is_empty()
            && point.lens.orthographic_far.is_none()
            && settings.dof.samples_to_average() <= 1;
        let only_reader =
            Some(point).filter(|_| self.is_alone && is_one_frustum && is_culling_on(graph, view));
        match only_reader.filter(|_| !scene.gpu.poses.dispatches.is_empty()) {
            Some(camera) => {
                let lamps_cast =
                    are_cast && settings.shadows.lamps > 0 && lamps.iter().any(|lamp| lamp.casts_shadows);
                let volume = CullingVolume::new(camera, cascades.as_ref(), lamps_cast);
                skin_and_morph(graph, scene, |job| volume.needs(job.world_bounds, job.casts_shadows));
            }
            None => skin_and_morph(graph, scene, |_| true),
        }
        let opaque = (only_reader.is_some() && cascades.is_some() && !is_air_lit)
            .then(|| fill_gbuffer(graph, scene, jittered, temporal.is_cut()));
        let depth = opaque
            .as_ref()
            .and_then(|(_, drawn)| drawn.hi_z)
            .zip(Some(distances.seen().bounds_with_specks()));
        let sun_shadows = sun.zip(cascades).map(|(sun, cascades)| {
            let lent = lent.and_then(|lent| lent.sun_shadows).filter(|lent| {
                !lent.maps.is_partial && (takes_all || lent.cascades.can_stand_in_for(&cascades))
            });
            lent.unwrap_or_else(|| {
                sun_shadows(
                    graph,
                    scene,
                    view.options,
                    &settings.shadows,
                    cascades,
                    sun.layers & point.shadow_layers,
                    only_reader.map(|camera| (*camera, depth)),
                )
            })
        });
        let scale = distances.first_radius();
        let lamp_map = |lamp: usize| distances.lamp_map(lamps[lamp].direction, planes, is_air_lit);
        let lamp_shadows = match lent.map(|lent| &lent.lamp_shadows) {
            _ if !are_cast => LampShadows::none(),
            Some(lent) if takes_all || lent.can_serve(lamps, point, &settings.shadows) => lent.clone(),
            _ => lamp_shadows(graph, scene, view, &settings.shadows, (scale, temporal.is_cut()), lamp_map),
        };
        let particles =
            particles::simulate(graph, scene.source, &settings.particles, self.time, temporal.is_cut());
        // The cache holds exposed radiance.
        let is_exposed_alike =
            lender.is_some_and(|it| it.neighbor.view.options.exposure == view.options.exposure);
        let tracer =
            self.rays.map(|rays| match lent.and_then(|lent| lent.tracer).filter(|_| is_exposed_alike) {
                Some(lent) => lent.lent_to(graph, temporal),
                None => Tracer::new(graph, scene, rays, (point, scale), (sun, ibl), settings, temporal),
            });
        (Shared { ibl, sun, sun_shadows, lamp_shadows, particles, tracer }, opaque)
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
