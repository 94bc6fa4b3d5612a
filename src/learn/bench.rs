//! Running queries under one store after another, and keeping count of what that costs.
//!
//! A query with no side effects costs the same whenever the control rules that it can meet stand in the same order. The
//! bench uses that to avoid running things twice, and charges for them as if it had, so no figure depends on it.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lessons::ProofReader;
use super::{Kind, Query, Store, Tally};
use crate::engine::{ControlRule, Controls, Engine, Mode, Recording, Status};
use crate::error::Stop;
use crate::syntax::Syntax;
use crate::term::{Atom, Term};

/// A run of this many matches is worth remembering.
const DEAR: u64 = 20_000;

/// The most control rules that remembered runs may hold between them.
const REMEMBERED_RULES: usize = 1 << 15;

/// An engine on loan, in `learn` mode. It gets its own mode and control rules back when this is dropped.
pub struct Bench<'e> {
    pub engine: &'e mut Engine,
    /// The matches of every run so far.
    pub spent: u64,
    /// Whether the engine has only a share of the memory, so that running out of it says nothing about a query.
    pub(super) is_cramped: bool,
    reader: ProofReader,
    found: (Mode, Vec<ControlRule>),
    dear: FxHashMap<(Term, Syntax), Remembered>,
    remembered_rules: usize,
}

/// The runs of one query, by the order of the control rules with the names that it can reach.
struct Remembered {
    names: FxHashSet<Atom>,
    runs: FxHashMap<Order, (Status, u64)>,
}

/// Whether the store is empty, and some of its rules with their rank among those of their name for a weight.
type Order = (bool, Vec<ControlRule>);

/// The total of some queries. One that is not proved is counted in full.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub matches: u64,
    pub unproved: u64,
}

/// Queries that are scored again and again.
pub(super) struct Examiner<'a> {
    tests: &'a Tally,
    /// Rules of nearly equal weight change places again and again, so the same few orders keep coming back.
    known: FxHashMap<Order, Score>,
}

