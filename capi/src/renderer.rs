//! Renderers, and the lock that each call takes on one.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, TryLockError},
};

use lavis::{Pick, Renderer, gpu::Device, graph::Ticket, import, rayon::ThreadPool};
use lavis_platform::{Headless, Pixels};
use rustc_hash::FxHashMap;

use crate::{
    arguments::*,
    device::DEVICES,
    frame::OpenFrame,
    handles::*,
    report::Report,
    result::*,
    scene::{Arrival, SceneHandles},
    vulkan::*,
};

pub(crate) static RENDERERS: Registry<Shared> = Registry::new("renderer");

/// What any thread may reach of a renderer.
pub(crate) struct Shared {
    state: Mutex<State>,
    /// What other threads have made, and the scene has yet to take.
    arrivals: Mutex<Vec<(u64, Arrival)>>,
    pool: Option<Arc<ThreadPool>>,
    pub device: Arc<Device>,
}

pub(crate) struct State {
    /// It borrows from `idle`, which nothing may touch while it is there. So it is also dropped first.
    pub frame: Option<OpenFrame>,
    idle: Box<Idle>,
}

/// A renderer between frames.
pub(crate) struct Idle {
    pub host: Host,
    pub handles: SceneHandles,
    /// Oldest first, each with the size of its last view.
    pub tickets: VecDeque<(LavisTicket, Ticket, [u32; 2])>,
    pub picks: FxHashMap<LavisPick, Pick>,
    pub report: Option<Report>,
}

pub(crate) enum Host {
    Engine(Renderer),
    /// With the size and format that its target has now.
    Headless(Headless, ([u32; 2], Pixels)),
}

impl Host {
    pub fn renderer(&mut self) -> &mut Renderer {
        match self {
            Self::Engine(renderer) => renderer,
            Self::Headless(headless, _) => headless.renderer_mut(),
        }
    }
}

fn in_another_call() -> Failure {
    LavisResult::ErrorBusy.because("the renderer is in another call")
}

impl Shared {
    /// It never waits, so a callback that calls back in gets an error and not a deadlock.
    pub fn lock(&self) -> Result<MutexGuard<'_, State>> {
        self.state.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => in_another_call(),
            TryLockError::Poisoned(_) => {
                LavisResult::ErrorInternal.because("the renderer has met a bug in Lavis")
            }
        })
    }

    /// The renderer in `state`, which must be this one's, with all that has arrived.
    pub fn idle<'s>(&self, state: &'s mut State) -> Result<&'s mut Idle> {
        if state.frame.is_some() {
            return Err(LavisResult::ErrorBusy.because("a frame is open; record or discard it first"));
        }
        let arrivals = std::mem::take(&mut *lock(&self.arrivals));
        for (handle, arrival) in arrivals {
            state.idle.handles.take_in(state.idle.host.renderer().scene_mut(), handle, arrival);
        }
        Ok(&mut state.idle)
    }

    /// Gives an object its handle without the renderer's lock.
    pub fn send(&self, arrival: Arrival) -> u64 {
        let handle = new_handle();
        lock(&self.arrivals).push((handle, arrival));
        handle
    }

    /// Runs an import that suits the device, on the renderer's workers.
    pub fn import<T: Send>(&self, load: impl FnOnce(import::Options) -> T + Send) -> T {
        let mut options = import::Options::default();
        options.max_texture_side = options.max_texture_side.min(self.device.limits().max_image_dimension2_d);
        options.bc7 = self.device.capabilities().bc_textures.is_available();
        self.on_workers(|| load(options))
    }

    pub fn on_workers<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}

/// Runs the body of an exported function that needs a renderer between frames.
pub(crate) fn with_renderer(
    renderer: LavisRenderer,
    body: impl FnOnce(&mut Idle) -> Result<()>,
) -> LavisResult {
    guard(|| {
        let shared = RENDERERS.get(renderer)?;
        body(shared.idle(&mut *shared.lock()?)?)
    })
}

/// How to create a renderer.
#[repr(C)]
pub struct LavisRendererInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// How many threads of its own load files and build pipelines. With 0, all renderers share one for each core.
    pub worker_count: u32,
    /// Whether a frame draws with stand-ins while its pipelines are built. By default it waits for them, so that no
    /// picture depends on timing.
    pub compiles_in_background: VkBool32,
}
growable!(LavisRendererInfo..compiles_in_background);

/// Creates a renderer with an empty scene. `info` is optional.
///
/// Ownership: the caller ends it with `lavisDestroyRenderer`. It keeps no pointer.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisCreateRenderer(
    device: LavisDevice,
    info: *const LavisRendererInfo,
    renderer: *mut LavisRenderer,
) -> LavisResult {
    const MAX_WORKERS: u32 = 1024;
    guard(|| {
        let (info, handle, opened) =
            (read_or_default(info, "info")?, out(renderer, "renderer")?, DEVICES.get(device)?);
        require(info.worker_count <= MAX_WORKERS, format_args!("`workerCount` is above {MAX_WORKERS}"))?;
        let mut host = match opened.is_borrowed {
            true => Host::Engine(Renderer::new(&opened.device)?),
            false => {
                Host::Headless(Headless::new(&opened.device, [1, 1], Pixels::Srgb8)?, ([1, 1], Pixels::Srgb8))
            }
        };
        let workers = lavis::rayon::ThreadPoolBuilder::new()
            .num_threads(info.worker_count as usize)
            .thread_name(|index| format!("lavis worker {index}"));
        let pool = (info.worker_count > 0).then(|| workers.build().map(Arc::new)).transpose();
        let pool = pool.map_err(|error| LavisResult::ErrorOutOfMemory.because(error))?;
        if let Some(pool) = &pool {
            host.renderer().set_thread_pool(pool.clone());
        }
        if info.compiles_in_background != 0 {
            host.renderer().set_compiling(lavis::graph::Compiling::Background);
        }
        let idle = Box::new(Idle {
            host,
            handles: SceneHandles::default(),
            tickets: VecDeque::new(),
            picks: FxHashMap::default(),
            report: None,
        });
        let (state, device) = (Mutex::new(State { frame: None, idle }), opened.device.clone());
        handle.put(RENDERERS.add(Shared { state, arrivals: Mutex::default(), pool, device }))
    })
}

/// Destroys a renderer, and discards any open frame. Finish or abandon its tickets first; otherwise it calls
/// `vkQueueWaitIdle`, and no other thread may use the queue meanwhile.
///
/// Ownership: all in its scene goes with it.
/// Threads: any. It returns `LAVIS_ERROR_BUSY` while another call has this renderer, even one that only loads.
#[unsafe(no_mangle)]
pub extern "C" fn lavisDestroyRenderer(renderer: LavisRenderer) -> LavisResult {
    guard(|| {
        if renderer == 0 {
            return Ok(());
        }
        let shared = RENDERERS.get(renderer)?;
        let mut state = match shared.state.try_lock() {
            Ok(state) => state,
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => return Err(in_another_call()),
        };
        // Loading takes no lock. Otherwise only the registry, this call and an open frame hold the renderer.
        if Arc::strong_count(&shared) > 2 + usize::from(state.frame.is_some()) {
            return Err(in_another_call());
        }
        state.frame.take().map_or(Ok(()), |frame| frame.close().map(drop))?;
        RENDERERS.remove(renderer)
    })
}
