//! The planes that mirrors and water lie in, and the other views that they need.

mod window;

use std::collections::BTreeMap;

use glam::{Vec3, Vec4, Vec4Swizzles};
use lavis_shaders::{self as shaders, FEATURE_MIRROR};

use super::{
    World,
    view::{View, Viewpoint},
};
use crate::{
    gpu_scene::{DrawState, Layer},
    graph::{Buffer, Graph, Image},
    scene::{Instance, Material, Slot},
    settings::Refraction,
};
use window::Window;

/// Up to this roughness a mirror is sharp enough to need every pixel.
const SMOOTH: f32 = 0.15;
/// How far waves can move a lookup, in heights of the picture. See `MAX_DISTORTION` in `water_surface.glsl`.
const WAVE_MARGIN: f32 = 0.06;
/// From a picture's uv to its own.
const SAME_UV: Vec4 = Vec4::new(1.0, 1.0, 0.0, 0.0);

/// A plane in sight, and what lies in it.
pub struct Plane {
    /// Relative to the eye, with its normal on the eye's side.
    pub equation: Vec4,
    pub window: Window,
    pub has_endless_mirror: bool,
    /// Of all the mirrors in it.
    pub finish: Option<Finish>,
    pub has_endless_water: bool,
    /// The instances of each water material, by its slot.
    pub waters: BTreeMap<u32, Vec<Patch>>,
    /// Whether the eye is under its water.
    pub is_overhead: bool,
    pub reflection: Option<Glimpse>,
    pub refraction: Option<Glimpse>,
}

/// The range of some mirrors' surfaces.
#[derive(Clone, Copy)]
pub struct Finish {
    smoothest: f32,
    roughest: f32,
    /// Whether all are smooth, bare metal.
    pub is_perfect: bool,
}

/// One instance of water.
#[derive(Clone, Copy)]
pub struct Patch {
    pub slot: u32,
    pub state: DrawState,
    pub chunk: shaders::Chunk,
}

/// What another view drew for a plane.
#[derive(Clone, Copy)]
pub struct Glimpse {
    pub lit: Image,
    pub depth: Image,
    /// From the main view's uv to theirs: a scale, then an offset.
    mapping: Vec4,
}

/// The planes that a view sees, those that cover most of it first.
pub fn in_sight(world: World, view: &Viewpoint) -> Vec<Plane> {
    let (settings, chunks, mut planes) = (world.settings, &world.gpu_scene.chunks, Vec::new());
    let level = |height: f32| Vec3::Y.extend(view.eye.y - height);
    // Only a camera's own view gets reflections, and without one this mirror would have nothing to show.
    let mirror = settings.reflections.mirror.filter(|_| view.clip_plane.is_none());
    if let Some(plane) = mirror.and_then(|height| join(&mut planes, view, level(height), Window::WHOLE)) {
        plane.has_endless_mirror = true;
        plane.add_mirror(&Material::mirror(Vec3::ONE));
    }
    if let Some(height) = settings.water.level
        && let Some(plane) = join(&mut planes, view, level(height), Window::WHOLE)
    {
        (plane.has_endless_water, plane.is_overhead) = (true, view.eye.y < height);
    }

    let is_mirror = |state: DrawState| {
        state.features & FEATURE_MIRROR != 0 && state.layer < Layer::Hull && view.clip_plane.is_none()
    };
    for run in chunks.runs.iter().filter(|run| run.state.layer == Layer::Water || is_mirror(run.state)) {
        for (slot, chunk) in chunks.members_of(run) {
            let Some((_, instance)) = world.scene.instances.at(slot) else { continue };
            let (state, equation) = (run.state, plane_of(world, view, instance));
            let bounds = world.scene.meshes[instance.mesh].bounds();
            if (equation.w < 0.0 && !state.double_sided)
                || !view.may_see(bounds.transformed(&instance.transform))
            {
                continue;
            }
            match join(&mut planes, view, equation, Window::of_box(view, bounds, &instance.transform)) {
                Some(plane) if state.layer == Layer::Water => {
                    plane.is_overhead = equation.w < 0.0;
                    plane.waters.entry(state.material).or_default().push(Patch {
                        slot,
                        state,
                        chunk: *chunk,
                    });
                }
                Some(plane) => plane.add_mirror(&world.scene.materials[instance.material]),
                None => {}
            }
        }
    }
    planes.sort_by(|a, b| b.window.area().total_cmp(&a.window.area()));
    planes
}

/// Relative to the eye, with its normal on the side of the front faces.
fn plane_of(world: World, view: &Viewpoint, instance: &Instance) -> Vec4 {
    let ((normal, point), transform) = (world.scene.meshes[instance.mesh].plane, &instance.transform);
    let (along, across) = normal.any_orthonormal_pair();
    let turned = transform.transform_vector3(along).cross(transform.transform_vector3(across));
    let normal = turned.normalize_or(Vec3::Y) * transform.matrix3.determinant().signum();
    normal.extend(normal.dot(view.eye - transform.transform_point3(point)))
}

