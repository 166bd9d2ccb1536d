//! Every mesh's vertices and indices, in shared buffers so that one indirect command can draw many meshes.

use std::{ops::Range, sync::Arc};

use bytemuck::{Pod, cast_slice};
use glam::Vec3;
use lavis_shaders::Cluster;
use rustc_hash::FxHashSet;

use super::{
    leased::Leased,
    preparer::Preparer,
    storage::{Array, Ranges, Transfer, row},
    triangles::Triangles,
};
use crate::{
    Result,
    gpu::{Device, unique_id},
    scene::{
        Bounds, Mesh, MeshId, Scene, Topology,
        mesh::{
            hierarchy::Hierarchy,
            packed::{Packed, TangentFrame, VertexAttributes},
        },
        residency::{Lease, Residency},
    },
};

/// The size of a rigid vertex as skinning input, in 32-bit words.
const VERTEX_WORDS: usize =
    (size_of::<Vec3>() + size_of::<TangentFrame>() + size_of::<VertexAttributes>()) / 4;

/// Where one upload's data lies in the buffers. Clones of an uploaded mesh share it.
#[derive(Clone)]
pub(crate) struct Allocation {
    /// The indices of all its LODs.
    pub indices: Range<u32>,
    /// Each LOD's indices and error, starting with full detail.
    pub lods: Vec<(Range<u32>, f32)>,
    /// The same for shadow maps, without full detail. If there are none, the others serve.
    pub shadow_lods: Vec<(Range<u32>, f32)>,
    pub is_solid: bool,
    /// A dense mesh's rows among the clusters, and the indices of its hierarchy.
    pub clusters: Range<u32>,
    coarse_indices: Range<u32>,
    /// Its vertices; or, if it deforms, its words in the skinning input, `Meshes::sources`.
    pub vertices: Range<u32>,
    pub vertex_count: u32,
    pub influence_sets: u32,
    pub morph_count: u32,
    pub morphs_attributes: bool,
    pub deforms: bool,
    /// `None` for points and lines, and for a mesh with no triangle.
    pub triangles: Option<Arc<Triangles>>,
}

/// A mesh of the scene.
pub(crate) struct Geometry {
    id: MeshId,
    /// Changes whenever the mesh is replaced.
    pub generation: u64,
    pub topology: Topology,
    pub has_normals: bool,
    pub is_flat: bool,
    pub is_dynamic: bool,
    pub bounds: Bounds,
    pub joint_count: u32,
    pub allocation: Allocation,
    /// The upload budget can delay a replacement, and the old ranges are drawn until then.
    lease: Arc<Lease>,
}

impl Geometry {
    pub fn deforms(&self) -> bool {
        self.allocation.deforms
    }
}

pub(crate) struct Meshes {
    pub indices: Array<u32>,
    pub positions: Array<Vec3>,
    pub tangent_frames: Array<TangentFrame>,
    pub attributes: Array<VertexAttributes>,
    /// The skinning input: each deforming mesh's vertex streams, joint weights and morph targets in a row.
    pub sources: Array<u32>,
    pub clusters: Array<Cluster>,
    pub preparer: Preparer,
    cluster_ranges: Ranges,
    index_ranges: Ranges,
    vertex_ranges: Ranges,
    source_ranges: Ranges,
    /// Every allocation that a mesh holds, whether or not that mesh is in the scene.
    leased: Leased<Allocation>,
    /// By the mesh's slot.
    rows: Vec<Option<Geometry>>,
}

impl Meshes {
    pub(super) fn new(device: &Arc<Device>, renderer: u64) -> Result<Self> {
        Ok(Self {
            indices: Array::vertices(device, "indices")?,
            positions: Array::vertices(device, "positions")?,
            tangent_frames: Array::vertices(device, "directions")?,
            attributes: Array::vertices(device, "uvs and colors")?,
            sources: Array::vertices(device, "deformable meshes")?,
            clusters: Array::storage(device, "clusters")?,
            preparer: Preparer::default(),
            cluster_ranges: Ranges::default(),
            index_ranges: Ranges::default(),
            vertex_ranges: Ranges::default(),
            source_ranges: Ranges::default(),
            leased: Leased::new(renderer),
            rows: Vec::new(),
        })
    }

    /// Takes over the last scene's buffers if a clone still holds a range of them.
    pub(super) fn inherit(&mut self, old: &mut Self) {
        old.rows.clear();
        old.free_expired();
        if !old.leased.is_empty() {
            std::mem::swap(self, old);
        }
    }

    pub fn get(&self, id: MeshId) -> Option<&Geometry> {
        self.rows.get(id.slot() as usize)?.as_ref().filter(|geometry| geometry.id == id)
    }

