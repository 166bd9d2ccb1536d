//! Runs this program again, and watches how it ends.

use std::{
    io::{Read, Seek},
    process::{Command, ExitStatus},
    time::{Duration, Instant},
};

use anyhow::Result;

/// How the log names a pass as it is recorded.
const PASS_LINE: &str = "trace: recording ";

pub struct Run {
    /// `None` if it ran out of time.
    pub status: Option<ExitStatus>,
    /// In the order that they were recorded.
    pub passes: Vec<String>,
    printed: String,
}

pub fn lavis() -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.env("LAVIS_LOG", "off,lavis=warn,lavis::pass=trace");
    Ok(command)
}

impl Run {
    pub fn of(command: &mut Command, limit: Duration) -> Result<Self> {
        let (mut file, start) = (tempfile::tempfile()?, Instant::now());
        let mut child = command.stdout(file.try_clone()?).stderr(file.try_clone()?).spawn()?;
        while child.try_wait()?.is_none() && start.elapsed() < limit {
            std::thread::sleep(Duration::from_millis(20));
        }
        let status = child.try_wait()?;
        child.kill().and_then(|()| child.wait())?;
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes))?;
        let mut run = Self { status, passes: Vec::new(), printed: String::new() };
        for line in String::from_utf8_lossy(&bytes).lines() {
            match line.strip_prefix(PASS_LINE) {
                Some(pass) => run.passes.push(pass.into()),
                None => run.printed.extend([line, "\n"]),
            }
        }
        Ok(run)
    }

    pub fn is_success(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// A lost device counts as a crash too: the driver failed on the GPU's side.
    pub fn has_crashed(&self) -> bool {
        match self.status.map(|status| status.code()) {
            Some(Some(1)) => self.printed.contains(&lavis::Error::DeviceLost.to_string()),
            None | Some(Some(0 | 2 | 3)) => false,
            Some(_) => true,
        }
    }

    pub fn log(&self) -> String {
        let failure = self.status.filter(|status| !status.success());
        self.printed.clone() + &failure.map(|status| format!("{status}\n")).unwrap_or_default()
    }
}

/// The pass at which a run crashed. The device runs a frame long after it was recorded, so only running ever
/// fewer passes can tell. `None` if it crashes with no pass at all.
pub fn first_to_crash(crashed: &Run, with_passes: impl Fn(usize) -> Result<Run>) -> Result<Option<String>> {
    let (mut low, mut high) = (0, crashed.passes.len());
    while low < high {
        let middle = low.midpoint(high);
        if with_passes(middle)?.has_crashed() { high = middle } else { low = middle + 1 }
    }
    Ok(crashed.passes[..high].last().cloned())
}
