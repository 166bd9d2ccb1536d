//! glTF: loading, spawning and animating, drawn by the headless host.

use std::{
    ffi::{CStr, c_char, c_void},
    sync::{Mutex, OnceLock},
};

use lavis::serde_json::json;

use crate::engine::*;

/// A red triangle on the node `hand`, which the clip `slide` takes from x = 0 to 2 in two seconds, and a lamp.
fn model() -> Vec<u8> {
    let floats: [f32; 17] = [-1., -1., 0., 1., -1., 0., 0., 1., 0., 0., 2., 0., 0., 0., 2., 0., 0.];
    let bytes: &[u8] = lavis::bytemuck::cast_slice(&floats);
    let accessor = |offset, count, kind| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": kind});
    let document = json!({
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_materials_unlit", "KHR_lights_punctual", "EXT_made_up"],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 7}]}},
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"name": "root", "children": [1], "extensions": {"KHR_lights_punctual": {"light": 0}}},
            {"name": "hand", "mesh": 0},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{
            "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1], "baseColorTexture": {"index": 0}},
            "extensions": {"KHR_materials_unlit": {}},
        }],
        "textures": [{"source": 0}],
        "images": [{"uri": "never-shipped.png"}],
        "animations": [{
            "name": "slide",
            "samplers": [{"input": 1, "output": 2}],
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
        }],
        "accessors": [accessor(0, 3, "VEC3"), accessor(36, 2, "SCALAR"), accessor(44, 2, "VEC3")],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"byteLength": bytes.len()}],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |value: usize| (value as u32).to_le_bytes();
    let size = word(28 + text.len() + bytes.len());
    [b"glTF", &word(2), &size, &word(text.len()), b"JSON", &text[..], &word(bytes.len()), b"BIN\0", bytes]
        .concat()
}

static LOG: Mutex<Vec<(LavisLogLevel, String)>> = Mutex::new(Vec::new());

/// What came of destroying the renderer in the middle of a load.
static DESTROYED: OnceLock<LavisResult> = OnceLock::new();
static RENDERER: OnceLock<LavisRenderer> = OnceLock::new();

unsafe extern "C" fn note(_: *mut c_void, level: LavisLogLevel, message: *const c_char) {
    let message = CStr::from_ptr(message).to_string_lossy();
    if let Some(renderer) = RENDERER.get().filter(|_| message.contains("never-shipped.png")) {
        DESTROYED.get_or_init(|| lavisDestroyRenderer(*renderer));
    }
    LOG.lock().unwrap().push((level, message.into()));
}

