//! Textures, and those that settings name.

use std::{
    ffi::{c_char, c_void},
    mem::MaybeUninit,
};

use lavis::{
    gpu::Device,
    import,
    scene::{Texture, TextureFormat},
};

use super::{Arrival, with_scene};
use crate::{
    arguments::*,
    device::IMAGES,
    handles::*,
    renderer::{RENDERERS, with_renderer},
    result::*,
    vulkan::*,
};

/// How a texture's bytes are laid out. Color slots read the first two as sRGB, and other slots as linear.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum LavisTextureFormat {
    /// Four bytes a texel.
    Rgba8 = 0,
    /// BC7 blocks, on a device that has `LAVIS_CAPABILITY_BC_TEXTURES_BIT`.
    Bc7 = 1,
    /// Four linear half floats a texel.
    Rgba16Float = 2,
}

/// A 2D image with its top row first.
#[repr(C)]
pub struct LavisTextureInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// The layout of `data`.
    pub format: MaybeUninit<LavisTextureFormat>,
    /// For debuggers. Optional.
    pub name: *const c_char,
    /// Of the largest level.
    pub extent: VkExtent2D,
    /// How many levels `data` holds. 0 counts as 1. From one uncompressed level the rest are made.
    pub mip_levels: u32,
    /// The bytes in all of them.
    pub size: usize,
    /// The levels end to end, largest first, with no gaps between rows.
    pub data: *const c_void,
}

/// A PNG, JPEG, WebP, TGA, KTX2, Radiance or OpenEXR file, or a color lookup table whose path ends in .cube.
#[repr(C)]
pub struct LavisTextureFileInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// A picture with a longer side is scaled down. With 0, the device's limit.
    pub max_texture_size: u32,
    /// The file. With `data` it is optional, and is not read.
    pub path: *const c_char,
    /// The bytes at `data`.
    pub size: usize,
    /// The file's contents. Optional.
    pub data: *const c_void,
}
growable!(LavisTextureInfo..data, LavisTextureFileInfo..data);

unsafe fn texture(renderer: LavisRenderer, info: *const LavisTextureInfo) -> Result<Texture> {
    let formats = [
        (LavisTextureFormat::Rgba8, TextureFormat::Rgba8),
        (LavisTextureFormat::Bc7, TextureFormat::Bc7),
        (LavisTextureFormat::Rgba16Float, TextureFormat::Rgba16Float),
    ];
    let info = read(info, "info")?;
    let (format, size) = (choose(info.format, &formats, "format")?, [info.extent.width, info.extent.height]);
    require(info.mip_levels <= u32::BITS, "`mipLevels` is more than any size has")?;
    let sizes =
        (0..info.mip_levels.max(1)).map(|level| format.byte_count(size.map(|side| (side >> level).max(1))));
    let needed = sizes.clone().fold(0, u64::saturating_add);
    require(needed == info.size as u64, format_args!("the texture takes {needed} bytes, not {}", info.size))?;
    check_fit(&RENDERERS.get(renderer)?.device, format, size)?;
    let mut rest = bytes(info.data, info.size, "data")?;
    let levels = sizes.filter_map(|size| Some(rest.split_off(..size as usize)?.to_vec())).collect();
    Ok(Texture::new(optional_text(info.name, "name")?.unwrap_or("texture"), size, format, levels)?)
}

/// A texture that cannot be uploaded would fail every later frame, even if nothing used it.
fn check_fit(device: &Device, format: TextureFormat, [width, height]: [u32; 2]) -> Result<()> {
    let limit = device.limits().max_image_dimension2_d;
    if width.max(height) > limit {
        let cause = format!("the texture is {width}x{height}, and the device's limit is {limit}");
        return Err(LavisResult::ErrorTooLarge.because(cause));
    }
    if format == TextureFormat::Bc7 && !device.capabilities().bc_textures.is_available() {
        return Err(LavisResult::ErrorUnsupported.because("BC7 needs the feature `textureCompressionBC`"));
    }
    Ok(())
}

