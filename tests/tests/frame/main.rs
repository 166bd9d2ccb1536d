//! The frame as a whole: editing a scene, culling, output, and what is carried from frame to frame.

mod editing;
mod environment;
mod glass;
mod graph;
mod materials;
mod mirrors;
mod output;
mod procedural;
mod temporal;
mod water;
