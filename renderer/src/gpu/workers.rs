//! The threads on which a renderer does what is slow.

use std::sync::Arc;

use rayon::ThreadPool;

/// The host's pool, or else rayon's global one.
#[derive(Clone, Default)]
pub(crate) struct Workers(pub Option<Arc<ThreadPool>>);

impl Workers {
    /// Runs `work` to its end, with its parallel iterators on these threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    pub fn spawn(&self, job: impl FnOnce() + Send + 'static) {
        match &self.0 {
            Some(pool) => pool.spawn(job),
            None => rayon::spawn(job),
        }
    }

    pub fn count(&self) -> usize {
        self.0.as_ref().map_or_else(rayon::current_num_threads, |pool| pool.current_num_threads())
    }
}
