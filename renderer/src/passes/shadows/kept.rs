//! Keeps shadow maps while their light and casters stay still.
//!
//! Where casters move, a second map holds the still ones. It is copied, and only the moving ones are drawn again.

use super::casters::{Shot, draw_casters};
use crate::{
    graph::{Graph, Image, ImageDesc},
    passes::{World, cull::Only},
};

const MAPS: &str = "shadow maps";
const STILL_MAPS: &str = "still casters";

/// What a layer was drawn from.
#[derive(Clone, Copy, PartialEq)]
struct Contents {
    shot: Shot,
    still_changed_in: u32,
    /// `None` if it holds no moving caster.
    movers_changed_in: Option<u32>,
}

/// By layer.
type Notes = Vec<Option<Contents>>;

/// Maps that hold each shot in the layer given with it. They belong to the present view of the graph.
pub fn shadow_maps<'a>(
    graph: &mut Graph<'a>,
    world: World<'a, '_>,
    desc: ImageDesc,
    shots: impl Iterator<Item = (u32, Shot)>,
) -> Image {
    if !(world.settings.shadows.cache && world.settings.shortcuts) {
        let maps = graph.image(MAPS, desc);
        for (layer, shot) in shots {
            graph.in_view("map", Some(layer), |graph| {
                draw_casters(graph, world, shot, Only::default(), maps.layer(layer), false);
            });
        }
        return maps;
    }

    let casters = &world.gpu_scene.casters;
    let maps = graph.kept_image(MAPS, desc, ()).handle;
    let still_maps = casters.has_movers().then(|| graph.kept_image(STILL_MAPS, desc, ()).handle);
    for (layer, shot) in shots {
        let still = Contents { shot, still_changed_in: casters.still_changed_in, movers_changed_in: None };
        let sees_movers = casters.any_mover(|bounds| shot.may_see(bounds));
        let wanted =
            Contents { movers_changed_in: sees_movers.then_some(casters.movers_changed_in), ..still };
        let held = note(graph, MAPS, layer, wanted);
        if held == Some(wanted) {
            continue;
        }
        // While the light or the still casters change, a map of them would be used only once.
        let is_steady = held.is_some_and(|held| Contents { movers_changed_in: None, ..held } == still);
        let still_map = still_maps.filter(|_| is_steady).map(|maps| maps.layer(layer));
        let is_stale = still_map.is_some() && note(graph, STILL_MAPS, layer, still) != Some(still);
        let (map, since) = (maps.layer(layer), casters.moving_since());
        graph.in_view("map", Some(layer), |graph| match still_map {
            None => draw_casters(graph, world, shot, Only::default(), map, false),
            Some(still_map) => {
                if is_stale {
                    let only = Only { still_since: Some(since), ..Only::default() };
                    graph.in_view("still", None, |graph| {
                        draw_casters(graph, world, shot, only, still_map, false)
                    });
                }
                graph.copy_image("copy still casters", still_map, map);
                let only = Only { moved_since: since, ..Only::default() };
                graph.in_view("moving", None, |graph| draw_casters(graph, world, shot, only, map, true));
            }
        });
    }
    maps
}

/// The layer in which the last frame left a shot.
pub fn layer_holding(graph: &mut Graph, shot: Shot) -> Option<u32> {
    let notes = graph.notes_on::<Notes>(MAPS)?;
    notes.iter().position(|held| held.is_some_and(|held| held.shot == shot)).map(|layer| layer as u32)
}

/// Returns what the layer held before.
fn note(graph: &mut Graph, maps: &'static str, layer: u32, contents: Contents) -> Option<Contents> {
    let notes = graph.notes_on::<Notes>(maps)?;
    notes.resize(notes.len().max(layer as usize + 1), None);
    notes[layer as usize].replace(contents)
}
