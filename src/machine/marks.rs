//! Which cells a collection keeps, and where each of them goes.

use std::ops::Range;

use crate::term::{Cell, Functor, Tag};

/// One bit for each cell from `floor` up.
pub struct Marks {
    floor: usize,
    bits: Vec<u64>,
    /// For each word of `bits`, the new index of the first live cell from there on.
    targets: Vec<usize>,
    /// The cells below this are all live, and so stay where they are.
    settled: usize,
    pending: Vec<Cell>,
}

impl Marks {
    pub fn new(floor: usize, length: usize) -> Marks {
        let bits = vec![0; (length - floor) / 64 + 2];
        Marks { floor, bits, targets: Vec::new(), settled: floor, pending: Vec::new() }
    }

    #[inline]
    pub fn survives(&self, at: usize) -> bool {
        at.checked_sub(self.floor).is_none_or(|bit| self.bits[bit / 64] >> (bit % 64) & 1 == 1)
    }

    /// Marks from 1 to 64 cells, and returns whether any of them was not marked before.
    #[inline(always)]
    fn mark_few(&mut self, at: usize, count: usize) -> bool {
        let (bit, ones) = (at - self.floor, u64::MAX >> (64 - count));
        let (word, low) = (&mut self.bits[bit / 64], ones << (bit % 64));
        let mut fresh = low & !*word;
        *word |= low;
        if bit % 64 + count > 64 {
            let (word, high) = (&mut self.bits[bit / 64 + 1], ones >> (64 - bit % 64));
            fresh |= high & !*word;
            *word |= high;
        }
        fresh != 0
    }

    #[inline(always)]
    fn mark(&mut self, cells: Range<usize>) -> bool {
        let (mut at, is_fresh) = (cells.start, self.mark_few(cells.start, cells.len().min(64)));
        while is_fresh && at + 64 < cells.end {
            at += 64;
            self.mark_few(at, (cells.end - at).min(64));
        }
        is_fresh
    }

    #[inline(always)]
    fn is_young(&self, term: Cell) -> bool {
        term.is_pointer() & (term.index() >= self.floor)
    }

    /// Marks all that `root` reaches. A variable keeps only its own cell, and not the term that it stands in.
    #[inline]
    pub fn trace(&mut self, heap: &[Cell], root: Cell) {
        if self.is_young(root) {
            self.trace_young(heap, root);
        }
    }

    fn trace_young(&mut self, heap: &[Cell], mut term: Cell) {
        loop {
            let at = term.index();
            let mut next = None;
            let mut follow = |this: &mut Marks, part: Cell| {
                if this.is_young(part) {
                    this.pending.extend(next.replace(part));
                }
            };
            // The last argument waits longest, so a list never has more than one tail pending.
            if term.is(Tag::List) {
                if self.mark_few(at, 2) {
                    follow(self, heap[at + 1]);
                    follow(self, heap[at]);
                }
            } else if term.is(Tag::Boxed) {
                self.mark(at..at + 1 + heap[at].raw_words());
            } else {
                let length = match heap.get(at + 1) {
                    _ if term.is(Tag::Compound) => 1 + Functor::from_cell(heap[at]).arity(),
                    Some(&Cell::ATTRIBUTES) => 3,
                    _ => 1,
                };
                if self.mark(at..at + length) {
                    heap[at..at + length].iter().rev().for_each(|&part| follow(self, part));
                }
            }
            let Some(part) = next.or_else(|| self.pending.pop()) else { return };
            term = part;
        }
    }

    /// Ends marking.
    pub fn count(&mut self) {
        let mut target = self.floor;
        self.targets.extend(self.bits.iter().map(|word| {
            let first = target;
            target += word.count_ones() as usize;
            first
        }));
        self.settled += 64 * self.bits.iter().take_while(|&&word| word == u64::MAX).count();
    }

    #[inline]
    pub fn forward(&self, term: Cell) -> Cell {
        if !term.is_pointer() || term.index() < self.settled {
            return term;
        }
        let bit = term.index() - self.floor;
        let below = match self.bits[bit / 64] {
            u64::MAX => bit % 64,
            word => (word & ((1 << (bit % 64)) - 1)).count_ones() as usize,
        };
        Cell(((self.targets[bit / 64] + below) as u64) << Cell::TAG_BITS | term.0 & Cell::TAG_MASK)
    }

    /// Moves the live cells down, and returns the heap's new length.
    pub fn slide(&self, heap: &mut [Cell]) -> usize {
        let (mut to, mut raw) = (self.floor, 0);
        for (number, &word) in self.bits.iter().enumerate() {
            let (from, mut rest) = (self.floor + 64 * number, word);
            if raw >= 64 {
                heap.copy_within(from..from + 64, to);
                (to, raw, rest) = (to + 64, raw - 64, 0);
            }
            while rest != 0 {
                let cell = heap[from + rest.trailing_zeros() as usize];
                (heap[to], raw) = if raw > 0 { (cell, raw - 1) } else { (self.forward(cell), cell.raw_words()) };
                to += 1;
                rest &= rest - 1;
            }
        }
        to
    }
}
