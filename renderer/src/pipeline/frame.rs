//! The whole frame, from top to bottom.

mod lighting;
mod npr;
mod post;
pub mod sharing;

use lavis_shaders::{FogVolume, GBuffer, INDIRECT_TRACED_DIFFUSE, IndirectLight, RayScene, Velocity};

use super::{
    distances::Distances,
    stages::{Stage, StageInputs, Stages},
};
use crate::{
    Time,
    graph::{Buffer, Graph, Image},
    passes::{
        common::SceneColor,
        diagnostics::{
            cost_views::cost_view,
            counters::{count_culling, count_fragments, count_lamps, count_rays},
            debug_view::debug_view,
        },
        frame_scene::FrameScene,
        gbuffer::{decals::Decals, fill::fill_gbuffer},
        indirect::tracer::LiveRays,
        lighting::{emission::add_emission, illumination::Illumination, layered::shade_layered},
        npr::{
            illustration::paint::{Illustration, is_illustrated},
            ink_gbuffer::InkedSurfaces,
            outline::draw::add_outline_velocity,
        },
        overlay::{gizmos::draw_gizmos, highlight::draw_highlights},
        post::{
            dof::{accumulate, thin_lens::ThinLens},
            exposure,
        },
        reference::schedule::Schedule,
        reflections::{
            mirror::{add_endless_mirror, draw_mirrors},
            planar::draw_planar_views,
            planes::{Plane, visible_planes},
        },
        temporal::{state::TemporalState, taa, velocity::velocity},
        transparency::{
            particles,
            peeling::Layers,
            render_queue::draw_queued,
            water::{
                parameters::WaterOptions,
                surface::{WaterPass, submerge},
            },
        },
        view::{View, ViewKind, ViewOptions, Viewpoint},
        visibility::{
            draw_list::Rasterized,
            frustum_culling::{InstanceFilter, frustum_cull},
        },
        volumetrics::{
            fog::{apply_fog, light_froxels, plain_fog},
            heat_haze::{Stretch, heat_haze},
        },
    },
    settings::{Antialiasing, Background, Settings, Show},
};
use npr::NprLayers;
use sharing::{DrawnView, Shared};

/// One camera's frame. Only this module sees all of it; each pass is handed the values that it reads.
pub struct Pipeline<'a, 's, 'h> {
    pub scene: &'s FrameScene<'a>,
    pub settings: &'s Settings,
    pub time: Time,
    pub temporal: &'s TemporalState,
    pub distances: Distances<'a>,
    /// The scene as the view's last frame drew it, and the first update since then, if any instance has moved.
    pub moved: Option<(FrameScene<'a>, u32)>,
    pub stages: Stages<'a, 'h>,
    /// What the path tracer needs, if it takes the place of the lighting.
    pub reference: Option<(RayScene, Schedule)>,
    /// Given if real-time light is traced.
    pub rays: Option<LiveRays>,
    /// An overlay's is transparent, whatever the settings say.
    pub background: Background,
    /// An earlier view nearby, lit by the same settings, whose shadow maps and irradiance cache it reuses if they suit.
    pub primary: Option<&'s DrawnView>,
    /// An overlay takes all of its primary view's light, and its exposure too.
    pub is_overlay: bool,
    pub is_alone: bool,
    /// Whether no view of the frame came before it.
    pub is_first: bool,
}

/// What one view leaves for post-processing.
struct Shaded {
    picture: SceneColor,
    inputs: StageInputs,
    fog: FogVolume,
    reactive_mask: Option<Image>,
    npr: NprLayers,
}

