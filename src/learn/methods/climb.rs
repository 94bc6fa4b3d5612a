//! Composer (section 3.2) and PALO (section 3.3): hill climbing over stores, with a statistical test for each step.
//!
//! Both take their candidate rules from the proofs of the examples, and resample those examples for their evidence.
//! Each distinct example is run once for each store, and every sample is charged as a run of its own, as it would be
//! on a stream of fresh problems.

use super::race::{Outcome, Race, Test};
use super::{Lab, Learned};
use crate::engine::ControlRule;
use crate::error::Stop;
use crate::learn::{Bench, Kind, Query, Store, Tally};

/// Adopts one rule at a time, given those already adopted.
pub(super) fn composer(bench: &mut Bench, examples: &[Query], start: &Store, lab: Lab) -> Result<Learned, Stop> {
    let (kind, delta) = (lab.kind, lab.settings.delta);
    let neighbours = |store: &Store, candidates: &Store| {
        let new = candidates.iter().filter(|candidate| store.place_of(candidate, kind).is_none());
        new.filter_map(|candidate| promoted(store, candidate, kind)).collect()
    };
    climb(bench, examples, start, lab, neighbours, |_, _| Test::Nadas { delta })
}

/// Moves any rule to the front of its cluster, or removes any, until no such move is likely to gain much.
pub(super) fn palo(bench: &mut Bench, examples: &[Query], start: &Store, lab: Lab) -> Result<Learned, Stop> {
    let (kind, settings) = (lab.kind, lab.settings);
    let neighbours = |store: &Store, candidates: &Store| {
        let promotions = candidates.iter().filter_map(|candidate| promoted(store, candidate, kind));
        promotions.chain((0..store.len()).map(|place| store.without(place))).collect()
    };
    let test = |step: u32, starting_cost: f64| Test::hoeffding(settings.delta, settings.epsilon * starting_cost, step);
    climb(bench, examples, start, lab, neighbours, test)
}

/// `test` is given the number of the step, from 1, and the mean cost of an example at the start.
fn climb(
    bench: &mut Bench,
    examples: &[Query],
    start: &Store,
    mut lab: Lab,
    neighbours: impl Fn(&Store, &Store) -> Vec<Store>,
    test: impl Fn(u32, f64) -> Test,
) -> Result<Learned, Stop> {
    let (examples, mut candidates) = (Tally::of(examples), Store::default());
    for (example, _) in &examples.0 {
        candidates.add_all(bench.study(start, example, lab.kind)?.rules, lab.kind);
    }
    let population: Vec<usize> =
        examples.0.iter().enumerate().flat_map(|(place, it)| std::iter::repeat_n(place, it.1 as usize)).collect();
    let (mut learned, mut own) = (Learned::from(start.clone()), costs(bench, start, &examples)?);
    let starting_cost = population.iter().map(|&example| own[example] as f64).sum::<f64>() / population.len() as f64;
    for step in 1.. {
        let mut stores = neighbours(&learned.store, &candidates);
        let mut rivals = stores.iter().map(|store| costs(bench, store, &examples)).collect::<Result<Vec<_>, _>>()?;
        let (min_samples, max_samples) = (lab.settings.min_samples, lab.settings.max_samples - learned.examples);
        let race = Race { own: &own, rivals: &rivals, population: &population, min_samples, max_samples };
        let result = race.run(test(step, starting_cost), &mut lab.random, || bench.check_interrupt())?;
        learned.examples += result.samples;
        bench.spent = bench.spent.saturating_add(result.matches);
        let Outcome::Better(winner) = result.outcome else {
            learned.is_undecided = result.outcome == Outcome::OutOfSamples;
            break;
        };
        (learned.store, own) = (stores.swap_remove(winner), rivals.swap_remove(winner));
    }
    Ok(learned)
}

/// The matches of each distinct example, which are not charged until they are sampled.
fn costs(bench: &mut Bench, store: &Store, examples: &Tally) -> Result<Vec<u64>, Stop> {
    let spent = bench.spent;
    bench.engine.set_store(store);
    let costs = examples.0.iter().map(|(example, _)| Ok(bench.cost(example)?.1)).collect();
    bench.spent = spent;
    costs
}

/// `store` with `candidate` ahead of every other rule of its name, unless it is so already.
fn promoted(store: &Store, candidate: &ControlRule, kind: Kind) -> Option<Store> {
    let place = store.place_of(candidate, kind);
    let mut others = place.map_or_else(|| store.clone(), |place| store.without(place));
    let greatest = others.iter().filter(|it| it.name() == candidate.name()).map(|it| it.weight).max().unwrap_or(0);
    if place.is_some_and(|place| store[place].weight > greatest) {
        return None;
    }
    others.edit().push(ControlRule { weight: greatest.saturating_add(1), ..candidate.clone() });
    Some(others)
}
