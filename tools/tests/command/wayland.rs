//! The viewer on a Wayland compositor of its own.

use std::{
    fs::File,
    process::{Command, Stdio},
};

use crate::{
    model::{BLUE, PLAIN, extent},
    support::{Folder, Running, eventually},
};

#[test]
#[ignore = "slow, and conda-forge's lavapipe lacks Wayland"]
fn a_window_on_wayland_shows_what_render_writes() {
    let folder = Folder::with_square();
    let options = format!("square.gltf {PLAIN} --time 0.25");
    folder.succeed(&format!("render {options} --size 128x64 -o expected.png"));
    let on_screen = |mut command: Command| {
        command
            .env("XDG_RUNTIME_DIR", folder.path(""))
            .env("WAYLAND_DISPLAY", "screen")
            .current_dir(folder.path(""));
        command
    };
    let mut weston = on_screen(Command::new("weston"));
    weston.args("--backend=headless-backend.so --no-config --use-pixman --debug --socket=screen".split(' '));
    let _weston = Running::start(weston.args(["--width=640", "--height=480"]).stderr(Stdio::null()));
    eventually("the compositor listens", || folder.path("screen").exists().then_some(()));

    let mut viewer = on_screen(folder.lavis(&format!("{options} --size 128x64")));
    let mut viewer = Running::start(viewer.stderr(File::create(folder.path("log")).unwrap()));
    let log = || folder.text("log");
    eventually("the screen shows the picture", || {
        assert!(viewer.0.try_wait().unwrap().is_none(), "{}", log());
        on_screen(Command::new("weston-screenshooter")).status().unwrap();
        let mut files = std::fs::read_dir(folder.path("")).unwrap().map(|entry| entry.unwrap().path());
        let shot = files.find(|path| path.to_string_lossy().contains("wayland-screenshot"))?;
        std::fs::rename(shot, folder.path("seen.png")).unwrap();
        let seen = folder.picture("seen.png");
        let [left, top, right, bottom] = extent(&seen, BLUE)?;
        let window = image::imageops::crop_imm(&seen, left, top, right - left, bottom - top);
        (window.to_image() == folder.picture("expected.png")).then_some(())
    });
    assert_eq!(log(), "");
}
