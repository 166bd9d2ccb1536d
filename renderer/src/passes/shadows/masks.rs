//! Joins the shadow maps into the value that shaders take, with a host's screen-space masks if it has any.

use lavis_shaders::{
    FIRST_MASK_LAYER, SHADOWS_LAMP_MASKS, SHADOWS_OF_LAMPS, SHADOWS_OF_SUN, SHADOWS_SOFT, SHADOWS_SUN_MASK,
    ShadowMaps, Shape,
};

use super::{lamps::LampShadows, sun::SunShadows};
use crate::{
    graph::{Graph, Image},
    passes::view::Viewpoint,
    scene::LightId,
    settings::Shadows,
};

/// A host's own shadows on the G-buffer's surfaces: the first channel is 0 in shadow and 1 in light.
/// Each image has the view's render size. A light with no mask keeps its shadow map.
#[derive(Clone, Debug, Default)]
pub struct ShadowMasks {
    pub(crate) sun: Option<Image>,
    pub(crate) lamps: Option<(Image, Vec<LightId>)>,
}

impl ShadowMasks {
    /// For the sun: the brightest directional light, or the sky's.
    pub fn sun(self, mask: Image) -> Self {
        Self { sun: Some(mask), ..self }
    }

    /// For other lights: `masks` has a layer for each, in the order of `lights`.
    pub fn lamps(self, masks: Image, lights: impl IntoIterator<Item = LightId>) -> Self {
        Self { lamps: Some((masks, lights.into_iter().collect())), ..self }
    }
}

pub fn view_shadows(
    graph: &mut Graph,
    view: &Viewpoint,
    settings: &Shadows,
    sun: Option<&SunShadows>,
    lamps: &LampShadows,
) -> ShadowMaps {
    let flags = [
        (SHADOWS_SOFT, settings.enabled && settings.soft),
        (SHADOWS_OF_SUN, sun.is_some()),
        (SHADOWS_OF_LAMPS, lamps.atlas.is_some()),
    ];
    let sun_maps = sun.map_or_else(|| graph.blank_depth(), |sun| sun.maps.depth);
    let lamp_atlas = lamps.atlas.map_or_else(|| graph.blank_depth(), |atlas| atlas.depth);
    let table = lamps.table(graph, view, (0..lamps.lamp_count).map(|lamp| lamps.layer_of(lamp)));
    // An array that is not read is given one that is, so that the two can share a binding.
    ShadowMaps {
        sun_maps,
        lamp_atlas,
        lamp_shadows: table,
        lamp_layers: table,
        sun_mask: graph.blank(Shape::Flat),
        lamp_masks: lamp_atlas,
        sun_tints: sun.and_then(|sun| sun.maps.tints).unwrap_or(sun_maps),
        lamp_tints: lamps.atlas.and_then(|atlas| atlas.tints).unwrap_or(lamp_atlas),
        shadow_flags: flags.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag).sum(),
    }
}

/// `lamp_ids` are in the order of the lamps' table.
pub fn with_masks(
    graph: &mut Graph,
    view: &Viewpoint,
    mut shadows: ShadowMaps,
    lamps: &LampShadows,
    lamp_ids: &[LightId],
    masks: ShadowMasks,
) -> ShadowMaps {
    if let Some(mask) = masks.sun {
        shadows.sun_mask = mask;
        shadows.shadow_flags |= SHADOWS_SUN_MASK;
    }
    if let Some((images, masked)) = masks.lamps {
        let layer_of = |(lamp, id)| match masked.iter().position(|masked| masked == id) {
            Some(layer) => FIRST_MASK_LAYER + layer as u32,
            None => lamps.layer_of(lamp),
        };
        let table = lamps.table(graph, view, lamp_ids.iter().enumerate().map(layer_of));
        (shadows.lamp_shadows, shadows.lamp_layers) = (table, table);
        shadows.lamp_masks = images;
        shadows.shadow_flags |= SHADOWS_LAMP_MASKS;
    }
    shadows
}
