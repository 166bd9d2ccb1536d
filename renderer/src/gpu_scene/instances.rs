//! The instance table, and each instance's previous transform for motion vectors.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec4};
use lavis_shaders as shaders;
use rustc_hash::FxHashMap;

use super::{
    flags::bits_of,
    material_characters::head_joint,
    storage::{Array, Transfer, row},
};
use crate::{
    Error, Result,
    gpu::Device,
    scene::{Appearance, Facing, Instance, InstanceId, Scene},
};

const ROW_BYTES: u64 = size_of::<shaders::Instance>() as u64;
/// This many new instances are uploaded even when meshes and textures have spent the frame's budget.
const MIN_NEW_PER_FRAME: u64 = 4096;

pub(crate) struct Instances {
    pub table: Array<shaders::Instance>,
    /// A row is valid only for an instance whose `moved_in` is the present update.
    pub previous: Array<shaders::Instance>,
    pub appearances: Array<shaders::Appearance>,
    /// By slot, the row of each instance that has one, and whether it is highlighted.
    appearance_rows: FxHashMap<u32, (u32, bool)>,
    free_appearance_rows: Vec<u32>,
    pub highlight_count: u32,
    /// The last update in which an instance that was already there moved or changed shape.
    pub moved_in: u32,
    /// How many such updates there have been.
    pub move_count: u32,
    /// Whether any instance has ever opted out of outlines. Until then, no shader needs to ask.
    pub has_had_uninked: bool,
    /// The same for layers.
    pub has_had_layers: bool,
    /// The slots of the last update that wrote any rows.
    pub(super) last_written: Vec<u32>,
    /// How many updates have written any.
    pub(super) write_count: u64,
    /// This frame's new rows for instances that the table already holds, with their slots. A compute pass scatters them.
    pub moved_slots: Vec<u32>,
    pub moved_rows: Vec<shaders::Instance>,
    /// By slot, whether that pass has ever written its row.
    has_moved: Vec<bool>,
    /// The slots that are copied instead.
    copied: Vec<u32>,
    /// By slot, the instance whose row the table holds.
    uploaded: Vec<Option<InstanceId>>,
}

