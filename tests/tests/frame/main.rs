//! The frame as a whole: editing a scene, culling, output, and what is carried from frame to frame.

mod allocations;
mod bindless;
mod custom_material;
mod editing;
mod embedding;
mod environment;
mod faults;
mod glass;
mod graph;
mod hidden;
mod lamps;
mod lens;
mod materials;
mod mirrors;
mod nearby;
mod output;
mod procedural;
mod shadows;
mod temporal;
mod water;
