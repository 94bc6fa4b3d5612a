//! Code that builds terms on the heap.

use rustc_hash::FxHashMap;

use super::sequence::Generator;
use super::state::Fact;
use super::{Instruction, Register};
use crate::term::{Cell, Functor, Tag, Term, Terms};

/// A ground term of more cells than this is copied from a stored one.
const LITERAL_CELLS: usize = 48;

impl Generator<'_> {
    /// A register that holds `term`.
    pub fn value(&mut self, term: Cell) -> Register {
        self.state.register_of(term).unwrap_or_else(|| {
            let to = self.home(term);
            self.put(to, term);
            if let Some(key) = self.cells.key(term) {
                self.state.facts.insert(to, Fact::Key(key, None));
            }
            to
        })
    }

    /// The register that `term` should go to.
    pub fn home(&mut self, term: Cell) -> Register {
        let reserved = self.state.reserved.get(&term).and_then(|place| place.register);
        reserved.filter(|_| self.state.is_fresh(term)).unwrap_or_else(|| self.temporary())
    }

    pub fn put(&mut self, to: Register, term: Cell) {
        if term.is_immediate() {
            return self.code.emit(Instruction::Constant { to, value: term });
        }
        if !term.is_variable() {
            return self.build(to, term);
        }
        let place = self.state.places.entry(term).or_default();
        match (place.register, place.slot) {
            (Some(from), _) if from == to => {}
            (Some(from), _) => self.code.emit(Instruction::Move { to, from }),
            (None, Some(slot)) => self.code.emit(Instruction::LoadSlot { to, slot }),
            (None, None) if self.state.exposed.contains(&term) => self.code.emit(Instruction::GetLevel { to }),
            (None, None) => self.code.emit(Instruction::PushVariable { to }),
        }
        place.register.get_or_insert(to);
    }

    /// Builds inner terms first, and last arguments before first ones, so that a long list needs few registers.
    fn build(&mut self, target: Register, term: Cell) {
        let sizes = ground_sizes(self.cells, term);
        let mut built: Vec<Register> = Vec::new();
        let mut spare: Vec<Register> = Vec::new();
        let mut pending = vec![(term, false)];
        while let Some((term, ready)) = pending.pop() {
            let literal = sizes.get(&term).is_some_and(|&size| size > LITERAL_CELLS);
            let run = if literal { Vec::new() } else { self.run_from(term, &sizes) };
            let last = run.last().map_or(&[][..], |&last| self.cells.arguments(last));
            if !ready && !literal {
                pending.push((term, true));
                let inner = last.iter().map(|&argument| self.cells.resolve(argument));
                pending.extend(inner.filter(|&argument| is_built(argument)).map(|argument| (argument, false)));
                continue;
            }
            let to = if pending.is_empty() { target } else { spare.pop().unwrap_or_else(|| self.temporary()) };
            if literal {
                self.code.emit(Instruction::Literal { to, term: Box::new(Term::new(self.cells, term)) });
            } else {
                self.open(to, term);
            }
            for (number, &part) in run.iter().enumerate() {
                for argument in self.cells.arguments(part).iter().map(|&argument| self.cells.resolve(argument)) {
                    if !is_built(argument) {
                        self.push(argument, &mut spare);
                    } else if number + 1 < run.len() {
                        self.code.emit(Instruction::PushNext { tag: argument.tag() });
                        let header = self.cells.key(argument).filter(|_| argument.is(Tag::Compound));
                        header.into_iter().for_each(|value| self.code.emit(Instruction::PushConstant { value }));
                    } else if let Some(from) = built.pop() {
                        self.code.emit(Instruction::Push { from });
                        spare.push(from);
                    }
                }
            }
            built.push(to);
        }
    }

    /// A term, and each last argument in turn that can be laid out straight after it. Such a list is read in the order of
    /// its addresses, which the processor is best at.
    fn run_from(&self, term: Cell, sizes: &FxHashMap<Cell, usize>) -> Vec<Cell> {
        let next = |term: &Cell| {
            let (&last, others) = self.cells.arguments(*term).split_last()?;
            let last = self.cells.resolve(last);
            let follows = last.is_compound() && sizes.get(&last).is_none_or(|&size| size <= LITERAL_CELLS);
            (follows && !others.iter().any(|&other| is_built(self.cells.resolve(other)))).then_some(last)
        };
        std::iter::successors(Some(term), next).collect()
    }

    fn open(&mut self, to: Register, term: Cell) {
        match term.tag() {
            Tag::Compound => {
                let functor = Functor::from_cell(self.cells[term.index()]);
                self.code.emit(Instruction::OpenCompound { to, functor });
            }
            tag => self.code.emit(Instruction::Open { to, tag }),
        }
        if term.is(Tag::Boxed) {
            self.cells.boxed(term).iter().for_each(|&value| self.code.emit(Instruction::PushConstant { value }));
        }
    }

    fn push(&mut self, argument: Cell, spare: &mut Vec<Register>) {
        if argument.is_immediate() {
            self.code.emit(Instruction::PushConstant { value: argument });
        } else if self.is_void(argument) && self.state.is_fresh(argument) {
            let to = spare.pop().unwrap_or_else(|| self.temporary());
            self.code.emit(Instruction::PushVariable { to });
            spare.push(to);
        } else if self.state.is_fresh(argument) {
            self.value(argument);
        } else {
            let from = self.value(argument);
            self.code.emit(Instruction::Push { from });
        }
    }
}

fn is_built(term: Cell) -> bool {
    term.is_pointer() && !term.is_variable()
}

/// The number of cells in each ground subterm of `term`.
fn ground_sizes(cells: &[Cell], term: Cell) -> FxHashMap<Cell, usize> {
    let mut parents_first = vec![term];
    let mut next = 0;
    while let Some(&term) = parents_first.get(next) {
        let arguments = cells.arguments(term).iter().map(|&argument| cells.resolve(argument));
        parents_first.extend(arguments.filter(|&argument| is_built(argument)));
        next += 1;
    }
    let mut sizes = FxHashMap::default();
    for &term in parents_first.iter().rev() {
        let own = if term.is(Tag::Boxed) { cells.boxed(term).len() } else { cells.arguments(term).len() };
        let arguments = cells.arguments(term).iter().map(|&argument| cells.resolve(argument));
        let inner: Option<usize> =
            arguments.filter(|argument| argument.is_pointer()).map(|argument| sizes.get(&argument)).sum();
        sizes.extend(inner.map(|inner| (term, own + inner)));
    }
    sizes
}
