//! Images, their descriptions and their views.

use std::sync::{Arc, Mutex};

use ash::vk;

use super::{Device, Memory, MemoryLocation, Owned, lock, unique_id};
use crate::{Error, Result};

/// An image's format and size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ImageDesc {
    /// Its format.
    pub format: vk::Format,
    /// Width, height and depth. A depth above 1 makes a 3D image.
    pub extent: [u32; 3],
    /// How many mip levels.
    pub mips: u32,
    /// How many layers. Six square ones can be viewed as a cube.
    pub layers: u32,
    /// A second format that it can be viewed in, such as UNORM for an sRGB image.
    #[doc(alias("view_format", "mutable format"))]
    pub twin_format: Option<vk::Format>,
}

impl ImageDesc {
    /// A 2D image with one level and one layer.
    pub fn new(format: vk::Format, [width, height]: [u32; 2]) -> Self {
        Self::volume(format, [width, height, 1])
    }

    /// A 3D image with one level.
    pub fn volume(format: vk::Format, extent: [u32; 3]) -> Self {
        Self { format, extent, mips: 1, layers: 1, twin_format: None }
    }

    /// The same with this many mip levels, or with as many as its size allows.
    pub fn with_mips(self, mips: u32) -> Self {
        Self { mips: mips.clamp(1, self.extent.into_iter().fold(1, u32::max).ilog2() + 1), ..self }
    }

    /// The same with this many layers.
    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Whether it holds color, depth or stencil.
    pub fn aspect(&self) -> vk::ImageAspectFlags {
        use vk::{Format, ImageAspectFlags as Aspect};
        match self.format {
            Format::D16_UNORM | Format::D32_SFLOAT | Format::X8_D24_UNORM_PACK32 => Aspect::DEPTH,
            Format::D16_UNORM_S8_UINT | Format::D24_UNORM_S8_UINT | Format::D32_SFLOAT_S8_UINT => {
                Aspect::DEPTH | Aspect::STENCIL
            }
            Format::S8_UINT => Aspect::STENCIL,
            _ => Aspect::COLOR,
        }
    }

    /// The one aspect that a shader or a copy to a buffer reads: of depth and stencil, depth.
    pub(crate) fn read_aspect(&self) -> vk::ImageAspectFlags {
        let (all, depth) = (self.aspect(), vk::ImageAspectFlags::DEPTH);
        if all.contains(depth) { depth } else { all }
    }

    /// The bytes that some of its levels and layers hold, without padding.
    pub(crate) fn bytes(&self, mips: [u16; 2], layers: [u16; 2]) -> u64 {
        // `VkFormat` lists the formats in runs of one size. Block-compressed ones take a byte or less.
        let texel_bytes = match self.format.as_raw() {
            2..=8 | 16..=22 | 70..=76 | 124 => 2,
            23..=36 | 128 => 3,
            37..=69 | 77..=83 | 98..=100 | 122 | 123 | 125 | 126 | 129 => 4,
            130 => 5,
            84..=90 => 6,
            91..=97 | 101..=103 | 110..=112 => 8,
            104..=106 => 12,
            107..=109 | 113..=115 => 16,
            _ => 1,
        };
        let texels = |mip| self.extent.iter().map(|side| u64::from(side >> mip).max(1)).product::<u64>();
        (mips[0]..mips[1]).map(texels).sum::<u64>() * u64::from(layers[1] - layers[0]) * texel_bytes
    }

    /// All of its levels and layers.
    pub fn whole(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(self.aspect())
            .level_count(self.mips)
            .layer_count(self.layers)
    }

    /// Some of its levels and layers, each given as the first and one past the last.
    pub(crate) fn subresources(&self, mips: [u16; 2], layers: [u16; 2]) -> vk::ImageSubresourceRange {
        self.whole()
            .base_mip_level(mips[0].into())
            .level_count((mips[1] - mips[0]).into())
            .base_array_layer(layers[0].into())
            .layer_count((layers[1] - layers[0]).into())
    }

