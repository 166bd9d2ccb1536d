//! Flat mirrors: finds their planes, and lays each plane's reflection onto them.

use glam::{Vec3, Vec4, Vec4Swizzles};
use lavis_shaders::{self as shaders, FEATURE_MIRROR};

use super::{
    World,
    gbuffer::GBuffer,
    view::{View, Viewpoint},
};
use crate::graph::{Blend, Depth, Graph, Image, Load};

/// Each costs a whole view. Mirrors in farther planes reflect the environment alone.
const MOST_PLANES: usize = 4;

/// The planes of the mirrors in sight, relative to the eye and facing it, nearest first.
pub fn mirror_planes(world: World, view: &Viewpoint) -> Vec<Vec4> {
    let chunks = &world.resident.chunks;
    let mut found: Vec<_> = endless_plane(world, view).map(|plane| (0.0, plane)).into_iter().collect();
    for run in chunks.runs.iter().filter(|run| run.state.features & FEATURE_MIRROR != 0) {
        for (_, instance) in chunks.members_of(run).filter_map(|(slot, _)| world.scene.instances.at(slot)) {
            let (mesh, transform) = (&world.scene.meshes[instance.mesh], &instance.transform);
            let (normal, point) = mesh.plane;
            let (along, across) = normal.any_orthonormal_pair();
            let turned = transform
                .transform_vector3(along)
                .cross(transform.transform_vector3(across))
                .normalize_or(Vec3::Y);
            let normal = if run.state.is_flipped { -turned } else { turned };
            let plane = normal.extend(normal.dot(view.eye - transform.transform_point3(point)));
            let bounds = mesh.bounds().transformed(transform);
            if view.may_see(bounds) && (plane.w > 0.0 || run.state.double_sided) {
                found.push((
                    view.eye.distance(view.eye.clamp(bounds.min, bounds.max)),
                    plane * plane.w.signum(),
                ));
            }
        }
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut planes = Vec::<Vec4>::new();
    for (_, plane) in found {
        let is_known = |other: &Vec4| {
            other.xyz().distance(plane.xyz()) < 1e-3 && (other.w - plane.w).abs() <= 1e-3 * plane.w
        };
        if planes.len() < MOST_PLANES && !planes.iter().any(is_known) {
            planes.push(plane);
        }
    }
    planes
}

fn endless_plane(world: World, view: &Viewpoint) -> Option<Vec4> {
    let height = view.eye.y - world.settings.reflections.mirror?;
    Some(Vec3::Y.extend(height) * height.signum())
}

/// Adds the endless mirror of the settings to the G-buffer.
pub fn add_endless_mirror(graph: &mut Graph, world: World, view: &View, gbuffer: &GBuffer) {
    if let Some(plane) = endless_plane(world, &view.point) {
        gbuffer
            .attach(
                graph.raster(
                    "endless mirror",
                    shaders::endless_mirror::Bindings { view: view.uniform, plane },
                ),
            )
            .fullscreen();
    }
}

/// The viewpoint from which the reflection in `plane` is drawn.
pub fn reflected(world: World, view: &Viewpoint, plane: Vec4) -> Viewpoint {
    let share = if world.settings.shortcuts { world.settings.reflections.resolution } else { 1.0 };
    Viewpoint {
        size: view.size.map(|side| (side as f32 * share).ceil().max(1.0) as u32),
        ..view.mirrored(plane)
    }
}

pub fn show_reflection(
    graph: &mut Graph,
    view: &View,
    gbuffer: &GBuffer,
    lit: Image,
    plane: Vec4,
    reflection: Image,
) {
    let GBuffer { depth, albedo, normals, ids } = *gbuffer;
    graph
        .raster(
            "mirror",
            shaders::mirror::Bindings { view: view.uniform, depth, albedo, normals, ids, plane, reflection },
        )
        .color(lit, Load::Keep(Blend::Replace))
        .depth(depth, Depth::Behind)
        .fullscreen();
}
