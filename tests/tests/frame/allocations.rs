//! A steady frame makes no heap allocation.
#![allow(unsafe_code)]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

use lavis::{
    Time,
    glam::Vec3,
    profile::Timing,
    scene::{Camera, Light},
    settings::{Quality, Settings},
};
use lavis_tests::Studio;

use crate::scenes::yard;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    /// The bytes that this thread has taken, less those that it has given back.
    pub static HELD: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static COUNTING: Counting = Counting;

// SAFETY: it hands every call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        HELD.set(HELD.get() + layout.size() as isize);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn a_turning_camera_over_solid_surfaces_with_lamps_and_ink_allocates_nothing() {
    let (mut scene, _) = yard();
    (0..6).for_each(|x| {
        _ = scene.add_light(Light::point(Vec3::new(x as f32, 3.0, 3.0), Vec3::ONE, 5.0)).unwrap()
    });
    let (mut studio, mut settings) = (Studio::new(scene, [32, 18]), Settings::default());
    settings.set_quality(Quality::Medium);
    settings.outline.enabled = true;
    (settings.shadows.size, settings.shadows.lamp_size, settings.shadows.lamps) = (64, 64, 1);
    studio.host.renderer_mut().set_timing(Timing::Overlapped);
    let counts = std::array::from_fn::<_, 20, _>(|frame| {
        let camera = Camera::looking_at(Vec3::new(0.0, 1.5, 9.0), Vec3::X * frame as f32 * 1e-3);
        let before = ALLOCATIONS.get();
        let drawn = studio.host.draw(camera, &settings, Time::of_frame(frame as u64, 60.0));
        drawn.unwrap();
        ALLOCATIONS.get() - before
    });
    assert!(counts[0] > 0 && counts[14..] == [0; 6], "{counts:?}");
}
