//! The engine's own passes and materials, from SPIR-V given at run time.

use std::ffi::{CStr, c_void};

use lavis::gpu::{self, Access, MemoryLocation};

use crate::engine::{LavisStageFlagBits::*, *};

unsafe fn shader(files: &[(&str, &str)]) -> LavisShader {
    let codes: Vec<_> =
        files.iter().map(|(name, text)| compile(&[(name, &format!("#version 460\n{text}"))])).collect();
    let mut info = info!(LavisShaderInfo, name: c"test".as_ptr());
    for ((name, _), code) in files.iter().zip(&codes) {
        *match name.rsplit('.').next() {
            Some("vert") => &mut info.vertex,
            Some("frag") => &mut info.fragment,
            _ => &mut info.compute,
        } = LavisSpirv { size: code.len(), code: code.as_ptr().cast() };
    }
    get!(lavisCreateShader(&info))
}

type Hook<'a> = &'a mut dyn FnMut(LavisFrame, &mut LavisStageInfo) -> LavisResult;

fn hooked(view: &mut LavisViewInfo, stages: u32, hook: &mut Hook) {
    unsafe extern "C" fn call(
        hook: *mut c_void,
        frame: LavisFrame,
        info: *mut LavisStageInfo,
    ) -> MaybeUninit<LavisResult> {
        choice((*hook.cast::<Hook>())(frame, &mut *info))
    }
    view.stage_callback = Some(call);
    (view.stages, view.user_data) = (stages, std::ptr::from_mut(hook).cast());
}

unsafe fn draw_at(engine: &mut Engine, stages: u32, mut hook: Hook) -> Picture {
    engine.draw_with(|view| hooked(view, stages, &mut hook))
}

const FLAT: (&str, &str) = (
    "flat.frag",
    "layout(constant_id = 0) const float GAIN = 1.0;
    layout(push_constant) uniform Push { vec4 color; };
    layout(location = 0) out vec4 painted;
    void main() { painted = vec4(GAIN * color.rgb, color.a); }",
);

unsafe fn fullscreen(
    frame: LavisFrame,
    bindings: &LavisShaderBindings,
    image: LavisGraphImage,
    mode: LavisColorMode,
) -> LavisResult {
    let color = LavisColorAttachment { image, mode: choice(mode), clear_color: Default::default() };
    let name = c"fullscreen".as_ptr();
    lavisAddGraphicsPass(
        frame,
        &info!(LavisGraphicsPassInfo, name: name, bindings: bindings, color_attachment_count: 1, color_attachments: &color),
    )
}

unsafe fn flat_bindings(shader: LavisShader, color: &Vec4) -> LavisShaderBindings {
    info!(LavisShaderBindings, shader: shader, push_constant_size: 16, push_constants: std::ptr::from_ref(color).cast())
}

unsafe fn filled(frame: LavisFrame, flat: LavisShader, color: Vec4) -> LavisGraphImage {
    let shape = info!(LavisImageInfo, format: vk::Format::R16G16B16A16_SFLOAT, extent: EXTENT);
    let image = get!(lavisCreateTransientImage(frame, c"filled".as_ptr(), &shape));
    ok(fullscreen(frame, &flat_bindings(flat, &color), image, LavisColorMode::Discard));
    image
}

