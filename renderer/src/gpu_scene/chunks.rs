//! Groups instances into chunks that one indirect draw each can cover, and sorts the chunks by the state that
//! they need. Moving an instance touches none of this; only a chunk that comes or goes causes a new sort.

use std::{collections::BTreeSet, ops::Range, sync::Arc};

use lavis_shaders::{self as shaders, CHUNK_SIZE, NO_MEMBER};
use rustc_hash::FxHashMap;

use super::{
    materials::{Layer, Materials},
    meshes::Meshes,
    skinning::Poses,
    storage::{Array, Transfer, row},
};
use crate::{
    Result,
    gpu::Device,
    scene::{MeshId, Shading, Topology},
};

type Members = [u32; CHUNK_SIZE as usize];

/// What the members of a chunk have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Batch {
    pub mesh: MeshId,
    pub material: u32,
    pub is_flipped: bool,
    pub is_billboard: bool,
    /// The slot of a skinned or morphed instance. It has its own vertices, so it cannot be instanced.
    pub posed: Option<u32>,
}

/// The sort key of a draw. Fields that depth-only passes ignore come last, so that their draws merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct DrawState {
    pub layer: Layer,
    pub topology: Topology,
    pub is_posed: bool,
    pub is_billboard: bool,
    pub double_sided: bool,
    pub is_flipped: bool,
    pub is_luminous: bool,
    pub features: u32,
    pub maps: u32,
    pub material: u32,
}

/// Consecutive chunks with the same state, which one multi-draw indirect command covers.
pub(crate) struct Run {
    pub state: DrawState,
    pub chunks: Range<u32>,
    /// One for each chunk and LOD.
    pub draws: Range<u32>,
}

struct Chunk {
    batch: Batch,
    members: Members,
    count: u32,
    /// Its row in the sorted table, if it is drawn.
    sorted_at: Option<u32>,
    is_dirty: bool,
}

pub(crate) struct Chunks {
    /// Sorted by [`DrawState`].
    pub table: Array<shaders::Chunk>,
    pub members: Array<Members>,
    pub runs: Vec<Run>,
    /// Whether any drawn material has that shading.
    pub has_pbr: bool,
    pub has_toon: bool,
    /// The indices of all instances at LOD 0.
    pub index_count: u64,
    pub(super) is_stale: bool,
    /// Each row of the table, with the index of its chunk.
    sorted: Vec<(shaders::Chunk, u32)>,
    chunks: Vec<Chunk>,
    free_chunks: Vec<u32>,
    non_full: FxHashMap<Batch, BTreeSet<u32>>,
    /// By the instance's slot: its index among the members of all chunks.
    member_indices: Vec<Option<u32>>,
    dirty_members: Vec<u32>,
    dirty_poses: Vec<u32>,
}

