//! The garbage collector: mark, then slide.
//!
//! Sliding keeps cells in order of age, which choicepoints and the standard order of variables rely on. Only cells
//! newer than the innermost query are collected, so Rust code that opened a query may keep the cells that it holds.
//! Every change to an older cell is on the trail, which is how those cells come to be roots.
//!
//! The same trick gives generations. Once much is live, the survivors are frozen, so that changes to them are trailed
//! too, and most collections then look only at the cells above them.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::Machine;
use super::marks::Marks;
use super::registers::{TRAIL_ENTRY, choice, frame};
use super::stack::index;
use crate::term::Cell;

impl Machine {
    /// Leaves the first `spared` cells alone, which must be frozen. Only the first `live` registers are in use.
    pub(super) fn collect_garbage(&mut self, live: usize, spared: usize) {
        let bottom = self.word(self.base, choice::HEAP) / 8;
        let floor = bottom.max(spared);
        let mut choices: Vec<usize> = self.choices(self.base).chain([self.base]).collect();
        choices.reverse();
        let stack_roots = self.stack_roots(&choices);
        let first_entry = self.word(self.base, choice::TRAIL) / 8;

        let changed =
            self.trail[first_entry..self.registers.trail_top / 8].iter().step_by(2).map(|&place| Cell(place).index());
        let mut old_cells: Vec<usize> =
            changed.chain(self.globals.take_assigned(bottom)).filter(|&at| at < floor).collect();
        let mut assigned = FxHashSet::default();
        self.filter_trail(&choices, |segment, boundary, [place, old]| {
            // Backtracking restores the value from before a cell's first assignment, and so has no use for the rest.
            (place as usize) < boundary && (place == old || assigned.insert((segment, place)))
        });
        let mut marks = Marks::new(floor, self.heap.len());
        for &[place, old] in self.trail[first_entry..self.registers.trail_top / 8].as_chunks().0 {
            if place != old {
                marks.trace(&self.heap, Cell(old));
            }
        }
        self.globals.each_place(|place| marks.trace(&self.heap, *place));
        old_cells.sort_unstable();
        old_cells.dedup();
        old_cells.iter().for_each(|&at| marks.trace(&self.heap, self.heap[at]));
        self.registers.x[..live].iter().for_each(|&root| marks.trace(&self.heap, root));
        stack_roots.ones().for_each(|at| marks.trace(&self.heap, Cell(self.stack[self.base / 8 + at])));
        self.filter_trail(&choices, |_, _, [place, _]| marks.survives(Cell(place).index()));

        marks.count();
        let forward = |word: &mut u64| *word = marks.forward(Cell(*word)).0;
        old_cells.into_iter().for_each(|at| forward(&mut self.heap[at].0));
        self.registers.x[..live].iter_mut().for_each(|root| forward(&mut root.0));
        stack_roots.ones().for_each(|at| forward(&mut self.stack[self.base / 8 + at]));
        self.trail[first_entry..self.registers.trail_top / 8].iter_mut().for_each(forward);
        choices.into_iter().for_each(|record| forward(self.word_mut(record, choice::HEAP)));
        self.globals.each_place(|place| forward(&mut place.0));
        self.registers.kept = marks.forward(Cell(self.registers.kept as u64)).0 as usize;
        self.freeze_heap(self.registers.kept / 8);
        let length = marks.slide(&mut self.heap);
        self.heap.truncate(length);
        self.cut_to(self.registers.choice);
    }

    /// The words of the stack that hold live terms, counted from the query's base.
    fn stack_roots(&self, choices: &[usize]) -> FixedBitSet {
        let mut roots = FixedBitSet::with_capacity((self.stack_top() - self.base) / 8);
        self.each_frame(self.base, |record, entry| {
            for slot in self.entries.live_slots(entry).unwrap_or_default() {
                roots.insert(index(record - self.base, frame::slot(slot.0)));
            }
        });
        for &record in &choices[1..] {
            let end = index(record - self.base, choice::TRAIL);
            roots.insert_range(end - self.saved_registers(record)..end);
        }
        roots
    }

    /// Drops the trail entries that `keep` refuses. It is given the choicepoint that would undo one, and its heap top.
    fn filter_trail(&mut self, choices: &[usize], mut keep: impl FnMut(usize, usize, [u64; 2]) -> bool) {
        let mut kept = self.word(self.base, choice::TRAIL);
        for (number, &record) in choices.iter().enumerate() {
            let (start, boundary) =
                (self.word(record, choice::TRAIL), self.word(record, choice::HEAP).max(self.registers.kept));
            let end = choices.get(number + 1).map_or(self.registers.trail_top, |&next| self.word(next, choice::TRAIL));
            *self.word_mut(record, choice::TRAIL) = kept as u64;
            for at in (start / 8..end / 8).step_by(2) {
                if keep(record, boundary, [self.trail[at], self.trail[at + 1]]) {
                    self.trail.copy_within(at..at + 2, kept / 8);
                    kept += TRAIL_ENTRY;
                }
            }
        }
        self.registers.trail_top = kept;
    }
}
