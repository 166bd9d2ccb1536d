//! Groups instances into chunks that one indirect draw each can cover, and keeps the chunks in the order of the state
//! that they need. Moving an instance touches none of this.

use std::{collections::BTreeSet, ops::Range, sync::Arc};

use lavis_shaders::{self as shaders, CHUNK_SIZE, NO_MEMBER};
use rustc_hash::FxHashMap;

use super::{
    draw_layout::{DrawLayout, DrawState, Placed, Run},
    material_rows::Layer,
    materials::Materials,
    meshes::{Allocation, Meshes},
    skinning::Poses,
    storage::{Array, Transfer, row},
};
use crate::{
    Result,
    gpu::Device,
    scene::{MeshId, Shading, Topology},
};

type Members = [u32; CHUNK_SIZE as usize];

/// A dense mesh with several instances is culled as a whole if they have more clusters than this together.
const MAX_CLUSTERS_PER_MESH: usize = 1 << 17;
/// Past this many clusters in the scene, the remaining dense meshes are culled as a whole.
const MAX_CLUSTERS: usize = 1 << 22;
/// When more chunks than this change their place at once, sorting them all is quicker.
const MAX_INSERTIONS: usize = 64;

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

struct Chunk {
    batch: Batch,
    members: Members,
    count: u32,
    /// A power of two. All members have an index below it.
    width: u32,
    /// `None` while it is not drawn.
    drawn: Option<(DrawState, shaders::Chunk)>,
    is_dirty: bool,
}

pub(crate) struct Chunks {
    pub layout: DrawLayout,
    pub table: Array<shaders::Chunk>,
    pub members: Array<Members>,
    /// How many updates have written to either.
    pub edit_count: u64,
    pub runs: Vec<Run>,
    /// Whether any drawn material has that shading.
    pub has_pbr: bool,
    pub has_toon: bool,
    pub has_hatch: bool,
    pub has_wash: bool,
    /// The indices of all instances at LOD 0.
    pub index_count: u64,
    /// Whether every chunk must be described again.
    pub(super) is_stale: bool,
    is_layout_stale: bool,
    /// The drawn chunks in draw order, each with its index.
    sorted: Vec<(DrawState, u32)>,
    chunks: Vec<Chunk>,
    free_chunks: Vec<u32>,
    non_full: FxHashMap<Batch, BTreeSet<u32>>,
    /// By the instance's slot: its index among the members of all chunks.
    member_indices: Vec<Option<u32>>,
    dirty_members: Vec<u32>,
    dirty_rows: Vec<u32>,
}

