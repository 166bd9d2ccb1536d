//! The time of a plain full-screen copy, which is the unit for what effects cost.

use std::{sync::Arc, time::Instant};

use anyhow::Result;
use lavis::{
    ash::vk,
    gpu::{Commands, Device},
    graph::{Executor, ImageDesc},
    profile::Timing,
};

use super::report::Times;
use crate::shaders;

const RUNS: u32 = 9;

#[allow(unsafe_code)]
pub fn milliseconds(device: &Arc<Device>, size: [u32; 2]) -> Result<f64> {
    let desc = ImageDesc::new(vk::Format::R16G16B16A16_SFLOAT, size);
    let mut executor = Executor::new(device);
    let mut commands = Commands::new(device, "copy")?;
    executor.set_timing(Timing::Isolated);
    let once = |run: u32| {
        let mut graph = executor.begin_frame();
        let source = graph.kept_image("source", desc, ());
        if source.is_stale {
            graph.clear_image("fill", source.handle, [0.25, 0.5, 2.0, 1.0]);
        }
        // Persistent, or the graph would cull a pass whose result nobody reads.
        let copy = graph.kept_image("copy", desc, run).handle;
        graph
            .compute("plain copy", shaders::copy::Bindings { source: source.handle, copy })
            .dispatch_over(copy);
        let start = Instant::now();
        // SAFETY: the commands are recorded once, submitted, and waited for before the frame is finished.
        let report = unsafe {
            let ticket = graph.record(commands.begin()?)?;
            commands.submit(None, None)?;
            commands.wait()?;
            executor.finish(ticket)?
        };
        Ok(report.passes.last().and_then(|pass| pass.gpu_ms).unwrap_or(start.elapsed().as_secs_f64() * 1e3))
    };
    Ok(Times::new((0..RUNS).map(once).collect::<Result<_>>()?).median)
}
