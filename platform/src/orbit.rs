//! An orbit camera, steered with the mouse.

use lavis::{
    glam::{Quat, Vec2, Vec3},
    scene::{Camera, Projection},
};
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};

/// A drag across the window's height turns the camera by this many radians.
const TURN_PER_HEIGHT: f32 = std::f32::consts::PI;
/// One notch of the wheel keeps this fraction of the distance.
const ZOOM_PER_NOTCH: f32 = 0.87;
const PIXELS_PER_NOTCH: f32 = 50.0;
/// Just short of straight up or down, where the camera would flip.
const STEEPEST: f32 = 1.56;

/// Orbits with the left button, pans with the others or with Shift, and zooms with the wheel.
#[derive(Clone, Debug)]
#[doc(alias = "camera controller")]
pub struct Orbit {
    camera: Camera,
    /// From the camera to the point that it turns round.
    distance: f32,
    cursor: Option<Vec2>,
    held: Option<MouseButton>,
    is_shifted: bool,
}

impl Orbit {
    /// Starts at `camera`, turning round the point `distance` ahead of it.
    pub fn new(camera: Camera, distance: f32) -> Self {
        Self { camera, distance, cursor: None, held: None, is_shifted: false }
    }

    /// The camera as it now stands.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// Moves the camera, and the point that it turns round with it.
    pub fn place(&mut self, camera: Camera) {
        self.camera = camera;
    }

    /// Follows an event in a window `height` pixels high. Returns whether the camera moved.
    pub fn handle(&mut self, event: &WindowEvent, height: u32) -> bool {
        let before = self.camera;
        match *event {
            WindowEvent::MouseInput { state, button, .. } => self.held = state.is_pressed().then_some(button),
            WindowEvent::Focused(false) => self.held = None,
            WindowEvent::ModifiersChanged(modifiers) => self.is_shifted = modifiers.state().shift_key(),
            WindowEvent::CursorMoved { position, .. } => {
                let cursor = Vec2::new(position.x as f32, position.y as f32);
                let drag = (cursor - self.cursor.replace(cursor).unwrap_or(cursor)) / height.max(1) as f32;
                match self.held {
                    Some(MouseButton::Left) if !self.is_shifted => self.turn(drag * TURN_PER_HEIGHT),
                    Some(_) => self.pan(drag),
                    None => {}
                }
            }
            WindowEvent::MouseWheel { delta, .. } => self.zoom(ZOOM_PER_NOTCH.powf(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
            })),
            WindowEvent::PinchGesture { delta, .. } => self.zoom((-delta as f32).exp()),
            _ => {}
        }
        self.camera != before
    }

    fn pivot(&self) -> Vec3 {
        self.camera.position + self.camera.forward() * self.distance
    }

    fn turn(&mut self, angles: Vec2) {
        let pivot = self.pivot();
        let pitch = self.camera.forward().y.clamp(-1.0, 1.0).asin();
        let tilt = (pitch - angles.y).clamp(-STEEPEST, STEEPEST) - pitch;
        let rotation = Quat::from_rotation_y(-angles.x) * self.camera.rotation * Quat::from_rotation_x(tilt);
        self.camera.rotation = rotation.normalize();
        self.camera.position = pivot - self.camera.forward() * self.distance;
    }

    /// What lies at the pivot's distance stays under the cursor.
    fn pan(&mut self, drag: Vec2) {
        let seen_height = match self.camera.projection {
            Projection::Perspective { fov } => 2.0 * self.distance * (fov / 2.0).tan(),
            Projection::Orthographic { height } => height,
            _ => self.distance,
        };
        self.camera.position += self.camera.rotation * Vec3::new(-drag.x, drag.y, 0.0) * seen_height;
    }

    fn zoom(&mut self, factor: f32) {
        let pivot = self.pivot();
        // Any closer, and floats could not tell the camera from the pivot.
        let distance = (self.distance * factor).max(pivot.length() * 1e-5).clamp(1e-9, 1e9);
        if let Projection::Orthographic { height } = &mut self.camera.projection {
            *height = (*height * factor).clamp(1e-9, 1e9);
        } else {
            self.distance = distance;
            self.camera.position = pivot - self.camera.forward() * distance;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn orbit() -> Orbit {
        Orbit::new(Camera::looking_at(Vec3::new(1.0, 0.0, 4.0), Vec3::X).with_fov(90f32.to_radians()), 4.0)
    }

    #[test]
    fn turning_keeps_the_pivot_and_never_flips() {
        let mut orbit = orbit();
        orbit.turn(Vec2::new(std::f32::consts::FRAC_PI_2, 0.0));
        assert!(orbit.camera.position.abs_diff_eq(Vec3::new(-3.0, 0.0, 0.0), 1e-4));
        orbit.turn(Vec2::new(0.0, 9.0));
        assert!(orbit.pivot().abs_diff_eq(Vec3::X, 1e-4));
        assert!(orbit.camera.position.y > 3.99 && (orbit.camera.rotation * Vec3::Y).y > 0.0);
    }

    #[test]
    fn panning_follows_the_cursor_and_zooming_keeps_the_pivot() {
        let mut orbit = orbit();
        orbit.pan(Vec2::new(0.25, 0.0));
        orbit.zoom(0.5);
        assert!(orbit.camera.position.abs_diff_eq(Vec3::new(-1.0, 0.0, 2.0), 1e-4));
    }
}
