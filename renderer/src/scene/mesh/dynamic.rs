//! Meshes whose vertices a host rewrites in part.

use std::{ops::Range, sync::Arc};

use glam::{Vec2, Vec3, Vec4};

use super::{
    Mesh,
    packed::{octahedral, packed_color, packed_tangent},
    skinned_bounds::SkinnedBounds,
};
use crate::scene::{Bounds, SceneError, finite, residency::Residency};

/// New values for a run of a [dynamic](Mesh::dynamic) mesh's vertices. Each list starts at the same vertex, and an
/// empty one changes nothing.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct VertexUpdate<'a> {
    /// In the mesh's own space.
    pub positions: &'a [Vec3],
    /// They are normalized.
    pub normals: &'a [Vec3],
    /// With the handedness in `w`.
    pub tangents: &'a [Vec4],
    /// Two sets of texture coordinates.
    pub uvs: [&'a [Vec2]; 2],
    /// Linear.
    pub colors: &'a [Vec4],
}

impl<'a> VertexUpdate<'a> {
    /// One of positions alone.
    pub fn positions(positions: &'a [Vec3]) -> Self {
        Self { positions, ..Self::default() }
    }

    /// The same with normals.
    pub fn with_normals(self, normals: &'a [Vec3]) -> Self {
        Self { normals, ..self }
    }

    fn is_finite(&self) -> bool {
        self.positions.iter().chain(self.normals).all(|it| it.is_finite())
            && self.tangents.iter().chain(self.colors).all(|it| it.is_finite())
            && self.uvs.into_iter().flatten().all(|it| it.is_finite())
    }
}

impl Mesh {
    /// Returns the vertices that it has changed.
    pub(in crate::scene) fn update(
        &mut self,
        first: usize,
        update: &VertexUpdate,
    ) -> Result<Range<u32>, SceneError> {
        let VertexUpdate { positions, normals, tangents, uvs, colors } = *update;
        let (true, Residency::Host(packed)) = (self.is_dynamic, &mut self.packed) else {
            return Err(SceneError::Malformed(
                "only a mesh from `Mesh::dynamic` can have its vertices updated".into(),
            ));
        };
        let counts =
            [positions.len(), normals.len(), tangents.len(), uvs[0].len(), uvs[1].len(), colors.len()];
        let (count, total) = (counts.into_iter().fold(0, usize::max), packed.positions.len());
        if first.saturating_add(count) > total {
            return Err(SceneError::Malformed(format!(
                "{count} vertices from vertex {first} do not fit in a mesh of {total}"
            )));
        }
        finite(update.is_finite(), "a vertex update")?;

        let packed = Arc::make_mut(packed);
        packed.positions[first..][..positions.len()].copy_from_slice(positions);
        for (frame, normal) in packed.tangent_frames[first..].iter_mut().zip(normals) {
            frame.normal = octahedral(normal.normalize_or(Vec3::Y));
            frame.welded_normal = frame.normal;
        }
        packed.tangent_frames[first..]
            .iter_mut()
            .zip(tangents)
            .for_each(|(frame, new)| frame.tangent = packed_tangent(*new));
        let attributes = &mut packed.attributes[first..];
        attributes.iter_mut().zip(colors).for_each(|(old, new)| old.color = packed_color(*new));
        for (set, uvs) in uvs.into_iter().enumerate() {
            attributes.iter_mut().zip(uvs).for_each(|(old, new)| old.uvs[set] = *new);
        }
        if !positions.is_empty() {
            // The box only grows, unless every vertex is given, so that the cost follows the range.
            let rest = if positions.len() == total { Bounds::EMPTY } else { self.bounds };
            self.bounds = rest.union(Bounds::of(positions.iter().copied()));
            (self.solid_bounds, self.skinned_bounds) = (self.bounds, SkinnedBounds::of(packed));
        }
        Ok(first as u32..(first + count) as u32)
    }
}
