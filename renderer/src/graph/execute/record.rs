//! Turns a planned graph into commands.

use std::time::Instant;

use ash::vk;

use super::{InFlight, Recipe, Recorder, Ticket, closures, explain, pipelines, usage::check_usage};
use crate::{
    Result,
    gpu::{self, Access, Device, image_barrier, memory_barrier},
    graph::{Graph, declared::Bound, plan::Barrier},
    profile::{self, Counting, PassTime, StatisticsQueries, Timing, Tracy},
};

impl Graph<'_> {
    /// Plans the frame and records it. On an error, what was recorded must not be submitted.
    ///
    /// # Safety
    /// `commands` must be a primary command buffer of the device's queue family that is recording, outside
    /// rendering. Frames must be submitted to one queue, in the order that they were recorded. Imported
    /// resources must be in the states declared, and each pass must be valid Vulkan: its shaders, draws and copies
    /// must stay in bounds. Hand the ticket back before dropping the executor or renderer, or else leave
    /// [`Device::queue`] free for it to wait on.
    pub unsafe fn record(self, commands: vk::CommandBuffer) -> Result<Ticket> {
        let Self { executor, mut declared, mut records, stamp, mistake, is_explained, .. } = self;
        mistake.map_or(Ok(()), Err)?;
        let device = &executor.device;
        let (plan, repeats_plan) = executor.transients.plan(device, &declared)?;
        let frame = &mut executor.building;
        frame.heaps.clear();
        frame.heaps.extend(executor.transients.bind(device, &plan, &mut declared)?);
        let copies = executor.persistent.grant_storage(device, stamp, &plan.usages, &mut declared)?;
        check_usage(&plan, &declared)?;
        if !repeats_plan {
            executor.pipelines.build_for(&declared, plan.steps.iter().map(|step| step.pass));
        }

        let is_counted = executor.counting != Counting::Off;
        let is_timed =
            is_counted || is_explained || executor.timing != Timing::Off || profile::is_profiler_connected();
        let report = &mut frame.report;
        report.passes.clear();
        report.views.clear();
        (report.draw_calls, report.rays, report.meshes, report.materials) = Default::default();
        report.plans_made = std::mem::take(&mut executor.transients.plans_made);
        report.uploaded_bytes =
            frame.staging.used() + frame.uploads.iter().map(gpu::Uploads::staged_bytes).sum::<u64>();
        executor.pipelines.bound =
            (is_explained && device.capabilities().pipeline_executables.is_available()).then(Vec::new);
        report.anatomy = is_explained.then(|| explain::anatomy(&plan, &declared, &executor.scopes));
        report.transient_bytes = plan.heaps.iter().map(|heap| heap.size).sum();
        // SAFETY: the caller's promise covers the command buffer, and the plan orders the passes.
        unsafe {
            let wait_for_everything =
                || device.record_barriers(commands, &[memory_barrier(Access::ANY, Access::ANY)], &[]);
            let isolate = || (executor.timing == Timing::Isolated).then(wait_for_everything);
            frame.timestamps.begin(
                device,
                commands,
                if is_timed { 2 * plan.steps.len() as u32 } else { 0 },
            )?;
            let has_queries = is_counted
                && device.capabilities().pipeline_statistics.is_available()
                && !plan.steps.is_empty();
            frame.statistics = has_queries
                .then(|| StatisticsQueries::new(device, commands, plan.steps.len() as u32))
                .transpose()?;
            // A plan's first barriers assume that the last frame had the same plan.
            if !repeats_plan {
                wait_for_everything();
            }
            for [old, new] in copies {
                old.image()
                    .zip(new.image())
                    .into_iter()
                    .for_each(|(old, new)| device.record_image_copy(commands, old, new));
                frame.resources.push(old);
            }
            for (number, step) in (0..).zip(&plan.steps) {
                let pass = &declared.passes[step.pass];
                let (_zone, started) = (profile::zone(pass.name), is_timed.then(Instant::now));
                isolate();
                device.label(commands, Some(pass.name));
                frame.timestamps.write(commands);
                isolate();
                if executor.switches.full_barriers {
                    wait_for_everything();
                }
                record_barriers(device, commands, &plan.barriers[step.barriers.clone()], &declared.bound);
                frame.statistics.iter().for_each(|queries| queries.begin(commands, number));
                let mut recorder =
                    Recorder::new(device, commands, &declared, step.pass, &mut executor.pipelines);
                executor.passes_so_far += 1;
                let recorded = if executor.switches.max_passes.is_none_or(|max| executor.passes_so_far <= max)
                {
                    log::trace!(target: "lavis::pass", "recording {}", pass.name);
                    recorder.run(&mut executor.sets, &frame.uploads, records[step.pass].take())
                } else {
                    Ok(())
                };
                let draw_calls = recorder.draw_calls;
                report.draw_calls += draw_calls;
                frame.statistics.iter().for_each(|queries| queries.end(commands, number));
                isolate();
                frame.timestamps.write(commands);
                device.label(commands, None);
                recorded?;
                let times =
                    started.map(|started| (started.elapsed(), explain::image_bytes(&declared, step.pass)));
                report.passes.extend(times.map(|(elapsed, [attachment_bytes, image_bytes])| PassTime {
                    name: pass.name,
                    view: executor.scopes.path(pass.scope).clone(),
                    cpu_ms: elapsed.as_secs_f64() * 1e3,
                    gpu_ms: None,
                    draw_calls,
                    statistics: None,
                    attachment_bytes,
                    image_bytes,
                }));
                if let Some(anatomy) = &mut report.anatomy {
                    anatomy.passes[number as usize].executables = executor.pipelines.describe_bound()?;
                }
            }
            record_barriers(device, commands, &plan.barriers[plan.exit_barriers.clone()], &declared.bound);
        }

        frame.report.pipelines_built = executor.pipelines.built_in_frame;
        executor.sets.end_frame(&mut frame.retired);
        // A frame that only uploads or reads back says nothing about what the next one will need.
        if declared.passes.iter().any(|pass| pass.scope != Default::default()) {
            executor.persistent.free_unused(stamp, &executor.scopes);
        }
        frame.resources.append(&mut declared.bound);
        frame.ticket = gpu::unique_id();
        let ticket = Ticket(frame.ticket);
        let next = executor.spare.pop().unwrap_or_else(|| InFlight::new(device));
        executor.in_flight.push_back(std::mem::replace(frame, next));
        (executor.declared, executor.records) = (declared, closures::recycled(records));
        executor.is_frame_lost = false;
        Tracy::mark_frame();
        Ok(ticket)
    }

    /// Ends the frame as if it had run, but records nothing. Returns the pipelines that it would have bound.
    pub(crate) fn survey(self) -> Result<Vec<Recipe>> {
        let Self { executor, declared, mistake, .. } = self;
        mistake.map_or(Ok(()), Err)?;
        let (plan, _) = executor.transients.plan(&executor.device, &declared)?;
        executor.building.release();
        executor.building.readbacks.cancel();
        executor.is_frame_lost = false;
        Ok(pipelines::recipes(&declared, plan.steps.iter().map(|step| step.pass)).collect())
    }
}

