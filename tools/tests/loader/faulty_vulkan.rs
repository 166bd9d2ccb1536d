//! Stands in for the Vulkan loader, which `REAL_VULKAN` names, and makes calls fail as `FAULT` says:
//!
//! - `submit=N` or `wait=N`: the device is lost from that call of the kind onward.
//! - `dispatch`: the process aborts when commands that hold a dispatch are submitted.
//! - `invalid`: the first submission makes an invalid call, and loses the device.
//! - `swapchain`: some acquisitions and presentations are suboptimal, and some out of date. Each new swapchain
//!   prints how many image views are alive.
//! - Others describe an unusual device: see `odd_device.rs`.
#![allow(
    unsafe_code,
    clippy::missing_safety_doc,
    clippy::undocumented_unsafe_blocks,
    reason = "each only forwards a call"
)]

mod odd_device;

use std::{
    env,
    ffi::{CStr, c_char},
    sync::{
        LazyLock, OnceLock,
        atomic::{AtomicBool, AtomicU32, Ordering::SeqCst},
    },
};

use ash::vk;

static REAL: LazyLock<ash::Entry> =
    LazyLock::new(|| unsafe { ash::Entry::load_from(env::var("REAL_VULKAN").unwrap()).unwrap() });
static FAULT: LazyLock<String> = LazyLock::new(|| env::var("FAULT").unwrap());
static IS_LOST: AtomicBool = AtomicBool::new(false);
static HAS_DISPATCH: AtomicBool = AtomicBool::new(false);
static LIVE_VIEWS: AtomicU32 = AtomicU32::new(0);

static DISPATCH: OnceLock<vk::PFN_vkCmdDispatch> = OnceLock::new();
static DEVICE: OnceLock<vk::Device> = OnceLock::new();
static FIND: OnceLock<vk::PFN_vkGetDeviceProcAddr> = OnceLock::new();
static SUBMIT: OnceLock<vk::PFN_vkQueueSubmit2> = OnceLock::new();
static WAIT: OnceLock<vk::PFN_vkWaitForFences> = OnceLock::new();
static ACQUIRE: OnceLock<vk::PFN_vkAcquireNextImageKHR> = OnceLock::new();
static PRESENT: OnceLock<vk::PFN_vkQueuePresentKHR> = OnceLock::new();
static NEW_SWAPCHAIN: OnceLock<vk::PFN_vkCreateSwapchainKHR> = OnceLock::new();
static NEW_VIEW: OnceLock<vk::PFN_vkCreateImageView> = OnceLock::new();
static DESTROY_VIEW: OnceLock<vk::PFN_vkDestroyImageView> = OnceLock::new();

type Function = unsafe extern "system" fn();

/// Remembers the real function, and returns ours.
unsafe fn swap<F: Copy>(slot: &OnceLock<F>, real: Function, ours: F) -> Function {
    slot.get_or_init(|| unsafe { std::mem::transmute_copy(&real) });
    unsafe { std::mem::transmute_copy(&ours) }
}

/// The loader's one entry point.
#[unsafe(export_name = "vkGetInstanceProcAddr")]
pub unsafe extern "system" fn find_for_instance(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    unsafe {
        let real = REAL.get_instance_proc_addr(instance, name)?;
        Some(match CStr::from_ptr(name).to_bytes() {
            b"vkGetDeviceProcAddr" => swap(&FIND, real, find_for_device),
            name => odd_device::find(name, real),
        })
    }
}

unsafe extern "system" fn find_for_device(device: vk::Device, name: *const c_char) -> vk::PFN_vkVoidFunction {
    unsafe {
        let real = FIND.wait()(device, name)?;
        DEVICE.get_or_init(|| device);
        Some(match CStr::from_ptr(name).to_bytes() {
            b"vkCmdDispatch" => swap(&DISPATCH, real, dispatch),
            b"vkQueueSubmit2" => swap(&SUBMIT, real, submit),
            b"vkWaitForFences" => swap(&WAIT, real, wait),
            b"vkAcquireNextImageKHR" => swap(&ACQUIRE, real, acquire),
            b"vkQueuePresentKHR" => swap(&PRESENT, real, present),
            b"vkCreateSwapchainKHR" => swap(&NEW_SWAPCHAIN, real, new_swapchain),
            b"vkCreateImageView" => swap(&NEW_VIEW, real, new_view),
            b"vkDestroyImageView" => swap(&DESTROY_VIEW, real, destroy_view),
            name => odd_device::find(name, real),
        })
    }
}

