//! Calling a domain's predicates on one engine. Every call leaves the heap as it found it.

use std::ops::ControlFlow;

use super::codec::{Codec, MAX_BYTES, Unfit};
use crate::engine::Engine;
use crate::error::{Exception, Stop};
use crate::gabriel::{Fault, State};
use crate::load::{explain, explain_error};
use crate::machine::Machine;
use crate::machine::database::Definition;
use crate::syntax::{Dialect, WriteOptions, write_term};
use crate::term::{Atom, Cell, Functor, Heap};

/// A culprit in a message is cut off at this depth.
const CULPRIT_DEPTH: usize = 30;

/// These read what a query may have set, outside the database.
const READERS: &[&str] = &["nb_getval", "b_getval", "nb_current", "flag", "get_flag", "current_prolog_flag"];

pub(super) struct Runner {
    pub engine: Engine,
    codec: Codec,
}

/// A predicate that the program defines.
#[derive(Clone, Copy)]
pub(super) struct Predicate {
    pub functor: Functor,
    indicator: &'static str,
}

/// Whether to ask for another answer.
type Flow = Result<ControlFlow<()>, Fault>;

impl Predicate {
    /// Goes on, unless there have been too many answers.
    pub fn within(self, answers: usize, limit: usize) -> Flow {
        if answers > limit {
            Err(Fault::TooManyAnswers { predicate: self.indicator, limit })
        } else {
            Ok(ControlFlow::Continue(()))
        }
    }
}

impl Runner {
    pub fn new(engine: Engine) -> Runner {
        Runner { codec: Codec::new(&engine.machine().atoms), engine }
    }

    pub fn fork(&self) -> Runner {
        Runner { engine: self.engine.fork(), codec: self.codec.clone() }
    }

    #[inline]
    pub fn machine(&mut self) -> &mut Machine {
        self.engine.machine_mut()
    }

    /// The program's own predicate of this `name/arity`.
    pub fn find(&self, indicator: &'static str) -> Option<Predicate> {
        let (machine, (name, arity)) = (self.engine.machine(), indicator.split_once('/')?);
        let functor = Functor::new(machine.atoms.find(name)?, arity.parse().ok()?);
        let found = &machine.database[machine.database.visible(Atom::USER, functor)?];
        (matches!(found.definition, Definition::Static | Definition::Dynamic)
            && !machine.database.is_library(found.module))
        .then_some(Predicate { functor, indicator })
    }

    /// Whether a predicate's answers can change while the program's clauses do not.
    pub fn is_fickle(&mut self, predicate: Predicate) -> bool {
        let mut heap = Heap::default();
        let goal = heap.skeleton(predicate.functor);
        let reached = self.machine().reach_of_goal(&heap, goal, Atom::USER);
        let Machine { atoms, database, .. } = self.engine.machine();
        reached.into_iter().any(|id| READERS.contains(&atoms.name(database[id].functor.name())))
    }

    /// Calls a predicate with a state at the given place and variables elsewhere, and shows each answer's arguments.
    pub fn each<const N: usize>(
        &mut self,
        predicate: Predicate,
        given: Option<(usize, &[u8])>,
        mut answer: impl FnMut(&mut Runner, [Cell; N]) -> Flow,
    ) -> Result<(), Fault> {
        let height = self.machine().heap.len();
        let arguments: [Cell; N] = std::array::from_fn(|place| match given {
            Some((wanted, state)) if wanted == place => self.decode(state),
            _ => self.machine().heap.variable(),
        });
        let goal = self.machine().heap.compound(predicate.functor.name(), &arguments);
        let outcome = self.solve(predicate, goal, |runner| answer(runner, arguments));
        self.machine().heap.truncate(height);
        outcome
    }

    /// Steps through a goal's answers, and blames `predicate` for any error.
    pub fn solve(
        &mut self,
        predicate: Predicate,
        goal: Cell,
        mut answer: impl FnMut(&mut Runner) -> Flow,
    ) -> Result<(), Fault> {
        let raised = |message| Fault::Raised { predicate: predicate.indicator, message };
        let mut query =
            self.machine().open(goal).map_err(|error| raised(explain_error(self.machine(), error).message))?;
        let outcome = loop {
            match self.machine().next_answer(&mut query) {
                Ok(true) => match answer(self) {
                    Ok(ControlFlow::Continue(())) => {}
                    other => break other.map(drop),
                },
                Ok(false) => break Ok(()),
                Err(Exception::Ball(ball)) if self.engine.is_out_of_memory(&ball) => {
                    break Err(Fault::OutOfMemory(predicate.indicator));
                }
                Err(Exception::Ball(ball)) => break Err(raised(explain(self.machine(), &ball).message)),
                Err(Exception::Stop(Stop::Halt(_))) => break Err(raised("a domain may not call halt".to_owned())),
                Err(Exception::Stop(_)) => break Err(Fault::Interrupted),
            }
        };
        self.machine().close(query);
        outcome
    }

    #[inline]
    pub fn decode(&mut self, state: &[u8]) -> Cell {
        let machine = self.engine.machine_mut();
        self.codec.decode(&mut machine.heap, &mut machine.atoms, state)
    }

    /// Encodes a state that `source` gave.
    #[inline]
    pub fn encode(&mut self, source: Predicate, term: Cell, out: &mut Vec<u8>) -> Result<(), Fault> {
        let machine = self.engine.machine();
        self.codec.encode(&machine.heap, &machine.atoms, term, out).map_err(|unfit| match unfit {
            Unfit::NotGround => Fault::NotGround { predicate: source.indicator, term: self.show(term) },
            Unfit::TooLarge => Fault::StateTooLarge { predicate: source.indicator, limit: MAX_BYTES },
        })
    }

    pub fn state(&mut self, source: Predicate, term: Cell) -> Result<State, Fault> {
        let mut bytes = Vec::new();
        self.encode(source, term, &mut bytes).map(|()| bytes.into())
    }

    pub fn wrong_type(&self, source: Predicate, term: Cell, expected: &'static str) -> Fault {
        Fault::WrongType { predicate: source.indicator, term: self.show(term), expected }
    }

    pub fn show(&self, term: Cell) -> String {
        self.text(term, None, WriteOptions { max_depth: Some(CULPRIT_DEPTH), ..spaced() })
    }

    /// A state as text, with the program's own operators unless a dialect is given.
    pub fn write(&mut self, state: &[u8], dialect: Option<&Dialect>, options: WriteOptions<'_>) -> String {
        let height = self.machine().heap.len();
        let term = self.decode(state);
        let text = self.text(term, dialect, options);
        self.machine().heap.truncate(height);
        text
    }

    fn text(&self, term: Cell, dialect: Option<&Dialect>, options: WriteOptions<'_>) -> String {
        let (machine, mut text) = (self.engine.machine(), String::new());
        write_term(&mut text, &machine.heap, term, &machine.atoms, dialect.unwrap_or(&machine.dialect), &options);
        text
    }
}

/// Text that reads back, with a space after each comma.
pub(super) fn spaced() -> WriteOptions<'static> {
    WriteOptions { spacing: true, number_vars: false, ..WriteOptions::quoted() }
}