#[test]
fn a_model_is_loaded_spawned_animated_and_drawn_into_memory() {
    unsafe {
        ok(lavisSetLogCallback(choice(LavisLogLevel::Warning), Some(note), null_mut()));
        let device = get!(lavisCreateHeadlessDevice(&info!(LavisHeadlessDeviceInfo, validate: 1)));
        let renderer = get!(lavisCreateRenderer(device, &info!(LavisRendererInfo, worker_count: 1)));
        let (settings, camera, bytes) = (darkroom(), camera(), model());
        let draw = || {
            let mut pixels = vec![Vec4::NAN; SIDE * SIDE];
            let target = info!(
                LavisMemoryTargetInfo,
                extent: vk::Extent2D { width: SIDE as u32, height: SIDE as u32 },
                format: vk::Format::R32G32B32A32_SFLOAT,
                size: 16 * pixels.len(),
                pixels: pixels.as_mut_ptr().cast(),
            );
            let view = info!(LavisViewInfo, camera: &camera, settings: settings);
            let short = LavisMemoryTargetInfo { size: target.size - 1, ..target };
            refused(lavisRenderToMemory(renderer, null(), &view, &short), ErrorInvalidArgument, "4096 bytes");
            let overlay = LavisViewInfo { flags: LavisViewFlagBits::OverlayBit as u32, ..view };
            refused(
                lavisRenderToMemory(renderer, null(), &overlay, &target),
                ErrorInvalidArgument,
                "overlay",
            );
            ok(lavisRenderToMemory(renderer, null(), &view, &target));
            Picture(pixels)
        };

        let missing = info!(LavisPrefabInfo, path: c"no-such-model.glb".as_ptr());
        refused(lavisLoadPrefab(renderer, &missing, &mut 0), ErrorUnreadableFile, "no-such-model.glb");
        let file = info!(LavisPrefabInfo, size: bytes.len(), data: bytes.as_ptr().cast());
        refused(
            lavisLoadPrefab(renderer, &LavisPrefabInfo { size: 100, ..file }, &mut 0),
            ErrorMalformedFile,
            "",
        );
        RENDERER.set(renderer).unwrap();
        let prefab = get!(lavisLoadPrefab(renderer, &file));
        assert_eq!(DESTROYED.get(), Some(&ErrorBusy));
        let is_warned =
            |it: &(_, String)| it.0 == LavisLogLevel::Warning && it.1.contains("never-shipped.png");
        assert!(LOG.lock().unwrap().iter().any(is_warned), "{LOG:?}");

        let properties = get!(lavisGetPrefabProperties(renderer, prefab), info!(LavisPrefabProperties));
        assert_eq!(
            (properties.node_count, properties.clip_count, properties.bounds.upper),
            (2, 1, [1.0, 1.0, 0.0])
        );
        let hand = get!(lavisFindNode(renderer, prefab, c"hand".as_ptr()));
        let clip = get!(lavisFindClip(renderer, prefab, c"slide".as_ptr()));
        refused(lavisFindClip(renderer, prefab, c"run".as_ptr(), &mut 0), ErrorNotFound, "slide");
        assert_eq!(two_calls(|size, text| lavisGetNodeName(renderer, prefab, hand, size, text)), "hand");
        assert_eq!(two_calls(|size, text| lavisGetClipName(renderer, prefab, clip, size, text)), "slide");
        assert_eq!(get!(lavisGetClipDuration(renderer, prefab, clip), 0.0), 2.0);

        let spawn = get!(lavisSpawnPrefab(renderer, prefab, null()));
        draw().assert(MIDDLE, RED);
        let hand_of = |spawn| {
            let mut matrix = [0.0; 16];
            ok(lavisGetNodeTransform(renderer, spawn, hand, matrix.as_mut_ptr()));
            Mat4::from_cols_array(&matrix).w_axis.truncate()
        };
        let posed = |info: LavisAnimationInfo| {
            ok(lavisAnimateSpawn(renderer, spawn, &info));
            hand_of(spawn)
        };
        let [looped, held] =
            [0, 1].map(|is_clamped| LavisTrack { clip, seconds: 3.5, weight: 1.0, is_clamped });
        assert_eq!(posed(info!(LavisAnimationInfo, track_count: 1, tracks: &held)), 2.0 * Vec3::X);
        let mask = LavisNodeWeight { node: hand, weight: 0.5 };
        let layer = LavisAnimationLayer {
            weight: 1.0,
            is_additive: 0,
            track_count: 1,
            tracks: &held,
            mask_count: 1,
            mask: &mask,
        };
        assert_eq!(posed(info!(LavisAnimationInfo, layer_count: 1, layers: &layer)), Vec3::X);
        let raised =
            LavisNodeOverride { node: hand, translation: Vec3::Y.as_ref().as_ptr(), ..std::mem::zeroed() };
        assert_eq!(posed(info!(LavisAnimationInfo, override_count: 1, overrides: &raised)), Vec3::Y);
        assert_eq!(posed(info!(LavisAnimationInfo, track_count: 1, tracks: &looped)), 1.5 * Vec3::X);
        let picture = draw();
        picture.assert(MIDDLE, BLACK);
        picture.assert([14, 8], RED);

        let prop = get!(lavisSpawnPrefab(renderer, prefab, at(-3.0, 0.0, 0.0).as_ptr()));
        ok(lavisAttachSpawn(renderer, prop, spawn, hand));
        ok(lavisSetSpawnTransform(
            renderer,
            spawn,
            at(0.0, 0.0, -1.0).as_ptr(),
            choice(LavisMotion::Continuous),
        ));
        assert_eq!(hand_of(prop), Vec3::new(-1.5, 0.0, -1.0));
        ok(lavisSetSpawnAppearance(
            renderer,
            prop,
            &info!(LavisAppearance, tint: [0.5, 0.5, 0.5, 1.0].as_ptr()),
        ));
        draw().assert([2, 8], Vec4::new(0.5, 0.0, 0.0, 1.0));
        ok(lavisSetNodeVisible(renderer, prop, hand, 0));
        draw().assert([2, 8], BLACK);
        ok(lavisSetSpawnLayerMask(renderer, spawn, 4));
        ok(lavisSetSpawnVisible(renderer, spawn, 0));
        let instance = get!(lavisGetSpawnInstances(renderer, spawn, &mut 1));
        let part = get!(lavisGetInstance(renderer, instance), info!(LavisInstanceInfo));
        assert_eq!((part.layer_mask, part.flags), (4, LavisInstanceFlagBits::HiddenBit as u32));
        let light = get!(lavisGetSpawnLights(renderer, spawn, &mut 1));
        assert_eq!(get!(lavisGetLight(renderer, light), info!(LavisLightInfo)).intensity, 7.0);

        refused(lavisDestroyPrefab(renderer, prefab), ErrorInUse, "user");
        ok(lavisDestroySpawn(renderer, spawn));
        refused(lavisDestroySpawn(renderer, prop), ErrorStaleHandle, "stale");
        refused(lavisDestroyInstance(renderer, instance), ErrorStaleHandle, "stale");
        ok(lavisDestroyPrefab(renderer, prefab));
        ok(lavisDestroyRenderer(renderer));
        ok(lavisDestroyDevice(device));
        ok(lavisSetLogCallback(choice(LavisLogLevel::Warning), None, null_mut()));
        assert!(!LOG.lock().unwrap().iter().any(|it| it.0 == LavisLogLevel::Error), "{LOG:?}");
    }
}
