//! The C API of the Lavis renderer. `include/lavis.h` is generated from this crate, so its names and comments are
//! written for C. The manual's page is `docs/c-api.md`.
//!
//! Every exported function has one safety contract, stated at the top of the header: a pointer is null or points to
//! what its type and count say, and Vulkan objects are as Vulkan requires. The helpers in `arguments.rs` are the only
//! code that reads through the caller's pointers.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn, clippy::missing_safety_doc)]
#![allow(rustdoc::broken_intra_doc_links, reason = "cbindgen's annotations look like links")]

// The header has its functions in this order. Rustfmt sorts within each group.
mod arguments;
mod handles;
mod result;
/// cbindgen:ignore
mod vulkan;

mod logging;

mod device;
mod renderer;
mod scene;
mod settings;

mod camera;
mod headless;

mod frame;
mod shader;

mod picking;
mod pipelines;
mod profiler;
mod report;

pub use {
    camera::*, device::*, frame::*, handles::*, headless::*, logging::*, picking::*, pipelines::*,
    profiler::*, renderer::*, report::*, result::*, scene::*, settings::*, shader::*,
};
