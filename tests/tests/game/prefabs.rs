use lavis::{
    Time,
    glam::{Affine3A, Vec3},
    import,
    scene::{
        Light, Material, Prefab, Rig, Scene, SceneError,
        animation::{Animator, Binding, Node, Target},
    },
    serde_json::json,
};
use lavis_tests::{Studio, assert_close, at, darkroom, front, place, square};

use crate::SIZE;

/// A red unit square, a node `tip` one above it, and a lamp.
pub fn tile() -> Prefab {
    let (mut scene, mut rig) = (Scene::new(), Rig::default());
    let face = place(&mut scene, square(1.0), Material::unlit(Vec3::X), Affine3A::IDENTITY);
    scene.add_light(Light::point(Vec3::Z, Vec3::ONE, 1.0)).unwrap();
    rig.nodes.push_mut(Node::new(None, Vec3::ZERO)).name = "face".into();
    rig.nodes.push_mut(Node::new(Some(0), Vec3::Y)).name = "tip".into();
    rig.bindings.push(Binding::new(0, Target::Instance(face)));
    Prefab::new(scene, &rig).unwrap()
}

#[test]
fn copies_spawned_into_a_live_scene_move_hide_and_go_as_one() {
    let mut studio = Studio::new(Scene::new(), SIZE);
    studio.shoot(front(), &darkroom());
    let scene = studio.scene();
    let prefab = scene.add_prefab(tile()).unwrap();
    let [left, right] = [-1.0, 1.0].map(|x| scene.spawn(prefab, at(x, 0.0, 0.0)).unwrap());
    assert_eq!((scene.materials().count(), scene.instances().count(), scene.lights().count()), (1, 2, 2));
    let prop = scene.spawn(prefab, Affine3A::from_scale(Vec3::splat(0.5))).unwrap();
    let tip = scene.prefab(prefab).unwrap().node("tip").unwrap();
    scene.spawned_mut(prop).unwrap().attach(right, tip).unwrap();
    scene.spawned_mut(right).unwrap().set_transform(at(1.0, -1.0, 0.0)).unwrap();
    assert_close(
        scene.light(scene.spawned(right).unwrap().lights()[0]).unwrap().position,
        Vec3::new(1.0, -1.0, 1.0),
        1e-6,
    );
    let picture = studio.shoot(front(), &darkroom());
    assert_eq!([picture.rgb(16, 32), picture.rgb(48, 48), picture.rgb(48, 32)], [Vec3::X; 3]);
    let red = |studio: &mut Studio| studio.shoot(front(), &darkroom()).count(|pixel| pixel.x > 0.5);
    assert_eq!(red(&mut studio), 256 + 256 + 64);
    studio.scene().spawned_mut(right).unwrap().set_visible(false).unwrap();
    assert_eq!((red(&mut studio), studio.scene().lights().filter(|(_, it)| it.visible).count()), (256, 1));
    studio.scene().spawned_mut(prop).unwrap().detach().unwrap();
    assert_eq!(red(&mut studio), 256 + 64);
    studio.scene().spawned_mut(prop).unwrap().attach(left, tip).unwrap();
    studio.scene().despawn(left).unwrap();
    assert_eq!((red(&mut studio), studio.scene().instances().count()), (0, 1));

    let scene = studio.scene();
    assert!(matches!(scene.remove_prefab(prefab), Err(SceneError::InUse { users: 1, .. })));
    scene.despawn(right).unwrap();
    scene.remove_prefab(prefab).unwrap();
    assert_eq!((scene.materials().count(), scene.lights().count()), (0, 0));
}

