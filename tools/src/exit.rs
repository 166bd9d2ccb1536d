//! How the command ends.

use std::{
    fmt,
    io::{self, Write},
    process::ExitCode,
};

use lavis::gpu::Instance;

/// The command line itself is wrong.
#[derive(Debug)]
pub struct Usage(pub String);

/// The validation layer has said this many things, which have been logged.
#[derive(Debug)]
pub struct Invalid(pub usize);

impl Invalid {
    pub fn check(instance: &Instance) -> Result<(), Self> {
        match instance.take_validation_messages().len() {
            0 => Ok(()),
            count => Err(Self(count)),
        }
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Vulkan validation objected (messages: {})", self.0)
    }
}

impl std::error::Error for Usage {}
impl std::error::Error for Invalid {}

/// Standard output. A reader such as `head` may leave early, and the exit status must still be the work's.
pub struct Printer;

impl Write for Printer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write(bytes).or_else(|error| {
            if error.kind() == io::ErrorKind::BrokenPipe { Ok(bytes.len()) } else { Err(error) }
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// Writes a line to standard error. If that cannot be written, there is nowhere left to say so.
pub fn tell(line: impl fmt::Display) {
    writeln!(io::stderr(), "{}", printable(&line.to_string())).ok();
}

/// Escapes what a file's text could drive a terminal with, and what XML forbids.
pub fn printable(text: &str) -> String {
    let is_unfit =
        |c: char| c.is_control() && !matches!(c, '\n' | '\t') || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.chars().map(|c| if is_unfit(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

/// Prints the error, if there is one, and chooses the exit status.
pub fn status(result: anyhow::Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    tell(format_args!("error: {error:#}"));
    match error {
        _ if error.is::<Usage>() => ExitCode::from(2),
        _ if error.is::<Invalid>() => ExitCode::from(3),
        _ => ExitCode::FAILURE,
    }
}
