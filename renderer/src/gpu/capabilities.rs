//! The optional paths: which ones a device has, and which are forced off.
//!
//! Code that has a path beyond the Vulkan 1.3 baseline asks [`Capabilities`], never the device's features,
//! so that a report can name every path that a frame may have taken.

use std::fmt;

use ash::{ext, vk};

use super::{Adapter, HostDevice, Instance};

/// Whether an optional path may be taken. It prints as `available`, `unsupported` or `forced-off`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Support {
    /// The device has it, and Lavis uses it where it helps.
    Available,
    /// The device lacks it, or its host did not enable it.
    Unsupported,
    /// The device has it, but a [switch](crate::graph::Switches) or Lavis's own rule for this device forbids it.
    ForcedOff,
}

impl Support {
    /// Whether it is [`Available`](Self::Available).
    pub fn is_available(self) -> bool {
        self == Self::Available
    }

    fn of(is_supported: bool) -> Self {
        if is_supported { Self::Available } else { Self::Unsupported }
    }

    /// A path that the device lacks stays unsupported, so that a report does not blame a switch for it.
    pub(crate) fn forced_off_if(self, is_forbidden: bool) -> Self {
        if is_forbidden && self.is_available() { Self::ForcedOff } else { self }
    }
}

impl fmt::Display for Support {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Available => "available",
            Self::Unsupported => "unsupported",
            Self::ForcedOff => "forced-off",
        })
    }
}

/// The state of every path that goes beyond the Vulkan 1.3 baseline.
///
/// [`Device::capabilities`](super::Device::capabilities) tells what a device has, and
/// [`Renderer::capabilities`](crate::Renderer::capabilities) also what the renderer's switches force off.
///
/// ```no_run
/// # fn report(renderer: &lavis::Renderer) {
/// for (name, support) in renderer.capabilities().iter() {
///     println!("{name}: {support}");
/// }
/// # }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "optional features")]
pub struct Capabilities {
    /// Descriptor indexing, with which one draw spans materials. Without it, each material has its own draws.
    pub bindless: Support,
    /// `VK_KHR_ray_query`. Without it, rays walk a BVH in the shader.
    pub ray_query: Support,
    /// `drawIndirectCount`. Without it, what is culled leaves an empty draw. It is forced off on software drivers:
    /// they gain nothing, and lavapipe applies a count to the plain indirect draws that follow.
    pub indirect_count: Support,
    /// Anisotropic filtering of materials' textures. It is forced off on software drivers, where it would cost
    /// more than the rest of the frame, unless [the setting](crate::settings::Settings::anisotropy) asks for it.
    pub anisotropic_filtering: Support,
    /// Block-compressed textures. Without them, a BC7 texture is refused.
    pub bc_textures: Support,
    /// Timestamp queries on the device's queue. Without them, passes have no GPU time.
    pub timestamps: Support,
    /// `VK_EXT_calibrated_timestamps`, which aligns Tracy's GPU zones with its CPU zones.
    pub calibrated_timestamps: Support,
    /// `VK_EXT_debug_utils`, which names objects and labels passes for debuggers and the validation layer.
    pub debug_labels: Support,
    /// Subgroup ballots in fragment shaders, with which neighboring pixels share one read of a lamp.
    pub fragment_ballots: Support,
    /// `pipelineStatisticsQuery`. Without it, reports have no triangles or invocations for each pass.
    pub pipeline_statistics: Support,
    /// `fragmentStoresAndAtomics`. Without it, meshes and materials are ranked by their triangles alone.
    pub fragment_atomics: Support,
    /// `VK_KHR_pipeline_executable_properties`, which tells each pipeline's registers, spills and instructions.
    pub pipeline_executables: Support,
}

impl Capabilities {
    /// Reads what `host` has enabled, which may be less than the adapter offers.
    pub(super) fn of(instance: &Instance, adapter: &Adapter, host: &HostDevice) -> Self {
        let features = &host.features;
        let is_software = adapter.properties.device_type == vk::PhysicalDeviceType::CPU;
        let queue = &adapter.queue_families[host.queue_family as usize];
        Self {
            bindless: Support::of(
                adapter.has_bindless
                    && host.has_bindless
                    && features.shader_sampled_image_array_dynamic_indexing != 0,
            ),
            ray_query: Support::of(adapter.has_ray_query && host.has_ray_query),
            indirect_count: Support::of(adapter.has_indirect_count && host.has_indirect_count)
                .forced_off_if(is_software || adapter.driver.starts_with("llvmpipe")),
            anisotropic_filtering: Support::of(features.sampler_anisotropy != 0).forced_off_if(is_software),
            bc_textures: Support::of(features.texture_compression_bc != 0),
            timestamps: Support::of(queue.timestamp_valid_bits > 0),
            calibrated_timestamps: Support::of(host.extensions.contains(&ext::calibrated_timestamps::NAME)),
            debug_labels: Support::of(instance.has_debug_utils),
            fragment_ballots: Support::of(adapter.has_fragment_ballots),
            pipeline_statistics: Support::of(features.pipeline_statistics_query != 0),
            fragment_atomics: Support::of(features.fragment_stores_and_atomics != 0),
            pipeline_executables: Support::of(
                adapter.has_pipeline_executables && host.has_pipeline_executables,
            ),
        }
    }

    /// Every path, under the name of its field. Later versions may add more.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, Support)> + use<> {
        // Destructured, so that a new field does not compile until it is listed.
        let Self {
            bindless,
            ray_query,
            indirect_count,
            anisotropic_filtering,
            bc_textures,
            timestamps,
            calibrated_timestamps,
            debug_labels,
            fragment_ballots,
            pipeline_statistics,
            fragment_atomics,
            pipeline_executables,
        } = *self;
        [
            ("bindless", bindless),
            ("ray_query", ray_query),
            ("indirect_count", indirect_count),
            ("anisotropic_filtering", anisotropic_filtering),
            ("bc_textures", bc_textures),
            ("timestamps", timestamps),
            ("calibrated_timestamps", calibrated_timestamps),
            ("debug_labels", debug_labels),
            ("fragment_ballots", fragment_ballots),
            ("pipeline_statistics", pipeline_statistics),
            ("fragment_atomics", fragment_atomics),
            ("pipeline_executables", pipeline_executables),
        ]
        .into_iter()
    }
}