/// Adds a part of the picture to the plane with this equation, unless nothing of it can be seen.
fn join<'p>(
    planes: &'p mut Vec<Plane>,
    view: &Viewpoint,
    equation: Vec4,
    window: Window,
) -> Option<&'p mut Plane> {
    let facing = |plane: Vec4| plane * plane.w.signum();
    let equation = facing(equation);
    let is_same = |other: Vec4| {
        other.xyz().distance(equation.xyz()) < 1e-3 && (other.w - equation.w).abs() <= 1e-3 * equation.w
    };
    let window = window.within(Window::of_plane(view, equation));
    let is_edge_on =
        view.lens.orthographic_far.map_or(equation.w, |_| view.forward().dot(equation.xyz())) == 0.0;
    if window.area() <= 0.0 || is_edge_on || view.clip_plane.map(facing).is_some_and(is_same) {
        return None;
    }
    let index = planes.iter().position(|known| is_same(known.equation)).unwrap_or_else(|| {
        planes.push(Plane {
            equation,
            window: Window::EMPTY,
            has_endless_mirror: false,
            finish: None,
            has_endless_water: false,
            waters: BTreeMap::new(),
            is_overhead: false,
            reflection: None,
            refraction: None,
        });
        planes.len() - 1
    });
    let plane = &mut planes[index];
    plane.window = plane.window.union(window);
    Some(plane)
}

/// Draws the reflections, and the refractions that get a view. `draw` returns a view's radiance and depth.
pub fn draw_other_views<'a>(
    graph: &mut Graph<'a>,
    world: World,
    view: &View,
    planes: &mut [Plane],
    draw: impl Fn(&mut Graph<'a>, &View) -> (Image, Image),
) {
    // Keeps the cut just clear of the water, so that its shore is whole.
    const CLEARANCE: f32 = 1e-4;
    let settings = world.settings;
    for (number, plane) in (0..).zip(planes) {
        let mut glimpse = |name, point: Viewpoint, resolution| {
            let (point, mapping) = match settings.shortcuts {
                true => plane.window.crop(&point, plane.margin(&point), resolution),
                false => (point, SAME_UV),
            };
            let (lit, depth) = graph.in_view(name, Some(number), |graph| {
                let view = point.declare(graph, world);
                draw(graph, &view)
            });
            Glimpse { lit, depth, mapping }
        };
        let (equation, is_counted) = (plane.equation, number < settings.reflections.planes);
        let reflects = plane.finish.is_some() || !plane.is_overhead;
        let is_sharp = plane.finish.is_some_and(|finish| finish.smoothest <= SMOOTH);
        let resolution = settings.reflections.resolution.unwrap_or(if is_sharp { 1.0 } else { 0.5 });
        let reflection = (reflects && (is_counted || plane.has_endless_mirror))
            .then(|| glimpse("reflection", view.point.mirrored(equation), resolution));
        let beyond = view.point.clipped_by(-equation.with_w(equation.w * (1.0 - CLEARANCE)));
        let refraction = (plane.has_water() && is_counted && settings.water.refraction == Refraction::View)
            .then(|| glimpse("refraction", beyond, 1.0));
        (plane.reflection, plane.refraction) = (reflection, refraction);
    }
}

impl Plane {
    pub fn has_water(&self) -> bool {
        self.has_endless_water || !self.waters.is_empty()
    }

    /// What `plane.glsl` reads.
    pub fn uniform(&self, graph: &mut Graph, view: &View) -> Buffer {
        let mapping = |glimpse: Option<Glimpse>| glimpse.map_or(SAME_UV, |glimpse| glimpse.mapping);
        let pixels_per_texel = self.reflection.map_or(1.0, |Glimpse { lit, mapping, .. }| {
            view.point.size[1] as f32 / (lit.size()[1] as f32 * mapping.y)
        });
        let plane = shaders::Plane {
            equation: self.equation,
            reflection_window: mapping(self.reflection),
            refraction_window: mapping(self.refraction),
            filter_reach: if pixels_per_texel > 1.0001 { pixels_per_texel } else { 0.0 },
            ..Default::default()
        };
        graph.uniform("plane", &plane)
    }

    fn add_mirror(&mut self, material: &Material) {
        let has = |slot| material.maps.contains_key(&slot);
        let (is_uneven, roughness) = (has(Slot::MetallicRoughness), material.roughness);
        let finish = self.finish.get_or_insert(Finish { smoothest: 1.0, roughest: 0.0, is_perfect: true });
        finish.smoothest = finish.smoothest.min(if is_uneven { 0.0 } else { roughness });
        finish.roughest = finish.roughest.max(if has(Slot::Normal) { 1.0 } else { roughness });
        finish.is_perfect &= finish.roughest == 0.0 && material.metallic >= 1.0 && !is_uneven;
    }

    /// How far outside its window its pictures are read, in heights of the picture.
    fn margin(&self, view: &Viewpoint) -> f32 {
        let per_radian = view.lens.orthographic_far.map_or(0.5 / view.lens.half_extent.y, |_| 1.0);
        let blur = self.finish.map_or(0.0, |finish| 3.0 * finish.roughest.powi(2) * per_radian);
        blur.max(if self.has_water() { WAVE_MARGIN } else { 0.0 })
    }
}
