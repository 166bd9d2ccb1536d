//! A queue of slow jobs that run on a thread pool while frames go on.

use std::{
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{Arc, Condvar, Mutex, PoisonError},
};

use crate::gpu::{Workers, lock};

type Job<T> = Box<dyn FnOnce() -> T + Send>;

/// Dropping it cancels what has not started and waits for the rest, so that no job outlives what it uses.
pub(super) struct Background<T>(Arc<(Mutex<Queue<T>>, Condvar)>);

struct Queue<T> {
    waiting: VecDeque<Job<T>>,
    done: Vec<std::thread::Result<T>>,
    /// How many threads have been asked to take jobs, and how many are in one.
    takers: usize,
    running: usize,
}

impl<T> Default for Background<T> {
    fn default() -> Self {
        let queue = Queue { waiting: VecDeque::new(), done: Vec::new(), takers: 0, running: 0 };
        Self(Arc::new((Mutex::new(queue), Condvar::new())))
    }
}

impl<T: Send + 'static> Background<T> {
    /// An urgent job goes before all that wait.
    pub fn push(&self, workers: &Workers, is_urgent: bool, job: impl FnOnce() -> T + Send + 'static) {
        let mut queue = lock(&self.0.0);
        if is_urgent {
            queue.waiting.push_front(Box::new(job))
        } else {
            queue.waiting.push_back(Box::new(job))
        }
        // One thread stays free for the work that a frame waits for.
        if queue.takers >= (workers.count() - 1).max(1) {
            return;
        }
        queue.takers += 1;
        let shared = self.0.clone();
        workers.spawn(move || {
            let mut queue = lock(&shared.0);
            while let Some(job) = queue.waiting.pop_front() {
                queue.running += 1;
                drop(queue);
                // A panic that left this closure would end the process.
                let result = catch_unwind(AssertUnwindSafe(job));
                queue = lock(&shared.0);
                queue.running -= 1;
                queue.done.push(result);
                shared.1.notify_all();
            }
            queue.takers -= 1;
        });
    }

    /// A job's panic goes on here, on the host's thread.
    pub fn take_done(&self) -> Vec<T> {
        let done = std::mem::take(&mut lock(&self.0.0).done);
        done.into_iter().map(|result| result.unwrap_or_else(|panic| resume_unwind(panic))).collect()
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        let mut queue = lock(&self.0.0);
        queue.waiting.clear();
        self.0
            .1
            .wait_while(queue, |queue| queue.running > 0)
            .unwrap_or_else(PoisonError::into_inner)
            .done
            .clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jobs_panic_reaches_whoever_collects_it() {
        let (background, (sender, receiver)) =
            (Background::<()>::default(), std::sync::mpsc::channel::<()>());
        background.push(&Workers::default(), false, move || {
            let _held = sender;
            panic!("a bug")
        });
        receiver.recv().unwrap_err();
        drop(background.0.1.wait_while(lock(&background.0.0), |queue| queue.running > 0));
        assert!(catch_unwind(AssertUnwindSafe(|| background.take_done())).is_err());
    }
}
