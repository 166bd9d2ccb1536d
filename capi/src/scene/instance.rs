//! Instances: meshes placed in the world.

use std::mem::MaybeUninit;

use lavis::{
    glam::{Affine3A, Mat4, Vec4},
    scene::{Facing, Highlight, Instance, InstanceId, Pose, Scene},
};

use super::{SceneHandles, with_scene};
use crate::{arguments::*, handles::*, result::*, vulkan::*};

/// Choices about an instance.
#[repr(C)]
pub enum LavisInstanceFlagBits {
    /// It is not drawn, skinned or traced, and casts no shadow.
    HiddenBit = 0x1,
    /// It casts no shadow.
    NoShadowBit = 0x2,
    /// It is never seen, but casts shadows and blocks traced light.
    ShadowOnlyBit = 0x4,
    /// It gets no outline.
    NoOutlineBit = 0x8,
    /// It is ground, sea or scenery, which is left out of the scene's bounds and of the view's scale.
    BackdropBit = 0x10,
}

/// Bits of `LavisInstanceFlagBits`.
pub type LavisInstanceFlags = VkFlags;

/// How an instance turns toward each view. One that does casts no shadow, and rays miss it.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum LavisBillboard {
    /// It does not.
    None = 0,
    /// Its X and Y run across and up the picture, as for a label.
    Screen = 1,
    /// Its +Z turns toward the eye about the world's Y, as for a tree.
    Upright = 2,
}

const BILLBOARDS: &[(LavisBillboard, Facing)] = &[
    (LavisBillboard::None, Facing::Fixed),
    (LavisBillboard::Screen, Facing::Screen),
    (LavisBillboard::Upright, Facing::Upright),
];

/// A mesh placed in the world with a material.
#[repr(C)]
pub struct LavisInstanceInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// Its choices.
    pub flags: LavisInstanceFlags,
    /// Its shape.
    pub mesh: LavisMesh,
    /// Its surface.
    pub material: LavisMaterial,
    /// From the mesh's space to the world's.
    pub transform: [f32; 16],
    /// A bit for each layer that it lies in. With 0, the first.
    pub layer_mask: u32,
    /// Whether it turns toward each view.
    pub billboard: MaybeUninit<LavisBillboard>,
}

/// Whether an instance is outlined as selected.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum LavisHighlight {
    /// It is not.
    None = 0,
    /// Round what is in sight.
    Visible = 1,
    /// Also round the parts that something hides.
    ThroughWalls = 2,
}

/// How an instance differs from others of its material. They still share their draws.
#[repr(C)]
pub struct LavisAppearance {
    /// The size of this struct.
    pub struct_size: u32,
    /// Its selection outline.
    pub highlight: MaybeUninit<LavisHighlight>,
    /// Four floats, which multiply the base color. Optional.
    pub tint: *const f32,
    /// The outline's linear color, from 0 to 1.
    pub highlight_color: [f32; 3],
    /// A material's shader reads them as `custom.instance_parameters`.
    pub parameters: [f32; 4],
}
growable!(LavisInstanceInfo..billboard, LavisAppearance..parameters);

/// Whether a move is motion.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum LavisMotion {
    /// It gets motion vectors, and blur.
    Continuous = 0,
    /// It gets none.
    Teleport = 1,
}

pub(super) unsafe fn is_teleport(motion: MaybeUninit<LavisMotion>) -> Result<bool> {
    choose(motion, &[(LavisMotion::Continuous, false), (LavisMotion::Teleport, true)], "motion")
}

/// What C cannot see of `old` is kept.
unsafe fn instance(
    info: *const LavisInstanceInfo,
    handles: &SceneHandles,
    old: Option<Instance>,
) -> Result<Instance> {
    use LavisInstanceFlagBits::*;
    let info = read(info, "info")?;
    check_flags(info.flags, BackdropBit as u32, "flags")?;
    let has = |bit| info.flags & bit as u32 != 0;
    let (mesh, material) = (handles.meshes.id(info.mesh)?, handles.materials.id(info.material)?);
    let mut new = old.unwrap_or(Instance::new(mesh, material, Affine3A::IDENTITY));
    (new.mesh, new.material, new.transform) = (mesh, material, affine(info.transform, "transform")?);
    [new.visible, new.casts_shadows, new.inked] = [HiddenBit, NoShadowBit, NoOutlineBit].map(|bit| !has(bit));
    [new.shadow_only, new.backdrop] = [ShadowOnlyBit, BackdropBit].map(has);
    (new.layers, new.facing) = (info.layer_mask.max(1), choose(info.billboard, BILLBOARDS, "billboard")?);
    Ok(new)
}

/// Places a mesh in the world.
///
/// Ownership: the caller ends it with `lavisDestroyInstance`. It keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisCreateInstance(
    renderer: LavisRenderer,
    info: *const LavisInstanceInfo,
    instance: *mut LavisInstance,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        let (handle, id) =
            (out(instance, "instance")?, scene.add_instance(self::instance(info, handles, None)?)?);
        handle.put(handles.instances.handle_of(scene, id))
    })
}

