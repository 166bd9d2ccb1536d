//! The GPU scene as a whole: its parts, and the order in which a frame updates them.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{
    bindless::{self, ALL_MATERIALS, Bindless},
    bounds_tree::BoundsTree,
    buffers::{SceneBuffers, Vertices},
    character_changes::CharacterChanges,
    chunks::{Batch, Chunks},
    custom_materials::Customs,
    instances::Instances,
    light_changes::LightChanges,
    lights::Lights,
    materials::Materials,
    meshes::Meshes,
    samplers::Anisotropy,
    shadow_casters::Casters,
    skinning::Poses,
    storage::Transfer,
    textures::Textures,
};
use crate::{
    Error, Result,
    gpu::{self, DescriptorSet, Device, MaterialLayouts},
    graph::{Access, Executor, Graph},
    profile,
    scene::{Facing, Gizmos, Instance, Scene},
};

/// The bytes of new objects that one frame uploads; the rest follows in later frames. Edits do not count
/// as new, so they wait only behind new objects.
const UPLOAD_BUDGET: u64 = 32 << 20;

pub(crate) struct GpuScene {
    pub textures: Textures,
    pub materials: Materials,
    pub bindless: Bindless,
    pub customs: Customs,
    characters: CharacterChanges,
    pub meshes: Meshes,
    pub poses: Poses,
    pub instances: Instances,
    pub chunks: Chunks,
    pub lights: Lights,
    pub light_changes: LightChanges,
    pub bounds: BoundsTree,
    pub casters: Casters,
    /// This frame's debug lines.
    pub gizmos: Gizmos,
    /// How many updates there have been.
    pub update: u32,
    /// The last update in which a mesh, material, texture or instance changed.
    pub changed_in: u32,
    /// The last update in which anything changed, including lights, emitters and heat.
    pub edited_in: u32,
    /// Identifies the renderer through all of its scenes.
    pub renderer: u64,
}

impl GpuScene {
    pub fn new(device: &Arc<Device>, layouts: &Arc<MaterialLayouts>) -> Result<Self> {
        Self::of_renderer(device, layouts, gpu::unique_id())
    }

    fn of_renderer(device: &Arc<Device>, layouts: &Arc<MaterialLayouts>, renderer: u64) -> Result<Self> {
        Ok(Self {
            textures: Textures::new(renderer),
            materials: Materials::new(device, layouts)?,
            bindless: Bindless::new(layouts),
            characters: CharacterChanges::default(),
            customs: Customs::default(),
            meshes: Meshes::new(device, renderer)?,
            poses: Poses::new(device)?,
            instances: Instances::new(device)?,
            chunks: Chunks::new(device)?,
            lights: Lights::new(device)?,
            light_changes: LightChanges::default(),
            bounds: BoundsTree::default(),
            casters: Casters::default(),
            gizmos: Gizmos::default(),
            update: 0,
            changed_in: 0,
            edited_in: 0,
            renderer,
        })
    }

    /// Puts `new` in the place of `scene` and starts afresh, keeping only the uploads that clones still hold.
    /// Returns the old copy, which frames in flight may be using.
    pub fn replace_scene(
        &mut self,
        device: &Arc<Device>,
        layouts: &Arc<MaterialLayouts>,
        scene: &mut Scene,
        new: Scene,
    ) -> Result<Self> {
        let mut fresh = Self::of_renderer(device, layouts, self.renderer)?;
        (fresh.update, fresh.changed_in) = (self.update, self.update + 1);
        // The old scene is dropped first, so that only clones of its meshes count as holders.
        *scene = Scene { renderer: Some(self.renderer), deferred_error: None, ..new };
        scene.mark_all_changed();
        fresh.meshes.inherit(&mut self.meshes);
        fresh.textures.inherit(&mut self.textures, scene);
        Ok(std::mem::replace(self, fresh))
    }

    /// Descriptor set 3 for a draw with that material, or with [`ALL_MATERIALS`].
    pub fn set_of(&self, material: u32, anisotropy: Anisotropy) -> Result<Option<&DescriptorSet>> {
        match material {
            ALL_MATERIALS => self.bindless.set(&self.materials.samplers, anisotropy),
            slot => self.materials.set(slot, anisotropy),
        }
    }

