//! Cameras.

use std::mem::MaybeUninit;

use lavis::{
    glam::{Affine3A, Mat4, Vec2},
    scene::{Camera, Projection},
};

use crate::{arguments::*, handles::*, result::*, scene::with_scene};

/// A camera's projection. There is no far plane.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum LavisProjection {
    /// It takes `verticalFov`. The width follows from the picture's aspect.
    Perspective = 0,
    /// It takes `height`. The width follows from the picture's aspect.
    Orthographic = 1,
    /// Any perspective frustum, such as a headset's. `sides` are at distance 1, and are stretched to fill the picture.
    Frustum = 2,
    /// Parallel rays through the rectangle `sides`, which is stretched to fill the picture.
    Parallel = 3,
}

/// A point of view. It looks along its own -Z, with +Y up.
#[repr(C)]
pub struct LavisCamera {
    /// The size of this struct.
    pub struct_size: u32,
    /// Where it stands.
    pub position: [f32; 3],
    /// A quaternion.
    pub rotation: [f32; 4],
    /// Which of the next three members counts.
    pub projection: MaybeUninit<LavisProjection>,
    /// In radians. 0 is 45 degrees.
    pub vertical_fov: f32,
    /// In world units.
    pub height: f32,
    /// Left, bottom, right and top.
    pub sides: [f32; 4],
    /// With 0 it follows what the camera sees.
    pub near_plane: f32,
}
growable!(LavisCamera..near_plane);

impl LavisCamera {
    fn fov(&self) -> f32 {
        if self.vertical_fov == 0.0 { 45f32.to_radians() } else { self.vertical_fov }
    }

    pub(crate) unsafe fn to_camera(&self) -> Result<Camera> {
        let (min, max) = (Vec2::from_slice(&self.sides), Vec2::from_slice(&self.sides[2..]));
        let projections = [
            (LavisProjection::Perspective, Projection::Perspective { fov: self.fov() }),
            (LavisProjection::Orthographic, Projection::Orthographic { height: self.height }),
            (LavisProjection::Frustum, Projection::Frustum { min, max }),
            (LavisProjection::Parallel, Projection::Parallel { min, max }),
        ];
        require(self.near_plane >= 0.0, "`nearPlane` is negative")?;
        let mut camera = Camera::default();
        camera.position = finite(self.position, "position")?.into();
        camera.rotation = rotation(self.rotation, "rotation")?;
        camera.projection = choose(self.projection, &projections, "projection")?;
        camera.near = Some(self.near_plane).filter(|near| *near > 0.0);
        Ok(camera)
    }

    fn placed_as(self, other: Camera) -> Self {
        Self { position: other.position.into(), rotation: other.rotation.into(), ..self }
    }
}

/// Stands a camera upright at `eye`, facing `target`. Its projection stays.
///
/// Ownership: it keeps no pointer.
/// Threads: any.
/// cbindgen:ptrs-as-arrays=[[eye;3],[target;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisLookAt(
    eye: *const f32,
    target: *const f32,
    camera: *mut LavisCamera,
) -> LavisResult {
    guard(|| {
        let placed = Camera::looking_at(floats(eye, "eye")?.into(), floats(target, "target")?.into());
        out_struct(camera, "camera")?.put(read(camera, "camera")?.placed_as(placed))
    })
}

/// Sets a camera from the engine's matrices. The projection is right-handed with Y up, so without the flip that
/// Vulkan's clip space needs. Its depth range is ignored, and `nearPlane` stays.
///
/// Ownership: it keeps no pointer.
/// Threads: any.
/// cbindgen:ptrs-as-arrays=[[viewFromWorld;16],[clipFromView;16]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisSetCameraMatrices(
    view_from_world: *const f32,
    clip_from_view: *const f32,
    camera: *mut LavisCamera,
) -> LavisResult {
    guard(|| {
        let world_from_view: Affine3A = transform(view_from_world, "viewFromWorld")?.inverse();
        let is_rigid = world_from_view.is_finite() && world_from_view.matrix3.determinant() > 0.0;
        require(is_rigid, "`viewFromWorld` is singular or mirrored")?;
        let (_, rotation, position) = world_from_view.to_scale_rotation_translation();
        let clip_from_view = Mat4::from_cols_array(&floats(clip_from_view, "clipFromView")?);
        let (projection, min, max) = match Projection::from_matrix(clip_from_view) {
            Some(Projection::Frustum { min, max }) => (LavisProjection::Frustum, min, max),
            Some(Projection::Parallel { min, max }) => (LavisProjection::Parallel, min, max),
            _ => return Err(invalid("`clipFromView` is sheared, flipped, left-handed or no projection")),
        };
        out_struct(camera, "camera")?.put(LavisCamera {
            position: position.into(),
            rotation: rotation.into(),
            projection: MaybeUninit::new(projection),
            sides: [min.x, min.y, max.x, max.y],
            ..read(camera, "camera")?
        })
    })
}

/// Places a perspective camera so that it sees the whole scene from the front. `aspect` is width over height.
///
/// Ownership: it keeps no pointer.
/// Threads: one at a time for each renderer, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisFitCamera(
    renderer: LavisRenderer,
    aspect: f32,
    camera: *mut LavisCamera,
) -> LavisResult {
    with_scene(renderer, |scene, _| {
        let old = read(camera, "camera")?;
        require(aspect > 0.0 && aspect.is_finite(), "`aspect` must be above 0")?;
        let is_perspective = raw_enum(old.projection) == LavisProjection::Perspective as i32;
        let has_fov = old.fov() > 0.0 && old.fov() < std::f32::consts::PI;
        require(
            is_perspective && has_fov,
            "the camera must be in perspective, with a `verticalFov` below pi",
        )?;
        let placed = Camera::framing(scene.bounds(), old.fov(), aspect);
        out_struct(camera, "camera")?.put(old.placed_as(placed))
    })
}
