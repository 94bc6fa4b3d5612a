//! Where one entry of top-level input ends, and what kind it is.

use std::ops::Range;

use crate::syntax::{Doubt, EndFinder, Syntax, is_layout, without_prompt};

/// One thing typed at the top level.
#[derive(Clone, Debug)]
pub struct Entry {
    pub kind: Kind,
    pub text: String,
    /// Where it starts.
    pub source: &'static str,
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Command,
    /// `;`, for the next answer.
    Next,
    /// A query or a clause; or a line of them, in s-expressions.
    Terms(Syntax),
}

/// Finds the first entry of a text that grows by whole lines, without going over the old lines again.
pub struct Splitter {
    iso: bool,
    /// Everything before this is layout and comments.
    start: usize,
    state: State,
}

enum State {
    Before,
    /// In a block comment, which does not end before this position.
    Comment(usize),
    InDoubt(Doubt),
    Prolog(EndFinder),
}

impl Splitter {
    pub fn new(iso: bool) -> Splitter {
        Splitter { iso, start: 0, state: State::Before }
    }

    /// `text` starts with the text of the last call.
    pub fn find(&mut self, text: &str) -> Option<(Kind, Range<usize>)> {
        loop {
            let rest = &text[self.start..];
            let span = |length: usize| self.start..self.start + length;
            match &mut self.state {
                State::Prolog(finder) => return Some((Kind::Terms(Syntax::Prolog), span(finder.find(rest)?))),
                State::InDoubt(doubt) => match doubt.syntax(rest)? {
                    Syntax::Sexp => return Some((Kind::Terms(Syntax::Sexp), span(doubt.scanned))),
                    Syntax::Prolog => self.state = State::Prolog(EndFinder::new(Syntax::Prolog, self.iso)),
                },
                State::Comment(searched) => {
                    let from = std::mem::replace(searched, text.len());
                    (self.start, self.state) = (from + text[from..].find("*/")? + 2, State::Before);
                }
                State::Before => {
                    let rest = rest.trim_start_matches(is_layout);
                    self.start = text.len() - rest.len();
                    let whole_line = || self.start..self.start + first_line(rest).len();
                    match rest.as_bytes() {
                        [] => return None,
                        [b';', ..] if matches!(first_line(rest)[1..].trim(), "" | ".") => {
                            return Some((Kind::Next, whole_line()));
                        }
                        [b'%' | b';', ..] => self.start = whole_line().end,
                        [b'/', b'*', ..] => self.state = State::Comment(self.start + 2),
                        [b':', second, ..] if *second != b'-' => return Some((Kind::Command, whole_line())),
                        _ if without_prompt(rest).starts_with('(') => self.state = State::InDoubt(Doubt::default()),
                        _ => self.state = State::Prolog(EndFinder::new(Syntax::Prolog, self.iso)),
                    }
                }
            }
        }
    }

    /// The entry that has begun but not ended, after [`Self::find`] has found none.
    pub fn unfinished(&self, text: &str) -> Option<(Kind, Range<usize>)> {
        let syntax = match &self.state {
            State::Before => return None,
            State::InDoubt(_) => Syntax::Sexp,
            State::Comment(_) | State::Prolog(_) => Syntax::Prolog,
        };
        Some((Kind::Terms(syntax), self.start..text.len()))
    }
}

/// The kind of the last entry in some whole lines, if it has not ended.
pub fn unfinished_entry(mut text: &str) -> Option<Kind> {
    loop {
        let mut splitter = Splitter::new(false);
        match splitter.find(text) {
            Some((_, span)) => text = &text[span.end..],
            None => return splitter.unfinished(text).map(|(kind, _)| kind),
        }
    }
}

fn first_line(text: &str) -> &str {
    text.split_inclusive('\n').next().unwrap_or(text)
}
