//! A cache of samplers, one for each sampler state that materials use.

use std::{collections::hash_map::Entry, sync::Arc};

use ash::vk;
use rustc_hash::FxHashMap;

use crate::{
    Result,
    gpu::{Device, Owned},
    scene::{Filter, Sampling, Wrap},
};

#[derive(Default)]
pub(super) struct Samplers(FxHashMap<Sampling, Owned<vk::Sampler>>);

impl Samplers {
    pub fn get(&mut self, device: &Arc<Device>, sampling: Sampling) -> Result<vk::Sampler> {
        Ok(match self.0.entry(sampling) {
            Entry::Occupied(known) => **known.get(),
            Entry::Vacant(vacant) => {
                **vacant.insert(device.sampler("material", &sampler_info(device, sampling))?)
            }
        })
    }

    /// The samplers created so far, each with its bindless index.
    pub fn indexed(&self) -> impl Iterator<Item = (u32, vk::Sampler)> {
        self.0.iter().map(|(sampling, sampler)| (index(*sampling), **sampler))
    }
}

/// The bindless index of a sampler state, which is below `SAMPLING_COUNT`.
pub(super) fn index(Sampling { magnify, minify, mipmap, wrap }: Sampling) -> u32 {
    let mipmap = mipmap.map_or(2, |filter| filter as u32);
    let digits =
        [(magnify as u32, 2), (minify as u32, 2), (mipmap, 3), (wrap[0] as u32, 3), (wrap[1] as u32, 3)];
    digits.into_iter().fold(0, |index, (digit, base)| index * base + digit)
}

fn sampler_info(device: &Device, sampling: Sampling) -> vk::SamplerCreateInfo<'static> {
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
        .anisotropy_enable(is_trilinear && device.capabilities().anisotropic_filtering.is_available())
        .address_mode_u(u)
        .address_mode_v(v)
        .max_anisotropy(device.limits().max_sampler_anisotropy.min(8.0))
        // Vulkan's way to read the largest level alone and still tell minifying from magnifying.
        .max_lod(if sampling.mipmap.is_some() { vk::LOD_CLAMP_NONE } else { 0.25 })
}
