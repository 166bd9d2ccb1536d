//! A scene that changes between frames.

use lavis::{
    Renderer, Time, View,
    glam::{Affine3A, Quat, Vec3, Vec4},
    gpu::{self, Access, Commands, ImageDesc, MemoryLocation},
    scene::*,
};
use lavis_tests::{Studio, Validated, at, darkroom, orthographic, place};

pub fn front() -> Camera {
    orthographic(Vec3::Z * 9.0, Vec3::ZERO, 8.0)
}

pub fn cube(side: f32) -> Mesh {
    Mesh::new(shapes::cuboid(Vec3::splat(side))).unwrap()
}

pub fn flat(color: [u8; 3], side: u32) -> Texture {
    Texture::new(
        "flat",
        [side; 2],
        TextureFormat::Rgba8,
        vec![[color[0], color[1], color[2], 255].repeat((side * side) as usize)],
    )
    .unwrap()
}

/// The next frame's middle color, and how many pixels are not black.
pub fn look(studio: &mut Studio) -> (Vec3, usize) {
    let picture = studio.step(front(), &darkroom(), Time::default());
    (picture.center(), picture.count(|pixel| pixel.truncate() != Vec3::ZERO))
}

#[test]
fn each_edit_shows_in_the_very_next_frame() {
    let mut studio = Studio::new(Scene::new(), [32, 32]);
    let scene = studio.scene();
    let (mesh, texture) = (scene.add_mesh(cube(2.0)), scene.add_texture(flat([255, 0, 0], 4)));
    let material = scene.add_material(Material::unlit(Vec3::ONE).with_map(Slot::BaseColor, texture)).unwrap();
    let instance = scene.add_instance(Instance::new(mesh, material, Affine3A::IDENTITY)).unwrap();
    assert_eq!(look(&mut studio), (Vec3::X, 64));
    assert!(studio.scene().texture(texture).unwrap().levels().is_none(), "no second copy is kept");

    studio.scene().replace_texture(texture, flat([0, 255, 0], 8)).unwrap();
    assert_eq!(look(&mut studio), (Vec3::Y, 64));
    studio.scene().replace_mesh(mesh, cube(4.0)).unwrap();
    assert_eq!(look(&mut studio), (Vec3::Y, 256));
    studio.scene().replace_material(material, Material::unlit(Vec3::Z)).unwrap();
    assert_eq!(look(&mut studio), (Vec3::Z, 256));
    studio
        .scene()
        .set_transform(instance, at(4.0, 0.0, 0.0) * Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0)))
        .unwrap();
    assert_eq!(look(&mut studio), (Vec3::ZERO, 128));
    studio.scene().remove_instance(instance).unwrap();
    assert_eq!(look(&mut studio), (Vec3::ZERO, 0));
}

#[test]
fn a_stale_handle_is_an_error_and_never_another_object() {
    let (mut scene, mut other) = (Scene::new(), Scene::new());
    let old = place(&mut scene, shapes::cuboid(Vec3::ONE), Material::default(), Affine3A::IDENTITY);
    let parts = *scene.instance(old).unwrap();
    assert_eq!(scene.remove_mesh(parts.mesh), Err(SceneError::InUse { kind: "Mesh", users: 1 }));
    scene.remove_instance(old).unwrap();
    assert_eq!(scene.instance_with_index(old.index()), None);
    let new = scene.add_instance(parts).unwrap();
    assert_eq!(scene.instance_with_index(new.index()), Some(new));
    assert_eq!(scene.instance_with_index(u32::MAX), None);
    assert_eq!(scene.set_transform(old, at(1.0, 0.0, 0.0)), Err(SceneError::Stale("Instance")));
    assert_eq!(scene.instance(new).unwrap().transform, Affine3A::IDENTITY);
    place(&mut other, shapes::cuboid(Vec3::ONE), Material::default(), Affine3A::IDENTITY);
    assert!(matches!(other.add_instance(parts), Err(SceneError::Stale(_))));
}

