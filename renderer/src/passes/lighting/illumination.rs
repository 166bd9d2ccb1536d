//! The stage outputs that shading a surface takes.

use lavis_shaders::{Ibl, IndirectLight, Lights, ShadingModels, ShadowMaps, Shape};

use crate::graph::Graph;

/// All light in one view. A shader's `Bindings` has a field of the same name for each part that it reads.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Illumination {
    /// The sun and the lamps.
    pub lights: Lights,
    /// Their shadow maps.
    pub shadows: ShadowMaps,
    /// The environment.
    pub ibl: Ibl,
    /// Traced light and SSAO, which correct the IBL.
    pub indirect: IndirectLight,
    /// PBR and toon shading.
    pub models: ShadingModels,
}

/// Indirect light from IBL alone. The buffer that it does not read is the lamps', so that the two can share a binding.
pub fn ibl_only(graph: &mut Graph, lights: Lights) -> IndirectLight {
    let blank = graph.blank(Shape::Flat);
    IndirectLight {
        flags: 0,
        ssao_image: blank,
        diffuse_image: blank,
        specular_image: blank,
        light_volume: graph.blank(Shape::Volume),
        light_volume_range: lights.lamps,
    }
}
