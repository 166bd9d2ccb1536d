//! Compiles the render graph into a plan: pass culling, transient resource aliasing, and barriers.
//!
//! Planning is a pure function, so it is tested without a device and reused while the shape stays the same.

mod aliasing;
mod barriers;
mod shape;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use aliasing::{Footprint, Heap, Placement};
use ash::vk;
pub(crate) use barriers::{Barrier, Reason};
pub(crate) use shape::{Kind, Life, ResourceShape, Shape, Use};

#[derive(Debug)]
pub(crate) struct Plan {
    /// The passes that run, in order.
    pub steps: Vec<Step>,
    pub barriers: Vec<Barrier>,
    /// The barriers that leave persistent and imported resources in the states that their owners asked for.
    pub exit_barriers: Range<usize>,
    /// By resource: where each transient one that is used lies.
    pub placements: Vec<Option<Placement>>,
    pub heaps: Vec<Heap>,
    /// By resource: what an image is used for.
    pub usages: Vec<vk::ImageUsageFlags>,
}

#[derive(Debug)]
pub(crate) struct Step {
    pub pass: usize,
    /// The barriers that come before it.
    pub barriers: Range<usize>,
}

/// Plans a frame whose barriers also hold when it is repeated on one queue. `footprint` gives the memory that a resource needs.
pub(crate) fn plan<E>(
    shape: &Shape,
    mut footprint: impl FnMut(usize, vk::ImageUsageFlags) -> Result<Footprint, E>,
) -> Result<Plan, E> {
    let running = running_passes(shape);
    let mut usages = vec![vk::ImageUsageFlags::empty(); shape.resources.len()];
    let mut lifetimes = vec![None::<Range<usize>>; shape.resources.len()];
    for (step, pass) in running.iter().enumerate() {
        for used in shape.uses_of(*pass) {
            usages[used.resource as usize] |= usage_for(used.access.layout);
            lifetimes[used.resource as usize].get_or_insert(step..step).end = step + 1;
        }
    }
    let mut requests = Vec::new();
    for (resource, lifetime) in lifetimes.into_iter().enumerate() {
        if let (Life::Transient, Some(lifetime)) = (shape.resources[resource].life, lifetime) {
            requests.push(aliasing::Request {
                resource,
                lifetime: if shape.is_aliasing_off { 0..running.len() } else { lifetime },
                footprint: footprint(resource, usages[resource])?,
            });
        }
    }
    let (placements, heaps) = aliasing::place(requests, shape.resources.len());
    let (steps, barriers, exit_barriers) = barriers::derive(shape, &running, &placements);
    Ok(Plan { steps, barriers, exit_barriers, placements, heaps, usages })
}

/// Pass culling: a pass runs if it writes a persistent or imported resource, or what a later running pass needs.
fn running_passes(shape: &Shape) -> Vec<usize> {
    let mut is_needed: Vec<_> =
        shape.resources.iter().map(|resource| resource.life != Life::Transient).collect();
    let mut running = Vec::new();
    for pass in (0..shape.passes.len()).rev() {
        let uses = shape.uses_of(pass);
        if shape.passes[pass].always_runs
            || uses.iter().any(|used| used.access.writes() && is_needed[used.resource as usize])
        {
            uses.iter()
                .filter(|used| used.needs_contents)
                .for_each(|used| is_needed[used.resource as usize] = true);
            running.push(pass);
        }
    }
    running.reverse();
    running
}

impl Plan {
    /// The first running pass that reads a transient resource which no pass has written, and that resource.
    pub fn first_unwritten_read(&self, shape: &Shape) -> Option<(usize, usize)> {
        let mut is_written: Vec<_> =
            shape.resources.iter().map(|resource| resource.life != Life::Transient).collect();
        self.steps.iter().find_map(|step| {
            let uses = shape.uses_of(step.pass);
            uses.iter()
                .filter(|used| used.access.writes())
                .for_each(|used| is_written[used.resource as usize] = true);
            uses.iter()
                .find(|used| !is_written[used.resource as usize])
                .map(|used| (step.pass, used.resource as usize))
        })
    }
}

fn usage_for(layout: vk::ImageLayout) -> vk::ImageUsageFlags {
    use vk::{ImageLayout as Layout, ImageUsageFlags as Usage};
    match layout {
        Layout::GENERAL => Usage::STORAGE,
        Layout::COLOR_ATTACHMENT_OPTIMAL => Usage::COLOR_ATTACHMENT,
        Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL => Usage::DEPTH_STENCIL_ATTACHMENT,
        Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL => Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED,
        Layout::SHADER_READ_ONLY_OPTIMAL => Usage::SAMPLED,
        Layout::TRANSFER_SRC_OPTIMAL => Usage::TRANSFER_SRC,
        Layout::TRANSFER_DST_OPTIMAL => Usage::TRANSFER_DST,
        _ => Usage::empty(),
    }
}
