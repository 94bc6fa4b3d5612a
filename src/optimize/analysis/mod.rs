//! What a call can do, for each pattern of its arguments: bind, raise an error, loop, or have an effect.
//!
//! The shared purity analysis says what a built-in can reach; this adds call patterns, by abstract interpretation to a
//! fixed point. Every answer errs toward "it may", since a rewrite is made only on the strength of an "it cannot".

mod exposure;
mod goals;
mod state;
mod termination;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

pub use exposure::{Exposed, Exposure};
pub use state::State;

use super::mode::{Mode, Pattern, widen};
use super::program::{Predicate, Program};
use super::rule::{Kind, Rule};
use super::tables::Tables;
use crate::machine::database::PredicateId;
use crate::term::{Cell, Terms};
use termination::Edge;

/// Past this many patterns in all, a new one is replaced by the most general.
const MAX_PATTERNS: usize = 20_000;

pub struct Analysis<'a> {
    pub program: &'a Program,
    pub tables: Tables<'a>,
    /// Whether a goal that is identical to an ancestor fails, as it does in `learn` mode.
    trusts_loop_check: bool,
    /// Whether binding a variable may wake a goal of the program's.
    has_coroutines: bool,
    summaries: IndexMap<(PredicateId, Pattern), Summary, FxBuildHasher>,
    /// The summaries from this one on are not final.
    settled: usize,
    pending: IndexSet<usize, FxBuildHasher>,
    /// The summary that is being worked out.
    caller: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    pub conduct: Conduct,
    pub may_raise: bool,
    pub may_loop: bool,
    /// Whether its time may grow with the value of an integer, so that a large one makes it as good as endless.
    pub may_count: bool,
    /// Whether it is known to end only thanks to the loop check.
    pub is_checked: bool,
    /// Whether it may answer more than once.
    pub may_repeat: bool,
    /// Whether it may cut the clause that it stands in.
    pub may_cut: bool,
    /// Whether it may load a file, after which nothing that is known of the program holds.
    pub may_load: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conduct {
    /// With its variables bound further, it gives just those of its answers that still fit, in the same order.
    #[default]
    Pure,
    /// It has no effect, but may look at how far its arguments are bound.
    Quiet,
    Effect,
}

#[derive(Default)]
struct Summary {
    verdict: Verdict,
    /// The modes of the arguments after an answer, unless there never is one.
    exit: Option<Pattern>,
    callers: FxHashSet<usize>,
    calls: Vec<Edge>,
}

impl Verdict {
    const PURE: Verdict = Verdict {
        conduct: Conduct::Pure,
        may_raise: false,
        may_loop: false,
        may_count: false,
        is_checked: false,
        may_repeat: false,
        may_cut: false,
        may_load: false,
    };
    const UNKNOWN: Verdict =
        Verdict { conduct: Conduct::Effect, may_raise: true, may_loop: true, may_repeat: true, ..Verdict::PURE };

    pub fn needs_loop_check(self) -> bool {
        self.may_loop || self.is_checked
    }

    /// Whether it gives all its answers and then fails.
    pub fn is_total(self) -> bool {
        !self.may_raise && !self.may_loop
    }

    /// Whether it may be run where the source might not have run it.
    pub fn may_go_first(self) -> bool {
        self.is_total() && !self.may_count
    }

    /// Whether nothing but its answers shows that it ran.
    pub fn is_silent(self) -> bool {
        self.conduct != Conduct::Effect && !self.may_cut
    }

    pub fn is_pure(self) -> bool {
        self.conduct == Conduct::Pure && !self.may_cut
    }

    /// What either may do.
    pub fn with(self, other: Verdict) -> Verdict {
        Verdict {
            conduct: self.conduct.max(other.conduct),
            may_raise: self.may_raise || other.may_raise,
            may_loop: self.may_loop || other.may_loop,
            may_count: self.may_count || other.may_count,
            is_checked: self.is_checked || other.is_checked,
            may_repeat: self.may_repeat || other.may_repeat,
            may_cut: self.may_cut || other.may_cut,
            may_load: self.may_load || other.may_load,
        }
    }
}

