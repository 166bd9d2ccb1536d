//! Visibility: skinning, frustum and Hi-Z occlusion culling, and the draw lists that they make.

pub mod draw_list;
pub mod draw_state;
pub mod frustum_culling;
pub mod hi_z;
pub mod move_instances;
pub mod occlusion_culling;
pub mod skinning;
pub mod visible_set;
