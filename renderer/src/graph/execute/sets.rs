//! Passes' descriptor sets, reused for as long as they point to the same things.

use std::{collections::hash_map::Entry, sync::Arc};

use ash::vk::{self, Handle};
use lavis_shaders::{Image, Resource, Sampler, Shape, Slot, SlotKind};
use rustc_hash::FxHashMap;

use super::pipelines::descriptor_type;
use crate::{
    Error, Result,
    gpu::{self, Access, Descriptor, DescriptorAllocator, DescriptorSet, Device, Owned, Retired, ViewDesc},
    graph::declared::Bound,
};

/// Longer than any cycle of frames in flight, swapchain images and ping-pong history images.
const FRAMES_A_SET_IS_KEPT: u64 = 32;

pub(super) struct Sets {
    device: Arc<Device>,
    allocator: DescriptorAllocator,
    samplers: FxHashMap<Sampler, Owned<vk::Sampler>>,
    /// By layout and contents; each with the frame that last used it.
    known: FxHashMap<Box<[u64]>, (DescriptorSet, u64)>,
    key: Vec<u64>,
    descriptors: Vec<Descriptor>,
    frame: u64,
}

impl Sets {
    pub fn new(device: &Arc<Device>) -> Self {
        let (device, allocator) = (device.clone(), DescriptorAllocator::new(device));
        Self {
            device,
            allocator,
            samplers: Default::default(),
            known: Default::default(),
            key: Vec::new(),
            descriptors: Vec::new(),
            frame: 0,
        }
    }

    pub fn end_frame(&mut self, retired: &mut Retired) {
        self.frame += 1;
        for (_, (set, _)) in
            self.known.extract_if(|_, (_, last_used)| *last_used + FRAMES_A_SET_IS_KEPT < self.frame)
        {
            retired.push(set);
        }
    }

    /// A set of `layout` with each of `slots` pointing to its argument.
    pub fn get<'s>(
        &mut self,
        pass: &'static str,
        layout: vk::DescriptorSetLayout,
        slots: impl Iterator<Item = (&'s Slot, &'s Resource)>,
        bound: &[Bound],
    ) -> Result<vk::DescriptorSet> {
        self.key.clear();
        self.key.push(layout.as_raw());
        self.descriptors.clear();
        for (slot, argument) in slots {
            let refuse = |cause| Error::Pass { pass, resource: slot.name, cause };
            let kind = descriptor_type(slot.kind);
            let descriptor = match (*argument, slot.kind) {
                (Resource::Sampler(sampler), _) => Descriptor::sampler(slot.binding, self.sampler(sampler)?),
                (Resource::Buffer(buffer), SlotKind::AccelerationStructure) => {
                    let structure = bound[buffer.index as usize].acceleration();
                    let structure = structure.ok_or_else(|| refuse("it is no acceleration structure"))?;
                    self.key.push(structure.buffer.id());
                    Descriptor::acceleration(slot.binding, structure.raw())
                }
                (Resource::Buffer(buffer), _) => {
                    let (mut range, id) =
                        bound[buffer.index as usize].buffer().ok_or_else(|| refuse("it is not a buffer"))?;
                    let limits = self.device.limits();
                    let limit = if slot.kind == SlotKind::Uniform {
                        limits.max_uniform_buffer_range
                    } else {
                        limits.max_storage_buffer_range
                    };
                    if let Some(start) = buffer.window.map(u64::from) {
                        (range.offset, range.range) =
                            (range.offset + start, (range.range - start).min(limit.into()));
                    }
                    Error::check_limit(
                        || format!("the size of buffer \"{}\" in pass \"{pass}\"", slot.name),
                        range.range,
                        limit.into(),
                    )?;
                    self.key.extend([id, range.offset, range.range]);
                    Descriptor::buffer(slot.binding, kind, range)
                }
                (Resource::Image(part), SlotKind::Texture(shape) | SlotKind::Image { shape, .. }) => {
                    let image =
                        bound[part.index as usize].image().ok_or_else(|| refuse("it is not an image"))?;
                    let (part, layout) = match slot.kind {
                        SlotKind::Texture(_) => {
                            (part, Access::sampled(image.desc(), Default::default()).layout)
                        }
                        _ => (part.mip(part.mips[0].into()), vk::ImageLayout::GENERAL),
                    };
                    if matches!(shape, Shape::Flat) && part.layer_count() > 1 {
                        return Err(refuse("the shader takes one layer; choose it with `Image::layer`"));
                    }
                    let view =
                        image.aspect_view(view_desc(image, part, shape), image.desc().read_aspect())?;
                    self.key.extend([image.id(), view.as_raw()]);
                    Descriptor::image(slot.binding, kind, view, layout)
                }
                (Resource::Image(_), _) => return Err(refuse("it takes no image")),
            };
            self.descriptors.push(descriptor);
        }
        if let Some((set, last_used)) = self.known.get_mut(self.key.as_slice()) {
            *last_used = self.frame;
            return Ok(set.raw());
        }
        // SAFETY: the descriptors were made from the slots that the layout was made from.
        let set = unsafe { self.allocator.create(pass, layout, &self.descriptors) }?;
        Ok(self.known.entry(self.key.as_slice().into()).or_insert((set, self.frame)).0.raw())
    }

    fn sampler(&mut self, which: Sampler) -> Result<vk::Sampler> {
        let vacant = match self.samplers.entry(which) {
            Entry::Occupied(known) => return Ok(**known.get()),
            Entry::Vacant(vacant) => vacant,
        };
        use vk::{SamplerAddressMode as Address, SamplerMipmapMode as Mipmap};
        let filter = if which == Sampler::NearestClamp { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
        let mipmap = if matches!(which, Sampler::NearestClamp | Sampler::ShadowCompare) {
            Mipmap::NEAREST
        } else {
            Mipmap::LINEAR
        };
        let address = if which == Sampler::LinearRepeat { Address::REPEAT } else { Address::CLAMP_TO_EDGE };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .mipmap_mode(mipmap)
            .address_mode_u(address)
            .address_mode_v(address)
            .address_mode_w(address)
            .compare_enable(which == Sampler::ShadowCompare)
            .compare_op(vk::CompareOp::GREATER_OR_EQUAL)
            .max_lod(vk::LOD_CLAMP_NONE);
        Ok(**vacant.insert(self.device.sampler(&format!("{which:?}"), &info)?))
    }
}

pub(super) fn attachment_view(image: &gpu::Image, part: Image) -> Result<vk::ImageView> {
    image.view(view_desc(image, part, Shape::Flat))
}

fn view_desc(image: &gpu::Image, part: Image, shape: Shape) -> ViewDesc {
    let kind = match shape {
        Shape::Array => vk::ImageViewType::TYPE_2D_ARRAY,
        Shape::Cube => vk::ImageViewType::CUBE,
        Shape::Volume => vk::ImageViewType::TYPE_3D,
        _ => vk::ImageViewType::TYPE_2D,
    };
    ViewDesc { kind, format: image.desc().format, mips: part.mips, layers: part.layers }
}
