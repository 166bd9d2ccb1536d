//! Where a host adds passes to the frame, and takes the place of Lavis's own.

use glam::{Mat4, Vec2};
use lavis_shaders::{GBuffer, SceneTables, Velocity};

use crate::{
    Error,
    graph::{Buffer, Graph, Image, RasterPass},
    passes::{
        common::{copy_of, radiance_image},
        gbuffer::fill::attach_gbuffer,
        lighting::illumination::Illumination,
        shadows::masks::ShadowMasks,
        temporal::velocity::motion_vectors,
        view::{ViewKind, Viewpoint},
    },
};

/// A place in the frame at which a host can draw into the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Opaque surfaces, water and the sky are lit, and inked unless TAA is to follow. It comes in every view,
    /// reflections too.
    Solid,
    /// Fog, glass, blended surfaces and particles are drawn as well. It comes in every view, reflections too.
    SeeThrough,
    /// Temporal anti-aliasing and the blurs are done; bloom and tone mapping are next. It comes once.
    Lens,
}

/// The picture as it stands at a stage.
#[doc(alias = "scene color")]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Canvas {
    /// Which stage.
    pub stage: Stage,
    /// Exposed radiance, premultiplied by the coverage in alpha. Draw into it, or set this to an image
    /// [like](Graph::image_like) it; passes that only the old one needed then do not run.
    pub lit: Image,
    /// Reversed: 1 is near.
    pub depth: Image,
    /// What a shader that includes `lib/view.glsl` takes as `view`.
    pub view: Buffer,
    /// Whether the view is a reflection, in a mirror or on water. [`StageInputs::kind`] tells the other kinds apart.
    pub is_reflection: bool,
    /// All else that a pass can read here.
    pub inputs: StageInputs,
}

/// A camera's matrices in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewMatrices {
    /// From world space to the view's.
    pub view_from_world: Mat4,
    /// From the view's space to Vulkan's clip space.
    pub clip_from_view: Mat4,
    /// The shift of the picture, which spans -1 to 1, that `clip_from_view` holds.
    pub jitter: Vec2,
}

/// What a host's passes can read of one view. The fields have the names that generated `Bindings` give them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct StageInputs {
    /// What the view is drawn for.
    pub kind: ViewKind,
    /// The size of its G-buffer and scene color. From anti-aliasing on, `render_scale` no longer reduces it.
    pub render_size: [u32; 2],
    /// The size of the host's target, or of the viewport in it.
    pub output_size: [u32; 2],
    /// What radiance is multiplied by before it is stored.
    pub exposure: f32,
    /// This frame's matrices, with their jitter.
    pub matrices: ViewMatrices,
    /// The last frame's matrices, without jitter. After a cut, and in any view but a camera's, they are this frame's.
    pub previous_matrices: ViewMatrices,
    /// For `lib/view.glsl`.
    pub view: Buffer,
    /// For `lib/scene.glsl` and `lib/material.glsl`.
    pub scene: SceneTables,
    /// For `lib/gbuffer.glsl`.
    pub gbuffer: GBuffer,
    /// For `lib/velocity.glsl`. It is 0 after a cut, and in any view but a camera's.
    pub velocity: Velocity,
    /// The light at any point of the view: the lights, their shadow maps, and unoccluded or coarse indirect light.
    pub illumination: Illumination,
    /// Whether the frame does not follow from the last, so that an upscaler must reset its history.
    pub is_cut: bool,
    /// At `anti_aliasing`, if there are particles: from 0 to 1, how far the picture changes in ways that velocity does
    /// not tell.
    pub reactive_mask: Option<Image>,
}

/// A host's own indirect light on the G-buffer's surfaces, as exposed radiance at the view's render size.
/// What is left unset stays Lavis's own.
#[derive(Clone, Copy, Debug, Default)]
pub struct IndirectImages {
    pub(super) diffuse: Option<Image>,
    pub(super) specular: Option<Image>,
}

