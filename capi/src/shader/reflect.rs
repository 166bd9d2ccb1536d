//! A program's interface, from its SPIR-V. For Rust hosts, `lavis-shader-build` does this at build time.

use std::collections::BTreeMap;

use heck::ToSnakeCase;
use lavis::{
    ash::vk,
    shaders::{Program, Shape, Slot, SlotKind},
};
use spirq::{
    ReflectConfig,
    spirv::{self, Decoration, Dim, ExecutionMode, ExecutionModel, Op},
    ty::{AccessType, DescriptorType, Type},
    var::Variable,
};

use crate::{
    arguments::interned,
    result::{Result, invalid},
};

const HEADER_WORDS: usize = 5;
const MATERIAL_SET: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ShaderStage {
    Vertex,
    Fragment,
    Compute,
}

pub struct Reflected {
    pub program: Program,
    /// By id: each specialization constant's name and its value in the shader.
    pub constants: BTreeMap<u32, (String, u32)>,
}

/// Only a material's shaders may read its maps, in set 3.
pub fn reflect(name: &'static str, modules: &[(ShaderStage, &[u8])], is_material: bool) -> Result<Reflected> {
    let program = Program {
        name,
        vertex: None,
        fragment: None,
        compute: None,
        workgroup: [1; 3],
        vertex_inputs: 0,
        constant_ids: 0,
        has_material: false,
        is_bindless: false,
        slots: &[],
    };
    let (mut all, mut slots) = (Reflected { program, constants: BTreeMap::new() }, BTreeMap::new());
    for &(stage, code) in modules {
        // spirq panics on some malformed modules.
        let added =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| all.add(stage, code, &mut slots)));
        let added = added.unwrap_or_else(|_| Err("it is not valid SPIR-V".into()));
        added.map_err(|cause| invalid(format_args!("shader \"{name}\": {cause}")))?;
    }
    if all.program.has_material && !is_material {
        return Err(invalid(format_args!("shader \"{name}\": set 3 is only for materials")));
    }
    all.program.slots = slots.into_values().collect::<Vec<_>>().leak();
    for &(stage, code) in modules {
        *match stage {
            ShaderStage::Vertex => &mut all.program.vertex,
            ShaderStage::Fragment => &mut all.program.fragment,
            ShaderStage::Compute => &mut all.program.compute,
        } = Some(code.to_vec().leak());
    }
    Ok(all)
}

impl Reflected {
    fn add(
        &mut self,
        stage: ShaderStage,
        code: &[u8],
        slots: &mut BTreeMap<(u32, u32), Slot>,
    ) -> Result<(), String> {
        let (model, stages) = match stage {
            ShaderStage::Vertex => (ExecutionModel::Vertex, vk::ShaderStageFlags::VERTEX),
            ShaderStage::Fragment => (ExecutionModel::Fragment, vk::ShaderStageFlags::FRAGMENT),
            ShaderStage::Compute => (ExecutionModel::GLCompute, vk::ShaderStageFlags::COMPUTE),
        };
        let words: Vec<_> = code.as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes)).collect();
        let module =
            Module::parse(&words).filter(|_| code.len().is_multiple_of(4)).ok_or("it is not whole SPIR-V")?;
        self.program.workgroup = module.workgroup().unwrap_or(self.program.workgroup);
        let entries = ReflectConfig::new().spv(module.for_reflection()).ref_all_rscs(true).reflect();
        let entries = entries.map_err(|error| error.to_string())?;
        let entry = entries.iter().find(|entry| entry.name == "main" && entry.exec_model == model);
        for variable in &entry.ok_or_else(|| format!("it has no {model:?} entry point named `main`"))?.vars {
            match variable {
                Variable::Input { location, .. } if stage == ShaderStage::Vertex => {
                    self.program.vertex_inputs |=
                        1u32.checked_shl(location.loc()).ok_or("a location is above 31")?
                }
                Variable::Input { .. } | Variable::Output { .. } => {}
                Variable::SpecConstant { name, spec_id, ty } => {
                    self.program.constant_ids |=
                        1u32.checked_shl(*spec_id).ok_or("a constant_id is above 31")?;
                    if ty.nbyte().is_some_and(|size| size != 4) {
                        return Err(format!("constant {spec_id} does not have 32 bits"));
                    }
                    let name = name.as_deref().unwrap_or_default().to_snake_case();
                    self.constants.insert(*spec_id, (name, module.default_of(*spec_id).unwrap_or(0)));
                }
                Variable::PushConstant { ty, .. } if ty.nbyte().unwrap_or(0) > 128 => {
                    return Err("its push constants end past 128 bytes".into());
                }
                Variable::PushConstant { .. } => {}
                Variable::Descriptor { desc_bind, nbind, .. } if desc_bind.set() == MATERIAL_SET => {
                    self.program.has_material = true;
                    self.program.is_bindless |= *nbind == 0;
                }
                Variable::Descriptor { name, desc_bind, desc_ty, ty, nbind } => {
                    // A block without an instance name goes by the block's name.
                    let block = ty.as_struct().and_then(|block| block.name());
                    let name = name.as_deref().filter(|name| !name.is_empty()).or(block).unwrap_or("unnamed");
                    let (set, binding) = desc_bind.into_inner();
                    let kind = slot_kind(desc_ty, ty).filter(|_| *nbind == 1 && set < MATERIAL_SET).ok_or_else(|| {
                        format!(
                            "`{name}` (set {set}, binding {binding}) must be one texture, sampler, storage image or \
                             buffer in set 0, 1 or 2; declare textures and samplers apart"
                        )
                    })?;
                    let slot = Slot { name: interned(&name.to_snake_case()), set, binding, stages: 0, kind };
                    let slot = slots.entry((set, binding)).or_insert(slot);
                    if slot.kind != kind {
                        return Err(format!(
                            "`{name}` and `{}` share a binding, and differ in type",
                            slot.name
                        ));
                    }
                    slot.stages |= stages.as_raw();
                }
            }
        }
        Ok(())
    }
}

