//! A view is a value, so a reflection or a shadow map is the same code run on another one.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use lavis_shaders as shaders;

use crate::{
    graph::{Buffer, Graph},
    scene::{Bounds, Camera, Instance, Projection},
    settings::Style,
};

/// The plane that every point is in front of.
const NO_PLANE: Vec4 = Vec4::W;

/// What a view is drawn for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ViewKind {
    /// The picture that the host asked for.
    Camera,
    /// A planar reflection, in a mirror or on water.
    Reflection,
    /// What lies beyond the surface of water.
    Refraction,
    /// A shadow map. No stage of a host's runs in one.
    Shadow,
}

/// A projection.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Lens {
    /// Moves the whole picture, which spans -1 to 1.
    pub shift: Vec2,
    /// The part of `shift` that is the camera's own, if it is off-axis. The rest is jitter.
    pub offset: Vec2,
    /// Half of what it sees: at distance 1 in perspective, at any distance otherwise.
    pub half_extent: Vec2,
    pub near: f32,
    /// Only parallel rays have an end.
    pub orthographic_far: Option<f32>,
}

/// Where a view stands and what it sees. Its matrices and planes take positions relative to `eye`.
#[derive(Clone, Copy, PartialEq)]
pub struct Viewpoint {
    pub kind: ViewKind,
    pub eye: Vec3,
    /// Right, up and back. In a reflection they are left-handed.
    pub axes: Mat3,
    pub lens: Lens,
    pub clip_plane: Option<Vec4>,
    /// The render size.
    pub size: [u32; 2],
    /// The layers that it shows, and those that cast shadows, bounce light and show in its reflections.
    pub layers: u32,
    pub shadow_layers: u32,
}

/// What a camera's view shares with its reflections and shadow maps in one frame.
#[derive(Clone, Copy)]
pub struct ViewOptions {
    /// Pre-exposure: radiance is multiplied by it before it is stored.
    pub exposure: f32,
    pub mip_bias: f32,
    pub style: Option<Style>,
    /// Whether speed may cost a little truth: culling, clusters, caches and reduced resolution.
    pub shortcuts: bool,
    /// Whether real-time rays start on the G-buffer's surfaces.
    pub starts_rays: bool,
    /// Seeds noise that later frames average away. It stays 0 when nothing would average it.
    pub sample: u32,
    /// Rendered pixels for each of the finished picture, along a side.
    pub render_scale: f32,
    /// Of the finished picture, whose pixels the settings count in.
    pub output_size: [u32; 2],
    /// The camera's own `half_extent.y`. A reflection may see only a part of that.
    pub output_half_height: f32,
}

/// A viewpoint, with the uniform buffer that shaders know it by.
#[derive(Clone, Copy)]
pub struct View {
    pub point: Viewpoint,
    pub options: ViewOptions,
    pub uniform: Buffer,
}

impl Lens {
    pub fn jitter(&self) -> Vec2 {
        self.shift - self.offset
    }

    /// From its axis to the farthest corner of what it sees.
    pub fn spread(&self) -> f32 {
        (self.half_extent * (1.0 + self.offset.abs())).length()
    }
}

impl Viewpoint {
    /// `near` serves a camera that has no near plane of its own, and `depth` is how far parallel rays reach.
    pub fn of_camera(
        camera: &Camera,
        size: [u32; 2],
        [layers, shadow_layers]: [u32; 2],
        near: f32,
        depth: f32,
    ) -> Self {
        let aspect = Vec2::new(size[0] as f32 / size[1] as f32, 1.0);
        let (half_extent, center) = match camera.projection {
            Projection::Perspective { fov } => (aspect * (fov / 2.0).tan(), Vec2::ZERO),
            Projection::Orthographic { height } => (aspect * height / 2.0, Vec2::ZERO),
            Projection::Frustum { min, max } | Projection::Parallel { min, max } => {
                ((max - min) / 2.0, min.midpoint(max))
            }
        };
        let (near, orthographic_far) = match camera.projection {
            Projection::Perspective { .. } | Projection::Frustum { .. } => {
                (camera.near.filter(|near| *near > 0.0).unwrap_or(near), None)
            }
            _ => (camera.near.unwrap_or(0.0), Some(camera.near.unwrap_or(0.0) + depth)),
        };
        let offset = Vec2::new(-center.x, center.y) / half_extent;
        let lens = Lens { shift: offset, offset, half_extent, near, orthographic_far };
        let axes = Mat3::from_quat(camera.rotation.normalize());
        Self {
            kind: ViewKind::Camera,
            eye: camera.position,
            axes,
            lens,
            clip_plane: None,
            size,
            layers,
            shadow_layers,
        }
    }

    /// A shadow map's.
    pub fn of_light(eye: Vec3, axes: Mat3, lens: Lens, side: u32) -> Self {
        Self {
            kind: ViewKind::Shadow,
            eye,
            axes,
            lens,
            clip_plane: None,
            size: [side; 2],
            layers: u32::MAX,
            shadow_layers: u32::MAX,
        }
    }

