//! Handles. Each is a number that is never reused, so a stale one is found without following a pointer.

use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
    },
};

use crate::{
    arguments::lock,
    result::{Failure, LavisResult, Result, invalid},
};

/// A Vulkan device: the engine's, or for headless rendering one of Lavis's own.
pub type LavisDevice = u64;
/// An image of the engine's, as Lavis knows it.
pub type LavisImage = u64;
/// A buffer of the engine's, as Lavis knows it.
pub type LavisBuffer = u64;
/// A value for every setting.
pub type LavisSettings = u64;
/// The shaders of one pass.
pub type LavisShader = u64;
/// A material's own vertex and surface functions.
pub type LavisMaterialShader = u64;
/// One scene, and all that draws it.
pub type LavisRenderer = u64;
/// Vertices and indices, which instances share.
pub type LavisMesh = u64;
/// A 2D image, which materials share.
pub type LavisTexture = u64;
/// A surface, which instances share.
pub type LavisMaterial = u64;
/// A mesh placed in the world with a material. It has nothing to do with a `VkInstance`.
pub type LavisInstance = u64;
/// A directional, point or spot light.
pub type LavisLight = u64;
/// A glTF model that can be spawned any number of times.
pub type LavisPrefab = u64;
/// One copy of a prefab in the world.
pub type LavisSpawn = u64;
/// The question of what lies under one pixel.
pub type LavisPick = u64;
/// A frame whose render graph is being declared.
pub type LavisFrame = u64;
/// An image in one frame's render graph.
pub type LavisGraphImage = u64;
/// A buffer in one frame's render graph.
pub type LavisGraphBuffer = u64;
/// What Lavis's GLSL includes read of one view in one frame: its camera, G-buffer, lights and shadows.
pub type LavisViewInputs = u64;
/// A pass that is being recorded.
pub type LavisPass = u64;
/// A frame that has been recorded, and whose resources Lavis holds.
pub type LavisTicket = u64;

pub(crate) fn new_handle() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

pub(crate) fn stale(handle: u64, kind: &str) -> Failure {
    if handle == 0 {
        return invalid(format_args!("the {kind} handle is null"));
    }
    LavisResult::ErrorStaleHandle
        .because(format_args!("the {kind} handle is stale: its object is gone, or belongs elsewhere"))
}

/// The process's objects of one kind.
pub(crate) struct Registry<T> {
    kind: &'static str,
    objects: Mutex<BTreeMap<u64, Arc<T>>>,
}

impl<T> Registry<T> {
    pub const fn new(kind: &'static str) -> Self {
        Self { kind, objects: Mutex::new(BTreeMap::new()) }
    }

    pub fn add(&self, object: impl Into<Arc<T>>) -> u64 {
        let handle = new_handle();
        lock(&self.objects).insert(handle, object.into());
        handle
    }

    pub fn get(&self, handle: u64) -> Result<Arc<T>> {
        lock(&self.objects).get(&handle).cloned().ok_or_else(|| stale(handle, self.kind))
    }

    /// A null handle is ignored, as in Vulkan.
    pub fn remove(&self, handle: u64) -> Result<()> {
        // Dropped outside the lock, since that may call the engine's allocator.
        let object = lock(&self.objects).remove(&handle);
        if object.is_some() || handle == 0 { Ok(()) } else { Err(stale(handle, self.kind)) }
    }
}
