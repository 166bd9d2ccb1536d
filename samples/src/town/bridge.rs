//! A humpbacked bridge, whose arch the water closes into a ring.

use lavis::glam::{Affine3A, Vec2};

use super::palette::*;
use crate::kit::{Model, at, prism};

const RADIUS: f32 = 3.0;
const HALF_LENGTH: f32 = 6.5;
const WIDTH: f32 = 3.0;

/// It runs along X, with the water at its origin and its ends at the height `bank`.
pub fn bridge(bank: f32) -> Model {
    const SLICES: i32 = 26;
    let deck = |x: f32| {
        bank + (RADIUS + 0.45 - bank) * (0.5 + 0.5 * (x / HALF_LENGTH * std::f32::consts::PI).cos()).powf(0.7)
    };
    let underside = |x: f32| if x.abs() <= RADIUS { (RADIUS * RADIUS - x * x).sqrt() } else { -3.0 };
    let mut bridge = Model::default();
    for slice in 0..SLICES {
        let [left, right] =
            [slice, slice + 1].map(|edge| (edge as f32 / SLICES as f32 * 2.0 - 1.0) * HALF_LENGTH);
        let band = |low: [f32; 2], above: f32, width| {
            prism(
                &[[left, low[0]], [right, low[1]], [right, deck(right) + above], [left, deck(left) + above]],
                width,
            )
        };
        let over_deck = |above: f32| [left, right].map(|x| deck(x) + above);
        let is_pier = left.abs().max(right.abs()) > RADIUS + 0.01;
        let low =
            if is_pier { [-3.0; 2] } else { [left, right].map(|x| underside(x.clamp(-RADIUS, RADIUS))) };
        bridge.add(band(low, 0.0, WIDTH), STONE, Affine3A::IDENTITY);
        for side in [-0.5, 0.5].map(|side| at(0.0, 0.0, side * (WIDTH - 0.3))) {
            bridge.add(band(over_deck(0.0), 0.6, 0.3), STONE, side);
            bridge.add(band(over_deck(0.6), 0.82, 0.5), PALE_STONE, side);
        }
    }

    const ARCH_STONES: u32 = 15;
    for stone in 0..ARCH_STONES {
        let [from, to] = [stone, stone + 1]
            .map(|edge| Vec2::from_angle(std::f32::consts::PI * edge as f32 / ARCH_STONES as f32));
        let (inner, outer) = (RADIUS - 0.12, RADIUS + if stone % 2 == 1 { 0.62 } else { 0.45 });
        let wedge = [from * inner, from * outer, to * outer, to * inner].map(Into::into);
        bridge.add(
            prism(&wedge, WIDTH + 0.12),
            [DARK_STONE, PALE_STONE][stone as usize % 2],
            Affine3A::IDENTITY,
        );
    }
    bridge
}
