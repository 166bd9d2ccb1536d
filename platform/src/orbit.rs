//! A camera that orbits with the mouse, and flies with the keys.

use lavis::{
    glam::{Quat, Vec2, Vec3},
    scene::{Camera, Projection},
};
use winit::{
    event::{MouseButton, MouseScrollDelta, WindowEvent},
    keyboard::{KeyCode, PhysicalKey},
};

/// A drag across the window's height turns the camera by this many radians.
const TURN_PER_HEIGHT: f32 = std::f32::consts::PI;
/// One notch of the wheel keeps this fraction of the distance.
const ZOOM_PER_NOTCH: f32 = 0.87;
const PIXELS_PER_NOTCH: f32 = 50.0;
/// Just short of straight up or down, where the camera would flip.
const MAX_PITCH: f32 = 1.56;
/// Physical keys, and the direction of each: in the camera's axes, but up is the world's.
const FLY_KEYS: [(KeyCode, Vec3); 6] = [
    (KeyCode::KeyW, Vec3::NEG_Z),
    (KeyCode::KeyA, Vec3::NEG_X),
    (KeyCode::KeyS, Vec3::Z),
    (KeyCode::KeyD, Vec3::X),
    (KeyCode::KeyQ, Vec3::NEG_Y),
    (KeyCode::KeyE, Vec3::Y),
];
const SHIFT_SPEED: f32 = 4.0;
/// Within this many seconds' flight of the pivot, the wheel pushes the pivot ahead, so that zooming never stalls.
const PUSH_WITHIN_SECONDS: f32 = 0.25;
/// The wheel then steps as far as it would at this many seconds' flight from the pivot.
const PUSH_STEP_SECONDS: f32 = 1.0;

/// Orbits with the left button, pans with the others or with Shift, and zooms with the wheel.
///
/// Given a [speed](Self::set_speed), it also flies with W, A, S and D, sinks and rises with Q and E, and goes faster
/// with Shift. Once it has flown, the left button looks round in place, until a [pivot](Self::set_pivot) is set.
#[derive(Clone, Debug)]
#[doc(alias = "camera controller")]
pub struct Orbit {
    camera: Camera,
    /// From the camera to the point that it turns round.
    distance: f32,
    cursor: Option<Vec2>,
    held: Option<MouseButton>,
    is_shifted: bool,
    /// Whether Control or the like is held, so that a key is a command.
    is_commanding: bool,
    speed: Option<f32>,
    /// For each of `FLY_KEYS`: whether it is held, and whether it has been since the last step.
    keys: [[bool; 2]; 6],
    is_flying: bool,
}

impl Orbit {
    /// Starts at `camera`, turning round the point `distance` ahead of it.
    pub fn new(camera: Camera, distance: f32) -> Self {
        Self {
            camera,
            distance,
            cursor: None,
            held: None,
            is_shifted: false,
            is_commanding: false,
            speed: None,
            keys: Default::default(),
            is_flying: false,
        }
    }

    /// The camera as it now stands.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// Moves the camera, and the point that it turns round with it.
    pub fn place(&mut self, camera: Camera) {
        self.camera = camera;
    }

    /// Lets it fly at this many units a second, which the wheel changes while a key is held. The wheel then also
    /// pushes the pivot ahead, and never stalls at it.
    #[doc(alias("fly", "WASD"))]
    pub fn set_speed(&mut self, speed: f32) {
        self.speed = Some(speed).filter(|speed| speed.is_normal() && *speed > 0.0);
    }

    /// From the camera to the point that it turns round.
    pub fn distance(&self) -> f32 {
        self.distance
    }

    /// Faces a point, and turns round it from now on.
    pub fn set_pivot(&mut self, pivot: Vec3) {
        let distance = self.camera.position.distance(pivot);
        if distance.is_normal() {
            self.camera.rotation = Camera::looking_at(self.camera.position, pivot).rotation;
            (self.distance, self.is_flying) = (distance, false);
        }
    }

