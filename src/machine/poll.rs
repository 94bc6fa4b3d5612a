//! The safe point, and when it collects garbage, atoms and code.

use std::sync::atomic::Ordering;

use fixedbitset::FixedBitSet;

use super::Machine;
use super::atoms::ATOM_BATCH;
use super::entries::Address;
use crate::compile::EntryId;
use crate::error::{Error, Stop};

/// The least growth between two collections. It keeps a program with little live data inside the processor's caches.
pub const NURSERY_BYTES: usize = 4 << 20;

/// The first collection comes sooner, so that an engine which does little has small areas, and is cheap to make.
const FIRST_BYTES: usize = 1 << 17;

/// While much survives, the growth is up to this much, so that more has time to die.
const WIDE_NURSERY_BYTES: usize = 20 << 20;

/// Retired code is looked at when there is this much more of it.
const RETIRED_BATCH: usize = 256;

#[derive(Clone, Copy)]
pub struct Policy {
    /// The heap and trail usage at which to collect.
    pub threshold: usize,
    /// The heap and trail usage after the last collection.
    pub live: usize,
    /// The cells that the last collection froze, and how many of them call for one that looks at them again.
    pub tenured: usize,
    whole_at: usize,
    reclaim_at: usize,
    pub collect_atoms_at: usize,
}

impl Default for Policy {
    fn default() -> Policy {
        let (threshold, reclaim_at, collect_atoms_at) = (FIRST_BYTES, RETIRED_BATCH, ATOM_BATCH);
        Policy { threshold, live: 0, tenured: 0, whole_at: 0, reclaim_at, collect_atoms_at }
    }
}

impl Machine {
    /// Makes the next poll stop.
    pub fn request_poll(&self) {
        self.signals.limit.store(0, Ordering::Relaxed);
    }

    pub(super) fn note_retired_code(&self) {
        if self.entries.retired() >= self.policy.reclaim_at {
            self.request_poll();
        }
    }

    #[inline]
    pub(super) fn is_poll_due(&self) -> bool {
        self.heap_and_trail() >= self.signals.limit.load(Ordering::Relaxed)
    }

    /// A loop may run nothing but routines. Where one has succeeded, no register is in use, and so it is a safe point.
    #[cold]
    pub(super) fn poll_after_routine(&mut self, next: EntryId) -> Result<(), Error> {
        if next == self.succeed() {
            self.poll(0, Address::default())
        } else if self.is_interrupted() {
            Err(Stop::Interrupt.into())
        } else {
            self.check_deadline()
        }
    }

    /// The safe point. Only the first `live` registers are in use, and no native code is running above the innermost
    /// query.
    pub(super) fn poll(&mut self, live: usize, running: Address) -> Result<(), Error> {
        let has_many_atoms = self.atoms.young() >= self.policy.collect_atoms_at || self.is_short_for_atoms();
        let mut result = Ok(());
        self.policy.tenured = self.tenured();
        let is_over = self.policy.tenured > 0 && self.memory_used() > self.settings.memory_limit;
        if self.heap_and_trail() >= self.policy.threshold || is_over || has_many_atoms || self.settings.collect_always {
            let survivors = self.collect_heap(live);
            if has_many_atoms || self.settings.collect_always && self.atoms.young() > 0 {
                self.policy.collect_atoms_at = self.collect_atoms(live);
            }
            result = self.plan_next_collection(survivors);
        }
        if self.entries.retired() >= self.policy.reclaim_at || self.settings.collect_always {
            self.reclaim_code(running);
        }
        // The limit is raised before the flag is read, so an interrupt between the two is not lost.
        self.signals
            .limit
            .store(if self.settings.collect_always { 0 } else { self.policy.threshold }, Ordering::SeqCst);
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
            self.memory_used() + self.heap_and_trail() - 8 * self.policy.tenured > self.settings.memory_limit / 4 * 3;
        let is_whole = self.policy.tenured == 0 || self.policy.tenured >= self.policy.whole_at || is_short;
        let old = self.policy.tenured;
        self.collect_garbage(live, if is_whole { 0 } else { old });
        let length = self.heap.len();
        if is_whole {
            // A heap that is only growing is not worth looking at again soon.
            let factor = if length > old + old / 8 { 3 } else { 2 };
            self.policy.whole_at = if self.settings.collect_always { length + 64 } else { factor * length };
        }
        let is_large = 8 * length > NURSERY_BYTES / 2 || self.settings.collect_always;
        self.policy.tenured = if is_large && !is_short { length } else { 0 };
        self.freeze_heap(self.policy.tenured.max(self.registers.kept / 8));
        if length > old { 8 * (length - old) } else { 8 * length }
    }

    /// A collection inside an inner query takes all that is older for live. The query around it is still owed its own.
    pub(super) fn resume_policy(&mut self, outer: Policy) {
        if self.policy.threshold > outer.threshold {
            let Policy { threshold, live, whole_at, .. } = outer;
            self.policy =
                Policy { threshold, live, whole_at, tenured: self.tenured().min(outer.tenured), ..self.policy };
            self.request_poll();
        }
    }

    /// Whether atoms that may be garbage could be what takes the program past its limit.
    pub(super) fn is_short_for_atoms(&self) -> bool {
        let limit = self.settings.memory_limit;
        self.atoms.young() > 0 && self.atoms.bytes() > limit / 8 && self.memory_used() > limit / 2
    }

    /// Lets the heap grow in proportion to the work of a collection, which keeps the total work linear.
    fn plan_next_collection(&mut self, survivors: usize) -> Result<(), Error> {
        self.policy.live = self.heap_and_trail();
        let limit = self.settings.memory_limit;
        let room = limit.saturating_sub(self.memory_used());
        // Counting a quarter of the old cells gives the young ones longer to die.
        let work = self.policy.live - 6 * self.policy.tenured + self.stack_top();
        let growth = work.max((8 * survivors).clamp(NURSERY_BYTES, WIDE_NURSERY_BYTES));
        let threshold = self.policy.live + growth.min(room);
        self.set_threshold(threshold)?;
        // With less room than this, collections would take nearly all the time.
        if room < limit / 16 { Err(Error::resource("memory")) } else { Ok(()) }
    }

    /// The cells that most collections leave alone. Backtracking may have dropped some since the last.
    #[inline]
    pub(super) fn tenured(&self) -> usize {
        self.policy.tenured.min(self.heap.frozen)
    }

    fn reclaim_code(&mut self, running: Address) {
        let mut in_use = FixedBitSet::with_capacity(self.entries.count());
        self.each_frame(0, |_, entry| in_use.insert(entry.0 as usize));
        self.choices(0).for_each(|record| in_use.insert(self.alternative_of(record).0 as usize));
        // A suspended call names its entries by small integers.
        let numbers = self.tables.suspended_cells().filter_map(|cell| usize::try_from(cell.as_small()?).ok());
        let work = numbers.filter(|&number| number < self.entries.count()).map(|number| in_use.insert(number)).count();
        self.entries.reclaim(&in_use, running, self.horizon.installations);
        self.policy.reclaim_at = 2 * self.entries.retired() + RETIRED_BATCH + self.stack_top() / 1024 + work / 64;
    }
}
