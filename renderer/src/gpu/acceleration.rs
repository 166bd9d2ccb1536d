//! Acceleration structures of `VK_KHR_acceleration_structure`, for ray queries.

use std::sync::Arc;

use ash::{khr, vk};

use super::{Buffer, Device, MemoryLocation};
use crate::{Error, Result};

/// The most that Vulkan lets a device ask of a structure's or its scratch memory's address.
pub(super) const ALIGNMENT: u64 = 256;

/// What a structure has room for.
#[derive(Clone, Copy)]
pub(crate) enum Contents {
    /// A bottom-level structure (BLAS) of tightly packed positions and 32-bit indices.
    Triangles { count: u32, vertex_count: u32, deforms: bool },
    /// A top-level structure (TLAS).
    Instances { count: u32 },
}

pub(crate) struct AccelerationStructure {
    raw: vk::AccelerationStructureKHR,
    functions: Arc<khr::acceleration_structure::Device>,
    contents: Contents,
    pub buffer: Arc<Buffer>,
    /// What an instance names it by.
    pub address: u64,
    /// Enough for a build or a refit, and a multiple of the alignment.
    pub scratch_size: u64,
}

/// One build, with its inputs as device addresses.
pub(crate) struct Build<'a> {
    pub target: &'a AccelerationStructure,
    /// Positions or instances.
    pub data: u64,
    pub indices: u64,
    pub count: u32,
    pub scratch: u64,
    pub is_refit: bool,
}

impl AccelerationStructure {
    /// One that is yet to be built.
    pub fn new(device: &Arc<Device>, name: &str, contents: Contents) -> Result<Self> {
        let functions = device.acceleration.clone();
        let functions = functions.ok_or_else(|| Error::Misuse("the device has no ray queries".into()))?;
        let (geometry, mut sizes) = ([contents.geometry(0, 0)], Default::default());
        let (info, on_device) = (contents.info(&geometry), vk::AccelerationStructureBuildTypeKHR::DEVICE);
        // SAFETY: the description is valid, and the call only reads.
        unsafe {
            functions.get_acceleration_structure_build_sizes(
                on_device,
                &info,
                &[contents.count()],
                &mut sizes,
            )
        };
        let buffer = Buffer::new(device, name, sizes.acceleration_structure_size, MemoryLocation::GpuOnly)?;
        let create = vk::AccelerationStructureCreateInfoKHR::default()
            .buffer(buffer.raw())
            .size(buffer.size())
            .ty(info.ty);
        // SAFETY: the buffer has the size that the driver asked for, and is kept with the structure.
        let (raw, address) = unsafe {
            let raw = functions.create_acceleration_structure(&create, None)?;
            let which = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(raw);
            (raw, functions.get_acceleration_structure_device_address(&which))
        };
        device.name(raw, name);
        let scratch_size =
            sizes.build_scratch_size.max(sizes.update_scratch_size).max(1).next_multiple_of(ALIGNMENT);
        Ok(Self { raw, functions, contents, buffer: Arc::new(buffer), address, scratch_size })
    }

    pub fn raw(&self) -> vk::AccelerationStructureKHR {
        self.raw
    }

    /// How many triangles or instances it has room for.
    pub fn capacity(&self) -> u32 {
        self.contents.count()
    }
}

impl Drop for AccelerationStructure {
    fn drop(&mut self) {
        // SAFETY: this is its only owner, and its buffer holds the device alive.
        unsafe { self.functions.destroy_acceleration_structure(self.raw, None) };
    }
}

impl Contents {
    fn count(self) -> u32 {
        let (Self::Triangles { count, .. } | Self::Instances { count }) = self;
        count
    }

    fn geometry(self, data: u64, indices: u64) -> vk::AccelerationStructureGeometryKHR<'static> {
        let at = |device_address| vk::DeviceOrHostAddressConstKHR { device_address };
        let (kind, geometry) = match self {
            Self::Triangles { vertex_count, .. } => {
                let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                    .vertex_format(vk::Format::R32G32B32_SFLOAT)
                    .vertex_data(at(data))
                    .vertex_stride(12)
                    .max_vertex(vertex_count - 1)
                    .index_type(vk::IndexType::UINT32)
                    .index_data(at(indices));
                (vk::GeometryTypeKHR::TRIANGLES, vk::AccelerationStructureGeometryDataKHR { triangles })
            }
            Self::Instances { .. } => {
                let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(at(data));
                (vk::GeometryTypeKHR::INSTANCES, vk::AccelerationStructureGeometryDataKHR { instances })
            }
        };
        vk::AccelerationStructureGeometryKHR::default().geometry_type(kind).geometry(geometry)
    }

    fn info<'g>(
        self,
        geometry: &'g [vk::AccelerationStructureGeometryKHR<'g>],
    ) -> vk::AccelerationStructureBuildGeometryInfoKHR<'g> {
        use vk::{AccelerationStructureTypeKHR as Level, BuildAccelerationStructureFlagsKHR as Flags};
        let (level, flags) = match self {
            Self::Triangles { deforms: true, .. } => {
                (Level::BOTTOM_LEVEL, Flags::PREFER_FAST_TRACE | Flags::ALLOW_UPDATE)
            }
            Self::Triangles { .. } => (Level::BOTTOM_LEVEL, Flags::PREFER_FAST_TRACE),
            Self::Instances { .. } => (Level::TOP_LEVEL, Flags::PREFER_FAST_TRACE),
        };
        vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).flags(flags).geometries(geometry)
    }
}

impl Build<'_> {
    /// Records builds that run side by side.
    ///
    /// # Safety
    /// `commands` must be recording, outside rendering. The inputs must be valid, and the scratch ranges apart.
    pub unsafe fn record(commands: vk::CommandBuffer, builds: &[Self]) {
        let Some(first) = builds.first() else { return };
        let geometries: Vec<_> =
            builds.iter().map(|it| [it.target.contents.geometry(it.data, it.indices)]).collect();
        let describe = |(build, geometry): (&Self, _)| {
            let info = build.target.contents.info(geometry).dst_acceleration_structure(build.target.raw);
            let info = info.scratch_data(vk::DeviceOrHostAddressKHR { device_address: build.scratch });
            match build.is_refit {
                true => info
                    .mode(vk::BuildAccelerationStructureModeKHR::UPDATE)
                    .src_acceleration_structure(build.target.raw),
                false => info,
            }
        };
        let infos: Vec<_> =
            builds.iter().zip(geometries.iter().map(|it| it.as_slice())).map(describe).collect();
        let range =
            |build: &Self| vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(build.count);
        let ranges: Vec<_> = builds.iter().map(range).collect();
        let ranges: Vec<_> = ranges.iter().map(std::slice::from_ref).collect();
        // SAFETY: the caller's promise.
        unsafe { first.target.functions.cmd_build_acceleration_structures(commands, &infos, &ranges) };
    }
}

impl Device {
    /// The device address of a range. Only a device with ray queries gives its buffers addresses.
    pub(crate) fn address_of(&self, range: vk::DescriptorBufferInfo) -> u64 {
        let info = vk::BufferDeviceAddressInfo::default().buffer(range.buffer);
        // SAFETY: the call only reads.
        unsafe { self.raw().get_buffer_device_address(&info) + range.offset }
    }
}
