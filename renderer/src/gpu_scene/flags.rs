//! Bit masks for the shaders.

/// The union of the bits whose condition holds.
pub(super) fn bits_of<const N: usize>(flags: [(u32, bool); N]) -> u32 {
    flags.into_iter().fold(0, |all, (bits, is_set)| all | (bits * u32::from(is_set)))
}
