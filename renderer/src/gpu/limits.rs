//! Checks a pipeline's needs against the device's limits, and names the one that falls short.

use ash::vk::{self, DescriptorType as Kind};

use super::{Blend, Device, RasterState, spirv::shared_bytes};
use crate::{Error, Result};

impl Device {
    /// How many images one stage of a pipeline may sample.
    pub(crate) fn max_sampled_images(&self) -> u32 {
        let limits = self.limits();
        limits.max_per_stage_descriptor_sampled_images.min(limits.max_descriptor_set_sampled_images)
    }

    /// `descriptors` has the type, the count and the stages of each binding in all of the shader's sets.
    pub(crate) fn check_descriptors(
        &self,
        shader: &str,
        descriptors: &[(Kind, u32, vk::ShaderStageFlags)],
    ) -> Result<()> {
        let it = self.limits();
        let kinds = [
            (
                Kind::SAMPLED_IMAGE,
                "SampledImages",
                it.max_per_stage_descriptor_sampled_images,
                it.max_descriptor_set_sampled_images,
            ),
            (Kind::SAMPLER, "Samplers", it.max_per_stage_descriptor_samplers, it.max_descriptor_set_samplers),
            (
                Kind::STORAGE_BUFFER,
                "StorageBuffers",
                it.max_per_stage_descriptor_storage_buffers,
                it.max_descriptor_set_storage_buffers,
            ),
            (
                Kind::STORAGE_IMAGE,
                "StorageImages",
                it.max_per_stage_descriptor_storage_images,
                it.max_descriptor_set_storage_images,
            ),
            (
                Kind::UNIFORM_BUFFER,
                "UniformBuffers",
                it.max_per_stage_descriptor_uniform_buffers,
                it.max_descriptor_set_uniform_buffers,
            ),
        ];
        let count = |is_kind: &dyn Fn(Kind) -> bool, stages| -> u32 {
            descriptors.iter().filter(|own| is_kind(own.0) && own.2.intersects(stages)).map(|own| own.1).sum()
        };
        let in_a_stage = |is_kind: &dyn Fn(Kind) -> bool| {
            use vk::ShaderStageFlags as Stage;
            [Stage::VERTEX, Stage::FRAGMENT, Stage::COMPUTE]
                .into_iter()
                .fold(0, |max, stage| count(is_kind, stage).max(max))
        };
        let needs = kinds.into_iter().flat_map(|(kind, name, for_stage, for_layout)| {
            let is_kind = move |other| other == kind;
            [
                (format!("maxPerStageDescriptor{name}"), in_a_stage(&is_kind), for_stage),
                (format!("maxDescriptorSet{name}"), count(&is_kind, vk::ShaderStageFlags::ALL), for_layout),
            ]
        });
        let resources = (
            "maxPerStageResources".into(),
            in_a_stage(&|kind| kind != Kind::SAMPLER),
            it.max_per_stage_resources,
        );
        check(shader, needs.chain([resources]))
    }

    pub(crate) fn check_workgroup(&self, shader: &str, size: [u32; 3], spirv: &[u8]) -> Result<()> {
        let it = self.limits();
        let sides = (0..3).map(|axis| {
            (format!("maxComputeWorkGroupSize[{axis}]"), size[axis], it.max_compute_work_group_size[axis])
        });
        let whole = (
            "maxComputeWorkGroupInvocations".into(),
            size.iter().product(),
            it.max_compute_work_group_invocations,
        );
        let shared =
            ("maxComputeSharedMemorySize".into(), shared_bytes(spirv), it.max_compute_shared_memory_size);
        check(shader, sides.chain([whole, shared]))
    }

    pub(crate) fn can_blend(&self, format: vk::Format) -> bool {
        self.format_features(format).contains(vk::FormatFeatureFlags::COLOR_ATTACHMENT_BLEND)
    }

    pub(crate) fn check_raster_state(&self, shader: &str, state: &RasterState) -> Result<()> {
        let lacking = match state
            .colors
            .iter()
            .find(|(format, blend)| *blend != Blend::Replace && !self.can_blend(*format))
        {
            Some((format, _)) => format!("blending into {format:?}"),
            None if state.polygons != vk::PolygonMode::FILL && self.features().fill_mode_non_solid == 0 => {
                "fillModeNonSolid".into()
            }
            None => return Ok(()),
        };
        Err(Error::Unsupported(format!("shader \"{shader}\" needs {lacking}")))
    }
}

/// Each need is a limit's name, what is needed, and the limit.
fn check(shader: &str, needs: impl Iterator<Item = (String, u32, u32)>) -> Result<()> {
    let unmet: Vec<_> = needs
        .filter(|(_, needed, limit)| needed > limit)
        .map(|(name, needed, limit)| format!("a {name} of {needed}, not {limit}"))
        .collect();
    if unmet.is_empty() {
        Ok(())
    } else {
        Err(Error::Unsupported(format!("shader \"{shader}\" needs {}", unmet.join(", and "))))
    }
}
