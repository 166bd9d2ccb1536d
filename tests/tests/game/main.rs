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

#[allow(missing_docs, clippy::all)]
mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

/// Through `front`, a unit is 16 pixels.
const SIZE: [u32; 2] = [64; 2];
