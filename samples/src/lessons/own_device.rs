//! A device of a lesson's own, with a second queue or with features that Lavis does not ask for.

use std::{ffi::CStr, sync::Arc};

use anyhow::Result;
use lavis::{
    ash::{self, khr, vk},
    gpu::{Access, Adapter, Buffer, Device, HostDevice, Owned},
};

use super::LessonContext;

/// Runs `work` on a new device that also has timeline semaphores, and perhaps an extension with its features.
/// It is given the graphics queue, and a second queue from the most specialized family that has `side_work`. On a
/// device with one queue, both are that queue.
pub fn with_device<T>(
    context: &LessonContext,
    side_work: vk::QueueFlags,
    extension: Option<(&CStr, &mut dyn vk::ExtendsDeviceCreateInfo)>,
    work: impl FnOnce(&LessonContext, [&Queue; 2]) -> Result<T>,
) -> Result<T> {
    let (instance, adapter, main) =
        (context.device.instance(), context.device.adapter(), context.device.queue_family());
    let able =
        (0..).zip(&adapter.queue_families).filter(|(_, family)| family.queue_flags.contains(side_work));
    let side = able
        .min_by_key(|(_, family)| family.queue_flags.as_raw().count_ones())
        .map_or(main, |(index, _)| index);
    let side_index = u32::from(side == main && adapter.queue_families[main as usize].queue_count > 1);
    let queue = |family, count: u32| {
        vk::DeviceQueueCreateInfo::default()
            .queue_family_index(family)
            .queue_priorities(&[1.0; 2][..count as usize])
    };
    let queues = [queue(main, 1 + side_index), queue(side, 1)];
    let (features, mut features_1_3) = (adapter.wanted_features(), Adapter::required_features_1_3());
    let mut features_1_2 = vk::PhysicalDeviceVulkan12Features::default().timeline_semaphore(true);
    let subset = Some(khr::portability_subset::NAME).filter(|name| offers(context, name));
    let names: Vec<_> = extension.iter().map(|(name, _)| *name).chain(subset).map(CStr::as_ptr).collect();
    let mut info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues[..if side == main { 1 } else { 2 }])
        .enabled_extension_names(&names)
        .enabled_features(&features)
        .push_next(&mut features_1_2)
        .push_next(&mut features_1_3);
    if let Some((_, extension_features)) = extension {
        info = info.push_next(extension_features);
    }
    // SAFETY: the caller has checked its extension, and all that is made on the device is dropped before it is destroyed.
    unsafe {
        let raw = instance.raw().create_device(adapter.raw, &info, None)?;
        let run = |raw: &ash::Device| {
            let mut lent = HostDevice::new(raw.clone(), adapter.raw, raw.get_device_queue(main, 0), main);
            lent.features = features;
            let device = Device::borrowed(instance.clone(), lent)?;
            let queues = [Queue::new(&device, main, 0)?, Queue::new(&device, side, side_index)?];
            work(
                &LessonContext {
                    observer: context.observer.clone(),
                    ..LessonContext::new(&device, context.size, false)
                },
                queues.each_ref(),
            )
        };
        let result = run(&raw);
        raw.destroy_device(None);
        result
    }
}

pub fn offers(context: &LessonContext, extension: &CStr) -> bool {
    // SAFETY: the adapter came from this instance, and the call only reads.
    let all = unsafe {
        context.device.instance().raw().enumerate_device_extension_properties(context.device.adapter().raw)
    };
    all.is_ok_and(|all| all.iter().any(|offered| offered.extension_name_as_c_str() == Ok(extension)))
}

/// A queue, and the pool of the command buffers that it has been given.
pub struct Queue {
    raw: vk::Queue,
    family: u32,
    pool: Owned<vk::CommandPool>,
}

impl Queue {
    unsafe fn new(device: &Arc<Device>, family: u32, index: u32) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
        // SAFETY: the caller created the device with this queue, and the pool is new.
        unsafe {
            let pool = Owned::new(device, "queue", device.raw().create_command_pool(&info, None)?);
            Ok(Self { raw: device.raw().get_device_queue(family, index), family, pool })
        }
    }

    /// Submits commands that wait for one timeline's value, and signal another's when they have run.
    pub unsafe fn submit(
        &self,
        wait: (&Timeline, u64),
        signal: (&Timeline, u64),
        record: impl FnOnce(vk::CommandBuffer) -> Result<()>,
    ) -> Result<()> {
        let vulkan = self.pool.device().raw();
        let [wait, signal] = [wait, signal].map(|(timeline, value)| {
            [vk::SemaphoreSubmitInfo::default()
                .semaphore(*timeline.0)
                .value(value)
                .stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)]
        });
        let info = vk::CommandBufferAllocateInfo::default().command_pool(*self.pool).command_buffer_count(1);
        // SAFETY: the caller keeps what the commands use until they have run, and no other thread has the queue.
        unsafe {
            let commands = vulkan.allocate_command_buffers(&info)?[0];
            vulkan.begin_command_buffer(commands, &Default::default())?;
            record(commands)?;
            vulkan.end_command_buffer(commands)?;
            let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(commands)];
            let info = vk::SubmitInfo2::default()
                .wait_semaphore_infos(&wait)
                .command_buffer_infos(&buffers)
                .signal_semaphore_infos(&signal);
            Ok(vulkan.queue_submit2(self.raw, &[info], vk::Fence::null())?)
        }
    }

    /// One half of a queue family ownership transfer. This queue records the release, with only `before`, and then
    /// `destination` records the acquire, with only `after`. Within one family, the semaphore is enough.
    pub unsafe fn transfer_ownership(
        &self,
        destination: &Self,
        commands: vk::CommandBuffer,
        buffer: &Buffer,
        [before, after]: [Access; 2],
    ) {
        let barrier = [vk::BufferMemoryBarrier2::default()
            .src_stage_mask(before.stages)
            .src_access_mask(before.flags)
            .dst_stage_mask(after.stages)
            .dst_access_mask(after.flags)
            .src_queue_family_index(self.family)
            .dst_queue_family_index(destination.family)
            .buffer(buffer.raw())
            .size(vk::WHOLE_SIZE)];
        if self.family != destination.family {
            let info = vk::DependencyInfo::default().buffer_memory_barriers(&barrier);
            // SAFETY: the caller is recording, outside rendering, for one of the two queues.
            unsafe { self.pool.device().raw().cmd_pipeline_barrier2(commands, &info) };
        }
    }
}

/// A semaphore that holds a number, which starts at 0 and only rises. Dropping it waits for the device.
pub struct Timeline(Owned<vk::Semaphore>);

impl Timeline {
    pub fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        let info = vk::SemaphoreCreateInfo::default().push_next(&mut kind);
        // SAFETY: `with_device` turns the feature on, and the handle is new.
        Ok(Self(unsafe { Owned::new(device, name, device.raw().create_semaphore(&info, None)?) }))
    }

    /// The CPU can wait for a value too, so it needs no fence.
    pub fn wait(&self, value: u64) -> Result<()> {
        let (semaphores, values) = ([*self.0], [value]);
        let info = vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&values);
        // SAFETY: the semaphore is a live timeline.
        Ok(unsafe { self.0.device().raw().wait_semaphores(&info, u64::MAX) }?)
    }
}

impl Drop for Timeline {
    fn drop(&mut self) {
        // SAFETY: no other thread has the queues. On a lost device nothing is running any more.
        let _ = unsafe { self.0.device().raw().device_wait_idle() };
    }
}
