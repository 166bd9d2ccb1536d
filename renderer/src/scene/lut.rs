//! How a texture holds a color lookup table.

use glam::Vec3;

/// The entries fill the texture row by row: first the 1D table's, and then the 3D table's, with red changing fastest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lut {
    /// A curve for each channel. Before a 3D table, it is that one's shaper.
    pub curves: Table,
    pub cube: Table,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Table {
    /// The entries along each axis, or 0 if there is no such table.
    pub size: u32,
    /// The inputs of its first and last entries.
    pub domain: [Vec3; 2],
}

impl Table {
    pub const NONE: Self = Self { size: 0, domain: [Vec3::ZERO, Vec3::ONE] };
}
