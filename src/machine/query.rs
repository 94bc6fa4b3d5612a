//! Running a goal from Rust.
//!
//! Queries nest, and a built-in may open one. The cells that existed when a query was opened keep their places until it
//! is closed, whatever the collector does.

use super::Machine;
use super::poll::Policy;
use super::registers::choice;
use super::routines::Routine;
use crate::compile::EntryId;
use crate::error::{Error, Exception};
use crate::term::{Cell, Terms};

/// Each open query holds some of the Rust stack.
const MAX_OPEN_QUERIES: usize = 64;

/// A goal that is being solved. It must be given back to [`Machine::close`] or [`Machine::commit`], innermost first.
#[must_use]
pub struct Query {
    goal: Option<Cell>,
    is_over: bool,
    /// Whether Rust code may hold any atom each time that the query is resumed.
    pub(crate) keeps_atoms: bool,
    outer_policy: Policy,
    outer_base: usize,
    outer_boundary: usize,
    outer_entry: usize,
    outer_registers: Vec<Cell>,
}

/// What there was when the innermost query was resumed. Whatever it runs inside may be using any of that, unseen.
#[derive(Clone, Copy, Default)]
pub struct Horizon {
    pub young_atoms: usize,
    pub installations: u64,
}

impl Machine {
    pub fn open(&mut self, goal: Cell) -> Result<Query, Error> {
        if self.open_queries == MAX_OPEN_QUERIES {
            return Err(Error::resource("nested_queries"));
        }
        if self.open_queries == 0 {
            self.refresh_tables();
        }
        let in_use = if self.open_queries == 0 { 0 } else { self.room.registers };
        let query = Query {
            goal: Some(goal),
            is_over: false,
            keeps_atoms: true,
            outer_policy: self.policy,
            outer_base: self.base,
            outer_boundary: self.registers.boundary,
            outer_entry: self.registers.entry,
            outer_registers: self.registers.x[..in_use].to_vec(),
        };
        self.push_choice(Routine::Exhausted, 0)?;
        self.base = self.registers.choice;
        self.open_queries += 1;
        Ok(query)
    }

    /// Finds the next answer, which is in the bindings of the goal's variables.
    pub fn next_answer(&mut self, query: &mut Query) -> Result<bool, Exception> {
        if query.is_over {
            return Ok(false);
        }
        if self.open_queries == 1 && query.keeps_atoms {
            self.atoms.keep_all();
        }
        let mut entry = self.fail();
        if let Some(goal) = query.goal.take() {
            self.registers.x[0] = goal;
            self.registers.continuation = Routine::Succeeded as usize;
            entry = Routine::Call.entry();
        }
        let outer = self.horizon;
        if self.open_queries > 1 {
            self.horizon = Horizon { young_atoms: self.atoms.young_count(), installations: self.entries.installations };
        }
        self.run(entry);
        self.horizon = outer;
        if self.open_queries == 1
            && self.is_short_for_atoms()
            && let Err(Exception::Ball(ball)) = &self.outcome
        {
            // The next query would keep them for good.
            self.atoms.keep(ball.cells());
            self.resume_choice();
            self.collect_atoms(0);
        }
        query.is_over = !matches!(self.outcome, Ok(true));
        std::mem::replace(&mut self.outcome, Ok(false))
    }

    /// Whether the innermost query has alternatives left.
    pub fn has_alternatives(&self) -> bool {
        self.registers.choice > self.base
    }

    /// Ends a query and undoes all that it bound and built.
    pub fn close(&mut self, query: Query) {
        self.drop_alternatives();
        self.resume_choice();
        let length = self.word(self.base, choice::HEAP) / 8;
        self.commit(query);
        self.heap.truncate(length);
    }

    /// Ends a query and keeps the bindings of its last answer.
    pub fn commit(&mut self, query: Query) {
        self.drop_alternatives();
        self.bags.abandon(self.base);
        self.registers.frame = self.word(self.base, choice::FRAME);
        self.registers.continuation = self.word(self.base, choice::CONTINUATION);
        self.registers.choice = self.word(self.base, choice::PREVIOUS);
        self.registers.boundary = query.outer_boundary.max(self.registers.frozen);
        self.registers.entry = query.outer_entry;
        self.registers.x[..query.outer_registers.len()].copy_from_slice(&query.outer_registers);
        self.base = query.outer_base;
        self.open_queries -= 1;
        if self.open_queries == 0 {
            self.store_globals();
            self.stop_counting();
        } else {
            self.resume_policy(query.outer_policy);
        }
        self.release_memory();
    }

    /// There is no query left to raise an error in, so one from a cleanup handler is lost.
    fn drop_alternatives(&mut self) {
        while self.cut_with_cleanup(self.base).is_err() {}
    }

    /// Runs a goal as `once/1` would.
    pub fn solve(&mut self, goal: Cell) -> Result<bool, Error> {
        let mut query = self.open(goal)?;
        let outcome = self.next_answer(&mut query);
        if let Ok(true) = outcome {
            self.commit(query)
        } else {
            self.close(query)
        }
        Ok(outcome?)
    }

    pub(super) fn succeeded(&mut self) -> Result<EntryId, Error> {
        self.outcome = Ok(true);
        Ok(Routine::Finish.entry())
    }

    pub(super) fn exhausted(&mut self) -> Result<EntryId, Error> {
        self.resume_choice();
        self.outcome = Ok(false);
        Ok(Routine::Finish.entry())
    }
}
