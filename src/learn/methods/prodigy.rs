//! Prodigy's utility filter (section 3.1).
//!
//! A new control rule is admitted if it would have paid on the example that taught it. Its account then runs over every
//! later example, and it is discarded as soon as its utility is too low. Savings are measured, by running the example
//! without the rule, and that is charged to training.

use super::{Learned, Learner, Settings};
use crate::engine::{ControlRule, Recording, Status};
use crate::error::Stop;
use crate::learn::utility::{charge, measured};
use crate::learn::{Bench, Kind, Query, Store, Utility};

pub struct Prodigy {
    kind: Kind,
    min_utility: f64,
    /// One for each rule of the store.
    accounts: Vec<Utility>,
    /// Every rule that has been a candidate or been discarded. One that is taught again takes its old account with it.
    seen: Store,
    debts: Vec<Utility>,
}

impl Prodigy {
    pub fn new(kind: Kind, settings: &Settings) -> Prodigy {
        let min_utility = settings.min_utility;
        Prodigy { kind, min_utility, accounts: Vec::new(), seen: Store::default(), debts: Vec::new() }
    }

    fn debt_of(&mut self, rule: ControlRule) -> &mut Utility {
        let place = self.seen.add(rule, self.kind);
        self.debts.resize(self.seen.len(), Utility::default());
        &mut self.debts[place]
    }

    fn learn_from(&mut self, bench: &mut Bench, example: &Query, store: &mut Store) -> Result<(), Stop> {
        bench.engine.set_store(store);
        let (lesson, usages) = measured(bench, |bench| bench.lesson(example, self.kind))?;
        if !matches!(lesson.status, Status::Proved | Status::Failed) {
            return Ok(());
        }
        self.accounts.resize(store.len(), Utility::default());
        charge(bench, &mut self.accounts, (example, 1), lesson.matches, usages)?;

        let (mut taught, mut matches) = (Store::default(), lesson.matches);
        taught.add_all(lesson.rules, self.kind);
        let (known, new): (Vec<_>, Vec<_>) =
            taught.iter().cloned().partition(|it| store.place_of(it, self.kind).is_some());
        for candidate in new {
            store.edit().push(candidate.clone());
            bench.engine.set_store(store);
            let ((_, with), usages) = measured(bench, |bench| bench.run(example, Recording::Off))?;
            let mut account = Utility { usage: usages[store.len() - 1], net: matches as i64 - with as i64 };
            let min_utility = self.min_utility;
            let debt = self.debt_of(candidate);
            account.add(*debt, 1);
            if account.per_test() <= min_utility {
                store.edit().pop();
                continue;
            }
            (*debt, matches) = (Utility::default(), with);
            self.accounts.push(account);
        }
        store.add_all(known, self.kind);

        for place in (0..store.len()).rev() {
            if self.accounts[place].usage.tested > 0 && self.accounts[place].per_test() <= self.min_utility {
                *self.debt_of(store.edit().remove(place)) = self.accounts.remove(place);
            }
        }
        Ok(())
    }
}

impl Learner for Prodigy {
    fn train(&mut self, bench: &mut Bench, examples: &[Query], learned: &mut Learned) -> Result<(), Stop> {
        learned.examples += examples.len() as u64;
        examples.iter().try_for_each(|example| self.learn_from(bench, example, &mut learned.store))
    }
}
