//! Views, tickets, picks, reports and settings.

use std::ffi::CStr;

use crate::engine::*;

#[test]
fn a_view_gives_its_depth_velocity_and_gbuffer() {
    unsafe {
        let mut engine = Engine::new();
        let material = info!(LavisMaterialInfo, base_color: RED.into(), metallic: 1.0, roughness: 0.5);
        let Placed { instance, .. } = place(engine.renderer, square(), material);
        let mut x = 0.0;
        let mut read = |which| {
            x = 0.25 - x;
            let motion = choice(LavisMotion::Continuous);
            ok(lavisSetInstanceTransforms(engine.renderer, 1, &instance, at(x, 0.0, 0.0).as_ptr(), motion));
            let (frame, view) = engine.begin();
            let state = get!(lavisDrawView(frame, &view), info!(LavisViewState));
            let image = get!(lavisGetViewImage(frame, state.inputs, choice(which)));
            (engine.end(frame, image), state.matrices)
        };
        let (depth, LavisViewMatrices { view_from_world, clip_from_view, .. }) =
            read(LavisViewImageKind::Depth);
        let origin =
            Mat4::from_cols_array(&clip_from_view) * Mat4::from_cols_array(&view_from_world) * Vec4::W;
        assert!((depth.at(MIDDLE).x - origin.z / origin.w).abs() < 1e-4 && depth.at([0, 0]).x == 0.0);
        // It has moved one pixel to the left.
        assert!((read(LavisViewImageKind::Velocity).0.at(MIDDLE).x + 1.0 / SIDE as f32).abs() < 1e-3);
        read(LavisViewImageKind::Normal).0.assert(MIDDLE, Vec4::new(0.0, 0.0, 1.0, 1.0));
        read(LavisViewImageKind::Material).0.assert(MIDDLE, Vec4::new(1.0, 0.5, 1.0, 1.0));
        let colors = read(LavisViewImageKind::BaseColor).0;
        colors.assert(MIDDLE, RED);
        colors.assert([0, 0], Vec4::ZERO);
    }
}

#[test]
fn the_engines_matrices_and_viewports_place_the_picture() {
    unsafe {
        let mut engine = Engine::new();
        place(engine.renderer, square(), unlit(RED));
        // OpenGL's matrix for 90 degrees, from 2 units away and 1 to the right: the square fills the left middle.
        let projection = [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., -1.02, -1., 0., 0., -0.2, 0.];
        ok(lavisSetCameraMatrices(at(-1.0, 0.0, -2.0).as_ptr(), projection.as_ptr(), &mut *engine.camera));
        let picture = engine.draw();
        picture.assert([1, 8], RED);
        picture.assert([9, 8], BLACK);
        ok(lavisLookAt([0.0, 0.0, 2.0].as_ptr(), [0.0; 3].as_ptr(), &mut *engine.camera));
        let corner =
            vk::Rect2D { offset: vk::Offset2D { x: 8, y: 0 }, extent: vk::Extent2D { width: 8, height: 8 } };
        let picture = engine.draw_with(|view| view.viewport = corner);
        picture.assert([12, 4], RED);
        picture.assert([8, 4], BLACK);
    }
}

#[test]
fn a_pick_and_a_report_come_with_the_finished_frame() {
    unsafe {
        let mut engine = Engine::new();
        let (renderer, Placed { instance, .. }) =
            (engine.renderer, place(engine.renderer, square(), unlit(RED)));
        let [on, off] = [10, 0].map(|x| get!(lavisCreatePick(renderer, null(), x, 8)));
        assert_eq!(lavisGetPickResult(renderer, on, &mut info!(LavisHit)), NotReady);
        assert_eq!(lavisGetFrameReport(renderer, &mut info!(LavisFrameReport)), NotReady);
        ok(lavisSetReporting(renderer, choice(LavisTiming::Isolated), choice(LavisCounting::Passes)));
        engine.is_inspected = true;
        engine.draw();

        let hit = get!(lavisGetPickResult(renderer, on), info!(LavisHit));
        assert_eq!((hit.instance, hit.spawn), (instance, 0));
        assert!(Vec3::from(hit.position).abs_diff_eq(Vec3::new(0.625, -0.125, 0.0), 0.01));
        assert_eq!(get!(lavisGetPickResult(renderer, off), info!(LavisHit)).instance, 0);
        ok(lavisDestroyPick(renderer, on));
        refused(lavisDestroyPick(renderer, on), ErrorStaleHandle, "pick");

        let count = get!(lavisGetFrameReport(renderer), info!(LavisFrameReport)).pass_count;
        let pass = |index| get!(lavisGetPassReport(renderer, index), info!(LavisPassReport));
        let gbuffer = (0..count).map(pass).find(|pass| CStr::from_ptr(pass.name) == c"G-buffer").unwrap();
        assert!(
            gbuffer.gpu_milliseconds > 0.0
                && gbuffer.triangles == 2
                && CStr::from_ptr(gbuffer.view) == c"main"
        );
        assert_eq!(CStr::from_ptr(pass(count - 1).name), c"read back");
        refused(lavisGetPassReport(renderer, count, &mut info!(LavisPassReport)), ErrorNotFound, "no pass");
        let format = choice(LavisInspectionFormat::Json);
        assert!(
            two_calls(|size, text| lavisGetFrameInspection(renderer, format, size, text))
                .contains("read back")
        );
    }
}

