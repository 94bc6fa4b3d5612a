//! The hard cases of instructions, which both tiers hand to Rust.

use super::entries::Address;
use super::registers::{choice, frame};
use super::routines::Routine;
use super::{Builtin, Machine, Run};
use crate::compile::{BUILTIN_ARGUMENTS, EntryId, Instruction, Label, Line, Operation, Register};
use crate::error::Error;
use crate::term::{Atom, Cell, Functor, Terms, compare_in, identical};

/// Where to go on after an instruction.
pub enum Next {
    /// This many instructions further on: 0 to try it again.
    Skip(u32),
    /// At the entry in the registers.
    Enter,
    /// The innermost query has its outcome.
    Finished,
}

const IS: Functor = Functor::new(Atom::IS, 2);

impl Machine {
    /// Does the whole of an instruction that `step` has given up on.
    #[inline(always)]
    pub(crate) fn execute(&mut self, line: &Line) -> Next {
        self.attempt(line).unwrap_or_else(|error| self.raise(error, line))
    }

    /// Runs the current entry while it is a routine, and stops at the first that is not.
    #[inline]
    pub(crate) fn run_routines(&mut self) -> Next {
        loop {
            let mut entry = self.current_entry();
            // A clause leaves the wake-ups at its end to the code that it returns to, and a routine has none for them.
            if self.features.attributes && entry == self.succeed() && self.has_pending_wakes() {
                entry = self.wakes().unwrap_or(entry);
                self.registers.entry = entry.0 as usize;
            }
            let number = self.entries.address(entry).0.wrapping_sub(self.controls.as_ptr().addr()) / size_of::<Line>();
            let mut next = match self.builtins.get(number) {
                _ if entry == Routine::Finish.entry() => return Next::Finished,
                Some(&(Builtin { run: Run::Routine(routine), .. }, functor)) => {
                    routine(self).unwrap_or_else(|error| self.throw(error, Some(functor), Address::default()))
                }
                _ => return Next::Enter,
            };
            if self.is_poll_due() && next != Routine::Finish.entry() {
                next = self
                    .poll_after_routine(next)
                    .map_or_else(|error| self.throw(error, None, Address::default()), |()| next);
            }
            self.registers.entry = next.0 as usize;
        }
    }

    #[cold]
    fn throw(&mut self, error: Error, raised_by: Option<Functor>, running: Address) -> EntryId {
        let exception = error.into_exception(&mut self.heap, &mut self.atoms, raised_by);
        self.throw_from(exception, running)
    }

    #[cold]
    fn raise(&mut self, error: Error, line: &Line) -> Next {
        let raised_by = match line.instruction {
            Instruction::Builtin { builtin, .. } => Some(self.builtins[usize::from(builtin.0)].1),
            Instruction::Compute { operation, .. } => Some(operation.function()),
            Instruction::Evaluate { .. } | Instruction::AddConstant { .. } | Instruction::Apply { .. } => Some(IS),
            Instruction::Decompose { .. } => Some(Functor::new(Atom::FUNCTOR, 3)),
            Instruction::Argument { .. } => Some(Functor::new(Atom::ARG, 3)),
            _ => None,
        };
        self.registers.entry = self.throw(error, raised_by, Address::of(line)).0 as usize;
        Next::Enter
    }

    #[inline(always)]
    fn attempt(&mut self, line: &Line) -> Result<Next, Error> {
        use Instruction::*;
        match line.instruction {
            Builtin { builtin, count, arguments, fail } => {
                let mut values = [Cell::NIL; BUILTIN_ARGUMENTS];
                for (value, &register) in values.iter_mut().zip(&arguments[..count.into()]) {
                    *value = self.heap.resolve(self.get(register));
                }
                let Run::Function(function) = self.builtins[usize::from(builtin.0)].0.run else {
                    return Ok(Next::Skip(1));
                };
                Ok(unless(function(self, &values)?, fail))
            }
            Control => Ok(self.run_routines()),
            _ => self.attempt_rare(line),
        }
    }

