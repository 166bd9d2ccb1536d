//! Outlines by the inverted hull: back faces, pushed outward.

use lavis_shaders::{
    FEATURE_BLENDED_INK, FEATURE_CHARACTER, FEATURE_CUTOUT, FEATURE_EMISSIVE, FEATURE_LIT_INK,
    FEATURE_MAPPING, FEATURE_NO_NORMALS, FEATURE_UV_ANIMATION, FEATURE_VERTEX_INK, INK_HULL, MAP_BASE_COLOR,
    MAP_COUNT, MAP_EMISSIVE, MAP_INK_COLOR, MAP_INK_WIDTH, MAP_UV_MASK, Shape, Velocity, ink_hull,
    ink_hull_lit, ink_hull_motion, peel,
};

use super::styles::{InkBuffers, Inks};
use crate::{
    gpu_scene::{DrawState, Layer},
    graph::{Blend, Depth, Graph, Image, Load},
    passes::{
        common::SceneColor, lighting::illumination::Illumination, view::View, visibility::draw_list::DrawList,
    },
};

/// What decides a hull's shape.
const SHAPE_FEATURES: u32 = FEATURE_MAPPING | FEATURE_UV_ANIMATION | FEATURE_VERTEX_INK;
const SHAPE_MAPS: u32 = 1 << MAP_INK_WIDTH | 1 << MAP_UV_MASK;
/// What a lit hull takes of its surface's shading.
const LIT_FEATURES: u32 = FEATURE_CHARACTER | FEATURE_EMISSIVE | FEATURE_NO_NORMALS;
const LIT_MAPS: u32 = 1 << MAP_EMISSIVE | u32::MAX << MAP_COUNT;

/// The light on lit hulls, and the size of the view that it was made for. They may be drawn larger.
#[derive(Clone, Copy)]
pub struct HullLight<'l> {
    pub illumination: &'l Illumination,
    pub size: [u32; 2],
}

/// Without `light` no hull is lit, which serves where only their depth is wanted.
pub(super) fn ink_hulls<'a>(
    graph: &mut Graph<'a>,
    view: &View,
    draws: &DrawList<'a>,
    (table, InkBuffers { inks, ink_rows }): (Inks, InkBuffers),
    light: Option<HullLight>,
    target: SceneColor,
) {
    let scene = draws.scene.tables();
    for is_see_through in [false, true] {
        let hulled = |is_lit| {
            let (table, dropped) = (table.clone(), if light.is_some() { 0 } else { FEATURE_LIT_INK });
            move |state: DrawState| {
                hull_state(
                    &table,
                    DrawState { features: state.features & !dropped, ..state },
                    is_see_through,
                    is_lit,
                )
            }
        };
        let [has_flat, has_lit] = [false, true].map(|is_lit| draws.has_any(hulled(is_lit)));
        if !has_flat && !has_lit {
            continue;
        }
        let (cover, load) = if is_see_through {
            (see_through_depth(graph, view, draws, target.depth), Load::Keep(Blend::Over))
        } else {
            (graph.blank_depth(), Load::Keep(Blend::Replace))
        };
        if has_flat {
            let bindings =
                ink_hull::Bindings { view: view.uniform, scene, inks, ink_rows, is_see_through, cover };
            let pass = graph.raster("ink hull", bindings).color(target.color, load);
            draws.draw(pass.depth(target.depth, Depth::Write), view, hulled(false));
        }
        if let Some(light) = light.filter(|_| has_lit) {
            let Illumination { lights, shadows, ibl, indirect, models } = *light.illumination;
            let bindings = ink_hull_lit::Bindings {
                view: view.uniform,
                scene,
                inks,
                ink_rows,
                is_see_through,
                cover,
                lights,
                shadows,
                ibl,
                indirect,
                models,
                light_scale: light.size[1] as f32 / view.point.size[1] as f32,
                sheen_lut: graph.blank(Shape::Flat),
            };
            let pass = graph.raster("lit ink hull", bindings).color(target.color, load);
            draws.draw(pass.depth(target.depth, Depth::Write), view, hulled(true));
        }
    }
}

/// How a draw's hull is drawn, if it belongs to that one of the four passes.
fn hull_state(table: &Inks, state: DrawState, is_see_through: bool, is_lit: bool) -> Option<DrawState> {
    let is_tinted = table.of_draw(state, INK_HULL)?.tint > 0.0;
    let has_part =
        if is_see_through { state.features & FEATURE_BLENDED_INK != 0 } else { state.layer < Layer::Blended };
    let reads_color = is_tinted || is_see_through || state.features & FEATURE_CUTOUT != 0;
    let (features, maps) = if is_lit { (LIT_FEATURES, LIT_MAPS) } else { (0, 1 << MAP_INK_COLOR) };
    (has_part && is_lit == (is_tinted && state.features & FEATURE_LIT_INK != 0)).then_some(DrawState {
        features: state.features & (features | SHAPE_FEATURES | FEATURE_CUTOUT),
        maps: state.maps & (maps | SHAPE_MAPS | u32::from(reads_color) << MAP_BASE_COLOR),
        ..back_faces(state)
    })
}

/// The depth of the see-through surfaces that have hulls. Without it a hull would fill its whole silhouette.
fn see_through_depth<'a>(graph: &mut Graph<'a>, view: &View, draws: &DrawList<'a>, like: Image) -> Image {
    let (depth, blank) = (graph.image_like("hull cover", like), graph.blank_depth());
    let bindings = peel::Bindings {
        view: view.uniform,
        scene: draws.scene.tables(),
        has_opaque: false,
        has_nearer: false,
        opaque: blank,
        nearer: blank,
    };
    draws.draw(graph.raster("hull cover", bindings).depth(depth, Depth::Clear), view, |state| {
        (state.features & FEATURE_BLENDED_INK != 0).then_some(state)
    });
    depth
}

pub(super) fn add_velocity<'a>(
    graph: &mut Graph<'a>,
    view: &View,
    moved: &DrawList<'a>,
    (table, InkBuffers { inks, ink_rows }): (Inks, InkBuffers),
    depth: Image,
    velocity: Velocity,
) {
    let (scene, previous_instances) = (moved.scene.tables(), moved.scene.buffers.previous_instances);
    let bindings =
        ink_hull_motion::Bindings { view: view.uniform, scene, previous_instances, velocity, inks, ink_rows };
    let pass = graph
        .raster("hull motion", bindings)
        .color(velocity.object_velocity, Load::Keep(Blend::Replace))
        .depth(depth, Depth::Equal);
    moved.draw(pass, view, move |state| {
        let (features, maps) = (state.features & SHAPE_FEATURES, state.maps & SHAPE_MAPS);
        table.of_draw(state, INK_HULL).map(|_| DrawState { features, maps, ..back_faces(state) })
    });
}

fn back_faces(state: DrawState) -> DrawState {
    DrawState { double_sided: false, is_flipped: !state.is_flipped, ..state }
}
