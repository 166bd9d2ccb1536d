//! Reads and edits SPIR-V modules, to fit them to a device without compiling them again.

mod fewer_descriptors;
mod shared_memory;
mod without_ballots;

pub(crate) use fewer_descriptors::with_fewer_descriptors;
pub(super) use shared_memory::shared_bytes;
pub(super) use without_ballots::without_ballots;

const HEADER_WORDS: usize = 5;
/// The word of the header that holds one more than the largest id.
const ID_BOUND: usize = 3;

const OP_CAPABILITY: u32 = 17;
const OP_TYPE_BOOL: u32 = 20;
const OP_TYPE_INT: u32 = 21;
const OP_TYPE_FLOAT: u32 = 22;
const OP_TYPE_VECTOR: u32 = 23;
const OP_TYPE_MATRIX: u32 = 24;
const OP_TYPE_ARRAY: u32 = 28;
const OP_TYPE_STRUCT: u32 = 30;
const OP_TYPE_POINTER: u32 = 32;
const OP_CONSTANT: u32 = 43;
const OP_SPEC_CONSTANT: u32 = 50;
const OP_VARIABLE: u32 = 59;
const OP_ACCESS_CHAIN: u32 = 65;
const OP_DECORATE: u32 = 71;
const OP_COPY_OBJECT: u32 = 83;
const OP_BROADCAST_FIRST: u32 = 338;

/// Each instruction after the header: its opcode, and all of its words. It stops at one that is cut short.
fn instructions(mut words: &[u32]) -> impl Iterator<Item = (u32, &[u32])> {
    std::iter::from_fn(move || {
        let first = *words.first()?;
        Some((first & 0xffff, words.split_off(..(first as usize >> 16).max(1))?))
    })
}
