//! The light loop reads a lamp once for a subgroup. Where fragment shaders have no ballots, each invocation reads its
//! own. Editing the SPIR-V spares every shader that includes the loop, a host's too, a second compilation.

const HEADER_WORDS: usize = 5;
const OP_CAPABILITY: u32 = 17;
const OP_COPY_OBJECT: u32 = 83;
const OP_BROADCAST_FIRST: u32 = 338;
const SUBGROUP_OPS: std::ops::RangeInclusive<u32> = 333..=366;
/// `GroupNonUniform` and `GroupNonUniformBallot`.
const CAPABILITIES: [u32; 2] = [61, 64];

/// Makes each `subgroupBroadcastFirst(x)` plain `x`. `None` if the module has other subgroup operations, or is damaged.
pub(super) fn without_ballots(mut words: &[u32]) -> Option<Vec<u32>> {
    let mut edited = words.split_off(..HEADER_WORDS)?.to_vec();
    while let Some(&first) = words.first() {
        match (first & 0xffff, words.split_off(..(first as usize >> 16).max(1))?) {
            (OP_CAPABILITY, [_, capability]) if CAPABILITIES.contains(capability) => {}
            (OP_BROADCAST_FIRST, &[_, kind, result, _scope, value]) => {
                edited.extend([4 << 16 | OP_COPY_OBJECT, kind, result, value])
            }
            (op, _) if SUBGROUP_OPS.contains(&op) => return None,
            (_, instruction) => edited.extend(instruction),
        }
    }
    Some(edited)
}
