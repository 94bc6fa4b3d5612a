//! Saving files. A file is replaced whole or not at all, and never if the program was loaded from it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Failure, Session};

impl Session {
    pub fn write_file(&self, name: &str, text: &str) -> Result<(), Failure> {
        // A link is followed, so that it is the file behind it that is replaced.
        let path = std::fs::canonicalize(name).unwrap_or_else(|_| PathBuf::from(name));
        if name.starts_with("example:") || self.sources().any(|source| Path::new(&source.identity) == path) {
            return Err(Failure::new(format!("will not overwrite {name}, which is the source of a program")));
        }
        replace(&path, text).map_err(|error| Failure::new(format!("cannot write {name}: {}", error.kind())))
    }
}

pub(super) fn replace(path: &Path, text: &str) -> io::Result<()> {
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        return std::fs::write(path, text);
    }
    if existing.as_ref().is_some_and(|found| found.permissions().readonly()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new()
        .prefix(".hindsight-")
        .make_in(folder, |temporary| std::fs::File::create_new(temporary))?;
    existing.map_or(Ok(()), |found| file.as_file().set_permissions(found.permissions()))?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
