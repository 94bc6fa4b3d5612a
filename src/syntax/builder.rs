//! Builds the term that is being read, for either syntax, and keeps note of its variables.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{NamedVariable, Quoted, SyntaxError, SyntaxErrorKind, number, quoted};
use crate::term::{Atom, Atoms, Cell, Functor, Heap};

/// Builds terms bottom up. Arguments and list items wait on a stack until their term is complete.
pub struct Builder<'a> {
    pub text: &'a str,
    pub atoms: &'a mut Atoms,
    heap: &'a mut Heap,
    iso: bool,
    scratch: &'a mut Scratch,
}

/// The memory that a builder borrows, so that reading a term seldom allocates.
#[derive(Debug, Default)]
pub struct Scratch {
    pub variables: Vec<NamedVariable>,
    /// Where each name after the first few is in `variables`.
    positions: FxHashMap<Atom, usize>,
    stack: Vec<Cell>,
    content: String,
}

/// This many variables are found sooner by looking at each than in a table.
const FEW_VARIABLES: usize = 16;

/// The digits that always fit in an `i64`.
const SAFE_DIGITS: usize = 18;

/// A height of the builder's stack.
#[derive(Clone, Copy, Debug)]
pub struct Mark(usize);

impl<'a> Builder<'a> {
    #[inline]
    pub fn new(text: &'a str, iso: bool, heap: &'a mut Heap, atoms: &'a mut Atoms, scratch: &'a mut Scratch) -> Self {
        scratch.variables.clear();
        scratch.stack.clear();
        // Clearing costs as much as the table is large, so one huge term must not leave a huge table behind.
        if !scratch.positions.is_empty() {
            scratch.positions = FxHashMap::default();
        }
        Builder { text, atoms, heap, iso, scratch }
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.scratch.stack.len())
    }

    #[inline]
    pub fn push(&mut self, term: Cell) {
        self.scratch.stack.push(term);
    }

    /// Takes the top term off the stack, unless the stack is down to `mark`.
    pub fn pop(&mut self, mark: Mark) -> Option<Cell> {
        if self.scratch.stack.len() > mark.0 { self.scratch.stack.pop() } else { None }
    }

    /// `name(arguments...)`, or the atom if there are none.
    #[inline]
    pub fn term(&mut self, name: Atom, arguments: &[Cell]) -> Cell {
        self.heap.compound(name, arguments)
    }

    /// [`term`](Self::term), with the arguments taken off the stack above `mark`.
    #[inline]
    pub fn compound(&mut self, name: Atom, span: Range<usize>, mark: Mark) -> Result<Cell, SyntaxError> {
        if self.scratch.stack.len() - mark.0 > Functor::MAX_ARITY {
            return Err(SyntaxErrorKind::TooManyArguments.at(span));
        }
        let term = self.heap.compound(name, &self.scratch.stack[mark.0..]);
        self.scratch.stack.truncate(mark.0);
        Ok(term)
    }

    /// A list of the terms above `mark`.
    pub fn list(&mut self, mark: Mark, tail: Cell) -> Cell {
        self.heap.partial_list(self.scratch.stack.drain(mark.0..), tail)
    }

    /// The variable called `name`, which is a new one each time if it is `_` or empty.
    pub fn variable(&mut self, name: &str, span: Range<usize>) -> Cell {
        if matches!(name, "_" | "") {
            return self.heap.variable();
        }
        let (name, Scratch { variables, positions, .. }) = (self.atoms.intern(name), &mut *self.scratch);
        let position = match variables.iter().take(FEW_VARIABLES).position(|known| known.name == name) {
            Some(position) => position,
            None if variables.len() < FEW_VARIABLES => variables.len(),
            None => *positions.entry(name).or_insert(variables.len()),
        };
        if position == variables.len() {
            variables.push(NamedVariable { name, variable: self.heap.variable(), occurrences: 0, span });
        }
        variables[position].occurrences += 1;
        variables[position].variable
    }

    #[inline]
    pub fn number(&mut self, numeral: Range<usize>, is_negative: bool) -> Result<Cell, SyntaxError> {
        let digits = &self.text.as_bytes()[numeral.clone()];
        let append = |value: i64, digit: &u8| digit.is_ascii_digit().then(|| 10 * value + i64::from(digit - b'0'));
        if digits.len() <= SAFE_DIGITS
            && let Some(value) = digits.iter().try_fold(0, append)
        {
            return Ok(self.heap.integer(if is_negative { -value } else { value }));
        }
        let value =
            number::value(&self.text[numeral.clone()], is_negative, self.iso).map_err(|kind| kind.at(numeral))?;
        Ok(self.heap.number(&value))
    }

    /// The atom that a quoted token names.
    pub fn quoted_name(&mut self, token: Range<usize>) -> Result<Atom, SyntaxError> {
        Ok(self.atoms.intern(quoted::content(self.text, token, self.iso, &mut self.scratch.content)?))
    }

    /// The term that a quoted token stands for.
    pub fn quoted_text(&mut self, token: Range<usize>, meaning: Quoted) -> Result<Cell, SyntaxError> {
        let content = quoted::content(self.text, token, self.iso, &mut self.scratch.content)?;
        Ok(meaning.build(content, self.heap, self.atoms))
    }
}
