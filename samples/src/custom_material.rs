//! A banner that `glsl/banner.vertex` waves and `glsl/banner.surface` paints and cuts. Its shadow and its
//! reflection follow with no more work.

use lavis::{
    Result,
    glam::{Vec2, Vec3, Vec4},
    scene::{Alpha, Camera, Custom, Instance, Light, Material, Mesh, MeshData, shapes},
    settings::Quality,
};

use crate::{
    Made,
    kit::{at, place, srgb},
    shaders::banner,
};

const WAVE_DEPTH: f32 = 0.2;

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(2.6, 2.1, 7.4), Vec3::new(0.9, 0.15, 0.0));
    let mut made = Made { camera: camera.with_fov(34f32.to_radians()), ..Made::default() };
    let scene = &mut made.scene;

    let mut custom = Custom::new(&banner::MATERIAL);
    (custom.parameters[0], custom.parameters[1]) = (Vec4::X * WAVE_DEPTH, srgb(0xf2e4c4).extend(1.0));
    (custom.reach, custom.is_animated) = (WAVE_DEPTH, true);
    let mut cloth = Material::pbr(srgb(0xb8302a), 0.0, 0.7);
    (cloth.custom, cloth.alpha, cloth.double_sided) = (Some(custom), Alpha::Mask(0.5), true);
    cloth.emissive = srgb(0xffb040) * 2.0;
    let (mesh, cloth) = (scene.add_mesh(Mesh::new(sheet())?.deformable()), scene.add_material(cloth)?);
    scene.add_instance(Instance::new(mesh, cloth, at(0.0, 0.8, 0.0)))?;

    let brass = Material::pbr(srgb(0xd9b26a), 1.0, 0.3);
    place(scene, shapes::cylinder(0.025, 2.0, 16), brass, at(-0.02, 1.0, 0.0))?;
    let stone = Material::pbr(srgb(0xcfcabf), 0.0, 0.9);
    place(scene, shapes::cuboid(Vec3::new(5.0, 0.12, 2.8)), stone, at(1.4, 0.06, -1.2))?;
    scene.add_light(Light::directional(Vec3::new(0.55, -0.6, -0.75), srgb(0xfff1de), 2.8))?;
    made.settings.set_quality(Quality::Medium);
    made.settings.reflections.mirror = Some(0.0);
    Ok(made)
}

/// 2 m by 1 m in X and Y, with enough vertices to bend.
fn sheet() -> MeshData {
    const COLUMNS: u32 = 64;
    const ROWS: u32 = 24;
    let grid = |columns, rows| (0..rows).flat_map(move |y| (0..columns).map(move |x| (x, y)));
    let uv = |(x, y)| Vec2::new(x as f32 / COLUMNS as f32, y as f32 / ROWS as f32);
    let uvs: Vec<_> = grid(COLUMNS + 1, ROWS + 1).map(uv).collect();
    let indices = grid(COLUMNS, ROWS).flat_map(|(x, y)| {
        let [top, bottom] = [y, y + 1].map(|row| row * (COLUMNS + 1) + x);
        [top, bottom, bottom + 1, top, bottom + 1, top + 1]
    });
    let positions = uvs.iter().map(|uv| Vec3::new(2.0 * uv.x, 1.0 - uv.y, 0.0));
    let mut sheet = MeshData::new(positions.collect(), indices.collect());
    (sheet.normals, sheet.uvs[0]) = (vec![Vec3::Z; uvs.len()], uvs);
    sheet
}
