//! Files, the environment and the clock. A program reaches the first two only through [`System`], which it gets only
//! if the host allows.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use encoding_rs::{Encoding, UTF_8};

use super::as_utf8;
use super::stream::{Device, Mode, Stream};

const BUFFER_BYTES: usize = 1 << 15;

/// The working directory and the variables that a program sets are its own, and leave the process's alone.
#[derive(Clone, Default)]
pub struct System {
    directory: PathBuf,
    variables: BTreeMap<String, Option<String>>,
}

impl System {
    /// A name as the process must spell it.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        let name = name.as_ref();
        if name.as_os_str().is_empty() { PathBuf::new() } else { self.directory.join(name) }
    }

    /// Without `.` and `..`, and without following links.
    pub fn absolute(&self, name: impl AsRef<Path>) -> io::Result<PathBuf> {
        let mut path = PathBuf::new();
        for part in std::path::absolute(self.path(name))?.components() {
            if part == Component::ParentDir { _ = path.pop() } else { path.push(part) }
        }
        Ok(path)
    }

    pub fn change_directory(&mut self, name: &str) -> io::Result<()> {
        if !self.metadata(name)?.is_dir() {
            return Err(ErrorKind::NotFound.into());
        }
        self.directory = self.absolute(name)?;
        Ok(())
    }

    /// A file that is read as text loses its byte order mark, which may select UTF-16.
    pub fn open(&self, name: &str, mode: Mode, is_text: bool) -> io::Result<Stream> {
        let (mut options, mut skipped) = (File::options(), 0);
        match mode {
            Mode::Read => options.read(true),
            Mode::Write => options.write(true).create(true).truncate(true),
            Mode::Append => options.append(true).create(true),
        };
        let file = options.open(self.path(name))?;
        let metadata = file.metadata()?;
        let device = match mode {
            _ if metadata.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Mode::Read => {
                let mut reader = BufReader::with_capacity(BUFFER_BYTES, file);
                let mark = if is_text && metadata.is_file() { Encoding::for_bom(reader.fill_buf()?) } else { None };
                match mark.unwrap_or((UTF_8, 0)) {
                    (encoding, length) if encoding == UTF_8 => {
                        skipped = length;
                        reader.consume(length);
                        Device::FileInput(reader)
                    }
                    _ => Device::Decoded(Box::new(BufReader::new(as_utf8(reader)))),
                }
            }
            _ => Device::FileOutput(BufWriter::with_capacity(BUFFER_BYTES, file)),
        };
        let mut stream = Stream::new(device, mode);
        (stream.file_name, stream.position.bytes) = (Some(name.to_owned()), skipped);
        stream.can_reposition =
            metadata.is_file() && mode != Mode::Append && !matches!(stream.device, Device::Decoded(_));
        Ok(stream)
    }

    pub fn metadata(&self, name: impl AsRef<Path>) -> io::Result<Metadata> {
        fs::metadata(self.path(name))
    }

    /// In order of name.
    pub fn entries(&self, directory: impl AsRef<Path>) -> io::Result<Vec<String>> {
        let names = fs::read_dir(self.path(directory))?.map(|entry| Ok(entry?.file_name().to_string_lossy().into()));
        let mut names = names.collect::<io::Result<Vec<String>>>()?;
        names.sort();
        Ok(names)
    }

    pub fn remove_file(&mut self, name: &str) -> io::Result<()> {
        fs::remove_file(self.path(name))
    }

    pub fn make_directory(&mut self, name: &str) -> io::Result<()> {
        fs::create_dir(self.path(name))
    }

    pub fn remove_directory(&mut self, name: &str) -> io::Result<()> {
        fs::remove_dir(self.path(name))
    }

    pub fn rename(&self, old: &str, new: &str) -> io::Result<()> {
        fs::rename(self.path(old), self.path(new))
    }

    pub fn link_target(&self, name: &str) -> io::Result<PathBuf> {
        fs::read_link(self.path(name))
    }

    /// Creates an empty file with a new name in the directory for temporary files.
    pub fn temporary_file(&self, prefix: &str, suffix: &str) -> io::Result<PathBuf> {
        Ok(tempfile::Builder::new().prefix(prefix).suffix(suffix).tempfile()?.keep()?.1)
    }

    pub fn variable(&self, name: &str) -> Option<String> {
        self.variables.get(name).cloned().unwrap_or_else(|| std::env::var(name).ok())
    }

    pub fn set_variable(&mut self, name: String, value: Option<String>) {
        self.variables.insert(name, value);
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    started: Instant,
}

impl Default for Clock {
    fn default() -> Clock {
        Clock { started: Instant::now() }
    }
}

impl Clock {
    /// Since the engine was made.
    pub fn elapsed(self) -> Duration {
        self.started.elapsed()
    }

    /// The processor time of the thread that runs the engine.
    pub fn processor_time(self) -> Duration {
        cpu_time::ThreadTime::try_now().map_or_else(|_| self.elapsed(), |time| time.as_duration())
    }

    pub fn since_epoch(self) -> Duration {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    pub fn sleep(self, duration: Duration) {
        std::thread::sleep(duration);
    }
}
