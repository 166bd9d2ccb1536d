//! Lights.

use std::mem::MaybeUninit;

use lavis::scene::{Light, LightKind};

use super::with_scene;
use crate::{arguments::*, handles::*, result::*, vulkan::*};

/// The shape of a light, as in `KHR_lights_punctual`.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum LavisLightType {
    /// Shines all round.
    Point = 0,
    /// Shines in a cone.
    Spot = 1,
    /// Parallel rays, like the sun's.
    Directional = 2,
}

fn light_types(inner: f32, outer: f32) -> [(LavisLightType, LightKind); 3] {
    use LavisLightType::*;
    [
        (Point, LightKind::Point),
        (Spot, LightKind::Spot { inner, outer }),
        (Directional, LightKind::Directional),
    ]
}

/// Choices about a light.
#[repr(C)]
pub enum LavisLightFlagBits {
    /// It lights nothing and costs nothing.
    HiddenBit = 0x1,
    /// It casts no shadow.
    NoShadowBit = 0x2,
    /// The `glow` effect gives it no halo.
    NoGlowBit = 0x4,
}

/// Bits of `LavisLightFlagBits`.
pub type LavisLightFlags = VkFlags;

/// A light with no area.
#[repr(C)]
pub struct LavisLightInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// Its choices.
    pub flags: LavisLightFlags,
    /// Its shape.
    pub light_type: MaybeUninit<LavisLightType>,
    /// Linear. It multiplies the intensity.
    pub color: [f32; 3],
    /// Lux for a directional light, candela for the others.
    pub intensity: f32,
    /// Where a point or spot light stands.
    pub position: [f32; 3],
    /// The way that a directional or spot light's rays travel.
    pub direction: [f32; 3],
    /// The distance at which a point or spot light has faded out. With 0 it is shaded at every pixel.
    pub range: f32,
    /// The angle from a spot light's axis at which it starts to fade, in radians.
    pub inner_cone_angle: f32,
    /// That at which it ends.
    pub outer_cone_angle: f32,
    /// It lights only instances and views in one of these layers. With 0, all.
    pub layer_mask: u32,
}
growable!(LavisLightInfo..layer_mask);

unsafe fn light(info: *const LavisLightInfo) -> Result<Light> {
    use LavisLightFlagBits::*;
    let info = read(info, "info")?;
    check_flags(info.flags, NoGlowBit as u32, "flags")?;
    require(info.range >= 0.0, "`range` is negative")?;
    let mut light = Light::point(info.position.into(), info.color.into(), info.intensity);
    light.kind =
        choose(info.light_type, &light_types(info.inner_cone_angle, info.outer_cone_angle), "lightType")?;
    if info.direction != [0.0; 3] {
        light.direction = info.direction.into();
    } else {
        require(light.kind == LightKind::Point, "`direction` is zero")?;
    }
    let lacks = |bit| info.flags & bit as u32 == 0;
    (light.visible, light.casts_shadows, light.glow) =
        (lacks(HiddenBit), lacks(NoShadowBit), lacks(NoGlowBit).into());
    light.range = Some(info.range).filter(|range| *range > 0.0);
    light.layers = if info.layer_mask == 0 { u32::MAX } else { info.layer_mask };
    Ok(light)
}

/// Adds a light.
///
/// Ownership: the caller ends it with `lavisDestroyLight`. It keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisCreateLight(
    renderer: LavisRenderer,
    info: *const LavisLightInfo,
    light: *mut LavisLight,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        let (handle, id) = (out(light, "light")?, scene.add_light(self::light(info)?)?);
        handle.put(handles.lights.handle_of(scene, id))
    })
}

/// Reads a light, which may be a part of a spawn.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetLight(
    renderer: LavisRenderer,
    light: LavisLight,
    info: *mut LavisLightInfo,
) -> LavisResult {
    use LavisLightFlagBits::*;
    with_scene(renderer, |scene, handles| {
        let light = scene.light(handles.lights.id(light)?)?;
        let (inner, outer) =
            if let LightKind::Spot { inner, outer } = light.kind { (inner, outer) } else { (0.0, 0.0) };
        let flags = [
            (HiddenBit, !light.visible),
            (NoShadowBit, !light.casts_shadows),
            (NoGlowBit, light.glow == 0.0),
        ];
        out_struct(info, "info")?.put(LavisLightInfo {
            struct_size: 0,
            flags: pack_flags(flags.map(|(bit, is_on)| (bit as u32, is_on))),
            light_type: name_of(light.kind, &light_types(inner, outer)),
            color: light.color.into(),
            intensity: light.intensity,
            position: light.position.into(),
            direction: light.direction.into(),
            range: light.range.unwrap_or(0.0),
            inner_cone_angle: inner,
            outer_cone_angle: outer,
            layer_mask: light.layers,
        })
    })
}

/// Moves or changes a light.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetLight(
    renderer: LavisRenderer,
    light: LavisLight,
    info: *const LavisLightInfo,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        Ok(scene.replace_light(handles.lights.id(light)?, self::light(info)?)?)
    })
}

/// Removes a light.
///
/// Ownership: its memory is freed once the frames that drew it have finished.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub extern "C" fn lavisDestroyLight(renderer: LavisRenderer, light: LavisLight) -> LavisResult {
    with_scene(renderer, |scene, handles| handles.lights.destroy(light, |id| scene.remove_light(id)))
}
