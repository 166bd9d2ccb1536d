//! One frame's pipeline statistics queries.

use std::sync::Arc;

use ash::vk::{self, QueryPipelineStatisticFlags as Flags};

use super::PipelineStatistics;
use crate::{
    Result,
    gpu::{Device, Owned},
};

/// A query for each pass.
pub(crate) struct StatisticsQueries {
    pool: Owned<vk::QueryPool>,
    count: u32,
}

impl StatisticsQueries {
    /// Records the reset of that many new queries.
    ///
    /// # Safety
    /// The device must have the capability, and `commands` must be recording, outside rendering.
    pub unsafe fn new(device: &Arc<Device>, commands: vk::CommandBuffer, count: u32) -> Result<Self> {
        let counted = Flags::INPUT_ASSEMBLY_PRIMITIVES
            | Flags::VERTEX_SHADER_INVOCATIONS
            | Flags::CLIPPING_PRIMITIVES
            | Flags::FRAGMENT_SHADER_INVOCATIONS
            | Flags::COMPUTE_SHADER_INVOCATIONS;
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::PIPELINE_STATISTICS)
            .pipeline_statistics(counted)
            .query_count(count);
        // SAFETY: the caller's promise; the handle is new.
        unsafe {
            let pool = Owned::new(device, "statistics", device.raw().create_query_pool(&info, None)?);
            device.raw().cmd_reset_query_pool(commands, *pool, 0, count);
            Ok(Self { pool, count })
        }
    }

    /// # Safety
    /// `commands` must be the one given to `new`, outside rendering, and each pass must be begun once.
    pub unsafe fn begin(&self, commands: vk::CommandBuffer, pass: u32) {
        // SAFETY: the caller's promise.
        unsafe { self.pool.device().raw().cmd_begin_query(commands, *self.pool, pass, Default::default()) };
    }

    /// # Safety
    /// That pass must be the last one begun, and `commands` must be outside rendering again.
    pub unsafe fn end(&self, commands: vk::CommandBuffer, pass: u32) {
        // SAFETY: the caller's promise.
        unsafe { self.pool.device().raw().cmd_end_query(commands, *self.pool, pass) };
    }

    /// The finished frame's results, or none if they are not to be had.
    pub fn read(self) -> Vec<PipelineStatistics> {
        let mut rows = vec![[0u64; 5]; self.count as usize];
        // SAFETY: these queries were reset by the frame; without `WAIT` the call cannot block.
        let read = unsafe {
            self.pool.device().raw().get_query_pool_results(
                *self.pool,
                0,
                &mut rows,
                vk::QueryResultFlags::TYPE_64,
            )
        };
        // A row is in the order of the flags' bits.
        let named = |[triangles, vertices, triangles_out, fragments, compute_invocations]: [u64; 5]| {
            PipelineStatistics { triangles, triangles_out, vertices, fragments, compute_invocations }
        };
        read.map(|()| rows.into_iter().map(named).collect()).unwrap_or_default()
    }
}