    /// Adds to `rewritten` the slots whose ranges it changed, even if it then fails.
    pub(super) fn update(
        &mut self,
        transfer: &mut Transfer,
        scene: &mut Scene,
        rewritten: &mut FxHashSet<u32>,
    ) -> Result<()> {
        self.free_expired();
        if scene.meshes.changed().is_empty() {
            return Ok(());
        }
        self.reserve_for_new(transfer, scene)?;
        let (mut count, mut result) = (0, Ok(()));
        while let Some(&slot) = scene.meshes.changed().get(count) {
            let id = scene.meshes.at(slot).map(|(id, _)| id);
            if transfer.budget_left() == 0 && id.is_some_and(|id| self.get(id).is_none()) {
                break;
            }
            // Freed first, so that a mesh that is replaced in every frame reuses its own ranges.
            *row(&mut self.rows, slot) = None;
            self.free_expired();
            rewritten.insert(slot);
            let mesh = id.zip(scene.meshes.at_mut(slot));
            result = mesh.map_or(Ok(()), |(id, mesh)| self.make_resident(transfer, id, mesh));
            if result.is_err() {
                break;
            }
            count += 1;
        }
        scene.meshes.settle(count);
        result
    }

    /// Writes the runs of dynamic meshes that have been updated, and adds those meshes' slots to `rewritten`.
    pub(super) fn update_vertices(
        &mut self,
        transfer: &mut Transfer,
        scene: &mut Scene,
        rewritten: &mut FxHashSet<u32>,
    ) -> Result<()> {
        for (id, runs) in scene.vertex_runs.drain() {
            // One that has just been uploaded, or has yet to be, gets its new vertices with the rest.
            let Ok(mesh) = scene.meshes.get(id) else { continue };
            let geometry = self.rows.get_mut(id.slot() as usize).and_then(Option::as_mut);
            let (Some(geometry), Some(packed)) = (geometry, mesh.packed.on_host()) else { continue };
            if scene.meshes.is_changed(id.slot()) || !rewritten.insert(id.slot()) {
                continue;
            }
            geometry.bounds = mesh.bounds();
            let (mut start, count) = (geometry.allocation.vertices.start, packed.positions.len());
            let streams: [&[u32]; 3] = [
                cast_slice(&packed.positions),
                cast_slice(&packed.tangent_frames),
                cast_slice(&packed.attributes),
            ];
            for stream in streams {
                let words = (stream.len() / count) as u32;
                for run in runs.iter().map(|run| run.start * words..run.end * words) {
                    self.sources.write(
                        transfer,
                        start + run.start,
                        &stream[run.start as usize..run.end as usize],
                    )?;
                }
                start += stream.len() as u32;
            }
        }
        Ok(())
    }

    /// Grows the buffers once for all pending meshes, since each growth copies them.
    fn reserve_for_new(&mut self, transfer: &mut Transfer, scene: &Scene) -> Result<()> {
        let meshes = || scene.meshes.changed().iter().filter_map(|slot| Some(scene.meshes.at(*slot)?.1));
        let pending = meshes().filter_map(|mesh| mesh.packed.on_host());
        let rigid = meshes().filter(|mesh| !mesh.deforms).filter_map(|mesh| mesh.packed.on_host());
        let vertices = rigid.map(|packed| packed.positions.len()).sum();
        self.indices.reserve(
            transfer,
            pending
                .map(|packed| index_count(packed) + packed.hierarchy.as_ref().map_or(0, coarse_count))
                .sum(),
        )?;
        self.positions.reserve(transfer, vertices)?;
        self.tangent_frames.reserve(transfer, vertices)?;
        self.attributes.reserve(transfer, vertices)
    }

