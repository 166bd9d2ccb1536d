//! Tone mapping, and then FXAA or the supersampling resolve: from radiance to the host's target.

use ash::vk::Format;
use lavis_shaders::{
    OUTPUT_LINEAR, OUTPUT_LINEAR_PREMULTIPLIED, OUTPUT_SRGB_PREMULTIPLIED, fxaa, ssaa_resolve, tone_map,
};

use super::{
    bloom_chain::{self, BloomLayer},
    grading::ColorGrade,
    output::{encoding_for, is_float},
};
use crate::{
    graph::{Buffer, Graph, Image, ImageDesc, Load},
    settings::{Antialiasing, Tonemap},
};

/// The shader's curves are in the order of [`Tonemap`], and this one leaves radiance as it is.
const NO_CURVE: i32 = Tonemap::None as i32 + 1;

/// Radiance, with what is still to be applied to it round the tone curve.
#[derive(Clone, Copy)]
pub struct HdrPicture {
    pub radiance: Image,
    /// Auto exposure's gain.
    pub metered: Buffer,
    pub bloom: Option<BloomLayer>,
    pub grade: ColorGrade,
}

impl HdrPicture {
    fn bindings(self, graph: &mut Graph, curve: i32, encoding: u32) -> tone_map::Bindings {
        let Self { radiance, metered, bloom, grade: ColorGrade { steps: grade_steps, parameters, lut } } =
            self;
        let (has_bloom, (bloom, bloom_composite)) =
            (bloom.is_some(), bloom_chain::bind(graph, bloom, radiance));
        let (grade, lut) = (graph.uniform("grade", &parameters), lut.unwrap_or(radiance));
        tone_map::Bindings {
            radiance,
            metered,
            curve,
            encoding,
            has_bloom,
            bloom,
            bloom_composite,
            grade_steps,
            grade,
            lut,
        }
    }

    /// The radiance with its bloom, gain and white balance applied, for a tone mapper that is not Lavis's.
    pub fn composite(self, graph: &mut Graph) -> Image {
        let (exposed, bindings) = (
            graph.image_like("exposed", self.radiance),
            self.bindings(graph, NO_CURVE, OUTPUT_LINEAR_PREMULTIPLIED),
        );
        graph.raster("bloom composite", bindings).color(exposed, Load::Discard).fullscreen();
        exposed
    }
}

/// A target of floats gets linear radiance. Any other gets the image in sRGB, unless it `is_data` and not color.
pub fn write_target(
    graph: &mut Graph,
    picture: HdrPicture,
    curve: Tonemap,
    aa: Antialiasing,
    is_data: bool,
    target: Image,
) {
    let is_float = is_float(graph.format(target));
    let encoding = if is_data { OUTPUT_LINEAR } else { encoding_for(graph.format(target)) };
    let tone_map = |graph: &mut Graph, encoding, into| {
        let bindings = picture.bindings(graph, if is_float { NO_CURVE } else { curve as i32 }, encoding);
        graph.raster("tone map", bindings).color(into, Load::Discard).fullscreen();
    };

    if aa == Antialiasing::Ssaa {
        let samples = graph.image_like("tone mapped", picture.radiance);
        tone_map(graph, OUTPUT_LINEAR_PREMULTIPLIED, samples);
        graph
            .raster("downsample", ssaa_resolve::Bindings { samples, encoding })
            .color(target, Load::Discard)
            .fullscreen();
    } else if aa == Antialiasing::Fxaa && !is_float {
        let picture = graph.image("tone mapped", ImageDesc::new(Format::R8G8B8A8_UNORM, target.size()));
        tone_map(graph, OUTPUT_SRGB_PREMULTIPLIED, picture);
        graph
            .raster("FXAA", fxaa::Bindings { source: picture, encoding })
            .color(target, Load::Discard)
            .fullscreen();
    } else {
        tone_map(graph, encoding, target);
    }
}
