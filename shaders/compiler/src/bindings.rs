//! A program's interface as a Rust struct that cannot be left incomplete.

use std::collections::BTreeMap;

use heck::{ToSnakeCase, ToUpperCamelCase};
use spirq::{
    ReflectConfig,
    spirv::Dim,
    ty::{AccessType, DescriptorType, Type},
    var::Variable,
};

use crate::{
    compile::{Module, Stage},
    layouts::Layouts,
    spirv,
};

/// These belong to each draw, as do push constants named `draw_*`.
const MATERIAL_SET: u32 = 3;
const MATERIAL_CONSTANTS: std::ops::Range<u32> = 20..24;

/// Field names and their types.
type Fields = BTreeMap<String, String>;

#[derive(Default)]
struct Interface {
    fields: Fields,
    /// By set and binding.
    slots: BTreeMap<(u32, u32), Slot>,
    /// Statements that hand over constants.
    constants: BTreeMap<String, String>,
    vertex_inputs: u32,
    constant_ids: u32,
    has_material: bool,
    is_bindless: bool,
    /// By the name of a resource or constant, the stage input that holds it: a field's name and its type.
    inputs: BTreeMap<String, (String, String)>,
}

struct Slot {
    name: String,
    kind: String,
    resource: String,
    stages: u32,
}

pub struct Generator {
    root: &'static str,
    layouts: Layouts,
    modules: String,
}

impl Generator {
    pub fn new(root: &'static str) -> Self {
        Self { root, layouts: Layouts::new(root), modules: String::new() }
    }

    pub fn finish(self) -> String {
        self.layouts.code() + &self.modules
    }

    /// The second list of modules is used only if the program traces rays.
    pub fn add(&mut self, name: &str, [modules, with_ray_query]: &[Vec<Module>; 2]) -> Result<(), String> {
        let (root, mut interface) = (self.root, self.reflect(modules)?);
        // A host's fields follow from its includes, and not from what their private code reads in this release.
        if root != "crate" {
            for member in interface.inputs.clone().into_keys() {
                self.add_field(&mut interface, &member, String::new())?;
            }
        }
        let mut statements = String::new();
        if modules.iter().any(Module::traces_rays) {
            let other = self.reflect(with_ray_query)?;
            let program = self.describe(&format!("{name}_ray_query"), with_ray_query, &other);
            statements = format!(
                "    if self.rays.uses_ray_query {{\n    static WITH_RAY_QUERY: {root}::Program = {program};\n{}    \
                 return &WITH_RAY_QUERY;\n    }}\n",
                self.statements(&other)
            );
            self.add_field(&mut interface, "ray_instances", String::new())?;
            interface.fields.extend(other.fields);
        }
        statements += &self.statements(&interface);
        let (program, fields) = (self.describe(name, modules, &interface), declare(&interface.fields));
        self.modules += &format!(
            "#[doc = \"The shader `{name}`.\"]\n#[allow(unused, clippy::all)]\npub mod {name} {{\nuse super::*;\nuse {root}::Shape;\n\
             #[doc = \"Its code and interface.\"]\npub static PROGRAM: {root}::Program = {program};\n\
             #[doc = \"All that it must be given.\"]\n#[derive(Clone, Copy, Debug)]\npub struct Bindings {{\n{fields}}}\n\
             impl {root}::Bind for Bindings {{\n  fn bind(&self, arguments: &mut {root}::Arguments) -> &'static {root}::Program {{\n\
             {statements}    &PROGRAM\n  }}\n}}\n}}\n"
        );
        Ok(())
    }

    /// The code that hands over a program's constants and resources.
    fn statements(&self, interface: &Interface) -> String {
        let push = |slot: &Slot| {
            format!("    arguments.resources.push({}::Resource::{});\n", self.root, slot.resource)
        };
        interface.constants.values().cloned().chain(interface.slots.values().map(push)).collect()
    }

    /// An expression of type `Program`, with no bindings and no structs, for a crate outside Lavis.
    pub fn program(name: &str, modules: &[Module]) -> Result<String, String> {
        let mut scratch = Self::new("::lavis::shaders");
        let interface = scratch.reflect(modules)?;
        Ok(scratch.describe(name, modules, &interface))
    }

