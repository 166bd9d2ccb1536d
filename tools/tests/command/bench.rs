use serde_json::Value;

use crate::{
    model::{PLAIN, RED, extent},
    support::Folder,
};

#[test]
fn a_bench_reports_each_frame_of_each_pass() {
    let folder = Folder::with_square();
    let options = "--size 128x64 --frames 5 --warmup 1 --turn 4 --isolate --json bench.json -o last.png";
    let table = folder.succeed(&format!("bench square.gltf {PLAIN} {options}"));
    let report = folder.json("bench.json");
    assert_eq!((&report["timing"], &report["settings"]["aa"]), (&"isolated".into(), &"none".into()));
    for field in [
        "/frame_ms/mean",
        "/cpu_ms/median",
        "/first_frame_ms",
        "/copy_ms",
        "/peak_rss_mib",
        "/gpu_memory_mib",
    ] {
        assert!(report.pointer(field).and_then(Value::as_f64) > Some(0.0), "{field}");
    }
    let passes = report["passes"].as_array().unwrap();
    assert!(passes.len() >= 3);
    for pass in passes {
        assert!(table.contains(pass["name"].as_str().unwrap()));
        assert_eq!(pass["gpu_ms"]["samples"].as_array().unwrap().len(), 5);
    }
    // Turned 24° to the left, the square's left edge lies 2.6° left of the middle.
    assert_eq!(extent(&folder.picture("last.png"), RED).unwrap()[0], 63);
    folder.succeed("compare bench.json bench.json");
    folder.refuse("bench --json square.gltf", "would overwrite square.gltf");
    folder.refuse("bench --json same.png -o same.png", "would overwrite same.png");
}

#[test]
fn a_walk_is_recorded_with_its_work_and_its_worst_frames() {
    let folder = Folder::with_square();
    let options = "--size 128x64 --frames 6 --warmup 0 --walk -20 --json bench.json -o last.png";
    let table = folder.succeed(&format!("bench square.gltf {PLAIN} {options}"));
    // A tenth of a second takes the camera from 2 away to 4.
    assert_eq!(extent(&folder.picture("last.png"), RED), Some([56, 24, 72, 40]));
    let report = folder.json("bench.json");
    assert_eq!(
        (report["motion"]["walk"].as_f64(), report["views"][0]["instances"]["tested"].as_u64()),
        (Some(-20.0), Some(1))
    );
    let gbuffer =
        report["passes"].as_array().unwrap().iter().find(|pass| pass["name"] == "G-buffer").unwrap();
    assert!(gbuffer["triangles"] == 2.0 && gbuffer["fragments"].as_f64() > Some(100.0), "{gbuffer}");
    assert!(table.contains("triangles") && table.contains("fragments"), "{table}");
    let (worst, samples) = (&report["worst_frames"][0], report["frame_ms"]["samples"].as_array().unwrap());
    assert_eq!(samples[worst["frame"].as_u64().unwrap() as usize], worst["frame_ms"]);
    assert!(samples.iter().all(|sample| sample.as_f64() <= worst["frame_ms"].as_f64()));
}

#[test]
fn a_scene_with_nothing_to_draw_is_counted_and_an_animation_has_no_hitch_of_the_benchs_making() {
    let folder = Folder::with_square();
    folder.succeed(&format!("bench square.gltf {PLAIN} --scene empty --size 16x9 --frames 1"));
    folder.succeed(&format!("bench square.gltf {PLAIN} --time 0 --size 16x9 --frames 3 --json bench.json"));
    let report = folder.json("bench.json");
    let worst = report["worst_frames"].as_array().unwrap();
    assert!(!worst.is_empty() && worst.iter().all(|frame| frame["plans_made"] == 0), "{worst:?}");
}
