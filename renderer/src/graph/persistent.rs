//! Persistent resources, which outlive a frame: caches and history buffers.
//!
//! One is freed when its view is drawn without asking for it.

use std::{
    any::Any,
    hash::{BuildHasher, Hash},
    sync::Arc,
};

use ash::vk;
use lavis_shaders::Shape;
use rustc_hash::FxHashMap;

use super::{
    Access, Buffer, Graph, Image, ImageDesc,
    declared::{Bound, Declared, Scope, Scopes},
    plan::{Kind, Life},
};
use crate::{
    Result,
    gpu::{self, Device, MemoryLocation},
};

/// A view keeps its persistent resources for this many frames in which it is not drawn.
pub(crate) const MAX_IDLE_FRAMES: u64 = 64;

/// A persistent resource, whose contents last from frame to frame.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[doc(alias("persistent", "persistent resource"))]
pub struct Kept<T> {
    /// Its handle in this frame.
    pub handle: T,
    /// Whether this frame must fill it, because it is new or what it was made from has changed.
    pub is_stale: bool,
}

/// A history buffer: the image to fill in this frame, and the one that the last frame filled.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[doc(alias("ping-pong", "history buffer"))]
pub struct History {
    /// This frame's.
    pub current: Image,
    /// `None` in the first frame, and after a resize, a reset or an abandoned frame.
    pub previous: Option<Image>,
}

#[derive(Default)]
pub(super) struct PersistentResources {
    /// By view, name, and whether it is a history's previous image.
    entries: FxHashMap<(Scope, &'static str, bool), Entry>,
}

struct Entry {
    kind: Kind,
    bound: Bound,
    /// A hash of what its contents were made from.
    source: u64,
    /// The graph that last asked for it, and its index there.
    stamp: u32,
    index: u32,
    /// What its owner remembers of its contents.
    notes: Option<Box<dyn Any + Send + Sync>>,
}

impl PersistentResources {
    pub fn free_unused(&mut self, stamp: u32, scopes: &Scopes) {
        self.entries.retain(|(scope, ..), entry| {
            entry.stamp == stamp || (1..=MAX_IDLE_FRAMES).contains(&scopes.frames_idle(*scope))
        });
    }

    /// Replaces the images that this frame is the first to use as storage. Returns each old one that has contents,
    /// with the one that they must be copied to.
    pub fn grant_storage(
        &mut self,
        device: &Arc<Device>,
        stamp: u32,
        usages: &[vk::ImageUsageFlags],
        declared: &mut Declared,
    ) -> Result<Vec<[Bound; 2]>> {
        let (storage, mut copies) = (vk::ImageUsageFlags::STORAGE, Vec::new());
        for ((_, name, _), entry) in self.entries.iter_mut().filter(|(_, entry)| entry.stamp == stamp) {
            let index = entry.index as usize;
            if usages[index].contains(storage)
                && entry.bound.image().is_some_and(|image| !image.usage().contains(storage))
            {
                entry.bound = create(device, name, entry.kind, storage)?;
                let old = std::mem::replace(&mut declared.bound[index], entry.bound.clone());
                let is_new = matches!(declared.shape.resources[index].life, Life::External { entry, .. } if entry == Access::NONE);
                copies.extend((!is_new).then(|| [old, entry.bound.clone()]));
            }
        }
        Ok(copies)
    }

    pub fn forget(&mut self) {
        self.entries.clear();
    }
}

impl Graph<'_> {
    /// A persistent image. Its contents stay valid while `desc` and `source`, what it is made from, stay the same.
    #[doc(alias = "persistent_image")]
    pub fn kept_image(&mut self, name: &'static str, desc: ImageDesc, source: impl Hash) -> Kept<Image> {
        let (index, is_stale) = self.persist((self.scope, name, false), Kind::Image(desc), hash(source));
        Kept { handle: self.image_handle(index, desc), is_stale }
    }

    /// A persistent buffer of `count` elements. Its contents stay valid while `count` and `source` stay the same.
    #[doc(alias = "persistent_buffer")]
    pub fn kept_buffer<T>(&mut self, name: &'static str, count: usize, source: impl Hash) -> Kept<Buffer> {
        let kind = Kind::Buffer(count.max(1).saturating_mul(size_of::<T>()) as u64);
        let (index, is_stale) = self.persist((self.scope, name, false), kind, hash(source));
        Kept { handle: Buffer { index, graph: self.stamp, window: None }, is_stale }
    }

    /// Whether an earlier frame left a persistent resource of this name.
    pub(crate) fn was_kept(&self, name: &'static str) -> bool {
        self.executor.persistent.entries.contains_key(&(self.scope, name, false))
    }

    /// A value that lasts exactly as long as the contents of the persistent resource `name`, to describe them.
    pub(crate) fn notes_on<T: Any + Default + Send + Sync>(&mut self, name: &'static str) -> Option<&mut T> {
        let entry = self.executor.persistent.entries.get_mut(&(self.scope, name, false))?;
        entry.notes.get_or_insert_with(|| Box::new(T::default())).downcast_mut()
    }

    /// Two ping-pong images that swap in every frame. `reset` discards the last frame's, as after a camera cut.
    pub fn history(&mut self, name: &'static str, desc: ImageDesc, reset: bool) -> History {
        self.swap_history(name);
        self.held_history(name, [desc; 2], reset)
    }

