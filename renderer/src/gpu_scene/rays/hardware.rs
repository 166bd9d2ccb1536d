//! The back end for `VK_KHR_ray_query`: the driver's own acceleration structures.

use std::{collections::BTreeSet, sync::Arc};

use ash::vk::GeometryInstanceFlagsKHR as Flags;
use lavis_shaders as shaders;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    table::Table,
    traced::{BlasKey, Changes, Traced, TracedInstances},
};
use crate::{
    Result,
    gpu::{AccelerationStructure, Contents},
    gpu_scene::{buffers::SceneBuffers, instances::rows_of},
    graph::{BlasBuild, Buffer, Graph},
};

/// A `VkAccelerationStructureInstanceKHR`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct InstanceRow {
    transform: [glam::Vec4; 3],
    index_and_mask: u32,
    flags: u32,
    blas: u64,
}

pub(super) struct Hardware {
    blases: FxHashMap<BlasKey, Arc<AccelerationStructure>>,
    tlas: Option<Arc<AccelerationStructure>>,
    rows: Table<InstanceRow>,
    /// The slot in each row, and the reverse. Rows have no gaps, since lavapipe mishandles inactive instances.
    slots: Vec<u32>,
    row_of: FxHashMap<u32, u32>,
}

impl Hardware {
    pub fn new() -> Self {
        Self {
            blases: FxHashMap::default(),
            tlas: None,
            rows: Table::new("TLAS instances"),
            slots: Vec::new(),
            row_of: FxHashMap::default(),
        }
    }

    /// Builds new BLASes, refits those that were posed, and returns the TLAS, rebuilt if anything changed.
    pub fn update(
        &mut self,
        graph: &mut Graph,
        buffers: &SceneBuffers,
        instances: &TracedInstances,
        changes: &Changes,
    ) -> Result<Buffer> {
        changes.removed.iter().for_each(|key| graph.retire(self.blases.remove(key)));
        for new in &changes.added {
            let (count, deforms) = (new.triangles.count(), new.blas.posed_slot.is_some());
            let contents = Contents::Triangles { count, vertex_count: new.vertex_count, deforms };
            self.blases
                .insert(new.blas, Arc::new(AccelerationStructure::new(graph.device(), "BLAS", contents)?));
        }
        self.write_rows(instances, &changes.slots);
        let count = self.slots.len() as u32;
        let (structure, is_new) = match self.tlas.clone().filter(|tlas| tlas.capacity() >= count) {
            Some(known) => (known, false),
            None => {
                let contents = Contents::Instances { count: count.next_power_of_two() };
                (Arc::new(AccelerationStructure::new(graph.device(), "TLAS", contents)?), true)
            }
        };
        let tlas = graph.import_tlas("acceleration structures", self.tlas.insert(structure.clone()));
        if changes.slots.is_empty() && !is_new {
            return Ok(tlas);
        }

        let added: FxHashSet<_> = changes.added.iter().map(|new| new.blas).collect();
        let changed = changes.slots.iter().filter_map(|slot| instances.get(*slot));
        let posed = changed.filter(|it| it.blas.posed_slot.is_some() && !added.contains(&it.blas));
        let build = |it: &Traced, is_refit| BlasBuild {
            target: self.blases[&it.blas].clone(),
            positions: if it.blas.posed_slot.is_some() { buffers.posed } else { buffers.rigid }.positions,
            first_vertex: it.first_vertex,
            first_index: it.first_index,
            is_refit,
        };
        graph.build_blases(
            "build BLAS",
            tlas,
            buffers.indices,
            changes.added.iter().map(|it| build(it, false)).collect(),
        );
        graph.build_blases("refit BLAS", tlas, buffers.indices, posed.map(|it| build(it, true)).collect());

        let rows = self.rows.flush(graph)?;
        graph.build_tlas("build TLAS", (tlas, structure), rows, count);
        Ok(tlas)
    }

    /// The last row takes the place of one that is removed.
    fn write_rows(&mut self, instances: &TracedInstances, changed: &[u32]) {
        let mut rows = BTreeSet::new();
        for &slot in changed {
            if instances.get(slot).is_some() {
                rows.insert(*self.row_of.entry(slot).or_insert_with(|| {
                    self.slots.push(slot);
                    self.slots.len() as u32 - 1
                }));
            } else if let Some(row) = self.row_of.remove(&slot) {
                self.slots.swap_remove(row as usize);
                self.row_of.extend(self.slots.get(row as usize).map(|moved| (*moved, row)));
                rows.insert(row);
            }
        }
        for &row in rows.range(..self.slots.len() as u32) {
            let slot = self.slots[row as usize];
            self.rows.write(
                row,
                instances.get(slot).map(|it| instance_row(slot, it, self.blases[&it.blas].address)),
            );
        }
    }
}

fn instance_row(slot: u32, instance: &Traced, blas: u64) -> InstanceRow {
    let has = |bits| instance.flags & bits != 0;
    let mut flags = Flags::empty();
    if !has(shaders::RAY_INSTANCE_ALPHA_TESTED
        | shaders::RAY_INSTANCE_BLENDED
        | shaders::RAY_INSTANCE_LAYERED)
    {
        flags |= Flags::FORCE_OPAQUE;
    }
    if has(shaders::RAY_INSTANCE_DOUBLE_SIDED) {
        flags |= Flags::TRIANGLE_FACING_CULL_DISABLE;
    }
    InstanceRow {
        transform: rows_of(&instance.transform),
        index_and_mask: slot | instance.flags << 24,
        flags: flags.as_raw() << 24,
        blas,
    }
}
