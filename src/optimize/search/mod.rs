//! Choosing among safe rewrites, by replaying the sample.
//!
//! The statistics of the tables give the first plan for each hot call pattern. Replays then try other orders of its
//! clauses and goals, and a gate keeps a change only on clear evidence. All budgets are in steps or matches, not in
//! time, so the same sample always gives the same program.

mod entries;
mod gate;
mod undoing;

pub use undoing::Tweak;

use super::analysis::Analysis;
use super::plan::{Choices, Planner, VersionId};
use super::replay::{Budget, Replay};
use super::rewrite::Rewrite;
use super::{Error, Order, Sample, copy_of};
use crate::engine::{Engine, Statement, Status};
use crate::error::Stop;
use crate::machine::database::PredicateId;
use gate::{agree, passes_gate};

/// The effort that all the replays of one search may take, unless the budget of two is more.
const SEARCH_BUDGET: u64 = 25_000_000;

/// The effort of copying a program, besides a step for each clause.
const COPYING: u64 = 200_000;

/// If most queries run out of their share of a replay's budget, only this many are kept, with a larger one.
const FEW_QUERIES: usize = 8;

/// A call pattern or a clause is worth a replay if it takes this share of the steps.
const HOT: f64 = 0.02;

pub struct Search<'s, 'a> {
    pub planner: &'s mut Planner<'a>,
    pub engine: &'s mut Engine,
    pub order: Order,
    sample: &'s Sample<'s>,
    /// The training queries.
    queries: &'s [&'s Statement],
    /// The cost of all replays so far.
    pub spent: u64,
    effort: u64,
}

pub struct Outcome {
    pub source: Trial,
    pub best: Option<Trial>,
    /// The held-out queries under the source and under the best choices, which are dropped if they did worse there.
    pub held_out: Option<[Replay; 2]>,
}

/// Some choices, and how they did.
pub struct Trial {
    pub choices: Choices,
    pub rewrite: Rewrite,
    pub replay: Replay,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(planner: &'s mut Planner<'a>, engine: &'s mut Engine, order: Order, sample: &'s Sample) -> Self {
        Search { planner, engine, order, sample, queries: &sample.training, spent: 0, effort: 0 }
    }

    pub fn run(&mut self) -> Result<Outcome, Error> {
        let mut source = self.try_on(self.queries, Choices::default(), u64::MAX)?;
        let unfinished = source.replay.runs.iter().filter(|run| matches!(run.status, Status::Stopped(Stop::Budget)));
        if 2 * unfinished.count() > self.queries.len() && self.queries.len() > FEW_QUERIES {
            self.queries = &self.queries[..FEW_QUERIES];
            source = self.try_on(self.queries, Choices::default(), u64::MAX)?;
        }
        let others = &self.sample.held_out[..self.sample.held_out.len().min(self.queries.len() / 2)];
        let (mut best, mut held_out) = (self.run_from(&source)?, None);
        if let Some(found) = best.as_ref().filter(|_| !others.is_empty()) {
            let before = self.try_on(others, Choices::default(), u64::MAX)?.replay;
            let after = self.try_on(others, found.choices.clone(), u64::MAX)?.replay;
            best = best.filter(|_| agree(&before, &after) && after.cost() <= before.cost());
            held_out = Some([before, after]);
        }
        Ok(Outcome { source, best, held_out })
    }

    /// Gives up once the queries have cost more than `limit`.
    fn try_on(&mut self, queries: &[&Statement], choices: Choices, limit: u64) -> Result<Trial, Error> {
        let rewrite = Rewrite::new(self.planner, &choices, self.engine.machine_mut());
        let allowance = self.engine.allowance();
        let mut copy = copy_of(self.engine, allowance.less(allowance.program))?;
        rewrite.patch.apply(copy.machine_mut()).map_err(|_| Error::NoRoom)?;
        let each = self.sample.budget / self.queries.len().max(1) as u64;
        let replay = Replay::run(&mut copy, self.planner.model, queries, Budget { each, total: limit })?;
        let Analysis { program, tables, .. } = &self.planner.analysis;
        let clauses: usize = program.predicates.keys().map(|&id| tables.rows(id)).sum();
        self.spent += replay.cost();
        self.effort += replay.cost() + COPYING + clauses as u64;
        Ok(Trial { choices, rewrite, replay })
    }

    fn is_spent(&self) -> bool {
        self.effort > SEARCH_BUDGET.max(self.sample.budget.saturating_mul(2))
    }

    /// The best choices that the budget finds, if any beat the source.
    pub fn run_from(&mut self, source: &Trial) -> Result<Option<Trial>, Error> {
        (self.queries, self.effort) = (&self.queries[..source.replay.runs.len()], 0);
        let Some(trace) = &source.replay.trace else { return self.take_whole(source) };
        let mut best: Option<Trial> = None;
        for (id, pattern, counts) in trace.patterns() {
            let present = best.as_ref().unwrap_or(source);
            if !is_hot(counts.steps, source) || self.is_spent() || !runs_source(present, id) {
                continue;
            }
            let Some(entry) = self.entry(id, pattern) else { continue };
            let mut choices = present.choices.clone();
            choices.entries.push(entry);
            if !self.has_options(&choices, entry) {
                continue;
            }
            let first = self.first_trial(choices, entry, present)?;
            let refined = self.refine(first, entry)?;
            if passes_gate(&present.replay, &refined.replay) {
                best = Some(refined);
            }
        }
        let Some(best) = best else { return Ok(None) };
        let best = self.prune(source, best)?;
        self.drop_needless_tests(best).map(Some)
    }

