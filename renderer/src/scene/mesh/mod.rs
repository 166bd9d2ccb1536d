//! Meshes: checked, completed and packed when they are made.

mod clusters;
mod data;
mod dynamic;
pub(crate) mod hierarchy;
pub(crate) mod lod;
mod morphs;
pub(crate) mod normals;
pub(crate) mod packed;
mod preparation;
pub(crate) mod shadow_proxy;
mod skinned_bounds;
mod tangents;
mod validate;
mod weights;
mod weld;

use glam::{DMat3, DVec3, Vec3, Vec4};

use super::{Bounds, Pose, SceneError, residency::Residency};
pub use data::{MeshData, MorphTarget, Topology};
pub use dynamic::VertexUpdate;
use packed::{Packed, TangentFrame, VertexAttributes, packed_color};
pub use preparation::{MeshStore, Preparation};
use skinned_bounds::SkinnedBounds;

/// meshopt and MikkTSpace take quadratic time in the triangles at one vertex, so those above this valence
/// are handled apart.
const MAX_VALENCE: u32 = 512;

/// Vertices and indices, packed for the GPU.
///
/// A renderer frees its scene's CPU copy of them once it has uploaded them, and keeps only positions and
/// indices, for rays. A clone taken after that shares the GPU's copy, which lives until the last such clone is
/// dropped, whatever becomes of the original. That renderer can draw the clone in any scene, also as
/// [`deformable`](Self::deformable). Any other renderer refuses it, so to draw a mesh with two, clone it before
/// it is uploaded.
///
/// ```
/// use lavis::glam::{Vec2, Vec3};
/// use lavis::scene::{Mesh, MeshData};
///
/// let mut data = MeshData::new(vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![0, 1, 2]);
/// data.uvs[0] = vec![Vec2::Y, Vec2::ONE, Vec2::ZERO];
/// let triangle = Mesh::new(data)?;
/// assert_eq!(triangle.bounds().max, Vec3::new(1.0, 1.0, 0.0));
/// # Ok::<(), lavis::scene::SceneError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mesh {
    name: Option<std::sync::Arc<str>>,
    pub(crate) topology: Topology,
    pub(crate) packed: Residency<Packed>,
    /// One past the highest joint that influences a vertex.
    pub(crate) joint_count: u32,
    /// The normal of its first triangle and a point on it, which give a mirror its plane.
    pub(crate) plane: (Vec3, Vec3),
    /// Points and lines without normals are unlit.
    pub(crate) has_normals: bool,
    /// Whether shaders find each triangle's normal, in place of its vertices'.
    pub(crate) is_flat: bool,
    /// Whether each instance has vertices of its own.
    pub(crate) deforms: bool,
    /// Whether its vertices keep their order, and stay on the CPU to be updated.
    pub(crate) is_dynamic: bool,
    /// How the renderer is to make its hierarchy, if that has been left to it.
    pub(crate) unprepared: Option<Preparation>,
    bounds: Bounds,
    /// The same without the triangles that have no area.
    pub(crate) solid_bounds: Bounds,
    skinned_bounds: SkinnedBounds,
}

impl Mesh {
    /// Checks the data and packs it. This is the slow step, and can run on any thread.
    pub fn new(data: MeshData) -> Result<Self, SceneError> {
        Self::with_preparation(data, &Preparation::default())
    }

    /// The same, with a dense mesh's levels of detail made later, or taken from a cache.
    pub fn with_preparation(mut data: MeshData, preparation: &Preparation) -> Result<Self, SceneError> {
        data.check()?;
        data.list_indices();
        data.drop_unused_vertices();
        let is_flat = data.share_flat_vertices();
        Ok(Self::pack(data, is_flat, preparation))
    }

