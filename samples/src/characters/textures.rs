//! The bust's textures.

use lavis::{
    glam::{Vec2, Vec3},
    scene::Texture,
};

use super::bust::{FACE_MIDDLE, FACE_SPAN};
use crate::kit::rgb;

const SIDE: u32 = 384;

/// A picture of `color(point)` for the points of the face, from the front.
fn over_face(name: &str, color: impl Fn(Vec2) -> Vec3) -> Texture {
    Texture::from_fn(name, [SIDE; 2], |x, y| {
        let from_middle = ((Vec2::new(x as f32, y as f32) + 0.5) / SIDE as f32 - 0.5) * FACE_SPAN;
        texel(color(Vec2::new(from_middle.x, FACE_MIDDLE - from_middle.y)))
    })
}

fn texel(color: Vec3) -> [u8; 4] {
    (color.extend(1.0) * 255.0).round().as_u8vec4().into()
}

/// The coverage of a texel that lies this far inside a shape.
fn inside(depth: f32) -> f32 {
    (depth * SIDE as f32 / FACE_SPAN + 0.5).clamp(0.0, 1.0)
}

fn ellipse(point: Vec2, center: [f32; 2], radii: [f32; 2]) -> f32 {
    inside((1.0 - ((point - Vec2::from(center)) / Vec2::from(radii)).length()) * radii[0].min(radii[1]))
}

/// A brush stroke along a parabola, pointed at both ends.
fn stroke(point: Vec2, center: [f32; 2], half_length: f32, sag: f32, half_width: f32) -> f32 {
    let along = (point.x - center[0]) / half_length;
    inside(half_width * (1.0 - along * along) - (point.y - center[1] + sag * along * along).abs())
}

pub fn face(eyes: u32) -> Texture {
    let (iris, lash) = (rgb(eyes), rgb(0x4a2434));
    over_face("face", |point| {
        let half = Vec2::new(point.x.abs(), point.y);
        let under_lid = inside(-0.13 - 0.1 * ((half.x - 0.4) / 0.25).powi(2) - half.y);
        let in_eye = ellipse(half, [0.39, -0.29], [0.2, 0.2]) * under_lid;
        let glow = ((-0.2 - point.y) * 4.0).clamp(0.0, 1.0);
        let blush = 1.0 - ((half - Vec2::new(0.5, -0.58)) / Vec2::new(0.2, 0.1)).length_squared();
        let eye_x = 0.37f32.copysign(point.x);
        let layers = [
            (rgb(0xffa0a8), 0.6 * blush.max(0.0).powi(2)),
            (Vec3::ONE, in_eye),
            (iris * 0.4, ellipse(half, [0.37, -0.29], [0.135, 0.19]) * in_eye),
            (
                (iris * 0.5).lerp(iris * 0.8 + 0.35, glow),
                ellipse(half, [0.37, -0.29], [0.118, 0.172]) * in_eye,
            ),
            (iris * 0.3, ellipse(half, [0.37, -0.27], [0.055, 0.09])),
            (Vec3::ONE, ellipse(point, [eye_x + 0.06, -0.22], [0.042, 0.046])),
            (Vec3::ONE, ellipse(point, [eye_x - 0.055, -0.38], [0.02, 0.02])),
            (lash, stroke(half, [0.4, -0.125], 0.25, 0.11, 0.036)),
            (lash, 0.6 * stroke(half, [0.41, -0.487], 0.1, -0.02, 0.008)),
            (lash, 0.7 * stroke(half, [0.4, 0.07], 0.2, 0.04, 0.012)),
            (rgb(0xd08878), ellipse(point, [0.0, -0.57], [0.012, 0.016])),
            (rgb(0xa04850), stroke(point, [0.0, -0.79], 0.12, -0.04, 0.012)),
        ];
        layers.into_iter().fold(rgb(0xffe9d8), |below, (color, coverage)| below.lerp(color, coverage))
    })
}

/// For light from +X. The terminator is one curve round the cheek, and the nose's shadow a small wedge.
pub fn face_shadow() -> Texture {
    over_face("face shadow", |point| {
        let cheek = 0.5 + 0.5 * point.x - 0.3 * (point.y + 0.5).powi(2) * (1.0 - point.x.abs());
        let height = if point.y > -0.57 { (point.y + 0.57) / 0.2 } else { (-0.57 - point.y) / 0.07 };
        let wedge = (height - point.x / 0.1).max(1.0 + point.x / 0.04);
        Vec3::splat(cheek.min(0.04 + 0.3 * wedge.powi(4)).clamp(0.01, 0.99))
    })
}

/// A matcap: a window's glint, and the glow where light leaves a gem on its far side.
pub fn jewel() -> Texture {
    over_face("jewel", |point| {
        let point = point - Vec2::Y * FACE_MIDDLE;
        let glow =
            ellipse(point, [0.0, 0.0], [0.85, 0.85]) * (1.0 - ellipse(point, [0.15, 0.3], [0.85, 0.85]));
        (rgb(0xff7060) * glow).lerp(Vec3::ONE, ellipse(point, [0.35, 0.42], [0.24, 0.2]))
    })
}
