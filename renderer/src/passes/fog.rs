//! Fog. Its opacity is exact at each pixel; the shadows and lamps within it come from a grid of cells.

use glam::Vec3;
use lavis_shaders::{self as shaders, FOG_FROXELS, FOG_NONE, FOG_PLAIN, Lighting, Shape};

use super::{
    RADIANCE_FORMAT, World,
    view::{View, Viewpoint},
};
use crate::{
    graph::{Blend, Buffer, Graph, Image, ImageDesc, Load},
    settings::Background,
};

/// Unless the settings say otherwise, the fog's optical depth across the scene's radius.
const DEPTH_PER_RADIUS: f32 = 0.15;
/// Likewise the mist's falloff, as a share of that radius.
const FALLOFF_PER_RADIUS: f32 = 0.15;
/// Past this optical depth nothing shows, so the grid need go no farther.
const OPAQUE_DEPTH: f32 = 6.0;
/// Stands for no end.
const ENDLESS: f32 = 1e12;
/// The widest grid, in cells: every device has volumes of this size.
const MAX_COLUMNS: u32 = 1024;

/// What lit shaders know of the fog in one view.
pub struct Air {
    pub uniform: Buffer,
    pub beams: Image,
    pub kind: u32,
}

/// The fog with no beams yet.
pub fn air(graph: &mut Graph, world: World, view: &Viewpoint) -> Air {
    // A view that is clipped and not mirrored shows what lies under water.
    let is_in_air = view.clip_plane.is_none() || view.is_mirrored();
    Air {
        uniform: graph.uniform("fog", &medium(world, view)),
        beams: graph.blank(Shape::Volume),
        kind: if world.settings.fog.enabled && is_in_air { FOG_PLAIN } else { FOG_NONE },
    }
}

/// The fog's settings with the scene's size filled in, relative to a view's eye.
pub fn medium(world: World, view: &Viewpoint) -> shaders::Fog {
    let (fog, subject) = (&world.settings.fog, world.gpu_scene.extent.boxes.subject);
    let (center, radius, lowest) = match subject.radius() {
        radius if radius > 0.0 => (subject.center(), radius, subject.min.y),
        _ => (Vec3::ZERO, 1.0, 0.0),
    };
    let (density, end) = (fog.density.unwrap_or(DEPTH_PER_RADIUS / radius), fog.end.unwrap_or(ENDLESS));
    let lamps = world.gpu_scene.lights.reach;
    let last_lamp = if lamps.is_empty() { 0.0 } else { view.eye.distance(lamps.center()) + lamps.radius() };
    // Shadows stream on past their casters. A reflection's fog starts at its mirror, not at its eye.
    let farthest = (view.eye.distance(center) + 1.5 * radius).max(last_lamp);
    let visible = if view.clip_plane.is_some() { ENDLESS } else { OPAQUE_DEPTH / density };
    shaders::Fog {
        albedo: fog.color.into(),
        density,
        mist_density: fog.mist_density,
        mist_level: fog.mist_level.unwrap_or(lowest) - view.eye.y,
        mist_falloff: fog.mist_falloff.unwrap_or(FALLOFF_PER_RADIUS * radius),
        end,
        anisotropy: fog.anisotropy,
        ambient: fog.ambient,
        grid_depth: fog.beam_distance.unwrap_or(farthest.min(visible)).min(end),
        ..Default::default()
    }
}

/// Traces the sun's shadows and the lamps through the fog, and returns the lighting with those beams.
pub fn trace_beams(graph: &mut Graph, world: World, view: &View, lighting: Lighting) -> Lighting {
    let fog = &world.settings.fog;
    if lighting.fog_kind == FOG_NONE || !fog.beams || !(lighting.has_sun_shadow || lighting.has_lamps) {
        return lighting;
    }
    let is_coarse = world.settings.shortcuts && view.point.clip_plane.is_some();
    let [width, height] = view.point.size;
    // A reflection may be a thin strip, so its width bounds its grid.
    let rows = if is_coarse { (fog.rows * height / width).clamp(2, fog.rows / 2) } else { fog.rows };
    let columns = (rows * width).div_ceil(height).clamp(2, MAX_COLUMNS);
    let desc = ImageDesc::volume(RADIANCE_FORMAT, [columns, rows, fog.slices]);
    let (cells, beams) = (graph.image("fog cells", desc), graph.image("fog beams", desc));
    let (view, jitter) = (view.uniform, jitter(world));
    graph
        .compute("light fog", shaders::light_froxels::Bindings { lighting, view, jitter, cells })
        .dispatch_over(cells);
    graph
        .compute("gather fog", shaders::integrate_froxels::Bindings { lighting, view, cells, froxels: beams })
        .dispatch([columns, rows, 1]);
    Lighting { fog_froxels: beams, fog_kind: FOG_FROXELS, ..lighting }
}

/// The point of each cell that this frame samples. The cells themselves take four steps through a slice.
fn jitter(world: World) -> Vec3 {
    let moment = world.moment;
    (moment.jitter() + 0.5).extend((world.sample as f32 + 0.5) / (4 * moment.samples) as f32)
}

/// Fogs what `lit` holds so far. A transparent background stays clear.
pub fn cover(
    graph: &mut Graph,
    view: &View,
    lighting: Lighting,
    depth: Image,
    lit: Image,
    background: Background,
) {
    if lighting.fog_kind != FOG_NONE {
        let covers_background = background != Background::Transparent;
        graph
            .raster("fog", shaders::fog::Bindings { lighting, view: view.uniform, depth, covers_background })
            .color(lit, Load::Keep(Blend::Over))
            .fullscreen();
    }
}
