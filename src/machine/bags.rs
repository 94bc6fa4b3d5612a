//! The answers that `findall/3` collects, kept off the heap so that they survive backtracking.

use super::Machine;
use crate::error::Error;
use crate::term::{Cell, Tag, copy_all};

/// Open bags nest, so they are a stack, and only the innermost is ever added to.
#[derive(Default)]
pub struct Bags {
    /// Each bag is a self-contained list, whose last tail points past its end.
    cells: Vec<Cell>,
    open: Vec<Bag>,
}

struct Bag {
    start: usize,
    /// Where its last tail is, counted from its start.
    last_tail: usize,
    /// The newest choicepoint when it was opened.
    choice: usize,
}

/// The room that is kept between bags.
const KEPT_CELLS: usize = 1 << 18;

impl Bags {
    pub(super) fn bytes(&self) -> usize {
        8 * self.cells.len()
    }

    pub(super) fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    /// Drops the bags that were opened under a choicepoint which an exception has removed.
    pub(super) fn abandon(&mut self, choice: usize) {
        while self.open.last().is_some_and(|bag| bag.choice >= choice) {
            self.pop();
        }
    }

    fn pop(&mut self) {
        self.cells.truncate(self.open.pop().map_or(0, |bag| bag.start));
        if self.open.is_empty() {
            self.cells.shrink_to(KEPT_CELLS);
        }
    }
}

impl Machine {
    pub fn open_bag(&mut self) {
        self.bags.open.push(Bag { start: self.bags.cells.len(), last_tail: 0, choice: self.registers.choice });
    }

    #[inline]
    pub fn add_to_bag(&mut self, answer: Cell) -> Result<(), Error> {
        let Bags { cells, open } = &mut self.bags;
        let (Some(bag), head) = (open.last_mut(), cells.len()) else { return Ok(()) };
        copy_all::<true>(&self.heap, &[answer, Cell::NIL], cells, bag.start);
        cells[head + 1] = Cell::new(Tag::List, cells.len() - bag.start);
        bag.last_tail = head + 1 - bag.start;
        // Closing a bag copies it to the heap.
        self.ensure_memory(self.bags.bytes())
    }

    /// The innermost bag's answers, as a list that ends in `tail`.
    pub fn close_bag(&mut self, tail: Cell) -> Cell {
        let (list, mut result) = (self.heap.len(), tail);
        if let Some(bag) = self.bags.open.last().filter(|bag| bag.last_tail > 0) {
            self.heap.load(&self.bags.cells[bag.start..]);
            self.heap[list + bag.last_tail] = tail;
            result = Cell::new(Tag::List, list);
        }
        self.bags.pop();
        result
    }
}
