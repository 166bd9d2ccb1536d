//! Bad arguments give a code and a message, and change nothing.

use crate::engine::*;

#[test]
fn bad_arguments_leave_the_outputs_and_the_picture_as_they_were() {
    unsafe {
        let mut engine = Engine::new();
        let renderer = engine.renderer;
        let Placed { mesh, material, instance } = place(renderer, square(), unlit(RED));
        let (before, mut handle) = (engine.draw(), 77);
        let invalid = |result, words| refused(result, ErrorInvalidArgument, words);
        let covering = info!(LavisInstanceInfo, mesh: mesh, material: material, transform: at(1.0, 0.0, 0.0));

        invalid(lavisCreateInstance(renderer, null(), &mut handle), "`info` is null");
        invalid(lavisCreateInstance(renderer, &covering, null_mut()), "`instance` is null");
        invalid(lavisCreateInstance(0, &covering, &mut handle), "renderer handle is null");
        invalid(
            lavisCreateMesh(renderer, &LavisMeshInfo { indices: null(), ..square() }, &mut handle),
            "`indices` is null",
        );
        invalid(lavisSetSetting(engine.settings, null(), c"1".as_ptr()), "`key` is null");

        for struct_size in [0, covering.struct_size - 1, u32::MAX] {
            invalid(
                lavisCreateInstance(renderer, &LavisInstanceInfo { struct_size, ..covering }, &mut handle),
                "structSize",
            );
        }
        let mut short = LavisInstanceInfo { struct_size: 8, ..info!(LavisInstanceInfo) };
        invalid(lavisGetInstance(renderer, instance, &mut short), "structSize");
        assert_eq!(short.mesh, 0);

        let latin = c"caf\xe9".as_ptr();
        invalid(
            lavisSetMaterial(renderer, material, &LavisMaterialInfo { name: latin, ..unlit(GREEN) }),
            "UTF-8",
        );
        invalid(lavisSetSetting(engine.settings, c"style".as_ptr(), latin), "UTF-8");
        invalid(lavisLoadTexture(renderer, &info!(LavisTextureFileInfo, path: latin), &mut handle), "UTF-8");
        invalid(lavisLoadTexture(renderer, &info!(LavisTextureFileInfo), &mut handle), "`path` and `data`");

        let mut odd = unlit(GREEN);
        odd.alpha_mode.as_mut_ptr().cast::<i32>().write(9);
        invalid(lavisSetMaterial(renderer, material, &odd), "`alphaMode` cannot be 9");
        invalid(lavisSetMaterial(renderer, material, &unlit(Vec4::NAN)), "not finite");
        invalid(
            lavisSetInstance(renderer, instance, &LavisInstanceInfo { flags: 0x20, ..covering }),
            "unknown bit",
        );
        invalid(lavisSetMesh(renderer, mesh, &LavisMeshInfo { vertex_count: 3, ..square() }), "index 3");
        invalid(lavisUpdateMeshVertices(renderer, mesh, 0, 4, &square().vertices), "LAVIS_MESH_DYNAMIC_BIT");
        let texel = info!(LavisTextureInfo, extent: vk::Extent2D { width: 2, height: 2 }, size: 4, data: CORNERS.as_ptr().cast());
        invalid(lavisCreateTexture(renderer, &texel, &mut handle), "16 bytes");
        let (row, extent) = (vec![0u32; 1 << 20], vk::Extent2D { width: 1 << 20, height: 1 });
        let wide = info!(LavisTextureInfo, extent: extent, size: 4 * row.len(), data: row.as_ptr().cast());
        refused(lavisCreateTexture(renderer, &wide, &mut handle), ErrorTooLarge, "limit");
        refused(lavisSetNamedTexture(renderer, c"wide.hdr".as_ptr(), &wide), ErrorTooLarge, "limit");
        let moves =
            [covering.transform, Mat4::from_cols_array(&covering.transform).transpose().to_cols_array()];
        let motion = choice(LavisMotion::Continuous);
        invalid(
            lavisSetInstanceTransforms(renderer, 2, [instance; 2].as_ptr(), moves.as_ptr().cast(), motion),
            "column-major",
        );

        let other = get!(lavisCreateRenderer(engine.device, null()));
        refused(lavisDestroyInstance(other, instance), ErrorStaleHandle, "instance");
        refused(lavisDestroyInstance(renderer, mesh), ErrorStaleHandle, "instance");
        refused(lavisDestroyRenderer(engine.device), ErrorStaleHandle, "renderer");
        ok(lavisDestroyRenderer(other));
        refused(lavisCreateMesh(other, &square(), &mut handle), ErrorStaleHandle, "renderer");
        ok(lavisDestroyInstance(renderer, 0));

        assert_eq!((handle, engine.draw()), (77, before));
    }
}

#[test]
fn a_struct_from_a_later_header_is_taken_unless_it_sets_a_new_member() {
    #[repr(C)]
    struct Later(LavisCamera, u32);
    unsafe {
        let mut later = Later(info!(LavisCamera, struct_size: size_of::<Later>() as u32), 0);
        let look = |later: &mut Later| {
            lavisLookAt([1.0; 3].as_ptr(), [0.0; 3].as_ptr(), std::ptr::from_mut(later).cast())
        };
        ok(look(&mut later));
        assert_eq!((later.0.position, later.0.struct_size), ([1.0; 3], size_of::<Later>() as u32));
        later.1 = 1;
        refused(look(&mut later), ErrorUnsupported, "later release");
    }
}

#[test]
fn each_thread_has_its_own_last_error() {
    refused(lavisReleaseImage(u64::MAX), ErrorStaleHandle, "image");
    assert_eq!(std::thread::spawn(last_error).join().unwrap(), "");
    assert!(last_error().contains("image"));
}
