//! The programs of procedural materials. An edit makes a new buffer, so none is written while it is read.

use std::sync::{Arc, Weak};

use ash::vk;
use lavis_shaders::ProceduralProgram;

use crate::{
    Error, Result,
    gpu::{Buffer, Descriptor, Device, MemoryLocation},
    scene::Procedural,
};

pub(super) struct Program {
    /// `None` in the blank one that fills the sets of all other materials.
    source: Option<Procedural>,
    buffer: Buffer,
}

/// A cache of the programs that some material's descriptor set still holds.
#[derive(Default)]
pub(super) struct Programs(Vec<Weak<Program>>);

impl Programs {
    pub fn get(&mut self, device: &Arc<Device>, source: Option<&Procedural>) -> Result<Arc<Program>> {
        self.0.retain(|program| program.strong_count() > 0);
        let mut held = self.0.iter().filter_map(Weak::upgrade);
        if let Some(known) = held.find(|known| known.source.as_ref() == source) {
            return Ok(known);
        }
        let (name, size) = ("procedural program", size_of::<ProceduralProgram>() as u64);
        let mut buffer = Buffer::new(device, name, size, MemoryLocation::CpuToGpu)?;
        if let Some(source) = source {
            let bytes = buffer.mapped().ok_or_else(|| Error::OutOfMemory(name.into()))?;
            bytes.copy_from_slice(bytemuck::bytes_of(&source.program()));
        }
        let program = Arc::new(Program { source: source.cloned(), buffer });
        self.0.push(Arc::downgrade(&program));
        Ok(program)
    }
}

impl Program {
    /// For a material's set.
    pub fn descriptor(&self) -> Descriptor {
        let whole = vk::DescriptorBufferInfo::default().buffer(self.buffer.raw()).range(self.buffer.size());
        Descriptor::buffer(2, vk::DescriptorType::UNIFORM_BUFFER, whole)
    }
}
