//! What `lavis bench` prints.

use std::io::{self, Write};

use lavis::profile::CullingCounts;

use super::report::{DeviceName, Hitch, Report, Times};

/// A count in at most five characters.
pub fn short(count: f64) -> String {
    let units = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    match units.into_iter().find(|(unit, _)| count >= 0.9995 * unit) {
        Some((unit, letter)) => format!("{:.*}{letter}", usize::from(count < 99.95 * unit), count / unit),
        None => format!("{count:.0}"),
    }
}

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let DeviceName { name, kind, driver } = &report.device;
    let ([width, height], frames) = (report.size, report.frame_ms.samples.len());
    writeln!(
        out,
        "{name} ({kind}, {driver})\n{width}x{height}, {frames} frames, passes {}\n",
        report.timing
    )?;
    write_passes(report, out)?;
    write_views(report, out)?;
    writeln!(out)?;
    for (name, Times { mean, median, p95, .. }) in [("frame", &report.frame_ms), ("CPU", &report.cpu_ms)] {
        writeln!(out, "{name:12} {mean:.3} ms mean, {median:.3} median, {p95:.3} p95")?;
    }
    writeln!(out, "first frame  {:.0} ms\nplain copy   {:.3} ms", report.first_frame_ms, report.copy_ms)?;
    writeln!(out, "ready        {:.0} ms after that", report.ready_ms)?;
    writeln!(out, "rays         {:.3} a pixel at most", report.rays_per_pixel)?;
    let resident = report.peak_rss_mib.map(|peak| format!(", {peak:.0} MiB resident at most"));
    writeln!(
        out,
        "memory       {:.0} MiB on the device{}",
        report.gpu_memory_mib,
        resident.unwrap_or_default()
    )?;
    writeln!(out, "uploads      {} bytes a frame", short(report.uploaded_bytes))?;
    writeln!(
        out,
        "built        pipelines: {}, plans: {}, while timed",
        report.pipelines_built, report.plans_made
    )?;
    writeln!(out, "\nworst frames")?;
    report.worst_frames.iter().try_for_each(|hitch| write_hitch(hitch, report, out))
}

fn write_passes(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let width = report.passes.iter().map(|pass| pass.label().chars().count()).fold(10, usize::max);
    let heads = ["triangles", "out", "vertices", "fragments", "compute", "targets, B", "images, B"];
    let row = |cells: [String; 7]| {
        cells
            .iter()
            .zip(heads)
            .map(|(cell, head)| format!(" {cell:>0$}", head.len().max(5)))
            .collect::<String>()
    };
    writeln!(
        out,
        "{:width$} {:>9} {:>9} {:>7}{}",
        "median, ms",
        "CPU",
        "GPU",
        "copies",
        row(heads.map(String::from))
    )?;
    for pass in &report.passes {
        let gpu =
            pass.gpu_ms.as_ref().map(|gpu| format!("{:9.3} {:7.1}", gpu.median, gpu.median / report.copy_ms));
        let it = &pass.work;
        let counts = [
            it.triangles,
            it.triangles_out,
            it.vertices,
            it.fragments,
            it.compute_invocations,
            it.attachment_bytes,
            it.image_bytes,
        ];
        let counts =
            row(counts.map(|count| count.filter(|count| *count > 0.0).map(short).unwrap_or_default()));
        let line = format!(
            "{:width$} {:9.3} {:17}{counts}",
            pass.label(),
            pass.cpu_ms.median,
            gpu.unwrap_or_default()
        );
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

fn write_views(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let width =
        report.views.iter().map(|view| view.view.chars().count()).fold(4, usize::max) + ": instances".len();
    let row = |cells: [String; 5]| cells.map(|cell| format!(" {cell:>9}")).concat();
    writeln!(
        out,
        "\n{:width$}{}",
        "kept by",
        row(["tested", "LOD", "frustum", "cone", "occlusion"].map(String::from))
    )?;
    for view in &report.views {
        for (kind, culled) in [("instances", view.instances), ("clusters", view.clusters)] {
            let CullingCounts { tested, after_lod, after_frustum, after_cone, after_occlusion, .. } = culled;
            if tested > 0 {
                let counts = [tested, after_lod, after_frustum, after_cone, after_occlusion];
                writeln!(
                    out,
                    "{:width$}{}",
                    format!("{}: {kind}", view.view),
                    row(counts.map(|count| count.to_string()))
                )?;
            }
        }
    }
    for view in report.views.iter().filter(|view| view.max_lamps_per_pixel > 0 || view.rays > 0) {
        let (mean, max) = (view.lamps_per_pixel, view.max_lamps_per_pixel);
        writeln!(
            out,
            "{}: {mean:.1} lamps a pixel, {max} at most; {} rays",
            view.view,
            short(view.rays as f64)
        )?;
    }
    Ok(())
}

fn write_hitch(hitch: &Hitch, report: &Report, out: &mut impl Write) -> io::Result<()> {
    let events = [
        (hitch.pipelines_built > 0).then(|| format!("built {} pipelines", hitch.pipelines_built)),
        (hitch.plans_made > 0).then(|| "made a plan".into()),
        (hitch.uploaded_bytes as f64 > 2.0 * report.uploaded_bytes)
            .then(|| format!("uploaded {} bytes", short(hitch.uploaded_bytes as f64))),
        hitch.pass.as_ref().map(|pass| format!("{pass} took {:.3} ms more than usual", hitch.pass_excess_ms)),
    ];
    let events: String = events.into_iter().flatten().map(|event| format!("; {event}")).collect();
    writeln!(out, "{:>6} {:9.3} ms, CPU {:.3}{events}", hitch.frame, hitch.frame_ms, hitch.cpu_ms)
}
