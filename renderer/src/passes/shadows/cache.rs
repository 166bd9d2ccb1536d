//! The shadow map cache: a map is drawn again only when its light or its casters have changed.
//!
//! Where casters move, a second map holds the static ones. It is copied, and only the moving ones are drawn again.

use ash::vk::Format;

use super::{
    casters::{ShadowView, draw_casters, draw_tints, has_tints},
    receivers::Receivers,
};
use crate::{
    graph::{Graph, Image, ImageDesc},
    passes::{
        frame_scene::FrameScene,
        view::{ViewOptions, Viewpoint},
        visibility::frustum_culling::InstanceFilter,
    },
};

const MAPS: &str = "shadow maps";
const TINTS: &str = "shadow tints";
const STATIC_MAPS: &str = "still casters";

/// What a layer was drawn from.
#[derive(Clone, Copy, PartialEq)]
struct Contents {
    view: ShadowView,
    has_tints: bool,
    static_changed_in: u32,
    /// `None` if it holds no moving caster.
    dynamic_changed_in: Option<u32>,
    coverage: Coverage,
}

/// The casters that a layer holds.
#[derive(Clone, Copy, PartialEq)]
enum Coverage {
    All,
    /// Those that can shadow this camera's frustum, and with particles a little beyond.
    Frustum {
        camera: Viewpoint,
        has_particles: bool,
    },
    /// Those that could shadow what one frame's depth showed. It serves no other frame.
    Depth,
}

impl Coverage {
    fn frustum_of(receivers: &Receivers) -> Self {
        Self::Frustum { camera: receivers.reader.camera, has_particles: receivers.has_particles }
    }
}

/// By layer.
type LayerContents = Vec<Option<Contents>>;

/// One light's maps, or all lamps'.
#[derive(Clone, Copy)]
pub struct Maps {
    pub depth: Image,
    /// Only if the scene has something see-through.
    pub tints: Option<Image>,
    /// Whether they lack shadows that only another camera would see.
    pub is_partial: bool,
}

