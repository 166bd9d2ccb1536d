//! Groups a frame's passes by the technique that they serve, and tells why the costliest cost what they do.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{
    profile::{DrawCost, FrameReport, PassTime},
    scene::{Alpha, LightKind, Scene},
};

/// From this many fragments, triangles or lamps for each pixel, they are named as a cause.
const HEAVY_OVERDRAW: f64 = 3.0;
const DENSE_TRIANGLES: f64 = 0.2;
const MANY_LAMPS: f64 = 6.0;
/// With a smaller part of the triangles, no one mesh is to blame.
const LEADING_PERCENT: f64 = 30.0;

/// What one technique cost in a frame, and why.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TechniqueCost {
    /// The technique, or the name of a host's pass.
    pub name: &'static str,
    /// The time of all its passes.
    pub gpu_ms: f64,
    /// That time as a fraction of the frame's.
    pub fraction: f64,
    /// What the counters say of it.
    pub why: String,
    /// The keys of the settings that bear on it most.
    pub settings: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Opaque,
    SeeThrough,
    Casters,
    Lamps,
    Rays,
    Pixels,
}

/// Its name, its settings, and the counters that explain it.
type Technique = (&'static str, &'static [&'static str], Cause);

/// By the first word of a view within the camera's.
const OF_VIEWS: &[(&[&str], Technique)] = &[
    (
        &["sun"],
        ("the sun's shadow maps", &["shadows.cascades", "shadows.size", "shadows.distance"], Cause::Casters),
    ),
    (&["lamps"], ("lamps' shadow maps", &["shadows.lamps", "shadows.lamp_size"], Cause::Casters)),
    (
        &["reflection", "refraction"],
        ("planar reflections", &["reflections.resolution", "reflections.planes"], Cause::Pixels),
    ),
    (&["specular"], ("traced reflections", &["ssr.enabled", "ssr.roughest"], Cause::Rays)),
    (&["diffuse", "air", "rays"], TRACED),
];
const TRACED: Technique = ("traced indirect light", &["gi.stride", "gi.enabled"], Cause::Rays);

/// By whole words of the pass's name. The first that matches holds.
const OF_PASSES: &[(&[&str], Technique)] = &[
    (
        &["G-buffer", "occluders", "cull", "depth pyramid", "compact draws"],
        ("opaque surfaces", &["render_scale", "anisotropy", "shortcuts"], Cause::Opaque),
    ),
    (
        &["blended", "peel", "tail", "glass"],
        ("see-through surfaces", &["transparency.layers", "render_scale"], Cause::SeeThrough),
    ),
    (
        &["skin and morph", "move instances", "bound chunks"],
        ("moving and posing instances", &["shadows.distance", "shadows.lamps"], Cause::Pixels),
    ),
    (&["irradiance cache", "bright sky"], TRACED),
    (&["paths"], ("the path tracer", &["reference.bounces", "reference.active"], Cause::Pixels)),
    (&["fog"], ("fog", &["fog.rows", "fog.slices", "fog.beams"], Cause::Lamps)),
    (&["particles", "digits"], ("particles", &["particles.step_rate", "render_scale"], Cause::Pixels)),
    (
        &["light", "lights", "layered materials"],
        ("lighting", &["render_scale", "shadows.lamps"], Cause::Lamps),
    ),
    (&["occlusion"], ("SSAO", &["ao.enabled", "ao.radius"], Cause::Pixels)),
    (&["ink", "wire"], ("outlines", &["outline.method", "outline.width"], Cause::Pixels)),
    (&["hatch", "wash", "posed coordinates"], ("illustration", &["style", "render_scale"], Cause::Pixels)),
    (&["water", "waves", "for refraction"], ("water", &["water.refraction"], Cause::Pixels)),
    (&["TAA", "FXAA", "average", "downsample"], ("anti-aliasing", &["aa"], Cause::Pixels)),
    (&["DoF"], ("depth of field", &["dof.method", "dof.rings"], Cause::Pixels)),
    (
        &["motion blur", "motion streaks", "motion tiles"],
        ("motion blur", &["motion_blur.taps", "motion_blur.longest"], Cause::Pixels),
    ),
    (&["bloom", "veil"], ("bloom", &["bloom.enabled"], Cause::Pixels)),
    (&["glow"], ("glow", &["glow.enabled"], Cause::Pixels)),
    (&["flare"], ("lens flare", &["lens_flare.enabled"], Cause::Pixels)),
    (&["heat haze"], ("heat haze", &["heat_haze.enabled"], Cause::Pixels)),
    (&["tone map", "meter"], ("tone mapping", &["tonemap", "exposure"], Cause::Pixels)),
    (
        &["background", "sky", "environment"],
        ("the background", &["background", "render_scale"], Cause::Pixels),
    ),
];

/// `None` for the passes that only count.
fn technique_of(pass: &PassTime) -> Option<Technique> {
    let inner = pass.view.split('/').skip(1).filter_map(|view| view.split(' ').next());
    let of_view = inner.filter_map(|word| OF_VIEWS.iter().find(|(words, _)| words.contains(&word))).next();
    let spaced = format!(" {} ", pass.name);
    let of_name =
        || OF_PASSES.iter().find(|(parts, _)| parts.iter().any(|part| spaced.contains(&format!(" {part} "))));
    let technique = of_view
        .or_else(of_name)
        .map_or((pass.name, &["render_scale"][..], Cause::Pixels), |(_, known)| *known);
    let counters = ["count culling", "count lamps", "count fragments", "count from zero", "count readback"];
    (!counters.contains(&pass.name)).then_some(technique)
}

pub(super) fn largest(report: &FrameReport, scene: &Scene, [width, height]: [u32; 2]) -> Vec<TechniqueCost> {
    let mut groups = BTreeMap::<Technique, Vec<&PassTime>>::new();
    for (pass, technique) in report.passes.iter().filter_map(|pass| Some((pass, technique_of(pass)?))) {
        groups.entry(technique).or_default().push(pass);
    }
    let whole: f64 = groups.values().flatten().filter_map(|pass| pass.gpu_ms).sum();
    let facts = Facts { report, scene, pixels: (f64::from(width) * f64::from(height)).max(1.0) };
    let cost = |((name, settings, cause), passes): (Technique, Vec<&PassTime>)| {
        let gpu_ms = passes.iter().map(|pass| pass.gpu_ms).sum::<Option<f64>>().filter(|ms| *ms > 0.0)?;
        Some(TechniqueCost {
            name,
            gpu_ms,
            fraction: gpu_ms / whole.max(1e-9),
            why: facts.why(cause, &passes),
            settings,
        })
    };
    let mut costs: Vec<_> = groups.into_iter().filter_map(cost).collect();
    costs.sort_by(|a, b| b.gpu_ms.total_cmp(&a.gpu_ms));
    costs.truncate(3);
    costs
}

struct Facts<'f> {
    report: &'f FrameReport,
    scene: &'f Scene,
    pixels: f64,
}

impl Facts<'_> {
    fn why(&self, cause: Cause, passes: &[&PassTime]) -> String {
        let causes = match cause {
            Cause::Opaque => vec![self.overdraw(false), self.density(passes)],
            Cause::SeeThrough => vec![self.overdraw(true), self.density(passes), self.lamps()],
            Cause::Casters => vec![self.density(passes)],
            Cause::Lamps => vec![self.lamps()],
            Cause::Rays => vec![Some(format!(
                "The frame traces {:.2} rays for each pixel, and denoises them.",
                self.report.rays as f64 / self.pixels
            ))],
            Cause::Pixels => Vec::new(),
        };
        let bytes: u64 = passes.iter().map(|pass| pass.attachment_bytes + pass.image_bytes).sum();
        let plain = format!(
            "No counter stands out. The images of its passes add up to {:.1} MiB.",
            bytes as f64 / f64::from(1 << 20)
        );
        causes.into_iter().flatten().reduce(|all, more| format!("{all} {more}")).unwrap_or(plain)
    }

    fn overdraw(&self, of_see_through: bool) -> Option<String> {
        let is_see_through = |cost: &&DrawCost| {
            self.scene
                .materials
                .at(cost.slot)
                .is_some_and(|(_, it)| it.alpha == Alpha::Blend || it.layers.transmission > 0.0)
        };
        let own = self.report.materials.iter().filter(|cost| is_see_through(cost) == of_see_through);
        let (name, fraction, all) = leader(own, |cost| cost.fragments)?;
        let depth = all / self.pixels;
        (depth >= HEAVY_OVERDRAW).then(|| {
            format!("Overdraw: {depth:.1} surfaces are rasterized for each pixel, {fraction:.0}% of them with the material “{name}”. See `--show overdraw`.")
        })
    }

    fn density(&self, passes: &[&PassTime]) -> Option<String> {
        let (name, fraction, all) = leader(self.report.meshes.iter(), |cost| cost.triangles)?;
        let own = passes
            .iter()
            .map(|pass| Some(pass.statistics?.triangles as f64))
            .sum::<Option<f64>>()
            .unwrap_or(all);
        let density = own.min(all) / self.pixels;
        (density >= DENSE_TRIANGLES).then(|| {
            let place = if fraction >= LEADING_PERCENT {
                format!("{fraction:.0}% of the frame's are in the mesh “{name}”")
            } else {
                format!("the frame's are spread over {} meshes", self.report.meshes.len())
            };
            format!("Dense geometry: {density:.1} triangles are drawn for each pixel, and {place}. See `--show lod`.")
        })
    }

    fn lamps(&self) -> Option<String> {
        let lamps =
            || self.scene.lights().filter(|(_, light)| light.visible && light.kind != LightKind::Directional);
        let unbounded = lamps().filter(|(_, light)| light.range.is_none()).count();
        // Views count only opaque pixels, but a lamp with no range is tried at any.
        let mean = self.report.views.iter().map(|view| view.lamps_per_pixel).fold(unbounded as f64, f64::max);
        let max =
            self.report.views.iter().map(|view| view.max_lamps_per_pixel).fold(unbounded as u32, u32::max);
        let advice = match unbounded {
            0 => "Shorten their ranges".into(),
            _ => format!(
                "Of {} lamps, {unbounded} have no range, and so reach every pixel: give each one",
                lamps().count()
            ),
        };
        (mean >= MANY_LAMPS).then(|| format!(
            "Many lamps: each pixel tries {mean:.0} of them, and the worst {max}. {advice}. See `--show lights`."
        ))
    }
}

/// The name of the one that has the most, its percentage, and the sum of all.
fn leader<'c>(
    costs: impl Iterator<Item = &'c DrawCost> + Clone,
    count: fn(&DrawCost) -> u64,
) -> Option<(&'c str, f64, f64)> {
    let (first, all) = (costs.clone().max_by_key(|cost| count(cost))?, costs.map(count).sum::<u64>() as f64);
    Some((&first.name, 100.0 * count(first) as f64 / all.max(1.0), all))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_setting_that_is_named_exists() {
        let settings: serde_json::Value = serde_json::json!(crate::settings::Settings::default());
        for key in super::OF_VIEWS.iter().chain(super::OF_PASSES).flat_map(|(_, (_, keys, _))| *keys) {
            assert!(settings.pointer(&format!("/{}", key.replace('.', "/"))).is_some(), "{key}");
        }
    }
}
