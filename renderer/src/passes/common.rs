//! Small things that all stages use.

use std::ops::Range;

use ash::vk;

use crate::graph::{Graph, Image, ImageDesc, Load, RasterPass, Variant};

/// Linear radiance times exposure, premultiplied by the coverage in alpha.
pub const RADIANCE_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;

/// A list that is usually short enough to need no allocation.
pub type Few<T> = smallvec::SmallVec<[T; 8]>;

/// A view's radiance so far, with the depth of what it shows.
#[derive(Clone, Copy)]
pub struct SceneColor {
    pub color: Image,
    pub depth: Image,
}

pub fn radiance_image(graph: &mut Graph, name: &'static str, size: [u32; 2]) -> Image {
    graph.image(name, ImageDesc::new(RADIANCE_FORMAT, size))
}

/// A new image called `name`, which the pass `pass` fills with what `image` holds now.
pub fn copy_of(graph: &mut Graph, pass: &'static str, name: &'static str, image: Image) -> Image {
    let copy = graph.image_like(name, image);
    graph.copy_image(pass, image, copy);
    copy
}

/// Adds a full-screen pass that overwrites all of `targets`.
pub fn fill(pass: RasterPass, targets: impl IntoIterator<Item = Image>) {
    targets.into_iter().fold(pass, |pass, target| pass.color(target, Load::Discard)).fullscreen();
}

/// Adds a pass of one draw with no vertex buffer: its shader pulls or computes the vertices.
pub fn draw_procedural(pass: RasterPass, vertices: Range<u32>, instances: Range<u32>) {
    pass.will_bind([Variant::default()]).record(move |recorder| {
        recorder.bind_pipeline(&Variant::default())?;
        recorder.draw(vertices, instances);
        Ok(())
    });
}

pub fn rect([x, y]: [u32; 2], [width, height]: [u32; 2]) -> vk::Rect2D {
    vk::Rect2D { offset: vk::Offset2D { x: x as i32, y: y as i32 }, extent: vk::Extent2D { width, height } }
}
