//! How the heap, the stack and the trail grow, and when memory has run out.
//!
//! Compiled code pushes on the heap and the trail without checking. That is sound because it polls at least once in
//! any run of instructions, and because each area always has room for `threshold + margin` bytes, where the margin
//! covers the longest run.

use super::Machine;
use super::poll::NURSERY_BYTES;
use super::registers::TRAIL_ENTRY;
use super::unify::UNIFIED_ARGUMENTS;
use crate::compile::{Code, Instruction, Line};
use crate::error::Error;

/// The most that one binding, or any other instruction, pushes on the heap or the trail.
const PUSH_BYTES: usize = 16;

/// Between two polls there may run a clause up to a choicepoint, its alternative, and the clause that it returns to.
const RUNS: usize = 3;

/// This covers the callees that native code runs without their polls.
const LEAST_MARGIN: usize = 1 << 16;

/// How far built-ins may take the heap past the threshold before it has to grow.
const SLACK_BYTES: usize = 1 << 16;

/// How much room the heap and the trail have.
pub struct Room {
    margin: usize,
    /// The usage below which both areas are known to be large enough; 0 when that must be worked out again.
    assured: usize,
    /// How many registers any code or call has used.
    pub registers: usize,
}

impl Default for Room {
    fn default() -> Room {
        Room { margin: LEAST_MARGIN, assured: 0, registers: 16 }
    }
}

impl Machine {
    /// Gets the registers ready for a tier to take over.
    #[inline]
    pub(crate) fn lend(&mut self) {
        if self.heap_and_trail() >= self.room.assured {
            self.make_room();
        }
        if self.atoms.young() >= self.policy.collect_atoms_at {
            self.request_poll();
        }
        self.registers.heap_top = 8 * self.heap.len();
        self.registers.heap_base = self.heap.cells.as_mut_ptr().expose_provenance();
        self.registers.natives = self.entries.natives.as_ptr().expose_provenance();
    }

    #[cold]
    fn make_room(&mut self) {
        let used = self.heap_and_trail();
        self.room.assured = (used + used / 8).max(self.policy.threshold + SLACK_BYTES);
        let bytes = self.room.assured + self.room.margin;
        self.heap.cells.reserve_exact(bytes / 8 - self.heap.len());
        if bytes > 8 * self.trail.len() {
            self.grow_trail(bytes);
        }
    }

    /// Makes sure of room for more entries on the trail, and for the margin after them.
    #[inline(always)]
    pub(super) fn reserve_trail(&mut self, entries: usize) {
        let needed = self.registers.trail_top + TRAIL_ENTRY * entries + self.room.margin;
        if needed > 8 * self.trail.len() {
            self.grow_trail(needed);
        }
    }

    pub(super) fn resize_stack(&mut self, bytes: usize) {
        let shrinks = bytes / 8 < self.stack.len();
        self.stack.resize(bytes / 8, 0);
        if shrinks {
            self.stack.shrink_to_fit();
        }
        self.registers.stack_base = self.stack.as_mut_ptr().expose_provenance();
        self.registers.stack_end = 8 * self.stack.len();
    }

    /// A new zeroed vector costs address space and no memory, until it is used.
    #[cold]
    fn grow_trail(&mut self, bytes: usize) {
        self.replace_trail(vec![0; (bytes + bytes / 4) / 8 + 2]);
    }

    fn replace_trail(&mut self, mut trail: Vec<u64>) {
        let used = self.registers.trail_top / 8;
        trail[..used].copy_from_slice(&self.trail[..used]);
        self.trail = trail;
        self.registers.trail_base = self.trail.as_mut_ptr().expose_provenance();
    }