    #[inline(never)]
    fn attempt_rare(&mut self, line: &Line) -> Result<Next, Error> {
        use Instruction::*;
        let (to, value) = match line.instruction {
            Bind { variable, value } => return Ok(unless(self.unify(self.get(variable), self.get(value)), Label(1))),
            GetConstant { from, value, fail } => return Ok(unless(self.unify(self.get(from), value), fail)),
            Decompose { .. } => return Err(Error::instantiation()),
            Unify { left, right, fail, .. } => return Ok(unless(self.unify(self.get(left), self.get(right)), fail)),
            TestIdentical { left, right, wanted, fail } => {
                return Ok(unless(identical(&self.heap, self.get(left), self.get(right)) == wanted, fail));
            }
            Compare { left, right, accept, fail, .. } => {
                let (left, right) = (self.get(left), self.get(right));
                return Ok(unless(accept.accepts(self.arithmetic.compare(&self.heap, left, right)?), fail));
            }
            Cut { level } => return self.cut_with_cleanup(8 * self.get(level).index()).map(|()| Next::Skip(1)),
            Poll { live, alternative } => {
                self.registers.continuation = alternative.unwrap_or(self.succeed()).0 as usize;
                return self.poll(live.into(), Address::of(line)).map(|()| Next::Skip(1));
            }
            Allocate { slots } => return self.grow_stack(frame::size(slots)).map(|()| Next::Skip(0)),
            Try { saved, .. } => return self.grow_stack(choice::size(saved)).map(|()| Next::Skip(0)),
            Argument { to, number, term, fail } => match self.argument(self.get(number), self.get(term))? {
                Some(argument) => (to, argument),
                None => return Ok(Next::Skip(fail.0)),
            },
            Rank { to, left, right } => {
                let order = compare_in(self.settings.iso, &self.heap, &self.atoms, self.get(left), self.get(right));
                (to, [Atom::LESS, Atom::UNIFY, Atom::GREATER][(order as i8 + 1) as usize].into())
            }
            Literal { to, ref term } => (to, self.heap.load(term.cells())),
            Evaluate { to, from, .. } => {
                let number = self.arithmetic.evaluate(&self.heap, self.registers.x[usize::from(from.0)])?;
                (to, self.heap.number(&number))
            }
            AddConstant { to, left, right, .. } => (to, self.apply(Operation::Add.function(), self.get(left), right)?),
            Compute { operation, to, left, right, .. } => {
                (to, self.apply(operation.function(), self.get(left), self.get(right))?)
            }
            Apply { function, to, left, right } => {
                self.arithmetic.check_evaluable(function)?;
                (to, self.apply(function, self.get(left), self.get(right))?)
            }
            _ => unreachable!("{line:?} has no hard case"),
        };
        self.registers.x[usize::from(to.0)] = value;
        Ok(Next::Skip(1))
    }

    #[inline]
    fn get(&self, register: Register) -> Cell {
        self.registers.x[usize::from(register.0)]
    }

    fn apply(&mut self, function: Functor, left: Cell, right: Cell) -> Result<Cell, Error> {
        self.arithmetic.compute(&mut self.heap, function, left, right)
    }

    fn argument(&self, number: Cell, term: Cell) -> Result<Option<Cell>, Error> {
        let position = match self.heap.as_number(number) {
            _ if term.is_variable() => return Err(Error::instantiation()),
            None | Some(crate::term::Number::Float(_)) => return Err(Error::expected("integer", number)),
            Some(position) => position.to_float(),
        };
        if !term.is_compound() {
            return Err(Error::wrong_type("compound", term));
        }
        if position < 0.0 && self.settings.iso {
            return Err(Error::domain("not_less_than_zero", number));
        }
        Ok((position as usize).checked_sub(1).and_then(|index| self.heap.arguments(term).get(index).copied()))
    }
}

fn unless(holds: bool, fail: Label) -> Next {
    Next::Skip(if holds { 1 } else { fail.0 })
}
