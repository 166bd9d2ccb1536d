//! After upsampling, what later passes read beside the color must have its size too. Unread ones are culled.

use lavis_shaders::{GBuffer, Velocity, enlarge, enlarge_depth, enlarge_surfaces};

use crate::graph::{Depth, Graph, Image, ImageDesc, Load};

pub fn enlarge_gbuffer(graph: &mut Graph, small: GBuffer, size: [u32; 2]) -> GBuffer {
    let [depth, surfaces] = [("enlarged depth", small.depth), ("enlarged surfaces", small.surfaces)]
        .map(|(name, image)| graph.image(name, ImageDesc::new(graph.format(image), size)));
    graph
        .raster("enlarge depth", enlarge_depth::Bindings { small: small.depth })
        .depth(depth, Depth::Clear)
        .fullscreen();
    let bindings = enlarge_surfaces::Bindings { small: small.surfaces };
    graph.raster("enlarge surfaces", bindings).color(surfaces, Load::Discard).fullscreen();
    GBuffer { depth, surfaces }
}

pub fn enlarge_velocity(graph: &mut Graph, small: Velocity, size: [u32; 2]) -> Velocity {
    match small.has_object_velocity {
        true => Velocity {
            object_velocity: enlarged(graph, "enlarge motion", small.object_velocity, size),
            ..small
        },
        false => small,
    }
}

/// By the nearest texel. An image that has the size already is returned as it is.
pub fn enlarged(graph: &mut Graph, name: &'static str, small: Image, size: [u32; 2]) -> Image {
    if small.size() == size {
        return small;
    }
    let large = graph.image(name, ImageDesc::new(graph.format(small), size));
    graph.raster(name, enlarge::Bindings { small }).color(large, Load::Discard).fullscreen();
    large
}
