//! Reading terms, on any slice of cells.

use dashu_int::{IBig, Sign, UBig};

use super::{Atom, BoxKind, Cell, Functor, Indexed, Number, Tag};

/// The top of a term, with its bindings followed.
#[derive(Clone, Copy, Debug)]
pub enum View<'a> {
    Variable(Cell),
    Atom(Atom),
    /// An integer of at most 61 bits.
    Integer(i64),
    Big(Big<'a>),
    Float(f64),
    String(&'a str),
    /// A list cell appears as [`Functor::LIST`].
    Compound(Functor, &'a [Cell]),
}

/// An integer of more than 61 bits, still on its heap.
#[derive(Clone, Copy, Debug)]
pub struct Big<'a> {
    sign: Sign,
    magnitude: &'a [Cell],
}

impl Big<'_> {
    pub fn value(self) -> IBig {
        IBig::from_parts(self.sign, UBig::from_words(bytemuck::cast_slice(self.magnitude)))
    }
}

/// Reads the terms that a slice of cells holds. Every method follows bindings first.
pub trait Terms {
    fn cells(&self) -> &[Cell];

    /// Follows bindings to a value or an unbound variable.
    #[inline]
    fn resolve(&self, mut term: Cell) -> Cell {
        while term.is_variable() {
            let value = self.cells()[term.index()];
            if value == term {
                break;
            }
            term = value;
        }
        term
    }

    #[inline]
    fn view(&self, term: Cell) -> View<'_> {
        let (cells, term) = (self.cells(), self.resolve(term));
        let at = term.index();
        match term.tag() {
            Tag::Variable | Tag::Header => View::Variable(term),
            Tag::Atom => View::Atom(Atom::from_index(at)),
            Tag::Integer => View::Integer(term.0 as i64 >> Cell::TAG_BITS),
            Tag::List => View::Compound(Functor::LIST, &cells[at..at + 2]),
            Tag::Compound => {
                let functor = Functor::from_cell(cells[at]);
                View::Compound(functor, &cells[at + 1..at + 1 + functor.arity()])
            }
            Tag::Boxed => view_box(self.boxed(term)),
        }
    }

    /// The header and raw words of a resolved, boxed term. Two boxes are the same term if these are equal.
    #[inline]
    fn boxed(&self, term: Cell) -> &[Cell] {
        let cells = &self.cells()[term.index()..];
        &cells[..=cells[0].raw_words()]
    }

    /// The functor and arguments of a compound term or an atom.
    #[inline(always)]
    fn callable(&self, term: Cell) -> Option<(Functor, &[Cell])> {
        let (cells, term) = (self.cells(), self.resolve(term));
        if term.is(Tag::Compound) {
            let functor = Functor::from_cell(cells[term.index()]);
            Some((functor, &cells[term.index() + 1..][..functor.arity()]))
        } else if term.is(Tag::List) {
            Some((Functor::LIST, &cells[term.index()..][..2]))
        } else {
            term.as_atom().map(|name| (Functor::new(name, 0), &[][..]))
        }
    }

    /// What tells a resolved term from most that it does not unify with: the value of an atom or a small integer, or else
    /// the header. A variable has none.
    #[inline(always)]
    fn key(&self, term: Cell) -> Option<Cell> {
        match term.tag() {
            Tag::Variable => None,
            Tag::List => Some(Functor::LIST.cell()),
            Tag::Compound | Tag::Boxed => Some(self.cells()[term.index()]),
            _ => Some(term),
        }
    }

    /// The arguments of a compound term; none for any other.
    #[inline]
    fn arguments(&self, term: Cell) -> &[Cell] {
        self.callable(term).map_or(&[], |(_, arguments)| arguments)
    }

    /// The arguments of `term`, if it is `name/N`.
    #[inline(always)]
    fn matching<const N: usize>(&self, term: Cell, name: Atom) -> Option<[Cell; N]> {
        let (functor, arguments) = self.callable(term)?;
        if functor == Functor::new(name, N) { arguments.try_into().ok() } else { None }
    }

    fn as_number(&self, term: Cell) -> Option<Number> {
        match self.view(term) {
            View::Integer(value) => Some(Number::Integer(value)),
            View::Big(big) => Some(Number::from(big.value())),
            View::Float(value) => Some(Number::Float(value)),
            _ => None,
        }
    }

    /// The items of a list, as far as it is one.
    fn items(&self, list: Cell) -> ListItems<'_> {
        let rest = self.resolve(list);
        ListItems { cells: self.cells(), rest, landmark: Cell::NIL, steps: 0 }
    }
}

impl Terms for [Cell] {
    #[inline]
    fn cells(&self) -> &[Cell] {
        self
    }
}

fn view_box(words: &[Cell]) -> View<'_> {
    let (header, raw) = (words[0], &words[1..]);
    match header.box_kind() {
        BoxKind::Float => View::Float(f64::from_bits(raw[0].0)),
        BoxKind::Positive => View::Big(Big { sign: Sign::Positive, magnitude: raw }),
        BoxKind::Negative => View::Big(Big { sign: Sign::Negative, magnitude: raw }),
        BoxKind::String => View::String(str::from_utf8(Indexed::of_string(words).bytes).unwrap_or_default()),
    }
}

/// Yields the resolved items of a list. It stops on a cyclic list too, by Brent's method.
pub struct ListItems<'a> {
    cells: &'a [Cell],
    rest: Cell,
    landmark: Cell,
    steps: usize,
}

impl ListItems<'_> {
    /// What is left. At the end that is `[]` for a proper list, a variable for a partial one, and a list cell for a
    /// cyclic one.
    pub fn rest(&self) -> Cell {
        self.rest
    }
}

impl Iterator for ListItems<'_> {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        if !self.rest.is(Tag::List) || self.rest == self.landmark {
            return None;
        }
        self.steps += 1;
        if self.steps.is_power_of_two() {
            self.landmark = self.rest;
        }
        let at = self.rest.index();
        self.rest = self.cells.resolve(self.cells[at + 1]);
        Some(self.cells.resolve(self.cells[at]))
    }
}
