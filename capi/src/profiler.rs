//! Lavis's zones, for the engine's own profiler.

use std::{
    ffi::{c_char, c_void},
    panic::Location,
    sync::Arc,
};

use lavis::{
    gpu::Device,
    profile::{FrameReport, GpuTimes, host},
};

use crate::{
    arguments::{growable, read_optional},
    result::{LavisResult, c_string, guard, require},
    vulkan::*,
};

/// Room for a profiler to note what it needs to end a zone, such as a `TracyCZoneCtx`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct LavisZoneState {
    /// They start as 0.
    pub words: [u64; 4],
}

/// When the device ran one pass.
#[repr(C)]
pub struct LavisGpuZone {
    /// The pass's name.
    pub name: *const c_char,
    /// Its view, such as `main/reflection 0`.
    pub view: *const c_char,
    /// In nanoseconds of the device's clock.
    pub begin: u64,
    /// The same.
    pub end: u64,
}

/// When the device ran the passes of one frame.
#[repr(C)]
pub struct LavisGpuFrame {
    /// The size of this struct.
    pub struct_size: u32,
    /// The device.
    pub device: VkDevice,
    /// Its name.
    pub device_name: *const c_char,
    /// Its clock now, in nanoseconds. Without `VK_EXT_calibrated_timestamps`, the end of the last zone.
    pub now: u64,
    /// The nanoseconds in a tick of that clock. MoltenVK changes it, and then the clock jumps.
    pub timestamp_period: f32,
    /// How many zones.
    pub zone_count: u32,
    /// In the order that they ran.
    pub zones: *const LavisGpuZone,
}

/// A profiler. `lavis_tracy.hpp` has one for Tracy. Any thread may call these, and several at once. What they are
/// given lasts for the call.
#[repr(C)]
pub struct LavisProfilerCallbacks {
    /// The size of this struct.
    pub struct_size: u32,
    /// Passed to each callback.
    pub user_data: *mut c_void,
    /// Whether zones are wanted now. While they are, passes are timed. Optional: by default they always are.
    pub is_active: Option<unsafe extern "C" fn(user_data: *mut c_void) -> VkBool32>,
    /// Begins a CPU zone. Optional, together with `endZone`.
    pub begin_zone: Option<
        unsafe extern "C" fn(
            user_data: *mut c_void,
            name: *const c_char,
            file: *const c_char,
            line: u32,
            state: *mut LavisZoneState,
        ),
    >,
    /// Ends the innermost zone of the thread.
    pub end_zone: Option<unsafe extern "C" fn(user_data: *mut c_void, state: *const LavisZoneState)>,
    /// Takes a frame's GPU zones, as its ticket is finished. Optional.
    pub gpu_frame: Option<unsafe extern "C" fn(user_data: *mut c_void, frame: *const LavisGpuFrame)>,
}
growable!(LavisProfilerCallbacks..gpu_frame);

struct Profiler(LavisProfilerCallbacks);

// SAFETY: the header says that any thread may call them.
unsafe impl Send for Profiler {}
// SAFETY: as above.
unsafe impl Sync for Profiler {}

impl host::Profiler for Profiler {
    fn is_active(&self) -> bool {
        // SAFETY: the engine gave the callback with its data.
        self.0.is_active.is_none_or(|is_active| unsafe { is_active(self.0.user_data) } != 0)
    }

    fn begin_zone(&self, name: &str, place: &Location) -> [u64; 4] {
        let mut state = LavisZoneState { words: [0; 4] };
        if let Some(begin) = self.0.begin_zone {
            let (name, file) = (c_string(name), place.file_as_c_str());
            // SAFETY: as above, and the pointers outlive the call.
            unsafe { begin(self.0.user_data, name.as_ptr(), file.as_ptr(), place.line(), &mut state) };
        }
        state.words
    }

    fn end_zone(&self, words: [u64; 4]) {
        if let Some(end) = self.0.end_zone {
            // SAFETY: as above.
            unsafe { end(self.0.user_data, &LavisZoneState { words }) };
        }
    }

    fn report(&self, device: &Device, report: &FrameReport, times: &GpuTimes) {
        let Some(gpu_frame) = self.0.gpu_frame.filter(|_| !times.is_empty()) else { return };
        let names: Vec<_> = report.passes.iter().map(|pass| [pass.name, &pass.view].map(c_string)).collect();
        let zones: Vec<_> = std::iter::zip(&names, times.passes())
            .map(|([name, view], [begin, end])| LavisGpuZone {
                name: name.as_ptr(),
                view: view.as_ptr(),
                begin,
                end,
            })
            .collect();
        let device_name = c_string(&device.adapter().name);
        let frame = LavisGpuFrame {
            struct_size: size_of::<LavisGpuFrame>() as u32,
            device: device.raw().handle(),
            device_name: device_name.as_ptr(),
            now: times.now(device),
            timestamp_period: times.period(),
            zone_count: zones.len() as u32,
            zones: zones.as_ptr(),
        };
        // SAFETY: as above.
        unsafe { gpu_frame(self.0.user_data, &frame) };
    }
}

/// Sends the zones of every renderer in the process, and of the engine's passes, to a profiler. Null removes it.
///
/// Ownership: it copies the struct. Zones that are open end in the old profiler, so keep its `userData` until the
/// renderers are destroyed.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetProfiler(callbacks: *const LavisProfilerCallbacks) -> LavisResult {
    guard(|| {
        let callbacks = read_optional(callbacks, "callbacks")?;
        let is_paired = callbacks.as_ref().is_none_or(|it| it.begin_zone.is_some() == it.end_zone.is_some());
        require(is_paired, "give both `beginZone` and `endZone`, or neither")?;
        host::set_profiler(callbacks.map(|callbacks| Arc::new(Profiler(callbacks)) as _));
        Ok(())
    })
}
