//! Indexing: a tree of questions that rule branches of a choice out before any is tried.
//!
//! A question asks for the key of any register, an argument's own arguments included, compares two integers, or looks for
//! a clash between two terms. It binds nothing and never raises, and a branch is dropped only if it would have failed
//! without effect. Each leaf compiles its branches afresh with the answers in hand, within a budget for code size.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::goal::{Choice, Goal, Later};
use super::sequence::{End, Generator};
use super::state::{Fact, Operand, State};
use super::unify::argument_offset;
use super::{Instruction, Label, Orderings, Register};
use crate::term::{Cell, Functor, Tag, Terms};

/// How many copies of each branch, on average, the leaves may hold.
const COPIES: usize = 8;

/// No more questions are asked once there are this many instructions for each cell of the source.
const CODE_PER_CELL: usize = 32;

/// The arguments of a term that has up to this many can be asked about in turn.
const LOADED_ARGUMENTS: usize = 8;

/// Up to this many keys are tested one by one, and more by bisection.
const LINEAR_KEYS: usize = 4;

#[derive(Clone, Copy)]
enum Question {
    Key(Register),
    Order(Orderings, Operand, Operand),
    /// Whether two terms that the first branch unifies plainly differ.
    Clash(Register, Register),
}

/// A branch that may still succeed, with what it requires that is not known yet.
struct Candidate<'a> {
    goals: &'a [Goal],
    keys: Vec<(Register, Cell)>,
    clash: Option<Question>,
    comparison: Option<Question>,
    /// Whether it may bind before that comparison.
    binds: bool,
}

impl Candidate<'_> {
    fn key_of(&self, register: Register) -> Option<Cell> {
        self.keys.iter().find(|entry| entry.0 == register).map(|entry| entry.1)
    }
}

/// What stays the same throughout one tree.
struct Tree<'a, 'b> {
    choice: &'a Choice,
    later: &'a Later<'a>,
    end: &'a mut End<'b>,
}

