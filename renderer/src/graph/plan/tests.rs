//! Random graphs, run for three frames against a model of Vulkan's rules that shares no code with the planner.

use std::convert::Infallible;

use ash::vk::{self, AccessFlags2 as Flags, ImageLayout as Layout, PipelineStageFlags2 as Stages};
use proptest::{prelude::*, test_runner::RngSeed};

use super::{aliasing::overlap, barriers::Reason, *};
use crate::gpu::{Access, ImageDesc};

const fn shader(stages: Stages, flags: Flags, layout: Layout) -> Access {
    Access { stages, flags, layout }
}

const SAMPLE: Access = shader(Stages::FRAGMENT_SHADER, Flags::SHADER_READ, Layout::SHADER_READ_ONLY_OPTIMAL);
const STORE: Access = shader(Stages::COMPUTE_SHADER, Flags::SHADER_WRITE, Layout::GENERAL);
const ACCESSES: [Access; 8] = [
    SAMPLE,
    STORE,
    shader(Stages::COMPUTE_SHADER, Flags::SHADER_READ, Layout::SHADER_READ_ONLY_OPTIMAL),
    shader(Stages::COMPUTE_SHADER, Flags::SHADER_READ, Layout::GENERAL),
    shader(Stages::VERTEX_SHADER, Flags::UNIFORM_READ, Layout::GENERAL),
    Access::COLOR_TARGET,
    Access::TRANSFER_READ,
    Access::TRANSFER_WRITE,
];
const REST: Access = shader(Access::SAMPLED.stages, Access::BUFFER_READ.flags, Access::SAMPLED.layout);

fn image(mips: u32, layers: u32, life: Life) -> ResourceShape {
    let desc = ImageDesc::new(vk::Format::R8_UNORM, [8, 8]).with_mips(mips).with_layers(layers);
    ResourceShape { kind: Kind::Image(desc), life }
}

fn whole(resource: u32, access: Access) -> Use {
    Use { resource, mips: [0, 1], layers: [0, 1], access, needs_contents: access.reads() }
}

fn shape_of(resources: Vec<ResourceShape>, passes: impl IntoIterator<Item = Vec<Use>>) -> Shape {
    let mut shape = Shape { resources, ..Shape::default() };
    for uses in passes {
        shape.uses.extend(uses);
        shape.close_pass(false);
    }
    shape
}

fn plan_of(shape: &Shape) -> Plan {
    let Ok(plan) = plan::<Infallible>(shape, |index, _| {
        let kind = shape.resources[index].kind;
        let size = 100 * kind.parts().map(u64::from).iter().product::<u64>();
        Ok(Footprint { size, alignment: 16 << (index % 3), class: (1, matches!(kind, Kind::Buffer(_))) })
    });
    plan
}

fn random_shape() -> impl Strategy<Value = Shape> {
    let resource = (0..4u32, 1..3u32, prop::bool::weighted(0.3)).prop_map(|(mips, layers, is_external)| {
        let life = if is_external { Life::External { entry: REST, exit: REST } } else { Life::Transient };
        if mips == 0 { ResourceShape { kind: Kind::Buffer(64), life } } else { image(mips, layers, life) }
    });
    let used = (any::<prop::sample::Index>(), any::<[u16; 4]>(), prop::sample::select(&ACCESSES[..]));
    let passes = prop::collection::vec(prop::collection::vec(used, 1..5), 1..14);
    (prop::collection::vec(resource, 1..9), passes).prop_map(|(resources, passes)| {
        let span = |a: u16, b: u16, count: u16| [(a % count).min(b % count), (a % count).max(b % count) + 1];
        let passes: Vec<_> = passes
            .into_iter()
            .map(|picks| {
                let mut uses = Vec::<Use>::new();
                for (index, [a, b, c, d], mut access) in picks {
                    let resource = index.index(resources.len());
                    let [mips, layers] = resources[resource].kind.parts();
                    if matches!(resources[resource].kind, Kind::Buffer(_)) {
                        access.layout = Layout::UNDEFINED;
                    }
                    let new = Use {
                        mips: span(a, b, mips),
                        layers: span(c, d, layers),
                        ..whole(resource as u32, access)
                    };
                    if !uses.iter().any(|other| other.overlaps(&new) && other.access.layout != access.layout)
                    {
                        uses.push(new);
                    }
                }
                uses
            })
            .collect();
        shape_of(resources, passes)
    })
}

