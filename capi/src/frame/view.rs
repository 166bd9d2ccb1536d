//! Drawing a view, and what it leaves for the engine.

use std::{
    ffi::{c_char, c_void},
    mem::MaybeUninit,
    sync::Arc,
};

use lavis::{
    Drawn, Frame, StageInputs, View, ViewKind, ViewMatrices, Viewport,
    graph::{Image, ImageDesc, Load},
    scene::Camera,
    settings::Settings,
};

use super::{
    LavisStageCallback, LavisStageFlagBits, LavisStageFlags, Resources, stages::Hooks, with_graph,
    with_open_frame,
};
use crate::{
    arguments::*, camera::LavisCamera, handles::*, result::*, settings::settings_or_default, vulkan::*,
};

/// cbindgen:ignore
mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

/// Choices about a view.
#[repr(C)]
pub enum LavisViewFlagBits {
    /// This frame does not follow from the last, so its history is dropped.
    CutBit = 0x1,
    /// It has no background, and is blended over what the target holds, as a first-person weapon is.
    OverlayBit = 0x2,
}

/// Bits of `LavisViewFlagBits`.
pub type LavisViewFlags = VkFlags;

/// A camera, and the image that it draws into.
#[repr(C)]
pub struct LavisViewInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// Its choices.
    pub flags: LavisViewFlags,
    /// Its history is kept under this, and no two views of a frame may share it. Optional: by default `main`.
    pub name: *const c_char,
    /// Where it looks from.
    pub camera: *const LavisCamera,
    /// Optional: by default the defaults.
    pub settings: LavisSettings,
    /// A color attachment. A float format gets linear radiance; any other gets the finished picture in sRGB.
    pub target: LavisGraphImage,
    /// The part of the target that it fills. If all is 0, the whole.
    pub viewport: VkRect2D,
    /// It shows the instances and lights in these layers. With 0, all.
    pub layer_mask: u32,
    /// The layers that cast its shadows, bounce its light and show in its reflections. With 0, the same.
    pub shadow_layer_mask: u32,
    /// The stages at which `stageCallback` is called.
    pub stages: LavisStageFlags,
    /// Adds the engine's passes. Optional if there are no `stages`.
    pub stage_callback: LavisStageCallback,
    /// Passed to it.
    pub user_data: *mut c_void,
}

/// What a view is drawn for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub enum LavisViewKind {
    /// The picture that the engine asked for.
    Camera = 0,
    /// A planar reflection, in a mirror or on water.
    Reflection = 1,
    /// What lies beyond the surface of water.
    Refraction = 2,
}

/// A camera's matrices in one frame.
#[repr(C)]
pub struct LavisViewMatrices {
    /// From world space to the view's.
    pub view_from_world: [f32; 16],
    /// From the view's space to Vulkan's clip space, with reversed depth.
    pub clip_from_view: [f32; 16],
    /// The shift of the picture, which spans -1 to 1, that `clipFromView` holds.
    pub jitter: [f32; 2],
}

/// What the engine's passes can know of a view.
#[repr(C)]
pub struct LavisViewState {
    /// The size of this struct.
    pub struct_size: u32,
    /// What it is drawn for.
    pub kind: MaybeUninit<LavisViewKind>,
    /// For `LavisShaderBindings` and `lavisGetViewImage`.
    pub inputs: LavisViewInputs,
    /// The size of its G-buffer and scene color.
    pub render_extent: VkExtent2D,
    /// The size of the viewport.
    pub output_extent: VkExtent2D,
    /// What radiance is multiplied by before it is stored.
    pub exposure: f32,
    /// This frame's.
    pub matrices: LavisViewMatrices,
    /// The last frame's, without jitter.
    pub previous_matrices: LavisViewMatrices,
    /// Whether the frame does not follow from the last, so that an upscaler must reset its history.
    pub is_cut: VkBool32,
    /// Whether drawing the same frame again would improve nothing. Only `lavisDrawView` sets it. Of a pipeline that is
    /// left to the background it learns one frame late.
    pub is_settled: VkBool32,
    /// How far the picture has come toward that, from 0 to 1.
    pub progress: f32,
}
growable!(LavisViewInfo..user_data, LavisViewState..progress);

