//! Prolog syntax. The token stream ends at each full stop, so `op/3` takes effect for the next term and an error
//! spoils only one.

mod clause;
pub(super) mod lexer;
mod precedence;
mod writer;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused)]
    grammar,
    "/prolog.rs"
);

use std::ops::Range;

use lalrpop_util::ParseError;
use rustc_hash::FxHashSet;

pub use self::clause::{write_clause, write_clause_with};
use self::lexer::{Kind, Lexer, Token};
pub use self::writer::{write_atom, write_term};
use super::builder::Builder;
use super::error::bracket_error;
use super::{Dialect, SyntaxError, SyntaxErrorKind};
use crate::term::Cell;

/// What is kept from one term to the next.
#[derive(Debug, Default)]
pub struct Parser {
    items: Vec<Token>,
    /// The kinds of the items. The grammar sees nothing else, so it is asked about each shape only once.
    shape: Vec<u8>,
    accepted: FxHashSet<Box<[u8]>>,
    stacks: precedence::Stacks,
}

const REMEMBERED_SHAPES: usize = 4096;
const LONGEST_REMEMBERED: usize = 256;

/// The room that a longer term has needed is given back.
const KEPT_TOKENS: usize = 1 << 16;

impl Parser {
    #[inline]
    pub fn read(
        &mut self,
        builder: &mut Builder,
        position: &mut usize,
        dialect: &Dialect,
        max_tokens: usize,
    ) -> Result<Option<(Cell, Range<usize>)>, SyntaxError> {
        let (text, start) = (builder.text, *position);
        let mut lexer = Lexer::new(text, start, dialect.iso);
        let fault = self.gather(&mut lexer, max_tokens);
        let Some(&Token { start: first, .. }) = self.items.first() else {
            *position = text.len();
            return Ok(None);
        };
        *position = lexer.offset();
        let outcome = match self.refused_item() {
            None => precedence::resolve(&self.items, &mut self.stacks, builder, dialect),
            Some(item) => Err(self.explain(item, fault, text)),
        };
        match outcome {
            Ok(term) => Ok(Some((term, first..*position))),
            Err(error) => Err(blame_runaway_quote(error, text, start, position, dialect.iso)),
        }
    }

    /// Takes the tokens of one term, and returns what is wrong with the first that is invalid.
    fn gather(&mut self, lexer: &mut Lexer, max_tokens: usize) -> Option<SyntaxError> {
        if self.items.len() > KEPT_TOKENS {
            (self.items, self.shape, self.stacks) = Default::default();
        }
        self.items.clear();
        self.shape.clear();
        while let Some(mut token) = lexer.next() {
            let closing = match token.kind {
                Kind::CloseList => Some((Kind::OpenList, Kind::EmptyList)),
                Kind::CloseCurly => Some((Kind::OpenCurly, Kind::EmptyCurly)),
                _ => None,
            };
            if let Some((open, kind)) = closing
                && let Some(opener) = self.items.pop_if(|last| last.kind == open)
            {
                self.shape.pop();
                token = Token { kind, start: opener.start, end: token.end };
            }
            if self.items.len() > max_tokens {
                (token.kind, lexer.fault) = (Kind::Invalid, Some(SyntaxErrorKind::TooLarge.at(self.items[0].span())));
            }
            self.items.push(token);
            self.shape.push(token.kind as u8);
            if token.kind == Kind::Invalid {
                let fault = lexer.fault.take();
                lexer.for_each(drop);
                return fault;
            }
        }
        None
    }

    /// The first item that the grammar has no place for, or the number of items if it wants more.
    #[inline]
    fn refused_item(&mut self) -> Option<usize> {
        if self.accepted.contains(&self.shape[..]) {
            return None;
        }
        let kinds = self.items.iter().enumerate().map(|(item, token)| Ok((item, token.kind, item)));
        match grammar::TermParser::new().parse(kinds) {
            Ok(()) if self.shape.len() > LONGEST_REMEMBERED || self.accepted.len() == REMEMBERED_SHAPES => {}
            Ok(()) => _ = self.accepted.insert(self.shape[..].into()),
            Err(ParseError::UnrecognizedToken { token: (item, ..), .. }) => return Some(item),
            Err(_) => return Some(self.items.len()),
        }
        None
    }