    /// Refuses an image that the device cannot make, then hands its description to `call`.
    fn describe<T>(
        &self,
        device: &Device,
        name: &str,
        usage: vk::ImageUsageFlags,
        call: impl FnOnce(&vk::ImageCreateInfo) -> T,
    ) -> Result<T> {
        let [width, height, depth] = self.extent;
        let mut flags = vk::ImageCreateFlags::empty();
        if self.layers == 6 && width == height {
            flags |= vk::ImageCreateFlags::CUBE_COMPATIBLE;
        }
        let formats = [self.format, self.twin_format.unwrap_or(self.format)];
        let mut list = vk::ImageFormatListCreateInfo::default().view_formats(&formats);
        let mut info = vk::ImageCreateInfo::default()
            .image_type(if depth > 1 { vk::ImageType::TYPE_3D } else { vk::ImageType::TYPE_2D })
            .format(self.format)
            .extent(vk::Extent3D { width, height, depth })
            .mip_levels(self.mips)
            .array_layers(self.layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage);
        if self.twin_format.is_some() {
            flags |= vk::ImageCreateFlags::MUTABLE_FORMAT;
            info = info.push_next(&mut list);
        }
        if self.extent.contains(&0)
            || self.layers == 0
            || *self != self.with_mips(self.mips)
            || usage.is_empty()
        {
            return Err(Error::Misuse(format!(
                "image \"{name}\" is empty, has no usage or has too many mip levels"
            )));
        }
        let (instance, physical) = (device.instance().raw(), device.adapter().raw);
        // SAFETY: the call only reads.
        let limits = unsafe {
            instance.get_physical_device_image_format_properties(
                physical,
                self.format,
                info.image_type,
                info.tiling,
                usage,
                flags,
            )
        }
        .map_err(|_| {
            Error::Misuse(format!("the device cannot use {:?} as {usage:?} for \"{name}\"", self.format))
        })?;
        let sides = [
            (width, limits.max_extent.width),
            (height, limits.max_extent.height),
            (depth, limits.max_extent.depth),
        ];
        for (asked, limit) in sides.into_iter().chain([(self.layers, limits.max_array_layers)]) {
            Error::check_limit(|| format!("a side of image \"{name}\""), asked.into(), limit.into())?;
        }
        Ok(call(&info.flags(flags)))
    }
}

/// Describes an image view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ViewDesc {
    /// Its dimensions.
    pub kind: vk::ImageViewType,
    /// The image's format, or its twin.
    pub format: vk::Format,
    /// The first level, and one past the last.
    pub mips: [u16; 2],
    /// The first layer, and one past the last.
    pub layers: [u16; 2],
}

/// An image, with its memory and the views made of it.
pub struct Image {
    views: Mutex<Vec<(ViewDesc, vk::ImageAspectFlags, Owned<vk::ImageView>)>>,
    raw: vk::Image,
    /// `None` for a host's image.
    _owned: Option<Owned<vk::Image>>,
    memory: Option<Memory>,
    desc: ImageDesc,
    usage: vk::ImageUsageFlags,
    name: Box<str>,
    id: u64,
    pub(crate) device: Arc<Device>,
}

impl Image {
    /// An optimally tiled image with memory of its own.
    pub fn new(
        device: &Arc<Device>,
        name: &str,
        desc: ImageDesc,
        usage: vk::ImageUsageFlags,
    ) -> Result<Self> {
        let requirements = Self::requirements(device, name, desc, usage)?;
        let memory = Memory::new(device, name, requirements, MemoryLocation::GpuOnly, false)?;
        // SAFETY: the memory meets the requirements, and is kept with the image.
        let mut image = unsafe { Self::placed(device, name, desc, usage, &memory, 0) }?;
        image.memory = Some(memory);
        Ok(image)
    }

    /// An image at `offset` in memory that others may share.
    ///
    /// # Safety
    /// The place must meet [`requirements`](Self::requirements), and `memory` must outlive the image's use.
    pub unsafe fn placed(
        device: &Arc<Device>,
        name: &str,
        desc: ImageDesc,
        usage: vk::ImageUsageFlags,
        memory: &Memory,
        offset: u64,
    ) -> Result<Self> {
        let (block, start) = memory.place();
        // SAFETY: `describe` checked the description, the handle is new, and the caller vouches for the place.
        unsafe {
            let raw = desc.describe(device, name, usage, |info| device.raw().create_image(info, None))??;
            let owned = Owned::new(device, name, raw);
            device.raw().bind_image_memory(raw, block, start + offset)?;
            Ok(Self { _owned: Some(owned), ..Self::borrowed(device, name, raw, desc, usage) })
        }
    }

