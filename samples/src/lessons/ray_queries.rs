//! A bottom-level acceleration structure holds a cube's triangles, and a top-level one places many copies of it.
//! A fragment shader asks it what each pixel sees, and whether the sun reaches that.

use std::sync::Arc;

use anyhow::{Context, Result};
use lavis::{
    ash::{khr, vk},
    glam::{Affine3A, Mat4, Quat, Vec3},
    gpu::{Access, Buffer, Commands, DescriptorAllocator, Device, MemoryLocation, memory_barrier},
    scene::shapes,
};
use vk::{AccelerationStructureTypeKHR as Level, AccessFlags2 as Flags, PipelineStageFlags2 as Stages};

use super::{LessonContext, helpers::binding, offscreen::Offscreen, require};

const BUILT: Access = Access {
    stages: Stages::ACCELERATION_STRUCTURE_BUILD_KHR,
    flags: Flags::ACCELERATION_STRUCTURE_WRITE_KHR,
    ..Access::NONE
};
/// By the next build, or by the shader.
const READ: Access =
    Access { stages: Stages::ALL_COMMANDS, flags: Flags::ACCELERATION_STRUCTURE_READ_KHR, ..Access::NONE };
/// The largest alignment that Vulkan lets a device ask for scratch memory. It suits a build's inputs too.
const ALIGNMENT: u64 = 256;

pub fn draw(context: &LessonContext) -> Result<Vec<u8>> {
    let (device, vulkan, mut offscreen) = (&context.device, context.device.raw(), Offscreen::new(context)?);
    require(device.capabilities().ray_query.is_available(), "VK_KHR_ray_query")?;
    let (cube, kind) = (shapes::cuboid(Vec3::ONE), vk::DescriptorType::ACCELERATION_STRUCTURE_KHR);
    let corners: Vec<Vec3> = cube.indices.iter().map(|index| cube.positions[*index as usize]).collect();
    let mut builder = Builder::new(device);
    let mut commands = Commands::new(device, "ray queries")?;
    let raw = commands.begin()?;
    // SAFETY: each build is described by its own inputs, barriers follow the builds, and `finish` waits.
    unsafe {
        let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
            .vertex_format(vk::Format::R32G32B32_SFLOAT)
            .vertex_data(builder.input(bytemuck::cast_slice(&corners))?)
            .vertex_stride(size_of::<Vec3>() as u64)
            .max_vertex(corners.len() as u32 - 1)
            .index_type(vk::IndexType::NONE_KHR);
        let data = vk::AccelerationStructureGeometryDataKHR { triangles };
        let cube = builder.build(
            raw,
            Level::BOTTOM_LEVEL,
            (vk::GeometryTypeKHR::TRIANGLES, data),
            corners.len() / 3,
        )?;

        let address = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(cube);
        let rows = placed(builder.functions.get_acceleration_structure_device_address(&address));
        let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default()
            .data(builder.input(bytemuck::cast_slice(&rows))?);
        let data = vk::AccelerationStructureGeometryDataKHR { instances };
        let scene =
            [builder.build(raw, Level::TOP_LEVEL, (vk::GeometryTypeKHR::INSTANCES, data), rows.len())?];

        let set_layout =
            device.descriptor_set_layout("scene", &[binding(kind, vk::ShaderStageFlags::FRAGMENT)])?;
        let set = DescriptorAllocator::new(device).create("scene", *set_layout, &[])?;
        let mut structures =
            vk::WriteDescriptorSetAccelerationStructureKHR::default().acceleration_structures(&scene);
        let write =
            vk::WriteDescriptorSet::default().dst_set(set.raw()).descriptor_type(kind).descriptor_count(1);
        vulkan.update_descriptor_sets(&[write.push_next(&mut structures)], &[]);
        let layout = device.pipeline_layout("rays", &[*set_layout])?;
        let pipeline = offscreen.pipeline("rays", (spirv!("screen.vert"), spirv!("rays.frag")), *layout)?;

        offscreen.begin(raw)?;
        vulkan.cmd_bind_pipeline(raw, vk::PipelineBindPoint::GRAPHICS, *pipeline);
        vulkan.cmd_bind_descriptor_sets(raw, vk::PipelineBindPoint::GRAPHICS, *layout, 0, &[set.raw()], &[]);
        vulkan.cmd_push_constants(
            raw,
            *layout,
            vk::ShaderStageFlags::ALL,
            0,
            bytemuck::bytes_of(&offscreen.aspect_scale()),
        );
        vulkan.cmd_draw(raw, 4, 1, 0, 0);
        vulkan.cmd_end_rendering(raw);
        offscreen.finish(&mut commands, raw)
    }
}

