//! Frames and choicepoints as routines see them. The layout is in `registers`.

use fixedbitset::FixedBitSet;

use super::Machine;
use super::registers::{choice, frame};
use super::routines::Routine;
use crate::compile::EntryId;
use crate::error::Error;
use crate::term::Cell;

impl Machine {
    /// Lays the frame and the choicepoint that all others rest on.
    pub(super) fn start_stack(&mut self) {
        self.resize_stack(1 << 13);
        // Large allocations start at one offset in a page, and a load waits for any earlier store to the same offset.
        // This keeps the busy bottom of the trail clear of the registers and of the bottom of the heap.
        self.registers.trail_top = 1 << 11;
        self.trail.resize(self.registers.trail_top / 8, 0);
        self.registers.frame = frame::size(0);
        self.registers.choice = frame::size(0) + choice::size(0);
        *self.word_mut(self.registers.choice, choice::HEAP) = 8 * self.heap.len() as u64;
        self.cut_to(self.registers.choice);
    }

    #[inline]
    pub(super) fn word(&self, record: usize, offset: i32) -> usize {
        self.stack[index(record, offset)] as usize
    }

    #[inline]
    pub(super) fn word_mut(&mut self, record: usize, offset: i32) -> &mut u64 {
        &mut self.stack[index(record, offset)]
    }

    #[inline]
    pub(super) fn stack_top(&self) -> usize {
        self.registers.frame.max(self.registers.choice)
    }

    /// The words of a new record on top of the stack, and its end.
    #[inline]
    pub(super) fn reserve(&mut self, bytes: usize) -> Result<(&mut [u64], usize), Error> {
        let top = self.stack_top();
        if top + bytes > 8 * self.stack.len() {
            self.grow_stack(bytes)?;
        }
        Ok((&mut self.stack[top / 8..(top + bytes) / 8], top + bytes))
    }

    /// Pushes a frame of one slot, and makes what runs next return to `routine`.
    #[inline]
    pub(super) fn push_frame(&mut self, routine: Routine, slot: Cell) -> Result<(), Error> {
        let words = [slot.0, self.registers.continuation as u64, self.registers.frame as u64];
        let (record, end) = self.reserve(frame::size(1))?;
        record.copy_from_slice(&words);
        self.registers.frame = end;
        self.registers.continuation = routine as usize;
        Ok(())
    }

    /// Pops what [`Self::push_frame`] pushed, and returns the slot.
    #[inline]
    pub(super) fn pop_frame(&mut self) -> Cell {
        let old = self.registers.frame;
        self.registers.continuation = self.word(old, frame::CONTINUATION);
        self.registers.frame = self.word(old, frame::PARENT);
        Cell(self.word(old, frame::slot(0)) as u64)
    }

    /// Pushes a choicepoint that holds the first `saved` registers.
    #[inline]
    pub(super) fn push_choice(&mut self, routine: Routine, saved: usize) -> Result<(), Error> {
        let (registers, heap_top) = (&self.registers, 8 * self.heap.len());
        let alternative = choice::alternative(routine.entry(), saved as u16) as usize;
        let words =
            [registers.trail_top, heap_top, registers.continuation, registers.frame, registers.choice, alternative];
        let (record, end) = self.reserve(choice::size(saved as u16))?;
        record[saved..].copy_from_slice(&words.map(|word| word as u64));
        let top = index(end, choice::TRAIL);
        for (word, register) in self.stack[..top].iter_mut().rev().zip(&self.registers.x[..saved]) {
            *word = register.0;
        }
        self.registers.choice = end;
        self.registers.boundary = heap_top;
        Ok(())
    }

    /// Goes back to the state of the newest choicepoint, and returns how many registers that restored.
    #[inline]
    pub(super) fn resume_choice(&mut self) -> usize {
        let (record, saved) = (self.registers.choice, self.saved_registers(self.registers.choice));
        self.undo_to(self.word(record, choice::TRAIL));
        let top = self.word(record, choice::HEAP);
        if top < self.registers.frozen {
            self.thaw_to(top);
        }
        self.heap.truncate(top / 8);
        self.registers.frame = self.word(record, choice::FRAME);
        self.registers.continuation = self.word(record, choice::CONTINUATION);
        let words = self.stack[..index(record, choice::TRAIL)].iter().rev();
        for (register, &word) in self.registers.x[..saved].iter_mut().zip(words) {
            *register = Cell(word);
        }
        saved
    }

    #[inline]
    pub(super) fn pop_choice(&mut self) {
        self.cut_to(self.word(self.registers.choice, choice::PREVIOUS));
    }

    #[inline]
    pub(super) fn cut_to(&mut self, record: usize) {
        self.registers.choice = record;
        self.registers.boundary = self.word(record, choice::HEAP).max(self.registers.frozen);
    }

    /// The newest choicepoint, as the `Cut` instruction takes it.
    #[inline]
    pub fn level(&self) -> Cell {
        Cell::count(self.registers.choice / 8)
    }

    #[inline]
    pub(super) fn alternative_of(&self, record: usize) -> EntryId {
        EntryId((self.word(record, choice::ALTERNATIVE) >> choice::SAVED_BITS) as u32)
    }

    #[inline]
    pub(super) fn saved_registers(&self, record: usize) -> usize {
        usize::from(self.word(record, choice::ALTERNATIVE) as u16)
    }

    /// The entry that a routine returns in order to succeed.
    #[inline]
    pub fn succeed(&self) -> EntryId {
        EntryId(self.registers.continuation as u32)
    }

    pub fn succeed_if_unified(&mut self, left: Cell, right: Cell) -> EntryId {
        if self.unify(left, right) { self.succeed() } else { self.fail() }
    }

    /// The entry that a routine returns in order to fail.
    #[inline]
    pub fn fail(&self) -> EntryId {
        self.alternative_of(self.registers.choice)
    }

    /// The choicepoints above `bottom`, newest first.
    pub(super) fn choices(&self, bottom: usize) -> impl Iterator<Item = usize> {
        let all = std::iter::successors(Some(self.registers.choice), |&record| {
            (record > 0).then(|| self.word(record, choice::PREVIOUS))
        });
        all.take_while(move |&record| record > bottom)
    }

    /// Visits each frame above `bottom` beside each entry from which it may be resumed.
    pub(super) fn each_frame(&self, bottom: usize, mut visit: impl FnMut(usize, EntryId)) {
        let mut seen = FixedBitSet::with_capacity((self.stack_top() - bottom) / 8 + 1);
        let suspended = self.choices(bottom).map(|record| {
            let (alternative, continuation) = (self.alternative_of(record), self.word(record, choice::CONTINUATION));
            let in_clause = self.entries.live_slots(alternative).is_some();
            (self.word(record, choice::FRAME), if in_clause { alternative } else { EntryId(continuation as u32) })
        });
        for (mut record, mut entry) in std::iter::once((self.registers.frame, self.succeed())).chain(suspended) {
            while record > bottom {
                visit(record, entry);
                if seen.put((record - bottom) / 8) {
                    break;
                }
                entry = EntryId(self.word(record, frame::CONTINUATION) as u32);
                record = self.word(record, frame::PARENT);
            }
        }
    }
}

/// The index in the stack of a word of a record.
#[inline]
pub(super) fn index(record: usize, offset: i32) -> usize {
    record.wrapping_add_signed(offset as isize) / 8
}
