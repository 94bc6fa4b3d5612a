//! Going through the clauses of a predicate that is kept as data: to run them, to inspect them or to retract them.
//!
//! Facts are unified straight from their stored form. A rule is compiled by itself, once it has run enough.

use super::Machine;
use super::database::{ClauseId, Cursor, Generation, PredicateId, SourceId};
use super::link::COMPILED_CLAUSES;
use super::registers::choice;
use super::routines::Routine;
use crate::compile::EntryId;
use crate::error::Error;
use crate::term::{Atom, Cell, Terms};

/// A larger rule is compiled at once.
const UNCOMPILED_CELLS: usize = 1 << 10;

/// What to do with each clause whose head unifies with the argument registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Run,
    /// Unify its body with the register after the arguments.
    Inspect,
    /// Inspect it, and then remove it.
    Retract,
    /// Unify `Body-Reference` with that register.
    Identify,
}

impl Machine {
    pub(super) fn select(&mut self) -> Result<EntryId, Error> {
        let id = self.called_predicate()?;
        if self.limits.is_counting() {
            self.count_inference(&[Cell::NIL; _])?;
        }
        self.registers.x[self.database[id].functor.arity()] = Cell::NIL;
        self.each_clause(id, Action::Run)
    }

    /// Succeeds for each clause that the predicate has now, whatever happens to it meanwhile.
    pub fn each_clause(&mut self, id: PredicateId, action: Action) -> Result<EntryId, Error> {
        let generation = self.database.generation();
        let arity = self.resolve_arguments(id);
        let (clauses, arguments) = (&mut self.database[id].clauses, &self.registers.x[..arity]);
        let mut cursor = clauses.start(&self.heap, arguments);
        match clauses.advance(&mut cursor, generation, &self.heap, arguments) {
            Some(clause) => self.use_clause(id, action, generation, clause, cursor),
            None => Ok(self.fail()),
        }
    }

    /// Returns the arity.
    #[inline]
    pub(super) fn resolve_arguments(&mut self, id: PredicateId) -> usize {
        let arity = self.database[id].functor.arity();
        self.registers.x[..arity].iter_mut().for_each(|argument| *argument = self.heap.resolve(*argument));
        arity
    }

    pub(super) fn reselect(&mut self) -> Result<EntryId, Error> {
        let [action, generation, clause, keyed, open, index, id] = self.resume_iteration().map(Cell::index);
        let action = [Action::Run, Action::Inspect, Action::Retract, Action::Identify][action];
        let (generation, cursor) = (Generation(generation as u64), Cursor::from_words([keyed, open, index]));
        self.use_clause(PredicateId(id as u32), action, generation, ClauseId(clause as u32), cursor)
    }

    /// Pushes a choicepoint that holds `first` registers and then `state`, which must end with the predicate.
    #[inline]
    pub(super) fn suspend_iteration<const N: usize>(
        &mut self,
        routine: Routine,
        first: usize,
        state: [Cell; N],
    ) -> Result<(), Error> {
        self.registers.x[first..first + N].copy_from_slice(&state);
        self.push_choice(routine, first + N)
    }

    /// Pops that choicepoint, and returns the state.
    #[inline]
    pub(super) fn resume_iteration<const N: usize>(&mut self) -> [Cell; N] {
        let saved = self.resume_choice();
        self.pop_choice();
        std::array::from_fn(|number| self.registers.x[saved - N + number])
    }

    /// The generation of the newest call whose choicepoint holds a place among a predicate's clauses.
    pub(super) fn newest_iteration(&self, id: PredicateId) -> Option<Generation> {
        self.choices(0).find_map(|record| {
            let from_end = |distance: usize| {
                let number = self.saved_registers(record) - distance;
                Cell(self.word(record, choice::register(number as u16)) as u64).index()
            };
            let generation = match self.alternative_of(record) {
                entry if entry == Routine::Reselect.entry() => Generation(from_end(6) as u64),
                entry if entry == Routine::Reretrieve.entry() => self.database.generation(),
                _ => return None,
            };
            (from_end(1) == id.0 as usize).then_some(generation)
        })
    }

    #[inline]
    fn use_clause(
        &mut self,
        id: PredicateId,
        action: Action,
        generation: Generation,
        clause: ClauseId,
        mut cursor: Cursor,
    ) -> Result<EntryId, Error> {
        let (level, predicate) = (self.level(), &self.database[id]);
        let (arity, is_rule) = (predicate.functor.arity(), predicate.clauses[clause].is_rule);
        // Looking ahead is what lets the last matching clause leave no choicepoint.
        if let Some(next) = predicate.clauses.advance(&mut cursor, generation, &self.heap, &self.registers.x[..arity]) {
            let [keyed, open, index] = predicate.clauses.before(cursor, generation).words();
            let state = [action as usize, generation.0 as usize, next.0 as usize, keyed, open, index, id.0 as usize];
            self.suspend_iteration(Routine::Reselect, arity + 1, state.map(Cell::count))?;
        }
        if action == Action::Run && is_rule {
            if self.spares_compiling(id, clause) {
                let Some(body) = self.unify_head(id, clause) else { return Ok(self.fail()) };
                return self.call_in(self.database[id].clauses[clause].module, body);
            }
            self.registers.x[arity] = level;
            return self.rule_entry(id, clause);
        }
        let mut body = self.unify_head(id, clause);
        if action == Action::Identify {
            let reference = self.reference(id, clause);
            body = body.map(|body| self.heap.compound(Atom::MINUS, &[body, reference]));
        }
        if !body.is_some_and(|body| action == Action::Run || self.unify(body, self.registers.x[arity])) {
            return Ok(self.fail());
        }
        if action == Action::Retract {
            self.erase(id, clause);
            self.tidy(id);
        }
        Ok(self.succeed())
    }

    /// Whether to call a rule's body as a term. Rules that a program makes are often many, alike, and run only once.
    #[inline]
    fn spares_compiling(&mut self, id: PredicateId, clause: ClauseId) -> bool {
        let clauses = &self.database[id].clauses;
        // An error in a rule from a file is shown at its place, which takes code of its own.
        clauses[clause].entry().is_none()
            && (clauses[clause].origin.source == SourceId::default() || clauses.count() > COMPILED_CLAUSES)
            && clauses.cells(clause).len() <= UNCOMPILED_CELLS
            && !clauses.cells(clause).contains(&Atom::CUT.into())
            && self.runs_plain_code()
            && self.database[id].clauses.runs_uncompiled(clause)
    }

    /// Unifies the argument registers with a clause's head, and returns its body.
    #[inline]
    pub(super) fn unify_head(&mut self, id: PredicateId, clause: ClauseId) -> Option<Cell> {
        let (arity, clauses) = (self.database[id].functor.arity(), &self.database[id].clauses);
        if clauses[clause].is_flat {
            let mut all = 0..arity;
            let unified = all.all(|at| self.unify(self.registers.x[at], self.database[id].clauses.head(clause)[at]));
            return unified.then_some(Atom::TRUE.into());
        }
        let term = self.heap.load(clauses.cells(clause));
        let rule = self.heap.matching(term, Atom::NECK).filter(|_| clauses[clause].is_rule);
        let [head, body] = rule.unwrap_or([term, Atom::TRUE.into()]);
        let first = head.index() + usize::from(head.is(crate::term::Tag::Compound));
        (0..arity).all(|at| self.unify(self.registers.x[at], self.heap[first + at])).then_some(body)
    }
}