    /// A mesh for [`Scene::update_vertices`](super::Scene::update_vertices). Its vertices keep their numbers and stay
    /// on the CPU, it has no LODs, and each instance has a copy of them on the device. Without normals it is shaded flat.
    #[doc(alias("cloth", "procedural mesh"))]
    pub fn dynamic(mut data: MeshData) -> Result<Self, SceneError> {
        data.check()?;
        data.list_indices();
        data.keep_order = true;
        let is_flat = data.normals.is_empty() && data.topology == Topology::Triangles;
        if is_flat {
            data.normals = vec![Vec3::ZERO; data.positions.len()];
        }
        Ok(Self { deforms: true, is_dynamic: true, ..Self::pack(data, is_flat, &Preparation::default()) })
    }

    fn pack(mut data: MeshData, is_flat: bool, preparation: &Preparation) -> Self {
        data.complete_normals();
        let bounds = Bounds::of(data.positions.iter().copied());
        let plane = data.first_plane();
        let is_dense = data.is_dense();
        let has_lods = !is_dense && !data.order_for_vertex_cache();
        let mut indices = is_dense.then(|| std::mem::take(&mut data.indices));
        let streams = || (tangent_frames(&data), attributes(&data));
        let (clusters, (tangent_frames, attributes)) = match &mut indices {
            Some(indices) => rayon::join(|| clusters::split(indices, &data.positions), streams),
            None => (Vec::new(), streams()),
        };
        let (lods, shadow_proxy) =
            if has_lods { rayon::join(|| data.lods(), || data.shadow_proxy()) } else { Default::default() };
        let mut packed = Packed {
            clusters,
            hierarchy: None,
            lods,
            shadow_proxy,
            tangent_frames,
            attributes,
            influences: weights::pack(&data),
            morphs: morphs::pack(&data),
            indices: indices.unwrap_or(data.indices),
            positions: data.positions,
        };
        if data.topology == Topology::Triangles {
            weld::weld(&mut [(&mut packed, Vec3::ZERO)]);
        }
        if is_dense {
            let build = || (!preparation.in_background).then(|| preparation.hierarchy(&packed, true));
            packed.hierarchy = preparation.stored(&packed).or_else(build);
        }
        let skinned_bounds = SkinnedBounds::of(&packed);
        Self {
            unprepared: (is_dense && packed.hierarchy.is_none()).then(|| preparation.clone()),
            name: None,
            is_dynamic: false,
            topology: data.topology,
            deforms: !packed.influences.is_empty() || packed.morphs.target_count > 0,
            solid_bounds: morphs::solid_bounds(&packed.positions, &packed.indices, data.topology),
            packed: Residency::new(packed),
            joint_count: skinned_bounds.joint_count(),
            plane,
            is_flat,
            has_normals: data.topology == Topology::Triangles || !data.normals.is_empty(),
            bounds,
            skinned_bounds,
        }
    }

    /// The same mesh, fit for a [vertex function](super::Custom): each instance gets vertices of its own.
    pub fn deformable(self) -> Self {
        Self { deforms: true, ..self }
    }

    /// The same mesh, under a name that reports know it by.
    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// That name. An imported mesh has the one in its file, or else its place there.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its AABB in the rest pose.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// What its indices list.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// Its positions at rest and its indices, until they are uploaded. Their order may have changed.
    #[doc(hidden)]
    pub fn geometry(&self) -> Option<(&[Vec3], &[u32])> {
        self.packed.on_host().map(|packed| (&*packed.positions, &*packed.indices))
    }

    pub(super) fn check_renderer(&self, renderer: Option<u64>) -> Result<(), SceneError> {
        self.packed.check_renderer(renderer, format_args!("the mesh"))
    }

    /// Whether a transform leaves anything of it to see. Files hide things by a scale of zero.
    pub(crate) fn survives(&self, DMat3 { x_axis: x, y_axis: y, z_axis: z }: DMat3) -> bool {
        let spans = if self.topology == Topology::Triangles {
            [x.cross(y), y.cross(z), z.cross(x)]
        } else {
            [x, y, z]
        };
        spans != [DVec3::ZERO; 3]
    }

