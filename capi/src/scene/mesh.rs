//! Meshes.

use std::{
    ffi::{c_char, c_void},
    mem::MaybeUninit,
};

use lavis::{
    glam::Vec4,
    scene::{Mesh, MeshData, MorphTarget, Topology, VertexUpdate},
};

use super::{Arrival, with_scene};
use crate::{arguments::*, handles::*, renderer::RENDERERS, result::*, vulkan::*};

/// What a list of indices or vertices makes.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum LavisTopology {
    /// Three to a triangle. A mesh's are counter-clockwise from the front.
    Triangles = 0,
    /// Two to a line.
    Lines = 1,
    /// One to a point.
    Points = 2,
}

/// Choices about a mesh.
#[repr(C)]
pub enum LavisMeshFlagBits {
    /// It takes `lavisUpdateMeshVertices`. It has no levels of detail, and each instance has a copy of its vertices.
    DynamicBit = 0x1,
    /// It takes a material's vertex function, as a skinned or morphed mesh does anyway. On any other mesh, such a
    /// function fails the frame.
    DeformableBit = 0x2,
    /// Its triangles keep their order, and get no levels of detail.
    KeepOrderBit = 0x4,
    /// It gets MikkTSpace tangents from its first texture coordinates, for a normal map. Not for a dynamic mesh.
    GenerateTangentsBit = 0x8,
}

/// Bits of `LavisMeshFlagBits`.
pub type LavisMeshFlags = VkFlags;

/// One value for each vertex. Attributes may be interleaved.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct LavisAttribute {
    /// The first vertex's value, or null if there are none.
    pub data: *const c_void,
    /// The bytes from one value to the next. With 0 there are no gaps.
    pub stride: u32,
}

/// The attributes that can be morphed and updated.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct LavisVertices {
    /// Three floats.
    pub positions: LavisAttribute,
    /// Three floats. Without them, triangles are flat.
    pub normals: LavisAttribute,
    /// Four floats, the last being the handedness; in a morph target, three.
    pub tangents: LavisAttribute,
    /// Two sets of two floats.
    pub tex_coords: [LavisAttribute; 2],
    /// Four linear floats, which multiply the base color.
    pub colors: LavisAttribute,
}

/// A mesh. Of its attributes only the positions are required.
#[repr(C)]
pub struct LavisMeshInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// Its choices.
    pub flags: LavisMeshFlags,
    /// For reports. Optional.
    pub name: *const c_char,
    /// What the indices list.
    pub topology: MaybeUninit<LavisTopology>,
    /// How many vertices.
    pub vertex_count: u32,
    /// Their attributes.
    pub vertices: LavisVertices,
    /// For skinning, two sets of four `uint16_t` joints.
    pub joints: [LavisAttribute; 2],
    /// Four floats for each set of joints.
    pub weights: [LavisAttribute; 2],
    /// With 0, the vertices are taken in order.
    pub index_count: u32,
    /// The bytes in one index: 2 or 4.
    pub index_size: u32,
    /// The indices.
    pub indices: *const c_void,
    /// How many morph targets.
    pub morph_target_count: u32,
    /// What each adds to the vertices.
    pub morph_targets: *const LavisVertices,
}
growable!(LavisMeshInfo..morph_targets);

impl LavisAttribute {
    unsafe fn read<const N: usize, T: From<[f32; N]>>(self, count: u32, name: &str) -> Result<Vec<T>> {
        Ok(strided::<[f32; N]>(self.data, self.stride, count, name)?.into_iter().map(T::from).collect())
    }
}

impl LavisVertices {
    /// All but the tangents, whose width differs.
    unsafe fn read(&self, count: u32) -> Result<MorphTarget> {
        let mut read = MorphTarget::default();
        read.positions = self.positions.read(count, "positions")?;
        read.normals = self.normals.read(count, "normals")?;
        read.uvs =
            [self.tex_coords[0].read(count, "texCoords")?, self.tex_coords[1].read(count, "texCoords")?];
        read.colors = self.colors.read(count, "colors")?;
        Ok(read)
    }
}

