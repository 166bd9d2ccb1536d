//! `lavis bench`: frames timed from the device's finishing one to its finishing the next.

mod copy;
pub mod report;
pub mod table;
mod timings;

use std::{path::PathBuf, time::Instant};

use anyhow::{Result, ensure};
use lavis::{
    glam::Quat,
    profile::{Counting, FrameReport},
};
use lavis_platform::{Headless, Pixels};

use crate::{
    devices,
    exit::Printer,
    files::{Output, ends_in},
    headless::{PictureFile, on_device, set_up},
    options::Options,
    parse,
    stage::{Source, Stage},
    tracy,
};
use report::{DeviceName, Motion, Report, Times};
use timings::Timings;

const STEP_SECONDS: f32 = 1.0 / 60.0;
/// How many more frames are drawn to count the work, which would disturb the timed ones.
const COUNTED_FRAMES: u32 = 2;
const MAX_FRAMES: i64 = 1_000_000;

#[derive(clap::Args)]
#[group(id = "bench")]
pub struct Args {
    /// How many frames are timed
    #[arg(long, value_name = "N", default_value = "60", value_parser = clap::value_parser!(u32).range(1..=MAX_FRAMES))]
    frames: u32,
    /// How many frames come between the first and those
    #[arg(long, value_name = "N", default_value = "5", value_parser = clap::value_parser!(u32).range(..=MAX_FRAMES))]
    warmup: u32,
    /// How far the camera turns to its left in each frame
    #[arg(long, value_name = "DEGREES", default_value = "0", allow_negative_numbers = true,
          value_parser = parse::within(-360.0..=360.0))]
    turn: f32,
    /// How fast the camera moves along the way that it faces at first, in units a second at 60 frames a second
    #[arg(long, value_name = "SPEED", default_value = "0", allow_negative_numbers = true,
          value_parser = parse::within(-1e9..=1e9))]
    walk: f32,
    /// Write every figure and sample
    #[arg(long, value_name = "OUT")]
    json: Option<PathBuf>,
    /// Write the last picture
    #[arg(short, long, value_name = "LAST.png")]
    output: Option<PathBuf>,
}

pub fn run(source: Source, options: &Options, args: &Args, mut start: Instant) -> Result<()> {
    // A shell's `--json *.glb` would otherwise replace a model.
    if let Some(path) = args.json.as_ref().filter(|path| !ends_in(path, "json")) {
        let is_taken = path.is_file() || args.output.as_ref() == Some(path);
        ensure!(!is_taken, "--json would overwrite {}, whose name does not end in .json", path.display());
    }
    let json = args.json.as_deref().map(Output::claim).transpose()?;
    let picture = args.output.as_deref().map(|path| PictureFile::claim(path, options)).transpose()?;
    let tracy = tracy::Session::start(options.machine.wait_for_tracy);
    start += tracy.waited;

    let (report, bytes) = on_device(options, |device| {
        let pixels = picture.as_ref().map_or(Pixels::Srgb8, |file| file.pixels);
        let (mut stage, mut host) = set_up(device, source, options, pixels)?;
        host.renderer_mut().set_timing(options.machine.timing(true));
        host.upload()?;
        draw(&mut host, &stage, (0, 0.0), args)?;
        host.finish_all()?;
        let first_frame_ms = start.elapsed().as_secs_f64() * 1e3;
        let waited = Instant::now();
        if host.renderer().is_preparing() {
            host.renderer_mut().finish_preparing();
            host.upload()?;
        }
        let ready_ms = waited.elapsed().as_secs_f64() * 1e3;
        let motion =
            Motion { turn: args.turn, walk: args.walk, animation: stage.clip, start_seconds: stage.seconds };
        let (timings, ahead) = measure(&mut host, &mut stage, args, &motion)?;
        let (gpu_memory_mib, peak_rss_mib) =
            (device.allocated_bytes() as f64 / f64::from(1 << 20), peak_rss_mib());
        let bytes = picture.is_some().then(|| host.read()).transpose()?;
        let capabilities = devices::capabilities_by_name(host.renderer().capabilities());
        let counted = count(&mut host, &mut stage, args, &motion)?;
        drop(host);
        let (passes, frames) = (timings.passes(&counted), &timings.frames);

        let pixels_drawn: f64 = options.shot.size.map(f64::from).iter().product();
        let adapter = device.adapter();
        let report = Report {
            version: report::VERSION,
            device: DeviceName {
                name: adapter.name.clone(),
                kind: adapter.kind().into(),
                driver: adapter.driver.clone(),
            },
            capabilities,
            scene: Some(stage.name.clone()),
            size: options.shot.size,
            timing: if options.machine.isolate { "isolated" } else { "overlapped" }.into(),
            motion: Some(motion),
            worst_frames: timings
                .worst_frames(&passes, ahead.as_ref().filter(|_| !options.optimizations.one_frame_in_flight)),
            uploaded_bytes: frames.iter().map(|frame| frame.uploaded_bytes as f64).sum::<f64>()
                / frames.len() as f64,
            pipelines_built: frames.iter().map(|frame| frame.pipelines_built).sum(),
            plans_made: frames.iter().map(|frame| frame.plans_made).sum(),
            views: counted.last().map(|frame| frame.views.clone()).unwrap_or_default(),
            passes,
            frame_ms: Times::new(timings.frame_ms),
            cpu_ms: Times::new(timings.cpu_ms),
            rays_per_pixel: frames.iter().fold(0, |most, frame| frame.rays.max(most)) as f64 / pixels_drawn,
            first_frame_ms,
            ready_ms,
            copy_ms: copy::milliseconds(device, options.shot.size)?,
            peak_rss_mib,
            gpu_memory_mib,
            settings: serde_json::from_str(&stage.settings.to_json())?,
        };
        Ok((report, bytes))
    })?;
    if let Some((file, bytes)) = picture.zip(bytes) {
        file.write(bytes)?;
    }
    if let Some(file) = json {
        file.write_text(&(serde_json::to_string_pretty(&report)? + "\n"))?;
    }
    Ok(table::write(&report, &mut Printer)?)
}

