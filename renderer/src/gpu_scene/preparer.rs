//! Builds the hierarchies of dense meshes in the background, one at a time so that other work still gets a thread.

use std::{
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, OnceLock},
};

use crate::{
    gpu::Workers,
    profile,
    scene::{
        Preparation,
        mesh::{hierarchy::Hierarchy, packed::Packed},
    },
};

struct Job {
    mesh: Arc<Packed>,
    preparation: Preparation,
}

/// Each mesh is known by the key of its lease.
#[derive(Default)]
pub(crate) struct Preparer {
    waiting: VecDeque<(u64, Job)>,
    started: VecDeque<(u64, Arc<OnceLock<Hierarchy>>)>,
}

impl Preparer {
    pub(super) fn add(&mut self, key: u64, mesh: Arc<Packed>, preparation: Preparation) {
        self.waiting.push_back((key, Job { mesh, preparation }));
    }

    pub fn is_busy(&self) -> bool {
        !(self.waiting.is_empty() && self.started.is_empty())
    }

    pub(super) fn retain(&mut self, is_wanted: impl Fn(u64) -> bool) {
        self.waiting.retain(|(key, _)| is_wanted(*key));
    }

    pub fn start_next(&mut self, workers: &Workers) {
        if self.started.is_empty()
            && let Some((key, job)) = self.waiting.pop_front()
        {
            let result = self.started.push_back_mut((key, Arc::default())).1.clone();
            // A panic here would end the process. The mesh stays in full detail instead.
            workers.spawn(move || {
                _ = result.set(catch_unwind(AssertUnwindSafe(|| job.run(false))).unwrap_or_default())
            });
        }
    }

    pub fn finish(&mut self, workers: &Workers) {
        for (key, job) in self.waiting.drain(..) {
            self.started.push_back((key, Arc::new(workers.install(|| job.run(true)).into())));
        }
        self.started.iter().for_each(|(_, result)| _ = result.wait());
    }

    pub(super) fn take_finished(&mut self) -> Option<(u64, Arc<OnceLock<Hierarchy>>)> {
        self.started.pop_front_if(|(_, result)| result.get().is_some())
    }
}

impl Job {
    fn run(self, is_urgent: bool) -> Hierarchy {
        let _zone = profile::zone("prepare mesh");
        self.preparation.hierarchy(&self.mesh, is_urgent)
    }
}
