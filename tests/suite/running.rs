//! Running the binary.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub struct Run {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub output: String,
    pub errors: String,
}

pub fn hindsight(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hindsight"));
    command.current_dir(folder).args(arguments);
    command
}

pub fn run_in(folder: &Path, arguments: &[&str], input: &str) -> Run {
    hindsight(folder, arguments).stdin(file_of(input)).output().unwrap().into()
}

impl From<Output> for Run {
    fn from(done: Output) -> Run {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Run { status: done.status.code(), output: text(&done.stdout), errors: text(&done.stderr) }
    }
}

#[cfg(unix)]
pub fn interrupt(child: &std::process::Child) {
    nix::sys::signal::kill(nix::unistd::Pid::from_raw(child.id() as i32), nix::sys::signal::SIGINT).unwrap();
}

pub fn file_of(text: impl AsRef<[u8]>) -> std::fs::File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(text.as_ref()).and_then(|()| file.rewind()).unwrap();
    file
}

/// The files with an extension in one of the project's folders, in order.
pub fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap();
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|found| found == extension));
    files.sort();
    files
}

/// The range that an environment variable gives as `FROM..TO`, or else the first few.
pub fn seeds(variable: &str, quick: u64) -> std::ops::Range<u64> {
    let range = std::env::var(variable).ok();
    let bounds = range.as_deref().and_then(|range| range.split_once(".."));
    bounds.map_or(0..quick, |(from, to)| from.parse().unwrap()..to.parse().unwrap())
}
