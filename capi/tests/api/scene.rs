//! Meshes, textures, materials, instances and lights.

use lavis::gpu::Access;

use crate::engine::*;

const RIGHT: [usize; 2] = [14, 8];

#[test]
fn instances_move_hide_change_and_go() {
    unsafe {
        let mut engine = Engine::new();
        let renderer = engine.renderer;
        let Placed { mesh, material, instance } = place(renderer, square(), unlit(RED));
        let picture = engine.draw();
        picture.assert(MIDDLE, RED);
        picture.assert(RIGHT, BLACK);

        ok(lavisSetInstanceTransforms(
            renderer,
            1,
            &instance,
            at(1.5, 0.0, 0.0).as_ptr(),
            choice(LavisMotion::Teleport),
        ));
        ok(lavisSetMaterial(renderer, material, &unlit(Vec4::ONE)));
        ok(lavisSetInstanceAppearance(
            renderer,
            instance,
            &info!(LavisAppearance, tint: GREEN.as_ref().as_ptr()),
        ));
        let picture = engine.draw();
        picture.assert(MIDDLE, BLACK);
        picture.assert(RIGHT, GREEN);
        assert_eq!(get!(lavisGetMaterial(renderer, material), info!(LavisMaterialInfo)).base_color, [1.0; 4]);
        assert_eq!(get!(lavisGetSceneBounds(renderer), std::mem::zeroed::<LavisBounds>()).upper[0], 2.5);

        let mut read = get!(lavisGetInstance(renderer, instance), info!(LavisInstanceInfo));
        assert_eq!((read.mesh, read.material, read.transform), (mesh, material, at(1.5, 0.0, 0.0)));
        read.layer_mask = 2;
        ok(lavisSetInstance(renderer, instance, &read));
        engine.draw_with(|view| view.layer_mask = 1).assert(RIGHT, BLACK);
        engine.draw().assert(RIGHT, GREEN);
        read.flags = LavisInstanceFlagBits::HiddenBit as u32;
        ok(lavisSetInstance(renderer, instance, &read));
        engine.draw().assert(RIGHT, BLACK);

        refused(lavisDestroyMesh(renderer, mesh), ErrorInUse, "user");
        ok(lavisDestroyInstance(renderer, instance));
        ok(lavisDestroyMaterial(renderer, material));
        ok(lavisDestroyMesh(renderer, mesh));
        refused(lavisSetInstance(renderer, instance, &read), ErrorStaleHandle, "stale");
    }
}

#[test]
fn meshes_are_updated_skinned_and_morphed() {
    unsafe {
        let mut engine = Engine::new();
        let renderer = engine.renderer;
        let dynamic = LavisMeshInfo { flags: LavisMeshFlagBits::DynamicBit as u32, ..square() };
        let Placed { mesh, instance, .. } = place(renderer, dynamic, unlit(RED));
        let (wider, mut update) =
            ([[2.0f32, -1.0, 0.0], [2.0, 1.0, 0.0]], std::mem::zeroed::<LavisVertices>());
        update.positions.data = wider.as_ptr().cast();
        ok(lavisUpdateMeshVertices(renderer, mesh, 2, 2, &update));
        refused(lavisUpdateMeshVertices(renderer, mesh, 3, 2, &update), ErrorInvalidArgument, "do not fit");
        engine.draw().assert(RIGHT, RED);

        let (joints, weights, up) =
            ([[1u16, 0, 0, 0]; 4], [[1.0f32, 0.0, 0.0, 0.0]; 4], [[0.0f32, 1.5, 0.0]; 4]);
        update.positions.data = up.as_ptr().cast();
        let mut rigged = LavisMeshInfo { morph_target_count: 1, morph_targets: &update, ..square() };
        (rigged.joints[0].data, rigged.weights[0].data) = (joints.as_ptr().cast(), weights.as_ptr().cast());
        ok(lavisSetMesh(renderer, mesh, &rigged));
        let pose = [at(0.0, 0.0, 0.0), at(1.5, 0.0, 0.0)];
        ok(lavisSetInstancePose(renderer, instance, 2, pose.as_ptr().cast(), 1, &1.0));
        let picture = engine.draw();
        picture.assert([14, 2], RED);
        picture.assert(RIGHT, BLACK);
    }
}

