//! The scene as rays see it. Nothing is built until a frame traces, and after that only what has changed.

mod bvh;
mod hardware;
mod instance_tree;
mod software;
mod table;
mod texel_pool;
mod traced;

use lavis_shaders::{BvhNode, RayInstance, RayScene};
use rustc_hash::FxHashSet;

use super::{buffers::SceneBuffers, instances::rows_of, scene::GpuScene};
use crate::{
    Error, Result,
    gpu::Device,
    graph::{Buffer, Graph, MAX_IDLE_FRAMES},
    profile,
    scene::Scene,
};
use hardware::Hardware;
use software::Software;
use table::Table;
pub(crate) use texel_pool::Detail;
use texel_pool::TexelPool;
use traced::{Changes, Traced, TracedInstances};

/// The most triangles and instances together, whatever the device. A hardware instance's index has 24 bits.
const MAX_PRIMITIVES: u64 = 1 << 23;
/// How many storage buffers the path tracer binds.
const STORAGE_BUFFERS: u64 = 24;
/// How many distinct images a layered surface reads in traced light.
const SAMPLED_IMAGES: u64 = lavis_shaders::MAP_COUNT as u64 + 13;

/// What a renderer keeps for rays.
#[derive(Default)]
pub(crate) struct Rays {
    built: Option<Box<Built>>,
    /// The update in which a frame last traced.
    prepared_in: u32,
    /// What that frame got, without the texel pools.
    prepared: Option<RayScene>,
    /// By [`Detail`], the maps that this frame has asked for.
    maps: [Option<[Buffer; 2]>; 2],
    /// The scene's last change, as of when it was found too large.
    refused_at: Option<u32>,
}

struct Built {
    instances: TracedInstances,
    rows: Table<RayInstance>,
    back_end: BackEnd,
    pools: [TexelPool; 2],
    materials: MaterialUnion,
    /// `Instances::write_count` and `Materials::regroup_count` at its last update.
    followed: Option<(u64, u64)>,
}

/// What any of the scene's materials uses, by which tracing shaders are specialized.
#[derive(Default)]
struct MaterialUnion {
    features: u32,
    maps: u32,
    has_alpha: bool,
}

enum BackEnd {
    Hardware(Hardware),
    Software(Software),
}

impl Rays {
    /// Gives up what has been built, for the caller to retire, if it `is_invalid` or no frame has traced for long.
    pub fn take_unwanted(&mut self, update: u32, is_invalid: bool) -> Option<impl Send + use<>> {
        self.built.take_if(|_| is_invalid || u64::from(update - self.prepared_in) > MAX_IDLE_FRAMES)
    }

    /// Adds the passes that bring it up to date, once in a frame. `None` if the scene is too large to trace.
    pub fn prepare(
        &mut self,
        graph: &mut Graph,
        gpu: &GpuScene,
        scene: &Scene,
        buffers: &SceneBuffers,
        detail: Detail,
    ) -> Option<RayScene> {
        let rays = self.prepare_geometry(graph, gpu, scene, buffers)?;
        let pool = &mut self.built.as_mut()?.pools[detail as usize];
        let [pooled_textures, pooled_texels] = *self.maps[detail as usize].get_or_insert_with(|| {
            graph.in_view("rays", None, |graph| pool.update(graph, &gpu.materials, &gpu.textures, detail))
        });
        Some(RayScene { pooled_textures, pooled_texels, ..rays })
    }

    /// Changes whenever a traced instance comes, goes, or gets another mesh or material.
    pub fn membership(&self) -> u64 {
        self.built.as_ref().map_or(0, |built| built.instances.membership)
    }

    fn prepare_geometry(
        &mut self,
        graph: &mut Graph,
        gpu: &GpuScene,
        scene: &Scene,
        buffers: &SceneBuffers,
    ) -> Option<RayScene> {
        if self.prepared_in == gpu.update || self.refused_at == Some(gpu.changed_in) {
            return self.prepared;
        }
        let _zone = profile::zone("update ray scene");
        let prepared = graph.in_view("rays", None, |graph| {
            let uses_ray_query =
                graph.switches().restrict(graph.device().capabilities()).ray_query.is_available();
            let other =
                self.built.take_if(|built| matches!(built.back_end, BackEnd::Hardware(_)) != uses_ray_query);
            other.into_iter().for_each(|other| graph.retire(other));
            let built = self.built.take().map_or_else(|| Built::new(uses_ray_query).map(Box::new), Ok)?;
            self.built.insert(built).update(graph, gpu, scene, buffers)
        });
        (self.prepared_in, self.prepared, self.maps) =
            (gpu.update, prepared.as_ref().ok().copied(), [None; 2]);
        if let Err(error) = prepared {
            graph.retire(self.built.take());
            match error {
                Error::TooLarge { .. } if self.refused_at.replace(gpu.changed_in).is_some() => {}
                Error::TooLarge { .. } => log::warn!("the scene is drawn without rays: {error}"),
                _ => graph.fail(error),
            }
        }
        self.prepared
    }
}

