//! Finding a character by its position, in text that is stored as UTF-8.
//!
//! ASCII needs no help. Any other atom or string keeps *marks*: how many characters start in its first 32 bytes, in its
//! first 64, and so on to its end. They depend on the text alone, so equal strings still have equal words.
//!
//! ```text
//! | header       | text |
//! | header, wide | text | marks | bytes of text |
//! ```

use std::ops::Range;

use super::Cell;

/// The bytes from one mark to the next, and so the most that a search scans.
const STRIDE: usize = 32;

/// A text beside its marks, of which ASCII has none.
#[derive(Clone, Copy)]
pub struct Indexed<'a> {
    pub bytes: &'a [u8],
    pub(super) marks: &'a [Cell],
}

impl<'a> Indexed<'a> {
    /// The text in a string's header and raw words.
    #[inline]
    pub fn of_string(words: &'a [Cell]) -> Indexed<'a> {
        let (length, marks) = match words {
            [header, raw @ .., Cell(length)] if header.0 & Cell::WIDE != 0 => {
                (*length as usize, &raw[length.div_ceil(8) as usize..])
            }
            _ => (words[0].box_bytes(), &[][..]),
        };
        Indexed { bytes: &bytemuck::cast_slice(&words[1..])[..length], marks }
    }

    /// How many characters there are.
    #[inline]
    pub fn length(self) -> usize {
        self.marks.last().map_or(self.bytes.len(), |mark| mark.0 as usize)
    }

    /// How many characters start before a byte.
    #[inline]
    pub fn position(self, offset: usize) -> usize {
        if self.marks.is_empty() {
            return offset;
        }
        let strides = offset / STRIDE;
        self.passed(strides) + starts(&self.bytes[strides * STRIDE..offset]).count()
    }

    /// The byte at which a character starts, if `position` is less than the length; the end, if it is the length.
    #[inline]
    pub fn offset(self, position: usize) -> usize {
        if self.marks.is_empty() {
            return position;
        }
        let strides = self.marks.partition_point(|mark| mark.0 as usize <= position);
        let from = self.bytes.len().min(strides * STRIDE);
        starts(&self.bytes[from..]).nth(position - self.passed(strides)).map_or(self.bytes.len(), |at| from + at)
    }

    /// The characters at some positions, which must exist.
    #[inline]
    pub fn part(self, positions: Range<usize>) -> &'a str {
        let rest = &self.bytes[self.offset(positions.start)..];
        let bytes = match positions.len() {
            length if self.marks.is_empty() => length,
            length => starts(rest).nth(length).unwrap_or(rest.len()),
        };
        str::from_utf8(&rest[..bytes]).unwrap_or_default()
    }

    fn passed(self, strides: usize) -> usize {
        strides.checked_sub(1).map_or(0, |last| self.marks[last].0 as usize)
    }
}

/// The marks for a text that is not ASCII.
pub(super) fn marks(text: &str) -> impl Iterator<Item = Cell> {
    text.as_bytes().chunks(STRIDE).scan(0, |passed, stride| {
        *passed += starts(stride).count() as u64;
        Some(Cell(*passed))
    })
}

/// The offsets at which characters start.
fn starts(bytes: &[u8]) -> impl Iterator<Item = usize> {
    bytes.iter().enumerate().filter(|&(_, byte)| byte & 0xc0 != 0x80).map(|(at, _)| at)
}
