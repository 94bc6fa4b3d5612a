//! Something to tell a person about their program, as plain data.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// A sentence with no full stop.
    pub message: String,
    pub location: Option<Box<Location>>,
    /// What to try, such as a name that may have been meant.
    pub hint: Option<String>,
    /// Further facts, such as the calls that led to an error.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Warning,
    Error,
}

/// A stretch of one line of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: String,
    /// Counted from 1, as is `column`, which is in characters.
    pub line: usize,
    pub column: usize,
    /// It is empty if the place is too far along its line to be shown.
    pub line_text: String,
    /// The bytes of `line_text` to underline.
    pub span: Range<usize>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Error, message: message.into(), location: None, hint: None, notes: Vec::new() }
    }

    pub fn warning(message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(message) }
    }

    /// One that has a place already keeps it, since that is nearer to the fault.
    pub fn at(self, location: Location) -> Diagnostic {
        if self.location.is_some() {
            return self.with_note(format!("while loading {}:{}", location.file, location.line));
        }
        Diagnostic { location: Some(Box::new(location)), ..self }
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Diagnostic {
        Diagnostic { hint: Some(hint.into()), ..self }
    }

    pub fn with_note(mut self, note: impl Into<String>) -> Diagnostic {
        self.notes.push(note.into());
        self
    }

    /// Adds "did you mean" if one of `known` is close to `typed`.
    pub fn suggesting<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        match nearest(typed, known) {
            Some(name) => self.with_hint(format!("did you mean {name}?")),
            None => self,
        }
    }
}

/// The known name that `typed` is most likely a slip for: one within an edit for every three characters.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 128;
    let allowed = (typed.chars().count() + 1) / 3;
    let close =
        known.into_iter().filter(|name| name.len() <= LONGEST_COMPARED && name.len().abs_diff(typed.len()) <= allowed);
    let scored = close.map(|name| (strsim::osa_distance(typed, name), name));
    scored.filter(|&(distance, _)| distance <= allowed).min().map(|(_, name)| name)
}

impl std::fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        if let Some(Location { file, line, column, .. }) = self.location.as_deref() {
            write!(out, "{file}:{line}:{column}: ")?;
        }
        out.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// Turns byte ranges of a text into locations. Going through a text in order takes linear time in all.
pub struct Locator<'a> {
    file: &'a str,
    text: &'a str,
    /// The last position asked about, with its line and its column.
    known: (usize, usize, usize),
}

/// How much of a line is shown on either side of a place, so that many errors on one huge line cost little.
const SHOWN_BYTES: usize = 1000;

impl<'a> Locator<'a> {
    pub fn new(file: &'a str, text: &'a str) -> Locator<'a> {
        Locator { file, text, known: (0, 1, 1) }
    }

    /// The line and the column of a byte.
    pub fn line_and_column(&mut self, at: usize) -> (usize, usize) {
        let at = self.text.floor_char_boundary(at);
        let (from, line, column) = if self.known.0 <= at { self.known } else { (0, 1, 1) };
        let passed = &self.text[from..at];
        let (column, on_line) = passed.rsplit_once('\n').map_or((column, passed), |(_, on_line)| (1, on_line));
        self.known =
            (at, line + memchr::memchr_iter(b'\n', passed.as_bytes()).count(), column + on_line.chars().count());
        (self.known.1, self.known.2)
    }

    pub fn locate(&mut self, span: Range<usize>) -> Location {
        let ((line, column), text) = (self.line_and_column(span.start), self.text);
        let start = self.known.0;
        let shown = (column <= SHOWN_BYTES).then(|| {
            let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
            (
                line_start,
                text[line_start..text.floor_char_boundary(start + SHOWN_BYTES)].lines().next().unwrap_or_default(),
            )
        });
        let (line_start, line_text) = shown.unwrap_or_default();
        let within = |at: usize| line_text.floor_char_boundary(at.saturating_sub(line_start));
        let span = within(start)..within(span.end.max(start));
        Location { file: self.file.to_owned(), line, column, line_text: line_text.to_owned(), span }
    }
}