unsafe fn mesh_data(info: &LavisMeshInfo) -> Result<MeshData> {
    let topologies = [
        (LavisTopology::Triangles, Topology::Triangles),
        (LavisTopology::Lines, Topology::Lines),
        (LavisTopology::Points, Topology::Points),
    ];
    let count = info.vertex_count;
    require(!info.vertices.positions.data.is_null(), "`positions` is null")?;
    let indices = match (info.index_count, info.index_size) {
        (0, _) => Vec::new(),
        (count, 2) => {
            slice(info.indices.cast::<u16>(), count, "indices")?.iter().map(|it| u32::from(*it)).collect()
        }
        (count, 4) => slice(info.indices.cast::<u32>(), count, "indices")?.to_vec(),
        _ => return Err(invalid("`indexSize` must be 2 or 4")),
    };
    let MorphTarget { positions, normals, uvs, colors, .. } = info.vertices.read(count)?;
    let mut data = MeshData::new(positions, indices);
    (data.normals, data.uvs, data.colors) = (normals, uvs, colors);
    data.tangents = info.vertices.tangents.read(count, "tangents")?;
    data.topology = choose(info.topology, &topologies, "topology")?;
    data.keep_order = info.flags & LavisMeshFlagBits::KeepOrderBit as u32 != 0;
    for (joints, weights) in std::iter::zip(info.joints, info.weights) {
        require(
            joints.data.is_null() == weights.data.is_null(),
            "give both `joints` and `weights`, or neither",
        )?;
        let joints = strided::<[u16; 4]>(joints.data, joints.stride, count, "joints")?;
        let set: Vec<_> = joints.into_iter().zip(weights.read::<4, Vec4>(count, "weights")?).collect();
        data.influences.extend((!set.is_empty()).then_some(set));
    }
    for target in slice(info.morph_targets, info.morph_target_count, "morphTargets")? {
        data.morph_targets.push_mut(target.read(count)?).tangents =
            target.tangents.read(count, "tangents")?;
    }
    Ok(data)
}

/// The slow step, which takes no lock.
unsafe fn prepare(renderer: LavisRenderer, info: *const LavisMeshInfo) -> Result<Mesh> {
    use LavisMeshFlagBits::*;
    let (shared, info) = (RENDERERS.get(renderer)?, read(info, "info")?);
    check_flags(info.flags, GenerateTangentsBit as u32, "flags")?;
    let [is_dynamic, is_deformable, gets_tangents] =
        [DynamicBit, DeformableBit, GenerateTangentsBit].map(|bit| info.flags & bit as u32 != 0);
    require(!(is_dynamic && gets_tangents), "generated tangents would renumber a dynamic mesh's vertices")?;
    let (name, mut data) = (optional_text(info.name, "name")?, mesh_data(&info)?);
    let mesh = shared.on_workers(|| {
        if gets_tangents {
            data.generate_tangents(false)?;
        }
        if is_dynamic { Mesh::dynamic(data) } else { Mesh::new(data) }
    })?;
    let mesh = if is_deformable { mesh.deformable() } else { mesh };
    Ok(name.into_iter().fold(mesh, Mesh::named))
}

/// Checks and packs a mesh, and makes its levels of detail. Later frames upload it.
///
/// Ownership: it copies the data. The caller ends it with `lavisDestroyMesh`.
/// Threads: any, even while another thread edits the scene or has a frame open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisCreateMesh(
    renderer: LavisRenderer,
    info: *const LavisMeshInfo,
    mesh: *mut LavisMesh,
) -> LavisResult {
    guard(|| {
        let (handle, shared) = (out(mesh, "mesh")?, RENDERERS.get(renderer)?);
        handle.put(shared.send(Arrival::Mesh(Box::new(prepare(renderer, info)?))))
    })
}

/// Replaces a mesh's vertices and indices for all of its instances.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetMesh(
    renderer: LavisRenderer,
    mesh: LavisMesh,
    info: *const LavisMeshInfo,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        Ok(scene.replace_mesh(handles.meshes.id(mesh)?, prepare(renderer, info)?)?)
    })
}

/// Rewrites `count` vertices of a dynamic mesh, from `first` on. A null attribute stays as it is. What moves gets
/// motion vectors.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisUpdateMeshVertices(
    renderer: LavisRenderer,
    mesh: LavisMesh,
    first: u32,
    count: u32,
    vertices: *const LavisVertices,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        let given = slice(vertices, 1, "vertices")?[0];
        let (read, tangents) = (given.read(count)?, given.tangents.read(count, "tangents")?);
        let mut update = VertexUpdate::positions(&read.positions).with_normals(&read.normals);
        (update.tangents, update.uvs, update.colors) =
            (&tangents, read.uvs.each_ref().map(Vec::as_slice), &read.colors);
        Ok(scene.update_vertices(handles.meshes.id(mesh)?, first as usize, &update)?)
    })
}

/// Destroys a mesh that no instance uses.
///
/// Ownership: its memory is freed once the frames that drew it have finished.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub extern "C" fn lavisDestroyMesh(renderer: LavisRenderer, mesh: LavisMesh) -> LavisResult {
    with_scene(renderer, |scene, handles| handles.meshes.destroy(mesh, |id| scene.remove_mesh(id)))
}
