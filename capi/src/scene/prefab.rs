//! Prefabs: glTF models, with their nodes and clips.

use std::{
    ffi::{c_char, c_void},
    path::Path,
};

use lavis::{
    import,
    scene::{
        Prefab,
        animation::{ClipId, NodeId},
    },
};

use super::{Arrival, LavisBounds, with_scene};
use crate::{arguments::*, handles::*, renderer::RENDERERS, result::*};

/// A .gltf, .glb or .vrm file.
#[repr(C)]
pub struct LavisPrefabInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// Textures with a longer side are scaled down. With 0, the device's limit.
    pub max_texture_size: u32,
    /// The file. With `data` it is optional and is not read, but the file's uris are looked up beside it.
    pub path: *const c_char,
    /// The bytes at `data`.
    pub size: usize,
    /// The file's contents. Optional. With these and no `path`, no file is opened.
    pub data: *const c_void,
    /// The name or index of a scene. Optional: by default the file's own choice.
    pub scene: *const c_char,
    /// The name or index of a `KHR_materials_variants` variant. Optional.
    pub variant: *const c_char,
}

/// What a prefab holds.
#[repr(C)]
pub struct LavisPrefabProperties {
    /// The size of this struct.
    pub struct_size: u32,
    /// Its nodes and joints, numbered with parents first, which may not be the file's order.
    pub node_count: u32,
    /// Its animation clips, in the file's order.
    pub clip_count: u32,
    /// In the rest pose.
    pub bounds: LavisBounds,
}
growable!(LavisPrefabInfo..variant, LavisPrefabProperties..bounds);

fn not_found(kind: &str, index: u32) -> Failure {
    LavisResult::ErrorNotFound.because(format_args!("the prefab has no {kind} {index}"))
}

pub(super) fn node_at(prefab: &Prefab, index: u32) -> Result<(NodeId, &str)> {
    prefab.nodes().nth(index as usize).ok_or_else(|| not_found("node", index))
}

pub(super) fn clip_at(prefab: &Prefab, index: u32) -> Result<(ClipId, &str)> {
    prefab.clips().nth(index as usize).ok_or_else(|| not_found("clip", index))
}

/// Reads a glTF file, and logs what it had to repair. Later frames upload it. Nothing shows until it is spawned.
///
/// Ownership: the caller ends it with `lavisDestroyPrefab`. It keeps no pointer.
/// Threads: any, even while another thread edits the scene or has a frame open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisLoadPrefab(
    renderer: LavisRenderer,
    info: *const LavisPrefabInfo,
    prefab: *mut LavisPrefab,
) -> LavisResult {
    guard(|| {
        let (shared, info, handle) = (RENDERERS.get(renderer)?, read(info, "info")?, out(prefab, "prefab")?);
        let path = optional_text(info.path, "path")?.map(Path::new);
        let data = optional_bytes(info.data, info.size, "data")?;
        let (scene, variant) = (optional_text(info.scene, "scene")?, optional_text(info.variant, "variant")?);
        let max_side = if info.max_texture_size == 0 { u32::MAX } else { info.max_texture_size };
        let prefab = shared.import(|mut options| {
            (options.scene, options.variant) = (scene.map(Into::into), variant.map(Into::into));
            (options.max_texture_side, options.all_nodes) = (options.max_texture_side.min(max_side), true);
            let Some(data) = data else {
                return Ok(import::load_prefab(
                    path.ok_or_else(|| invalid("`path` and `data` are null"))?,
                    &options,
                )?);
            };
            let model = import::from_bytes(data.into(), path.and_then(Path::parent), &options)?;
            model.warnings.iter().for_each(|warning| log::warn!("{warning}"));
            Result::<_>::Ok(Prefab::new(model.scene, &model.rig)?)
        })?;
        handle.put(shared.send(Arrival::Prefab(prefab)))
    })
}

fn with_prefab(
    renderer: LavisRenderer,
    prefab: LavisPrefab,
    body: impl FnOnce(&Prefab) -> Result<()>,
) -> LavisResult {
    with_scene(renderer, |scene, handles| body(scene.prefab(handles.prefabs.id(prefab)?)?))
}

/// Tells what a prefab holds.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetPrefabProperties(
    renderer: LavisRenderer,
    prefab: LavisPrefab,
    properties: *mut LavisPrefabProperties,
) -> LavisResult {
    with_prefab(renderer, prefab, |prefab| {
        out_struct(properties, "properties")?.put(LavisPrefabProperties {
            struct_size: 0,
            node_count: prefab.nodes().count() as u32,
            clip_count: prefab.clips().count() as u32,
            bounds: prefab.bounds().into(),
        })
    })
}

/// Gives the number of the first node or joint with this name.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisFindNode(
    renderer: LavisRenderer,
    prefab: LavisPrefab,
    name: *const c_char,
    node: *mut u32,
) -> LavisResult {
    with_prefab(renderer, prefab, |prefab| {
        let (node, id) = (out(node, "node")?, prefab.node(text(name, "name")?)?);
        node.put(prefab.nodes().take_while(|other| other.0 != id).count() as u32)
    })
}

/// Gives a node's name, in two calls.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetNodeName(
    renderer: LavisRenderer,
    prefab: LavisPrefab,
    node: u32,
    size: *mut usize,
    name: *mut c_char,
) -> LavisResult {
    with_prefab(renderer, prefab, |prefab| put_text(node_at(prefab, node)?.1, size, name))
}

/// Gives the number of the clip with this name.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisFindClip(
    renderer: LavisRenderer,
    prefab: LavisPrefab,
    name: *const c_char,
    clip: *mut u32,
) -> LavisResult {
    with_prefab(renderer, prefab, |prefab| {
        let (clip, id) = (out(clip, "clip")?, prefab.clip(text(name, "name")?)?);
        clip.put(prefab.clips().take_while(|other| other.0 != id).count() as u32)
    })
}

/// Gives a clip's name, in two calls.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetClipName(
    renderer: LavisRenderer,
    prefab: LavisPrefab,
    clip: u32,
    size: *mut usize,
    name: *mut c_char,
) -> LavisResult {
    with_prefab(renderer, prefab, |prefab| put_text(clip_at(prefab, clip)?.1, size, name))
}

/// Gives the time of a clip's last key.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetClipDuration(
    renderer: LavisRenderer,
    prefab: LavisPrefab,
    clip: u32,
    seconds: *mut f32,
) -> LavisResult {
    with_prefab(renderer, prefab, |prefab| out(seconds, "seconds")?.put(clip_at(prefab, clip)?.0.duration()))
}

/// Destroys a prefab that has no spawns.
///
/// Ownership: those of its meshes, materials and textures that nothing else uses go with it.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub extern "C" fn lavisDestroyPrefab(renderer: LavisRenderer, prefab: LavisPrefab) -> LavisResult {
    with_scene(renderer, |scene, handles| handles.prefabs.destroy(prefab, |id| scene.remove_prefab(id)))
}