#[test]
fn a_pick_outlasts_a_lost_frame_and_names_no_destroyed_instance() {
    unsafe {
        let mut engine = Engine::new();
        let (renderer, Placed { instance, .. }) =
            (engine.renderer, place(engine.renderer, square(), unlit(RED)));
        let hit = |pick| get!(lavisGetPickResult(renderer, pick), info!(LavisHit)).instance;
        let picks = [false, true].map(|is_recorded| {
            let (pick, (frame, view)) = (get!(lavisCreatePick(renderer, null(), 8, 8)), engine.begin());
            ok(lavisDrawView(frame, &view, null_mut()));
            ok(match is_recorded {
                true => lavisAbandonTicket(
                    renderer,
                    get!(lavisRecordFrame(frame, engine.commands.begin().unwrap())),
                ),
                false => lavisDiscardFrame(frame),
            });
            engine.draw();
            assert_eq!(hit(pick), instance);
            pick
        });
        ok(lavisDestroyInstance(renderer, instance));
        assert_eq!(picks.map(hit), [0; 2]);
    }
}

#[test]
fn discarded_and_abandoned_frames_lose_no_upload() {
    unsafe {
        let mut engine = Engine::new();
        place(engine.renderer, square(), unlit(RED));
        let (frame, view) = engine.begin();
        assert_eq!(get!(lavisIsSceneUploaded(frame), 0), 1);
        refused(lavisBeginFrame(engine.renderer, &info!(LavisFrameInfo), &mut 0), ErrorBusy, "open");
        ok(lavisDiscardFrame(frame));
        refused(lavisDrawView(frame, &view, null_mut()), ErrorStaleHandle, "frame");

        let tickets = [0, 1].map(|_| {
            let (frame, new) = engine.begin();
            refused(lavisDrawView(frame, &view, null_mut()), ErrorStaleHandle, "graph image");
            ok(lavisDrawView(frame, &new, null_mut()));
            get!(lavisRecordFrame(frame, engine.commands.begin().unwrap()))
        });
        ok(lavisAbandonTicket(engine.renderer, tickets[0]));
        refused(lavisFinishTicket(engine.renderer, tickets[1]), ErrorStaleHandle, "ticket");
        engine.draw().assert(MIDDLE, RED);
        // The renderer is destroyed with this one open.
        engine.begin();
    }
}

#[test]
fn settings_are_set_by_key_and_by_json() {
    unsafe {
        let (settings, key) = (get!(lavisCreateSettings()), c"shadows.size".as_ptr());
        let size = || two_calls(|size, text| lavisGetSetting(settings, key, size, text));
        ok(lavisSetSetting(settings, key, c"512".as_ptr()));
        assert_eq!(size(), "512");
        refused(
            lavisSetSetting(settings, c"shadows.sise".as_ptr(), c"1".as_ptr()),
            ErrorNotFound,
            "shadows.size",
        );
        let half_right = cr#"{"shadows": {"size": 1024}, "style": "oil"}"#;
        refused(lavisMergeSettingsJson(settings, half_right.as_ptr()), ErrorInvalidArgument, "style");
        assert_eq!(size(), "512");

        let (mut room, mut text) = (3, [7; 3]);
        assert_eq!(lavisGetSetting(settings, key, &mut room, text.as_mut_ptr()), Incomplete);
        assert_eq!((room, text), (4, [7; 3]));
        let all = two_calls(|size, text| lavisGetSettingsJson(settings, size, text));
        assert_eq!(lavis::settings::Settings::from_json(&all).unwrap().shadows.size, 512);
        ok(lavisDestroySettings(settings));
        refused(lavisSetSetting(settings, key, c"512".as_ptr()), ErrorStaleHandle, "settings");
    }
}