    /// Fills a mesh's row, uploading it if need be. One whose vertices only another renderer has gets no row.
    fn make_resident(&mut self, transfer: &mut Transfer, id: MeshId, mesh: &mut Mesh) -> Result<()> {
        let lease = match &mesh.packed {
            Residency::Host(packed) => {
                let lease = self.upload(transfer, packed, mesh.deforms)?;
                match &packed.hierarchy {
                    Some(hierarchy) => self.set_hierarchy(transfer, lease.key, hierarchy)?,
                    None => self.set_hierarchy(
                        transfer,
                        lease.key,
                        &Hierarchy { clusters: packed.clusters.clone(), ..Hierarchy::default() },
                    )?,
                }
                if let Some(preparation) = mesh.unprepared.take() {
                    self.preparer.add(lease.key, packed.clone(), preparation);
                }
                lease
            }
            Residency::Device(lease) => match self.leased.get(lease) {
                Some(rigid) if mesh.deforms && !rigid.deforms => {
                    self.copy_as_deformable(transfer, rigid.clone())?
                }
                _ => lease.clone(),
            },
        };
        let residency = if mesh.is_dynamic { mesh.packed.clone() } else { Residency::Device(lease.clone()) };
        if let Residency::Host(packed) = std::mem::replace(&mut mesh.packed, residency)
            && mesh.topology == Topology::Triangles
            && !packed.indices.is_empty()
            && let Some(allocation) = self.leased.by_key(lease.key)
        {
            allocation.triangles = Some(Arc::new(Triangles::of(packed)));
        }
        *row(&mut self.rows, id.slot()) = self.leased.get(&lease).map(|allocation| Geometry {
            id,
            generation: unique_id(),
            topology: mesh.topology,
            has_normals: mesh.has_normals,
            is_flat: mesh.is_flat,
            is_dynamic: mesh.is_dynamic,
            bounds: mesh.bounds(),
            joint_count: mesh.joint_count,
            allocation: allocation.clone(),
            lease: lease.clone(),
        });
        Ok(())
    }

    fn upload(&mut self, transfer: &mut Transfer, packed: &Packed, deforms: bool) -> Result<Arc<Lease>> {
        let Packed { positions, tangent_frames, attributes, influences, morphs, .. } = packed;
        let streams: [&[u32]; 7] = [
            cast_slice(positions),
            cast_slice(tangent_frames),
            cast_slice(attributes),
            &words(influences),
            &morphs.starts,
            cast_slice(&morphs.deltas),
            cast_slice(&morphs.attributes),
        ];
        let size = if deforms { streams.iter().map(|stream| stream.len()).sum() } else { positions.len() };
        let (indices, vertices) = self.allocate(index_count(packed), size, deforms)?;
        let (mut first_index, mut first) = (indices.start, vertices.start);
        let per_vertex = |count: usize| count.checked_div(positions.len()).unwrap_or(0) as u32;
        let mut end = indices.start;
        let place_lod = |(own, error): (&[u32], f32)| {
            end += own.len() as u32;
            (end - own.len() as u32..end, error)
        };
        let mut placed: Vec<_> = lods(packed).map(place_lod).collect();
        // Leased before anything is written, so that a failure frees the ranges.
        let lease = self.leased.insert(Allocation {
            shadow_lods: placed.split_off(1 + packed.lods.len()),
            lods: placed,
            is_solid: packed.shadow_proxy.is_solid,
            indices,
            clusters: 0..0,
            coarse_indices: 0..0,
            vertices,
            vertex_count: positions.len() as u32,
            influence_sets: per_vertex(influences.len()),
            morph_count: morphs.target_count,
            morphs_attributes: !morphs.attributes.is_empty(),
            deforms,
            triangles: None,
        });
        for (indices, _) in lods(packed) {
            self.indices.write(transfer, first_index, indices)?;
            first_index += indices.len() as u32;
        }
        if deforms {
            for stream in streams {
                self.sources.write(transfer, first, stream)?;
                first += stream.len() as u32;
            }
        } else {
            self.positions.write(transfer, first, positions)?;
            self.tangent_frames.write(transfer, first, tangent_frames)?;
            self.attributes.write(transfer, first, attributes)?;
        }
        Ok(lease)
    }

    /// Takes in the hierarchies that have been built in the background, and returns whether there were any.
    pub(super) fn add_prepared(&mut self, transfer: &mut Transfer) -> Result<bool> {
        let mut has_any = false;
        while let Some((key, result)) = self.preparer.take_finished() {
            self.set_hierarchy(transfer, key, result.wait())?;
            for geometry in self.rows.iter_mut().flatten().filter(|geometry| geometry.lease.key == key) {
                if let Some(new) = self.leased.get(&geometry.lease) {
                    geometry.allocation.clone_from(new);
                }
                has_any = true;
            }
        }
        Ok(has_any)
    }

