//! What the tests share: an engine with a device of its own under validation, and short ways to call C.

use std::{
    ffi::{CStr, c_char},
    path::Path,
    sync::Arc,
};
pub use std::{
    mem::MaybeUninit,
    ptr::{null, null_mut},
};

use lavis::gpu::{self, Access, MemoryLocation};
pub use lavis::{ash::vk, glam::*};
pub use lavis_c::{LavisResult::*, *};

/// A zeroed struct with its size and these members.
macro_rules! info {
    ($name:ident $(, $member:ident: $value:expr)* $(,)?) => {{
        let mut info: $name = std::mem::zeroed();
        info.struct_size = size_of::<$name>() as u32;
        $(info.$member = $value;)*
        info
    }};
}

/// Calls a function whose last parameter is its output, and returns that.
macro_rules! get {
    ($function:ident($($argument:expr),*)) => { get!($function($($argument),*), std::mem::zeroed()) };
    ($function:ident($($argument:expr),*), $start:expr) => {{
        let mut output = $start;
        ok($function($($argument,)* &mut output));
        output
    }};
}

pub fn last_error() -> String {
    unsafe { CStr::from_ptr(lavisGetLastError()) }.to_str().unwrap().into()
}

#[track_caller]
pub fn ok(result: LavisResult) {
    assert_eq!(result, Success, "{}", last_error());
}

#[track_caller]
pub fn refused(result: LavisResult, expected: LavisResult, words: &str) {
    assert!(result == expected && last_error().contains(words), "{result:?}: {}", last_error());
}

pub fn choice<T>(value: T) -> MaybeUninit<T> {
    MaybeUninit::new(value)
}

pub fn two_calls(call: impl Fn(*mut usize, *mut c_char) -> LavisResult) -> String {
    let mut size = 0;
    ok(call(&mut size, null_mut()));
    let mut bytes = vec![1u8; size];
    ok(call(&mut size, bytes.as_mut_ptr().cast()));
    CStr::from_bytes_with_nul(&bytes).unwrap().to_str().unwrap().into()
}

pub fn at(x: f32, y: f32, z: f32) -> [f32; 16] {
    Mat4::from_translation(Vec3::new(x, y, z)).to_cols_array()
}

pub fn access(Access { stages, flags, layout }: Access) -> LavisAccess {
    LavisAccess { stage_mask: stages, access_mask: flags, layout }
}

/// As `lavis-glslc` would.
pub fn compile(files: &[(&str, &str)]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let paths: Vec<_> = files.iter().map(|(name, _)| folder.path().join(name)).collect();
    paths.iter().zip(files).for_each(|(path, (_, text))| std::fs::write(path, text).unwrap());
    let glsl = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shaders/glsl");
    lavis_shader_build::Shaders::new(glsl).compile_files(&paths, folder.path()).unwrap()
}

/// The picture's side. The camera sees 4 units across, along -Z, so a unit is 4 pixels.
pub const SIDE: usize = 16;
pub const MIDDLE: [usize; 2] = [8, 8];
pub const RED: Vec4 = Vec4::new(1.0, 0.0, 0.0, 1.0);
pub const GREEN: Vec4 = Vec4::new(0.0, 1.0, 0.0, 1.0);
pub const BLACK: Vec4 = Vec4::W;

/// Linear radiance.
#[derive(Debug, PartialEq)]
pub struct Picture(pub Vec<Vec4>);

impl Picture {
    pub fn at(&self, [x, y]: [usize; 2]) -> Vec4 {
        self.0[y * SIDE + x]
    }

    #[track_caller]
    pub fn assert(&self, pixel: [usize; 2], expected: Vec4) {
        assert!(
            self.at(pixel).abs_diff_eq(expected, 0.02),
            "{} at {pixel:?} is not {expected}",
            self.at(pixel)
        );
    }
}

/// The engine's side of Vulkan. Any validation message fails the test.
pub struct Vulkan {
    pub instance: Arc<gpu::Instance>,
    pub needs: Box<LavisDeviceRequirements>,
    pub raw: lavis::ash::Device,
    physical: vk::PhysicalDevice,
}

