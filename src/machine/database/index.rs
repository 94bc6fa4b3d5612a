//! Finding the clauses that a call may match, by a hash index on any argument, built when a call first needs it.

use std::hash::BuildHasher;

use hashbrown::hash_table::{Entry, HashTable};
use rustc_hash::FxBuildHasher;

use super::{Clause, ClauseId, Clauses, Generation};
use crate::machine::spread;
use crate::term::{Cell, Tag, Terms};

/// This many clauses are quicker to scan than to look up.
const FEW: u32 = 8;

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
#[derive(Clone, Default)]
pub(super) struct ArgumentIndex {
    /// A hash beside its only clause, or beside [`SEVERAL`] plus a position in `chains`.
    keyed: HashTable<(u32, u32)>,
    chains: Vec<Chain>,
    /// The clauses with a variable here, which match any key.
    open: Chain,
    successors: Vec<ClauseId>,
}

const SEVERAL: u32 = 1 << 31;

impl ArgumentIndex {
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
    /// The indexed argument, counted from 1; 0 if the chain is that of all clauses.
    argument: usize,
}

impl Cursor {
    #[inline]
    pub fn words(self) -> [usize; 3] {
        [self.keyed.0 as usize, self.open.0 as usize, self.argument]
    }

    #[inline]
    pub fn from_words([keyed, open, argument]: [usize; 3]) -> Cursor {
        Cursor { keyed: ClauseId(keyed as u32), open: ClauseId(open as u32), argument }
    }
}

impl Clauses {
    /// Starts a call, on the index that leaves the fewest clauses for its resolved `arguments`.
    #[inline]
    pub fn start(&mut self, heap: &[Cell], arguments: &[Cell]) -> Cursor {
        let all = self.order.trim(&self.successors, &self.clauses);
        let (mut best, mut fewest) = (Cursor { keyed: all.first, open: ClauseId::NONE, argument: 0 }, all.length);
        for (position, &argument) in arguments.iter().enumerate() {
            if fewest <= FEW {
                break;
            }
            let Some(hash) = hash(heap, argument) else { continue };
            if self.indexes.get(position).is_none_or(Option::is_none) {
                self.build_index(position);
            }
            let Some(index) = &mut self.indexes[position] else { continue };
            let (keyed, open) = (index.chain(hash, &self.clauses), index.open.trim(&index.successors, &self.clauses));
            if keyed.length + open.length < fewest {
                fewest = keyed.length + open.length;
                best = Cursor { keyed: keyed.first, open: open.first, argument: position + 1 };
            }
        }
        best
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
        let index = cursor.argument.checked_sub(1).and_then(|position| self.indexes[position].as_ref());
        let successors = index.map_or(&self.successors, |index| &index.successors);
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

    #[cold]
    fn build_index(&mut self, position: usize) {
        let (keyed, successors) = (HashTable::with_capacity(self.count()), vec![ClauseId::NONE; self.clauses.len()]);
        let mut index = ArgumentIndex { keyed, successors, ..ArgumentIndex::default() };
        for id in self.alive() {
            index.insert(id, hash(self.cells(id), self.head(id)[position]), false);
        }
        index.keyed.shrink_to_fit(|entry| spread(entry.0));
        self.indexes.resize(self.indexes.len().max(position + 1), None);
        self.indexes[position] = Some(index);
    }

    pub(super) fn add_to_indexes(&mut self, id: ClauseId, at_front: bool) {
        for position in 0..self.indexes.len() {
            let hash = hash(self.cells(id), self.head(id)[position]);
            if let Some(index) = &mut self.indexes[position] {
                index.successors.push(ClauseId::NONE);
                index.insert(id, hash, at_front);
            }
        }
    }
}

/// Resolved terms that unify have the same hash, unless one is a variable. Neighbouring integers and atoms, which tend
/// to be used together, mostly have neighbouring hashes, and so share a line of the processor's cache.
#[inline]
fn hash(cells: &[Cell], term: Cell) -> Option<u32> {
    const NEIGHBOURS: u64 = 7 << Cell::TAG_BITS;
    if term.is(Tag::Boxed) {
        return Some(FxBuildHasher.hash_one(cells.boxed(term)) as u32);
    }
    let key = cells.key(term)?.0;
    let product = u128::from(key & !NEIGHBOURS) * 0x9e37_79b9_7f4a_7c15;
    let mixed = (product >> 64) as u64 ^ product as u64;
    Some(((mixed >> 32) as u32).wrapping_add((key & NEIGHBOURS) as u32 >> Cell::TAG_BITS))
}
