//! The table of open streams. It holds no atom and no term, and a number is never used for two streams.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Cursor, Write};

use smallvec::SmallVec;

pub struct Streams {
    open: BTreeMap<StreamId, Stream>,
    aliases: Vec<(String, StreamId)>,
    opened: usize,
    /// What the open streams took when they were added.
    bytes: usize,
    pub input: StreamId,
    pub output: StreamId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StreamId(pub usize);

impl StreamId {
    pub const INPUT: StreamId = StreamId(0);
    pub const OUTPUT: StreamId = StreamId(1);
    pub const ERROR: StreamId = StreamId(2);
}

const STANDARD_ALIASES: [&str; 3] = ["user_input", "user_output", "user_error"];

pub struct Stream {
    pub(super) device: Device,
    pub mode: Mode,
    pub file_name: Option<String>,
    pub is_binary: bool,
    /// Whether each byte is a character. If not, text is UTF-8.
    pub is_latin: bool,
    pub can_reposition: bool,
    pub end_action: EndAction,
    pub position: Position,
    /// Whether a read has already met the end.
    pub is_past_end: bool,
    /// The start of a character that had to be taken from the device in order to see the rest of it.
    pub(super) ahead: SmallVec<[u8; 4]>,
}

pub(super) enum Device {
    HostInput,
    HostOutput,
    HostError,
    FileInput(BufReader<File>),
    /// A file in UTF-16.
    Decoded(Box<dyn BufRead + Send>),
    FileOutput(BufWriter<File>),
    Text(Cursor<Vec<u8>>),
    Capture(Vec<u8>),
    Null(io::Sink),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Read,
    Write,
    Append,
}

/// What reading past the end does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndAction {
    Error,
    Code,
    Reset,
}

/// How much has been read or written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub characters: usize,
    pub lines: usize,
    pub column: usize,
    pub bytes: usize,
}

impl Position {
    #[inline]
    pub fn pass(&mut self, character: char) {
        self.characters += 1;
        match character {
            '\n' => (self.lines, self.column) = (self.lines + 1, 0),
            '\r' => self.column = 0,
            '\t' => self.column = (self.column | 7) + 1,
            _ => self.column += 1,
        }
    }

    #[inline]
    pub fn pass_text(&mut self, text: &str) {
        let (mut characters, mut column) = (self.characters, self.column);
        for byte in text.bytes() {
            // Each character has one byte that does not continue another.
            let starts_character = usize::from(byte & 0xc0 != 0x80);
            characters += starts_character;
            match byte {
                b' '.. => column += starts_character,
                control => {
                    self.column = column;
                    self.pass(control.into());
                    column = self.column;
                }
            }
        }
        (self.characters, self.column) = (characters, column);
    }
}

impl Stream {
    pub(super) fn new(device: Device, mode: Mode) -> Stream {
        Stream {
            end_action: if matches!(device, Device::HostInput) { EndAction::Reset } else { EndAction::Code },
            can_reposition: matches!(device, Device::Text(_)),
            device,
            mode,
            file_name: None,
            is_binary: false,
            is_latin: false,
            position: Position::default(),
            is_past_end: false,
            ahead: SmallVec::new(),
        }
    }

    pub fn of_text(text: String) -> Stream {
        Stream::new(Device::Text(Cursor::new(text.into_bytes())), Mode::Read)
    }

    /// An output stream that keeps what is written, for [`Self::into_text`].
    pub fn capture() -> Stream {
        Stream::new(Device::Capture(Vec::new()), Mode::Write)
    }

    pub fn null() -> Stream {
        Stream::new(Device::Null(io::sink()), Mode::Write)
    }

    fn bytes(&self) -> usize {
        let held = match &self.device {
            Device::FileInput(file) => file.capacity(),
            Device::FileOutput(file) => file.capacity(),
            Device::Text(text) => text.get_ref().len(),
            _ => 0,
        };
        held + 2 * size_of::<Stream>()
    }

    /// The memory that grows with what is written.
    #[inline]
    pub fn captured_bytes(&self) -> usize {
        if let Device::Capture(bytes) = &self.device { bytes.len() } else { 0 }
    }

    pub fn into_text(self) -> String {
        if let Device::Capture(bytes) = &self.device { String::from_utf8_lossy(bytes).into() } else { String::new() }
    }

    pub fn flush_file(&mut self) -> io::Result<()> {
        if let Device::FileOutput(file) = &mut self.device { file.flush() } else { Ok(()) }
    }
}

impl Default for Streams {
    fn default() -> Streams {
        let (open, aliases, input, output) = (BTreeMap::new(), Vec::new(), StreamId::INPUT, StreamId::OUTPUT);
        let mut streams = Streams { open, aliases, opened: 0, bytes: 0, input, output };
        streams.add(Stream::new(Device::HostInput, Mode::Read));
        streams.add(Stream::new(Device::HostOutput, Mode::Append));
        streams.add(Stream::new(Device::HostError, Mode::Append));
        streams.restore_standard_aliases();
        streams
    }
}

impl Streams {
    pub fn add(&mut self, stream: Stream) -> StreamId {
        let id = StreamId(self.opened);
        self.opened += 1;
        self.bytes += stream.bytes();
        self.open.insert(id, stream);
        id
    }

    /// Takes a stream out of the table. The three standard ones stay.
    pub fn remove(&mut self, id: StreamId) -> Option<Stream> {
        let stream = (id > StreamId::ERROR).then(|| self.open.remove(&id))??;
        self.bytes -= stream.bytes();
        self.aliases.retain(|&(_, named)| named != id);
        self.restore_standard_aliases();
        for (current, standard) in [(&mut self.input, StreamId::INPUT), (&mut self.output, StreamId::OUTPUT)] {
            *current = if *current == id { standard } else { *current };
        }
        Some(stream)
    }

    /// The memory that the open streams hold, apart from captured output.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    fn restore_standard_aliases(&mut self) {
        for (number, alias) in STANDARD_ALIASES.into_iter().enumerate() {
            if self.named(alias).is_none() {
                self.name(StreamId(number), alias);
            }
        }
    }

    #[inline]
    pub fn get(&self, id: StreamId) -> Option<&Stream> {
        self.open.get(&id)
    }

    #[inline]
    pub fn get_mut(&mut self, id: StreamId) -> Option<&mut Stream> {
        self.open.get_mut(&id)
    }

    pub fn ids(&self) -> Vec<StreamId> {
        self.open.keys().copied().collect()
    }

    pub fn named(&self, alias: &str) -> Option<StreamId> {
        self.aliases.iter().find(|(name, _)| name == alias).map(|&(_, id)| id)
    }

    /// Gives an alias to this stream, and takes it from any other.
    pub fn name(&mut self, id: StreamId, alias: &str) {
        self.aliases.retain(|(name, _)| name != alias);
        self.aliases.push((alias.to_owned(), id));
    }

    pub fn aliases(&self, id: StreamId) -> impl Iterator<Item = &str> {
        self.aliases.iter().filter(move |&&(_, named)| named == id).map(|(name, _)| name.as_str())
    }

    /// Writes out what the open files hold back, and returns the name of each for which that fails.
    pub fn flush_files(&mut self) -> Vec<(String, io::Error)> {
        let flush = |stream: &mut Stream| Some((stream.file_name.clone()?, stream.flush_file().err()?));
        self.open.values_mut().filter_map(flush).collect()
    }
}
