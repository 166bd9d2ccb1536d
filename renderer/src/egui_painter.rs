//! egui's meshes as passes of the frame.

use std::{collections::BTreeMap, sync::Arc};

use ash::vk::{self, Format};
use egui::{
    ClippedPrimitive, ColorImage, ImageData, Mesh, Rect, TextureId, TexturesDelta, epaint::Primitive,
};
use glam::UVec2;
use lavis_shaders::{self as shaders, OUTPUT_LINEAR};

use crate::{
    Error,
    gpu::VertexLayout,
    graph::{Access, Blend, Graph, Image, ImageDesc, Load, Variant},
    passes::{common::rect, post::output::encoding_for},
};

const fn attribute(location: u32, format: Format, offset: u32) -> vk::VertexInputAttributeDescription {
    vk::VertexInputAttributeDescription { location, binding: 0, format, offset }
}

static VERTEX: VertexLayout = VertexLayout {
    bindings: &[vk::VertexInputBindingDescription {
        binding: 0,
        stride: size_of::<egui::epaint::Vertex>() as u32,
        input_rate: vk::VertexInputRate::VERTEX,
    }],
    attributes: &[
        attribute(0, Format::R32G32_SFLOAT, 0),
        attribute(1, Format::R32G32_SFLOAT, 8),
        attribute(2, Format::R8G8B8A8_UNORM, 16),
    ],
};

/// Paints egui's output over a target. It needs the cargo feature `egui`. Paint callbacks are ignored, and every
/// texture is filtered linearly.
///
/// ```no_run
/// # use lavis::{EguiPainter, Frame, egui, graph::Image};
/// # fn hud(painter: &mut EguiPainter, context: &egui::Context, input: egui::RawInput, frame: &mut Frame, target: Image) {
/// let output = context.run_ui(input, |ui| _ = ui.label("Score: 12"));
/// let primitives = context.tessellate(output.shapes, output.pixels_per_point);
/// painter.update(output.textures_delta, primitives, output.pixels_per_point);
/// // After the frame's views:
/// painter.paint(frame.graph(), target, &[]);
/// # }
/// ```
#[derive(Default)]
#[doc(alias("HUD", "UI", "GUI"))]
pub struct EguiPainter {
    /// Each with the number of the update that last changed it.
    textures: BTreeMap<TextureId, (ColorImage, u64)>,
    freed: Vec<TextureId>,
    updates: u64,
    meshes: Vec<(Rect, Mesh)>,
    pixels_per_point: f32,
}

impl EguiPainter {
    /// Takes the output of one run of egui. Call it for every run, since textures come as changes.
    pub fn update(
        &mut self,
        mut changes: TexturesDelta,
        primitives: Vec<ClippedPrimitive>,
        pixels_per_point: f32,
    ) {
        self.updates += 1;
        self.textures.retain(|id, _| !self.freed.contains(id));
        self.freed = changes.free.drain().collect();
        for (id, deltas) in changes.set.drain() {
            let (texture, version) = self.textures.entry(id).or_default();
            *version = self.updates;
            for delta in deltas {
                let ImageData::Color(patch) = delta.image;
                match delta.pos {
                    None => *texture = Arc::unwrap_or_clone(patch),
                    Some([x, y]) => {
                        for (y, row) in (y..).zip(patch.pixels().chunks(patch.width().max(1))) {
                            let start = y * texture.width() + x;
                            texture.pixels_mut()[start..][..row.len()].copy_from_slice(row);
                        }
                    }
                }
            }
        }
        let mesh = |clipped: ClippedPrimitive| match clipped.primitive {
            Primitive::Mesh(mesh) => Some((clipped.clip_rect * pixels_per_point, mesh)),
            Primitive::Callback(_) | Primitive::Clear(_) => None,
        };
        self.meshes = primitives.into_iter().filter_map(mesh).collect();
        self.pixels_per_point = pixels_per_point;
    }

    /// Adds the passes that paint it. egui knows `pictures` as `TextureId::User`, by their index; they hold sRGB bytes
    /// in a format that does not decode them.
    pub fn paint(&self, graph: &mut Graph, target: Image, pictures: &[Image]) {
        let mut atlases = BTreeMap::new();
        for run in self.meshes.chunk_by(|a, b| a.1.texture_id == b.1.texture_id) {
            let id = run[0].1.texture_id;
            if let TextureId::User(index) = id {
                let Some(picture) = pictures.get(index as usize) else {
                    return graph.fail(Error::Misuse(format!(
                        "egui paints the user's texture {index}, which was not given"
                    )));
                };
                graph.in_view("panel", None, |graph| self.draw(graph, target, *picture, run));
            }
            let Some((texture, version)) = self.textures.get(&id) else { continue };
            let number = atlases.len() as u32;
            graph.in_view("panel", Some(number), |graph| {
                let atlas = *atlases.entry(id).or_insert_with(|| atlas(graph, texture, (id, *version)));
                self.draw(graph, target, atlas, run);
            });
        }
    }

    fn draw(&self, graph: &mut Graph, target: Image, atlas: Image, meshes: &[(Rect, Mesh)]) {
        let size = UVec2::from(target.size());
        let (mut all, mut draws) = (Mesh::with_texture(meshes[0].1.texture_id), Vec::new());
        for (clip, mesh) in meshes {
            let first = all.indices.len() as u32;
            all.append_ref(mesh);
            draws.push((scissor(*clip, size), first..all.indices.len() as u32));
        }
        let (vertices, indices) =
            (graph.data("panel vertices", &all.vertices), graph.data("panel indices", &all.indices));
        let variant = Variant { vertices: Some(&VERTEX), ..Variant::default() };
        let size_in_points = size.as_vec2() / self.pixels_per_point;
        let target_encodes = encoding_for(graph.format(target)) == OUTPUT_LINEAR;
        graph
            .raster("panel", shaders::panel::Bindings { atlas, size_in_points, target_encodes })
            .color(target, Load::Keep(Blend::Over))
            .buffer(vertices, Access::VERTICES)
            .buffer(indices, Access::VERTICES)
            .will_bind([variant])
            .record(move |recorder| {
                recorder.bind_pipeline(&variant)?;
                recorder.bind_vertices(0, vertices)?;
                recorder.bind_indices(indices)?;
                for (area, indices) in draws {
                    recorder.set_scissor(area);
                    recorder.draw_indexed(indices, 0, 0..1);
                }
                Ok(())
            });
    }
}

fn atlas(graph: &mut Graph, texture: &ColorImage, version: (TextureId, u64)) -> Image {
    let desc = ImageDesc::new(Format::R8G8B8A8_UNORM, texture.resolution().map(|side| side as u32));
    let atlas = graph.kept_image("panel atlas", desc, version);
    if atlas.is_stale {
        graph.write_image("panel atlas", texture.pixels(), atlas.handle);
    }
    atlas.handle
}

fn scissor(clip: Rect, size: UVec2) -> vk::Rect2D {
    let [min, max] = [clip.min, clip.max]
        .map(|corner| UVec2::new(corner.x.round() as u32, corner.y.round() as u32).min(size));
    rect(min.into(), max.saturating_sub(min).into())
}
