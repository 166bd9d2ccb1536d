//! Image-based lighting (IBL) from the environment: a texture, the built-in sky, or uniform radiance.

use glam::{Quat, Vec2, Vec3};
use lavis_shaders::{self as shaders, EnvironmentSummary, Ibl, Shape};

use super::{
    prefilter::{dfg_lut, prefiltered},
    sky::{self, Sky},
};
use crate::{
    graph::{Buffer, Graph, Image, ImageDesc},
    passes::{common::RADIANCE_FORMAT, frame_scene::FrameScene},
    scene::{Light, Scene, Texture, panorama_sun::PanoramaSun},
    settings::{Environment, EnvironmentSource},
};

/// The prefiltered light leaves out `sun`, the panorama's own, since a directional light stands for it.
pub fn ibl(graph: &mut Graph, scene: &FrameScene, env: &Environment, sun: Option<PanoramaSun>) -> Ibl {
    let (panorama, source) = match &env.source {
        EnvironmentSource::Uniform(radiance) => return uniform(graph, env, Vec3::from(*radiance)),
        EnvironmentSource::Sky => (sky_panorama(graph, env), Err(env.sun_elevation.to_bits())),
        EnvironmentSource::Picture(picture) => match scene.picture(graph, picture) {
            Some((image, _)) if graph.format(image) != RADIANCE_FORMAT => {
                let cause =
                    format!("the environment {:?} holds no radiance; give an .hdr or .exr file", picture.0);
                graph.fail(crate::Error::Misuse(cause));
                return uniform(graph, env, Vec3::ZERO);
            }
            Some((image, id)) => (image, Ok(id)),
            None => return uniform(graph, env, Vec3::ZERO),
        },
    };
    let (atlas, summary) = prefiltered(graph, panorama, env.source == EnvironmentSource::Sky, sun, source);
    Ibl {
        environment: scaled(graph, env, Vec3::splat(picture(scene.source, env).map_or(1.0, |it| it.scale))),
        environment_summary: summary,
        environment_atlas: atlas,
        environment_panorama: panorama,
        is_environment_uniform: false,
        dfg_lut: dfg_lut(graph, false),
    }
}

fn uniform(graph: &mut Graph, env: &Environment, radiance: Vec3) -> Ibl {
    let summary = EnvironmentSummary { mean: Vec3::ONE, to_brightest: Vec3::Y, ..Default::default() };
    let (summary, blank) = (graph.uniform("environment summary", &summary), graph.blank(Shape::Flat));
    Ibl {
        environment: scaled(graph, env, radiance),
        environment_summary: summary,
        environment_atlas: blank,
        environment_panorama: blank,
        is_environment_uniform: true,
        dfg_lut: dfg_lut(graph, false),
    }
}

fn scaled(graph: &mut Graph, env: &Environment, color: Vec3) -> Buffer {
    let (scale, turn) = (color * env.intensity, Vec2::from_angle(rotation(env)));
    graph.uniform("environment", &shaders::Environment { scale, turn, ..Default::default() })
}

/// About Y, in radians. The sky is made with its sun toward +Z, so a new bearing costs nothing.
pub fn rotation(env: &Environment) -> f32 {
    (env.rotation + if env.source == EnvironmentSource::Sky { env.sun_azimuth } else { 0.0 }).to_radians()
}

fn sky_panorama(graph: &mut Graph, env: &Environment) -> Image {
    let desc = ImageDesc::new(RADIANCE_FORMAT, sky::PANORAMA_SIZE);
    let panorama = graph.kept_image("sky", desc, env.sun_elevation.to_bits());
    if panorama.is_stale {
        let texels = graph.workers().install(|| Sky::new(env.sun_elevation).panorama());
        graph.write_image("upload sky", &texels, panorama.handle);
    }
    panorama.handle
}

/// The sun in the environment's picture, if it has one.
pub fn panorama_sun(scene: &Scene, env: &Environment) -> Option<PanoramaSun> {
    let Texture { sun, scale, .. } = picture(scene, env)?;
    sun.map(|sun| PanoramaSun { illuminance: sun.illuminance * scale, ..sun })
}

fn picture<'s>(scene: &'s Scene, env: &Environment) -> Option<&'s Texture> {
    let EnvironmentSource::Picture(picture) = &env.source else { return None };
    Some(&scene.textures[*scene.pictures.get(&picture.0)?])
}

pub fn panorama_light(sun: PanoramaSun, env: &Environment) -> Light {
    Light::directional(Quat::from_rotation_y(rotation(env)) * -sun.direction, sun.illuminance, env.intensity)
}

/// The built-in sky's sun, or at night its moon.
pub fn sky_light(env: &Environment) -> Light {
    let luminary = Sky::new(env.sun_elevation).luminary();
    let direction = Quat::from_rotation_y(rotation(env)) * luminary.direction;
    Light::directional(-direction, luminary.illuminance(), env.intensity)
}
