//! Blurred mip levels, which rough mirrors and rough glass read.

use lavis_shaders::downsample_mip::Bindings;

use crate::graph::{Graph, Image, Load};

/// Fills each level of `image` after the first from the one before it, in passes called `name`.
pub fn fill_mip_chain(graph: &mut Graph, name: &'static str, image: Image) {
    for level in 1..image.mip_count() {
        let bindings = Bindings { finer: image.mip(level - 1) };
        graph.raster(name, bindings).color(image.mip(level), Load::Discard).fullscreen();
    }
}