#[test]
fn each_stage_is_called_in_order_and_what_it_hands_back_counts() {
    unsafe {
        let (mut engine, flat, mut seen) = (Engine::new(), shader(&[FLAT]), Vec::new());
        sunlit_square(engine.renderer);
        let picture = draw_at(&mut engine, 0x1ff & !(LightingBit as u32), &mut |frame, info| {
            match *seen.push_mut(info.stage.assume_init()) {
                ShadowsBit => info.sun_shadow_mask = filled(frame, flat, Vec4::splat(0.25)),
                IndirectLightBit => info.indirect_diffuse = filled(frame, flat, 0.5 * GREEN),
                AfterTransparentBit => {
                    let (blue, gain) = (Vec4::Z, LavisConstant { id: 0, value: 0.5f32.to_bits() });
                    let bindings = LavisShaderBindings {
                        constant_count: 1,
                        constants: &gain,
                        ..flat_bindings(flat, &blue)
                    };
                    return fullscreen(frame, &bindings, info.color, LavisColorMode::Add);
                }
                _ => {}
            }
            Success
        });
        picture.assert(MIDDLE, Vec4::new(0.25, 0.75, 0.75, 1.0));
        let order = [
            BeforeLightingBit,
            ShadowsBit,
            IndirectLightBit,
            AfterOpaqueBit,
            AfterTransparentBit,
            AntiAliasingBit,
        ];
        assert!(seen.starts_with(&order) && seen[6] == AfterLensBit, "{seen:?}");
        for stage in [AntiAliasingBit, AfterLensBit] {
            let picture = draw_at(&mut engine, stage as u32, &mut |frame, info| {
                info.color = filled(frame, flat, RED);
                Success
            });
            picture.assert([0, 0], RED);
        }
    }
}

#[test]
fn a_compute_shader_with_lavis_includes_lights_a_rewritten_gbuffer_as_lavis_does() {
    unsafe {
        let mut engine = Engine::new();
        // A material with no layers, which would be shaded again from its mesh.
        let (Placed { instance, material, .. }, _) = sunlit_square(engine.renderer);
        let factors = get!(lavisGetMaterialFactors(engine.renderer, material), info!(LavisMaterialFactors));
        ok(lavisSetMaterialFactors(
            engine.renderer,
            material,
            &LavisMaterialFactors { specular: 1.0, ..factors },
        ));
        let lamp =
            info!(LavisLightInfo, color: [1.0; 3], intensity: 2.0, position: [0.5, 0.0, 1.0], range: 9.0);
        get!(lavisCreateLight(engine.renderer, &lamp));
        ok(lavisSetSetting(engine.settings, c"shadows.enabled".as_ptr(), c"true".as_ptr()));
        let index: u32 = get!(lavisGetInstanceIndex(engine.renderer, instance));
        let paint = shader(&[(
            "paint.frag",
            r#"#include "lib/gbuffer_write.glsl"
            layout(push_constant) uniform Push { uint painted; };
            void main() {
                ivec2 pixel = ivec2(gl_FragCoord);
                if (instance_at(pixel) != painted) discard;
                Surface surface = surface_at(pixel);
                surface.color = vec3(1.0, 0.0, 0.0);
                rewrite_gbuffer(surface, pixel);
                gl_FragDepth = depth_at(pixel);
            }"#,
        )]);
        let light = shader(&[(
            "light.comp",
            r#"#include "lib/gbuffer.glsl"
            #include "lib/shade.glsl"
            #include "lib/velocity.glsl"
            layout(local_size_x = 8, local_size_y = 8) in;
            layout(set = 2, binding = 0, rgba16f) writeonly uniform image2D lit;
            layout(set = 2, binding = 1) uniform Extra { vec4 extra; };
            void main() {
                ivec2 pixel = ivec2(gl_GlobalInvocationID);
                vec3 radiance = depth_at(pixel) > 0.0 ? shade(surface_at(pixel), pixel + 0.5) : vec3(0.0);
                imageStore(lit, pixel, vec4(radiance * view.exposure, 1.0) + extra + velocity_at(pixel).x);
            }"#,
        )]);
        let mut hook = |frame, info: &mut LavisStageInfo| {
            let inputs = (*info.view).inputs;
            if info.stage.assume_init() == BeforeLightingBit {
                let pushed = (&raw const index).cast();
                let bindings = info!(LavisShaderBindings, shader: paint, inputs: inputs, push_constant_size: 4, push_constants: pushed);
                let pass = info!(LavisGraphicsPassInfo, name: c"paint".as_ptr(), bindings: &bindings, writes_gbuffer: 1);
                return lavisAddGraphicsPass(frame, &pass);
            }
            let buffer = get!(lavisCreateTransientBuffer(
                frame,
                c"extra".as_ptr(),
                16,
                Vec4::Z.as_ref().as_ptr().cast()
            ));
            let own = [0, 1].map(|binding| LavisDescriptor { set: 2, binding, image: info.color, buffer });
            let bindings = info!(LavisShaderBindings, shader: light, inputs: inputs, descriptor_count: 2, descriptors: own.as_ptr());
            lavisAddComputePass(
                frame,
                &info!(LavisComputePassInfo, name: c"light".as_ptr(), bindings: &bindings, group_count: [2, 2, 0]),
            )
        };
        let own = draw_at(&mut engine, BeforeLightingBit as u32, &mut hook);
        let replaced = draw_at(&mut engine, BeforeLightingBit as u32 | LightingBit as u32, &mut hook);
        assert!(own.at(MIDDLE).x > 1.2 && own.at(MIDDLE).y < 0.1, "{}", own.at(MIDDLE));
        [MIDDLE, [5, 5], [11, 10]]
            .into_iter()
            .for_each(|pixel| replaced.assert(pixel, own.at(pixel) + Vec4::Z));
    }
}

