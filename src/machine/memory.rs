//! When the areas grow, when garbage is collected, and when memory has run out.
//!
//! Compiled code pushes on the heap and the trail without checking. That is sound because it polls at least once in
//! any run of instructions, and because each area always has room for `threshold + margin` bytes, where the margin
//! covers the longest run.

use std::sync::atomic::Ordering;

use fixedbitset::FixedBitSet;

use super::Machine;
use super::atoms::ATOM_BATCH;
use super::entries::Address;
use super::registers::TRAIL_ENTRY;
use super::unify::UNIFIED_ARGUMENTS;
use crate::compile::{Code, Instruction, Line};
use crate::error::{Error, Stop};

/// The least growth between two collections. It keeps a program with little live data inside the processor's caches.
const NURSERY_BYTES: usize = 4 << 20;

/// While much survives, the growth is up to this much, so that more has time to die.
const WIDE_NURSERY_BYTES: usize = 20 << 20;

/// The most that one binding, or any other instruction, pushes on the heap or the trail.
const PUSH_BYTES: usize = 16;

/// Between two polls there may run a clause up to a choicepoint, its alternative, and the clause that it returns to.
const RUNS: usize = 3;

/// This covers the callees that native code runs without their polls.
const LEAST_MARGIN: usize = 1 << 16;

/// How far built-ins may take the heap past the threshold before it has to grow.
const SLACK_BYTES: usize = 1 << 16;

/// Retired code is looked at when there is this much more of it.
const RETIRED_BATCH: usize = 256;

pub struct Policy {
    /// The heap and trail usage at which to collect.
    threshold: usize,
    margin: usize,
    /// The usage below which both areas are known to be large enough; 0 when that must be worked out again.
    room: usize,
    /// The heap and trail usage after the last collection.
    live: usize,
    /// The cells that the last collection froze, and how many of them call for one that looks at them again.
    pub tenured: usize,
    whole_at: usize,
    reclaim_at: usize,
    collect_atoms_at: usize,
    /// How many registers any code or call has used.
    pub registers: usize,
}

impl Default for Policy {
    fn default() -> Policy {
        Policy {
            threshold: NURSERY_BYTES,
            margin: LEAST_MARGIN,
            room: 0,
            live: 0,
            tenured: 0,
            whole_at: 0,
            reclaim_at: RETIRED_BATCH,
            collect_atoms_at: ATOM_BATCH,
            registers: 16,
        }
    }
}

impl Machine {
    /// Gets the registers ready for a tier to take over.
    #[inline]
    pub(crate) fn lend(&mut self) {
        if self.heap_and_trail() >= self.memory.room {
            self.make_room();
        }
        if self.atoms.young() >= self.memory.collect_atoms_at {
            self.request_poll();
        }
        self.registers.heap_top = 8 * self.heap.len();
        self.registers.heap_base = self.heap.cells.as_mut_ptr().expose_provenance();
        self.registers.natives = self.entries.natives.as_ptr().expose_provenance();
    }

    #[cold]
    fn make_room(&mut self) {
        let used = self.heap_and_trail();
        self.memory.room = (used + used / 8).max(self.memory.threshold + SLACK_BYTES);
        let bytes = self.memory.room + self.memory.margin;
        self.heap.cells.reserve_exact(bytes / 8 - self.heap.len());
        if bytes > 8 * self.trail.len() {
            self.grow_trail(bytes);
        }
    }

