//! A folder to run the command in.

use std::path::PathBuf;
use std::process::{Child, Command, Output};
use std::time::{Duration, Instant};

use image::{DynamicImage, RgbaImage};

use crate::model::write_square;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// One that holds `square.gltf`, as [`write_square`] describes it.
    pub fn with_square() -> Self {
        let folder = Self::new();
        write_square(&folder);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `lavis` with these arguments, which are split at spaces.
    pub fn lavis(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lavis"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// What a run that must succeed printed.
    pub fn succeed(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.lavis(arguments).output().unwrap();
        assert!(status.success(), "lavis {arguments}: {status}\n{}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    /// Expects exit status 1, one message that holds `cause`, and no new file.
    pub fn refuse(&self, arguments: &str, cause: &str) {
        self.refuse_command(&mut self.lavis(arguments), cause);
    }

    pub fn refuse_command(&self, command: &mut Command, cause: &str) {
        let count_files = || std::fs::read_dir(self.0.path()).unwrap().count();
        let before = count_files();
        let output = command.output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{command:?}: {message}");
        assert!(message.contains(cause) && message.lines().count() == 1, "{command:?}: {message}");
        assert_eq!(count_files(), before, "{command:?} left a file");
    }

    /// Expects exit status 2, for wrong usage, and a message that holds `cause`.
    pub fn refuse_usage(&self, arguments: &str, cause: &str) {
        let output = self.lavis(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(cause), "lavis {arguments}: {message}");
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn save(&self, name: &str, picture: impl Into<DynamicImage>) {
        picture.into().save(self.path(name)).unwrap();
    }

    pub fn picture(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }
}

/// Tries until `attempt` gives something. The limit only keeps a fault from hanging the tests.
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(90) {
        if let Some(found) = attempt() {
            return found;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    panic!("gave up waiting until {what}");
}

/// A process that is ended when the test is.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}; tools/test installs it")))
    }

    /// Its exit status.
    pub fn finish(&mut self) -> Option<i32> {
        eventually("the process ends", || self.0.try_wait().unwrap()).code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}
