//! Building terms. A heap only grows at its top, so a cell's index is also its age.

use std::ops::{Deref, DerefMut};

use dashu_int::{IBig, Sign};

use super::{Atom, BoxKind, Cell, Functor, Number, Tag};

/// A growable run of cells. Read it through [`Terms`](super::Terms).
#[derive(Clone, Debug, Default)]
pub struct Heap {
    pub(crate) cells: Vec<Cell>,
    /// This many cells outlast a truncation.
    pub(crate) frozen: usize,
}

impl Heap {
    #[inline]
    pub fn variable(&mut self) -> Cell {
        let variable = Cell::new(Tag::Variable, self.cells.len());
        self.cells.push(variable);
        variable
    }

    /// `name(arguments...)`, or the atom if there are no arguments.
    #[inline]
    pub fn compound(&mut self, name: Atom, arguments: &[Cell]) -> Cell {
        let term = self.open(Functor::new(name, arguments.len()));
        self.cells.extend_from_slice(arguments);
        term
    }

    /// A term whose arguments are all new variables.
    pub fn skeleton(&mut self, functor: Functor) -> Cell {
        let term = self.open(functor);
        let start = self.cells.len();
        self.cells.extend((start..start + functor.arity()).map(|index| Cell::new(Tag::Variable, index)));
        term
    }

    /// Starts a term whose arguments must be the next cells pushed.
    #[inline]
    fn open(&mut self, functor: Functor) -> Cell {
        let at = self.cells.len();
        if functor.arity() == 0 {
            Cell::atom(functor.name())
        } else if functor == Functor::LIST {
            Cell::new(Tag::List, at)
        } else {
            self.cells.push(functor.cell());
            Cell::new(Tag::Compound, at)
        }
    }

    /// `Name/Arity`.
    pub fn indicator(&mut self, functor: Functor) -> Cell {
        self.compound(Atom::SLASH, &[functor.name().into(), Cell::count(functor.arity())])
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = Cell>) -> Cell {
        self.partial_list(items, Cell::NIL)
    }

    /// `[items... | tail]`.
    pub fn partial_list(&mut self, items: impl IntoIterator<Item = Cell>, tail: Cell) -> Cell {
        let start = self.cells.len();
        for item in items {
            let next = Cell::new(Tag::List, self.cells.len() + 2);
            self.cells.extend([item, next]);
        }
        match self.cells[start..].last_mut() {
            Some(last) => {
                *last = tail;
                Cell::new(Tag::List, start)
            }
            None => tail,
        }
    }

    #[inline]
    pub fn integer(&mut self, value: i64) -> Cell {
        Cell::try_small(value).unwrap_or_else(|| self.big(&IBig::from(value)))
    }

    /// An integer of any size. One that fits in a cell is never boxed, so equal integers have equal words.
    pub fn big(&mut self, value: &IBig) -> Cell {
        i64::try_from(value).ok().and_then(Cell::try_small).unwrap_or_else(|| {
            let (sign, words) = value.as_sign_words();
            let kind = if sign == Sign::Negative { BoxKind::Negative } else { BoxKind::Positive };
            self.push_box(kind, bytemuck::cast_slice(words))
        })
    }

    #[inline]
    pub fn float(&mut self, value: f64) -> Cell {
        let term = Cell::new(Tag::Boxed, self.cells.len());
        self.cells.extend([Cell::box_header(BoxKind::Float, 8), Cell(value.to_bits())]);
        term
    }

    #[inline]
    pub fn number(&mut self, number: &Number) -> Cell {
        match number {
            Number::Integer(value) => self.integer(*value),
            Number::Big(value) => self.big(value),
            Number::Float(value) => self.float(*value),
        }
    }

    pub fn string(&mut self, text: &str) -> Cell {
        let string = self.push_box(BoxKind::String, text.as_bytes());
        if !text.is_ascii() {
            self.cells.extend(super::text::marks(text).chain([Cell(text.len() as u64)]));
            let header = Cell::box_header(BoxKind::String, 8 * (self.cells.len() - string.index() - 1));
            self.cells[string.index()] = Cell(header.0 | Cell::WIDE);
        }
        string
    }

    fn push_box(&mut self, kind: BoxKind, bytes: &[u8]) -> Cell {
        let (at, header) = (self.cells.len(), Cell::box_header(kind, bytes.len()));
        self.cells.push(header);
        self.cells.resize(at + 1 + header.raw_words(), Cell(0));
        bytemuck::cast_slice_mut(&mut self.cells[at + 1..])[..bytes.len()].copy_from_slice(bytes);
        Cell::new(Tag::Boxed, at)
    }

    /// Copies in a self-contained run of cells, such as a [`Term`](super::Term)'s, and returns its first as a term.
    #[inline]
    pub fn load(&mut self, cells: &[Cell]) -> Cell {
        let (base, mut has_boxes) = (self.cells.len(), false);
        // Most terms have no raw words, and without a care for those this loop has no branch.
        self.cells.extend(cells.iter().map(|&cell| {
            has_boxes |= cell.is_box_header();
            cell.shifted(base)
        }));
        let mut next = if has_boxes { 0 } else { cells.len() };
        while let Some(cell) = cells.get(next) {
            let raw = next + 1..next + 1 + cell.raw_words();
            raw.clone().for_each(|at| self.cells[base + at] = cells[at]);
            next = raw.end;
        }
        self.cells[base]
    }

    /// Forgets everything built since the heap had this length.
    #[inline]
    pub fn truncate(&mut self, length: usize) {
        self.cells.truncate(length.max(self.frozen));
    }
}

impl Deref for Heap {
    type Target = [Cell];

    #[inline]
    fn deref(&self) -> &[Cell] {
        &self.cells
    }
}

impl DerefMut for Heap {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Cell] {
        &mut self.cells
    }
}
