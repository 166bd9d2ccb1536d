//! The light loop's inputs: the sun and the lamps.

use lavis_shaders::{self as shaders, Lights};

use super::light_clusters::cluster_lamps;
use crate::{
    graph::Graph,
    passes::{
        frame_scene::FrameScene,
        shadows::{cascades::light_axes, sun::SunShadows},
        view::View,
    },
    scene::Light,
};

pub fn view_lights(
    graph: &mut Graph,
    scene: &FrameScene,
    view: &View,
    sun: Option<Light>,
    shadows: Option<&SunShadows>,
) -> Lights {
    let clusters = cluster_lamps(graph, scene, view);
    let uniform = sun.map(|sun| shaders::Sun {
        to_light: light_axes(sun.direction).z_axis,
        illuminance: sun.color * sun.intensity,
        layers: sun.layers,
        ..shadows.map(|shadows| shadows.layout(view)).unwrap_or_default()
    });
    Lights {
        sun: graph.uniform("sun", &uniform.unwrap_or_default()),
        has_sun: sun.is_some(),
        lamps: scene.buffers.lamps,
        has_lamps: !scene.gpu.lights.lamps.is_empty(),
        has_aimed_lamps: scene.gpu.lights.has_aimed_lamps,
        has_light_layers: scene.gpu.lights.has_layers,
        clustering: clusters.grid,
        clusters: clusters.cells.unwrap_or(clusters.grid),
        is_clustered: clusters.cells.is_some(),
    }
}
