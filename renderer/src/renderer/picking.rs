//! Picking: queries that a host asks before a frame, and that are answered once it has finished.

use std::{
    sync::{Arc, OnceLock},
    task::Poll,
};

use glam::{UVec2, Vec3};

use super::{Renderer, ViewKey, Viewport};
use crate::{
    Result,
    gpu::{self, MemoryLocation},
    graph::{Access, Graph},
    passes::{
        frame_scene::FrameScene,
        overlay::picking::{Picked, pick},
        view::View,
    },
    scene::{InstanceId, Scene, next_generation},
};

/// A pending query of what one pixel shows. Dropping it cancels the query.
///
/// ```no_run
/// # use std::task::Poll;
/// # fn click(renderer: &mut lavis::Renderer) {
/// let pick = renderer.pick([640, 360]);
/// // A frame or two later:
/// if let Poll::Ready(Some(hit)) = pick.poll() {
///     println!("{:?} at {}", hit.instance, hit.position);
/// }
/// # }
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias("picking", "ray cast", "mouse"))]
pub struct Pick(Arc<OnceLock<Option<PickHit>>>);

/// The nearest surface under a pixel, as one frame drew it. Glass and blended surfaces count, and water does not.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PickHit {
    /// The instance that the surface belongs to.
    pub instance: InstanceId,
    /// The point, in world space.
    pub position: Vec3,
    /// The vertices' normal there, on the side that is seen.
    pub normal: Vec3,
}

impl Pick {
    /// The answer, once the frame that drew the pixel has [finished](Renderer::finish). It is `None` if nothing is
    /// there, or if that instance was removed before the answer came. It never waits.
    pub fn poll(&self) -> Poll<Option<PickHit>> {
        self.0.get().map_or(Poll::Pending, |answer| Poll::Ready(*answer))
    }
}

impl Renderer {
    /// Asks what the next frame's view `main` shows at a pixel of its target, counted from the top left.
    pub fn pick(&mut self, pixel: [u32; 2]) -> Pick {
        self.pick_in("main", None, pixel)
    }

    /// The same for the view of this name and number. A pixel outside its viewport shows nothing.
    pub fn pick_in(&mut self, name: &'static str, number: Option<u32>, pixel: [u32; 2]) -> Pick {
        let pick = Pick(Arc::default());
        self.picks.0.push(Query {
            pick: pick.clone(),
            view: (name, number),
            pixel: pixel.into(),
            readback: None,
        });
        pick
    }
}

#[derive(Default)]
pub(super) struct Picks(Vec<Query>);

struct Query {
    pick: Pick,
    view: ViewKey,
    pixel: UVec2,
    readback: Option<Readback>,
}

/// Where the frame that draws a query puts its result.
struct Readback {
    /// Full of NaN until the frame has run. The frame holds them too, until it ends in any way.
    buffers: [Arc<gpu::Buffer>; 2],
    eye: Vec3,
    /// An instance of this generation or later was added after the frame, in the slot of the one that was hit.
    generation: u64,
    /// If this has grown by the frame's end, a draw may have been skipped for want of its pipeline.
    wait_count: u64,
}

impl Readback {
    fn has_ended(&self) -> bool {
        self.buffers.iter().all(|buffer| Arc::strong_count(buffer) == 1)
    }
}

impl Picks {
    pub fn draw<'a>(
        &mut self,
        graph: &mut Graph<'a>,
        scene: &FrameScene<'a>,
        key: ViewKey,
        view: &View,
        viewport: Viewport,
    ) {
        // A frame that has ended and left no answer was lost.
        let is_due = |it: &&mut Query| it.view == key && it.readback.as_ref().is_none_or(Readback::has_ended);
        for query in self.0.iter_mut().filter(is_due) {
            let pixel = query.pixel.wrapping_sub(viewport.corner.into());
            if pixel.cmpge(viewport.size.into()).any() {
                query.pick.0.set(None).ok();
                continue;
            }
            let buffers = match result_buffer(graph).and_then(|first| Ok([first, result_buffer(graph)?])) {
                Ok(buffers) => buffers,
                Err(error) => return graph.fail(error),
            };
            let results =
                buffers.each_ref().map(|it| graph.import_buffer("pick", it, Access::NONE, Access::HOST_READ));
            graph.in_view("pick", None, |graph| pick(graph, scene, view, pixel, results));
            query.readback = Some(Readback {
                buffers,
                eye: view.point.eye,
                generation: next_generation(),
                wait_count: graph.wait_count(),
            });
        }
    }

    /// Answers those whose frames have finished. One whose frame was lost, or may have left something out, is asked again.
    pub fn answer(&mut self, scene: &Scene, wait_count: u64) {
        for Query { pick, readback, .. } in &mut self.0 {
            let Some(mut ended) = readback.take_if(|it| it.has_ended()) else {
                continue;
            };
            let read = |buffer: &mut Arc<gpu::Buffer>| {
                Some(bytemuck::pod_read_unaligned(&Arc::get_mut(buffer)?.mapped()?[..16]))
            };
            let [found, normal]: Picked =
                ended.buffers.each_mut().map(|buffer| read(buffer).unwrap_or_default());
            if !found.w.is_nan() && ended.wait_count == wait_count {
                let instance =
                    (found.w as u32).checked_sub(1).and_then(|index| scene.instance_with_index(index));
                let (position, normal) = (ended.eye + found.truncate(), normal.truncate());
                pick.0
                    .set(instance.filter(|id| id.generation() < ended.generation).map(|instance| PickHit {
                        instance,
                        position,
                        normal,
                    }))
                    .ok();
            }
        }
        self.0.retain(|it| it.pick.0.get().is_none() && Arc::strong_count(&it.pick.0) > 1);
    }
}

/// A mapped `vec4` of NaNs.
fn result_buffer(graph: &Graph) -> Result<Arc<gpu::Buffer>> {
    let mut buffer = gpu::Buffer::new(graph.device(), "pick", 16, MemoryLocation::GpuToCpu)?;
    buffer.mapped().into_iter().for_each(|bytes| bytes.fill(0xff));
    Ok(Arc::new(buffer))
}
