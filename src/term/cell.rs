//! The 64-bit word that every term is made of.
//!
//! ```text
//!  63                                  3  2..0
//! | index of a cell                     | 000 |  variable; unbound if that cell holds this same word
//! | index of a functor, then arguments  | 001 |  compound
//! | index of a head, then a tail        | 010 |  '.'/2, which never appears as a compound
//! | signed 61-bit value                 | 011 |  integer
//! | index in the atom table             | 101 |  atom
//! | index of a box header               | 110 |  float, big integer or string
//! | atom (32)      | arity (28)     | 0 | 111 |  functor
//! | wide (1) | bytes (55) | kind (4) | 1| 111 |  box header; raw words follow
//! ```
//!
//! An attributed variable is an ordinary one whose cell is followed by [`Cell::ATTRIBUTES`] and then by its attributes.
//!
//! Cells hold indexes and not addresses, so a heap may move as it grows. With its tag cleared, a cell is a byte offset.

use super::Atom;

/// One word of a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Cell(pub u64);

/// The low three bits of a [`Cell`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tag {
    Variable = 0,
    Compound = 1,
    List = 2,
    Integer = 3,
    Atom = 5,
    Boxed = 6,
    Header = 7,
}

/// What the raw words behind a box header mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoxKind {
    Float = 0,
    Positive = 1,
    Negative = 2,
    String = 3,
}

impl Cell {
    pub const TAG_BITS: u32 = 3;
    pub const TAG_MASK: u64 = 7;
    pub const MAX_INTEGER: i64 = i64::MAX >> Self::TAG_BITS;
    pub const MIN_INTEGER: i64 = i64::MIN >> Self::TAG_BITS;
    /// Set in the header of a string that is not all ASCII.
    pub const WIDE: u64 = 1 << 63;
    pub const NIL: Cell = Cell::atom(Atom::NIL);
    /// A header that no term has.
    pub const ATTRIBUTES: Cell = Cell(0xff);

    #[inline]
    pub const fn new(tag: Tag, index: usize) -> Cell {
        Cell((index as u64) << Self::TAG_BITS | tag as u64)
    }

    #[inline]
    pub const fn atom(atom: Atom) -> Cell {
        Cell::new(Tag::Atom, atom.index())
    }

    /// An integer that is known to fit in 61 bits. Use [`Heap::integer`](super::Heap::integer) for any other.
    #[inline]
    pub const fn small(value: i64) -> Cell {
        Cell((value << Self::TAG_BITS) as u64 | Tag::Integer as u64)
    }

    /// A count or a position, which always fits.
    #[inline]
    pub const fn count(value: usize) -> Cell {
        Cell::small(value as i64)
    }

    #[inline]
    pub fn try_small(value: i64) -> Option<Cell> {
        (Self::MIN_INTEGER..=Self::MAX_INTEGER).contains(&value).then(|| Cell::small(value))
    }

    pub const fn box_header(kind: BoxKind, bytes: usize) -> Cell {
        Cell((bytes as u64) << 8 | (kind as u64) << 4 | 0b1111)
    }

    #[inline]
    pub const fn tag(self) -> Tag {
        match self.0 & Self::TAG_MASK {
            1 => Tag::Compound,
            2 => Tag::List,
            3 => Tag::Integer,
            5 => Tag::Atom,
            6 => Tag::Boxed,
            7 => Tag::Header,
            _ => Tag::Variable,
        }
    }

    #[inline]
    pub const fn is(self, tag: Tag) -> bool {
        self.0 & Self::TAG_MASK == tag as u64
    }

    #[inline]
    pub const fn index(self) -> usize {
        (self.0 >> Self::TAG_BITS) as usize
    }

    #[inline]
    pub const fn is_variable(self) -> bool {
        self.is(Tag::Variable)
    }

    /// Whether this is a compound term, a list cell included.
    #[inline]
    pub const fn is_compound(self) -> bool {
        self.is(Tag::Compound) || self.is(Tag::List)
    }

    /// Whether this is an atom or a small integer, whose word is its whole value.
    #[inline]
    pub const fn is_immediate(self) -> bool {
        (1 << Tag::Atom as u64 | 1 << Tag::Integer as u64) >> (self.0 & Self::TAG_MASK) & 1 == 1
    }

    /// Whether this word holds the index of another, and so changes when that one moves.
    #[inline]
    pub const fn is_pointer(self) -> bool {
        const OTHERS: u64 = 1 << Tag::Atom as u64 | 1 << Tag::Integer as u64 | 1 << Tag::Header as u64;
        OTHERS >> (self.0 & Self::TAG_MASK) & 1 == 0
    }

    #[inline]
    pub fn as_atom(self) -> Option<Atom> {
        self.is(Tag::Atom).then(|| Atom::from_index(self.index()))
    }

    /// The atom in an atom or a functor.
    #[inline]
    pub fn name(self) -> Option<Atom> {
        if self.is(Tag::Header) && !self.is_box_header() {
            Some(Functor::from_cell(self).name())
        } else {
            self.as_atom()
        }
    }

    #[inline]
    pub fn as_small(self) -> Option<i64> {
        self.is(Tag::Integer).then_some(self.0 as i64 >> Self::TAG_BITS)
    }

    #[inline]
    pub const fn is_box_header(self) -> bool {
        self.0 & 0b1111 == 0b1111
    }

    /// The number of raw words that follow this one: none, unless it is a box header.
    #[inline]
    pub const fn raw_words(self) -> usize {
        if self.is_box_header() { self.box_bytes().div_ceil(8) } else { 0 }
    }

    #[inline]
    pub const fn box_bytes(self) -> usize {
        ((self.0 & !Self::WIDE) >> 8) as usize
    }

    #[inline]
    pub const fn box_kind(self) -> BoxKind {
        match self.0 >> 4 & 0b1111 {
            0 => BoxKind::Float,
            1 => BoxKind::Positive,
            2 => BoxKind::Negative,
            _ => BoxKind::String,
        }
    }

    /// This word as it reads once the cells that it points into have moved up by `distance`.
    #[inline]
    pub const fn shifted(self, distance: usize) -> Cell {
        Cell(self.0.wrapping_add(self.is_pointer() as u64 * ((distance as u64) << Self::TAG_BITS)))
    }
}

impl From<Atom> for Cell {
    fn from(atom: Atom) -> Cell {
        Cell::atom(atom)
    }
}

/// A name and an arity, in the form that heads a compound term. Arity 0 stands for an atom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Functor(u64);

impl Functor {
    pub const MAX_ARITY: usize = (1 << 28) - 1;
    pub const LIST: Functor = Functor::new(Atom::DOT, 2);

    /// `arity` must not exceed [`Functor::MAX_ARITY`].
    #[inline]
    pub const fn new(name: Atom, arity: usize) -> Functor {
        debug_assert!(arity <= Self::MAX_ARITY);
        Functor((name.index() as u64) << 32 | (arity as u64) << 4 | Tag::Header as u64)
    }

    #[inline]
    pub const fn from_cell(header: Cell) -> Functor {
        Functor(header.0)
    }

    #[inline]
    pub const fn cell(self) -> Cell {
        Cell(self.0)
    }

    #[inline]
    pub const fn name(self) -> Atom {
        Atom::from_index((self.0 >> 32) as usize)
    }

    #[inline]
    pub const fn arity(self) -> usize {
        (self.0 as u32 >> 4) as usize
    }
}
