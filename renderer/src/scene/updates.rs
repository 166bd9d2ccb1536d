//! Updates of a part of a mesh or a texture, which upload only that part.

use std::{ops::Range, sync::Arc};

use super::{MeshId, Scene, SceneError, TextureFormat, TextureId, VertexUpdate, residency::Residency};

/// More runs than this in one mesh and frame are uploaded as one.
const MAX_RUNS: usize = 64;

/// New texels for an uploaded texture.
#[derive(Clone, Debug)]
pub(crate) struct TexturePatch {
    pub texture: TextureId,
    pub corner: [u32; 2],
    pub size: [u32; 2],
    pub bytes: Vec<u8>,
}

impl Scene {
    /// Rewrites the vertices of a [dynamic](super::Mesh::dynamic) mesh from `first` on, for all of its instances.
    /// What moves gets motion vectors.
    pub fn update_vertices(
        &mut self,
        id: MeshId,
        first: usize,
        update: &VertexUpdate,
    ) -> Result<(), SceneError> {
        let new = self.meshes.get_unmarked(id)?.update(first, update)?;
        if new.is_empty() {
            return Ok(());
        }
        // Copies of one frame must not overlap.
        let (runs, hull) = (self.vertex_runs.entry(id).or_default(), |a: Range<u32>, b: Range<u32>| {
            a.start.min(b.start)..a.end.max(b.end)
        });
        let (is_full, touched) = (runs.len() >= MAX_RUNS, new.clone());
        let joined = runs
            .extract_if(.., |run| is_full || (run.start <= touched.end && touched.start <= run.end))
            .fold(new, hull);
        runs.push(joined);
        Ok(())
    }

    /// Rewrites a rectangle of a texture, and the mip levels over it. `bytes` holds its rows end to end, in the
    /// texture's format. Clones keep the old picture. BC7 and lent images are refused.
    #[doc(alias = "sub-image")]
    pub fn update_texture(
        &mut self,
        id: TextureId,
        corner: [u32; 2],
        size: [u32; 2],
        bytes: &[u8],
    ) -> Result<(), SceneError> {
        let texture = self.textures.get_unmarked(id)?;
        texture.check_renderer(self.renderer)?;
        let refuse =
            |cause: String| Err(SceneError::Malformed(format!("texture {:?}: {cause}", texture.name)));
        let (whole, expected) = (texture.size, texture.format.byte_count(size));
        if texture.format == TextureFormat::Bc7 || texture.is_lent {
            return refuse("a compressed or lent one cannot be updated in part".into());
        }
        if (0..2).any(|axis| corner[axis].saturating_add(size[axis]) > whole[axis]) {
            return refuse(format!("{size:?} texels from {corner:?} do not fit in its {whole:?}"));
        }
        if bytes.len() as u64 != expected {
            return refuse(format!("{size:?} texels are {expected} bytes, not {}", bytes.len()));
        }
        match &mut texture.levels {
            _ if bytes.is_empty() => {}
            Residency::Host(levels) => {
                let (levels, texel) = (Arc::make_mut(levels), texture.format.byte_count([1, 1]) as usize);
                levels.truncate(1);
                for (y, row) in (corner[1] as usize..).zip(bytes.chunks(size[0] as usize * texel)) {
                    levels[0][(y * whole[0] as usize + corner[0] as usize) * texel..][..row.len()]
                        .copy_from_slice(row);
                }
            }
            Residency::Device(_) => {
                self.texture_patches.push(TexturePatch { texture: id, corner, size, bytes: bytes.into() })
            }
        }
        Ok(())
    }
}
