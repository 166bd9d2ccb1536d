//! Every mesh's vertices and indices, in shared arrays so that one indirect command can draw many.

use std::{ops::Range, sync::Arc};

use bytemuck::cast_slice;
use glam::Vec3;
use rustc_hash::FxHashSet;

use super::storage::{Array, Ranges, Transfer, row};
use crate::{
    Error, Result,
    gpu::Device,
    scene::{
        Bounds, Mesh, MeshId, Scene, Topology,
        mesh::packed::{Packed, TangentFrame, VertexAttributes},
    },
};

pub(crate) struct Geometry {
    id: MeshId,
    /// Tells one upload of a mesh from the next.
    pub upload: u64,
    pub topology: Topology,
    pub has_normals: bool,
    pub bounds: Bounds,
    /// Of all its levels of detail.
    pub indices: Range<u32>,
    /// Each one's indices and error, the whole mesh first.
    pub levels: Vec<(Range<u32>, f32)>,
    /// Its vertices; or, if it deforms, its words among the sources that each instance is posed from.
    pub place: Range<u32>,
    pub vertex_count: u32,
    pub joint_count: u32,
    pub influence_sets: u32,
    pub morph_count: u32,
    deforms: bool,
}

impl Geometry {
    pub fn deforms(&self) -> bool {
        self.deforms
    }
}

pub(crate) struct Meshes {
    pub indices: Array<u32>,
    pub positions: Array<Vec3>,
    pub tangent_frames: Array<TangentFrame>,
    pub attributes: Array<VertexAttributes>,
    pub sources: Array<u32>,
    index_ranges: Ranges,
    vertex_ranges: Ranges,
    source_ranges: Ranges,
    rows: Vec<Option<Geometry>>,
}

impl Meshes {
    pub(super) fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            indices: Array::vertices(device, "indices")?,
            positions: Array::vertices(device, "positions")?,
            tangent_frames: Array::vertices(device, "directions")?,
            attributes: Array::vertices(device, "uvs and colors")?,
            sources: Array::storage(device, "deformable meshes")?,
            index_ranges: Ranges::default(),
            vertex_ranges: Ranges::default(),
            source_ranges: Ranges::default(),
            rows: Vec::new(),
        })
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
        if scene.meshes.changed().is_empty() {
            return Ok(());
        }
        self.reserve_for_new(transfer, scene)?;
        let (mut count, mut result) = (0, Ok(()));
        while let Some(&slot) = scene.meshes.changed().get(count) {
            let mesh = scene.meshes.at(slot);
            if transfer.budget_left() == 0 && mesh.is_some_and(|(id, _)| self.get(id).is_none()) {
                break;
            }
            self.free(slot);
            rewritten.insert(slot);
            result = mesh.map_or(Ok(()), |(id, mesh)| self.upload(transfer, id, mesh));
            if result.is_err() {
                break;
            }
            scene.meshes.at_mut(slot).into_iter().for_each(|mesh| mesh.packed = None);
            count += 1;
        }
        scene.meshes.settle(count);
        result
    }

    /// Grows once for all that is waiting, not step by step.
    fn reserve_for_new(&mut self, transfer: &mut Transfer, scene: &Scene) -> Result<()> {
        let meshes = || scene.meshes.changed().iter().filter_map(|slot| Some(scene.meshes.at(*slot)?.1));
        let waiting = || meshes().filter_map(|mesh| mesh.packed.as_deref());
        let rigid = meshes().filter(|mesh| !mesh.deforms).filter_map(|mesh| mesh.packed.as_deref());
        let vertices = rigid.map(|packed| packed.positions.len()).sum();
        self.indices.reserve(transfer, waiting().map(index_count).sum())?;
        self.positions.reserve(transfer, vertices)?;
        self.tangent_frames.reserve(transfer, vertices)?;
        self.attributes.reserve(transfer, vertices)
    }

    fn free(&mut self, slot: u32) {
        if let Some(old) = row(&mut self.rows, slot).take() {
            let ranges = if old.deforms() { &mut self.source_ranges } else { &mut self.vertex_ranges };
            ranges.give_back(old.place);
            self.index_ranges.give_back(old.indices);
        }
    }

    fn upload(&mut self, transfer: &mut Transfer, id: MeshId, mesh: &Mesh) -> Result<()> {
        let packed = mesh
            .packed
            .as_deref()
            .ok_or_else(|| Error::Misuse(format!("{id:?} gave its vertices to an earlier upload")))?;
        let Packed { positions, tangent_frames, attributes, influences, morphs, .. } = packed;
        let source: [&[u32]; 5] = [
            cast_slice(positions),
            cast_slice(tangent_frames),
            cast_slice(attributes),
            &words(influences),
            cast_slice(morphs),
        ];
        let place = match mesh.deforms {
            true => self.source_ranges.take(source.iter().map(|part| part.len()).sum())?,
            false => self.vertex_ranges.take(positions.len())?,
        };
        let per_vertex = |count: usize| count.checked_div(positions.len()).unwrap_or(0) as u32;
        let indices = self.index_ranges.take(index_count(packed))?;
        let mut end = indices.start;
        let place_level = |(own, error): (&[u32], f32)| {
            end += own.len() as u32;
            (end - own.len() as u32..end, error)
        };
        let geometry = Geometry {
            id,
            upload: crate::gpu::unique_id(),
            topology: mesh.topology,
            has_normals: mesh.has_normals,
            bounds: mesh.bounds(),
            levels: levels(packed).map(place_level).collect(),
            indices,
            place,
            vertex_count: positions.len() as u32,
            joint_count: mesh.joint_count,
            influence_sets: per_vertex(influences.len()),
            morph_count: per_vertex(morphs.len()),
            deforms: mesh.deforms,
        };
        let mut first = geometry.place.start;
        let mut placed = geometry.levels.iter().zip(levels(packed));
        let written =
            placed.try_for_each(|((place, _), (own, _))| self.indices.write(transfer, place.start, own));
        let written = written.and_then(|()| {
            if mesh.deforms {
                return source.iter().try_for_each(|part| {
                    first += part.len() as u32;
                    self.sources.write(transfer, first - part.len() as u32, part)
                });
            }
            self.positions.write(transfer, first, positions)?;
            self.tangent_frames.write(transfer, first, tangent_frames)?;
            self.attributes.write(transfer, first, attributes)
        });
        *row(&mut self.rows, id.slot()) = Some(geometry);
        written.inspect_err(|_| self.free(id.slot()))
    }
}

fn levels(packed: &Packed) -> impl Iterator<Item = (&[u32], f32)> {
    [(&*packed.indices, 0.0)]
        .into_iter()
        .chain(packed.levels.iter().map(|level| (&*level.indices, level.error)))
}

fn index_count(packed: &Packed) -> usize {
    levels(packed).map(|(indices, _)| indices.len()).sum()
}

/// A copy, for values that may be less aligned than words.
fn words(values: &[impl bytemuck::Pod]) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(values)
}
