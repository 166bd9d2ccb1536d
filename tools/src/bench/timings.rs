//! Gathers each frame's times.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use lavis::profile::{FrameReport, PassTime};

use super::report::{Pass, Times};

pub struct Timings {
    /// When the last frame finished, on the wall and in this thread's own time.
    last: (Instant, ThreadTime),
    workers_at_start: Duration,
    pub frame_ms: Vec<f64>,
    pub cpu_ms: Vec<f64>,
    pub rays: Vec<f64>,
    frames: Vec<Vec<PassTime>>,
}

impl Timings {
    pub fn start() -> Self {
        Self {
            workers_at_start: workers_time(),
            last: (Instant::now(), ThreadTime::now()),
            frame_ms: Vec::new(),
            cpu_ms: Vec::new(),
            rays: Vec::new(),
            frames: Vec::new(),
        }
    }

    /// Counts a frame that has just finished.
    pub fn add(&mut self, report: &FrameReport) {
        let now = (Instant::now(), ThreadTime::now());
        self.frame_ms.push((now.0 - self.last.0).as_secs_f64() * 1e3);
        self.cpu_ms.push(now.1.duration_since(self.last.1).as_secs_f64() * 1e3);
        self.rays.push(report.rays as f64);
        self.frames.push(report.passes.clone());
        self.last = now;
    }

    /// Shares the workers' time among the frames. Waking them in each frame to ask would cost as much as the frame.
    pub fn finish(mut self) -> Self {
        let each = (workers_time() - self.workers_at_start).as_secs_f64() * 1e3 / self.cpu_ms.len() as f64;
        self.cpu_ms.iter_mut().for_each(|time| *time += each);
        self
    }

    /// In the order in which they first ran. A pass's runs within a frame add up, and no run counts as 0.
    pub fn passes(&self) -> Vec<Pass> {
        let is_same = |a: &PassTime, b: &PassTime| (a.name, &a.view) == (b.name, &b.view);
        let mut distinct: Vec<&PassTime> = Vec::new();
        for run in self.frames.iter().flatten() {
            if !distinct.iter().any(|known| is_same(known, run)) {
                distinct.push(run);
            }
        }
        let summary = |pass: &PassTime| {
            let times = |time: fn(&PassTime) -> Option<f64>| {
                let total = |frame: &Vec<_>| {
                    frame
                        .iter()
                        .filter(|run| is_same(run, pass))
                        .try_fold(0.0, |sum, run| Some(sum + time(run)?))
                };
                self.frames.iter().map(total).collect::<Option<_>>().map(Times::new)
            };
            let cpu_ms = times(|run| Some(run.cpu_ms))?;
            Some(Pass {
                name: pass.name.into(),
                view: pass.view.to_string(),
                cpu_ms,
                gpu_ms: times(|run| run.gpu_ms),
            })
        };
        distinct.into_iter().filter_map(summary).collect()
    }
}

/// What Lavis's other threads have used. The driver's do not count.
fn workers_time() -> Duration {
    rayon::broadcast(|_| ThreadTime::now().as_duration()).into_iter().sum()
}
