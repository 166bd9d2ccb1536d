//! A file's textures: which picture each shows, and how it is read.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use gltf::json::texture::{MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::import::data::Data;
use crate::import::error::{Result, item, malformed, within};
use crate::import::file::document::Document;
use crate::import::file::uri;
use crate::import::{ErrorKind, Options};
use crate::scene::{Filter, Sampling, Scene, Texture, TextureId, Wrap};

/// The extensions that offer another picture than a texture's own, the best first.
const SOURCES: &[&str] = &[
    #[cfg(feature = "basis")]
    "KHR_texture_basisu",
    "EXT_texture_webp",
];

/// The pictures that a scene's textures need, each decoded once.
pub struct Pictures {
    /// For each texture in use, the images to try in turn.
    choices: BTreeMap<usize, Vec<usize>>,
    /// `None` for an image that could not be had.
    decoded: BTreeMap<usize, Option<Texture>>,
    warnings: Vec<String>,
}

impl Pictures {
    pub fn plan(document: &Document, textures: impl Iterator<Item = usize>) -> Result<Self> {
        let (mut choices, mut warnings, mut first_alike) =
            (BTreeMap::new(), Vec::new(), FxHashMap::default());
        for index in textures.collect::<BTreeSet<_>>() {
            let texture = item("textures", &document.textures, index)?;
            let offered = |name: &&str| texture.extensions.as_ref()?.others.get(*name)?["source"].as_u64();
            // The `gltf` crate marks a missing source with the highest index.
            let own = Some(texture.source.value()).filter(|&source| source != u32::MAX as usize);
            let mut images = Vec::new();
            for source in SOURCES.iter().filter_map(offered).map(|source| source as usize).chain(own) {
                let image = within("textures", index, || item("images", &document.images, source))?;
                let place = (image.uri.as_deref(), image.buffer_view.map(|view| view.value()));
                images.push(*first_alike.entry(place).or_insert(source));
            }
            if images.is_empty() {
                warnings.push(format!(
                    "textures[{index}] has no picture that can be read; a plain one stands in"
                ));
            }
            choices.insert(index, images);
        }
        Ok(Self { choices, decoded: BTreeMap::new(), warnings })
    }

    /// The images to decode next: each texture's best that has not failed.
    pub fn pending(&self) -> BTreeSet<usize> {
        let has_not_failed = |image: &usize| !matches!(self.decoded.get(image), Some(None));
        let best = self.choices.values().filter_map(|images| images.iter().copied().find(has_not_failed));
        best.filter(|image| !self.decoded.contains_key(image)).collect()
    }

    /// A picture past the limits is an error, and one that is missing or broken only a warning.
    pub fn decode(&mut self, data: &Data, options: &Options, tick: &(impl Fn() + Sync)) -> Result<()> {
        while let pending = self.pending()
            && !pending.is_empty()
        {
            let decode = |&index: &usize| {
                let _zone = crate::profile::zone("decode image");
                (index, (image(index, data, options), tick()).0)
            };
            for (index, outcome) in pending.par_iter().map(decode).collect::<Vec<_>>() {
                let (texture, warning) = match outcome {
                    Ok((texture, warning)) => (Some(texture), warning),
                    Err(error) if error.kind == ErrorKind::TooLarge => return Err(error),
                    Err(error) => (None, Some(format!("{error}; it is left out"))),
                };
                self.warnings.extend(warning);
                self.decoded.insert(index, texture);
            }
        }
        Ok(())
    }

    /// Adds the pictures, and gives the handle for each texture that has one.
    pub fn add_to(self, scene: &mut Scene, warnings: &mut Vec<String>) -> FxHashMap<usize, TextureId> {
        warnings.extend(self.warnings);
        let add = |(image, texture): (usize, Option<Texture>)| Some((image, scene.add_texture(texture?)));
        let ids: FxHashMap<_, _> = self.decoded.into_iter().filter_map(add).collect();
        let best = |images: Vec<usize>| images.iter().find_map(|image| ids.get(image).copied());
        self.choices.into_iter().filter_map(|(texture, images)| Some((texture, best(images)?))).collect()
    }
}

fn image(index: usize, data: &Data, options: &Options) -> Result<(Texture, Option<String>)> {
    let image = &data.document.images[index];
    let file = image.uri.as_deref().filter(|uri| !uri::is_data(uri));
    let place = format!("images[{index}]");
    let name = file.or(image.name.as_deref()).map_or(place.clone(), |name| format!("{place}: {name}"));
    let bytes: Cow<[u8]> = match (image.buffer_view, &image.uri) {
        (Some(view), _) => data.view(view.value()).map_err(|error| error.at(&name))?.into(),
        (None, Some(uri)) => uri::read(uri, data.folder).map_err(|error| error.at(&place))?.into(),
        (None, None) => return Err(malformed("it has neither a uri nor a bufferView").at(&name)),
    };
    let (texture, warning) =
        super::decode(&name, &bytes, options, &data.budget).map_err(|error| error.at(&name))?;
    Ok((texture, warning.map(|warning| format!("{name}: {warning}"))))
}

/// A value that glTF does not define counts as unset.
pub fn sampling(document: &Document, texture: usize) -> Result<Sampling> {
    use Filter::{Linear, Nearest};
    let Some(index) = item("textures", &document.textures, texture)?.sampler else {
        return Ok(Sampling::default());
    };
    let sampler = within("textures", texture, || item("samplers", &document.samplers, index.value()))?;
    let magnify =
        if matches!(sampler.mag_filter, Some(Valid(MagFilter::Nearest))) { Nearest } else { Linear };
    let (minify, mipmap) = match sampler.min_filter {
        Some(Valid(MinFilter::Nearest)) => (Nearest, None),
        Some(Valid(MinFilter::Linear)) => (Linear, None),
        Some(Valid(MinFilter::NearestMipmapNearest)) => (Nearest, Some(Nearest)),
        Some(Valid(MinFilter::LinearMipmapNearest)) => (Linear, Some(Nearest)),
        Some(Valid(MinFilter::NearestMipmapLinear)) => (Nearest, Some(Linear)),
        _ => (Linear, Some(Linear)),
    };
    let wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    Ok(Sampling { magnify, minify, mipmap, wrap })
}
