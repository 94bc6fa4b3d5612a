//! The log of the clauses that a proof has used, and reading it back.
//!
//! An entry is `'$node'(Goal, AsCalled, Predicate, Clause, Rank, Level, Previous)`.

use super::LAST_STEP;
use crate::machine::Machine;
use crate::machine::database::{Clause, ClauseId, PredicateId};
use crate::term::{Atom, Cell, Term, Terms};

/// How much of its proof a query keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Recording {
    #[default]
    Off,
    Proof,
    /// The proof, and a copy of each rule's goal as it was called.
    ProofAndCalls,
}

/// Names a database rule for as long as it is in the program, in an engine and in its forks. Earlier rules are less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RuleId(i64);

impl RuleId {
    #[inline]
    pub fn of(clause: &Clause) -> RuleId {
        RuleId(clause.rank())
    }
}

/// One node of a proof tree. Its cells are on the heap of a query that is still open.
#[derive(Clone, Copy, Debug)]
pub struct ProofStep {
    /// The number of rules above it.
    pub level: usize,
    pub goal: Cell,
    /// The goal as it was called, if that was recorded; otherwise the same as `goal`.
    pub as_called: Cell,
    pub predicate: PredicateId,
    /// `None` if it has been retracted and freed since.
    pub clause: Option<ClauseId>,
}

impl Machine {
    /// Logs that a clause is about to be tried on `goal`.
    pub(super) fn record(&mut self, goal: Cell, id: PredicateId, clause: ClauseId) {
        let (number, clause) = (Cell::count(clause.0 as usize), &self.database[id].clauses[clause]);
        let (rank, mut as_called) = (Cell::small(clause.rank()), goal);
        if clause.is_rule && self.retriever.recording == Recording::ProofAndCalls {
            let copy = Term::new(&self.heap, goal);
            as_called = self.heap.load(copy.cells());
        }
        let (predicate, level) = (Cell::count(id.0 as usize), Cell::count(self.parent().level()));
        let previous = self.heap[LAST_STEP];
        let step = self.heap.compound(Atom::NODE, &[goal, as_called, predicate, number, rank, level, previous]);
        self.assign(LAST_STEP, step);
    }

    /// The proof of the answer that has just been found, in preorder.
    pub fn proof(&self) -> Vec<ProofStep> {
        let (mut steps, mut entry) = (Vec::new(), self.heap[LAST_STEP]);
        while let Some([goal, as_called, predicate, number, rank, level, previous]) =
            self.heap.matching(entry, Atom::NODE)
        {
            let predicate = PredicateId(predicate.index() as u32);
            let clauses = &self.database[predicate].clauses;
            // A clause keeps its number until its table is compacted, and its rank for good.
            let is_same = |clause: &ClauseId| Cell::small(clauses[*clause].rank()) == rank;
            let numbered = clauses.stored().next_back().map(|last| ClauseId(last.0.min(number.index() as u32)));
            let clause = numbered.filter(is_same).or_else(|| clauses.ranked(rank.as_small()?));
            steps.push(ProofStep { level: level.index(), goal, as_called, predicate, clause });
            entry = previous;
        }
        steps.reverse();
        steps
    }
}
