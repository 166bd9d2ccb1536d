//! What a finished frame cost.

use std::{
    ffi::{CString, c_char},
    mem::MaybeUninit,
};

use lavis::{
    Inspection,
    profile::{Counting, FrameReport, Timing},
};

use crate::{arguments::*, handles::*, renderer::with_renderer, result::*};

pub(crate) struct Report {
    frame: FrameReport,
    /// Each pass's name and view.
    names: Vec<[CString; 2]>,
    size: [u32; 2],
}

impl Report {
    pub fn new(frame: &FrameReport, size: [u32; 2]) -> Self {
        let names = frame.passes.iter().map(|pass| [pass.name, &pass.view].map(c_string)).collect();
        Self { frame: frame.clone(), names, size }
    }

    fn latest(report: &Option<Self>) -> Result<&Self> {
        report.as_ref().ok_or_else(|| LavisResult::NotReady.because(""))
    }
}

/// How passes are timed.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum LavisTiming {
    /// Not at all, unless they are counted or a profiler is active.
    Off = 0,
    /// As they run, so neighbors may overlap.
    Overlapped = 1,
    /// With full barriers round each, which is slower but blames no pass for another's work.
    Isolated = 2,
}

/// What is counted.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum LavisCounting {
    /// Only what the CPU knows anyway.
    Off = 0,
    /// Each pass's triangles and invocations. The engine's passes must then begin no pipeline statistics query.
    Passes = 1,
    /// Also each view's culling, for `lavisGetFrameInspection`. This adds passes.
    All = 2,
}

/// What a frame cost.
#[repr(C)]
pub struct LavisFrameReport {
    /// The size of this struct.
    pub struct_size: u32,
    /// How many passes `lavisGetPassReport` has: none unless they were timed or counted.
    pub pass_count: u32,
    /// Draw commands, but for those of the engine's callbacks. An indirect one can draw many meshes.
    pub draw_calls: u32,
    /// How many pipelines it waited for. Each is a hitch.
    pub pipelines_built: u32,
    /// Rays of real-time light.
    pub rays: u64,
    /// The scene's edits, and the passes' own data.
    pub uploaded_bytes: u64,
    /// Transient images and buffers, after aliasing.
    pub transient_bytes: u64,
}

/// What one pass cost.
#[repr(C)]
pub struct LavisPassReport {
    /// The size of this struct.
    pub struct_size: u32,
    /// Its draw commands.
    pub draw_calls: u32,
    /// Its name.
    pub name: *const c_char,
    /// The view that it drew for, such as `main` or `main/reflection 0`.
    pub view: *const c_char,
    /// The time spent recording it.
    pub cpu_milliseconds: f64,
    /// The device's time; negative if the queue has no timestamps.
    pub gpu_milliseconds: f64,
    /// The size of its attachments.
    pub attachment_bytes: u64,
    /// The size of the other images that it declared.
    pub image_bytes: u64,
    /// This and the next three are 0 unless it was counted, on a device that has pipeline statistics.
    pub triangles: u64,
    /// Of the vertex shader.
    pub vertex_invocations: u64,
    /// Of the fragment shader.
    pub fragment_invocations: u64,
    /// Of the compute shader.
    pub compute_invocations: u64,
}
growable!(LavisFrameReport..transient_bytes, LavisPassReport..compute_invocations);

/// How `lavisGetFrameInspection` writes.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum LavisInspectionFormat {
    /// One page that needs no other file.
    Html = 0,
    /// The same facts alone.
    Json = 1,
}

/// Chooses what later frames' reports hold. Both start off.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetReporting(
    renderer: LavisRenderer,
    timing: MaybeUninit<LavisTiming>,
    counting: MaybeUninit<LavisCounting>,
) -> LavisResult {
    let timings = [
        (LavisTiming::Off, Timing::Off),
        (LavisTiming::Overlapped, Timing::Overlapped),
        (LavisTiming::Isolated, Timing::Isolated),
    ];
    let countings = [
        (LavisCounting::Off, Counting::Off),
        (LavisCounting::Passes, Counting::Passes),
        (LavisCounting::All, Counting::All),
    ];
    with_renderer(renderer, |idle| {
        let (timing, counting) =
            (choose(timing, &timings, "timing")?, choose(counting, &countings, "counting")?);
        idle.host.renderer().set_timing(timing);
        idle.host.renderer().set_counting(counting);
        Ok(())
    })
}

/// Tells what the last finished frame cost, or returns `LAVIS_NOT_READY` if none has finished.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetFrameReport(
    renderer: LavisRenderer,
    report: *mut LavisFrameReport,
) -> LavisResult {
    with_renderer(renderer, |idle| {
        let (report, frame) = (out_struct(report, "report")?, &Report::latest(&idle.report)?.frame);
        report.put(LavisFrameReport {
            struct_size: 0,
            pass_count: frame.passes.len() as u32,
            draw_calls: frame.draw_calls,
            pipelines_built: frame.pipelines_built,
            rays: frame.rays,
            uploaded_bytes: frame.uploaded_bytes,
            transient_bytes: frame.transient_bytes,
        })
    })
}

/// Tells what one pass of the last finished frame cost. They are in the order that they ran, the engine's among them.
///
/// Ownership: the names are Lavis's, and last until the renderer finishes another frame.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetPassReport(
    renderer: LavisRenderer,
    index: u32,
    report: *mut LavisPassReport,
) -> LavisResult {
    with_renderer(renderer, |idle| {
        let (report, latest) = (out_struct(report, "report")?, Report::latest(&idle.report)?);
        let pass = latest.frame.passes.get(index as usize);
        let pass =
            pass.ok_or_else(|| LavisResult::ErrorNotFound.because(format_args!("there is no pass {index}")))?;
        let ([name, view], work) = (&latest.names[index as usize], pass.statistics.unwrap_or_default());
        report.put(LavisPassReport {
            struct_size: 0,
            draw_calls: pass.draw_calls,
            name: name.as_ptr(),
            view: view.as_ptr(),
            cpu_milliseconds: pass.cpu_ms,
            gpu_milliseconds: pass.gpu_ms.unwrap_or(-1.0),
            attachment_bytes: pass.attachment_bytes,
            image_bytes: pass.image_bytes,
            triangles: work.triangles,
            vertex_invocations: work.vertices,
            fragment_invocations: work.fragments,
            compute_invocations: work.compute_invocations,
        })
    })
}

/// Gives the last finished frame's passes, barriers and memory as `lavis inspect` writes them, in two calls. The
/// frame must have had `LavisFrameInfo::isInspected`.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetFrameInspection(
    renderer: LavisRenderer,
    format: MaybeUninit<LavisInspectionFormat>,
    size: *mut usize,
    text: *mut c_char,
) -> LavisResult {
    with_renderer(renderer, |idle| {
        let formats = [(LavisInspectionFormat::Html, true), (LavisInspectionFormat::Json, false)];
        let (is_html, latest) = (choose(format, &formats, "format")?, Report::latest(&idle.report)?);
        require(latest.frame.anatomy.is_some(), "the last finished frame did not have `isInspected`")?;
        let inspection = Inspection::new(idle.host.renderer(), &latest.frame, "frame", latest.size)?;
        put_text(&if is_html { inspection.to_html() } else { inspection.to_json() }, size, text)
    })
}