impl Instances {
    pub(super) fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            table: Array::storage(device, "instances")?,
            previous: Array::storage(device, "previous instances")?,
            appearances: Array::storage(device, "appearances")?,
            appearance_rows: FxHashMap::default(),
            free_appearance_rows: Vec::new(),
            highlight_count: 0,
            has_had_layers: false,
            moved_in: 0,
            move_count: 0,
            has_had_uninked: false,
            last_written: Vec::new(),
            write_count: 0,
            uploaded: Vec::new(),
            moved_slots: Vec::new(),
            moved_rows: Vec::new(),
            has_moved: Vec::new(),
            copied: Vec::new(),
        })
    }

    pub(super) fn has(&self, id: InstanceId) -> bool {
        self.uploaded.get(id.slot() as usize) == Some(&Some(id))
    }

    /// If the last frame never ran, neither did the pass that scatters moved instances.
    pub(super) fn begin(&mut self, is_frame_lost: bool, scene: &mut Scene) {
        self.moved_slots.clear();
        self.moved_rows.clear();
        if is_frame_lost {
            (0..)
                .zip(&self.has_moved)
                .filter(|(_, has)| **has)
                .for_each(|(slot, _)| scene.instances.mark(slot));
        }
    }

    /// Writes the rows of the oldest changed instances that fit the budget, and returns how many that is.
    pub(super) fn upload(
        &mut self,
        transfer: &mut Transfer,
        scene: &Scene,
        update: u32,
        has_heads: bool,
    ) -> Result<usize> {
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

        self.copied.clear();
        for &slot in changed {
            let is_known = scene.instances.at(slot).is_some_and(|(id, _)| self.has(id));
            if is_known { &mut self.moved_slots } else { &mut self.copied }.push(slot);
            *row(&mut self.has_moved, slot) = is_known;
        }
        if !self.moved_slots.is_empty() {
            (self.moved_in, self.move_count) = (update, self.move_count + 1);
            self.previous.reserve(transfer, slot_count as usize)?;
        }
        self.upload_appearances(transfer, scene, changed, has_heads)?;
        let row_of = |slot| {
            let Some((id, instance)) = scene.instances.at(slot) else { return Default::default() };
            let (appearance, is_highlighted) = self.appearance_rows.get(&slot).copied().unwrap_or_default();
            let flags = [
                (shaders::INSTANCE_CASTS_SHADOWS, instance.has_shadow()),
                (shaders::INSTANCE_SEEN, !instance.shadow_only),
                (shaders::INSTANCE_BILLBOARD, instance.facing != Facing::Fixed),
                (shaders::INSTANCE_UPRIGHT, instance.facing == Facing::Upright),
                (shaders::INSTANCE_INKED, instance.inked),
                (shaders::INSTANCE_HIGHLIGHTED, is_highlighted),
                (shaders::INSTANCE_TELEPORTED, scene.teleported.contains(&slot)),
            ];
            shaders::Instance {
                rows: rows_of(&instance.transform),
                material: instance.material.slot(),
                flags: appearance << shaders::APPEARANCE_SHIFT | bits_of(flags),
                moved_in: if self.uploaded.get(slot as usize) == Some(&Some(id)) { update } else { 0 },
                layers: instance.layers,
            }
        };
        self.moved_rows.extend(self.moved_slots.iter().copied().map(row_of));
        self.table.scatter(transfer, &self.copied, row_of)?;
        if !changed.is_empty() {
            changed.clone_into(&mut self.last_written);
            self.write_count += 1;
        }
        Ok(changed.len())
    }

    fn upload_appearances(
        &mut self,
        transfer: &mut Transfer,
        scene: &Scene,
        changed: &[u32],
        has_heads: bool,
    ) -> Result<()> {
        if self.write_count == 0 && !changed.is_empty() {
            self.appearances.write(transfer, 0, &[appearance_row(Appearance::default(), None)])?;
        }
        if self.appearance_rows.is_empty() && scene.appearances.is_empty() && !has_heads {
            return Ok(());
        }
        for (row, is_highlighted) in changed.iter().filter_map(|slot| self.appearance_rows.remove(slot)) {
            self.free_appearance_rows.push(row);
            self.highlight_count -= u32::from(is_highlighted);
        }
        for slot in changed {
            let (own, head_joint) = (scene.appearances.get(slot).copied(), head_joint(scene, *slot));
            let Some(own) = own.or(head_joint.map(|_| Appearance::default())) else { continue };
            let row = self.free_appearance_rows.pop().unwrap_or(self.appearance_rows.len() as u32 + 1);
            self.appearance_rows.insert(*slot, (row, own.highlight.is_some()));
            self.highlight_count += u32::from(own.highlight.is_some());
            self.appearances.write(transfer, row, &[appearance_row(own, head_joint)])?;
        }
        Ok(())
    }

    /// Records which instance a slot now holds.
    pub(super) fn set_uploaded(&mut self, slot: u32, found: Option<(InstanceId, &Instance)>) {
        self.has_had_uninked |= found.is_some_and(|(_, instance)| !instance.inked);
        self.has_had_layers |= found.is_some_and(|(_, instance)| instance.is_layered());
        *row(&mut self.uploaded, slot) = found.map(|(id, _)| id);
    }
}

fn appearance_row(
    Appearance { tint, parameters, highlight }: Appearance,
    head_joint: Option<Affine3A>,
) -> shaders::Appearance {
    let (highlight, shows_through) =
        highlight.map(|it| (it.color, it.through_walls.into())).unwrap_or_default();
    let head_joint = rows_of(&head_joint.unwrap_or_default());
    shaders::Appearance { tint: tint.max(Vec4::ZERO), parameters, highlight, shows_through, head_joint }
}

pub(crate) fn rows_of(transform: &Affine3A) -> [Vec4; 3] {
    let transposed = Mat4::from(*transform).transpose();
    [transposed.x_axis, transposed.y_axis, transposed.z_axis]
}
