//! Where the render graph derives its pipeline barriers and image layout transitions.
//!
//! [`derive()`] walks the running passes in order, and tracks a [`State`] for each buffer and for each mip level and
//! layer of each image: its layout, its last write, and the reads since. A use gets a barrier when it would be a
//! hazard (read after write, write after read, write after write) or needs another layout. A read that an earlier
//! barrier already covers gets none. The first use of a transient resource waits for every resource that aliases
//! its memory. Barriers on adjacent subresources are merged, and each keeps its [`Reason`] for reports.
//!
//! `execute/record.rs` records the result with `vkCmdPipelineBarrier2`.

use std::ops::Range;

use ash::vk::{self, PipelineStageFlags2 as Stages};

use super::{Kind, Life, Placement, Shape, Step, Use};
use crate::gpu::Access;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Barrier {
    pub resource: u32,
    pub mips: [u16; 2],
    pub layers: [u16; 2],
    pub from: Access,
    pub to: Access,
    pub reason: Reason,
    /// The pass that it waits for; `None` for one before this frame, or for resources that alias its memory.
    pub after: Option<usize>,
}

/// Why a barrier exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    /// A transient resource takes over memory that others, or the last frame, have used.
    FirstUse,
    /// The reader must see what was written.
    ReadAfterWrite,
    /// The writer must not overtake readers.
    WriteAfterRead,
    /// Two writers must keep their order.
    WriteAfterWrite,
    /// Two readers need different layouts.
    Layout,
}

#[derive(Clone, Copy)]
struct State {
    layout: vk::ImageLayout,
    /// The last write. A change of layout is one too, finished before its `stages` and with no flags.
    write: Access,
    writer: Option<usize>,
    /// The stages and access flags, in any combination, to which that write is already visible.
    visible_to: Access,
    read_stages: Stages,
    reader: Option<usize>,
    is_untouched_transient: bool,
}

impl State {
    fn after(access: Access, pass: Option<usize>) -> Self {
        let (write, read_stages) = if access.writes() {
            (access.only_writes(), Stages::NONE)
        } else {
            (Access::NONE, access.stages)
        };
        Self {
            layout: access.layout,
            write,
            writer: pass,
            visible_to: Access::NONE,
            read_stages,
            reader: pass,
            is_untouched_transient: false,
        }
    }

    /// Moves on to `next`, and returns what must come between: from, to, why, and after which pass.
    fn advance(
        &mut self,
        next: Access,
        pass: Option<usize>,
    ) -> Option<(Access, Access, Reason, Option<usize>)> {
        let old = *self;
        let changes_layout = next.layout != old.layout;
        if !next.writes() && !changes_layout {
            self.read_stages |= next.stages;
            self.reader = pass;
            let is_visible =
                old.visible_to.stages.contains(next.stages) && old.visible_to.flags.contains(next.flags);
            // Whatever follows the frame waits only for the exit's stages, so other readers are chained to those.
            if pass.is_none() && !next.stages.contains(old.read_stages) {
                let from =
                    Access { stages: old.write.stages | old.read_stages, layout: old.layout, ..old.write };
                return Some((from, next, Reason::WriteAfterRead, old.reader));
            }
            if old.write.stages.is_empty() || is_visible {
                return None;
            }
            self.visible_to = next | old.visible_to;
            return Some((
                Access { layout: old.layout, ..old.write },
                self.visible_to,
                Reason::ReadAfterWrite,
                old.writer,
            ));
        }

        *self = Self::after(next, pass);
        if !next.writes() {
            (self.write, self.visible_to) = (next.only_writes(), next);
        }
        let from =
            Access { stages: old.write.stages | old.read_stages, flags: old.write.flags, layout: old.layout };
        let (reason, after) = match (old.read_stages.is_empty(), next.writes()) {
            _ if old.is_untouched_transient => (Reason::FirstUse, None),
            (true, false) => (Reason::ReadAfterWrite, old.writer),
            (true, true) => (Reason::WriteAfterWrite, old.writer),
            (false, false) => (Reason::Layout, old.reader),
            (false, true) => (Reason::WriteAfterRead, old.reader),
        };
        (changes_layout || !from.stages.is_empty()).then_some((from, next, reason, after))
    }
}

struct Tracker<'a> {
    shape: &'a Shape,
    /// By resource, then by mip level and layer.
    states: Vec<Vec<State>>,
    barriers: Vec<Barrier>,
}

