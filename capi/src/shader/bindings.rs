//! Fills a shader's descriptors and constants, from what the engine gives and from the view.

use std::ffi::c_void;

use lavis::{
    StageInputs,
    shaders::{Arguments, Bind, GBuffer, Program, Resource, Sampler, Slot, SlotKind},
};
use lavis_shaders::Member;

use super::SHADERS;
use crate::{arguments::*, frame::Resources, handles::*, result::*, vulkan::*};

const FIRST_SAMPLER_BINDING: u32 = 28;
/// As `lib/samplers.glsl` has them in set 2, from that binding on.
const SAMPLERS: [(&str, Sampler); 4] = [
    ("nearest_clamp", Sampler::NearestClamp),
    ("linear_clamp", Sampler::LinearClamp),
    ("linear_repeat", Sampler::LinearRepeat),
    ("shadow_compare", Sampler::ShadowCompare),
];
/// Lavis's includes have the constant ids from here up.
const FIRST_LAVIS_CONSTANT: u32 = 8;
/// From here up they are Lavis's even without the includes.
const FIRST_RESERVED_CONSTANT: u32 = 20;

/// What one of the engine's own descriptors points to. Its barriers follow from how the shader declares it.
#[repr(C)]
pub struct LavisDescriptor {
    /// Set 2 is always the engine's. So is set 0, in a shader that includes no more than `lib/view.glsl`.
    pub set: u32,
    /// In set 2, up to 27.
    pub binding: u32,
    /// For a texture or a storage image.
    pub image: LavisGraphImage,
    /// For a uniform or storage buffer.
    pub buffer: LavisGraphBuffer,
}

/// The value of a specialization constant.
#[repr(C)]
pub struct LavisConstant {
    /// Up to 7; or up to 19, in a shader that includes no more than `lib/view.glsl`.
    pub id: u32,
    /// Its 32 bits.
    pub value: u32,
}

/// A shader, and all that it is given. Samplers are Lavis's: those of `lib/samplers.glsl`, at bindings 28 to 31 of
/// set 2.
#[repr(C)]
pub struct LavisShaderBindings {
    /// The size of this struct.
    pub struct_size: u32,
    /// The shader.
    pub shader: LavisShader,
    /// Binds what Lavis's includes read. Optional, for a shader that has none.
    pub inputs: LavisViewInputs,
    /// How many descriptors.
    pub descriptor_count: u32,
    /// The engine's own. Those that the shader lacks are ignored.
    pub descriptors: *const LavisDescriptor,
    /// How many constants.
    pub constant_count: u32,
    /// The others keep the values that the shader gives them.
    pub constants: *const LavisConstant,
    /// In bytes, up to 128. The rest are 0.
    pub push_constant_size: u32,
    /// For every stage.
    pub push_constants: *const c_void,
}
growable!(LavisShaderBindings..push_constants);

pub(crate) struct Bound {
    pub program: &'static Program,
    resources: Vec<Resource>,
    constants: [u32; 32],
    pushed: [u8; 128],
}

