//! Capturing what is left to do as a term, and doing it later, any number of times.
//!
//! A frame is its entry and its live slots, so this works the same for code in either tier.

use super::Machine;
use super::registers::frame;
use super::routines::Routine;
use crate::compile::EntryId;
use crate::error::Error;
use crate::term::{Atom, Cell, Terms};

impl Machine {
    /// The frames from the innermost that returns to `delimiter` up to the running one, as a list of
    /// `'$node'(Entry, Slot...)`. `None` if this query has no such frame, or if one of them would take the goal's
    /// being put off for its failure.
    pub(super) fn capture(&mut self, delimiter: Routine) -> Option<Cell> {
        let (mut record, mut entry, mut frames) = (self.registers.frame, self.succeed(), Cell::NIL);
        while record > self.base && !self.entries.frame(entry).is_some_and(|frame| frame.is_in_condition) {
            let slots = self.entries.live_slots(entry).unwrap_or_default().iter();
            let values = slots.map(|slot| Cell(self.word(record, frame::slot(slot.0)) as u64));
            let mut fields: Vec<Cell> = std::iter::once(Cell::count(entry.0 as usize)).chain(values).collect();
            if entry == Routine::CatchExit.entry() {
                fields.extend(self.catcher_of(record)?);
            }
            let saved = self.heap.compound(Atom::NODE, &fields);
            frames = self.heap.partial_list([saved], frames);
            if entry == delimiter.entry() {
                return Some(frames);
            }
            entry = EntryId(self.word(record, frame::CONTINUATION) as u32);
            record = self.word(record, frame::PARENT);
        }
        None
    }

    /// Pushes captured frames, whose code must still exist, to be returned to. The choicepoints that
    /// their cuts were meant for are gone, so those cuts remove only what is newer than this.
    pub(super) fn reinstate(&mut self, mut frames: Cell) -> Result<(), Error> {
        while let Some([saved, rest]) = self.heap.matching(frames, Atom::DOT) {
            let first = self.heap.resolve(saved).index() + 1;
            let entry = EntryId(self.heap[first].index() as u32);
            let (_, end) = self.reserve(frame::size(self.entries.frame_size(entry)))?;
            let (level, stack) = (self.level(), &mut self.stack);
            let mut put = |offset: i32, word: u64| stack[super::stack::index(end, offset)] = word;
            put(frame::PARENT, self.registers.frame as u64);
            put(frame::CONTINUATION, self.registers.continuation as u64);
            for (slot, value) in self.entries.live_slots(entry).unwrap_or_default().iter().zip(&self.heap[first + 1..])
            {
                put(frame::slot(slot.0), value.0);
            }
            self.entries
                .frame(entry)
                .into_iter()
                .flat_map(|frame| &frame.levels)
                .for_each(|slot| put(frame::slot(slot.0), level.0));
            (self.registers.frame, self.registers.continuation, frames) = (end, entry.0 as usize, rest);
            if entry == Routine::CatchExit.entry() {
                self.mark_catch([self.heap[first + 1], self.heap[first + 2]])?;
            }
        }
        Ok(())
    }
}