impl<'e> Bench<'e> {
    pub fn new(engine: &'e mut Engine) -> Bench<'e> {
        let found = (engine.mode(), engine.store().to_vec());
        engine.set_mode(Mode::Learn);
        let (reader, dear) = Default::default();
        Bench { engine, spent: 0, is_cramped: false, reader, found, dear, remembered_rules: 0 }
    }

    /// Runs a query to its first answer, and leaves it open. Its own errors and limits are in its status.
    pub fn run(&mut self, query: &Query, recording: Recording) -> Result<(Status, u64), Stop> {
        self.check_interrupt()?;
        let (status, matches) = self.engine.prove(query, recording);
        self.spent += matches;
        match status {
            Status::Stopped(stop @ (Stop::Interrupt | Stop::Halt(_))) => Err(stop),
            Status::Error(ball) if self.is_cramped && self.engine.is_out_of_memory(&ball) => Err(Stop::Memory),
            _ => Ok((status, matches)),
        }
    }

    pub fn check_interrupt(&self) -> Result<(), Stop> {
        if self.engine.machine().is_interrupted() { Err(Stop::Interrupt) } else { Ok(()) }
    }

    /// How a query with no side effects ends under the engine's store, and its matches.
    pub fn cost(&mut self, query: &Query) -> Result<(Status, u64), Stop> {
        if let Some(run) = self.recall(query) {
            self.spent += run.1;
            return self.check_interrupt().map(|()| run);
        }
        let run = self.run(query, Recording::Off)?;
        self.remember(query, &run);
        Ok(run)
    }

    /// The same, as if the control rule at a place of the engine's store were not there.
    pub fn cost_without(&mut self, place: usize, query: &Query) -> Result<u64, Stop> {
        self.engine.controls_mut().aside = Some(place);
        let run = self.cost(query);
        self.engine.controls_mut().aside = None;
        run.map(|(_, matches)| matches)
    }

    pub fn score(&mut self, store: &[ControlRule], queries: &Tally) -> Result<Score, Stop> {
        self.engine.set_store(store);
        let mut score = Score::default();
        for (query, count) in &queries.0 {
            let (status, matches) = self.cost(query)?;
            self.spent += (count - 1) * matches;
            score.matches += count * matches;
            score.unproved += if matches!(status, Status::Proved) { 0 } else { *count };
        }
        Ok(score)
    }

    /// Proves each query in turn, which may have side effects, and adds its control rules to `store`. `report` is told
    /// how each ended.
    pub fn train(
        &mut self,
        store: &mut Store,
        queries: &[Query],
        kind: Kind,
        mut report: impl FnMut(&Query, Status),
    ) -> Result<(), Stop> {
        self.engine.set_store(store);
        for query in queries {
            if !self.dear.is_empty() && self.engine.has_effects(query) {
                self.forget();
            }
            let Lesson { status, rules, .. } = self.lesson(query, kind)?;
            let controls = self.engine.controls_mut();
            for rule in rules {
                let place = store.add(rule, kind);
                controls.put(place, &store[place]);
            }
            report(query, status);
        }
        Ok(())
    }

    /// Proves a query under `store`, and gives how that ended, its matches and the control rules of its proof.
    pub fn study(&mut self, store: &[ControlRule], query: &Query, kind: Kind) -> Result<Lesson, Stop> {
        self.engine.set_store(store);
        self.lesson(query, kind)
    }

    /// The same, under the engine's store.
    pub(super) fn lesson(&mut self, query: &Query, kind: Kind) -> Result<Lesson, Stop> {
        let (status, matches) = match self.recall(query) {
            Some((Status::Stopped(_) | Status::Error(_), _)) => self.cost(query)?,
            _ => self.run(query, kind.recording())?,
        };
        let rules = if matches!(status, Status::Proved) { self.reader.lessons(self.engine, kind)? } else { Vec::new() };
        if matches!(status, Status::Stopped(_)) && !self.engine.has_effects(query) {
            self.remember(query, &(status.clone(), matches));
        }
        Ok(Lesson { status, matches, rules })
    }

    /// To be called after a change to the program.
    pub fn forget(&mut self) {
        (self.dear, self.remembered_rules) = Default::default();
    }

    fn recall(&self, query: &Query) -> Option<(Status, u64)> {
        let known = (!self.dear.is_empty()).then(|| self.dear.get(&key(query)))??;
        known.runs.get(&known.order(self.engine.controls())).cloned()
    }

    fn remember(&mut self, query: &Query, run: &(Status, u64)) {
        if run.1 < DEAR && !matches!(run.0, Status::Stopped(_)) {
            return;
        }
        if self.remembered_rules > REMEMBERED_RULES {
            self.forget();
        }
        let fresh = || Remembered { names: self.engine.names_reached(query), runs: FxHashMap::default() };
        let known = self.dear.entry(key(query)).or_insert_with(fresh);
        let order = known.order(self.engine.controls());
        let size = 1 + order.1.len();
        self.remembered_rules += known.runs.insert(order, run.clone()).map_or(size, |_| 0);
    }
}

/// What one training query came to.
pub struct Lesson {
    pub status: Status,
    pub matches: u64,
    pub rules: Vec<ControlRule>,
}

impl Drop for Bench<'_> {
    fn drop(&mut self) {
        self.engine.set_store(&self.found.1);
        self.engine.set_mode(self.found.0);
    }
}

impl<'a> Examiner<'a> {
    pub fn new(tests: &'a Tally) -> Examiner<'a> {
        Examiner { tests, known: FxHashMap::default() }
    }

    pub fn score(&mut self, bench: &mut Bench, store: &[ControlRule]) -> Result<Score, Stop> {
        let order = order(store.is_empty(), store.iter());
        if let Some(&score) = self.known.get(&order) {
            bench.spent += score.matches;
            return Ok(score);
        }
        if self.known.len() * store.len() > REMEMBERED_RULES {
            self.known.clear();
        }
        let score = bench.score(store, self.tests)?;
        self.known.insert(order, score);
        Ok(score)
    }
}

impl Remembered {
    fn order(&self, controls: &Controls) -> Order {
        let in_use = controls.rules().iter().enumerate().filter(|&(place, _)| Some(place) != controls.aside);
        order(!controls.any_in_use(), in_use.map(|(_, rule)| rule).filter(|rule| self.names.contains(&rule.name())))
    }
}

fn key(query: &Query) -> (Term, Syntax) {
    (Term::new(query.cells(), query.term()), query.syntax)
}

fn order<'a>(is_empty: bool, rules: impl Iterator<Item = &'a ControlRule>) -> Order {
    let mut rules: Vec<ControlRule> = rules.cloned().collect();
    rules.sort_by_cached_key(|rule| (rule.name(), Reverse(rule.weight)));
    let (mut last, mut rank) = (None, 0);
    for rule in &mut rules {
        let own = Some((rule.name(), rule.weight));
        rank += u64::from(std::mem::replace(&mut last, own) != own);
        rule.weight = rank;
    }
    (is_empty, rules)
}
