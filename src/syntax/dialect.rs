//! The settings that decide how text is read and written.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Operators, SyntaxErrorKind};
use crate::term::{Atoms, Cell, Heap};

/// The two notations for terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Syntax {
    Prolog,
    Sexp,
}

impl Syntax {
    /// The syntax that the extension of a file's name stands for.
    pub fn of_file(name: &str) -> Syntax {
        let is_sexp = Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sexp"));
        if is_sexp { Syntax::Sexp } else { Syntax::Prolog }
    }
}

/// The state that `op/3` and the syntax flags change.
#[derive(Clone, Debug)]
pub struct Dialect {
    pub operators: Operators,
    /// Whether to accept and write only what the standard allows.
    pub iso: bool,
    pub double_quotes: Quoted,
    pub back_quotes: Quoted,
    /// What `char_conversion/2` has asked for, and whether `read_term/2` applies it.
    pub conversions: BTreeMap<char, char>,
    pub converts: bool,
}

impl Dialect {
    pub fn new(atoms: &mut Atoms, iso: bool) -> Dialect {
        let double_quotes = if iso { Quoted::Codes } else { Quoted::String };
        let (operators, conversions) = (Operators::new(atoms, iso), BTreeMap::new());
        Dialect { operators, iso, double_quotes, back_quotes: Quoted::Codes, conversions, converts: false }
    }

    /// What `character` is read as, after the text `before` of the same term. Quoted characters stay as they are.
    pub fn converted(&self, before: &str, character: char) -> char {
        let is_quoted = || {
            let end = super::prolog::find_end(before, 0, self.iso);
            before.ends_with("0'") || end.is_err_and(|error| matches!(error.kind, SyntaxErrorKind::EndInQuotes(_)))
        };
        self.conversions.get(&character).copied().filter(|_| !is_quoted()).unwrap_or(character)
    }
}

/// What text in double quotes or back quotes stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoted {
    Codes,
    Chars,
    Atom,
    String,
}

impl Quoted {
    /// `text` as a term of this kind.
    pub fn build(self, text: &str, heap: &mut Heap, atoms: &mut Atoms) -> Cell {
        match self {
            Quoted::Codes => heap.list(text.chars().map(|character| Cell::small(character as i64))),
            Quoted::Chars => heap.list(text.chars().map(|character| atoms.character(character).into())),
            Quoted::Atom => atoms.intern(text).into(),
            Quoted::String => heap.string(text),
        }
    }
}
