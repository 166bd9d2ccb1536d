//! The light that bloom, glow and flare lay over the picture: one small image, which the tone map reads once.

use glam::{UVec2, Vec2};
use lavis_shaders::{self as shaders, BloomComposite};
use smallvec::smallvec;

use super::{Few, RADIANCE_FORMAT};
use crate::graph::{Blend, Buffer, Graph, Image, ImageDesc, Load};

/// How a halo's light is shared among blurs that each are half as wide as the last.
/// Equal shares would fall off as 1/r², and these fall a little faster, as glare in an eye does.
const OCTAVES: [f32; 6] = [0.08, 0.11, 0.15, 0.19, 0.23, 0.24];

/// Scattered light.
#[derive(Clone, Copy)]
pub struct Veil {
    pub image: Image,
    /// This `share` of the part of each pixel that `cut` keeps has left it for the veil.
    pub cut: Vec2,
    pub share: f32,
}

/// A picture, as the small images that hold its scattered light see it.
#[derive(Clone, Copy)]
pub struct Grid {
    pub size: [u32; 2],
    /// Thresholds apply to radiance as it will be exposed.
    pub metered: Buffer,
}

/// How many of a picture's pixels lie along one texel of its grid.
fn stride([_, height]: [u32; 2]) -> u32 {
    if height < 540 { 2 } else { 4 }
}

impl Grid {
    /// The picture's height, in texels.
    pub fn height(self) -> f32 {
        self.size[1] as f32 / stride(self.size) as f32
    }

    pub fn desc(self) -> ImageDesc {
        ImageDesc::new(RADIANCE_FORMAT, self.size.map(|side| side.div_ceil(stride(self.size))))
    }

    /// The part of `radiance` between a threshold and a limit, on this grid.
    pub fn bright_part(self, graph: &mut Graph, name: &'static str, radiance: Image, cut: Vec2) -> Image {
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

    /// Spreads each texel into a halo that holds `gain` times its light. `radius` is a share of the picture's height.
    pub fn spread(
        self,
        graph: &mut Graph,
        name: &'static str,
        light: Image,
        radius: f32,
        gain: f32,
    ) -> Image {
        let shares = level_shares(radius * self.height());
        let mut levels: Few<_> = smallvec![light];
        while levels.len() < shares.len() {
            levels.push(halved(graph, name, levels[levels.len() - 1]));
        }
        let sum =
            levels.into_iter().zip(shares).rev().fold(None, |coarser: Option<Image>, (level, share)| {
                let sum = graph.image_like(name, level);
                let bindings = shaders::bloom_upsample::Bindings {
                    level,
                    share: share * gain,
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
pub fn halved(graph: &mut Graph, name: &'static str, finer: Image) -> Image {
    let half = graph.image(name, ImageDesc::new(RADIANCE_FORMAT, finer.size().map(|side| side.div_ceil(2))));
    graph.raster(name, shaders::bloom_downsample::Bindings { finer }).color(half, Load::Discard).fullscreen();
    half
}

/// Adds light that no pixel has lost.
pub fn add(graph: &mut Graph, veil: Option<Veil>, light: Image) -> Veil {
    let Some(veil) = veil else { return Veil { image: light, cut: Vec2::ZERO, share: 0.0 } };
    let pass = graph.raster("veil", shaders::add_light::Bindings { light });
    pass.color(veil.image, Load::Keep(Blend::Add)).fullscreen();
    veil
}

/// What the tone map binds to lay a veil, or none, over `radiance`.
pub fn bind(graph: &mut Graph, veil: Option<Veil>, radiance: Image) -> (Image, Buffer) {
    let Veil { image, cut, share } = veil.unwrap_or(Veil { image: radiance, cut: Vec2::ZERO, share: 0.0 });
    let scale = (UVec2::from(image.size()) * stride(radiance.size())).as_vec2().recip();
    (image, graph.uniform("veiling", &BloomComposite { scale, cut, share, ..Default::default() }))
}

/// Each level's share of a halo `radius` texels wide. A blur between two levels' widths is shared by them,
/// so the halo has one shape at every resolution.
fn level_shares(radius: f32) -> Few<f32> {
    let widest = radius.log2().clamp(0.0, 12.0);
    let share = |level: f32| {
        let nearness = |octave: u8| 1.0 - ((widest - f32::from(octave)).max(0.0) - level).abs();
        (0..).zip(OCTAVES).map(|(octave, share)| share * nearness(octave).max(0.0)).sum()
    };
    (0..=widest.ceil() as u8).map(|level| share(level.into())).collect()
}
