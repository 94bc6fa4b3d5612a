//! Reading and writing one stream.
//!
//! Input is taken from the device only as it is consumed, so the host's reader may be shared with a top level.

use std::io::{self, BufRead, ErrorKind, Seek, SeekFrom, Write};

use super::Host;
use super::stream::{Device, Position, Stream};
use crate::syntax::may_follow_full_stop;

/// An open stream, beside the host that the standard ones belong to.
pub struct Port<'a> {
    pub stream: &'a mut Stream,
    pub(super) host: &'a mut Host,
}

impl Port<'_> {
    #[inline]
    fn writer(&mut self) -> io::Result<&mut dyn Write> {
        Ok(match &mut self.stream.device {
            Device::HostOutput => &mut self.host.output,
            Device::HostError => &mut self.host.error,
            Device::FileOutput(file) => file,
            Device::Capture(bytes) => bytes,
            Device::Null(sink) => sink,
            _ => return Err(ErrorKind::Unsupported.into()),
        })
    }

    #[inline]
    fn reader(&mut self) -> io::Result<&mut dyn BufRead> {
        Ok(match &mut self.stream.device {
            Device::HostInput => {
                // A new line may have to be typed, and its prompt must be seen first.
                if self.stream.position.column == 0 && !self.host.flushes_for_input {
                    self.host.output.flush()?;
                }
                &mut self.host.input
            }
            Device::FileInput(file) => file,
            Device::Decoded(file) => file,
            Device::Text(text) => text,
            _ => return Err(ErrorKind::Unsupported.into()),
        })
    }

    #[inline]
    pub fn put_text(&mut self, text: &str) -> io::Result<()> {
        self.stream.position.pass_text(text);
        if !self.stream.is_latin {
            return self.put_bytes(text.as_bytes());
        }
        let bytes: Result<Vec<u8>, _> = text.chars().map(u8::try_from).collect();
        self.put_bytes(&bytes.map_err(|_| ErrorKind::InvalidData)?)
    }

    #[inline]
    pub fn put_bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.stream.position.bytes += bytes.len();
        self.writer()?.write_all(bytes)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.writer()?.flush()
    }

    /// The byte that is `distance` further on.
    #[inline]
    fn look(&mut self, distance: usize) -> io::Result<Option<u8>> {
        loop {
            let Some(offset) = distance.checked_sub(self.stream.ahead.len()) else {
                return Ok(Some(self.stream.ahead[distance]));
            };
            let reader = self.reader()?;
            let buffer = reader.fill_buf()?;
            let (Some(&first), None) = (buffer.first(), buffer.get(offset)) else {
                return Ok(buffer.get(offset).copied());
            };
            reader.consume(1);
            self.stream.ahead.push(first);
        }
    }

    #[inline]
    pub fn peek_byte(&mut self) -> io::Result<Option<u8>> {
        self.look(0)
    }

    /// The next character and its length. A byte that is not UTF-8 reads as U+FFFD.
    #[inline]
    fn decode(&mut self) -> io::Result<Option<(char, usize)>> {
        let Some(first) = self.look(0)? else { return Ok(None) };
        if first.is_ascii() || self.stream.is_latin {
            return Ok(Some((first.into(), 1)));
        }
        let (mut bytes, length) = ([first, 0, 0, 0], first.leading_ones().min(4) as usize);
        for (distance, byte) in bytes.iter_mut().enumerate().take(length).skip(1) {
            *byte = self.look(distance)?.unwrap_or(0);
        }
        let character = str::from_utf8(&bytes[..length]).ok().and_then(|text| text.chars().next());
        Ok(Some(character.map_or((char::REPLACEMENT_CHARACTER, 1), |character| (character, length))))
    }

    #[inline]
    pub fn peek_char(&mut self) -> io::Result<Option<char>> {
        Ok(self.decode()?.map(|(character, _)| character))
    }

    #[inline]
    pub fn get_char(&mut self) -> io::Result<Option<char>> {
        self.decode()?.map(|(character, length)| self.skip(character, length).map(|()| character)).transpose()
    }

    pub fn get_byte(&mut self) -> io::Result<Option<u8>> {
        self.look(0)?.map(|byte| self.skip(byte.into(), 1).map(|()| byte)).transpose()
    }

    #[inline]
    fn skip(&mut self, character: char, length: usize) -> io::Result<()> {
        let held = length.min(self.stream.ahead.len());
        if held > 0 {
            self.stream.ahead.drain(..held);
        }
        self.reader()?.consume(length - held);
        self.stream.position.bytes += length;
        self.stream.position.pass(character);
        Ok(())
    }

    /// Appends characters to `text` up to the first that `ends` it, which is consumed and returned but not appended.
    #[inline]
    pub fn read_until(
        &mut self,
        text: &mut String,
        limit: usize,
        mut ends: impl FnMut(char) -> bool,
    ) -> io::Result<Option<char>> {
        while text.len() <= limit {
            // A run of ASCII is taken straight from the device's buffer.
            let (mut position, is_direct) = (self.stream.position, self.stream.ahead.is_empty());
            let reader = self.reader()?;
            let buffer = if is_direct { reader.fill_buf()? } else { &[] };
            let (mut taken, mut last, has_ended) = (0, None, is_direct && buffer.is_empty());
            for character in buffer.iter().take_while(|byte| byte.is_ascii()).map(|&byte| char::from(byte)) {
                taken += 1;
                position.pass(character);
                if ends(character) {
                    last = Some(character);
                    break;
                }
                text.push(character);
            }
            reader.consume(taken);
            self.stream.position = Position { bytes: position.bytes + taken, ..position };
            if last.is_some() || has_ended {
                return Ok(last);
            }
            if taken == 0 {
                match self.get_char()? {
                    Some(character) if !ends(character) => text.push(character),
                    last => return Ok(last),
                }
            }
        }
        Err(ErrorKind::OutOfMemory.into())
    }

    /// Appends text up to and with the first dot that layout follows, if the device holds all that ready. A term's
    /// full stop is such a dot. Returns whether it did.
    #[inline]
    pub fn read_ready_sentence(&mut self, text: &mut String) -> io::Result<bool> {
        if self.stream.is_latin || !self.stream.ahead.is_empty() {
            return Ok(false);
        }
        let reader = self.reader()?;
        let buffer = reader.fill_buf()?;
        // A character that is not ASCII may be layout too, and has to be decoded first.
        let may_end = |&next: &u8| !next.is_ascii() || may_follow_full_stop(next.into());
        let dot = memchr::memchr_iter(b'.', buffer).find(|&dot| buffer.get(dot + 1).is_some_and(may_end));
        let dot = dot.filter(|&dot| buffer[dot + 1].is_ascii());
        let Some(Ok(sentence)) = dot.map(|dot| str::from_utf8(&buffer[..=dot])) else { return Ok(false) };
        let (start, length) = (text.len(), sentence.len());
        text.push_str(sentence);
        reader.consume(length);
        self.stream.position.bytes += length;
        self.stream.position.pass_text(&text[start..]);
        Ok(true)
    }

    /// Whether looking at the input could wait for a person.
    pub fn may_block(&self) -> bool {
        matches!(self.stream.device, Device::HostInput)
    }

    /// Moves to a byte, and returns its offset. The counts of characters and lines become those of `position`.
    pub fn seek(&mut self, to: SeekFrom, position: Position) -> io::Result<usize> {
        let bytes = match &mut self.stream.device {
            Device::FileInput(file) => file.seek(to),
            Device::FileOutput(file) => file.seek(to),
            Device::Text(text) => text.seek(to),
            _ => Err(ErrorKind::Unsupported.into()),
        }? as usize;
        self.stream.ahead.clear();
        (self.stream.position, self.stream.is_past_end) = (Position { bytes, ..position }, false);
        Ok(bytes)
    }
}
