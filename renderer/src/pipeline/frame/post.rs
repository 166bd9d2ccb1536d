//! The frame after lighting: anti-aliasing and upsampling, the lens, exposure, bloom and tone mapping.

use lavis_shaders::FogVolume;

use super::{Pipeline, npr::NprLayers, sharing::Shared};
use crate::{
    graph::{Buffer, Graph, Image},
    passes::{
        common::{Few, SceneColor},
        diagnostics::{frame_image::send_frame_image, legend::Legend},
        lighting::{illumination::Illumination, lights::view_lights},
        post::{
            bloom::bloom,
            bloom_chain::{self, BloomGrid},
            dof::{accumulate, gather, sprites, thin_lens::ThinLens},
            exposure,
            glow::glow,
            grading::ColorGrade,
            lens_flare::lens_flare,
            motion_blur::{fringe, motion_blur},
            output::is_float,
            speed_blur::speed_blur,
            tone_mapping::{HdrPicture, write_target},
        },
        temporal::{
            enlarge::{enlarge_gbuffer, enlarge_velocity},
            taa::{self, Reprojection},
        },
        view::{View, Viewpoint},
    },
    pipeline::{
        history::samples_at_rest,
        stages::{Stage, StageInputs},
    },
    settings::{Antialiasing, Background, DofMethod, Exposure, Show, Tonemap},
};

impl<'a> Pipeline<'a, '_, '_> {
    /// Fills `target`. Returns the inputs at the size that anti-aliasing leaves, and auto exposure's gain.
    pub(super) fn post_process(
        &mut self,
        graph: &mut Graph<'a>,
        view: &View,
        (inputs, shared): (StageInputs, &Shared),
        (picture, fog, npr): (SceneColor, FogVolume, NprLayers),
        lens: Option<ThinLens>,
        target: Image,
    ) -> (StageInputs, Buffer) {
        let Self { scene, settings, temporal, .. } = *self;

        // Anti-aliasing and upsampling
        let accumulating = lens.filter(ThinLens::is_accumulating);
        let color = accumulating.map_or(picture.color, |lens| accumulate::align(graph, &lens, picture));
        let mut color = self.anti_alias(graph, &inputs, SceneColor { color, ..picture });

        // Hatching and watercolor, which follow the exposure, and outlines
        let mut metered = self.primary.filter(|_| self.is_overlay).map(|primary| primary.metered);
        if let Some(illustration) = npr.illustration {
            let gain =
                *metered.get_or_insert_with(|| self.meter(graph, view, SceneColor { color, ..picture }));
            color = illustration.paint(graph, scene, settings, gain, color);
        }
        if let Some(ink) = npr.ink {
            color = ink.restore(graph, view, (&inputs.illumination, fog), SceneColor { color, ..picture });
        }
        let point = Viewpoint { size: color.size(), ..view.point };
        let inputs = if point.size == view.point.size {
            inputs
        } else {
            self.enlarge(graph, View { point, ..*view }, inputs, shared)
        };
        let with = |color| SceneColor { color, depth: inputs.gbuffer.depth };
        if let Some(show) = settings.show {
            let (radiance, metered) =
                (self.stages.reach(graph, Stage::Lens, &inputs, color), exposure::no_gain(graph));
            let legend = Legend::of(show).inspect(|legend| legend.draw(graph, radiance));
            let is_data = legend.is_none() && !matches!(show, Show::Albedo | Show::Emissive | Show::Fresnel);
            let shown = HdrPicture { radiance, metered, bloom: None, grade: ColorGrade::default() };
            write_target(graph, shown, Tonemap::None, without_fxaa(settings.aa), is_data, target);
            return (inputs, metered);
        }

        // Depth of field and motion blur
        if let Some(lens) = lens.filter(|lens| !lens.is_accumulating()) {
            let sharp = lens.sharp(graph, with(color), self.background == Background::Transparent);
            color = match settings.dof.method {
                DofMethod::Gather | DofMethod::Accumulate => gather::gather(graph, sharp, settings.dof.rings),
                DofMethod::Sprites => sprites::scatter(graph, sharp),
            };
        }
        let fringe = fringe(&settings.outline, settings.aa_in_use(), view.options.output_size);
        color =
            motion_blur(graph, &point, with(color), inputs.velocity, temporal, &settings.motion_blur, fringe);
        color = speed_blur(graph, color, temporal.movement, &settings.speed_blur, self.distances.radius());
        color = self.stages.reach(graph, Stage::Lens, &inputs, color);

        // Exposure, bloom and tone mapping
        let metered = metered.unwrap_or_else(|| self.meter(graph, view, SceneColor { color, ..picture }));
        if self.is_first {
            send_frame_image(graph, color, metered);
        }
        let grid = BloomGrid { size: color.size(), metered };
        let bloom = settings.bloom.enabled.then(|| bloom(graph, grid, color, &settings.bloom));
        let mut added = match settings.glow.enabled {
            true => glow(graph, scene, view, grid, picture.depth, fog, &settings.glow),
            false => Few::new(),
        };
        added.extend(
            settings.lens_flare.enabled.then(|| lens_flare(graph, grid, color, &settings.lens_flare)),
        );
        let bloom = added.into_iter().fold(bloom, |bloom, light| Some(bloom_chain::add(graph, bloom, light)));
        let grade = match is_float(graph.format(target)) {
            true => ColorGrade::default(),
            false => ColorGrade::new(graph, scene, &settings.grading),
        };
        self.tone_map(graph, &inputs, HdrPicture { radiance: color, metered, bloom, grade }, target);
        (inputs, metered)
    }

