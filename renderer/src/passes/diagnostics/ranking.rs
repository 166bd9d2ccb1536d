//! Sums what was counted for each instance by its mesh and by its material.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::{
    profile::{DrawCost, FrameReport},
    scene::Scene,
};

/// The scene as the frame drew it, which may have changed by the time that the counts come back.
pub(super) struct Owners {
    /// By an instance's slot, those of its mesh and its material.
    slots: Vec<[u32; 2]>,
    names: [FxHashMap<u32, String>; 2],
}

impl Owners {
    pub fn of(scene: &Scene) -> Self {
        let owners =
            |slot| scene.instances.at(slot).map_or([0; 2], |(_, it)| [it.mesh.slot(), it.material.slot()]);
        let named = |slot: u32, kind, name: &str| {
            (slot, if name.is_empty() { format!("{kind} {slot}") } else { name.into() })
        };
        let meshes =
            scene.meshes.iter().map(|(id, it)| named(id.slot(), "mesh", it.name().unwrap_or_default()));
        let materials = scene.materials.iter().map(|(id, it)| named(id.slot(), "material", &it.name));
        Self {
            slots: (0..scene.instances.slot_count()).map(owners).collect(),
            names: [meshes.collect(), materials.collect()],
        }
    }

    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    /// Adds each instance's count to one field of its owners' costs, and ranks them again.
    pub fn add(&self, report: &mut FrameReport, counts: &[u32], field: fn(&mut DrawCost) -> &mut u64) {
        for (kind, ranked) in [&mut report.meshes, &mut report.materials].into_iter().enumerate() {
            let mut costs: FxHashMap<_, _> = ranked.drain(..).map(|cost| (cost.slot, cost)).collect();
            for (owners, count) in self.slots.iter().zip(counts).filter(|(_, count)| **count > 0) {
                let slot = owners[kind];
                let new = || DrawCost {
                    slot,
                    name: self.names[kind].get(&slot).cloned().unwrap_or_default(),
                    ..DrawCost::default()
                };
                *field(costs.entry(slot).or_insert_with(new)) += u64::from(*count);
            }
            ranked.extend(costs.into_values());
            ranked.sort_by_key(|cost| (Reverse(cost.weight()), cost.slot));
        }
    }
}
