//! Descriptor sets that return to their pool when dropped.

use std::sync::{Arc, Mutex};

use ash::vk::{self, DescriptorType as Kind, Handle};

use super::{Device, Owned, lock};
use crate::Result;

const SETS_PER_POOL: u32 = 128;
/// How many descriptors of each kind a pool has for each of its sets.
const DESCRIPTORS_PER_SET: [(Kind, u32); 6] = [
    (Kind::SAMPLED_IMAGE, 16),
    (Kind::SAMPLER, 6),
    (Kind::STORAGE_BUFFER, 4),
    (Kind::UNIFORM_BUFFER, 2),
    (Kind::STORAGE_IMAGE, 1),
    (Kind::ACCELERATION_STRUCTURE_KHR, 1),
];

/// What one descriptor points to.
#[derive(Clone, Copy, Debug)]
pub struct Descriptor {
    /// Its binding in the set.
    pub binding: u32,
    /// Its place in the binding's array.
    pub element: u32,
    /// Its type, which decides whether `image` or `buffer` is read.
    pub kind: Kind,
    /// For images and samplers.
    pub image: vk::DescriptorImageInfo,
    /// For buffers.
    pub buffer: vk::DescriptorBufferInfo,
}

impl Descriptor {
    /// A sampled or storage image.
    pub fn image(binding: u32, kind: Kind, view: vk::ImageView, layout: vk::ImageLayout) -> Self {
        let image = vk::DescriptorImageInfo::default().image_view(view).image_layout(layout);
        Self { binding, element: 0, kind, image, buffer: Default::default() }
    }

    /// A sampler.
    pub fn sampler(binding: u32, sampler: vk::Sampler) -> Self {
        let image = vk::DescriptorImageInfo::default().sampler(sampler);
        Self { binding, element: 0, kind: Kind::SAMPLER, image, buffer: Default::default() }
    }

    /// A range of a uniform or storage buffer.
    pub fn buffer(binding: u32, kind: Kind, buffer: vk::DescriptorBufferInfo) -> Self {
        Self { binding, element: 0, kind, image: Default::default(), buffer }
    }

    /// An acceleration structure. Its handle is stored in `buffer`, since a new public field would break hosts.
    pub(crate) fn acceleration(binding: u32, structure: vk::AccelerationStructureKHR) -> Self {
        let buffer = vk::DescriptorBufferInfo::default().buffer(vk::Buffer::from_raw(structure.as_raw()));
        Self::buffer(binding, Kind::ACCELERATION_STRUCTURE_KHR, buffer)
    }
}

pub(super) type Pool = Arc<Mutex<Owned<vk::DescriptorPool>>>;

/// Hands out descriptor sets, adding pools as they fill.
pub struct DescriptorAllocator {
    device: Arc<Device>,
    pools: Vec<Pool>,
}

/// A descriptor set that is written once.
pub struct DescriptorSet {
    raw: vk::DescriptorSet,
    pool: Pool,
}

impl Device {
    /// A set's layout.
    ///
    /// # Safety
    /// The bindings must be valid for the device.
    pub unsafe fn descriptor_set_layout(
        self: &Arc<Self>,
        name: &str,
        bindings: &[vk::DescriptorSetLayoutBinding],
    ) -> Result<Owned<vk::DescriptorSetLayout>> {
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
        // SAFETY: the caller's promise; the handle is new.
        Ok(unsafe { Owned::new(self, name, self.raw().create_descriptor_set_layout(&info, None)?) })
    }
}

impl DescriptorAllocator {
    /// An allocator with no pool yet.
    pub fn new(device: &Arc<Device>) -> Self {
        Self { device: device.clone(), pools: Vec::new() }
    }

    /// Allocates a set and writes it.
    ///
    /// # Safety
    /// The descriptors must be valid and fit `layout`.
    pub unsafe fn create(
        &mut self,
        name: &str,
        layout: vk::DescriptorSetLayout,
        descriptors: &[Descriptor],
    ) -> Result<DescriptorSet> {
        // Each set holds its pool, so the count of references is one more than the count of sets.
        let mut with_room =
            self.pools.iter().rev().filter(|pool| Arc::strong_count(pool) <= SETS_PER_POOL as usize);
        let mut set = match with_room.find_map(|pool| DescriptorSet::allocate(pool, layout, None).ok()) {
            Some(set) => set,
            None => {
                let pool = new_pool(&self.device, SETS_PER_POOL, DESCRIPTORS_PER_SET)?;
                DescriptorSet::allocate(self.pools.push_mut(pool), layout, None)?
            }
        };
        // SAFETY: the caller's promise.
        unsafe { set.write(name, descriptors) };
        Ok(set)
    }
}