/// Maps that hold each view in the layer given with it. They belong to the present view of the graph.
///
/// Given the `receivers`, what is drawn for this frame alone is limited to what can shadow them.
pub fn shadow_maps<'a>(
    graph: &mut Graph<'a>,
    scene: &FrameScene<'a>,
    options: ViewOptions,
    (is_cached, receivers): (bool, Option<&Receivers>),
    desc: ImageDesc,
    views: impl Iterator<Item = (u32, ShadowView)>,
) -> Maps {
    let half = [desc.extent[0], desc.extent[1]].map(|side| side.div_ceil(2));
    let tint_desc =
        has_tints(scene).then(|| ImageDesc::new(Format::R8G8B8A8_UNORM, half).with_layers(2 * desc.layers));
    let tint = |graph: &mut Graph<'a>, Maps { depth, tints, .. }, layer, view| {
        tints.into_iter().for_each(|tints| {
            draw_tints(
                graph,
                scene,
                options,
                view,
                [depth.layer(layer), tints.layer(layer), tints.layer(desc.layers + layer)],
            )
        });
    };
    let (all, culling) = (InstanceFilter::default(), |layer: u32, view: ShadowView| {
        receivers.map(|receivers| receivers.culling(layer as usize, &view.point))
    });
    if !(is_cached && options.shortcuts) {
        let maps = Maps {
            depth: graph.image(MAPS, desc),
            tints: tint_desc.map(|desc| graph.image(TINTS, desc)),
            is_partial: receivers.is_some(),
        };
        for (layer, view) in views {
            graph.in_view("map", Some(layer), |graph| {
                draw_casters(
                    graph,
                    scene,
                    options,
                    view,
                    (all, culling(layer, view)),
                    maps.depth.layer(layer),
                    false,
                );
                tint(graph, maps, layer, view);
            });
        }
        return maps;
    }

    let casters = &scene.gpu.casters;
    let mut maps = Maps {
        is_partial: false,
        depth: graph.kept_image(MAPS, desc, ()).handle,
        tints: tint_desc.map(|desc| graph.kept_image(TINTS, desc, ()).handle),
    };
    let static_maps = casters.has_dynamic().then(|| graph.kept_image(STATIC_MAPS, desc, ()).handle);
    for (layer, view) in views {
        let static_contents = Contents {
            view,
            has_tints: maps.tints.is_some(),
            static_changed_in: casters.static_changed_in,
            dynamic_changed_in: None,
            coverage: Coverage::All,
        };
        let sees_dynamic = casters.any_dynamic(|bounds| view.may_see(bounds));
        let wanted = Contents {
            dynamic_changed_in: sees_dynamic.then_some(casters.dynamic_changed_in),
            ..static_contents
        };
        let held = replace_contents(graph, MAPS, layer, wanted);
        let for_frustum = receivers.map(|it| Contents { coverage: Coverage::frustum_of(it), ..wanted });
        if let Some(held) = held.filter(|held| *held == wanted || Some(*held) == for_frustum) {
            replace_contents(graph, MAPS, layer, held);
            maps.is_partial |= held.coverage != Coverage::All;
            continue;
        }
        // While the light or the static casters change, a map of them would be used only once.
        let is_steady = held.is_some_and(|held| {
            Contents { dynamic_changed_in: None, coverage: Coverage::All, ..held } == static_contents
        });
        let has_turned = held.is_some_and(|held| held.view.point.axes != view.point.axes);
        let is_partial = receivers.is_some()
            && (has_turned || (is_steady && sees_dynamic && casters.dynamic_changed_in == scene.gpu.update));
        let coverage = match receivers.filter(|_| is_partial) {
            None => Coverage::All,
            Some(it) if it.reader.depth.is_none() => Coverage::frustum_of(it),
            Some(_) => Coverage::Depth,
        };
        replace_contents(graph, MAPS, layer, Contents { coverage, ..wanted });
        maps.is_partial |= is_partial;
        let culling = is_partial.then(|| culling(layer, view)).flatten();
        let static_map = static_maps.filter(|_| is_steady).map(|maps| maps.layer(layer));
        let is_stale = static_map.is_some()
            && replace_contents(graph, STATIC_MAPS, layer, static_contents) != Some(static_contents);
        let (map, since) = (maps.depth.layer(layer), casters.moving_since());
        graph.in_view("map", Some(layer), |graph| match static_map {
            None => draw_casters(graph, scene, options, view, (all, culling), map, false),
            Some(static_map) => {
                if is_stale {
                    let filter = InstanceFilter { still_since: Some(since), ..all };
                    graph.in_view("still", None, |graph| {
                        draw_casters(graph, scene, options, view, (filter, None), static_map, false)
                    });
                }
                graph.copy_image("copy still casters", static_map, map);
                let filter = InstanceFilter { moved_since: since, ..all };
                graph.in_view("moving", None, |graph| {
                    draw_casters(graph, scene, options, view, (filter, culling), map, true)
                });
            }
        });
        graph.in_view("map", Some(layer), |graph| tint(graph, maps, layer, view));
    }
    maps
}

/// The layer in which the last frame left a view.
pub fn layer_holding(graph: &mut Graph, view: ShadowView) -> Option<u32> {
    let notes = graph.notes_on::<LayerContents>(MAPS)?;
    notes.iter().position(|held| held.is_some_and(|held| held.view == view)).map(|layer| layer as u32)
}

/// Returns what the layer held before.
fn replace_contents(
    graph: &mut Graph,
    maps: &'static str,
    layer: u32,
    contents: Contents,
) -> Option<Contents> {
    let notes = graph.notes_on::<LayerContents>(maps)?;
    notes.resize(notes.len().max(layer as usize + 1), None);
    notes[layer as usize].replace(contents)
}
