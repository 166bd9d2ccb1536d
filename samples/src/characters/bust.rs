//! The shapes of a bust that faces +Z. Its skull is a ball of radius 1 about the origin.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use lavis::{
    glam::{Vec2, Vec3, Vec4},
    scene::{MeshData, shapes},
};

use crate::kit::{at, random, scaled};

/// The face's pictures are laid on from the front, over this much of X and Y, with their middle this high.
pub const FACE_SPAN: f32 = 2.0;
pub const FACE_MIDDLE: f32 = -0.2;

/// A parametric surface over `point(angle, down)`, for a whole turn and `down` from 0 to 1.
fn surface([columns, rows]: [u32; 2], point: impl Fn(f32, f32) -> Vec3) -> MeshData {
    const STEP: f32 = 1e-3;
    let mut mesh = MeshData::default();
    for (row, column) in (0..=rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let (angle, down) = (column as f32 / columns as f32 * TAU, row as f32 / rows as f32);
        mesh.positions.push(point(angle, down));
        let down = down.clamp(4.0 * STEP, 1.0 - 4.0 * STEP);
        let along = point(angle, down + STEP) - point(angle, down - STEP);
        let around = point(angle + STEP, down) - point(angle - STEP, down);
        mesh.normals.push(along.normalize().cross(around.normalize()).normalize_or(Vec3::Y));
        let [left, right] = [column, (column + 1) % columns].map(|column| row * columns + column);
        if row < rows {
            mesh.indices.extend([left, left + columns, right + columns, left, right + columns, right]);
        }
    }
    mesh
}

fn outward(angle: f32) -> Vec3 {
    Vec3::new(angle.sin(), 0.0, angle.cos())
}

pub fn head() -> MeshData {
    let mut head = surface([96, 64], |angle, down| {
        let (radius, height) = (down * PI).sin_cos();
        let (ball, jaw) = (outward(angle) * radius, (-height).max(0.0));
        let narrowing = 1.0 - 0.42 * jaw.powi(4);
        let point = Vec3::new(
            0.93 * ball.x * narrowing,
            height - 0.14 * jaw,
            0.9 * ball.z * narrowing + 0.45 * jaw.powi(3),
        );
        let bump = |x: f32, y: f32, size: f32| {
            (-Vec2::new(point.x.abs() - x, point.y - y).length_squared() / (size * size)).exp()
        };
        let (nose, sockets) = (0.09 * bump(0.0, -0.55, 0.08), 0.07 * bump(0.38, -0.25, 0.24));
        point + Vec3::Z * (nose - sockets) * angle.cos().max(0.0)
    });
    let uv = |point: &Vec3| Vec2::new(point.x, FACE_MIDDLE - point.y) / FACE_SPAN + 0.5;
    head.uvs[0] = head.positions.iter().map(uv).collect();
    head
}

/// A fringe and a bob. The vertices' alpha thins the ink in front, toward the crown.
pub fn hair() -> MeshData {
    let mut hair = shapes::sphere(1.0).transformed(&(at(0.0, 0.1, -0.1) * scaled(1.0, 0.98, 0.96)));
    let fringe = [
        (-0.74, 1.72, -0.1),
        (-0.4, 1.52, -0.14),
        (-0.02, 1.72, -0.08),
        (0.36, 1.5, 0.12),
        (0.72, 1.68, 0.12),
    ];
    for (index, (angle, length, curl)) in fringe.into_iter().enumerate() {
        hair.append(lock(angle, length, curl, 1.06 + 0.025 * (index % 2) as f32));
    }
    for index in 0..13 {
        let angle = 1.14 + (TAU - 2.28) * index as f32 / 12.0;
        let length = 2.75 + 0.25 * random(index);
        hair.append(lock(angle, length, 0.22 * (angle / PI - 1.0), 1.08 + 0.04 * (index % 2) as f32));
    }
    let thickness = |point: &Vec3| ((0.95 - point.y) * 1.6).max(0.6 - 5.0 * point.z).clamp(0.0, 1.0);
    hair.colors = hair.positions.iter().map(|point| Vec4::ONE.with_w(thickness(point))).collect();
    hair
}

/// It follows a ball from the crown, hangs from the ball's equator, and comes to a point.
fn lock(angle: f32, length: f32, curl: f32, radius: f32) -> MeshData {
    surface([12, 32], |around, down| {
        let (arc, out) = (down * length, outward(angle + curl * down.powi(3)));
        let ((sine, cosine), hang) = (arc.min(FRAC_PI_2).sin_cos(), (arc - FRAC_PI_2).max(0.0));
        let middle = out * (radius * sine + 0.16 * hang - 0.16 * hang.powi(3))
            + Vec3::Y * (radius * cosine - hang + 0.04);
        let girth = sine.sqrt() * (1.0 - (1.0 - ((length - arc) / 0.85).min(1.0)).powi(2));
        let section =
            Vec3::Y.cross(out) * 0.27 * around.sin() + (out * sine + Vec3::Y * cosine) * 0.07 * around.cos();
        middle + section * girth
    })
}

pub fn neck() -> MeshData {
    surface([32, 12], |angle, down| {
        outward(angle) * (0.22 + 0.16 * down.powi(4)) + Vec3::Y * (-0.7 - 0.9 * down)
    })
}

/// A point of the shoulders and chest, from the neck at 0 to below the picture at 1.
fn torso(angle: f32, down: f32) -> Vec3 {
    let (spread, drop) = ((5.0 * down).tanh(), 0.7 * down + 1.5 * down * down);
    outward(angle) * Vec3::new(0.24 + 0.92 * spread, 0.0, 0.24 + 0.42 * spread) - Vec3::Y * (1.42 + drop)
}

pub fn blouse() -> MeshData {
    surface([64, 40], torso)
}

/// A sailor's, which comes to a point in front.
pub fn collar() -> MeshData {
    surface([64, 16], |angle, down| {
        let length = 0.2 + 0.26 * (1.0 - angle.sin().abs()) * angle.cos().max(0.0);
        let lift = 0.05 * (12.0 * (1.0 - down)).tanh();
        torso(angle, down * length) + (outward(angle) + Vec3::Y) * lift
    })
}

pub fn brooch() -> MeshData {
    shapes::sphere(0.19).transformed(&(at(0.0, -1.92, 0.7) * scaled(0.9, 1.0, 0.6)))
}