impl Bound {
    pub unsafe fn new(given: &LavisShaderBindings, frame: &Resources) -> Result<Self> {
        let (shader, inputs) = (*SHADERS.get(given.shader)?, frame.inputs.optional(given.inputs)?);
        let (mut constants, mut pushed) = ([0; 32], [0; 128]);
        require(given.push_constant_size as usize <= pushed.len(), "`pushConstantSize` is above 128")?;
        let push_constants = bytes(given.push_constants, given.push_constant_size, "pushConstants")?;
        pushed[..push_constants.len()].copy_from_slice(push_constants);

        let own = slice(given.constants, given.constant_count, "constants")?;
        require(own.iter().all(|it| it.id < FIRST_RESERVED_CONSTANT), "a constant's id is above 19")?;
        for (&id, (name, default)) in &shader.constants {
            let of_view = match inputs.as_ref().and_then(|inputs| member(inputs, name)) {
                Some(Member::Constant(value)) if id >= FIRST_LAVIS_CONSTANT => Some(value),
                _ => None,
            };
            let given = own.iter().find(|it| it.id == id).map(|it| it.value);
            // Lavis's own come first, since a wrong one would read what is not bound.
            constants[id as usize] = of_view.or(given).unwrap_or(*default);
        }

        let descriptors = slice(given.descriptors, given.descriptor_count, "descriptors")?;
        let fill = |slot: &Slot| {
            let own = descriptors.iter().find(|it| (it.set, it.binding) == (slot.set, slot.binding));
            let found = match (slot.kind, own) {
                (SlotKind::Sampler, _) => sampler(slot).map(Resource::Sampler),
                (SlotKind::Texture(_), Some(own)) => {
                    Some(Resource::Image(frame.image_as(own.image, VkImageUsageFlags::SAMPLED)?))
                }
                (SlotKind::Image { .. }, Some(own)) => {
                    Some(Resource::Image(frame.image_as(own.image, VkImageUsageFlags::STORAGE)?))
                }
                (SlotKind::Uniform, Some(own)) => {
                    Some(Resource::Buffer(frame.buffer_as(own.buffer, VkBufferUsageFlags::UNIFORM_BUFFER)?))
                }
                (_, Some(own)) => {
                    Some(Resource::Buffer(frame.buffer_as(own.buffer, VkBufferUsageFlags::STORAGE_BUFFER)?))
                }
                (_, None) => inputs.as_ref().and_then(|inputs| of_view(inputs, slot)),
            };
            found.ok_or_else(|| {
                let (Slot { name, set, binding, .. }, shader) = (slot, shader.program.name);
                invalid(format_args!(
                    "shader \"{shader}\": nothing is bound to `{name}` (set {set}, binding {binding})"
                ))
            })
        };
        let resources = shader.program.slots.iter().map(fill).collect::<Result<_>>()?;
        Ok(Self { program: &shader.program, resources, constants, pushed })
    }

    pub fn reads(&self, gbuffer: GBuffer) -> bool {
        let images = [gbuffer.depth, gbuffer.surfaces];
        self.resources.iter().any(|it| matches!(it, Resource::Image(image) if images.contains(image)))
    }

    pub fn swap(&mut self, old: GBuffer, new: GBuffer) {
        for resource in &mut self.resources {
            match resource {
                Resource::Image(image) if *image == old.depth => *image = new.depth,
                Resource::Image(image) if *image == old.surfaces => *image = new.surfaces,
                _ => {}
            }
        }
    }
}

impl Bind for Bound {
    fn bind(&self, arguments: &mut Arguments) -> &'static Program {
        arguments.resources.extend(&self.resources);
        (arguments.constants, arguments.pushed) = (self.constants, self.pushed);
        self.program
    }
}

/// By its name, or by its binding if the SPIR-V has lost its names.
fn sampler(slot: &Slot) -> Option<Sampler> {
    let by_binding =
        || SAMPLERS.get(slot.binding.checked_sub(FIRST_SAMPLER_BINDING)? as usize).filter(|_| slot.set == 2);
    SAMPLERS.iter().find(|known| known.0 == slot.name).or_else(by_binding).map(|known| known.1)
}

fn of_view(inputs: &StageInputs, slot: &Slot) -> Option<Resource> {
    let found = match (slot.set, slot.binding) {
        (1, 0) => Some(Resource::Buffer(inputs.view)),
        (2, _) => None,
        _ => member(inputs, slot.name)
            .and_then(|it| if let Member::Resource(it) = it { Some(it) } else { None }),
    };
    // One of the engine's own descriptors may happen to have the name or the place of one of Lavis's.
    let takes_image = matches!(slot.kind, SlotKind::Texture(_) | SlotKind::Image { .. });
    found.filter(|it| matches!(it, Resource::Image(_)) == takes_image)
}

/// What Lavis's GLSL means by a name: a field of a stage input, with or without that input's name before it.
fn member(inputs: &StageInputs, name: &str) -> Option<Member> {
    let (light, after) = (&inputs.illumination, |input| name.strip_prefix(input).unwrap_or(name));
    (inputs.gbuffer.member(after("gbuffer_")))
        .or_else(|| inputs.scene.member(after("scene_")))
        .or_else(|| inputs.velocity.member(after("velocity_")))
        .or_else(|| light.lights.member(after("lights_")))
        .or_else(|| light.shadows.member(after("shadows_")))
        .or_else(|| light.ibl.member(after("ibl_")))
        .or_else(|| light.indirect.member(after("indirect_")))
        .or_else(|| light.models.member(after("models_")))
}
