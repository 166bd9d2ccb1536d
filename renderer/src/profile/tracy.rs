//! Zones, plots and memory events, sent to the Tracy client that the host has started.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::CStr,
    panic::Location,
    sync::atomic::{AtomicU64, Ordering},
};

pub use tracy_client::Span;
use tracy_client::{Client, GpuContext, GpuContextType, PlotName, plot_name, sys};

use super::{FrameReport, GpuTimes};
use crate::gpu::Device;

/// Tracy tells pools apart by this pointer.
static POOL: &CStr = c"GPU memory";
/// The CPU's and the device's clocks drift apart slowly, so they are synchronized again at this interval.
const FRAMES_BETWEEN_SYNCS: u32 = 256;

/// How many frames have been marked, by all renderers.
static MARKS: AtomicU64 = AtomicU64::new(0);

pub fn span(name: &str, place: &Location) -> Option<Span> {
    connected().map(|client| client.span_alloc(Some(name), name, place.file(), place.line(), 0))
}

fn connected() -> Option<Client> {
    Client::running().filter(|_| Client::is_connected())
}

#[derive(Default)]
pub(crate) struct Tracy {
    /// Made once, since Tracy allows a process only 255 GPU contexts.
    context: Option<GpuContext>,
    next_query: u16,
    /// The timestamp period at the last frame.
    period: f32,
    /// Frames with GPU zones since the viewer connected.
    frames: u32,
    /// The allocations that the viewer knows of.
    reported: BTreeSet<u64>,
    /// By a pass's or a view's name and the counter's. Tracy keeps each name for good.
    plots: BTreeMap<(String, &'static str), PlotName>,
}

impl Tracy {
    pub fn is_connected() -> bool {
        connected().is_some()
    }

    pub fn mark_frame() {
        if let Some(client) = connected() {
            client.frame_mark();
            MARKS.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// What sends the RGBA picture of the frame that is now being declared, once it has been drawn.
    pub fn image_sender([width, height]: [u32; 2]) -> impl FnOnce(&[u8]) + Send + Sync {
        let mark = MARKS.load(Ordering::Relaxed);
        move |bytes| {
            if let (Some(client), Ok(age)) = (connected(), u8::try_from(MARKS.load(Ordering::Relaxed) - mark))
            {
                client.frame_image(bytes, width as u16, height as u16, age, false);
            }
        }
    }

    pub fn report(&mut self, device: &Device, report: &FrameReport, times: &GpuTimes) {
        let Some(client) = connected() else {
            self.frames = 0;
            self.reported.clear();
            return;
        };
        client.plot(plot_name!("draw calls"), report.draw_calls.into());
        client.plot(plot_name!("GPU memory, MiB"), device.allocated_bytes() as f64 / f64::from(1 << 20));
        client.plot(plot_name!("transient memory, MiB"), report.transient_bytes as f64 / f64::from(1 << 20));
        client.plot(plot_name!("uploaded bytes"), report.uploaded_bytes as f64);
        client.plot(plot_name!("pipelines built"), report.pipelines_built.into());
        client.plot(plot_name!("plans made"), report.plans_made.into());
        client.plot(plot_name!("rays"), report.rays as f64);
        self.plot_counts(&client, report);
        self.report_memory(device);
        self.report_passes(client, device, report, times);
    }

    /// Passes of one name are summed. A counter gets its plot once it is above 0.
    fn plot_counts(&mut self, client: &Client, report: &FrameReport) {
        let mut values = BTreeMap::<(&str, &'static str), f64>::new();
        for (pass, work) in report.passes.iter().filter_map(|pass| Some((pass, pass.statistics?))) {
            for (counter, value) in [
                ("triangles", work.triangles),
                ("triangles out", work.triangles_out),
                ("vertices", work.vertices),
                ("fragments", work.fragments),
                ("compute invocations", work.compute_invocations),
                ("attachment bytes", pass.attachment_bytes),
                ("image bytes", pass.image_bytes),
            ] {
                *values.entry((pass.name, counter)).or_default() += value as f64;
            }
        }
        for view in &report.views {
            let counts = [
                ("instances tested", view.instances.tested),
                ("instances after frustum", view.instances.after_frustum),
                ("instances after occlusion", view.instances.after_occlusion),
                ("clusters tested", view.clusters.tested),
                ("clusters after LOD", view.clusters.after_lod),
                ("clusters after frustum", view.clusters.after_frustum),
                ("clusters after cone", view.clusters.after_cone),
                ("clusters after occlusion", view.clusters.after_occlusion),
                ("rays", view.rays),
            ];
            values.extend(counts.map(|(counter, value)| ((&*view.view, counter), value as f64)));
            values.insert((&view.view, "lamps per pixel"), view.lamps_per_pixel);
        }
        for ((owner, counter), value) in values {
            let key = (owner.to_owned(), counter);
            if value > 0.0 || self.plots.contains_key(&key) {
                let name = self
                    .plots
                    .entry(key)
                    .or_insert_with(|| PlotName::new_leak(format!("{owner}: {counter}").replace('\0', "")));
                client.plot(*name, value);
            }
        }
    }

    /// All in one burst, because a GPU zone that straddles a connection crashes the viewer.
    fn report_passes(&mut self, client: Client, device: &Device, report: &FrameReport, times: &GpuTimes) {
        let now = || times.now(device) as i64;
        if self.context.is_none() && !times.is_empty() {
            // A context's period is fixed and the device's is not, so Tracy is given nanoseconds.
            let name = &device.adapter().name;
            self.context = client.new_gpu_context(Some(name), GpuContextType::Vulkan, now(), 1.0).ok();
        }
        let Some(context) = self.context.as_ref().filter(|_| !times.is_empty()) else { return };
        let is_rescaled = std::mem::replace(&mut self.period, times.period()) != times.period();
        if is_rescaled || self.frames.is_multiple_of(FRAMES_BETWEEN_SYNCS) {
            context.sync_gpu_time(now());
        }
        self.frames = self.frames.wrapping_add(1);
        for (pass, [start, end]) in report.passes.iter().zip(times.passes()) {
            let query = self.next_query;
            self.next_query = query.wrapping_add(2);
            context.begin_span_alloc(pass.name, &pass.view, file!(), line!(), query);
            context.end_span(query + 1);
            context.upload_gpu_timestamp(query, start as i64);
            context.upload_gpu_timestamp(query + 1, end as i64);
        }
    }

    /// An allocation's id stands in for its address, so no live address is reported twice.
    fn report_memory(&mut self, device: &Device) {
        let live = device.allocations();
        let address = |id: u64| std::ptr::without_provenance(id as usize);
        self.reported.retain(|id| {
            let is_live = live.binary_search_by_key(id, |allocation| allocation.id).is_ok();
            if !is_live {
                // SAFETY: the client is running, the name is static, and Tracy never follows the address.
                unsafe { sys::___tracy_emit_memory_free_named(address(*id), POOL.as_ptr()) };
            }
            is_live
        });
        for allocation in live.iter().filter(|allocation| self.reported.insert(allocation.id)) {
            // SAFETY: as above.
            unsafe {
                sys::___tracy_emit_memory_alloc_named(
                    address(allocation.id),
                    allocation.size as usize,
                    POOL.as_ptr(),
                )
            };
        }
    }
}