/// A pool for that many sets, with that many descriptors of each kind for each.
pub(super) fn new_pool<const KINDS: usize>(
    device: &Arc<Device>,
    sets: u32,
    per_set: [(Kind, u32); KINDS],
) -> Result<Pool> {
    let sizes: Vec<_> = (per_set.into_iter())
        .filter(|(kind, _)| *kind != Kind::ACCELERATION_STRUCTURE_KHR || device.acceleration.is_some())
        .map(|(ty, count)| vk::DescriptorPoolSize { ty, descriptor_count: count * sets })
        .collect();
    let info = vk::DescriptorPoolCreateInfo::default()
        .flags(vk::DescriptorPoolCreateFlags::FREE_DESCRIPTOR_SET)
        .max_sets(sets)
        .pool_sizes(&sizes);
    // SAFETY: the description is valid, and the handle is new.
    let pool =
        unsafe { Owned::new(device, "descriptors", device.raw().create_descriptor_pool(&info, None)?) };
    Ok(Arc::new(Mutex::new(pool)))
}

impl DescriptorSet {
    /// `last_count` is the length of the last binding's array, if the layout leaves that open.
    pub(super) fn allocate(
        pool: &Pool,
        layout: vk::DescriptorSetLayout,
        last_count: Option<u32>,
    ) -> Result<Self> {
        let (locked, layouts) = (lock(pool), [layout]);
        let mut counts = vk::DescriptorSetVariableDescriptorCountAllocateInfo::default()
            .descriptor_counts(last_count.as_slice());
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(**locked).set_layouts(&layouts);
        let info = if last_count.is_some() { info.push_next(&mut counts) } else { info };
        // SAFETY: the pool is locked, and a full one only makes the call fail.
        let raw = unsafe { locked.device().raw().allocate_descriptor_sets(&info) }?[0];
        Ok(Self { raw, pool: pool.clone() })
    }

    /// # Safety
    /// The set must be new, and the descriptors must be valid and fit its layout.
    pub(super) unsafe fn write(&mut self, name: &str, descriptors: &[Descriptor]) {
        let device = lock(&self.pool).device().clone();
        device.name(self.raw, name);
        let as_structure =
            |it: &Descriptor| [vk::AccelerationStructureKHR::from_raw(it.buffer.buffer.as_raw())];
        let structures: Vec<_> = descriptors.iter().map(as_structure).collect();
        let chained =
            |one| vk::WriteDescriptorSetAccelerationStructureKHR::default().acceleration_structures(one);
        let mut chained: Vec<_> = structures.iter().map(|one| chained(one.as_slice())).collect();
        let writes: Vec<_> = descriptors
            .iter()
            .zip(&mut chained)
            .map(|(descriptor, structure)| {
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(self.raw)
                    .dst_binding(descriptor.binding)
                    .dst_array_element(descriptor.element)
                    .descriptor_type(descriptor.kind);
                match descriptor.kind {
                    Kind::UNIFORM_BUFFER | Kind::STORAGE_BUFFER => {
                        write.buffer_info(std::slice::from_ref(&descriptor.buffer))
                    }
                    Kind::ACCELERATION_STRUCTURE_KHR => write.descriptor_count(1).push_next(structure),
                    _ => write.image_info(std::slice::from_ref(&descriptor.image)),
                }
            })
            .collect();
        if !writes.is_empty() {
            // SAFETY: the caller's promise.
            unsafe { device.raw().update_descriptor_sets(&writes, &[]) };
        }
    }

    /// Its handle.
    pub fn raw(&self) -> vk::DescriptorSet {
        self.raw
    }
}

impl Drop for DescriptorSet {
    fn drop(&mut self) {
        let pool = lock(&self.pool);
        // SAFETY: the set came from this pool, which is locked. The call cannot fail.
        let _ = unsafe { pool.device().raw().free_descriptor_sets(**pool, &[self.raw]) };
    }
}
