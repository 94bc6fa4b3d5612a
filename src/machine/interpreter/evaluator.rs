//! The emitter that does each operation at once.
//!
//! It reads and writes the machine's areas through raw pointers, trusting the compiler's code to stay inside them. With
//! `CHECKED` it asserts every bound instead, which is how the tests vouch for that trust.
#![allow(unsafe_code)]

use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::compile::{EntryId, Fork, Line, Orderings, Profile, Register};
use crate::machine::Machine;
use crate::machine::registers::{Area, Field, Registers};
use crate::machine::step::{Destination, Emitter, Features, Flow, Operator};
use crate::term::Cell;

/// How control has left an instruction.
#[derive(Clone, Copy)]
pub enum Left {
    /// For the next line.
    Next,
    /// For the line that the evaluator is now at.
    Jumped,
    /// For the entry in the registers.
    Entered,
    /// For the machine, which must do the line that the evaluator is at.
    GaveUp,
}

pub struct Evaluator<const CHECKED: bool> {
    pub at: *const Line,
    /// Where to note which way each test goes.
    pub profile: Option<NonNull<Profile>>,
    registers: *mut Registers,
    heap: *mut u8,
    heap_top: u64,
    limit: *const AtomicUsize,
    features: Features,
    /// The size of each area in bytes, when checking.
    sizes: [usize; 3],
}

impl<const CHECKED: bool> Evaluator<CHECKED> {
    #[inline(always)]
    pub fn over(machine: &mut Machine, at: *const Line) -> Self {
        machine.lend();
        let sizes = [machine.heap.cells.capacity(), machine.stack.len(), machine.trail.len()];
        Evaluator {
            at,
            heap: std::ptr::with_exposed_provenance_mut(machine.registers.heap_base),
            heap_top: machine.registers.heap_top as u64,
            limit: &machine.signals.limit,
            profile: None,
            features: machine.features,
            sizes: if CHECKED { sizes.map(|words| 8 * words) } else { [0; 3] },
            registers: &raw mut *machine.registers,
        }
    }

    #[inline(always)]
    pub fn hand_back(&self, machine: &mut Machine) {
        // SAFETY: an evaluator is made by `lend`, and used for nothing but `step`.
        unsafe { machine.take_back(self.heap_top as usize) }
    }

    #[inline(always)]
    fn registers(&mut self) -> &mut Registers {
        // SAFETY: the registers are boxed, and the machine does not touch them while an evaluator is in use.
        unsafe { &mut *self.registers }
    }

    #[inline(always)]
    pub fn entry(&mut self) -> EntryId {
        EntryId(self.registers().entry as u32)
    }

    #[inline(always)]
    fn record(&mut self, fork: Fork, holds: bool) -> bool {
        if let Some(profile) = self.profile {
            // SAFETY: the loop points this at the running line's profile before each step.
            unsafe { profile.as_ref() }.record(fork, holds);
        }
        holds
    }

    #[inline(always)]
    fn field(&mut self, field: Field) -> *mut u64 {
        self.registers.cast::<u64>().wrapping_byte_add(field as usize)
    }

    #[inline(always)]
    fn word(&mut self, area: Area, at: u64, offset: i32) -> *mut u64 {
        let at = (at as usize).wrapping_add_signed(offset as isize);
        assert!(!CHECKED || at.is_multiple_of(8) && at < self.sizes[area as usize], "{area:?} has no word at {at}");
        let base = match area {
            Area::Heap => self.heap,
            Area::Stack => std::ptr::with_exposed_provenance_mut(self.registers().stack_base),
            Area::Trail => std::ptr::with_exposed_provenance_mut(self.registers().trail_base),
        };
        base.wrapping_add(at).cast()
    }
}

impl<const CHECKED: bool> Emitter for Evaluator<CHECKED> {
    type Word = u64;
    type Test = bool;
    type Left = Left;

    #[inline(always)]
    fn constant(&mut self, value: u64) -> u64 {
        value
    }

    #[inline(always)]
    fn get(&mut self, register: Register) -> u64 {
        self.registers().x[usize::from(register.0)].0
    }

    #[inline(always)]
    fn set(&mut self, register: Register, value: u64) {
        self.registers().x[usize::from(register.0)].0 = value;
    }

    #[inline(always)]
    fn read(&mut self, field: Field) -> u64 {
        // SAFETY: a `Field` is the offset of a word in the registers.
        if field == Field::HeapTop { self.heap_top } else { unsafe { *self.field(field) } }
    }

    #[inline(always)]
    fn write(&mut self, field: Field, value: u64) {
        // SAFETY: as for `read`.
        if field == Field::HeapTop { self.heap_top = value } else { unsafe { *self.field(field) = value } }
    }

    #[inline(always)]
    fn load(&mut self, area: Area, at: u64, offset: i32) -> u64 {
        assert!(!CHECKED || area != Area::Heap || at.wrapping_add_signed(offset.into()) < self.heap_top);
        // SAFETY: terms point below the heap's top, and frames, choicepoints and trail entries lie inside their areas.
        unsafe { *self.word(area, at, offset) }
    }

