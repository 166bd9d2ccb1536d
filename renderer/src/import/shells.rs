//! glTF cannot say that a mesh casts no shadow, so sky domes and modelled outlines are known by their shapes.

use glam::Vec3;

use crate::scene::{Bounds, Instance, InstanceId, Material, Mesh, Scene, Shading, Slot, Topology};

/// A dome's shortest side over its longest. A panel or a floor is flatter.
const MIN_ROUNDNESS: f32 = 0.2;
/// A dome's vertices lie at least this far from its center, in half sizes. On a hemisphere the least is 0.48.
const MIN_HOLLOWNESS: f32 = 0.4;
/// A sky is among the largest things that glow.
const MAX_DOMES: usize = 4;
/// The brightest that a modelled outline's color may be.
const MAX_INK: f32 = 0.15;

/// Turns off the shadows of sky domes and inverted hulls.
pub(super) fn let_light_through(scene: &mut Scene) {
    let (domes, outlines) = (domes(scene), outlines(scene));
    for (id, is_traced) in domes.into_iter().chain(outlines.into_iter().map(|id| (id, false))) {
        let instance = scene.instances[id];
        scene.replace_instance(id, Instance { casts_shadows: false, is_traced, ..instance }).ok();
    }
}

/// A dome glows, is hollow, and has most other instances under it. Each comes with whether it is seen from inside.
fn domes(scene: &Scene) -> Vec<(InstanceId, bool)> {
    let placed = || scene.instances().map(|(id, it)| (id, it, scene.world_bounds(id.slot(), it)));
    let mut emissive: Vec<_> =
        placed().filter(|(_, it, _)| scene.materials[it.material].radiance() > 0.0).collect();
    emissive.sort_by(|a, b| b.2.radius().total_cmp(&a.2.radius()));
    let is_dome = |(id, instance, bounds): &(InstanceId, &Instance, Bounds)| {
        let (mesh, material) = (&scene.meshes[instance.mesh], &scene.materials[instance.material]);
        // The ground may lie below a hemisphere's rim.
        let is_under =
            |center: &Vec3| center.cmplt(bounds.max).all() && center.with_y(f32::MAX).cmpgt(bounds.min).all();
        let others = || placed().filter(|other| other.0 != *id).map(|(.., bounds)| bounds.center());
        bounds.half_size().min_element() >= MIN_ROUNDNESS * bounds.half_size().max_element()
            && is_hollow(mesh)
            // A room whose walls glow a little is a box, and takes light.
            && (only_emits(material) || is_ball(mesh))
            && 2 * others().filter(is_under).count() >= others().count().max(1)
    };
    let is_seen =
        |it: &Instance| scene.materials[it.material].double_sided || facing(&scene.meshes[it.mesh]) < 0.5;
    emissive
        .into_iter()
        .take(MAX_DOMES)
        .filter(is_dome)
        .map(|(id, instance, _)| (id, is_seen(instance)))
        .collect()
}

/// An inverted hull: dark, single-sided, turned inside out, and hugging another instance.
fn outlines(scene: &Scene) -> Vec<InstanceId> {
    const MAX_CANDIDATES: usize = 1024;
    let is_ink = |material: &Material| {
        !material.double_sided
            && material.base_color.truncate().max(material.emissive).max_element() < MAX_INK
            && !material.maps.contains_key(&Slot::BaseColor)
    };
    let mut facings = rustc_hash::FxHashMap::default();
    let inverted = scene.instances().filter(|(_, it)| {
        is_ink(&scene.materials[it.material])
            && *facings.entry(it.mesh).or_insert_with(|| facing(&scene.meshes[it.mesh])) < -0.1
    });
    let hugs = |(id, hull): &(InstanceId, &Instance)| {
        let outer = scene.world_bounds(id.slot(), hull);
        let inside = scene
            .instances()
            .filter(|(other, _)| other != id)
            .map(|(id, it)| scene.world_bounds(id.slot(), it));
        let slack = 0.05 * outer.radius();
        let inside = inside
            .filter(|it| it.min.cmpge(outer.min - slack).all() && it.max.cmple(outer.max + slack).all());
        inside.fold(Bounds::EMPTY, Bounds::union).half_size().cmpge(0.75 * outer.half_size()).all()
    };
    inverted.take(MAX_CANDIDATES).filter(hugs).map(|(id, _)| id).collect()
}

fn only_emits(material: &Material) -> bool {
    material.shading == Shading::Unlit || material.base_color.truncate() == Vec3::ZERO
}

/// Its vertices, each from -1 to 1 across its bounds.
fn normalized_positions(mesh: &Mesh) -> impl Iterator<Item = Vec3> {
    let (center, half_size) = (mesh.bounds().center(), mesh.bounds().half_size());
    mesh.geometry().into_iter().flat_map(|(positions, _)| positions).map(move |it| (it - center) / half_size)
}

fn is_hollow(mesh: &Mesh) -> bool {
    !mesh.deforms && normalized_positions(mesh).all(|it| it.abs().max_element() >= MIN_HOLLOWNESS)
}

/// It leaves the corners of its bounds empty.
fn is_ball(mesh: &Mesh) -> bool {
    normalized_positions(mesh).all(|it| it.abs().min_element() < 0.8)
}

/// 1 if all of its faces look away from its middle, and -1 if all look toward it.
fn facing(mesh: &Mesh) -> f32 {
    let Some((positions, indices)) = mesh.geometry().filter(|_| mesh.topology() == Topology::Triangles)
    else {
        return 0.0;
    };
    let volumes = indices.as_chunks::<3>().0.iter().map(|face| {
        let [a, b, c] = face.map(|vertex| (positions[vertex as usize] - mesh.bounds().center()).as_dvec3());
        a.dot(b.cross(c))
    });
    let (signed, whole) =
        volumes.fold((0.0, f64::MIN_POSITIVE), |sum, volume| (sum.0 + volume, sum.1 + volume.abs()));
    (signed / whole) as f32
}