impl Generator<'_> {
    pub fn choice(&mut self, choice: &Choice, later: &Later, end: &mut End) {
        self.state.exposed.push(choice.level);
        let branches: Vec<&[Goal]> = choice.branches.iter().map(Vec::as_slice).collect();
        // Nested choices would multiply their copies, so only the choice of clauses gets the whole budget.
        let budget = if choice.of_clauses { COPIES * branches.len().max(3) } else { 2 * branches.len() };
        self.select(&mut Tree { choice, later, end }, &branches, budget);
    }

    fn select(&mut self, tree: &mut Tree, branches: &[&[Goal]], budget: usize) {
        let candidates: Vec<Candidate> =
            branches.iter().filter_map(|goals| probe(self.cells, &self.state, goals)).collect();
        let branches: Vec<&[Goal]> = candidates.iter().map(|candidate| candidate.goals).collect();
        // Nested choices would otherwise multiply their copies without end.
        let budget = if self.code.length() > CODE_PER_CELL * self.cells.len() { 0 } else { budget };
        match best_question(tree.choice, &candidates, budget) {
            Some(Question::Key(register)) => self.switch(tree, &candidates, register, budget),
            Some(Question::Order(accept, left, right)) => self.order(tree, &branches, (accept, left, right), budget),
            Some(Question::Clash(left, right)) => {
                let (target, before) = (self.code.label(), self.state.clone());
                self.code.emit(Instruction::JumpIfClash { left, right, target });
                self.state.glanced.push((left, right));
                self.select(tree, &branches, budget / 2);
                self.code.place(target);
                self.state = before;
                self.select(tree, &branches[1..], budget / 2);
            }
            None => self.chain(tree.choice, &branches, tree.later, tree.end),
        }
    }

    fn switch(&mut self, tree: &mut Tree, candidates: &[Candidate], term: Register, budget: usize) {
        let (keys, copies) = outcomes(candidates, term);
        let mut cases: Vec<(Cell, Label)> = keys.into_iter().map(|key| (key, self.code.label())).collect();
        let (on_variable, otherwise, key) = (self.code.label(), self.code.label(), self.temporary());
        let on_list = cases.iter().find(|case| case.0 == Functor::LIST.cell()).map_or(otherwise, |case| case.1);
        self.code.emit(Instruction::Switch { term, key, on_variable, on_list });
        cases.sort_by_key(|case| case.0.0 as i64);
        let others: Vec<(Cell, Label)> = cases.iter().copied().filter(|case| case.1 != on_list).collect();
        self.dispatch(key, &others, otherwise);

        let before = self.state.clone();
        let keyed = cases.into_iter().map(|(key, label)| (Fact::Key(key, None), label));
        for (fact, label) in keyed.chain([(Fact::Bound, otherwise), (Fact::Unbound, on_variable)]) {
            let survives = |candidate: &&Candidate| match (fact, candidate.key_of(term)) {
                (Fact::Unbound, _) | (_, None) => true,
                (_, Some(wanted)) => fact == Fact::Key(wanted, None),
            };
            let branches: Vec<&[Goal]> = candidates.iter().filter(survives).map(|candidate| candidate.goals).collect();
            self.code.place(label);
            self.state = before.clone();
            let fact = if branches.len() > 1 { self.load_arguments(term, fact) } else { fact };
            self.state.facts.insert(term, fact);
            self.select(tree, &branches, budget * branches.len() / copies);
        }
    }

    fn dispatch(&mut self, key: Register, cases: &[(Cell, Label)], otherwise: Label) {
        if cases.len() > LINEAR_KEYS {
            let ((low, high), target) = (cases.split_at(cases.len() / 2), self.code.label());
            self.code.emit(Instruction::JumpIfBelow { key, value: high[0].0, target });
            self.dispatch(key, high, otherwise);
            self.code.place(target);
            return self.dispatch(key, low, otherwise);
        }
        cases.iter().for_each(|&(value, target)| self.code.emit(Instruction::JumpIfEqual { key, value, target }));
        self.code.emit(Instruction::Jump { target: otherwise });
    }

    fn load_arguments(&mut self, from: Register, fact: Fact) -> Fact {
        let Fact::Key(key, _) = fact else { return fact };
        let functor = Functor::from_cell(key);
        if !key.is(Tag::Header) || key.is_box_header() || functor.arity() > LOADED_ARGUMENTS {
            return fact;
        }
        let first = self.temporaries(functor.arity());
        for number in 0..functor.arity() as u16 {
            let offset = argument_offset(functor == Functor::LIST, number);
            self.code.emit(Instruction::Load { to: Register(first.0 + number), from, offset });
        }
        Fact::Key(key, Some(first))
    }

    fn order(&mut self, tree: &mut Tree, branches: &[&[Goal]], question: (Orderings, Operand, Operand), budget: usize) {
        let (accept, first, second) = question;
        let [left, right] = [first, second].map(|operand| match operand {
            Operand::Constant(constant) => self.value(constant),
            Operand::Register(register) => {
                self.state.facts.entry(register).or_insert_with(|| {
                    self.code.emit(Instruction::Resolve { to: register, from: register });
                    Fact::Resolved
                });
                register
            }
        });
        let [holds, fail, unknown] = [(); 3].map(|()| self.code.label());
        self.code.emit(Instruction::Order { left, right, accept, fail, unknown });
        let before = self.state.clone();
        let possible = before.order(first, second).flatten().unwrap_or(Orderings::ANY).0;
        let outcomes = [(holds, Some(possible & accept.0)), (fail, Some(possible & !accept.0)), (unknown, None)];
        for (label, possible) in outcomes {
            self.code.place(label);
            self.state = before.clone();
            self.state.orders.push((first, second, possible.map(Orderings)));
            if possible.is_some() {
                for register in [left, right] {
                    self.state.facts.insert(register, Fact::Bound);
                }
            }
            self.select(tree, branches, if possible.is_some() { (budget - branches.len()) / 2 } else { 0 });
        }
    }
}

/// The keys that candidates want in a register, and how many branches a switch on it leaves in all its outcomes.
fn outcomes(candidates: &[Candidate], register: Register) -> (IndexSet<Cell>, usize) {
    let keys: IndexSet<Cell> = candidates.iter().filter_map(|candidate| candidate.key_of(register)).collect();
    let open = candidates.iter().filter(|candidate| candidate.key_of(register).is_none()).count();
    let copies = 2 * candidates.len() + open * keys.len();
    (keys, copies)
}