    /// What was drawn while pipelines were being built may lack something, so caches and averages start afresh.
    pub fn note_new_pipelines(&mut self) {
        (self.casters.static_changed_in, self.edited_in) = (self.update + 1, self.update + 1);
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
        self.characters.mark(scene, &self.chunks, seconds);
        self.customs.mark_changes(scene, &self.chunks, seconds);
        if !is_uploaded(scene) || !scene.vertex_runs.is_empty() {
            self.changed_in = self.update;
        }
        let are_effects_edited = scene.emitters.settle_all()
            | scene.heat.settle_all()
            | scene.decals.settle_all()
            | !scene.texture_patches.is_empty();
        self.gizmos.lines.clear();
        std::mem::swap(&mut self.gizmos, &mut scene.gizmos);
        if self.changed_in == self.update || are_effects_edited || !scene.lights.changed().is_empty() {
            self.edited_in = self.update;
        }
        self.light_changes.note(scene, self.update);
        let (is_frame_lost, switches, workers) =
            (executor.is_frame_lost(), executor.switches, executor.workers().clone());
        let (uploads, retired) = executor.next_frame();
        // Copies gathered for a frame that was never recorded may touch the same bytes as these.
        uploads.fence();
        let transfer = &mut Transfer {
            device,
            budget_end: uploads.staged_bytes() + UPLOAD_BUDGET,
            uploads,
            retired,
            workers,
        };

        self.casters.begin(self.update, scene, &self.materials);
        self.textures.update(transfer, scene)?;
        if self.textures.patch(transfer, scene)? {
            self.casters.static_changed_in = self.update;
        }
        if self.materials.update(transfer, scene, &self.textures, seconds)? {
            self.chunks.is_stale = true;
            self.casters.static_changed_in = self.update;
        }
        self.update_meshes(transfer, scene)?;
        if self.meshes.preparer.is_busy()
            && self.meshes.add_prepared(transfer).inspect_err(|_| self.chunks.is_stale = true)?
        {
            self.chunks.is_stale = true;
            (self.casters.static_changed_in, self.edited_in) = (self.update, self.update);
        }
        self.instances.begin(is_frame_lost, scene);
        self.poses.begin(is_frame_lost, scene);
        self.catch_up_poses(transfer, scene)?;
        self.update_instances(transfer, scene)?;
        self.chunks.update(transfer, &self.meshes, &self.materials, &self.poses)?;
        let is_bindless = switches.restrict(device.capabilities()).bindless.is_available()
            && switches.bindless.unwrap_or_else(|| bindless::is_worthwhile(&self.chunks.runs));
        self.bindless.update(transfer, is_bindless, scene, (&mut self.materials, &self.textures))?;
        self.bounds.update(scene, &self.poses);
        self.casters.end(self.update, scene, &self.poses);
        self.lights.update(transfer, scene)
    }

    /// Uploads meshes, and marks the instances of those whose ranges have changed.
    fn update_meshes(&mut self, transfer: &mut Transfer, scene: &mut Scene) -> Result<()> {
        let mut rewritten = FxHashSet::default();
        let result = self.meshes.update(transfer, scene, &mut rewritten);
        self.chunks.is_stale |= !rewritten.is_empty();
        let result = result.and_then(|()| self.meshes.update_vertices(transfer, scene, &mut rewritten));
        if !rewritten.is_empty() {
            let instances = self.chunks.instances_of(|mesh| rewritten.contains(&mesh.slot()));
            instances.for_each(|slot| scene.instances.mark(slot));
        }
        result
    }

    /// Skins culled instances that have stopped moving, since a cached shadow map must not keep an older pose.
    fn catch_up_poses(&mut self, transfer: &mut Transfer, scene: &Scene) -> Result<()> {
        while let Some(slot) = self.poses.overdue.pop() {
            self.casters.dynamic_changed_in = self.update;
            self.pose(transfer, scene, slot)?;
        }
        Ok(())
    }

    fn update_instances(&mut self, transfer: &mut Transfer, scene: &mut Scene) -> Result<()> {
        let count = self.instances.upload(transfer, scene, self.update, self.characters.has_heads())?;
        for &slot in &scene.instances.changed()[..count] {
            self.place(transfer, scene, slot)?;
        }
        scene.instances.settle(count);
        scene.teleported.retain(|slot| scene.instances.is_changed(*slot));
        Ok(())
    }

