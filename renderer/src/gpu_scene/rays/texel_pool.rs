//! Every material's maps in one buffer, from which a hit can read any of them.

use std::{collections::BTreeMap, hash::BuildHasher, sync::Arc};

use glam::UVec2;
use lavis_shaders::{PooledTexture, pool_texture};
use rustc_hash::FxBuildHasher;

use crate::{
    gpu::Image,
    gpu_scene::{
        materials::Materials,
        storage::row,
        textures::{Textures, is_srgb},
    },
    graph::{Access, Buffer, Graph},
};

/// How sharp the maps are that hits read.
#[derive(Clone, Copy)]
pub(crate) enum Detail {
    /// For real-time light, which is blurred anyway.
    Coarse,
    Fine,
}

impl Detail {
    /// Past this many texels, of four bytes each, the largest textures are halved.
    fn max_texels(self) -> u64 {
        [2 << 20, 24 << 20][self as usize]
    }
}

#[derive(Default)]
pub(super) struct TexelPool {
    /// By the texture's slot.
    images: BTreeMap<u32, Arc<Image>>,
    rows: Vec<PooledTexture>,
    texel_count: usize,
    /// A hash of `images`.
    source: u64,
    /// The count of the materials' edits that the layout is for.
    laid_out_at: Option<u64>,
    /// Of the textures that have been rewritten in part.
    newest_version: u64,
}

impl TexelPool {
    /// Returns the table of textures and their texels.
    pub fn update(
        &mut self,
        graph: &mut Graph,
        materials: &Materials,
        textures: &Textures,
        detail: Detail,
    ) -> [Buffer; 2] {
        if self.laid_out_at.replace(materials.edit_count) != Some(materials.edit_count) {
            self.images = materials.images().map(|(slot, image)| (slot, image.clone())).collect();
            self.lay_out(detail);
            let images: Vec<_> = self.images.iter().map(|(slot, image)| (slot, image.id())).collect();
            self.source = FxBuildHasher.hash_one(images);
        }
        let name = ["coarse texel pool", "texel pool"][detail as usize];
        let texels = graph.kept_buffer::<u32>(name, self.texel_count, self.source);
        let seen = self.newest_version;
        self.newest_version = textures.versions.values().copied().fold(seen, u64::max);
        let is_stale = |slot: &u32| {
            texels.is_stale || textures.versions.get(slot).is_some_and(|version| *version > seen)
        };
        let has_stale = texels.is_stale || self.newest_version > seen;
        for (slot, image) in self.images.iter().take_while(|_| has_stale).filter(|(slot, _)| is_stale(slot)) {
            let PooledTexture { size, first_texel, is_encoded } = self.rows[*slot as usize];
            let bindings = pool_texture::Bindings {
                size,
                first_texel,
                encodes: is_encoded | u32::from(is_srgb(image)),
                source: graph.import_image("map", image, Access::SAMPLED, Access::SAMPLED).layer(0),
                texels: texels.handle,
            };
            graph.compute("pool texture", bindings).dispatch([size.x, size.y, 1]);
        }
        [graph.data("pooled textures", &self.rows), texels.handle]
    }

    fn lay_out(&mut self, detail: Detail) {
        let size_within = |image: &Image, longest: u32| {
            let size = UVec2::from_slice(&image.desc().extent);
            (size / size.max_element().div_ceil(longest).next_power_of_two()).max(UVec2::ONE)
        };
        let total = |longest| {
            self.images
                .values()
                .map(|it| size_within(it, longest).as_u64vec2().element_product())
                .sum::<u64>()
        };
        let longest = (0..16)
            .rev()
            .map(|power| 1 << power)
            .find(|longest| total(*longest) <= detail.max_texels())
            .unwrap_or(1);
        (self.rows, self.texel_count) = (Vec::new(), 0);
        for (slot, image) in &self.images {
            let (size, first_texel) = (size_within(image, longest), self.texel_count as u32);
            // An image with one format reads the same as color and as data.
            let is_encoded = image.desc().twin_format.is_none().into();
            *row(&mut self.rows, *slot) = PooledTexture { size, first_texel, is_encoded };
            self.texel_count += size.element_product() as usize;
        }
    }
}
