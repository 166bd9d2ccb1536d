//! `lavis inspect`: a frame that explains itself.

pub mod thumbnails;

use std::{io::Write, path::Path};

use anyhow::{Context, Result, bail};
use lavis::{
    Inspection, TechniqueCost, View,
    profile::{Counting, FrameReport, Timing},
};
use lavis_platform::{Headless, Pixels};

use crate::{
    exit::{Printer, printable},
    files::{Output, ends_in},
    headless::{on_device, set_up},
    options::Options,
    stage::{Source, Stage},
    tracy,
};
use thumbnails::Thumbnails;

const STEP_SECONDS: f32 = 1.0 / 60.0;

pub fn is_page(path: &Path) -> bool {
    ends_in(path, "html") || ends_in(path, "htm")
}

pub fn run(source: Source, options: &Options, path: &Path) -> Result<()> {
    if !is_page(path) && !ends_in(path, "json") {
        bail!("cannot write {}: the name must end in .html or .json", path.display());
    }
    let output = Output::claim(path)?;
    let _tracy = tracy::Session::start(options.machine.wait_for_tracy);
    let mut describing = options.clone();
    describing.machine.describes_pipelines = true;
    let inspection = on_device(&describing, |device| {
        let (mut stage, mut host) = set_up(device, source, options, Pixels::Srgb8)?;
        host.renderer_mut().set_timing(Timing::Isolated);
        host.renderer_mut().set_counting(Counting::Passes);
        host.upload()?;
        // The first builds pipelines and fills caches, and the second gives history something to hold.
        for number in 0..2 {
            draw(&mut host, &mut stage, number, |_| {})?;
        }
        let mut report = draw(&mut host, &mut stage, 2, |graph| graph.explain())?;
        // These get frames of their own, because they add passes, and change barriers and places in memory.
        host.renderer_mut().set_counting(Counting::All);
        let counted = draw(&mut host, &mut stage, 3, |graph| graph.explain())?;
        (report.views, report.meshes, report.materials) = (counted.views, counted.meshes, counted.materials);
        host.renderer_mut().set_counting(Counting::Off);
        let mut inspection = Inspection::new(host.renderer(), &report, &stage.name, options.shot.size)?;
        let thumbnails = Thumbnails::default();
        draw(&mut host, &mut stage, 4, |graph| thumbnails.watch(graph))?;
        thumbnails.add_to(&mut inspection, &report.anatomy.unwrap_or_default())?;
        Ok(inspection)
    })?;
    output.write_text(&if is_page(path) { inspection.to_html() } else { inspection.to_json() })?;
    for TechniqueCost { name, gpu_ms, fraction, why, settings, .. } in inspection.largest_costs() {
        let line = format!(
            "{name}: {gpu_ms:.2} ms, {:.0}%. {why} Settings: {}",
            100.0 * fraction,
            settings.join(", ")
        );
        writeln!(Printer, "{}", printable(&line))?;
    }
    Ok(())
}

#[allow(unsafe_code)]
fn draw(
    host: &mut Headless,
    stage: &mut Stage,
    number: u64,
    prepare: impl FnOnce(&mut lavis::graph::Graph),
) -> Result<FrameReport> {
    // An animation plays on, since a frame at rest draws no shadow map and skins nothing.
    if number > 0 && stage.clip.is_some() {
        stage.seek(stage.seconds + STEP_SECONDS)?;
        stage.pose(host.renderer_mut().scene_mut())?;
    }
    // SAFETY: the passes are Lavis's own.
    unsafe {
        host.frame(stage.time(number, STEP_SECONDS), |frame, target| {
            prepare(frame.graph());
            frame.draw(&View::new(stage.camera, target), &stage.settings).map(drop)
        })
    }?;
    host.finish_oldest()?.cloned().context("no frame ran")
}
