//! Terms that outlive the heap they were built on.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Cell, Functor, Tag, Terms, View};

/// A term with a private heap, whose first cell is the term itself.
///
/// Copying lays a term out in one fixed order, so two acyclic `Term`s are equal exactly when they are the same up to
/// the names of their variables. Its atoms belong to the engine that made it, and to forks made since.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Term(Vec<Cell>);

/// Most terms fit in one allocation of this size.
const SMALL_CELLS: usize = 24;

impl Term {
    /// Copies `term` out of `cells`.
    pub fn new(cells: &[Cell], term: Cell) -> Term {
        let mut copy = Vec::with_capacity(SMALL_CELLS);
        copy_into(cells, term, &mut copy);
        Term(copy)
    }

    /// Copies the attributes of its variables too.
    pub fn with_attributes(cells: &[Cell], term: Cell) -> Term {
        let mut copy = Vec::with_capacity(SMALL_CELLS);
        copy_all::<true>(cells, &[term], &mut copy, 0);
        Term(copy)
    }

    pub fn root(&self) -> Cell {
        self.0[0]
    }

    /// The top of the term.
    pub fn top(&self) -> View<'_> {
        self.view(self.root())
    }
}

impl Terms for Term {
    fn cells(&self) -> &[Cell] {
        &self.0
    }
}

/// Appends a self-contained copy of `term` to `target`: its indexes count from where it starts.
/// Returns whether the copy is a tree. If not, it shares parts and may be cyclic.
pub fn copy_into(source: &[Cell], term: Cell, target: &mut Vec<Cell>) -> bool {
    copy_all::<false>(source, &[term], target, target.len())
}

/// Appends one cell for each of `terms`, and then what those point to. Indexes count from `base`.
#[inline]
pub fn copy_all<const ATTRIBUTES: bool>(source: &[Cell], terms: &[Cell], target: &mut Vec<Cell>, base: usize) -> bool {
    let start = target.len();
    // A copy that outgrows the whole source repeats shared parts, perhaps for ever: start again, keeping the sharing.
    let is_tree = copy::<false, ATTRIBUTES>(source, terms, target, base, start + source.len() + UNSHARED_CELLS);
    if !is_tree {
        target.truncate(start);
        copy::<true, ATTRIBUTES>(source, terms, target, base, usize::MAX);
    }
    is_tree
}

/// Terms of up to this size are always copied as trees, which keeps their layout independent of their sharing.
const UNSHARED_CELLS: usize = 1 << 16;

/// Cheney's method: the cells from `scan` on still point into the source.
fn copy<const SHARE: bool, const ATTRIBUTES: bool>(
    source: &[Cell],
    terms: &[Cell],
    target: &mut Vec<Cell>,
    base: usize,
    limit: usize,
) -> bool {
    // Most runs are too short to repay a call of `memcpy`.
    let append = |target: &mut Vec<Cell>, cells: &[Cell]| cells.iter().for_each(|&cell| target.push(cell));
    let (mut copied, mut scan) = (None::<Copies>, target.len());
    append(target, terms);
    while let Some(&cell) = target.get(scan) {
        let cell = source.resolve(cell);
        let at = cell.index();
        let length = if cell.is_immediate() {
            target[scan] = cell;
            scan += 1;
            continue;
        } else if cell.is(Tag::Compound) {
            1 + Functor::from_cell(source[at]).arity()
        } else if cell.is(Tag::List) {
            2
        } else if cell.is(Tag::Header) {
            scan += 1 + cell.raw_words();
            continue;
        } else if cell.is(Tag::Boxed) {
            1 + source[at].raw_words()
        } else if ATTRIBUTES && source.get(at + 1) == Some(&Cell::ATTRIBUTES) {
            3
        } else {
            0
        };
        let fresh = Cell::new(Tag::Variable, if length == 0 { scan } else { target.len() } - base);
        let fresh = Cell(fresh.0 | cell.0 & Cell::TAG_MASK);
        let copy = if SHARE || cell.is_variable() { copied.get_or_insert_default().of(cell, fresh) } else { fresh };
        if copy == fresh {
            append(target, &source[at..at + length]);
        }
        if target.len() > limit {
            return false;
        }
        target[scan] = copy;
        scan += 1;
    }
    true
}

/// What has been copied, and to where. Most terms have so few variables that a list is quicker than a table.
#[derive(Default)]
struct Copies {
    few: SmallVec<[(Cell, Cell); 8]>,
    rest: FxHashMap<Cell, Cell>,
}

impl Copies {
    /// The copy of `original`, which is `fresh` if it has none yet.
    #[inline]
    fn of(&mut self, original: Cell, fresh: Cell) -> Cell {
        match self.few.iter().find(|pair| pair.0 == original) {
            Some(pair) => pair.1,
            None if self.few.len() == self.few.inline_size() => *self.rest.entry(original).or_insert(fresh),
            None => {
                self.few.push((original, fresh));
                fresh
            }
        }
    }
}