/// Returns the steps, all barriers, and which of them end the frame.
pub(super) fn derive(
    shape: &Shape,
    running: &[usize],
    placements: &[Option<Placement>],
) -> (Vec<Step>, Vec<Barrier>, Range<usize>) {
    let mut tracker =
        Tracker { shape, states: initial_states(shape, running, placements), barriers: Vec::new() };
    let steps = running
        .iter()
        .map(|&pass| Step { pass, barriers: tracker.admit(shape.uses_of(pass), Some(pass)) })
        .collect();
    let exits: Vec<_> = (0..)
        .zip(&shape.resources)
        .filter_map(|(resource, described)| match described.life {
            Life::External { exit, .. } if exit != Access::NONE => {
                let [mips, layers] = described.kind.parts().map(|count| [0, count]);
                Some(Use {
                    resource,
                    mips,
                    layers,
                    access: for_kind(exit, described.kind),
                    needs_contents: true,
                })
            }
            _ => None,
        })
        .collect();
    let exit_barriers = tracker.admit(&exits, None);
    (steps, tracker.barriers, exit_barriers)
}

fn for_kind(access: Access, kind: Kind) -> Access {
    if matches!(kind, Kind::Buffer(_)) {
        Access { layout: vk::ImageLayout::UNDEFINED, ..access }
    } else {
        access
    }
}

/// A transient resource first waits for every use of its memory, even by later passes, which the last frame ran.
fn initial_states(shape: &Shape, running: &[usize], placements: &[Option<Placement>]) -> Vec<Vec<State>> {
    let mut all_uses = vec![Access::NONE; shape.resources.len()];
    for used in running.iter().flat_map(|pass| shape.uses_of(*pass)) {
        all_uses[used.resource as usize] = all_uses[used.resource as usize] | used.access;
    }
    let state = |life, kind, placement: &Option<Placement>| match life {
        Life::External { entry, .. } if entry.writes() => State::after(for_kind(entry, kind), None),
        // Its last write was made visible to those readers, and to no others.
        Life::External { entry, .. } => {
            let entry = for_kind(entry, kind);
            State { write: entry.only_writes(), visible_to: entry, ..State::after(entry, None) }
        }
        Life::Transient => {
            let aliases = placements.iter().zip(&all_uses).filter(|(other, _)| {
                placement.as_ref().zip(other.as_ref()).is_some_and(|(own, other)| own.aliases(other))
            });
            let write = aliases.fold(Access::NONE, |all, (_, access)| all | *access).only_writes();
            State { write, is_untouched_transient: true, ..State::after(Access::NONE, None) }
        }
    };
    let states = shape.resources.iter().zip(placements).map(|(resource, placement)| {
        let [mips, layers] = resource.kind.parts();
        vec![state(resource.life, resource.kind, placement); usize::from(mips) * usize::from(layers)]
    });
    states.collect()
}

impl Tracker<'_> {
    /// Adds the barriers that `uses`, which happen together, need before them.
    fn admit(&mut self, uses: &[Use], pass: Option<usize>) -> Range<usize> {
        let first = self.barriers.len();
        for (index, used) in uses.iter().enumerate() {
            let resource = used.resource;
            let [_, layer_count] = self.shape.resources[resource as usize].kind.parts();
            for part @ [mip, layer] in used
                .parts()
                .filter(|part| !uses[..index].iter().any(|earlier| earlier.covers(resource, *part)))
            {
                let together = uses
                    .iter()
                    .filter(|other| other.covers(resource, part))
                    .fold(used.access, |all, other| all | other.access);
                let state = &mut self.states[resource as usize]
                    [usize::from(mip) * usize::from(layer_count) + usize::from(layer)];
                if let Some((from, to, reason, after)) = state.advance(together, pass) {
                    self.barriers.push(Barrier {
                        resource,
                        mips: [mip, mip + 1],
                        layers: [layer, layer + 1],
                        from,
                        to,
                        reason,
                        after,
                    });
                    while self.merge_last_two(first) {}
                }
            }
        }
        first..self.barriers.len()
    }

    /// Joins the last two barriers since `first` if they differ only in being next to each other.
    fn merge_last_two(&mut self, first: usize) -> bool {
        let [.., earlier, last] = &mut self.barriers[first..] else { return false };
        if *earlier != (Barrier { mips: earlier.mips, layers: earlier.layers, ..*last }) {
            return false;
        }
        if earlier.mips == last.mips && earlier.layers[1] == last.layers[0] {
            earlier.layers[1] = last.layers[1];
        } else if earlier.layers == last.layers && earlier.mips[1] == last.mips[0] {
            earlier.mips[1] = last.mips[1];
        } else {
            return false;
        }
        self.barriers.pop().is_some()
    }
}
