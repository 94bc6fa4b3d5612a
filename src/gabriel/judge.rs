//! Runs a search from many states at once: on all cores, and once for each set of equal targets.
//!
//! The split into tasks never depends on the number of threads, so neither does the work that is counted.

use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::search::{Search, Searches};
use super::targets::Targets;
use super::{Error, Goal, Graph, Rule, StateId, Watch};

/// The most states that share one search. Smaller tasks share less, but spread over more cores.
const TASK: usize = 1 << 15;

/// Fewer states than this are not worth another thread.
const PARALLEL_FROM: usize = 256;

pub(super) struct Judge<'a> {
    pub graph: &'a Graph,
    pub depth: u8,
    pub watch: &'a Watch,
    searches: Searches,
    work: AtomicU64,
}

impl<'a> Judge<'a> {
    pub fn new(graph: &'a Graph, depth: u8, watch: &'a Watch) -> Judge<'a> {
        Judge { graph, depth, watch, searches: Searches::default(), work: AtomicU64::new(0) }
    }

    /// The effort spent so far, in states visited.
    pub fn work(&self) -> u64 {
        self.work.load(Ordering::Relaxed)
    }

    pub fn charge(&self, work: u64) {
        self.work.fetch_add(work, Ordering::Relaxed);
    }

    /// Lends a search to this thread.
    pub fn search<R>(&self, task: impl FnOnce(&mut Search<'a>) -> R) -> R {
        self.searches.lend(self.graph, self.depth, |search| {
            let result = task(search);
            self.charge(search.work);
            result
        })
    }

    /// Runs `task` on each item, on all cores.
    pub fn each<T: Sync, R: Send>(
        &self,
        items: &[T],
        task: impl Fn(&mut Search<'a>, &T) -> R + Sync,
    ) -> Result<Vec<R>, Error> {
        items.par_iter().map(|item| self.watch.check().map(|()| self.search(|search| task(search, item)))).collect()
    }

    /// For each state where the goal is achievable, what `read` makes of a search that is aimed at its targets.
    pub fn attempt<R: Send>(
        &self,
        earlier: &[Rule],
        goal: &Goal,
        states: &[StateId],
        read: impl Fn(&mut Search<'a>, StateId) -> R + Sync,
    ) -> Result<Vec<Option<R>>, Error> {
        self.charge((states.len() * (8 + earlier.len())) as u64);
        let mut groups: IndexMap<Targets, Vec<(usize, StateId)>, FxBuildHasher> = IndexMap::default();
        for (place, &state) in states.iter().enumerate() {
            groups.entry(Targets::new(self.graph.attributes(), earlier, goal, state)).or_default().push((place, state));
        }
        let tasks: Vec<_> =
            groups.iter().flat_map(|(targets, group)| group.chunks(TASK).map(move |task| (targets, task))).collect();
        let run = |&(targets, task): &(&Targets, &[(usize, StateId)])| {
            self.watch.check()?;
            let mut found = Vec::new();
            self.search(|search| {
                search.attempt_all(targets.clone(), goal, task.to_vec(), &mut |search, place, state| {
                    found.push((place, read(search, state)));
                });
            });
            Ok(found)
        };
        let found: Result<Vec<_>, Error> = if states.len() < PARALLEL_FROM {
            tasks.iter().map(run).collect()
        } else {
            tasks.par_iter().with_max_len(1).map(run).collect()
        };
        let mut results: Vec<Option<R>> = states.iter().map(|_| None).collect();
        for (place, result) in found?.into_iter().flatten() {
            results[place] = Some(result);
        }
        Ok(results)
    }

    /// Splits states into those that the last of `rules` covers, with what `read` makes of each, and the rest.
    pub fn cover<R: Send>(
        &self,
        rules: &[Rule],
        states: &[StateId],
        read: impl Fn(&mut Search<'a>, StateId) -> R + Sync,
    ) -> Result<(Vec<R>, Vec<StateId>), Error> {
        let Some((rule, earlier)) = rules.split_last() else { return Ok((Vec::new(), states.to_vec())) };
        self.charge(states.len() as u64);
        let holds = |state: &StateId| rule.holds(self.graph.attributes(), *state);
        let tried: Vec<StateId> = states.iter().copied().filter(holds).collect();
        let results = self.attempt(earlier, &rule.goal, &tried, read)?;
        let mut achieved = results.iter().map(Option::is_some);
        let rest = states.iter().copied().filter(|state| !holds(state) || achieved.next() != Some(true)).collect();
        Ok((results.into_iter().flatten().collect(), rest))
    }

    /// Those of `states` that none of the rules covers.
    pub fn uncovered(&self, rules: &[Rule], states: &[StateId]) -> Result<Vec<StateId>, Error> {
        (1..=rules.len()).try_fold(states.to_vec(), |rest, count| Ok(self.cover(&rules[..count], &rest, |_, _| ())?.1))
    }

    /// Those of `states` that rule 0 does not solve.
    pub fn beyond_search(&self, states: &[StateId]) -> Vec<StateId> {
        self.search(|search| states.iter().copied().filter(|&state| search.fewest_moves(state).is_none()).collect())
    }
}
