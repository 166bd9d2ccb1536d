//! `lavis bench`.

pub mod report;
