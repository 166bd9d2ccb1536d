//! Fits HDR radiance into half floats. What overflows is spread over neighboring pixels, so a sun keeps its energy.

use half::f16;
use image::{ImageBuffer, Pixel};

/// How far light is moved, in pixels.
const WIDEST_SPILL: usize = 16;
/// A picture with more values than this past the limit is not one of a small sun, and is only clamped.
const MAX_SPILLS: usize = 1 << 14;

pub(super) fn spilled<P: Pixel<Subpixel = f32>>(picture: ImageBuffer<P, Vec<f32>>) -> Vec<f32> {
    let (width, channels) = (picture.width() as usize, P::CHANNEL_COUNT.into());
    let mut numbers = picture.into_raw();
    let limit = f32::from(f16::MAX);
    let overflows = (0..numbers.len()).filter(|index| numbers[*index] > limit && numbers[*index].is_finite());
    let overflows: Vec<_> = overflows.take(MAX_SPILLS + 1).collect();
    if overflows.len() <= MAX_SPILLS {
        overflows.into_iter().for_each(|index| spill(&mut numbers, index, width, channels, limit));
    }
    numbers
}

/// Moves what one value has above `limit` into the smallest square round it that has room.
fn spill(numbers: &mut [f32], index: usize, width: usize, channels: usize, limit: f32) {
    let (pixel, channel, height) = (index / channels, index % channels, numbers.len() / channels / width);
    let (excess, room) = (numbers[index] - limit, |number: f32| (limit - number.max(0.0)).max(0.0));
    for reach in 1..=WIDEST_SPILL {
        let near =
            move |middle: usize, side: usize| middle.saturating_sub(reach)..(middle + reach + 1).min(side);
        let square = near(pixel / width, height)
            .flat_map(|y| near(pixel % width, width).map(move |x| (y * width + x) * channels + channel));
        let fraction = excess / square.clone().map(|other| room(numbers[other])).sum::<f32>();
        if fraction <= 1.0 {
            square.for_each(|other| numbers[other] += fraction * room(numbers[other]));
            return;
        }
    }
}
