//! The viewer on an X server of its own, with a mouse and a keyboard.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use image::{Rgba, RgbaImage};

use crate::support::{Folder, Running, eventually};

pub struct Desktop<'a> {
    pub viewer: Running,
    _server: Running,
    display: String,
    pub window: String,
    folder: &'a Folder,
}

impl<'a> Desktop<'a> {
    pub fn open(folder: &'a Folder, arguments: &str) -> Self {
        Self::run(folder, folder.lavis(arguments))
    }

    /// Does not wait for the window.
    pub fn start(folder: &'a Folder, mut viewer: Command) -> Self {
        let mut server = Command::new("Xvfb");
        server
            .args("-displayfd 1 -nolisten tcp -noreset -screen 0 800x600x24 -fbdir".split(' '))
            .arg(folder.path(""));
        let mut server = Running::start(server.stdout(Stdio::piped()).stderr(Stdio::null()));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        viewer.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1");
        let viewer = Running::start(viewer.stderr(File::create(folder.path("log")).unwrap()));
        Self { viewer, _server: server, display, window: String::new(), folder }
    }

    pub fn run(folder: &'a Folder, viewer: Command) -> Self {
        let mut desktop = Self::start(folder, viewer);
        desktop.window = eventually("the window opens", || {
            assert!(desktop.viewer.0.try_wait().unwrap().is_none(), "{}", desktop.log());
            desktop.xdotool("search --onlyvisible --name Lavis").lines().next().map(String::from)
        });
        desktop.xdotool(&format!("windowmove {0} 0 0 windowfocus --sync {0}", desktop.window));
        desktop
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let mut command = Command::new("xdotool");
        String::from_utf8(
            command.args(arguments.split(' ')).env("DISPLAY", &self.display).output().unwrap().stdout,
        )
        .unwrap()
    }

    /// Waits until the screen's top left corner, where the window is, passes `test`.
    pub fn see(&self, what: &str, [width, height]: [u32; 2], test: impl Fn(&RgbaImage) -> bool) -> RgbaImage {
        eventually(what, || {
            // An XWD file: a header of big-endian words, a color map, and BGRX pixels.
            let screen = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
            let word = |index: usize| u32::from_be_bytes(screen.as_chunks().0[index]);
            let (start, row) = (word(0) + word(19) * 12, word(12));
            let picture = RgbaImage::from_fn(width, height, |x, y| {
                let pixel = &screen[(start + y * row + x * 4) as usize..];
                Rgba([pixel[2], pixel[1], pixel[0], 255])
            });
            test(&picture).then_some(picture)
        })
    }

    pub fn log(&self) -> String {
        self.folder.text("log")
    }

    /// Quits as a user does. Status 0 means that validation, if it was on, stayed silent.
    pub fn quit(mut self) {
        self.xdotool("key Escape");
        assert_eq!(self.viewer.finish(), Some(0), "{}", self.log());
    }
}