    fn reflect(&mut self, modules: &[Module]) -> Result<Interface, String> {
        let inputs = modules.iter().flat_map(|module| stage_inputs(&module.source)).collect();
        let mut interface = Interface { inputs, ..Interface::default() };
        for module in modules {
            let entries =
                ReflectConfig::new().spv(spirv::for_reflection(&module.words)).ref_all_rscs(true).reflect();
            for variable in entries.map_err(|error| error.to_string())?.iter().flat_map(|entry| &entry.vars) {
                self.add_variable(&mut interface, module.stage, variable)?;
            }
        }
        Ok(interface)
    }

    fn describe(&self, name: &str, modules: &[Module], interface: &Interface) -> String {
        let root = self.root;
        let code = |stage| match modules.iter().find(|module| module.stage == stage) {
            Some(module) => format!("Some(include_bytes!({:?}))", module.file_name),
            None => "None".into(),
        };
        let (vertex, fragment, compute) = (code(Stage::Vertex), code(Stage::Fragment), code(Stage::Compute));
        let workgroup =
            modules.iter().find_map(|module| spirv::workgroup_size(&module.words)).unwrap_or([1; 3]);
        let Interface { slots, vertex_inputs, constant_ids, has_material, is_bindless, .. } = interface;
        let mut slot_list = String::new();
        for ((set, binding), Slot { name, kind, stages, .. }) in slots {
            slot_list += &format!(
                "\n    {root}::Slot {{ name: {name:?}, set: {set}, binding: {binding}, stages: {stages}, \
                 kind: {root}::SlotKind::{kind} }},"
            );
        }
        format!(
            "{root}::Program {{ name: {name:?}, vertex: {vertex}, fragment: {fragment}, compute: {compute}, \
             workgroup: {workgroup:?}, vertex_inputs: {vertex_inputs}, constant_ids: {constant_ids}, \
             has_material: {has_material}, is_bindless: {is_bindless}, slots: &[{slot_list}\n] }}"
        )
    }

    fn add_variable(
        &mut self,
        interface: &mut Interface,
        stage: Stage,
        variable: &Variable,
    ) -> Result<(), String> {
        match variable {
            Variable::Input { location, .. } if stage == Stage::Vertex => {
                interface.vertex_inputs |= 1 << location.loc()
            }
            Variable::Input { .. } | Variable::Output { .. } => {}
            Variable::SpecConstant { name, spec_id, ty } => {
                let is_lavis =
                    interface.inputs.contains_key(&name.as_deref().unwrap_or_default().to_snake_case());
                if *spec_id >= MATERIAL_CONSTANTS.end && !is_lavis {
                    return Err(format!("constant_id {spec_id} is too high; a pass has 0 to 7"));
                }
                interface.constant_ids |= 1 << spec_id;
                if !MATERIAL_CONSTANTS.contains(spec_id) {
                    let name = name.as_deref().unwrap_or_default().to_snake_case();
                    let ty = self.layouts.of(ty)?.path;
                    let convert = if ty == "f32" { ".to_bits()" } else { " as u32" };
                    let value = self.add_field(interface, &name, ty)?;
                    interface
                        .constants
                        .insert(name, format!("    arguments.constants[{spec_id}] = {value}{convert};\n"));
                }
            }
            Variable::PushConstant { ty, .. } => {
                for member in ty.as_struct().iter().flat_map(|block| &block.members) {
                    let (name, offset) =
                        (member.name.clone().unwrap_or_default(), member.offset.unwrap_or(0));
                    if offset + member.ty.nbyte().unwrap_or(0) > 128 {
                        return Err(format!("push constant `{name}` ends past 128 bytes"));
                    }
                    if !name.starts_with("draw_") {
                        let ty = self.layouts.of(&member.ty)?.path;
                        let value = self.add_field(interface, &name, ty)?;
                        interface
                            .constants
                            .insert(name, format!("    arguments.push({offset}, &{value});\n"));
                    }
                }
            }
            Variable::Descriptor { desc_bind, ty, nbind, .. } if desc_bind.set() == MATERIAL_SET => {
                interface.has_material = true;
                interface.is_bindless |= *nbind == 0;
                if ty.as_struct().is_some() && self.root == "crate" {
                    self.layouts.define_block(ty)?;
                }
            }
            Variable::Descriptor { name, desc_bind, desc_ty, ty, nbind } => {
                // A block without an instance name goes by the block's name.
                let block = ty.as_struct().and_then(|block| block.name());
                let name = name
                    .as_deref()
                    .filter(|name| !name.is_empty())
                    .or(block)
                    .unwrap_or_default()
                    .to_snake_case();
                if *nbind != 1 || desc_bind.set() > MATERIAL_SET {
                    return Err(format!("`{name}` must be one descriptor, in set 0, 1 or 2"));
                }
                let (kind, handle) = slot_kind(desc_ty, ty).ok_or_else(|| {
                    format!(
                        "`{name}` must be a texture, a sampler, an image or a buffer; bind samplers apart"
                    )
                })?;
                // Another crate has no use for the layouts of Lavis's inputs, whose names might clash with its own.
                if ty.as_struct().is_some() && (self.root == "crate" || !interface.inputs.contains_key(&name))
                {
                    self.layouts.define_block(ty)?;
                }
                let value = match handle {
                    "Sampler" => format!("{}::Sampler::{}", self.root, name.to_upper_camel_case()),
                    _ => self.add_field(interface, &name, format!("{}::{handle}", self.root))?,
                };
                let slot =
                    Slot { name: name.clone(), kind, resource: format!("{handle}({value})"), stages: 0 };
                let slot = interface.slots.entry(desc_bind.into_inner()).or_insert(slot);
                if slot.name != name {
                    return Err(format!("`{name}` and `{}` share {desc_bind}", slot.name));
                }
                slot.stages |= stage.bit();
            }
        }
        Ok(())
    }

