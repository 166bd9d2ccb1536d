//! The change in each time between two runs, set against its noise.

use std::io::Write;

use anyhow::{Result, ensure};

use super::Args;
use crate::{
    bench::report::{Report, Times},
    exit::Printer,
};

const DEFAULT_TOLERANCE: f32 = 0.05;
/// Noise is this many standard errors. A run has dozens of rows, so two would give a false alarm in most runs.
const STANDARD_ERRORS: f64 = 3.0;
/// A row that moves by less than this fraction of the frame is not worth failing a build for.
const MIN_FRACTION_OF_FRAME: f64 = 0.005;
/// The same for the CPU, whose time can be a tiny fraction of the frame.
const MIN_CPU_MS: f64 = 0.1;
/// The 95th percentile of an idle machine varies far more than the median, so it must grow by this fraction more.
const TAIL_TOLERANCE: f64 = 0.25;
const CPU_ROW: &str = "whole CPU";

pub fn compare(args: &Args) -> Result<()> {
    let (a, b) = (Report::read(&args.a)?, Report::read(&args.b)?);
    let conditions = [
        ("device", a.device != b.device),
        ("scene", a.scene.as_ref().zip(b.scene.as_ref()).is_some_and(|(a, b)| a != b)),
        ("size", a.size != b.size),
        ("motion", a.motion.as_ref().zip(b.motion.as_ref()).is_some_and(|(a, b)| a != b)),
        ("timing", a.timing != b.timing),
        ("settings", a.settings != b.settings),
    ];
    for (name, _) in conditions.iter().filter(|(_, differs)| *differs) {
        log::warn!("the runs differ in their {name}");
    }
    let tolerance = f64::from(args.tolerance.unwrap_or(DEFAULT_TOLERANCE));
    let min_change = a.frame_ms.median * MIN_FRACTION_OF_FRAME;

    let (before, after) = (rows(&a), rows(&b));
    let width = before.iter().chain(&after).map(|(name, _)| name.chars().count()).fold(15, usize::max);
    let mut out = Printer;
    writeln!(out, "{:width$} {:>10} {:>10} {:>10} {:>9}", "median, ms", "A", "B", "change", "noise")?;
    let mut slower = Vec::new();
    for (name, old) in &before {
        let Some((_, new)) = after.iter().find(|(other, _)| other == name) else {
            writeln!(out, "{name:width$} {:10.3} {:>10}", old.median, "gone")?;
            continue;
        };
        let change = new.median - old.median;
        let noise = STANDARD_ERRORS * old.standard_error().hypot(new.standard_error());
        let min_change = if name == CPU_ROW { MIN_CPU_MS } else { min_change };
        let counts = change.abs() > (noise + tolerance * old.median).max(min_change);
        let verdict = if !counts {
            String::new()
        } else {
            format!(
                "  {:+.0}% {}",
                100.0 * change / old.median,
                if change > 0.0 { "slower" } else { "faster" }
            )
        };
        writeln!(
            out,
            "{name:width$} {:10.3} {:10.3} {change:+10.3} {noise:9.3}{verdict}",
            old.median, new.median
        )?;
        slower.extend((counts && change > 0.0).then_some(name.as_str()));
    }
    for (name, new) in after.iter().filter(|(name, _)| before.iter().all(|(other, _)| other != name)) {
        writeln!(out, "{name:width$} {:>10} {:10.3}", "new", new.median)?;
        slower.extend(
            (new.median > min_change + STANDARD_ERRORS * new.standard_error()).then_some(name.as_str()),
        );
    }
    writeln!(out, "\n{:width$} {:>10} {:>10} {:>10} {:>9}", "slow frames, ms", "A", "B", "change", "noise")?;
    let tails = [
        ("frame's p95", &a.frame_ms, [a.frame_ms.p95, b.frame_ms.p95], min_change),
        ("CPU's p95", &a.cpu_ms, [a.cpu_ms.p95, b.cpu_ms.p95], MIN_CPU_MS),
        // Hitches too rare for a percentile show here, if they are long.
        ("frame's mean", &a.frame_ms, [a.frame_ms.mean, b.frame_ms.mean], min_change),
    ];
    for (name, usual, [old, new], min_change) in tails {
        // B's own spread is no excuse: slow frames are what widens it.
        let (change, noise) = (new - old, STANDARD_ERRORS * usual.spread());
        let is_slower = change > (noise + (tolerance + TAIL_TOLERANCE) * old).max(min_change);
        let verdict =
            if is_slower { format!("  {:+.0}% slower", 100.0 * change / old) } else { String::new() };
        writeln!(out, "{name:width$} {old:10.3} {new:10.3} {change:+10.3} {noise:9.3}{verdict}")?;
        slower.extend(is_slower.then_some(name));
    }
    ensure!(slower.is_empty(), "slower beyond noise and tolerance: {}", slower.join(", "));
    Ok(())
}

fn rows(report: &Report) -> Vec<(String, &Times)> {
    let passes = report.passes.iter().filter_map(|pass| Some((pass.label(), pass.gpu_ms.as_ref()?)));
    [("whole frame".into(), &report.frame_ms), (CPU_ROW.into(), &report.cpu_ms)]
        .into_iter()
        .chain(passes)
        .collect()
}
