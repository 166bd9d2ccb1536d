//! A pass of your own. It names its shader's inputs and its target; the render graph gives it barriers, Tracy zones
//! and a row in every report. `contours.frag` is its shader, and `build.rs` compiles it.

use anyhow::Result;
use lavis::{
    Canvas, Stage, Time, View,
    glam::Vec3,
    graph::{Blend, Graph, Load},
};
use lavis_platform::{Headless, Pixels};

use super::{LessonContext, still_life};
use crate::shaders::contours::Bindings;

fn contours(graph: &mut Graph, canvas: &mut Canvas) {
    if canvas.stage == Stage::Solid {
        let bindings = Bindings {
            view: canvas.view,
            depth: canvas.depth,
            color: Vec3::new(1.6, 1.3, 0.4),
            spacing: 0.12,
        };
        graph.raster("contours", bindings).color(canvas.lit, Load::Keep(Blend::Over)).fullscreen();
    }
}

pub fn draw(context: &LessonContext) -> Result<Vec<u8>> {
    let (scene, camera, settings) = still_life::make()?;
    let mut host = Headless::new(&context.device, context.size, Pixels::Srgb8)?;
    host.renderer_mut().set_scene(scene)?;
    host.upload()?;
    // SAFETY: the passes read only what they declare, and stay in bounds.
    unsafe {
        host.frame(Time::default(), |frame, target| {
            context.watch(frame.graph());
            frame.draw_with(&View::new(camera, target), &settings, contours).map(drop)
        })
    }?;
    context.read(host)
}
