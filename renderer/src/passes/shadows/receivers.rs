//! Finds the casters whose shadows a camera can see: those in its frustum swept toward the light, whose shadows are
//! not hidden behind its depth.

use glam::{Vec2, Vec3, Vec4};
use lavis_shaders::HiZTest;

use super::{
    cascades::{Cascades, UNBLENDED_FRACTION},
    caster_culling::CasterCulling,
};
use crate::{
    passes::{view::Viewpoint, visibility::hi_z::HiZ},
    scene::Bounds,
};

/// Filters read this many texels round a point, and a receiver is moved along its normal by a few.
const MARGIN_TEXELS: f32 = 40.0;
/// Room for jitter, in a picture of any size.
const MARGIN_PIXELS: f32 = 2.0;

/// The only camera that reads a sun's maps.
#[derive(Clone, Copy)]
pub struct OnlyReader {
    /// Without jitter.
    pub camera: Viewpoint,
    /// `None` if something behind that depth, or in the open air, is lit.
    pub depth: Option<CameraDepth>,
}

/// A camera's depth, which hides the shadows behind it.
#[derive(Clone, Copy)]
pub struct CameraDepth {
    pub hi_z: HiZ,
    /// Of all that is in the camera's frustum.
    pub bounds: Bounds,
}

/// What the only camera that reads a sun's maps can see.
#[derive(Clone, Copy)]
pub struct Receivers {
    pub reader: OnlyReader,
    pub cascades: Cascades,
    /// How far from a receiver the filter reads, in texels.
    pub filter_reach: f32,
    /// A particle is lit at its middle, which may lie outside the frustum.
    pub has_particles: bool,
}

impl Receivers {
    /// For the cascade of that index.
    pub fn culling(&self, index: usize, map: &Viewpoint) -> CasterCulling {
        let margin = self.filter_reach * 2.0 * map.lens.half_extent.x / map.size[0] as f32;
        let finer =
            index.checked_sub(1).and_then(|finer| self.cascades.list[finer]).filter(|it| it.fade == 1.0);
        let test = |CameraDepth { hi_z, bounds }| {
            let test = HiZTest {
                receivers_low: bounds.min - map.eye - margin,
                receivers_high: bounds.max - map.eye + margin,
                margin,
                finer_center: finer.map_or(Vec3::ZERO, |it| map.axes.transpose() * (it.center - map.eye)),
                finer_half_side: finer.map_or(0.0, |it| it.half_side * UNBLENDED_FRACTION),
                ..hi_z.test_from(map.eye)
            };
            (hi_z, test)
        };
        CasterCulling {
            planes: swept_frustum(&self.reader.camera, map),
            scissors: !self.has_particles,
            hi_z: self.reader.depth.map(test),
        }
    }
}

/// Planes that keep those casters on their positive side, relative to the eye of the light's `map`.
fn swept_frustum(camera: &Viewpoint, map: &Viewpoint) -> [Vec4; 6] {
    let (lens, mut planes) = (camera.lens, [Vec4::W; 6]);
    let reach =
        1.0 + lens.shift.abs() + 2.0 * MARGIN_PIXELS / Vec2::from(camera.size.map(|side| side as f32));
    let corner = |x: f32, y: f32| {
        (camera.axes * (Vec2::new(x, y) * reach * lens.half_extent).extend(-1.0)).normalize()
    };
    let edges = [corner(-1.0, -1.0), corner(1.0, -1.0), corner(1.0, 1.0), corner(-1.0, 1.0), -map.forward()];
    // The faces of the convex cone that these five rays span.
    let pairs = (0..edges.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let normals = pairs
        .filter_map(|(a, b)| edges[a].cross(edges[b]).try_normalize())
        .flat_map(|normal| [normal, -normal]);
    let faces = normals.filter(|normal| edges.iter().all(|edge| edge.dot(*normal) >= -1e-6));
    let margin = MARGIN_TEXELS * 2.0 * map.lens.half_extent.x / map.size[0] as f32;
    let plane = |normal: Vec3| normal.extend(normal.dot(map.eye - camera.eye) + margin);
    planes.iter_mut().zip(faces).for_each(|(place, normal)| *place = plane(normal));
    planes
}

/// All that can change one camera's picture, by being seen or by casting a shadow that is.
pub struct CullingVolume {
    eye: Vec3,
    seen: [Vec4; 6],
    /// `None` if no caster matters.
    shadowing: Option<[Vec4; 6]>,
}

impl CullingVolume {
    pub fn new(camera: &Viewpoint, cascades: Option<&Cascades>, lamps_cast: bool) -> Self {
        let maps = cascades.into_iter().flat_map(|it| it.list.iter().flatten()).map(|it| it.view.point);
        let coarsest = maps.max_by(|a, b| a.lens.half_extent.x.total_cmp(&b.lens.half_extent.x));
        let of_sun = coarsest.map(|map| swept_frustum(camera, &Viewpoint { eye: camera.eye, ..map }));
        let mut widened = *camera;
        widened.lens.half_extent *=
            1.0 + 2.0 * MARGIN_PIXELS / Vec2::from(camera.size.map(|side| side as f32));
        Self {
            eye: camera.eye,
            seen: widened.planes(),
            shadowing: if lamps_cast { Some([Vec4::W; 6]) } else { of_sun },
        }
    }

    pub fn needs(&self, bounds: Bounds, casts_shadows: bool) -> bool {
        let is_within = |planes: &[Vec4; 6]| bounds.reaches(planes, self.eye);
        is_within(&self.seen) || (casts_shadows && self.shadowing.as_ref().is_some_and(is_within))
    }
}
