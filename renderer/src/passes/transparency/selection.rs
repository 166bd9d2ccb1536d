//! Which draws the passes of transparency take.

use lavis_shaders::{FEATURE_GLASS, FEATURE_QUEUED, FEATURE_VOLUME};

use crate::gpu_scene::DrawState;

/// A volume's refraction and absorption are for the whole way through it, so its far face is not drawn.
pub(super) fn see_through(state: DrawState) -> Option<DrawState> {
    let double_sided = state.double_sided && state.features & FEATURE_VOLUME == 0;
    (state.layer.is_see_through() && state.features & FEATURE_QUEUED == 0)
        .then_some(DrawState { double_sided, ..state })
}

pub(super) fn only_glass(state: DrawState) -> Option<DrawState> {
    see_through(state).filter(|state| state.features & FEATURE_GLASS != 0)
}

pub(super) fn without_glass(state: DrawState) -> Option<DrawState> {
    see_through(state).filter(|state| state.features & FEATURE_GLASS == 0)
}
