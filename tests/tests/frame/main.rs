//! The frame as a whole: editing a scene, culling, output, and what is carried from frame to frame.

mod allocations;
mod bindless;
mod clusters;
mod culling_and_lod;
mod custom_material;
mod distances;
mod editing;
mod embedding;
mod environment;
mod faults;
mod glass;
mod graph;
mod materials;
mod mirrors;
mod occlusion;
mod output;
mod post;
mod procedural;
mod punctual_lights;
mod shadows;
mod surfaces;
mod temporal;
mod transparency;
mod views;
mod water;
