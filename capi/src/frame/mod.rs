//! A frame: begun, declared, recorded, and finished by its ticket.

mod attachments;
mod passes;
mod recording;
mod resources;
mod stages;
mod view;

use std::{cell::Cell, sync::Arc};

use lavis::{
    Frame, Renderer, Time,
    ash::vk::Handle,
    graph::{Graph, Ticket},
};
pub use {attachments::*, passes::*, recording::*, resources::*, stages::*, view::*};

use crate::{
    arguments::*,
    handles::*,
    renderer::{Host, Idle, RENDERERS, Shared, with_renderer},
    report::Report,
    result::*,
    vulkan::*,
};

/// The renderer of each open frame.
static FRAMES: Registry<Shared> = Registry::new("frame");

pub(crate) struct OpenFrame {
    handle: LavisFrame,
    /// Its true lifetime is that of the renderer beside it.
    frame: Frame<'static>,
    resources: Resources,
    /// That of the last view.
    size: [u32; 2],
}

// SAFETY: its closures hold only parts of the renderer, which is `Send` and goes with it, and the engine's callbacks.
unsafe impl Send for OpenFrame {}

impl OpenFrame {
    /// Makes its handle stale.
    pub fn close(self) -> Result<Self> {
        FRAMES.remove(self.handle).map(|()| self)
    }
}

type Lent = (LavisFrame, *mut Graph<'static>, *mut Resources);

thread_local! {
    /// The graph that a stage's callback on this thread may add to. The renderer is locked meanwhile.
    static LENT: Cell<Option<Lent>> = const { Cell::new(None) };
}

/// Gives a thread's variable a value while `body` runs, and puts the old one back even after a panic.
fn while_set<V: Copy, T>(
    key: &'static std::thread::LocalKey<Cell<V>>,
    value: V,
    body: impl FnOnce() -> T,
) -> T {
    struct Restore<V: Copy + 'static>(&'static std::thread::LocalKey<Cell<V>>, V);
    impl<V: Copy> Drop for Restore<V> {
        fn drop(&mut self) {
            self.0.set(self.1);
        }
    }
    let _restore = Restore(key, key.replace(value));
    body()
}

/// Lets the calls that `callback` makes with the frame's handle reach its graph.
fn lend<T>(
    handle: LavisFrame,
    graph: &mut Graph,
    resources: &mut Resources,
    callback: impl FnOnce() -> T,
) -> T {
    while_set(&LENT, Some((handle, std::ptr::from_mut(graph).cast(), resources)), callback)
}

fn with_open_frame(handle: LavisFrame, body: impl FnOnce(&mut OpenFrame) -> Result<()>) -> Result<()> {
    let shared = FRAMES.get(handle)?;
    let mut state = shared.lock()?;
    body(state.frame.as_mut().filter(|open| open.handle == handle).ok_or_else(|| stale(handle, "frame"))?)
}

/// Runs the body of an exported function that adds to a frame's graph, in a stage's callback or outside one.
fn with_graph(
    handle: LavisFrame,
    body: impl FnOnce(&mut Graph, &mut Resources) -> Result<()>,
) -> LavisResult {
    guard(|| match LENT.get() {
        Some((lent, graph, resources)) if lent == handle => {
            // SAFETY: `lend` holds both borrows further up this stack, and no one else can take them meanwhile.
            while_set(&LENT, None, || unsafe { body(&mut *graph, &mut *resources) })
        }
        _ => with_open_frame(handle, |open| body(open.frame.graph(), &mut open.resources)),
    })
}

/// When a frame is. Lavis reads no clock to draw.
#[repr(C)]
pub struct LavisFrameInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// The seconds since the frame before.
    pub delta_seconds: f32,
    /// Since any start that the engine likes.
    pub seconds: f64,
    /// The frame's number, which seeds noise.
    pub number: u64,
    /// Whether its report gets all that `lavisGetFrameInspection` needs, which is slow.
    pub is_inspected: VkBool32,
}
growable!(LavisFrameInfo..is_inspected);

impl LavisFrameInfo {
    pub(crate) fn time(&self) -> Result<Time> {
        require(
            self.seconds.is_finite() && self.delta_seconds.is_finite(),
            "the frame's time is not finite",
        )?;
        let mut time = Time::default();
        (time.seconds, time.step, time.frame) = (self.seconds, self.delta_seconds, self.number);
        Ok(time)
    }
}

