//! The emitter that does each operation at once. Inlined into one loop, it makes `step` an interpreter.
//!
//! It reads and writes the machine's areas through raw pointers, trusting the compiler's code to stay inside them. With
//! `CHECKED` it asserts every bound instead, which is how the tests vouch for that trust.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicUsize, Ordering};

use super::Machine;
use super::entries::Address;
use super::execute::Next;
use super::registers::{Area, Field, Registers};
use super::step::{Destination, Emitter, Features, Flow, Operator, step};
use crate::compile::{Case, EntryId, Line, Orderings, Profile, Register};

/// Why the interpreter has returned.
pub enum Pause {
    /// The entry in the registers has native code, or has run often enough to deserve it.
    Hot,
    Finished,
}

pub fn interpret<const CHECKED: bool, const PROFILED: bool>(machine: &mut Machine, start: Address) -> Pause {
    let mut e = Evaluator::<CHECKED, PROFILED>::over(machine);
    let mut at = start.pointer();
    loop {
        // SAFETY: `at` is inside a `Code`, whose last instruction does not fall through and whose labels stay inside
        // it. The entry table keeps the code alive, and frees it only in a poll that stands in other code.
        let line = unsafe { &*at };
        if PROFILED {
            line.profile.count_run();
            e.profile = &line.profile;
        }
        let entry = match step(&mut e, &line.instruction) {
            Ok(()) => {
                at = at.wrapping_add(1);
                continue;
            }
            Err(Destination::Label(label)) => {
                at = at.wrapping_add(label.0 as usize);
                continue;
            }
            Err(Destination::Call(entry, _)) => entry,
            Err(Destination::Entry(entry)) => EntryId(entry as u32),
            Err(Destination::Runtime | Destination::Interpreter) => {
                e.hand_back(machine);
                let next = execute(machine, line);
                e = Evaluator::over(machine);
                match next {
                    Next::Skip(distance) => {
                        at = at.wrapping_add(distance as usize);
                        continue;
                    }
                    Next::Enter(entry) => entry,
                    Next::Finished => return Pause::Finished,
                }
            }
        };
        e.enter(entry);
        match machine.entries.visit(entry) {
            Some(start) => at = start.pointer(),
            None => {
                e.hand_back(machine);
                return Pause::Hot;
            }
        }
    }
}

/// Out of line, to keep the loop's registers for the fast paths.
#[inline(never)]
fn execute(machine: &mut Machine, line: &Line) -> Next {
    machine.execute(line)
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

struct Evaluator<const CHECKED: bool, const PROFILED: bool> {
    registers: *mut Registers,
    heap: *mut u8,
    heap_top: u64,
    limit: *const AtomicUsize,
    profile: *const Profile,
    features: Features,
    /// The size of each area in bytes, when checking.
    sizes: [usize; 3],
}

impl<const CHECKED: bool, const PROFILED: bool> Evaluator<CHECKED, PROFILED> {
    #[inline(always)]
    fn over(machine: &mut Machine) -> Self {
        machine.lend();
        let sizes = [machine.heap.cells.capacity(), machine.stack.len(), machine.trail.len()];
        Evaluator {
            heap: std::ptr::with_exposed_provenance_mut(machine.registers.heap_base),
            heap_top: machine.registers.heap_top as u64,
            limit: &machine.signals.limit,
            profile: std::ptr::null(),
            features: machine.features,
            sizes: if CHECKED { sizes.map(|words| 8 * words) } else { [0; 3] },
            registers: &raw mut *machine.registers,
        }
    }

    #[inline(always)]
    fn hand_back(&self, machine: &mut Machine) {
        // SAFETY: an evaluator is made by `lend`, and used for nothing but `step`.
        unsafe { machine.take_back(self.heap_top as usize) }
    }

    #[inline(always)]
    fn registers(&mut self) -> &mut Registers {
        // SAFETY: the registers are boxed, and the machine does not touch them while an evaluator is in use.
        unsafe { &mut *self.registers }
    }

    #[inline(always)]
    fn enter(&mut self, entry: EntryId) {
        self.registers().entry = entry.0 as usize;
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

impl<const CHECKED: bool, const PROFILED: bool> Emitter for Evaluator<CHECKED, PROFILED> {
    type Word = u64;
    type Test = bool;
    type Left = Destination<u64>;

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
    fn leave(&mut self, destination: Destination<u64>) -> Destination<u64> {
        destination
    }

    #[inline(always)]
    fn when(&mut self, test: bool, then: impl FnOnce(&mut Self) -> Flow<Self>) -> Flow<Self> {
        if test { then(self) } else { Ok(()) }
    }

    #[inline(always)]
    fn choose(
        &mut self,
        test: bool,
        if_true: impl FnOnce(&mut Self) -> Flow<Self, u64>,
        if_false: impl FnOnce(&mut Self) -> Flow<Self, u64>,
    ) -> Flow<Self, u64> {
        if test { if_true(self) } else { if_false(self) }
    }

    #[inline(always)]
    fn iterate(
        &mut self,
        mut word: u64,
        again: impl Fn(&mut Self, u64) -> bool,
        next: impl Fn(&mut Self, u64) -> Flow<Self, (u64, Option<bool>)>,
    ) -> Flow<Self, u64> {
        while again(self, word) {
            let stop;
            (word, stop) = next(self, word)?;
            if stop == Some(true) {
                break;
            }
        }
        Ok(word)
    }

    #[inline(always)]
    fn has_met(&self, _: Case) -> bool {
        true
    }

    #[inline(always)]
    fn record(&mut self, case: Case) {
        if PROFILED {
            // SAFETY: the loop points this at the running instruction's profile before each step.
            unsafe { &*self.profile }.record(case);
        }
    }

    #[inline(always)]
    fn features(&self) -> Features {
        self.features
    }
}