    /// Flies on for a frame of this many seconds. Returns whether the camera moved.
    pub fn advance(&mut self, seconds: f32) -> bool {
        let pressed = FLY_KEYS.iter().zip(&mut self.keys).filter_map(|((_, way), [is_held, was_held])| {
            std::mem::replace(was_held, *is_held).then_some(*way)
        });
        let way: Vec3 = pressed.sum();
        let Some(speed) = self.speed.filter(|_| way != Vec3::ZERO) else { return false };
        let direction = (self.camera.rotation * way.with_y(0.0) + Vec3::Y * way.y).normalize_or_zero();
        self.camera.position += direction * speed * seconds * if self.is_shifted { SHIFT_SPEED } else { 1.0 };
        self.is_flying = true;
        true
    }

    /// Follows an event in a window `height` pixels high. Returns whether the camera moved.
    pub fn handle(&mut self, event: &WindowEvent, height: u32) -> bool {
        let before = self.camera;
        match *event {
            WindowEvent::MouseInput { state, button, .. } => self.held = state.is_pressed().then_some(button),
            WindowEvent::Focused(false) => (self.held, self.keys) = Default::default(),
            WindowEvent::ModifiersChanged(modifiers) => {
                let state = modifiers.state();
                (self.is_shifted, self.is_commanding) =
                    (state.shift_key(), state.control_key() || state.super_key() || state.alt_key());
            }
            WindowEvent::KeyboardInput { ref event, .. } => {
                if let Some(index) =
                    FLY_KEYS.iter().position(|(code, _)| event.physical_key == PhysicalKey::Code(*code))
                {
                    let is_held = event.state.is_pressed() && !self.is_commanding;
                    self.keys[index] = [is_held, is_held || self.keys[index][1]];
                }
            }
            WindowEvent::CursorMoved { position, .. } => {
                let cursor = Vec2::new(position.x as f32, position.y as f32);
                let drag = (cursor - self.cursor.replace(cursor).unwrap_or(cursor)) / height.max(1) as f32;
                match self.held {
                    Some(MouseButton::Left) if !self.is_shifted || self.is_flying => {
                        self.turn(drag * TURN_PER_HEIGHT)
                    }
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
        let tilt = (pitch - angles.y).clamp(-MAX_PITCH, MAX_PITCH) - pitch;
        let rotation = Quat::from_rotation_y(-angles.x) * self.camera.rotation * Quat::from_rotation_x(tilt);
        self.camera.rotation = rotation.normalize();
        if !self.is_flying {
            self.camera.position = pivot - self.camera.forward() * self.distance;
        }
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
        if let Some(speed) = self.speed.as_mut().filter(|_| self.keys.iter().any(|[is_held, _]| *is_held)) {
            *speed = (*speed / factor).clamp(1e-9, 1e9);
            return;
        }
        let pivot = self.pivot();
        // Any closer, and floats could not tell the camera from the pivot.
        let distance = (self.distance * factor).max(pivot.length() * 1e-5).clamp(1e-9, 1e9);
        if let Projection::Orthographic { height } = &mut self.camera.projection {
            *height = (*height * factor).clamp(1e-9, 1e9);
        } else if let Some(speed) =
            self.speed.filter(|speed| factor < 1.0 && distance < PUSH_WITHIN_SECONDS * speed)
        {
            self.camera.position += self.camera.forward() * (PUSH_STEP_SECONDS * speed * (1.0 - factor));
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
    fn the_wheel_goes_through_the_pivot_and_a_flier_turns_in_place() {
        let mut orbit = orbit();
        orbit.set_speed(2.0);
        (0..40).for_each(|_| orbit.zoom(ZOOM_PER_NOTCH));
        assert!(orbit.camera.position.z < -4.0, "{}", orbit.camera.position);
        let start = orbit.camera.position;
        orbit.keys[3] = [false, true];
        assert!(orbit.advance(0.5) && !orbit.advance(0.5));
        orbit.turn(Vec2::X);
        assert!(orbit.camera.position.abs_diff_eq(start + Vec3::X, 1e-4));
        orbit.set_pivot(Vec3::Y);
        orbit.turn(Vec2::ONE);
        assert!(orbit.pivot().abs_diff_eq(Vec3::Y, 1e-3));
    }

    #[test]
    fn panning_follows_the_cursor_and_zooming_keeps_the_pivot() {
        let mut orbit = orbit();
        orbit.pan(Vec2::new(0.25, 0.0));
        orbit.zoom(0.5);
        assert!(orbit.camera.position.abs_diff_eq(Vec3::new(-1.0, 0.0, 2.0), 1e-4));
    }
}
