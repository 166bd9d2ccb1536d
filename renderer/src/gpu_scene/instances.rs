//! The instance table, and each instance's previous transform for motion vectors.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec4};
use lavis_shaders as shaders;

use super::storage::{Array, Transfer, row};
use crate::{
    Error, Result,
    gpu::Device,
    scene::{Instance, InstanceId, Scene},
};

const ROW_BYTES: u64 = size_of::<shaders::Instance>() as u64;
/// This many new instances are uploaded even when meshes and textures have spent the frame's budget.
const MIN_NEW_PER_FRAME: u64 = 4096;

pub(crate) struct Instances {
    pub table: Array<shaders::Instance>,
    /// A row is valid only for an instance whose `moved_in` is the present update.
    pub previous: Array<shaders::Instance>,
    /// The last update in which an instance that was already there moved or changed shape.
    pub moved_in: u32,
    /// How many such updates there have been.
    pub move_count: u32,
    /// Whether any instance has ever opted out of outlines. Until then, no shader needs to ask.
    pub has_had_uninked: bool,
    /// The slots that the latest update to write any rows wrote, and how many such updates there have been.
    pub(super) last_written: Vec<u32>,
    pub(super) write_count: u64,
    /// By slot, the instance whose row the table holds.
    uploaded: Vec<Option<InstanceId>>,
}

impl Instances {
    pub(super) fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            table: Array::storage(device, "instances")?,
            previous: Array::storage(device, "previous instances")?,
            moved_in: 0,
            move_count: 0,
            has_had_uninked: false,
            last_written: Vec::new(),
            write_count: 0,
            uploaded: Vec::new(),
        })
    }

    pub(super) fn has(&self, id: InstanceId) -> bool {
        self.uploaded.get(id.slot() as usize) == Some(&Some(id))
    }

    /// Writes the rows of the oldest changed instances that fit the budget, and returns how many that is.
    pub(super) fn upload(&mut self, transfer: &mut Transfer, scene: &Scene, update: u32) -> Result<usize> {
        let slot_count = scene.instances.slot_count();
        Error::check_limit(
            || "the number of instances".into(),
            slot_count.into(),
            u64::from(shaders::ID_INSTANCE) - 1,
        )?;
        self.table.reserve(transfer, slot_count as usize)?;

        let mut budget = (transfer.budget_left() / ROW_BYTES).max(MIN_NEW_PER_FRAME);
        let over_budget = scene.instances.changed().iter().position(|slot| {
            let is_new = scene.instances.at(*slot).is_some_and(|(id, _)| !self.has(id));
            budget.checked_sub(is_new.into()).map(|left| budget = left).is_none()
        });
        let changed = &scene.instances.changed()[..over_budget.unwrap_or(scene.instances.changed().len())];

        for &slot in changed {
            if scene.instances.at(slot).is_some_and(|(id, _)| self.has(id)) {
                self.moved_in = update;
                self.previous.reserve(transfer, slot_count as usize)?;
                let start = u64::from(slot) * ROW_BYTES;
                transfer.uploads.copy(&self.table.buffer, &self.previous.buffer, start..start + ROW_BYTES);
            }
        }
        if self.moved_in == update {
            self.move_count += 1;
            transfer.uploads.fence();
        }
        self.table.scatter(transfer, changed, |slot| {
            let Some((id, instance)) = scene.instances.at(slot) else { return Default::default() };
            shaders::Instance {
                rows: rows_of(&instance.transform),
                material: instance.material.slot(),
                flags: (u32::from(instance.casts_shadows) * shaders::INSTANCE_CASTS_SHADOWS)
                    | (u32::from(instance.inked) * shaders::INSTANCE_INKED),
                moved_in: if self.uploaded.get(slot as usize) == Some(&Some(id)) { update } else { 0 },
                ..Default::default()
            }
        })?;
        if !changed.is_empty() {
            changed.clone_into(&mut self.last_written);
            self.write_count += 1;
        }
        Ok(changed.len())
    }

    /// Records which instance a slot now holds.
    pub(super) fn set_uploaded(&mut self, slot: u32, found: Option<(InstanceId, &Instance)>) {
        self.has_had_uninked |= found.is_some_and(|(_, instance)| !instance.inked);
        *row(&mut self.uploaded, slot) = found.map(|(id, _)| id);
    }
}

pub(super) fn rows_of(transform: &Affine3A) -> [Vec4; 3] {
    let transposed = Mat4::from(*transform).transpose();
    [transposed.x_axis, transposed.y_axis, transposed.z_axis]
}
