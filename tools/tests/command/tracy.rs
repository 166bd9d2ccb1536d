use std::{
    net::TcpListener,
    process::{Command, Stdio},
    time::Duration,
};

use crate::{
    support::{Folder, Running},
    tracy_file::{assert_names, gpu_zones, unpacked},
};

/// `lavis`, and the port that it listens on. Other tests' processes have Tracy's usual ones.
fn start(folder: &Folder, arguments: &str) -> (Running, String) {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    (Running::start(folder.lavis(arguments).env("TRACY_PORT", &port).stdout(Stdio::null())), port)
}

fn capture(folder: &Folder, port: &str, options: &[&str]) -> Vec<u8> {
    // The tool embeds any source file that it can open, names and all, so it runs elsewhere.
    let mut capture = Command::new("iree-tracy-capture");
    capture
        .args(["-a", "127.0.0.1", "-p", port, "-f", "-o", "run.tracy"])
        .args(options)
        .current_dir(folder.path(""));
    assert_eq!(Running::start(capture.stdout(Stdio::null())).finish(), Some(0));
    unpacked(&std::fs::read(folder.path("run.tracy")).unwrap())
}

#[test]
fn a_real_capture_holds_every_pass() {
    const FRAMES: u64 = 12;
    let folder = Folder::new();
    let (mut lavis, port) = start(
        &folder,
        &format!("bench --size 64x36 --frames {FRAMES} --json bench.json --wait-for-tracy --count"),
    );
    let capture = capture(&folder, &port, &[]);
    assert_eq!(lavis.finish(), Some(0));

    let report = folder.json("bench.json");
    let passes = report["passes"].as_array().unwrap();
    assert_names(
        &capture,
        passes.iter().map(|pass| pass["name"].as_str().unwrap()).chain(["GPU memory", "draw calls"]),
    );
    assert_names(
        &capture,
        ["G-buffer: fragments", "main: instances tested", "uploaded bytes", "frame image", "worker"],
    );
    let zones = gpu_zones(&capture);
    assert!((passes.len() as u64 * FRAMES / 2..100_000).contains(&zones), "{zones} GPU zones");
}

#[test]
#[ignore = "slow"]
fn an_engines_own_zones_and_passes_are_in_the_same_capture() {
    let folder = Folder::new();
    let (_lavis, port) = start(&folder, "samples custom-engine --size 64x36 -o out.png --wait-for-tracy");
    assert_names(&capture(&folder, &port, &[]), ["engine frame", "ribbon", "G-buffer"]);
}

#[test]
#[ignore = "slow"]
fn a_viewer_may_come_late_leave_and_come_again() {
    let folder = Folder::with_square();
    let (mut lavis, port) =
        start(&folder, "bench square.gltf --only none --aa none --size 256x256 --frames 1000000");
    for _ in 0..3 {
        std::thread::sleep(Duration::from_secs(3));
        let capture = capture(&folder, &port, &["-s", "3"]);
        assert_names(&capture, ["G-buffer", "tone map", "GPU memory"]);
        assert!((6..1_000_000).contains(&gpu_zones(&capture)), "{} GPU zones", gpu_zones(&capture));
    }
    assert!(lavis.0.try_wait().unwrap().is_none());
}

#[test]
#[ignore = "slow"]
fn nothing_piles_up_while_no_viewer_is_connected() {
    let folder = Folder::with_square();
    let peak = |frames: u32| {
        folder.succeed(&format!("bench square.gltf --only none --aa none --size 8x8 --frames 1 --warmup {frames} --json bench.json"));
        folder.json("bench.json")["peak_rss_mib"].as_f64().unwrap()
    };
    // Filling the driver's cache takes more memory, and so may the order in which threads start. A leak shows in each run.
    // Lavapipe itself grows by up to two blocks of 1 MiB in the first 2,000 frames, so the count starts after those.
    let [few, many] = [3000, 8000].map(|frames| [frames; 3].map(peak).into_iter().fold(f64::MAX, f64::min));
    assert!(many < few + 2.0, "{few} MiB after 3,000 frames, and {many} after 8,000");
}
