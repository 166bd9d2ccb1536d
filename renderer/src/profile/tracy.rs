//! Zones, plots and memory events, sent to the Tracy client that the host has started.

use std::{collections::BTreeSet, ffi::CStr, panic::Location};

use tracy_client::{Client, GpuContext, GpuContextType, Span, plot_name, sys};

use super::FrameReport;
use crate::gpu::Device;

/// Tracy tells pools apart by this pointer.
static POOL: &CStr = c"GPU memory";
/// The CPU's and the device's clocks drift apart slowly, so they are synchronized again at this interval.
const FRAMES_BETWEEN_SYNCS: u32 = 256;

/// A span of CPU time in Tracy, which ends when dropped.
pub struct Zone {
    _span: Option<Span>,
}

/// Opens a CPU zone, if the `tracy` feature is on and a viewer is connected.
#[track_caller]
#[must_use]
pub fn zone(name: &str) -> Zone {
    let place = Location::caller();
    Zone {
        _span: connected().map(|client| client.span_alloc(Some(name), name, place.file(), place.line(), 0)),
    }
}

fn connected() -> Option<Client> {
    Client::running().filter(|_| Client::is_connected())
}

#[derive(Default)]
pub(crate) struct Tracy {
    /// Made once, since Tracy allows a process only 255 GPU contexts.
    context: Option<GpuContext>,
    next_query: u16,
    /// Frames with GPU zones since the viewer connected.
    frames: u32,
    /// The allocations that the viewer knows of.
    reported: BTreeSet<u64>,
}

impl Tracy {
    pub fn is_connected() -> bool {
        connected().is_some()
    }

    pub fn mark_frame() {
        connected().inspect(|client| client.frame_mark());
    }

    /// `ticks` holds a start and an end for each of the report's passes.
    pub fn report(&mut self, device: &Device, report: &FrameReport, ticks: &[u64]) {
        let Some(client) = connected() else {
            self.frames = 0;
            self.reported.clear();
            return;
        };
        client.plot(plot_name!("draw calls"), report.draw_calls.into());
        client.plot(plot_name!("GPU memory, MiB"), device.allocated_bytes() as f64 / f64::from(1 << 20));
        client.plot(plot_name!("transient memory, MiB"), report.transient_bytes as f64 / f64::from(1 << 20));
        self.report_memory(device);
        self.report_passes(client, device, report, ticks);
    }

    /// All in one burst, because a GPU zone that straddles a connection crashes the viewer.
    fn report_passes(&mut self, client: Client, device: &Device, report: &FrameReport, ticks: &[u64]) {
        let Some(&last) = ticks.last() else { return };
        // Without calibrated timestamps, the frame's end is the best guess at the device's clock.
        let now = || device.timestamp().unwrap_or(last) as i64;
        if self.context.is_none() {
            let (name, period) = (&device.adapter().name, device.limits().timestamp_period);
            self.context = client.new_gpu_context(Some(name), GpuContextType::Vulkan, now(), period).ok();
        }
        let Some(context) = &self.context else { return };
        if self.frames.is_multiple_of(FRAMES_BETWEEN_SYNCS) {
            context.sync_gpu_time(now());
        }
        self.frames = self.frames.wrapping_add(1);
        for (pass, [start, end]) in report.passes.iter().zip(ticks.as_chunks().0) {
            let query = self.next_query;
            self.next_query = query.wrapping_add(2);
            context.begin_span_alloc(pass.name, &pass.view, file!(), line!(), query);
            context.end_span(query + 1);
            context.upload_gpu_timestamp(query, *start as i64);
            context.upload_gpu_timestamp(query + 1, *end as i64);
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
