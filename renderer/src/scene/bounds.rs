use glam::{Affine3A, Vec3, Vec3A, Vec4};

/// An axis-aligned bounding box (AABB).
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("AABB", "bounding box"))]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The box that holds nothing.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The smallest box that holds the points.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// Whether it holds no point.
    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The middle; the origin if empty.
    pub fn center(self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { self.min.midpoint(self.max) }
    }

    /// Half of each side; zero if empty.
    pub fn half_size(self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { (self.max - self.min) / 2.0 }
    }

    /// The radius of the sphere through its corners.
    pub fn radius(self) -> f32 {
        self.half_size().length()
    }

    /// The eight corners.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|i| {
            Vec3::select(glam::BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min)
        })
    }

    /// Whether some of it lies on the positive side of each plane. They are relative to `origin`.
    pub(crate) fn reaches(self, planes: &[Vec4], origin: Vec3) -> bool {
        let (center, half_size) = ((self.center() - origin).extend(1.0), self.half_size());
        planes.iter().all(|plane| plane.dot(center) + plane.truncate().abs().dot(half_size) >= 0.0)
    }

    /// A cube that holds it however it is turned about the origin.
    pub(crate) fn spun(self) -> Self {
        let radius = Vec3::splat(self.min.abs().max(self.max.abs()).length());
        if self.is_empty() { self } else { Self { min: -radius, max: radius } }
    }

    /// The AABB of this box after a transform.
    pub fn transformed(self, transform: &Affine3A) -> Self {
        if self.is_empty() {
            return self;
        }
        let center = transform.transform_point3(self.center());
        let half = Vec3::from(transform.matrix3.abs() * Vec3A::from(self.half_size()));
        Self { min: center - half, max: center + half }
    }
}