impl Vulkan {
    pub unsafe fn new() -> Self {
        let mut options = gpu::InstanceOptions::default();
        options.validate = true;
        let instance =
            gpu::Instance::new(&options).expect("the tests need a Vulkan driver and the validation layer");
        let physical = instance.choose_adapters(None).unwrap()[0].raw;
        let mut needs = Box::new(info!(LavisDeviceRequirements));
        let loader = instance.entry().static_fn().get_instance_proc_addr;
        ok(lavisGetDeviceRequirements(Some(loader), instance.raw().handle(), physical, &mut *needs));
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(needs.queue_family_index)
            .queue_priorities(&[1.0])];
        let raw =
            instance.raw().create_device(physical, &create_info(&needs).queue_create_infos(&queues), None);
        Self { instance, needs, raw: raw.unwrap(), physical }
    }

    pub unsafe fn lend(
        &self,
        edit: impl FnOnce(&mut LavisDeviceInfo),
        device: *mut LavisDevice,
    ) -> LavisResult {
        let create_info = create_info(&self.needs);
        let mut info = info!(
            LavisDeviceInfo,
            get_instance_proc_addr: Some(self.instance.entry().static_fn().get_instance_proc_addr),
            instance: self.instance.raw().handle(),
            physical_device: self.physical,
            device: self.raw.handle(),
            create_info: &create_info,
            queue: self.raw.get_device_queue(self.needs.queue_family_index, 0),
            queue_family_index: self.needs.queue_family_index,
            has_debug_utils: 1,
        );
        edit(&mut info);
        lavisBorrowDevice(&info, device)
    }
}

fn create_info(needs: &LavisDeviceRequirements) -> vk::DeviceCreateInfo<'static> {
    vk::DeviceCreateInfo {
        p_next: (&raw const needs.features).cast(),
        enabled_extension_count: needs.extension_count,
        pp_enabled_extension_names: needs.extensions.as_ptr(),
        ..Default::default()
    }
}

impl Drop for Vulkan {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            unsafe { self.raw.destroy_device(None) };
            assert_eq!(self.instance.take_validation_messages(), [""; 0]);
        }
    }
}

pub struct Engine {
    pub device: LavisDevice,
    pub renderer: LavisRenderer,
    pub settings: LavisSettings,
    pub camera: Box<LavisCamera>,
    pub is_inspected: bool,
    frames: u64,
    target: (LavisImage, gpu::Image),
    pub readback: (LavisBuffer, gpu::Buffer),
    pub commands: gpu::Commands,
    /// Only for the engine's own objects, which Rust's wrappers make shorter.
    pub helper: Arc<gpu::Device>,
    pub vulkan: Vulkan,
}

impl Engine {
    pub unsafe fn new() -> Self {
        Self::on(Vulkan::new(), |_| ())
    }

    /// Its settings are a darkroom: no effect, no ambient light, and a black background.
    pub unsafe fn on(vulkan: Vulkan, edit: impl FnOnce(&mut LavisDeviceInfo)) -> Self {
        let mut device = 0;
        ok(vulkan.lend(edit, &mut device));
        let family = vulkan.needs.queue_family_index;
        let host = gpu::HostDevice::new(
            vulkan.raw.clone(),
            vulkan.physical,
            vulkan.raw.get_device_queue(family, 0),
            family,
        );
        let helper = gpu::Device::borrowed(vulkan.instance.clone(), host).unwrap();
        let readback =
            gpu::Buffer::new(&helper, "readback", 16 * (SIDE * SIDE) as u64, MemoryLocation::GpuToCpu)
                .unwrap();
        let range = info!(LavisBufferInfo, usage: gpu::Buffer::ANY_USAGE, size: readback.size());
        Self {
            device,
            renderer: get!(lavisCreateRenderer(device, null())),
            settings: darkroom(),
            camera: Box::new(camera()),
            is_inspected: false,
            frames: 0,
            target: image(device, &helper),
            readback: (get!(lavisBorrowBuffer(device, readback.raw(), &range)), readback),
            commands: gpu::Commands::new(&helper, "frame").unwrap(),
            helper,
            vulkan,
        }
    }

    /// Opens a frame, and gives a view of its target.
    pub unsafe fn begin(&mut self) -> (LavisFrame, LavisViewInfo) {
        self.frames += 1;
        let time = info!(LavisFrameInfo, number: self.frames, is_inspected: self.is_inspected.into());
        let frame = get!(lavisBeginFrame(self.renderer, &time));
        let (before, after) = (access(Access::DISCARD), access(Access::TRANSFER_READ));
        let target = get!(lavisImportImage(frame, c"target".as_ptr(), self.target.0, &before, &after));
        (frame, info!(LavisViewInfo, camera: &*self.camera, settings: self.settings, target: target))
    }

