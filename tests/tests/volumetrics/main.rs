//! Volumetric fog, heat haze and particles.

mod fog;
mod heat;
mod particles;

use lavis::{
    glam::Vec3,
    scene::{Material, Scene, shapes},
};
use lavis_tests::{at, place};

/// A wall whose face lies in z = 0.
fn wall(color: Vec3) -> Scene {
    let mut scene = Scene::new();
    place(&mut scene, shapes::cuboid(Vec3::new(40.0, 40.0, 1.0)), Material::unlit(color), at(0.0, 0.0, -0.5));
    scene
}

/// Fails unless each channel is within a fraction of what is expected.
#[track_caller]
fn assert_relative(seen: Vec3, expected: Vec3, fraction: f32) {
    assert!((seen - expected).abs().cmple(expected * fraction + 1e-4).all(), "{seen} is not {expected}");
}
