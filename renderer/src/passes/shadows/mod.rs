//! Shadow maps: where they look, how they are drawn and cached, and which lamps get one.

pub mod cache;
pub mod cascade_fit;
pub mod cascades;
mod caster_culling;
pub mod casters;
pub mod lamps;
pub mod masks;
pub mod pcf;
pub mod receivers;
pub mod sun;