    /// Puts the grammar's refusal of an item into words.
    #[cold]
    fn explain(&self, item: usize, fault: Option<SyntaxError>, text: &str) -> SyntaxError {
        let Some(found) = self.items.get(item) else {
            return SyntaxErrorKind::EndOfText.at(self.items[item - 1].span());
        };
        let before =
            self.items[..item].iter().filter(|token| !matches!(token.kind, Kind::EmptyList | Kind::EmptyCurly));
        let fault = fault.filter(|_| found.kind == Kind::Invalid);
        let error = fault.or_else(|| bracket_error(text, before.map(|token| token.start), found.start));
        error.unwrap_or(SyntaxErrorKind::TermExpected.at(found.span()))
    }
}

/// Where the term at `start` ends, or else how the text runs out.
pub fn find_end(text: &str, start: usize, iso: bool) -> Result<usize, SyntaxError> {
    let mut lexer = Lexer::new(text, start, iso);
    let last = lexer.by_ref().last();
    match last {
        _ if lexer.has_ended() => Ok(lexer.offset()),
        _ if let Some(fault) = lexer.fault.clone().filter(SyntaxError::is_incomplete) => Err(fault),
        // The text may stop inside a line comment, so the next search starts at the last token.
        Some(last) if !text.ends_with('\n') => Err(SyntaxErrorKind::EndOfText.at(last.span())),
        _ if !text.ends_with('\n') => Err(SyntaxErrorKind::EndOfText.at(start..start)),
        _ => Err(SyntaxErrorKind::EndOfText.at(text.len()..text.len())),
    }
}

/// A quote that is not closed runs on into the next clause, and the error shows only there. If quoted text before the
/// error holds what looks like the end of a clause, this blames its quote and moves `position` back to that end.
#[cold]
fn blame_runaway_quote(error: SyntaxError, text: &str, start: usize, position: &mut usize, iso: bool) -> SyntaxError {
    for token in Lexer::new(text, start, iso) {
        let (span, is_valid) = (token.span(), token.kind != Kind::Invalid);
        let is_quoted = text[span.clone()].starts_with(['\'', '"', '`']);
        // Text that is meant to span lines is followed by punctuation; a runaway is followed by the next quoted text.
        let ends_well = is_valid && text[span.end..].trim_start().starts_with([',', ')', ']', '.']);
        let is_suspect = is_quoted && !ends_well && (span.start <= error.span.start || points_back(&error));
        if let Some(end) = is_suspect.then(|| clause_end(&text[span.clone()])).flatten() {
            *position = span.start + end;
            let quote = char::from(text.as_bytes()[span.start]);
            let is_last = !is_valid && text[*position..].trim().is_empty();
            let kind =
                if is_last { SyntaxErrorKind::EndInQuotes(quote) } else { SyntaxErrorKind::UnclosedQuote(quote) };
            return kind.at(span.start..span.start + 1);
        }
    }
    error
}

/// Whether the error points back at a place before the one where it showed.
fn points_back(error: &SyntaxError) -> bool {
    matches!(error.kind, SyntaxErrorKind::UnclosedBracket(_) | SyntaxErrorKind::FullStopExpected)
}

/// Just past the first full stop that ends a line of `quoted`.
fn clause_end(quoted: &str) -> Option<usize> {
    let mut offset = 0;
    quoted.split_inclusive('\n').find_map(|line| {
        offset += line.len();
        let code = line.split_once(" %").map_or(line, |(code, _)| code).trim_end();
        (line.ends_with('\n') && code.ends_with('.')).then(|| offset - line.len() + code.len())
    })
}