    /// Wraps an image that the host owns, such as a swapchain's.
    ///
    /// # Safety
    /// It must belong to `device`, match `desc` and `usage`, and outlive the wrapper.
    pub unsafe fn borrowed(
        device: &Arc<Device>,
        name: &str,
        raw: vk::Image,
        desc: ImageDesc,
        usage: vk::ImageUsageFlags,
    ) -> Self {
        let (views, device) = (Mutex::default(), device.clone());
        Self {
            views,
            raw,
            _owned: None,
            memory: None,
            desc,
            usage,
            name: name.into(),
            id: unique_id(),
            device,
        }
    }

    /// The memory that such an image needs.
    pub fn requirements(
        device: &Device,
        name: &str,
        desc: ImageDesc,
        usage: vk::ImageUsageFlags,
    ) -> Result<vk::MemoryRequirements> {
        desc.describe(device, name, usage, |info| {
            let question = vk::DeviceImageMemoryRequirements::default().create_info(info);
            let mut answer = vk::MemoryRequirements2::default();
            // SAFETY: `describe` checked the description, and the call only reads.
            unsafe { device.raw().get_device_image_memory_requirements(&question, &mut answer) };
            answer.memory_requirements
        })
    }

    /// A view, made on first use and destroyed with the image.
    pub fn view(&self, desc: ViewDesc) -> Result<vk::ImageView> {
        self.aspect_view(desc, self.desc.aspect())
    }

    pub(crate) fn aspect_view(&self, desc: ViewDesc, aspect: vk::ImageAspectFlags) -> Result<vk::ImageView> {
        let mut views = lock(&self.views);
        if let Some((.., view)) = views.iter().find(|known| (known.0, known.1) == (desc, aspect)) {
            return Ok(**view);
        }
        if !self.allows(desc) {
            return Err(Error::Misuse(format!("image \"{}\" cannot be viewed as {desc:?}", self.name)));
        }
        let info = vk::ImageViewCreateInfo::default()
            .image(self.raw)
            .view_type(desc.kind)
            .format(desc.format)
            .subresource_range(self.desc.subresources(desc.mips, desc.layers).aspect_mask(aspect));
        // SAFETY: the view was checked against the image, and the handle is new.
        let view = unsafe {
            Owned::new(&self.device, &self.name, self.device.raw().create_image_view(&info, None)?)
        };
        Ok(*views.push_mut((desc, aspect, view)).2)
    }

    fn allows(&self, view: ViewDesc) -> bool {
        let within = |[first, end]: [u16; 2], count: u32| first < end && u32::from(end) <= count;
        let [width, height, depth] = self.desc.extent;
        let fits_kind = match view.kind {
            vk::ImageViewType::TYPE_3D => depth > 1,
            vk::ImageViewType::CUBE => view.layers == [0, 6] && self.desc.layers == 6 && width == height,
            vk::ImageViewType::TYPE_2D => depth == 1 && view.layers[1].wrapping_sub(view.layers[0]) == 1,
            kind => kind == vk::ImageViewType::TYPE_2D_ARRAY && depth == 1,
        };
        let fits_format = view.format == self.desc.format || Some(view.format) == self.desc.twin_format;
        fits_kind && fits_format && within(view.mips, self.desc.mips) && within(view.layers, self.desc.layers)
    }

    /// Its handle.
    pub fn raw(&self) -> vk::Image {
        self.raw
    }

    /// Its format and size.
    pub fn desc(&self) -> ImageDesc {
        self.desc
    }

    /// What it can be used for.
    pub fn usage(&self) -> vk::ImageUsageFlags {
        self.usage
    }

    pub(crate) fn id(&self) -> u64 {
        self.id
    }
}
