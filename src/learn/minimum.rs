//! Stopping at the minimum of the learning curve (section 6).
//!
//! The fit decides only when to stop looking. What is kept is the best store that was measured, and only if it lowers the
//! total over all the queries, so those queries never end up dearer than they were.

use rand::seq::SliceRandom;

use super::bench::Examiner;
use super::{Bench, Fit, Kind, Query, Random, Score, Store, Tally};
use crate::error::Stop;

/// The curve has turned upward when this many points in a row stand this far above the lowest.
const RISEN_POINTS: usize = 8;
const RISE: f64 = 1.05;

/// A curve that neither falls nor rises is given up after this many examples without a gain of this much.
const PATIENCE: usize = 100;
const GAIN: f64 = 0.99;

#[derive(Clone, Debug)]
pub struct Minimum {
    /// The held-out queries' matches after 0, 1, .. examples.
    pub costs: Vec<f64>,
    pub fit: Option<Fit>,
    /// The examples at the first lowest point.
    pub lowest: usize,
    /// How many queries there were to train on, and how many were held out.
    pub split: (usize, usize),
    pub choice: Choice,
    pub store: Store,
    /// All the queries, under the store that was found and under the one that is kept.
    pub before: Score,
    pub after: Score,
}

/// Which store is cheapest on all the queries. A tie goes to the first of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    AsFound,
    Empty,
    Lowest,
}

/// Trains from an empty store, scoring on a third of the queries or on `test_from`, for a store to replace `found`.
pub fn stop_at_min(
    bench: &mut Bench,
    found: &Store,
    queries: &[Query],
    test_from: Option<&[Query]>,
    kind: Kind,
    random: &mut Random,
) -> Result<Minimum, Stop> {
    let mut shuffled = queries.to_vec();
    shuffled.shuffle(random);
    let (held, train) = match test_from {
        Some(other) => (other, &shuffled[..]),
        None if queries.len() < 2 => (queries, queries),
        None => shuffled.split_at((queries.len() / 3).max(1)),
    };
    let (tests, mut store) = (Tally::of(held), Store::default());
    let mut examiner = Examiner::new(&tests);
    let mut costs = vec![examiner.score(bench, &store)?.matches as f64];
    let (mut lowest, mut best, mut last_gain) = (0, store.clone(), 0);
    for (examples, example) in (1..).zip(train) {
        bench.train(&mut store, std::slice::from_ref(example), kind, |_, _| ())?;
        costs.push(examiner.score(bench, &store)?.matches as f64);
        if costs[examples] < costs[lowest] {
            (lowest, best) = (examples, store.clone());
        }
        if costs[examples] < GAIN * costs[last_gain] {
            last_gain = examples;
        }
        if examples >= last_gain + PATIENCE || has_turned_upward(&costs, lowest) {
            break;
        }
    }

    let all = Tally::of(queries);
    let before = bench.score(found, &all)?;
    let mut kept = (Choice::AsFound, found.clone(), before);
    let rivals = [
        (!found.is_empty()).then(|| (Choice::Empty, Store::default())),
        (lowest > 0).then_some((Choice::Lowest, best)),
    ];
    for (choice, store) in rivals.into_iter().flatten() {
        let score = bench.score(&store, &all)?;
        if score.matches < kept.2.matches && score.unproved <= before.unproved {
            kept = (choice, store, score);
        }
    }
    let (choice, store, after) = kept;
    Ok(Minimum { fit: Fit::to(&costs), costs, lowest, split: (train.len(), held.len()), choice, store, before, after })
}

impl Minimum {
    /// The examples that the kept store was trained on.
    pub fn examples(&self) -> usize {
        if self.choice == Choice::Lowest { self.lowest } else { 0 }
    }
}

fn has_turned_upward(costs: &[f64], lowest: usize) -> bool {
    let last = costs.len() - 1;
    let rises = |fit: Fit| fit.at(last as f64) > (RISE * fit.at(fit.minimum() as f64)).max(fit.at(last as f64 - 1.0));
    last >= lowest + RISEN_POINTS
        && costs.iter().rev().take(RISEN_POINTS).all(|&cost| cost > RISE * costs[lowest])
        && Fit::to(costs).is_some_and(rises)
}