impl Chunks {
    pub(super) fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            table: Array::storage(device, "chunks")?,
            members: Array::storage(device, "chunk members")?,
            runs: Vec::new(),
            has_pbr: false,
            has_toon: false,
            index_count: 0,
            is_stale: false,
            sorted: Vec::new(),
            chunks: Vec::new(),
            free_chunks: Vec::new(),
            non_full: FxHashMap::default(),
            member_indices: Vec::new(),
            dirty_members: Vec::new(),
            dirty_poses: Vec::new(),
        })
    }

    /// One past the highest chunk index ever used.
    pub fn capacity(&self) -> usize {
        self.chunks.len()
    }

    /// The instances of a run, by slot, each with its chunk's row.
    pub fn members_of(&self, run: &Run) -> impl Iterator<Item = (u32, &shaders::Chunk)> {
        let rows = &self.sorted[run.chunks.start as usize..run.chunks.end as usize];
        rows.iter().flat_map(|(row, index)| self.chunks[*index as usize].slots().map(move |slot| (slot, row)))
    }

    pub(super) fn instances_of(&self, is_chosen: impl Fn(MeshId) -> bool) -> impl Iterator<Item = u32> {
        self.chunks.iter().filter(move |chunk| is_chosen(chunk.batch.mesh)).flat_map(Chunk::slots)
    }

    pub(super) fn instances_with(&self, is_material: impl Fn(u32) -> bool) -> impl Iterator<Item = u32> {
        self.chunks.iter().filter(move |chunk| is_material(chunk.batch.material)).flat_map(Chunk::slots)
    }

    /// Moves an instance to a chunk of `batch`, or with `None` out of all.
    pub(super) fn assign(&mut self, slot: u32, batch: Option<Batch>) {
        let member_index = *row(&mut self.member_indices, slot);
        if member_index.map(|member_index| self.chunks[(member_index / CHUNK_SIZE) as usize].batch) != batch {
            member_index.into_iter().for_each(|member_index| self.remove_member(member_index));
            self.member_indices[slot as usize] = batch.map(|batch| self.add_member(slot, batch));
        }
    }

    pub(super) fn note_new_pose(&mut self, slot: u32) {
        self.dirty_poses
            .extend(self.member_indices[slot as usize].map(|member_index| member_index / CHUNK_SIZE));
    }

    fn remove_member(&mut self, member_index: u32) {
        let index = member_index / CHUNK_SIZE;
        let chunk = self.mark_dirty(index);
        chunk.members[(member_index % CHUNK_SIZE) as usize] = NO_MEMBER;
        chunk.count -= 1;
        let (batch, is_empty) = (chunk.batch, chunk.count == 0);
        self.set_non_full(batch, index, !is_empty);
        if is_empty {
            self.free_chunks.push(index);
            self.is_stale = true;
        }
    }

    fn add_member(&mut self, slot: u32, batch: Batch) -> u32 {
        let index =
            self.non_full.get(&batch).and_then(|chunks| chunks.first().copied()).unwrap_or_else(|| {
                let index = self.free_chunks.pop().unwrap_or_else(|| {
                    self.chunks.push(Chunk {
                        batch,
                        members: [NO_MEMBER; _],
                        count: 0,
                        sorted_at: None,
                        is_dirty: false,
                    });
                    self.chunks.len() as u32 - 1
                });
                self.chunks[index as usize].batch = batch;
                self.set_non_full(batch, index, true);
                self.is_stale = true;
                index
            });
        let chunk = self.mark_dirty(index);
        let place = chunk.members.iter().position(|member| *member == NO_MEMBER).unwrap_or_default();
        chunk.members[place] = slot;
        chunk.count += 1;
        if chunk.count == CHUNK_SIZE {
            self.set_non_full(batch, index, false);
        }
        index * CHUNK_SIZE + place as u32
    }

    fn set_non_full(&mut self, batch: Batch, index: u32, has_room: bool) {
        let chunks = self.non_full.entry(batch).or_default();
        if has_room {
            chunks.insert(index)
        } else {
            chunks.remove(&index)
        };
        if chunks.is_empty() {
            self.non_full.remove(&batch);
        }
    }

    fn mark_dirty(&mut self, index: u32) -> &mut Chunk {
        let chunk = &mut self.chunks[index as usize];
        if !std::mem::replace(&mut chunk.is_dirty, true) {
            self.dirty_members.push(index);
        }
        chunk
    }

    pub(super) fn update(
        &mut self,
        transfer: &mut Transfer,
        meshes: &Meshes,
        materials: &Materials,
        poses: &Poses,
    ) -> Result<()> {
        self.members.scatter(transfer, &self.dirty_members, |index| self.chunks[index as usize].members)?;
        let has_new_members = !self.dirty_members.is_empty();
        self.dirty_members.drain(..).for_each(|index| self.chunks[index as usize].is_dirty = false);

        let mut rows = std::mem::take(&mut self.dirty_poses);
        rows.retain_mut(|index| {
            let chunk = &self.chunks[*index as usize];
            let Some((at, (_, row))) = chunk.sorted_at.zip(chunk.describe(*index, meshes, materials, poses))
            else {
                self.is_stale = true;
                return false;
            };
            let old = &mut self.sorted[at as usize].0;
            *old = shaders::Chunk { first_draw: old.first_draw, ..row };
            *index = at;
            true
        });
        if self.is_stale {
            self.sort(meshes, materials, poses);
            rows = (0..self.sorted.len() as u32).collect();
        }
        if self.is_stale || has_new_members {
            let indices = |(row, index): &(shaders::Chunk, u32)| {
                u64::from(row.index_count) * u64::from(self.chunks[*index as usize].count)
            };
            self.index_count = self.sorted.iter().map(indices).sum();
        }
        rows.sort_unstable();
        rows.dedup();
        self.table.scatter(transfer, &rows, |at| self.sorted[at as usize].0)?;
        rows.clear();
        (self.dirty_poses, self.is_stale) = (rows, false);
        Ok(())
    }

    fn sort(&mut self, meshes: &Meshes, materials: &Materials, poses: &Poses) {
        let drawn = (0..)
            .zip(&self.chunks)
            .filter_map(|(index, chunk)| Some((chunk.describe(index, meshes, materials, poses)?, index)));
        let mut drawn: Vec<_> = drawn.collect();
        drawn.sort_by_key(|((state, _), _)| *state);
        self.chunks.iter_mut().for_each(|chunk| chunk.sorted_at = None);
        self.runs.clear();
        self.sorted.clear();
        for (at, ((state, row), index)) in (0..).zip(drawn) {
            self.chunks[index as usize].sorted_at = Some(at);
            let first_draw = self.runs.last().map_or(0, |run| run.draws.end);
            let draws = first_draw..first_draw + row.level_count;
            self.sorted.push((shaders::Chunk { first_draw, ..row }, index));
            match self.runs.last_mut() {
                Some(run) if run.state == state => (run.chunks.end, run.draws.end) = (at + 1, draws.end),
                _ => self.runs.push(Run { state, chunks: at..at + 1, draws }),
            }
        }
        let has = |shading| {
            self.runs.iter().any(|run| {
                materials.get(run.state.material).is_some_and(|(properties, _)| properties.shading == shading)
            })
        };
        (self.has_pbr, self.has_toon) = (has(Shading::Pbr), has(Shading::Toon));
    }
}

