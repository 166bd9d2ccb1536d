//! Depth of field: a thin lens, and three ways to draw its blur.

mod accumulate;
mod gather;
mod sprites;

pub use accumulate::{align, through_aperture};
use lavis_shaders::{Focusing, focus::Bindings};

use super::{World, view::Viewpoint};
use crate::{
    graph::{Buffer, Graph, Image},
    settings::{Background, Dof, DofMethod, Focus},
};

/// In metres.
const FILM_HEIGHT: f32 = 0.024;

/// A picture, and what tells how blurred each of its pixels is.
#[derive(Clone, Copy)]
struct Sharp {
    radiance: Image,
    depth: Image,
    focused: Buffer,
    /// The widest circle's radius, in pixels.
    widest: f32,
    is_transparent: bool,
}

/// Blurs a picture that was taken through a pinhole.
pub fn blur(graph: &mut Graph, world: World, view: &Viewpoint, radiance: Image, depth: Image) -> Image {
    let dof = &world.settings.dof;
    if !has_aperture(world, view) || accumulate::is_under_way(world, view) {
        return radiance;
    }
    let sharp = Sharp {
        radiance,
        depth,
        focused: focus(graph, world, view, depth),
        widest: widest(dof, view),
        is_transparent: world.settings.background == Background::Transparent,
    };
    match dof.method {
        DofMethod::Gather | DofMethod::Accumulate => gather::gather(graph, sharp, dof.rings),
        DofMethod::Sprites => sprites::scatter(graph, sharp),
    }
}

/// Pulls focus, on the device, so that following the picture needs no read back.
fn focus(graph: &mut Graph, world: World, view: &Viewpoint, depth: Image) -> Buffer {
    let (dof, near) = (&world.settings.dof, view.lens.near);
    let kept = graph.kept_buffer::<Focusing>("focus", 1, ());
    let pull = if kept.is_stale || world.moment.previous.is_none() || dof.focus != Focus::Auto {
        1.0
    } else if world.moment.is_repeat || accumulate::is_under_way(world, view) {
        0.0
    } else if dof.method == DofMethod::Accumulate || dof.focus_time <= 0.0 || world.time.step <= 0.0 {
        1.0
    } else {
        1.0 - (-world.time.step / dof.focus_time).exp()
    };
    let bindings = Bindings {
        depth,
        focusing: kept.handle,
        is_auto: dof.focus == Focus::Auto,
        point: dof.point.into(),
        fixed_depth: if let Focus::Distance(metres) = dof.focus { near / metres } else { 0.0 },
        pull,
        carry: world.moment.previous.map_or(1.0, |last| near / last.lens.near),
        focal_depth: near / focal_length(view),
        aperture: pixels_per_depth(dof, view),
        widest: widest(dof, view),
    };
    graph.compute("focus", bindings).dispatch([1; 3]);
    kept.handle
}

/// Parallel rays come through no lens.
fn has_aperture(world: World, view: &Viewpoint) -> bool {
    world.settings.dof.enabled && world.settings.show.is_none() && view.lens.orthographic_far.is_none()
}

/// How far a point moves in the picture, for each unit of its depth, when it is seen from the aperture's rim.
fn pixels_per_depth(dof: &Dof, view: &Viewpoint) -> f32 {
    aperture_radius(dof, view) / view.lens.near * 0.5 * view.size[1] as f32 / view.lens.half_extent.y
}

fn focal_length(view: &Viewpoint) -> f32 {
    0.5 * FILM_HEIGHT / view.lens.half_extent.y
}

fn aperture_radius(dof: &Dof, view: &Viewpoint) -> f32 {
    0.5 * focal_length(view) / dof.f_stop
}

fn widest(dof: &Dof, view: &Viewpoint) -> f32 {
    dof.widest * view.size[1] as f32
}
