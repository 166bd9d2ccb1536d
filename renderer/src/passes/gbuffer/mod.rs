//! The G-buffer.

pub mod fill;
