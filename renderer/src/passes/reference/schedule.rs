//! Splits the paths of a picture over frames, so that no submission is long enough to reset a GPU.

use std::ops::Range;

const MAX_PATHS_IN_A_FRAME: u64 = 1 << 19;
/// A small picture still shows its progress.
const MAX_PASSES_IN_A_FRAME: u64 = 16;

/// A pass takes one pixel from each square of `stride` pixels, and the next pass the next.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub stride: u32,
    pass_count: u32,
    passes_in_a_frame: u32,
}

impl Schedule {
    /// Where frames are `instants` of an open shutter, each takes one pass.
    pub fn new(size: [u32; 2], samples: u32, are_instants: bool) -> Self {
        let paths =
            |stride: u32| size.map(|side| u64::from(side.div_ceil(stride))).into_iter().product::<u64>();
        let stride = (1..).find(|stride| paths(*stride) <= MAX_PATHS_IN_A_FRAME).unwrap_or(1);
        let most = if are_instants { 1 } else { MAX_PASSES_IN_A_FRAME };
        let passes_in_a_frame = (MAX_PATHS_IN_A_FRAME / paths(stride)).min(most) as u32;
        Self { stride, pass_count: samples.saturating_mul(stride * stride), passes_in_a_frame }
    }

    pub fn frame_count(self) -> u32 {
        self.pass_count.div_ceil(self.passes_in_a_frame)
    }

    /// Empty, at the end of all, once the picture is finished.
    pub fn passes_of(self, frame: u32) -> Range<u32> {
        let start = |frame: u32| frame.saturating_mul(self.passes_in_a_frame).min(self.pass_count);
        start(frame)..start(frame.saturating_add(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pixel_gets_its_samples_and_no_frame_gets_too_many_paths() {
        for size in [[1, 1], [192, 144], [724, 725], [1920, 1080], [16_384, 16_384]] {
            let schedule = Schedule::new(size, 37, false);
            let [width, height] = size.map(|side| u64::from(side.div_ceil(schedule.stride)));
            let frames = || (0..schedule.frame_count() + 2).map(|frame| schedule.passes_of(frame));
            assert!(frames().all(|passes| passes.len() as u64 * width * height <= MAX_PATHS_IN_A_FRAME));
            assert!(frames().flatten().eq(0..37 * schedule.stride.pow(2)));
            assert!(schedule.passes_of(schedule.frame_count()).is_empty());
        }
    }
}