fn best_question(choice: &Choice, candidates: &[Candidate], budget: usize) -> Option<Question> {
    let [first, _, ..] = candidates else { return None };
    // A guarded branch costs no choicepoint, so a question must do more than test it early.
    let guarded = choice.is_guarded(first.goals);
    let registers: IndexSet<Register> =
        candidates.iter().flat_map(|candidate| &candidate.keys).map(|key| key.0).collect();
    let switches = registers.into_iter().filter_map(|register| {
        let (keys, copies) = outcomes(candidates, register);
        let shared = candidates.iter().all(|candidate| candidate.key_of(register).is_some());
        // A key that may rule out the first branch may spare its choicepoint.
        let spares = !guarded && first.key_of(register).is_some();
        let merit = if keys.len() > 1 { 3 } else { u8::from(shared || spares) };
        (copies <= budget && (merit > 0 || !guarded)).then_some((merit, Question::Key(register)))
    });
    let comparison = match guarded {
        true => first.comparison.filter(|_| first.binds),
        false => candidates.iter().find_map(|candidate| candidate.comparison),
    };
    let comparison = comparison.filter(|_| budget >= 2 * candidates.len()).map(|question| (2, question));
    let clash = first.clash.filter(|_| !guarded && budget >= 2 * candidates.len()).map(|question| (1, question));
    switches.chain(comparison).chain(clash).min_by_key(|entry| std::cmp::Reverse(entry.0)).map(|entry| entry.1)
}

/// Reads a branch as far as the first goal that could raise or have an effect. `None` if it is sure to fail by then.
fn probe<'a>(cells: &[Cell], state: &State, goals: &'a [Goal]) -> Option<Candidate<'a>> {
    let mut candidate = Candidate { goals, keys: Vec::new(), clash: None, comparison: None, binds: false };
    let mut aliases: FxHashMap<Cell, Register> = FxHashMap::default();
    for goal in goals {
        let register = |term: Cell| state.register_of(term).or(aliases.get(&term).copied());
        match *goal {
            Goal::Unify(left, right) => {
                let pair = register(left).map(|from| (from, right)).or(register(right).map(|from| (from, left)));
                let mut pending: Vec<(Register, Cell)> = pair.into_iter().collect();
                while let Some((from, pattern)) = pending.pop() {
                    match (cells.key(pattern), state.facts.get(&from)) {
                        (None, fact) => {
                            let other =
                                state.register_of(pattern).unwrap_or_else(|| *aliases.entry(pattern).or_insert(from));
                            let is_unbound = [fact, state.facts.get(&other)].contains(&Some(&Fact::Unbound));
                            candidate.binds |= other != from;
                            if other != from && !is_unbound && !state.glanced.contains(&(other, from)) {
                                candidate.clash.get_or_insert(Question::Clash(other, from));
                            }
                        }
                        (Some(wanted), Some(&Fact::Key(known, _))) if known != wanted => return None,
                        (Some(_), Some(Fact::Key(_, Some(first)))) => {
                            let parts = cells.arguments(pattern).iter().enumerate().rev();
                            pending
                                .extend(parts.map(|(at, &part)| (Register(first.0 + at as u16), cells.resolve(part))));
                        }
                        (Some(_), Some(Fact::Key(..))) => {}
                        (Some(wanted), fact) => {
                            candidate.binds = true;
                            if matches!(fact, None | Some(Fact::Resolved)) {
                                candidate.keys.push((from, wanted));
                            }
                        }
                    }
                }
            }
            Goal::Compare(accept, left, right) => {
                let operand = |term: Cell| {
                    register(term).map(Operand::Register).or(term.is(Tag::Integer).then_some(Operand::Constant(term)))
                };
                let (Some(left), Some(right)) = (operand(left), operand(right)) else { break };
                match state.decide(accept, left, right) {
                    Some(true) => continue,
                    Some(false) => return None,
                    None if state.order(left, right) == Some(None) => {}
                    None => candidate.comparison = Some(Question::Order(accept, left, right)),
                }
                break;
            }
            Goal::Type(..) | Goal::Identical(..) => {}
            _ => break,
        }
    }
    Some(candidate)
}
