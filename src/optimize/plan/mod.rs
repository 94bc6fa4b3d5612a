//! Versions: for a predicate and a call pattern, the orders of its goals and clauses that are known to be safe.
//!
//! Safety is settled here, once. Whatever the search later picks among a version's alternatives keeps the promise, so a
//! misleading sample can cost speed but never an answer.

mod body;
mod estimate;
mod order;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use estimate::Estimate;

use super::Model;
use super::analysis::{Analysis, Exposed, Exposure, State, Verdict};
use super::mode::{Mode, Pattern};
use super::rule::{Goal, Rule};
use crate::machine::database::PredicateId;

/// Calls that lie deeper under an entry, or come after this many versions, run the source.
const MAX_DEPTH: usize = 32;
const MAX_VERSIONS: usize = 4_000;

pub struct Planner<'a> {
    pub analysis: Analysis<'a>,
    pub exposure: Exposure,
    pub model: Model,
    pub under_loop_check: Exposed,
    /// A version is `None` while it is being planned.
    versions: IndexMap<Key, Option<Version<'a>>, FxBuildHasher>,
    depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VersionId(usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub predicate: PredicateId,
    pub pattern: Pattern,
    pub freedom: Freedom,
}

/// What a caller cannot notice of a goal's answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Freedom {
    pub of_order: bool,
    pub of_repeats: bool,
}

pub struct Version<'a> {
    /// One for each clause, in the order of the source.
    pub clauses: Vec<Clause<'a>>,
    /// The order of the clauses, unless a replay finds a better.
    pub order: Vec<usize>,
    pub estimate: Estimate,
}

pub struct Clause<'a> {
    pub rule: &'a Rule,
    /// Orders of its goals, the most promising first.
    pub bodies: Vec<Vec<Step<'a>>>,
    /// Which of those is the source's.
    pub written: usize,
    pub verdict: Verdict,
    estimate: Estimate,
}

