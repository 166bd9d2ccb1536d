//! Layouts and pipelines, built when a pass first needs them.

use std::{collections::hash_map::Entry, sync::Arc};

use ash::vk;
use lavis_shaders::{Program, SlotKind, fullscreen};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::pipeline_key::{Key, Recipe, address};
use crate::{
    Error, Result,
    gpu::{Device, Owned, Retired, VertexLayout},
    graph::declared::{Declared, Work},
    profile,
};

pub(super) struct Layout {
    pub pipeline: Owned<vk::PipelineLayout>,
    /// Sets 0 to 2.
    pub sets: Vec<Owned<vk::DescriptorSetLayout>>,
}

pub(super) struct Pipelines {
    device: Arc<Device>,
    /// Of set 3: one material's, and the bindless one.
    pub material_layouts: [Option<vk::DescriptorSetLayout>; 2],
    layouts: FxHashMap<usize, Layout>,
    pipelines: FxHashMap<Key, Owned<vk::Pipeline>>,
    /// SPIR-V to use instead of what was built in, by the shader's file name.
    replaced: FxHashMap<String, Vec<u8>>,
}

impl Pipelines {
    pub fn new(device: &Arc<Device>) -> Self {
        Self {
            device: device.clone(),
            material_layouts: [None; 2],
            layouts: Default::default(),
            pipelines: Default::default(),
            replaced: Default::default(),
        }
    }

    pub fn replace(&mut self, file: &str, spirv: Vec<u8>, retired: &mut Retired) {
        self.replaced.insert(file.into(), spirv);
        retired.push(std::mem::take(&mut self.pipelines));
    }

    pub fn layout(&mut self, program: &'static Program) -> Result<&Layout> {
        let vacant = match self.layouts.entry(address(program)) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(vacant) => vacant,
        };
        let set_layout = |set| {
            let slots = program.slots.iter().filter(|slot| slot.set == set);
            let bindings: Vec<_> = slots
                .map(|slot| {
                    vk::DescriptorSetLayoutBinding::default()
                        .binding(slot.binding)
                        .descriptor_type(descriptor_type(slot.kind))
                        .descriptor_count(1)
                        .stage_flags(vk::ShaderStageFlags::from_raw(slot.stages))
                })
                .collect();
            // SAFETY: the bindings were read from compiled shaders.
            unsafe { self.device.descriptor_set_layout(program.name, &bindings) }
        };
        let sets = (0..3).map(set_layout).collect::<Result<Vec<_>>>()?;
        let mut handles: Vec<_> = sets.iter().map(|set| **set).collect();
        if program.has_material {
            let no_materials = || {
                Error::Misuse(format!(
                    "shader \"{}\" uses set 3, which only a renderer's materials fill",
                    program.name
                ))
            };
            handles.push(self.material_layouts[usize::from(program.is_bindless)].ok_or_else(no_materials)?);
        }
        // SAFETY: there are at most four layouts, all this device's.
        let pipeline = unsafe { self.device.pipeline_layout(program.name, &handles) }?;
        Ok(vacant.insert(Layout { pipeline, sets }))
    }

    /// Builds the pipelines that these passes are known to need and that are new, side by side.
    /// One that fails is left for its pass to report.
    pub fn build_for(&mut self, declared: &Declared, passes: impl Iterator<Item = usize>) {
        let mut new = FxHashMap::default();
        for pass in passes.map(|index| &declared.passes[index]) {
            let Some(shader) = &pass.shader else { continue };
            let mut note = |recipe: Recipe| {
                if !self.pipelines.contains_key(&recipe.key()) {
                    new.extend(
                        self.layout(recipe.program).map(|layout| (recipe.key(), (recipe, *layout.pipeline))),
                    );
                }
            };
            match &pass.work {
                Work::Raster(targets) => declared.variants[targets.variants.clone()]
                    .iter()
                    .flat_map(|variant| Recipe::to_draw(shader, targets, variant))
                    .for_each(note),
                _ => note(Recipe::to_compute(shader)),
            }
        }
        if new.len() > 1 {
            let build = |(key, (recipe, layout))| Some((key, self.build(recipe, layout).ok()?));
            let built: Vec<_> = new.into_par_iter().filter_map(build).collect();
            self.pipelines.extend(built);
        }
    }

    pub fn pipeline(&mut self, recipe: Recipe) -> Result<vk::Pipeline> {
        let key = recipe.key();
        if let Some(known) = self.pipelines.get(&key) {
            return Ok(**known);
        }
        let layout = *self.layout(recipe.program)?.pipeline;
        let built = self.build(recipe, layout)?;
        Ok(**self.pipelines.entry(key).or_insert(built))
    }

    fn build(&self, recipe: Recipe, layout: vk::PipelineLayout) -> Result<Owned<vk::Pipeline>> {
        let _zone = profile::zone("build pipeline");
        let (Recipe { program, fragment, state, vertices, .. }, (_, constants, ..)) = (recipe, recipe.key());
        let code = |ending, own: Option<&'static [u8]>| {
            own.map(|own| self.replaced.get(&format!("{}.{ending}", program.name)).map_or(own, Vec::as_slice))
        };
        if let Some(spirv) = code("comp", program.compute) {
            // SAFETY: the shader was compiled at build time, and the layout was read from it.
            return unsafe { self.device.compute_pipeline(program.name, layout, spirv, &constants) };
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
        let shaders = (
            code("vert", program.vertex).or(fullscreen::PROGRAM.vertex).unwrap_or_default(),
            if std::ptr::eq(fragment, program) { code("frag", program.fragment) } else { fragment.fragment },
        );
        // SAFETY: as above, and every input has its attribute.
        unsafe { self.device.graphics_pipeline(program.name, layout, shaders, &constants, &state, &inputs) }
    }
}

pub(super) fn descriptor_type(kind: SlotKind) -> vk::DescriptorType {
    match kind {
        SlotKind::Sampler => vk::DescriptorType::SAMPLER,
        SlotKind::Texture(_) => vk::DescriptorType::SAMPLED_IMAGE,
        SlotKind::Image { .. } => vk::DescriptorType::STORAGE_IMAGE,
        SlotKind::AccelerationStructure => vk::DescriptorType::ACCELERATION_STRUCTURE_KHR,
        SlotKind::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
        SlotKind::Storage { .. } => vk::DescriptorType::STORAGE_BUFFER,
    }
}
