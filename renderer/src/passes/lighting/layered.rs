//! Opaque surfaces with a clear coat, sheen, iridescence or anisotropy. Their layers do not fit in the G-buffer,
//! so they are shaded again, forward. So are characters, whose maps do not fit either.

use lavis_shaders::{FEATURE_CHARACTER, FEATURE_SHEEN, LAYER_FEATURES, Shape, layered::Bindings};

use super::{illumination::Illumination, prefilter::dfg_lut};
use crate::{
    gpu_scene::{DrawState, Layer},
    graph::{Blend, Depth, Graph, Image, Load},
    passes::{common::SceneColor, frame_scene::FrameScene, view::View, visibility::draw_list::DrawList},
};

pub fn shade_layered<'a>(
    graph: &mut Graph<'a>,
    view: &View,
    draws: &DrawList<'a>,
    illumination: &Illumination,
    decals: Option<[Image; 3]>,
    target: SceneColor,
) {
    let Illumination { lights, shadows, ibl, indirect, models } = *illumination;
    let kinds = [
        ("layered materials", LAYER_FEATURES, models.has_pbr),
        ("characters", FEATURE_CHARACTER, models.has_toon),
    ];
    for (name, features, is_shown) in kinds {
        let layered = move |state: DrawState| {
            (state.layer < Layer::Hull && state.features & features != 0).then_some(state)
        };
        if !is_shown || !draws.has_any(layered) {
            continue;
        }
        let (scene, sheen_lut) = (draws.scene.tables(), sheen_lut(graph, &draws.scene));
        let [decal_colors, decal_normals, decal_finishes] = decals.unwrap_or([sheen_lut; 3]);
        let bindings = Bindings {
            view: view.uniform,
            scene,
            lights,
            shadows,
            ibl,
            indirect,
            models,
            sheen_lut,
            has_decals: decals.is_some(),
            decal_colors,
            decal_normals,
            decal_finishes,
        };
        let pass = graph.raster(name, bindings).color(target.color, Load::Keep(Blend::Replace));
        draws.draw(pass.depth(target.depth, Depth::Equal), view, layered);
    }
}

/// It is made only for a scene that has sheen.
pub fn sheen_lut(graph: &mut Graph, scene: &FrameScene) -> Image {
    let has_sheen = scene.draw_states().any(|state| state.features & FEATURE_SHEEN != 0);
    if has_sheen { dfg_lut(graph, true) } else { graph.blank(Shape::Flat) }
}
