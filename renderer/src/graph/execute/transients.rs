//! Recent plans, and the heaps in which their transient resources are aliased.

use std::sync::Arc;

use ash::vk;
use rustc_hash::FxHashMap;

use crate::{
    Error, Result,
    gpu::{self, Device, Memory, MemoryLocation},
    graph::{
        declared::{Bound, Declared},
        plan::{self, Footprint, Heap, Kind, Plan, Shape},
    },
    profile,
};

/// Enough for a frame that alternates between a few shapes, as when uploads come and go.
const PLANS_KEPT: usize = 4;
const FRAMES_A_RESOURCE_IS_KEPT: u64 = 8;

/// What a resource is, and the heap and offset that it lies at.
type Place = (&'static str, Kind, vk::ImageUsageFlags, u64, u64);

#[derive(Default)]
pub(super) struct Transients {
    /// The latest first.
    plans: Vec<(Shape, Arc<Plan>)>,
    /// Whether a frame has run with the latest plan.
    has_last_frame: bool,
    /// In the order of the latest plan's.
    heaps: Vec<(Heap, Arc<Memory>)>,
    /// Each with the frame that last used it.
    placed: FxHashMap<Place, (Bound, u64)>,
    frame: u64,
    /// How many plans have been made since this was last cleared.
    pub plans_made: u32,
}

impl Transients {
    pub fn forget_last_frame(&mut self) {
        self.has_last_frame = false;
    }

    /// The frame's plan, and whether the last frame had the same, as the plan's barriers assume.
    pub fn plan(&mut self, device: &Device, declared: &Declared) -> Result<(Arc<Plan>, bool)> {
        let known = self.plans.iter().position(|(shape, _)| *shape == declared.shape);
        match known {
            Some(index) => self.plans[..=index].rotate_right(1),
            None => {
                let plan = make_plan(device, declared)?;
                self.plans_made += 1;
                self.plans.truncate(PLANS_KEPT - 1);
                self.plans.insert(0, (declared.shape.clone(), Arc::new(plan)));
            }
        }
        let repeats_plan = std::mem::replace(&mut self.has_last_frame, true) && known == Some(0);
        Ok((self.plans[0].1.clone(), repeats_plan))
    }

    /// Gives each transient resource its Vulkan object, and returns the heaps that they lie in.
    pub fn bind(
        &mut self,
        device: &Arc<Device>,
        plan: &Plan,
        declared: &mut Declared,
    ) -> Result<impl Iterator<Item = Arc<Memory>>> {
        self.frame += 1;
        self.fit_heaps(device, &plan.heaps)?;
        for (index, placement) in plan.placements.iter().enumerate() {
            let Some(placement) = placement else { continue };
            let (name, kind, usage) =
                (declared.names[index], declared.shape.resources[index].kind, plan.usages[index]);
            let (memory, offset) = (&self.heaps[placement.heap].1, placement.bytes.start);
            let place = (name, kind, usage, memory.id(), offset);
            // Identical resources at one offset, as in two views, may get one object, as if they were aliases.
            declared.bound[index] = match self.placed.get(&place) {
                Some((bound, _)) => bound.clone(),
                // SAFETY: the plan met the requirements, and each frame holds the heaps that it uses.
                None => unsafe {
                    match kind {
                        Kind::Image(desc) => Bound::Image(Arc::new(gpu::Image::placed(
                            device, name, desc, usage, memory, offset,
                        )?)),
                        Kind::Buffer(size) => {
                            Bound::Buffer(Arc::new(gpu::Buffer::placed(device, name, size, memory, offset)?))
                        }
                    }
                },
            };
            self.placed.insert(place, (declared.bound[index].clone(), self.frame));
        }
        self.placed.retain(|(.., heap, _), (_, last_used)| {
            *last_used + FRAMES_A_RESOURCE_IS_KEPT > self.frame
                && self.heaps.iter().any(|(_, memory)| memory.id() == *heap)
        });
        Ok(self.heaps.iter().map(|(_, memory)| memory.clone()))
    }

    /// Keeps each heap that is large enough and at least half used, and replaces the others.
    fn fit_heaps(&mut self, device: &Arc<Device>, wanted: &[Heap]) -> Result<()> {
        let fits = |had: &Heap, want: &Heap| {
            had.class == want.class
                && had.alignment >= want.alignment
                && (want.size..=2 * want.size).contains(&had.size)
        };
        self.heaps.retain(|(had, _)| wanted.iter().any(|want| fits(had, want)));
        for (index, want) in wanted.iter().enumerate() {
            if !self.heaps.iter().any(|(had, _)| had.class == want.class) {
                let (memory_type_bits, linear) = want.class;
                let needs =
                    vk::MemoryRequirements { size: want.size, alignment: want.alignment, memory_type_bits };
                let name = if linear { "transient buffers" } else { "transient images" };
                self.heaps.push((
                    *want,
                    Arc::new(Memory::new(device, name, needs, MemoryLocation::GpuOnly, linear)?),
                ));
            }
            let found = self.heaps.iter().position(|(had, _)| had.class == want.class).unwrap_or(index);
            self.heaps.swap(index, found);
        }
        Ok(())
    }
}

fn make_plan(device: &Device, declared: &Declared) -> Result<Plan> {
    let _zone = profile::zone("plan");
    let plan = plan::plan::<Error>(&declared.shape, |index, usage| {
        let (needs, is_buffer) = match declared.shape.resources[index].kind {
            Kind::Image(desc) => {
                (gpu::Image::requirements(device, declared.names[index], desc, usage)?, false)
            }
            Kind::Buffer(size) => (gpu::Buffer::requirements(device, size), true),
        };
        Ok(Footprint {
            size: needs.size,
            alignment: needs.alignment,
            class: (needs.memory_type_bits, is_buffer),
        })
    })?;
    match plan.first_unwritten_read(&declared.shape) {
        Some((pass, resource)) => Err(Error::Pass {
            pass: declared.passes[pass].name,
            resource: declared.names[resource],
            cause: "no earlier pass writes it",
        }),
        None => Ok(plan),
    }
}
