//! Macro rules (section 2.1.1): each proof becomes one rule, which is tried before the others for its head.

use rustc_hash::FxHashSet;

use super::{Learned, Learner, Settings};
use crate::engine::{Recording, Status};
use crate::error::Stop;
use crate::learn::{Bench, Operational, Query, generalise};
use crate::term::{Functor, Terms};

pub struct Macros<'a> {
    settings: &'a Settings,
    /// The criterion, and the predicates whose answers the program counts or prunes, which a macro rule would repeat.
    program: Option<(Operational, FxHashSet<Functor>)>,
}

impl Macros<'_> {
    pub fn new(settings: &Settings) -> Macros<'_> {
        Macros { settings, program: None }
    }
}

impl Learner for Macros<'_> {
    fn train(&mut self, bench: &mut Bench, examples: &[Query], learned: &mut Learned) -> Result<(), Stop> {
        let (criterion, pinned) = self.program.get_or_insert_with(|| {
            let predicates = bench.engine.summaries();
            let pinned = predicates.iter().filter(|it| it.pin.is_some()).map(|it| it.functor).collect();
            (Operational::new(&predicates, self.settings.operational.as_deref()), pinned)
        });
        let fork = learned.program.take().or_else(|| bench.engine.worker(bench.engine.allowance()));
        let mut own = Bench::new(learned.program.insert(fork.ok_or(Stop::Memory)?));
        own.is_cramped = bench.is_cramped;
        own.engine.set_store(&learned.store);
        for example in examples {
            learned.examples += 1;
            let (status, _) = own.run(example, Recording::Proof)?;
            let is_free = example.cells().callable(example.term()).is_some_and(|(goal, _)| !pinned.contains(&goal));
            if matches!(status, Status::Proved)
                && is_free
                && let Ok(rule) = generalise(own.engine, example, criterion)
                && !own.engine.has_clause(&rule)
                && own.engine.add_rule_ahead(&rule).is_ok()
            {
                learned.clauses.push(rule);
            }
        }
        bench.spent += own.spent;
        Ok(())
    }
}
