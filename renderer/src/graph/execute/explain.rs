//! Describes a plan's passes, barriers and memory as an `Anatomy`, for `lavis inspect`.

use lavis_shaders::Resource;

use super::pipelines::descriptor_type;
use crate::{
    gpu::Access,
    graph::{
        declared::{Declared, DeclaredPass, Scopes, Work},
        plan::{Barrier, Kind, Plan, Reason, Step, Use},
    },
    profile::anatomy::{self, Anatomy},
};

pub(super) fn anatomy(plan: &Plan, declared: &Declared, scopes: &Scopes) -> Anatomy {
    let has_run = |pass| plan.steps.iter().any(|step| step.pass == pass);
    let passes = declared.passes.iter().enumerate();
    Anatomy {
        passes: plan.steps.iter().map(|step| pass(plan, step, declared, scopes)).collect(),
        dropped_passes: passes.filter(|(index, _)| !has_run(*index)).map(|(_, pass)| pass.name).collect(),
        exit_barriers: plan.barriers[plan.exit_barriers.clone()]
            .iter()
            .map(|exit| barrier(exit, "whatever follows the frame", declared))
            .collect(),
        resources: (0..declared.names.len()).map(|index| resource(index, plan, declared)).collect(),
        heaps: plan.heaps.iter().map(|heap| heap.size).collect(),
    }
}

fn pass(plan: &Plan, step: &Step, declared: &Declared, scopes: &Scopes) -> anatomy::Pass {
    let pass = &declared.passes[step.pass];
    let resources = |is_wanted: fn(&&Use) -> bool| {
        let uses = declared.shape.uses_of(step.pass).iter().filter(is_wanted);
        let mut resources: Vec<_> = uses.map(|used| used.resource as usize).collect();
        resources.sort_unstable();
        resources.dedup();
        resources
    };
    let name = format!("“{}”", pass.name);
    anatomy::Pass {
        name: pass.name,
        view: scopes.path(pass.scope).to_string(),
        shader: pass.shader.as_ref().map(|shader| shader.program.name),
        workgroups: match pass.work {
            Work::Dispatch(groups) => groups.into_iter().map(u64::from).product(),
            _ => 0,
        },
        reads: resources(|used| used.needs_contents),
        writes: resources(|used| used.access.writes()),
        barriers: plan.barriers[step.barriers.clone()]
            .iter()
            .map(|own| barrier(own, &name, declared))
            .collect(),
        descriptors: descriptors(pass, declared),
        executables: Vec::new(),
    }
}

/// The size of a pass's attachments, and of its other images.
pub(super) fn image_bytes(declared: &Declared, pass: usize) -> [u64; 2] {
    let (uses, mut bytes) = (declared.shape.uses_of(pass), [0; 2]);
    let targets = Access::COLOR_TARGET.stages | Access::DEPTH_TARGET.stages;
    for (index, used) in uses.iter().enumerate() {
        let is_target = |used: &Use| used.access.stages.intersects(targets);
        let is_repeat =
            uses[..index].iter().any(|other| other.overlaps(used) && is_target(other) == is_target(used));
        if let (Kind::Image(desc), false) = (declared.shape.resources[used.resource as usize].kind, is_repeat)
        {
            bytes[usize::from(!is_target(used))] += desc.bytes(used.mips, used.layers);
        }
    }
    bytes
}

fn descriptors(pass: &DeclaredPass, declared: &Declared) -> Vec<anatomy::Descriptor> {
    let Some(shader) = &pass.shader else { return Vec::new() };
    let filled = shader.program.slots.iter().zip(&declared.arguments[shader.arguments.clone()]);
    filled
        .map(|(slot, argument)| anatomy::Descriptor {
            set: slot.set,
            binding: slot.binding,
            name: slot.name,
            kind: format!("{:?}", descriptor_type(slot.kind)),
            resource: match argument {
                Resource::Image(image) => Some(image.index as usize),
                Resource::Buffer(buffer) => Some(buffer.index as usize),
                Resource::Sampler(_) => None,
            },
        })
        .collect()
}

fn barrier(barrier: &Barrier, next: &str, declared: &Declared) -> anatomy::Barrier {
    let resource = barrier.resource as usize;
    let what = format!("“{}”", declared.names[resource]);
    let earlier =
        barrier.after.map_or("earlier work".into(), |pass| format!("“{}”", declared.passes[pass].name));
    let reason = match barrier.reason {
        Reason::FirstUse => format!(
            "The memory of {what} has had other users, or a user in the last frame, and {next} must wait for them."
        ),
        _ if barrier.from.stages.is_empty() => {
            format!("Nothing has used {what} yet, and {next} needs it in a layout.")
        }
        Reason::ReadAfterWrite => format!("What {earlier} wrote into {what} must be visible to {next}."),
        Reason::WriteAfterRead => format!("Before {next} changes {what}, {earlier} must have read it."),
        Reason::WriteAfterWrite => {
            format!("Both {earlier} and {next} write {what}, and must keep that order.")
        }
        Reason::Layout => format!("Both {earlier} and {next} read {what}, but in different layouts."),
    };
    let is_image = matches!(declared.shape.resources[resource].kind, Kind::Image(_));
    let side = |access: Access| anatomy::Side {
        stages: format!("{:?}", access.stages),
        access: format!("{:?}", access.flags),
        layout: is_image.then(|| format!("{:?}", access.layout)),
    };
    let (from, to) = (side(barrier.from.only_writes()), side(barrier.to));
    anatomy::Barrier { resource, mips: barrier.mips, layers: barrier.layers, from, to, reason }
}

fn resource(index: usize, plan: &Plan, declared: &Declared) -> anatomy::Resource {
    let description = match declared.shape.resources[index].kind {
        Kind::Image(desc) => {
            let [width, height, depth] = desc.extent;
            let parts = [(depth, "slices"), (desc.mips, "mip levels"), (desc.layers, "layers")];
            let parts = parts.into_iter().filter(|(count, _)| *count > 1);
            parts.fold(format!("{width}×{height} {:?}", desc.format), |text, (count, noun)| {
                format!("{text}, {count} {noun}")
            })
        }
        Kind::Buffer(size) => {
            format!("buffer of {} bytes", declared.bound[index].buffer().map_or(size, |(info, _)| info.range))
        }
    };
    let place = plan.placements[index].as_ref().map(|placement| anatomy::Place {
        heap: placement.heap,
        bytes: [placement.bytes.start, placement.bytes.end],
        passes: [placement.lifetime.start, placement.lifetime.end],
    });
    anatomy::Resource { name: declared.names[index], description, place }
}
