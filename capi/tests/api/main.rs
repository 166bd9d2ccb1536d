//! The C API, called as C calls it.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn, clippy::undocumented_unsafe_blocks)]

#[macro_use]
mod engine;

mod device;
mod frames;
mod header;
mod passes;
mod prefabs;
mod refusals;
mod scene;
