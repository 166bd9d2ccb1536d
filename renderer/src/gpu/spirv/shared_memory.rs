//! How much shared memory a compute shader declares, to check against the device's limit.

use rustc_hash::FxHashMap;

use super::{
    HEADER_WORDS, OP_CONSTANT, OP_SPEC_CONSTANT, OP_TYPE_ARRAY, OP_TYPE_BOOL, OP_TYPE_FLOAT, OP_TYPE_INT,
    OP_TYPE_MATRIX, OP_TYPE_POINTER, OP_TYPE_STRUCT, OP_TYPE_VECTOR, OP_VARIABLE, instructions,
};

/// The storage class of `shared` variables.
const WORKGROUP: u32 = 4;

/// The size of a module's `shared` variables, with no padding.
pub(crate) fn shared_bytes(spirv: &[u8]) -> u32 {
    let words: Vec<u32> = bytemuck::pod_collect_to_vec(spirv);
    // By id: a type's size, a constant's value, or the size that a pointer points to.
    let (mut numbers, mut total) = (FxHashMap::<u32, u32>::default(), 0u32);
    for (op, instruction) in instructions(words.get(HEADER_WORDS..).unwrap_or_default()) {
        let of = |id| numbers.get(&id).copied().unwrap_or(0);
        let (id, number) = match (op, &instruction[1..]) {
            (OP_TYPE_BOOL, &[id]) => (id, 4),
            (OP_TYPE_INT | OP_TYPE_FLOAT, &[id, bits, ..]) => (id, bits / 8),
            (OP_TYPE_VECTOR | OP_TYPE_MATRIX, &[id, part, count]) => (id, of(part) * count),
            (OP_TYPE_ARRAY, &[id, item, length]) => (id, of(item).saturating_mul(of(length))),
            (OP_TYPE_STRUCT, &[id, ref members @ ..]) => {
                (id, members.iter().map(|member| of(*member)).fold(0, u32::saturating_add))
            }
            (OP_TYPE_POINTER, &[id, WORKGROUP, target]) => (id, of(target)),
            (OP_CONSTANT | OP_SPEC_CONSTANT, &[_, id, value]) => (id, value),
            (OP_VARIABLE, &[pointer, _, WORKGROUP, ..]) => {
                total = total.saturating_add(of(pointer));
                continue;
            }
            _ => continue,
        };
        numbers.insert(id, number);
    }
    total
}

#[cfg(test)]
mod tests {
    #[test]
    fn shared_memory_is_summed_from_the_spirv() {
        let of = |program: &lavis_shaders::Program| super::shared_bytes(program.compute.unwrap_or_default());
        // Four deposits of 16 bytes for each of 64 lanes.
        assert_eq!(of(&lavis_shaders::gather_paths::PROGRAM), 4096);
        assert_eq!(of(&lavis_shaders::move_instances::PROGRAM), 0);
    }
}
