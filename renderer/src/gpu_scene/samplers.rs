//! A cache of samplers, one for each sampler state that materials use.

use std::{
    collections::hash_map::Entry,
    sync::{Arc, Mutex, OnceLock},
};

use ash::vk;
use rustc_hash::FxHashMap;

use crate::{
    Result,
    gpu::{DescriptorSet, Device, Owned, lock},
    scene::{Filter, Sampling, Wrap},
};

/// The most samples along a texture's footprint, as a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Anisotropy(u32);

impl Anisotropy {
    const DEFAULT: u32 = 8;

    pub fn new(device: &Device, setting: Option<u32>) -> Self {
        let default =
            if device.capabilities().anisotropic_filtering.is_available() { Self::DEFAULT } else { 1 };
        let limit = if device.features().sampler_anisotropy == 0 {
            1.0
        } else {
            device.limits().max_sampler_anisotropy
        };
        Self(setting.unwrap_or(default).min(limit as u32).clamp(1, 16).ilog2())
    }
}

/// A descriptor set for each anisotropy, made when a view first draws with it.
#[derive(Default)]
pub(super) struct SetsByAnisotropy([OnceLock<DescriptorSet>; 5]);

impl SetsByAnisotropy {
    pub fn get(
        &self,
        anisotropy: Anisotropy,
        make: impl FnOnce() -> Result<DescriptorSet>,
    ) -> Result<&DescriptorSet> {
        let cell = &self.0[anisotropy.0 as usize];
        cell.get().map_or_else(|| make().map(|new| cell.get_or_init(|| new)), Ok)
    }
}

pub(super) struct Samplers {
    device: Arc<Device>,
    made: Mutex<FxHashMap<(Sampling, Anisotropy), Owned<vk::Sampler>>>,
}

impl Samplers {
    pub fn new(device: &Arc<Device>) -> Self {
        Self { device: device.clone(), made: Mutex::default() }
    }

    pub fn get(&self, sampling: Sampling, anisotropy: Anisotropy) -> Result<vk::Sampler> {
        Ok(match lock(&self.made).entry((sampling, anisotropy)) {
            Entry::Occupied(known) => **known.get(),
            Entry::Vacant(vacant) => {
                **vacant.insert(self.device.sampler("material", &sampler_info(sampling, anisotropy))?)
            }
        })
    }
}

/// The bindless index of a sampler state, which is below `SAMPLING_COUNT`.
pub(super) fn index(Sampling { magnify, minify, mipmap, wrap }: Sampling) -> u32 {
    let mipmap = mipmap.map_or(2, |filter| filter as u32);
    let digits =
        [(magnify as u32, 2), (minify as u32, 2), (mipmap, 3), (wrap[0] as u32, 3), (wrap[1] as u32, 3)];
    digits.into_iter().fold(0, |index, (digit, base)| index * base + digit)
}

fn sampler_info(sampling: Sampling, Anisotropy(exponent): Anisotropy) -> vk::SamplerCreateInfo<'static> {
    let filter = |filter| if filter == Filter::Nearest { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
    let [u, v] = sampling.wrap.map(|wrap| match wrap {
        Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
        Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
        Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
    });
    let is_trilinear =
        [Some(sampling.magnify), Some(sampling.minify), sampling.mipmap] == [Some(Filter::Linear); 3];
    vk::SamplerCreateInfo::default()
        .mag_filter(filter(sampling.magnify))
        .min_filter(filter(sampling.minify))
        .mipmap_mode(if sampling.mipmap == Some(Filter::Linear) {
            vk::SamplerMipmapMode::LINEAR
        } else {
            vk::SamplerMipmapMode::NEAREST
        })
        .anisotropy_enable(is_trilinear && exponent > 0)
        .address_mode_u(u)
        .address_mode_v(v)
        .max_anisotropy((1 << exponent) as f32)
        // Vulkan's way to read the largest level alone and still tell minifying from magnifying.
        .max_lod(if sampling.mipmap.is_some() { vk::LOD_CLAMP_NONE } else { 0.25 })
}