    /// Runs the frame, and returns what `image` then holds as four floats a pixel.
    pub unsafe fn end(&mut self, frame: LavisFrame, image: LavisGraphImage) -> Picture {
        let (before, after) = (access(Access::NONE), access(Access::HOST_READ));
        let buffer = get!(lavisImportBuffer(frame, c"readback".as_ptr(), self.readback.0, &before, &after));
        let format = get!(lavisGetGraphImageInfo(frame, image), info!(LavisImageInfo)).format;
        let copy = Readback { device: &self.vulkan.raw, image, buffer, format };
        let source = LavisImageUse { image, access: access(Access::TRANSFER_READ) };
        let destination = LavisBufferUse { buffer, access: access(Access::TRANSFER_WRITE) };
        ok(lavisAddCustomPass(
            frame,
            &info!(
                LavisCustomPassInfo,
                name: c"read back".as_ptr(),
                image_use_count: 1,
                image_uses: &source,
                buffer_use_count: 1,
                buffer_uses: &destination,
                record: Some(read_back),
                user_data: (&raw const copy).cast_mut().cast(),
            ),
        ));
        let ticket = get!(lavisRecordFrame(frame, self.commands.begin().unwrap()));
        self.commands.submit(None, None).unwrap();
        self.commands.wait().unwrap();
        ok(lavisFinishTicket(self.renderer, ticket));
        decode(self.readback.1.mapped().unwrap(), format)
    }

    pub unsafe fn draw(&mut self) -> Picture {
        self.draw_with(|_| ())
    }

    pub unsafe fn draw_with(&mut self, edit: impl FnOnce(&mut LavisViewInfo)) -> Picture {
        let (frame, mut view) = self.begin();
        edit(&mut view);
        ok(lavisDrawView(frame, &view, null_mut()));
        self.end(frame, view.target)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            ok(lavisDestroyRenderer(self.renderer));
            ok(lavisDestroySettings(self.settings));
            ok(lavisReleaseImage(self.target.0));
            refused(lavisDestroyDevice(self.device), ErrorInUse, "buffer");
            ok(lavisReleaseBuffer(self.readback.0));
            ok(lavisDestroyDevice(self.device));
        }
    }
}

struct Readback<'a> {
    device: &'a lavis::ash::Device,
    image: LavisGraphImage,
    buffer: LavisGraphBuffer,
    format: vk::Format,
}

unsafe extern "C" fn read_back(
    data: *mut std::ffi::c_void,
    pass: LavisPass,
    commands: vk::CommandBuffer,
) -> MaybeUninit<LavisResult> {
    let (copy, mut image) = (&*data.cast::<Readback>(), vk::Image::null());
    ok(lavisGetPassImage(pass, copy.image, &mut image, null_mut()));
    let range: vk::DescriptorBufferInfo = get!(lavisGetPassBuffer(pass, copy.buffer));
    let aspect = gpu::ImageDesc::new(copy.format, [1, 1]).aspect();
    let region = vk::BufferImageCopy::default()
        .buffer_offset(range.offset)
        .image_subresource(vk::ImageSubresourceLayers::default().aspect_mask(aspect).layer_count(1))
        .image_extent(EXTENT);
    copy.device.cmd_copy_image_to_buffer(
        commands,
        image,
        Access::TRANSFER_READ.layout,
        range.buffer,
        &[region],
    );
    choice(Success)
}

fn decode(bytes: &[u8], format: vk::Format) -> Picture {
    let (channels, width) = match format {
        vk::Format::R32G32B32A32_SFLOAT => (4, 4),
        vk::Format::R16G16B16A16_SFLOAT => (4, 2),
        vk::Format::R16G16_SFLOAT => (2, 2),
        vk::Format::D32_SFLOAT => (1, 4),
        other => panic!("{other:?}"),
    };
    let number = |bytes: &[u8]| match *bytes {
        [low, high] => half::f16::from_le_bytes([low, high]).to_f32(),
        _ => f32::from_le_bytes(bytes.try_into().unwrap()),
    };
    let pixel = |bytes: &[u8]| {
        Vec4::from_array(std::array::from_fn(|at| bytes.chunks(width).nth(at).map_or(0.0, number)))
    };
    Picture(bytes.chunks(channels * width).take(SIDE * SIDE).map(pixel).collect())
}

