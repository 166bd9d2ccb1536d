//! Posing a spawn from its clips. The engine keeps the times and the weights.

use lavis::scene::{
    Prefab,
    animation::{Animator, Layer},
};

use super::{
    prefab::{clip_at, node_at},
    with_scene,
};
use crate::{arguments::*, handles::*, result::*, vulkan::*};

/// One clip at one time.
#[repr(C)]
pub struct LavisTrack {
    /// Which of the prefab's clips.
    pub clip: u32,
    /// Where in the clip it is.
    pub seconds: f32,
    /// Its share. Weights that sum to more than 1 are scaled down; with less, the pose below shows through.
    pub weight: f32,
    /// Whether a time past the end holds the last pose. By default the clip repeats.
    pub is_clamped: VkBool32,
}

/// How much a layer counts at a node and all below it.
#[repr(C)]
pub struct LavisNodeWeight {
    /// Which node.
    pub node: u32,
    /// From 0 to 1.
    pub weight: f32,
}

/// Clips that are blended, and laid over the pose so far.
#[repr(C)]
pub struct LavisAnimationLayer {
    /// From 0 to 1.
    pub weight: f32,
    /// Whether each clip's difference from the rest pose is added, as for breathing or recoil.
    pub is_additive: VkBool32,
    /// How many tracks.
    pub track_count: u32,
    /// Each of another clip.
    pub tracks: *const LavisTrack,
    /// With 0, the layer counts everywhere.
    pub mask_count: u32,
    /// Each node has the weight of the nearest listed one at or above it, or else 0.
    pub mask: *const LavisNodeWeight,
}

/// Sets parts of one node's transform from its parent, after all layers. Each pointer is optional.
#[repr(C)]
pub struct LavisNodeOverride {
    /// Which node.
    pub node: u32,
    /// Three floats, in place of the clips'.
    pub translation: *const f32,
    /// A quaternion, in place of the clips'.
    pub rotation: *const f32,
    /// Three floats, in place of the clips'.
    pub scale: *const f32,
    /// A quaternion that turns it further about its own axes, as a head looks aside.
    pub extra_rotation: *const f32,
}

/// A pose: the rest pose, then `tracks`, then `layers`, then `overrides`.
#[repr(C)]
pub struct LavisAnimationInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// How many tracks.
    pub track_count: u32,
    /// Each of another clip.
    pub tracks: *const LavisTrack,
    /// How many layers.
    pub layer_count: u32,
    /// Lowest first.
    pub layers: *const LavisAnimationLayer,
    /// How many overrides.
    pub override_count: u32,
    /// Each of another node.
    pub overrides: *const LavisNodeOverride,
}
growable!(LavisAnimationInfo..overrides);

fn layer_of(prefab: &Prefab, tracks: &[LavisTrack]) -> Result<Layer> {
    let mut layer = Layer::default();
    for (index, given) in tracks.iter().enumerate() {
        let [seconds, weight] = finite([given.seconds, given.weight], "tracks")?;
        let track = layer.set_weight(clip_at(prefab, given.clip)?.0, weight);
        (track.seconds, track.repeats) = (seconds, given.is_clamped == 0);
        require(
            layer.tracks.len() > index,
            format_args!("two tracks of one layer have the clip {}", given.clip),
        )?;
    }
    Ok(layer)
}

unsafe fn animator(prefab: &Prefab, info: &LavisAnimationInfo) -> Result<Animator> {
    let mut animator = Animator::default();
    animator.base = layer_of(prefab, slice(info.tracks, info.track_count, "tracks")?)?;
    for given in slice(info.layers, info.layer_count, "layers")? {
        let layer =
            animator.layers.push_mut(layer_of(prefab, slice(given.tracks, given.track_count, "tracks")?)?);
        ([layer.weight], layer.is_additive) = (finite([given.weight], "weight")?, given.is_additive != 0);
        let branches = slice(given.mask, given.mask_count, "mask")?.iter();
        let branches =
            branches.map(|it| Ok((node_at(prefab, it.node)?.0, it.weight))).collect::<Result<Vec<_>>>()?;
        layer.mask = (!branches.is_empty()).then(|| prefab.mask(branches)).transpose()?;
    }
    for given in slice(info.overrides, info.override_count, "overrides")? {
        let quaternion =
            |pointer, name| optional_floats(pointer, name)?.map(|it| rotation(it, name)).transpose();
        let joint = animator.joint(node_at(prefab, given.node)?.0);
        joint.translation = optional_floats(given.translation, "translation")?.map(Into::into);
        joint.rotation = quaternion(given.rotation, "rotation")?;
        joint.scale = optional_floats(given.scale, "scale")?.map(Into::into);
        joint.turn = quaternion(given.extra_rotation, "extraRotation")?.unwrap_or_default();
    }
    Ok(animator)
}

/// Poses a spawn: its nodes, skins, morph weights, and whatever else its clips drive.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisAnimateSpawn(
    renderer: LavisRenderer,
    spawn: LavisSpawn,
    info: *const LavisAnimationInfo,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        let id = handles.spawns.id(spawn)?;
        let animator = animator(scene.prefab(scene.spawned(id)?.prefab())?, &read(info, "info")?)?;
        Ok(scene.spawned_mut(id)?.animate(&animator)?)
    })
}
