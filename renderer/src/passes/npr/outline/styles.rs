//! Each material's outline style: its own ink, with the settings filled in.

use glam::Vec3;
use lavis_shaders::{self as shaders, INK_EDGES, INK_HULL, INK_NONE, INK_WIRE};
use smallvec::smallvec;

use crate::{
    gpu_scene::{DrawState, Layer},
    graph::{Buffer, Graph},
    passes::{common::Few, frame_scene::FrameScene, gbuffer::fill::INK_MAPS, view::View},
    scene::{Ink, Inking, Shading, Topology},
    settings::{Outline, OutlineMethod, Settings, Style},
};

/// In the finished image's pixels.
const MAX_WIDTH: f32 = 16.0;
/// A hull's thickness unless one is given, as a fraction of the view's scale.
const THICKNESS_PER_SCALE: f32 = 0.008;

/// The inks of one view. The first is the settings'.
#[derive(Clone)]
pub struct Inks {
    pub table: Few<shaders::Ink>,
    by_material: Few<u32>,
}

/// [`Inks`] for `inks.glsl`.
#[derive(Clone, Copy)]
pub struct InkBuffers {
    pub inks: Buffer,
    pub ink_rows: Buffer,
}

impl Inks {
    pub fn of(scene: &FrameScene, view: &View, settings: &Settings, view_scale: f32) -> Self {
        let outline = &settings.outline;
        let row = |ink: &Ink, own: Shading| {
            let ink = resolved(ink, view, outline, view_scale);
            match settings.style.map_or(own, Style::shading) {
                Shading::Wash => under_wash(ink, settings.wash.lines),
                Shading::Hatch => among_hatching(ink, settings.hatch.ink, view),
                _ => ink,
            }
        };
        let mut table: Few<_> = smallvec![row(&Ink::default(), Shading::Pbr)];
        let by_material = scene.rows_by_material(|material| {
            let has_own_style =
                settings.style.is_none() && matches!(material.shading, Shading::Hatch | Shading::Wash);
            ((outline.enabled || outline.own) && (material.ink != Ink::default() || has_own_style)).then(
                || {
                    table.push(row(&material.ink, material.shading));
                    table.len() as u32 - 1
                },
            )
        });
        Self { table, by_material }
    }

    pub fn declare(&self, graph: &mut Graph) -> InkBuffers {
        InkBuffers {
            inks: graph.data("inks", &self.table),
            ink_rows: graph.data("ink rows", &self.by_material),
        }
    }

    pub fn row_of(&self, state: DrawState) -> u32 {
        self.by_material.get(state.material as usize).copied().unwrap_or(0)
    }

    /// A draw's ink, if it has that method.
    pub fn of_draw(&self, state: DrawState, method: u32) -> Option<&shaders::Ink> {
        let ink = &self.table[self.row_of(state) as usize];
        let is_inked = state.layer < Layer::Blended || state.features & shaders::FEATURE_BLENDED_INK != 0;
        (is_inked && (method == INK_EDGES || state.topology == Topology::Triangles) && ink.method == method)
            .then_some(ink)
    }

    pub fn in_use(&self, scene: &FrameScene, method: u32) -> impl Iterator<Item = &shaders::Ink> {
        scene.draw_states().filter_map(move |state| self.of_draw(state, method))
    }

    pub fn uses(&self, scene: &FrameScene, method: u32) -> bool {
        self.in_use(scene, method).next().is_some()
    }

    pub fn draws_any(&self, scene: &FrameScene) -> bool {
        self.table.iter().any(|ink| ink.method != INK_NONE)
            && (self.uses(scene, INK_EDGES) || self.has_meshes(scene))
    }

    /// Whether any hull or wire is drawn.
    pub fn has_meshes(&self, scene: &FrameScene) -> bool {
        self.uses(scene, INK_HULL) || self.uses(scene, INK_WIRE)
    }

