//! What the driver's compiler made of a pipeline, from `VK_KHR_pipeline_executable_properties`.

use std::ffi::CStr;

use ash::{khr, vk};

use super::Device;
use crate::Result;

/// The machine code of one stage.
pub(crate) struct Executable {
    pub name: String,
    pub subgroup_size: u32,
    /// Under the driver's own names.
    pub statistics: Vec<(String, f64)>,
}

impl Device {
    /// # Safety
    /// The device must have the capability, and the pipeline the flag `CAPTURE_STATISTICS_KHR`.
    pub(crate) unsafe fn executables(&self, pipeline: vk::Pipeline) -> Result<Vec<Executable>> {
        let functions = khr::pipeline_executable_properties::Device::new(self.instance().raw(), self.raw());
        let text = |text: Option<&CStr>| text.unwrap_or_default().to_string_lossy().into_owned();
        let entry = |statistic: &vk::PipelineExecutableStatisticKHR| {
            use vk::PipelineExecutableStatisticFormatKHR as Format;
            // SAFETY: the format names the member of the union that was written.
            let value = unsafe {
                match statistic.format {
                    Format::BOOL32 => statistic.value.b32.into(),
                    Format::INT64 => statistic.value.i64 as f64,
                    Format::UINT64 => statistic.value.u64 as f64,
                    _ => statistic.value.f64,
                }
            };
            (text(statistic.name_as_c_str().ok()), value)
        };
        let whole = vk::PipelineInfoKHR::default().pipeline(pipeline);
        // SAFETY: the caller's promise.
        let all = unsafe { functions.get_pipeline_executable_properties(&whole) }?;
        let describe = |(index, properties): (u32, &vk::PipelineExecutablePropertiesKHR)| {
            let part = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline).executable_index(index);
            // SAFETY: the caller's promise; the index is one that was just listed.
            let statistics = unsafe { functions.get_pipeline_executable_statistics(&part) }?;
            Ok(Executable {
                name: text(properties.name_as_c_str().ok()),
                subgroup_size: properties.subgroup_size,
                statistics: statistics.iter().map(entry).collect(),
            })
        };
        (0..).zip(&all).map(describe).collect()
    }
}
