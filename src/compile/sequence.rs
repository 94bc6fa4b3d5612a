//! The code generator's core: a sequence of goals, and the registers that they use.

use rustc_hash::{FxHashMap, FxHashSet};

use super::assembler::Assembler;
use super::call::Continuations;
use super::choice::Guard;
use super::goal::{Body, Goal, Later};
use super::join::Join;
use super::resume::Remainder;
use super::state::{Fact, State};
use super::{BUILTIN_ARGUMENTS, BuiltinId, Code, CompileError, EntryId, Instruction, Label, Register};
use crate::term::{Cell, Terms};

pub struct Generator<'a> {
    pub cells: &'a [Cell],
    pub parameters: &'a [Cell],
    pub new_entry: &'a mut dyn FnMut() -> EntryId,
    pub code: Assembler,
    pub state: State,
    pub guards: Vec<Guard>,
    pub continuations: Continuations,
    pub first_temporary: usize,
    /// The highest register or slot number used, plus one.
    pub registers: usize,
    pub slots: usize,
    /// The variables that hold levels to cut back to.
    pub levels: FxHashSet<Cell>,
    pub conditions: &'a [Cell],
    pub sought: Option<usize>,
    pub remainder: Option<Remainder>,
    occurrences: FxHashMap<Cell, usize>,
    backtrack: Label,
}

/// What happens when a sequence has run.
pub enum End<'a> {
    Return,
    Join(&'a mut Join),
}

