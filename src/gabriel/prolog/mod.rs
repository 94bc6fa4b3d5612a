//! A Prolog program as a [`Domain`]. Each thread has its own fork of the engine, and reads answers straight off its
//! heap. So a domain cannot change the program that it came from, and what it prints is dropped.

mod codec;
mod runner;

use std::ops::ControlFlow;

use super::space::MOVE_LIMIT;
use super::{Domain, Fault, Features, Found, Mistake, Move, Reading, State, Status};
use crate::engine::{Allowance, Engine, Mode};
use crate::syntax::{Dialect, Reader, Syntax, WriteOptions};
use crate::term::{Atom, Cell, Number, Terms, View};
use runner::{Predicate, Runner};

/// The most answers of `attribute/3` for one state, and the most states in all the paths.
const ATTRIBUTE_LIMIT: usize = 10_000;
const PATH_LIMIT: usize = 1_000_000;

/// A state in a message is cut off at this depth or length.
const SHOWN_DEPTH: usize = 100;

pub struct PrologDomain {
    runner: Runner,
    predicates: Predicates,
    allowance: Allowance,
    /// The latest successor, and its canonical form.
    buffers: [Vec<u8>; 2],
}

#[derive(Clone, Copy)]
struct Predicates {
    moves: Predicate,
    solved: Predicate,
    attribute: Predicate,
    state: Option<Predicate>,
    start: Option<Predicate>,
    solution_path: Option<Predicate>,
    opponent_to_move: Option<Predicate>,
    failed: Option<Predicate>,
    canonical: Option<Predicate>,
    heuristic: Option<Predicate>,
    show_state: Option<Predicate>,
}

impl PrologDomain {
    /// The domain that the engine's program defines at this moment.
    pub fn new(engine: &Engine) -> Result<PrologDomain, Fault> {
        let allowance = engine.allowance();
        let mut engine = engine.worker(allowance).ok_or(Fault::OutOfMemory("copying the program"))?;
        engine.set_mode(Mode::Prolog);
        let runner = Runner::new(engine);
        let required = |indicator| runner.find(indicator).ok_or(Fault::MissingPredicate(indicator));
        let predicates = Predicates {
            moves: required("move/3")?,
            solved: required("solved/1")?,
            attribute: required("attribute/3")?,
            state: runner.find("state/1"),
            start: runner.find("start/1"),
            solution_path: runner.find("solution_path/1"),
            opponent_to_move: runner.find("opponent_to_move/1"),
            failed: runner.find("failed/1"),
            canonical: runner.find("canonical/2"),
            heuristic: runner.find("heuristic/2"),
            show_state: runner.find("show_state/1"),
        };
        predicates
            .state
            .or(predicates.start)
            .or(predicates.solution_path)
            .ok_or(Fault::MissingPredicate("state/1 or start/1"))?;
        Ok(PrologDomain { runner, predicates, allowance, buffers: Default::default() })
    }

    /// Whether its states or moves may depend on a global variable or a flag.
    pub fn is_fickle(&mut self) -> bool {
        let Predicates { moves, solved, attribute, state, start, solution_path, .. } = self.predicates;
        let Predicates { opponent_to_move, failed, canonical, heuristic, .. } = self.predicates;
        let optional = [state, start, solution_path, opponent_to_move, failed, canonical, heuristic];
        optional.into_iter().flatten().chain([moves, solved, attribute]).any(|it| self.runner.is_fickle(it))
    }

    /// What `read` makes of the first answer, with the state as the first argument.
    fn once<T, const N: usize>(
        &mut self,
        predicate: Option<Predicate>,
        state: Option<&[u8]>,
        mut read: impl FnMut(&mut Runner, Predicate, [Cell; N]) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        let (Some(predicate), mut first) = (predicate, None) else { return Ok(None) };
        self.runner.each(predicate, state.map(|state| (0, state)), |runner, arguments| {
            first = Some(read(runner, predicate, arguments)?);
            Ok(ControlFlow::Break(()))
        })?;
        Ok(first)
    }

