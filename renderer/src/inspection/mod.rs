//! A frame that explains itself, as a page or as JSON.

mod costs;

use serde_json::{Value, json};

use crate::{Error, Renderer, Result, profile::FrameReport};
pub use costs::TechniqueCost;

const VERSION: u32 = 1;
const PAGE: &str = include_str!("page.html");
const SCRIPTS: [&str; 3] = [include_str!("elements.js"), include_str!("costs.js"), include_str!("page.js")];
/// How many meshes and materials are listed.
const MAX_RANKED: usize = 100;

/// What `lavis inspect` writes, for any frame: its largest costs, counters, passes, barriers and memory.
///
/// ```no_run
/// use lavis::{Inspection, Time, View, profile::{Counting, Timing}};
///
/// # unsafe fn inspect(renderer: &mut lavis::Renderer, commands: lavis::ash::vk::CommandBuffer) -> lavis::Result<()> {
/// renderer.set_timing(Timing::Isolated);
/// renderer.set_counting(Counting::All);
/// let mut frame = renderer.begin_frame(Time::default())?;
/// frame.graph().explain();
/// // Draw the views and your own passes. Then record, submit and wait, as for any frame.
/// # let ticket = unsafe { frame.record(commands) }?;
/// let report = unsafe { renderer.finish(ticket) }?.clone();
/// let page = Inspection::new(renderer, &report, "level 1", [1920, 1080])?.to_html();
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
#[doc(alias("inspect", "frame capture"))]
pub struct Inspection {
    data: Value,
    costs: Vec<TechniqueCost>,
}

impl Inspection {
    /// The frame must have been [explained](crate::graph::Graph::explain). `size` is that of its picture.
    pub fn new(renderer: &Renderer, report: &FrameReport, title: &str, size: [u32; 2]) -> Result<Self> {
        let Value::Object(anatomy) = json!(report.anatomy) else {
            return Err(Error::Misuse("only a frame that called `Graph::explain` can be inspected".into()));
        };
        let (device, costs) = (renderer.device(), costs::largest(report, renderer.scene(), size));
        let adapter = device.adapter();
        let allocations =
            device.allocations().into_iter().map(|it| json!({"name": *it.name, "bytes": it.size}));
        let capabilities = renderer.capabilities().iter().map(|(name, support)| (name, support.to_string()));
        let [meshes, materials] =
            [&report.meshes, &report.materials].map(|all| &all[..all.len().min(MAX_RANKED)]);
        let mut data = json!({
            "version": VERSION,
            "scene": title,
            "device": {"name": adapter.name, "kind": adapter.kind(), "driver": adapter.driver},
            "capabilities": Value::from_iter(capabilities),
            "size": size,
            "largest_costs": costs,
            "uploaded_bytes": report.uploaded_bytes,
            "pipelines_built": report.pipelines_built,
            "plans_made": report.plans_made,
            "rays": report.rays,
            "views": report.views,
            "meshes": meshes,
            "materials": materials,
            "allocations": Value::from_iter(allocations),
        });
        extend(&mut data, anatomy.into());
        for (pass, time) in data["passes"].as_array_mut().into_iter().flatten().zip(&report.passes) {
            extend(
                pass,
                json!({"cpu_ms": time.cpu_ms, "gpu_ms": time.gpu_ms, "draw_calls": time.draw_calls}),
            );
            extend(pass, json!({"attachment_bytes": time.attachment_bytes, "image_bytes": time.image_bytes}));
            extend(pass, json!(time.statistics));
            pass["thumbnails"] = json!([]);
        }
        Ok(Self { data, costs })
    }

    /// The three kinds of work that took the device longest; none if it has no timestamps.
    pub fn largest_costs(&self) -> &[TechniqueCost] {
        &self.costs
    }

    /// Shows a picture, given as a `data:` URI, of what a pass wrote. Both indices are the anatomy's.
    pub fn add_thumbnail(&mut self, pass: usize, resource: usize, uri: &str) {
        let list = self.data["passes"].get_mut(pass).and_then(|pass| pass["thumbnails"].as_array_mut());
        list.into_iter().for_each(|list| list.push(json!({"resource": resource, "uri": uri})));
    }

    /// The facts alone.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", self.data)
    }

    /// One page that needs no other file.
    pub fn to_html(&self) -> String {
        // With no `<` in it, no name can end the element that holds the data.
        let (data, script) = (self.data.to_string().replace('<', "\\u003c"), SCRIPTS.concat());
        format!(
            "{PAGE}<script id=\"frame\" type=\"application/json\">{data}</script>\n<script>\n{script}</script>\n"
        )
    }
}

fn extend(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}