impl Chunks {
    pub(super) fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            layout: DrawLayout::new(device)?,
            table: Array::storage(device, "chunks")?,
            members: Array::storage(device, "chunk members")?,
            edit_count: 0,
            runs: Vec::new(),
            has_pbr: false,
            has_toon: false,
            has_hatch: false,
            has_wash: false,
            index_count: 0,
            is_stale: false,
            is_layout_stale: false,
            sorted: Vec::new(),
            chunks: Vec::new(),
            free_chunks: Vec::new(),
            non_full: FxHashMap::default(),
            member_indices: Vec::new(),
            dirty_members: Vec::new(),
            dirty_rows: Vec::new(),
        })
    }

    /// One past the highest chunk index ever used.
    pub fn capacity(&self) -> usize {
        self.chunks.len()
    }

    /// The instances of a run, by slot, each with its chunk's row.
    pub fn members_of(&self, run: &Run) -> impl Iterator<Item = (u32, &shaders::Chunk)> {
        let rows = &self.sorted[run.chunks.start as usize..run.chunks.end as usize];
        let chunks = rows.iter().map(|(_, index)| &self.chunks[*index as usize]);
        chunks.flat_map(|chunk| {
            chunk.drawn.iter().flat_map(|(_, row)| chunk.slots().map(move |slot| (slot, row)))
        })
    }

    pub(super) fn instances_of(&self, is_chosen: impl Fn(MeshId) -> bool) -> impl Iterator<Item = u32> {
        self.chunks.iter().filter(move |chunk| is_chosen(chunk.batch.mesh)).flat_map(Chunk::slots)
    }

    pub(super) fn instances_with(&self, is_material: impl Fn(u32) -> bool) -> impl Iterator<Item = u32> {
        self.chunks.iter().filter(move |chunk| is_material(chunk.batch.material)).flat_map(Chunk::slots)
    }

    /// Moves an instance to a chunk of `batch`, or with `None` out of all. Returns the batch that it had.
    pub(super) fn assign(&mut self, slot: u32, batch: Option<Batch>) -> Option<Batch> {
        let member_index = *row(&mut self.member_indices, slot);
        let old = member_index.map(|member_index| self.chunks[(member_index / CHUNK_SIZE) as usize].batch);
        if old != batch {
            member_index.into_iter().for_each(|member_index| self.remove_member(member_index));
            self.member_indices[slot as usize] = batch.map(|batch| self.add_member(slot, batch));
        }
        old
    }

    pub(super) fn note_new_pose(&mut self, slot: u32) {
        self.dirty_rows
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
            self.dirty_rows.push(index);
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
                        width: 0,
                        drawn: None,
                        is_dirty: false,
                    });
                    self.chunks.len() as u32 - 1
                });
                (self.chunks[index as usize].batch, self.chunks[index as usize].width) = (batch, 0);
                self.set_non_full(batch, index, true);
                index
            });
        let chunk = self.mark_dirty(index);
        let place = chunk.members.iter().position(|member| *member == NO_MEMBER).unwrap_or_default();
        chunk.members[place] = slot;
        chunk.count += 1;
        let (is_full, is_wider) = (chunk.count == CHUNK_SIZE, place as u32 >= chunk.width);
        chunk.width = chunk.width.max((place as u32 + 1).next_power_of_two());
        self.dirty_rows.extend(is_wider.then_some(index));
        self.is_layout_stale |= is_wider;
        if is_full {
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

        if std::mem::take(&mut self.is_stale) {
            self.is_layout_stale = true;
            self.dirty_rows.extend(0..self.chunks.len() as u32);
        }
        self.dirty_rows.sort_unstable();
        self.dirty_rows.dedup();
        self.describe_dirty(meshes, materials, poses);
        let row = |index: u32| self.chunks[index as usize].drawn.map(|(_, row)| row).unwrap_or_default();
        self.table.scatter(transfer, &self.dirty_rows, row)?;
        self.edit_count += u64::from(has_new_members || !self.dirty_rows.is_empty());
        self.dirty_rows.clear();
        if self.is_layout_stale || has_new_members {
            let indices = |chunk: &Chunk| {
                chunk.drawn.map_or(0, |(_, row)| u64::from(row.index_count) * u64::from(chunk.count))
            };
            self.index_count = self.chunks.iter().map(indices).sum();
        }
        if self.is_layout_stale {
            self.lay_out(transfer, meshes)?;
            self.note_shadings(materials);
        }
        self.is_layout_stale = false;
        Ok(())
    }

    /// Brings the dirty chunks' rows up to date, and their places in the order.
    fn describe_dirty(&mut self, meshes: &Meshes, materials: &Materials, poses: &Poses) {
        let mut move_count = 0;
        for &index in &self.dirty_rows {
            let chunk = &mut self.chunks[index as usize];
            let described = chunk.describe(meshes, materials, poses);
            let [old, new] = [std::mem::replace(&mut chunk.drawn, described), described]
                .map(|it| it.map(|(state, _)| (state, index)));
            move_count += usize::from(old != new);
            if old != new && move_count <= MAX_INSERTIONS {
                old.and_then(|old| self.sorted.binary_search(&old).ok()).map(|at| self.sorted.remove(at));
                new.into_iter().for_each(|new| {
                    self.sorted.insert(self.sorted.partition_point(|other| *other < new), new)
                });
            }
        }
        if move_count > MAX_INSERTIONS {
            self.sorted = self
                .chunks
                .iter()
                .zip(0..)
                .filter_map(|(chunk, index)| Some((chunk.drawn?.0, index)))
                .collect();
            self.sorted.sort_unstable();
        }
        self.is_layout_stale |= move_count > 0;
    }

    fn lay_out(&mut self, transfer: &mut Transfer, meshes: &Meshes) -> Result<()> {
        let chunks = self.sorted.iter().map(|(state, index)| (*state, *index, &self.chunks[*index as usize]));
        // A cluster's bounds are wrong once its mesh is posed or turned to the camera.
        let clusters_of = |Batch { mesh, is_billboard, posed, .. }| {
            meshes
                .get(mesh)
                .filter(|_| !is_billboard && posed.is_none())
                .map_or(0..0, |it| it.allocation.clusters.clone())
        };
        let mut widths = FxHashMap::<MeshId, usize>::default();
        for (.., chunk) in chunks.clone().filter(|(.., chunk)| !clusters_of(chunk.batch).is_empty()) {
            *widths.entry(chunk.batch.mesh).or_default() += chunk.width as usize;
        }
        let mut lanes = 0;
        let placed = chunks.map(|(state, index, chunk)| {
            let clusters = Some(clusters_of(chunk.batch)).filter(|clusters| {
                let fits = widths
                    .get(&chunk.batch.mesh)
                    .is_some_and(|width| *width == 1 || width * clusters.len() <= MAX_CLUSTERS_PER_MESH);
                lanes += usize::from(fits) * chunk.width as usize * clusters.len();
                fits && lanes <= MAX_CLUSTERS
            });
            let level_count = chunk.drawn.map_or(0, |(_, row)| row.level_count);
            Placed { state, index, width: chunk.width, level_count, clusters: clusters.unwrap_or_default() }
        });
        self.layout.lay_out(transfer, placed, self.chunks.len() as u32, &mut self.runs)
    }

    fn note_shadings(&mut self, materials: &Materials) {
        let has = |shading| {
            self.runs.iter().any(|run| {
                materials.get(run.state.material).is_some_and(|(properties, _)| properties.shading == shading)
            })
        };
        (self.has_pbr, self.has_hatch, self.has_wash) =
            (has(Shading::Pbr), has(Shading::Hatch), has(Shading::Wash));
        self.has_toon = has(Shading::Toon) || self.has_hatch || self.has_wash;
    }
}

