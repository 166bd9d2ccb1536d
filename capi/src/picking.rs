//! What lies under a pixel.

use std::{ffi::c_char, task::Poll};

use crate::{arguments::*, frame::view_name, handles::*, renderer::with_renderer, result::*};

/// The nearest surface under a pixel. Glass and blended surfaces count, and water does not.
#[repr(C)]
pub struct LavisHit {
    /// The size of this struct.
    pub struct_size: u32,
    /// Null if nothing is there, or if it has been destroyed since.
    pub instance: LavisInstance,
    /// The copy of a prefab that the instance is a part of, or null.
    pub spawn: LavisSpawn,
    /// In the world.
    pub position: [f32; 3],
    /// The vertices' normal there, on the side that is seen.
    pub normal: [f32; 3],
}
growable!(LavisHit..normal);

/// Asks what the next frame shows at a pixel of a view's target, counted from the top left. `viewName` is optional,
/// as in `LavisViewInfo`.
///
/// Ownership: the caller ends it with `lavisDestroyPick`. It keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisCreatePick(
    renderer: LavisRenderer,
    view_name: *const c_char,
    x: u32,
    y: u32,
    pick: *mut LavisPick,
) -> LavisResult {
    with_renderer(renderer, |idle| {
        let (name, written, handle) = (self::view_name(view_name)?, out(pick, "pick")?, new_handle());
        idle.picks.insert(handle, idle.host.renderer().pick_in(name, None, [x, y]));
        written.put(handle)
    })
}

/// Gives a pick's answer, or returns `LAVIS_NOT_READY` until a frame that drew its view is finished. It never waits.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetPickResult(
    renderer: LavisRenderer,
    pick: LavisPick,
    hit: *mut LavisHit,
) -> LavisResult {
    with_renderer(renderer, |idle| {
        let written = out_struct(hit, "hit")?;
        let Poll::Ready(found) = idle.picks.get(&pick).ok_or_else(|| stale(pick, "pick"))?.poll() else {
            return Err(LavisResult::NotReady.because(""));
        };
        let (scene, handles) = (idle.host.renderer().scene(), &mut idle.handles);
        written.put(match found.filter(|hit| scene.instance(hit.instance).is_ok()) {
            Some(hit) => LavisHit {
                struct_size: 0,
                instance: handles.instances.handle_of(scene, hit.instance),
                spawn: scene.spawn_of(hit.instance).map_or(0, |id| handles.spawns.handle_of(scene, id)),
                position: hit.position.into(),
                normal: hit.normal.into(),
            },
            None => LavisHit { struct_size: 0, instance: 0, spawn: 0, position: [0.0; 3], normal: [0.0; 3] },
        })
    })
}

/// Destroys a pick, answered or not.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub extern "C" fn lavisDestroyPick(renderer: LavisRenderer, pick: LavisPick) -> LavisResult {
    with_renderer(renderer, |idle| match idle.picks.remove(&pick) {
        None if pick != 0 => Err(stale(pick, "pick")),
        _ => Ok(()),
    })
}
