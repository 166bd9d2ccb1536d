//! Times the CPU's work for 500 characters of 50 joints that each blend two clips.
//!
//! `cargo run --release -p lavis-samples --example crowd`

use lavis::{
    Time,
    glam::{Affine3A, Quat, Vec3, Vec4},
    scene::{
        Camera, Instance, Material, Mesh, MeshData, Prefab, Rig, Scene,
        animation::{Animator, Binding, Channel, Clip, Interpolation, Node, Property, Skin, Target},
    },
    settings::Settings,
};
use lavis_platform::{Headless, Pixels, open_device};

const CHARACTERS: u16 = 500;
const JOINTS: u16 = 50;
const KEYS: u16 = 30;
const FRAMES: u64 = 200;

fn main() -> anyhow::Result<()> {
    let (mut host, prefab) =
        (Headless::new(&open_device(None, false)?, [64; 2], Pixels::Srgb8)?, character()?);
    let (walk, run, scene) = (prefab.clip("walk")?, prefab.clip("run")?, host.renderer_mut().scene_mut());
    let (prefab, mut crowd) = (scene.add_prefab(prefab)?, Vec::new());
    for number in (0..CHARACTERS).map(f32::from) {
        let mut animator = Animator::default();
        animator.base.set_weight(walk, 0.6).seconds = number / 37.0;
        animator.base.set_weight(run, 0.4).seconds = number / 53.0;
        crowd.push((scene.spawn(prefab, Affine3A::from_translation(Vec3::X * number))?, animator));
    }
    let (camera, settings) =
        (Camera::looking_at(Vec3::new(250.0, 50.0, 600.0), Vec3::X * 250.0), Settings::default());
    let mut times = [Vec::new(), Vec::new()];
    for number in 0..FRAMES {
        let start = cpu_time::ThreadTime::now();
        for (id, animator) in &mut crowd {
            animator.advance(1.0 / 60.0);
            host.renderer_mut().scene_mut().spawned_mut(*id)?.animate(animator)?;
        }
        times[0].push(start.elapsed());
        host.draw(camera, &settings, Time::of_frame(number, 60.0))?;
        times[1].push(start.elapsed());
        host.finish_all()?;
    }
    for (what, mut times) in
        ["Sampling, blending and posing", "The same with a whole frame"].into_iter().zip(times)
    {
        times.sort();
        println!("{what}: {:.2} ms", times[times.len() / 2].as_secs_f64() * 1e3);
    }
    Ok(())
}

/// Five limbs of ten joints, with a triangle on each joint. Both clips key all three parts of every joint.
fn character() -> anyhow::Result<Prefab> {
    let (mut scene, mut rig, mut mesh) = (Scene::new(), Rig::default(), MeshData::default());
    rig.nodes.extend((0..usize::from(JOINTS)).map(|joint| Node::new(joint.checked_sub(5), Vec3::Y / 10.0)));
    rig.skins.push(Skin { joints: (0..JOINTS.into()).map(|joint| (joint, Affine3A::IDENTITY)).collect() });
    mesh.positions = [Vec3::ZERO, Vec3::X / 10.0, Vec3::Y / 10.0].repeat(JOINTS.into());
    mesh.influences = vec![(0..3 * JOINTS).map(|vertex| ([vertex / 3, 0, 0, 0], Vec4::X)).collect()];
    let (mesh, material) = (scene.add_mesh(Mesh::new(mesh)?), scene.add_material(Material::default())?);
    rig.bindings.push(Binding::new(
        0,
        Target::Skinned(scene.add_instance(Instance::new(mesh, material, Affine3A::IDENTITY))?, 0),
    ));
    for (name, axis) in [("walk", Vec3::X), ("run", Vec3::Z)] {
        let (times, mut channels) = ((0..KEYS).map(|key| f32::from(key) / 30.0), Vec::new());
        for joint in 0..usize::from(JOINTS) {
            let swings = || times.clone().map(|time| 0.3 * (6.5 * time + joint as f32).sin());
            let parts = [
                (Property::Translation, swings().flat_map(|swing| [0.0, 0.1 + swing / 30.0, 0.0]).collect()),
                (
                    Property::Rotation,
                    swings().flat_map(|swing| Quat::from_axis_angle(axis, swing).to_array()).collect(),
                ),
                (Property::Scale, swings().flat_map(|swing| [1.0 + swing / 30.0; 3]).collect()),
            ];
            for (property, values) in parts {
                channels.push(Channel::new(
                    joint,
                    property,
                    Interpolation::Linear,
                    times.clone().collect(),
                    values,
                )?);
            }
        }
        rig.clips.push(Clip::new(name, channels));
    }
    Ok(Prefab::new(scene, &rig)?)
}