impl<'a, 's> Pipeline<'a, 's, '_> {
    /// Draws what a camera sees into `target`.
    pub fn draw_camera(
        &mut self,
        graph: &mut Graph<'a>,
        exposure: f32,
        target: Image,
    ) -> (StageInputs, DrawnView) {
        let Self { scene, settings, temporal, .. } = *self;
        let point = self.distances.point;
        let lens = ThinLens::new(&settings.dof, point, temporal).filter(|_| settings.show.is_none());
        let view = self.sampled_view(graph, point, lens.as_ref(), exposure, target.size());

        let mut planes = if self.reference.is_some() { Vec::new() } else { self.planes(&point) };
        let setup = self.set_up_light(graph, &view, &planes);
        let opaque = setup.wants_depth().then(|| fill_gbuffer(graph, scene, &view, temporal.is_cut()));
        let hi_z = opaque.as_ref().and_then(|(_, drawn)| drawn.hi_z);
        let shared = self.shared(graph, setup, hi_z, &planes);
        let last_gain = (settings.style.is_none() && is_illustrated(scene, None) && !planes.is_empty())
            .then(|| exposure::last_gain(graph, settings.exposure));
        draw_planar_views(
            graph,
            &view,
            &mut planes,
            &settings.reflections,
            settings.water.refraction,
            |graph, view| {
                let opaque = fill_gbuffer(graph, scene, view, temporal.is_cut());
                self.draw_view(graph, view, opaque, (&shared, last_gain), &self.planes(&view.point)).picture
            },
        );
        let opaque = opaque.unwrap_or_else(|| fill_gbuffer(graph, scene, &view, temporal.is_cut()));
        let Shaded { picture, inputs, fog, reactive_mask, npr } =
            self.draw_view(graph, &view, opaque, (&shared, None), &planes);
        shared.tracer.iter().for_each(|tracer| count_rays(graph, tracer.counter));
        if !temporal.is_shaded() {
            // Nothing reads the picture, so the graph keeps only the passes that write a history, as tracing does.
            let (view, metered) = (
                Viewpoint { size: target.size(), ..point }.declare(graph, view.options),
                exposure::no_gain(graph),
            );
            return (inputs, DrawnView { view, scale: self.distances.radius(), shared, metered });
        }

        let inputs = StageInputs {
            velocity: self.velocity(graph, &view, picture.depth, true),
            reactive_mask,
            ..inputs
        };
        let (inputs, metered) =
            self.post_process(graph, &view, (inputs, &shared), (picture, fog, npr), lens, target);

        // Highlights and debug lines
        let whole = Viewpoint { size: target.size(), ..point }
            .declare(graph, ViewOptions { mip_bias: 0.0, ..view.options });
        draw_highlights(graph, scene, &whole, settings.highlight_width, picture.depth, target);
        draw_gizmos(graph, &scene.gpu.gizmos, &whole, picture.depth, target);
        (inputs, DrawnView { view: whole, scale: self.distances.radius(), shared, metered })
    }

    /// Shades the G-buffer of a camera's own view, a reflection or a refraction. Given the last frame's exposure gain,
    /// it paints its hatched and washed materials at once; a style for all needs only the camera's picture
    /// painted.
    fn draw_view(
        &mut self,
        graph: &mut Graph<'a>,
        view: &View,
        (mut gbuffer, drawn): (GBuffer, Rasterized<'a>),
        (shared, last_gain): (&Shared, Option<Buffer>),
        planes: &[Plane<'a>],
    ) -> Shaded {
        let Self { scene, settings, temporal, .. } = *self;

        // What is added to the G-buffer
        let draws = drawn.in_frustum.clone();
        count_culling(graph, scene, view, InstanceFilter::default(), drawn.history);
        count_fragments(graph, view, &drawn);
        let decals = Decals::project(graph, scene, view, &mut gbuffer);
        add_endless_mirror(graph, view, gbuffer, planes);
        let inputs = self.inputs(graph, view, gbuffer, shared);
        self.stages.before_lighting.iter_mut().for_each(|passes| passes(graph, &inputs));
        let (illumination, with) = (&inputs.illumination, |color| SceneColor { color, depth: gbuffer.depth });
        let fog = plain_fog(graph, &view.point, &settings.fog, self.distances.fog(&view.point));
        if let Some(show) = settings.show {
            let (subject, is_transparent) =
                (self.distances.seen().subject(), self.background == Background::Transparent);
            let costs = cost_view(graph, view, show, (gbuffer, inputs.velocity), *illumination, &drawn);
            let picture = with(costs.unwrap_or_else(|| {
                debug_view(graph, view, gbuffer, illumination, show, subject, is_transparent)
            }));
            if show == Show::Emissive {
                add_emission(graph, view, &draws, picture);
            }
            return Shaded { picture, inputs, fog, reactive_mask: None, npr: NprLayers::default() };
        }

        if let Some(reference) = self.reference {
            let color = self.trace_paths(graph, view, illumination, shared.sun, reference);
            let color = [Stage::Solid, Stage::SeeThrough]
                .into_iter()
                .fold(color, |color, stage| self.stages.reach(graph, stage, &inputs, color));
            return Shaded {
                picture: with(color),
                inputs,
                fog,
                reactive_mask: None,
                npr: NprLayers::default(),
            };
        }

        // Lighting. A mirror is opaque, so it shows the environment where the picture would be transparent.
        let background = match self.background {
            Background::Transparent if view.point.kind != ViewKind::Camera => Background::Env,
            background => background,
        };
        let on_surfaces = self.light_on_surfaces(graph, view, &inputs, shared);
        count_lamps(graph, view, gbuffer, on_surfaces.lights);
        let lit = self.light(graph, view, &inputs, on_surfaces, background);
        // A mirror's own reflection shows what SSAO would darken.
        let indirect = IndirectLight {
            flags: on_surfaces.indirect.flags & INDIRECT_TRACED_DIFFUSE,
            ..on_surfaces.indirect
        };
        draw_mirrors(graph, view, gbuffer, &Illumination { indirect, ..on_surfaces }, lit, planes);
        add_emission(graph, view, &draws, with(lit));
        if self.stages.lighting.is_none() {
            shade_layered(graph, view, &draws, &on_surfaces, decals.as_ref().map(|it| it.images), with(lit));
        }
        decals.iter().for_each(|decals| decals.add_emission(graph, scene, view, gbuffer, lit));

        // Water, hatching and watercolor, and outlines
        let (options, has_gaps) = (self.water_options(), self.background == Background::Transparent);
        WaterPass { scene, view, illumination, options, gbuffer, color: lit }.draw(
            graph,
            planes,
            |graph, beyond, copy| {
                draw_queued(graph, scene, beyond, (illumination, fog), copy);
                if let Some(layers) =
                    Layers::peel(graph, &draws, beyond, copy.depth, settings.transparency.layers)
                {
                    layers.shade(graph, (illumination, fog), copy, has_gaps);
                    layers.write_glass_depth(graph, copy.depth);
                }
            },
        );
        let lit = last_gain.map_or(lit, |gain| {
            let surfaces = InkedSurfaces::of_view(view, gbuffer);
            Illustration::of(graph, surfaces, &draws).paint(graph, scene, settings, gain, lit)
        });
        let mut npr =
            self.draw_npr(graph, view, (&drawn, !planes.is_empty()), (gbuffer, illumination, lit), shared);
        let target = with(self.stages.reach(graph, Stage::Solid, &inputs, lit));

        // Volumetrics
        let is_transparent = background == Background::Transparent;
        let fog = light_froxels(graph, view, fog, illumination, &settings.fog, temporal);
        apply_fog(graph, view, fog, illumination, target, !is_transparent);
        submerge(graph, view, illumination, options, target);

        // Transparency, and the heat haze behind and before it
        let haze = |graph: &mut Graph, stretch| {
            heat_haze(graph, scene.source, view, &settings.heat_haze, self.time.seconds, target, stretch)
        };
        draw_queued(graph, scene, view, (illumination, fog), target);
        let layers = Layers::peel(graph, &draws, view, target.depth, settings.transparency.layers);
        if let Some(layers) = &layers {
            haze(graph, Stretch::Behind(layers.nearest()));
            layers.shade(graph, (illumination, fog), target, has_gaps);
        }
        haze(graph, Stretch::Before(layers.as_ref().map(Layers::nearest)));
        layers.iter().for_each(|layers| layers.write_glass_depth(graph, target.depth));
        let reactive_mask = shared.particles.map(|pool| {
            particles::draw_particles(graph, view, pool, (illumination, fog), target, is_transparent)
        });
        let mut picture = with(self.stages.reach(graph, Stage::SeeThrough, &inputs, target.color));
        if let Some(ink) = &mut npr.ink {
            picture.color = ink.lift(graph, view, (illumination, fog), picture);
        }
        Shaded { picture, inputs, fog, reactive_mask, npr }
    }

    /// The camera's view, through this frame's point of the aperture and of the pixel.
    fn sampled_view(
        &self,
        graph: &mut Graph,
        point: Viewpoint,
        lens: Option<&ThinLens>,
        exposure: f32,
        output_size: [u32; 2],
    ) -> View {
        let (has_taa, scale) = (self.settings.aa_in_use() == Antialiasing::Taa, self.settings.scale_in_use());
        let point =
            Viewpoint { size: point.size.map(|side| ((side as f32 * scale).round() as u32).max(1)), ..point };
        let options = ViewOptions {
            exposure,
            mip_bias: if has_taa { taa::mip_bias(self.temporal, scale) } else { 0.0 },
            style: self.settings.style,
            shortcuts: self.settings.shortcuts,
            starts_rays: self.rays.is_some(),
            sample: self.temporal.sample(),
            render_scale: scale,
            output_size,
            output_half_height: point.lens.half_extent.y,
        };
        let lens = lens.filter(|lens| lens.is_accumulating());
        let point = lens.map_or(point, |lens| accumulate::through_aperture(lens, point));
        if has_taa { taa::jittered(point, self.temporal) } else { point }.declare(graph, options)
    }

    /// Of the G-buffer's surfaces, or once the view `is_finished` of all that has written depth.
    fn velocity(&self, graph: &mut Graph<'a>, view: &View, depth: Image, is_finished: bool) -> Velocity {
        let is_read = view.point.kind == ViewKind::Camera
            && (is_finished
                || self.rays.is_some()
                || self.settings.show == Some(Show::Velocity)
                || self.stages.is_any_given());
        let moved = self.moved.as_ref().filter(|_| is_read).map(|(scene, since)| {
            frustum_cull(
                graph,
                scene,
                view,
                InstanceFilter { moved_since: *since, ..InstanceFilter::default() },
            )
        });
        let velocity = velocity(graph, view, &self.previous(view), moved.as_ref(), depth);
        if let Some(moved) = moved.filter(|_| is_finished) {
            add_outline_velocity(graph, view, &moved, self.inks(view), depth, velocity);
        }
        velocity
    }

    /// The last frame's viewpoint, without its jitter.
    fn previous(&self, view: &View) -> Viewpoint {
        let previous = self.temporal.previous.filter(|_| view.point.kind == ViewKind::Camera);
        previous.unwrap_or(view.point.without_jitter())
    }

    fn planes(&self, point: &Viewpoint) -> Vec<Plane<'a>> {
        visible_planes(self.scene, point, self.settings.reflections.mirror, self.settings.water.level)
    }

    fn water_options(&self) -> WaterOptions<'s> {
        let (settings, view_scale) = (self.settings, self.distances.first_radius());
        WaterOptions {
            settings: &settings.water,
            ink: settings.outline.color,
            seconds: self.time.seconds,
            view_scale,
        }
    }
}
