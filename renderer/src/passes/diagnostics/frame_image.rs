//! A small picture of each frame, for Tracy's timeline.

use ash::vk::Format;
use glam::UVec2;
use lavis_shaders::frame_image::Bindings;

use crate::{
    graph::{Buffer, Graph, Image, ImageDesc, Load},
    profile::Tracy,
};

/// Tracy takes at most 256 KB, with sides that are multiples of four.
const LONGEST_SIDE: u32 = 240;

pub fn send_frame_image(graph: &mut Graph, radiance: Image, metered: Buffer) {
    if !Tracy::is_connected() {
        return;
    }
    let whole = UVec2::from(radiance.size());
    let size = ((whole * LONGEST_SIDE / whole.max_element()).min(whole) / 4).max(UVec2::ONE) * 4;
    let image = graph.image("frame image", ImageDesc::new(Format::R8G8B8A8_UNORM, size.into()));
    graph
        .raster("frame image", Bindings { radiance, metered, size: size.as_vec2() })
        .color(image, Load::Discard)
        .fullscreen();
    let send = Tracy::image_sender(size.into());
    let on_host = graph.readback("frame image", size.element_product() as usize, |words, _, _| {
        send(bytemuck::cast_slice(words))
    });
    graph.read_image("read frame image", image, on_host);
}
