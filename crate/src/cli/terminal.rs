//! Standard output and error, which may be closed at any time.

use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::error::{Error, Result};
use crate::output::printable;

static PIPE_CLOSED: AtomicBool = AtomicBool::new(false);

pub fn pipe_closed() -> bool {
    PIPE_CLOSED.load(Relaxed)
}

/// Standard output, noting when its reader goes away.
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write(bytes).inspect_err(note)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush().inspect_err(note)
    }
}

fn note(error: &io::Error) {
    PIPE_CLOSED.fetch_or(error.kind() == ErrorKind::BrokenPipe, Relaxed);
}

/// Writes lines to standard output.
pub fn print(text: &str) -> Result<()> {
    let written = Stdout.write_all(lines(text).as_bytes());
    written.map_err(|error| Error::output(format!("Standard output cannot be written: {error}.")))
}

/// Writes lines to standard error. If that fails there is nowhere left to say so.
pub fn tell(text: &str) {
    _ = io::stderr().write_all(lines(text).as_bytes());
}

/// Messages quote files, whose control characters must not reach a terminal.
fn lines(text: &str) -> String {
    let line = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t") + "\n";
    text.split('\n').map(line).collect()
}
