//! The engine's own pipeline and draw. Lavis's depth is `D32_SFLOAT` and reversed, so nearer is greater.

use std::io::Cursor;

use anyhow::Result;
use lavis::{
    ash::{self, vk},
    glam::Mat4,
};

use crate::shaders::ribbon::PROGRAM;

const VERTICES: u32 = 512;

pub struct Ribbon<'a> {
    device: &'a ash::Device,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
}

impl<'a> Ribbon<'a> {
    pub fn new(device: &'a ash::Device, format: vk::Format) -> Result<Self> {
        use vk::ShaderStageFlags as Stage;
        let formats = [format];
        let mut targets = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&formats)
            .depth_attachment_format(vk::Format::D32_SFLOAT);
        let vertices = vk::PipelineVertexInputStateCreateInfo::default();
        let blends =
            [vk::PipelineColorBlendAttachmentState::default()
                .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_STRIP);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::GREATER);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        // A matrix and a float, as in `ribbon.vert`.
        let pushed = [vk::PushConstantRange::default().stage_flags(Stage::VERTEX).size(68)];
        // SAFETY: the shaders were compiled at build time, and take only those push constants.
        unsafe {
            let layout = device.create_pipeline_layout(
                &vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&pushed),
                None,
            )?;
            let stage = |stage, spirv: Option<&[u8]>| -> Result<_> {
                let code = ash::util::read_spv(&mut Cursor::new(spirv.unwrap_or_default()))?;
                let module =
                    device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)?;
                Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
            };
            let stages = [stage(Stage::VERTEX, PROGRAM.vertex)?, stage(Stage::FRAGMENT, PROGRAM.fragment)?];
            let info = vk::GraphicsPipelineCreateInfo::default()
                .stages(&stages)
                .vertex_input_state(&vertices)
                .input_assembly_state(&assembly)
                .viewport_state(&viewport)
                .rasterization_state(&raster)
                .multisample_state(&samples)
                .depth_stencil_state(&depth)
                .color_blend_state(&blend)
                .dynamic_state(&dynamic)
                .layout(layout)
                .push_next(&mut targets);
            let made = device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
            stages.iter().for_each(|stage| device.destroy_shader_module(stage.module, None));
            Ok(Self { device, layout, pipeline: made.map_err(|(_, error)| error)?[0] })
        }
    }

    pub unsafe fn draw(
        &self,
        commands: vk::CommandBuffer,
        [color, depth]: [vk::ImageView; 2],
        [width, height]: [u32; 2],
        clip_from_world: Mat4,
        turn: f32,
    ) {
        let attachment =
            |view, layout| vk::RenderingAttachmentInfo::default().image_view(view).image_layout(layout);
        let colors = [attachment(color, vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)];
        let depth = attachment(depth, vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
        let area = vk::Rect2D::from(vk::Extent2D { width, height });
        let rendering = vk::RenderingInfo::default()
            .render_area(area)
            .layer_count(1)
            .color_attachments(&colors)
            .depth_attachment(&depth);
        let viewport = vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0);
        let (device, vertex) = (self.device, vk::ShaderStageFlags::VERTEX);
        // SAFETY: the caller is recording, outside rendering, with the images in those layouts.
        unsafe {
            device.cmd_begin_rendering(commands, &rendering);
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, self.pipeline);
            device.cmd_set_viewport(commands, 0, &[viewport]);
            device.cmd_set_scissor(commands, 0, &[area]);
            device.cmd_push_constants(commands, self.layout, vertex, 0, bytemuck::bytes_of(&clip_from_world));
            device.cmd_push_constants(commands, self.layout, vertex, 64, &turn.to_ne_bytes());
            device.cmd_draw(commands, VERTICES, 1, 0, 0);
            device.cmd_end_rendering(commands);
        }
    }
}

impl Drop for Ribbon<'_> {
    fn drop(&mut self) {
        // SAFETY: every frame has been waited for.
        unsafe {
            self.device.destroy_pipeline(self.pipeline, None);
            self.device.destroy_pipeline_layout(self.layout, None);
        }
    }
}
