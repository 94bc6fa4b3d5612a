//! Sorting by words that stand for parts of the keys, so that comparisons seldom look at the heap.
//!
//! The standard order compares terms leaf by leaf. While the keys have one shape, each leaf in turn gets a *digest*, a
//! word that is ordered as the leaf is. The entries are sorted by it, and each run that ties goes on to the next leaf.
//! A run that is short, or whose shapes differ, is sorted by comparing terms.

use std::cmp::Ordering;
use std::ops::Range;

use smallvec::SmallVec;

use crate::term::{Atoms, BoxKind, Cell, Functor, Indexed, Tag, Terms, compare_in};

/// A digest and an item. Once sorted, the digest is [`REPEAT`] if the key is the same as the one before.
pub type Entry = [Cell; 2];

pub const REPEAT: Cell = Cell(1);
const NEW: Cell = Cell(0);

/// The fewest entries that are worth digests.
const SHORT_RUN: usize = 8;

/// Digests go no deeper, and no further, than this.
const MAX_DEPTH: usize = 8;
const MAX_ROUNDS: usize = 32;

/// The bytes of text in one digest. The last byte says how many there were, or that more follow.
const TEXT_BYTES: usize = 7;

pub struct Sorter<'a> {
    pub cells: &'a [Cell],
    pub atoms: &'a Atoms,
    pub iso: bool,
    pub descends: bool,
    /// The argument that is an item's key; none if the item is its own.
    pub key: Option<usize>,
}

/// A place in the keys, before which all those of a run are the same.
#[derive(Clone, Default)]
struct Place {
    /// The way down: each functor, and the argument to take.
    path: SmallVec<[(Functor, usize); MAX_DEPTH]>,
    /// The bytes to pass over in a text.
    offset: usize,
    rounds: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Integer,
    Float,
    Atom,
    String,
}

impl Sorter<'_> {
    pub fn sort(&self, entries: &mut [Entry]) {
        if entries.len() < SHORT_RUN {
            return self.by_comparing(entries);
        }
        let mut pending: Vec<(Range<usize>, Place)> = vec![(0..entries.len(), Place::default())];
        while let Some((range, mut place)) = pending.pop() {
            let (mut start, entries) = (range.start, &mut entries[range]);
            let Some(kind) = self.give_digests(entries, &mut place) else {
                self.by_comparing(entries);
                continue;
            };
            entries.sort_by_key(|entry| entry[0].0);
            let (next_leaf, flip) = (place.next_leaf(), self.flip());
            for run in entries.chunk_by_mut(|left, right| left[0] == right[0]) {
                let has_more_text =
                    matches!(kind, Kind::Atom | Kind::String) && (run[0][0].0 ^ flip) as u8 > TEXT_BYTES as u8;
                let (range, next) = (start..start + run.len(), has_more_text.then_some(&place).or(next_leaf.as_ref()));
                start = range.end;
                match next.filter(|_| run.len() > 1) {
                    None => (0..run.len()).for_each(|at| run[at][0] = if at == 0 { NEW } else { REPEAT }),
                    Some(_) if run.len() < SHORT_RUN => self.by_comparing(run),
                    Some(next) => pending.push((range, next.clone())),
                }
            }
        }
    }

    #[inline]
    fn key_of(&self, item: Cell) -> Cell {
        self.key.map_or(item, |argument| argument_of(self.cells, item, argument))
    }

    fn flip(&self) -> u64 {
        if self.descends { u64::MAX } else { 0 }
    }

    fn by_comparing(&self, entries: &mut [Entry]) {
        let order = |left: &Entry, right: &Entry| {
            let order = compare_in(self.iso, self.cells, self.atoms, self.key_of(left[1]), self.key_of(right[1]));
            if self.descends { order.reverse() } else { order }
        };
        let mut has_ties = false;
        entries.sort_by(|left, right| {
            let order = order(left, right);
            has_ties |= order == Ordering::Equal;
            order
        });
        // No sort can place two equal keys side by side without comparing two that are equal.
        for at in 0..entries.len() {
            let repeats = has_ties && at > 0 && order(&entries[at - 1], &entries[at]).is_eq();
            entries[at][0] = if repeats { REPEAT } else { NEW };
        }
    }

    /// Gives each entry the digest of its first leaf from `place` on, and moves `place` past what that covers of a text.
    /// `None` unless the leaves are of one kind, under the same functors.
    fn give_digests(&self, entries: &mut [Entry], place: &mut Place) -> Option<Kind> {
        let mut first = self.leaf(entries[0][1], place).filter(|_| place.rounds < MAX_ROUNDS)?;
        while first.is_compound() && place.path.len() < MAX_DEPTH {
            place.path.push((functor_of(self.cells, first)?, 0));
            first = argument_of(self.cells, first, 0);
        }
        let ((kind, _), flip) = (self.digest(first, place.offset)?, self.flip());
        for entry in entries {
            let (own, digest) = self.digest(self.leaf(entry[1], place)?, place.offset)?;
            entry[0] = (own == kind).then_some(Cell(digest ^ flip))?;
        }
        (place.offset, place.rounds) = (place.offset + TEXT_BYTES, place.rounds + 1);
        Some(kind)
    }

    #[inline]
    fn leaf(&self, item: Cell, place: &Place) -> Option<Cell> {
        place.path.iter().try_fold(self.key_of(item), |term, &(functor, argument)| {
            (functor_of(self.cells, term)? == functor).then(|| argument_of(self.cells, term, argument))
        })
    }

    #[inline]
    fn digest(&self, leaf: Cell, offset: usize) -> Option<(Kind, u64)> {
        const SIGN: u64 = 1 << 63;
        let (kind, text) = match leaf.tag() {
            Tag::Integer => return Some((Kind::Integer, leaf.0 ^ SIGN)),
            Tag::Atom => (Kind::Atom, self.atoms.name(leaf.as_atom()?).as_bytes()),
            Tag::Boxed => match (self.cells[leaf.index()].box_kind(), self.cells.boxed(leaf)) {
                (BoxKind::Float, &[_, Cell(bits)]) => {
                    return Some((Kind::Float, if bits & SIGN == 0 { bits | SIGN } else { !bits }));
                }
                (BoxKind::String, words) => (Kind::String, Indexed::of_string(words).bytes),
                _ => return None,
            },
            _ => return None,
        };
        let rest = text.get(offset..)?;
        let bytes = rest.iter().zip((1..=TEXT_BYTES).rev()).map(|(&byte, place)| u64::from(byte) << (8 * place));
        Some((kind, bytes.sum::<u64>() | rest.len().min(TEXT_BYTES + 1) as u64))
    }
}

impl Place {
    /// The place after this leaf, unless it is the last.
    fn next_leaf(&self) -> Option<Place> {
        let depth = self.path.iter().rposition(|&(functor, argument)| argument + 1 < functor.arity())?;
        let mut path = self.path.clone();
        path.truncate(depth + 1);
        path[depth].1 += 1;
        Some(Place { path, offset: 0, rounds: self.rounds })
    }
}

#[inline]
fn functor_of(cells: &[Cell], term: Cell) -> Option<Functor> {
    match term.tag() {
        Tag::List => Some(Functor::LIST),
        Tag::Compound => Some(Functor::from_cell(cells[term.index()])),
        _ => None,
    }
}

/// An argument that a resolved term is known to have.
#[inline]
fn argument_of(cells: &[Cell], term: Cell, argument: usize) -> Cell {
    cells.resolve(cells[term.index() + usize::from(term.is(Tag::Compound)) + argument])
}
