//! One bust three times under one sun: plain cel shading, then a character's materials, then with a light of its own.

mod bust;
mod textures;

use lavis::{
    Result,
    glam::{Vec3, Vec4},
    scene::{Camera, HairBand, Inking, Light, Material, Slot},
    settings::{Antialiasing, Background, EnvironmentSource},
};

use crate::{
    Made,
    kit::{at, place, srgb, turned},
};

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(0.0, 0.6, 18.0), Vec3::new(0.0, -0.45, 0.0));
    let mut made = Made { camera: camera.with_fov(15.5f32.to_radians()), ..Made::default() };
    let (scene, settings) = (&mut made.scene, &mut made.settings);
    let face_shadow = scene.add_texture(textures::face_shadow());
    let jewel = scene.add_texture(textures::jewel());

    // The colors of hair, its shade and the eyes, and whether it has a character's materials and its own light.
    let cast = [
        (-2.85, 14.0, [0xf2a65a, 0xd08c90, 0x3f9d6b], false, None),
        (0.0, -6.0, [0xf58fb0, 0xc98cc4, 0x2f8fd8], true, None),
        (2.85, -20.0, [0x5f8fe0, 0x9a94d8, 0xe0902a], true, Some(Vec3::new(1.0, -0.35, -0.25))),
    ];
    for (x, turn, [hair, hair_shade, eyes], is_character, light_direction) in cast {
        let inked = |color, shade| {
            Material::toon(srgb(color)).with(|it| {
                (it.cel.shade_color, it.cel.light_direction) = (Some(srgb(shade)), light_direction);
                it.cel.shadow_offset = light_direction.map(|_| 3.0);
                (it.ink.method, it.ink.thickness) = (Inking::Hull, Some(0.022));
                if is_character {
                    (it.ink.color, it.ink.tint, it.ink.lit) =
                        (Some(Vec4::new(0.2, 0.09, 0.14, 1.0)), Some(1.0), true);
                }
            })
        };
        let skin = inked(0xffe9d8, 0xf0b4b8);
        let mut face =
            inked(0xffffff, 0xf0b4b8).with_map(Slot::BaseColor, scene.add_texture(textures::face(eyes)));
        let mut hair = inked(hair, hair_shade).with(|it| it.ink.from_vertex_colors = true);
        let mut brooch = inked(0xb01838, 0xb080b0);
        let mut locks = bust::hair();
        if is_character {
            face = face.with_map(Slot::FaceShadow, face_shadow).with(|it| it.cel.shadow_offset = Some(3.0));
            (hair.cel.sphering, hair.cel.shadow_offset) = (0.85, Some(3.0));
            hair.cel.hair_band = Some(HairBand::new(Vec3::new(0.42, 0.4, 0.36)));
            hair.ink.depth_offset = Some(1.0);
            brooch = brooch.with_map(Slot::Matcap, jewel);
        } else {
            locks.colors.clear();
        }
        let parts = [
            (bust::head(), face),
            (locks, hair),
            (bust::neck(), skin),
            (bust::blouse(), inked(0xfaf6f0, 0xb4b0dc)),
            (bust::collar(), inked(0x34487c, 0xa8a0d0)),
            (bust::brooch(), brooch),
        ];
        for (shape, material) in parts {
            place(scene, shape, material, at(x, 0.0, 0.0) * turned(turn))?;
        }
    }
    scene.add_light(Light::directional(Vec3::new(-0.85, -0.5, -0.5), srgb(0xfffaf4), 2.8))?;

    settings.aa = Antialiasing::Taa;
    settings.env.source = EnvironmentSource::Uniform([0.2, 0.2, 0.24]);
    settings.background = Background::Color(srgb(0xd5e8ea).into());
    settings.toon.bands = vec![[0.1, 1.0]];
    Ok(made)
}
