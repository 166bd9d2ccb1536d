//! Compute and graphics pipelines.

use std::sync::Arc;

use ash::vk::{self, BlendFactor as Factor, PipelineCreateFlags as Flags, ShaderStageFlags as Stage};

use super::{Device, Owned, lock, spirv::without_ballots};
use crate::{Error, Result};

/// How a fragment is blended into its color target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// No blending.
    #[default]
    Replace,
    /// Premultiplied alpha blending.
    Over,
    /// Additive blending, of alpha too.
    Add,
    /// Multiplicative blending, of alpha too.
    Multiply,
}

/// How a depth target is used. Depth is reversed: 1 is near.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct DepthState {
    /// The target's format.
    pub format: vk::Format,
    /// Which fragments pass.
    pub compare: vk::CompareOp,
    /// Whether they write.
    pub writes: bool,
    /// Depth clamping: whether geometry in front of the near plane is clamped to it, not clipped.
    pub clamps: bool,
}

/// Where a vertex shader's inputs lie. Attributes that it does not read are left out of its pipeline.
#[derive(Debug)]
pub struct VertexLayout {
    /// The vertex buffer bindings.
    pub bindings: &'static [vk::VertexInputBindingDescription],
    /// The vertex attributes.
    pub attributes: &'static [vk::VertexInputAttributeDescription],
}

/// A graphics pipeline's fixed state. Viewport, scissor, culling and winding are dynamic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct RasterState {
    /// The color targets; the unused ones, at the end, are `UNDEFINED`.
    pub colors: [(vk::Format, Blend); 4],
    /// The depth target.
    pub depth: Option<DepthState>,
    /// The primitive topology.
    pub topology: vk::PrimitiveTopology,
    /// Whether triangles are filled.
    pub polygons: vk::PolygonMode,
}

impl Device {
    /// A layout with these sets and 128 bytes of push constants for every stage.
    ///
    /// # Safety
    /// The layouts must be this device's, and at most four.
    pub unsafe fn pipeline_layout(
        self: &Arc<Self>,
        name: &str,
        sets: &[vk::DescriptorSetLayout],
    ) -> Result<Owned<vk::PipelineLayout>> {
        // SAFETY: the caller's promise.
        unsafe { self.pipeline_layout_for(name, sets, Stage::ALL) }
    }

    /// The same, with push constants for these stages alone.
    pub(crate) unsafe fn pipeline_layout_for(
        self: &Arc<Self>,
        name: &str,
        sets: &[vk::DescriptorSetLayout],
        stage_flags: Stage,
    ) -> Result<Owned<vk::PipelineLayout>> {
        let pushed = [vk::PushConstantRange { stage_flags, offset: 0, size: 128 }];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(sets).push_constant_ranges(&pushed);
        // SAFETY: the caller's promise; the handle is new.
        Ok(unsafe { Owned::new(self, name, self.raw().create_pipeline_layout(&info, None)?) })
    }

    /// A compute pipeline. `constants` are the specialization constants, by id.
    ///
    /// # Safety
    /// `spirv` must be a valid compute shader that fits `layout`.
    pub unsafe fn compute_pipeline(
        self: &Arc<Self>,
        name: &str,
        layout: vk::PipelineLayout,
        spirv: &[u8],
        constants: &[u32],
    ) -> Result<Owned<vk::Pipeline>> {
        // SAFETY: the caller's promise.
        unsafe { self.flagged_compute_pipeline((name, Flags::empty()), layout, spirv, constants) }
    }

