//! A few hundred boxes that stand for the whole scene, by which a view measures what it sees.
//!
//! They are a cut through a tree over the instances' slots. An edit refits only its own branch, and the largest
//! boxes are split first, so a stray far-off instance ends in a box of its own.

use smallvec::SmallVec;

use super::skinning::Poses;
use crate::scene::{Bounds, Scene};

const FAN_OUT: usize = 8;
const MAX_PROXIES: usize = 256;

type PosedScene<'s> = (&'s Scene, &'s Poses);

/// One instance, or a group of them.
#[derive(Clone, Copy)]
pub(crate) struct Proxy {
    pub bounds: Bounds,
    /// Of the largest instance in it.
    pub max_radius: f32,
    pub is_group: bool,
    /// Whether it holds anything but backdrops.
    pub has_subject: bool,
    pub has_caster: bool,
    /// The union of its instances' layers.
    pub layers: u32,
    /// Whether it holds anything but shadow-only instances.
    pub is_seen: bool,
}

#[derive(Default)]
pub(crate) struct BoundsTree {
    /// From the groups of `FAN_OUT` slots up to the root.
    levels: Vec<Vec<Proxy>>,
    /// The lowest level's nodes that must be refitted.
    stale: Vec<usize>,
    /// The cut: each proxy with its height, which is 0 for an instance, and its index there.
    cut: Vec<(Proxy, usize, usize)>,
}

impl Proxy {
    const EMPTY: Self = Self {
        bounds: Bounds::EMPTY,
        max_radius: 0.0,
        is_group: true,
        has_subject: false,
        has_caster: false,
        layers: 0,
        is_seen: false,
    };

    fn union(self, other: Self) -> Self {
        Self {
            bounds: self.bounds.union(other.bounds),
            max_radius: self.max_radius.max(other.max_radius),
            is_group: true,
            has_subject: self.has_subject || other.has_subject,
            has_caster: self.has_caster || other.has_caster,
            layers: self.layers | other.layers,
            is_seen: self.is_seen || other.is_seen,
        }
    }
}

impl BoundsTree {
    /// Each shown instance lies in exactly one.
    pub fn proxies(&self) -> impl Iterator<Item = &Proxy> + Clone {
        self.cut.iter().map(|(proxy, ..)| proxy)
    }

    pub(super) fn note_change(&mut self, slot: u32) {
        let node = slot as usize / FAN_OUT;
        if self.stale.last() != Some(&node) {
            self.stale.push(node);
        }
    }

    pub(super) fn update(&mut self, scene: &Scene, poses: &Poses) {
        let scene = (scene, poses);
        if !self.stale.is_empty() {
            self.refit(scene);
            self.choose_cut(scene);
        }
    }

    fn refit(&mut self, scene: PosedScene) {
        self.stale.sort_unstable();
        let mut count = scene.0.instances.slot_count() as usize;
        for level in 0.. {
            count = count.div_ceil(FAN_OUT);
            if level == self.levels.len() {
                // A new root must also take in the old one.
                self.levels.push(Vec::new());
                self.stale.insert(0, 0);
            }
            self.levels[level].resize(count, Proxy::EMPTY);
            self.stale.dedup();
            for &node in &self.stale {
                let children = self.children(scene, level + 1, node);
                self.levels[level][node] = children.fold(Proxy::EMPTY, |all, (child, ..)| all.union(child));
            }
            if count == 1 {
                break;
            }
            self.stale.iter_mut().for_each(|node| *node /= FAN_OUT);
        }
        self.stale.clear();
    }

    fn choose_cut(&mut self, scene: PosedScene) {
        let mut cut = std::mem::take(&mut self.cut);
        cut.clear();
        cut.extend(self.children(scene, self.levels.len(), 0));
        // Non-negative floats sort as their bits do. An instance gets size 0, since it cannot be split.
        let mut sizes = SmallVec::<[u32; MAX_PROXIES]>::new();
        let size = |(proxy, ..): &(Proxy, usize, usize)| {
            u32::from(proxy.is_group) * (proxy.bounds.half_size().length_squared().to_bits() + 1)
        };
        while cut.len() + FAN_OUT <= MAX_PROXIES {
            sizes.extend(cut[sizes.len()..].iter().map(size));
            let max = sizes.iter().copied().max().filter(|max| *max > 0);
            let Some(largest) = max.and_then(|max| sizes.iter().rposition(|size| *size == max)) else {
                break;
            };
            sizes.swap_remove(largest);
            let (_, height, node) = cut.swap_remove(largest);
            cut.extend(self.children(scene, height, node));
        }
        self.cut = cut;
    }

    /// A node's non-empty children, in the form of `cut`.
    fn children(
        &self,
        scene: PosedScene,
        height: usize,
        node: usize,
    ) -> impl Iterator<Item = (Proxy, usize, usize)> {
        (node * FAN_OUT..(node + 1) * FAN_OUT).filter_map(move |index| {
            let child = match height.checked_sub(2) {
                Some(level) => self.levels[level].get(index).copied(),
                None => of_instance(scene, index as u32),
            };
            child.filter(|child| !child.bounds.is_empty()).map(|child| (child, height - 1, index))
        })
    }
}

fn of_instance((scene, poses): PosedScene, slot: u32) -> Option<Proxy> {
    let (_, instance) = scene.instances.at(slot).filter(|(_, instance)| scene.is_shown(instance))?;
    let bounds = poses.world_bounds(scene, slot, instance);
    Some(Proxy {
        bounds,
        max_radius: bounds.radius(),
        is_group: false,
        has_subject: !instance.backdrop,
        has_caster: instance.has_shadow(),
        layers: instance.layers,
        is_seen: !instance.shadow_only,
    })
}
