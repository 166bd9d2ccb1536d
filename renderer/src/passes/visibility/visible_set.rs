//! What a camera sees, estimated on the CPU from the scene's proxy boxes. Automatic distances follow from it.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::{
    gpu_scene::{BoundsTree, Proxy},
    passes::view::Viewpoint,
    scene::Bounds,
};

/// A thing whose radius is less than this fraction of half the picture's height covers about a pixel, and so does
/// its shadow. It decides no distance.
const NEGLIGIBLE: f32 = 1.0 / 512.0;
/// The grid of rays that finds the typical distance.
const RAYS: [u32; 2] = [8, 6];
/// A ray that starts within a group is taken to run for this many radii of its largest member.
const FREE_PATH: f32 = 4.0;

/// One view's part of the scene.
#[derive(Clone, Copy)]
pub struct VisibleSet<'t> {
    tree: &'t BoundsTree,
    point: Viewpoint,
    /// The four sides, the near plane and the clip plane.
    planes: [Vec4; 6],
    /// 0 if each thing in the frustum is negligible but together they are not, as in a distant crowd.
    threshold: f32,
    bounds: Bounds,
    subject: Bounds,
    with_specks: Bounds,
}

impl<'t> VisibleSet<'t> {
    pub fn new(tree: &'t BoundsTree, point: Viewpoint) -> Self {
        let mut planes = point.planes();
        planes[4] = point.forward().extend(-point.lens.near.min(0.0));
        let (bounds, subject, with_specks) = (Bounds::EMPTY, Bounds::EMPTY, Bounds::EMPTY);
        let set =
            Self { tree, point, planes, threshold: NEGLIGIBLE, bounds, subject, with_specks }.measured();
        let all = set.with_specks;
        let is_crowd = set.bounds.is_empty() && !all.is_empty() && set.is_significant(all, all.radius());
        if is_crowd { Self { threshold: 0.0, ..set }.measured() } else { set }
    }

    fn measured(self) -> Self {
        let mut set = self;
        for proxy in self.in_frustum() {
            set.with_specks = set.with_specks.union(proxy.bounds);
            if self.is_significant(proxy.bounds, proxy.max_radius) {
                set.bounds = set.bounds.union(proxy.bounds);
                set.subject = if proxy.has_subject { set.subject.union(proxy.bounds) } else { set.subject };
            }
        }
        set
    }

    /// The bounds of everything that is seen.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The bounds of all that is in the frustum, however small.
    pub fn bounds_with_specks(&self) -> Bounds {
        self.with_specks
    }

    /// The bounds of all but backdrops, unless nothing else is seen.
    pub fn subject(&self) -> Bounds {
        if self.subject.is_empty() { self.bounds } else { self.subject }
    }

    /// Whether a sphere is in the frustum, and large enough to matter.
    pub fn sees_sphere(&self, center: Vec3, radius: f32) -> bool {
        let bounds = Bounds { min: center - radius, max: center + radius };
        self.is_in_frustum(bounds) && self.is_significant(bounds, radius)
    }

    /// The median distance at which rays through the picture meet a box, or else the distance to the subject.
    pub fn typical_distance(&self) -> f32 {
        const COUNT: usize = (RAYS[0] * RAYS[1]) as usize;
        let (Viewpoint { eye, axes, lens, .. }, mut hits) = (self.point, [f32::INFINITY; COUNT]);
        let rays: [_; COUNT] = std::array::from_fn(|index| {
            let cell = Vec2::new((index as u32 % RAYS[0]) as f32, (index as u32 / RAYS[0]) as f32);
            let aside = axes
                * (((cell + 0.5) / Vec2::from(RAYS.map(|it| it as f32)) * 2.0 - 1.0
                    + lens.offset * Vec2::new(-1.0, 1.0))
                    * lens.half_extent)
                    .extend(0.0);
            match lens.orthographic_far {
                Some(_) => (eye + aside, self.point.forward().recip()),
                None => (eye, (self.point.forward() + aside).normalize().recip()),
            }
        });
        for proxy in self.in_frustum().filter(|it| self.is_significant(it.bounds, it.max_radius)) {
            for (hit, (origin, inverse_direction)) in hits.iter_mut().zip(rays) {
                *hit = hit.min(hit_distance(proxy, origin, inverse_direction));
            }
        }
        hits.sort_unstable_by(f32::total_cmp);
        match hits.partition_point(|hit| hit.is_finite()) {
            0 => eye.distance(self.subject().center()),
            count => hits[count / 2],
        }
    }

    /// The bounds of the casters whose shadows, cast along `direction`, may be seen on something within `receivers`.
    pub fn casters(&self, direction: Vec3, receivers: Bounds) -> Bounds {
        let casters = self.tree.proxies().filter(|proxy| {
            let Bounds { min, max } = proxy.bounds;
            // How far the box can be swept before it has left the receivers behind.
            let gaps = Vec3::select(direction.cmpgt(Vec3::ZERO), receivers.max - min, max - receivers.min);
            let sweep = direction * (gaps / direction.abs().max(Vec3::splat(1e-6))).min_element().max(0.0);
            let shadow = proxy.bounds.union(Bounds { min: min + sweep, max: max + sweep });
            proxy.has_caster
                && proxy.layers & self.point.shadow_layers != 0
                && self.is_significant(proxy.bounds, proxy.max_radius)
                && shadow.min.cmple(receivers.max).all()
                && shadow.max.cmpge(receivers.min).all()
                && self.sweeps_into_frustum(proxy.bounds, sweep)
        });
        casters.fold(Bounds::EMPTY, |all, proxy| all.union(proxy.bounds))
    }

    fn in_frustum(&self) -> impl Iterator<Item = &Proxy> {
        let is_seen = |proxy: &&Proxy| {
            proxy.is_seen && proxy.layers & self.point.layers != 0 && self.is_in_frustum(proxy.bounds)
        };
        self.tree.proxies().filter(is_seen)
    }

    fn is_in_frustum(&self, bounds: Bounds) -> bool {
        bounds.reaches(&self.planes, self.point.eye)
    }

    /// Whether a box may enter the frustum as it is moved by `sweep`.
    fn sweeps_into_frustum(&self, bounds: Bounds, sweep: Vec3) -> bool {
        let planes = self.planes.map(|plane| plane.with_w(plane.w + plane.xyz().dot(sweep).max(0.0)));
        bounds.reaches(&planes, self.point.eye)
    }

    fn is_significant(&self, bounds: Bounds, radius: f32) -> bool {
        let Viewpoint { eye, lens, .. } = self.point;
        let spread = lens.orthographic_far.map_or(eye.distance(eye.clamp(bounds.min, bounds.max)), |_| 1.0);
        radius >= self.threshold * lens.half_extent.y * spread
    }
}

/// Infinite for a miss. From inside one instance's box, as in a room, the ray meets its far side.
fn hit_distance(proxy: &Proxy, origin: Vec3, inverse_direction: Vec3) -> f32 {
    let [a, b] = [proxy.bounds.min, proxy.bounds.max].map(|side| (side - origin) * inverse_direction);
    let (entry, exit) = (a.min(b).max_element(), a.max(b).min_element());
    match (entry <= exit && exit > 0.0, proxy.is_group) {
        (false, _) => f32::INFINITY,
        (true, true) => entry.max(FREE_PATH * proxy.max_radius).min(exit),
        (true, false) if entry > 0.0 => entry,
        (true, false) => exit,
    }
}
