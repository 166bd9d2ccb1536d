//! A toon town beside still water.

use lavis::{
    Result,
    glam::{Affine3A, Vec3},
    scene::{Camera, Instance, Material, Mesh, shapes},
};

use crate::Made;

pub fn make() -> Result<Made> {
    let mut made =
        Made { camera: Camera::looking_at(Vec3::new(3.0, 2.0, 5.0), Vec3::ZERO), ..Made::default() };
    let house = made.scene.add_mesh(Mesh::new(shapes::cuboid(Vec3::ONE))?);
    let plaster = made.scene.add_material(Material::toon(Vec3::new(0.9, 0.6, 0.4)))?;
    made.scene.add_instance(Instance::new(house, plaster, Affine3A::IDENTITY))?;
    made.settings.outline.enabled = true;
    made.settings.reflections.mirror = Some(-0.5);
    Ok(made)
}
