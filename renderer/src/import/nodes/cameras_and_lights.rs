//! Cameras and lights, before they are placed.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::Vec3;

use crate::import::file::fields::{ANY, Fields, POSITIVE};
use crate::scene::{Camera, Light, Projection};

/// The far plane and the aspect are not kept: Lavis sees to infinity, at the picture's own aspect.
pub(super) fn camera(json: &Fields) -> Camera {
    let (orthographic, perspective) = (json.child("orthographic"), json.child("perspective"));
    let (lens, projection) = if orthographic.exists() && json.text("type") != "perspective" {
        let half = orthographic.number("ymag", 1.0, ANY).abs();
        (orthographic, Projection::Orthographic { height: 2.0 * if half > 0.0 { half } else { 1.0 } })
    } else {
        let mut fov = perspective.number("yfov", FRAC_PI_4, ANY);
        if !(1e-6..PI).contains(&fov) {
            fov = if (PI..180.0).contains(&fov) { fov.to_radians() } else { FRAC_PI_4 };
            perspective
                .warn("yfov", &format!("is not an angle in radians; {:.0}° is used", fov.to_degrees()));
        }
        (perspective, Projection::Perspective { fov })
    };
    let near = Some(lens.number("znear", 0.0, POSITIVE)).filter(|&near| near > 0.0);
    Camera { projection, near, ..Camera::default() }
}

pub(super) fn light(json: &Fields) -> Option<Light> {
    let color = json.numbers("color", [1.0; 3], POSITIVE).into();
    let intensity = json.number("intensity", 1.0, POSITIVE);
    let range = Some(json.number("range", 0.0, POSITIVE)).filter(|&range| range > 0.0);
    let outer = json.child("spot").number("outerConeAngle", FRAC_PI_4, 1e-4..=FRAC_PI_2);
    let inner = json.child("spot").number("innerConeAngle", 0.0, 0.0..=outer);
    match json.text("type") {
        "directional" => Some(Light::directional(Vec3::NEG_Z, color, intensity)),
        "point" => Some(Light { range, ..Light::point(Vec3::ZERO, color, intensity) }),
        "spot" => {
            Some(Light { range, ..Light::spot(Vec3::ZERO, Vec3::NEG_Z, color, intensity, [inner, outer]) })
        }
        _ => {
            json.warn("type", "is not directional, point or spot; the light is left out");
            None
        }
    }
}
