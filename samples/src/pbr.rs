//! Metal and plastic from polished to rough, and before them one ball for each of glTF's material extensions.

use std::f32::consts::{PI, TAU};

use half::f16;
use lavis::{
    Result,
    glam::{Vec2, Vec3},
    scene::{Camera, Light, Material, Slot, Texture, TextureFormat, shapes},
    settings::{EnvironmentSource, Picture},
};

use crate::{
    Made,
    kit::{at, place, place_backdrop, srgb, tilted},
};

const RADIUS: f32 = 0.5;
const SPACING: f32 = 1.25;
/// Where each stands, half of its size at a distance of 1, and its radiance.
const SOFT_BOXES: [(Vec3, Vec2, Vec3); 3] = [
    (Vec3::new(-0.65, 0.7, 0.45), Vec2::new(0.42, 0.3), Vec3::new(5.0, 4.7, 4.3)),
    (Vec3::new(0.9, 0.3, 0.35), Vec2::new(0.14, 0.45), Vec3::new(3.0, 3.5, 4.2)),
    (Vec3::new(0.1, 0.75, -0.65), Vec2::new(0.8, 0.12), Vec3::new(3.0, 3.0, 3.0)),
];

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(0.0, 7.0, 11.2), Vec3::new(0.0, 0.4, 0.3));
    let mut made = Made { camera: camera.with_fov(26f32.to_radians()), ..Made::default() };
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
        let grey = if (x < 32) == (y < 32) { 150 } else { 118 };
        [grey, grey, grey, 255]
    }));
    let mut floor = shapes::plane(Vec2::splat(100.0));
    floor.uvs[0].iter_mut().for_each(|uv| *uv *= 160.0);
    let paving = Material::pbr(Vec3::ONE, 0.0, 0.8).with_map(Slot::BaseColor, tiles);
    place_backdrop(scene, floor, paving, at(0.0, 0.0, 0.0))?;

    scene.set_picture("studio", Some(studio()?));
    scene.add_light(Light::directional(-SOFT_BOXES[0].0, srgb(0xfff2e0), 1.6))?;
    made.settings.env.source = EnvironmentSource::Picture(Picture("studio".into()));
    Ok(made)
}

/// A panorama of a dim room with soft boxes in it.
fn studio() -> Result<Texture> {
    const SIZE: [u32; 2] = [512, 256];
    let radiance = |ray: Vec3| {
        let room = Vec3::new(0.11, 0.12, 0.15).lerp(Vec3::splat(0.2), (-8.0 * ray.y).clamp(0.0, 1.0));
        let boxes = SOFT_BOXES.map(|(toward, half_size, radiance)| {
            let (ahead, right) = (toward.normalize(), toward.cross(Vec3::Y).normalize());
            let aside = Vec2::new(ray.dot(right), ray.dot(right.cross(ahead)));
            let margin = (half_size * ray.dot(ahead) - aside.abs()).min_element();
            radiance * (margin * 60.0).clamp(0.0, 1.0)
        });
        room + boxes.into_iter().sum::<Vec3>()
    };
    let texel = |index: u32| {
        let round = Vec2::from_angle((((index % SIZE[0]) as f32 + 0.5) / SIZE[0] as f32 - 0.5) * TAU);
        let (level, up) = (((index / SIZE[0]) as f32 + 0.5) / SIZE[1] as f32 * PI).sin_cos();
        radiance(Vec3::new(round.x * level, up, round.y * level)).extend(1.0).to_array()
    };
    let bytes = (0..SIZE[0] * SIZE[1]).flat_map(texel).flat_map(|value| f16::from_f32(value).to_le_bytes());
    Ok(Texture::new("studio", SIZE, TextureFormat::Rgba16Float, vec![bytes.collect()])?)
}

fn layered() -> [Material; 7] {
    let glass = Material::pbr(Vec3::ONE, 0.0, 0.0)
        .with(|glass| (glass.layers.transmission, glass.layers.thickness) = (1.0, 0.7 * RADIUS));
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
        glass.with(|frosted| frosted.roughness = 0.35),
    ]
}
