//! What the last finished frame cost, and how much work it did.

use egui::{RichText, Ui};
use lavis::{
    gpu::Device,
    profile::{CullingCounts, FrameReport, PassTime, ViewCounts},
};

use crate::bench::table::short;

pub struct Costs<'a> {
    pub report: &'a FrameReport,
    pub device: &'a Device,
    pub frame_seconds: f32,
}

impl Costs<'_> {
    pub fn show(&self, ui: &mut Ui) {
        let Self { report, device, frame_seconds } = self;
        ui.label(&device.adapter().name);
        ui.label(format!("{:.1} ms a frame, {} draw calls", frame_seconds * 1e3, report.draw_calls));
        ui.label(format!(
            "{:.1} MiB, of which {:.1} transient",
            mib(device.allocated_bytes()),
            mib(report.transient_bytes)
        ));
        let (uploaded, pipelines, plans) =
            (short(report.uploaded_bytes as f64), report.pipelines_built, report.plans_made);
        ui.label(format!("{uploaded} bytes uploaded, {pipelines} pipelines built, {plans} plans made"));
        report.views.iter().for_each(|view| show_view(ui, view));
        for view in report.passes.chunk_by(|a, b| a.view == b.view) {
            let heads =
                format!("{:>7} {:>6} {:>5} {:>5} {}", "GPU ms", "CPU ms", "tris", "frags", view[0].view);
            ui.monospace(RichText::new(heads).strong());
            view.iter().for_each(|pass| show_pass(ui, pass));
        }
    }
}

fn show_view(ui: &mut Ui, view: &ViewCounts) {
    ui.strong(&*view.view);
    for (kind, culled) in [("instances", view.instances), ("clusters", view.clusters)] {
        let CullingCounts { tested, after_lod, after_frustum, after_cone, after_occlusion, .. } = culled;
        if tested > 0 {
            ui.label(format!("{tested} {kind}: {after_frustum} in the frustum, {after_occlusion} visible"))
                .on_hover_text(format!(
                    "{after_lod} at their level of detail, and {after_cone} facing the eye"
                ));
        }
    }
    if view.max_lamps_per_pixel > 0 || view.rays > 0 {
        let (mean, max, rays) = (view.lamps_per_pixel, view.max_lamps_per_pixel, short(view.rays as f64));
        ui.label(format!("{mean:.1} lamps a pixel, {max} at most; {rays} rays"));
    }
}

fn show_pass(ui: &mut Ui, pass: &PassTime) {
    let (work, gpu_ms) = (pass.statistics.unwrap_or_default(), pass.gpu_ms.unwrap_or(f64::NAN));
    let [triangles, fragments, out, vertices, invocations] =
        [work.triangles, work.fragments, work.triangles_out, work.vertices, work.compute_invocations]
            .map(|count| short(count as f64));
    ui.monospace(format!("{gpu_ms:7.3} {:6.3} {triangles:>5} {fragments:>5} {}", pass.cpu_ms, pass.name)).on_hover_text(format!(
        "{out} triangles out, {vertices} vertices, {invocations} compute invocations\n{:.1} MiB of attachments, {:.1} of other images",
        mib(pass.attachment_bytes),
        mib(pass.image_bytes)
    ));
}

fn mib(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}
