//! The whole frame, from top to bottom.

mod lighting;

use lavis_shaders::{FogVolume, INDIRECT_TRACED_DIFFUSE, Ibl, IndirectLight, RayScene, Velocity};

use super::{
    distances::Distances,
    history::samples_at_rest,
    stages::{Stage, StageInputs, Stages},
};
use crate::{
    Time,
    graph::{Buffer, Graph, Image},
    passes::{
        common::{Few, SceneColor},
        frame_scene::FrameScene,
        gbuffer::fill::fill_gbuffer,
        indirect::tracer::{LiveRays, Tracer},
        lighting::{emission::add_emission, illumination::Illumination, layered::shade_layered},
        npr::outline::{
            draw::{add_outline_velocity, draw_outlines},
            styles::Inks,
        },
        post::{
            bloom::bloom,
            bloom_chain::{self, BloomGrid},
            debug_view::debug_view,
            dof::{accumulate, gather, sprites, thin_lens::ThinLens},
            exposure,
            glow::glow,
            lens_flare::lens_flare,
            motion_blur::{fringe, motion_blur},
            speed_blur::speed_blur,
            tone_mapping::{HdrPicture, write_target},
        },
        reference::schedule::Schedule,
        reflections::{
            mirror::{add_endless_mirror, draw_mirrors},
            planar::draw_planar_views,
            planes::{Plane, visible_planes},
        },
        shadows::{lamps::LampShadows, sun::SunShadows},
        temporal::{
            state::TemporalState,
            taa::{self, Reprojection},
            velocity::velocity,
        },
        transparency::{
            particles::{self, ParticlePool},
            peeling::Layers,
            water::{
                parameters::WaterOptions,
                surface::{WaterPass, submerge},
            },
        },
        view::{View, ViewKind, ViewOptions, Viewpoint},
        visibility::frustum_culling::{InstanceFilter, frustum_cull},
        volumetrics::{
            fog::{apply_fog, light_froxels, plain_fog},
            heat_haze::{Stretch, heat_haze},
        },
    },
    scene::Light,
    settings::{Antialiasing, Background, DofMethod, Exposure, Settings, Show, Tonemap},
};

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
}

/// What a camera's view and its reflections share.
struct Shared {
    ibl: Ibl,
    sun: Option<Light>,
    sun_shadows: Option<SunShadows>,
    lamp_shadows: LampShadows,
    particles: Option<ParticlePool>,
    tracer: Option<Tracer>,
}

/// What one view leaves for post-processing.
struct Shaded {
    picture: SceneColor,
    inputs: StageInputs,
    fog: FogVolume,
    reactive_mask: Option<Image>,
}

