//! What moved between two frames, as far as the CPU knows.

use super::{World, view::Viewpoint};

/// Acceleration is smoothed over this many seconds, because a hand on a mouse is not steady.
const STEADYING: f32 = 0.15;

/// Nothing has moved in the first frame, or after a cut.
#[derive(Clone, Copy, Default)]
pub struct Travel {
    pub has_camera_moved: bool,
    pub have_objects_moved: bool,
    /// The camera's, in world units and seconds. It takes two frames to know the one, and three the other.
    pub speed: Option<f32>,
    pub acceleration: Option<f32>,
}

impl Travel {
    /// The travel that follows this one.
    pub fn then(self, from: &Viewpoint, to: &Viewpoint, world: World) -> Self {
        let step = world.time.step;
        let speed = (step > 0.0).then(|| from.eye.distance(to.eye) / step);
        let steadied =
            |now: f32| self.acceleration.map_or(now, |last| now + (last - now) * (-step / STEADYING).exp());
        Self {
            // The near plane follows the scene, and moves nothing in the picture.
            has_camera_moved: (from.eye, from.axes, from.lens.half_extent)
                != (to.eye, to.axes, to.lens.half_extent),
            have_objects_moved: world.gpu_scene.instances.moved_in == world.gpu_scene.update,
            speed,
            acceleration: speed.zip(self.speed).map(|(now, last)| steadied((now - last) / step)),
        }
    }
}
