//! What grows. Each stands on its origin.

use lavis::{
    glam::{Affine3A, Vec3},
    scene::shapes,
};

use super::palette::*;
use crate::kit::{Model, at, ball, random, scaled, tilted, turned};

/// A forked trunk under a crown of puffs.
pub fn tree(height: f32, color: u32, seed: u32) -> Model {
    let (mut tree, size) = (Model::default(), scaled(height, height, height));
    tree.post(0.04, 0.55, BARK, size);
    for lean in [-38.0, 32.0] {
        tree.post(0.024, 0.3, BARK, size * at(0.0, 0.27, 0.0) * tilted(lean));
    }
    tree.add(ball(), color, size * at(0.0, 0.72, 0.0) * scaled(0.3, 0.28, 0.3));
    for puff in 0..11 {
        let [up, girth] = [0, 1].map(|n| random(seed * 64 + puff * 2 + n));
        let (radius, out) = (0.13 + 0.06 * girth, 0.29 - 0.13 * up * up);
        let spot = turned((seed * 50 + puff * 137) as f32) * at(out, 0.54 + 0.3 * up, 0.0);
        tree.add(ball(), color, size * spot * scaled(radius, radius * 0.85, radius));
    }
    tree
}

pub fn cypress(height: f32) -> Model {
    let (mut tree, mut flame) = (Model::default(), ball());
    flame
        .positions
        .iter_mut()
        .for_each(|point| *point *= Vec3::new(1.0 - 0.45 * point.y, 1.0, 1.0 - 0.45 * point.y));
    tree.post(0.12, height * 0.2, BARK, Affine3A::IDENTITY);
    tree.add(
        flame,
        CYPRESS,
        at(0.0, height * 0.54, 0.0) * scaled(height * 0.115, height * 0.46, height * 0.115),
    );
    tree
}

pub fn bush(radius: f32, color: u32) -> Model {
    let mut bush = Model::default();
    for (x, z, size) in [(0.0, 0.0, 1.0), (-0.9, 0.2, 0.7), (0.85, 0.3, 0.6)] {
        bush.add(
            ball(),
            color,
            scaled(radius, radius, radius) * at(x, size * 0.4, z) * scaled(size, size, size),
        );
    }
    bush
}

/// A clump of blades, some with a bulrush's head.
pub fn reeds(count: u32) -> Model {
    let mut reeds = Model::default();
    for reed in 0..count {
        let (out, height) = (0.2 * (reed as f32).sqrt(), 1.0 + 0.9 * random(reed + 7));
        let foot = turned(reed as f32 * 137.5) * at(out, 0.0, 0.0) * tilted(-28.0 * out);
        reeds.add(
            shapes::cone(0.08, height, 6),
            [LEAF, LIME][reed as usize % 2],
            foot * at(0.0, height / 2.0, 0.0),
        );
        if reed % 3 == 0 {
            reeds.add(ball(), WOOD, foot * at(0.0, height * 0.85, 0.0) * scaled(0.07, 0.2, 0.07));
        }
    }
    reeds
}

/// Lily pads afloat round the origin, some in flower.
pub fn lilies(count: u32) -> Model {
    let mut lilies = Model::default();
    for pad in 0..count {
        let spot = turned(pad as f32 * 137.5) * at(0.62 * (pad as f32).sqrt() + 0.3 * random(pad), 0.0, 0.0);
        lilies.add(
            shapes::cylinder(0.25 + 0.2 * random(pad + 40), 0.04, 16),
            [LEAF, LIME][pad as usize % 2],
            spot,
        );
        if pad % 4 == 1 {
            lilies.add(ball(), BLOSSOM, spot * at(0.0, 0.1, 0.0) * scaled(0.16, 0.12, 0.16));
        }
    }
    lilies
}