    fn anti_alias(&mut self, graph: &mut Graph<'a>, inputs: &StageInputs, mut picture: SceneColor) -> Image {
        let (settings, mut has_taa) = (self.settings, self.settings.aa_in_use() == Antialiasing::Taa);
        let output_size = self.distances.point.size;
        if let Some(passes) = self.stages.anti_aliasing.as_mut().filter(|_| settings.show.is_none()) {
            let (color, upsampled) =
                (passes(graph, inputs, picture.color), StageInputs { render_size: output_size, ..*inputs });
            (picture.color, has_taa) = (upsampled.checked_color(graph, "anti_aliasing", color), false);
        }
        if samples_at_rest(settings, has_taa) == 1 || self.reference.is_some() {
            return picture.color;
        }
        let StageInputs { velocity, reactive_mask, .. } = *inputs;
        let reprojection = has_taa.then_some(Reprojection { velocity, reactive_mask, output_size });
        // Frames from before the rest were seen through a pinhole, so an accumulated lens leaves them out.
        taa::resolve(graph, picture, self.temporal, reprojection, settings.dof.samples_to_average() <= 1)
    }

    /// The inputs as they would be had `view`, which has the output's size, been drawn.
    fn enlarge(&self, graph: &mut Graph, view: View, inputs: StageInputs, shared: &Shared) -> StageInputs {
        let (size, view) = (view.point.size, view.point.declare(graph, view.options));
        let lights = view_lights(graph, self.scene, &view, shared.sun, shared.sun_shadows.as_ref());
        StageInputs {
            render_size: size,
            view: view.uniform,
            gbuffer: enlarge_gbuffer(graph, inputs.gbuffer, size),
            velocity: enlarge_velocity(graph, inputs.velocity, size),
            illumination: Illumination { lights, ..inputs.illumination },
            reactive_mask: None,
            ..inputs
        }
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
        exposure::meter(graph, picture, self.temporal, enclosure, self.settings.style)
    }

    fn tone_map(
        &mut self,
        graph: &mut Graph<'a>,
        inputs: &StageInputs,
        mut picture: HdrPicture,
        target: Image,
    ) {
        let (mut curve, aa) = (self.settings.tonemap, self.settings.aa_in_use());
        if let Some(passes) = &mut self.stages.tone_mapping {
            let [before, grade] = picture.grade.split();
            let exposed = HdrPicture { grade: before, ..picture }.composite(graph);
            let mapped = passes(graph, inputs, exposed);
            let radiance = inputs.checked_color(graph, "tone_mapping", mapped);
            (picture, curve) = (
                HdrPicture { radiance, metered: exposure::no_gain(graph), bloom: None, grade },
                Tonemap::None,
            );
        }
        let aa = if self.stages.anti_aliasing.is_some() { without_fxaa(aa) } else { aa };
        write_target(graph, picture, curve, aa, false, target);
    }
}

fn without_fxaa(aa: Antialiasing) -> Antialiasing {
    if aa == Antialiasing::Fxaa { Antialiasing::None } else { aa }
}