    /// Whether anything under an entry differs from the source, or could.
    fn has_options(&self, choices: &Choices, entry: VersionId) -> bool {
        let planner = &*self.planner;
        let may_differ = |id: VersionId| {
            let clauses = &planner[id].clauses;
            let backwards: Vec<f64> = (0..clauses.len()).map(|number| number as f64).collect();
            clauses.iter().any(|it| it.bodies.len() > 1)
                || !planner.arrange(planner.key(id), clauses, &backwards).is_sorted()
        };
        !choices.likeness(planner, &[entry]).is_empty() || choices.reach(planner, &[entry]).into_iter().any(may_differ)
    }

    fn first_trial(&mut self, choices: Choices, entry: VersionId, present: &Trial) -> Result<Trial, Error> {
        let trial = self.try_on(self.queries, choices.clone(), 2 * present.replay.cost())?;
        if trial.replay.runs.len() == self.queries.len() {
            return Ok(trial);
        }
        // The statistics misled badly, so the replays start from the source's orders.
        let (mut plain, mut pending) = (choices, vec![entry]);
        while let Some(id) = pending.pop() {
            if !plain.bodies.contains_key(&(id, 0)) {
                plain.bodies.extend(self.planner[id].clauses.iter().zip(0..).map(|(it, at)| ((id, at), it.written)));
                pending.extend(plain.callees(self.planner, id));
            }
        }
        self.try_on(self.queries, plain, 2 * present.replay.cost())
    }

    /// Climbs from a trial, one change at a time, until no change under `entry` passes the gate.
    fn refine(&mut self, mut best: Trial, entry: VersionId) -> Result<Trial, Error> {
        let mut tried = Vec::new();
        while let Some(change) = self.proposals(&best, entry).into_iter().find(|change| !tried.contains(change)) {
            if self.is_spent() {
                break;
            }
            let mut choices = best.choices.clone();
            change.make(&mut choices);
            let trial = self.try_on(self.queries, choices, best.replay.cost())?;
            tried.push(change);
            if passes_gate(&best.replay, &trial.replay) {
                best = trial;
            }
        }
        Ok(best)
    }

    /// Other orders for the hot versions, the hottest first: of the clauses by their measured successes over their
    /// measured cost, and of the goals as the planner offered them.
    fn proposals(&self, trial: &Trial, entry: VersionId) -> Vec<Tweak> {
        let (planner, Some(trace)) = (&*self.planner, &trial.replay.trace) else { return Vec::new() };
        let totals = trace.totals(|site, _| {
            let (id, number) = site.clause.filter(|_| site.goal.is_none())?;
            Some((trace.program[id].module, trace.program[id].functor, number))
        });
        let mut proposals = Vec::new();
        for id in trial.choices.reach(planner, &[entry]) {
            let (key, clauses, order) = (planner.key(id), &planner[id].clauses, trial.choices.order(planner, id));
            let (predicate, name) = (&planner.analysis.program[key.predicate], trial.rewrite.names[&id]);
            let edit = trial.rewrite.patch.edits.get(&key.predicate).filter(|_| name == predicate.functor.name());
            let functor = crate::term::Functor::new(name, key.pattern.len());
            let (mut scores, mut steps) = (vec![0.0; clauses.len()], 0);
            for (place, &number) in (edit.map_or(0, |edit| edit.guards.len())..).zip(order) {
                let counts = totals.get(&(predicate.module, functor, place)).copied().unwrap_or_default();
                scores[number] = (counts.calls - counts.failures) as f64 / counts.steps.max(1) as f64;
                steps += counts.steps;
                let present = trial.choices.bodies.get(&(id, number)).copied().unwrap_or(0);
                let others = (0..clauses[number].bodies.len()).filter(|&body| body != present);
                proposals.extend(others.map(|body| (counts.steps, Tweak::Goals(id, number, body))));
            }
            let arranged = planner.arrange(key, clauses, &scores);
            proposals.extend((arranged != order).then_some((steps + 1, Tweak::Clauses(id, arranged))));
        }
        proposals.retain(|proposal| is_hot(proposal.0, trial));
        proposals.sort_by_key(|proposal| std::cmp::Reverse(proposal.0));
        proposals.into_iter().map(|proposal| proposal.1).collect()
    }
}

fn is_hot(steps: u64, trial: &Trial) -> bool {
    steps as f64 >= HOT * trial.replay.cost() as f64
}

/// Whether a predicate's own clauses still take a fair share of a trial.
fn runs_source(trial: &Trial, id: PredicateId) -> bool {
    let guards = trial.rewrite.patch.edits.get(&id).map_or(0, |edit| edit.guards.len());
    let is_own = |(owner, number): (PredicateId, usize)| (owner == id && number >= guards).then_some(());
    let totals = trial.replay.trace.as_ref().map(|trace| trace.totals(|site, _| site.clause.and_then(is_own)));
    totals.is_some_and(|totals| totals.get(&()).is_some_and(|counts| is_hot(counts.steps, trial)))
}
