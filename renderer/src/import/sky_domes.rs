//! glTF cannot say that a mesh casts no shadow, so a sky dome is known by its shape.

use glam::Vec3;

use crate::scene::{Bounds, Instance, Scene};

/// Its shortest side over its longest. A panel or a floor is flatter.
const MIN_ROUNDNESS: f32 = 0.2;
/// Every vertex lies at least this far out toward its bounds. On a hemisphere the least is 0.48.
const MIN_HOLLOWNESS: f32 = 0.4;

/// A dome glows, is hollow, and has every other instance under it. The sun and the sky then shine through it.
pub(super) fn let_light_through(scene: &mut Scene) {
    let placed = || scene.instances().map(|(id, it)| (id, *it, scene.world_bounds(id.slot(), it)));
    let centers =
        Bounds::of(placed().filter(|(.., bounds)| !bounds.is_empty()).map(|(.., bounds)| bounds.center()));
    let is_dome = |instance: &Instance, bounds: Bounds| {
        // The ground may lie below a hemisphere's rim.
        let covers =
            centers.max.cmplt(bounds.max).all() && centers.min.with_y(f32::MAX).cmpgt(bounds.min).all();
        let is_round = bounds.half_size().min_element() >= MIN_ROUNDNESS * bounds.half_size().max_element();
        scene.materials[instance.material].radiance() > 0.0
            && covers
            && is_round
            && is_hollow(scene, instance)
    };
    let domes: Vec<_> = placed().filter(|(_, instance, bounds)| is_dome(instance, *bounds)).collect();
    if domes.len() < scene.instances().count() {
        for (id, dome, _) in domes {
            scene.replace_instance(id, Instance { casts_shadows: false, ..dome }).ok();
        }
    }
}

fn is_hollow(scene: &Scene, instance: &Instance) -> bool {
    let mesh = &scene.meshes[instance.mesh];
    let outward = |position: &Vec3| {
        ((*position - mesh.bounds().center()) / mesh.bounds().half_size()).abs().max_element()
    };
    !mesh.deforms
        && mesh
            .geometry()
            .is_some_and(|(positions, _)| positions.iter().all(|it| outward(it) >= MIN_HOLLOWNESS))
}
