//! A host's device that lacks a feature, or runs out of memory.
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
    scene::{Camera, Light, Material, Scene, Slot, Texture, shapes},
    settings::{Quality, Settings},
};
use lavis_platform::{Headless, Pixels};
use lavis_tests::{Validated, at, place};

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

pub fn scene() -> Scene {
    let mut scene = Scene::new();
    let texture =
        scene.add_texture(Texture::from_fn("check", [8, 8], |x, y| [255 * ((x ^ y) & 1) as u8, 99, 0, 255]));
    let material = Material::pbr(Vec3::ONE, 0.0, 0.5).with_map(Slot::BaseColor, texture);
    place(&mut scene, shapes::cuboid(Vec3::ONE), material, at(0.0, 0.0, 0.0));
    scene.add_light(Light::directional(-Vec3::ONE, Vec3::ONE, 3.0)).unwrap();
    scene.add_light(Light::point(Vec3::ONE, Vec3::ONE, 1.0)).unwrap();
    scene
}

pub fn camera() -> Camera {
    Camera::looking_at(Vec3::new(1.0, 1.0, 2.0), Vec3::ZERO)
}

pub fn small(quality: Quality) -> Settings {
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