impl<'a, 's> Pipeline<'a, 's, '_> {
    /// Draws what a camera sees into `target`.
    pub fn draw_camera(&mut self, graph: &mut Graph<'a>, exposure: f32, target: Image) -> StageInputs {
        let Self { scene, settings, temporal, .. } = *self;
        let point = self.distances.point;
        let lens = ThinLens::new(&settings.dof, point, temporal).filter(|_| settings.show.is_none());
        let view = self.sampled_view(graph, point, lens.as_ref(), exposure, target.size());

        let mut planes = if self.reference.is_some() { Vec::new() } else { self.planes(&point) };
        let shared = self.shared(graph, &View { point, ..view }, &planes);
        draw_planar_views(
            graph,
            &view,
            &mut planes,
            &settings.reflections,
            settings.water.refraction,
            |graph, view| self.draw_view(graph, view, &shared, &self.planes(&view.point)).picture,
        );
        let Shaded { picture, inputs, fog, reactive_mask } = self.draw_view(graph, &view, &shared, &planes);
        let with = |color| SceneColor { color, ..picture };
        shared.tracer.iter().for_each(|tracer| graph.report_rays(tracer.counter));

        // Anti-aliasing
        let inputs = StageInputs { velocity: self.velocity(graph, &view, picture.depth, true), ..inputs };
        let accumulating = lens.filter(ThinLens::is_accumulating);
        let color = accumulating.map_or(picture.color, |lens| accumulate::align(graph, &lens, picture));
        let mut color = self.anti_alias(graph, &inputs, with(color), reactive_mask);
        if let Some(show) = settings.show {
            let radiance = self.stages.reach(graph, Stage::Lens, &inputs, color);
            let shown = HdrPicture { radiance, metered: exposure::no_gain(graph), bloom: None };
            let is_data = !matches!(show, Show::Albedo | Show::Emissive | Show::Fresnel);
            write_target(graph, shown, Tonemap::None, without_fxaa(settings.aa), is_data, target);
            return inputs;
        }

        // Depth of field and motion blur
        if let Some(lens) = lens.filter(|lens| !lens.is_accumulating()) {
            let sharp = lens.sharp(graph, with(color), settings.background == Background::Transparent);
            color = match settings.dof.method {
                DofMethod::Gather | DofMethod::Accumulate => gather::gather(graph, sharp, settings.dof.rings),
                DofMethod::Sprites => sprites::scatter(graph, sharp),
            };
        }
        let fringe = fringe(&settings.outline, settings.aa);
        color = motion_blur(
            graph,
            &view.point,
            with(color),
            inputs.velocity,
            temporal,
            &settings.motion_blur,
            fringe,
        );
        color = speed_blur(graph, color, temporal.movement, &settings.speed_blur, self.distances.radius());
        color = self.stages.reach(graph, Stage::Lens, &inputs, color);

        // Exposure, bloom and tone mapping
        let metered = self.meter(graph, &view, with(color));
        let grid = BloomGrid { size: color.size(), metered };
        let bloom = settings.bloom.enabled.then(|| bloom(graph, grid, color, &settings.bloom));
        let mut added = match settings.glow.enabled {
            true => glow(graph, scene, &view, grid, picture.depth, fog, &settings.glow),
            false => Few::new(),
        };
        added.extend(
            settings.lens_flare.enabled.then(|| lens_flare(graph, grid, color, &settings.lens_flare)),
        );
        let bloom = added.into_iter().fold(bloom, |bloom, light| Some(bloom_chain::add(graph, bloom, light)));
        self.tone_map(graph, &inputs, HdrPicture { radiance: color, metered, bloom }, target);
        inputs
    }

    /// Draws a camera's own view, a reflection or a refraction.
    fn draw_view(
        &mut self,
        graph: &mut Graph<'a>,
        view: &View,
        shared: &Shared,
        planes: &[Plane<'a>],
    ) -> Shaded {
        let Self { scene, settings, temporal, .. } = *self;

        // Visibility and the G-buffer
        let draws = frustum_cull(graph, scene, view, InstanceFilter::default());
        let gbuffer = fill_gbuffer(graph, view, &draws, temporal.is_cut());
        add_endless_mirror(graph, view, gbuffer, planes);
        let inputs = self.inputs(graph, view, gbuffer, shared);
        self.stages.before_lighting.iter_mut().for_each(|passes| passes(graph, &inputs));
        let (illumination, with) = (&inputs.illumination, |color| SceneColor { color, depth: gbuffer.depth });
        let fog = plain_fog(graph, &view.point, &settings.fog, self.distances.fog(&view.point));
        if let Some(show) = settings.show {
            let (subject, is_transparent) =
                (self.distances.seen().subject(), settings.background == Background::Transparent);
            let picture = with(debug_view(graph, view, gbuffer, illumination, show, subject, is_transparent));
            if show == Show::Emissive {
                add_emission(graph, view, &draws, picture);
            }
            return Shaded { picture, inputs, fog, reactive_mask: None };
        }

        if let Some(reference) = self.reference {
            let color = self.trace_paths(graph, view, illumination, shared.sun, reference);
            let color = [Stage::Solid, Stage::SeeThrough]
                .into_iter()
                .fold(color, |color, stage| self.stages.reach(graph, stage, &inputs, color));
            return Shaded { picture: with(color), inputs, fog, reactive_mask: None };
        }

        // Lighting. A mirror is opaque, so it shows the environment where the picture would be transparent.
        let background = match settings.background {
            Background::Transparent if view.point.kind != ViewKind::Camera => Background::Env,
            background => background,
        };
        let on_surfaces = self.light_on_surfaces(graph, view, &inputs, shared);
        let lit = self.light(graph, view, &inputs, on_surfaces, background);
        // A mirror's own reflection shows what SSAO would darken.
        let indirect = IndirectLight {
            flags: on_surfaces.indirect.flags & INDIRECT_TRACED_DIFFUSE,
            ..on_surfaces.indirect
        };
        draw_mirrors(graph, view, gbuffer, &Illumination { indirect, ..on_surfaces }, lit, planes);
        add_emission(graph, view, &draws, with(lit));
        if self.stages.lighting.is_none() {
            shade_layered(graph, view, &draws, &on_surfaces, with(lit));
        }

        // Water and outlines
        let (options, has_gaps) = (self.water_options(), settings.background == Background::Transparent);
        WaterPass { scene, view, illumination, options, gbuffer, color: lit }.draw(
            graph,
            planes,
            |graph, beyond, copy| {
                if let Some(layers) =
                    Layers::peel(graph, &draws, beyond, copy.depth, settings.transparency.layers)
                {
                    layers.shade(graph, (illumination, fog), copy, has_gaps);
                    layers.write_glass_depth(graph, copy.depth);
                }
            },
        );
        draw_outlines(graph, view, &draws, &self.inks(view), &settings.outline, gbuffer, lit);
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
        let picture = with(self.stages.reach(graph, Stage::SeeThrough, &inputs, target.color));
        Shaded { picture, inputs, fog, reactive_mask }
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
        let has_taa = self.settings.aa == Antialiasing::Taa;
        let options = ViewOptions {
            exposure,
            mip_bias: if has_taa { taa::mip_bias(self.temporal) } else { 0.0 },
            style: self.settings.style,
            shortcuts: self.settings.shortcuts,
            sample: self.temporal.sample(),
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
            && (is_finished || self.rays.is_some() || self.stages.is_any_given());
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

    fn anti_alias(
        &mut self,
        graph: &mut Graph<'a>,
        inputs: &StageInputs,
        mut picture: SceneColor,
        reactive_mask: Option<Image>,
    ) -> Image {
        let (settings, mut has_taa) = (self.settings, self.settings.aa == Antialiasing::Taa);
        if let Some(passes) = self.stages.anti_aliasing.as_mut().filter(|_| settings.show.is_none()) {
            let color = passes(graph, inputs, picture.color);
            (picture.color, has_taa) = (inputs.checked_color(graph, "anti_aliasing", color), false);
        }
        if samples_at_rest(settings, has_taa) == 1 || self.reference.is_some() {
            return picture.color;
        }
        let reprojection = has_taa.then_some(Reprojection { velocity: inputs.velocity, reactive_mask });
        // Frames from before the rest were seen through a pinhole, so an accumulated lens leaves them out.
        taa::resolve(graph, picture, self.temporal, reprojection, settings.dof.samples_to_average() <= 1)
    }

    /// The gain that auto exposure puts on the picture.
    fn meter(&self, graph: &mut Graph, view: &View, picture: SceneColor) -> Buffer {
        // Without traced light the sky shines through walls, and a room is bright enough.
        let live = self.rays.filter(|_| self.settings.gi.enabled).map(|rays| rays.scene);
        let enclosure = match (self.settings.exposure, self.reference.map(|(rays, _)| rays).or(live)) {
            (Exposure::Auto, _) => None,
            (Exposure::Indoors, Some(rays)) => {
                Some(exposure::enclosure(graph, view, self.scene.tables(), rays))
            }
            _ => return exposure::no_gain(graph),
        };
        exposure::meter(graph, picture, self.temporal, enclosure)
    }

    fn tone_map(
        &mut self,
        graph: &mut Graph<'a>,
        inputs: &StageInputs,
        mut picture: HdrPicture,
        target: Image,
    ) {
        let (mut curve, aa) = (self.settings.tonemap, self.settings.aa);
        if let Some(passes) = &mut self.stages.tone_mapping {
            let exposed = picture.composite(graph);
            let mapped = passes(graph, inputs, exposed);
            let radiance = inputs.checked_color(graph, "tone_mapping", mapped);
            (picture, curve) =
                (HdrPicture { radiance, metered: exposure::no_gain(graph), bloom: None }, Tonemap::None);
        }
        let aa = if self.stages.anti_aliasing.is_some() { without_fxaa(aa) } else { aa };
        write_target(graph, picture, curve, aa, false, target);
    }

    /// The last frame's viewpoint, without its jitter.
    fn previous(&self, view: &View) -> Viewpoint {
        let previous = self.temporal.previous.filter(|_| view.point.kind == ViewKind::Camera);
        previous.unwrap_or(view.point.shifted_by(-view.point.lens.shift))
    }

    fn planes(&self, point: &Viewpoint) -> Vec<Plane<'a>> {
        visible_planes(self.scene, point, self.settings.reflections.mirror, self.settings.water.level)
    }

    fn inks(&self, view: &View) -> Inks {
        Inks::of(self.scene, view, &self.settings.outline, self.distances.radius())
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

fn without_fxaa(aa: Antialiasing) -> Antialiasing {
    if aa == Antialiasing::Fxaa { Antialiasing::None } else { aa }
}
