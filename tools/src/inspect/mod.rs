//! `lavis inspect`: a frame that explains itself.

mod thumbnails;

use std::path::Path;

use anyhow::{Context, Result, bail};
use lavis::{
    Renderer, View,
    profile::{FrameReport, Timing},
};
use lavis_platform::{Headless, Pixels};
use serde_json::{Value, json};

use crate::{
    files::{Output, ends_in},
    headless::{on_device, set_up},
    options::Options,
    stage::{Source, Stage},
    tracy,
};
use thumbnails::Thumbnails;

const VERSION: u32 = 1;
const PAGE: &str = include_str!("page.html");
const SCRIPT: &str = include_str!("page.js");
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
    let frame = on_device(options, |device| {
        let (stage, mut host) = set_up(device, source, options, Pixels::Srgb8)?;
        host.renderer_mut().set_timing(Timing::Isolated);
        host.upload()?;
        // The first builds pipelines and fills caches, and the second gives history something to hold.
        for number in 0..2 {
            draw(&mut host, &stage, number, |_| {})?;
        }
        let report = draw(&mut host, &stage, 2, |graph| graph.explain())?;
        let mut frame = describe(&report, &stage, host.renderer(), options)?;
        // In a frame of its own, because looking at an image changes its barriers and its place in memory.
        let thumbnails = Thumbnails::default();
        draw(&mut host, &stage, 3, |graph| thumbnails.watch(graph))?;
        thumbnails.add_to(&mut frame)?;
        Ok(frame)
    })?;
    output.write_text(&if is_page(path) {
        // With no `<` in it, no name can end the element that holds the data.
        let data = frame.to_string().replace('<', "\\u003c");
        format!("{PAGE}<script id=\"frame\" type=\"application/json\">{data}</script>\n<script>\n{SCRIPT}</script>\n")
    } else {
        serde_json::to_string_pretty(&frame)? + "\n"
    })
}

#[allow(unsafe_code)]
fn draw(
    host: &mut Headless,
    stage: &Stage,
    number: u64,
    prepare: impl FnOnce(&mut lavis::graph::Graph),
) -> Result<FrameReport> {
    // SAFETY: the passes are Lavis's own.
    unsafe {
        host.frame(stage.time(number, STEP_SECONDS), |frame, target| {
            prepare(frame.graph());
            frame.draw(&View::new(stage.camera, target), &stage.settings).map(drop)
        })
    }?;
    host.finish_oldest()?.cloned().context("no frame ran")
}

fn describe(report: &FrameReport, stage: &Stage, renderer: &Renderer, options: &Options) -> Result<Value> {
    let device = renderer.device();
    let (adapter, allocations) = (device.adapter(), device.allocations());
    let allocations: Vec<_> = allocations
        .iter()
        .map(|allocation| json!({"name": *allocation.name, "bytes": allocation.size}))
        .collect();
    let mut frame = json!({
        "version": VERSION,
        "scene": stage.name,
        "device": {"name": adapter.name, "kind": crate::devices::kind(adapter), "driver": adapter.driver},
        "capabilities": crate::devices::capabilities_by_name(renderer.capabilities()),
        "size": options.shot.size,
        "allocations": allocations,
    });
    if let Value::Object(anatomy) = serde_json::to_value(&report.anatomy)? {
        anatomy.into_iter().for_each(|(key, value)| frame[key] = value);
    }
    for (index, time) in report.passes.iter().enumerate() {
        let pass = &mut frame["passes"][index];
        (pass["cpu_ms"], pass["gpu_ms"]) = (time.cpu_ms.into(), time.gpu_ms.into());
        (pass["draw_calls"], pass["thumbnails"]) = (time.draw_calls.into(), json!([]));
    }
    Ok(frame)
}
