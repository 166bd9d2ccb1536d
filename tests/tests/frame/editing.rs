//! A scene that changes between frames.

use lavis::{
    Renderer, Time, View,
    glam::{Affine3A, Quat, Vec3, Vec4},
    gpu::{self, Access, Commands, ImageDesc, MemoryLocation},
    scene::*,
};
use lavis_tests::{Studio, Validated, at, darkroom, orthographic, place};

fn front() -> Camera {
    orthographic(Vec3::Z * 9.0, Vec3::ZERO, 8.0)
}

fn cube(side: f32) -> Mesh {
    Mesh::new(shapes::cuboid(Vec3::splat(side))).unwrap()
}

fn flat(color: [u8; 3], side: u32) -> Texture {
    Texture::new(
        "flat",
        [side; 2],
        TextureFormat::Rgba8,
        vec![[color[0], color[1], color[2], 255].repeat((side * side) as usize)],
    )
    .unwrap()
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

/// A studio that has drawn, and so uploaded, a red cube that covers 64 pixels.
fn uploaded_cube() -> (Studio, InstanceId, MeshId, TextureId) {
    let mut scene = Scene::new();
    let (mesh, texture) = (scene.add_mesh(cube(2.0)), scene.add_texture(flat([255, 0, 0], 4)));
    let instance = show(&mut scene, mesh, texture).unwrap();
    let mut studio = Studio::new(scene, [32, 32]);
    assert_eq!(look(&mut studio), (Vec3::X, 64));
    assert!(studio.scene().mesh(mesh).unwrap().geometry().is_none(), "no second copy is kept");
    (studio, instance, mesh, texture)
}

fn show(scene: &mut Scene, mesh: MeshId, texture: TextureId) -> Result<InstanceId, SceneError> {
    let material = scene.add_material(Material::unlit(Vec3::ONE).with_map(Slot::BaseColor, texture))?;
    scene.add_instance(Instance::new(mesh, material, Affine3A::IDENTITY))
}

fn clones(scene: &Scene, mesh: MeshId, texture: TextureId) -> (Mesh, Texture) {
    (scene.mesh(mesh).unwrap().clone(), scene.texture(texture).unwrap().clone())
}

/// The next frame's middle color, and how many pixels are not black.
fn look(studio: &mut Studio) -> (Vec3, usize) {
    let picture = studio.step(front(), &darkroom(), Time::default());
    (picture.center(), picture.count(|pixel| pixel.truncate() != Vec3::ZERO))
}

#[test]
fn clones_of_uploaded_meshes_and_textures_draw_whatever_became_of_the_originals() {
    let (mut studio, instance, mesh, texture) = uploaded_cube();
    let (small, red) = clones(studio.scene(), mesh, texture);
    let scene = studio.scene();
    let twins = (scene.add_mesh(small.clone()), scene.add_texture(red.clone()));
    let twin = show(scene, twins.0, twins.1).unwrap();
    scene.set_transform(instance, at(3.0, 0.0, 0.0)).unwrap();
    assert_eq!(look(&mut studio), (Vec3::X, 128));

    let scene = studio.scene();
    let material = scene.instance(twin).unwrap().material;
    scene.remove_instance(twin).and(scene.remove_material(material)).unwrap();
    scene.remove_mesh(twins.0).and(scene.remove_texture(twins.1)).unwrap();
    scene.replace_mesh(mesh, cube(4.0)).and(scene.replace_texture(texture, flat([0, 255, 0], 4))).unwrap();
    scene.set_transform(instance, Affine3A::IDENTITY).unwrap();
    assert_eq!(look(&mut studio), (Vec3::Y, 256));
    let scene = studio.scene();
    scene.replace_mesh(mesh, small.clone()).and(scene.replace_texture(texture, red.clone())).unwrap();
    assert_eq!(look(&mut studio), (Vec3::X, 64));

    studio.host.renderer_mut().set_scene(Scene::new()).unwrap();
    assert_eq!(look(&mut studio), (Vec3::ZERO, 0));
    let scene = studio.scene();
    let (mesh, texture) = (scene.add_mesh(small), scene.add_texture(red));
    show(scene, mesh, texture).unwrap();
    assert_eq!(look(&mut studio), (Vec3::X, 64));
}

#[test]
fn clones_of_uploaded_meshes_can_be_made_deformable() {
    let mut scene = Scene::new();
    // So that no range starts at zero.
    scene.add_mesh(cube(1.0));
    scene.add_mesh(cube(1.0).deformable());
    let ramp =
        scene.add_texture(Texture::from_fn("ramp", [8, 8], |x, y| [x as u8 * 32, y as u8 * 32, 99, 255]));
    let material = Material::pbr(Vec3::ONE, 0.0, 0.6).with_map(Slot::BaseColor, ramp);
    let instance = place(&mut scene, shapes::sphere(3.0), material, Affine3A::IDENTITY);
    scene.add_light(Light::directional(Vec3::NEG_ONE, Vec3::ONE, 3.0)).unwrap();
    let mesh = scene.instance(instance).unwrap().mesh;
    let mut studio = Studio::new(scene, [32, 32]);
    let rigid = studio.shoot(front(), &darkroom());
    // The second time, the clone's source is already deformable.
    for _ in 0..2 {
        let clone = studio.scene().mesh(mesh).unwrap().clone().deformable();
        studio.scene().replace_mesh(mesh, clone).unwrap();
        let deformable = studio.shoot(front(), &darkroom());
        assert!(rigid.count(|pixel| pixel.z > 0.01) > 200 && deformable.differences(&rigid, 0.02) <= 3);
    }
}

#[test]
fn clones_of_color_textures_are_read_undecoded_as_pictures() {
    let mut scene = Scene::new();
    let gray = flat([128; 3], 4);
    let texture = scene.add_texture(gray.clone());
    place(&mut scene, shapes::sphere(3.0), Material::toon(Vec3::ONE), Affine3A::IDENTITY);
    scene.add_light(Light::directional(Vec3::NEG_Z, Vec3::ONE, 3.0)).unwrap();
    scene.set_picture("ramp", Some(gray));
    let (mut studio, mut settings) = (Studio::new(scene, [16, 16]), darkroom());
    settings.toon.ramp = Some(lavis::settings::Picture("ramp".into()));
    let original = studio.shoot(front(), &settings);
    let clone = studio.scene().texture(texture).unwrap().clone();
    studio.scene().set_picture("ramp", Some(clone));
    assert!(original.center().x > 0.01);
    assert_eq!(studio.shoot(front(), &settings).differences(&original, 0.0), 0);
}

#[test]
fn clones_of_a_scene_restore_it() {
    let (mut studio, instance, mesh, texture) = uploaded_cube();
    let saved = studio.scene().clone();
    for is_assigned in [true, false, true] {
        let scene = studio.scene();
        scene
            .replace_mesh(mesh, cube(4.0))
            .and(scene.replace_texture(texture, flat([0, 255, 0], 4)))
            .unwrap();
        scene.set_transform(instance, at(0.0, 1.0, 0.0)).unwrap();
        assert_eq!(look(&mut studio), (Vec3::Y, 256));
        match is_assigned {
            true => *studio.scene() = saved.clone(),
            false => studio.host.renderer_mut().set_scene(saved.clone()).unwrap(),
        }
        assert_eq!(look(&mut studio), (Vec3::X, 64));
    }
}

#[test]
fn clones_from_another_renderer_are_refused_and_later_frames_draw() {
    fn is_refused<T>(result: Result<T, impl ToString>) -> bool {
        result.is_err_and(|error| error.to_string().contains("uploaded by another renderer"))
    }
    let (mut other, _, mesh, texture) = uploaded_cube();
    let (foreign, (foreign_mesh, foreign_texture)) =
        (other.scene().clone(), clones(other.scene(), mesh, texture));
    drop(other);

    let (mut studio, _, mesh, texture) = uploaded_cube();
    let scene = studio.scene();
    assert!(is_refused(scene.replace_mesh(mesh, foreign_mesh.clone())));
    assert!(is_refused(scene.replace_texture(texture, foreign_texture.clone())));
    let unused = (scene.add_mesh(foreign_mesh.deformable()), scene.add_texture(foreign_texture.clone()));
    assert!(is_refused(show(scene, unused.0, texture)) && is_refused(show(scene, mesh, unused.1)));
    assert!(is_refused(studio.host.renderer_mut().set_scene(foreign.clone())));
    assert_eq!(look(&mut studio), (Vec3::X, 64));

    studio.scene().set_picture("ramp", Some(foreign_texture));
    assert!(is_refused(studio.host.draw(front(), &darkroom(), Time::default())));
    assert_eq!(look(&mut studio), (Vec3::X, 64));

    *studio.scene() = foreign;
    assert!(is_refused(studio.host.draw(front(), &darkroom(), Time::default())));
    assert_eq!(look(&mut studio), (Vec3::ZERO, 0));
}

#[test]
fn clones_hold_gpu_memory_until_the_last_is_dropped() {
    let (mut studio, _, mesh, texture) = uploaded_cube();
    let sphere = Mesh::new(shapes::sphere(1.0)).unwrap();
    // Each round uploads anew, and holds the clones for as long as `held` has room.
    let growth = |studio: &mut Studio, room: usize, is_mesh: bool| {
        let (mut held, mut used) = (std::collections::VecDeque::new(), Vec::new());
        for round in 0..24 {
            let scene = studio.scene();
            match (is_mesh, round % 2) {
                (true, 0) => scene.replace_mesh(mesh, sphere.clone()),
                (true, _) => scene.replace_mesh(mesh, scene.mesh(mesh).unwrap().clone().deformable()),
                (false, _) => scene.replace_texture(texture, flat([255; 3], 64)),
            }
            .unwrap();
            look(studio);
            held.push_front(clones(studio.scene(), mesh, texture));
            held.truncate(room);
            used.push(studio.device.0.allocated_bytes());
        }
        used[16..].iter().max() > used[8..12].iter().max()
    };
    for is_mesh in [true, false] {
        assert!(!growth(&mut studio, 2, is_mesh), "memory of dropped clones is reused");
        assert!(growth(&mut studio, 24, is_mesh), "memory of live clones is not");
    }
}