#[test]
fn a_graphics_pass_draws_the_engines_vertices_against_the_views_depth() {
    struct Draw<'a>(&'a lavis::ash::Device, LavisGraphBuffer);
    unsafe extern "C" fn record(
        data: *mut c_void,
        pass: LavisPass,
        commands: vk::CommandBuffer,
    ) -> MaybeUninit<LavisResult> {
        let Draw(device, buffer) = *data.cast();
        let range: vk::DescriptorBufferInfo = get!(lavisGetPassBuffer(pass, buffer));
        device.cmd_bind_vertex_buffers(commands, 0, &[range.buffer], &[range.offset]);
        device.cmd_draw(commands, 3, 1, 0, 0);
        choice(Success)
    }
    unsafe {
        let mut engine = Engine::new();
        place(engine.renderer, square(), unlit(RED));
        let vertex = r#"#include "lib/view.glsl"
            layout(location = 0) in vec3 position;
            void main() { gl_Position = view.clip_from_world * vec4(position - view.eye, 1.0); }"#;
        let (shader, device) = (shader(&[("behind.vert", vertex), FLAT]), engine.vulkan.raw.clone());
        let (frame, view) = engine.begin();
        let inputs = get!(lavisDrawView(frame, &view), info!(LavisViewState)).inputs;
        let corners = [[-9.0f32, -9.0, -0.5], [9.0, -9.0, -0.5], [0.0, 9.0, -0.5]];
        let buffer =
            get!(lavisCreateTransientBuffer(frame, c"corners".as_ptr(), 36, corners.as_ptr().cast()));
        let (draw, used) =
            (Draw(&device, buffer), LavisBufferUse { buffer, access: access(Access::VERTICES) });
        let bindings = LavisShaderBindings { inputs, ..flat_bindings(shader, &GREEN) };
        let color = LavisColorAttachment { image: view.target, ..std::mem::zeroed() };
        let stream = vk::VertexInputBindingDescription::default().stride(12);
        let position = vk::VertexInputAttributeDescription::default().format(vk::Format::R32G32B32_SFLOAT);
        let pass = info!(
            LavisGraphicsPassInfo,
            name: c"behind".as_ptr(),
            bindings: &bindings,
            color_attachment_count: 1,
            color_attachments: &color,
            depth_attachment: get!(lavisGetViewImage(frame, inputs, choice(LavisViewImageKind::Depth))),
            vertex_binding_count: 1,
            vertex_bindings: &stream,
            vertex_attribute_count: 1,
            vertex_attributes: &position,
            buffer_use_count: 1,
            buffer_uses: &used,
            record: Some(record),
            user_data: (&raw const draw).cast_mut().cast(),
        );
        let bare = LavisGraphicsPassInfo { vertex_attribute_count: 0, ..pass };
        refused(lavisAddGraphicsPass(frame, &bare), ErrorInvalidArgument, "location 0");
        let blind = LavisShaderBindings { inputs: 0, ..bindings };
        refused(
            lavisAddGraphicsPass(frame, &LavisGraphicsPassInfo { bindings: &blind, ..pass }),
            ErrorInvalidArgument,
            "`view`",
        );
        let misplaced = "layout(set = 1, binding = 0, r32f) writeonly uniform image2D own;
            void main() { imageStore(own, ivec2(0), vec4(0.0)); }";
        let unbound =
            info!(LavisShaderBindings, shader: self::shader(&[("own.frag", misplaced)]), inputs: inputs);
        refused(fullscreen(frame, &unbound, view.target, LavisColorMode::Add), ErrorInvalidArgument, "`own`");
        let own = LavisDescriptor { set: 1, binding: 0, image: view.target, buffer: 0 };
        let stored = LavisShaderBindings { descriptor_count: 1, descriptors: &own, ..unbound };
        refused(fullscreen(frame, &stored, view.target, LavisColorMode::Add), ErrorInvalidPass, "STORAGE");
        ok(lavisAddGraphicsPass(frame, &pass));

        let shape =
            info!(LavisImageInfo, format: vk::Format::R16G16B16A16_SFLOAT, extent: EXTENT, array_layers: 2);
        let layers = get!(lavisCreateTransientImage(frame, c"layers".as_ptr(), &shape));
        refused(
            lavisAddCopyPass(frame, c"copy".as_ptr(), view.target, layers),
            ErrorInvalidArgument,
            "cannot be copied",
        );
        let second = get!(lavisGetGraphImageSubresource(frame, layers, 0, 0));
        ok(lavisAddCopyPass(frame, c"copy".as_ptr(), view.target, second));
        let picture = engine.end(frame, second);
        picture.assert(MIDDLE, RED);
        picture.assert([1, 8], GREEN);
    }
}

