//! The rival ways of deciding what to keep, behind one interface.
//!
//! To add one, implement [`Learner`] (or write a function for [`Afresh`]) and give it a row in [`Method`].

mod climb;
mod macros;
mod optimizer;
mod prodigy;
pub mod race;

use super::{Bench, Kind, Query, Random, Score, Store, Tally, stop_at_min};
use crate::engine::Engine;
use crate::error::Stop;
use crate::term::{Functor, Term};

pub trait Learner {
    /// Takes in more examples, which have no side effects, and brings `learned` up to date. It charges every match that
    /// it makes to `bench.spent`.
    fn train(&mut self, bench: &mut Bench, examples: &[Query], learned: &mut Learned) -> Result<(), Stop>;
}

/// What a learner has to show.
#[derive(Default)]
pub struct Learned {
    pub store: Store,
    /// If the learner changes the program: a fork with its changes, and the clauses that are new in it.
    pub program: Option<Engine>,
    pub clauses: Vec<Term>,
    /// The examples that it was made from, with a resampled one counted each time.
    pub examples: u64,
    /// Whether the learner ran out of samples before its test had decided.
    pub is_undecided: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    KeepAll,
    StopAtMin,
    Macro,
    Prodigy,
    Composer,
    Palo,
    Optimize,
}

/// The parameters of all the methods.
#[derive(Clone, Debug)]
pub struct Settings {
    /// For `macro`: the predicates that a rule may keep in its body, in place of those that have facts.
    pub operational: Option<Vec<Functor>>,
    /// For `prodigy`: the matches that a control rule must save for each test of it, net.
    pub min_utility: f64,
    /// For `composer`, the chance that a step does harm. For `palo`, the chance that any of its conclusions is wrong.
    pub delta: f64,
    /// For `palo`: a gain too small to look for, as a share of the starting cost.
    pub epsilon: f64,
    /// For both: the samples before a step's first test, and in all.
    pub min_samples: u64,
    pub max_samples: u64,
}

impl Settings {
    pub const DEFAULT: Settings = Settings {
        operational: None,
        min_utility: 0.0,
        delta: 0.05,
        epsilon: 0.05,
        min_samples: 30,
        max_samples: 10_000,
    };
}

impl Method {
    pub const ALL: &[Method] = &[
        Method::KeepAll,
        Method::StopAtMin,
        Method::Macro,
        Method::Prodigy,
        Method::Composer,
        Method::Palo,
        Method::Optimize,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Method::KeepAll => "keep-all",
            Method::StopAtMin => "stop-at-min",
            Method::Macro => "macro",
            Method::Prodigy => "prodigy",
            Method::Composer => "composer",
            Method::Palo => "palo",
            Method::Optimize => "optimize",
        }
    }

    /// Whether it learns control rules, which have a [`Kind`].
    pub fn has_kinds(self) -> bool {
        !matches!(self, Method::Macro | Method::Optimize)
    }

    pub fn learner(self, kind: Kind, settings: &Settings, random: Random) -> Box<dyn Learner + '_> {
        let afresh = |run| Box::new(Afresh { run, lab: Lab { kind, settings, random }, seen: Vec::new(), start: None });
        match self {
            Method::KeepAll => Box::new(KeepAll(kind)),
            Method::StopAtMin => afresh(at_minimum),
            Method::Macro => Box::new(macros::Macros::new(settings)),
            Method::Prodigy => Box::new(prodigy::Prodigy::new(kind, settings)),
            Method::Composer => afresh(climb::composer),
            Method::Palo => afresh(climb::palo),
            Method::Optimize => afresh(optimizer::optimize),
        }
    }
}

impl Learned {
    pub fn size(&self) -> usize {
        self.store.len() + self.clauses.len()
    }

    pub fn score(&mut self, bench: &mut Bench, queries: &Tally) -> Result<Score, Stop> {
        match &mut self.program {
            Some(program) => Bench::new(program).score(&self.store, queries),
            None => bench.score(&self.store, queries),
        }
    }
}

impl From<Store> for Learned {
    fn from(store: Store) -> Learned {
        Learned { store, ..Learned::default() }
    }
}

/// The paper's greedy method (section 1.2).
struct KeepAll(Kind);

impl Learner for KeepAll {
    fn train(&mut self, bench: &mut Bench, examples: &[Query], learned: &mut Learned) -> Result<(), Stop> {
        learned.examples += examples.len() as u64;
        bench.train(&mut learned.store, examples, self.0, |_, _| ())
    }
}

/// A method that needs all its examples at once, and so starts again when it is given more.
struct Afresh<'a> {
    run: fn(&mut Bench, &[Query], &Store, Lab) -> Result<Learned, Stop>,
    lab: Lab<'a>,
    seen: Vec<Query>,
    start: Option<Store>,
}

/// What such a method works with, besides its examples and the store to start from.
#[derive(Clone)]
struct Lab<'a> {
    kind: Kind,
    settings: &'a Settings,
    random: Random,
}

impl Learner for Afresh<'_> {
    fn train(&mut self, bench: &mut Bench, examples: &[Query], learned: &mut Learned) -> Result<(), Stop> {
        self.seen.extend_from_slice(examples);
        let start = self.start.get_or_insert_with(|| learned.store.clone());
        if !self.seen.is_empty() {
            *learned = (self.run)(bench, &self.seen, start, self.lab.clone())?;
        }
        Ok(())
    }
}

fn at_minimum(bench: &mut Bench, examples: &[Query], start: &Store, mut lab: Lab) -> Result<Learned, Stop> {
    let minimum = stop_at_min(bench, start, examples, None, lab.kind, &mut lab.random)?;
    Ok(Learned { examples: minimum.examples() as u64, ..minimum.store.into() })
}
