//! A queue of slow jobs that run on a thread pool while frames go on.

use std::{
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{Arc, Condvar, Mutex, PoisonError},
};

use crate::gpu::{Workers, lock};

type Job<T> = Box<dyn FnOnce() -> T + Send>;

/// Dropping it cancels what has not started and waits for the rest, so that no job outlives what it uses.
pub(super) struct Background<T>(Arc<Shared<T>>);

struct Shared<T> {
    queue: Mutex<Queue<T>>,
    job_ended: Condvar,
}

struct Queue<T> {
    waiting: VecDeque<Job<T>>,
    done: Vec<std::thread::Result<T>>,
    /// How many threads have been asked to take jobs.
    threads: usize,
    /// How many of them are in a job.
    running: usize,
}

impl<T> Default for Background<T> {
    fn default() -> Self {
        let queue = Queue { waiting: VecDeque::new(), done: Vec::new(), threads: 0, running: 0 };
        Self(Arc::new(Shared { queue: Mutex::new(queue), job_ended: Condvar::new() }))
    }
}

impl<T: Send + 'static> Background<T> {
    /// An urgent job goes before all that wait.
    pub fn push(&self, workers: &Workers, is_urgent: bool, job: impl FnOnce() -> T + Send + 'static) {
        let mut queue = lock(&self.0.queue);
        if is_urgent {
            queue.waiting.push_front(Box::new(job))
        } else {
            queue.waiting.push_back(Box::new(job))
        }
        // One thread stays free for the work that a frame waits for.
        if queue.threads >= (workers.count() - 1).max(1) {
            return;
        }
        queue.threads += 1;
        let shared = self.0.clone();
        workers.spawn(move || {
            let mut queue = lock(&shared.queue);
            while let Some(job) = queue.waiting.pop_front() {
                queue.running += 1;
                drop(queue);
                // A panic that left this closure would end the process.
                let result = catch_unwind(AssertUnwindSafe(job));
                queue = lock(&shared.queue);
                queue.running -= 1;
                queue.done.push(result);
                shared.job_ended.notify_all();
            }
            queue.threads -= 1;
        });
    }

    /// A job's panic is resumed here, on the host's thread.
    pub fn take_done(&self) -> Vec<T> {
        let done = std::mem::take(&mut lock(&self.0.queue).done);
        done.into_iter().map(|result| result.unwrap_or_else(|panic| resume_unwind(panic))).collect()
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        let mut queue = lock(&self.0.queue);
        queue.waiting.clear();
        self.0
            .job_ended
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
        drop(background.0.job_ended.wait_while(lock(&background.0.queue), |queue| queue.running > 0));
        assert!(catch_unwind(AssertUnwindSafe(|| background.take_done())).is_err());
    }
}
