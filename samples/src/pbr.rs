//! Metal and plastic from polished to rough, and before them one ball for each of glTF's material extensions.

use lavis::{
    Result,
    glam::{Vec2, Vec3},
    scene::{Camera, Material, Slot, Texture, shapes},
};

use crate::{
    Made,
    kit::{at, place, place_backdrop, srgb, tilted},
};

const RADIUS: f32 = 0.5;
const SPACING: f32 = 1.25;

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(0.0, 6.0, 11.5), Vec3::new(0.0, 0.3, 0.15));
    let mut made = Made { camera: camera.with_fov(24f32.to_radians()), ..Made::default() };
    let scene = &mut made.scene;

    let roughening =
        |color, metallic| std::array::from_fn(|step| Material::pbr(srgb(color), metallic, step as f32 / 6.0));
    for (row, materials) in (-1..).zip([roughening(0xffdb93, 1.0), roughening(0x1f6fb8, 0.0), layered()]) {
        for (column, material) in (-3..).zip(materials) {
            let place_at = at(column as f32 * SPACING, RADIUS, row as f32 * 2.0) * tilted(25.0);
            place(scene, shapes::sphere(RADIUS), material, place_at)?;
        }
    }

    let tiles = scene.add_texture(Texture::from_fn("tiles", [64, 64], |x, y| {
        let grey = if (x < 32) == (y < 32) { 165 } else { 120 };
        [grey, grey, grey, 255]
    }));
    let mut floor = shapes::plane(Vec2::splat(100.0));
    floor.uvs[0].iter_mut().for_each(|uv| *uv *= 160.0);
    let paving = Material::pbr(Vec3::ONE, 0.0, 0.8).with_map(Slot::BaseColor, tiles);
    place_backdrop(scene, floor, paving, at(0.0, 0.0, 0.0))?;

    (made.settings.env.sun_elevation, made.settings.env.sun_azimuth) = (35.0, -50.0);
    Ok(made)
}

fn layered() -> [Material; 7] {
    let glass = Material::pbr(Vec3::ONE, 0.0, 0.0)
        .with(|glass| (glass.layers.transmission, glass.layers.thickness) = (1.0, 1.5 * RADIUS));
    [
        Material::pbr(srgb(0xb3121c), 0.7, 0.5).with(|paint| paint.layers.clearcoat = 1.0),
        Material::pbr(srgb(0x3a1150), 0.0, 1.0).with(|velvet| {
            (velvet.layers.sheen_color, velvet.layers.sheen_roughness) = (srgb(0xf09ce0), 0.5);
        }),
        Material::pbr(srgb(0xd8dadd), 1.0, 0.15).with(|brushed| brushed.layers.anisotropy = 0.7),
        Material::pbr(srgb(0xa0a0a0), 1.0, 0.15).with(|oxide| {
            (oxide.layers.iridescence, oxide.layers.iridescence_ior) = (1.0, 1.8);
            oxide.layers.iridescence_thickness = [0.0, 310.0];
        }),
        glass.clone().with(|crystal| (crystal.layers.ior, crystal.layers.dispersion) = (1.7, 4.0)),
        glass.clone().with(|bottle| {
            (bottle.layers.attenuation_color, bottle.layers.attenuation_distance) = (srgb(0x7fdca0), RADIUS);
        }),
        glass.with(|frosted| frosted.roughness = 0.45),
    ]
}