impl<'a> Analysis<'a> {
    pub fn new(program: &'a Program, tables: Tables<'a>, trusts_loop_check: bool, has_coroutines: bool) -> Self {
        let (summaries, pending) = Default::default();
        Analysis { program, tables, trusts_loop_check, has_coroutines, summaries, settled: 0, pending, caller: None }
    }

    /// What a call of a predicate that has rules can do.
    pub fn verdict(&mut self, id: PredicateId, pattern: Pattern) -> Verdict {
        let summary = self.summary(id, pattern);
        self.summaries[summary].verdict
    }

    /// What one clause can do when its predicate is called with this pattern.
    pub fn judge_clause(&mut self, rule: &Rule, pattern: &[Mode]) -> Verdict {
        self.judge_all(rule, &rule.body, &mut State::on_entry(rule, pattern))
    }

    /// The number of a summary. It is final unless another is being worked out.
    fn summary(&mut self, id: PredicateId, mut pattern: Pattern) -> usize {
        if self.summaries.len() > MAX_PATTERNS && !self.summaries.contains_key(&(id, pattern.clone())) {
            pattern.fill(Mode::Any);
        }
        let known = self.summaries.len();
        let entry = self.summaries.entry((id, pattern));
        let index = entry.index();
        entry.or_default().callers.extend(self.caller.filter(|_| index >= self.settled));
        if index == known {
            self.pending.insert(index);
            if self.caller.is_none() {
                self.solve();
            }
        }
        index
    }

    fn solve(&mut self) {
        while let Some(index) = self.pending.pop() {
            self.caller = Some(index);
            self.summaries[index].calls.clear();
            let Some(((id, pattern), known)) = self.summaries.get_index(index) else { continue };
            let (predicate, pattern, before) =
                (&self.program[*id], pattern.clone(), (known.verdict, known.exit.clone()));
            let (mut verdict, mut exit) = before.clone();
            verdict.may_repeat |= !has_one_way(predicate, &pattern);
            for rule in &predicate.rules {
                let mut state = State::on_entry(rule, &pattern);
                let mut own = self.judge_all(rule, &rule.body, &mut state);
                own.conduct = own.conduct.max(if own.may_cut { Conduct::Quiet } else { Conduct::Pure });
                verdict = verdict.with(Verdict { may_cut: false, ..own });
                if state.is_reachable {
                    let modes = state.pattern(rule, rule.parameters());
                    widen(exit.get_or_insert_with(|| modes.clone()), &modes);
                }
            }
            let summary = &mut self.summaries[index];
            if (verdict, &exit) != (before.0, &before.1) {
                (summary.verdict, summary.exit) = (verdict, exit);
                self.pending.extend(&summary.callers);
            }
        }
        self.caller = None;
        self.find_loops();
        self.settled = self.summaries.len();
    }
}

/// Whether at most one clause can answer: each but the last commits, or a ground argument tells them all apart.
fn has_one_way(predicate: &Predicate, pattern: &[Mode]) -> bool {
    let commits = |rule: &Rule| rule.body.iter().any(|goal| matches!(goal.kind, Kind::Cut));
    let key = |rule: &Rule, position: usize| -> Option<Cell> {
        let term = rule.term.resolve(rule.parameters()[position]);
        if term.is_immediate() { Some(term) } else { rule.term.callable(term).map(|(functor, _)| functor.cell()) }
    };
    let tells_apart = |position: usize| {
        let mut seen = FxHashSet::default();
        let mut keys = predicate.rules.iter().map(|rule| key(rule, position));
        pattern[position].is_ground() && keys.all(|key| key.is_some_and(|key| seen.insert(key)))
    };
    predicate.rules.iter().rev().skip(1).all(commits) || (0..pattern.len()).any(tells_apart)
}
