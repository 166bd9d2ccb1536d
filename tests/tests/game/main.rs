//! What a game asks of its renderer, through the public API.

mod animation;
mod compiling;
mod decals;
mod instances;
mod picking;
mod prefabs;
mod updates;
mod upsampling;
mod views;

use lavis::{glam::Vec3, scene::Camera};

#[allow(missing_docs, clippy::all)]
mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

const SIZE: [u32; 2] = [64; 2];

/// It sees from -2 to 2 in X and Y, so a unit is 16 pixels.
fn front() -> Camera {
    lavis_tests::orthographic(Vec3::Z * 5.0, Vec3::ZERO, 4.0)
}
