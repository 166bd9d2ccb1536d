//! Converts glTF primitives into meshes.

#[cfg(feature = "draco")]
mod draco;
mod modes;
mod vertices;

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::data::Data;
use super::error::Result;
use super::file::document::{Attributes, Draco, Primitive};
use super::limits;
use super::materials::{Needs, Reads};
use crate::scene::{Bounds, Mesh, MeshData};
use vertices::Vertices;

/// Something is far off when its distance from the origin is this many times its size.
pub(super) const FAR: f64 = 256.0;

/// All that decides a mesh, so that primitives which differ only in material share one.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Recipe<'a> {
    attributes: &'a Attributes,
    indices: Option<usize>,
    mode: u32,
    targets: &'a [Attributes],
    draco: Option<&'a Draco>,
    needs: Needs,
}

pub(super) struct Shape {
    pub mesh: Mesh,
    /// Was subtracted from the positions, which were far off.
    pub offset: DVec3,
    pub morphs: bool,
    pub warnings: Vec<String>,
}

impl<'a> Recipe<'a> {
    pub fn new(primitive: &'a Primitive, needs: Needs) -> Self {
        let Primitive { attributes, indices, mode, targets, extensions, .. } = primitive;
        let draco = extensions.draco.as_ref().filter(|_| cfg!(feature = "draco"));
        Self { attributes, indices: *indices, mode: mode.unwrap_or(modes::TRIANGLES), targets, draco, needs }
    }

    /// The vertices and indices that it says it has.
    fn counts(&self, data: &Data) -> [u64; 2] {
        let count = |index: &usize| data.document.accessors.get(*index).map(|accessor| accessor.count.0);
        let stored = self.attributes.get("POSITION").and_then(count).unwrap_or(0);
        let indices = self.indices.as_ref().and_then(count).unwrap_or(stored);
        let vertices = if self.attributes.contains_key("NORMAL") { stored.min(indices) } else { indices };
        [vertices.saturating_mul(1 + self.targets.len() as u64), indices]
    }

    pub fn build(&self, reads: Reads, data: &Data, preparation: &crate::scene::Preparation) -> Result<Shape> {
        let mut vertices = Vertices::find(self, reads, data)?;
        let mut mesh = vertices.read()?;
        mesh.keep_order = self.needs.keep_order;
        let unusable = |tangent: &glam::Vec4| tangent.truncate() == Vec3::ZERO;
        let lacks_tangents =
            mesh.tangents.is_empty() || mesh.normals.is_empty() || mesh.tangents.iter().any(unusable);
        if let Some(second_uv) = self.needs.tangents.filter(|_| lacks_tangents) {
            mesh.generate_tangents(second_uv)?;
        }
        let offset = recenter(&mut mesh);
        let morphs = !mesh.morph_targets.is_empty();
        Ok(Shape {
            mesh: Mesh::with_preparation(mesh, preparation)?,
            offset,
            morphs,
            warnings: vertices.warnings,
        })
    }
}

/// Gives the primitives of each of the file's meshes one hull outline. `owners` has the mesh of each shape.
pub(super) fn weld(shapes: &mut [Shape], owners: impl Iterator<Item = usize>) {
    let mut meshes = BTreeMap::<usize, Vec<&mut Shape>>::new();
    shapes.iter_mut().zip(owners).for_each(|(shape, owner)| meshes.entry(owner).or_default().push(shape));
    meshes.into_par_iter().filter(|(_, parts)| parts.len() > 1).for_each(|(_, parts)| {
        let origin = parts[0].offset;
        Mesh::weld_together(parts.into_iter().map(|part| (&mut part.mesh, (part.offset - origin).as_vec3())));
    });
}

/// Refuses a scene that is too large before any of it is read.
pub(super) fn check_size<'a>(recipes: impl Iterator<Item = &'a Recipe<'a>>, data: &Data) -> Result<()> {
    let (mut vertices, mut indices) = (0u64, 0u64);
    for [more_vertices, more_indices] in recipes.map(|recipe| recipe.counts(data)) {
        (vertices, indices) = (vertices.saturating_add(more_vertices), indices.saturating_add(more_indices));
    }
    limits::VERTICES
        .check(vertices)
        .and(limits::INDICES.check(indices))
        .map_err(|error| error.at("accessors"))
}

/// The middle of a box that is so far off that f32 would blur it, and otherwise zero.
pub(super) fn far_center(min: DVec3, max: DVec3) -> DVec3 {
    let (center, size) = (min.midpoint(max), min.distance(max));
    if center.is_finite() && size > 0.0 && center.length() > FAR * size { center } else { DVec3::ZERO }
}

/// Moves far-off vertices to the origin, so that the large numbers cancel in f64 and not on the GPU.
fn recenter(mesh: &mut MeshData) -> DVec3 {
    let bounds = Bounds::of(mesh.positions.iter().copied());
    let center = far_center(bounds.min.into(), bounds.max.into()).as_vec3();
    if center == Vec3::ZERO || !mesh.influences.is_empty() {
        return DVec3::ZERO;
    }
    mesh.positions.iter_mut().for_each(|position| *position -= center);
    center.into()
}
