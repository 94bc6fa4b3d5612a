//! One predicate's clauses, stored end to end as terms.
//!
//! Each clause records the generations in which it was added and erased, which gives every call the logical update
//! view. An erased clause keeps its number and its links until the table is compacted, so a choicepoint may hold one.

use std::ops::Range;

use super::index::{Chain, Index};
use crate::compile::EntryId;
use crate::error::Error;
use crate::term::{Atom, Cell, Tag, Terms, copy_into};
pub use crate::world::SourceId;

#[derive(Clone, Default)]
pub struct Clauses {
    cells: Vec<Cell>,
    /// In order of birth, as their cells are.
    pub(super) clauses: Vec<Clause>,
    /// All clauses, in the order in which they are tried.
    pub(super) order: Chain,
    pub(super) successors: Vec<ClauseId>,
    /// The indexes that calls have asked for.
    pub(super) indexes: Vec<Index>,
    erased: usize,
    /// When the stack was last searched for a call that stands in the way of a compaction.
    pub(super) looked_at: Generation,
    arity: usize,
    has_code: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClauseId(pub u32);

impl ClauseId {
    pub(super) const NONE: ClauseId = ClauseId(u32::MAX);
}

/// A point in the history of a database. No two clauses are born in the same one, so it also names a clause for good.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Generation(pub u64);

/// Where a clause was read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub source: SourceId,
    /// The byte at which the clause starts.
    pub offset: u32,
}

#[derive(Clone, Debug)]
pub struct Clause {
    start: u32,
    /// Where the head's arguments start within the clause.
    arguments: u8,
    pub born: Generation,
    died: Generation,
    /// The module that the body runs in.
    pub module: Atom,
    pub origin: Origin,
    /// The code of a rule that has run by itself. Until there is any, the number of its runs.
    entry: EntryId,
    pub is_rule: bool,
    /// Whether it is a fact with only atoms and small integers for arguments.
    pub is_flat: bool,
    at_front: bool,
}

const _: () = assert!(size_of::<Clause>() == 40);

/// How many times a rule may run without code. Entries with numbers this low are routines', and never a clause's.
const UNCOMPILED_RUNS: u32 = 8;
const NO_CODE: EntryId = EntryId(0);

/// The most cells that the clauses of one predicate may have in all.
const MAX_CELLS: usize = i32::MAX as usize;

/// What there is to say about a new clause besides its term.
pub(super) struct Birth {
    pub generation: Generation,
    pub module: Atom,
    pub origin: Origin,
    pub at_front: bool,
}

impl Clause {
    #[inline]
    pub fn is_visible(&self, generation: Generation) -> bool {
        self.born <= generation && generation < self.died
    }

    #[inline]
    pub fn is_erased(&self) -> bool {
        self.died.0 != u64::MAX
    }

    #[inline]
    pub(in crate::machine) fn entry(&self) -> Option<EntryId> {
        (self.entry.0 > UNCOMPILED_RUNS).then_some(self.entry)
    }

    /// Orders clauses as they are tried, across predicates too.
    #[inline]
    pub fn rank(&self) -> i64 {
        if self.at_front { -(self.born.0 as i64) } else { self.born.0 as i64 }
    }
}

impl Clauses {
    /// The number of clauses that are not erased.
    pub fn count(&self) -> usize {
        self.clauses.len() - self.erased
    }

    pub(super) fn erased(&self) -> usize {
        self.erased
    }

    /// The number of cells stored.
    pub fn size(&self) -> usize {
        self.cells.len()
    }

    pub fn all_cells(&self) -> &[Cell] {
        &self.cells
    }

    /// This allows for one index.
    pub(super) fn bytes(&self) -> usize {
        8 * self.cells.len() + (size_of::<Clause>() + 24) * self.clauses.len()
    }

    /// A clause as a self-contained term, whose first cell is its head if it is a fact, and `Head :- Body` if not.
    #[inline]
    pub fn cells(&self, id: ClauseId) -> &[Cell] {
        &self.cells[self.span(id.0 as usize)]
    }

    #[inline]
    fn span(&self, number: usize) -> Range<usize> {
        let end = self.clauses.get(number + 1).map_or(self.cells.len(), |next| next.start as usize);
        self.clauses[number].start as usize..end
    }

    /// The arguments of a clause's head, which point into its [`cells`](Self::cells).
    #[inline]
    pub fn head(&self, id: ClauseId) -> &[Cell] {
        &self.cells[self[id].start as usize + usize::from(self[id].arguments)..][..self.arity]
    }

    /// Every clause, erased or not, oldest first.
    pub fn stored(&self) -> impl DoubleEndedIterator<Item = ClauseId> + use<> {
        (0..self.clauses.len() as u32).map(ClauseId)
    }

    /// The clause that was added last.
    pub fn newest(&self) -> Option<ClauseId> {
        self.clauses.len().checked_sub(1).map(|last| ClauseId(last as u32))
    }

    /// The clause with this [`rank`](Clause::rank), unless it is erased.
    pub fn ranked(&self, rank: i64) -> Option<ClauseId> {
        let found = self.clauses.binary_search_by_key(&rank.unsigned_abs(), |clause| clause.born.0);
        found.ok().map(|at| ClauseId(at as u32)).filter(|&id| !self[id].is_erased())
    }

    pub fn first(&self) -> ClauseId {
        self.order.first
    }

    /// The clauses in order, some erased ones included.
    pub fn all(&self) -> impl Iterator<Item = ClauseId> {
        self.from(self.order.first)
    }