impl From<ViewMatrices> for LavisViewMatrices {
    fn from(ViewMatrices { view_from_world, clip_from_view, jitter, .. }: ViewMatrices) -> Self {
        let [view_from_world, clip_from_view] =
            [view_from_world, clip_from_view].map(|it| it.to_cols_array());
        Self { view_from_world, clip_from_view, jitter: jitter.into() }
    }
}

impl LavisViewState {
    pub(super) fn of(inputs: &StageInputs, resources: &mut Resources) -> Self {
        let kinds = [
            (LavisViewKind::Camera, ViewKind::Camera),
            (LavisViewKind::Reflection, ViewKind::Reflection),
            (LavisViewKind::Refraction, ViewKind::Refraction),
        ];
        let extent = |[width, height]: [u32; 2]| VkExtent2D { width, height };
        Self {
            struct_size: size_of::<Self>() as u32,
            kind: name_of(inputs.kind, &kinds),
            inputs: resources.inputs.add(*inputs),
            render_extent: extent(inputs.render_size),
            output_extent: extent(inputs.output_size),
            exposure: inputs.exposure,
            matrices: inputs.matrices.into(),
            previous_matrices: inputs.previous_matrices.into(),
            is_cut: inputs.is_cut.into(),
            is_settled: 0,
            progress: 0.0,
        }
    }
}

pub(crate) unsafe fn view_name(name: *const c_char) -> Result<&'static str> {
    Ok(optional_text(name, "the view's name")?.map_or("main", interned))
}

pub(crate) struct CheckedView {
    pub info: LavisViewInfo,
    pub is_cut: bool,
    pub is_still: bool,
    name: &'static str,
    camera: Camera,
    settings: Arc<Settings>,
    viewport: Option<Viewport>,
}

impl CheckedView {
    pub unsafe fn new(info: LavisViewInfo) -> Result<Self> {
        check_flags(info.flags, LavisViewFlagBits::OverlayBit as u32, "flags")?;
        check_flags(info.stages, LavisStageFlagBits::ToneMappingBit as u32, "stages")?;
        require(info.stages == 0 || info.stage_callback.is_some(), "`stageCallback` is null")?;
        let (corner, size) = corner_and_size(info.viewport, "viewport")?;
        Ok(Self {
            is_cut: info.flags & LavisViewFlagBits::CutBit as u32 != 0,
            is_still: false,
            name: view_name(info.name)?,
            camera: read(info.camera, "camera")?.to_camera()?,
            settings: settings_or_default(info.settings)?,
            viewport: ([corner, size] != [[0; 2]; 2]).then_some(Viewport { corner, size }),
            info,
        })
    }

    fn is_overlay(&self) -> bool {
        self.info.flags & LavisViewFlagBits::OverlayBit as u32 != 0
    }

    pub fn fills_target(&self) -> bool {
        self.viewport.is_none() && !self.is_overlay()
    }

    pub fn draw(
        &self,
        handle: LavisFrame,
        frame: &mut Frame,
        resources: &mut Resources,
        target: Image,
    ) -> Result<Drawn> {
        let mask = |mask| Some(mask).filter(|mask| *mask != 0);
        let mut view = View::new(self.camera, target).named(self.name);
        view.layers = mask(self.info.layer_mask).unwrap_or(u32::MAX);
        view.shadow_layers = mask(self.info.shadow_layer_mask);
        (view.is_overlay, view.viewport) = (self.is_overlay(), self.viewport);
        (view.is_cut, view.is_still) = (self.is_cut, self.is_still);
        let hooks = Hooks::new(handle, &self.info, resources);
        let drawn = frame.draw_stages(&view, &self.settings, hooks.stages())?;
        resources.failed_callback.get().map_or(Ok(drawn), |failure| Err(failure.clone()))
    }
}

