//! Fills the pixels that hold no surface.

use ash::vk;
use glam::{Quat, Vec3, Vec4};
use lavis_shaders::{self as shaders, Ibl};

use super::{ibl::rotation, sky::Sky};
use crate::{
    graph::{Blend, Depth, Graph, Image, ImageDesc, Load, RasterPass},
    passes::{
        common::{SceneColor, radiance_image},
        view::View,
    },
    settings::{Background, Environment, EnvironmentSource},
};

/// What to store there, unless it is the environment.
pub fn flat_color(background: Background, exposure: f32) -> Option<Vec4> {
    match background {
        Background::Env => None,
        Background::Transparent => Some(Vec4::ZERO),
        Background::Color(radiance) => Some((Vec3::from(radiance) * exposure).extend(1.0)),
    }
}

pub fn draw_flat(graph: &mut Graph, color: Vec4, target: SceneColor) {
    fill(graph.raster("background", shaders::background::Bindings { color }), target);
}

/// The built-in sky shows the disc of its sun or moon only if it `has_disc`.
pub fn draw_environment(
    graph: &mut Graph,
    view: &View,
    ibl: Ibl,
    env: &Environment,
    has_disc: bool,
    target: SceneColor,
) {
    let sky = Sky::new(env.sun_elevation);
    let intensity = if env.source == EnvironmentSource::Sky { env.intensity } else { 0.0 };
    let starlight = sky.starlight() * intensity;
    let bindings = shaders::sky::Bindings {
        ibl,
        view: view.uniform,
        to_disc: Quat::from_rotation_y(rotation(env)) * sky.luminary().direction,
        disc_radiance: sky.luminary().disc_radiance() * if has_disc { intensity } else { 0.0 },
        starlight,
        has_stars: starlight > 0.0,
    };
    fill(graph.raster("sky", bindings), target);
}

/// The background over a whole new image, for a picture whose edges are laid over it.
pub fn everywhere(
    graph: &mut Graph,
    size: [u32; 2],
    flat: Option<Vec4>,
    draw_environment: impl FnOnce(&mut Graph, SceneColor),
) -> Image {
    let color = radiance_image(graph, "light", size);
    graph.clear_image("background", color, flat.unwrap_or_default().into());
    if flat.is_none() {
        let depth = graph.image("far depth", ImageDesc::new(vk::Format::D16_UNORM, size));
        graph.clear_image("clear far depth", depth, [0.0; 4]);
        draw_environment(graph, SceneColor { color, depth });
    }
    color
}

fn fill(pass: RasterPass, SceneColor { color, depth }: SceneColor) {
    pass.color(color, Load::Keep(Blend::Replace)).depth(depth, Depth::Equal).fullscreen();
}
