//! The part of an uploaded mesh that stays on the CPU.

use std::sync::Arc;

use glam::Vec3;

use crate::{gpu::unique_id, scene::mesh::packed::Packed};

/// A mesh's shape at full detail, which stays on the CPU so that a BVH can be built when rays first need one.
pub(crate) struct Triangles {
    /// Never reused.
    pub id: u64,
    positions: Box<[Vec3]>,
    indices: Box<[u32]>,
}

impl Triangles {
    /// It takes over the lists, unless a clone of the mesh still needs them.
    pub(super) fn of(packed: Arc<Packed>) -> Self {
        let (positions, indices) = match Arc::try_unwrap(packed) {
            Ok(own) => (own.positions.into(), own.indices.into()),
            Err(shared) => (shared.positions[..].into(), shared.indices[..].into()),
        };
        Self { id: unique_id(), positions, indices }
    }

    pub fn count(&self) -> u32 {
        self.indices.len() as u32 / 3
    }

    pub fn corners(&self, triangle: u32) -> [Vec3; 3] {
        std::array::from_fn(|corner| self.positions[self.indices[3 * triangle as usize + corner] as usize])
    }
}