impl<'a> Generator<'a> {
    /// Goes over the whole body. If one of its entries is `sought`, by number, that entry's remainder is kept.
    pub fn run(body: &'a Body, new_entry: &'a mut dyn FnMut() -> EntryId, sought: Option<usize>) -> Generator<'a> {
        let mut code = Assembler::default();
        // One register past the arguments may hold a cut level while a choicepoint is pushed.
        let first_temporary = body.widest_call.max(body.parameters.len() + 1);
        let mut this = Generator {
            cells: &body.heap,
            parameters: &body.parameters,
            backtrack: code.label(),
            code,
            state: State { next_register: first_temporary, ..State::default() },
            guards: Vec::new(),
            continuations: Continuations::default(),
            levels: cut_levels(&body.goals).into_iter().chain(body.conditions.iter().copied()).collect(),
            occurrences: occurrences(body),
            first_temporary,
            registers: first_temporary,
            slots: 0,
            new_entry,
            conditions: &body.conditions,
            sought,
            remainder: None,
        };
        for (&parameter, number) in body.parameters.iter().zip(0..) {
            this.state.places.insert(parameter, Register(number).into());
        }
        this.code.entry((this.new_entry)(), None);
        this.code.emit(Instruction::Poll { live: body.parameters.len() as u16, alternative: None });
        this.sequence(&body.goals, &Later::default(), &mut End::Return);
        this.code.place(this.backtrack);
        this.code.emit(Instruction::Fail);
        this
    }

    pub fn finish(self) -> Result<Code, CompileError> {
        if self.registers.max(self.slots) > usize::from(u16::MAX) {
            return Err(CompileError::TooLarge);
        }
        let (instructions, entries) = self.code.finish(self.first_temporary);
        Ok(Code {
            lines: instructions.into_iter().map(Into::into).collect(),
            entries,
            argument_registers: self.first_temporary,
            registers: self.registers,
            slots: self.slots as u16,
            ..Code::default()
        })
    }

    /// Compiles `goals` and then `end`. Control does not fall out of the code that this emits.
    pub fn sequence(&mut self, goals: &[Goal], outer: &Later, end: &mut End) {
        let mut last_uses = FxHashMap::default();
        if !goals.iter().all(Goal::is_simple) {
            for (position, goal) in goals.iter().enumerate() {
                goal.each_variable(self.cells, |variable| _ = last_uses.insert(variable, position));
            }
        }
        for (position, goal) in goals.iter().enumerate() {
            let later = Later { goals, last_uses: Some(&last_uses), position, outer: Some(outer) };
            let (last, returns) = (position + 1 == goals.len(), matches!(end, End::Return));
            self.offer_mark();
            match goal {
                Goal::Unify(left, right) => self.unify(*left, *right),
                Goal::Is(result, expression) => self.is(*result, *expression),
                Goal::Compare(accept, left, right) => self.compare(*accept, *left, *right),
                Goal::Type(types, term) => {
                    let (from, fail) = (self.resolved(*term), self.fail_label());
                    self.code.emit(Instruction::TestType { from, types: *types, fail });
                }
                Goal::Identical(wanted, left, right) => {
                    let (left, right, fail) = (self.resolved(*left), self.resolved(*right), self.fail_label());
                    self.code.emit(Instruction::TestIdentical { left, right, wanted: *wanted, fail });
                }
                Goal::Argument([number, term, argument]) => {
                    let (number, term, to) = (self.resolved(*number), self.resolved(*term), self.temporary());
                    let fail = self.fail_label();
                    self.code.emit(Instruction::Argument { to, number, term, fail });
                    self.match_term(to, *argument);
                }
                Goal::Functor(_, [term, name, arity]) if self.state.is_fresh(*name) && self.state.is_fresh(*arity) => {
                    let (term, parts) = (self.resolved(*term), [self.temporary(), self.temporary()]);
                    self.code.emit(Instruction::Decompose { name: parts[0], arity: parts[1], term });
                    self.match_term(parts[0], *name);
                    self.match_term(parts[1], *arity);
                }
                Goal::Rank(_, [order, left, right]) if self.state.is_fresh(*order) => {
                    let (left, right, to) = (self.resolved(*left), self.resolved(*right), self.temporary());
                    self.code.emit(Instruction::Rank { to, left, right });
                    self.state.facts.insert(to, Fact::Bound);
                    self.match_term(to, *order);
                }
                Goal::Functor(builtin, operands) | Goal::Rank(builtin, operands) => self.builtin(*builtin, operands),
                Goal::Differ(builtin, operands) => {
                    let ([left, right], target) = (operands.map(|operand| self.value(operand)), self.code.label());
                    self.code.emit(Instruction::JumpIfClash { left, right, target });
                    self.call_builtin(*builtin, &[left, right]);
                    self.code.place(target);
                }
                Goal::Builtin(builtin, operands) => self.builtin(*builtin, operands),
                Goal::Woken => {
                    let fail = self.fail_label();
                    self.code.emit(Instruction::TestWoken { fail });
                }
                Goal::Level(level) => self.state.exposed.push(*level),
                Goal::Cut(level) => self.cut(*level),
                Goal::Fail => return self.fail(),
                Goal::Call(target, operands) if last && returns => return self.last_call(target.entry, operands),
                Goal::Call(target, operands) => {
                    if self.call(target.entry, operands, &later, returns.then_some(goal)).is_break() {
                        return;
                    }
                }
                Goal::Choice(choice) if last => return self.choice(choice, &later, end),
                Goal::Choice(choice) => self.choice_and_join(choice, &later),
            }
        }
        match end {
            End::Return => {
                self.deallocate();
                self.code.emit(Instruction::Proceed);
            }
            End::Join(join) => self.join(join),
        }
    }

    fn builtin(&mut self, builtin: BuiltinId, operands: &[Cell]) {
        let registers: Vec<Register> = operands.iter().map(|&operand| self.value(operand)).collect();
        // A built-in may bind and then fail.
        self.state.note_effect();
        self.call_builtin(builtin, &registers);
    }

    fn call_builtin(&mut self, builtin: BuiltinId, registers: &[Register]) {
        let (mut arguments, fail) = ([Register(0); BUILTIN_ARGUMENTS], self.fail_label());
        arguments[..registers.len()].copy_from_slice(registers);
        self.code.emit(Instruction::Builtin { builtin, count: registers.len() as u8, arguments, fail });
    }

    fn cut(&mut self, level: Cell) {
        self.commit_guard();
        if !self.state.exposed.contains(&level) {
            let register = self.value(level);
            self.code.emit(Instruction::Cut { level: register });
            self.state.exposed = [level].into_iter().collect();
        }
    }

    /// Where a test that fails here goes.
    pub fn fail_label(&mut self) -> Label {
        self.leave_guard().unwrap_or(self.backtrack)
    }

    pub fn fail(&mut self) {
        let instruction = self.leave_guard().map_or(Instruction::Fail, |target| Instruction::Jump { target });
        self.code.emit(instruction);
    }

    pub fn temporary(&mut self) -> Register {
        self.temporaries(1)
    }

    /// The first of `count` consecutive new registers. Running out is reported once the whole body is compiled.
    pub fn temporaries(&mut self, count: usize) -> Register {
        let first = self.state.next_register;
        self.state.next_register += count;
        self.registers = self.registers.max(self.state.next_register);
        Register(first.min(usize::from(u16::MAX).saturating_sub(count)) as u16)
    }

    /// Whether a variable occurs only once, so that nothing will ask for its value.
    pub fn is_void(&self, term: Cell) -> bool {
        self.occurrences.get(&term) == Some(&1)
    }

    /// A register that holds `term` with its bindings followed.
    pub fn resolved(&mut self, term: Cell) -> Register {
        let from = self.value(term);
        if !term.is_variable() || self.state.facts.contains_key(&from) {
            return from;
        }
        // It cannot go back in place if it might follow a binding that a guard will undo.
        let to = if self.state.guard.is_some() && self.state.bound { self.temporary() } else { from };
        self.code.emit(Instruction::Resolve { to, from });
        self.state.places.entry(term).or_default().register = Some(to);
        self.state.facts.insert(to, Fact::Resolved);
        to
    }
}

fn cut_levels(goals: &[Goal]) -> FxHashSet<Cell> {
    let each = goals.iter().flat_map(|goal| match goal {
        Goal::Cut(level) | Goal::Level(level) => vec![*level],
        Goal::Choice(choice) => choice.branches.iter().flat_map(|branch| cut_levels(branch)).collect(),
        _ => Vec::new(),
    });
    each.collect()
}

fn occurrences(body: &Body) -> FxHashMap<Cell, usize> {
    let mut counts: FxHashMap<Cell, usize> = body.parameters.iter().map(|&parameter| (parameter, 1)).collect();
    let mut pending = Vec::new();
    body.goals.iter().for_each(|goal| goal.each_operand(&mut |operand| pending.push(operand)));
    while let Some(term) = pending.pop() {
        let term = body.heap.resolve(term);
        if term.is_variable() {
            *counts.entry(term).or_default() += 1;
        }
        pending.extend(body.heap.arguments(term));
    }
    counts
}