    /// Each joint that influences a vertex, with the AABB of the vertices that it influences.
    pub(crate) fn joints_in_use(&self) -> impl Iterator<Item = (usize, Bounds)> + Clone {
        self.skinned_bounds.joints.iter().copied().enumerate().filter(|(_, held)| !held.is_empty())
    }

    /// Makes new meshes that are parts of one shape share one hull outline. Each comes with the place of its origin.
    #[cfg(feature = "import")]
    pub(crate) fn weld_together<'m>(parts: impl Iterator<Item = (&'m mut Self, Vec3)>) {
        let solid = parts.filter(|(mesh, _)| mesh.topology == Topology::Triangles);
        weld::weld(
            &mut solid
                .filter_map(|(mesh, origin)| Some((mesh.packed.unshared()?, origin)))
                .collect::<Vec<_>>(),
        );
    }

    /// The exact box round what is drawn in that pose. `None` where `posed_bounds` is as good, or must do.
    pub(crate) fn drawn_bounds(&self, pose: Option<&Pose>) -> Option<Bounds> {
        if !self.deforms {
            return Some(self.solid_bounds);
        }
        let is_loose = |packed: &&Packed| packed.morphs.target_count > 0 || self.solid_bounds != self.bounds;
        let packed = self.packed.on_host().filter(is_loose)?;
        Some(morphs::drawn_bounds(packed, self.topology, pose.unwrap_or(&Pose::default())))
            .filter(|it| !it.is_empty())
    }

    /// A box that holds it in `pose`.
    pub(crate) fn posed_bounds(&self, pose: &Pose) -> Bounds {
        self.skinned_bounds.posed(self.bounds, pose)
    }
}

impl MeshData {
    /// Returns whether some vertex exceeds [`MAX_VALENCE`].
    fn order_for_vertex_cache(&mut self) -> bool {
        if self.topology != Topology::Triangles || self.keep_order || self.indices.is_empty() {
            return false;
        }
        let mut uses = vec![0; self.positions.len()];
        self.indices.iter().for_each(|&index| uses[index as usize] += 1);
        let is_regular =
            |triangle: &&[u32; 3]| triangle.iter().all(|&index| uses[index as usize] <= MAX_VALENCE);
        let (regular, irregular): (Vec<_>, Vec<[u32; 3]>) =
            self.indices.as_chunks().0.iter().partition(is_regular);
        self.indices = regular.into_flattened();
        meshopt::optimize_vertex_cache_in_place(&mut self.indices, self.positions.len());
        self.indices.extend(irregular.as_flattened());
        !irregular.is_empty()
    }

    /// Parts often share one long list of vertices, which would swell each one's bounds and memory.
    fn drop_unused_vertices(&mut self) {
        const UNUSED: u32 = u32::MAX;
        let mut renumbered = vec![UNUSED; self.positions.len()];
        let mut sources = Vec::new();
        for &index in &self.indices {
            if renumbered[index as usize] == UNUSED {
                renumbered[index as usize] = sources.len() as u32;
                sources.push(index);
            }
        }
        if sources.len() < self.positions.len() {
            self.gather(&sources);
            self.indices.iter_mut().for_each(|index| *index = renumbered[*index as usize]);
        }
    }
}

fn tangent_frames(data: &MeshData) -> Vec<TangentFrame> {
    let pack = |vertex: usize| {
        let normal = data.normals.get(vertex).copied().unwrap_or(Vec3::Y);
        let tangent = tangents::usable(data.tangents.get(vertex).copied(), normal);
        TangentFrame::new(normal, tangent)
    };
    (0..data.positions.len()).map(pack).collect()
}

fn attributes(data: &MeshData) -> Vec<VertexAttributes> {
    let pack = |vertex: usize| {
        let color = data.colors.get(vertex).copied().unwrap_or(Vec4::ONE);
        VertexAttributes {
            uvs: data.uvs.each_ref().map(|set| set.get(vertex).copied().unwrap_or_default()),
            color: packed_color(color),
        }
    };
    (0..data.positions.len()).map(pack).collect()
}

#[cfg(test)]
mod tests;