#[test]
fn textures_are_sampled_updated_and_lent() {
    unsafe {
        let mut engine = Engine::new();
        let renderer = engine.renderer;
        let Placed { material, .. } = place(renderer, square(), unlit(Vec4::ONE));
        let (texels, extent) = ([[255u8, 0, 0, 255], [0, 255, 0, 255]], vk::Extent2D { width: 2, height: 1 });
        let texture = info!(LavisTextureInfo, extent: extent, size: 8, data: texels.as_ptr().cast());
        let (texture, nearest) = (get!(lavisCreateTexture(renderer, &texture)), info!(LavisSamplerInfo));
        let (slot, binding) = (
            choice(LavisTextureSlot::BaseColor),
            info!(LavisMaterialTextureInfo, texture: texture, sampler: &nearest),
        );
        ok(lavisSetMaterialTexture(renderer, material, slot, &binding));
        let picture = engine.draw();
        picture.assert([7, 8], RED);
        picture.assert([8, 8], GREEN);

        let first = vk::Extent2D { width: 1, height: 1 }.into();
        ok(lavisUpdateTexture(renderer, texture, first, 4, texels[1].as_ptr().cast()));
        engine.draw().assert([7, 8], GREEN);

        // One frame's picture is kept. The next copies it into the texture's image, and shows that on the square.
        let [(kept, _kept), (screen, _screen)] = [0, 1].map(|_| image(engine.device, &engine.helper));
        let [unused, copied, sampled] = [Access::NONE, Access::TRANSFER_READ, Access::SAMPLED].map(access);
        let (frame, mut view) = engine.begin();
        view.target = get!(lavisImportImage(frame, c"kept".as_ptr(), kept, &unused, &copied));
        ok(lavisDrawView(frame, &view, null_mut()));
        engine.end(frame, view.target);
        ok(lavisSetTextureImage(renderer, texture, screen));
        let (frame, view) = engine.begin();
        let from = get!(lavisImportImage(frame, c"kept".as_ptr(), kept, &copied, &copied));
        let to = get!(lavisImportImage(frame, c"screen".as_ptr(), screen, &unused, &sampled));
        let again = lavisImportImage(frame, c"kept".as_ptr(), kept, &copied, &copied, &mut 0);
        refused(again, ErrorInvalidArgument, "already imported");
        ok(lavisAddCopyPass(frame, c"copy".as_ptr(), from, to));
        ok(lavisPrepareTextureImage(frame, to));
        ok(lavisDrawView(frame, &view, null_mut()));
        let picture = engine.end(frame, view.target);
        picture.assert(MIDDLE, GREEN);
        picture.assert([4, 8], BLACK);

        refused(lavisDestroyTexture(renderer, texture), ErrorInUse, "user");
        ok(lavisSetMaterialTexture(renderer, material, slot, null()));
        ok(lavisDestroyTexture(renderer, texture));
        [kept, screen].into_iter().for_each(|image| ok(lavisReleaseImage(image)));
        engine.draw().assert([4, 8], Vec4::ONE);
    }
}

#[test]
fn a_picture_loads_from_its_bytes_as_from_its_file_and_is_scaled_down() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/inputs/pictures/rgb.jpg");
    let (bytes, path) = (std::fs::read(path).unwrap(), std::ffi::CString::new(path).unwrap());
    unsafe {
        let mut engine = Engine::new();
        let (renderer, Placed { material, .. }) =
            (engine.renderer, place(engine.renderer, square(), unlit(Vec4::ONE)));
        let data = bytes.as_ptr().cast();
        let memory =
            |side| info!(LavisTextureFileInfo, size: bytes.len(), data: data, max_texture_size: side);
        let sources = [info!(LavisTextureFileInfo, path: path.as_ptr()), memory(0), memory(1)];
        let [from_file, from_bytes, one_texel] = sources.map(|source| {
            let binding = info!(LavisMaterialTextureInfo, texture: get!(lavisLoadTexture(renderer, &source)));
            ok(lavisSetMaterialTexture(renderer, material, choice(LavisTextureSlot::BaseColor), &binding));
            engine.draw()
        });
        assert_eq!(from_file, from_bytes);
        assert_ne!(from_file.at([5, 5]), from_file.at([10, 10]));
        assert_eq!(one_texel.at([5, 5]), one_texel.at([10, 10]));
        let cut = info!(LavisTextureFileInfo, size: 3, data: data);
        assert_eq!(lavisLoadNamedTexture(renderer, c"cut".as_ptr(), &cut), ErrorMalformedFile);
    }
}