impl Chunk {
    fn slots(&self) -> impl Iterator<Item = u32> {
        self.members.iter().copied().filter(|slot| *slot != NO_MEMBER)
    }

    /// `None` while there is nothing to draw, or its mesh is not uploaded yet.
    fn describe(
        &self,
        index: u32,
        meshes: &Meshes,
        materials: &Materials,
        poses: &Poses,
    ) -> Option<(DrawState, shaders::Chunk)> {
        let Batch { mesh, material, is_flipped, is_billboard, posed } = self.batch;
        let geometry = meshes.get(mesh).filter(|geometry| {
            self.count > 0 && !geometry.allocation.indices.is_empty() && geometry.deforms() == posed.is_some()
        })?;
        let (vertices, bounds) = match posed {
            Some(slot) => poses.get(slot).map(|posed| (&posed.vertices, posed.bounds))?,
            None if is_billboard => (&geometry.allocation.vertices, geometry.bounds.spun()),
            None => (&geometry.allocation.vertices, geometry.bounds),
        };
        let (properties, _) = materials
            .get(material)
            .filter(|_| vertices.len() == geometry.allocation.vertex_count as usize)?;
        let state = DrawState {
            layer: properties.layer,
            topology: geometry.topology,
            is_posed: posed.is_some(),
            double_sided: properties.double_sided,
            is_flipped,
            is_billboard,
            is_luminous: properties.is_luminous,
            features: properties.features
                | if geometry.has_normals { 0 } else { shaders::FEATURE_NO_NORMALS }
                | if geometry.is_flat { shaders::FEATURE_FLAT } else { 0 },
            maps: properties.maps,
            material,
        };
        let mut row = shaders::Chunk {
            center: bounds.center(),
            first_member: index * CHUNK_SIZE,
            half_size: bounds.half_size(),
            first_index: geometry.allocation.indices.start,
            index_count: geometry.allocation.lods[0].0.len() as u32,
            level_count: geometry.allocation.lods.len() as u32,
            has_area: (geometry.topology == Topology::Triangles).into(),
            first_vertex: vertices.start,
            // The largest error keeps LOD selection from choosing a LOD that the mesh lacks.
            coarse_error: glam::Vec3::MAX,
            ..Default::default()
        };
        for (level, (indices, error)) in geometry.allocation.lods[1..].iter().enumerate() {
            (row.coarse_first_index[level], row.coarse_index_count[level], row.coarse_error[level]) =
                (indices.start, indices.len() as u32, *error);
        }
        Some((state, row))
    }
}
