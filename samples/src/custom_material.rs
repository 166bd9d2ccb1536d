//! A banner that `glsl/banner.vertex` waves and `glsl/banner.surface` paints and cuts. Its shadow and its
//! reflection follow with no more work. Its dye is an image that the host draws and lends.

use std::sync::Arc;

use lavis::{
    Renderer, Result,
    ash::vk::{Format, ImageUsageFlags as Usage},
    glam::{Vec2, Vec3, Vec4},
    gpu::{self, Access, Commands, ImageDesc},
    graph::{Executor, Load},
    scene::{Alpha, Camera, Custom, Instance, Light, Material, Mesh, MeshData, Slot, Texture, shapes},
    settings::Quality,
};

use crate::{
    Made,
    kit::{at, place, srgb},
    shaders::{banner, dye},
};

const WAVE_DEPTH: f32 = 0.2;

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(2.6, 2.1, 7.4), Vec3::new(0.9, 0.15, 0.0));
    let mut made = Made { camera: camera.with_fov(34f32.to_radians()), ..Made::default() };
    let scene = &mut made.scene;

    let mut custom = Custom::new(&banner::MATERIAL);
    (custom.parameters[0], custom.parameters[1]) = (Vec4::X * WAVE_DEPTH, srgb(0xf2e4c4).extend(1.0));
    (custom.reach, custom.is_animated) = (WAVE_DEPTH, true);
    let undyed = scene.add_texture(Texture::from_fn("dye", [1, 1], |_, _| [255; 4]));
    let mut cloth = Material::pbr(Vec3::ONE, 0.0, 0.7).with_map(Slot::BaseColor, undyed);
    (cloth.custom, cloth.alpha, cloth.double_sided) = (Some(custom), Alpha::Mask(0.5), true);
    cloth.emissive = srgb(0xffb040) * 2.0;
    let (mesh, cloth) = (scene.add_mesh(Mesh::new(cloth_grid())?.deformable()), scene.add_material(cloth)?);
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

/// Draws an image with a graph of the host's own, and puts it in place of the banner's texture.
#[allow(unsafe_code)]
pub fn lend_dye(renderer: &mut Renderer) -> Result<()> {
    let (device, desc) = (renderer.device().clone(), ImageDesc::new(Format::R8G8B8A8_SRGB, [256, 128]));
    let image = Arc::new(gpu::Image::new(&device, "dye", desc, Usage::COLOR_ATTACHMENT | Usage::SAMPLED)?);
    let (mut executor, mut commands) = (Executor::new(&device), Commands::new(&device, "dye")?);
    let mut graph = executor.begin_frame();
    let target = graph.import_image("dye", &image, Access::NONE, Access::SAMPLED);
    graph.raster("dye", dye::Bindings {}).color(target, Load::Discard).fullscreen();
    // SAFETY: the commands are recorded once, submitted, and waited for before the frame is finished.
    unsafe {
        let ticket = graph.record(commands.begin()?)?;
        commands.submit(None, None)?;
        commands.wait()?;
        executor.finish(ticket)?;
    }
    let map = renderer.scene().materials().find_map(|(_, material)| material.maps.get(&Slot::BaseColor));
    map.map(|map| map.texture).map_or(Ok(()), |texture| renderer.lend_image(texture, image))
}

/// 2 m by 1 m in X and Y, with enough vertices to bend.
fn cloth_grid() -> MeshData {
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
    let mut mesh = MeshData::new(positions.collect(), indices.collect());
    (mesh.normals, mesh.uvs[0]) = (vec![Vec3::Z; uvs.len()], uvs);
    mesh
}
