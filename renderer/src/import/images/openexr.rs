//! OpenEXR pictures: color or grey, with their channels at the top or in a named layer.

use std::io::Cursor;

use exr::meta::{MetaData, header::Header};
use exr::prelude::{ReadChannels, ReadLayers, ReadSpecificChannel, Vec2};

use super::{Levels, check_size, undecodable};
use crate::import::error::{Result, malformed};
use crate::import::limits::Budget;
use crate::scene::TextureFormat;

pub(super) const MAGIC: &[u8] = b"\x76\x2f\x31\x01";
/// What renderers call the layer with the finished picture.
const BEAUTY_LAYERS: [&str; 3] = ["combined", "beauty", "rgb"];

pub(super) fn decode(bytes: &[u8], budget: &Budget) -> Result<Levels> {
    let headers = MetaData::read_from_buffered(bytes, false).map_err(undecodable)?.headers;
    let layers = headers
        .iter()
        .filter(|header| !header.deep)
        .flat_map(|header| layers(header).map(move |layer| (header, layer)));
    let (header, Layer { color, alpha, .. }) = layers
        .min_by_key(|(_, layer)| layer.rank)
        .ok_or_else(|| malformed("the picture has no channels of color or of grey"))?;

    let window = header.shared_attributes.display_window;
    let sides = |size: Vec2<usize>| [size.0, size.1].map(|side| u32::try_from(side).unwrap_or(u32::MAX));
    check_size(sides(window.size), TextureFormat::Rgba16Float, budget)?;
    check_size(sides(header.layer_size), TextureFormat::Rgba16Float, &Budget::default())?;
    let (corner, Vec2(width, height)) = (header.own_attributes.layer_position, window.size);
    let offset = [
        i64::from(corner.0) - i64::from(window.position.0),
        i64::from(corner.1) - i64::from(window.position.1),
    ];

    let is_grey = color.len() == 1;
    let set = move |pixels: &mut Vec<[f32; 4]>, at: Vec2<usize>, (r, g, b, a): (f32, f32, f32, f32)| {
        let [x, y] = [at.0 as i64 + offset[0], at.1 as i64 + offset[1]].map(|it| it as usize);
        if x < width && y < height {
            pixels[y * width + x] = if is_grey { [r, r, r, a] } else { [r, g, b, a] };
        }
    };
    // The reader wants four different names, even of channels that are not there.
    let name = |index: usize| color.get(index).cloned().unwrap_or_else(|| format!("absent {index}"));
    let channels = exr::prelude::read().no_deep_data().largest_resolution_level().specific_channels();
    let picture = (channels.required(&*name(0)).optional(&*name(1), 0.0).optional(&*name(2), 0.0))
        .optional(alpha.as_deref().unwrap_or("absent 3"), 1.0)
        .collect_pixels(
            |_, _| vec![[0.0, 0.0, 0.0, if alpha.is_some() { 0.0 } else { 1.0 }]; width * height],
            set,
        )
        .first_valid_layer()
        .all_attributes()
        .non_parallel()
        .from_buffered(Cursor::new(bytes))
        .map_err(undecodable)?;
    Ok(Levels::of_radiance(sides(window.size), picture.layer_data.channel_data.pixels.as_flattened(), 4))
}

/// The full names of some channels that make a picture.
struct Layer {
    /// The lowest is the likeliest to be the one that is meant.
    rank: (bool, bool, bool),
    color: Vec<String>,
    alpha: Option<String>,
}

fn layers(header: &Header) -> impl Iterator<Item = Layer> {
    let names: Vec<_> = header.channels.list.iter().map(|channel| channel.name.to_string()).collect();
    let split = |name: &str| {
        let (layer, channel) = name.rsplit_once('.').unwrap_or(("", name));
        (layer.to_lowercase(), channel.to_lowercase())
    };
    let mut layers = std::collections::BTreeMap::<String, Vec<(String, String)>>::new();
    for name in names {
        let (layer, channel) = split(&name);
        layers.entry(layer).or_default().push((channel, name));
    }
    layers.into_iter().filter_map(|(layer, channels)| {
        let find = |words: &[&str]| {
            channels.iter().find(|(channel, _)| words.contains(&&**channel)).map(|it| it.1.clone())
        };
        let alpha = find(&["a", "alpha"]);
        let rgb: Option<Vec<_>> =
            [["r", "red"], ["g", "green"], ["b", "blue"]].iter().map(|words| find(words)).collect();
        let mut others = channels.iter().map(|(_, name)| name).filter(|name| Some(*name) != alpha.as_ref());
        let lone = others.next().filter(|_| others.next().is_none()).cloned();
        let color = rgb.or_else(|| Some(vec![lone?]))?;
        let rank =
            (color.len() == 1, !layer.is_empty(), !BEAUTY_LAYERS.iter().any(|word| layer.contains(word)));
        Some(Layer { rank, color, alpha })
    })
}