    /// Makes sure of room for more entries on the trail, and for the margin after them.
    #[inline(always)]
    pub(super) fn reserve_trail(&mut self, entries: usize) {
        let needed = self.registers.trail_top + TRAIL_ENTRY * entries + self.memory.margin;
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
        let unseen = self.heap_and_trail().saturating_sub(self.memory.live);
        if self.memory_used() + unseen > self.settings.memory_limit {
            self.memory.threshold = self.memory.threshold.min(self.heap_and_trail());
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
        if margin > self.memory.margin {
            (self.memory.margin, self.memory.room) = (margin, 0);
        }
        self.memory.registers = self.memory.registers.max(code.registers);
    }

    #[inline]
    fn heap_and_trail(&self) -> usize {
        8 * self.heap.len() + self.registers.trail_top
    }

    /// The bytes in use, leaving out what the heap has gained since the last collection, which may all be garbage.
    pub fn memory_used(&self) -> usize {
        let stores = self.database.bytes() + self.bags.bytes() + self.tables.bytes() + self.atoms.bytes();
        let stores = stores + self.retriever.controls.bytes();
        self.memory.live.min(self.heap_and_trail()) + self.stack_top() + stores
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

    /// Makes the next poll stop.
    pub fn request_poll(&self) {
        self.signals.limit.store(0, Ordering::Relaxed);
    }

    pub(super) fn note_retired_code(&self) {
        if self.entries.retired() >= self.memory.reclaim_at {
            self.request_poll();
        }
    }

    /// The safe point. Only the first `live` registers are in use, and no native code is running above the innermost
    /// query.
    pub(super) fn poll(&mut self, live: usize, running: Address) -> Result<(), Error> {
        let has_many_atoms = self.atoms.young() >= self.memory.collect_atoms_at || self.is_short_for_atoms();
        let mut result = Ok(());
        self.memory.tenured = self.tenured();
        let is_over = self.memory.tenured > 0 && self.memory_used() > self.settings.memory_limit;
        if self.heap_and_trail() >= self.memory.threshold || is_over || has_many_atoms || self.settings.collect_always {
            let survivors = self.collect_heap(live);
            if has_many_atoms || self.settings.collect_always && self.atoms.young() > 0 {
                // Rust code that has opened an inner query may hold any atom.
                self.memory.collect_atoms_at =
                    if self.open_queries == 1 { self.collect_atoms(live) } else { self.atoms.young() + ATOM_BATCH };
            }
            result = self.plan_next_collection(survivors);
        }
        if self.open_queries == 1
            && !self.tables.holds_code()
            && (self.entries.retired() >= self.memory.reclaim_at || self.settings.collect_always)
        {
            self.reclaim_code(running);
        }
        // The limit is raised before the flag is read, so an interrupt between the two is not lost.
        self.signals
            .limit
            .store(if self.settings.collect_always { 0 } else { self.memory.threshold }, Ordering::SeqCst);
        if self.interrupter.is_raised() {
            self.request_poll();
            if !self.is_shielded() {
                return Err(Stop::Interrupt.into());
            }
        }
        result.and_then(|()| self.check_deadline())
    }

    /// Collects the newest cells, and all of them when the old ones have grown enough or memory is short. Returns the bytes
    /// of the newest that survive.
    fn collect_heap(&mut self, live: usize) -> usize {
        let is_short =
            self.memory_used() + self.heap_and_trail() - 8 * self.memory.tenured > self.settings.memory_limit / 4 * 3;
        let is_whole = self.memory.tenured == 0 || self.memory.tenured >= self.memory.whole_at || is_short;
        let old = self.memory.tenured;
        self.collect_garbage(live, if is_whole { 0 } else { old });
        let length = self.heap.len();
        if is_whole {
            // A heap that is only growing is not worth looking at again soon.
            let factor = if length > old + old / 8 { 3 } else { 2 };
            self.memory.whole_at = if self.settings.collect_always { length + 64 } else { factor * length };
        }
        let is_large = 8 * length > NURSERY_BYTES / 2 || self.settings.collect_always;
        self.memory.tenured = if is_large && !is_short { length } else { 0 };
        self.freeze_heap(self.memory.tenured.max(self.registers.kept / 8));
        if length > old { 8 * (length - old) } else { 8 * length }
    }

    /// Whether atoms that may be garbage could be what takes the program past its limit.
    pub(super) fn is_short_for_atoms(&self) -> bool {
        let limit = self.settings.memory_limit;
        self.atoms.young() > 0 && self.atoms.bytes() > limit / 8 && self.memory_used() > limit / 2
    }

    /// Lets the heap grow in proportion to the work of a collection, which keeps the total work linear.
    fn plan_next_collection(&mut self, survivors: usize) -> Result<(), Error> {
        self.memory.live = self.heap_and_trail();
        let limit = self.settings.memory_limit;
        let room = limit.saturating_sub(self.memory_used());
        // Counting a quarter of the old cells gives the young ones longer to die.
        let work = self.memory.live - 6 * self.memory.tenured + self.stack_top();
        let growth = work.max((8 * survivors).clamp(NURSERY_BYTES, WIDE_NURSERY_BYTES));
        let threshold = self.memory.live + growth.min(room);
        self.try_make_room(threshold + SLACK_BYTES + self.memory.margin).ok_or_else(refused)?;
        (self.memory.threshold, self.memory.room) = (threshold, 0);
        // With less room than this, collections would take nearly all the time.
        if room < limit / 16 { Err(Error::resource("memory")) } else { Ok(()) }
    }

    /// The system may have less to give than the limit allows.
    fn try_make_room(&mut self, bytes: usize) -> Option<()> {
        self.heap.cells.try_reserve_exact((bytes / 8).saturating_sub(self.heap.len())).ok()?;
        if bytes > 8 * self.trail.len() {
            self.replace_trail(bytemuck::try_zeroed_vec(bytes / 8 + 1).ok()?);
        }
        Some(())
    }

    /// The cells that most collections leave alone. Backtracking may have dropped some since the last.
    #[inline]
    pub(super) fn tenured(&self) -> usize {
        self.memory.tenured.min(self.heap.frozen)
    }

    /// Gives back what a query that has been abandoned made the areas grow to.
    pub(super) fn release_memory(&mut self) {
        if self.is_short_for_atoms() {
            self.request_poll();
        }
        let used = self.heap_and_trail();
        if 8 * self.stack.len() + self.memory.threshold > 8 * (NURSERY_BYTES + used + self.stack_top()) {
            self.memory.threshold = 2 * used + NURSERY_BYTES;
            self.heap.cells.shrink_to_fit();
            self.grow_trail(self.memory.threshold);
            self.resize_stack(self.stack_top() + (1 << 13));
            self.memory.room = 0;
            self.request_poll();
        }
    }

    fn reclaim_code(&mut self, running: Address) {
        let mut in_use = FixedBitSet::with_capacity(self.entries.count());
        self.each_frame(0, |_, entry| in_use.insert(entry.0 as usize));
        self.choices(0).for_each(|record| in_use.insert(self.alternative_of(record).0 as usize));
        self.entries.reclaim(&in_use, running);
        self.memory.reclaim_at = 2 * self.entries.retired() + RETIRED_BATCH + self.stack_top() / 1024;
    }
}

fn refused() -> Error {
    Error::resource("memory").because("the system has no more to give")
}
