//! The light loop reads a lamp once for a subgroup. Where fragment shaders have no ballots, each invocation reads its
//! own. Editing the SPIR-V spares every shader that includes the loop, a host's too, a second compilation.

use super::{HEADER_WORDS, OP_BROADCAST_FIRST, OP_CAPABILITY, OP_COPY_OBJECT, instructions};

const SUBGROUP_OPS: std::ops::RangeInclusive<u32> = 333..=366;
/// `GroupNonUniform` and `GroupNonUniformBallot`.
const CAPABILITIES: [u32; 2] = [61, 64];

/// Makes each `subgroupBroadcastFirst(x)` plain `x`. `None` if the module has other subgroup operations, or no header.
pub(crate) fn without_ballots(words: &[u32]) -> Option<Vec<u32>> {
    let (header, body) = words.split_at_checked(HEADER_WORDS)?;
    let mut edited = header.to_vec();
    for (op, instruction) in instructions(body) {
        match (op, instruction) {
            (OP_CAPABILITY, [_, capability]) if CAPABILITIES.contains(capability) => {}
            (OP_BROADCAST_FIRST, &[_, kind, result, _scope, value]) => {
                edited.extend([4 << 16 | OP_COPY_OBJECT, kind, result, value])
            }
            _ if SUBGROUP_OPS.contains(&op) => return None,
            _ => edited.extend(instruction),
        }
    }
    Some(edited)
}
