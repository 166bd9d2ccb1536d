//! The box round the scene, kept up to date by blocks of instances.

use super::storage::row;
use crate::scene::{Bounds, Scene};

const BLOCK_SIZE: u32 = 64;

#[derive(Clone, Copy)]
pub(crate) struct Boxes {
    /// Round everything but backdrops.
    pub subject: Bounds,
    pub all: Bounds,
    /// Round what casts shadows.
    pub casters: Bounds,
}

impl Default for Boxes {
    fn default() -> Self {
        Self { subject: Bounds::EMPTY, all: Bounds::EMPTY, casters: Bounds::EMPTY }
    }
}

impl Boxes {
    fn union(self, other: Self) -> Self {
        Self {
            subject: self.subject.union(other.subject),
            all: self.all.union(other.all),
            casters: self.casters.union(other.casters),
        }
    }
}

#[derive(Default)]
pub(crate) struct Extent {
    pub boxes: Boxes,
    /// `None` where an instance has changed.
    blocks: Vec<Option<Boxes>>,
    is_stale: bool,
}

impl Extent {
    pub(super) fn note_change(&mut self, slot: u32) {
        *row(&mut self.blocks, slot / BLOCK_SIZE) = None;
        self.is_stale = true;
    }

    pub(super) fn update(&mut self, scene: &Scene) {
        if std::mem::take(&mut self.is_stale) {
            let blocks = (0..)
                .zip(&mut self.blocks)
                .map(|(index, block)| *block.get_or_insert_with(|| measure(scene, index)));
            self.boxes = blocks.fold(Boxes::default(), Boxes::union);
        }
    }
}

fn measure(scene: &Scene, block: u32) -> Boxes {
    let instances =
        (block * BLOCK_SIZE..(block + 1) * BLOCK_SIZE).filter_map(|slot| scene.instances.at(slot));
    instances.filter(|(_, instance)| scene.is_shown(instance)).fold(
        Boxes::default(),
        |boxes, (id, instance)| {
            let all = scene.world_bounds(id.slot(), instance);
            let only_if = |is_counted| if is_counted { all } else { Bounds::EMPTY };
            boxes.union(Boxes {
                subject: only_if(!instance.backdrop),
                all,
                casters: only_if(instance.casts_shadows),
            })
        },
    )
}
