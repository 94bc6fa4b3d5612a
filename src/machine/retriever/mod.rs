//! `learn` mode: the instrumented retriever of Chaudhry and Holder.
//!
//! It takes the place of indexing. For each call of one of the program's predicates it tries the facts, then asks the
//! control rules for an order of the rules, and counts a match for every attempt to unify. The rules themselves run as
//! compiled code, as they do in `prolog` mode. `docs/learning.md` defines the count.
//!
//! The ancestors of a goal and the proof so far are terms on the heap, so backtracking trims them and the collector
//! moves them like any others.

mod ancestors;
mod cluster;
mod controls;
mod group;
mod loops;
mod outline;
mod proof;
mod search;

pub use controls::{ControlRule, Controls, Usage};
pub use proof::{ProofStep, Recording, RuleId};

use super::registers::root::{LAST_STEP, PARENT};
use super::{Arguments, Machine, Outcome};
use crate::error::Stop;
use group::Group;

#[derive(Default)]
pub struct Retriever {
    is_on: bool,
    pub limits: Limits,
    matches: u64,
    steps: u64,
    recording: Recording,
    order: Order,
    pub controls: Controls,
    /// For each predicate.
    groups: Vec<Group>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most ancestors that a goal may have. Where pinned calls cut them off, it may be ten times as far down.
    pub depth: u64,
    /// The most matches that a query may make.
    pub budget: u64,
    /// The most calls of library predicates that a query may make.
    pub steps: u64,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { depth: 10_000, budget: 10_000_000, steps: 100_000_000 }
    }
}

/// How one query is to be retrieved.
#[derive(Clone, Copy, Debug, Default)]
pub struct Retrieval {
    pub recording: Recording,
    pub order: Order,
}

/// The order in which a call tries its clauses, unless it is pinned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// The facts, the rules that control rules prefer, and then the other rules.
    #[default]
    Guided,
    /// The facts, and then the rules.
    Unguided,
    /// As they stand in the source, which is what a pinned call does.
    Source,
}

impl Retriever {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    /// The matches that the last query has made so far.
    pub fn matches(&self) -> u64 {
        self.matches
    }

    pub(super) fn fork(&self) -> Retriever {
        let mut fork = Retriever { is_on: self.is_on, limits: self.limits, ..Retriever::default() };
        fork.controls.set(self.controls.rules());
        fork
    }

    #[inline]
    fn spend(&mut self, matches: usize) -> Result<(), Stop> {
        self.matches += matches as u64;
        if self.matches > self.limits.budget {
            self.matches = self.limits.budget;
            return Err(Stop::Budget);
        }
        Ok(())
    }
}

impl Machine {
    /// Switches between instrumented code and ordinary code. No query may be open.
    pub fn set_instrumented(&mut self, is_on: bool) {
        if std::mem::replace(&mut self.retriever.is_on, is_on) != is_on {
            self.forget_all_code();
        }
    }

    /// Starts the counts afresh, for a query that is about to be opened.
    pub fn start_retrieval(&mut self, retrieval: Retrieval) {
        let retriever = &mut self.retriever;
        (retriever.matches, retriever.steps) = (0, 0);
        (retriever.recording, retriever.order) = (retrieval.recording, retrieval.order);
    }

    pub(super) fn count_step(&mut self, _: &Arguments) -> Outcome {
        self.retriever.steps += 1;
        if self.retriever.steps > self.retriever.limits.steps { Err(Stop::Steps.into()) } else { Ok(true) }
    }
}