fn slot_kind(descriptor: &DescriptorType, ty: &Type) -> Option<SlotKind> {
    let shape = |dim, is_array| match (dim, is_array) {
        (Dim::Dim2D, false) => Some(Shape::Flat),
        (Dim::Dim2D, true) => Some(Shape::Array),
        (Dim::DimCube, false) => Some(Shape::Cube),
        (Dim::Dim3D, false) => Some(Shape::Volume),
        _ => None,
    };
    let access = |how: &AccessType| (*how != AccessType::WriteOnly, *how != AccessType::ReadOnly);
    Some(match (descriptor, ty) {
        (DescriptorType::Sampler(), _) => SlotKind::Sampler,
        (DescriptorType::UniformBuffer(), _) => SlotKind::Uniform,
        (DescriptorType::StorageBuffer(how), _) => {
            SlotKind::Storage { reads: access(how).0, writes: access(how).1 }
        }
        (DescriptorType::SampledImage(), Type::SampledImage(image)) if !image.is_multisampled => {
            SlotKind::Texture(shape(image.dim, image.is_array)?)
        }
        (DescriptorType::StorageImage(how), Type::StorageImage(image)) if !image.is_multisampled => {
            let (reads, writes) = access(how);
            SlotKind::Image { shape: shape(image.dim, image.is_array)?, reads, writes }
        }
        _ => return None,
    })
}

/// Raw SPIR-V, for what spirq does not tell: the workgroup size, and the defaults of specialization constants.
struct Module<'w> {
    header: &'w [u32],
    instructions: Vec<(Option<Op>, &'w [u32])>,
}

impl<'w> Module<'w> {
    fn parse(mut words: &'w [u32]) -> Option<Self> {
        let header = words.split_off(..HEADER_WORDS).filter(|header| header[0] == spirv::MAGIC_NUMBER)?;
        let mut instructions = Vec::new();
        while let Some(&first) = words.first() {
            let instruction = words.split_off(..(first >> 16) as usize).filter(|it| !it.is_empty())?;
            instructions.push((Op::from_u32(first & 0xffff), instruction));
        }
        (instructions.last()?.0 == Some(Op::FunctionEnd)).then_some(Self { header, instructions })
    }

    /// Without expressions of specialization constants, or workgroup sizes by id, some of which spirq fails on.
    fn for_reflection(&self) -> Vec<u32> {
        let is_dropped =
            |op| matches!(op, Some(Op::SpecConstantOp | Op::SpecConstantComposite | Op::ExecutionModeId));
        let kept = self.instructions.iter().filter(|(op, _)| !is_dropped(*op)).flat_map(|(_, words)| *words);
        self.header.iter().chain(kept).copied().collect()
    }

    fn value_of(&self, id: u32) -> Option<u32> {
        self.instructions.iter().find_map(|instruction| match *instruction {
            (Some(Op::Constant | Op::SpecConstant), &[_, _, result, value]) if result == id => Some(value),
            (Some(Op::SpecConstantTrue), &[_, _, result]) if result == id => Some(1),
            _ => None,
        })
    }

    fn default_of(&self, constant_id: u32) -> Option<u32> {
        self.instructions.iter().find_map(|instruction| match *instruction {
            (Some(Op::Decorate), &[_, id, kind, value])
                if [kind, value] == [Decoration::SpecId as u32, constant_id] =>
            {
                self.value_of(id)
            }
            _ => None,
        })
    }

    fn workgroup(&self) -> Option<[u32; 3]> {
        let size = self.instructions.iter().find_map(|instruction| match *instruction {
            (Some(Op::ExecutionMode), &[_, _, mode, x, y, z]) if mode == ExecutionMode::LocalSize as u32 => {
                Some([x, y, z])
            }
            (Some(Op::ExecutionModeId), &[_, _, mode, x, y, z])
                if mode == ExecutionMode::LocalSizeId as u32 =>
            {
                Some([self.value_of(x)?, self.value_of(y)?, self.value_of(z)?])
            }
            _ => None,
        });
        size.map(|size| size.map(|side| side.max(1)))
    }
}
