//! Rays, real-time indirect light and the reference path tracer, on each back end that the device has.

mod real_time;
mod reference;
mod tracing;

#[allow(missing_docs, unused, clippy::all)]
mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use lavis::{
    glam::Vec3,
    scene::{Material, Scene},
};
use lavis_tests::{Studio, matte};

/// Runs `test` with the software BVH, and again with ray queries if the device has them.
fn on_each_back_end(size: [u32; 2], mut test: impl FnMut(&mut Studio)) {
    let mut studio = Studio::new(Scene::new(), size);
    let has_ray_query = studio.device.0.capabilities().ray_query.is_available();
    for ray_query in [false].into_iter().chain(has_ray_query.then_some(true)) {
        println!("ray_query: {ray_query}");
        studio.set_switches(|it| it.ray_query = Some(ray_query));
        studio.host.renderer_mut().set_scene(Scene::new()).unwrap();
        test(&mut studio);
    }
}

/// A purely diffuse material.
fn lambert(albedo: f32) -> Material {
    matte(Vec3::splat(albedo))
}