unsafe fn load(renderer: LavisRenderer, info: *const LavisTextureFileInfo) -> Result<Texture> {
    let (shared, info) = (RENDERERS.get(renderer)?, read(info, "info")?);
    let (path, data) = (optional_text(info.path, "path")?, optional_bytes(info.data, info.size, "data")?);
    let max_side = if info.max_texture_size == 0 { u32::MAX } else { info.max_texture_size };
    let texture = shared.import(|mut options| {
        options.max_texture_side = options.max_texture_side.min(max_side);
        Result::<_>::Ok(match data {
            Some(data) => import::picture_from_bytes(path.unwrap_or("texture"), data, &options)?,
            None => {
                import::load_picture(path.ok_or_else(|| invalid("`path` and `data` are null"))?, &options)?
            }
        })
    })?;
    check_fit(&shared.device, texture.format(), texture.size()).map(|()| texture)
}

/// Creates a texture. Later frames upload it.
///
/// Ownership: it copies the data. The caller ends it with `lavisDestroyTexture`.
/// Threads: any, even while another thread edits the scene or has a frame open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisCreateTexture(
    renderer: LavisRenderer,
    info: *const LavisTextureInfo,
    texture: *mut LavisTexture,
) -> LavisResult {
    guard(|| {
        out(texture, "texture")?
            .put(RENDERERS.get(renderer)?.send(Arrival::Texture(self::texture(renderer, info)?)))
    })
}

/// Creates a texture from a file, or from its bytes.
///
/// Ownership: the caller ends it with `lavisDestroyTexture`. It keeps no pointer.
/// Threads: any, even while another thread edits the scene or has a frame open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisLoadTexture(
    renderer: LavisRenderer,
    info: *const LavisTextureFileInfo,
    texture: *mut LavisTexture,
) -> LavisResult {
    guard(|| {
        out(texture, "texture")?.put(RENDERERS.get(renderer)?.send(Arrival::Texture(load(renderer, info)?)))
    })
}

/// Replaces a texture's picture for all of its materials.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetTexture(
    renderer: LavisRenderer,
    texture: LavisTexture,
    info: *const LavisTextureInfo,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        Ok(scene.replace_texture(handles.textures.id(texture)?, self::texture(renderer, info)?)?)
    })
}

/// Rewrites a rectangle of an uncompressed texture, and the mip levels over it. `data` holds its rows end to end.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisUpdateTexture(
    renderer: LavisRenderer,
    texture: LavisTexture,
    area: VkRect2D,
    size: usize,
    data: *const c_void,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        let (corner, extent) = corner_and_size(area, "area")?;
        Ok(scene.update_texture(handles.textures.id(texture)?, corner, extent, bytes(data, size, "data")?)?)
    })
}

/// Makes a texture show an image of the engine's, until it is replaced or destroyed. Whenever a view is drawn, the
/// image must be in `SHADER_READ_ONLY_OPTIMAL`; see `lavisPrepareTextureImage`.
///
/// Ownership: the `VkImage` must last as long as the texture shows it, and until those frames have finished.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub extern "C" fn lavisSetTextureImage(
    renderer: LavisRenderer,
    texture: LavisTexture,
    image: LavisImage,
) -> LavisResult {
    with_renderer(renderer, |idle| {
        let (id, image) = (idle.handles.textures.id(texture)?, IMAGES.get(image)?.object.clone());
        Ok(idle.host.renderer().lend_image(id, image)?)
    })
}

/// Destroys a texture that no material uses.
///
/// Ownership: its memory is freed once the frames that drew it have finished.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub extern "C" fn lavisDestroyTexture(renderer: LavisRenderer, texture: LavisTexture) -> LavisResult {
    with_scene(renderer, |scene, handles| handles.textures.destroy(texture, |id| scene.remove_texture(id)))
}

/// Adds or replaces a texture that settings can name, as `env.source` does a panorama. A null `info` removes it.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetNamedTexture(
    renderer: LavisRenderer,
    name: *const c_char,
    info: *const LavisTextureInfo,
) -> LavisResult {
    with_scene(renderer, |scene, _| {
        scene.set_picture(
            text(name, "name")?,
            (!info.is_null()).then(|| texture(renderer, info)).transpose()?,
        );
        Ok(())
    })
}

/// As `lavisSetNamedTexture`, from a file as `lavisLoadTexture` reads it.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisLoadNamedTexture(
    renderer: LavisRenderer,
    name: *const c_char,
    info: *const LavisTextureFileInfo,
) -> LavisResult {
    with_scene(renderer, |scene, _| {
        scene.set_picture(text(name, "name")?, Some(load(renderer, info)?));
        Ok(())
    })
}
