//! Compute skinning and morphing: each deforming instance's output vertices, and the jobs that write them.

use std::{
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use glam::{Affine3A, Vec3};
use lavis_shaders::{Custom, Joint, MaterialCode, PoseJob};
use rustc_hash::FxHashMap;

use super::{
    instances::rows_of,
    meshes::Geometry,
    storage::{Array, Ranges, Transfer},
};
use crate::{
    Error, Result,
    gpu::Device,
    scene::{
        Bounds, Facing, Instance, Scene,
        mesh::packed::{TangentFrame, VertexAttributes},
    },
};

pub(crate) struct Posed {
    pub vertices: Range<u32>,
    pub bounds: Bounds,
    /// The word of the sources at which its rest positions start.
    pub source: u32,
    /// The generation of the mesh that the vertices were last skinned from.
    mesh_generation: Option<u64>,
    /// The bounds of the pose that its vertices hold until its last job runs.
    previous_bounds: Bounds,
    /// Whether that job never ran, because no view needed it.
    is_skipped: bool,
}

/// One instance's new pose. A frame skins it only if a view needs it.
pub(crate) struct Job {
    pub row: PoseJob,
    /// Of both the new pose and the one that its vertices hold.
    pub world_bounds: Bounds,
    pub casts_shadows: bool,
    /// Whether it runs even if it is culled: it is new, is a billboard, or has stopped moving.
    pub is_due: bool,
    slot: u32,
    is_taken: AtomicBool,
}

impl Job {
    /// Whether the caller is the first to ask for it.
    pub fn take(&self) -> bool {
        !self.is_taken.swap(true, Ordering::Relaxed)
    }
}

/// The jobs that share a shader, and lie in the same windows of the buffers.
pub(crate) struct Dispatch {
    /// The code of a material with a vertex function; `None` for the built-in skinning shader.
    pub code: Option<&'static MaterialCode>,
    /// The first word of the sources that the shader sees, and the first posed vertex.
    pub windows: [u32; 2],
    pub jobs: Vec<Job>,
}

pub(crate) struct Poses {
    pub positions: Array<Vec3>,
    pub previous_positions: Array<Vec3>,
    pub tangent_frames: Array<TangentFrame>,
    pub attributes: Array<VertexAttributes>,
    /// This frame's work.
    pub dispatches: Vec<Dispatch>,
    pub joints: Vec<Joint>,
    pub weights: Vec<f32>,
    /// The slots that the last frame did not skin, and that have not been posed again.
    pub(super) overdue: Vec<u32>,
    ranges: Ranges,
    /// By the instance's slot.
    posed: FxHashMap<u32, Posed>,
}

impl Poses {
    pub(super) fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            positions: Array::vertices(device, "posed positions")?,
            previous_positions: Array::vertices(device, "previous posed positions")?,
            tangent_frames: Array::vertices(device, "posed directions")?,
            attributes: Array::vertices(device, "posed uvs and colors")?,
            dispatches: Vec::new(),
            joints: Vec::new(),
            weights: Vec::new(),
            overdue: Vec::new(),
            ranges: Ranges::default(),
            posed: FxHashMap::default(),
        })
    }

    pub fn get(&self, slot: u32) -> Option<&Posed> {
        self.posed.get(&slot)
    }

    /// An instance's AABB. A posed one's is cached, since computing it visits every joint.
    pub(super) fn world_bounds(&self, scene: &Scene, slot: u32, instance: &Instance) -> Bounds {
        let may_be_posed = scene.meshes[instance.mesh].deforms && !scene.instances.is_changed(slot);
        match may_be_posed.then(|| self.get(slot)).flatten() {
            Some(posed) => posed.bounds.transformed(&instance.bounding_transform()),
            None => scene.world_bounds(slot, instance),
        }
    }

    /// If the last frame never ran, neither did its work, so every instance is skinned again.
    pub(super) fn begin(&mut self, is_frame_lost: bool, scene: &mut Scene) {
        self.overdue.clear();
        for job in self.dispatches.drain(..).flat_map(|dispatch| dispatch.jobs).filter(Job::take) {
            self.posed.get_mut(&job.slot).into_iter().for_each(|posed| posed.is_skipped = true);
            self.overdue
                .extend((!is_frame_lost && !scene.instances.is_changed(job.slot)).then_some(job.slot));
        }
        self.joints.clear();
        self.weights.clear();
        if is_frame_lost {
            for (slot, posed) in &mut self.posed {
                posed.mesh_generation = None;
                scene.instances.mark(*slot);
            }
        }
    }

    pub(super) fn remove(&mut self, slot: u32) {
        self.posed.remove(&slot).into_iter().for_each(|posed| self.ranges.free(posed.vertices));
    }

    pub(super) fn pose(
        &mut self,
        transfer: &mut Transfer,
        scene: &Scene,
        (slot, instance): (u32, &Instance),
        geometry: &Geometry,
        custom: Option<(&'static MaterialCode, Custom)>,
    ) -> Result<()> {
        let (source, pose, bounds) =
            (&geometry.allocation, scene.poses.get(&slot), scene.local_bounds(slot, instance));
        let known = self.posed.get(&slot).filter(|posed| posed.mesh_generation == Some(geometry.generation));
        let is_skipped = known.is_some_and(|posed| posed.is_skipped);
        let previous_bounds =
            known.map_or(bounds, |posed| if is_skipped { posed.previous_bounds } else { posed.bounds });
        let (is_new, vertices) = match known {
            Some(posed) => (false, posed.vertices.clone()),
            None => (true, self.allocate(transfer, slot, source.vertex_count)?),
        };
        let (joints, weights) = pose.map_or((&[][..], &[][..]), |pose| (&pose.joints, &pose.weights));
        let (first_joint, first_weight) = (self.joints.len() as u32, self.weights.len() as u32);
        let joints =
            joints.iter().chain(std::iter::repeat(&Affine3A::IDENTITY)).take(geometry.joint_count as usize);
        self.joints.extend(joints.map(|joint| Joint { rows: rows_of(joint) }));
        let weights = &weights[..weights.len().min(source.morph_count as usize)];
        self.weights
            .extend(&weights[..weights.iter().rposition(|weight| *weight != 0.0).map_or(0, |last| last + 1)]);
        let range = transfer.device.limits().max_storage_buffer_range;
        let windows = [
            window(&source.vertices, 4, range)?,
            window(&vertices, size_of::<VertexAttributes>() as u32, range)?,
        ];
        let (code, custom) = custom.unzip();
        let dispatch = match self
            .dispatches
            .iter()
            .position(|dispatch| (dispatch.code, dispatch.windows) == (code, windows))
        {
            Some(index) => &mut self.dispatches[index],
            None => self.dispatches.push_mut(Dispatch { code, windows, jobs: Vec::new() }),
        };
        let row = PoseJob {
            vertex_count: source.vertex_count,
            source: source.vertices.start - windows[0],
            first_vertex: vertices.start - windows[1],
            influence_sets: source.influence_sets,
            first_joint,
            first_weight,
            weight_count: self.weights.len() as u32 - first_weight,
            morphs_attributes: source.morphs_attributes.into(),
            is_new: (is_new || is_skipped).into(),
            copies_attributes: (is_new || source.morphs_attributes || geometry.is_dynamic).into(),
            custom: custom.unwrap_or_default(),
            ..Default::default()
        };
        dispatch.jobs.push(Job {
            row,
            world_bounds: bounds.union(previous_bounds).transformed(&instance.bounding_transform()),
            casts_shadows: instance.has_shadow(),
            is_due: is_new || instance.facing != Facing::Fixed || !scene.instances.is_changed(slot),
            slot,
            is_taken: AtomicBool::new(false),
        });
        self.posed.insert(
            slot,
            Posed {
                vertices,
                bounds,
                source: source.vertices.start,
                previous_bounds,
                is_skipped: false,
                mesh_generation: Some(geometry.generation),
            },
        );
        Ok(())
    }

    fn allocate(&mut self, transfer: &mut Transfer, slot: u32, count: u32) -> Result<Range<u32>> {
        self.remove(slot);
        let vertices = self.ranges.allocate(count as usize)?;
        let end = vertices.end as usize;
        let reserved = (self.attributes.reserve(transfer, end))
            .and_then(|()| self.positions.reserve(transfer, end))
            .and_then(|()| self.previous_positions.reserve(transfer, end))
            .and_then(|()| self.tangent_frames.reserve(transfer, end));
        reserved.inspect_err(|_| self.ranges.free(vertices.clone()))?;
        Ok(vertices)
    }
}

/// Where a window of `range` bytes must start to hold `items`. Neighbors mostly share one, and so share a dispatch.
fn window(items: &Range<u32>, stride: u32, range: u32) -> Result<u32> {
    // In items. Strides are multiples of 4, and any device can bind a buffer at a multiple of 256 bytes.
    const ALIGNMENT: u32 = 64;
    let capacity = range / stride;
    let starts =
        [u32::MAX, capacity / 2 / ALIGNMENT * ALIGNMENT, ALIGNMENT].map(|step| items.start / step * step);
    let start = starts.into_iter().find(|start| items.end - start <= capacity).unwrap_or(starts[2]);
    let size = u64::from(items.end - start) * u64::from(stride);
    Error::check_limit(|| "the size in bytes of one skinned or morphed mesh".into(), size, range.into())
        .map(|()| start)
}
