//! Planar reflections in three planes: a polished floor, a wall of mirrors from smooth to rough,
//! and a round mirror at an angle.

use lavis::{
    Result,
    glam::{Affine3A, Vec2, Vec3},
    scene::{Camera, Light, Material, Slot, Texture, shapes},
};

use crate::{
    Made,
    kit::{at, place, place_backdrop, srgb, turned},
};

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(3.2, 2.2, 8.0), Vec3::new(0.35, 0.85, 0.0));
    let mut made = Made { camera: camera.with_fov(32f32.to_radians()), ..Made::default() };
    let scene = &mut made.scene;
    let upright = Affine3A::from_rotation_x(90f32.to_radians());
    let brass = Material::pbr(srgb(0xe8c070), 1.0, 0.35);

    // Any material can mirror. Paint does so faintly from above, and strongly at a slant.
    let tile = |x: u32, y: u32| [[46, 58, 78, 255], [120, 128, 138, 255]][((x ^ y) / 32) as usize];
    let tiles = scene.add_texture(Texture::from_fn("tiles", [64; 2], tile));
    let floor =
        Material::pbr(Vec3::ONE, 0.0, 0.1).with_map(Slot::BaseColor, tiles).with(|it| it.mirror = true);
    let mut ground = shapes::plane(Vec2::splat(400.0));
    ground.uvs[0].iter_mut().for_each(|uv| *uv *= 250.0);
    place_backdrop(scene, ground, floor, turned(45.0))?;

    // Mirrors in one plane share one reflection.
    let wall = Material::pbr(srgb(0xe9dcc8), 0.0, 0.9);
    place(scene, shapes::cuboid(Vec3::new(6.0, 2.8, 0.2)), wall, at(-1.0, 1.4, -1.51))?;
    for (x, roughness, color) in [(-2.9, 0.0, 0xe2583e), (-1.0, 0.17, 0x2fa79a), (0.9, 0.3, 0xf2b33d)] {
        let glass = Material::mirror(Vec3::splat(0.92)).with(|glass| glass.roughness = roughness);
        place(scene, shapes::plane(Vec2::new(1.7, 2.4)), glass, at(x, 1.3, -1.4) * upright)?;
        let paint = Material::pbr(srgb(color), 0.0, 0.35);
        let foot = at(x + 0.05, 0.0, -0.5);
        place(scene, shapes::cone(0.36, 1.1, 48), paint.clone(), foot * at(0.0, 0.55, 0.0))?;
        place(scene, shapes::sphere(0.26), paint, foot * at(0.0, 1.33, 0.0))?;
    }

    // The mesh may have any outline, so long as it is flat.
    let stand = at(3.0, 1.0, 0.0) * turned(-42.0) * upright;
    let mut disc = shapes::cylinder(0.94, 0.02, 64);
    let faces_front = |triangle: &&[u32; 3]| disc.normals[triangle[0] as usize].y > 0.5;
    disc.indices = disc.indices.as_chunks().0.iter().filter(faces_front).flatten().copied().collect();
    place(scene, disc, Material::mirror(srgb(0xffeedd)), stand)?;
    place(scene, shapes::torus(0.95, 0.05), brass.clone(), stand)?;
    place(scene, shapes::sphere(0.3), brass, at(1.5, 0.3, 1.3))?;

    scene.add_light(Light::directional(Vec3::new(0.5, -0.65, -0.55), srgb(0xfff0dc), 2.8))?;
    Ok(made)
}
