//! Gathers each frame's times.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use lavis::profile::{FrameReport, PassTime, PipelineStatistics};

use super::report::{Hitch, Pass, Times, Work};

/// How many of the slowest frames are reported.
const WORST_FRAMES: usize = 5;

pub struct Timings {
    /// When the last frame finished, on the wall and in this thread's own time.
    last: (Instant, ThreadTime),
    workers_at_start: Duration,
    pub frame_ms: Vec<f64>,
    pub cpu_ms: Vec<f64>,
    pub frames: Vec<FrameReport>,
}

impl Timings {
    pub fn start() -> Self {
        Self {
            workers_at_start: workers_time(),
            last: (Instant::now(), ThreadTime::now()),
            frame_ms: Vec::new(),
            cpu_ms: Vec::new(),

            frames: Vec::new(),
        }
    }

    /// Counts a frame that has just finished.
    pub fn add(&mut self, report: &FrameReport) {
        let now = (Instant::now(), ThreadTime::now());
        self.frame_ms.push((now.0 - self.last.0).as_secs_f64() * 1e3);
        self.cpu_ms.push(now.1.duration_since(self.last.1).as_secs_f64() * 1e3);

        self.frames.push(report.clone());
        self.last = now;
    }

    /// Shares the workers' time among the frames. Waking them in each frame to ask would cost as much as the frame.
    pub fn finish(mut self) -> Self {
        let each = (workers_time() - self.workers_at_start).as_secs_f64() * 1e3 / self.cpu_ms.len() as f64;
        self.cpu_ms.iter_mut().for_each(|time| *time += each);
        self
    }

    /// In the order in which they first ran. A pass's runs within a frame add up, and no run counts as 0.
    /// Their work is that of the `counted` frames.
    pub fn passes(&self, counted: &[FrameReport]) -> Vec<Pass> {
        let mut distinct: Vec<&PassTime> = Vec::new();
        for run in self.frames.iter().flat_map(|frame| &frame.passes) {
            if !distinct.iter().any(|known| is_same(known, run)) {
                distinct.push(run);
            }
        }
        let has_statistics =
            counted.iter().flat_map(|frame| &frame.passes).any(|run| run.statistics.is_some());
        let summary = |pass: &PassTime| {
            let mean = |count: &dyn Fn(&PassTime) -> Option<u64>| {
                totals(counted, pass, |run| count(run).map(|count| count as f64)).map(|times| times.mean)
            };
            let statistic = |count: fn(PipelineStatistics) -> u64| {
                mean(&|run| run.statistics.map(count)).filter(|_| has_statistics)
            };
            Some(Pass {
                name: pass.name.into(),
                view: pass.view.to_string(),
                cpu_ms: totals(&self.frames, pass, |run| Some(run.cpu_ms))?,
                gpu_ms: totals(&self.frames, pass, |run| run.gpu_ms),
                work: Work {
                    triangles: statistic(|it| it.triangles),
                    triangles_out: statistic(|it| it.triangles_out),
                    vertices: statistic(|it| it.vertices),
                    fragments: statistic(|it| it.fragments),
                    compute_invocations: statistic(|it| it.compute_invocations),
                    attachment_bytes: mean(&|run| Some(run.attachment_bytes)),
                    image_bytes: mean(&|run| Some(run.image_bytes)),
                },
            })
        };
        distinct.into_iter().filter_map(summary).collect()
    }

    /// An interval holds the device's work on one frame, and the CPU's on the next. `ahead` follows the last.
    pub fn worst_frames(&self, passes: &[Pass], ahead: Option<&FrameReport>) -> Vec<Hitch> {
        let mut order: Vec<_> = (0..self.frames.len()).collect();
        order.sort_by(|a, b| self.frame_ms[*b].total_cmp(&self.frame_ms[*a]));
        let hitch = |frame: usize| {
            let recorded = ahead.and(self.frames.get(frame + 1).or(ahead)).unwrap_or(&self.frames[frame]);
            let excesses = passes.iter().filter_map(|pass| {
                Some((pass, pass.gpu_ms.as_ref().map(|it| it.samples[frame] - it.median)?))
            });
            let slowest = excesses.filter(|(_, excess)| *excess > 0.0).max_by(|a, b| a.1.total_cmp(&b.1));
            Hitch {
                frame,
                frame_ms: self.frame_ms[frame],
                cpu_ms: self.cpu_ms[frame],
                pipelines_built: recorded.pipelines_built,
                plans_made: recorded.plans_made,
                uploaded_bytes: recorded.uploaded_bytes,
                pass: slowest.map(|(pass, _)| pass.label()),
                pass_excess_ms: slowest.map_or(0.0, |(_, excess)| excess),
            }
        };
        order.into_iter().take(WORST_FRAMES).map(hitch).collect()
    }
}

fn is_same(a: &PassTime, b: &PassTime) -> bool {
    (a.name, &a.view) == (b.name, &b.view)
}

fn totals(
    frames: &[FrameReport],
    pass: &PassTime,
    value: impl Fn(&PassTime) -> Option<f64>,
) -> Option<Times> {
    let total = |frame: &FrameReport| {
        frame.passes.iter().filter(|run| is_same(run, pass)).try_fold(0.0, |sum, run| Some(sum + value(run)?))
    };
    frames.iter().map(total).collect::<Option<_>>().map(Times::new)
}

/// What Lavis's other threads have used. The driver's do not count.
fn workers_time() -> Duration {
    rayon::broadcast(|_| ThreadTime::now().as_duration()).into_iter().sum()
}
