//! Screen-space lens flare. It comes from the image, so it fades as its source is occluded.

use glam::{Vec2, Vec3};
use lavis_shaders as shaders;

use super::bloom_chain::{BloomGrid, downsample};
use crate::{
    graph::{Graph, Image, Load},
    settings::LensFlare,
};

/// The radius of a ghost that is not magnified, as a fraction of the screen's height.
const IRIS: f32 = 0.08;
/// The iris is drawn from the first level at which its radius is fewer texels than this.
const IRIS_TEXELS: f32 = 8.0;
/// Each of the streak's passes steps this many times as far as the last.
const STREAK_STEP: f32 = 4.0;

/// The flare's light, on bloom's grid.
pub fn lens_flare(graph: &mut Graph, grid: BloomGrid, radiance: Image, flare: &LensFlare) -> Image {
    let bright = grid.threshold(graph, "flare source", radiance, Vec2::new(flare.threshold, flare.limit));
    let texels = grid.height();
    let iris = iris(graph, bright, IRIS * texels);
    let ring = graph.image_like("flare ring", iris);
    graph
        .raster("flare ring", shaders::flare_ring::Bindings { iris })
        .color(ring, Load::Discard)
        .fullscreen();
    let bindings = shaders::flare::Bindings {
        iris,
        ring,
        streak: streak(graph, bright, flare.streak_length * texels),
        weights: Vec3::new(flare.ghosts, flare.halo, flare.streak),
    };
    let light = graph.image("flare", grid.desc());
    graph.raster("flare", bindings).color(light, Load::Discard).fullscreen();
    light
}

fn iris(graph: &mut Graph, bright: Image, radius: f32) -> Image {
    if radius >= IRIS_TEXELS {
        let half = downsample(graph, "flare iris", bright);
        return iris(graph, half, radius / 2.0);
    }
    let iris = graph.image_like("flare iris", bright);
    graph
        .raster("flare iris", shaders::flare_iris::Bindings { bright, radius })
        .color(iris, Load::Discard)
        .fullscreen();
    iris
}

fn streak(graph: &mut Graph, bright: Image, fading: f32) -> Image {
    let spacings = std::iter::successors(Some(1.0), |spacing| Some(spacing * STREAK_STEP));
    spacings.take_while(|spacing| *spacing < STREAK_STEP * fading).fold(bright, |bright, spacing| {
        let streak = graph.image_like("flare streak", bright);
        let bindings = shaders::flare_streak::Bindings { bright, spacing, fading };
        graph.raster("flare streak", bindings).color(streak, Load::Discard).fullscreen();
        streak
    })
}
