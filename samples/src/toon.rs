//! Five pawns under one sun, each cel shaded in its own way.

use lavis::{
    Result,
    glam::{Vec2, Vec3},
    scene::{Camera, Light, Material, MeshData, Slot, Texture, shapes},
    settings::{Antialiasing, Background, EnvironmentSource},
};

use crate::{
    Made,
    kit::{at, place, place_backdrop, srgb},
};

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(0.0, 4.4, 11.4), Vec3::new(0.0, 1.05, 0.0));
    let mut made = Made { camera: camera.with_fov(25f32.to_radians()), ..Made::default() };
    let (scene, settings) = (&mut made.scene, &mut made.settings);

    let sunset = [[70, 50, 150], [200, 60, 130], [255, 130, 80], [255, 205, 110], [255, 250, 215]];
    let ramp = scene.add_texture(Texture::from_fn("sunset", [5, 1], |x, _| {
        let [red, green, blue] = sunset[x as usize];
        [red, green, blue, 255]
    }));
    let looks = [
        // The scene's bands.
        Material::toon(srgb(0xffb84a)),
        // Two tones, with a shade of another hue.
        Material::toon(srgb(0xffd9c4)).with(|skin| {
            skin.cel.bands = Some(vec![[0.3, 1.0]]);
            skin.cel.shade_color = Some(srgb(0xc85a78));
        }),
        // A ramp.
        Material::toon(Vec3::splat(0.9)).with_map(Slot::Ramp, ramp),
        // A rim and a highlight.
        Material::toon(srgb(0x2a6fd6)).with(|enamel| {
            enamel.cel.rim = Some(srgb(0x9fe8ff) * 0.7);
            enamel.cel.rim_glow = 0.6;
            enamel.cel.specular = Some(1.0);
        }),
        // Soft steps.
        Material::toon(srgb(0x6cc070)).with(|moss| {
            moss.cel.bands = Some(vec![[0.15, 0.45], [0.7, 1.0]]);
            moss.cel.softness = Some(0.22);
        }),
    ];
    for (column, look) in (-2..).zip(looks) {
        place(scene, pawn(), look, at(column as f32 * 1.75, 0.0, 0.0))?;
    }
    place_backdrop(
        scene,
        shapes::plane(Vec2::splat(200.0)),
        Material::toon(srgb(0xeadfcb)),
        at(0.0, 0.0, 0.0),
    )?;
    scene.add_light(Light::directional(Vec3::new(0.62, -0.75, -0.6), srgb(0xfff1d8), 2.4))?;

    settings.aa = Antialiasing::Taa;
    settings.env.source = EnvironmentSource::Uniform([0.3, 0.31, 0.42]);
    settings.background = Background::Color(srgb(0xeadfcb).into());
    settings.outline.enabled = true;
    settings.outline.color = [0.02, 0.012, 0.03, 1.0];
    Ok(made)
}

fn pawn() -> MeshData {
    let mut pawn = MeshData::default();
    for (shape, height) in [
        (shapes::torus(0.5, 0.17), 0.17),
        (shapes::cone(0.55, 1.6, 48), 1.0),
        (shapes::torus(0.22, 0.11), 1.15),
        (shapes::sphere(0.56), 1.72),
    ] {
        pawn.append(shape.transformed(&at(0.0, height, 0.0)));
    }
    pawn
}
