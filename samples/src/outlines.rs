//! The three outline methods, near and far: edge detection on the left, the inverted hull in the middle and the
//! wireframe on the right.

use lavis::{
    Result,
    glam::{Vec2, Vec3},
    scene::{Camera, Inking, Instance, Light, Material, Mesh, MeshData, shapes},
    settings::{Antialiasing, Background, EnvironmentSource},
};

use crate::{
    Made,
    kit::{Model, at, place_backdrop, scaled, srgb, tilted, turned},
};

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(0.0, 3.4, 7.5), Vec3::new(0.0, 1.3, 0.0));
    let mut made = Made { camera: camera.with_fov(36f32.to_radians()), ..Made::default() };
    let (scene, settings) = (&mut made.scene, &mut made.settings);

    let mesh = scene.add_mesh(Mesh::new(toadstool())?);
    for (column, method) in (-1..).zip([Inking::Edges, Inking::Hull, Inking::Wire]) {
        let material = scene.add_material(Material::toon(Vec3::ONE).with(|it| it.ink.method = method))?;
        let (x, turn) = (column as f32, turned(35.0 - 14.0 * column as f32));
        for place in [at(2.8 * x - 0.3, 0.0, 0.0), at(8.0 * x + 2.3, 0.0, -15.0)] {
            scene.add_instance(Instance::new(mesh, material, place * turn))?;
        }
    }
    place_backdrop(
        scene,
        shapes::plane(Vec2::splat(400.0)),
        Material::toon(srgb(0xdfe8c8)),
        // A floor that touched the blocks would bury their hulls and wires.
        at(0.0, -0.2, 0.0),
    )?;
    scene.add_light(Light::directional(Vec3::new(0.75, -0.8, -0.42), srgb(0xfff1d8), 2.2))?;

    settings.aa = Antialiasing::Taa;
    settings.env.source = EnvironmentSource::Uniform([0.34, 0.37, 0.48]);
    settings.background = Background::Color(srgb(0xcfe6f2).into());
    // The materials name their methods, so they are inked although the rest of the scene is not.
    settings.outline.width = 4.0;
    settings.outline.normals = 0.5;
    settings.outline.thickness = Some(0.045);
    Ok(made)
}

/// It stands on a block, so it has both curves and hard edges.
fn toadstool() -> MeshData {
    let mut model = Model::default();
    model.block([1.25, 0.55, 1.25], 0xe0a860, at(0.0, 0.0, 0.0));
    model.add(shapes::sphere(1.0), 0xfff0d6, at(0.0, 1.0, 0.0) * scaled(0.3, 0.62, 0.3));
    let cap = at(0.05, 1.62, 0.0) * tilted(-9.0) * scaled(0.78, 0.44, 0.78);
    model.add(shapes::sphere(1.0), 0xe8503c, cap);
    for (round, down) in
        [(0.0, 15.0), (-120.0, 65.0), (-180.0, 58.0), (-65.0, 60.0), (10.0, 66.0), (110.0, 60.0)]
    {
        let spot = turned(round) * tilted(-down) * at(0.0, 0.95, 0.0) * scaled(0.24, 0.1, 0.2);
        model.add(shapes::sphere(1.0), 0xfff8ec, cap * spot);
    }
    model.0
}