/// Keeps one frame ahead of the device, as a window does, so each interval holds one frame's work of each side.
/// It also returns the report of the frame that was recorded in the last interval.
fn measure(
    host: &mut Headless,
    stage: &mut Stage,
    args: &Args,
    motion: &Motion,
) -> Result<(Timings, Option<FrameReport>)> {
    let last = args.warmup + args.frames;
    submit(host, stage, 1, args, motion)?;
    let mut timings = Timings::start();
    for number in 1..=last {
        submit(host, stage, number + 1, args, motion)?;
        match host.finish_oldest()? {
            Some(report) if number > args.warmup => timings.add(report),
            _ => timings = Timings::start(),
        }
    }
    let ahead = host.finish_oldest()?.cloned();
    Ok((timings.finish(), ahead))
}

/// The motion goes on, so that the same passes run.
fn count(host: &mut Headless, stage: &mut Stage, args: &Args, motion: &Motion) -> Result<Vec<FrameReport>> {
    host.renderer_mut().set_counting(Counting::All);
    let mut reports = Vec::new();
    for number in 1..=COUNTED_FRAMES.min(args.frames) {
        submit(host, stage, args.warmup + args.frames + 1 + number, args, motion)?;
        reports.extend(host.finish_oldest()?.cloned());
    }
    Ok(reports)
}

fn submit(host: &mut Headless, stage: &mut Stage, number: u32, args: &Args, motion: &Motion) -> Result<()> {
    // The last picture is of the frame after the timed ones. Two half steps at the start make up for it, since a
    // repeated pose would be another kind of frame.
    let steps = (number as f32 - 1.0).max(0.5);
    stage.seek(motion.start_seconds + steps * STEP_SECONDS)?;
    stage.pose(host.renderer_mut().scene_mut())?;
    draw(host, stage, (number, steps), args)
}

fn draw(host: &mut Headless, stage: &Stage, (number, steps): (u32, f32), args: &Args) -> Result<()> {
    let mut camera = stage.camera;
    camera.position += camera.forward() * (steps * STEP_SECONDS * args.walk);
    camera.rotation = Quat::from_rotation_y((steps * args.turn).to_radians()) * camera.rotation;
    let time = stage.time(number.into(), STEP_SECONDS);
    Ok(host.draw(camera, &stage.settings, time)?)
}

/// Only Linux tells it this way.
fn peak_rss_mib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    Some(kib?.parse::<f64>().ok()? / 1024.0)
}
