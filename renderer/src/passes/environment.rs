//! The light that comes from all round.

use glam::Vec3;
use lavis_shaders as shaders;

use super::World;
use crate::{
    graph::{Buffer, Graph},
    scene::Light,
    settings::EnvironmentSource,
};

const ZENITH: Vec3 = Vec3::new(0.16, 0.33, 0.72);
const HORIZON: Vec3 = Vec3::new(0.68, 0.76, 0.84);
const GROUND: Vec3 = Vec3::new(0.27, 0.26, 0.25);
const SUNLIGHT: Vec3 = Vec3::new(2.5, 2.25, 1.85);

pub fn environment(graph: &mut Graph, world: World) -> Buffer {
    let env = &world.settings.env;
    let [zenith, horizon, ground] = match env.source {
        EnvironmentSource::Sky => [ZENITH, HORIZON, GROUND],
        EnvironmentSource::Uniform(radiance) => [radiance.into(); 3],
    }
    .map(|radiance| radiance * env.intensity);
    graph.uniform("environment", &shaders::Environment { zenith, horizon, ground, ..Default::default() })
}

/// The sky's own sun, which shines only on a scene that has no light.
pub fn sky_sun(world: World) -> Option<Light> {
    let (env, lights) = (&world.settings.env, &world.resident.lights);
    let (elevation, azimuth) = (env.sun_elevation.to_radians(), env.sun_azimuth.to_radians());
    let to_sun = Vec3::new(azimuth.sin() * elevation.cos(), elevation.sin(), azimuth.cos() * elevation.cos());
    let shines = env.source == EnvironmentSource::Sky && lights.sun.is_none() && lights.lamps.is_empty();
    shines.then(|| Light::directional(-to_sun, SUNLIGHT, env.intensity))
}
