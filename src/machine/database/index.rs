//! Finding the clauses that a call may match, by hash indexes that are built when a call first needs them.

use hashbrown::hash_table::{Entry, HashTable};

use super::selector::Selector;
use super::{Clause, ClauseId, Clauses, Generation};
use crate::machine::spread;
use crate::term::{Cell, Tag, Terms};

/// This many clauses are quicker to scan than to look up.
const FEW: u32 = 8;

/// If no one argument leaves as few as this, a call looks inside its arguments, and at several together.
const MANY: u32 = 16;

/// A predicate has no more indexes of that kind than this, since each costs memory and slows every `assertz/1`.
const DEEP_INDEXES: usize = 6;

/// Clauses linked in the order in which they are tried.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chain {
    pub first: ClauseId,
    last: ClauseId,
    length: u32,
}

impl Default for Chain {
    fn default() -> Chain {
        Chain { first: ClauseId::NONE, last: ClauseId::NONE, length: 0 }
    }
}

impl Chain {
    #[inline]
    fn of(only: ClauseId) -> Chain {
        Chain { first: only, last: only, length: 1 }
    }

    #[inline]
    pub fn insert(&mut self, successors: &mut [ClauseId], id: ClauseId, at_front: bool) {
        if self.first == ClauseId::NONE {
            (self.first, self.last) = (id, id);
        } else if at_front {
            successors[id.0 as usize] = std::mem::replace(&mut self.first, id);
        } else {
            successors[std::mem::replace(&mut self.last, id).0 as usize] = id;
        }
        self.length += 1;
    }

    /// Drops erased clauses from the front, which no new call can see. This keeps queues and stacks linear.
    #[inline]
    fn trim(&mut self, successors: &[ClauseId], clauses: &[Clause]) -> Chain {
        while clauses.get(self.first.0 as usize).is_some_and(|clause| clause.is_erased()) {
            self.first = successors[self.first.0 as usize];
            self.length -= 1;
        }
        *self
    }
}

/// Keys with the same hash share a chain, which is harmless, since each clause of a chain is looked at before it is used.
#[derive(Clone)]
pub(super) struct Index {
    pub selector: Selector,
    /// A hash beside its only clause, or beside [`SEVERAL`] plus a position in `chains`.
    keyed: HashTable<(u32, u32)>,
    chains: Vec<Chain>,
    /// The clauses with a variable here, which match any key.
    open: Chain,
    successors: Vec<ClauseId>,
}

const SEVERAL: u32 = 1 << 31;

impl Index {
    #[inline]
    fn insert(&mut self, id: ClauseId, hash: Option<u32>, at_front: bool) {
        let Some(hash) = hash else { return self.open.insert(&mut self.successors, id, at_front) };
        let found = match self.keyed.entry(spread(hash), |entry| entry.0 == hash, |entry| spread(entry.0)) {
            Entry::Vacant(place) => {
                place.insert((hash, id.0));
                return;
            }
            Entry::Occupied(place) => &mut place.into_mut().1,
        };
        if *found < SEVERAL {
            self.chains.push(Chain::of(ClauseId(*found)));
            *found = SEVERAL + self.chains.len() as u32 - 1;
        }
        self.chains[(*found - SEVERAL) as usize].insert(&mut self.successors, id, at_front);
    }

    #[inline]
    fn chain(&mut self, hash: u32, clauses: &[Clause]) -> Chain {
        match self.keyed.find(spread(hash), |entry| entry.0 == hash) {
            Some(&(_, found @ SEVERAL..)) => self.chains[(found - SEVERAL) as usize].trim(&self.successors, clauses),
            Some(&(_, only)) => Chain::of(ClauseId(only)),
            None => Chain::default(),
        }
    }
}

/// A place among the clauses: the next of two chains, which are merged as they are read.
#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    keyed: ClauseId,
    open: ClauseId,
    /// The index, counted from 1; 0 if the chain is that of all clauses.
    index: usize,
}

impl Cursor {
    #[inline]
    pub fn words(self) -> [usize; 3] {
        [self.keyed.0 as usize, self.open.0 as usize, self.index]
    }

    #[inline]
    pub fn from_words([keyed, open, index]: [usize; 3]) -> Cursor {
        Cursor { keyed: ClauseId(keyed as u32), open: ClauseId(open as u32), index }
    }
}

