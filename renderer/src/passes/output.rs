//! Tone mapping and FXAA: from radiance to the host's target.

use ash::vk::Format;
use lavis_shaders::{
    OUTPUT_LINEAR, OUTPUT_LINEAR_PREMULTIPLIED, OUTPUT_SRGB, OUTPUT_SRGB_PREMULTIPLIED, fxaa, ssaa_resolve,
    tone_map,
};

use super::veil::{self, Veil};
use crate::{
    graph::{Buffer, Graph, Image, ImageDesc, Load},
    settings::{Antialiasing, Settings, Show, Tonemap},
};

/// The shader's curves are in the order of [`Tonemap`], and this one leaves radiance as it is.
const NO_CURVE: i32 = Tonemap::None as i32 + 1;

/// A target of floats gets linear radiance; any other gets the picture in sRGB.
pub fn write_target(
    graph: &mut Graph,
    settings: &Settings,
    radiance: Image,
    metered: Buffer,
    veil: Option<Veil>,
    target: Image,
) {
    let format = graph.format(target);
    let is_float = matches!(
        format,
        Format::R16G16B16A16_SFLOAT | Format::R32G32B32A32_SFLOAT | Format::B10G11R11_UFLOAT_PACK32
    );
    let encodes_itself =
        matches!(format, Format::R8G8B8A8_SRGB | Format::B8G8R8A8_SRGB | Format::A8B8G8R8_SRGB_PACK32);
    let is_data =
        settings.show.is_some_and(|show| !matches!(show, Show::Albedo | Show::Emissive | Show::Fresnel));
    let encoding = if is_float || encodes_itself || is_data { OUTPUT_LINEAR } else { OUTPUT_SRGB };
    let curve =
        if is_float { NO_CURVE } else { settings.show.map_or(settings.tonemap, |_| Tonemap::None) as i32 };
    let (has_bloom, (veil, bloom_composite)) = (veil.is_some(), veil::bind(graph, veil, radiance));
    let tone_map = |encoding| tone_map::Bindings {
        radiance,
        metered,
        curve,
        encoding,
        has_bloom,
        bloom: veil,
        bloom_composite,
    };

    if settings.aa == Antialiasing::Ssaa {
        let samples = graph.image_like("tone mapped", radiance);
        let bindings = tone_map(OUTPUT_LINEAR_PREMULTIPLIED);
        graph.raster("tone map", bindings).color(samples, Load::Discard).fullscreen();
        graph
            .raster("downsample", ssaa_resolve::Bindings { samples, encoding })
            .color(target, Load::Discard)
            .fullscreen();
    } else if settings.aa == Antialiasing::Fxaa && !is_float && settings.show.is_none() {
        let picture = graph.image("tone mapped", ImageDesc::new(Format::R8G8B8A8_UNORM, target.size()));
        let bindings = tone_map(OUTPUT_SRGB_PREMULTIPLIED);
        graph.raster("tone map", bindings).color(picture, Load::Discard).fullscreen();
        graph.raster("FXAA", fxaa::Bindings { picture, encoding }).color(target, Load::Discard).fullscreen();
    } else {
        graph.raster("tone map", tone_map(encoding)).color(target, Load::Discard).fullscreen();
    }
}
