//! Clones of meshes, textures and scenes whose data has gone to the device.

use lavis::{
    Time,
    glam::{Affine3A, Vec3},
    scene::*,
};
use lavis_tests::{Studio, at, darkroom, place};

use crate::editing::{cube, flat, front, look};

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
