//! Automatic distances: the near plane, the cascades, and the lengths of fog, water, occlusion and outlines.
//!
//! They follow from what the camera sees, never from the scene's bounds, and are held from frame to frame.

use glam::Vec3;

use crate::{
    gpu_scene::{BoundsTree, GpuScene},
    passes::{
        reflections::planes::Plane,
        shadows::{
            cascade_fit::{CascadeFit, Continuity, Demand},
            cascades::{Cascades, round_up},
        },
        view::Viewpoint,
        visibility::visible_set::VisibleSet,
        volumetrics::fog::FogDefaults,
    },
    scene::{Bounds, Camera, Light},
    settings::Shadows,
};

/// The near plane, as a fraction of the size of what is seen. Reversed depth loses no precision to a close one.
const NEAR_FRACTION: f32 = 1e-4;
/// In a world of metres, nothing that is held or stood beside is nearer than this.
const MAX_NEAR: f32 = 0.01;
/// The scale is the radius of what is seen. On a wide ground it is capped at twice the typical distance, or this.
const MIN_SCALE_CAP: f32 = 16.0;
/// The scale is measured again if something this many times larger than all before comes into sight.
const REMEASURE_RATIO: f32 = 8.0;
/// A length that must follow its target changes by this factor in a frame.
const EASING: f32 = 1.03;
/// The map of a directional light other than the sun covers at most this many scales.
const LAMP_MAP_SCALES: f32 = 4.0;
/// How far from the eye the endless water and mirror show shadows: in scales.
const ENDLESS_SCALES: f32 = 1000.0;

/// The lengths that a view has measured from what its camera sees, and holds from frame to frame. Unset distances in
/// the settings follow from them.
///
/// A view measures them in its first frame and after a cut. To keep one look across cuts, or to share it between
/// views, hand [`Drawn::scale`](crate::Drawn::scale) to [`View::scale`](crate::View::scale).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewScale {
    /// What was seen when it was measured. It is empty until there is something to see.
    subject: Bounds,
    /// Whether the scene was still being uploaded then.
    is_provisional: bool,
    near: f32,
    radius: f32,
    /// What `radius` is easing toward.
    target_radius: f32,
    /// As `radius` was first measured, for what must not ease: waves would slide, and cached maps be drawn again.
    first_radius: f32,
    floor: f32,
    beam_distance: Option<f32>,
    lamp_map_radius: f32,
    cascades: CascadeFit,
}

/// One frame's distances.
pub struct Distances<'t> {
    tree: &'t BoundsTree,
    seen: VisibleSet<'t>,
    /// The camera's, without jitter.
    pub point: Viewpoint,
    pub scale: ViewScale,
    continuity: Continuity,
}

impl ViewScale {
    fn measure(seen: &VisibleSet, is_provisional: bool) -> Self {
        let subject = Some(seen.subject()).filter(|subject| subject.radius() > 0.0);
        let (size, span) =
            subject.map_or((1.0, 1.0), |subject| (subject.radius(), 2.0 * seen.typical_distance()));
        let radius = size.min(span.max(MIN_SCALE_CAP));
        Self {
            subject: subject.unwrap_or(Bounds::EMPTY),
            is_provisional: is_provisional || subject.is_none(),
            // Shaders take a depth of a billionth for infinity, so in a vast scene the near plane must move out too.
            near: (size.min(span) * NEAR_FRACTION).min(MAX_NEAR.max(span * 1e-7)).max(1e-20),
            radius,
            target_radius: radius,
            first_radius: radius,
            floor: subject.map_or(0.0, |subject| subject.min.y),
            beam_distance: None,
            lamp_map_radius: 0.0,
            cascades: CascadeFit::default(),
        }
    }
}

impl<'t> Distances<'t> {
    /// `held` is the last frame's scale, or the one that the host has given.
    pub fn new(
        scene: &'t GpuScene,
        is_uploading: bool,
        camera: &Camera,
        size: [u32; 2],
        layers: [u32; 2],
        held: Option<ViewScale>,
    ) -> Self {
        let seen = VisibleSet::new(&scene.bounds, Viewpoint::of_camera(camera, size, layers, 1.0, 1.0));
        let mut scale = held
            .filter(|held| !held.is_provisional)
            .unwrap_or_else(|| ViewScale::measure(&seen, is_uploading));
        let radius = seen.subject().radius();
        if radius > REMEASURE_RATIO * scale.subject.radius() {
            let ViewScale { subject, radius, .. } = ViewScale::measure(&seen, false);
            (scale.subject, scale.target_radius) = (subject, radius);
        }

        let near = if radius > 0.0 { scale.near.min(radius * NEAR_FRACTION) } else { scale.near };
        // Parallel rays end past all that they meet, with room to spare for what a mirror shows.
        let all = Some(seen.bounds_with_specks()).filter(|all| !all.is_empty());
        let depth =
            4.0 * all.map_or(0.0, |all| camera.position.distance(all.center()) + all.radius()) + scale.radius;
        let point = Viewpoint::of_camera(camera, size, layers, near, depth);
        Self { tree: &scene.bounds, seen, point, scale, continuity: Continuity::Jump }
    }

