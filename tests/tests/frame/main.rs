//! The frame as a whole: editing a scene, culling, output, and what is carried from frame to frame.

mod editing;
mod embedding;
mod environment;
mod faults;
mod glass;
mod graph;
mod hidden;
mod materials;
mod mirrors;
mod output;
mod procedural;
mod temporal;
mod water;