    /// Makes room for a record of `bytes` on top of the stack.
    #[cold]
    pub(super) fn grow_stack(&mut self, bytes: usize) -> Result<(), Error> {
        let extra = bytes + (self.stack_top() / 2).clamp(1 << 12, 1 << 20);
        self.ensure_memory(extra)?;
        // The heap's room was worked out when the stack was smaller.
        let unseen = self.heap_and_trail().saturating_sub(self.policy.live);
        if self.memory_used() + unseen > self.settings.memory_limit {
            self.policy.threshold = self.policy.threshold.min(self.heap_and_trail());
            self.request_poll();
        }
        self.stack.try_reserve(extra / 8).map_err(|_| refused())?;
        self.resize_stack(self.stack_top() + extra);
        Ok(())
    }

    pub(super) fn allow_for(&mut self, code: &Code) {
        let pushes =
            |line: &Line| if matches!(line.instruction, Instruction::Unify { .. }) { UNIFIED_ARGUMENTS } else { 1 };
        let margin = LEAST_MARGIN + RUNS * PUSH_BYTES * code.lines.iter().map(pushes).sum::<usize>();
        if margin > self.room.margin {
            (self.room.margin, self.room.assured) = (margin, 0);
        }
        self.room.registers = self.room.registers.max(code.registers);
    }

    #[inline]
    pub(super) fn heap_and_trail(&self) -> usize {
        8 * self.heap.len() + self.registers.trail_top
    }

    /// The bytes in use, leaving out what the heap has gained since the last collection, which may all be garbage.
    pub fn memory_used(&self) -> usize {
        let stores = self.database.bytes() + self.bags.bytes() + self.tables.bytes() + self.atoms.bytes();
        let stores = stores
            + self.globals.bytes()
            + self.entries.bytes
            + self.retriever.controls.bytes()
            + self.world.streams.bytes();
        self.policy.live.min(self.heap_and_trail()) + self.stack_top() + stores
    }

    /// Refuses to put so many cells on the heap, if that would pass the limit. The next poll sees to a few.
    #[inline]
    pub fn ensure_heap(&self, cells: usize) -> Result<(), Error> {
        if cells < SLACK_BYTES / 64 { Ok(()) } else { self.ensure_memory(cells.saturating_mul(8)) }
    }

    /// Refuses to take `bytes` more, if that would pass the limit. A built-in calls this before it builds anything whose
    /// size its arguments do not bound.
    #[inline]
    pub fn ensure_memory(&self, bytes: usize) -> Result<(), Error> {
        let excess = self.memory_used().saturating_add(bytes).saturating_sub(self.settings.memory_limit);
        if excess > 8 * self.tenured() {
            return Err(Error::resource("memory"));
        }
        // The old cells may have become garbage. The next poll finds out.
        if excess > 0 {
            self.request_poll();
        }
        Ok(())
    }

    /// Lets the heap and the trail grow this far before the next collection, if the system has that much to give.
    pub(super) fn set_threshold(&mut self, threshold: usize) -> Result<(), Error> {
        let bytes = threshold + SLACK_BYTES + self.room.margin;
        self.heap.cells.try_reserve_exact((bytes / 8).saturating_sub(self.heap.len())).map_err(|_| refused())?;
        if bytes > 8 * self.trail.len() {
            self.replace_trail(bytemuck::try_zeroed_vec(bytes / 8 + 1).map_err(|()| refused())?);
        }
        (self.policy.threshold, self.room.assured) = (threshold, 0);
        Ok(())
    }

    /// Gives back what a query that has been abandoned made the areas grow to.
    pub(super) fn release_memory(&mut self) {
        if self.is_short_for_atoms() {
            self.request_poll();
        }
        let used = self.heap_and_trail();
        if 8 * self.stack.len() + self.policy.threshold > 8 * (NURSERY_BYTES + used + self.stack_top()) {
            self.policy.threshold = 2 * used + NURSERY_BYTES;
            self.heap.cells.shrink_to_fit();
            self.grow_trail(self.policy.threshold);
            self.resize_stack(self.stack_top() + (1 << 13));
            self.room.assured = 0;
            self.request_poll();
        }
    }
}

fn refused() -> Error {
    Error::resource("memory").because("the system has no more to give")
}
