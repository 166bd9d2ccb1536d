//! How a shader encodes colors for the host's target: the Rust side of `output.glsl`.

use ash::vk::Format;
use lavis_shaders::{OUTPUT_LINEAR, OUTPUT_SRGB};

/// The `OUTPUT_*` constant with which a shader writes linear colors to a target of this format.
pub fn encoding_for(format: Format) -> u32 {
    let encodes_itself =
        matches!(format, Format::R8G8B8A8_SRGB | Format::B8G8R8A8_SRGB | Format::A8B8G8R8_SRGB_PACK32);
    if is_float(format) || encodes_itself { OUTPUT_LINEAR } else { OUTPUT_SRGB }
}

pub fn is_float(format: Format) -> bool {
    matches!(
        format,
        Format::R16G16B16A16_SFLOAT | Format::R32G32B32A32_SFLOAT | Format::B10G11R11_UFLOAT_PACK32
    )
}
