//! Debug previews: draws any of the render graph's images, whatever its format, as a visible picture.

use lavis::{
    ash::vk::Format,
    graph::{Graph, Image, ImageDesc, Load, Written},
};

use crate::shaders::{
    PREVIEW_AS_STORED, PREVIEW_LINEAR, PREVIEW_RADIANCE, PREVIEW_STRETCHED, preview_2d, preview_3d,
    preview_uint,
};

/// A preview, in sRGB, of the first level and layer that were written.
pub fn draw(graph: &mut Graph, written: &Written, size: [u32; 2]) -> Image {
    let target = graph.image("likeness", ImageDesc::new(Format::R8G8B8A8_SRGB, size));
    // Vulkan's names say how a format is read, and ash has no other table of them.
    let format = format!("{:?}", written.desc.format);
    let (source, is_grey) = (written.image.first(), !format.contains('G'));
    let curve = match format.rsplit('_').find(|word| !word.starts_with("PACK")) {
        Some("SRGB") => PREVIEW_LINEAR,
        Some("UINT") => PREVIEW_AS_STORED,
        Some("UNORM") if !format.starts_with('D') => PREVIEW_AS_STORED,
        _ if format.contains('B') => PREVIEW_RADIANCE,
        _ => PREVIEW_STRETCHED,
    };
    let pass = if format.ends_with("UINT") {
        graph.raster("peek", preview_uint::Bindings { source, curve, is_grey: 0 })
    } else if written.desc.extent[2] > 1 {
        graph.raster("peek", preview_3d::Bindings { source, curve, is_grey: is_grey.into() })
    } else {
        graph.raster("peek", preview_2d::Bindings { source, curve, is_grey: is_grey.into() })
    };
    pass.color(target, Load::Discard).fullscreen();
    target
}

/// Stretches a preview over an sRGB target.
pub fn fill(graph: &mut Graph, source: Image, target: Image) {
    let bindings = preview_2d::Bindings { source, curve: PREVIEW_LINEAR, is_grey: 0 };
    graph.raster("show image", bindings).color(target, Load::Discard).fullscreen();
}

/// Makes a target black.
pub fn blank(graph: &mut Graph, target: Image) {
    let black = graph.blank(lavis::shaders::Shape::Flat);
    fill(graph, black, target);
}
