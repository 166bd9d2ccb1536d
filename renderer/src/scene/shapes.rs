//! Simple solids, centred on the origin with Y up, each with normals, texture coordinates and tangents.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Vec2, Vec3};

use super::MeshData;

/// The steps round a sphere or a torus.
const SIDES: u32 = 48;

/// A rectangle that faces +Y, with its picture's top toward -Z.
pub fn plane(size: Vec2) -> MeshData {
    panel(Vec3::X, Vec3::NEG_Z, 0.0, Vec3::new(size.x, 0.0, size.y))
}

/// A box with the whole picture on each face.
pub fn cuboid(size: Vec3) -> MeshData {
    let walls = [Vec3::X, Vec3::NEG_Z, Vec3::NEG_X, Vec3::Z].map(|right| (right, Vec3::Y));
    let mut data = MeshData::default();
    for (right, up) in walls.into_iter().chain([(Vec3::X, Vec3::NEG_Z), (Vec3::X, Vec3::Z)]) {
        data.append(panel(right, up, 0.5, size));
    }
    data
}

/// A ball, mapped like a globe.
pub fn sphere(radius: f32) -> MeshData {
    const RINGS: u32 = SIDES / 2;
    let ring = |ring: u32| {
        let (sine, cosine) = (ring as f32 / RINGS as f32 * PI).sin_cos();
        let normal = Vec2::new(if ring == RINGS { 0.0 } else { sine }, cosine);
        (normal * radius, normal)
    };
    lathe(&(0..=RINGS).map(ring).collect::<Vec<_>>(), SIDES)
}

/// A closed cylinder along Y, shaded as round. Clear its normals to show its `sides` flat.
pub fn cylinder(radius: f32, height: f32, sides: u32) -> MeshData {
    let mut data = lathe(&[0.5, -0.5].map(|end| (Vec2::new(radius, height * end), Vec2::X)), sides);
    data.append(cap(radius, height / 2.0, 1.0, sides));
    data.append(cap(radius, height / 2.0, -1.0, sides));
    data
}

/// A closed cone with its tip at +Y, shaded as round. Clear its normals for a pyramid.
pub fn cone(radius: f32, height: f32, sides: u32) -> MeshData {
    let normal = Vec2::new(height, radius).normalize_or(Vec2::X);
    let profile = [Vec2::new(0.0, height / 2.0), Vec2::new(radius, -height / 2.0)];
    let mut data = lathe(&profile.map(|point| (point, normal)), sides);
    data.append(cap(radius, height / 2.0, -1.0, sides));
    data
}

/// A ring round Y: `radius` reaches the middle of a tube whose own radius is `tube`.
pub fn torus(radius: f32, tube: f32) -> MeshData {
    const RINGS: u32 = SIDES / 2;
    let ring = |ring: u32| {
        let normal = Vec2::from_angle(PI - (ring % RINGS) as f32 / RINGS as f32 * TAU);
        (Vec2::X * radius + normal * tube, normal)
    };
    lathe(&(0..=RINGS).map(ring).collect::<Vec<_>>(), SIDES)
}

/// A unit square, `out` along its normal from the origin, then scaled by `size`.
fn panel(right: Vec3, up: Vec3, out: f32, size: Vec3) -> MeshData {
    let normal = right.cross(up);
    let uvs = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];
    let positions = uvs.map(|uv| (right * (uv.x - 0.5) + up * (0.5 - uv.y) + normal * out) * size);
    let mut data = MeshData::new(positions.to_vec(), vec![0, 1, 2, 0, 2, 3]);
    (data.normals, data.tangents, data.uvs[0]) = (vec![normal; 4], vec![right.extend(1.0); 4], uvs.to_vec());
    data
}

/// A disc at `distance` along +Y or -Y, as `facing` says, with the picture laid flat on it.
fn cap(radius: f32, distance: f32, facing: f32, sides: u32) -> MeshData {
    let mut data = lathe(&[0.0, 1.0].map(|out| (Vec2::new(out, 0.0), Vec2::Y)), sides);
    data.uvs[0] = data.positions.iter().map(|point| Vec2::new(point.x, point.z) / 2.0 + 0.5).collect();
    data.tangents.fill(Vec3::X.extend(1.0));
    data.positions.iter_mut().for_each(|point| *point = *point * radius + Vec3::Y * distance);
    data.transformed(&Affine3A::from_scale(Vec3::new(facing, facing, 1.0)))
}

/// Spins points with their normals, each given as (outward, up) and from the top down, round Y.
fn lathe(profile: &[(Vec2, Vec2)], sides: u32) -> MeshData {
    let sides = sides.max(3);
    let mut data = MeshData::default();
    for (row, (point, normal)) in profile.iter().enumerate() {
        for side in 0..=sides {
            // The seam is at the back.
            let (sine, cosine) = ((side % sides) as f32 / sides as f32 * TAU).sin_cos();
            let outward = Vec3::new(-sine, 0.0, -cosine);
            data.positions.push(outward * point.x + Vec3::Y * point.y);
            data.normals.push(outward * normal.x + Vec3::Y * normal.y);
            data.tangents.push(Vec3::Y.cross(outward).extend(1.0));
            data.uvs[0].push(Vec2::new(side as f32 / sides as f32, row as f32 / (profile.len() - 1) as f32));
        }
    }
    for (row, ends) in (0..).zip(profile.windows(2)) {
        for top in (0..sides).map(|side| row * (sides + 1) + side) {
            let bottom = top + sides + 1;
            // Triangles along the axis would have no area.
            if ends[1].0.x != 0.0 {
                data.indices.extend([top, bottom, bottom + 1]);
            }
            if ends[0].0.x != 0.0 {
                data.indices.extend([top, bottom + 1, top + 1]);
            }
        }
    }
    data
}