#[test]
fn a_full_screen_pass_ignores_culling_and_topology() {
    unsafe {
        let mut engine = Engine::new();
        let ((frame, view), bindings) = (engine.begin(), flat_bindings(shader(&[FLAT]), &GREEN));
        let color = LavisColorAttachment {
            image: view.target,
            mode: choice(LavisColorMode::Clear),
            ..std::mem::zeroed()
        };
        let pass = info!(
            LavisGraphicsPassInfo,
            name: c"flat".as_ptr(),
            bindings: &bindings,
            color_attachment_count: 1,
            color_attachments: &color,
            cull_mode: vk::CullModeFlags::FRONT_AND_BACK,
            topology: choice(LavisTopology::Points),
        );
        ok(lavisAddGraphicsPass(frame, &pass));
        engine.end(frame, view.target).assert(MIDDLE, GREEN);
    }
}

#[test]
fn a_shader_reads_cleared_integers_the_depth_of_a_depth_stencil_image_and_a_range_of_a_buffer() {
    let draw = "layout(location = 0) out uint id;
        void main() { if (gl_FragCoord.x < 4.0) discard; id = 1u; gl_FragDepth = 0.25; }";
    let read = "#extension GL_EXT_samplerless_texture_functions : require
        layout(set = 2, binding = 0) uniform utexture2D ids;
        layout(set = 2, binding = 1) uniform texture2D depth;
        layout(set = 2, binding = 2) uniform Range { float first; };
        layout(location = 0) out vec4 color;
        void main() {
            ivec2 pixel = ivec2(gl_FragCoord);
            color = vec4(texelFetch(ids, pixel, 0).x, texelFetch(depth, pixel, 0).x, first, 1.0);
        }";
    unsafe {
        let mut engine = Engine::new();
        let mut own = gpu::Buffer::new(&engine.helper, "own", 512, MemoryLocation::CpuToGpu).unwrap();
        own.mapped().unwrap()[256..260].copy_from_slice(&3f32.to_ne_bytes());
        let range =
            info!(LavisBufferInfo, usage: vk::BufferUsageFlags::UNIFORM_BUFFER, offset: 256, size: 16);
        let askew = LavisBufferInfo { offset: 257, ..range };
        refused(
            lavisBorrowBuffer(engine.device, own.raw(), &askew, &mut 0),
            ErrorInvalidArgument,
            "multiple of",
        );
        let vertices = LavisBufferInfo { usage: vk::BufferUsageFlags::VERTEX_BUFFER, offset: 0, ..range };
        let lent = [vertices, range].map(|range| get!(lavisBorrowBuffer(engine.device, own.raw(), &range)));

        let ((frame, view), none) = (engine.begin(), access(Access::NONE));
        let [vertices, uniforms] =
            lent.map(|it| get!(lavisImportBuffer(frame, c"own".as_ptr(), it, &none, &none)));
        let [ids, depth] = [vk::Format::R32_UINT, vk::Format::D32_SFLOAT_S8_UINT].map(|format| {
            get!(lavisCreateTransientImage(
                frame,
                c"own".as_ptr(),
                &info!(LavisImageInfo, format: format, extent: EXTENT)
            ))
        });
        let clear_color = vk::ClearColorValue { uint32: [7; 4] };
        let color = LavisColorAttachment { image: ids, mode: choice(LavisColorMode::Clear), clear_color };
        let bindings = info!(LavisShaderBindings, shader: shader(&[("draw.frag", draw)]));
        let pass = info!(
            LavisGraphicsPassInfo,
            name: c"ids".as_ptr(),
            bindings: &bindings,
            color_attachment_count: 1,
            color_attachments: &color,
            depth_attachment: depth,
            depth_mode: choice(LavisDepthMode::Clear),
        );
        ok(lavisAddGraphicsPass(frame, &pass));
        let reader = shader(&[("read.frag", read)]);
        let read_with = |buffer| {
            let own = [(0, ids), (1, depth), (2, 0)].map(|(binding, image)| LavisDescriptor {
                set: 2,
                binding,
                image,
                buffer,
            });
            let bindings =
                info!(LavisShaderBindings, shader: reader, descriptor_count: 3, descriptors: own.as_ptr());
            fullscreen(frame, &bindings, view.target, LavisColorMode::Discard)
        };
        refused(read_with(vertices), ErrorInvalidPass, "UNIFORM_BUFFER");
        ok(read_with(uniforms));
        let picture = engine.end(frame, view.target);
        picture.assert([0, 0], Vec4::new(7.0, 0.0, 3.0, 1.0));
        picture.assert(MIDDLE, Vec4::new(1.0, 0.25, 3.0, 1.0));
        lent.into_iter().for_each(|it| ok(lavisReleaseBuffer(it)));
    }
}

