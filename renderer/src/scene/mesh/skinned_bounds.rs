//! Conservative bounds of a skinned and morphed mesh, computed without its vertices.

use glam::{Affine3A, Vec3, Vec3A};

use super::{Bounds, Packed, Pose};

#[derive(Clone, Debug, Default)]
pub(super) struct SkinnedBounds {
    /// For each joint, the AABB of the vertices that it influences.
    pub joints: Vec<Bounds>,
    /// For each morph target, the AABB of its position deltas.
    morphs: Vec<Bounds>,
}

impl SkinnedBounds {
    pub fn of(packed: &Packed) -> Self {
        let mut joints = Vec::new();
        for (influences, &position) in packed.influences.iter().zip(packed.positions.iter().cycle()) {
            for (joint, weight) in influences.joints.map(usize::from).into_iter().zip(influences.weights) {
                if weight > 0 {
                    joints.resize(joints.len().max(joint + 1), Bounds::EMPTY);
                    joints[joint] = joints[joint].union(Bounds { min: position, max: position });
                }
            }
        }
        let mut morphs = vec![(Bounds::EMPTY, 0); packed.morphs.target_count as usize];
        for delta in &packed.morphs.deltas {
            let (bounds, count) = &mut morphs[delta.target as usize];
            (*bounds, *count) = (bounds.union(Bounds::of([delta.position])), *count + 1);
        }
        // A vertex that a target does not list stays where it is.
        let with_unlisted = |(bounds, count): (Bounds, usize)| {
            if count < packed.positions.len().max(1) {
                bounds.union(Bounds::of([Vec3::ZERO]))
            } else {
                bounds
            }
        };
        let morphs = morphs.into_iter().map(with_unlisted).collect();
        Self { joints, morphs }
    }

    pub fn joint_count(&self) -> u32 {
        self.joints.len() as u32
    }

    /// A skinned vertex is a weighted mean of its positions under each joint, so their AABB contains it.
    pub fn posed(&self, rest: Bounds, pose: &Pose) -> Bounds {
        let morphed = |bounds: Bounds| {
            self.morphs.iter().zip(&pose.weights).fold(bounds, |bounds, (deltas, &weight)| {
                let (a, b) = (deltas.min * weight, deltas.max * weight);
                Bounds { min: bounds.min + a.min(b), max: bounds.max + a.max(b) }
            })
        };
        if self.joints.is_empty() || pose.joints.is_empty() {
            return morphed(rest);
        }
        let matrices = pose.joints.iter().chain(std::iter::repeat(&Affine3A::IDENTITY));
        // In SIMD vectors, since a crowd has tens of thousands of joints.
        let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        for (held, matrix) in self.joints.iter().zip(matrices).filter(|(held, _)| held.min.x <= held.max.x) {
            let held = morphed(*held);
            let (low, high) = (Vec3A::from(held.min), Vec3A::from(held.max));
            let (center, half) =
                (matrix.transform_point3a(low.midpoint(high)), matrix.matrix3.abs() * ((high - low) * 0.5));
            (min, max) = (min.min(center - half), max.max(center + half));
        }
        Bounds { min: min.into(), max: max.into() }
    }
}
