//! Layouts and pipelines, built when a pass first needs them.

use std::{collections::hash_map::Entry, sync::Arc};

use ash::vk;
use lavis_shaders::{Program, SlotKind, fullscreen};
use rustc_hash::FxHashMap;

use crate::{
    Error, Result,
    gpu::{Device, Owned, RasterState, Retired, VertexLayout},
    profile,
};

pub(super) struct Layout {
    pub pipeline: Owned<vk::PipelineLayout>,
    /// Sets 0 to 2.
    pub sets: Vec<Owned<vk::DescriptorSetLayout>>,
}

/// A program and a vertex layout go by their addresses.
type Key = ([usize; 2], [u32; 24], RasterState, usize);

pub(super) struct Pipelines {
    device: Arc<Device>,
    pub material_layout: Option<vk::DescriptorSetLayout>,
    layouts: FxHashMap<usize, Layout>,
    pipelines: FxHashMap<Key, Owned<vk::Pipeline>>,
    /// SPIR-V to use instead of what was built in, by the shader's file name.
    replaced: FxHashMap<String, Vec<u8>>,
}

impl Pipelines {
    pub fn new(device: &Arc<Device>) -> Self {
        Self {
            device: device.clone(),
            material_layout: None,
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
            unsafe { self.device.set_layout(program.name, &bindings) }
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
            handles.push(self.material_layout.ok_or_else(no_materials)?);
        }
        // SAFETY: there are at most four layouts, all this device's.
        let pipeline = unsafe { self.device.pipeline_layout(program.name, &handles) }?;
        Ok(vacant.insert(Layout { pipeline, sets }))
    }

    /// `state` and `vertices` matter only to a program that draws, as does `fragment`, which replaces that stage.
    pub fn pipeline(
        &mut self,
        program: &'static Program,
        constants: &[u32; 24],
        state: RasterState,
        vertices: Option<&'static VertexLayout>,
        fragment: Option<&'static Program>,
    ) -> Result<vk::Pipeline> {
        let fragment = fragment.unwrap_or(program);
        let constant_ids = program.constant_ids | fragment.constant_ids;
        // Constants that the program does not read must not make a new pipeline.
        let constants = std::array::from_fn(|id| if constant_ids & 1 << id == 0 { 0 } else { constants[id] });
        let key = ([program, fragment].map(address), constants, state, vertices.map_or(0, address));
        if let Some(known) = self.pipelines.get(&key) {
            return Ok(**known);
        }
        let _zone = profile::zone("build pipeline");
        let layout = *self.layout(program)?.pipeline;
        let code = |ending, own: Option<&'static [u8]>| {
            own.map(|own| self.replaced.get(&format!("{}.{ending}", program.name)).map_or(own, Vec::as_slice))
        };
        let made = match code("comp", program.compute) {
            // SAFETY: the shader was compiled at build time, and the layout was read from it.
            Some(spirv) => unsafe { self.device.compute_pipeline(program.name, layout, spirv, &constants) },
            None => {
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
                let bindings: Vec<_> = bindings
                    .iter()
                    .filter(|buffer| attributes.iter().any(|input| input.binding == buffer.binding))
                    .copied()
                    .collect();
                let inputs = vk::PipelineVertexInputStateCreateInfo::default()
                    .vertex_binding_descriptions(&bindings)
                    .vertex_attribute_descriptions(&attributes);
                let shaders = (
                    code("vert", program.vertex).or(fullscreen::PROGRAM.vertex).unwrap_or_default(),
                    if std::ptr::eq(fragment, program) {
                        code("frag", program.fragment)
                    } else {
                        fragment.fragment
                    },
                );
                // SAFETY: as above, and every input has its attribute.
                unsafe {
                    self.device.graphics_pipeline(program.name, layout, shaders, &constants, &state, &inputs)
                }
            }
        }?;
        Ok(**self.pipelines.entry(key).or_insert(made))
    }
}

fn address<T>(value: &'static T) -> usize {
    std::ptr::from_ref(value).addr()
}

pub(super) fn descriptor_type(kind: SlotKind) -> vk::DescriptorType {
    match kind {
        SlotKind::Sampler => vk::DescriptorType::SAMPLER,
        SlotKind::Texture(_) => vk::DescriptorType::SAMPLED_IMAGE,
        SlotKind::Image { .. } => vk::DescriptorType::STORAGE_IMAGE,
        SlotKind::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
        SlotKind::Storage { .. } => vk::DescriptorType::STORAGE_BUFFER,
    }
}
