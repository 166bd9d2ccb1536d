//! A lighting model of your own: `warm_to_cool.frag` takes the place of the deferred lighting pass. The shadows,
//! the lamps, the sky, the water and the outlines stay Lavis's.

use anyhow::Result;
use lavis::{
    Illumination, StageInputs, Stages, Time, View,
    graph::{Graph, Image, Load},
};
use lavis_platform::{Headless, Pixels};

use super::{LessonContext, islet};
use crate::shaders::warm_to_cool::Bindings;

fn warm_to_cool(graph: &mut Graph, inputs: &StageInputs, light: Illumination) -> Image {
    let Illumination { lights, shadows, ibl, indirect, .. } = light;
    let bindings = Bindings { view: inputs.view, gbuffer: inputs.gbuffer, lights, shadows, ibl, indirect };
    let lit = inputs.color_image(graph, "lit");
    graph.raster("warm to cool", bindings).color(lit, Load::Discard).fullscreen();
    lit
}

pub fn draw(context: &LessonContext) -> Result<Vec<u8>> {
    let (scene, camera, settings) = islet::make()?;
    let mut host = Headless::new(&context.device, context.size, Pixels::Srgb8)?;
    host.renderer_mut().set_scene(scene)?;
    host.upload()?;
    // SAFETY: the pass reads only what it declares, and stays in bounds.
    unsafe {
        host.frame(Time::default(), |frame, target| {
            context.watch(frame.graph());
            let stages = Stages::default().lighting(warm_to_cool);
            frame.draw_stages(&View::new(camera, target), &settings, stages).map(drop)
        })
    }?;
    context.read(host)
}
