//! Quoted text and its escape sequences, in both directions and for both syntaxes.

use std::fmt::Write;
use std::ops::Range;

use super::characters::{complaint, is_invisible, is_layout, run_length};
use super::{SyntaxError, SyntaxErrorKind};

const CONTROLS: [(char, char); 7] =
    [('a', '\x07'), ('b', '\x08'), ('f', '\x0c'), ('n', '\n'), ('r', '\r'), ('t', '\t'), ('v', '\x0b')];

/// Reads the quoted text whose opening quote is at `start`, and hands its content to `take` piece by piece.
/// Returns where it ends, which is known even if there is a fault inside it, and the first such fault.
pub fn scan(text: &str, start: usize, iso: bool, mut take: impl FnMut(&str)) -> (usize, Result<(), SyntaxError>) {
    let bytes = text.as_bytes();
    let quote = bytes[start];
    let (mut at, mut outcome) = (start + 1, Ok(()));
    loop {
        let plain = bytes[at..].iter().take_while(|&&byte| is_plain(byte, quote)).count();
        take(&text[at..at + plain]);
        at += plain;
        if bytes.get(at) == Some(&quote) && bytes.get(at + 1) != Some(&quote) {
            return (at + 1, outcome);
        }
        let rest = &text[at..];
        let (length, meaning) = match rest.chars().next() {
            None => return (at, Err(SyntaxErrorKind::EndInQuotes(quote.into()).at(start..start + 1))),
            Some('\n') if iso => return (at, Err(SyntaxErrorKind::UnclosedQuote(quote.into()).at(start..start + 1))),
            Some('\r') if rest.starts_with("\r\n") => (1, Ok(None)),
            Some('\\') => escape(rest, iso),
            Some(next) if next == char::from(quote) => (2, Ok(Some(next))),
            Some(next) => (next.len_utf8(), literal(next, iso).map(Some)),
        };
        match meaning {
            Ok(Some(character)) => take(character.encode_utf8(&mut [0; 4])),
            Ok(None) => {}
            Err(kind) => outcome = outcome.and(Err(kind.at(at..at + length))),
        }
        at += length;
    }
}

/// Whether a byte between quotes needs no second look. The replacement character is among those that start with 0xEF.
#[inline]
fn is_plain(byte: u8, quote: u8) -> bool {
    byte != quote && byte != b'\\' && byte >= b' ' && byte != 0x7f && byte != 0xef
}

/// What a whole quoted token of `text` stands for. It is spelt out in `room` if it differs from how it is written.
#[inline]
pub fn content<'a>(
    text: &'a str,
    token: Range<usize>,
    iso: bool,
    room: &'a mut String,
) -> Result<&'a str, SyntaxError> {
    let (inside, quote) = (&text[token.start + 1..token.end - 1], text.as_bytes()[token.start]);
    if inside.bytes().all(|byte| is_plain(byte, quote)) {
        return Ok(inside);
    }
    room.clear();
    scan(text, token.start, iso, |piece| room.push_str(piece)).1?;
    Ok(room)
}

/// Checks a character that stands for itself, in quotes or after `0'`.
pub fn literal(character: char, iso: bool) -> Result<char, SyntaxErrorKind> {
    let is_refused = character == char::REPLACEMENT_CHARACTER || (iso && character.is_ascii_control());
    if is_refused { Err(complaint(character)) } else { Ok(character) }
}

/// The length and the meaning of the escape sequence that opens `text`. A continuation means no character.
pub fn escape(text: &str, iso: bool) -> (usize, Result<Option<char>, SyntaxErrorKind>) {
    let Some(letter) = text[1..].chars().next() else { return (1, Err(SyntaxErrorKind::UnknownEscape)) };
    let character = match letter {
        '\\' | '\'' | '"' | '`' => Some(letter),
        '\n' | '\r' => {
            let end = if text[1..].starts_with("\r\n") { 3 } else { 2 };
            return (end + run_length(&text[end..], |next| !iso && matches!(next, ' ' | '\t')), Ok(None));
        }
        '0'..='7' => return numeric_escape(text, 1, 8, iso),
        'x' => return numeric_escape(text, 2, 16, iso),
        'c' if !iso => return (2 + run_length(&text[2..], is_layout), Ok(None)),
        'u' | 'U' if !iso => {
            let end = if letter == 'u' { 6 } else { 10 };
            let digits = text.get(2..end).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
            return digits.map_or((2, Err(SyntaxErrorKind::MalformedEscape)), |digits| (end, coded(digits, 16)));
        }
        'e' if !iso => Some('\x1b'),
        's' if !iso => Some(' '),
        '|' if !iso => Some(letter),
        _ => CONTROLS.iter().find(|control| control.0 == letter).map(|control| control.1),
    };
    (1 + letter.len_utf8(), character.map(Some).ok_or(SyntaxErrorKind::UnknownEscape))
}

fn numeric_escape(text: &str, start: usize, radix: u32, iso: bool) -> (usize, Result<Option<char>, SyntaxErrorKind>) {
    let end = start + run_length(&text[start..], |digit| digit.is_digit(radix));
    let is_closed = text[end..].starts_with('\\');
    let is_well_formed = end > start && (is_closed || !iso);
    let meaning = if is_well_formed { coded(&text[start..end], radix) } else { Err(SyntaxErrorKind::MalformedEscape) };
    (end + usize::from(is_closed), meaning)
}

fn coded(digits: &str, radix: u32) -> Result<Option<char>, SyntaxErrorKind> {
    u32::from_str_radix(digits, radix).ok().and_then(char::from_u32).map(Some).ok_or(SyntaxErrorKind::NoSuchCharacter)
}

/// Writes `text` between quotes, on one line, so that [`scan`] gives it back.
pub fn write(out: &mut String, text: &str, quote: char, iso: bool) {
    let plain = text.bytes().take_while(|&byte| byte.is_ascii() && is_plain(byte, quote as u8)).count();
    out.push(quote);
    out.push_str(&text[..plain]);
    for character in text[plain..].chars() {
        if character == quote || character == '\\' {
            out.extend([if iso { character } else { '\\' }, character]);
        } else if !is_invisible(character) {
            out.push(character);
        } else if let Some(&(letter, _)) = CONTROLS.iter().find(|control| control.1 == character) {
            out.extend(['\\', letter]);
        } else {
            let code = u32::from(character);
            let _ = if iso { write!(out, "\\{code:o}\\") } else { write!(out, "\\x{code:X}\\") };
        }
    }
    out.push(quote);
}
