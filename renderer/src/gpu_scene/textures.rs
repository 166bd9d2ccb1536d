//! Textures as images with mip chains.

use std::sync::Arc;

use ash::vk;
use lavis_shaders::SAMPLING_BITS;
use rustc_hash::FxHashMap;

use super::{
    leased::Leased,
    samplers,
    storage::{Transfer, row},
};
use crate::{
    Error, Result,
    gpu::{self, Image, ImageDesc, ViewDesc},
    scene::{
        Alpha, Map, Scene, Slot, Texture, TextureFormat, TextureId, TexturePatch,
        alpha_mips::{AlphaUse, alpha_mips},
        residency::Residency,
    },
};

pub(crate) struct Textures {
    /// By the texture's slot.
    images: Vec<Option<(TextureId, Arc<Image>)>>,
    /// Every image that a texture holds, whether or not that texture is in the scene.
    leased: Leased<LeasedImage>,
    /// The textures whose mip levels were made for one use of their alpha.
    alpha_uses: FxHashMap<TextureId, AlphaUse>,
    /// The host's images, until the next update gives them to their textures.
    pub lent: FxHashMap<TextureId, Arc<Image>>,
    /// By slot, a number that changes whenever a part of the texture is rewritten.
    pub(super) versions: FxHashMap<u32, u64>,
    /// The fallback for a map that is absent or not uploaded yet. It has mip levels and both color spaces, so as to
    /// look like a real map: lavapipe 22 compiles a shader again for each mix of kinds of image that it is given.
    pub(super) white: Option<Arc<Image>>,
}

struct LeasedImage {
    image: Arc<Image>,
    is_lent: bool,
}

/// What a texture's users have in common.
#[derive(Clone, Copy)]
struct Usage {
    is_color: bool,
    /// `None` before the first user, and `Some(None)` if any ignores alpha or two read it differently.
    alpha: Option<Option<AlphaUse>>,
}

impl Textures {
    pub(super) fn new(renderer: u64) -> Self {
        Self {
            images: Vec::new(),
            leased: Leased::new(renderer),
            alpha_uses: Default::default(),
            lent: Default::default(),
            versions: Default::default(),
            white: None,
        }
    }

    /// Takes over the images that clones still hold from the textures of the scene before `scene`.
    pub(super) fn inherit(&mut self, old: &mut Self, scene: &Scene) {
        std::mem::swap(&mut self.leased, &mut old.leased);
        self.lent.extend(old.lent.extract_if(|id, _| scene.textures.get(*id).is_ok()));
    }

    pub fn get(&self, id: TextureId) -> Option<&Arc<Image>> {
        self.images
            .get(id.slot() as usize)?
            .as_ref()
            .filter(|(known, _)| *known == id)
            .map(|(_, image)| image)
    }

    /// Its image, and a number that changes whenever its texels do.
    pub fn contents(&self, id: TextureId) -> Option<(&Arc<Image>, u64)> {
        self.get(id).map(|image| (image, image.id().max(self.versions.get(&id.slot()).copied().unwrap_or(0))))
    }

    /// Writes the rectangles that have been updated. Returns whether a shadow may have changed.
    pub(super) fn patch(&mut self, transfer: &mut Transfer, scene: &mut Scene) -> Result<bool> {
        let mut affects_shadows = false;
        for patch in std::mem::take(&mut scene.texture_patches) {
            let TexturePatch { texture: id, corner, size, .. } = patch;
            if scene.textures.get(id).is_ok_and(|_| scene.textures.is_changed(id.slot())) {
                scene.texture_patches.push(patch);
                continue;
            }
            let (Some(mut image), Ok(texture)) = (self.get(id).cloned(), scene.textures.get_unmarked(id))
            else {
                continue;
            };
            let users =
                || scene.materials.iter().filter(|(_, material)| material.textures().any(|own| own == id));
            affects_shadows |=
                users().any(|(_, it)| it.alpha != Alpha::Opaque || it.layers.transmission > 0.0);
            match &texture.levels {
                _ if texture.is_lent => continue,
                // Copy on write, since clones keep the old texels.
                Residency::Device(lease) if Arc::strong_count(lease) > 1 => {
                    let copy =
                        Arc::new(Image::new(transfer.device, &texture.name, image.desc(), image.usage())?);
                    transfer.uploads.copy_image(std::mem::replace(&mut image, copy.clone()), copy);
                    texture.levels = Residency::Device(
                        self.leased.insert(LeasedImage { image: image.clone(), is_lent: false }),
                    );
                    transfer.retired.push(self.images[id.slot() as usize].replace((id, image.clone())));
                    users()
                        .map(|(id, _)| id.slot())
                        .collect::<Vec<_>>()
                        .into_iter()
                        .for_each(|slot| scene.materials.mark(slot));
                }
                _ => {}
            }
            transfer.uploads.patch_image(image, corner, size, &patch.bytes)?;
            self.versions.insert(id.slot(), gpu::unique_id());
        }
        Ok(affects_shadows)
    }

    pub(super) fn alpha_use(&self, id: TextureId) -> Option<AlphaUse> {
        self.alpha_uses.get(&id).copied()
    }

