//! One frame's timestamp queries.

use std::sync::Arc;

use ash::vk;

use crate::{
    Result,
    gpu::{Device, Owned},
};

#[derive(Default)]
pub(crate) struct Timestamps {
    pool: Option<(Owned<vk::QueryPool>, u32)>,
    written: u32,
    ticks: Vec<u64>,
}

impl Timestamps {
    /// Makes room for `count` timestamps, and records their reset. With 0, none are written.
    ///
    /// # Safety
    /// `commands` must be recording, outside rendering, and the last frame that used `self` must have finished.
    pub unsafe fn begin(
        &mut self,
        device: &Arc<Device>,
        commands: vk::CommandBuffer,
        count: u32,
    ) -> Result<()> {
        self.written = 0;
        if count == 0 || !device.capabilities().timestamps.is_available() {
            self.pool = None;
            return Ok(());
        }
        // SAFETY: the caller's promise; the handle is new.
        unsafe {
            let (pool, _) = match &mut self.pool {
                Some(known) if known.1 >= count => known,
                place => {
                    let info = vk::QueryPoolCreateInfo::default()
                        .query_type(vk::QueryType::TIMESTAMP)
                        .query_count(count);
                    place.insert((
                        Owned::new(device, "timestamps", device.raw().create_query_pool(&info, None)?),
                        count,
                    ))
                }
            };
            device.raw().cmd_reset_query_pool(commands, **pool, 0, count);
        }
        Ok(())
    }

    /// Notes the time at which all earlier commands have finished.
    ///
    /// # Safety
    /// `commands` must be the one given to `begin`, and no more may be written than were counted there.
    pub unsafe fn write(&mut self, commands: vk::CommandBuffer) {
        if let Some((pool, _)) = &self.pool {
            // SAFETY: the caller's promise.
            unsafe {
                pool.device().raw().cmd_write_timestamp2(
                    commands,
                    vk::PipelineStageFlags2::ALL_COMMANDS,
                    **pool,
                    self.written,
                )
            };
            self.written += 1;
        }
    }

    /// The finished frame's timestamps, rising, or none if they are not to be had.
    pub fn read(&mut self) -> &[u64] {
        self.ticks.clear();
        if let Some((pool, _)) = self.pool.as_ref().filter(|_| self.written > 0) {
            self.ticks.resize(self.written as usize, 0);
            // SAFETY: these queries were reset and written by the frame; without `WAIT` the call cannot block.
            let read = unsafe {
                pool.device().raw().get_query_pool_results(
                    **pool,
                    0,
                    &mut self.ticks,
                    vk::QueryResultFlags::TYPE_64,
                )
            };
            match read {
                Ok(()) => unwrap_ticks(&mut self.ticks, valid_bits(pool.device())),
                Err(_) => self.ticks.clear(),
            }
        }
        &self.ticks
    }
}

fn valid_bits(device: &Device) -> u32 {
    device.adapter().queue_families[device.queue_family() as usize].timestamp_valid_bits
}

/// Undoes the wrap of a counter with `bits` bits. A step backward, which some drivers report, becomes none.
fn unwrap_ticks(ticks: &mut [u64], bits: u32) {
    let mask = u64::MAX.checked_shr(64 - bits.min(64)).unwrap_or(0);
    let Some(&first) = ticks.first() else { return };
    let mut latest = 0;
    for tick in ticks {
        let elapsed = tick.wrapping_sub(first) & mask;
        latest = if elapsed > mask / 2 { latest } else { elapsed.max(latest) };
        *tick = (first & mask).wrapping_add(latest);
    }
}

#[cfg(test)]
mod tests {
    fn steps<const N: usize>(mut ticks: [u64; N], bits: u32) -> Vec<u64> {
        super::unwrap_ticks(&mut ticks, bits);
        ticks.windows(2).map(|pair| pair[1].wrapping_sub(pair[0])).collect()
    }

    #[test]
    fn durations_survive_a_wrap_at_any_width() {
        assert_eq!(steps([(1 << 36) - 5, (1 << 36) - 1, 6], 36), [4, 7]);
        assert_eq!(steps([u64::MAX - 2, 4, 10], 64), [7, 6]);
        assert_eq!(steps([3, 9], 0), [0]);
    }

    #[test]
    fn a_step_backward_is_not_an_enormous_duration() {
        assert_eq!(steps([100, 90, 120, 110], 64), [0, 20, 0]);
    }
}
