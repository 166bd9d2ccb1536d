//! Lavis.
