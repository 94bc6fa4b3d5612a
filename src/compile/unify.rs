//! Code that unifies a register with a term of the source.
//!
//! A compound term gets two streams: one takes apart a term that is already there, and the other builds one for a
//! variable. Neither tests a mode flag.

use super::sequence::Generator;
use super::state::Fact;
use super::{Instruction, Register};
use crate::term::{Cell, Functor, Tag, Terms, variables};

/// Each level repeats the code that builds those below it, so deeper terms are built and then unified.
const STREAM_DEPTH: usize = 5;

/// The same goes for terms of more arguments than this.
pub const STREAM_WIDTH: usize = 32;

impl Generator<'_> {
    pub fn unify(&mut self, left: Cell, right: Cell) {
        // The side that has a value, or else the side that must be built, goes in the register.
        let rank = |term: Cell| if self.state.is_fresh(term) { 0 } else { 1 + u8::from(term.is_variable()) };
        let (subject, pattern) = if rank(left) >= rank(right) { (left, right) } else { (right, left) };
        if !(self.is_void(pattern) && self.state.is_fresh(pattern)) {
            let register = self.value(subject);
            self.match_term(register, pattern);
        }
    }

    pub fn match_term(&mut self, register: Register, pattern: Cell) {
        self.match_at(register, pattern, 0);
    }

    fn match_at(&mut self, from: Register, pattern: Cell, depth: usize) {
        if self.state.is_fresh(pattern) {
            let to = self.state.reserved.get(&pattern).and_then(|place| place.register).unwrap_or(from);
            if to != from {
                self.code.emit(Instruction::Move { to, from });
            }
            self.state.places.insert(pattern, to.into());
            return;
        }
        let streams =
            pattern.is_compound() && depth < STREAM_DEPTH && self.cells.arguments(pattern).len() <= STREAM_WIDTH;
        match (self.state.facts.get(&from).copied(), self.cells.key(pattern)) {
            (Some(Fact::Key(known, _)), Some(wanted)) if known != wanted => self.fail(),
            (Some(Fact::Key(..)), _) if pattern.is_immediate() => {}
            (Some(Fact::Key(_, loaded)), _) if streams => self.match_arguments(from, pattern, loaded, depth),
            (Some(Fact::Unbound), Some(_)) => self.bind(from, pattern),
            _ if pattern.is_immediate() => {
                let fail = self.fail_label();
                self.code.emit(Instruction::GetConstant { from, value: pattern, fail });
                self.state.note_binding();
            }
            _ if streams => self.match_compound(from, pattern, depth),
            _ => {
                let (right, fail) = (self.value(pattern), self.fail_label());
                // Nothing else undoes what a guard binds before its mark.
                let undoes = self.state.guard.is_some() && !self.state.bound;
                self.code.emit(Instruction::Unify { left: from, right, undoes, fail });
                self.state.note_binding();
            }
        }
    }

    fn bind(&mut self, variable: Register, pattern: Cell) {
        let value = self.value(pattern);
        self.code.emit(Instruction::Bind { variable, value });
        self.state.note_binding();
    }

    fn match_compound(&mut self, from: Register, pattern: Cell, depth: usize) {
        let mut fresh = variables(self.cells, pattern);
        fresh.retain(|&variable| self.state.is_fresh(variable) && !self.is_void(variable));
        for &variable in &fresh {
            let register = self.home(variable);
            self.state.reserved.entry(variable).or_default().register = Some(register);
        }
        let (to, fail) = (self.temporary(), self.fail_label());
        let (on_variable, done) = (self.code.label(), self.code.label());
        let mut after = self.state.clone();

        if pattern.is(Tag::List) {
            let parts = self.cells.arguments(pattern);
            let parts = [self.cells.resolve(parts[0]), self.cells.resolve(parts[1])];
            let head = self.home(parts[0]);
            let tail = if parts[0] == parts[1] { self.temporary() } else { self.landing(parts[1], parts[0]) };
            self.code.emit(Instruction::GetList { to, from, head, tail, on_variable, fail });
            self.match_at(head, parts[0], depth + 1);
            self.match_at(tail, parts[1], depth + 1);
        } else {
            let functor = Functor::from_cell(self.cells[pattern.index()]);
            self.code.emit(Instruction::GetCompound { to, from, functor, on_variable, fail });
            self.match_arguments(to, pattern, None, depth);
        }
        self.code.emit(Instruction::Jump { target: done });

        self.code.place(on_variable);
        self.state = after.clone();
        self.bind(to, pattern);
        self.code.place(done);

        for variable in fresh {
            after.places.insert(variable, after.reserved[&variable].register.map(Into::into).unwrap_or_default());
        }
        after.note_binding();
        self.state = after;
    }

    /// Where to load `part` ahead of matching `earlier`, which may give a value to the same variable.
    fn landing(&mut self, part: Cell, earlier: Cell) -> Register {
        if variables(self.cells, earlier).contains(&part) { self.temporary() } else { self.home(part) }
    }

    fn match_arguments(&mut self, from: Register, pattern: Cell, loaded: Option<Register>, depth: usize) {
        for (&argument, number) in self.cells.arguments(pattern).iter().zip(0..) {
            let argument = self.cells.resolve(argument);
            if self.is_void(argument) && self.state.is_fresh(argument) {
                continue;
            }
            let register = loaded.map(|first| Register(first.0 + number)).unwrap_or_else(|| {
                let to = self.home(argument);
                self.code.emit(Instruction::Load { to, from, offset: argument_offset(pattern.is(Tag::List), number) });
                to
            });
            self.match_at(register, argument, depth + 1);
        }
    }
}

/// The distance in bytes from a tagged word to one of its arguments.
pub fn argument_offset(of_list: bool, number: u16) -> i32 {
    8 * i32::from(number) + if of_list { -(Tag::List as i32) } else { 8 - Tag::Compound as i32 }
}
