//! The engine's passes at the stages of a view.

use std::{cell::RefCell, ffi::c_void, mem::MaybeUninit};

use heck::AsShoutySnakeCase;
use lavis::{
    IndirectImages, ShadowMasks, Stage, StageInputs, Stages,
    graph::{Graph, Image},
};

use super::{LavisViewInfo, LavisViewState, Resources, lend};
use crate::{arguments::*, handles::*, result::*, vulkan::*};

/// The places in a view where the engine can add passes, or replace Lavis's, in their order. Those up to
/// `AFTER_TRANSPARENT` come in reflections and refractions too, so several times a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub enum LavisStageFlagBits {
    /// The G-buffer is filled, and nothing has read it. Passes may write it.
    BeforeLightingBit = 0x1,
    /// Replaces the sun's shadow on opaque surfaces, if it sets `sunShadowMask`.
    ShadowsBit = 0x2,
    /// Replaces indirect light on opaque surfaces, as far as it sets `indirectDiffuse` and `indirectSpecular`.
    IndirectLightBit = 0x4,
    /// Replaces deferred lighting. Fill `color` with exposed radiance, and an alpha of 1.
    LightingBit = 0x8,
    /// Opaque surfaces, the sky, water and outlines are in `color`.
    AfterOpaqueBit = 0x10,
    /// So are fog, glass, blended surfaces and particles.
    AfterTransparentBit = 0x20,
    /// Replaces TAA and FXAA. If the setting `render_scale` is below 1, the new `color` must have `outputExtent`.
    AntiAliasingBit = 0x40,
    /// Depth of field and motion blur are done, and bloom is next.
    AfterLensBit = 0x80,
    /// Replaces the tone curve. The new `color` holds linear values from 0 to 1.
    ToneMappingBit = 0x100,
}

/// Bits of `LavisStageFlagBits`.
pub type LavisStageFlags = VkFlags;

/// What a stage is given, and what it hands back.
#[repr(C)]
pub struct LavisStageInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// Which stage.
    pub stage: MaybeUninit<LavisStageFlagBits>,
    /// Which view.
    pub view: *const LavisViewState,
    /// From `LIGHTING` on, the scene color: `R16G16B16A16_SFLOAT`, exposed, and premultiplied by the coverage in alpha.
    /// Draw into it, or set this to an image like it.
    pub color: LavisGraphImage,
    /// For `SHADOWS` to set: an image of `renderExtent` whose first channel is 0 in shadow and 1 in light.
    pub sun_shadow_mask: LavisGraphImage,
    /// For `INDIRECT_LIGHT` to set: the exposed radiance that a white matte surface would have.
    pub indirect_diffuse: LavisGraphImage,
    /// The same for what the glossy lobe gathers, before Fresnel.
    pub indirect_specular: LavisGraphImage,
}

/// Adds passes to `frame` at a stage. It runs within `lavisDrawView` or `lavisRenderToMemory`, on that thread, and
/// must not throw. Any result but `LAVIS_SUCCESS` fails the frame.
pub type LavisStageCallback = Option<
    unsafe extern "C" fn(
        user_data: *mut c_void,
        frame: LavisFrame,
        info: *mut LavisStageInfo,
    ) -> MaybeUninit<LavisResult>,
>;

pub(super) struct Hooks<'r> {
    frame: LavisFrame,
    view: &'r LavisViewInfo,
    resources: RefCell<&'r mut Resources>,
}

impl<'r> Hooks<'r> {
    pub fn new(frame: LavisFrame, view: &'r LavisViewInfo, resources: &'r mut Resources) -> Self {
        Self { frame, view, resources: RefCell::new(resources) }
    }

