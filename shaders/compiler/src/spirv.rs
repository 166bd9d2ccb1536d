//! The two things read from raw SPIR-V that reflection does not offer.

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

/// Drops the source text and paths, and keeps the names.
pub fn without_source(words: &[u32]) -> Vec<u32> {
    use Op::{Line, ModuleProcessed, NoLine, Source, SourceContinued, String};
    let kept = instructions(words)
        .filter(|(op, _)| !matches!(op, Some(Source | SourceContinued | String | Line | NoLine | ModuleProcessed)))
        .flat_map(|(_, instruction)| instruction);
    words[..HEADER_WORDS].iter().chain(kept).copied().collect()
}

pub fn workgroup_size(words: &[u32]) -> Option<[u32; 3]> {
    instructions(words).find_map(|instruction| match instruction {
        (Some(Op::ExecutionMode), &[_, _, mode, x, y, z]) if mode == ExecutionMode::LocalSize as u32 => {
            Some([x, y, z])
        }
        _ => None,
    })
}
