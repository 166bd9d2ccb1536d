use lavis::{
    Canvas, Stage, View,
    graph::{Graph, Load},
};
use lavis_tutorial::{Result, Viewer};

#[allow(dead_code, clippy::all)]
mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

fn scan(graph: &mut Graph, canvas: &mut Canvas, level: f32, width: f32) {
    let bindings =
        shaders::scan::Bindings { view: canvas.view, lit: canvas.lit, depth: canvas.depth, level, width };
    let scanned = graph.image_like("scanned", canvas.lit);
    graph.raster("scan", bindings).color(scanned, Load::Discard).fullscreen();
    canvas.lit = scanned;
}

fn draw(viewer: &mut Viewer) -> Result<bool> {
    let Viewer { window, orbit, settings, time, bounds, .. } = viewer;
    // The line climbs the model once in four seconds.
    let progress = (time.seconds / 4.0).fract() as f32;
    let level = bounds.min.lerp(bounds.max, progress).y;
    let width = 0.02 * bounds.radius();

    // SAFETY: the pass touches only the resources that its bindings declare, and stays within their bounds.
    let is_visible = unsafe {
        window.frame(*time, |frame, target| {
            frame.draw_with(&View::new(orbit.camera(), target), settings, |graph, canvas| {
                if canvas.stage == Stage::Solid {
                    scan(graph, canvas, level, width);
                }
            })?;
            Ok(())
        })
    }?;
    Ok(is_visible)
}

fn main() -> Result<()> {
    lavis_tutorial::run(draw)
}