    /// Puts an instance in the chunk that draws it, and queues its skinning.
    fn place(&mut self, transfer: &mut Transfer, scene: &Scene, slot: u32) -> Result<()> {
        let found = scene.instances.at(slot);
        self.bounds.note_change(slot);
        let (casts, is_known) = found.map_or((false, false), |(id, instance)| {
            (instance.has_shadow() && instance.visible, self.instances.has(id))
        });
        self.casters.note_change(self.update, slot, casts, is_known);
        self.instances.set_uploaded(slot, found);
        let deforms =
            |instance: &Instance| self.meshes.get(instance.mesh).is_some_and(|geometry| geometry.deforms());
        let batch = found.filter(|(_, instance)| instance.visible).map(|(_, instance)| Batch {
            mesh: instance.mesh,
            material: instance.material.slot(),
            is_flipped: instance.transform.matrix3.determinant() < 0.0,
            is_billboard: instance.facing != Facing::Fixed,
            posed: deforms(instance).then_some(slot),
        });
        let old = self.chunks.assign(slot, batch);
        // Most of what moves is rigid, and has no pose to write or to drop.
        let is_rigid = |batch: Option<Batch>| {
            batch.is_none_or(|batch| batch.posed.is_none() && self.customs.get(batch.material).is_none())
        };
        if is_rigid(old) && is_rigid(batch) { Ok(()) } else { self.pose(transfer, scene, slot) }
    }

    fn pose(&mut self, transfer: &mut Transfer, scene: &Scene, slot: u32) -> Result<()> {
        let found = scene.instances.at(slot).filter(|(_, instance)| instance.visible);
        let deforming = found.and_then(|(_, instance)| {
            Some((instance, self.meshes.get(instance.mesh).filter(|geometry| geometry.deforms())?))
        });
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
                let custom = custom.map(|custom| {
                    let mut row = custom.for_shaders(self.customs.seconds);
                    row.instance_parameters =
                        scene.appearances.get(&slot).map(|it| it.parameters).unwrap_or_default();
                    (custom.code, row)
                });
                self.poses.pose(transfer, scene, (slot, instance), geometry, custom)
            }
            None => {
                self.poses.remove(slot);
                Ok(())
            }
        }
    }

    /// Imports the buffers, after a pass that makes the frame's copies if there are any.
    pub fn import(&self, graph: &mut Graph, has_uploads: bool) -> SceneBuffers {
        let rest = Access::BUFFER_READ | Access::TRANSFER_READ;
        macro_rules! import {
            ($array:expr) => {
                graph.import_buffer($array.name, &$array.buffer, rest, rest)
            };
        }
        let Self { meshes, poses, instances, chunks, lights, .. } = self;
        let positions = import!(meshes.positions);
        let buffers = SceneBuffers {
            indices: import!(meshes.indices),
            rigid: Vertices {
                positions,
                tangent_frames: import!(meshes.tangent_frames),
                attributes: import!(meshes.attributes),
                previous_positions: positions,
            },
            posed: Vertices {
                positions: import!(poses.positions),
                tangent_frames: import!(poses.tangent_frames),
                attributes: import!(poses.attributes),
                previous_positions: import!(poses.previous_positions),
            },
            sources: import!(meshes.sources),
            instances: import!(instances.table),
            previous_instances: import!(instances.previous),
            appearances: import!(instances.appearances),
            materials: import!(self.materials.table),
            chunks: import!(chunks.table),
            members: import!(chunks.members),
            parts: import!(chunks.layout.part_table),
            segments: import!(chunks.layout.segment_table),
            clusters: import!(meshes.clusters),
            lamps: import!(lights.table),
            lamp_spheres: import!(lights.spheres),
            lamp_group_spheres: import!(lights.group_spheres),
        };
        if has_uploads {
            graph.upload_into_all_buffers();
        }
        buffers
    }
}

/// Whether nothing but lights waits to be uploaded.
pub(crate) fn is_uploaded(scene: &Scene) -> bool {
    [scene.textures.changed(), scene.meshes.changed(), scene.materials.changed(), scene.instances.changed()]
        .iter()
        .all(|slots| slots.is_empty())
}
