use glam::{Affine3A, Mat3, Vec2, Vec3, Vec4};

/// What the indices list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Topology {
    /// Three to a triangle, counter-clockwise from the front.
    #[default]
    Triangles,
    /// Two to a line.
    Lines,
    /// One to a point.
    Points,
}

/// What a morph target adds to each vertex. A list is empty or as long as the mesh's positions.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "blend shape")]
pub struct MorphTarget {
    /// Added to the positions.
    pub positions: Vec<Vec3>,
    /// Added to the normals.
    pub normals: Vec<Vec3>,
    /// Added to the tangents.
    pub tangents: Vec<Vec3>,
    /// Added to each set of texture coordinates.
    pub uvs: [Vec<Vec2>; 2],
    /// Added to the colors.
    pub colors: Vec<Vec4>,
}

/// The vertex attributes and indices of a [`Mesh`](super::Mesh). A list of attributes is empty or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "vertex attributes")]
pub struct MeshData {
    /// What the indices list.
    pub topology: Topology,
    /// If empty, the vertices in order.
    pub indices: Vec<u32>,
    /// In the mesh's own space.
    pub positions: Vec<Vec3>,
    /// If empty, triangles are flat.
    pub normals: Vec<Vec3>,
    /// With the handedness in `w`. A normal map needs them.
    pub tangents: Vec<Vec4>,
    /// Two sets of texture coordinates.
    pub uvs: [Vec<Vec2>; 2],
    /// Linear; they multiply the base color.
    pub colors: Vec<Vec4>,
    /// Sets of four joints and their weights.
    #[doc(alias = "skin weights")]
    pub influences: Vec<Vec<([u16; 4], Vec4)>>,
    /// Blend shapes.
    pub morph_targets: Vec<MorphTarget>,
    /// Keeps the triangles in the order given, which matters for blended ones that lie in one plane. Otherwise they are reordered for
    /// the vertex cache and get LODs.
    pub keep_order: bool,
}

impl Topology {
    /// How many indices make one point, line or triangle.
    pub(crate) fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

impl MeshData {
    /// Triangles with nothing but positions.
    pub fn new(positions: Vec<Vec3>, indices: Vec<u32>) -> Self {
        Self { positions, indices, ..Self::default() }
    }

    /// The same shape moved, turned or scaled. Its front faces stay in front under a mirroring.
    pub fn transformed(mut self, transform: &Affine3A) -> Self {
        let linear = Mat3::from(transform.matrix3);
        let [x, y, z] = [linear.x_axis, linear.y_axis, linear.z_axis];
        let handedness = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
        let cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * handedness;
        for target in &mut self.morph_targets {
            target.positions.iter_mut().for_each(|delta| *delta = linear * *delta);
            // A direction's delta shrinks or grows as the direction does when it is normalized.
            for (delta, normal) in target.normals.iter_mut().zip(&self.normals) {
                *delta = (cofactors * *delta) / (cofactors * *normal).length().max(f32::MIN_POSITIVE);
            }
            for (delta, tangent) in target.tangents.iter_mut().zip(&self.tangents) {
                *delta = (linear * *delta) / (linear * tangent.truncate()).length().max(f32::MIN_POSITIVE);
            }
        }
        self.positions.iter_mut().for_each(|point| *point = transform.transform_point3(*point));
        self.normals.iter_mut().for_each(|normal| *normal = (cofactors * *normal).normalize_or_zero());
        for tangent in &mut self.tangents {
            *tangent = (linear * tangent.truncate()).normalize_or_zero().extend(tangent.w * handedness);
        }
        if handedness < 0.0 && self.topology == Topology::Triangles {
            self.list_indices();
            self.indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
        }
        self
    }

    /// Adds another shape of the same topology. An attribute that only one has is neutral in the other.
    pub fn append(&mut self, mut other: Self) {
        if self.positions.is_empty() {
            self.topology = other.topology;
        }
        self.list_indices();
        other.list_indices();
        let counts = [self.positions.len(), other.positions.len()];
        self.indices.extend(other.indices.iter().map(|index| index.saturating_add(counts[0] as u32)));
        self.positions.extend(other.positions);
        join(&mut self.normals, other.normals, counts, Vec3::ZERO);
        join(&mut self.tangents, other.tangents, counts, Vec4::W);
        join(&mut self.colors, other.colors, counts, Vec4::ONE);
        for (ours, theirs) in self.uvs.iter_mut().zip(other.uvs) {
            join(ours, theirs, counts, Vec2::ZERO);
        }
        for (ours, theirs) in paired(&mut self.influences, other.influences) {
            join(ours, theirs, counts, ([0; 4], Vec4::ZERO));
        }
        for (ours, theirs) in paired(&mut self.morph_targets, other.morph_targets) {
            join(&mut ours.positions, theirs.positions, counts, Vec3::ZERO);
            join(&mut ours.normals, theirs.normals, counts, Vec3::ZERO);
            join(&mut ours.tangents, theirs.tangents, counts, Vec3::ZERO);
            join(&mut ours.colors, theirs.colors, counts, Vec4::ZERO);
            ours.uvs
                .iter_mut()
                .zip(theirs.uvs)
                .for_each(|(ours, theirs)| join(ours, theirs, counts, Vec2::ZERO));
        }
        self.keep_order |= other.keep_order;
    }

    /// Gives a non-indexed mesh the indices 0, 1, 2 and so on.
    pub(super) fn list_indices(&mut self) {
        if self.indices.is_empty() {
            self.indices = (0..self.positions.len() as u32).collect();
        }
    }

    /// Makes each new vertex a copy of the old one that `sources` names. The caller remaps the indices.
    pub(super) fn gather(&mut self, sources: &[u32]) {
        fn pick<T: Copy>(list: &mut Vec<T>, sources: &[u32]) {
            if !list.is_empty() {
                *list = sources.iter().map(|&source| list[source as usize]).collect();
            }
        }
        pick(&mut self.positions, sources);
        pick(&mut self.normals, sources);
        pick(&mut self.tangents, sources);
        pick(&mut self.colors, sources);
        self.uvs.iter_mut().for_each(|set| pick(set, sources));
        self.influences.iter_mut().for_each(|set| pick(set, sources));
        for MorphTarget { positions, normals, tangents, uvs, colors } in &mut self.morph_targets {
            [positions, normals, tangents].into_iter().for_each(|deltas| pick(deltas, sources));
            uvs.iter_mut().for_each(|deltas| pick(deltas, sources));
            pick(colors, sources);
        }
    }
}

fn join<T: Copy>(ours: &mut Vec<T>, theirs: Vec<T>, [our_count, their_count]: [usize; 2], neutral: T) {
    if ours.is_empty() && theirs.is_empty() {
        return;
    }
    if ours.is_empty() {
        ours.resize(our_count, neutral);
    }
    if theirs.is_empty() {
        ours.resize(ours.len() + their_count, neutral);
    }
    ours.extend(theirs);
}

/// Zips two lists after making them equally long.
fn paired<T: Default>(ours: &mut Vec<T>, mut theirs: Vec<T>) -> impl Iterator<Item = (&mut T, T)> {
    let count = ours.len().max(theirs.len());
    ours.resize_with(count, T::default);
    theirs.resize_with(count, T::default);
    ours.iter_mut().zip(theirs)
}
