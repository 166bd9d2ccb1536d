//! What is drawn forward, over the opaque surfaces.

mod blended;
mod empty_layers;
pub mod particles;
pub mod peeling;
pub mod radix_sort;
pub mod render_queue;
mod selection;
pub mod transmission;
pub mod water;
