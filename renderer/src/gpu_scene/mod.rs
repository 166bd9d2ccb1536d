//! The scene's copy on the GPU. An update costs as much as what changed, not as much as the scene.

mod bindless;
mod buffers;
mod casters;
mod chunks;
mod customs;
mod extent;
mod instances;
mod layers;
mod lights;
mod materials;
mod meshes;
mod poses;
mod programs;
mod samplers;
mod storage;
mod textures;

use std::sync::Arc;

pub(crate) use bindless::ALL_MATERIALS;
pub(crate) use buffers::{SceneBuffers, VERTEX_LAYOUT, Vertices};
pub(crate) use chunks::DrawState;
pub(crate) use materials::Layer;

use crate::{
    Result,
    gpu::{DescriptorSet, Device, MaterialLayouts},
    graph::Executor,
    profile,
    scene::Scene,
};
use storage::Transfer;

/// What a frame uploads of objects that are new; the rest follows in later frames. Edits are never held back.
const UPLOAD_BUDGET: u64 = 32 << 20;

pub(crate) struct GpuScene {
    pub textures: textures::Textures,
    pub materials: materials::Materials,
    pub bindless: bindless::Bindless,
    pub customs: customs::Customs,
    pub meshes: meshes::Meshes,
    pub poses: poses::Poses,
    pub instances: instances::Instances,
    pub chunks: chunks::Chunks,
    pub lights: lights::Lights,
    pub extent: extent::Extent,
    pub casters: casters::Casters,
    /// How many updates there have been.
    pub update: u32,
    /// The last update in which a mesh, material, texture or instance changed.
    pub changed_in: u32,
    /// The last in which anything did, lights too.
    pub edited_in: u32,
}

impl GpuScene {
    pub fn new(device: &Arc<Device>, layouts: &Arc<MaterialLayouts>) -> Result<Self> {
        Ok(Self {
            textures: textures::Textures::default(),
            materials: materials::Materials::new(device, layouts)?,
            bindless: bindless::Bindless::new(layouts),
            customs: customs::Customs::default(),
            meshes: meshes::Meshes::new(device)?,
            poses: poses::Poses::new(device)?,
            instances: instances::Instances::new(device)?,
            chunks: chunks::Chunks::new(device)?,
            lights: lights::Lights::new(device)?,
            extent: extent::Extent::default(),
            casters: casters::Casters::default(),
            update: 0,
            changed_in: 0,
            edited_in: 0,
        })
    }

    /// Descriptor set 3 for a draw with that material, or with [`ALL_MATERIALS`].
    pub fn set_of(&self, material: u32) -> Option<&DescriptorSet> {
        match material {
            ALL_MATERIALS => self.bindless.set(),
            slot => self.materials.get(slot).map(|(_, maps)| &maps.set),
        }
    }

    /// Gathers the copies that bring it up to date, for the executor's next frame.
    pub fn update(
        &mut self,
        device: &Arc<Device>,
        executor: &mut Executor,
        scene: &mut Scene,
        seconds: f64,
    ) -> Result<()> {
        let _zone = profile::zone("upload");
        self.update += 1;
        self.customs.mark_changes(scene, &self.chunks, seconds);
        if !is_uploaded(scene) {
            self.changed_in = self.update;
        }
        let is_air_edited = scene.emitters.settle_all() | scene.heat.settle_all();
        if self.changed_in == self.update || is_air_edited || !scene.lights.changed().is_empty() {
            self.edited_in = self.update;
        }
        let (is_frame_lost, switches) = (executor.is_frame_lost(), executor.switches);
        let (uploads, retired) = executor.next_frame();
        // Copies gathered for a frame that was never recorded may touch the same bytes as these.
        uploads.fence();
        let transfer =
            &mut Transfer { device, budget_end: uploads.staged_bytes() + UPLOAD_BUDGET, uploads, retired };

        self.casters.begin(self.update, scene, &self.materials);
        self.textures.update(transfer, scene)?;
        if self.materials.update(transfer, scene, &self.textures, seconds)? {
            self.chunks.is_stale = true;
            self.casters.still_changed_in = self.update;
        }
        self.meshes.update(transfer, scene, &mut self.chunks)?;
        self.poses.begin(is_frame_lost, scene);
        self.update_instances(transfer, scene)?;
        self.chunks.update(transfer, &self.meshes, &self.materials, &self.poses)?;
        let is_bindless = switches.restrict(device.capabilities()).bindless.is_available()
            && switches.bindless.unwrap_or(self.chunks.runs.len() >= bindless::MIN_RUNS);
        self.bindless.update(transfer, is_bindless, scene, (&mut self.materials, &self.textures))?;
        self.extent.update(scene);
        self.casters.end(self.update, scene);
        self.lights.update(transfer, scene)
    }
}

/// Whether nothing but lights waits to be uploaded.
pub(crate) fn is_uploaded(scene: &Scene) -> bool {
    [scene.textures.changed(), scene.meshes.changed(), scene.materials.changed(), scene.instances.changed()]
        .iter()
        .all(|slots| slots.is_empty())
}

/// A table's row for `slot`, growing the table to hold it.
fn row<T: Default>(table: &mut Vec<T>, slot: u32) -> &mut T {
    table.resize_with(table.len().max(slot as usize + 1), T::default);
    &mut table[slot as usize]
}