/// A floor and a winding stair. Each is a `VkAccelerationStructureInstanceKHR`: three rows, a mask, and an address.
fn placed(cube: u64) -> Vec<[u32; 16]> {
    let floor =
        Affine3A::from_scale_rotation_translation(Vec3::new(9.0, 0.2, 9.0), Quat::IDENTITY, Vec3::Y * -0.1);
    let steps = (1..=12).map(|step| {
        let (turn, height) = (Quat::from_rotation_y(step as f32 * 0.5 - 0.6), step as f32 * 0.18);
        Affine3A::from_scale_rotation_translation(
            Vec3::new(0.6, height, 0.9),
            turn,
            turn * Vec3::new(0.0, height / 2.0, 2.2),
        )
    });
    let row = |transform: Affine3A| {
        let mut words: [u32; 16] = bytemuck::cast(Mat4::from(transform).transpose());
        words[12..].copy_from_slice(&[0xff << 24, 0, cube as u32, (cube >> 32) as u32]);
        words
    };
    [floor].into_iter().chain(steps).map(row).collect()
}

/// Keeps the structures, and the buffers that they and their builds use.
struct Builder {
    functions: khr::acceleration_structure::Device,
    structures: Vec<vk::AccelerationStructureKHR>,
    buffers: Vec<Buffer>,
    device: Arc<Device>,
}

impl Builder {
    fn new(device: &Arc<Device>) -> Self {
        let functions = khr::acceleration_structure::Device::new(device.instance().raw(), device.raw());
        Self { functions, structures: Vec::new(), buffers: Vec::new(), device: device.clone() }
    }

    /// A build takes addresses, not descriptors. This returns an aligned address, its buffer, and its offset there.
    fn reserve(&mut self, size: u64, location: MemoryLocation) -> Result<(u64, &mut Buffer, usize)> {
        let buffer = self.buffers.push_mut(Buffer::new(&self.device, "rays", size + ALIGNMENT, location)?);
        let info = vk::BufferDeviceAddressInfo::default().buffer(buffer.raw());
        // SAFETY: on a device with ray queries, every buffer has an address.
        let start = unsafe { self.device.raw().get_buffer_device_address(&info) };
        let address = start.next_multiple_of(ALIGNMENT);
        Ok((address, buffer, (address - start) as usize))
    }

    fn input(&mut self, bytes: &[u8]) -> Result<vk::DeviceOrHostAddressConstKHR> {
        let (device_address, buffer, offset) = self.reserve(bytes.len() as u64, MemoryLocation::CpuToGpu)?;
        buffer.mapped().context("the buffer is not mapped")?[offset..][..bytes.len()].copy_from_slice(bytes);
        Ok(vk::DeviceOrHostAddressConstKHR { device_address })
    }

    unsafe fn build(
        &mut self,
        commands: vk::CommandBuffer,
        level: Level,
        (kind, data): (vk::GeometryTypeKHR, vk::AccelerationStructureGeometryDataKHR),
        count: usize,
    ) -> Result<vk::AccelerationStructureKHR> {
        let geometry = [vk::AccelerationStructureGeometryKHR::default()
            .geometry_type(kind)
            .geometry(data)
            .flags(vk::GeometryFlagsKHR::OPAQUE)];
        let info = vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).geometries(&geometry);
        let range = [vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count as u32)];
        let (mut sizes, on_device) = (Default::default(), vk::AccelerationStructureBuildTypeKHR::DEVICE);
        // SAFETY: the caller is recording, and has described its inputs truly. The driver names the sizes.
        unsafe {
            self.functions.get_acceleration_structure_build_sizes(
                on_device,
                &info,
                &[count as u32],
                &mut sizes,
            );
            let size = sizes.acceleration_structure_size;
            let buffer = self.reserve(size, MemoryLocation::GpuOnly)?.1.raw();
            let new = vk::AccelerationStructureCreateInfoKHR::default().buffer(buffer).size(size).ty(level);
            let structure =
                *self.structures.push_mut(self.functions.create_acceleration_structure(&new, None)?);
            let scratch = vk::DeviceOrHostAddressKHR {
                device_address: self.reserve(sizes.build_scratch_size, MemoryLocation::GpuOnly)?.0,
            };
            let info = info.dst_acceleration_structure(structure).scratch_data(scratch);
            self.functions.cmd_build_acceleration_structures(commands, &[info], &[&range]);
            self.device.record_barriers(commands, &[memory_barrier(BUILT, READ)], &[]);
            Ok(structure)
        }
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        // SAFETY: the commands, which are dropped first, have waited.
        self.structures
            .iter()
            .for_each(|own| unsafe { self.functions.destroy_acceleration_structure(*own, None) });
    }
}