/// Something done to one mip level and layer, and what barriers have ordered after it since.
struct Past {
    resource: u32,
    part: [u16; 2],
    access: Access,
    /// Stages that start after it has ended.
    ordered: Stages,
    is_available: bool,
    visible_to: Vec<Access>,
}

/// Replays a plan and reports the first hazard.
fn first_hazard(shape: &Shape, plan: &Plan, skipped: Option<usize>) -> Option<String> {
    let shares_memory = |a: u32, b: u32| match (&plan.placements[a as usize], &plan.placements[b as usize]) {
        (Some(first), Some(second)) => {
            a != b && first.heap == second.heap && overlap(&first.bytes, &second.bytes)
        }
        _ => false,
    };
    let touches = |past: &Past, used: &Use| {
        used.covers(past.resource, past.part) || shares_memory(past.resource, used.resource)
    };
    let mut history = Vec::<Past>::new();
    let mut layouts = std::collections::HashMap::new();
    let steps = plan.steps.iter().map(|step| (step.barriers.clone(), shape.uses_of(step.pass)));
    let frame: Vec<_> = steps.chain([(plan.exit_barriers.clone(), &[][..])]).collect();
    for (barriers, uses) in frame.iter().cycle().take(3 * frame.len()) {
        for barrier in
            barriers.clone().filter(|index| Some(*index) != skipped).map(|index| plan.barriers[index])
        {
            let Barrier { resource, mips, layers, from, to, .. } = barrier;
            let span = Use { mips, layers, ..whole(resource, to) };
            for past in history.iter_mut().filter(|past| touches(past, &span)) {
                let waits = from.stages.contains(past.access.stages) || from.stages.intersects(past.ordered);
                if waits {
                    past.ordered |= to.stages;
                    past.is_available |= from.flags.contains(past.access.only_writes().flags);
                    past.visible_to.extend(past.is_available.then_some(to));
                }
                if from.layout != to.layout && !(waits && past.is_available) {
                    return Some(format!("{barrier:?} changes the layout under {:?}", past.access));
                }
            }
            for part in span.parts().filter(|_| from.layout != to.layout) {
                let actual = layouts.insert((resource, part), to.layout).unwrap_or(REST.layout);
                if from.layout != Layout::UNDEFINED && from.layout != actual {
                    return Some(format!("{barrier:?} finds {actual:?}"));
                }
                // The change is a write that follows all earlier work on this part, and stands in for it.
                history.retain(|past| (past.resource, past.part) != (resource, part));
                let access = shader(Stages::TOP_OF_PIPE, Flags::MEMORY_WRITE, to.layout);
                history.push(Past {
                    resource,
                    part,
                    access,
                    ordered: to.stages,
                    is_available: true,
                    visible_to: vec![to],
                });
            }
        }
        for used in *uses {
            let is_image = matches!(shape.resources[used.resource as usize].kind, Kind::Image(_));
            if is_image
                && used.parts().any(|part| {
                    *layouts.get(&(used.resource, part)).unwrap_or(&REST.layout) != used.access.layout
                })
            {
                return Some(format!("{used:?} finds another layout"));
            }
            for past in history.iter().filter(|past| touches(past, used)) {
                let sees = |to: &Access| {
                    to.stages.contains(used.access.stages) && to.flags.contains(used.access.flags)
                };
                let is_safe = match (past.access.writes(), used.access.writes()) {
                    // An alias's contents are not read, so it is enough that its writes have landed.
                    (true, _) if past.resource != used.resource => {
                        past.is_available && past.ordered.contains(used.access.stages)
                    }
                    (true, _) => past.visible_to.iter().any(sees),
                    (false, true) => past.ordered.contains(used.access.stages),
                    (false, false) => true,
                };
                if !is_safe {
                    return Some(format!(
                        "{used:?} races with {:?} on resource {}",
                        past.access, past.resource
                    ));
                }
            }
        }
        for (used, part) in uses.iter().flat_map(|used| used.parts().map(move |part| (used, part))) {
            let (resource, access) = (used.resource, used.access);
            history.push(Past {
                resource,
                part,
                access,
                ordered: Stages::NONE,
                is_available: !access.writes(),
                visible_to: Vec::new(),
            });
        }
    }
    None
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_hazard_is_ordered_over_consecutive_frames(shape in random_shape()) {
        prop_assert_eq!(first_hazard(&shape, &plan_of(&shape), None), None);
    }

    #[test]
    fn resources_that_live_at_once_never_overlap(shape in random_shape()) {
        let plan = plan_of(&shape);
        let steps_using = |resource: usize| {
            let uses = |step: &Step| shape.uses_of(step.pass).iter().any(|used| used.resource as usize == resource);
            Some(plan.steps.iter().position(uses)?..plan.steps.iter().rposition(uses)? + 1)
        };
        let transient = (0..shape.resources.len()).filter(|index| shape.resources[*index].life == Life::Transient);
        let live: Vec<_> = transient.filter_map(|index| Some((index, steps_using(index)?))).collect();
        for (a, life) in &live {
            let place = plan.placements[*a].as_ref().unwrap();
            prop_assert!(place.bytes.start.is_multiple_of(16 << (a % 3)) && place.bytes.end <= plan.heaps[place.heap].size);
            for (b, _) in live.iter().filter(|(b, other)| b != a && overlap(life, other)) {
                prop_assert!(!place.aliases(plan.placements[*b].as_ref().unwrap()));
            }
        }
    }
}

