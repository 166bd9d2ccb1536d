//! Draws shadow casters into one layer of a light's maps.

use ash::vk;
use glam::{Mat3, UVec2, Vec2, Vec3, Vec3Swizzles};
use lavis_shaders::{self as shaders, INSTANCE_CASTS_SHADOWS};

use super::caster_culling::{CasterCulling, texels_within};
use crate::{
    gpu_scene::DrawState,
    graph::{Blend, Depth, Graph, Image, ImageDesc, Load, RasterPass},
    passes::{
        common::rect,
        diagnostics::counters::count_culling,
        frame_scene::FrameScene,
        view::{View, ViewOptions, Viewpoint},
        visibility::{
            draw_list::DrawList,
            draw_state::depth_only,
            frustum_culling::{InstanceFilter, frustum_cull},
            occlusion_culling::{hi_z_cull, visibility_history},
        },
    },
    scene::{Bounds, Topology},
};

/// What a layer shows.
#[derive(Clone, Copy, PartialEq)]
pub struct ShadowView {
    /// Its size is one tile's. In perspective, its clip plane is where the light ends.
    pub point: Viewpoint,
    /// Whether it looks along all six axes, into as many tiles.
    pub is_cube: bool,
}

impl ShadowView {
    /// Each viewpoint with the corner of its tile, as `lamp_shadows.glsl` expects them.
    fn tiles(self) -> impl Iterator<Item = (Viewpoint, UVec2)> {
        (0..if self.is_cube { 6 } else { 1 }).map(move |side| {
            let (tile, mut point) = (UVec2::new(side % 3, side / 3), self.point);
            if self.is_cube {
                let axis = Vec3::AXES[tile.x as usize];
                let (back, up) = (if tile.y == 0 { -axis } else { axis }, axis.yzx());
                point.axes = Mat3::from_cols(up.cross(back), up, back);
                point.clip_plane = point.clip_plane.map(|end| back.extend(end.w));
            }
            (point, tile * UVec2::from(point.size))
        })
    }

    pub(super) fn of_layers(self, layers: u32) -> Self {
        Self { point: Viewpoint { layers, ..self.point }, ..self }
    }

    pub(super) fn may_see(self, bounds: Bounds) -> bool {
        self.tiles().any(|(point, _)| point.may_see(bounds))
    }
}

/// Draws the casters that `filter` picks. Unless it `adds` to what the map holds, the map is cleared first.
pub fn draw_casters<'a>(
    graph: &mut Graph<'a>,
    scene: &FrameScene<'a>,
    options: ViewOptions,
    shadow_view: ShadowView,
    (filter, culling): (InstanceFilter, Option<CasterCulling>),
    map: Image,
    adds: bool,
) {
    let filter =
        InstanceFilter { flags: INSTANCE_CASTS_SHADOWS, planes: culling.map(|it| it.planes), ..filter };
    let is_whole = shadow_view.point.size == map.size();
    if !adds && !is_whole {
        graph.clear_image("clear shadow", map, [0.0; 4]);
    }
    for (point, corner) in shadow_view.tiles() {
        let (tile, view) = tile_views(graph, options, (point, corner), map);
        let (draws, history) = match culling.and_then(|culling| culling.hi_z) {
            Some((hi_z, test)) => {
                let history = visibility_history(graph, scene).handle;
                (hi_z_cull(graph, scene, &tile, filter, (&hi_z, test), history), Some(history))
            }
            None => (frustum_cull(graph, scene, &tile, filter), None),
        };
        count_culling(graph, scene, &tile, filter, history);
        let depth = if is_whole && !adds { Depth::Clear } else { Depth::Write };
        let in_sight = filter.planes.filter(|_| culling.is_some_and(|it| it.scissors));
        let [low, high] = in_sight.map_or([UVec2::ZERO, point.size.into()], |it| texels_within(&it, &point));
        draw_depth(
            graph,
            &view,
            &draws,
            (map, depth),
            [rect(corner.into(), point.size), rect((corner + low).into(), (high - low).into())],
        );
    }
}

