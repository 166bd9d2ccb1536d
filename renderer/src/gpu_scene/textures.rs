//! Textures as images with mip chains.

use std::sync::Arc;

use ash::vk;
use lavis_shaders::SAMPLING_BITS;

use super::{
    samplers,
    storage::{Transfer, row},
};
use crate::{
    Error, Result,
    gpu::{Image, ImageDesc, ViewDesc},
    scene::{Map, Scene, Slot, Texture, TextureFormat, TextureId},
};

#[derive(Default)]
pub(crate) struct Textures {
    images: Vec<Option<(TextureId, Arc<Image>)>>,
    /// The host's images, until they take their textures' places.
    pub lent: rustc_hash::FxHashMap<TextureId, Arc<Image>>,
    /// Stands in for a map that is absent or still on its way.
    pub(super) white: Option<Arc<Image>>,
}

impl Textures {
    pub fn get(&self, id: TextureId) -> Option<&Arc<Image>> {
        self.images
            .get(id.slot() as usize)?
            .as_ref()
            .filter(|(known, _)| *known == id)
            .map(|(_, image)| image)
    }

    pub(super) fn update(&mut self, transfer: &mut Transfer, scene: &mut Scene) -> Result<()> {
        if self.white.is_none() {
            self.white = Some(upload(transfer, &Texture::from_fn("white", [1, 1], |_, _| [255; 4]), false)?);
        }
        let changed = scene.textures.changed().to_vec();
        if changed.is_empty() {
            return Ok(());
        }
        // Mip levels of color must be averaged as light, so the image's own format follows its use.
        let mut is_color = vec![true; scene.textures.slot_count() as usize];
        for (slot, map) in scene.materials.iter().flat_map(|(_, material)| &material.maps) {
            is_color[map.texture.slot() as usize] &= Slot::is_color(*slot);
        }
        scene.pictures.values().for_each(|picture| is_color[picture.slot() as usize] = false);
        let mut is_uploaded = vec![false; is_color.len()];
        let result = changed.iter().try_for_each(|&slot| {
            let texture = scene.textures.at(slot);
            if transfer.budget_left() == 0 && texture.is_some_and(|(id, _)| self.get(id).is_none()) {
                return Err(None);
            }
            let image = texture.map(|(id, texture)| {
                let own = || upload(transfer, texture, is_color[slot as usize]);
                self.lent.remove(&id).map_or_else(own, Ok).map(|image| (id, image))
            });
            let old = std::mem::replace(row(&mut self.images, slot), image.transpose()?);
            transfer.retired.push(old);
            scene.textures.at_mut(slot).into_iter().for_each(|texture| texture.levels = None);
            is_uploaded[slot as usize] = true;
            Ok(())
        });
        scene.textures.settle(is_uploaded.iter().filter(|is| **is).count());
        let users = scene
            .materials
            .iter()
            .filter(|(_, material)| material.textures().any(|id| is_uploaded[id.slot() as usize]));
        for slot in users.map(|(id, _)| id.slot()).collect::<Vec<_>>() {
            scene.materials.mark(slot);
        }
        result.err().flatten().map_or(Ok(()), Err)
    }
}

/// The format that reads a texture as color, and the one that reads it as data.
fn formats(format: TextureFormat) -> [vk::Format; 2] {
    match format {
        TextureFormat::Rgba8 => [vk::Format::R8G8B8A8_SRGB, vk::Format::R8G8B8A8_UNORM],
        TextureFormat::Bc7 => [vk::Format::BC7_SRGB_BLOCK, vk::Format::BC7_UNORM_BLOCK],
        TextureFormat::Rgba16Float => [vk::Format::R16G16B16A16_SFLOAT; 2],
    }
}

/// All of a texture, read as sRGB color or as data.
pub(super) fn view(image: &Image, as_color: bool) -> Result<vk::ImageView> {
    let desc = image.desc();
    let is_color = matches!(desc.format, vk::Format::R8G8B8A8_SRGB | vk::Format::BC7_SRGB_BLOCK);
    let format = desc.twin_format.filter(|_| is_color != as_color).unwrap_or(desc.format);
    image.view(ViewDesc {
        kind: vk::ImageViewType::TYPE_2D,
        format,
        mips: [0, desc.mips as u16],
        layers: [0, 1],
    })
}

fn upload(transfer: &mut Transfer, texture: &Texture, is_color: bool) -> Result<Arc<Image>> {
    let name = &texture.name;
    let levels = texture
        .levels()
        .ok_or_else(|| Error::Misuse(format!("texture {name:?} gave its pixels to an earlier upload")))?;
    let [color, data] = formats(texture.format);
    let (format, twin) = if is_color { (color, data) } else { (data, color) };
    let is_compressed = texture.format == TextureFormat::Bc7;
    if is_compressed && !transfer.device.capabilities().bc_textures.is_available() {
        return Err(Error::Misuse(format!("texture {name:?} is BC7, which this device cannot read")));
    }
    let mips = if is_compressed || levels.len() > 1 { levels.len() as u32 } else { u32::MAX };
    let desc = ImageDesc {
        twin_format: (twin != format).then_some(twin),
        ..ImageDesc::new(format, texture.size).with_mips(mips)
    };
    let usage =
        vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST;
    let image = Arc::new(Image::new(transfer.device, name, desc, usage)?);
    transfer.uploads.fill_image(image.clone(), levels)?;
    Ok(image)
}

/// A map's image and sampler in the bindless set. Each texture has two entries there: sRGB and linear.
pub(super) fn bindless_index(slot: Slot, map: &Map) -> u32 {
    (2 * map.texture.slot() + u32::from(slot.is_color())) << SAMPLING_BITS | samplers::number(map.sampling)
}
