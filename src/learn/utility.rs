//! The utility problem rule by rule: what each control rule costs and saves on a workload (section 3.1).

use super::{Bench, Query, Store, Tally};
use crate::engine::{Recording, Usage};
use crate::error::Stop;

/// One control rule's account, given all the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Utility {
    /// The times that it was tested, at one match each, and that it unified.
    pub usage: Usage,
    /// The matches without it, less the matches with it.
    pub net: i64,
}

impl Utility {
    /// The search that it spared, before its own tests are paid for. A rule that leads astray has a negative saving.
    pub fn saving(self) -> i64 {
        self.net + self.usage.tested as i64
    }

    /// Prodigy's formula: average saving times application frequency, less average match cost. A test always costs one
    /// match, and the number of applications cancels out.
    pub fn per_test(self) -> f64 {
        self.net as f64 / self.usage.tested.max(1) as f64
    }

    pub(super) fn add(&mut self, other: Utility, times: u64) {
        self.usage.tested += times * other.usage.tested;
        self.usage.applied += times * other.usage.applied;
        self.net += times as i64 * other.net;
    }
}

/// The utility of each rule of `store` on the queries, found by running them again without it.
pub fn utilities(bench: &mut Bench, store: &Store, queries: &Tally) -> Result<Vec<Utility>, Stop> {
    let mut totals = vec![Utility::default(); store.len()];
    bench.engine.set_store(store);
    for (query, count) in &queries.0 {
        let ((_, matches), usages) = measured(bench, |bench| bench.run(query, Recording::Off))?;
        charge(bench, &mut totals, (query, *count), matches, usages)?;
    }
    Ok(totals)
}

/// What `run` gives, and the use that it makes of each of the engine's control rules.
pub(super) fn measured<T>(
    bench: &mut Bench,
    run: impl FnOnce(&mut Bench) -> Result<T, Stop>,
) -> Result<(T, Vec<Usage>), Stop> {
    let controls = bench.engine.controls_mut();
    controls.usage = Some(vec![Usage::default(); controls.rules().len()]);
    let outcome = run(bench);
    let usages = bench.engine.controls_mut().usage.take().unwrap_or_default();
    Ok((outcome?, usages))
}

/// Enters a measured query, which made `matches` and occurs `count` times, in the account of each control rule.
pub(super) fn charge(
    bench: &mut Bench,
    accounts: &mut [Utility],
    (query, count): (&Query, u64),
    matches: u64,
    usages: Vec<Usage>,
) -> Result<(), Stop> {
    let is_within_budget = matches < bench.engine.limits().budget;
    for (place, (account, usage)) in accounts.iter_mut().zip(usages).enumerate() {
        // A rule that never unified changed nothing but the count, unless that took a run past its budget.
        let net = match usage.applied {
            0 if is_within_budget => -(usage.tested as i64),
            _ => bench.cost_without(place, query)? as i64 - matches as i64,
        };
        account.add(Utility { usage, net }, count);
    }
    Ok(())
}
