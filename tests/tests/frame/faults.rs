//! Memory that runs out, and long runs.
#![allow(unsafe_code)]

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicI64, Ordering::SeqCst},
};

use lavis::{
    Error, Result, Time,
    glam::Vec3,
    gpu::{Allocate, Device, HostDevice},
    gpu_allocator::{self, AllocationError, vulkan::*},
    scene::{Camera, Instance, Light, Material, Scene, Slot, Texture, shapes},
    settings::{Quality, Settings, Style},
};
use lavis_platform::{Headless, Pixels};
use lavis_tests::{Studio, Validated, at, place};

/// A host's allocator that fails once, when its countdown reaches zero.
struct Flaky {
    inner: Mutex<Allocator>,
    countdown: AtomicI64,
    live: AtomicI64,
}

// SAFETY: what it hands out is gpu-allocator's.
unsafe impl Allocate for Flaky {
    fn allocate(&self, wanted: &AllocationCreateDesc) -> gpu_allocator::Result<Allocation> {
        if self.countdown.fetch_sub(1, SeqCst) == 0 {
            return Err(AllocationError::OutOfMemory);
        }
        self.live.fetch_add(1, SeqCst);
        self.inner.allocate(wanted)
    }

    fn free(&self, allocation: Allocation) -> gpu_allocator::Result<()> {
        self.live.fetch_sub(1, SeqCst);
        self.inner.free(allocation)
    }
}

fn lent_by(owner: &Device) -> HostDevice {
    HostDevice::new(owner.raw().clone(), owner.adapter().raw, *owner.queue(), owner.queue_family())
}

fn flaky_device(owner: &Device) -> (Arc<Device>, Arc<Flaky>) {
    let inner = Allocator::new(&AllocatorCreateDesc {
        instance: owner.instance().raw().clone(),
        device: owner.raw().clone(),
        physical_device: owner.adapter().raw,
        debug_settings: Default::default(),
        buffer_device_address: false,
        allocation_sizes: gpu_allocator::AllocationSizes::new(4 << 20, 4 << 20),
    });
    let flaky = Arc::new(Flaky { inner: Mutex::new(inner.unwrap()), countdown: (-1).into(), live: 0.into() });
    let mut lent = lent_by(owner);
    lent.allocator = Some(flaky.clone());
    // SAFETY: the owner has the required features, and outlives this in every test.
    (unsafe { Device::borrowed(owner.instance().clone(), lent) }.unwrap(), flaky)
}

fn scene() -> Scene {
    let mut scene = Scene::new();
    let texture =
        scene.add_texture(Texture::from_fn("check", [8, 8], |x, y| [255 * ((x ^ y) & 1) as u8, 99, 0, 255]));
    let material = Material::pbr(Vec3::ONE, 0.0, 0.5).with_map(Slot::BaseColor, texture);
    place(&mut scene, shapes::cuboid(Vec3::ONE), material, at(0.0, 0.0, 0.0));
    scene.add_light(Light::directional(-Vec3::ONE, Vec3::ONE, 3.0)).unwrap();
    scene.add_light(Light::point(Vec3::ONE, Vec3::ONE, 1.0)).unwrap();
    scene
}

fn camera() -> Camera {
    Camera::looking_at(Vec3::new(1.0, 1.0, 2.0), Vec3::ZERO)
}

fn small(quality: Quality) -> Settings {
    let mut settings = Settings::default();
    settings.set_quality(quality);
    settings.set("shadows.size", "64").unwrap();
    settings.set("env.source", "[0.5,0.5,0.5]").unwrap();
    settings
}

#[test]
fn a_borrowed_device_that_lacks_a_feature_is_refused_by_name() {
    let owner = Validated::default();
    let mut lent = lent_by(&owner.0);
    lent.features.depth_clamp = 0;
    // SAFETY: it is refused before anything is made on it.
    let refused = unsafe { Device::borrowed(owner.0.instance().clone(), lent) };
    assert!(matches!(refused, Err(Error::NoDevice(text)) if text.ends_with("lacks depthClamp")));
}

#[test]
fn a_path_that_the_host_did_not_enable_is_unsupported_and_no_switch_changes_that() {
    use lavis::gpu::{Adapter, Support};
    let owner = Validated::default();
    let mut lent = lent_by(&owner.0);
    (lent.features, lent.has_bindless, lent.extensions) = (Adapter::required_features(), false, Vec::new());
    // SAFETY: the device has all that `lent` claims, and outlives the borrower.
    let device = unsafe { Device::borrowed(owner.0.instance().clone(), lent) }.unwrap();
    let has = device.capabilities();
    let optional = [has.bindless, has.anisotropic_filtering, has.bc_textures, has.calibrated_timestamps];
    assert_eq!(optional, [Support::Unsupported; 4]);
    let (mut renderer, mut switches) =
        (lavis::Renderer::new(&device).unwrap(), lavis::graph::Switches::default());
    for is_wanted in [false, true] {
        switches.bindless = Some(is_wanted);
        renderer.set_switches(switches);
        assert_eq!(renderer.capabilities(), has);
    }
}

#[test]
fn each_allocation_may_fail_with_one_typed_error_no_leak_and_the_same_picture_afterwards() {
    let owner = Validated::default();
    let (device, flaky) = flaky_device(&owner.0);
    let settings = small(Quality::Low);
    let open = || -> Result<Headless> {
        let mut host = Headless::new(&device, [16, 16], Pixels::Srgb8)?;
        host.renderer_mut().set_scene(scene())?;
        Ok(host)
    };
    let shoot = |host: &mut Headless| host.render(camera(), &settings, Time::default());
    let expected = shoot(&mut open().unwrap()).unwrap();
    let count = -1 - flaky.countdown.load(SeqCst);
    assert!(count > 10, "{count} allocations");
    for turn in 0..count {
        flaky.countdown.store(turn, SeqCst);
        let error = match open() {
            Err(error) => error,
            Ok(mut host) => {
                let error = shoot(&mut host).expect_err("the failure was swallowed");
                assert!(shoot(&mut host).unwrap() == expected, "after \"{error}\" the picture differs");
                error
            }
        };
        assert!(matches!(error, Error::OutOfMemory(_)), "{error}");
        assert_eq!(flaky.live.load(SeqCst), 0, "after \"{error}\" memory is left");
    }
}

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
