//! Trying the branches of a choice in order.
//!
//! While branches are guarded, a failed test jumps straight to the next one. The first branch that is not pushes a
//! choicepoint, and the rest are reached by backtracking.

use super::goal::{Choice, Goal, Later, variables_of};
use super::sequence::{End, Generator};
use super::state::State;
use super::{Instruction, Label, Register};

/// The tests before a branch's cut.
pub struct Guard {
    /// The next branch, and whether anything jumps there.
    next: Label,
    can_fail: bool,
    /// Where to go instead if there are bindings to undo first, if anything does.
    undo: Option<Label>,
    /// The place kept for a `Mark` before the first goal that may bind, and the register that it would use.
    mark: (usize, Register),
}

impl Generator<'_> {
    /// Tries `branches`, which are those of `choice` that indexing has not ruled out.
    pub fn chain(&mut self, choice: &Choice, mut branches: &[&[Goal]], later: &Later, end: &mut End) {
        while let [branch, rest @ ..] = branches {
            if rest.is_empty() {
                return self.sequence(branch, later, end);
            }
            if !choice.is_guarded(branch) {
                return self.chain_by_backtracking(choice, branches, later, end);
            }
            if !self.guarded_branch(branch, later, end) {
                return;
            }
            branches = rest;
        }
        self.fail();
    }

    /// Returns whether the guard can fail. If so, the code emitted next is where it goes.
    fn guarded_branch(&mut self, branch: &[Goal], later: &Later, end: &mut End) -> bool {
        let (before, index) = (self.state.clone(), self.guards.len());
        let mark = (0, self.temporary());
        self.guards.push(Guard { next: self.code.label(), can_fail: false, undo: None, mark });
        (self.state.guard, self.state.bound) = (Some(index), false);
        self.sequence(branch, later, end);
        let guard = &self.guards[index];
        if let Some(undo) = guard.undo {
            *self.code.at(guard.mark.0) = Some(Instruction::Mark { to: guard.mark.1 });
            self.code.place(undo);
            self.code.emit(Instruction::Undo { mark: guard.mark.1 });
        }
        self.code.place(guard.next);
        self.state = before;
        guard.can_fail
    }

    /// Keeps a place for a `Mark` before the next goal, in case it binds and a later test fails.
    pub fn offer_mark(&mut self) {
        if let Some(index) = self.state.guard.filter(|_| !self.state.bound) {
            self.guards[index].mark.0 = self.code.placeholder();
        }
    }

    /// Where a failure goes, if it is in a guard.
    pub fn leave_guard(&mut self) -> Option<Label> {
        let guard = &mut self.guards[self.state.guard?];
        guard.can_fail = true;
        Some(if self.state.bound { *guard.undo.get_or_insert_with(|| self.code.label()) } else { guard.next })
    }

    pub fn commit_guard(&mut self) {
        if self.state.guard.take().is_some_and(|index| self.guards[index].undo.is_some()) {
            self.code.emit(Instruction::Commit);
        }
    }

    fn chain_by_backtracking(&mut self, choice: &Choice, branches: &[&[Goal]], later: &Later, end: &mut End) {
        let (resumed, saved) = match choice.of_clauses {
            true => self.keep_arguments(choice, branches),
            false => (self.keep_frame(choice, branches, later), 0),
        };
        let mut alternative = (self.new_entry)();
        self.code.emit(Instruction::Try { alternative, saved });
        self.state.exposed.clear();
        self.sequence(branches[0], later, end);
        for (number, branch) in branches.iter().enumerate().skip(1) {
            self.state = resumed.clone();
            self.entry(alternative, later, Some((choice, &branches[number..])));
            if number + 1 < branches.len() {
                alternative = (self.new_entry)();
                self.code.emit(Instruction::Retry { alternative, saved });
            } else {
                self.code.emit(Instruction::Trust { saved });
                self.state.exposed.push(choice.level);
                if !choice.of_clauses {
                    self.code.emit(Instruction::Poll { live: 0, alternative: Some(alternative) });
                }
            }
            self.sequence(branch, later, end);
        }
    }

    /// The state in which a later clause starts, and how many registers the choicepoint must hold for it.
    fn keep_arguments(&mut self, choice: &Choice, branches: &[&[Goal]]) -> (State, u16) {
        let mut saved = self.parameters.len() as u16;
        let before_last = branches[..branches.len() - 1].iter().copied().flatten();
        if variables_of(self.cells, before_last).contains(&choice.level) {
            self.code.emit(Instruction::GetLevel { to: Register(saved) });
            self.state.places.insert(choice.level, Register(saved).into());
            saved += 1;
        }
        let mut resumed = State { next_register: self.first_temporary, ..State::default() };
        resumed.places.clone_from(&self.state.places);
        for (&register, &fact) in self.state.facts.iter().filter(|(register, _)| register.0 < saved) {
            resumed.facts.insert(register, fact.without_arguments());
        }
        (resumed, saved)
    }

    /// The state in which a later branch inside a clause starts, with all that it needs in the frame.
    fn keep_frame(&mut self, choice: &Choice, branches: &[&[Goal]], later: &Later) -> State {
        let in_others = variables_of(self.cells, branches[1..].iter().copied().flatten());
        let in_first = variables_of(self.cells, branches[0]);
        let needed = |variable| in_others.contains(&variable) || later.needs(variable);
        // The choicepoint is about to cover the exposed levels, so those that the first branch cuts to need a place too.
        let mut levels = self.state.exposed.clone();
        levels.push(choice.level);
        self.save(|variable| needed(variable) || levels.contains(&variable) && in_first.contains(&variable));
        let mut resumed = self.state.clone();
        resumed.forget_registers(self.first_temporary, needed);
        resumed
    }
}