    /// Returns the expression that reads the field.
    fn add_field(&self, interface: &mut Interface, name: &str, ty: String) -> Result<String, String> {
        let (field, ty, value) = match interface.inputs.get(name) {
            Some((field, ty)) => {
                let member = name.strip_prefix(&format!("{field}_")).unwrap_or(name);
                (field.as_str(), format!("{}::{ty}", self.root), format!("self.{field}.{member}"))
            }
            None => (name, ty, format!("self.r#{name}")),
        };
        if *interface.fields.entry(field.into()).or_insert_with(|| ty.clone()) != ty {
            return Err(format!("two things are named `{field}`"));
        }
        Ok(value)
    }
}

/// Reads each `#pragma lavis_input(FIELD: TYPE = MEMBER, ...)`, by which one of Lavis's includes says that those
/// resources and constants all come from one value. That keeps the include's bindings out of its users' code.
fn stage_inputs(source: &str) -> Vec<(String, (String, String))> {
    let mut inputs = Vec::new();
    for line in source.lines().filter_map(|line| line.trim().strip_prefix("#pragma lavis_input")) {
        let words: Vec<_> =
            line.split(['(', ':', '=', ',', ')', ' ']).filter(|word| !word.is_empty()).collect();
        if let [field, ty, members @ ..] = &words[..] {
            inputs.extend(
                members.iter().map(|member| (member.to_string(), (field.to_string(), ty.to_string()))),
            );
        }
    }
    inputs
}

fn declare(fields: &Fields) -> String {
    fields
        .iter()
        .map(|(name, ty)| format!("    #[doc = \"GLSL's `{name}`.\"] pub r#{name}: {ty},\n"))
        .collect()
}

/// The variant of `SlotKind`, and of `Resource`.
fn slot_kind(descriptor: &DescriptorType, ty: &Type) -> Option<(String, &'static str)> {
    let shape = |dim, is_array| match (dim, is_array) {
        (Dim::Dim2D, false) => Some("Flat"),
        (Dim::Dim2D, true) => Some("Array"),
        (Dim::DimCube, false) => Some("Cube"),
        (Dim::Dim3D, false) => Some("Volume"),
        _ => None,
    };
    let access = |access: &AccessType| {
        format!("reads: {}, writes: {}", *access != AccessType::WriteOnly, *access != AccessType::ReadOnly)
    };
    Some(match (descriptor, ty) {
        (DescriptorType::Sampler(), _) => ("Sampler".into(), "Sampler"),
        (DescriptorType::AccelStruct(), _) => ("AccelerationStructure".into(), "Buffer"),
        (DescriptorType::UniformBuffer(), _) => ("Uniform".into(), "Buffer"),
        (DescriptorType::StorageBuffer(how), _) => (format!("Storage {{ {} }}", access(how)), "Buffer"),
        (DescriptorType::SampledImage(), Type::SampledImage(image)) => {
            (format!("Texture(Shape::{})", shape(image.dim, image.is_array)?), "Image")
        }
        (DescriptorType::StorageImage(how), Type::StorageImage(image)) => (
            format!("Image {{ shape: Shape::{}, {} }}", shape(image.dim, image.is_array)?, access(how)),
            "Image",
        ),
        _ => return None,
    })
}
