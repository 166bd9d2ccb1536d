//! What is drawn forward, over the opaque surfaces.

pub mod particles;
pub mod radix_sort;
pub mod sorted;
pub mod transmission;
pub mod water;