unsafe extern "system" fn dispatch(commands: vk::CommandBuffer, x: u32, y: u32, z: u32) {
    HAS_DISPATCH.store(true, SeqCst);
    unsafe { DISPATCH.wait()(commands, x, y, z) }
}

fn is_lost(kind: &str, calls: &AtomicU32) -> bool {
    let is_due = *FAULT == format!("{kind}={}", calls.fetch_add(1, SeqCst));
    IS_LOST.fetch_or(is_due, SeqCst) || is_due
}

unsafe extern "system" fn submit(
    queue: vk::Queue,
    count: u32,
    infos: *const vk::SubmitInfo2,
    fence: vk::Fence,
) -> vk::Result {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    if *FAULT == "dispatch" && HAS_DISPATCH.load(SeqCst) {
        std::process::abort();
    }
    if *FAULT == "invalid" {
        IS_LOST.store(true, SeqCst);
        let _ = unsafe { WAIT.wait()(*DEVICE.wait(), 0, &fence, vk::TRUE, 0) };
    }
    if is_lost("submit", &CALLS) {
        vk::Result::ERROR_DEVICE_LOST
    } else {
        unsafe { SUBMIT.wait()(queue, count, infos, fence) }
    }
}

unsafe extern "system" fn wait(
    device: vk::Device,
    count: u32,
    fences: *const vk::Fence,
    all: vk::Bool32,
    timeout: u64,
) -> vk::Result {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let real = unsafe { WAIT.wait()(device, count, fences, all, timeout) };
    if is_lost("wait", &CALLS) { vk::Result::ERROR_DEVICE_LOST } else { real }
}

/// Two calls in every `period` get a fault, which is also printed.
fn swapchain_fault(kind: &str, calls: &AtomicU32, period: u32) -> Option<vk::Result> {
    let faults = [None, Some(vk::Result::SUBOPTIMAL_KHR), None, Some(vk::Result::ERROR_OUT_OF_DATE_KHR)];
    let turn = calls.fetch_add(1, SeqCst) % period;
    faults
        .get(turn as usize)?
        .filter(|_| *FAULT == "swapchain")
        .inspect(|fault| eprintln!("{kind}: {fault:?}"))
}

unsafe extern "system" fn acquire(
    device: vk::Device,
    swapchain: vk::SwapchainKHR,
    timeout: u64,
    semaphore: vk::Semaphore,
    fence: vk::Fence,
    index: *mut u32,
) -> vk::Result {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let fault = swapchain_fault("acquire", &CALLS, 11);
    if let Some(refusal @ vk::Result::ERROR_OUT_OF_DATE_KHR) = fault {
        return refusal;
    }
    let real = unsafe { ACQUIRE.wait()(device, swapchain, timeout, semaphore, fence, index) };
    fault.filter(|_| real == vk::Result::SUCCESS).unwrap_or(real)
}

unsafe extern "system" fn present(queue: vk::Queue, info: *const vk::PresentInfoKHR) -> vk::Result {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let real = unsafe { PRESENT.wait()(queue, info) };
    swapchain_fault("present", &CALLS, 17).unwrap_or(real)
}

unsafe extern "system" fn new_swapchain(
    device: vk::Device,
    info: *const vk::SwapchainCreateInfoKHR,
    callbacks: *const vk::AllocationCallbacks,
    swapchain: *mut vk::SwapchainKHR,
) -> vk::Result {
    if *FAULT == "swapchain" {
        eprintln!("live views: {}", LIVE_VIEWS.load(SeqCst));
    }
    unsafe { NEW_SWAPCHAIN.wait()(device, info, callbacks, swapchain) }
}

unsafe extern "system" fn new_view(
    device: vk::Device,
    info: *const vk::ImageViewCreateInfo,
    callbacks: *const vk::AllocationCallbacks,
    view: *mut vk::ImageView,
) -> vk::Result {
    LIVE_VIEWS.fetch_add(1, SeqCst);
    unsafe { NEW_VIEW.wait()(device, info, callbacks, view) }
}

unsafe extern "system" fn destroy_view(
    device: vk::Device,
    view: vk::ImageView,
    callbacks: *const vk::AllocationCallbacks,
) {
    LIVE_VIEWS.fetch_sub(1, SeqCst);
    unsafe { DESTROY_VIEW.wait()(device, view, callbacks) }
}
