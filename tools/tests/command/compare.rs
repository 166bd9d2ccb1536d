use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::support::Folder;

/// A file of the first version, which must always open.
const BENCH: &str = include_str!("../data/bench-1.json");

#[test]
fn pictures_get_an_error_and_a_map_of_where_it_lies() {
    let folder = Folder::new();
    let halves = |left, right| RgbaImage::from_fn(96, 32, |x, _| Rgba(if x < 48 { left } else { right }));
    let (white, black) = ([255; 4], [0, 0, 0, 255]);
    folder.save("a.png", halves(white, white));
    folder.save("b.png", halves(white, black));
    assert!(folder.succeed("compare a.png a.png --tolerance 0").contains("mean 0.0000"));
    let printed = folder.succeed("compare a.png b.png -o map.png");
    let mean: f32 = printed["FLIP mean ".len()..][..6].parse().unwrap();
    assert!((0.45..0.55).contains(&mean) && printed.contains("1536 of 3072"), "{printed}");
    let map = folder.picture("map.png");
    assert!(map[(4, 16)][0] < 10 && map[(90, 16)][0] > 240);
    folder.refuse("compare a.png b.png --tolerance 0.1", "above the tolerance");

    folder.save("c.png", halves(white, [255, 0, 0, 0]));
    folder.save("d.png", halves(white, [0, 255, 0, 0]));
    folder.succeed("compare c.png d.png --tolerance 0");
    folder.save("small.png", RgbaImage::new(2, 2));
    folder.refuse("compare a.png b.png -o ./a.png", "would overwrite");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(
        folder.lavis("compare a.png b.png --tolerance 0.1").stdout(writer).output().unwrap().status.code(),
        Some(1)
    );
    folder.refuse("compare a.png small.png", "96x32 and 2x2");
}

#[test]
fn a_pass_fails_only_when_slower_beyond_its_noise() {
    let folder = Folder::new();
    folder.write("a.json", format!("\u{feff}{BENCH}"));
    let with_light = |name: &str, median: f64, spread: f64| {
        let mut report: Value = serde_json::from_str(BENCH).unwrap();
        let samples = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|step| median + step * spread);
        report["passes"][0]["gpu_ms"] =
            json!({"mean": median, "median": median, "p95": median, "samples": samples});
        folder.write(name, report.to_string());
    };
    with_light("slow.json", 6.0, 0.1);
    with_light("noisy.json", 6.0, 4.0);
    folder.succeed("compare a.json a.json");
    folder.refuse("compare a.json slow.json", "main: light");
    folder.succeed("compare a.json noisy.json");
    folder.succeed("compare a.json slow.json --tolerance 0.6");
    assert!(folder.succeed("compare slow.json a.json").contains("-33% faster"));

    folder.write("more.json", BENCH.replace("\"light\"", "\"haze\""));
    folder.refuse("compare a.json more.json", "main: haze");

    let with_cpu = |name: &str, ms: f64| {
        let steady = |ms: f64| json!({"mean": ms, "median": ms, "p95": ms, "samples": [ms, ms, ms]});
        let mut report: Value = serde_json::from_str(BENCH).unwrap();
        (report["frame_ms"], report["cpu_ms"]) = (steady(300.0), steady(ms));
        folder.write(name, report.to_string());
    };
    with_cpu("idle.json", 0.5);
    with_cpu("busy.json", 1.5);
    folder.refuse("compare idle.json busy.json", "whole CPU");

    folder.write("newer.json", r#"{"version": 99}"#);
    folder.refuse("compare a.json newer.json", "version 99");
    folder.refuse("compare a.json a.png", "one of each");
}

#[test]
fn a_slow_tail_fails_and_unlike_runs_are_warned_of() {
    let folder = Folder::new();
    let write = |name: &str, slow_every: usize, edit: &dyn Fn(&mut Value)| {
        let time = |frame: usize| if frame % slow_every == 3 { 100.0 } else { 10.0 + frame as f64 * 0.01 };
        let mut samples: Vec<_> = (0..40).map(time).collect();
        samples.sort_by(f64::total_cmp);
        let mut report: Value = serde_json::from_str(BENCH).unwrap();
        report["frame_ms"] = json!({"mean": samples.iter().sum::<f64>() / 40.0, "median": samples[20], "p95": samples[37], "samples": samples});
        report["scene"] = "a.glb".into();
        report["motion"] = json!({"turn": 0, "walk": 0, "animation": null, "start_seconds": 0});
        edit(&mut report);
        folder.write(name, report.to_string());
    };
    write("steady.json", 1, &|_| {});
    write("hitches.json", 4, &|_| {});
    folder.refuse("compare steady.json hitches.json", "frame's p95");
    write("rare.json", 20, &|_| {});
    folder.refuse("compare steady.json rare.json", "tolerance: frame's mean");
    folder.succeed("compare hitches.json steady.json");
    for (field, value, word) in [
        ("/scene", json!("b.glb"), "scene"),
        ("/size/0", json!(7), "size"),
        ("/motion/walk", json!(2), "motion"),
        ("/device/name", json!("other"), "device"),
    ] {
        write("other.json", 1, &|report| *report.pointer_mut(field).unwrap() = value.clone());
        let log = String::from_utf8(folder.lavis("compare steady.json other.json").output().unwrap().stderr)
            .unwrap();
        assert!(
            log.trim().ends_with(&format!("differ in their {word}")) && log.lines().count() == 1,
            "{log}"
        );
    }
}