type Hook<'a, 's, T> = Option<Box<dyn FnMut(&mut Graph<'a>, &StageInputs) -> T + 's>>;
type Filter<'a, 's, T> = Option<Box<dyn FnMut(&mut Graph<'a>, &StageInputs, T) -> Image + 's>>;
type CanvasHook<'a, 's> = Option<Box<dyn FnMut(&mut Graph<'a>, &mut Canvas) + 's>>;

/// A host's own stages of the frame, for [`Frame::draw_stages`](crate::Frame::draw_stages). Each can be given alone,
/// and the rest of the frame stays Lavis's. Those before anti-aliasing run in every view, reflections too.
///
/// ```no_run
/// # use lavis::{Frame, Result, Stages, View, graph::{Graph, Image}, settings::Settings};
/// # fn my_curve(graph: &mut Graph, hdr: Image) -> Image { hdr }
/// # fn draw(frame: &mut Frame, view: &View, settings: &Settings) -> Result<()> {
/// let stages = Stages::default().tone_mapping(|graph, _inputs, hdr| my_curve(graph, hdr));
/// frame.draw_stages(view, settings, stages)?;
/// # Ok(())
/// # }
/// ```
#[derive(Default)]
#[must_use]
pub struct Stages<'a, 's> {
    pub(super) before_lighting: Hook<'a, 's, ()>,
    pub(super) shadows: Hook<'a, 's, ShadowMasks>,
    pub(super) indirect_light: Hook<'a, 's, IndirectImages>,
    pub(super) lighting: Filter<'a, 's, Illumination>,
    pub(super) anti_aliasing: Filter<'a, 's, Image>,
    pub(super) tone_mapping: Filter<'a, 's, Image>,
    canvas: CanvasHook<'a, 's>,
    is_any_given: bool,
}

impl<'a, 's> Stages<'a, 's> {
    /// Adds passes once the G-buffer is filled, before anything reads it. They may change it: see
    /// [`StageInputs::write_gbuffer`].
    #[doc(alias = "decal")]
    pub fn before_lighting(self, passes: impl FnMut(&mut Graph<'a>, &StageInputs) + 's) -> Self {
        Self { before_lighting: Some(Box::new(passes)), is_any_given: true, ..self }
    }

    /// Replaces the shadows on the G-buffer's surfaces. Transparent surfaces, water and fog still read the shadow
    /// maps; `shadows.enabled = false` drops those, and leaves the masks.
    pub fn shadows(self, passes: impl FnMut(&mut Graph<'a>, &StageInputs) -> ShadowMasks + 's) -> Self {
        Self { shadows: Some(Box::new(passes)), is_any_given: true, ..self }
    }

    /// Replaces IBL, SSAO and traced light on the G-buffer's surfaces.
    #[doc(alias = "GI")]
    pub fn indirect_light(
        self,
        passes: impl FnMut(&mut Graph<'a>, &StageInputs) -> IndirectImages + 's,
    ) -> Self {
        Self { indirect_light: Some(Box::new(passes)), is_any_given: true, ..self }
    }

    /// Replaces the deferred lighting pass. It is given the light on the G-buffer's surfaces, with their occlusion and
    /// any masks, and returns a [color image](StageInputs::color_image) of exposed radiance with an alpha of 1.
    /// Lavis then fills the pixels that hold no surface, and adds emission, mirrors, water, outlines and the rest.
    pub fn lighting(
        self,
        passes: impl FnMut(&mut Graph<'a>, &StageInputs, Illumination) -> Image + 's,
    ) -> Self {
        Self { lighting: Some(Box::new(passes)), is_any_given: true, ..self }
    }

    /// Replaces TAA and FXAA. It is given the scene color and returns an image like it. The frame is jittered only
    /// if the setting `aa` is `taa`, or `render_scale` is below 1. Then it must return an
    /// [image of the output's size](StageInputs::output_image).
    #[doc(alias("TAA", "FSR", "DLSS", "upscaler"))]
    pub fn anti_aliasing(
        self,
        passes: impl FnMut(&mut Graph<'a>, &StageInputs, Image) -> Image + 's,
    ) -> Self {
        Self { anti_aliasing: Some(Box::new(passes)), is_any_given: true, ..self }
    }

    /// Replaces the tone curve. It is given radiance with exposure and bloom applied, and returns an image like it of
    /// linear values from 0 to 1. Lavis then applies any FXAA, and encodes them for the target.
    pub fn tone_mapping(self, passes: impl FnMut(&mut Graph<'a>, &StageInputs, Image) -> Image + 's) -> Self {
        Self { tone_mapping: Some(Box::new(passes)), is_any_given: true, ..self }
    }

    /// Adds passes at each [`Stage`], as [`Frame::draw_with`](crate::Frame::draw_with) does.
    pub fn canvas(self, passes: impl FnMut(&mut Graph<'a>, &mut Canvas) + 's) -> Self {
        Self { canvas: Some(Box::new(passes)), is_any_given: true, ..self }
    }

    pub(crate) fn is_any_given(&self) -> bool {
        self.is_any_given
    }

    /// Lets the host add its passes, and returns the radiance to go on with.
    pub(super) fn reach(
        &mut self,
        graph: &mut Graph<'a>,
        stage: Stage,
        inputs: &StageInputs,
        lit: Image,
    ) -> Image {
        let Some(passes) = &mut self.canvas else { return lit };
        let is_reflection = inputs.kind == ViewKind::Reflection;
        let mut canvas = Canvas {
            stage,
            lit,
            depth: inputs.gbuffer.depth,
            view: inputs.view,
            is_reflection,
            inputs: *inputs,
        };
        passes(graph, &mut canvas);
        if (canvas.lit.size(), graph.format(canvas.lit)) == (lit.size(), graph.format(lit)) {
            return canvas.lit;
        }
        graph.fail(Error::Misuse(format!("at stage {stage:?}, `lit` must keep its size and format")));
        lit
    }
}

impl IndirectImages {
    /// The radiance that a white matte surface would have: irradiance over π. Toon surfaces take it as their ambient.
    pub fn diffuse(self, image: Image) -> Self {
        Self { diffuse: Some(image), ..self }
    }

    /// The radiance that each surface's glossy lobe gathers, before Fresnel.
    pub fn specular(self, image: Image) -> Self {
        Self { specular: Some(image), ..self }
    }
}

impl ViewMatrices {
    pub(super) fn of(point: &Viewpoint) -> Self {
        Self {
            view_from_world: Mat4::from_mat3(point.axes.transpose()) * Mat4::from_translation(-point.eye),
            clip_from_view: point.clip_from_view(),
            jitter: point.lens.jitter(),
        }
    }
}

impl StageInputs {
    /// A new transient image like the scene color: four half floats, at the render size.
    pub fn color_image(&self, graph: &mut Graph, name: &'static str) -> Image {
        radiance_image(graph, name, self.render_size)
    }

    /// The same at the output's size, for an upscaler to fill.
    pub fn output_image(&self, graph: &mut Graph, name: &'static str) -> Image {
        radiance_image(graph, name, self.output_size)
    }

    /// A new `R16G16_SFLOAT` image of what `velocity_at` gives: each pixel's uv less its uv in the last frame, without jitter.
    pub fn motion_vectors(&self, graph: &mut Graph) -> Image {
        motion_vectors(graph, self.gbuffer.depth, self.velocity)
    }

    /// Makes the G-buffer and its depth the targets of a pass whose shader includes `lib/gbuffer_write.glsl`.
    /// The nearest surface wins, so a full-screen pass must set `gl_FragDepth`.
    pub fn write_gbuffer<'g, 'a>(&self, pass: RasterPass<'g, 'a>) -> RasterPass<'g, 'a> {
        attach_gbuffer(pass, self.gbuffer)
    }

    /// A copy of the G-buffer as it stands, for a pass that reads it and writes it too.
    pub fn copy_gbuffer(&self, graph: &mut Graph) -> GBuffer {
        let mut copy = |name, image| copy_of(graph, "copy G-buffer", name, image);
        GBuffer {
            depth: copy("depth copy", self.gbuffer.depth),
            surfaces: copy("surfaces copy", self.gbuffer.surfaces),
        }
    }

    /// What a host's stage returned as scene color, if it can serve as that.
    pub(super) fn checked_color(&self, graph: &mut Graph, stage: &str, image: Image) -> Image {
        let expected = self.color_image(graph, "lit");
        let shape = |image: Image| (image.extent(), image.layer_count(), graph.format(image));
        if shape(image) == shape(expected) {
            return image;
        }
        graph.fail(Error::Misuse(format!(
            "the stage `{stage}` must return an image like `StageInputs::color_image`'s, of {:?} pixels",
            self.render_size
        )));
        expected
    }

    /// Fails the frame unless each image is flat, has the render size, is read as floats, and has that many layers
    /// or more.
    pub(super) fn check_sizes(&self, graph: &mut Graph, stage: &str, images: [Option<(Image, usize)>; 2]) {
        let [width, height] = self.render_size;
        for (image, layers) in images.into_iter().flatten() {
            let format = format!("{:?}", graph.format(image));
            if image.extent() != [width, height, 1]
                || (image.layer_count() as usize) < layers
                || format.contains("INT")
            {
                graph.fail(Error::Misuse(format!(
                    "the stage `{stage}` must return a flat image of {:?} pixels with {layers} layer(s), in a float or \
                     normalized format, not {:?} with {} in {format}",
                    self.render_size,
                    image.extent(),
                    image.layer_count()
                )));
            }
        }
    }
}