#[test]
fn a_files_still_nodes_are_found_by_name_and_an_animated_material_is_each_copys_own() {
    let folder = tempfile::tempdir().unwrap();
    let numbers = [0f32, 0., 0., 1., 0., 0., 0., 1., 0., 0., 1.];
    std::fs::write(folder.path().join("a.bin"), bytemuck::cast_slice(&numbers)).unwrap();
    let accessor = |offset: u32, count: u32, kind: &str| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": kind});
    let target = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/materials/0/pbrMetallicRoughness/roughnessFactor"}}});
    let file = json!({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "a.bin", "byteLength": 44}],
        "bufferViews": [{"buffer": 0, "byteLength": 44}],
        "accessors": [accessor(0, 3, "VEC3"), accessor(36, 2, "SCALAR")],
        "materials": [{}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "nodes": [{"name": "Frame", "translation": [0, 2, 0], "children": [1]}, {"name": "Door", "mesh": 0, "translation": [1, 0, 0]}],
        "animations": [{"name": "Rust", "samplers": [{"input": 1, "output": 1}], "channels": [{"sampler": 0, "target": target}]}],
    });
    std::fs::write(folder.path().join("a.gltf"), file.to_string()).unwrap();
    let prefab = import::load_prefab(folder.path().join("a.gltf"), &Default::default()).unwrap();
    let (frame, door, mut animator) = (
        prefab.node("Frame").unwrap(),
        prefab.node("Door").unwrap(),
        Animator::playing(prefab.clip("Rust").unwrap()),
    );
    assert!(prefab.node("Window").unwrap_err().to_string().contains("\"Door\""));
    let mut scene = Scene::new();
    let prefab = scene.add_prefab(prefab).unwrap();
    let [a, b] = [0.0, 5.0].map(|z| scene.spawn(prefab, at(0.0, 0.0, z)).unwrap());
    animator.advance(0.25);
    animator.joint(frame).turn = lavis::glam::Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
    scene.spawned_mut(b).unwrap().animate(&animator).unwrap();
    scene.spawned_mut(a).unwrap().set_node_visible(frame, false).unwrap();
    let [a, b] = [a, b].map(|id| {
        *scene.instance(scene.spawned(id).unwrap().instances_at(door).unwrap().next().unwrap()).unwrap()
    });
    assert_close(a.transform.translation.into(), Vec3::new(1.0, 2.0, 0.0), 1e-6);
    assert_close(b.transform.translation.into(), Vec3::new(0.0, 3.0, 5.0), 1e-6);
    assert_eq!((a.mesh, a.visible, b.visible), (b.mesh, false, true));
    assert_eq!([a, b].map(|it| scene.material(it.material).unwrap().roughness), [1.0, 0.25]);
}

#[test]
fn stale_and_foreign_handles_are_refused_and_change_nothing() {
    let (mut scene, mut other) = (Scene::new(), Scene::new());
    let (own, foreign) = (scene.add_prefab(tile()).unwrap(), other.add_prefab(tile()).unwrap());
    let [a, b, gone] = [0; 3].map(|_| scene.spawn(own, Affine3A::IDENTITY).unwrap());
    let [tip, foreign_tip] =
        [(&scene, own), (&other, foreign)].map(|(scene, id)| scene.prefab(id).unwrap().node("tip").unwrap());
    scene.despawn(gone).unwrap();
    scene.spawned_mut(a).unwrap().attach(b, tip).unwrap();
    let before = format!("{scene:?}");
    let (mut foreign_pose, mut broken_pose) = (Animator::default(), Animator::default());
    foreign_pose.joint(foreign_tip);
    broken_pose.joint(tip).translation = Some(Vec3::NAN);
    let held = scene.prefab(own).unwrap().clone();
    let refusals = [
        scene.spawn(foreign, Affine3A::IDENTITY).err(),
        scene.spawn(own, Affine3A::NAN).err(),
        scene.add_prefab(held).err(),
        scene.despawn(gone).err(),
        scene.spawned_mut(gone).err(),
        scene.spawned(a).unwrap().node_transform(foreign_tip).err(),
        scene.spawned_mut(a).unwrap().attach(gone, tip).err(),
        scene.spawned_mut(a).unwrap().attach(b, foreign_tip).err(),
        scene.spawned_mut(b).unwrap().attach(a, tip).err(),
        scene.spawned_mut(b).unwrap().animate(&foreign_pose).err(),
        scene.spawned_mut(b).unwrap().animate(&broken_pose).err(),
        scene.spawned_mut(b).unwrap().set_tint(lavis::glam::Vec4::NAN).err(),
    ];
    assert_eq!(refusals.iter().position(Option::is_none), None);
    assert_eq!(format!("{scene:?}"), before);
}

#[test]
#[ignore = "slow"]
fn memory_is_flat_over_ten_thousand_frames_of_spawning_and_removing() {
    let mut studio = Studio::new(Scene::new(), [8; 2]);
    let prefab = studio.scene().add_prefab(crate::animation::arm()).unwrap();
    let (mut alive, mut used) = (std::collections::VecDeque::new(), Vec::new());
    for number in 0..10_000u32 {
        let (scene, count) = (studio.scene(), number as usize % 4);
        alive.extend((0..count).map(|_| scene.spawn(prefab, Affine3A::IDENTITY).unwrap()));
        alive
            .iter()
            .rev()
            .take(count)
            .for_each(|id| scene.spawned_mut(*id).unwrap().set_tint(lavis::glam::Vec4::splat(0.5)).unwrap());
        alive.drain(..alive.len().saturating_sub(20)).for_each(|id| scene.despawn(id).unwrap());
        // A frame that only uploads and skins is enough for most.
        match number % 50 {
            0 => studio.host.draw(front(), &darkroom(), Time::default()).unwrap(),
            _ => studio.frame(Time::default(), |_, _| Ok(())).unwrap(),
        }
        if [1_000, 9_000].contains(&number) {
            studio.host.finish_all().unwrap();
            used.push((studio.device.0.allocated_bytes(), format!("{:?}", studio.scene()).len()));
        }
    }
    assert_eq!(used[0].0, used[1].0);
    // Generations grow by a digit or two.
    assert!(used[1].1 < used[0].1 * 21 / 20, "{used:?}");
}