    /// Whether any line that edge detection draws takes its surface's color.
    pub fn is_tinted(&self, scene: &FrameScene) -> bool {
        self.in_use(scene, INK_EDGES).any(|ink| ink.tint > 0.0)
    }

    /// Whether any of them is painted by a map or by vertex colors, which only a G-buffer for ink can hold.
    pub fn is_painted(&self, scene: &FrameScene) -> bool {
        scene.draw_states().any(|state| {
            (state.maps & INK_MAPS != 0 || state.features & shaders::FEATURE_VERTEX_INK != 0)
                && self.of_draw(state, INK_EDGES).is_some()
        })
    }

    /// Of the lines that edge detection draws, in the view's pixels.
    pub fn widest(&self, scene: &FrameScene) -> f32 {
        self.in_use(scene, INK_EDGES).map(|ink| ink.width).fold(0.0, f32::max)
    }
}

/// A pen drawing has one ink, and only its outline holds a pale shape, so even a fine hull stays in sight.
fn among_hatching(ink: shaders::Ink, color: [f32; 3], view: &View) -> shaders::Ink {
    let is_pushed_out = ink.thickness + ink.screen_thickness > 0.0;
    let least = if is_pushed_out { 0.5 * ink.width / view.point.size[1] as f32 } else { 0.0 };
    let color = Vec3::from(color).extend(1.0);
    shaders::Ink { color, tint: 0.0, screen_thickness: ink.screen_thickness.max(least), ..ink }
}

/// Watercolor is laid over a light drawing, so its lines are thinner and paler.
fn under_wash(ink: shaders::Ink, strength: f32) -> shaders::Ink {
    shaders::Ink {
        width: ink.width * strength,
        thickness: ink.thickness * strength,
        screen_thickness: ink.screen_thickness * strength,
        color: ink.color.with_w(ink.color.w * strength.powf(0.25)),
        method: if strength > 0.0 { ink.method } else { INK_NONE },
        ..ink
    }
}

fn resolved(ink: &Ink, view: &View, outline: &Outline, view_scale: f32) -> shaders::Ink {
    let output_height = view.options.output_size[1] as f32;
    let thickness = ink.thickness.or(outline.thickness).unwrap_or(view_scale * THICKNESS_PER_SCALE).max(0.0);
    let scene_width = outline.width_in_pixels(output_height);
    let (thickness, screen_thickness) = match ink.method {
        Inking::HullMesh => (0.0, 0.0),
        Inking::ScreenHull => (0.0, ink.thickness.unwrap_or(scene_width / output_height)),
        _ => (thickness, 0.0),
    };
    let width = ink.width.map_or(scene_width, |width| width.clamp(0.0, MAX_WIDTH));
    let color = ink.color.unwrap_or(outline.color.into());
    let method = match (ink.method, outline.enabled.then_some(outline.method)) {
        _ if color.w <= 0.0 => INK_NONE,
        (Inking::Never, _) | (Inking::Scene, None) => INK_NONE,
        (Inking::Edges, _) | (Inking::Scene, Some(OutlineMethod::Edges)) => INK_EDGES,
        (Inking::Wire, _) | (Inking::Scene, Some(OutlineMethod::Wire)) => INK_WIRE,
        _ if thickness + screen_thickness <= 0.0 && ink.method != Inking::HullMesh => INK_NONE,
        _ => INK_HULL,
    };
    // A reflection may be cropped, and it or a supersampled view has pixels of another size.
    let zoom = view.options.output_half_height / view.point.lens.half_extent.y;
    shaders::Ink {
        color,
        width: width * zoom * view.point.size[1] as f32 / output_height,
        thickness,
        screen_thickness: screen_thickness * zoom,
        tint: ink.tint.unwrap_or(outline.tint),
        method,
        fade: outline.fade.map_or(0.0, |distance| distance.max(f32::EPSILON).recip()),
        ..Default::default()
    }
}
