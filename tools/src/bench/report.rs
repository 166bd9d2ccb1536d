//! What `lavis bench` measured, as its JSON file holds it.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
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

    /// The median's, from the median absolute deviation, which one slow frame does not move.
    pub fn standard_error(&self) -> f64 {
        // For normal noise, σ is 1.4826 such deviations, and the median's error is √(π/2) σ / √n.
        const PER_DEVIATION: f64 = 1.4826 * 1.2533;
        let deviations: Vec<_> = self.samples.iter().map(|sample| (sample - self.median).abs()).collect();
        PER_DEVIATION * quantile(&deviations, 0.5) / (self.samples.len().max(1) as f64).sqrt()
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

    pub fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        let DeviceName { name, kind, driver } = &self.device;
        let ([width, height], frames) = (self.size, self.frame_ms.samples.len());
        writeln!(
            out,
            "{name} ({kind}, {driver})\n{width}x{height}, {frames} frames, passes {}\n",
            self.timing
        )?;
        let width = self.passes.iter().map(|pass| pass.label().chars().count()).fold(10, usize::max);
        writeln!(out, "{:width$} {:>9} {:>9} {:>7}", "median, ms", "CPU", "GPU", "copies")?;
        for pass in &self.passes {
            write!(out, "{:width$} {:9.3}", pass.label(), pass.cpu_ms.median)?;
            match &pass.gpu_ms {
                Some(gpu) => writeln!(out, " {:9.3} {:7.1}", gpu.median, gpu.median / self.copy_ms)?,
                None => writeln!(out)?,
            }
        }
        writeln!(out)?;
        for (name, Times { mean, median, p95, .. }) in [("frame", &self.frame_ms), ("CPU", &self.cpu_ms)] {
            writeln!(out, "{name:12} {mean:.3} ms mean, {median:.3} median, {p95:.3} p95")?;
        }
        writeln!(out, "first frame  {:.0} ms\nplain copy   {:.3} ms", self.first_frame_ms, self.copy_ms)?;
        writeln!(out, "ready        {:.0} ms after that", self.ready_ms)?;
        writeln!(out, "rays         {:.3} a pixel at most", self.rays_per_pixel)?;
        let resident = self.peak_rss_mib.map(|peak| format!(", {peak:.0} MiB resident at most"));
        writeln!(
            out,
            "memory       {:.0} MiB on the device{}",
            self.gpu_memory_mib,
            resident.unwrap_or_default()
        )
    }
}
