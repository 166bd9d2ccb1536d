//! What a host asks of one camera, and what it gets back.

use glam::{Mat4, Vec2};

use crate::{Error, Result, StageInputs, ViewScale, graph::Image, scene::Camera};

/// A camera and the image that it draws into.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct View {
    /// Tells the views of one frame apart, in reports and from frame to frame.
    pub name: &'static str,
    /// Tells apart views of one name, such as each player's.
    pub number: Option<u32>,
    /// Where it looks from.
    pub camera: Camera,
    /// A color target. One of floats gets linear radiance; any other gets the finished picture in sRGB.
    pub target: Image,
    /// Whether this frame does not follow from the last, so that nothing is carried over.
    pub is_cut: bool,
    /// Whether this frame is averaged with those since the cut, whatever has moved, until it has settled.
    /// See [`MotionBlur::sub_frame_offset`](crate::settings::MotionBlur::sub_frame_offset).
    pub is_sub_frame: bool,
    /// Whether only its [settled](Drawn::is_settled) picture is wanted. The frames that wait for traced light then only
    /// trace, and leave the target as it is. Its frames wait for their pipelines, whatever
    /// [`Compiling`](crate::graph::Compiling) says.
    pub is_still: bool,
    /// The lengths to start from in the first frame and after a cut, in place of measuring what the camera sees.
    pub scale: Option<ViewScale>,
    /// The part of the target that it fills; unset, all. The rest is kept.
    pub viewport: Option<Viewport>,
    /// It shows the instances and lights in these [layers](crate::scene::Instance::layers): by default all.
    #[doc(alias("layer mask", "cull mask"))]
    pub layers: u32,
    /// The layers that cast its shadows, bounce its light and show in its reflections; unset, the same.
    pub shadow_layers: Option<u32>,
    /// Whether it has no background, and is blended over what the target holds, as a first-person weapon is. It takes the
    /// shadows, indirect light and exposure of an earlier view of the frame that stands near it.
    pub is_overlay: bool,
}

/// A rectangle of a target, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// Its top left corner.
    pub corner: [u32; 2],
    /// Its width and height.
    pub size: [u32; 2],
}

impl View {
    /// The view named `main`.
    pub fn new(camera: Camera, target: Image) -> Self {
        Self {
            name: "main",
            number: None,
            camera,
            target,
            is_cut: false,
            is_sub_frame: false,
            is_still: false,
            scale: None,
            viewport: None,
            layers: u32::MAX,
            shadow_layers: None,
            is_overlay: false,
        }
    }

    /// The same under another name. No two views of a frame may have the same name and number.
    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// The same with a number after its name.
    pub fn numbered(self, number: u32) -> Self {
        Self { number: Some(number), ..self }
    }

    /// The same in a part of its target.
    pub fn within(self, corner: [u32; 2], size: [u32; 2]) -> Self {
        Self { viewport: Some(Viewport { corner, size }), ..self }
    }

    /// The same, showing only these layers.
    pub fn showing(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// The same as an [overlay](Self::is_overlay).
    pub fn overlay(self) -> Self {
        Self { is_overlay: true, ..self }
    }

    /// Returns the part of the target that it fills.
    pub(super) fn check(&self) -> Result<Viewport> {
        let (Camera { position, rotation, projection, near }, whole) = (self.camera, self.target.size());
        let viewport @ Viewport { corner, size } =
            self.viewport.unwrap_or(Viewport { corner: [0; 2], size: whole });
        let cause = if !projection.sees_something() {
            "the camera sees nothing: its field of view is out of range".into()
        } else if !(position.is_finite()
            && rotation.normalize().is_finite()
            && near.is_none_or(f32::is_finite))
        {
            "the camera sees nothing: its position, rotation or near plane is not finite".into()
        } else if self.viewport.is_some()
            && (0..2).any(|axis| size[axis] == 0 || corner[axis].saturating_add(size[axis]) > whole[axis])
        {
            format!(
                "a viewport of {size:?} pixels from {corner:?} is empty, or does not fit in a target of {whole:?}"
            )
        } else {
            return Ok(viewport);
        };
        Err(Error::Misuse(cause))
    }
}

/// What a host needs to draw its own things into a view.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Drawn {
    /// `D32_SFLOAT`, reversed: 1 is near. It has the size of the viewport, or under supersampling twice that.
    pub depth: Image,
    /// From world space to the view's.
    pub view_from_world: Mat4,
    /// From the view's space to Vulkan's clip space.
    pub clip_from_view: Mat4,
    /// The shift of the picture, which spans -1 to 1, that `clip_from_view` holds for this frame's sample.
    pub jitter: Vec2,
    /// Whether drawing the same frame again would improve nothing. Of a pipeline that is left to the
    /// [background](crate::graph::Compiling) it learns one frame late, unless the view [is still](View::is_still).
    pub is_settled: bool,
    /// How far the picture has come toward being settled, from 0 to 1.
    pub progress: f32,
    /// The G-buffer, velocity, lights and shadow maps, for passes that follow the view.
    pub inputs: StageInputs,
    /// The lengths that the view holds, for [`View::scale`].
    pub scale: ViewScale,
}