impl Built {
    fn new(uses_ray_query: bool) -> Result<Self> {
        Ok(Self {
            instances: TracedInstances::default(),
            rows: Table::new("ray instances"),
            back_end: if uses_ray_query {
                BackEnd::Hardware(Hardware::new())
            } else {
                BackEnd::Software(Software::new()?)
            },
            pools: Default::default(),
            materials: MaterialUnion::default(),
            followed: None,
        })
    }

    fn update(
        &mut self,
        graph: &mut Graph,
        gpu: &GpuScene,
        scene: &Scene,
        buffers: &SceneBuffers,
    ) -> Result<RayScene> {
        let changes = self.follow(gpu, scene);
        check_size(graph.device(), gpu, &self.instances)?;
        let (tlas, [bvh_nodes, bvh_triangles]) = match &mut self.back_end {
            // A shader binds only its own back end's buffers, so any buffer can stand in for the others.
            BackEnd::Hardware(own) => {
                (own.update(graph, buffers, &self.instances, &changes)?, [buffers.indices; 2])
            }
            BackEnd::Software(own) => {
                (buffers.indices, own.update(graph, buffers, &self.instances, &changes)?)
            }
        };
        for &slot in &changes.slots {
            let row = self.instances.get(slot).map(|it| RayInstance {
                object_from_world: rows_of(&it.transform.inverse()),
                root: if let BackEnd::Software(own) = &self.back_end { own.root_of(it) } else { 0 },
                first_index: it.first_index,
                first_vertex: it.first_vertex,
                flags: it.flags,
            });
            self.rows.write(slot, [row.unwrap_or_default()]);
        }
        Ok(RayScene {
            uses_ray_query: matches!(self.back_end, BackEnd::Hardware(_)),
            tlas,
            bvh_nodes,
            bvh_triangles,
            ray_instances: self.rows.flush(graph)?,
            ray_indices: buffers.indices,
            rigid_positions: buffers.rigid.positions,
            rigid_frames: buffers.rigid.tangent_frames,
            rigid_attributes: buffers.rigid.attributes,
            posed_positions: buffers.posed.positions,
            posed_frames: buffers.posed.tangent_frames,
            posed_attributes: buffers.posed.attributes,
            pooled_textures: buffers.indices,
            pooled_texels: buffers.indices,
            scene_features: self.materials.features,
            scene_maps: self.materials.maps,
            scene_has_alpha: self.materials.has_alpha,
            scene_has_layers: gpu.instances.has_had_layers,
        })
    }

    /// Reads the slots that have changed since the last call, or all of them if it has missed an update.
    fn follow(&mut self, gpu: &GpuScene, scene: &Scene) -> Changes {
        let now = (gpu.instances.write_count, gpu.materials.regroup_count);
        if self.followed.is_none_or(|(_, regroups)| regroups != now.1) {
            self.materials = MaterialUnion::default();
            for own in gpu.materials.properties() {
                self.materials.features |= own.features;
                self.materials.maps |= own.maps;
                self.materials.has_alpha |= own.layer.has_alpha();
            }
        }
        let mut slots = match self.followed.replace(now) {
            Some(last) if last == now => Vec::new(),
            Some((writes, regroups)) if (writes + 1, regroups) == now => gpu.instances.last_written.clone(),
            _ => (0..self.instances.by_slot.len() as u32).collect(),
        };
        // An instance that waits to be uploaded may name vertices that are gone, so rays miss it meanwhile.
        let waiting: FxHashSet<_> = scene.instances.changed().iter().copied().collect();
        slots.extend(
            waiting.iter().copied().chain(self.instances.by_slot.len() as u32..scene.instances.slot_count()),
        );
        slots.sort_unstable();
        slots.dedup();
        self.instances
            .replace(slots, |slot| Traced::at(gpu, scene, slot).filter(|_| !waiting.contains(&slot)))
    }
}

/// Both back ends have the same limits, so that they draw the same scenes.
fn check_size(device: &Device, gpu: &GpuScene, instances: &TracedInstances) -> Result<()> {
    let (range, bindings) =
        (device.limits().max_storage_buffer_range, device.limits().max_per_stage_descriptor_storage_buffers);
    Error::check_limit(
        || "the number of storage buffers that tracing binds".into(),
        STORAGE_BUFFERS,
        bindings.into(),
    )?;
    Error::check_limit(
        || "the number of images that surfaces sample in traced light".into(),
        SAMPLED_IMAGES,
        device.max_sampled_images().into(),
    )?;
    Error::check_limit(
        || "the number of instances and of triangles in distinct meshes and poses".into(),
        instances.triangle_count + instances.by_slot.len() as u64,
        (u64::from(range) / size_of::<BvhNode>() as u64).min(MAX_PRIMITIVES),
    )?;
    let largest = gpu
        .meshes
        .indices
        .buffer
        .size()
        .max(gpu.meshes.attributes.buffer.size())
        .max(gpu.poses.attributes.buffer.size());
    Error::check_limit(
        || "the size in bytes of the scene's indices or vertices".into(),
        largest,
        range.into(),
    )
}