    pub fn stages<'a>(&self) -> Stages<'a, '_> {
        use LavisStageFlagBits::*;
        let has = |stage: LavisStageFlagBits| self.view.stages & stage as u32 != 0;
        let filter = move |stage| {
            move |graph: &mut Graph<'a>, inputs: &StageInputs, color| {
                self.call(stage, graph, inputs, Some(color))[0].unwrap_or(color)
            }
        };
        let mut stages = Stages::default();
        if has(BeforeLightingBit) {
            stages =
                stages.before_lighting(|graph, inputs| _ = self.call(BeforeLightingBit, graph, inputs, None));
        }
        if has(ShadowsBit) {
            stages = stages.shadows(|graph, inputs| {
                let [_, sun, ..] = self.call(ShadowsBit, graph, inputs, None);
                sun.into_iter().fold(ShadowMasks::default(), ShadowMasks::sun)
            });
        }
        if has(IndirectLightBit) {
            stages = stages.indirect_light(|graph, inputs| {
                let [.., diffuse, specular] = self.call(IndirectLightBit, graph, inputs, None);
                let images = diffuse.into_iter().fold(IndirectImages::default(), IndirectImages::diffuse);
                specular.into_iter().fold(images, IndirectImages::specular)
            });
        }
        if has(LightingBit) {
            stages = stages.lighting(move |graph, inputs, illumination| {
                let (color, mut inputs) = (inputs.color_image(graph, "lit"), *inputs);
                inputs.illumination = illumination;
                filter(LightingBit)(graph, &inputs, color)
            });
        }
        if has(AntiAliasingBit) {
            stages = stages.anti_aliasing(filter(AntiAliasingBit));
        }
        if has(ToneMappingBit) {
            stages = stages.tone_mapping(filter(ToneMappingBit));
        }
        let places = [
            (Stage::Solid, AfterOpaqueBit),
            (Stage::SeeThrough, AfterTransparentBit),
            (Stage::Lens, AfterLensBit),
        ];
        if places.iter().any(|place| has(place.1)) {
            stages = stages.canvas(move |graph, canvas| {
                if let Some((_, stage)) = places.iter().find(|place| place.0 == canvas.stage && has(place.1))
                {
                    canvas.lit = filter(*stage)(graph, &canvas.inputs, canvas.lit);
                }
            });
        }
        stages
    }

    /// Returns the four images of `LavisStageInfo`. After a failure there are none, and no later stage is called.
    fn call(
        &self,
        stage: LavisStageFlagBits,
        graph: &mut Graph,
        inputs: &StageInputs,
        color: Option<Image>,
    ) -> [Option<Image>; 4] {
        let resources = &mut **self.resources.borrow_mut();
        let Some(callback) = self.view.stage_callback.filter(|_| resources.failed_callback.get().is_none())
        else {
            return [None; 4];
        };
        let view = LavisViewState::of(inputs, resources);
        let mut info = LavisStageInfo {
            struct_size: size_of::<LavisStageInfo>() as u32,
            stage: MaybeUninit::new(stage),
            view: &view,
            color: color.map_or(0, |color| resources.images.add(color)),
            sun_shadow_mask: 0,
            indirect_diffuse: 0,
            indirect_specular: 0,
        };
        // SAFETY: the engine gave the callback with its data, and `info` outlives the call.
        let run = || unsafe { raw_enum(callback(self.view.user_data, self.frame, &mut info)) };
        let name =
            std::fmt::from_fn(|f| write!(f, "LAVIS_STAGE_{}", AsShoutySnakeCase(format!("{stage:?}"))));
        let called = lend(self.frame, graph, resources, || call_back(name, run));
        let images = called.and_then(|()| {
            let handles = [info.color, info.sun_shadow_mask, info.indirect_diffuse, info.indirect_specular];
            let [color, sun, diffuse, specular] = handles.map(|handle| resources.images.optional(handle));
            Ok([color?, sun?, diffuse?, specular?])
        });
        images.unwrap_or_else(|failure| {
            graph.fail(lavis::Error::Misuse(failure.message.clone()));
            resources.failed_callback.get_or_init(|| failure);
            [None; 4]
        })
    }
}
