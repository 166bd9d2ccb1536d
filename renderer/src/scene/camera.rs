use glam::{Mat3, Mat4, Quat, Vec2, Vec3};

use super::Bounds;

/// A camera's projection. In the first two, the width follows from the picture's aspect.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// Perspective with an infinite far plane.
    Perspective {
        /// The vertical field of view, in radians.
        fov: f32,
    },
    /// Parallel rays.
    Orthographic {
        /// The height of what it sees, in world units.
        height: f32,
    },
    /// Any perspective frustum, such as a headset's. It is stretched to fill the picture.
    #[doc(alias("asymmetric", "off-axis", "lens shift"))]
    Frustum {
        /// The lower left corner of what it sees at distance 1: the tangents of OpenXR's `angleLeft` and `angleDown`.
        min: Vec2,
        /// The upper right one.
        max: Vec2,
    },
    /// Parallel rays through any rectangle. It is stretched to fill the picture.
    Parallel {
        /// The lower left corner, in world units from the camera.
        min: Vec2,
        /// The upper right one.
        max: Vec2,
    },
}

impl Projection {
    /// The sides of a right-handed projection matrix whose Y points up. Its depth range is ignored, so it may be
    /// OpenGL's, Direct3D's or reversed. `None` if it is sheared, mirrored or no projection.
    pub fn from_matrix(clip_from_view: Mat4) -> Option<Self> {
        let Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: w } = clip_from_view;
        let scale = Vec2::new(x.x, y.y);
        let sides = |center: Vec2, half: f32| ((center - half) / scale, (center + half) / scale);
        let projection = match [x.y, x.w, y.x, y.w] {
            [0.0, 0.0, 0.0, 0.0] if z.w < 0.0 && [w.x, w.y, w.w] == [0.0; 3] => {
                let (min, max) = sides(Vec2::new(z.x, z.y), -z.w);
                Self::Frustum { min, max }
            }
            [0.0, 0.0, 0.0, 0.0] if [z.x, z.y, z.w] == [0.0; 3] => {
                let (min, max) = sides(-Vec2::new(w.x, w.y), w.w);
                Self::Parallel { min, max }
            }
            _ => return None,
        };
        projection.sees_something().then_some(projection)
    }

    pub(crate) fn sees_something(self) -> bool {
        match self {
            Self::Perspective { fov } => fov > 0.0 && fov < std::f32::consts::PI,
            Self::Orthographic { height } => height > 0.0 && height.is_finite(),
            Self::Frustum { min, max } | Self::Parallel { min, max } => {
                min.cmplt(max).all() && (max - min).is_finite()
            }
        }
    }
}

/// A point of view. It looks along its own -Z, with +Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where it stands.
    pub position: Vec3,
    /// Which way it faces.
    pub rotation: Quat,
    /// Its projection.
    pub projection: Projection,
    /// The distance of the near plane. With `None` it follows what the camera sees, and is at most a centimetre.
    pub near: Option<f32>,
}

impl Default for Camera {
    fn default() -> Self {
        let projection = Projection::Perspective { fov: 45f32.to_radians() };
        Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, projection, near: None }
    }
}

impl Camera {
    /// An upright camera at `eye` that faces `target`. Straight down, the top of its picture is -Z.
    pub fn looking_at(eye: Vec3, target: Vec3) -> Self {
        let back = (eye - target).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        let rotation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
        Self { position: eye, rotation, ..Self::default() }
    }

    /// Sees all of `bounds` from the front and slightly above. `fov` is in radians.
    pub fn framing(bounds: Bounds, fov: f32, aspect: f32) -> Self {
        const MARGIN: f32 = 1.1;
        let camera = Self::looking_at(Vec3::new(0.0, 0.25, 1.0), Vec3::ZERO).with_fov(fov);
        let slope = (fov / 2.0).tan() / MARGIN;
        let half = bounds.half_size();
        let distance = Bounds { min: -half, max: half }
            .corners()
            .map(|corner| camera.rotation.inverse() * corner)
            .map(|seen| seen.z + (seen.x.abs() / aspect).max(seen.y.abs()) / slope)
            .into_iter()
            .fold(bounds.radius() * MARGIN, f32::max);
        let distance = if distance > 0.0 { distance } else { 1.0 };
        Self { position: bounds.center() - camera.forward() * distance, ..camera }
    }

    /// The same camera in perspective, with this vertical angle in radians.
    pub fn with_fov(self, fov: f32) -> Self {
        Self { projection: Projection::Perspective { fov }, ..self }
    }

    /// The direction that it looks in.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }
}