/// Images that change layout get a barrier each. The rest are merged into one global memory barrier.
unsafe fn record_barriers(
    device: &Device,
    commands: vk::CommandBuffer,
    barriers: &[Barrier],
    bound: &[Bound],
) {
    const BATCH: usize = 16;
    for batch in barriers.chunks(BATCH) {
        let (mut images, mut count) = ([vk::ImageMemoryBarrier2::default(); BATCH], 0);
        let (mut from, mut to) = (Access::NONE, Access::NONE);
        for barrier in batch {
            let image =
                bound[barrier.resource as usize].image().filter(|_| barrier.from.layout != barrier.to.layout);
            if let Some(image) = image {
                images[count] = image_barrier(
                    image.raw(),
                    image.desc().subresources(barrier.mips, barrier.layers),
                    barrier.from,
                    barrier.to,
                );
                count += 1;
            }
            // Writes made through another image in the same memory are outside an image barrier's reach.
            if image.is_none() || barrier.from.layout == vk::ImageLayout::UNDEFINED {
                (from, to) = (from | barrier.from, to | barrier.to);
            }
        }
        let memory = (!from.stages.is_empty()).then(|| memory_barrier(from, to));
        // SAFETY: the caller's command buffer is recording, and the plan tracked these layouts.
        unsafe { device.record_barriers(commands, memory.as_slice(), &images[..count]) };
    }
}
