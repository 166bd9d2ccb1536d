//! The GPU scene, as one frame's graph sees it.

use lavis_shaders::SceneTables;

use super::common::Few;
use crate::{
    Error,
    gpu_scene::{Anisotropy, DrawState, GpuScene, SceneBuffers},
    graph::{Access, Buffer, Graph, Image},
    scene::{Material, Scene},
    settings::Picture,
};

#[derive(Clone, Copy)]
pub struct FrameScene<'a> {
    /// What `gpu` is a copy of.
    pub source: &'a Scene,
    pub gpu: &'a GpuScene,
    pub buffers: SceneBuffers,
    pub chunk_bounds: Buffer,
    /// With which its materials' maps are filtered.
    pub anisotropy: Anisotropy,
}

impl FrameScene<'_> {
    pub fn tables(&self) -> SceneTables {
        SceneTables {
            instances: self.buffers.instances,
            appearances: self.buffers.appearances,
            materials: self.buffers.materials,
        }
    }

    /// The state of each run of draws.
    pub fn draw_states(&self) -> impl Iterator<Item = DrawState> {
        self.gpu.chunks.runs.iter().map(|run| run.state)
    }

    pub fn has_see_through(&self) -> bool {
        self.draw_states().any(|state| state.layer.is_see_through())
    }

    /// By slot, the row that `own_row` gives each drawn material, or 0. The last entry is 0, and serves all later slots.
    pub fn rows_by_material(&self, mut own_row: impl FnMut(&Material) -> Option<u32>) -> Few<u32> {
        let mut rows: Few<_> = smallvec::smallvec![0];
        for slot in self.draw_states().map(|state| state.material) {
            let is_new = rows.get(slot as usize).is_none_or(|row| *row == 0);
            if let Some(row) =
                self.source.materials.at(slot).filter(|_| is_new).and_then(|(_, it)| own_row(it))
            {
                rows.resize(rows.len().max(slot as usize + 2), 0);
                rows[slot as usize] = row;
            }
        }
        rows
    }

    /// A texture that the settings name, with mip levels and undecoded, and an id that changes when it does.
    /// `None` until it has been uploaded.
    pub fn picture(&self, graph: &mut Graph, Picture(name): &Picture) -> Option<(Image, u64)> {
        let Some(id) = self.source.pictures.get(name) else {
            graph.fail(Error::Misuse(format!(
                "the settings name the picture {name:?}, which the scene was not given"
            )));
            return None;
        };
        let image = self.gpu.textures.get(*id)?;
        Some((graph.import_image("picture", image, Access::SAMPLED, Access::SAMPLED), image.id()))
    }
}
