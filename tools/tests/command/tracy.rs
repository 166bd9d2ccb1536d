use std::{
    io::Read,
    net::TcpListener,
    process::{Command, Stdio},
};

use crate::{
    bench::report,
    support::{Folder, Running},
};

/// A capture's header ends with a number of zstd streams, which sized blocks then feed in turn.
fn unpacked(capture: &[u8]) -> Vec<u8> {
    let mut streams = vec![Vec::new(); capture[5].into()];
    let (mut rest, mut turn) = (&capture[6..], 0);
    while let Some((size, after)) = rest.split_first_chunk() {
        let block;
        (block, rest) = after.split_at(u32::from_le_bytes(*size) as usize);
        streams[turn % capture[5] as usize].extend(block);
        turn += 1;
    }
    let mut bytes = Vec::new();
    for mut stream in streams.into_iter().filter(|stream| !stream.is_empty()) {
        // The streams are flushed and never ended, so each gets an empty last block.
        stream.extend([1, 0, 0]);
        ruzstd::decoding::StreamingDecoder::new(&stream[..]).unwrap().read_to_end(&mut bytes).unwrap();
    }
    bytes
}

#[test]
fn a_real_capture_holds_every_pass() {
    const FRAMES: u64 = 12;
    let folder = Folder::new();
    // Other tests' processes listen on Tracy's usual ports.
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let arguments = format!("bench --size 64x36 --frames {FRAMES} --json bench.json --wait-for-tracy");
    let mut lavis = Running::start(folder.lavis(&arguments).env("TRACY_PORT", &port).stdout(Stdio::null()));
    // The tool embeds any source file that it can open, names and all, so it runs elsewhere.
    let mut capture = Command::new("iree-tracy-capture");
    capture.args(["-a", "127.0.0.1", "-p", &port, "-o", "run.tracy"]).current_dir(folder.path(""));
    let mut capture = Running::start(capture.stdout(Stdio::null()));
    assert_eq!((lavis.finish(), capture.finish()), (Some(0), Some(0)));

    let bytes = unpacked(&std::fs::read(folder.path("run.tracy")).unwrap());
    let report = report(&folder);
    let passes = report["passes"].as_array().unwrap();
    for name in passes.iter().map(|pass| pass["name"].as_str().unwrap()).chain(["GPU memory", "draw calls"]) {
        assert!(bytes.windows(name.len()).any(|window| window == name.as_bytes()), "no zone {name:?}");
    }
    // In a saved GPU context, the number of zones comes before the period (1.0) and the API (Vulkan).
    let context = bytes.windows(13).find(|window| window.ends_with(&[0, 0, 0x80, 0x3f, 2])).unwrap();
    let zones = u64::from_le_bytes(*context.first_chunk().unwrap());
    assert!((passes.len() as u64 * FRAMES / 2..100_000).contains(&zones), "{zones} GPU zones");
}
