//! Builds one pipeline, on any thread.

use std::{borrow::Cow, sync::Arc};

use ash::vk;
use lavis_shaders::{MAP_COUNT, fullscreen};
use rustc_hash::FxHashMap;

use super::pipeline_key::Recipe;
use crate::{
    Error, Result,
    gpu::{Device, Executable, MaterialLayouts, Owned, VertexLayout, with_fewer_descriptors},
    profile,
};

#[derive(Clone)]
pub(super) struct Compiler {
    pub device: Arc<Device>,
    /// SPIR-V to use instead of what was built in, by the shader's file name.
    pub replaced: FxHashMap<String, Vec<u8>>,
}

impl Compiler {
    pub fn build(&self, recipe: Recipe, layout: vk::PipelineLayout) -> Result<Owned<vk::Pipeline>> {
        self.build_with(recipe, layout, vk::PipelineCreateFlags::empty())
    }

    /// Builds it again, since a pipeline that keeps its statistics may miss the driver's cache.
    /// The device must have the capability.
    pub fn describe(&self, recipe: Recipe, layout: vk::PipelineLayout) -> Result<Vec<Executable>> {
        let pipeline = self.build_with(recipe, layout, vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR)?;
        // SAFETY: the one caller has checked the capability.
        unsafe { self.device.executables(*pipeline) }
    }

    fn build_with(
        &self,
        recipe: Recipe,
        layout: vk::PipelineLayout,
        flags: vk::PipelineCreateFlags,
    ) -> Result<Owned<vk::Pipeline>> {
        let _zone = profile::zone("build pipeline");
        let Recipe { program, fragment, state, vertices, .. } = recipe;
        let constants = recipe.key().constants;
        let moves = recipe.aliases.moves(program);
        let map_count = Some(MaterialLayouts::map_count(&self.device))
            .filter(|count| *count < MAP_COUNT && program.has_material && !program.is_bindless);
        let fitted = |spirv| match moves.is_empty() && map_count.is_none() {
            true => Cow::Borrowed(spirv),
            false => Cow::Owned(with_fewer_descriptors(spirv, &moves, map_count)),
        };
        let code = |ending, own: Option<&'static [u8]>| {
            own.map(|own| {
                fitted(self.replaced.get(&format!("{}.{ending}", program.name)).map_or(own, Vec::as_slice))
            })
        };
        if let Some(spirv) = code("comp", program.compute) {
            // SAFETY: the shader was compiled at build time, and the layout was read from it.
            return unsafe {
                self.device.flagged_compute_pipeline((program.name, flags), layout, &spirv, &constants)
            };
        }
        let VertexLayout { bindings, attributes } =
            *vertices.unwrap_or(&VertexLayout { bindings: &[], attributes: &[] });
        let attributes: Vec<_> = attributes
            .iter()
            .filter(|input| program.vertex_inputs & 1 << input.location != 0)
            .copied()
            .collect();
        if attributes.len() != program.vertex_inputs.count_ones() as usize {
            return Err(Error::Misuse(format!(
                "the vertex layout lacks an input of shader \"{}\"",
                program.name
            )));
        }
        let is_read = |buffer: &&vk::VertexInputBindingDescription| {
            attributes.iter().any(|input| input.binding == buffer.binding)
        };
        let bindings: Vec<_> = bindings.iter().filter(is_read).copied().collect();
        let inputs = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let vertex = code("vert", program.vertex);
        let fragment = if std::ptr::eq(fragment, program) {
            code("frag", program.fragment)
        } else {
            fragment.fragment.map(fitted)
        };
        let shaders =
            (vertex.as_deref().or(fullscreen::PROGRAM.vertex).unwrap_or_default(), fragment.as_deref());
        // SAFETY: as above, and every input has its attribute.
        unsafe {
            self.device.flagged_graphics_pipeline(
                (program.name, flags),
                layout,
                shaders,
                &constants,
                &state,
                &inputs,
            )
        }
    }
}
