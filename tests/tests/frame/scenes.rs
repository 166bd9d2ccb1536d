//! Scenes that several modules draw.

use lavis::{
    glam::{Affine3A, Quat, Vec3},
    scene::{Instance, InstanceId, Light, Material, Mesh, MeshData, Scene, shapes},
};
use lavis_tests::{at, place};

/// Rows of balls and boxes, and a wall that can slide in front of them.
pub fn yard() -> (Scene, InstanceId) {
    let mut scene = Scene::new();
    let shapes = [shapes::sphere(0.4), shapes::cuboid(Vec3::splat(0.6))];
    let meshes = shapes.map(|shape| scene.add_mesh(Mesh::new(shape).unwrap()));
    let materials =
        [Vec3::X, Vec3::Y, Vec3::Z].map(|color| scene.add_material(Material::pbr(color, 0.0, 0.7)).unwrap());
    for index in 0..400 {
        let spot =
            Vec3::new((index % 20) as f32 - 9.5, (index % 7) as f32 * 0.4, -((index / 20) as f32).powf(1.5));
        let transform = Affine3A::from_rotation_translation(Quat::from_rotation_y(index as f32), spot);
        scene.add_instance(Instance::new(meshes[index % 2], materials[index % 3], transform)).unwrap();
    }
    let wall = place(
        &mut scene,
        shapes::cuboid(Vec3::new(8.0, 9.0, 0.3)),
        Material::toon(Vec3::ONE),
        at(0.0, 1.0, 2.0),
    );
    scene.add_light(Light::directional(Vec3::new(0.3, -0.5, -1.0), Vec3::ONE, 3.0)).unwrap();
    (scene, wall)
}

/// Rolling ground of 51,200 triangles, from -8 to 8.
pub fn hills() -> MeshData {
    const ROW: u32 = 161;
    let point = |index: u32| {
        let [x, z] = [index % ROW, index / ROW].map(|step| step as f32 / 10.0 - 8.0);
        Vec3::new(x, 0.4 * (x * 1.3).sin() * (z * 0.9).cos() + 0.02 * (7.0 * x + 5.0 * z).sin(), z)
    };
    let corners = (0..(ROW - 1) * ROW).filter(|index| index % ROW < ROW - 1);
    let indices = corners.flat_map(|at| [at, at + ROW, at + ROW + 1, at, at + ROW + 1, at + 1]);
    let mut data = MeshData::new((0..ROW * ROW).map(point).collect(), indices.collect());
    data.normals = (0..ROW * ROW)
        .map(|at| (point(at + ROW) - point(at)).cross(point(at + 1) - point(at)).normalize())
        .collect();
    data.normals.iter_mut().for_each(|normal| *normal *= normal.y.signum());
    data
}
