//! A radix sort on the GPU. It takes as many passes for a million pairs as for ten.

use glam::UVec2;
use lavis_shaders::{SORT_BLOCK, SORT_DIGIT_BITS, SORT_KEY_BITS, SORT_RADIX, count_digits, scatter_digits};

use crate::graph::{Buffer, Graph};

/// Orders `count` pairs of words by the low `SORT_KEY_BITS` of the first. Equal ones keep their order.
pub fn sort_pairs(graph: &mut Graph, pairs: Buffer, count: u32) -> Buffer {
    let invocations = count.div_ceil(SORT_BLOCK) * SORT_RADIX;
    (0..SORT_KEY_BITS).step_by(SORT_DIGIT_BITS as usize).fold(pairs, |pairs, shift| {
        let tallies = graph.buffer::<u32>("digit tallies", invocations as usize);
        let sorted = graph.buffer::<UVec2>("sorted pairs", count as usize);
        graph.compute("count digits", count_digits::Bindings { pairs, tallies, count, shift }).dispatch([
            invocations,
            1,
            1,
        ]);
        graph
            .compute("scatter digits", scatter_digits::Bindings { pairs, tallies, sorted, count, shift })
            .dispatch([invocations, 1, 1]);
        sorted
    })
}
