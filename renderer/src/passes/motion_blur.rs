//! Motion blur from motion vectors. Tiles tell each pixel of the longest streak that may cross it:
//! McGuire, Hennessy, Bukowski and Osman, "A Reconstruction Filter for Plausible Motion Blur", 2012.

use glam::{IVec2, Vec2};
use lavis_shaders as shaders;

use super::{RADIANCE_FORMAT, World, motion::Motion, view::Viewpoint};
use crate::{
    graph::{Graph, Image, ImageDesc, Load},
    settings::{Antialiasing, Settings},
};

/// No pass runs while nothing moves.
pub fn blur(
    graph: &mut Graph,
    world: World,
    view: &Viewpoint,
    radiance: Image,
    depth: Image,
    motion: Motion,
) -> Image {
    let (blur, moment) = (&world.settings.motion_blur, world.moment);
    let by_camera = blur.camera && moment.travel.has_camera_moved;
    let by_objects = blur.objects && moment.travel.have_objects_moved;
    if !blur.enabled || blur.shutter <= 0.0 || moment.is_sub_frame || !(by_camera || by_objects) {
        return radiance;
    }
    // A streak reaches this many pixels each way, which is no farther than the next tile.
    let reach = (0.5 * blur.longest * view.size[1] as f32).max(2.0);
    let tile = reach.ceil() as u32;

    // Kept, because further samples of the same instant have no motion of their own.
    let kept = graph.kept_image("streaks", ImageDesc::new(RADIANCE_FORMAT, view.size), ());
    let streaks = kept.handle;
    if kept.is_stale || !moment.is_repeat {
        let fringe = fringe(world.settings);
        let bindings = shaders::blur_velocity::Bindings {
            depth,
            motion: motion.motion,
            object_motion: motion.object_motion,
            has_object_motion: by_objects && motion.has_object_motion,
            by_camera,
            is_orthographic: view.lens.orthographic_far.is_some(),
            scale: 0.5 * blur.shutter * Vec2::from(view.size.map(|side| side as f32)),
            reach,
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

/// Ink and smoothed edges lie partly over the background, yet move with their object.
fn fringe(settings: &Settings) -> i32 {
    let ink = if settings.outline.enabled {
        0.5 * settings.outline.width * settings.aa.scale() as f32
    } else {
        0.0
    };
    ink.ceil() as i32 + i32::from(settings.aa == Antialiasing::Taa)
}

/// The longest and the shortest streak in each tile and the eight round it.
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