    /// A clause and those after it.
    #[inline]
    pub fn from(&self, first: ClauseId) -> impl Iterator<Item = ClauseId> {
        let present = |id: ClauseId| (id != ClauseId::NONE).then_some(id);
        std::iter::successors(present(first), move |id| present(self.successors[id.0 as usize]))
    }

    pub fn alive(&self) -> impl Iterator<Item = ClauseId> {
        self.all().filter(|&id| !self[id].is_erased())
    }

    /// Adds `term`, which is a rule only if `is_rule`.
    #[inline]
    pub(super) fn add(&mut self, heap: &[Cell], term: Cell, is_rule: bool, birth: Birth) -> Result<(), Error> {
        let start = self.cells.len();
        let is_cyclic = !copy_into(heap, term, &mut self.cells) && !crate::term::is_acyclic(heap, term);
        if is_cyclic || self.cells.len() > MAX_CELLS {
            self.cells.truncate(start);
            return Err(if is_cyclic { Error::wrong_type("acyclic_term", term) } else { Error::resource("memory") });
        }
        let cells = &self.cells[start..];
        let head = if is_rule { cells[2] } else { cells[0] };
        let (arguments, id) = (cells.arguments(head), ClauseId(self.clauses.len() as u32));
        self.arity = arguments.len();
        self.clauses.push(Clause {
            start: start as u32,
            // A copy has the head's arguments within its first few cells.
            arguments: if head.is_compound() { head.index() as u8 + u8::from(head.is(Tag::Compound)) } else { 0 },
            born: birth.generation,
            died: Generation(u64::MAX),
            module: birth.module,
            origin: birth.origin,
            entry: NO_CODE,
            is_rule,
            is_flat: !is_rule && arguments.iter().all(|argument| argument.is_immediate()),
            at_front: birth.at_front,
        });
        self.link(birth.at_front);
        self.add_to_indexes(id, birth.at_front);
        Ok(())
    }

    /// Puts the oldest clause that is not in the order yet at one of its ends.
    #[inline]
    fn link(&mut self, at_front: bool) {
        let id = ClauseId(self.successors.len() as u32);
        self.successors.push(ClauseId::NONE);
        self.order.insert(&mut self.successors, id, at_front);
    }

    /// Returns whether the clause was still there.
    pub(super) fn erase(&mut self, id: ClauseId, generation: Generation) -> bool {
        let alive = !self[id].is_erased();
        if alive {
            self.clauses[id.0 as usize].died = generation;
            self.erased += 1;
        }
        alive
    }

    /// How many clauses were born by a generation.
    pub(super) fn born_by(&self, generation: Generation) -> usize {
        self.clauses.partition_point(|clause| clause.born <= generation)
    }

    /// Drops the erased clauses and renumbers the rest, but for the oldest few, which are `spared` for the calls that are
    /// among them. Returns the code of the dropped ones.
    pub(super) fn compact(&mut self, spared: usize) -> Vec<EntryId> {
        (self.order, self.erased) = Default::default();
        self.successors.clear();
        let selectors: Vec<_> = self.indexes.drain(..).map(|index| index.selector).filter(|_| spared > 0).collect();
        let (mut dropped, mut end) = (Vec::new(), 0);
        for number in 0..self.clauses.len() {
            let (span, clause) = (self.span(number), Clause { start: end as u32, ..self.clauses[number].clone() });
            if clause.is_erased() && number >= spared {
                dropped.extend(clause.entry());
                continue;
            }
            self.erased += usize::from(clause.is_erased());
            self.cells.copy_within(span.clone(), end);
            end += span.len();
            self.link(clause.at_front);
            self.clauses[self.successors.len() - 1] = clause;
        }
        self.cells.truncate(end);
        self.clauses.truncate(self.successors.len());
        // A table that is emptied and filled again and again keeps its room.
        self.cells.shrink_to(2 * end + 1024);
        self.clauses.shrink_to(2 * self.clauses.len() + 256);
        self.successors.shrink_to(self.clauses.capacity());
        // Those calls know the indexes by their numbers.
        selectors.into_iter().for_each(|selector| _ = self.build_index(selector));
        dropped
    }

    /// Counts a run of a rule that has no code, unless it has had enough of those to deserve some.
    #[inline]
    pub(in crate::machine) fn runs_uncompiled(&mut self, id: ClauseId) -> bool {
        let runs = &mut self.clauses[id.0 as usize].entry.0;
        (*runs < UNCOMPILED_RUNS).then(|| *runs += 1).is_some()
    }

    pub(in crate::machine) fn set_entry(&mut self, id: ClauseId, entry: EntryId) {
        (self.clauses[id.0 as usize].entry, self.has_code) = (entry, true);
    }

    pub(in crate::machine) fn take_entries(&mut self) -> impl Iterator<Item = EntryId> {
        // A table of facts has none, and need not be read.
        let clauses = if std::mem::take(&mut self.has_code) { &mut self.clauses[..] } else { &mut [] };
        clauses
            .iter_mut()
            .map(|clause| std::mem::replace(&mut clause.entry, NO_CODE))
            .filter(|entry| entry.0 > UNCOMPILED_RUNS)
    }
}

impl std::ops::Index<ClauseId> for Clauses {
    type Output = Clause;

    #[inline]
    fn index(&self, id: ClauseId) -> &Clause {
        &self.clauses[id.0 as usize]
    }
}
