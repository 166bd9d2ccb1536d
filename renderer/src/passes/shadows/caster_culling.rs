//! What limits one shadow map to the casters, and the texels, that a camera needs.

use glam::{UVec2, Vec2, Vec4};
use lavis_shaders::HiZTest;
use smallvec::SmallVec;

use crate::passes::{view::Viewpoint, visibility::hi_z::HiZ};

#[derive(Clone, Copy)]
pub struct CasterCulling {
    /// The camera's frustum, swept toward the light.
    pub planes: [Vec4; 6],
    /// Whether the map is drawn only within those.
    pub scissors: bool,
    pub hi_z: Option<(HiZ, HiZTest)>,
}

/// The corners of the part of a parallel light's `map` that a swept frustum covers.
pub fn texels_within(planes: &[Vec4; 6], map: &Viewpoint) -> [UVec2; 2] {
    let (half, size) = (map.lens.half_extent, UVec2::from(map.size).as_vec2());
    let square = [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0)];
    let mut polygon: SmallVec<[Vec2; 12]> = square.into_iter().collect();
    // Only the faces that run along the light bound what the map shows. Sutherland and Hodgman, 1974.
    for plane in planes.iter().filter(|plane| plane.truncate().dot(map.forward()).abs() < 1e-5) {
        let normal = (map.axes.transpose() * plane.truncate()).truncate() * half;
        let corners = std::mem::take(&mut polygon);
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [near, far] = [from, to].map(|corner| normal.dot(corner) + plane.w);
            polygon.extend((near >= 0.0).then_some(from));
            polygon.extend(((near >= 0.0) != (far >= 0.0)).then(|| from.lerp(to, near / (near - far))));
        }
    }
    let texels = polygon.into_iter().map(|corner| (corner * Vec2::new(0.5, -0.5) + 0.5) * size);
    let (low, high) = texels.fold((size, Vec2::ZERO), |(low, high), texel| (low.min(texel), high.max(texel)));
    [low.min(high).floor().as_uvec2(), high.ceil().min(size).as_uvec2()]
}
