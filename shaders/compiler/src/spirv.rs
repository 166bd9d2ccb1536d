//! Work on raw SPIR-V that reflection does not offer.

use spirq::spirv::{ExecutionMode, Op};

const HEADER_WORDS: usize = 5;

fn instructions(words: &[u32]) -> impl Iterator<Item = (Option<Op>, &[u32])> {
    let mut rest = &words[HEADER_WORDS..];
    std::iter::from_fn(move || {
        let first = *rest.first()?;
        let instruction = rest.split_off(..(first >> 16) as usize)?;
        Some((Op::from_u32(first & 0xffff), instruction))
    })
}

fn without(words: &[u32], dropped: &[Op]) -> Vec<u32> {
    let kept = instructions(words).filter(|(op, _)| op.is_none_or(|op| !dropped.contains(&op)));
    words[..HEADER_WORDS].iter().chain(kept.flat_map(|(_, instruction)| instruction)).copied().collect()
}

/// Drops the source text and paths, and keeps the names.
pub fn without_source(words: &[u32]) -> Vec<u32> {
    without(words, &[Op::Source, Op::SourceContinued, Op::String, Op::Line, Op::NoLine, Op::ModuleProcessed])
}

/// Drops expressions of specialization constants, some of which spirq fails on. No interface depends on them.
pub fn for_reflection(words: &[u32]) -> Vec<u32> {
    without(words, &[Op::SpecConstantOp, Op::SpecConstantComposite])
}

pub fn workgroup_size(words: &[u32]) -> Option<[u32; 3]> {
    instructions(words).find_map(|instruction| match instruction {
        (Some(Op::ExecutionMode), &[_, _, mode, x, y, z]) if mode == ExecutionMode::LocalSize as u32 => {
            Some([x, y, z])
        }
        _ => None,
    })
}