    /// What is seen in a mirror that lies in `plane` and faces the eye. Nothing behind the mirror is drawn.
    pub fn mirrored(&self, plane: Vec4) -> Self {
        // Lifts the cut just clear of the mirror itself.
        const CLEARANCE: f32 = 1e-4;
        let (normal, height) = (plane.xyz(), plane.w);
        let axes = Mat3::from_cols(
            self.axes.x_axis.reflect(normal),
            self.axes.y_axis.reflect(normal),
            self.axes.z_axis.reflect(normal),
        );
        Self {
            kind: ViewKind::Reflection,
            eye: self.eye - 2.0 * height * normal,
            axes,
            layers: self.shadow_layers,
            clip_plane: Some(normal.extend(-height * (1.0 + CLEARANCE))),
            ..*self
        }
    }

    /// What lies beyond the surface of water: the same view, with nothing drawn on the negative side of `plane`.
    pub fn refracted(&self, plane: Vec4) -> Self {
        Self { kind: ViewKind::Refraction, clip_plane: Some(plane), ..*self }
    }

    /// The part of the picture between two corners, in uv, drawn at `size`.
    pub fn cropped(&self, [low, high]: [Vec2; 2], size: [u32; 2]) -> Self {
        let (fraction, center) = (high - low, low + high - 1.0);
        let (half_extent, shift) = (self.lens.half_extent * fraction, (self.lens.shift - center) / fraction);
        Self { lens: Lens { half_extent, shift, ..self.lens }, size, ..*self }
    }

    pub fn shifted_by(mut self, shift: Vec2) -> Self {
        self.lens.shift += shift;
        self
    }

    pub fn without_jitter(self) -> Self {
        self.shifted_by(-self.lens.jitter())
    }

    /// Whether a camera's view, or one of its reflections, draws an instance.
    pub fn shows(&self, instance: &Instance) -> bool {
        instance.layers & self.layers != 0 && !instance.shadow_only
    }

    pub fn forward(&self) -> Vec3 {
        -self.axes.z_axis
    }

    /// Whether front faces wind the other way.
    pub fn is_mirrored(&self) -> bool {
        self.axes.determinant() < 0.0
    }

    /// Depth is reversed, and Y points down the picture as Vulkan has it.
    pub fn clip_from_view(&self) -> Mat4 {
        let Lens { half_extent, near, orthographic_far, shift, .. } = self.lens;
        let (x, y) = (Vec4::X / half_extent.x, Vec4::NEG_Y / half_extent.y);
        Mat4::from_translation(shift.extend(0.0))
            * match orthographic_far {
                None => Mat4::from_cols(x, y, Vec4::NEG_W, Vec4::Z * near),
                Some(far) => Mat4::from_cols(
                    x,
                    y,
                    Vec4::Z / (far - near),
                    Vec4::new(0.0, 0.0, far / (far - near), 1.0),
                ),
            }
    }

    pub fn clip_from_world(&self) -> Mat4 {
        self.clip_from_view() * Mat4::from_mat3(self.axes.transpose())
    }

    /// The four sides, the far end, and the clip plane. Each keeps its positive side.
    pub fn planes(&self) -> [Vec4; 6] {
        let Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: w } = self.clip_from_world().transpose();
        [w + x, w - x, w + y, w - y, z, self.clip_plane.unwrap_or(NO_PLANE)]
    }

    /// Whether any of a box in world space may be seen.
    pub fn may_see(&self, bounds: Bounds) -> bool {
        bounds.reaches(&self.planes(), self.eye)
    }

    /// The least and the greatest depth of a box in world space.
    pub fn depth_range(&self, bounds: Bounds) -> [f32; 2] {
        let (middle, half) =
            ((bounds.center() - self.eye).dot(self.forward()), self.forward().abs().dot(bounds.half_size()));
        [middle - half, middle + half]
    }

    pub fn declare(self, graph: &mut Graph, options: ViewOptions) -> View {
        let uniform = shaders::View {
            clip_from_world: self.clip_from_world(),
            world_from_clip: Mat4::from_mat3(self.axes)
                * self.clip_from_view().as_dmat4().inverse().as_mat4(),
            view_from_world: Mat4::from_mat3(self.axes.transpose()),
            clip_plane: self.clip_plane.unwrap_or(NO_PLANE),
            eye: self.eye,
            exposure: options.exposure,
            shift: self.lens.shift,
            layers: self.layers,
            shadow_layers: self.shadow_layers,
            mip_bias: options.mip_bias,
            forward: self.forward(),
            is_orthographic: self.lens.orthographic_far.is_some().into(),
            size: Vec2::from(self.size.map(|side| side as f32)),
            half_extent: self.lens.half_extent,
            style: options.style.map_or(shaders::SHADING_OWN, |style| style.shading().for_shaders()),
            ..Default::default()
        };
        View { point: self, options, uniform: graph.uniform("view", &uniform) }
    }
}
