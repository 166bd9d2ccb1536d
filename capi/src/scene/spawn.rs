//! Spawns: copies of a prefab in the world.

use std::mem::MaybeUninit;

use lavis::{
    glam::{Affine3A, Mat4},
    scene::{Scene, SpawnId, SpawnMut, animation::NodeId},
};

use super::{
    LavisAppearance, LavisMotion,
    instance::{is_teleport, set_appearance},
    prefab::node_at,
    with_scene,
};
use crate::{arguments::*, handles::*, result::*, vulkan::*};

fn node_of(scene: &Scene, spawn: SpawnId, node: u32) -> Result<NodeId> {
    Ok(node_at(scene.prefab(scene.spawned(spawn)?.prefab())?, node)?.0)
}

fn with_spawn(
    renderer: LavisRenderer,
    spawn: LavisSpawn,
    body: impl FnOnce(SpawnMut) -> Result<()>,
) -> LavisResult {
    with_scene(renderer, |scene, handles| body(scene.spawned_mut(handles.spawns.id(spawn)?)?))
}

/// Puts a copy of a prefab in the world, in its rest pose. `transform` is optional.
///
/// Ownership: the caller ends it with `lavisDestroySpawn`. It keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
/// cbindgen:ptrs-as-arrays=[[transform;16]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSpawnPrefab(
    renderer: LavisRenderer,
    prefab: LavisPrefab,
    transform: *const f32,
    spawn: *mut LavisSpawn,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        let transform =
            if transform.is_null() { Affine3A::IDENTITY } else { self::transform(transform, "transform")? };
        let (handle, id) = (out(spawn, "spawn")?, scene.spawn(handles.prefabs.id(prefab)?, transform)?);
        handle.put(handles.spawns.handle_of(scene, id))
    })
}

/// Moves a spawn, and those that are attached to it.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
/// cbindgen:ptrs-as-arrays=[[transform;16]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetSpawnTransform(
    renderer: LavisRenderer,
    spawn: LavisSpawn,
    transform: *const f32,
    motion: MaybeUninit<LavisMotion>,
) -> LavisResult {
    with_spawn(renderer, spawn, |mut spawn| {
        let transform = self::transform(transform, "transform")?;
        Ok(if is_teleport(motion)? { spawn.teleport(transform) } else { spawn.set_transform(transform) }?)
    })
}

/// Shows or hides a spawn, with its lights and all that is attached to it.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub extern "C" fn lavisSetSpawnVisible(
    renderer: LavisRenderer,
    spawn: LavisSpawn,
    is_visible: VkBool32,
) -> LavisResult {
    with_spawn(renderer, spawn, |mut spawn| Ok(spawn.set_visible(is_visible != 0)?))
}

/// Puts all of a spawn's instances in these layers. With 0, the first.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub extern "C" fn lavisSetSpawnLayerMask(
    renderer: LavisRenderer,
    spawn: LavisSpawn,
    layer_mask: u32,
) -> LavisResult {
    with_spawn(renderer, spawn, |mut spawn| Ok(spawn.set_layers(layer_mask.max(1))?))
}

/// Tints or highlights all of a spawn's instances. A null `appearance` makes them plain again.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetSpawnAppearance(
    renderer: LavisRenderer,
    spawn: LavisSpawn,
    appearance: *const LavisAppearance,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        let ids = scene.spawned(handles.spawns.id(spawn)?)?.instances().to_vec();
        set_appearance(scene, &ids, appearance)
    })
}

/// Makes a spawn follow a node of another, as a prop does a hand; its transform then counts from that node. With a
/// null `parent` it lets go, and stays where it is in the world.
///
/// Ownership: while it is attached, it is destroyed with its parent.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub extern "C" fn lavisAttachSpawn(
    renderer: LavisRenderer,
    spawn: LavisSpawn,
    parent: LavisSpawn,
    node: u32,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        let id = handles.spawns.id(spawn)?;
        if parent == 0 {
            return Ok(scene.spawned_mut(id)?.detach()?);
        }
        let parent = handles.spawns.id(parent)?;
        let node = node_of(scene, parent, node)?;
        Ok(scene.spawned_mut(id)?.attach(parent, node)?)
    })
}

/// Shows or hides one of a spawn's nodes, and all below it.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub extern "C" fn lavisSetNodeVisible(
    renderer: LavisRenderer,
    spawn: LavisSpawn,
    node: u32,
    is_visible: VkBool32,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        let id = handles.spawns.id(spawn)?;
        let node = node_of(scene, id, node)?;
        Ok(scene.spawned_mut(id)?.set_node_visible(node, is_visible != 0)?)
    })
}

/// Tells where one of a spawn's nodes or joints now is, in the world.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
/// cbindgen:ptrs-as-arrays=[[transform;16]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetNodeTransform(
    renderer: LavisRenderer,
    spawn: LavisSpawn,
    node: u32,
    transform: *mut f32,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        let id = handles.spawns.id(spawn)?;
        let placed = scene.spawned(id)?.node_transform(node_of(scene, id, node)?)?;
        out(transform.cast(), "transform")?.put(Mat4::from(placed).to_cols_array())
    })
}

/// Gives a spawn's instances, in two calls. Moving, showing or animating the spawn sets their places again.
///
/// Ownership: they are the spawn's, and go with it.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetSpawnInstances(
    renderer: LavisRenderer,
    spawn: LavisSpawn,
    count: *mut usize,
    instances: *mut LavisInstance,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        let ids = scene.spawned(handles.spawns.id(spawn)?)?.instances().iter();
        let alive =
            ids.filter(|id| scene.instance(**id).is_ok()).map(|id| handles.instances.handle_of(scene, *id));
        put_all(&alive.collect::<Vec<_>>(), count, instances)
    })
}

/// Gives a spawn's lights, in two calls.
///
/// Ownership: they are the spawn's, and go with it.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetSpawnLights(
    renderer: LavisRenderer,
    spawn: LavisSpawn,
    count: *mut usize,
    lights: *mut LavisLight,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        let ids = scene.spawned(handles.spawns.id(spawn)?)?.lights().iter();
        let alive = ids.filter(|id| scene.light(**id).is_ok()).map(|id| handles.lights.handle_of(scene, *id));
        put_all(&alive.collect::<Vec<_>>(), count, lights)
    })
}

/// Takes a spawn out of the world.
///
/// Ownership: its instances and lights, and the spawns that are attached to it, go with it.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub extern "C" fn lavisDestroySpawn(renderer: LavisRenderer, spawn: LavisSpawn) -> LavisResult {
    with_scene(renderer, |scene, handles| handles.spawns.destroy(spawn, |id| scene.despawn(id)))
}
