//! The frame as a whole: editing a scene, culling, output, and what is carried from frame to frame.

mod editing;
mod graph;
mod output;
mod temporal;
