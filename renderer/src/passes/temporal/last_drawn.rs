//! Where things stood when a view last drew them, for a view that sits out frames in which they move.
//!
//! The GPU scene keeps only each instance's last transform. Such a view needs an older one, so it keeps a copy.

use crate::{
    graph::{Buffer, Graph},
    passes::frame_scene::FrameScene,
};

/// The view's copies of the instances and of the skinned positions.
pub struct LastDrawn([Snapshot; 2]);

#[derive(Clone, Copy)]
struct Snapshot {
    source: Buffer,
    copy: Buffer,
    is_filled: bool,
}

impl LastDrawn {
    pub fn new(graph: &mut Graph, scene: &FrameScene) -> Self {
        let sources = [
            ("instances as last drawn", scene.buffers.instances, scene.gpu.instances.table.buffer.size()),
            (
                "positions as last drawn",
                scene.buffers.posed.positions,
                scene.gpu.poses.positions.buffer.size(),
            ),
        ];
        Self(sources.map(|(name, source, size)| {
            let copy = graph.kept_buffer::<u8>(name, size as usize, ());
            Snapshot { source, copy: copy.handle, is_filled: !copy.is_stale }
        }))
    }

    /// Makes `scene`'s previous transforms and positions those of the copies, where there are any yet.
    pub fn apply(&self, scene: &mut FrameScene) {
        let previous = [&mut scene.buffers.previous_instances, &mut scene.buffers.posed.previous_positions];
        for (previous, snapshot) in previous.into_iter().zip(self.0).filter(|(_, it)| it.is_filled) {
            *previous = snapshot.copy;
        }
    }

    /// Renews the copies, once the view's velocity has been drawn.
    pub fn store(self, graph: &mut Graph, has_changed: bool) {
        for Snapshot { source, copy, .. } in self.0.into_iter().filter(|it| has_changed || !it.is_filled) {
            graph.copy_buffer("keep last drawn", source, copy);
        }
    }
}
