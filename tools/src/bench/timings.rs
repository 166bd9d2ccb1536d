//! Gathers each frame's times.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use lavis::profile::{FrameReport, PassTime};

use super::report::{Pass, Times};

pub struct Timings {
    /// When the last frame finished, on the wall and in the time of Lavis's own threads.
    last: (Instant, Duration),
    pub frame_ms: Vec<f64>,
    pub cpu_ms: Vec<f64>,
    pub rays: Vec<f64>,
    frames: Vec<Vec<PassTime>>,
}

impl Timings {
    pub fn start() -> Self {
        Self {
            last: (Instant::now(), cpu_time()),
            frame_ms: Vec::new(),
            cpu_ms: Vec::new(),
            rays: Vec::new(),
            frames: Vec::new(),
        }
    }

    /// Counts a frame that has just finished.
    pub fn add(&mut self, report: &FrameReport) {
        let now = (Instant::now(), cpu_time());
        self.frame_ms.push((now.0 - self.last.0).as_secs_f64() * 1e3);
        self.cpu_ms.push((now.1 - self.last.1).as_secs_f64() * 1e3);
        self.rays.push(report.rays as f64);
        self.frames.push(report.passes.clone());
        self.last = now;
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

/// What this thread and the workers have used. The driver's threads do not count.
fn cpu_time() -> Duration {
    rayon::broadcast(|_| ThreadTime::now().as_duration()).into_iter().sum::<Duration>()
        + ThreadTime::now().as_duration()
}
