//! What `lavis bench` measured, as its JSON file holds it.

use std::collections::BTreeMap;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use lavis::profile::ViewCounts;
use serde::{Deserialize, Serialize};

use crate::files::read_text;

pub const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub version: u64,
    pub device: DeviceName,
    /// The state of each optional path. Older files lack it.
    #[serde(default)]
    pub capabilities: BTreeMap<String, String>,
    /// The file or the sample.
    pub scene: Option<String>,
    pub size: [u32; 2],
    /// `overlapped` or `isolated`.
    pub timing: String,
    /// Older files lack it, and the fields from `worst_frames` to `views`.
    #[serde(default)]
    pub motion: Option<Motion>,
    pub frame_ms: Times,
    pub cpu_ms: Times,
    /// In the frame that traced the most. Older files lack it.
    #[serde(default)]
    pub rays_per_pixel: f64,
    pub first_frame_ms: f64,
    #[serde(default)]
    pub ready_ms: f64,
    pub copy_ms: f64,
    pub peak_rss_mib: Option<f64>,
    pub gpu_memory_mib: f64,
    #[serde(default)]
    pub worst_frames: Vec<Hitch>,
    /// The mean of the frames.
    #[serde(default)]
    pub uploaded_bytes: f64,
    /// In all of the timed frames.
    #[serde(default)]
    pub pipelines_built: u32,
    #[serde(default)]
    pub plans_made: u32,
    #[serde(default)]
    pub views: Vec<ViewCounts>,
    pub passes: Vec<Pass>,
    /// Not `Settings`, so that a file stays readable whatever becomes of them.
    pub settings: serde_json::Value,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct DeviceName {
    pub name: String,
    pub kind: String,
    pub driver: String,
}

#[derive(Serialize, Deserialize)]
pub struct Pass {
    pub name: String,
    pub view: String,
    pub cpu_ms: Times,
    /// Missing where the queue has no timestamps.
    pub gpu_ms: Option<Times>,
    #[serde(flatten)]
    pub work: Work,
}

/// A pass's mean in a frame. The first five are missing where the device has no pipeline statistics.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    pub triangles: Option<f64>,
    pub triangles_out: Option<f64>,
    pub vertices: Option<f64>,
    pub fragments: Option<f64>,
    pub compute_invocations: Option<f64>,
    pub attachment_bytes: Option<f64>,
    pub image_bytes: Option<f64>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Motion {
    /// In degrees a frame.
    pub turn: f32,
    /// In units a second.
    pub walk: f32,
    /// The clip that played, and the time that it started from.
    pub animation: Option<usize>,
    pub start_seconds: f32,
}

/// One of the slowest frames, and what happened in it.
#[derive(Serialize, Deserialize)]
pub struct Hitch {
    /// Its place among the samples.
    pub frame: usize,
    pub frame_ms: f64,
    pub cpu_ms: f64,
    pub pipelines_built: u32,
    pub plans_made: u32,
    pub uploaded_bytes: u64,
    /// The pass that was the most above its median, and by how much.
    pub pass: Option<String>,
    pub pass_excess_ms: f64,
}

/// One time, taken in each frame.
#[derive(Serialize, Deserialize)]
pub struct Times {
    pub mean: f64,
    pub median: f64,
    pub p95: f64,
    pub samples: Vec<f64>,
}

impl Times {
    pub fn new(samples: Vec<f64>) -> Self {
        let mean = samples.iter().sum::<f64>() / samples.len().max(1) as f64;
        Self { mean, median: quantile(&samples, 0.5), p95: quantile(&samples, 0.95), samples }
    }

    /// The median's. For normal noise it is √(π/2) σ / √n.
    pub fn standard_error(&self) -> f64 {
        1.2533 * self.spread() / (self.samples.len().max(1) as f64).sqrt()
    }

    /// σ, from the median absolute deviation, which a few slow frames do not move.
    pub fn spread(&self) -> f64 {
        const PER_DEVIATION: f64 = 1.4826;
        let deviations: Vec<_> = self.samples.iter().map(|sample| (sample - self.median).abs()).collect();
        PER_DEVIATION * quantile(&deviations, 0.5)
    }
}

/// Interpolates between the two nearest samples.
fn quantile(samples: &[f64], fraction: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    let place = fraction * sorted.len().saturating_sub(1) as f64;
    let at = |place: f64| sorted.get(place as usize).copied().unwrap_or(0.0);
    at(place.floor()) + (at(place.ceil()) - at(place.floor())) * place.fract()
}

impl Pass {
    pub fn label(&self) -> String {
        format!("{}: {}", self.view, self.name)
    }
}

impl Report {
    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path)?;
        let parse = || {
            let version = serde_json::from_str::<serde_json::Value>(&text)?["version"].as_u64().unwrap_or(0);
            ensure!(version <= VERSION, "it has version {version}, and this Lavis reads up to {VERSION}");
            crate::files::parse_json(&text)
        };
        parse().with_context(|| format!("cannot read {} as a bench file", path.display()))
    }
}