#[test]
fn a_failed_callback_fails_its_frame_and_not_the_next() {
    unsafe extern "C" fn record(
        _: *mut c_void,
        pass: LavisPass,
        _: vk::CommandBuffer,
    ) -> MaybeUninit<LavisResult> {
        choice(lavisGetPassBuffer(pass, u64::MAX, &mut Default::default()))
    }
    unsafe {
        let mut engine = Engine::new();
        let (renderer, Placed { instance, .. }) =
            (engine.renderer, place(engine.renderer, square(), unlit(RED)));
        let (frame, mut view) = engine.begin();
        let mut hook: Hook = &mut |frame, _| {
            let is_locked = [lavisDiscardFrame(frame), lavisDestroyRenderer(renderer)] == [ErrorBusy; 2];
            if is_locked { lavisDestroyInstance(renderer, instance) } else { Success }
        };
        hooked(&mut view, AfterOpaqueBit as u32, &mut hook);
        refused(lavisDrawView(frame, &view, null_mut()), ErrorCallback, "in another call");
        let stage = "LAVIS_STAGE_AFTER_OPAQUE_BIT";
        refused(lavisRecordFrame(frame, engine.commands.begin().unwrap(), &mut 0), ErrorCallback, stage);

        let (frame, mut view) = engine.begin();
        let mut hook: Hook = &mut |frame, info| {
            lavisGetViewImage(frame, (*info.view).inputs, choice(LavisViewImageKind::Depth), &mut info.color)
        };
        hooked(&mut view, AfterOpaqueBit as u32, &mut hook);
        ok(lavisDrawView(frame, &view, null_mut()));
        refused(lavisRecordFrame(frame, engine.commands.begin().unwrap(), &mut 0), ErrorInvalidPass, stage);

        let (frame, view) = engine.begin();
        let general = Access { layout: vk::ImageLayout::GENERAL, ..Access::TRANSFER_WRITE };
        let used = LavisImageUse { image: view.target, access: access(general) };
        let pass = info!(LavisCustomPassInfo, name: c"faulty".as_ptr(), image_use_count: 1, image_uses: &used, record: Some(record));
        let scratch = info!(LavisImageInfo, format: vk::Format::R8_UNORM, extent: EXTENT);
        let scratch = get!(lavisCreateTransientImage(frame, c"scratch".as_ptr(), &scratch));
        for layout in [vk::ImageLayout::GENERAL, vk::ImageLayout::ATTACHMENT_OPTIMAL] {
            let odd = LavisImageUse { image: scratch, access: LavisAccess { layout, ..used.access } };
            let odd = LavisCustomPassInfo { image_uses: &odd, ..pass };
            refused(lavisAddCustomPass(frame, &odd), ErrorInvalidPass, "imported");
        }
        ok(lavisAddCustomPass(frame, &pass));
        refused(
            lavisRecordFrame(frame, engine.commands.begin().unwrap(), &mut 0),
            ErrorCallback,
            "\"faulty\" returned -13",
        );
        engine.draw().assert(MIDDLE, RED);
    }
}

