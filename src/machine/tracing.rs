//! Watching a query go through the ports of Byrd's boxes.
//!
//! Ordinary code holds no hook for this. While a tracer is attached, each goal of the program is compiled as
//! `'$traced'(Site, Goal)`, which puts a frame and a choicepoint around the real call. So cuts, modules and the
//! retriever of `learn` mode all work as they do untraced.
//!
//! A box is `'$node'(Goal, Parent, Previous, Number, Depth, Site, Level)` on the heap. `Previous` chains the boxes
//! that have not been backtracked over, which are the proof so far.

use std::any::Any;
use std::sync::Arc;

use super::Machine;
use super::database::Definition;
use super::registers::root::{LAST_BOX, OPEN_BOX};
use super::routines::Routine;
use crate::compile::{EntryId, Source, control_operands, is_control};
use crate::error::{Error, Stop};
use crate::term::{Atom, Cell, Functor, Heap, Term, Terms};

/// Is told of every port that the goals of a query pass.
pub trait Tracer: Any + Send {
    fn port(&mut self, machine: &Machine, port: Port, call: &TracedCall) -> Result<Resume, Stop>;

    /// Whether to keep what [`Machine::traced_proof`] needs, which holds on to every goal.
    fn keeps_proof(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Port {
    Call,
    /// `is_last` if the goal has no alternatives left, so that it will pass no further port.
    Exit {
        is_last: bool,
    },
    Redo,
    Fail,
    /// The goal has thrown a ball. It cannot be retried.
    Throw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resume {
    Continue,
    /// Go back to this goal's call.
    Retry,
}

/// One call of a goal.
#[derive(Clone, Debug)]
pub struct TracedCall {
    /// On the machine's heap, without its module.
    pub goal: Cell,
    pub module: Atom,
    /// Calls are numbered from 1 as they are made. The parent of a query's own goals is 0.
    pub number: u64,
    pub parent: u64,
    /// 1 for the query's own goals.
    pub depth: usize,
    /// Where it is written, unless a library is calling it.
    pub site: Option<Site>,
}

#[derive(Clone, Debug)]
pub struct Site {
    pub clause: Arc<Term>,
    /// The number of goals that stand before it in the clause.
    pub position: usize,
}

#[derive(Default)]
pub(super) struct Tracing {
    pub(super) tracer: Option<Box<dyn Tracer>>,
    sites: Vec<Site>,
    calls: u64,
    is_retrying: bool,
}

const GOAL: usize = 0;
const PARENT: usize = 1;
const PREVIOUS: usize = 2;
const LEVEL: usize = 6;

impl Machine {
    /// Attaches a tracer or removes one. No query may be open.
    pub fn set_tracer(&mut self, tracer: Option<Box<dyn Tracer>>) {
        if tracer.is_none() && self.tracing.tracer.is_none() {
            return;
        }
        self.forget_all_code();
        self.tracing = Tracing { tracer, ..Tracing::default() };
    }

    pub fn tracer<T: Tracer>(&self) -> Option<&T> {
        (self.tracing.tracer.as_deref()? as &dyn Any).downcast_ref()
    }

    /// A query's goal, in the form in which the tracer sees it too.
    pub fn traced_goal(&mut self, goal: Cell) -> Cell {
        self.heap.compound(Atom::TRACED, &[Cell::NIL, goal])
    }

    /// The goals that the latest answer rests on, in preorder.
    pub fn traced_proof(&self) -> Vec<TracedCall> {
        let boxes =
            std::iter::successors(Some(self.heap[LAST_BOX]), |&node| self.heap.arguments(node).get(PREVIOUS).copied());
        let mut calls: Vec<TracedCall> = boxes.filter_map(|node| self.read_box(node)).collect();
        calls.reverse();
        calls
    }

    /// Rewrites clauses that are about to be compiled, if they are to be traced.
    pub(super) fn instrument(&mut self, source: &mut Source) {
        if self.tracing.tracer.is_some() {
            for (clause, module) in source.clauses.iter_mut().filter(|(_, module)| *module != Atom::SYSTEM) {
                *clause = self.instrument_clause(&mut source.heap, *clause, *module);
            }
        }
    }

    fn instrument_clause(&mut self, heap: &mut Heap, clause: Cell, module: Atom) -> Cell {
        let Some([head, body]) = heap.matching(clause, Atom::NECK) else { return clause };
        let text = (!self.database.is_library(module)).then(|| Arc::new(Term::new(heap, clause)));
        let (rule, first_site) = (heap.compound(Atom::NECK, &[head, body]), self.tracing.sites.len());
        // Each place holds a goal, in a new copy of the construct above it.
        let mut places = vec![rule.index() + 2];
        while let Some(place) = places.pop() {
            let goal = heap.resolve(heap[place]);
            let (functor, arguments) =
                heap.callable(goal).unwrap_or((Functor::new(Atom::CALL, 1), std::slice::from_ref(&goal)));
            let (arguments, is_cut) = (arguments.to_vec(), goal == Atom::CUT.into());
            let operands = match functor.name() {
                Atom::COLON | Atom::CUT | Atom::CALL => Vec::new(),
                _ if is_control(functor) => control_operands(functor).collect(),
                _ if text.is_none() => self.goals_run_in_place(module, functor),
                _ => Vec::new(),
            };
            // A library shows only the goals that it was given, and those already name their module.
            let is_given =
                functor.name() == Atom::CALL && arguments.first().is_some_and(|&it| heap.resolve(it).is_variable());
            heap[place] = if !operands.is_empty() {
                let copy = heap.compound(functor.name(), &arguments);
                places.extend(operands.iter().rev().map(|operand| copy.index() + 1 + operand));
                copy
            } else if let Some(text) = &text {
                let site = Cell::count(self.tracing.sites.len());
                self.tracing.sites.push(Site { clause: text.clone(), position: self.tracing.sites.len() - first_site });
                let qualified = heap.compound(Atom::COLON, &[module.into(), goal]);
                let traced = heap.compound(Atom::TRACED, &[site, qualified]);
                if is_cut { heap.compound(Atom::COMMA, &[traced, goal]) } else { traced }
            } else if is_given {
                heap.compound(Atom::TRACED, &[Cell::NIL, goal])
            } else {
                goal
            };
        }
        rule
    }

    /// The arguments that a predicate runs as goals with no clause of its own in between.
    fn goals_run_in_place(&mut self, module: Atom, functor: Functor) -> Vec<usize> {
        let id = self.resolve(module, functor);
        let predicate = &self.database[id];
        let is_in_place = predicate.is_inline || matches!(predicate.definition, Definition::Builtin(_));
        let goals =
            predicate.meta.iter().enumerate().filter(|(_, meta)| **meta == Some(super::database::Meta::Goal(0)));
        goals.filter(|_| is_in_place).map(|(position, _)| position).collect()
    }

    /// `'$traced'(Site, Goal)`.
    pub fn enter_box(&mut self) -> Result<EntryId, Error> {
        let (site, (module, goal)) = (self.heap.resolve(self.registers.x[0]), self.unfold_calls(self.registers.x[1]));
        let qualified = self.heap.compound(Atom::COLON, &[module.into(), goal]);
        let is_shown = match self.heap.callable(goal) {
            _ if self.tracing.tracer.is_none() || self.database.is_library(module) => false,
            Some((functor, _)) => control_operands(functor).is_empty() && functor.name() != Atom::TRACED,
            None => false,
        };
        if !is_shown {
            self.registers.x[0] = qualified;
            return self.call(0);
        }
        self.tracing.calls += 1;
        let parent = self.heap[OPEN_BOX];
        let depth = Cell::count(self.read_box(parent).map_or(1, |parent| parent.depth + 1));
        let number = Cell::count(self.tracing.calls as usize);
        let node =
            self.heap.compound(Atom::NODE, &[qualified, parent, self.heap[LAST_BOX], number, depth, site, Cell::NIL]);
        self.registers.x[0] = node;
        self.push_choice(Routine::BoxFail, 1)?;
        self.heap[node.index() + 1 + LEVEL] = self.level();
        self.assign(OPEN_BOX, node);
        if self.tracing.tracer.as_ref().is_some_and(|tracer| tracer.keeps_proof()) {
            self.assign(LAST_BOX, node);
        }
        if self.notify(Port::Call, node)? == Resume::Retry {
            return self.retry(node);
        }
        self.push_frame(Routine::BoxExit, node)?;
        // The box of a cut only announces it. The real one follows in the clause.
        self.registers.x[0] = if goal == Atom::CUT.into() { Atom::TRUE.into() } else { qualified };
        // `catch/3` calls its goals itself, so no clause is there to be rewritten.
        if let Some([attempt, ball, recovery]) = self.heap.matching(goal, Atom::CATCH) {
            let [attempt, recovery] = [attempt, recovery].map(|part| {
                let part = self.heap.compound(Atom::COLON, &[module.into(), part]);
                self.traced_goal(part)
            });
            self.registers.x[0] = self.heap.compound(Atom::CATCH, &[attempt, ball, recovery]);
        }
        self.call(0)
    }

    /// The goal that `call/N` would run, and its module.
    fn unfold_calls(&mut self, goal: Cell) -> (Atom, Cell) {
        let (module, goal) = self.strip_module(Atom::USER, goal);
        let Some((outer, [closure, extra @ ..])) = self.heap.callable(goal) else { return (module, goal) };
        let (inner_module, closure) = self.strip_module(module, *closure);
        match self.heap.callable(closure) {
            Some((functor, own)) if outer.name() == Atom::CALL => {
                let arguments = [own, extra].concat();
                (inner_module, self.heap.compound(functor.name(), &arguments))
            }
            _ => (module, goal),
        }
    }

    pub(super) fn exit_box(&mut self) -> Result<EntryId, Error> {
        let node = self.pop_frame();
        let Some(fields) = self.heap.matching::<7>(node, Atom::NODE) else { return Ok(self.fail()) };
        let is_last = fields[LEVEL] == self.level() && self.fail() == Routine::BoxFail.entry();
        if self.notify(Port::Exit { is_last }, node)? == Resume::Retry {
            return self.retry(node);
        }
        self.assign(OPEN_BOX, fields[PARENT]);
        if is_last {
            self.pop_choice();
        } else {
            self.registers.x[0] = node;
            self.push_choice(Routine::BoxRedo, 1)?;
        }
        Ok(self.succeed())
    }

    pub(super) fn redo_box(&mut self) -> Result<EntryId, Error> {
        let [node] = self.resume_iteration();
        if self.notify(Port::Redo, node)? == Resume::Retry { self.retry(node) } else { Ok(self.fail()) }
    }

    pub(super) fn fail_box(&mut self) -> Result<EntryId, Error> {
        let [node] = self.resume_iteration();
        let is_retried =
            std::mem::take(&mut self.tracing.is_retrying) || self.notify(Port::Fail, node)? == Resume::Retry;
        let Some([goal, .., site, _]) = self.heap.matching::<7>(node, Atom::NODE).filter(|_| is_retried) else {
            return Ok(self.fail());
        };
        self.registers.x[..2].copy_from_slice(&[site, goal]);
        self.enter_box()
    }

    /// Backtracks to the choicepoint under a box, which then calls its goal again.
    fn retry(&mut self, node: Cell) -> Result<EntryId, Error> {
        let level = 8 * self.heap.arguments(node)[LEVEL].index();
        let found = self.choices(self.base).find(|&record| record == level);
        if let Some(record) = found.filter(|&record| self.alternative_of(record) == Routine::BoxFail.entry()) {
            self.cut_with_cleanup(record)?;
            self.tracing.is_retrying = true;
        }
        Ok(self.fail())
    }

    pub(super) fn note_throw(&mut self) {
        if self.tracing.tracer.is_some() {
            // The ball is already on its way, whatever the tracer would like.
            let _ = self.notify(Port::Throw, self.heap[OPEN_BOX]);
        }
    }

    fn notify(&mut self, port: Port, node: Cell) -> Result<Resume, Stop> {
        if self.is_interrupted() {
            return Err(Stop::Interrupt);
        }
        let Some((call, mut tracer)) = self.read_box(node).and_then(|call| Some((call, self.tracing.tracer.take()?)))
        else {
            return Ok(Resume::Continue);
        };
        let resume = tracer.port(self, port, &call);
        self.tracing.tracer = Some(tracer);
        resume
    }

    fn read_box(&self, node: Cell) -> Option<TracedCall> {
        let fields @ [_, parent, _, number, depth, site, _] = self.heap.matching(node, Atom::NODE)?;
        let (module, goal) = self.strip_module(Atom::USER, fields[GOAL]);
        let parent =
            self.heap.matching::<7>(parent, Atom::NODE).map_or(0, |[_, _, _, number, ..]| number.index() as u64);
        let site = site.as_small().and_then(|site| self.tracing.sites.get(site as usize)).cloned();
        Some(TracedCall { goal, module, number: number.index() as u64, parent, depth: depth.index(), site })
    }
}
