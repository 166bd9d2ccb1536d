//! A slot map with generational handles, reference counts and a dirty list.

use std::{
    fmt,
    hash::{Hash, Hasher},
    marker::PhantomData,
    ops::Index,
    sync::atomic::{AtomicU64, Ordering},
};

use super::{Decal, Emitter, Heat, Instance, Light, Material, Mesh, Prefab, SceneError, Spawn, Texture};

/// A handle to an object in a [`Scene`](super::Scene). It never names another object after a removal.
pub struct Id<T> {
    slot: u32,
    generation: u64,
    kind: PhantomData<fn() -> T>,
}

/// A handle to a [`Mesh`].
pub type MeshId = Id<Mesh>;
/// A handle to a [`Texture`].
pub type TextureId = Id<Texture>;
/// A handle to a [`Material`].
pub type MaterialId = Id<Material>;
/// A handle to an [`Instance`].
pub type InstanceId = Id<Instance>;
/// A handle to a [`Light`].
pub type LightId = Id<Light>;
/// A handle to an [`Emitter`].
pub type EmitterId = Id<Emitter>;
/// A handle to a volume of [`Heat`].
pub type HeatId = Id<Heat>;
/// A handle to a [`Decal`].
pub type DecalId = Id<Decal>;
/// A handle to a [`Prefab`].
pub type PrefabId = Id<Prefab>;
/// A handle to a [`Spawn`]: one copy of a prefab.
pub type SpawnId = Id<Spawn>;

impl<T> Id<T> {
    /// The object's row in the GPU's tables.
    pub(crate) fn slot(self) -> u32 {
        self.slot
    }

    /// Later objects have larger ones.
    pub(crate) fn generation(self) -> u64 {
        self.generation
    }
}

impl InstanceId {
    /// The instance's row in the GPU's instance table, which GLSL's `instance_at` returns for its pixels.
    ///
    /// It is fixed while the instance exists, and is reused after its removal.
    /// [`Scene::instance_with_index`](super::Scene::instance_with_index) is the inverse.
    pub fn index(self) -> u32 {
        self.slot
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.generation == other.generation
    }
}

impl<T> Eq for Id<T> {}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.generation.hash(state);
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}({})", kind::<T>(), self.slot)
    }
}

fn kind<T>() -> &'static str {
    std::any::type_name::<T>().rsplit(':').next().unwrap_or_default()
}

/// Unique in the process, so that a handle from one scene is stale in every other.
pub(crate) fn next_generation() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

#[derive(Clone, Debug)]
struct Slot<T> {
    value: Option<T>,
    generation: u64,
    users: u32,
    changed: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Table<T> {
    slots: Vec<Slot<T>>,
    free_slots: Vec<u32>,
    changed: Vec<u32>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free_slots: Vec::new(), changed: Vec::new() }
    }
}

impl<T> Table<T> {
    pub fn insert(&mut self, value: T) -> Id<T> {
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(Slot { value: None, generation: 0, users: 0, changed: false });
            self.slots.len() as u32 - 1
        });
        let generation = next_generation();
        let entry = self.mark_changed(slot);
        entry.value = Some(value);
        entry.generation = generation;
        Id { slot, generation, kind: PhantomData }
    }

    pub fn get(&self, id: Id<T>) -> Result<&T, SceneError> {
        let entry = self.slots.get(id.slot as usize).filter(|entry| entry.generation == id.generation);
        entry.and_then(|entry| entry.value.as_ref()).ok_or_else(|| SceneError::Stale(kind::<T>()))
    }

    /// Counts as a change.
    pub fn get_mut(&mut self, id: Id<T>) -> Result<&mut T, SceneError> {
        self.get(id)?;
        self.mark_changed(id.slot).value.as_mut().ok_or_else(|| SceneError::Stale(kind::<T>()))
    }

    /// Does not count as a change.
    pub fn get_unmarked(&mut self, id: Id<T>) -> Result<&mut T, SceneError> {
        self.get(id)?;
        self.at_mut(id.slot).ok_or_else(|| SceneError::Stale(kind::<T>()))
    }

    pub fn is_changed(&self, slot: u32) -> bool {
        self.slots[slot as usize].changed
    }

    pub fn remove(&mut self, id: Id<T>) -> Result<T, SceneError> {
        self.get(id)?;
        let users = self.slots[id.slot as usize].users;
        if users > 0 {
            return Err(SceneError::InUse { kind: kind::<T>(), users });
        }
        self.free_slots.push(id.slot);
        self.mark_changed(id.slot).value.take().ok_or_else(|| SceneError::Stale(kind::<T>()))
    }

    /// Counts one more user of each, or of none if any is stale.
    pub fn hold(&mut self, ids: impl Iterator<Item = Id<T>> + Clone) -> Result<(), SceneError> {
        ids.clone().try_for_each(|id| self.get(id).map(drop))?;
        ids.for_each(|id| self.slots[id.slot as usize].users += 1);
        Ok(())
    }

    pub fn release(&mut self, ids: impl Iterator<Item = Id<T>>) {
        ids.for_each(|id| self.slots[id.slot as usize].users -= 1);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Id<T>, &T)> {
        (0..self.slot_count()).filter_map(|slot| self.at(slot))
    }

    /// The objects that some other object refers to.
    pub fn in_use(&self) -> impl Iterator<Item = &T> {
        self.slots.iter().filter(|entry| entry.users > 0).filter_map(|entry| entry.value.as_ref())
    }

    /// One past the highest slot ever used.
    pub fn slot_count(&self) -> u32 {
        self.slots.len() as u32
    }

    pub fn at(&self, slot: u32) -> Option<(Id<T>, &T)> {
        let entry = self.slots.get(slot as usize)?;
        Some((Id { slot, generation: entry.generation, kind: PhantomData }, entry.value.as_ref()?))
    }

    /// Does not count as a change: the renderer takes bulk data through it.
    pub fn at_mut(&mut self, slot: u32) -> Option<&mut T> {
        self.slots.get_mut(slot as usize)?.value.as_mut()
    }

    /// The slots added, edited or emptied and not yet settled, oldest first.
    pub fn changed(&self) -> &[u32] {
        &self.changed
    }

    /// Forgets the oldest `count` changes.
    pub fn settle(&mut self, count: usize) {
        for slot in self.changed.drain(..count) {
            self.slots[slot as usize].changed = false;
        }
    }

    /// Forgets every change, and tells whether there was one.
    pub fn settle_all(&mut self) -> bool {
        let count = self.changed.len();
        self.settle(count);
        count > 0
    }

    /// Notes a slot as changed.
    pub fn mark(&mut self, slot: u32) {
        self.mark_changed(slot);
    }

    pub fn mark_all(&mut self) {
        (0..self.slot_count()).for_each(|slot| self.mark(slot));
    }

    fn mark_changed(&mut self, slot: u32) -> &mut Slot<T> {
        let entry = &mut self.slots[slot as usize];
        if !std::mem::replace(&mut entry.changed, true) {
            self.changed.push(slot);
        }
        entry
    }
}

/// For handles that another object holds, which the use counts keep alive.
impl<T> Index<Id<T>> for Table<T> {
    type Output = T;

    fn index(&self, id: Id<T>) -> &T {
        self.get(id).expect("a held handle is alive")
    }
}
