//! Uploaded data that lives for as long as any clone of its mesh or texture does.

use std::sync::{
    Arc, Mutex, PoisonError,
    mpsc::{self, Receiver, Sender},
};

use rustc_hash::FxHashMap;

use crate::{gpu::unique_id, scene::residency::Lease};

pub(super) struct Leased<T> {
    renderer: u64,
    entries: FxHashMap<u64, T>,
    sender: Sender<u64>,
    /// Never locked: the mutex only makes the receiver `Sync`.
    expired: Mutex<Receiver<u64>>,
}

impl<T> Leased<T> {
    pub fn new(renderer: u64) -> Self {
        let (sender, expired) = mpsc::channel();
        Self { renderer, entries: FxHashMap::default(), sender, expired: Mutex::new(expired) }
    }

    pub fn insert(&mut self, value: T) -> Arc<Lease> {
        let key = unique_id();
        self.entries.insert(key, value);
        Arc::new(Lease { renderer: self.renderer, key, expired: self.sender.clone() })
    }

    /// `None` for another renderer's lease.
    pub fn get(&self, lease: &Lease) -> Option<&T> {
        self.entries.get(&lease.key)
    }

    pub fn by_key(&mut self, key: u64) -> Option<&mut T> {
        self.entries.get_mut(&key)
    }

    pub fn has(&self, key: u64) -> bool {
        self.entries.contains_key(&key)
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Removes one value whose lease has been dropped, for the caller to free.
    pub fn pop_expired(&mut self) -> Option<T> {
        let key = self.expired.get_mut().unwrap_or_else(PoisonError::into_inner).try_recv().ok()?;
        self.entries.remove(&key)
    }
}