    pub(crate) unsafe fn flagged_compute_pipeline(
        self: &Arc<Self>,
        (name, flags): (&str, Flags),
        layout: vk::PipelineLayout,
        spirv: &[u8],
        constants: &[u32],
    ) -> Result<Owned<vk::Pipeline>> {
        let entries = map_entries(constants);
        let special =
            vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(constants));
        // SAFETY: the caller's promise; the handle is new.
        unsafe {
            let module = self.shader_module(name, spirv, Stage::COMPUTE)?;
            let info = vk::ComputePipelineCreateInfo::default()
                .flags(flags)
                .stage(stage(Stage::COMPUTE, &module, &special))
                .layout(layout);
            let made = self.raw().create_compute_pipelines(self.pipeline_cache(), &[info], None);
            Ok(Owned::new(self, name, made.map_err(|(_, error)| error)?[0]))
        }
    }

    /// A graphics pipeline for dynamic rendering, from a vertex shader and perhaps a fragment shader.
    ///
    /// # Safety
    /// The shaders must be valid, and fit `layout`, `state` and `vertices`.
    pub unsafe fn graphics_pipeline(
        self: &Arc<Self>,
        name: &str,
        layout: vk::PipelineLayout,
        (vertex, fragment): (&[u8], Option<&[u8]>),
        constants: &[u32],
        state: &RasterState,
        vertices: &vk::PipelineVertexInputStateCreateInfo,
    ) -> Result<Owned<vk::Pipeline>> {
        // SAFETY: the caller's promise.
        unsafe {
            self.flagged_graphics_pipeline(
                (name, Flags::empty()),
                layout,
                (vertex, fragment),
                constants,
                state,
                vertices,
            )
        }
    }

    pub(crate) unsafe fn flagged_graphics_pipeline(
        self: &Arc<Self>,
        (name, flags): (&str, Flags),
        layout: vk::PipelineLayout,
        (vertex, fragment): (&[u8], Option<&[u8]>),
        constants: &[u32],
        state: &RasterState,
        vertices: &vk::PipelineVertexInputStateCreateInfo,
    ) -> Result<Owned<vk::Pipeline>> {
        self.check_raster_state(name, state)?;
        let shaders = self.compiling.of((vertex, fragment, constants));
        let _turn = lock(&shaders);
        let entries = map_entries(constants);
        let special =
            vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(constants));
        // SAFETY: the caller's promise.
        let module = |spirv, stage| unsafe { self.shader_module(name, spirv, stage) };
        let (vertex, fragment) = (
            module(vertex, Stage::VERTEX)?,
            fragment.map(|spirv| module(spirv, Stage::FRAGMENT)).transpose()?,
        );
        let mut stages = vec![stage(Stage::VERTEX, &vertex, &special)];
        stages.extend(fragment.iter().map(|module| stage(Stage::FRAGMENT, module, &special)));

        let colors = state.colors.iter().take_while(|(format, _)| *format != vk::Format::UNDEFINED);
        let (formats, blends): (Vec<_>, Vec<_>) =
            colors.map(|(format, blend)| (*format, blend.state())).unzip();
        let depth = state.depth.unwrap_or_default();
        let mut targets = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&formats)
            .depth_attachment_format(depth.format);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(state.topology);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .polygon_mode(state.polygons)
            .depth_clamp_enable(depth.clamps)
            .line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(state.depth.is_some())
            .depth_write_enable(depth.writes)
            .depth_compare_op(depth.compare);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        use vk::DynamicState as Dynamic;
        let dynamic = [Dynamic::VIEWPORT, Dynamic::SCISSOR, Dynamic::CULL_MODE, Dynamic::FRONT_FACE];
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .flags(flags)
            .stages(&stages)
            .vertex_input_state(vertices)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(layout)
            .push_next(&mut targets);
        // SAFETY: the caller's promise; the handle is new.
        unsafe {
            let made = self.raw().create_graphics_pipelines(self.pipeline_cache(), &[info], None);
            Ok(Owned::new(self, name, made.map_err(|(_, error)| error)?[0]))
        }
    }

    unsafe fn shader_module(
        self: &Arc<Self>,
        name: &str,
        spirv: &[u8],
        stage: Stage,
    ) -> Result<Owned<vk::ShaderModule>> {
        let words = ash::util::read_spv(&mut std::io::Cursor::new(spirv))
            .map_err(|error| Error::Misuse(format!("shader \"{name}\": {error}")))?;
        let lacks_ballots = stage == Stage::FRAGMENT && !self.capabilities().fragment_ballots.is_available();
        let words = lacks_ballots.then(|| without_ballots(&words)).flatten().unwrap_or(words);
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        // SAFETY: the caller vouches for the code, and the handle is new.
        Ok(unsafe { Owned::new(self, name, self.raw().create_shader_module(&info, None)?) })
    }
}

fn map_entries(constants: &[u32]) -> Vec<vk::SpecializationMapEntry> {
    (0..constants.len() as u32)
        .map(|id| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 })
        .collect()
}

fn stage<'a>(
    stage: Stage,
    module: &vk::ShaderModule,
    special: &'a vk::SpecializationInfo,
) -> vk::PipelineShaderStageCreateInfo<'a> {
    vk::PipelineShaderStageCreateInfo::default()
        .stage(stage)
        .module(*module)
        .name(c"main")
        .specialization_info(special)
}

impl Blend {
    fn state(self) -> vk::PipelineColorBlendAttachmentState {
        let (source, target) = match self {
            Self::Replace => (Factor::ONE, Factor::ZERO),
            Self::Over => (Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA),
            Self::Add => (Factor::ONE, Factor::ONE),
            Self::Multiply => (Factor::DST_COLOR, Factor::ZERO),
        };
        vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(self != Self::Replace)
            .src_color_blend_factor(source)
            .dst_color_blend_factor(target)
            .src_alpha_blend_factor(source)
            .dst_alpha_blend_factor(target)
            .color_write_mask(vk::ColorComponentFlags::RGBA)
    }
}