/// Fills `tints`, of half the size of the finished `map`, with what see-through casters leave of the light,
/// and `nearest` with the first of them.
pub fn draw_tints<'a>(
    graph: &mut Graph<'a>,
    scene: &FrameScene<'a>,
    options: ViewOptions,
    shadow_view: ShadowView,
    [map, tints, nearest]: [Image; 3],
) {
    graph.clear_image("clear shadow tint", tints, [1.0; 4]);
    graph.clear_image("clear shadow tint", nearest, [0.0; 4]);
    let depth = graph.image("nearest tint depth", ImageDesc::new(vk::Format::D16_UNORM, tints.size()));
    graph.clear_image("clear shadow tint", depth, [0.0; 4]);
    for (point, corner) in shadow_view.tiles() {
        let (tile, view) = tile_views(graph, options, (point, corner), map);
        let casters = InstanceFilter { flags: INSTANCE_CASTS_SHADOWS, ..InstanceFilter::default() };
        let draws = frustum_cull(graph, scene, &tile, casters);
        let bindings = shaders::shadow_tint::Bindings {
            view: view.uniform,
            scene: scene.tables(),
            opaque: map,
            is_nearest: false,
        };
        let area = rect((corner / 2).into(), point.size.map(|side| side / 2));
        let pass = graph.raster("shadow tint", bindings).color(tints, Load::Keep(Blend::Multiply));
        draws.draw(pass.area(area), &view, tinting);
        let pass = graph
            .raster("nearest shadow tint", shaders::shadow_tint::Bindings { is_nearest: true, ..bindings });
        draws.draw(
            pass.color(nearest, Load::Keep(Blend::Replace)).depth(depth, Depth::Write).area(area),
            &view,
            tinting,
        );
    }
}

pub fn has_tints(scene: &FrameScene) -> bool {
    scene.draw_states().any(|state| tinting(state).is_some())
}

/// The view that culls for one tile of `map`, and the one that draws it.
fn tile_views(
    graph: &mut Graph,
    options: ViewOptions,
    (point, corner): (Viewpoint, UVec2),
    map: Image,
) -> (View, View) {
    let (tile, is_whole) = (point.declare(graph, options), point.size == map.size());
    (tile, if is_whole { tile } else { atlas_viewpoint(point, corner, map.size()).declare(graph, options) })
}

/// Draws depth alone, into an area of a map. It is cleared whole, and drawn within the scissor.
fn draw_depth<'a>(
    graph: &mut Graph<'a>,
    view: &View,
    draws: &DrawList<'a>,
    (map, depth): (Image, Depth),
    [area, scissor]: [vk::Rect2D; 2],
) {
    let (scene, is_parallel) = (draws.scene.tables(), view.point.lens.orthographic_far.is_some());
    let draw = |pass: RasterPass<'_, 'a>, choose: fn(DrawState) -> Option<DrawState>| {
        let pass = pass.area(area).scissor(scissor);
        draws.draw(if is_parallel { pass.clamp_depth() } else { pass }, view, choose);
    };
    let bindings = shaders::shadow::Bindings { view: view.uniform, scene };
    let opaque = if is_parallel && view.options.shortcuts { opaque_from_afar } else { opaque };
    draw(graph.raster("shadow", bindings).depth(map, depth), opaque);
    if draws.has_any(alpha_tested) {
        let bindings = shaders::shadow_cutout::Bindings { view: view.uniform, scene };
        draw(graph.raster("shadow cutouts", bindings).depth(map, Depth::Write), alpha_tested);
    }
}

fn opaque(state: DrawState) -> Option<DrawState> {
    depth_only(as_caster(state))
}

/// A lamp may hang inside a solid, but parallel light always meets its front faces first.
fn opaque_from_afar(state: DrawState) -> Option<DrawState> {
    opaque(state).map(|caster| DrawState { double_sided: caster.double_sided && state.is_open, ..caster })
}

fn alpha_tested(state: DrawState) -> Option<DrawState> {
    (state.layer.is_alpha_tested() && state.topology == Topology::Triangles).then_some(as_caster(state))
}

fn tinting(state: DrawState) -> Option<DrawState> {
    (state.layer.is_see_through() && state.topology == Topology::Triangles).then_some(as_caster(state))
}

/// A wall blocks light from either side. What glows may be a bulb round a lamp, or a sky, so it keeps its own sides.
fn as_caster(state: DrawState) -> DrawState {
    DrawState { double_sided: state.double_sided || !state.is_luminous, ..state }
}

/// The viewpoint that spans a whole map, and shows in one tile of it what `point` sees.
fn atlas_viewpoint(mut point: Viewpoint, corner: UVec2, size: [u32; 2]) -> Viewpoint {
    let (tile, whole) = (UVec2::from(point.size).as_vec2(), UVec2::from(size).as_vec2());
    point.lens.half_extent *= whole / tile;
    point.lens.shift = (2.0 * corner.as_vec2() + tile) / whole - Vec2::ONE;
    Viewpoint { size, ..point }
}
