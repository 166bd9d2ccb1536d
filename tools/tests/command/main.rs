//! Tests that run the `lavis` command as a user does.

mod compare;
mod reference;
mod support;
mod texture;