pub const EXTENT: vk::Extent3D = vk::Extent3D { width: SIDE as u32, height: SIDE as u32, depth: 1 };

/// One of the engine's, which can be drawn into, sampled and copied.
pub unsafe fn image(device: LavisDevice, helper: &Arc<gpu::Device>) -> (LavisImage, gpu::Image) {
    use vk::ImageUsageFlags as Usage;
    let (format, usage) = (vk::Format::R16G16B16A16_SFLOAT, Usage::COLOR_ATTACHMENT | Usage::SAMPLED);
    let usage = usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
    let image =
        gpu::Image::new(helper, "image", gpu::ImageDesc::new(format, [SIDE as u32; 2]), usage).unwrap();
    (
        get!(lavisBorrowImage(
            device,
            image.raw(),
            usage,
            &info!(LavisImageInfo, format: format, extent: EXTENT)
        )),
        image,
    )
}

pub unsafe fn camera() -> LavisCamera {
    info!(LavisCamera, position: [0.0, 0.0, 5.0], projection: choice(LavisProjection::Orthographic), height: 4.0)
}

pub unsafe fn darkroom() -> LavisSettings {
    use lavis::settings::{Antialiasing, Background, EnvironmentSource, Settings};
    let mut dark = Settings::default();
    Settings::effects().iter().for_each(|effect| dark.set_effect(effect, false).unwrap());
    dark.env.source = EnvironmentSource::Uniform([0.0; 3]);
    (dark.background, dark.aa) = (Background::Color([0.0; 3]), Antialiasing::None);
    let settings = get!(lavisCreateSettings());
    ok(lavisMergeSettingsJson(settings, std::ffi::CString::new(dark.to_json()).unwrap().as_ptr()));
    settings
}

/// Position and uv, interleaved: a square of side 2 that faces +Z.
pub static CORNERS: [[f32; 5]; 4] = [
    [-1.0, 1.0, 0.0, 0.0, 0.0],
    [-1.0, -1.0, 0.0, 0.0, 1.0],
    [1.0, -1.0, 0.0, 1.0, 1.0],
    [1.0, 1.0, 0.0, 1.0, 0.0],
];

pub unsafe fn square() -> LavisMeshInfo {
    static INDICES: [u16; 6] = [0, 1, 2, 0, 2, 3];
    let mut info = info!(LavisMeshInfo, vertex_count: 4, index_count: 6, index_size: 2, indices: INDICES.as_ptr().cast());
    let floats = CORNERS.as_flattened().as_ptr();
    info.vertices.positions = LavisAttribute { data: floats.cast(), stride: 20 };
    info.vertices.tex_coords[0] = LavisAttribute { data: floats.add(3).cast(), stride: 20 };
    info
}

pub unsafe fn unlit(color: Vec4) -> LavisMaterialInfo {
    info!(LavisMaterialInfo, shading_model: choice(LavisShadingModel::Unlit), base_color: color.into(), roughness: 1.0)
}

pub struct Placed {
    pub mesh: LavisMesh,
    pub material: LavisMaterial,
    pub instance: LavisInstance,
}

pub unsafe fn place(renderer: LavisRenderer, mesh: LavisMeshInfo, material: LavisMaterialInfo) -> Placed {
    let (mesh, material) =
        (get!(lavisCreateMesh(renderer, &mesh)), get!(lavisCreateMaterial(renderer, &material)));
    let instance =
        get!(lavisCreateInstance(renderer, &info!(LavisInstanceInfo, mesh: mesh, material: material)));
    Placed { mesh, material, instance }
}

/// A white square with no highlight, under a sun that makes its radiance 1.
pub unsafe fn sunlit_square(renderer: LavisRenderer) -> (Placed, LavisLight) {
    let square = place(renderer, square(), info!(LavisMaterialInfo, base_color: [1.0; 4], roughness: 1.0));
    let mut factors = get!(lavisGetMaterialFactors(renderer, square.material), info!(LavisMaterialFactors));
    assert_eq!((factors.ior, factors.specular), (1.5, 1.0));
    factors.specular = 0.0;
    ok(lavisSetMaterialFactors(renderer, square.material, &factors));
    let sun = info!(
        LavisLightInfo,
        light_type: choice(LavisLightType::Directional),
        color: [1.0; 3],
        intensity: std::f32::consts::PI,
        direction: [0.0, 0.0, -1.0],
    );
    (square, get!(lavisCreateLight(renderer, &sun)))
}
