//! Draws shadow casters into one layer of a light's maps.

use ash::vk;
use glam::{Mat3, UVec2, Vec2, Vec3, Vec3Swizzles};
use lavis_shaders::{self as shaders, INSTANCE_CASTS_SHADOWS};

use crate::{
    gpu_scene::{DrawState, Layer},
    graph::{Depth, Graph, Image, RasterPass},
    passes::{
        frame_scene::FrameScene,
        view::{View, ViewOptions, Viewpoint},
        visibility::{
            draw_list::DrawList,
            draw_state::depth_only,
            frustum_culling::{InstanceFilter, frustum_cull},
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
    filter: InstanceFilter,
    map: Image,
    adds: bool,
) {
    let is_whole = shadow_view.point.size == map.size();
    if !adds && !is_whole {
        graph.clear_image("clear shadow", map, [0.0; 4]);
    }
    for (point, corner) in shadow_view.tiles() {
        let tile = point.declare(graph, options);
        let draws =
            frustum_cull(graph, scene, &tile, InstanceFilter { flags: INSTANCE_CASTS_SHADOWS, ..filter });
        let view =
            if is_whole { tile } else { atlas_viewpoint(point, corner, map.size()).declare(graph, options) };
        let depth = if is_whole && !adds { Depth::Clear } else { Depth::Write };
        let (offset, [width, height]) = (vk::Offset2D { x: corner.x as i32, y: corner.y as i32 }, point.size);
        let area = vk::Rect2D { offset, extent: vk::Extent2D { width, height } };
        draw_depth(graph, &view, &draws, (map, depth), area);
    }
}

/// Draws depth alone, into an area of a map.
fn draw_depth<'a>(
    graph: &mut Graph<'a>,
    view: &View,
    draws: &DrawList<'a>,
    (map, depth): (Image, Depth),
    area: vk::Rect2D,
) {
    let scene = draws.scene.tables();
    let draw = |pass: RasterPass<'_, 'a>, choose: fn(DrawState) -> Option<DrawState>| {
        let pass = pass.area(area);
        let pass = if view.point.lens.orthographic_far.is_some() { pass.clamp_depth() } else { pass };
        draws.draw(pass, view, choose);
    };
    let bindings = shaders::shadow::Bindings { view: view.uniform, scene };
    draw(graph.raster("shadow", bindings).depth(map, depth), depth_only);
    if draws.has_any(alpha_tested) {
        let bindings = shaders::shadow_cutout::Bindings { view: view.uniform, scene };
        draw(graph.raster("shadow cutouts", bindings).depth(map, Depth::Write), alpha_tested);
    }
}

fn alpha_tested(state: DrawState) -> Option<DrawState> {
    (state.layer == Layer::Cutout && state.topology == Topology::Triangles).then_some(state)
}

/// The viewpoint that spans a whole map, and shows in one tile of it what `point` sees.
fn atlas_viewpoint(mut point: Viewpoint, corner: UVec2, size: [u32; 2]) -> Viewpoint {
    let (tile, whole) = (UVec2::from(point.size).as_vec2(), UVec2::from(size).as_vec2());
    point.lens.half_extent *= whole / tile;
    point.lens.shift = (2.0 * corner.as_vec2() + tile) / whole - Vec2::ONE;
    Viewpoint { size, ..point }
}
