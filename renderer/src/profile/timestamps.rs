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

/// When the device ran a finished frame's passes, in nanoseconds of its own clock.
pub struct GpuTimes<'a> {
    /// A start and an end for each pass.
    ticks: &'a [u64],
    period: f32,
}

impl GpuTimes<'_> {
    /// Whether the frame was not timed.
    pub fn is_empty(&self) -> bool {
        self.ticks.is_empty()
    }

    /// Each pass's start and end.
    pub fn passes(&self) -> impl Iterator<Item = [u64; 2]> {
        self.ticks.as_chunks().0.iter().map(|pair| pair.map(|ticks| self.nanoseconds(ticks)))
    }

    /// The device's clock now. Without calibrated timestamps, the frame's end is the best guess.
    pub fn now(&self, device: &Device) -> u64 {
        self.nanoseconds(device.timestamp().or(self.ticks.last().copied()).unwrap_or(0))
    }

    /// The nanoseconds in a tick. When it changes, the clock jumps.
    pub fn period(&self) -> f32 {
        self.period
    }

    /// In fixed point, since a float would drop the low bits of a clock that has run for long.
    fn nanoseconds(&self, ticks: u64) -> u64 {
        let period = (f64::from(self.period) * (1u64 << 32) as f64) as u64;
        ((u128::from(ticks) * u128::from(period)) >> 32) as u64
    }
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
    pub fn read(&mut self) -> GpuTimes<'_> {
        self.ticks.clear();
        let mut period = 1.0;
        if let Some((pool, _)) = self.pool.as_ref().filter(|_| self.written > 0) {
            period = pool.device().timestamp_period();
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
        GpuTimes { ticks: &self.ticks, period }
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
    fn a_duration_keeps_its_nanoseconds_on_a_clock_that_has_run_for_long() {
        let times = super::GpuTimes { ticks: &[1 << 60, (1 << 60) + 4], period: 41.75 };
        assert_eq!(times.passes().map(|[start, end]| end.wrapping_sub(start)).collect::<Vec<_>>(), [167]);
    }

    #[test]
    fn a_step_backward_is_not_an_enormous_duration() {
        assert_eq!(steps([100, 90, 120, 110], 64), [0, 20, 0]);
    }
}
