//! Reading terms one at a time. Every call moves on through the text, so a loop over a file always ends.

use std::ops::Range;

use super::builder::{Builder, Scratch};
use super::{Dialect, Syntax, SyntaxError, SyntaxErrorKind, prolog, sexp};
use crate::term::{Atom, Atoms, Cell, Heap};

/// Reads terms in either syntax. Keep one for all the terms of a text: it reuses its memory, and remembers whether
/// an s-expression file has outer parentheses.
#[derive(Debug)]
pub struct Reader {
    /// The most tokens that one term may have.
    max_tokens: usize,
    prolog: prolog::Parser,
    sexp: sexp::Parser,
    scratch: Scratch,
}

/// A term that has been read.
#[derive(Clone, Debug)]
pub struct Parsed {
    pub term: Cell,
    /// From its first token to its last, with the full stop.
    pub span: Range<usize>,
    /// In order of first occurrence, without the anonymous ones.
    pub variables: Vec<NamedVariable>,
}

#[derive(Clone, Debug)]
pub struct NamedVariable {
    /// Without the `?` of an s-expression.
    pub name: Atom,
    pub variable: Cell,
    pub occurrences: usize,
    /// Its first occurrence.
    pub span: Range<usize>,
}

/// A token, and its share of the stacks and of the term.
const BYTES_PER_TOKEN: usize = 64;

impl Default for Reader {
    fn default() -> Reader {
        Reader {
            max_tokens: usize::MAX,
            prolog: Default::default(),
            sexp: Default::default(),
            scratch: Scratch::default(),
        }
    }
}

impl Reader {
    /// Refuses from now on any term that would take more than this many bytes to read.
    pub fn within(&mut self, bytes: usize) -> &mut Reader {
        self.max_tokens = bytes / BYTES_PER_TOKEN;
        self
    }

    /// Reads the next term of `text` from `position`, and moves `position` past it. After an error, `position` is
    /// where the next term most likely starts and the heap is as it was. Gives `None` at the end of the text.
    pub fn read(
        &mut self,
        text: &str,
        position: &mut usize,
        syntax: Syntax,
        dialect: &Dialect,
        heap: &mut Heap,
        atoms: &mut Atoms,
    ) -> Result<Option<Parsed>, SyntaxError> {
        let is_first = *position == 0;
        *position = text.ceil_char_boundary(*position);
        if is_first && text.strip_prefix('\u{feff}').unwrap_or(text).starts_with("#!") {
            *position = text.find('\n').unwrap_or(text.len());
        }
        let height = heap.len();
        let mut builder = Builder::new(text, dialect.iso && syntax == Syntax::Prolog, heap, atoms, &mut self.scratch);
        let outcome = match syntax {
            Syntax::Prolog => self.prolog.read(&mut builder, position, dialect, self.max_tokens),
            Syntax::Sexp => self.sexp.read(&mut builder, position, is_first, self.max_tokens),
        };
        let read = outcome.inspect_err(|_| heap.truncate(height))?;
        Ok(read.map(|(term, span)| Parsed { term, span, variables: self.scratch.variables.clone() }))
    }
}

/// Where the first complete term of `text` ends: just past its full stop or its closing parenthesis.
pub fn term_end(text: &str, syntax: Syntax) -> Option<usize> {
    EndFinder::new(syntax, false).find(text)
}

/// Prolog text, with a full stop added if it has none.
pub fn with_full_stop(text: &str) -> String {
    match term_end(text, Syntax::Prolog) {
        Some(_) => text.to_owned(),
        None if text.contains('%') => format!("{text}\n."),
        None => format!("{} .", text.trim_end()),
    }
}

/// [`term_end`] for a text that grows by whole lines, without going over the old lines again. Prolog text may also
/// stop after any layout. Use one for each term.
#[derive(Clone, Debug)]
pub struct EndFinder {
    syntax: Syntax,
    iso: bool,
    /// No token that more text could change starts before here.
    position: usize,
    /// The open parentheses of an s-expression.
    depth: usize,
    /// The character that might close the comment or quotes at `position`, and how far it is known to be absent.
    awaited: Option<(char, usize)>,
}

impl EndFinder {
    pub fn new(syntax: Syntax, iso: bool) -> EndFinder {
        EndFinder { syntax, iso, position: 0, depth: 0, awaited: None }
    }

    /// `text` starts with the text of the last call.
    pub fn find(&mut self, text: &str) -> Option<usize> {
        if let Some((closer, searched)) = &mut self.awaited {
            let added = text.get(std::mem::replace(searched, text.len())..)?;
            let may_close = if *closer == '/' { added.contains("*/") } else { added.contains(*closer) || self.iso };
            if !may_close {
                return None;
            }
        }
        text.get(self.position..)?;
        let outcome = match self.syntax {
            Syntax::Prolog => prolog::find_end(text, self.position, self.iso),
            Syntax::Sexp => sexp::find_end(text, self.position, &mut self.depth),
        };
        (self.position, self.awaited) = match outcome {
            Ok(end) => return Some(end),
            Err(SyntaxError { kind: SyntaxErrorKind::EndInComment, span }) => (span.start, Some(('/', text.len()))),
            Err(SyntaxError { kind: SyntaxErrorKind::EndInQuotes(quote), span }) => {
                (span.start, Some((quote, text.len())))
            }
            Err(error) if self.syntax == Syntax::Prolog => (error.span.start, None),
            Err(_) => (text.len(), None),
        };
        None
    }
}
