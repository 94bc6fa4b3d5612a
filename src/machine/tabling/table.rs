//! The answers to one tabled goal, and the calls that wait for more of them.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::machine::spread;
use crate::term::{Cell, Term, Terms, copy_into};

/// About what a small `Term` takes, with its place in a table.
const TERM_BYTES: usize = 256;

#[derive(Default)]
pub struct Table {
    /// The answers, end to end. Answer `i` ends at `ends[i]`.
    cells: Vec<Cell>,
    ends: Vec<u32>,
    /// Where each answer starts, beside part of its hash, which saves most looks at the answer itself.
    known: HashTable<(u32, u32)>,
    /// With modes: the present answer for each key, and the answers that better ones have replaced.
    best: FxHashMap<Term, usize>,
    replaced: fixedbitset::FixedBitSet,
    /// What `best` and the consumers take.
    other_bytes: usize,
    pub consumers: Vec<Consumer>,
    /// The consumers before this one have had every answer.
    pub first_hungry: usize,
    /// Its place on the stack of incomplete tables.
    pub position: Option<usize>,
    pub is_scheduled: bool,
}

/// A suspended call.
pub struct Consumer {
    /// `Template-Frames`.
    pub suspended: Term,
    pub next_answer: usize,
}

impl Table {
    pub fn bytes(&self) -> usize {
        8 * self.cells.len() + 24 * self.ends.len() + self.other_bytes
    }

    /// Whether one more answer, however large, might not be counted in 32 bits.
    pub fn is_full(&self) -> bool {
        self.cells.len() > i32::MAX as usize
    }

    #[inline]
    pub fn answer(&self, number: usize) -> &[Cell] {
        &self.cells[number.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[number] as usize]
    }

    /// The first answer from `number` on that has not been replaced.
    #[inline]
    pub fn answer_from(&self, number: usize) -> Option<usize> {
        (number..self.ends.len()).find(|&number| !self.replaced.contains(number))
    }

    /// Returns whether the answer is new.
    pub fn add(&mut self, heap: &[Cell], answer: Cell) -> bool {
        let start = self.cells.len();
        copy_into(heap, answer, &mut self.cells);
        let new = &self.cells[start..];
        let hash = FxBuildHasher.hash_one(new) as u32;
        // No answer's cells are the start of another's.
        let is_same =
            |&(at, own): &(u32, u32)| own == hash && self.cells[at as usize..].iter().zip(new).all(|(a, b)| a == b);
        if self.known.find(spread(hash), is_same).is_some() {
            self.cells.truncate(start);
            return false;
        }
        self.known.insert_unique(spread(hash), (start as u32, hash), |entry| spread(entry.1));
        self.ends.push(self.cells.len() as u32);
        true
    }

    /// Adds an answer in place of any with the same key.
    pub fn replace(&mut self, heap: &[Cell], key: Cell, answer: Cell) {
        match self.best.insert(Term::new(heap, key), self.ends.len()) {
            Some(old) => self.replaced.grow_and_insert(old),
            None => self.other_bytes += TERM_BYTES,
        }
        copy_into(heap, answer, &mut self.cells);
        self.ends.push(self.cells.len() as u32);
    }

    pub fn suspend(&mut self, suspended: Term) {
        self.other_bytes += TERM_BYTES + 8 * suspended.cells().len();
        self.consumers.push(Consumer { suspended, next_answer: 0 });
    }

    pub fn best(&self, key: &Term) -> Option<&[Cell]> {
        self.best.get(key).map(|&number| self.answer(number))
    }

    /// Drops all that only adding answers needs.
    pub fn complete(&mut self) {
        let (cells, ends, replaced) =
            (std::mem::take(&mut self.cells), std::mem::take(&mut self.ends), std::mem::take(&mut self.replaced));
        *self = Table { cells, ends, replaced, ..Table::default() };
    }

    pub fn each_term(&self, mut visit: impl FnMut(&[Cell])) {
        visit(&self.cells);
        self.consumers.iter().for_each(|consumer| visit(consumer.suspended.cells()));
    }
}