    fn holds(&mut self, predicate: Option<Predicate>, state: &[u8]) -> Result<bool, Fault> {
        Ok(self.once(predicate, Some(state), |_, _, [_]| Ok(()))?.is_some())
    }
}

/// Encodes the canonical form of a term.
fn fold(runner: &mut Runner, canonical: Predicate, term: Cell, out: &mut Vec<u8>) -> Result<(), Fault> {
    let folded = runner.machine().heap.variable();
    let goal = runner.machine().heap.compound(canonical.functor.name(), &[term, folded]);
    let mut answered = false;
    runner.solve(canonical, goal, |runner| {
        answered = true;
        runner.encode(canonical, folded, out).map(ControlFlow::Break)
    })?;
    if answered { Ok(()) } else { Err(Fault::NoCanonical(runner.show(term))) }
}

impl Domain for PrologDomain {
    fn fork(&self) -> Box<dyn Domain> {
        Box::new(PrologDomain { runner: self.runner.fork(), buffers: Default::default(), ..*self })
    }

    fn features(&self) -> Features {
        let Predicates { state, opponent_to_move, heuristic, .. } = self.predicates;
        Features {
            enumerates: state.is_some(),
            two_players: opponent_to_move.is_some(),
            heuristic: heuristic.is_some(),
        }
    }

    fn roots(&mut self, found: &mut dyn FnMut(&[u8]) -> ControlFlow<()>) -> Result<(), Fault> {
        let (mut flow, [state, _]) = (ControlFlow::Continue(()), &mut self.buffers);
        for predicate in [self.predicates.start, self.predicates.state].into_iter().flatten() {
            if flow.is_continue() {
                self.runner.each(predicate, None, |runner, [root]| {
                    runner.encode(predicate, root, state)?;
                    flow = found(state);
                    Ok(flow)
                })?;
            }
        }
        Ok(())
    }

    fn successors(&mut self, state: &[u8], found: Found<'_>) -> Result<(), Fault> {
        let ([next, folded], Predicates { moves, canonical, .. }) = (&mut self.buffers, self.predicates);
        self.runner.each(moves, Some((0, state)), |runner, [_, _, successor]| {
            runner.encode(moves, successor, next)?;
            let Some(canonical) = canonical else { return Ok(found(next, next)) };
            fold(runner, canonical, successor, folded)?;
            Ok(found(next, folded))
        })
    }

    fn moves(&mut self, state: &[u8]) -> Result<Vec<Move>, Fault> {
        let (predicate, mut moves) = (self.predicates.moves, Vec::new());
        self.runner.each(predicate, Some((0, state)), |runner, [_, name, next]| {
            moves.push(Move { name: runner.show(name), next: runner.state(predicate, next)? });
            predicate.within(moves.len(), MOVE_LIMIT)
        })?;
        Ok(moves)
    }

    fn status(&mut self, state: &[u8]) -> Result<Status, Fault> {
        Ok(Status {
            opponent_to_move: self.holds(self.predicates.opponent_to_move, state)?,
            solved: self.holds(Some(self.predicates.solved), state)?,
            failed: self.holds(self.predicates.failed, state)?,
        })
    }

