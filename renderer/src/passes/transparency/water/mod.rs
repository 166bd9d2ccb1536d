//! Water.

pub mod parameters;
pub mod surface;
pub mod waves;
