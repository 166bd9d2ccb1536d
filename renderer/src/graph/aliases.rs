//! Descriptor aliasing, for a device that lets a stage have few descriptors.
//!
//! A shader declares the resources of every feature, and those of a feature that is off are given a stand-in. Where
//! they do not all fit, the textures or read-only buffers that are given one resource share one binding.

use lavis_shaders::{MAP_COUNT, Program, Resource, Slot, SlotKind};

use crate::gpu::Device;

/// Later slots keep their own bindings.
const MAX_SLOTS: usize = 64;

/// For each of a program's slots, how far back the slot lies whose binding it takes: 0 for its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(crate) struct Aliases(Option<[u8; MAX_SLOTS]>);

impl Aliases {
    /// None, if the program fits the device as it is.
    pub(super) fn of(device: &Device, program: &Program, arguments: &[Resource]) -> Self {
        let count = |is_kind: fn(SlotKind) -> bool| {
            program.slots.iter().filter(|slot| is_kind(slot.kind)).count() as u32
        };
        let (max_buffers, maps) = (
            device.limits().max_per_stage_descriptor_storage_buffers,
            MAP_COUNT * u32::from(program.has_material),
        );
        if count(|kind| matches!(kind, SlotKind::Texture(_))) + maps <= device.max_sampled_images()
            && count(|kind| matches!(kind, SlotKind::Storage { .. })) <= max_buffers
        {
            return Self(None);
        }
        let given = || program.slots.iter().zip(arguments);
        let mut steps = [0; MAX_SLOTS];
        for (index, (step, (slot, argument))) in steps.iter_mut().zip(given()).enumerate() {
            let can_serve = |(other, its_argument): (&Slot, &Resource)| {
                let is_same = match (argument, its_argument, slot.kind) {
                    (Resource::Image(a), Resource::Image(b), SlotKind::Texture(_)) => a == b,
                    (Resource::Buffer(a), Resource::Buffer(b), SlotKind::Storage { writes: false, .. }) => {
                        a == b
                    }
                    _ => false,
                };
                is_same && other.kind == slot.kind && slot.stages & !other.stages == 0
            };
            *step = given().position(can_serve).map_or(0, |first| (index - first) as u8);
        }
        Self(Some(steps))
    }

    /// The index of the slot whose binding this one takes.
    fn owner(&self, index: usize) -> usize {
        index - self.0.as_ref().and_then(|steps| steps.get(index)).map_or(0, |step| *step as usize)
    }

    /// Of items that go with the slots one for one, those whose slots have bindings of their own.
    pub(super) fn owners<T>(self, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        items.into_iter().enumerate().filter(move |(index, _)| self.owner(*index) == *index).map(|it| it.1)
    }

    /// The set and binding of each slot that takes another's, and then that one's.
    pub(super) fn moves(&self, program: &Program) -> Vec<[[u32; 2]; 2]> {
        let place = |index: usize| [program.slots[index].set, program.slots[index].binding];
        let all = (0..program.slots.len()).map(|index| [place(index), place(self.owner(index))]);
        all.filter(|[from, to]| from != to).collect()
    }
}
