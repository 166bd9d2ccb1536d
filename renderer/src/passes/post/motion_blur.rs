//! Motion blur from motion vectors. Tiles tell each pixel of the longest streak that may cross it:
//! McGuire, Hennessy, Bukowski and Osman, "A Reconstruction Filter for Plausible Motion Blur", 2012.

use glam::{IVec2, Vec2};
use lavis_shaders::{self as shaders, Velocity};

use crate::{
    graph::{Graph, Image, ImageDesc, Load},
    passes::{
        common::{RADIANCE_FORMAT, SceneColor},
        temporal::state::TemporalState,
        view::Viewpoint,
    },
    settings::{Antialiasing, MotionBlur, Outline},
};

/// No pass runs while nothing moves. `fringe` is what [`fringe`] returns.
pub fn motion_blur(
    graph: &mut Graph,
    view: &Viewpoint,
    SceneColor { color: radiance, depth }: SceneColor,
    velocity: Velocity,
    temporal: &TemporalState,
    blur: &MotionBlur,
    fringe: i32,
) -> Image {
    let by_camera = blur.camera && temporal.movement.has_camera_moved;
    let by_objects = blur.objects && temporal.movement.have_objects_moved;
    if !blur.enabled || blur.shutter <= 0.0 || temporal.is_sub_frame || !(by_camera || by_objects) {
        return radiance;
    }
    // A streak reaches this many pixels each way, which is no farther than the next tile.
    let max_radius = (0.5 * blur.longest * view.size[1] as f32).max(2.0);
    let tile = max_radius.ceil() as u32;

    // Persistent, because further samples of the same instant have no motion of their own.
    let persistent = graph.kept_image("streaks", ImageDesc::new(RADIANCE_FORMAT, view.size), ());
    let streaks = persistent.handle;
    if persistent.is_stale || !temporal.is_repeat {
        let bindings = shaders::blur_velocity::Bindings {
            depth,
            velocity: Velocity {
                has_object_velocity: by_objects && velocity.has_object_velocity,
                ..velocity
            },
            by_camera,
            is_orthographic: view.lens.orthographic_far.is_some(),
            scale: 0.5 * blur.shutter * Vec2::from(view.size.map(|side| side as f32)),
            max_radius,
            fringe,
            has_fringe: fringe > 0,
        };
        graph.raster("motion streaks", bindings).color(streaks, Load::Discard).fullscreen();
    }

    let tiles = tiles(graph, streaks, tile);
    let blurred = graph.image_like("motion blurred", radiance);
    let bindings = shaders::reconstruct_blur::Bindings {
        radiance,
        streaks,
        tiles,
        tile: tile as f32,
        max_taps: blur.taps as f32,
    };
    graph.raster("motion blur", bindings).color(blurred, Load::Discard).fullscreen();
    blurred
}

/// How many pixels past its silhouette an object's outline and anti-aliased edge lie. They move with it.
pub fn fringe(outline: &Outline, aa: Antialiasing, [_, height]: [u32; 2]) -> i32 {
    let width = outline.width_in_pixels(height as f32);
    let ink = if outline.enabled { 0.5 * width * aa.scale() as f32 } else { 0.0 };
    ink.ceil() as i32 + i32::from(aa == Antialiasing::Taa)
}

/// The longest and the shortest streak in each tile and the eight around it.
fn tiles(graph: &mut Graph, streaks: Image, tile: u32) -> Image {
    let ([_, height], [columns, rows]) = (streaks.size(), streaks.size().map(|side| side.div_ceil(tile)));
    let (across, down) = (IVec2::new(tile as i32, 1), IVec2::new(1, tile as i32));
    let steps = [
        ([columns, height], across, IVec2::ZERO),
        ([columns, rows], down, IVec2::ZERO),
        ([columns, rows], IVec2::ONE, IVec2::ONE),
    ];
    (0..).zip(steps).fold(streaks, |source, (number, (size, block, margin))| {
        let tiles = graph.image("motion tiles", ImageDesc::new(RADIANCE_FORMAT, size));
        let bindings = shaders::velocity_tile_max::Bindings { source, block, margin, is_first: number == 0 };
        graph.raster("motion tiles", bindings).color(tiles, Load::Discard).fullscreen();
        tiles
    })
}