/// Adds the passes that draw a view, and calls its `stageCallback` on the way. `state` is optional. If the callback
/// fails, so does the frame.
///
/// Ownership: `state->inputs` lasts until the frame is closed. It keeps no pointer.
/// Threads: one at a time for each frame, and not from a callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisDrawView(
    frame: LavisFrame,
    info: *const LavisViewInfo,
    state: *mut LavisViewState,
) -> LavisResult {
    guard(|| {
        with_open_frame(frame, |open| {
            let state = (!state.is_null()).then(|| out_struct(state, "state")).transpose()?;
            let view = CheckedView::new(read(info, "info")?)?;
            let target = open.resources.image_as(view.info.target, VkImageUsageFlags::COLOR_ATTACHMENT)?;
            let drawn = view.draw(frame, &mut open.frame, &mut open.resources, target)?;
            open.size = drawn.inputs.output_size;
            let (is_settled, progress) = (drawn.is_settled.into(), drawn.progress);
            state.map_or(Ok(()), |state| {
                state.put(LavisViewState {
                    is_settled,
                    progress,
                    ..LavisViewState::of(&drawn.inputs, &mut open.resources)
                })
            })
        })
    })
}

/// What a view holds for each pixel, at its render size. The last four are made by a pass, if something reads them.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum LavisViewImageKind {
    /// `D32_SFLOAT`, reversed: 1 is near, and 0 means no surface.
    Depth = 0,
    /// From 0 to 1, how far particles change the picture in ways that velocity does not tell. It is null except at
    /// `LAVIS_STAGE_ANTI_ALIASING_BIT`, in a view that has particles.
    ReactiveMask = 1,
    /// `R16G16_SFLOAT`: the pixel's uv less its uv in the last frame, without jitter.
    Velocity = 2,
    /// `R16G16B16A16_SFLOAT`: the G-buffer's normal, in world space. Alpha is 1 where there is a surface.
    Normal = 3,
    /// The same with the linear base color.
    BaseColor = 4,
    /// The same with occlusion, roughness and metallic.
    Material = 5,
}

/// Gives a view's depth, its velocity, or a part of its G-buffer, as they stand at this point of the frame. A shader
/// can read them all with no copy, through `lib/gbuffer.glsl` and `lib/velocity.glsl`.
///
/// Ownership: the new handle lasts until the frame is closed. It keeps no pointer.
/// Threads: one at a time for each frame. A stage's callback may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetViewImage(
    frame: LavisFrame,
    inputs: LavisViewInputs,
    which: MaybeUninit<LavisViewImageKind>,
    image: *mut LavisGraphImage,
) -> LavisResult {
    use LavisViewImageKind::*;
    with_graph(frame, |graph, resources| {
        let (inputs, handle) = (resources.inputs.get(inputs)?, out(image, "image")?);
        let all = [Depth, ReactiveMask, Velocity, Normal, BaseColor, Material].map(|it| (it, it));
        let image = match choose(which, &all, "which")? {
            Depth => Some(inputs.gbuffer.depth),
            ReactiveMask => inputs.reactive_mask,
            Velocity => Some(inputs.motion_vectors(graph)),
            part => {
                let desc = ImageDesc::new(VkFormat::R16G16B16A16_SFLOAT, inputs.gbuffer.depth.size());
                let (image, part) = (graph.image("unpacked G-buffer", desc), part as u32 - Normal as u32);
                let bindings = shaders::unpack_gbuffer::Bindings { gbuffer: inputs.gbuffer, part };
                graph.raster("unpack G-buffer", bindings).color(image, Load::Discard).fullscreen();
                Some(image)
            }
        };
        handle.put(image.map_or(0, |image| resources.images.add(image)))
    })
}