    #[inline(always)]
    fn store(&mut self, area: Area, at: u64, offset: i32, value: u64) {
        // SAFETY: as for `load`. Polls keep room above the heap and the trail, and the stack is checked as it grows.
        unsafe { *self.word(area, at, offset) = value }
    }

    #[inline(always)]
    fn poll_limit(&mut self) -> u64 {
        // SAFETY: the machine holds the signals for as long as it lives.
        unsafe { &*self.limit }.load(Ordering::Relaxed) as u64
    }

    #[inline(always)]
    fn compute(&mut self, operator: Operator, left: u64, right: u64) -> u64 {
        operator.apply(left, right)
    }

    #[inline(always)]
    fn checked(&mut self, operator: Operator, left: u64, right: u64) -> (u64, bool) {
        let (result, overflowed) = match operator {
            Operator::Add => (left as i64).overflowing_add(right as i64),
            Operator::Subtract => (left as i64).overflowing_sub(right as i64),
            _ => (left as i64).overflowing_mul(right as i64),
        };
        (result as u64, overflowed)
    }

    #[inline(always)]
    fn integer_to_float(&mut self, value: u64) -> u64 {
        (value as i64 as f64).to_bits()
    }

    #[inline(always)]
    fn compare(&mut self, accept: Orderings, left: u64, right: u64) -> bool {
        let (left, right) = (left as i64, right as i64);
        // With no branch on `accept`, this folds to one comparison wherever that is a constant.
        (accept.0 & 1 != 0) & (left < right)
            | (accept.0 & 2 != 0) & (left == right)
            | (accept.0 & 4 != 0) & (left > right)
    }

    #[inline(always)]
    fn compare_floats(&mut self, accept: Orderings, left: u64, right: u64) -> bool {
        accept.accepts(f64::from_bits(left).partial_cmp(&f64::from_bits(right)))
    }

    #[inline(always)]
    fn compare_low_bits(&mut self, accept: Orderings, word: u64) -> bool {
        self.compare(accept, word & Cell::TAG_MASK, 0)
    }

    #[inline(always)]
    fn leave(&mut self, destination: Destination<u64>) -> Left {
        self.registers().entry = match destination {
            Destination::Next => return Left::Next,
            Destination::Label(label) => {
                self.at = self.at.wrapping_add(label.0 as usize);
                return Left::Jumped;
            }
            Destination::Runtime | Destination::Interpreter => return Left::GaveUp,
            Destination::Call(entry, _) => entry.0 as usize,
            Destination::Entry(entry) => entry as usize,
        };
        Left::Entered
    }

    #[inline(always)]
    fn choose(
        &mut self,
        test: bool,
        fork: Fork,
        if_true: impl Fn(&mut Self) -> Flow<Self, u64>,
        if_false: impl Fn(&mut Self) -> Flow<Self, u64>,
    ) -> Flow<Self, u64> {
        if self.record(fork, test) { if_true(self) } else { if_false(self) }
    }

    #[inline(always)]
    fn when(&mut self, test: bool, fork: Fork, then: impl Fn(&mut Self) -> Flow<Self>) -> Flow<Self> {
        if self.record(fork, test) { then(self) } else { Ok(()) }
    }

    #[inline(always)]
    fn leave_if(&mut self, test: bool, fork: Fork, destination: Destination<u64>) -> Flow<Self> {
        if self.record(fork, test) { Err(self.leave(destination)) } else { Ok(()) }
    }

    #[inline(always)]
    fn hand_over_if(&mut self, test: bool) -> Flow<Self> {
        if test { Err(Left::GaveUp) } else { Ok(()) }
    }

    #[inline(always)]
    fn repeat(
        &mut self,
        mut word: u64,
        fork: Fork,
        next: impl Fn(&mut Self, u64) -> Flow<Self, (u64, bool)>,
    ) -> Flow<Self, u64> {
        loop {
            let again;
            (word, again) = next(self, word)?;
            if !self.record(fork, again) {
                return Ok(word);
            }
        }
    }

    #[inline(always)]
    fn observe(&mut self, fork: Fork, test: impl Fn(&mut Self) -> bool) {
        let holds = test(self);
        self.record(fork, holds);
    }

    #[inline(always)]
    fn features(&self) -> Features {
        self.features
    }
}

impl Machine {
    /// Takes in the cells that a tier has pushed.
    ///
    /// # Safety
    /// Since [`Machine::lend`], only `step` has run. It writes each cell that it pushes, within the room left for it.
    #[inline]
    pub(crate) unsafe fn take_back(&mut self, heap_top: usize) {
        debug_assert!(heap_top / 8 <= self.heap.cells.capacity());
        // SAFETY: as above.
        unsafe { self.heap.cells.set_len(heap_top / 8) };
        self.heap.frozen = self.registers.frozen / 8;
    }
}
