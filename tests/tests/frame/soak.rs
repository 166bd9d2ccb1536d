//! Long runs: every pair of effects, and thousands of frames of edits.

use lavis::{
    Time,
    glam::Vec3,
    scene::{Instance, Light, Material, Slot, Texture, shapes},
    settings::{Quality, Settings, Style},
};
use lavis_platform::Pixels;
use lavis_tests::{Studio, at, place};

use crate::faults::{camera, scene, small};

#[test]
#[ignore = "slow"]
fn every_pair_of_effects_runs_together() {
    let (mut studio, effects) = (Studio::new(scene(), [24, 16]), Vec::from_iter(Settings::effects()));
    for (index, first) in effects.iter().enumerate() {
        for (turn, second) in effects[..index].iter().enumerate() {
            let mut settings = small(Quality::Medium);
            // Each effect meets both styles.
            settings.style = ((index + turn) % 2 == 0).then_some(Style::Toon);
            effects
                .iter()
                .for_each(|effect| settings.set_effect(effect, effect == first || effect == second).unwrap());
            let picture = (0..2)
                .map(|frame| studio.step(camera(), &settings, Time::of_frame(frame, 24.0)))
                .last()
                .unwrap();
            assert_eq!(picture.count(|pixel| pixel.is_finite()), 24 * 16, "{first} with {second}");
            assert!(picture.center().length() > 0.01, "{first} with {second} is black");
        }
    }
}

#[test]
#[ignore = "slow"]
fn five_thousand_frames_of_loading_editing_resizing_and_toggling_leave_memory_flat() {
    const ROUND: usize = 250;
    let (mut studio, effects) = (Studio::new(scene(), [16, 16]), Vec::from_iter(Settings::effects()));
    let mut held = Vec::new();
    for _ in 0..5000 / ROUND {
        let mut settings = small(Quality::Low);
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/inputs/interleaved/odd.glb");
        let model = lavis::import::load(file, &Default::default()).unwrap();
        studio.host.renderer_mut().set_scene(model.scene).unwrap();
        studio.scene().add_light(Light::directional(-Vec3::ONE, Vec3::ONE, 3.0)).unwrap();
        for step in 0..ROUND {
            if step % 50 == 0 {
                studio.host.resize([9 + step as u32 / 25, 8], Pixels::Linear32).unwrap();
            }
            settings.set_effect(&effects[step / 5 % effects.len()], step % 5 < 2).unwrap();
            let texture = studio.scene().add_texture(Texture::from_fn("dot", [2, 2], |_, _| [step as u8; 4]));
            let material = Material::pbr(Vec3::ONE, 0.0, 0.5).with_map(Slot::BaseColor, texture);
            let ball = place(studio.scene(), shapes::cuboid(Vec3::ONE), material, at(1.0, 0.0, 0.0));
            let lamp = studio.scene().add_light(Light::point(Vec3::Y, Vec3::ONE, 1.0)).unwrap();
            let drawn = studio.host.draw(camera(), &settings, Time::of_frame(step as u64, 24.0));
            drawn.unwrap();
            let scene = studio.scene();
            let Instance { mesh, material, .. } = *scene.instance(ball).unwrap();
            scene.remove_light(lamp).and(scene.remove_instance(ball)).unwrap();
            scene
                .remove_mesh(mesh)
                .and(scene.remove_material(material))
                .and(scene.remove_texture(texture))
                .unwrap();
        }
        studio.host.finish_all().unwrap();
        held.push((studio.device.0.allocated_bytes(), crate::allocations::HELD.get()));
    }
    // The heap may gain what other threads' rounds happen to leave with this one, but not 100 bytes a frame.
    let (device, heap) = (held[0].0.max(held[1].0), held[1].1 + 100 * 4500);
    assert!(held[2..].iter().all(|now| now.0 <= device && now.1 <= heap), "{held:?}");
}
