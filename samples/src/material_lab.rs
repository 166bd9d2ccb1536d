//! One object with a procedural material. `lavis samples material-lab` puts its JSON beside it, to edit.

use lavis::{
    Result,
    glam::Vec3,
    scene::{Camera, Light, Material, Procedural, shapes},
    settings::{Background, Quality},
};

use crate::{
    Made,
    kit::{at, place, srgb},
};

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(0.0, 0.75, 2.2), Vec3::ZERO);
    let mut made = Made { camera: camera.with_fov(34f32.to_radians()), ..Made::default() };
    let wood = Procedural::built_in("wood").map(Material::procedural).unwrap_or_default();
    place(&mut made.scene, shapes::sphere(0.5), wood, at(0.0, 0.0, 0.0))?;
    made.scene.add_light(Light::directional(Vec3::new(0.6, -0.62, -0.5), srgb(0xfff1de), 2.6))?;
    made.settings.set_quality(Quality::Medium);
    made.settings.background = Background::Color(srgb(0x4a4c52).into());
    Ok(made)
}
