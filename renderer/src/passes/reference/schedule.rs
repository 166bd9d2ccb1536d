//! Splits the paths of a picture over frames, so that no submission is long enough to reset a GPU.

use std::ops::Range;

use glam::UVec2;

const MAX_PATHS_IN_A_FRAME: u64 = 1 << 19;
/// A GPU that walks the software BVH gets this many times fewer.
const SOFTWARE_BVH_SLOWDOWN: u64 = 4;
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
    pub fn new(size: [u32; 2], samples: u32, are_instants: bool, is_slow_gpu: bool) -> Self {
        let budget = MAX_PATHS_IN_A_FRAME / if is_slow_gpu { SOFTWARE_BVH_SLOWDOWN } else { 1 };
        let paths =
            |stride: u32| size.map(|side| u64::from(side.div_ceil(stride))).into_iter().product::<u64>();
        let stride = (1..).find(|stride| paths(*stride) <= budget).unwrap_or(1);
        let max_passes = if are_instants { 1 } else { MAX_PASSES_IN_A_FRAME };
        let passes_in_a_frame = (budget / paths(stride)).min(max_passes) as u32;
        Self { stride, pass_count: samples.saturating_mul(stride * stride), passes_in_a_frame }
    }

    pub fn frame_count(self) -> u32 {
        self.pass_count.div_ceil(self.passes_in_a_frame)
    }

    pub fn sample_of(self, pass: u32) -> u32 {
        pass / (self.stride * self.stride)
    }

    /// The pixel of each square at which a sample's passes start. It is shuffled, or else each pixel would always
    /// see the same few instants of an open shutter.
    pub fn first_phase(self, pass: u32) -> u32 {
        (self.sample_of(pass).wrapping_mul(0x9e37_79b9) >> 16) % (self.stride * self.stride)
    }

    pub fn phase_of(self, pass: u32) -> UVec2 {
        let phase = pass + self.first_phase(pass);
        UVec2::new(phase, phase / self.stride) % self.stride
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
    fn each_pixel_gets_each_sample_once_and_sees_every_instant() {
        let schedule = Schedule::new([1280, 720], 1024, true, false);
        let own: Vec<_> =
            (0..schedule.frame_count()).filter(|pass| schedule.phase_of(*pass) == UVec2::X).collect();
        assert!(own.iter().map(|pass| schedule.sample_of(*pass)).eq(0..1024));
        for instant in 0..32 {
            assert!((24..=40).contains(&own.iter().filter(|pass| *pass % 32 == instant).count()));
        }
    }

    #[test]
    fn every_pixel_gets_its_samples_and_no_frame_gets_too_many_paths() {
        for size in [[1, 1], [192, 144], [724, 725], [1920, 1080], [16_384, 16_384]] {
            let schedule = Schedule::new(size, 37, false, false);
            let [width, height] = size.map(|side| u64::from(side.div_ceil(schedule.stride)));
            let frames = || (0..schedule.frame_count() + 2).map(|frame| schedule.passes_of(frame));
            assert!(frames().all(|passes| passes.len() as u64 * width * height <= MAX_PATHS_IN_A_FRAME));
            assert!(frames().flatten().eq(0..37 * schedule.stride.pow(2)));
            assert!(schedule.passes_of(schedule.frame_count()).is_empty());
        }
    }
}
