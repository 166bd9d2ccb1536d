//! The optional paths, as `devices`, `bench` and `inspect` name them.

use crate::{model::PLAIN, support::Folder};

const NAMES: [&str; 7] = [
    "bindless",
    "indirect_count",
    "anisotropic_filtering",
    "bc_textures",
    "timestamps",
    "calibrated_timestamps",
    "debug_labels",
];

#[test]
fn reports_name_every_path_and_what_a_switch_forces_off() {
    let folder = Folder::with_square();
    let devices = folder.succeed("devices");
    let listed = |name: &str| {
        let mut lines = devices.lines().skip_while(|line| !line.ends_with("the default"));
        lines.find_map(|line| line.trim().strip_prefix(name)).expect(&devices).trim()
    };
    let reported = |command: &str| {
        folder.succeed(&format!("{command} out.json square.gltf {PLAIN} --size 16x9"));
        let report = folder.json("out.json");
        report["capabilities"].clone()
    };
    let usual = reported("bench --frames 1 --warmup 0 --json");
    for name in NAMES {
        assert_eq!(usual[name], listed(name), "{name}");
    }
    let mut expected = usual;
    if expected["bindless"] == "available" {
        expected["bindless"] = "forced-off".into();
    }
    assert_eq!(reported("bench --bindless=false --frames 1 --warmup 0 --json"), expected);
    assert_eq!(reported("inspect --bindless=false -o"), expected);
}
