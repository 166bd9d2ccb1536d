//! When each frame ended on the device.

use std::{
    sync::{Arc, Mutex},
    time::Instant,
};

use bevy::{
    prelude::*,
    render::{
        camera::ExtractedCamera,
        render_resource::{PipelineCache, PollType},
        renderer::{RenderDevice, RenderQueue},
    },
};

/// Frames without a new pipeline after which the picture is taken to be complete.
const SETTLE_FRAMES: usize = 3;

/// What the render thread saw at the end of a frame that had a camera.
#[derive(Clone, Copy)]
pub struct FrameEnd {
    pub at: Instant,
    pub pipelines: usize,
    pub compiling: usize,
}

#[derive(Default)]
pub struct Journal {
    pub frames: Vec<FrameEnd>,
    /// Until this is set, every frame is waited for before the next is recorded.
    pub overlap: bool,
}

#[derive(Resource, Clone, Default)]
pub struct SharedJournal(Arc<Mutex<Journal>>);

impl SharedJournal {
    pub fn with<T>(&self, action: impl FnOnce(&mut Journal) -> T) -> T {
        action(&mut self.0.lock().expect("the render thread panicked"))
    }
}

/// Blocks until the device has finished this frame, or the one before when frames overlap.
pub fn finish_frame(
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    cache: Res<PipelineCache>,
    cameras: Query<(), With<ExtractedCamera>>,
    journal: Res<SharedJournal>,
    mut previous: Local<Option<PollType>>,
) {
    if cameras.is_empty() {
        return;
    }
    let current = PollType::Wait { submission_index: Some(queue.submit([])), timeout: None };
    let wait = match previous.replace(current.clone()) {
        Some(earlier) if journal.with(|j| j.overlap) => earlier,
        _ => current,
    };
    device.poll(wait).expect("the device stopped answering");
    let end = FrameEnd {
        at: Instant::now(),
        pipelines: cache.pipelines().count(),
        compiling: cache.waiting_pipelines().count(),
    };
    journal.with(|j| j.frames.push(end));
}

/// The first frame with no pipeline compiling, once some more have added none.
pub fn first_complete(frames: &[FrameEnd]) -> Option<FrameEnd> {
    let mut runs = frames.windows(SETTLE_FRAMES + 1);
    runs.find(|run| run.iter().all(|f| f.compiling == 0 && f.pipelines == run[0].pipelines)).map(|run| run[0])
}
