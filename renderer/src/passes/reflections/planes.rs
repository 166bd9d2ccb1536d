//! Finds the planes in which a view's mirrors and water lie.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4, Vec4Swizzles};
use lavis_shaders::{self as shaders, FEATURE_MIRROR};

use crate::{
    gpu_scene::{DrawState, Layer},
    graph::{Buffer, Graph},
    passes::{
        common::SceneColor,
        frame_scene::FrameScene,
        screen_rect::ScreenRect,
        view::{View, ViewKind, Viewpoint},
        visibility::draw_list::{Draw, draws_of},
    },
    scene::{Instance, Material, Scene, Slot},
};

/// A scale and an offset that leave a uv as it is.
pub const SAME_UV: Vec4 = Vec4::new(1.0, 1.0, 0.0, 0.0);

/// A visible plane, and what lies in it.
pub struct Plane<'a> {
    /// Relative to the eye, with its normal on the eye's side.
    pub equation: Vec4,
    pub rect: ScreenRect,
    pub has_endless_mirror: bool,
    /// Of all the mirrors in it.
    pub finish: Option<MirrorFinish>,
    pub has_endless_water: bool,
    /// The instances of each water material, by its slot.
    pub waters: BTreeMap<u32, Vec<Draw<'a>>>,
    /// Whether the eye is under its water.
    pub is_overhead: bool,
    pub reflection: Option<PlanarView>,
    pub refraction: Option<PlanarView>,
}

/// The range of some mirrors' roughness.
#[derive(Clone, Copy)]
pub struct MirrorFinish {
    pub smoothest: f32,
    pub roughest: f32,
    /// Whether all are smooth, bare metal.
    pub is_perfect: bool,
}

/// What a reflection or refraction view drew for a plane.
#[derive(Clone, Copy)]
pub struct PlanarView {
    pub picture: SceneColor,
    /// From the main view's uv to this one's: a scale, then an offset.
    pub mapping: Vec4,
}

/// The planes that a view sees, those that cover most of it first. `mirror` and `water` are the endless ones' heights.
pub fn visible_planes<'a>(
    scene: &FrameScene<'a>,
    view: &Viewpoint,
    mirror: Option<f32>,
    water: Option<f32>,
) -> Vec<Plane<'a>> {
    let mut planes = Vec::new();
    let level = |height: f32| Vec3::Y.extend(view.eye.y - height);
    // Only a camera's own view gets reflections, and without one this mirror would have nothing to show.
    let mirror = mirror.filter(|_| view.kind == ViewKind::Camera);
    if let Some(plane) = mirror.and_then(|height| join(&mut planes, view, level(height), ScreenRect::WHOLE)) {
        plane.has_endless_mirror = true;
        plane.add_mirror(&Material::mirror(Vec3::ONE));
    }
    if let Some(height) = water
        && let Some(plane) = join(&mut planes, view, level(height), ScreenRect::WHOLE)
    {
        (plane.has_endless_water, plane.is_overhead) = (true, view.eye.y < height);
    }

    let is_mirror = |state: DrawState| {
        state.features & FEATURE_MIRROR != 0 && state.layer < Layer::Hull && view.kind == ViewKind::Camera
    };
    for draw in draws_of(scene, view, |state| state.layer == Layer::Water || is_mirror(state)) {
        let Some((_, instance)) = scene.source.instances.at(draw.slot) else { continue };
        let (state, equation) = (draw.state, plane_of(scene.source, view, instance));
        let bounds = scene.source.meshes[instance.mesh].bounds();
        if (equation.w < 0.0 && !state.double_sided) || !view.may_see(bounds.transformed(&instance.transform))
        {
            continue;
        }
        match join(&mut planes, view, equation, ScreenRect::of_box(view, bounds, &instance.transform)) {
            Some(plane) if state.layer == Layer::Water => {
                plane.is_overhead = equation.w < 0.0;
                plane.waters.entry(state.material).or_default().push(draw);
            }
            Some(plane) => plane.add_mirror(&scene.source.materials[instance.material]),
            None => {}
        }
    }
    planes.sort_by(|a, b| b.rect.area().total_cmp(&a.rect.area()));
    planes
}

/// Relative to the eye, with its normal on the side of the front faces.
fn plane_of(scene: &Scene, view: &Viewpoint, instance: &Instance) -> Vec4 {
    let ((normal, point), transform) = (scene.meshes[instance.mesh].plane, &instance.transform);
    let (along, across) = normal.any_orthonormal_pair();
    let turned = transform.transform_vector3(along).cross(transform.transform_vector3(across));
    let normal = turned.normalize_or(Vec3::Y) * transform.matrix3.determinant().signum();
    normal.extend(normal.dot(view.eye - transform.transform_point3(point)))
}

/// Adds a part of the screen to the plane with this equation, unless none of it is visible.
fn join<'p, 'a>(
    planes: &'p mut Vec<Plane<'a>>,
    view: &Viewpoint,
    equation: Vec4,
    rect: ScreenRect,
) -> Option<&'p mut Plane<'a>> {
    let facing = |plane: Vec4| plane * plane.w.signum();
    let equation = facing(equation);
    let is_same = |other: Vec4| {
        other.xyz().distance(equation.xyz()) < 1e-3 && (other.w - equation.w).abs() <= 1e-3 * equation.w
    };
    let rect = rect.within(ScreenRect::of_plane(view, equation));
    let is_edge_on =
        view.lens.orthographic_far.map_or(equation.w, |_| view.forward().dot(equation.xyz())) == 0.0;
    if rect.area() <= 0.0 || is_edge_on || view.clip_plane.map(facing).is_some_and(is_same) {
        return None;
    }
    let index = planes.iter().position(|known| is_same(known.equation)).unwrap_or_else(|| {
        planes.push(Plane {
            equation,
            rect: ScreenRect::EMPTY,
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
    plane.rect = plane.rect.union(rect);
    Some(plane)
}

impl Plane<'_> {
    pub fn has_water(&self) -> bool {
        self.has_endless_water || !self.waters.is_empty()
    }

    /// What `plane.glsl` reads.
    pub fn uniform(&self, graph: &mut Graph, view: &View) -> Buffer {
        let mapping = |planar: Option<PlanarView>| planar.map_or(SAME_UV, |planar| planar.mapping);
        let pixels_per_texel = self.reflection.map_or(1.0, |PlanarView { picture, mapping }| {
            view.point.size[1] as f32 / (picture.color.size()[1] as f32 * mapping.y)
        });
        let plane = shaders::Plane {
            equation: self.equation,
            reflection_window: mapping(self.reflection),
            refraction_window: mapping(self.refraction),
            filter_radius: if pixels_per_texel > 1.0001 { pixels_per_texel } else { 0.0 },
            ..Default::default()
        };
        graph.uniform("plane", &plane)
    }

    fn add_mirror(&mut self, material: &Material) {
        let has = |slot| material.maps.contains_key(&slot);
        let (is_uneven, roughness) = (has(Slot::MetallicRoughness), material.roughness);
        let finish =
            self.finish.get_or_insert(MirrorFinish { smoothest: 1.0, roughest: 0.0, is_perfect: true });
        finish.smoothest = finish.smoothest.min(if is_uneven { 0.0 } else { roughness });
        finish.roughest = finish.roughest.max(if has(Slot::Normal) { 1.0 } else { roughness });
        finish.is_perfect &= finish.roughest == 0.0 && material.metallic >= 1.0 && !is_uneven;
    }
}
