//! Tangents by MikkTSpace, which is what glTF asks for and what bakers use.

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::{MAX_VALENCE, MeshData, SceneError, Topology};

/// MikkTSpace's time is quadratic in degenerate triangles and vertex valence, so it gets those a few at a time.
const IRREGULAR_BATCH: usize = 64;

impl MeshData {
    /// Replaces the tangents with ones that follow the first or the second set of texture coordinates,
    /// splitting vertices where they must differ. Points, lines and meshes without that set get none.
    pub fn generate_tangents(&mut self, second_uv: bool) -> Result<(), SceneError> {
        self.check()?;
        self.tangents.clear();
        let set = usize::from(second_uv);
        if self.topology != Topology::Triangles || self.uvs[set].is_empty() {
            return Ok(());
        }
        self.list_indices();
        self.complete_normals();
        let mut at_corners = vec![Vec4::ZERO; self.indices.len()];
        let (regular, irregular) = self.sort_faces();
        for faces in irregular.chunks(IRREGULAR_BATCH).chain([&*regular]) {
            bevy_mikktspace::generate_tangents(&mut Corners {
                data: self,
                set,
                faces,
                tangents: &mut at_corners,
            })
            .map_err(|error| SceneError::Malformed(format!("no tangents can be made: {error:?}")))?;
        }

        let (mut sources, mut tangents) = (Vec::new(), Vec::new());
        let mut vertices = FxHashMap::default();
        for (index, tangent) in self.indices.iter_mut().zip(at_corners) {
            let tangent = usable(Some(tangent), self.normals[*index as usize]);
            *index = *vertices.entry((*index, tangent.to_array().map(f32::to_bits))).or_insert_with(|| {
                sources.push(*index);
                tangents.push(tangent);
                sources.len() as u32 - 1
            });
        }
        self.gather(&sources);
        self.tangents = tangents;
        Ok(())
    }

    /// The regular triangles, and those that are degenerate or have a vertex of high valence.
    fn sort_faces(&self) -> (Vec<u32>, Vec<u32>) {
        let place = |index: u32| (self.positions[index as usize] + 0.0).to_array().map(f32::to_bits);
        let mut valences = FxHashMap::<_, u32>::default();
        self.indices.iter().for_each(|&index| *valences.entry(place(index)).or_default() += 1);
        let faces = self.indices.as_chunks::<3>().0;
        (0..faces.len() as u32).partition(|&face| {
            let [a, b, c] = faces[face as usize].map(place);
            a != b && b != c && c != a && [a, b, c].iter().all(|corner| valences[corner] <= MAX_VALENCE)
        })
    }
}

/// The tangent, or any direction across the unit `normal` if it has no part that lies in the surface.
pub(super) fn usable(tangent: Option<Vec4>, normal: Vec3) -> Vec4 {
    tangent
        .filter(|tangent| tangent.truncate().normalize_or_zero().cross(normal).length_squared() > 1e-4)
        .unwrap_or_else(|| normal.any_orthonormal_vector().extend(1.0))
}

struct Corners<'a> {
    data: &'a MeshData,
    set: usize,
    faces: &'a [u32],
    tangents: &'a mut [Vec4],
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.data.indices[self.faces[face] as usize * 3 + corner] as usize
    }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.faces.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.data.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.data.normals[self.vertex(face, corner)].into()
    }

    /// glTF's v runs down the picture, but a normal map's green points up it.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = self.data.uvs[self.set][self.vertex(face, corner)];
        [uv.x, -uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        self.tangents[self.faces[face] as usize * 3 + corner] =
            space.map_or(Vec4::ZERO, |space| space.tangent_encoded().into());
    }
}
