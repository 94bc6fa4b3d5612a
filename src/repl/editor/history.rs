//! The file of history, in the format that rustyline loads.
//!
//! Rustyline saves by emptying the file and writing it again, which a full disk or a kill turns into a loss. So entries
//! are only appended here, and a file that has grown long is replaced whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::repl::writing::replace;

pub const ENTRIES: usize = 10_000;
const HEADER: &str = "#V2\n";

/// `$HINDSIGHT_HISTORY`, where an empty value means none; or else a file in the user's folder for state.
pub fn file() -> Option<PathBuf> {
    if let Some(file) = std::env::var_os("HINDSIGHT_HISTORY") {
        return (!file.is_empty()).then(|| file.into());
    }
    let folder = std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    Some(folder.or_else(|| Some(std::env::home_dir()?.join(".local/state")))?.join("hindsight/history"))
}

pub fn append(path: &Path, entry: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.append(true).create(true).open(path)?;
    let length = file.metadata()?.len();
    let line = [if length == 0 { HEADER } else { "" }, &entry.replace('\\', r"\\").replace('\n', r"\n"), "\n"].concat();
    file.write_all(line.as_bytes()).inspect_err(|_| drop(file.set_len(length)))
}

/// Drops the oldest entries, once there are twice as many as are kept.
pub fn trim(path: &Path) -> io::Result<()> {
    let text = fs::read_to_string(path)?;
    let entries: Vec<&str> = text.strip_prefix(HEADER).unwrap_or_default().split_inclusive('\n').collect();
    if entries.len() < 2 * ENTRIES {
        return Ok(());
    }
    replace(&fs::canonicalize(path)?, &[HEADER, &entries[entries.len() - ENTRIES..].concat()].concat())
}
