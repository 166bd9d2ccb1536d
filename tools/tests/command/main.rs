//! Tests that run the `lavis` command as a user does.

mod bench;
mod capabilities;
mod compare;
mod desktop;
mod edits;
mod faults;
mod inspect;
mod lessons;
mod limits;
mod materials;
mod model;
mod reference;
mod render;
mod samples;
mod sequence;
mod support;
mod text;
mod texture;
mod tracy;
mod tracy_file;
mod viewer;
mod wayland;
