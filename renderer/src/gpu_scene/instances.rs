//! Instances as rows of a table, with where each stood before it last moved.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec4};
use lavis_shaders as shaders;

use super::{GpuScene, Transfer, chunks::Batch, row, storage::Array};
use crate::{
    Error, Result,
    gpu::Device,
    scene::{InstanceId, Scene},
};

const ROW_BYTES: u64 = size_of::<shaders::Instance>() as u64;
/// New instances get this much even when meshes and textures have spent the frame's budget.
const MIN_NEW_IN_A_FRAME: u64 = 4096;

pub(crate) struct Instances {
    pub table: Array<shaders::Instance>,
    /// A row is valid only for an instance whose `moved_in` is the present update.
    pub previous: Array<shaders::Instance>,
    /// The last update in which an instance that was already there moved or changed shape.
    pub moved_in: u32,
    /// Whether any instance has ever opted out of ink. Until then, no shader needs to ask.
    pub has_had_uninked: bool,
    /// By slot.
    known: Vec<Option<InstanceId>>,
}

impl Instances {
    pub(super) fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            table: Array::storage(device, "instances")?,
            previous: Array::storage(device, "previous instances")?,
            moved_in: 0,
            has_had_uninked: false,
            known: Vec::new(),
        })
    }

    fn has(&self, id: InstanceId) -> bool {
        self.known.get(id.slot() as usize) == Some(&Some(id))
    }
}

impl GpuScene {
    pub(super) fn update_instances(&mut self, transfer: &mut Transfer, scene: &mut Scene) -> Result<()> {
        let slot_count = scene.instances.slot_count();
        Error::check_limit(
            || "the number of instances".into(),
            slot_count.into(),
            u64::from(shaders::ID_INSTANCE) - 1,
        )?;
        let (instances, update) = (&mut self.instances, self.update);
        instances.table.reserve(transfer, slot_count as usize)?;

        let mut room = (transfer.budget_left() / ROW_BYTES).max(MIN_NEW_IN_A_FRAME);
        let over_budget = scene.instances.changed().iter().position(|slot| {
            let is_new = scene.instances.at(*slot).is_some_and(|(id, _)| !instances.has(id));
            room.checked_sub(is_new.into()).map(|left| room = left).is_none()
        });
        let changed = &scene.instances.changed()[..over_budget.unwrap_or(scene.instances.changed().len())];

        for &slot in changed {
            if scene.instances.at(slot).is_some_and(|(id, _)| instances.has(id)) {
                instances.moved_in = update;
                instances.previous.reserve(transfer, slot_count as usize)?;
                let start = u64::from(slot) * ROW_BYTES;
                transfer.uploads.copy(
                    &instances.table.buffer,
                    &instances.previous.buffer,
                    start..start + ROW_BYTES,
                );
            }
        }
        if instances.moved_in == update {
            transfer.uploads.fence();
        }
        instances.table.scatter(transfer, changed, |slot| {
            let Some((id, instance)) = scene.instances.at(slot) else { return Default::default() };
            shaders::Instance {
                rows: rows_of(&instance.transform),
                material: instance.material.slot(),
                flags: (u32::from(instance.casts_shadows) * shaders::INSTANCE_CASTS_SHADOWS)
                    | (u32::from(instance.inked) * shaders::INSTANCE_INKED),
                moved_in: if instances.known.get(slot as usize) == Some(&Some(id)) { update } else { 0 },
                ..Default::default()
            }
        })?;

        for &slot in changed {
            self.place(transfer, scene, slot)?;
        }
        scene.instances.settle(changed.len());
        Ok(())
    }

    /// Puts an instance in the chunk that draws it, and poses it.
    fn place(&mut self, transfer: &mut Transfer, scene: &Scene, slot: u32) -> Result<()> {
        let found = scene.instances.at(slot);
        self.extent.note_change(slot);
        self.instances.has_had_uninked |= found.is_some_and(|(_, instance)| !instance.inked);
        let (casts, is_known) =
            found.map_or((false, false), |(id, instance)| (instance.casts_shadows, self.instances.has(id)));
        self.casters.note_change(self.update, slot, casts, is_known);
        *row(&mut self.instances.known, slot) = found.map(|(id, _)| id);
        let deforming = found.and_then(|(_, instance)| {
            Some((instance, self.meshes.get(instance.mesh).filter(|geometry| geometry.deforms())?))
        });
        self.chunks.assign(
            slot,
            found.map(|(_, instance)| Batch {
                mesh: instance.mesh,
                material: instance.material.slot(),
                is_flipped: instance.transform.matrix3.determinant() < 0.0,
                posed: deforming.map(|_| slot),
            }),
        );
        let custom = found.and_then(|(_, instance)| self.customs.get(instance.material.slot()));
        let custom = custom.filter(|custom| custom.code.vertex().is_some());
        if let Some(((_, instance), custom)) = found.zip(custom)
            && !scene.meshes[instance.mesh].deforms
        {
            let name = custom.code.name;
            return Err(Error::Misuse(format!("the vertex function of \"{name}\" needs `Mesh::deformable`")));
        }
        match deforming {
            Some((instance, geometry)) => {
                self.chunks.note_new_pose(slot);
                self.poses.pose(
                    transfer,
                    slot,
                    geometry,
                    scene.poses.get(&slot),
                    scene.local_bounds(slot, instance),
                    custom.map(|custom| (custom.code, custom.for_shaders(self.customs.seconds))),
                )
            }
            None => {
                self.poses.remove(slot);
                Ok(())
            }
        }
    }
}

pub(super) fn rows_of(transform: &Affine3A) -> [Vec4; 3] {
    let transposed = Mat4::from(*transform).transpose();
    [transposed.x_axis, transposed.y_axis, transposed.z_axis]
}