    pub(super) fn update(&mut self, transfer: &mut Transfer, scene: &mut Scene) -> Result<()> {
        if self.white.is_none() {
            let white = Texture::from_fn("white", [2, 2], |_, _| [255; 4]);
            self.white = Some(upload(transfer, &white, white.levels().unwrap_or_default(), false)?);
        }
        while let Some(expired) = self.leased.pop_expired() {
            transfer.retired.push(expired.image);
        }
        let changed = scene.textures.changed().to_vec();
        if changed.is_empty() {
            return Ok(());
        }
        // Mip levels of color must be averaged in linear space, so the image's own format follows its use.
        let mut usages = vec![Usage { is_color: true, alpha: None }; scene.textures.slot_count() as usize];
        for (_, material) in scene.materials.iter() {
            for (slot, map) in &material.maps {
                let (usage, alpha) = (
                    &mut usages[map.texture.slot() as usize],
                    AlphaUse::of(material).filter(|_| *slot == Slot::BaseColor),
                );
                usage.is_color &= slot.is_color();
                usage.alpha = Some(alpha.filter(|_| usage.alpha.is_none_or(|known| known == alpha)));
            }
        }
        scene.pictures.values().for_each(|picture| usages[picture.slot() as usize].is_color = false);
        self.alpha_uses.retain(|id, _| scene.textures.get(*id).is_ok());
        let mut is_uploaded = vec![false; usages.len()];
        // `Err(None)` stops at the upload budget, and is no failure.
        let result = changed.iter().try_for_each(|&slot| {
            let texture = scene.textures.at(slot);
            if transfer.budget_left() == 0 && texture.is_some_and(|(id, _)| self.get(id).is_none()) {
                return Err(None);
            }
            let id = texture.map(|(id, _)| id);
            let image = match id.zip(scene.textures.at_mut(slot)) {
                Some((id, texture)) => self.make_resident(transfer, id, texture, usages[slot as usize])?,
                None => None,
            };
            transfer.retired.push(std::mem::replace(row(&mut self.images, slot), id.zip(image)));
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

    /// The image that shows a texture, uploaded if need be. `None` if only another renderer has its pixels.
    fn make_resident(
        &mut self,
        transfer: &mut Transfer,
        id: TextureId,
        texture: &mut Texture,
        Usage { is_color, alpha }: Usage,
    ) -> Result<Option<Arc<Image>>> {
        let lent = self.lent.remove(&id);
        let is_lent = lent.is_some();
        self.alpha_uses.remove(&id);
        let image = match (lent, &texture.levels) {
            (Some(lent), _) => lent,
            (None, Residency::Host(levels)) => {
                // A texture that is replaced may be so in every frame, which is too often for the CPU to filter it.
                let is_plain =
                    texture.format == TextureFormat::Rgba8 && levels.len() == 1 && self.get(id).is_none();
                let alpha = alpha.flatten().filter(|_| is_plain);
                let own = alpha.and_then(|alpha| {
                    transfer.workers.install(|| alpha_mips(texture.size, &levels[0], alpha))
                });
                self.alpha_uses.extend(alpha.filter(|_| own.is_some()).map(|alpha| (id, alpha)));
                upload(transfer, texture, own.as_ref().unwrap_or(levels), is_color)?
            }
            (None, Residency::Device(lease)) => {
                let Some(LeasedImage { image, is_lent }) = self.leased.get(lease) else { return Ok(None) };
                let (desc, format) = (image.desc(), formats(texture.format, is_color)[0]);
                if *is_lent || desc.format == format {
                    return Ok(Some(image.clone()));
                }
                // Passes that import an image read it in its own format, so sRGB cannot stand in for linear.
                let twin = ImageDesc { format, twin_format: Some(desc.format), ..desc };
                let copy = Arc::new(Image::new(transfer.device, &texture.name, twin, image.usage())?);
                transfer.uploads.copy_image(image.clone(), copy.clone());
                copy
            }
        };
        texture.levels = Residency::Device(self.leased.insert(LeasedImage { image: image.clone(), is_lent }));
        Ok(Some(image))
    }
}

/// The format of a texture's image, and the one that reads it the other way: as data or as color.
fn formats(format: TextureFormat, is_color: bool) -> [vk::Format; 2] {
    let [color, data] = match format {
        TextureFormat::Rgba8 => [vk::Format::R8G8B8A8_SRGB, vk::Format::R8G8B8A8_UNORM],
        TextureFormat::Bc7 => [vk::Format::BC7_SRGB_BLOCK, vk::Format::BC7_UNORM_BLOCK],
        TextureFormat::Rgba16Float => [vk::Format::R16G16B16A16_SFLOAT; 2],
    };
    if is_color { [color, data] } else { [data, color] }
}

/// Whether sampling a texture's image in its own format decodes sRGB.
pub(super) fn is_srgb(image: &Image) -> bool {
    matches!(image.desc().format, vk::Format::R8G8B8A8_SRGB | vk::Format::BC7_SRGB_BLOCK)
}

/// All of a texture, read as sRGB color or as data.
pub(super) fn view(image: &Image, as_color: bool) -> Result<vk::ImageView> {
    let desc = image.desc();
    let format = desc.twin_format.filter(|_| is_srgb(image) != as_color).unwrap_or(desc.format);
    image.view(ViewDesc {
        kind: vk::ImageViewType::TYPE_2D,
        format,
        mips: [0, desc.mips as u16],
        layers: [0, 1],
    })
}

fn upload(
    transfer: &mut Transfer,
    texture: &Texture,
    levels: &[Vec<u8>],
    is_color: bool,
) -> Result<Arc<Image>> {
    let name = &texture.name;
    let [format, twin] = formats(texture.format, is_color);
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
    (2 * map.texture.slot() + u32::from(slot.is_color())) << SAMPLING_BITS | samplers::index(map.sampling)
}