    /// Lets the held lengths follow the camera, unless nothing has moved. `previous` is `None` after a cut.
    pub fn follow(&mut self, previous: Option<Viewpoint>, is_at_rest: bool) {
        // A turn of 30 degrees, or a stride as long as the scale, in one frame.
        let is_near = |last: &Viewpoint| {
            last.forward().dot(self.point.forward()) > 0.866
                && last.eye.distance(self.point.eye) < self.scale.radius
        };
        self.continuity = match (previous.filter(is_near), is_at_rest) {
            (None, _) => Continuity::Jump,
            (_, true) => Continuity::AtRest,
            (_, false) => Continuity::Moving,
        };
        self.scale.radius = self.eased(self.scale.radius, self.scale.target_radius);
    }

    /// The view's scale, in world units.
    pub fn radius(&self) -> f32 {
        self.scale.radius
    }

    pub fn first_radius(&self) -> f32 {
        self.scale.first_radius
    }

    /// What was seen when the scale was measured.
    pub fn held_subject(&self) -> Bounds {
        self.scale.subject
    }

    pub fn seen(&self) -> &VisibleSet<'t> {
        &self.seen
    }

    pub fn has_casters(&self) -> bool {
        self.tree.proxies().any(|proxy| proxy.has_caster && proxy.bounds.radius() > 0.0)
    }

    /// Fog and particles receive shadows too, wherever they are: `has_volumetrics` says whether there are any.
    pub fn cascades(
        &mut self,
        settings: &Shadows,
        direction: Vec3,
        planes: &[Plane],
        has_volumetrics: bool,
    ) -> Cascades {
        let (eye, subject) = (self.point.eye, self.seen.subject());
        let demand = Demand {
            casters: self.casters(direction, planes, has_volumetrics),
            nearest: if subject.is_empty() { 0.0 } else { eye.distance(eye.clamp(subject.min, subject.max)) },
            typical: if settings.distance.is_some() || subject.is_empty() {
                self.scale.radius
            } else {
                self.seen.typical_distance()
            },
        };
        self.scale.cascades.advance(settings, &self.point, direction, demand, self.continuity)
    }

    /// The sphere that the one map of a second directional light covers. Its size only grows.
    pub fn lamp_map(&mut self, direction: Vec3, planes: &[Plane], has_volumetrics: bool) -> (Vec3, f32) {
        let (casters, limit) =
            (self.casters(direction, planes, has_volumetrics), LAMP_MAP_SCALES * self.scale.target_radius);
        let radius = self.scale.lamp_map_radius.max(round_up(casters.radius().min(limit)));
        self.scale.lamp_map_radius = radius;
        let fits = !casters.is_empty() && casters.radius() <= radius;
        (if fits { casters.center() } else { self.point.eye + self.point.forward() * radius / 2.0 }, radius)
    }

    /// Moves the end of the fog's froxels to where the shadows and lamps in sight end.
    pub fn fit_froxels(&mut self, lamps: &[Light]) {
        let (eye, subject) =
            (self.point.eye, Some(self.seen.subject()).filter(|subject| subject.radius() > 0.0));
        // Shadows stream on past their casters.
        let of_shadows =
            subject.map_or(1.5 * self.scale.radius, |it| eye.distance(it.center()) + 1.5 * it.radius());
        let lamps = lamps.iter().filter_map(|lamp| Some((lamp.position, lamp.reach()?)));
        let wanted = (lamps.filter(|(center, range)| self.seen.sees_sphere(*center, *range)))
            .fold(of_shadows, |farthest, (center, range)| farthest.max(eye.distance(center) + range));
        self.scale.beam_distance = Some(match self.scale.beam_distance {
            Some(held) if (wanted..=3.0 * wanted).contains(&held) => held,
            Some(held) => self.eased(held, wanted),
            None => wanted,
        });
    }

    /// For the camera's view, or a reflection, whose eye is farther back.
    pub fn fog(&self, view: &Viewpoint) -> FogDefaults {
        let beam_distance =
            self.scale.beam_distance.unwrap_or(self.scale.radius) + view.eye.distance(self.point.eye);
        FogDefaults { view_scale: self.scale.radius, mist_level: self.scale.floor, beam_distance }
    }

    /// The bounds of the casters whose shadows the camera may see, straight or in a reflection.
    fn casters(&self, direction: Vec3, planes: &[Plane], has_volumetrics: bool) -> Bounds {
        let reflections =
            planes.iter().map(|plane| VisibleSet::new(self.tree, self.point.mirrored(plane.equation)));
        let (eye, reach) = (self.point.eye, ENDLESS_SCALES * self.scale.radius);
        let slab =
            |low: f32, high: f32| Bounds { min: (eye - reach).with_y(low), max: (eye + reach).with_y(high) };
        let levels = planes.iter().filter(|plane| plane.has_endless_mirror || plane.has_endless_water);
        let endless =
            levels.map(|plane| eye.y - plane.equation.w * plane.equation.y).map(|level| slab(level, level));
        let extra = endless.fold(Bounds::EMPTY, Bounds::union);
        [self.seen].into_iter().chain(reflections).fold(Bounds::EMPTY, |casters, seen| {
            let mut receivers = seen.bounds().union(extra);
            if has_volumetrics {
                let around = self.scale.beam_distance.unwrap_or(0.0).max(2.0 * self.scale.radius);
                receivers = receivers.union(Bounds { min: eye - around, max: eye + around });
            }
            if receivers.is_empty() {
                casters
            } else {
                casters.union(seen.casters(direction.normalize_or(Vec3::NEG_Z), receivers))
            }
        })
    }

    fn eased(&self, held: f32, target: f32) -> f32 {
        match self.continuity {
            Continuity::Jump => target,
            Continuity::Moving => target.clamp(held / EASING, held * EASING),
            Continuity::AtRest => held,
        }
    }
}