#[test]
fn skinning_equals_moving_the_vertices_by_hand_and_bounds_follow() {
    let rest = shapes::torus(1.5, 0.6).transformed(&(at(20.0, 0.0, 0.0) * Affine3A::from_rotation_x(1.0)));
    let bend = at(0.0, 1.0, 0.0) * Affine3A::from_rotation_y(0.7) * at(-20.0, 0.0, 0.0);
    let picture = |shape, pose: Option<Pose>| {
        let mut scene = Scene::new();
        let id = place(&mut scene, shape, Material::pbr(Vec3::ONE, 0.0, 0.6), Affine3A::IDENTITY);
        scene.add_light(Light::directional(Vec3::NEG_ONE, Vec3::ONE, 3.0)).unwrap();
        let mut studio = Studio::new(scene, [48, 48]);
        studio.shoot(front(), &darkroom());
        pose.into_iter().for_each(|pose| studio.scene().set_pose(id, pose).unwrap());
        studio.shoot(front(), &darkroom())
    };
    let mut skinned = rest.clone();
    skinned.influences = vec![vec![([0, 2, 0, 0], Vec4::new(0.25, 0.75, 0.0, 0.0)); rest.positions.len()]];
    let joints = vec![at(0.0, 3.0, 0.0) * bend, Affine3A::ZERO, at(0.0, -1.0, 0.0) * bend];
    let (posed, by_hand) = (
        picture(skinned, Some(Pose { joints, weights: Vec::new() })),
        picture(rest.transformed(&bend), None),
    );
    assert!(by_hand.count(|pixel| pixel.x > 0.1) > 150 && posed.differences(&by_hand, 0.02) <= 3);
}

#[test]
fn adding_and_removing_in_every_frame_leaves_memory_flat() {
    let (mut studio, settings) = (Studio::new(Scene::new(), [16, 16]), lavis::settings::Settings::default());
    let (mut alive, mut used) = (std::collections::VecDeque::new(), Vec::new());
    for number in 0..120u32 {
        let scene = studio.scene();
        let texture = scene.add_texture(flat([number as u8; 3], 32));
        let mut shape = shapes::sphere(1.0);
        shape.influences = vec![vec![([0; 4], Vec4::X); shape.positions.len()]; number as usize % 2];
        let instance =
            place(scene, shape, Material::default().with_map(Slot::BaseColor, texture), Affine3A::IDENTITY);
        alive.push_back((
            instance,
            texture,
            scene.add_light(Light::point(Vec3::Z * 3.0, Vec3::ONE, 1.0)).unwrap(),
        ));
        if alive.len() > 3 {
            let (instance, texture, light) = alive.pop_front().unwrap();
            let Instance { mesh, material, .. } = *scene.instance(instance).unwrap();
            scene.remove_instance(instance).unwrap();
            (scene.remove_mesh(mesh).and(scene.remove_material(material)).and(scene.remove_texture(texture)))
                .unwrap();
            scene.remove_light(light).unwrap();
        }
        studio.host.draw(front(), &settings, Time::default()).unwrap();
        used.push(studio.device.0.allocated_bytes());
    }
    assert!(used[80..].iter().max() <= used[20..60].iter().max(), "{used:?}");
}

#[test]
fn a_scene_over_the_upload_budget_arrives_whole_in_several_frames() {
    let mut scene = Scene::new();
    for (x, color) in [(-3.0, [255, 0, 0]), (-1.0, [0, 255, 0]), (1.0, [0, 0, 255]), (3.0, [255, 255, 0])] {
        let texture = scene.add_texture(flat(color, 2048));
        place(
            &mut scene,
            shapes::cuboid(Vec3::splat(2.0)),
            Material::unlit(Vec3::ONE).with_map(Slot::BaseColor, texture),
            at(x, 0.0, 0.0),
        );
    }
    let mut studio = Studio::new(scene, [8, 8]);
    studio
        .frame(Time::default(), |frame, target| {
            assert!(!frame.is_complete());
            frame.draw(&View::new(front(), target), &darkroom()).map(drop)
        })
        .unwrap();
    let picture = studio.shoot(front(), &darkroom());
    assert_eq!([0, 2, 4, 6].map(|x| picture.rgb(x, 4)), [Vec3::X, Vec3::Y, Vec3::Z, Vec3::X + Vec3::Y]);
}

