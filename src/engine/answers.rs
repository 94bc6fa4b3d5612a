//! Asking a query and stepping through its answers.
//!
//! Control rules may lead a search into a loop or an error that source order avoids. So a query that used them and
//! ends that way is run again without them, and learning never costs an answer.

use rustc_hash::FxHashMap;

use super::{Engine, Recording, Statement};
use crate::error::{Exception, Stop};
use crate::load::module_of;
use crate::machine::retriever::{Order, Retrieval};
use crate::machine::{Purity, Query, Tracer};
use crate::term::{Atom, Cell, Term, Terms};

/// How the search for an answer ended.
#[derive(Clone, Debug)]
pub enum Status {
    Proved,
    Failed,
    /// An uncaught ball. [`explain`](crate::load::explain) makes a sentence of it.
    Error(Term),
    Stopped(Stop),
}

pub(super) struct OpenQuery {
    query: Result<Query, Exception>,
    /// The length of the heap before the query was put on it.
    height: usize,
    pub(super) goal: Cell,
    pub(super) variables: Cell,
    pub(super) names: Vec<Atom>,
    recording: Recording,
    /// Whether control rules are in use, so that the query may have to be run again.
    is_guided: bool,
    /// The answers given under control rules, which a second run skips.
    given: FxHashMap<Term, usize>,
    is_at_answer: bool,
    /// The matches of the first run, if this is the second.
    earlier_matches: u64,
}

/// The open query, at its latest answer.
pub struct Answers<'a> {
    engine: &'a Engine,
    open: &'a OpenQuery,
}

impl Engine {
    /// Opens a query in place of any that is open. Nothing runs until [`Self::next_answer`].
    pub fn ask(&mut self, statement: &Statement, recording: Recording) {
        self.open_query(statement, recording, None);
    }

    /// The same for a caller that holds no atom which it has not kept, so that those of earlier queries can be freed.
    pub(crate) fn ask_holding_no_atoms(&mut self, statement: &Statement) {
        self.ask(statement, Recording::Off);
        // In `learn` mode the engine itself holds some.
        if let (Some(OpenQuery { query: Ok(query), .. }), false) = (&mut self.open, self.machine.retriever.is_on()) {
            query.keeps_atoms = false;
        }
    }

    /// Keeps every present atom for good.
    pub(crate) fn keep_atoms(&mut self) {
        self.machine.atoms.keep_all();
    }

    /// The same as [`Self::ask`], with a tracer that stays attached until the query is closed.
    pub fn ask_traced(&mut self, statement: &Statement, tracer: Box<dyn Tracer>) {
        self.open_query(statement, Recording::Off, Some(tracer));
    }

    fn open_query(&mut self, statement: &Statement, recording: Recording, tracer: Option<Box<dyn Tracer>>) {
        let (machine, is_traced) = (self.machine_mut(), tracer.is_some());
        machine.set_tracer(tracer);
        let module = module_of(statement.syntax);
        let order = match machine.retriever.is_on() {
            true if machine.purity_of_goal(statement.cells(), statement.term(), module) == Purity::Effect => {
                Order::Source
            }
            true if machine.retriever.controls.any_in_use() => Order::Guided,
            _ => Order::Unguided,
        };
        let is_guided = order == Order::Guided;
        let (height, packed) = (machine.heap.len(), machine.heap.load(statement.cells()));
        let [goal, variables] = machine.heap.matching(packed, Atom::NODE).unwrap_or([packed, Cell::NIL]);
        // On the heap, the collector of atoms sees the names.
        machine.heap.list(statement.names.iter().map(|&name| name.into()));
        let goal = if module == Atom::USER { goal } else { machine.heap.compound(Atom::COLON, &[module.into(), goal]) };
        let goal = if is_traced { machine.traced_goal(goal) } else { goal };
        let query = self.start(goal, Retrieval { recording, order });
        let (names, given) = (statement.names.clone(), FxHashMap::default());
        self.open = Some(OpenQuery {
            query,
            height,
            goal,
            variables,
            names,
            recording,
            is_guided,
            given,
            is_at_answer: false,
            earlier_matches: 0,
        });
    }

    fn start(&mut self, goal: Cell, retrieval: Retrieval) -> Result<Query, Exception> {
        let machine = &mut self.machine;
        machine.start_retrieval(retrieval);
        machine.open(goal).map_err(|error| error.into_exception(&mut machine.heap, &mut machine.atoms, None))
    }

    /// Searches for the open query's next answer. After anything but `Proved` there are no more.
    pub fn next_answer(&mut self) -> Status {
        let Some(mut open) = self.open.take() else { return Status::Failed };
        if open.is_at_answer && open.is_guided {
            *open.given.entry(self.answer_of(&open)).or_default() += 1;
        }
        let outcome = loop {
            let outcome =
                open.query.as_mut().map_err(|error| error.clone()).and_then(|query| self.machine.next_answer(query));
            match outcome {
                Ok(true) if !open.is_guided && !open.given.is_empty() => {
                    if let Some(count @ 1..) = open.given.get_mut(&self.answer_of(&open)) {
                        *count -= 1;
                        continue;
                    }
                }
                Err(Exception::Ball(_) | Exception::Stop(Stop::Depth | Stop::Budget | Stop::Steps))
                    if open.is_guided =>
                {
                    (open.is_guided, open.earlier_matches) = (false, self.machine.retriever.matches());
                    open.query.into_iter().for_each(|query| self.machine.close(query));
                    open.query = self.start(open.goal, Retrieval { recording: open.recording, order: Order::Unguided });
                    continue;
                }
                _ => {}
            }
            break outcome;
        };
        open.is_at_answer = matches!(outcome, Ok(true));
        self.open = Some(open);
        match outcome {
            Ok(true) => Status::Proved,
            Ok(false) => Status::Failed,
            Err(Exception::Ball(ball)) => Status::Error(ball),
            Err(Exception::Stop(stop)) => Status::Stopped(stop),
        }
    }

    fn answer_of(&self, open: &OpenQuery) -> Term {
        Term::new(&self.machine.heap, open.goal)
    }

    /// The open query, if there is one.
    pub fn answers(&self) -> Option<Answers<'_>> {
        self.open.as_ref().map(|open| Answers { engine: self, open })
    }

    /// Drops the open query and its alternatives.
    pub fn close_query(&mut self) {
        if let Some(open) = self.open.take() {
            open.query.into_iter().for_each(|query| self.machine.close(query));
            self.machine.heap.truncate(open.height);
            self.machine.set_tracer(None);
        }
    }

    /// Runs a query to its first answer, and returns how it ended and the matches that it made. It stays open.
    pub fn prove(&mut self, statement: &Statement, recording: Recording) -> (Status, u64) {
        self.ask(statement, recording);
        let status = self.next_answer();
        (status, self.answers().map_or(0, |answers| answers.matches()))
    }
}

impl<'a> Answers<'a> {
    /// The cells that the bindings point into.
    pub fn cells(&self) -> &'a [Cell] {
        &self.engine.machine.heap
    }

    /// The resolved value of each named variable, beside its name.
    pub fn bindings(&self) -> Vec<(Cell, Atom)> {
        self.cells().items(self.open.variables).zip(self.open.names.iter().copied()).collect()
    }

    /// Whether another answer may follow.
    pub fn may_have_more(&self) -> bool {
        self.engine.machine.has_alternatives()
    }

    /// The matches made since the query was asked, in `learn` mode.
    pub fn matches(&self) -> u64 {
        self.open.earlier_matches + self.engine.machine.retriever.matches()
    }
}