#[test]
fn lights_follow_optics_and_materials_their_own_look() {
    unsafe {
        let mut engine = Engine::new();
        let (renderer, (Placed { material, .. }, light)) = (engine.renderer, sunlit_square(engine.renderer));
        engine.draw().assert(MIDDLE, Vec4::ONE);

        let mut sun = get!(lavisGetLight(renderer, light), info!(LavisLightInfo));
        sun.direction = [0.0, -(0.75f32.sqrt()), -0.5];
        ok(lavisSetLight(renderer, light, &sun));
        engine.draw().assert(MIDDLE, Vec3::splat(0.5).extend(1.0));

        let mut toon = get!(lavisGetMaterial(renderer, material), info!(LavisMaterialInfo));
        for model in [LavisShadingModel::Hatching, LavisShadingModel::Watercolor, LavisShadingModel::Toon] {
            toon.shading_model = choice(model);
            ok(lavisSetMaterial(renderer, material, &toon));
            let read = get!(lavisGetMaterial(renderer, material), info!(LavisMaterialInfo));
            assert_eq!(read.shading_model.assume_init() as i32, model as i32);
        }
        let lit = engine.draw().at(MIDDLE);
        // Only surfaces that face the light get any, and the shade is red.
        let (bands, shade) = ([0.9f32, 1.0], [0.5f32, 0.0, 0.0]);
        let own = info!(LavisToonInfo, band_count: 1, bands: bands.as_ptr(), shade_color: shade.as_ptr());
        ok(lavisSetMaterialToon(renderer, material, &own));
        let shaded = engine.draw().at(MIDDLE);
        assert!(lit.y > 0.3 && shaded.y < 0.05 && shaded.x > 0.1, "{lit}, {shaded}");

        ok(lavisDestroyLight(renderer, light));
        let green = [0u16, 0x3c00, 0, 0x3c00].repeat(8);
        let panorama = info!(
            LavisTextureInfo,
            format: choice(LavisTextureFormat::Rgba16Float),
            extent: vk::Extent2D { width: 4, height: 2 },
            size: 64,
            data: green.as_ptr().cast(),
        );
        ok(lavisSetNamedTexture(renderer, c"lawn.hdr".as_ptr(), &panorama));
        ok(lavisSetSetting(engine.settings, c"env.source".as_ptr(), c"lawn.hdr".as_ptr()));
        ok(lavisSetMaterial(
            renderer,
            material,
            &info!(LavisMaterialInfo, base_color: [1.0; 4], roughness: 1.0),
        ));
        engine.draw().assert(MIDDLE, GREEN);
    }
}

#[test]
fn an_outline_and_water_take_their_own_colors() {
    unsafe {
        let mut engine = Engine::new();
        let (renderer, (Placed { material, .. }, _)) = (engine.renderer, sunlit_square(engine.renderer));
        let outline = info!(
            LavisOutlineInfo,
            method: choice(LavisOutlineMethod::Edges),
            color: RED.as_ref().as_ptr(),
            tint: &0.0,
            width: &2.0,
        );
        ok(lavisSetMaterialOutline(renderer, material, &outline));
        ok(lavisSetSetting(engine.settings, c"outline.enabled".as_ptr(), c"true".as_ptr()));
        assert!(engine.draw().0.iter().any(|pixel| pixel.x > 0.5 && pixel.y < 0.3));

        ok(lavisSetMaterialOutline(renderer, material, null()));
        ok(lavisSetSetting(engine.settings, c"outline.enabled".as_ptr(), c"false".as_ptr()));
        let water = info!(LavisWaterInfo, color: GREEN.as_ref().as_ptr(), glitter: &0.0, foam: &0.0);
        ok(lavisSetMaterialWater(renderer, material, &water));
        let seen = engine.draw().at(MIDDLE);
        assert!(seen.y > 0.01 && seen.y > 5.0 * seen.x, "{seen}");
    }
}

#[test]
fn another_thread_creates_meshes_while_a_frame_is_open() {
    unsafe {
        let mut engine = Engine::new();
        let (renderer, (frame, view)) = (engine.renderer, engine.begin());
        let mesh = std::thread::spawn(move || get!(lavisCreateMesh(renderer, &square()))).join().unwrap();
        refused(lavisCreateMaterial(renderer, &unlit(RED), &mut 0), ErrorBusy, "a frame is open");
        ok(lavisDrawView(frame, &view, null_mut()));
        engine.end(frame, view.target).assert(MIDDLE, BLACK);
        let material = get!(lavisCreateMaterial(renderer, &unlit(RED)));
        get!(lavisCreateInstance(renderer, &info!(LavisInstanceInfo, mesh: mesh, material: material)));
        engine.draw().assert(MIDDLE, RED);
    }
}