/// Reads an instance, which may be a part of a spawn.
///
/// Ownership: the mesh and the material stay their owner's, which may be a prefab.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetInstance(
    renderer: LavisRenderer,
    instance: LavisInstance,
    info: *mut LavisInstanceInfo,
) -> LavisResult {
    use LavisInstanceFlagBits::*;
    with_scene(renderer, |scene, handles| {
        let it = scene.instance(handles.instances.id(instance)?)?;
        let flags = [
            (HiddenBit, !it.visible),
            (NoShadowBit, !it.casts_shadows),
            (ShadowOnlyBit, it.shadow_only),
            (NoOutlineBit, !it.inked),
            (BackdropBit, it.backdrop),
        ];
        out_struct(info, "info")?.put(LavisInstanceInfo {
            struct_size: 0,
            flags: pack_flags(flags.map(|(bit, is_on)| (bit as u32, is_on))),
            mesh: handles.meshes.handle_of(scene, it.mesh),
            material: handles.materials.handle_of(scene, it.material),
            transform: Mat4::from(it.transform).to_cols_array(),
            layer_mask: it.layers,
            billboard: name_of(it.facing, BILLBOARDS),
        })
    })
}

/// Changes an instance. Its pose and its appearance stay.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetInstance(
    renderer: LavisRenderer,
    instance: LavisInstance,
    info: *const LavisInstanceInfo,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        let id = handles.instances.id(instance)?;
        Ok(scene.replace_instance(id, self::instance(info, handles, Some(*scene.instance(id)?))?)?)
    })
}

/// Moves `count` instances, or none if any is refused. `transforms` has 16 floats for each.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetInstanceTransforms(
    renderer: LavisRenderer,
    count: u32,
    instances: *const LavisInstance,
    transforms: *const f32,
    motion: MaybeUninit<LavisMotion>,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        let apply = if is_teleport(motion)? { Scene::teleport } else { Scene::set_transform };
        let transforms = slice(transforms.cast::<[f32; 16]>(), count, "transforms")?;
        let moves =
            std::iter::zip(slice(instances, count, "instances")?, transforms).map(|(handle, columns)| {
                let id = handles.instances.id(*handle)?;
                scene.instance(id)?;
                Ok((id, affine(*columns, "transforms")?))
            });
        Ok(moves.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(|(id, to)| apply(scene, id, to))?)
    })
}

/// Skins and morphs an instance. `joints` has 16 floats for each joint, from the mesh's space at rest to its space in
/// this pose, and `weights` one for each morph target. Missing ones change nothing.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetInstancePose(
    renderer: LavisRenderer,
    instance: LavisInstance,
    joint_count: u32,
    joints: *const f32,
    weight_count: u32,
    weights: *const f32,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        let joints = slice(joints.cast::<[f32; 16]>(), joint_count, "joints")?;
        let joints = joints.iter().map(|columns| affine(*columns, "joints")).collect::<Result<_>>()?;
        let pose = Pose { joints, weights: slice(weights, weight_count, "weights")?.into() };
        Ok(scene.set_pose(handles.instances.id(instance)?, pose)?)
    })
}

/// Instances that are gone are passed over, as a spawn's may be.
pub(super) unsafe fn set_appearance(
    scene: &mut Scene,
    ids: &[InstanceId],
    appearance: *const LavisAppearance,
) -> Result<()> {
    let given = read_or_default(appearance, "appearance")?;
    let color = finite(given.highlight_color, "highlightColor")?.into();
    let highlights = [
        (LavisHighlight::None, None),
        (LavisHighlight::Visible, Some(Highlight::new(color))),
        (LavisHighlight::ThroughWalls, Some(Highlight::through_walls(color))),
    ];
    let highlight = choose(given.highlight, &highlights, "highlight")?;
    let tint = optional_floats(given.tint, "tint")?.map_or(Vec4::ONE, Vec4::from);
    let parameters = finite(given.parameters, "parameters")?.into();
    for &id in ids {
        if scene.instance(id).is_ok() {
            scene.set_tint(id, tint)?;
            scene.set_parameters(id, parameters)?;
            scene.set_highlight(id, highlight)?;
        }
    }
    Ok(())
}

/// Tints or highlights one instance. A null `appearance` makes it plain again.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetInstanceAppearance(
    renderer: LavisRenderer,
    instance: LavisInstance,
    appearance: *const LavisAppearance,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        let id = handles.instances.id(instance)?;
        scene.instance(id)?;
        set_appearance(scene, &[id], appearance)
    })
}

/// Gives the number that GLSL's `instance_at` returns for an instance's pixels. It is reused once that is destroyed.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisGetInstanceIndex(
    renderer: LavisRenderer,
    instance: LavisInstance,
    index: *mut u32,
) -> LavisResult {
    with_scene(renderer, |scene, handles| {
        let id = handles.instances.id(instance)?;
        scene.instance(id)?;
        out(index, "index")?.put(id.index())
    })
}

/// Takes an instance out of the world.
///
/// Ownership: its mesh and its material stay.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub extern "C" fn lavisDestroyInstance(renderer: LavisRenderer, instance: LavisInstance) -> LavisResult {
    with_scene(renderer, |scene, handles| handles.instances.destroy(instance, |id| scene.remove_instance(id)))
}