#[test]
fn a_compiled_material_moves_and_colors_its_mesh() {
    let vertex = "void custom_vertex(inout Vertex vertex, Custom custom) { vertex.position += custom.parameters[0].xyz; }";
    let surface = "void custom_surface(inout Surface surface, inout vec3 emission, Custom custom) {
        surface.color = custom.parameters[3].rgb * custom.instance_parameters.x;
    }";
    let file = compile(&[("own.vertex", vertex), ("own.surface", surface)]);
    unsafe {
        let create = |bytes: &[u8], shader| {
            lavisCreateMaterialShader(c"own".as_ptr(), bytes.len(), bytes.as_ptr().cast(), shader)
        };
        refused(create(&file[..file.len() - 6], &mut 0), ErrorMalformedFile, "whole");
        refused(create(b"lavis material 0.0.1\nend 0\n", &mut 0), ErrorUnsupported, "0.0.1");
        let mut own = info!(LavisMaterialShaderInfo, max_displacement: 1.5);
        (own.parameters[0], own.parameters[13]) = (1.5, 2.0);
        ok(create(&file, &mut own.shader));

        let mut engine = Engine::new();
        let mesh = LavisMeshInfo { flags: LavisMeshFlagBits::DeformableBit as u32, ..square() };
        let Placed { material, instance, .. } = place(engine.renderer, mesh, unlit(RED));
        ok(lavisSetMaterialShader(engine.renderer, material, &own));
        ok(lavisDestroyMaterialShader(own.shader));
        ok(lavisSetInstanceAppearance(
            engine.renderer,
            instance,
            &info!(LavisAppearance, parameters: [0.5; 4]),
        ));
        let picture = engine.draw();
        picture.assert([14, 8], GREEN);
        picture.assert(MIDDLE, BLACK);
        ok(lavisSetMaterialShader(engine.renderer, material, null()));
        engine.draw().assert(MIDDLE, RED);
    }
}

#[test]
fn spirv_that_is_cut_short_or_cannot_be_bound_is_refused() {
    let create = |name: &CStr, code: &[u8], is_compute| unsafe {
        let mut info = info!(LavisShaderInfo, name: name.as_ptr());
        *if is_compute { &mut info.compute } else { &mut info.fragment } =
            LavisSpirv { size: code.len(), code: code.as_ptr().cast() };
        lavisCreateShader(&info, &mut 0)
    };
    let code = compile(&[("flat.frag", &format!("#version 460\n{}", FLAT.1))]);
    (0..code.len())
        .for_each(|size| refused(create(c"short", &code[..size], false), ErrorInvalidArgument, "SPIR-V"));
    refused(create(c"other", &code, true), ErrorInvalidArgument, "entry point");
    let combined = "#version 460
        layout(set = 2, binding = 0) uniform sampler2D both;
        layout(location = 0) out vec4 color;
        void main() { color = texture(both, vec2(0.5)); }";
    refused(
        create(c"combined", &compile(&[("a.frag", combined)]), false),
        ErrorInvalidArgument,
        "samplers apart",
    );
}
