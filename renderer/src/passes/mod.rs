//! One technique a file. Each is a function from handles to handles that declares its passes on the graph.

pub mod blended;
pub mod bloom;
pub mod camera;
pub mod clusters;
pub mod cull;
pub mod dof;
pub mod draw;
pub mod environment;
pub mod exposure;
pub mod flare;
pub mod fog;
pub mod gbuffer;
pub mod glass;
pub mod glow;
pub mod heat_haze;
pub mod hidden;
pub mod ink;
pub mod layered;
pub mod light;
pub mod mirror;
pub mod moment;
pub mod motion;
pub mod motion_blur;
pub mod nearby;
pub mod output;
pub mod particles;
pub mod planes;
pub mod pose;
pub mod shadows;
pub mod show;
pub mod singly;
pub mod sort;
pub mod speed_blur;
pub mod sun;
pub mod temporal;
pub mod toon;
pub mod travel;
pub mod veil;
pub mod view;
pub mod water;

use std::cell::RefCell;

use ash::vk;

use crate::{
    Error, Time,
    gpu_scene::{GpuScene, SceneBuffers},
    graph::{Access, Graph, Image},
    scene::{Material, Scene},
    settings::{Picture, Settings},
};

/// Linear radiance times exposure, premultiplied by the coverage in alpha.
pub const RADIANCE_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;

/// A list that is usually short enough to need no allocation.
pub type Few<T> = smallvec::SmallVec<[T; 8]>;

type HostPasses<'a, 's> = dyn FnMut(&mut Graph<'a>, &mut crate::Canvas) + 's;

/// What is drawn, and how.
#[derive(Clone, Copy)]
pub struct World<'a, 's> {
    pub scene: &'a Scene,
    pub gpu_scene: &'a GpuScene,
    pub buffers: &'s SceneBuffers,
    pub chunk_bounds: crate::graph::Buffer,
    pub settings: &'s Settings,
    pub time: Time,
    /// Of the finished picture, whose pixels the settings count in.
    pub picture_height: u32,
    /// The camera's own lens. Other views may see only a part of its picture.
    pub lens: view::Lens,
    /// Seeds noise that later frames average away. It stays 0 when nothing would average it.
    pub sample: u32,
    pub moment: &'s moment::Moment,
    pub host_passes: &'s RefCell<HostPasses<'a, 's>>,
}

impl World<'_, '_> {
    /// By slot, the row that `own_row` gives each drawn material, or 0. The last entry is 0, and serves all later slots.
    pub fn rows_by_material(&self, mut own_row: impl FnMut(&Material) -> Option<u32>) -> Few<u32> {
        let mut rows: Few<_> = smallvec::smallvec![0];
        for slot in self.gpu_scene.chunks.runs.iter().map(|run| run.state.material) {
            let is_new = rows.get(slot as usize).is_none_or(|row| *row == 0);
            if let Some(row) =
                self.scene.materials.at(slot).filter(|_| is_new).and_then(|(_, it)| own_row(it))
            {
                rows.resize(rows.len().max(slot as usize + 2), 0);
                rows[slot as usize] = row;
            }
        }
        rows
    }

    /// A picture that the settings name, with mip levels and undecoded, and an id that changes when it does.
    /// `None` while it is still on its way to the device.
    pub fn picture(&self, graph: &mut Graph, Picture(name): &Picture) -> Option<(Image, u64)> {
        let Some(id) = self.scene.pictures.get(name) else {
            graph.fail(Error::Misuse(format!(
                "the settings name the picture {name:?}, which the scene was not given"
            )));
            return None;
        };
        let image = self.gpu_scene.textures.get(*id)?;
        Some((graph.import_image("picture", image, Access::SAMPLED, Access::SAMPLED), image.id()))
    }
}