/// Opens a frame, with the uploads that the scene's edits call for. The renderer's device must be the engine's.
/// Until the frame is recorded or discarded, calls that are only for between frames return `LAVIS_ERROR_BUSY`.
///
/// Ownership: end it with `lavisRecordFrame` or `lavisDiscardFrame`. It keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisBeginFrame(
    renderer: LavisRenderer,
    info: *const LavisFrameInfo,
    frame: *mut LavisFrame,
) -> LavisResult {
    guard(|| {
        let (shared, info, written) = (RENDERERS.get(renderer)?, read(info, "info")?, out(frame, "frame")?);
        let mut state = shared.lock()?;
        let Host::Engine(renderer) = &mut shared.idle(&mut state)?.host else {
            return Err(invalid("a headless device draws with lavisRenderToMemory"));
        };
        // SAFETY: the renderer is boxed, and `State` keeps everything else off it until the frame is gone.
        let mut frame = (*std::ptr::from_mut::<Renderer>(renderer)).begin_frame(info.time()?)?;
        if info.is_inspected != 0 {
            frame.graph().explain();
        }
        let handle = FRAMES.add(Arc::clone(&shared));
        state.frame = Some(OpenFrame { handle, frame, resources: Resources::default(), size: [0; 2] });
        written.put(handle)
    })
}

/// Tells whether the whole scene is on the device as of this frame. A frame uploads up to 32 MiB of new meshes and
/// textures, and need not draw.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each frame, and not from a callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisIsSceneUploaded(frame: LavisFrame, is_uploaded: *mut VkBool32) -> LavisResult {
    guard(|| {
        with_open_frame(frame, |open| out(is_uploaded, "isUploaded")?.put(open.frame.is_complete().into()))
    })
}

/// Records a frame into a primary command buffer that is recording, outside rendering. Submit a renderer's frames to
/// one queue, in this order. Afterwards, bind the engine's own pipelines, sets and dynamic state again.
///
/// It reports what only the whole graph shows, such as a read of what no pass wrote. The frame is closed, unless the
/// result is `LAVIS_ERROR_INVALID_ARGUMENT`, `LAVIS_ERROR_STALE_HANDLE` or `LAVIS_ERROR_BUSY`, which change nothing.
/// After an error, do not submit the command buffer; the next frame is sound.
///
/// Ownership: hand the ticket to `lavisFinishTicket` or `lavisAbandonTicket`. The command buffer stays the engine's.
/// Threads: one at a time for each frame, and not from a callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisRecordFrame(
    frame: LavisFrame,
    command_buffer: VkCommandBuffer,
    ticket: *mut LavisTicket,
) -> LavisResult {
    guard(|| {
        let (shared, written) = (FRAMES.get(frame)?, out(ticket, "ticket")?);
        require(!command_buffer.is_null(), "`commandBuffer` is null")?;
        let mut state = shared.lock()?;
        let open = state.frame.take_if(|open| open.handle == frame).ok_or_else(|| stale(frame, "frame"))?;
        let OpenFrame { frame, resources, size, .. } = open.close()?;
        let (ticket, handle) =
            (frame.record(command_buffer).map_err(|error| resources.failure(error))?, new_handle());
        shared.idle(&mut state)?.tickets.push_back((handle, ticket, size));
        written.put(handle)
    })
}

/// Closes a frame without recording it. Its uploads move to the next, and the views' history starts afresh.
///
/// Ownership: the frame's handles all become stale.
/// Threads: one at a time for each frame, and not from a callback.
#[unsafe(no_mangle)]
pub extern "C" fn lavisDiscardFrame(frame: LavisFrame) -> LavisResult {
    guard(|| {
        let shared = FRAMES.get(frame)?;
        let mut state = shared.lock()?;
        let open = state.frame.take_if(|open| open.handle == frame).ok_or_else(|| stale(frame, "frame"))?;
        open.close().map(drop)
    })
}

/// Also returns how many older tickets there are.
fn take_ticket(idle: &mut Idle, handle: LavisTicket) -> Result<(usize, Ticket, [u32; 2])> {
    let place = idle.tickets.iter().position(|known| known.0 == handle);
    let taken = place.and_then(|place| Some((place, idle.tickets.remove(place)?)));
    taken.map(|(place, (_, ticket, size))| (place, ticket, size)).ok_or_else(|| stale(handle, "ticket"))
}

/// Says that the device has finished a frame, as its fence tells; it does not wait. This frees what the frame held,
/// answers its picks, and makes its report the latest.
///
/// Ownership: it takes this ticket, and all earlier ones.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisFinishTicket(renderer: LavisRenderer, ticket: LavisTicket) -> LavisResult {
    with_renderer(renderer, |idle| {
        let (place, ticket, size) = take_ticket(idle, ticket)?;
        idle.tickets.drain(..place);
        idle.report = Some(Report::new(idle.host.renderer().finish(ticket)?, size));
        Ok(())
    })
}

/// Says that a recorded frame, and all later ones, will never be submitted. Their uploads move to the next frame.
///
/// Ownership: it takes this ticket, and all later ones.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisAbandonTicket(renderer: LavisRenderer, ticket: LavisTicket) -> LavisResult {
    with_renderer(renderer, |idle| {
        let (place, ticket, _) = take_ticket(idle, ticket)?;
        idle.tickets.truncate(place);
        Ok(idle.host.renderer().abandon(ticket)?)
    })
}