    /// As [`history`](Self::history), but after a resize the last frame's image is still there, at its own size.
    pub(crate) fn resizable_history(&mut self, name: &'static str, desc: ImageDesc, reset: bool) -> History {
        self.swap_history(name);
        let old =
            match self.executor.persistent.entries.get(&(self.scope, name, true)).map(|entry| entry.kind) {
                Some(Kind::Image(old)) => old,
                _ => desc,
            };
        self.held_history(name, [desc, old], reset)
    }

    /// The two images of a history, without a swap.
    pub(crate) fn held_history(
        &mut self,
        name: &'static str,
        [desc, old]: [ImageDesc; 2],
        reset: bool,
    ) -> History {
        let (current, _) = self.persist((self.scope, name, false), Kind::Image(desc), 0);
        let (previous, is_new) = self.persist((self.scope, name, true), Kind::Image(old), 0);
        History {
            current: self.image_handle(current, desc),
            previous: (!is_new && !reset).then(|| self.image_handle(previous, old)),
        }
    }

    fn swap_history(&mut self, name: &'static str) {
        let [current, previous] = [false, true].map(|is_previous| (self.scope, name, is_previous));
        let entries = &mut self.executor.persistent.entries;
        for (key, entry) in [(previous, entries.remove(&current)), (current, entries.remove(&previous))] {
            entries.extend(entry.map(|entry| (key, entry)));
        }
    }

    /// One black, transparent texel, for a texture that a shader declares but is told not to read.
    #[doc(alias = "dummy texture")]
    pub fn blank(&mut self, shape: Shape) -> Image {
        let flat = ImageDesc::new(vk::Format::R8G8B8A8_UNORM, [1, 1]);
        match shape {
            Shape::Cube => self.blank_of("blank cube", flat.with_layers(6)),
            Shape::Volume => self.blank_of("blank volume", ImageDesc::volume(flat.format, [1, 1, 2])),
            _ => self.blank_of("blank", flat),
        }
    }

    /// One texel of the farthest depth, for a shadow map that a shader is told not to read.
    pub fn blank_depth(&mut self) -> Image {
        self.blank_of("blank depth", ImageDesc::new(vk::Format::D16_UNORM, [1, 1]))
    }

    fn blank_of(&mut self, name: &'static str, desc: ImageDesc) -> Image {
        self.outside_views(|graph| {
            let Kept { handle, is_stale } = graph.kept_image(name, desc, ());
            if is_stale {
                graph.clear_image("clear blank", handle, [0.0; 4]);
            }
            handle
        })
    }

    /// Returns the resource's index, and whether it is stale. Asking again in one frame gives the same one.
    fn persist(&mut self, key: (Scope, &'static str, bool), kind: Kind, source: u64) -> (u32, bool) {
        let mut known = self.executor.persistent.entries.remove(&key).filter(|entry| entry.kind == kind);
        let is_stale = known.as_ref().is_none_or(|entry| entry.source != source);
        let rest = match kind {
            Kind::Image(desc) => Access::sampled(desc, Access::SAMPLED.stages),
            Kind::Buffer(_) => Access::BUFFER_READ,
        };
        let life = Life::External { entry: if known.is_some() { rest } else { Access::NONE }, exit: rest };
        let declared = known.as_ref().filter(|entry| entry.stamp == self.stamp).map(|entry| entry.index);
        let notes = known.as_mut().filter(|_| !is_stale).and_then(|entry| entry.notes.take());
        let made = known.map_or_else(
            || create(self.device(), key.1, kind, vk::ImageUsageFlags::empty()),
            |entry| Ok(entry.bound),
        );
        let bound = self.or_fail(made).unwrap_or(Bound::Nothing);
        let index = declared.unwrap_or_else(|| match kind {
            Kind::Image(desc) => self.add_image(key.1, desc, life, bound.clone()).index,
            Kind::Buffer(_) => self.add_buffer(key.1, 0, life, bound.clone()).index,
        });
        self.executor
            .persistent
            .entries
            .insert(key, Entry { kind, bound, source, stamp: self.stamp, index, notes });
        (index, is_stale)
    }
}

fn hash(source: impl Hash) -> u64 {
    std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::default().hash_one(source)
}

/// Later frames may use it in any way, so it gets every usage that costs nothing. `STORAGE` can turn compression off.
fn create(device: &Arc<Device>, name: &str, kind: Kind, storage: vk::ImageUsageFlags) -> Result<Bound> {
    use vk::{FormatFeatureFlags as Feature, ImageUsageFlags as Usage};
    match kind {
        Kind::Buffer(size) => {
            Ok(Bound::Buffer(Arc::new(gpu::Buffer::new(device, name, size, MemoryLocation::GpuOnly)?)))
        }
        Kind::Image(desc) => {
            let features = device.format_features(desc.format);
            let usage = [
                (Feature::STORAGE_IMAGE, storage),
                (Feature::COLOR_ATTACHMENT, Usage::COLOR_ATTACHMENT),
                (Feature::DEPTH_STENCIL_ATTACHMENT, Usage::DEPTH_STENCIL_ATTACHMENT),
            ]
            .into_iter()
            .filter(|(feature, _)| features.contains(*feature))
            .fold(Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST, |all, (_, usage)| all | usage);
            Ok(Bound::Image(Arc::new(gpu::Image::new(device, name, desc, usage)?)))
        }
    }
}
