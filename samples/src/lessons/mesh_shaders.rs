//! A mesh shader takes the place of vertex input and the vertex shader. Each workgroup writes the vertices and the
//! triangles of one petal, and there is no buffer at all.

use std::{io::Cursor, sync::Arc};

use anyhow::Result;
use lavis::{
    ash::{self, ext, vk},
    gpu::{Commands, Device, Owned},
};

use super::{
    LessonContext,
    helpers::stages,
    offscreen::{FORMAT, Offscreen},
    own_device::{offers, with_device},
    require,
};
use crate::shaders::triangle;

const PETALS: u32 = 21;

pub fn draw(context: &LessonContext) -> Result<Vec<u8>> {
    let mut offered = vk::PhysicalDeviceMeshShaderFeaturesEXT::default();
    if offers(context, ext::mesh_shader::NAME) {
        let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut offered);
        // SAFETY: the device has the structure's extension, and the call only reads.
        unsafe {
            context
                .device
                .instance()
                .raw()
                .get_physical_device_features2(context.device.adapter().raw, &mut all)
        };
    }
    require(offered.mesh_shader != 0, "VK_EXT_mesh_shader")?;
    let mut wanted = vk::PhysicalDeviceMeshShaderFeaturesEXT::default().mesh_shader(true);
    with_device(
        context,
        vk::QueueFlags::GRAPHICS,
        Some((ext::mesh_shader::NAME, &mut wanted)),
        |context, _| flower(context),
    )
}

fn flower(context: &LessonContext) -> Result<Vec<u8>> {
    let (device, vulkan, mut offscreen) = (&context.device, context.device.raw(), Offscreen::new(context)?);
    // SAFETY: the feature is on, the shaders use no descriptor, and `finish` waits.
    unsafe {
        let layout = device.pipeline_layout("petals", &[])?;
        let pipeline = mesh_pipeline(device, *layout)?;
        let mut commands = Commands::new(device, "mesh shaders")?;
        let raw = commands.begin()?;
        offscreen.begin(raw)?;
        vulkan.cmd_bind_pipeline(raw, vk::PipelineBindPoint::GRAPHICS, *pipeline);
        vulkan.cmd_push_constants(
            raw,
            *layout,
            vk::ShaderStageFlags::ALL,
            0,
            bytemuck::bytes_of(&offscreen.aspect_scale()),
        );
        ext::mesh_shader::Device::new(device.instance().raw(), vulkan).cmd_draw_mesh_tasks(raw, PETALS, 1, 1);
        vulkan.cmd_end_rendering(raw);
        offscreen.finish(&mut commands, raw)
    }
}

/// It has no state for vertex input or input assembly.
unsafe fn mesh_pipeline(device: &Arc<Device>, layout: vk::PipelineLayout) -> Result<Owned<vk::Pipeline>> {
    let module = |spirv: &[u8]| -> Result<_> {
        let words = ash::util::read_spv(&mut Cursor::new(spirv))?;
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        // SAFETY: the code was compiled at build time, and the handle is new.
        Ok(unsafe { Owned::new(device, "petals", device.raw().create_shader_module(&info, None)?) })
    };
    let (mesh, fragment) = (module(spirv!("petals.mesh"))?, module(stages(&triangle::PROGRAM)?.1)?);
    let stages = [(vk::ShaderStageFlags::MESH_EXT, *mesh), (vk::ShaderStageFlags::FRAGMENT, *fragment)].map(
        |(stage, module)| {
            vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main")
        },
    );
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples =
        vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let target =
        [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&target);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let mut formats = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[FORMAT]);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .color_blend_state(&blend)
        .dynamic_state(&dynamic)
        .layout(layout)
        .push_next(&mut formats);
    // SAFETY: the caller gives the shaders' layout, and the handle is new.
    unsafe {
        let made = device.raw().create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
        Ok(Owned::new(device, "petals", made.map_err(|(_, error)| error)?[0]))
    }
}