/// A chain through three images to an output, and one pass whose result nobody reads.
fn chain() -> Shape {
    let mut resources = vec![image(1, 1, Life::Transient); 4];
    resources.push(image(1, 1, Life::External { entry: REST, exit: REST }));
    let pass = |from, to| vec![whole(from, SAMPLE), whole(to, STORE)];
    shape_of(resources, [vec![whole(0, STORE)], pass(0, 1), pass(1, 3), pass(1, 2), pass(2, 4)])
}

#[test]
fn an_unused_pass_is_dropped_and_the_chain_shares_memory() {
    let plan = plan_of(&chain());
    assert_eq!(plan.steps.iter().map(|step| step.pass).collect::<Vec<_>>(), [0, 1, 3, 4]);
    assert_eq!(plan.placements[3], None);
    assert_eq!(plan.placements[0].as_ref().unwrap().bytes, plan.placements[2].as_ref().unwrap().bytes);
}

#[test]
fn each_barrier_has_its_reason() {
    let plan = plan_of(&chain());
    let reasons: Vec<_> = plan.barriers[plan.steps[3].barriers.clone()]
        .iter()
        .map(|barrier| (barrier.reason, barrier.after))
        .collect();
    assert_eq!(reasons, [(Reason::ReadAfterWrite, Some(3)), (Reason::WriteAfterRead, None)]);
    assert_eq!(plan.barriers[0].reason, Reason::FirstUse);
}

#[test]
fn the_model_misses_no_dropped_barrier() {
    let (shape, plan) = (chain(), plan_of(&chain()));
    for skipped in 0..plan.barriers.len() {
        assert!(first_hazard(&shape, &plan, Some(skipped)).is_some(), "{:?}", plan.barriers[skipped]);
    }
}

#[test]
fn a_second_reader_needs_no_barrier() {
    let outside = image(1, 1, Life::External { entry: REST, exit: REST });
    let read_into = |target| vec![whole(0, SAMPLE), whole(target, STORE)];
    let shape = shape_of(
        vec![image(1, 1, Life::Transient), outside, outside],
        [vec![whole(0, STORE)], read_into(1), read_into(2)],
    );
    let plan = plan_of(&shape);
    assert!(plan.barriers[plan.steps[2].barriers.clone()].iter().all(|barrier| barrier.resource != 0));
}