impl Clauses {
    /// Starts a call, on the index that leaves the fewest clauses for its resolved `arguments`.
    #[inline]
    pub fn start(&mut self, heap: &[Cell], arguments: &[Cell]) -> Cursor {
        let all = self.order.trim(&self.successors, &self.clauses);
        let mut best = (all.length, Cursor { keyed: all.first, open: ClauseId::NONE, index: 0 });
        for position in (0..arguments.len()).filter(|&position| !arguments[position].is_variable()) {
            if best.0 <= FEW {
                break;
            }
            self.narrow(&mut best, Selector::Argument(position), heap, arguments);
        }
        if best.0 > MANY
            && let Some(parts) = Selector::of_call(heap, arguments)
        {
            self.narrow(&mut best, parts, heap, arguments);
        }
        best.1
    }

    /// Takes the clauses that an index leaves, if they are fewer than the `best` so far.
    #[inline(always)]
    fn narrow(&mut self, best: &mut (u32, Cursor), selector: Selector, heap: &[Cell], arguments: &[Cell]) {
        let known = self.indexes.iter().position(|index| index.selector == selector);
        let Some((number, hash)) = known.or_else(|| self.build_index(selector)).zip(selector.hash(heap, arguments))
        else {
            return;
        };
        let index = &mut self.indexes[number];
        let (keyed, open) = (index.chain(hash, &self.clauses), index.open.trim(&index.successors, &self.clauses));
        if keyed.length + open.length < best.0 {
            *best = (keyed.length + open.length, Cursor { keyed: keyed.first, open: open.first, index: number + 1 });
        }
    }

    /// The next clause that is visible and whose head does not plainly differ from the resolved `arguments`.
    #[inline]
    pub fn advance(
        &self,
        cursor: &mut Cursor,
        generation: Generation,
        heap: &[Cell],
        arguments: &[Cell],
    ) -> Option<ClauseId> {
        let successors =
            cursor.index.checked_sub(1).map_or(&self.successors, |number| &self.indexes[number].successors);
        loop {
            let open_is_first = cursor.open != ClauseId::NONE
                && (cursor.keyed == ClauseId::NONE || self[cursor.open].rank() < self[cursor.keyed].rank());
            let next = if open_is_first { &mut cursor.open } else { &mut cursor.keyed };
            let id = std::mem::replace(next, *successors.get(next.0 as usize)?);
            if self[id].is_visible(generation) && self.may_match(id, heap, arguments) {
                return Some(id);
            }
        }
    }

    /// The same place without any clause born after `generation`, which a compaction may renumber. The clauses that
    /// follow such a one are newer still.
    #[inline]
    pub fn before(&self, cursor: Cursor, generation: Generation) -> Cursor {
        let is_older = |id: ClauseId| self.clauses.get(id.0 as usize).is_some_and(|clause| clause.born <= generation);
        let [keyed, open] = [cursor.keyed, cursor.open].map(|id| if is_older(id) { id } else { ClauseId::NONE });
        Cursor { keyed, open, ..cursor }
    }

    #[inline]
    pub fn may_match(&self, id: ClauseId, heap: &[Cell], arguments: &[Cell]) -> bool {
        self.head(id).iter().zip(arguments).all(|(&own, &given)| {
            if given.is_variable() || own.is_variable() {
                true
            } else if own.is_immediate() {
                own == given
            } else if own.is(Tag::Boxed) {
                given.is(Tag::Boxed) && self.cells(id).boxed(own) == heap.boxed(given)
            } else {
                self.cells(id).key(own) == heap.key(given)
            }
        })
    }

    /// Returns its number, unless there are too many of its kind.
    #[cold]
    pub(super) fn build_index(&mut self, selector: Selector) -> Option<usize> {
        let is_deep = |selector: &Selector| matches!(selector, Selector::Parts(_));
        if is_deep(&selector) && self.indexes.iter().filter(|index| is_deep(&index.selector)).count() == DEEP_INDEXES {
            return None;
        }
        let (keyed, successors) = (HashTable::with_capacity(self.count()), vec![ClauseId::NONE; self.clauses.len()]);
        let mut index = Index { selector, keyed, chains: Vec::new(), open: Chain::default(), successors };
        // A call that is under way may still see the erased ones.
        for id in self.all() {
            index.insert(id, selector.hash(self.cells(id), self.head(id)), false);
        }
        index.keyed.shrink_to_fit(|entry| spread(entry.0));
        self.indexes.push(index);
        Some(self.indexes.len() - 1)
    }

    pub(super) fn add_to_indexes(&mut self, id: ClauseId, at_front: bool) {
        for number in 0..self.indexes.len() {
            let hash = self.indexes[number].selector.hash(self.cells(id), self.head(id));
            self.indexes[number].successors.push(ClauseId::NONE);
            self.indexes[number].insert(id, hash, at_front);
        }
    }
}
