//! Volumetric fog. Its opacity is exact at each pixel; the shadows and lamps within it come from a froxel volume.

use glam::Vec2;
use lavis_shaders::{
    self as shaders, FOG_FROXELS, FOG_NONE, FOG_PLAIN, FOG_TRACED_FROXELS, FogVolume, INDIRECT_VOLUME,
    SHADOWS_OF_SUN, Shape,
};

use crate::{
    graph::{Blend, Graph, ImageDesc, Load},
    passes::{
        common::{RADIANCE_FORMAT, SceneColor},
        lighting::illumination::Illumination,
        temporal::state::TemporalState,
        view::{View, ViewKind, Viewpoint},
    },
    settings::Fog,
};

/// Unless the settings say otherwise, the fog's optical depth across the view's scale.
const DEPTH_PER_SCALE: f32 = 0.15;
/// Likewise the mist's falloff, as a fraction of that scale.
const FALLOFF_PER_SCALE: f32 = 0.15;
/// Past this optical depth nothing shows, so the froxels need go no farther.
const OPAQUE_DEPTH: f32 = 6.0;
/// Stands for no end.
const ENDLESS: f32 = 1e12;
/// The widest volume that every device has.
const MAX_COLUMNS: u32 = 1024;

/// The lengths that stand in for those that the settings leave unset.
#[derive(Clone, Copy)]
pub struct FogDefaults {
    pub view_scale: f32,
    pub mist_level: f32,
    /// How far from the eye there are shadows or lamps to show.
    pub beam_distance: f32,
}

/// The fog in one view, lit by the sky and the unshadowed sun alone.
pub fn plain_fog(graph: &mut Graph, view: &Viewpoint, fog: &Fog, defaults: FogDefaults) -> FogVolume {
    let (density, end) =
        (fog.density.unwrap_or(DEPTH_PER_SCALE / defaults.view_scale), fog.end.unwrap_or(ENDLESS));
    // A reflection's fog starts at its mirror, not at its eye.
    let visible = if view.kind == ViewKind::Camera { OPAQUE_DEPTH / density } else { ENDLESS };
    let medium = shaders::Fog {
        albedo: fog.color.into(),
        density,
        mist_density: fog.mist_density,
        mist_level: fog.mist_level.unwrap_or(defaults.mist_level) - view.eye.y,
        mist_falloff: fog.mist_falloff.unwrap_or(FALLOFF_PER_SCALE * defaults.view_scale),
        end,
        anisotropy: fog.anisotropy,
        ambient: fog.ambient,
        grid_depth: fog.beam_distance.unwrap_or(defaults.beam_distance.min(visible)).min(end),
        ..Default::default()
    };
    FogVolume {
        medium: graph.uniform("fog", &medium),
        froxels: graph.blank(Shape::Volume),
        kind: if fog.enabled && view.kind != ViewKind::Refraction { FOG_PLAIN } else { FOG_NONE },
    }
}

/// Adds the sun's shadows, the lamps and traced light to `fog`.
pub fn light_froxels(
    graph: &mut Graph,
    view: &View,
    fog: FogVolume,
    illumination: &Illumination,
    settings: &Fog,
    temporal: &TemporalState,
) -> FogVolume {
    let Illumination { mut lights, mut shadows, ibl, indirect, .. } = *illumination;
    if !settings.beams {
        (lights.has_lamps, shadows.shadow_flags) = (false, 0);
    }
    let is_traced = indirect.flags & INDIRECT_VOLUME != 0;
    if fog.kind == FOG_NONE || !(shadows.shadow_flags & SHADOWS_OF_SUN != 0 || lights.has_lamps || is_traced)
    {
        return fog;
    }
    let is_coarse = view.options.shortcuts && view.point.kind != ViewKind::Camera;
    let [width, height] = view.point.size;
    // A reflection may be a thin strip, so its width bounds its grid.
    let rows =
        if is_coarse { (settings.rows * height / width).clamp(2, settings.rows / 2) } else { settings.rows };
    let columns = (rows * width).div_ceil(height).clamp(2, MAX_COLUMNS);
    let desc = ImageDesc::volume(RADIANCE_FORMAT, [columns, rows, settings.slices]);
    let (cells, froxels) = (graph.image("fog cells", desc), graph.image("fog beams", desc));
    // Neighboring froxels already take four steps through a slice, so the jitter in depth spans a quarter of one.
    let in_depth = (view.options.sample as f32 + 0.5) / (4 * temporal.samples) as f32;
    let (view, jitter) = (view.uniform, (temporal.jitter() + Vec2::splat(0.5)).extend(in_depth));
    graph
        .compute(
            "light fog",
            shaders::light_froxels::Bindings { lights, shadows, ibl, indirect, fog, view, jitter, cells },
        )
        .dispatch_over(cells);
    graph
        .compute("gather fog", shaders::integrate_froxels::Bindings { fog, view, cells, froxels })
        .dispatch([columns, rows, 1]);
    FogVolume { froxels, kind: if is_traced { FOG_TRACED_FROXELS } else { FOG_FROXELS }, ..fog }
}

/// Fogs what the scene color holds so far.
pub fn apply_fog(
    graph: &mut Graph,
    view: &View,
    fog: FogVolume,
    illumination: &Illumination,
    SceneColor { color, depth }: SceneColor,
    covers_background: bool,
) {
    if fog.kind != FOG_NONE {
        let Illumination { lights, ibl, .. } = *illumination;
        graph
            .raster(
                "fog",
                shaders::fog::Bindings { lights, ibl, fog, view: view.uniform, depth, covers_background },
            )
            .color(color, Load::Keep(Blend::Over))
            .fullscreen();
    }
}
