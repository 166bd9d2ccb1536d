//! The reference: a progressive path tracer over the same scene, materials and lights as the real-time frame.

pub mod path_tracer;
pub mod schedule;