pub enum Step<'a> {
    Goal(&'a Goal),
    Call(&'a Goal, VersionId),
    Control(&'a Goal, Vec<Vec<Step<'a>>>),
    /// Goals whose further proofs could only repeat the first.
    Once(Vec<Step<'a>>),
}

/// Which alternatives are in use, and from which public predicates.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    pub entries: Vec<VersionId>,
    pub clause_orders: FxHashMap<VersionId, Vec<usize>>,
    /// By version and clause.
    pub bodies: FxHashMap<(VersionId, usize), usize>,
}

impl Freedom {
    pub const ALL: Freedom = Freedom { of_order: true, of_repeats: true };
}

impl Key {
    pub fn is_ground(&self) -> bool {
        self.pattern.iter().all(|mode| mode.is_ground())
    }
}

impl<'a> Planner<'a> {
    pub fn new(analysis: Analysis<'a>, exposure: Exposure, model: Model) -> Planner<'a> {
        let (program, versions, under_loop_check) = (analysis.program, IndexMap::default(), Exposed::default());
        let mut planner = Planner { analysis, exposure, model, under_loop_check, versions, depth: 0 };
        for (&id, predicate) in &program.predicates {
            if planner.leans_on_loop_check(id) {
                let goals = predicate.rules.iter().flat_map(|rule| &rule.body);
                goals.for_each(|goal| planner.under_loop_check.add_below(program, goal, Some(id)));
            }
        }
        planner
    }

    /// Plans a version, unless the predicate has to run as it is written.
    pub fn version(&mut self, mut key: Key) -> Option<VersionId> {
        // The answers of a ground call are all alike, so they have no order.
        key.freedom.of_order |= key.is_ground();
        if let Some(known) = self.versions.get_index_of(&key) {
            return Some(VersionId(known));
        }
        let predicate = self.analysis.program.get(key.predicate)?;
        let is_spent = self.depth >= MAX_DEPTH || self.versions.len() >= MAX_VERSIONS;
        if predicate.is_table || predicate.lock.is_some() || is_spent || self.leans_on_loop_check(key.predicate) {
            return None;
        }
        // A running clause cannot be taken back, so one that may outlast the program has to be the source's.
        if self.analysis.verdict(key.predicate, key.pattern.clone()).may_load {
            return None;
        }
        let id = VersionId(self.versions.insert_full(key.clone(), None).0);
        self.depth += 1;
        let clauses: Vec<Clause> = predicate.rules.iter().map(|rule| self.clause(&key, rule)).collect();
        self.depth -= 1;
        let estimate = clauses.iter().map(|clause| clause.estimate).fold(Estimate::NOTHING, Estimate::or);
        // Where every head costs a match the statistics can order clauses, but of a recursive one they only guess.
        // Under an index it takes a replay.
        let promise = |clause: &Clause| match self.model {
            Model::Matches if !self.recurs(key.predicate, &clause.rule.body) => clause.estimate.promise(),
            _ => 0.0,
        };
        let promises: Vec<f64> = clauses.iter().map(promise).collect();
        self.versions[id.0] = Some(Version { order: self.arrange(&key, &clauses, &promises), clauses, estimate });
        Some(id)
    }

    pub fn key(&self, id: VersionId) -> &Key {
        self.versions.get_index(id.0).expect("only the planner makes version ids").0
    }

    /// In `learn` mode such a predicate may end only because a goal repeats an ancestor, which a copy of it would not.
    fn leans_on_loop_check(&mut self, id: PredicateId) -> bool {
        let predicate = &self.analysis.program[id];
        let general = vec![Mode::Any; predicate.functor.arity()];
        self.model == Model::Matches
            && predicate.cycle.is_some()
            && self.analysis.verdict(id, general).needs_loop_check()
    }

    fn clause(&mut self, key: &Key, rule: &'a Rule) -> Clause<'a> {
        let (state, verdict) = (State::on_entry(rule, &key.pattern), self.analysis.judge_clause(rule, &key.pattern));
        let setting = body::Setting { rule, owner: key.predicate, freedom: key.freedom, is_pruned: key.is_ground() };
        let (bodies, body) = self.bodies(setting, &rule.body, &state, true);
        let is_written = |body: &Vec<Step>| Step::goals(body).map(|goal| goal.position).is_sorted();
        let written = bodies.iter().position(is_written).unwrap_or(0);
        Clause { rule, bodies, written, verdict, estimate: self.estimate_head(key, rule).and(body) }
    }

    /// The clauses from the highest score down, as far as that is safe.
    pub fn arrange(&self, key: &Key, clauses: &[Clause], scores: &[f64]) -> Vec<usize> {
        let may_lose_error = key.is_ground() && !self.exposure.watched.contains(key.predicate);
        let may_pass = |later: usize, earlier: usize| {
            let is_loop = clauses[earlier].rule.body.last().is_some_and(Goal::is_fail);
            let (later, earlier) = (clauses[later].verdict, clauses[earlier].verdict);
            let are_silent = later.is_silent() && earlier.is_silent();
            key.freedom.of_order
                && !is_loop
                && are_silent
                && later.may_go_first()
                && (earlier.is_total() || may_lose_error)
        };
        let (mut waiting, mut order): (Vec<usize>, _) = ((0..clauses.len()).collect(), Vec::new());
        while !waiting.is_empty() {
            let ready = (1..waiting.len()).filter(|&at| waiting[..at].iter().all(|&it| may_pass(waiting[at], it)));
            let best = ready.fold(0, |best, at| if scores[waiting[at]] > scores[waiting[best]] { at } else { best });
            order.push(waiting.remove(best));
        }
        order
    }

    /// Whether a call of this version may stop at its first proof.
    pub fn stops_at_first_proof(&mut self, id: VersionId) -> bool {
        let key = self.key(id).clone();
        let verdict = self.analysis.verdict(key.predicate, key.pattern.clone());
        key.is_ground() && key.freedom.of_repeats && verdict.may_repeat && self.may_prune(key.predicate, verdict)
    }

    /// Whether goals in a clause of `owner` may be left unfinished.
    fn may_prune(&self, owner: PredicateId, verdict: Verdict) -> bool {
        verdict.is_silent() && (verdict.is_total() || !self.exposure.watched.contains(owner))
    }
}

impl<'a> std::ops::Index<VersionId> for Planner<'a> {
    type Output = Version<'a>;

    fn index(&self, id: VersionId) -> &Version<'a> {
        self.versions[id.0].as_ref().expect("a version is complete once the planner has returned")
    }
}

impl Choices {
    pub fn order<'s>(&'s self, planner: &'s Planner, id: VersionId) -> &'s [usize] {
        self.clause_orders.get(&id).unwrap_or(&planner[id].order)
    }

    pub fn body<'s, 'a>(&self, planner: &'s Planner<'a>, id: VersionId, clause: usize) -> &'s [Step<'a>] {
        &planner[id].clauses[clause].bodies[self.bodies.get(&(id, clause)).copied().unwrap_or(0)]
    }
}

impl<'a> Step<'a> {
    /// The steps of a body and all those inside them, in order.
    pub fn within<'s>(steps: &'s [Step<'a>]) -> impl Iterator<Item = &'s Step<'a>> {
        let mut pending: Vec<&Step> = steps.iter().rev().collect();
        std::iter::from_fn(move || {
            let step = pending.pop()?;
            match step {
                Step::Control(_, parts) => pending.extend(parts.iter().flatten().rev()),
                Step::Once(steps) => pending.extend(steps.iter().rev()),
                _ => {}
            }
            Some(step)
        })
    }

    /// The goals of a body, without those inside control constructs.
    pub fn goals(steps: &[Step<'a>]) -> impl Iterator<Item = &'a Goal> {
        let mut pending: Vec<&Step> = steps.iter().rev().collect();
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    Step::Once(inner) => pending.extend(inner.iter().rev()),
                    step => return step.goal(),
                }
            }
        })
    }

    pub fn goal(&self) -> Option<&'a Goal> {
        match *self {
            Step::Goal(goal) | Step::Call(goal, _) | Step::Control(goal, _) => Some(goal),
            Step::Once(_) => None,
        }
    }

    /// Whether these are a rule's goals as they are written, whichever versions they call.
    pub fn are_as_written(steps: &[Step], rule: &Rule) -> bool {
        let mut written = rule.goals();
        Step::within(steps).all(|step| step.goal().zip(written.next()).is_some_and(|(it, own)| std::ptr::eq(it, own)))
    }
}
