//! The light that comes from all round: a picture, the built-in sky, or uniform radiance.

mod atmosphere;
mod prefilter;
mod sky;

use glam::{Quat, Vec2, Vec3};
use lavis_shaders::{self as shaders, EnvironmentSummary, Lighting, Shape};

pub use prefilter::albedo_table;

use super::{RADIANCE_FORMAT, World, view::View};
use crate::{
    graph::{Blend, Buffer, Depth, Graph, Image, ImageDesc, Load},
    scene::Light,
    settings::{self, EnvironmentSource},
};
use sky::Sky;

/// What `ibl.glsl` reads.
#[derive(Clone, Copy)]
pub struct Environment {
    pub uniform: Buffer,
    pub summary: Buffer,
    pub atlas: Image,
    pub panorama: Image,
    pub is_uniform: bool,
    pub albedo_table: Image,
}

pub fn environment(graph: &mut Graph, world: World) -> Environment {
    let env = &world.settings.env;
    let (panorama, source) = match &env.source {
        EnvironmentSource::Uniform(radiance) => return uniform(graph, env, Vec3::from(*radiance)),
        EnvironmentSource::Sky => (sky_panorama(graph, env), Err(env.sun_elevation.to_bits())),
        EnvironmentSource::Picture(picture) => match world.picture(graph, picture) {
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
    let (atlas, summary) =
        prefilter::prefiltered(graph, panorama, env.source == EnvironmentSource::Sky, source);
    let (uniform, albedo_table) = (scaled(graph, env, Vec3::ONE), albedo_table(graph, false));
    Environment { uniform, summary, atlas, panorama, is_uniform: false, albedo_table }
}

fn uniform(graph: &mut Graph, env: &settings::Environment, radiance: Vec3) -> Environment {
    let summary = EnvironmentSummary { mean: Vec3::ONE, to_brightest: Vec3::Y, ..Default::default() };
    let (summary, blank) = (graph.uniform("environment summary", &summary), graph.blank(Shape::Flat));
    let (uniform, albedo_table) = (scaled(graph, env, radiance), albedo_table(graph, false));
    Environment { uniform, summary, atlas: blank, panorama: blank, is_uniform: true, albedo_table }
}

fn scaled(graph: &mut Graph, env: &settings::Environment, color: Vec3) -> Buffer {
    let (scale, turn) = (color * env.intensity, Vec2::from_angle(turn(env)));
    graph.uniform("environment", &shaders::Environment { scale, turn, ..Default::default() })
}

/// About Y, in radians. The sky is made with its sun toward +Z, so a new bearing costs nothing.
fn turn(env: &settings::Environment) -> f32 {
    (env.rotation + if env.source == EnvironmentSource::Sky { env.sun_azimuth } else { 0.0 }).to_radians()
}

fn sky_panorama(graph: &mut Graph, env: &settings::Environment) -> Image {
    let desc = ImageDesc::new(RADIANCE_FORMAT, sky::PANORAMA_SIZE);
    let panorama = graph.kept_image("sky", desc, env.sun_elevation.to_bits());
    if panorama.is_stale {
        graph.write_image("upload sky", &Sky::new(env.sun_elevation).panorama(), panorama.handle);
    }
    panorama.handle
}

/// The sky's own sun, or at night its moon, which shines only on a scene that has no light.
pub fn sky_sun(world: World) -> Option<Light> {
    let (env, lights) = (&world.settings.env, &world.gpu_scene.lights);
    let shines = env.source == EnvironmentSource::Sky && lights.sun.is_none() && lights.lamps.is_empty();
    shines.then(|| {
        let luminary = Sky::new(env.sun_elevation).luminary();
        let direction = Quat::from_rotation_y(turn(env)) * luminary.direction;
        Light::directional(-direction, luminary.illuminance(), env.intensity)
    })
}

/// Fills the pixels of `lit` that hold no surface.
pub fn draw_background(
    graph: &mut Graph,
    world: World,
    view: &View,
    lighting: Lighting,
    depth: Image,
    lit: Image,
) {
    let env = &world.settings.env;
    let sky = Sky::new(env.sun_elevation);
    let of_sky = if env.source == EnvironmentSource::Sky { env.intensity } else { 0.0 };
    // A scene's own sun stands somewhere else, and two would be one too many.
    let of_disc = if world.gpu_scene.lights.sun.is_none() { of_sky } else { 0.0 };
    let starlight = sky.starlight() * of_sky;
    let bindings = shaders::sky::Bindings {
        lighting,
        view: view.uniform,
        to_disc: Quat::from_rotation_y(turn(env)) * sky.luminary().direction,
        disc_radiance: sky.luminary().disc_radiance() * of_disc,
        starlight,
        has_stars: starlight > 0.0,
    };
    graph
        .raster("sky", bindings)
        .color(lit, Load::Keep(Blend::Replace))
        .depth(depth, Depth::Equal)
        .fullscreen();
}
