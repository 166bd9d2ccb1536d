//! The engine's device: its features, its allocator, its loader and its profiler.

use std::{
    cell::{Cell, RefCell},
    ffi::{CStr, c_char, c_void},
    sync::{
        OnceLock,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
};

use lavis::ash::vk::Handle;

use crate::engine::*;

#[test]
fn a_device_is_judged_by_what_it_was_created_with() {
    unsafe {
        let mut vulkan = Vulkan::new();
        let capabilities = |vulkan: &Vulkan| {
            let mut device = 0;
            ok(vulkan.lend(|_| (), &mut device));
            let properties = get!(lavisGetDeviceProperties(device), info!(LavisDeviceProperties));
            ok(lavisDestroyDevice(device));
            properties.capabilities
        };
        let (all, adapter) =
            (capabilities(&vulkan), vulkan.instance.choose_adapters(None).unwrap().remove(0));
        let has = |bit: LavisCapabilityFlagBits| all & bit as u32 != 0;
        assert_eq!(has(LavisCapabilityFlagBits::BindlessBit), adapter.has_bindless);
        assert_eq!(has(LavisCapabilityFlagBits::RayQueryBit), adapter.has_ray_query);
        vulkan.needs.features.features.pipeline_statistics_query = 0;
        assert_eq!(all - capabilities(&vulkan), LavisCapabilityFlagBits::PipelineStatisticsBit as u32);

        refused(vulkan.lend(|info| info.get_instance_proc_addr = None, &mut 0), ErrorInvalidArgument, "null");
        refused(vulkan.lend(|info| info.queue_family_index = 99, &mut 0), ErrorNoDevice, "queue");
        LOADER.get_or_init(|| vulkan.instance.entry().static_fn().get_instance_proc_addr);
        let older = vulkan.lend(|info| info.get_instance_proc_addr = Some(older_loader), &mut 0);
        refused(older, ErrorNoDevice, "apiVersion");
        vulkan.needs.features.features.depth_clamp = 0;
        refused(vulkan.lend(|_| (), &mut 0), ErrorNoDevice, "depthClamp");
        vulkan.needs.vulkan13.synchronization2 = 0;
        refused(vulkan.lend(|_| (), &mut 0), ErrorNoDevice, "synchronization2");
    }
}

/// A loader that withholds a device's functions, as one does those past the instance's `apiVersion`.
unsafe extern "system" fn older_loader(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    unsafe extern "system" fn withhold(_: vk::Device, _: *const c_char) -> vk::PFN_vkVoidFunction {
        None
    }
    if CStr::from_ptr(name) != c"vkGetDeviceProcAddr" {
        return LOADER.get().unwrap()(instance, name);
    }
    std::mem::transmute::<vk::PFN_vkGetDeviceProcAddr, vk::PFN_vkVoidFunction>(withhold)
}

/// Gives each request a block of its own, and starts past its first bytes.
struct Allocator {
    device: lavis::ash::Device,
    types: vk::PhysicalDeviceMemoryProperties,
    has_addresses: bool,
    bytes: AtomicU64,
    is_full: AtomicBool,
}

unsafe extern "C" fn allocate(
    data: *mut c_void,
    info: *const LavisAllocationInfo,
    found: *mut LavisAllocation,
) -> vk::Result {
    let (this, info) = (&*data.cast::<Allocator>(), &*info);
    if this.is_full.load(Relaxed) {
        return vk::Result::ERROR_OUT_OF_DEVICE_MEMORY;
    }
    let vk::MemoryRequirements { size, alignment: offset, memory_type_bits } = info.requirements;
    let suits = |index: &u32| {
        memory_type_bits & 1 << index != 0
            && this.types.memory_types[*index as usize].property_flags.contains(info.required_flags)
    };
    let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
    let block = vk::MemoryAllocateInfo::default()
        .allocation_size(offset + size)
        .memory_type_index((0..32).find(suits).unwrap());
    let block = if this.has_addresses { block.push_next(&mut flags) } else { block };
    let memory = this.device.allocate_memory(&block, None).unwrap();
    let map = || this.device.map_memory(memory, offset, size, Default::default()).unwrap();
    let mapped = if info.required_flags.is_empty() { null_mut() } else { map() };
    *found =
        LavisAllocation { memory, offset, mapped, handle: std::ptr::without_provenance_mut(size as usize) };
    this.bytes.fetch_add(size, Relaxed);
    vk::Result::SUCCESS
}

unsafe extern "C" fn free(data: *mut c_void, allocation: *const LavisAllocation) {
    let this = &*data.cast::<Allocator>();
    this.device.free_memory((*allocation).memory, None);
    this.bytes.fetch_sub((*allocation).handle.addr() as u64, Relaxed);
}

#[test]
fn all_memory_comes_from_the_engines_allocator_and_goes_back() {
    unsafe {
        let vulkan = Vulkan::new();
        let physical = vulkan.instance.choose_adapters(None).unwrap()[0].raw;
        let allocator = Allocator {
            device: vulkan.raw.clone(),
            types: vulkan.instance.raw().get_physical_device_memory_properties(physical),
            has_addresses: vulkan.needs.vulkan12.buffer_device_address != 0,
            bytes: 0.into(),
            is_full: false.into(),
        };
        let callbacks = info!(
            LavisAllocatorCallbacks,
            user_data: (&raw const allocator).cast_mut().cast(),
            allocate_memory: Some(allocate),
            free_memory: Some(free),
        );
        let mut engine = Engine::on(vulkan, |info| info.allocator = &callbacks);
        place(engine.renderer, square(), unlit(RED));
        allocator.is_full.store(true, Relaxed);
        refused(
            lavisBeginFrame(engine.renderer, &info!(LavisFrameInfo), &mut 0),
            ErrorOutOfMemory,
            "out of memory",
        );
        allocator.is_full.store(false, Relaxed);
        engine.draw().assert(MIDDLE, RED);
        let used =
            get!(lavisGetDeviceProperties(engine.device), info!(LavisDeviceProperties)).allocated_bytes;
        assert!(used > 0 && used == allocator.bytes.load(Relaxed));
        drop(engine);
        assert_eq!(allocator.bytes.load(Relaxed), 0);
    }
}

#[test]
fn warmed_pipelines_are_saved_and_spare_the_first_frame() {
    unsafe {
        let mut engine = Engine::new();
        place(engine.renderer, square(), unlit(RED));
        ok(lavisWarmPipelines(engine.renderer, engine.settings, vk::Format::R16G16B16A16_SFLOAT));
        while get!(lavisGetWarmProgress(engine.renderer), 0.0) < 1.0 {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        engine.draw();
        assert_eq!(get!(lavisGetFrameReport(engine.renderer), info!(LavisFrameReport)).pipelines_built, 0);

        let (mut bytes, mut size, mut second) = (vec![0u8; 64 << 20], 64 << 20, 0);
        ok(lavisGetPipelineCacheData(engine.device, &mut size, bytes.as_mut_ptr().cast()));
        refused(lavisLoadPipelineCacheData(engine.device, size, bytes.as_ptr().cast()), ErrorInUse, "before");
        ok(engine.vulkan.lend(|_| (), &mut second));
        ok(lavisLoadPipelineCacheData(second, size, bytes.as_ptr().cast()));
        ok(lavisDestroyDevice(second));
    }
}

static LOADER: OnceLock<vk::PFN_vkGetInstanceProcAddr> = OnceLock::new();
static GET_PROPERTIES: OnceLock<vk::PFN_vkGetPhysicalDeviceProperties> = OnceLock::new();

thread_local! {
    static PERIOD: Cell<f32> = const { Cell::new(1.0) };
    /// The profiler is the process's, so it listens only on its own test's thread.
    static IS_WATCHED: Cell<bool> = const { Cell::new(false) };
    static OPEN_ZONES: RefCell<Vec<String>> = RefCell::default();
    static CPU_ZONES: RefCell<Vec<String>> = RefCell::default();
    /// Each one's name, nanoseconds and period.
    static GPU_ZONES: RefCell<Vec<(String, u64, f32)>> = RefCell::default();
}

/// A loader whose device changes its timestamp period, as MoltenVK's does.
unsafe extern "system" fn drifting_loader(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    unsafe extern "system" fn properties(
        device: vk::PhysicalDevice,
        properties: *mut vk::PhysicalDeviceProperties,
    ) {
        GET_PROPERTIES.get().unwrap()(device, properties);
        (*properties).limits.timestamp_period = PERIOD.get();
    }
    if CStr::from_ptr(name) != c"vkGetPhysicalDeviceProperties" {
        return LOADER.get().unwrap()(instance, name);
    }
    std::mem::transmute::<vk::PFN_vkGetPhysicalDeviceProperties, vk::PFN_vkVoidFunction>(properties)
}

#[test]
fn the_profiler_gets_nested_zones_and_gpu_times_in_the_present_period() {
    unsafe extern "C" fn is_active(_: *mut c_void) -> u32 {
        IS_WATCHED.get().into()
    }
    unsafe extern "C" fn begin(
        _: *mut c_void,
        name: *const c_char,
        _: *const c_char,
        _: u32,
        state: *mut LavisZoneState,
    ) {
        OPEN_ZONES.with_borrow_mut(|open| {
            (*state).words[3] = open.len() as u64;
            open.push(CStr::from_ptr(name).to_string_lossy().into());
        });
    }
    unsafe extern "C" fn end(_: *mut c_void, state: *const LavisZoneState) {
        let ended = OPEN_ZONES.with_borrow_mut(|open| open.split_off((*state).words[3] as usize));
        CPU_ZONES.with_borrow_mut(|all| all.push(ended.join(" round ")));
    }
    unsafe extern "C" fn gpu_frame(_: *mut c_void, frame: *const LavisGpuFrame) {
        let (frame, name) =
            (&*frame, |zone: &LavisGpuZone| CStr::from_ptr(zone.name).to_string_lossy().into());
        let zones = std::slice::from_raw_parts(frame.zones, frame.zone_count as usize).iter();
        let zones = zones.filter(|_| !frame.device.is_null());
        GPU_ZONES
            .set(zones.map(|zone| (name(zone), zone.end - zone.begin, frame.timestamp_period)).collect());
    }
    unsafe {
        let vulkan = Vulkan::new();
        LOADER.get_or_init(|| vulkan.instance.entry().static_fn().get_instance_proc_addr);
        GET_PROPERTIES.get_or_init(|| vulkan.instance.raw().fp_v1_0().get_physical_device_properties);
        let mut engine = Engine::on(vulkan, |info| info.get_instance_proc_addr = Some(drifting_loader));
        place(engine.renderer, square(), unlit(RED));
        let mut profiler = info!(LavisProfilerCallbacks, is_active: Some(is_active), begin_zone: Some(begin));
        refused(lavisSetProfiler(&profiler), ErrorInvalidArgument, "endZone");
        profiler.end_zone = Some(end);
        profiler.gpu_frame = Some(gpu_frame);
        ok(lavisSetProfiler(&profiler));
        engine.draw();
        assert!(CPU_ZONES.take().is_empty() && GPU_ZONES.take().is_empty());

        IS_WATCHED.set(true);
        PERIOD.set(4096.0);
        engine.draw();
        ok(lavisSetProfiler(null()));
        let (cpu, gpu) = (CPU_ZONES.take(), GPU_ZONES.take());
        assert!(
            ["declare", "G-buffer", "read back"].iter().all(|name| cpu.contains(&name.to_string())),
            "{cpu:?}"
        );
        assert!(OPEN_ZONES.take().is_empty() && !cpu.iter().any(|name| name.contains(" round ")), "{cpu:?}");
        assert!(gpu.last().unwrap().0 == "read back" && gpu.iter().any(|zone| zone.1 > 0));
        for (index, (_, nanoseconds, period)) in (0..).zip(gpu) {
            let pass = get!(lavisGetPassReport(engine.renderer, index), info!(LavisPassReport));
            assert_eq!(
                (nanoseconds % 4096, period, pass.gpu_milliseconds),
                (0, 4096.0, nanoseconds as f64 / 1e6)
            );
        }
    }
}