    fn attributes(&mut self, state: &[u8], found: &mut dyn FnMut(&str, Reading<'_>)) -> Result<(), Fault> {
        let (predicate, mut answers) = (self.predicates.attribute, 0);
        self.runner.each(predicate, Some((1, state)), |runner, [name, _, value]| {
            let machine = runner.engine.machine();
            let View::Atom(name) = machine.heap.view(name) else {
                return Err(runner.wrong_type(predicate, name, "an atom that names an attribute"));
            };
            let name = machine.atoms.name(name);
            match (machine.heap.view(value), machine.heap.as_number(value)) {
                (View::Atom(atom), _) => found(name, Reading::Atom(machine.atoms.name(atom))),
                (_, Some(Number::Integer(value))) => found(name, Reading::Integer(value)),
                _ => return Err(Fault::UnfitValue { name: name.to_owned(), value: runner.show(value) }),
            }
            answers += 1;
            predicate.within(answers, ATTRIBUTE_LIMIT)
        })
    }

    fn write(&mut self, state: &[u8]) -> String {
        self.runner.write(state, None, WriteOptions { max_depth: Some(SHOWN_DEPTH), ..runner::spaced() })
    }

    fn write_portably(&mut self, state: &[u8]) -> String {
        let standard = Dialect::new(&mut self.runner.machine().atoms, true);
        self.runner.write(state, Some(&standard), WriteOptions { priority: 999, ..runner::spaced() })
    }

    fn read(&mut self, text: &str) -> Result<State, Mistake> {
        let (machine, closed) = (self.runner.machine(), format!("{text}\n.\n"));
        let height = machine.heap.len();
        let read = Reader::default().read(
            &closed,
            &mut 0,
            Syntax::Prolog,
            &machine.dialect,
            &mut machine.heap,
            &mut machine.atoms,
        )?;
        let state = read.and_then(|parsed| self.runner.state(self.predicates.moves, parsed.term).ok());
        self.runner.machine().heap.truncate(height);
        state.ok_or_else(|| Mistake::Expected { expected: "a ground term", found: text.to_owned() })
    }

    fn canonical(&mut self, state: &[u8]) -> Result<State, Fault> {
        let folded =
            self.once(self.predicates.canonical, Some(state), |runner, by, [_, folded]| runner.state(by, folded))?;
        match self.predicates.canonical {
            Some(_) => folded.ok_or(Fault::Failed("canonical/2")),
            None => Ok(state.into()),
        }
    }

    fn start(&mut self) -> Result<Option<State>, Fault> {
        self.once(self.predicates.start, None, |runner, by, [start]| runner.state(by, start))
    }

    fn paths(&mut self) -> Result<Vec<Vec<State>>, Fault> {
        let (Some(predicate), mut paths, mut total) = (self.predicates.solution_path, Vec::new(), 0) else {
            return Ok(Vec::new());
        };
        self.runner.each(predicate, None, |runner, [path]| {
            let mut items = runner.engine.machine().heap.items(path);
            let states: Vec<Cell> = items.by_ref().collect();
            if items.rest() != Cell::NIL {
                return Err(runner.wrong_type(predicate, path, "a list of states"));
            }
            total += states.len().max(1);
            paths.push(states.into_iter().map(|state| runner.state(predicate, state)).collect::<Result<_, _>>()?);
            predicate.within(total, PATH_LIMIT)
        })?;
        Ok(paths)
    }

    fn heuristic(&mut self, state: &[u8]) -> Result<Option<f32>, Fault> {
        self.once(self.predicates.heuristic, Some(state), |runner, by, [_, value]| {
            match runner.engine.machine().heap.view(value) {
                View::Integer(value) => Ok(value as f32),
                View::Float(value) if (value as f32).is_finite() => Ok(value as f32),
                _ => Err(runner.wrong_type(by, value, "a number")),
            }
        })
    }

    fn draw(&mut self, state: &[u8]) -> Result<Option<String>, Fault> {
        let Some(predicate) = self.predicates.show_state else { return Ok(None) };
        let height = self.runner.machine().heap.len();
        let term = self.runner.decode(state);
        let machine = self.runner.machine();
        let (text, show) = (machine.heap.variable(), machine.heap.compound(predicate.functor.name(), &[term]));
        let sink = machine.heap.compound(Atom::ATOM, &[text]);
        let goal = machine.heap.compound(machine.atoms.intern("with_output_to"), &[sink, show]);
        let mut drawing = None;
        let outcome = self.runner.solve(predicate, goal, |runner| {
            let machine = runner.machine();
            drawing = machine.heap.resolve(text).as_atom().map(|atom| machine.atoms.name(atom).to_owned());
            Ok(ControlFlow::Break(()))
        });
        self.runner.machine().heap.truncate(height);
        outcome.map(|()| drawing)
    }

    fn allowance(&self) -> Allowance {
        self.allowance
    }

    fn set_memory_limit(&mut self, bytes: usize) {
        self.runner.engine.set_memory_limit(bytes);
    }
}
