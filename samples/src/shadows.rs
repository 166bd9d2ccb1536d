//! A courtyard at dusk, with the soft shadow maps (PCSS) of a sun, a spot light and a lantern.

use lavis::{
    Result,
    glam::{Affine3A, Vec2, Vec3},
    scene::{Alpha, Camera, Light, Material, Scene, Slot, Texture, shapes},
    settings::{Background, EnvironmentSource},
};

use crate::{
    Made,
    kit::{at, place, place_backdrop, srgb, turned},
};

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(1.5, 5.2, 10.5), Vec3::new(0.0, 0.5, -0.4)).with_fov(0.62);
    let mut made = Made { camera, ..Made::default() };
    let scene = &mut made.scene;
    place_backdrop(scene, shapes::plane(Vec2::splat(60.0)), stone(0xcfc8bc), Affine3A::IDENTITY)?;
    place(scene, shapes::cuboid(Vec3::new(24.0, 4.0, 0.4)), stone(0xd8cdbb), at(0.0, 2.0, -4.0))?;

    // A column's shadow is sharp at its foot and soft at its end.
    scene.add_light(Light::directional(Vec3::new(0.75, -0.5, 0.35), srgb(0xffe9d0), 2.6))?;
    for z in [-2.6, -0.9, 0.8] {
        place(scene, shapes::cylinder(0.2, 3.0, 32), stone(0xe6e0d4), at(-4.4, 1.5, z))?;
    }
    let lattice = lattice(scene);
    let upright = Affine3A::from_rotation_x(90f32.to_radians());
    place(scene, shapes::plane(Vec2::splat(2.0)), lattice, at(-1.4, 1.0, 1.4) * turned(55.0) * upright)?;

    let (spot, ring) = (Vec3::new(2.2, 2.6, 3.0), Vec3::new(0.3, 0.85, -1.6));
    scene.add_light(Light::spot(spot, ring - spot, srgb(0x9fd0ff), 90.0, [0.24, 0.3]).with_range(14.0))?;
    place(scene, shapes::torus(0.65, 0.2), stone(0xc8563c), Affine3A::from_translation(ring) * upright)?;
    lantern(scene, Vec3::new(3.4, 0.0, -1.8))?;

    let settings = &mut made.settings;
    settings.env.source = EnvironmentSource::Uniform([0.09, 0.12, 0.2]);
    settings.background = Background::Env;
    (settings.shadows.soft, settings.shadows.sun_angle) = (true, 2.0);
    settings.shadows.lamp_radius = 0.03;
    Ok(made)
}

fn stone(color: u32) -> Material {
    Material::pbr(srgb(color), 0.0, 0.85)
}

/// One quad, whose holes are in its texture's alpha.
fn lattice(scene: &mut Scene) -> Material {
    let is_wood =
        |x: u32, y: u32| (x + y) % 64 < 18 || (x + 256 - y) % 64 < 18 || x.min(y) < 10 || x.max(y) > 245;
    let holes = Texture::from_fn("lattice", [256; 2], |x, y| [255, 255, 255, u8::from(is_wood(x, y)) * 255]);
    stone(0x3f6f68)
        .with_map(Slot::BaseColor, scene.add_texture(holes))
        .with(|wood| (wood.alpha, wood.double_sided) = (Alpha::Mask(0.5), true))
}

/// A point light in a ring of bars.
fn lantern(scene: &mut Scene, foot: Vec3) -> Result<()> {
    let foot = Affine3A::from_translation(foot);
    for bar in 0..10 {
        let spot = foot * turned(36.0 * bar as f32) * at(0.42, 0.7, 0.0);
        place(scene, shapes::cylinder(0.04, 1.4, 10), stone(0x40382f), spot)?;
    }
    place(scene, shapes::torus(0.42, 0.05), stone(0x40382f), foot * at(0.0, 1.4, 0.0))?;
    let flame = foot * at(0.0, 0.9, 0.0);
    place_backdrop(
        scene,
        shapes::sphere(0.09),
        stone(0).with(|it| it.emissive = srgb(0xffc070) * 20.0),
        flame,
    )?;
    scene.add_light(Light::point(flame.translation.into(), srgb(0xffa550), 9.0).with_range(8.0))?;
    Ok(())
}