impl Chunk {
    fn slots(&self) -> impl Iterator<Item = u32> {
        self.members.iter().copied().filter(|slot| *slot != NO_MEMBER)
    }

    /// `None` while there is nothing to draw, or its mesh is not uploaded yet.
    fn describe(
        &self,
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
        // A cutout needs its UVs, and a vertex function may pull seams apart.
        let casts_by_shape =
            properties.layer == Layer::Opaque && properties.features & shaders::FEATURE_CUSTOM == 0;
        let state = DrawState {
            layer: properties.layer,
            topology: geometry.topology,
            is_posed: posed.is_some(),
            double_sided: properties.double_sided,
            is_flipped,
            is_billboard,
            is_luminous: properties.is_luminous,
            is_open: !(casts_by_shape && geometry.allocation.is_solid),
            features: properties.features
                | if geometry.has_normals { 0 } else { shaders::FEATURE_NO_NORMALS }
                | if geometry.is_flat { shaders::FEATURE_FLAT } else { 0 },
            maps: properties.maps,
            material,
        };
        let Allocation { lods, shadow_lods, .. } = &geometry.allocation;
        let shadow_lods = if casts_by_shape && !shadow_lods.is_empty() { shadow_lods } else { &lods[1..] };
        let row = shaders::Chunk {
            center: bounds.center(),
            width: self.width,
            is_single_sided: (!properties.double_sided).into(),
            half_size: bounds.half_size(),
            first_index: geometry.allocation.indices.start,
            index_count: lods[0].0.len() as u32,
            level_count: lods.len().max(1 + shadow_lods.len()) as u32,
            has_area: (geometry.topology == Topology::Triangles).into(),
            first_vertex: vertices.start,
            coarse: [&lods[1..], shadow_lods].map(coarse_levels),
            ..Default::default()
        };
        Some((state, row))
    }
}

fn coarse_levels(lods: &[(Range<u32>, f32)]) -> shaders::CoarseLevels {
    // The largest error keeps LOD selection from choosing a LOD that the mesh lacks.
    let mut row = shaders::CoarseLevels { error: glam::Vec3::MAX, ..Default::default() };
    for (level, (indices, error)) in lods.iter().enumerate() {
        (row.first_index[level], row.index_count[level], row.error[level]) =
            (indices.start, indices.len() as u32, *error);
    }
    row
}
