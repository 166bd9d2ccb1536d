//! Draws any of the graph's images so that an eye can read it.

use lavis::{
    ash::vk::Format,
    graph::{Graph, Image, ImageDesc, Load, Written},
};

use crate::shaders::{
    PEEK_AS_STORED, PEEK_LINEAR, PEEK_RADIANCE, PEEK_STRETCHED, peek_flat, peek_volume, peek_words,
};

/// A likeness, in sRGB, of the first level and layer that were written.
pub fn likeness(graph: &mut Graph, written: &Written, size: [u32; 2]) -> Image {
    let target = graph.image("likeness", ImageDesc::new(Format::R8G8B8A8_SRGB, size));
    // Vulkan's names say how a format is read, and ash has no other table of them.
    let format = format!("{:?}", written.desc.format);
    let (source, is_grey) = (written.image.first(), !format.contains('G'));
    let curve = match format.rsplit('_').find(|word| !word.starts_with("PACK")) {
        Some("SRGB") => PEEK_LINEAR,
        Some("UINT") => PEEK_AS_STORED,
        Some("UNORM") if !format.starts_with('D') => PEEK_AS_STORED,
        _ if format.contains('B') => PEEK_RADIANCE,
        _ => PEEK_STRETCHED,
    };
    let pass = if format.ends_with("UINT") {
        graph.raster("peek", peek_words::Bindings { source, curve, is_grey: 0 })
    } else if written.desc.extent[2] > 1 {
        graph.raster("peek", peek_volume::Bindings { source, curve, is_grey: is_grey.into() })
    } else {
        graph.raster("peek", peek_flat::Bindings { source, curve, is_grey: is_grey.into() })
    };
    pass.color(target, Load::Discard).fullscreen();
    target
}

/// Stretches a likeness over an sRGB target.
pub fn fill(graph: &mut Graph, source: Image, target: Image) {
    let bindings = peek_flat::Bindings { source, curve: PEEK_LINEAR, is_grey: 0 };
    graph.raster("show image", bindings).color(target, Load::Discard).fullscreen();
}