    /// Gives an uploaded mesh these clusters in place of its own.
    fn set_hierarchy(&mut self, transfer: &mut Transfer, key: u64, hierarchy: &Hierarchy) -> Result<()> {
        let Some(mesh) = self.leased.by_key(key).filter(|_| !hierarchy.clusters.is_empty()) else {
            return Ok(());
        };
        mesh.coarse_indices = self.index_ranges.allocate(coarse_count(hierarchy))?;
        self.indices.reserve(transfer, mesh.coarse_indices.end as usize)?;
        let (fine, coarse) = (mesh.indices.clone(), mesh.coarse_indices.start);
        self.indices.write(transfer, coarse, &hierarchy.indices)?;
        let mut end = coarse + hierarchy.indices.len() as u32;
        for lod in &hierarchy.lods {
            self.indices.write(transfer, end, &lod.indices)?;
            end += lod.indices.len() as u32;
            mesh.lods.push((end - lod.indices.len() as u32..end, lod.error));
        }
        // A cluster's indices count on from the mesh's own into the hierarchy's.
        let placed = |index: u32| {
            index.checked_sub(fine.len() as u32).map_or(fine.start + index, |index| coarse + index)
        };
        let rows: Vec<_> = hierarchy
            .clusters
            .iter()
            .map(|it| Cluster { first_index: placed(it.first_index), ..*it })
            .collect();
        let range = self.cluster_ranges.allocate(rows.len())?;
        self.clusters
            .write(transfer, range.start, &rows)
            .inspect_err(|_| self.cluster_ranges.free(range.clone()))?;
        self.cluster_ranges.free(std::mem::replace(&mut mesh.clusters, range));
        // The old rows may have been written by this frame's copies, and may be reused by later ones.
        transfer.uploads.fence();
        Ok(())
    }

    /// Copies a rigid mesh into the skinning input on the GPU, since the CPU no longer has its vertices.
    fn copy_as_deformable(&mut self, transfer: &mut Transfer, rigid: Allocation) -> Result<Arc<Lease>> {
        let (indices, words) =
            self.allocate(rigid.indices.len(), rigid.vertices.len() * VERTEX_WORDS, true)?;
        let own_lods = rigid.lods.iter().filter(|(lod, _)| !rigid.coarse_indices.contains(&lod.start));
        let moved = |index: u32| index - rigid.indices.start + indices.start;
        let moved = |(lod, error): &(Range<u32>, f32)| (moved(lod.start)..moved(lod.end), *error);
        let lease = self.leased.insert(Allocation {
            lods: own_lods.map(moved).collect(),
            shadow_lods: rigid.shadow_lods.iter().map(moved).collect(),
            clusters: 0..0,
            coarse_indices: 0..0,
            indices: indices.clone(),
            vertices: words.clone(),
            deforms: true,
            ..rigid.clone()
        });
        self.indices.reserve(transfer, indices.end as usize)?;
        self.sources.reserve(transfer, words.end as usize)?;
        // The rigid ranges may have been written by copies before these, and may be reused by later ones.
        transfer.uploads.fence();
        self.indices.copy_to(transfer, &rigid.indices, &self.indices, indices.start);
        let next = self.positions.copy_to(transfer, &rigid.vertices, &self.sources, words.start);
        let next = self.tangent_frames.copy_to(transfer, &rigid.vertices, &self.sources, next);
        self.attributes.copy_to(transfer, &rigid.vertices, &self.sources, next);
        transfer.uploads.fence();
        Ok(lease)
    }

    /// A range of indices and one of vertices, or of skinning input if the mesh `deforms`.
    fn allocate(
        &mut self,
        index_count: usize,
        size: usize,
        deforms: bool,
    ) -> Result<(Range<u32>, Range<u32>)> {
        let ranges = if deforms { &mut self.source_ranges } else { &mut self.vertex_ranges };
        let vertices = ranges.allocate(size)?;
        let indices =
            self.index_ranges.allocate(index_count).inspect_err(|_| ranges.free(vertices.clone()))?;
        Ok((indices, vertices))
    }

    fn free_expired(&mut self) {
        while let Some(old) = self.leased.pop_expired() {
            let ranges = if old.deforms { &mut self.source_ranges } else { &mut self.vertex_ranges };
            ranges.free(old.vertices);
            self.index_ranges.free(old.indices);
            self.index_ranges.free(old.coarse_indices);
            self.cluster_ranges.free(old.clusters);
            self.preparer.retain(|key| self.leased.has(key));
        }
    }
}

/// Each LOD's indices and error, starting with full detail and ending with those for shadow maps.
fn lods(packed: &Packed) -> impl Iterator<Item = (&[u32], f32)> {
    let coarse = packed.lods.iter().chain(&packed.shadow_proxy.lods);
    [(&*packed.indices, 0.0)].into_iter().chain(coarse.map(|lod| (&*lod.indices, lod.error)))
}

fn index_count(packed: &Packed) -> usize {
    lods(packed).map(|(indices, _)| indices.len()).sum()
}

fn coarse_count(hierarchy: &Hierarchy) -> usize {
    hierarchy.indices.len() + hierarchy.lods.iter().map(|lod| lod.indices.len()).sum::<usize>()
}

/// A copy, for values that may be less aligned than words.
fn words(values: &[impl Pod]) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(values)
}
