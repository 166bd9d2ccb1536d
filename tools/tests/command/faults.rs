//! A driver that fails or is unusual, through `loader/faulty_vulkan.rs`, and a damaged cache.

use std::{path::Path, process::Command};

use crate::{desktop::Desktop, model::PLAIN, support::Folder};

/// `lavis`, with a loader that has that fault.
#[allow(unsafe_code)]
pub fn faulty(folder: &Folder, arguments: &str, fault: &str) -> Command {
    // SAFETY: this loads the system's own Vulkan library, to learn where it is.
    let _loaded = unsafe { ash::Entry::load() }.unwrap();
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let real = maps.split_whitespace().find(|word| word.contains("/libvulkan.so")).unwrap();
    let ours = Path::new(env!("CARGO_BIN_EXE_lavis")).with_file_name("examples/libfaulty_vulkan.so");
    assert!(ours.exists(), "`cargo test` with no choice of target builds {}", ours.display());
    let link = folder.path("libvulkan.so.1");
    if !link.exists() {
        std::fs::copy(ours, link).unwrap();
    }
    let search =
        format!("{}:{}", folder.path("").display(), std::env::var("LD_LIBRARY_PATH").unwrap_or_default());
    let mut command = folder.lavis(arguments);
    command.env("LD_LIBRARY_PATH", search).env("REAL_VULKAN", real).env("FAULT", fault);
    command
}

/// Validation is on, so an object that was left, or freed while in use, would make the status 3.
#[test]
fn a_lost_device_ends_in_one_message_and_no_file() {
    let folder = Folder::with_square();
    let render = format!("render square.gltf {PLAIN} --size 8x8 -o out.png");
    let bench = format!("bench square.gltf {PLAIN} --size 8x8 --json out.json");
    let stops =
        ["submit=0", "wait=0", "submit=1", "wait=1", "submit=2", "wait=2"].map(|fault| (&render, fault));
    for (arguments, fault) in stops.into_iter().chain([(&bench, "submit=5"), (&bench, "wait=5")]) {
        folder.refuse_command(&mut faulty(&folder, arguments, fault), "the Vulkan device was lost");
    }
}

#[test]
#[ignore = "slow"]
fn a_window_whose_device_is_lost_closes_with_one_message() {
    let folder = Folder::with_square();
    for fault in ["submit=4", "wait=4"] {
        let viewer = faulty(&folder, &format!("square.gltf {PLAIN} --size 32x32 --time 0"), fault);
        let mut desktop = Desktop::start(&folder, viewer);
        assert_eq!(
            (desktop.viewer.finish(), desktop.log().trim()),
            (Some(1), "error: the Vulkan device was lost")
        );
    }
}

#[test]
fn a_portability_driver_and_incoherent_memory_give_the_same_picture() {
    let folder = Folder::with_square();
    let render = format!("render square.gltf {PLAIN} --size 16x16 --time 0.25 -o");
    folder.succeed(&format!("{render} usual.png"));
    for fault in ["portable", "incoherent"] {
        let run = faulty(&folder, &format!("{render} odd.png"), fault).output().unwrap();
        let log = String::from_utf8_lossy(&run.stderr);
        assert!(run.status.success(), "{fault}: {log}");
        assert_eq!(log.contains("incoherent memory is in use"), fault == "incoherent");
        assert!(folder.picture("odd.png") == folder.picture("usual.png"), "{fault}");
    }
}

#[test]
fn passes_are_timed_across_a_wrap_and_not_at_all_without_timestamps() {
    let folder = Folder::with_square();
    let bench = format!("bench square.gltf {PLAIN} --size 64x64 --frames 3 --isolate --json bench.json");
    let pass_times = |fault| {
        assert!(faulty(&folder, &bench, fault).output().unwrap().status.success(), "{fault}");
        let report = folder.json("bench.json");
        let passes = report["passes"].as_array().unwrap();
        assert!(!passes.is_empty() && passes.iter().all(|pass| pass["cpu_ms"]["mean"].is_number()));
        passes.iter().map(|pass| pass["gpu_ms"]["mean"].as_f64()).collect::<Vec<_>>()
    };
    assert!(pass_times("no-timestamps").iter().all(Option::is_none));
    assert_eq!(folder.json("bench.json")["capabilities"]["timestamps"], "unsupported");
    // A wrap that is missed makes one pass last for the counter's whole period, 69 s, or the later ones for no time.
    let times = pass_times("36-bits");
    assert!(times.iter().all(|ms| ms.is_some_and(|ms| ms > 0.0 && ms < 60_000.0)), "{times:?}");
}

#[test]
fn a_damaged_pipeline_cache_is_replaced() {
    let folder = Folder::with_square();
    let starts_empty = || {
        let mut render = folder.lavis(&format!("render square.gltf {PLAIN} --size 8x8 -o out.png"));
        let run = render.env("LAVIS_CACHE", "cache").env("LAVIS_LOG", "lavis=debug").output().unwrap();
        assert!(run.status.success());
        String::from_utf8_lossy(&run.stderr).contains("the pipeline cache starts empty")
    };
    assert_eq!([starts_empty(), starts_empty()], [true, false]);
    let file = std::fs::read_dir(folder.path("cache")).unwrap().next().unwrap().unwrap().path();
    let (mut flipped, whole) = (std::fs::read(&file).unwrap(), std::fs::read(&file).unwrap());
    *flipped.last_mut().unwrap() ^= 1;
    for damaged in [&flipped, &whole[..5]] {
        std::fs::write(&file, damaged).unwrap();
        assert_eq!([starts_empty(), starts_empty()], [true, false]);
    }
}

#[test]
fn the_report_on_a_driver_tells_its_kinds_of_failure_apart() {
    let folder = Folder::new();
    let arguments =
        "samples material-lab --all --size 16x9 --only none --aa none --env 1,1,1 --bindless=false -o report";
    for (fault, verdict, detail) in [
        ("dispatch", "<failure message=\"crash\">", "The last pass reached: bound chunks"),
        ("wait=0", "<failure message=\"crash\">", "device was lost"),
        ("invalid", "<failure message=\"validation message\">", "fenceCount"),
        ("no-clamp", "<skipped", "lacks depthClamp"),
    ] {
        let status = faulty(&folder, arguments, fault).output().unwrap().status;
        let junit = folder.text("report/junit.xml");
        assert!(junit.contains(verdict) && junit.contains(detail), "{fault}: {junit}");
        assert_eq!(status.success(), fault == "no-clamp");
    }
}

#[test]
fn a_device_without_optional_features_draws_the_same_and_one_below_a_limit_is_refused_by_name() {
    let folder = Folder::new();
    let lamps = "samples shadows --validate --size 48x27 --only shadows --aa none --set shadows.size=64 -o";
    folder.succeed(&format!("{lamps} usual.png"));
    assert!(faulty(&folder, &format!("{lamps} plain.png"), "plain").status().unwrap().success());
    folder.succeed("compare usual.png plain.png --tolerance 0.001");
    let devices = String::from_utf8(faulty(&folder, "devices", "plain").output().unwrap().stdout).unwrap();
    for path in ["fragment_ballots", "pipeline_statistics"] {
        assert!(
            devices.lines().any(|line| line.contains(path) && line.ends_with("unsupported")),
            "{devices}"
        );
    }
    let mut refused = faulty(&folder, &format!("{lamps} none.png"), "few-images");
    folder.refuse_command(&mut refused, "needs a maxPerStageDescriptorSampledImages of");
}
