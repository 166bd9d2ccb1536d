//! The downsample and upsample chain that bloom, glow and lens flare share. Their light ends in one small image,
//! which tone mapping composites.

use glam::{UVec2, Vec2};
use lavis_shaders::{self as shaders, BloomComposite};
use smallvec::smallvec;

use crate::{
    graph::{Blend, Buffer, Graph, Image, ImageDesc, Load},
    passes::common::{Few, RADIANCE_FORMAT},
};

/// How a halo's light is divided among blurs that each are half as wide as the last.
/// Equal weights would fall off as 1/r², and these fall a little faster, as glare in an eye does.
const OCTAVES: [f32; 6] = [0.08, 0.11, 0.15, 0.19, 0.23, 0.24];

/// Scattered light.
#[derive(Clone, Copy)]
pub struct BloomLayer {
    pub image: Image,
    /// A threshold and a limit. `fraction` of the light between them has left its pixel for `image`.
    pub cut: Vec2,
    pub fraction: f32,
}

/// The low-resolution grid on which an image's bloom is computed.
#[derive(Clone, Copy)]
pub struct BloomGrid {
    pub size: [u32; 2],
    /// Thresholds apply to radiance as it will be exposed.
    pub metered: Buffer,
}

/// How many of an image's pixels lie along one texel of its grid.
fn stride([_, height]: [u32; 2]) -> u32 {
    if height < 540 { 2 } else { 4 }
}

impl BloomGrid {
    /// The screen's height, in texels.
    pub fn height(self) -> f32 {
        self.size[1] as f32 / stride(self.size) as f32
    }

    pub fn desc(self) -> ImageDesc {
        ImageDesc::new(RADIANCE_FORMAT, self.size.map(|side| side.div_ceil(stride(self.size))))
    }

    /// The part of `radiance` between a threshold and a limit, on this grid.
    pub fn threshold(self, graph: &mut Graph, name: &'static str, radiance: Image, cut: Vec2) -> Image {
        let bright = graph.image(name, self.desc());
        let bindings = shaders::bloom_threshold::Bindings {
            radiance,
            cut,
            metered: self.metered,
            stride: stride(self.size),
        };
        graph.raster(name, bindings).color(bright, Load::Discard).fullscreen();
        bright
    }

    /// Spreads each texel into a halo that holds `gain` times its light. `radius` is a fraction of the screen's height.
    pub fn spread(
        self,
        graph: &mut Graph,
        name: &'static str,
        light: Image,
        radius: f32,
        gain: f32,
    ) -> Image {
        let weights = level_weights(radius * self.height());
        let mut levels: Few<_> = smallvec![light];
        while levels.len() < weights.len() {
            levels.push(downsample(graph, name, levels[levels.len() - 1]));
        }
        let sum =
            levels.into_iter().zip(weights).rev().fold(None, |coarser: Option<Image>, (level, fraction)| {
                let sum = graph.image_like(name, level);
                let bindings = shaders::bloom_upsample::Bindings {
                    level,
                    weight: fraction * gain,
                    has_coarser: coarser.is_some(),
                    coarser: coarser.unwrap_or(level),
                };
                graph.raster(name, bindings).color(sum, Load::Discard).fullscreen();
                Some(sum)
            });
        sum.unwrap_or(light)
    }
}

/// One step down a pyramid.
pub fn downsample(graph: &mut Graph, name: &'static str, finer: Image) -> Image {
    let half = graph.image(name, ImageDesc::new(RADIANCE_FORMAT, finer.size().map(|side| side.div_ceil(2))));
    graph.raster(name, shaders::bloom_downsample::Bindings { finer }).color(half, Load::Discard).fullscreen();
    half
}

/// Adds light that is not subtracted from the scene color.
pub fn add(graph: &mut Graph, layer: Option<BloomLayer>, light: Image) -> BloomLayer {
    let Some(layer) = layer else { return BloomLayer { image: light, cut: Vec2::ZERO, fraction: 0.0 } };
    let pass = graph.raster("veil", shaders::add_light::Bindings { light });
    pass.color(layer.image, Load::Keep(Blend::Add)).fullscreen();
    layer
}

/// What the tone map binds to lay scattered light, or none, over `radiance`.
pub fn bind(graph: &mut Graph, layer: Option<BloomLayer>, radiance: Image) -> (Image, Buffer) {
    let BloomLayer { image, cut, fraction } =
        layer.unwrap_or(BloomLayer { image: radiance, cut: Vec2::ZERO, fraction: 0.0 });
    let scale = (UVec2::from(image.size()) * stride(radiance.size())).as_vec2().recip();
    (image, graph.uniform("veiling", &BloomComposite { scale, cut, fraction, ..Default::default() }))
}

/// Each level's weight of a halo `radius` texels wide. A blur between two levels' widths is shared by them,
/// so the halo has one shape at every resolution.
fn level_weights(radius: f32) -> Few<f32> {
    let widest = radius.log2().clamp(0.0, 12.0);
    let fraction = |level: f32| {
        let nearness = |octave: u8| 1.0 - ((widest - f32::from(octave)).max(0.0) - level).abs();
        (0..).zip(OCTAVES).map(|(octave, fraction)| fraction * nearness(octave).max(0.0)).sum()
    };
    (0..=widest.ceil() as u8).map(|level| fraction(level.into())).collect()
}