#[test]
#[allow(unsafe_code)]
fn an_abandoned_frame_loses_no_upload() {
    use lavis::ash::vk::{Format, ImageUsageFlags as Usage};
    let device = Validated::default();
    let mut renderer = Renderer::new(&device.0).unwrap();
    let texture = renderer.scene_mut().add_texture(flat([0, 255, 0], 4));
    let mut shape = shapes::cuboid(Vec3::splat(9.0));
    shape.influences = vec![vec![([0; 4], Vec4::X); shape.positions.len()]];
    let far_away = place(
        renderer.scene_mut(),
        shape,
        Material::unlit(Vec3::ONE).with_map(Slot::BaseColor, texture),
        at(50.0, 0.0, 0.0),
    );

    let desc = ImageDesc::new(Format::R8G8B8A8_SRGB, [1, 1]);
    let target = gpu::Image::new(&device.0, "target", desc, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC)
        .unwrap()
        .into();
    let mut pixel = gpu::Buffer::new(&device.0, "pixel", 4, MemoryLocation::GpuToCpu).unwrap().into();
    let (mut commands, mut settings) = (Commands::new(&device.0, "frame").unwrap(), darkroom());
    settings.tonemap = lavis::settings::Tonemap::None;
    for is_abandoned in [true, true, false] {
        let mut frame = renderer.begin_frame(Time::default()).unwrap();
        let image = frame.graph().import_image("target", &target, Access::NONE, Access::NONE);
        let buffer = frame.graph().import_buffer("pixel", &pixel, Access::NONE, Access::HOST_READ);
        frame.draw(&View::new(front(), image), &settings).unwrap();
        frame.graph().read_image("read", image, buffer);
        // SAFETY: a frame is either never submitted, or waited for before it is finished.
        unsafe {
            let ticket = frame.record(commands.begin().unwrap()).unwrap();
            if is_abandoned {
                renderer.abandon(ticket).unwrap();
            } else {
                commands.submit(None, None).and(commands.wait()).unwrap();
                renderer.finish(ticket).unwrap();
            }
        }
        renderer.scene_mut().set_transform(far_away, Affine3A::IDENTITY).unwrap();
    }
    assert_eq!(
        std::sync::Arc::<gpu::Buffer>::get_mut(&mut pixel).unwrap().mapped().unwrap(),
        [0, 255, 0, 255]
    );
}

#[test]
fn culling_changes_no_pixel_of_a_crowd_far_from_the_origin() {
    let (mut scene, far) = (Scene::new(), Vec3::new(30_000.0, 0.0, -50_000.0));
    let meshes = [cube(1.0), Mesh::new(shapes::cone(0.6, 2.0, 5)).unwrap()].map(|mesh| scene.add_mesh(mesh));
    let materials = [Vec3::X, Vec3::Y, Vec3::ONE]
        .map(|color| scene.add_material(Material::pbr(color, 0.0, 0.7)).unwrap());
    for index in 0..900 {
        let spot = far
            + Vec3::new((index % 30) as f32 - 15.0, (index % 7) as f32 * 0.3, (index / 30) as f32 - 15.0)
                * 2.0;
        let scale = Vec3::new(if index % 5 == 0 { -1.0 } else { 1.0 }, 1.0 + (index % 4) as f32, 0.7);
        let transform =
            Affine3A::from_scale_rotation_translation(scale, Quat::from_rotation_z(index as f32), spot);
        scene.add_instance(Instance::new(meshes[index % 2], materials[index % 3], transform)).unwrap();
    }
    scene.add_light(Light::directional(Vec3::new(1.0, -0.5, 0.3), Vec3::ONE, 3.0)).unwrap();
    let (mut studio, mut settings) = (Studio::new(scene, [96, 64]), darkroom());
    settings.env.source = lavis::settings::EnvironmentSource::Uniform([0.2; 3]);
    for target in [Vec3::X, Vec3::NEG_Z, Vec3::new(-1.0, -2.0, 1.0)] {
        let camera = Camera::looking_at(far + Vec3::Y * 7.0, far + Vec3::Y * 4.0 + target * 9.0);
        let [culled, whole] = [true, false].map(|shortcuts| {
            settings.shortcuts = shortcuts;
            studio.shoot(camera, &settings)
        });
        assert!(whole.count(|pixel| pixel.truncate() != Vec3::ZERO) > 1500);
        assert_eq!(culled.differences(&whole, 0.0), 0);
    }
}
