//! `:optimize` and `:profile`.
//!
//! An optimisation rests on the program as it was, so it is taken back as soon as a static predicate changes.

mod profile;
mod report;

use clap::{Parser, ValueEnum};

pub use profile::Profile;

use super::{Command, Failure, Outcome, Session};
use crate::engine::{Mode, Statement};
use crate::optimize::{self, Error, Model, Order};

/// Speed the program up for a sample of its queries
///
/// The sample runs on a copy of the program, each query to its first answer. The new orders of goals and clauses take
/// effect at once, and :reload undoes them. Every query keeps its answers, whether or not it is like the sample.
#[derive(Parser)]
#[command(name = "optimize", alias = "optimise")]
pub struct Optimize {
    /// A file of queries, or example:NAME
    #[arg(value_name = "QUERIES")]
    queries: String,
    /// What may happen to the answers of a pure query
    #[arg(long, value_enum, default_value_t = OrderOption::Keep)]
    order: OrderOption,
    /// Also write the result there, as plain Prolog
    #[arg(long, value_name = "FILE")]
    out: Option<String>,
    /// The steps that one run through the sample may take
    #[arg(long, value_name = "N", default_value_t = optimize::BUDGET, value_parser = clap::value_parser!(u64).range(1..=1 << 50))]
    budget: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum OrderOption {
    /// They stay the same, in order and in number
    Keep,
    /// They may come in another order, and be repeated less
    Any,
}

impl Command for Optimize {
    fn run(self, session: &mut Session) -> Outcome {
        let queries = session.read_queries(&self.queries)?;
        let order = if matches!(self.order, OrderOption::Any) { Order::Any } else { Order::Keep };
        session.optimize(&queries, order, self.budget, self.out.as_deref())
    }
}

impl Session {
    pub(super) fn optimize(&mut self, queries: &[Statement], order: Order, budget: u64, out: Option<&str>) -> Outcome {
        let model = if self.engine.mode() == Mode::Learn { Model::Matches } else { Model::Steps };
        if self.undo_optimization() {
            self.remark("Starting again from the source.");
        }
        let progress = self.progress("Optimising", None);
        progress.enable_steady_tick(std::time::Duration::from_millis(100));
        let optimization = optimize::optimize(&mut self.engine, queries, order, model, budget)?;
        drop(progress);
        if let Some(name) = out {
            let text = optimization.text(&mut self.engine)?;
            self.write_file(name, &text)?;
        }
        if !optimization.report.changes.is_empty() {
            self.optimization = Some(optimization.apply(&mut self.engine)?);
        }
        Ok(report::reply(self, &optimization.report, out))
    }

    /// Returns whether there was one.
    pub(super) fn undo_optimization(&mut self) -> bool {
        self.optimization.take().map(|applied| applied.undo(self.engine.machine_mut())).is_some()
    }

    /// Tidies up after an optimisation that has been tripped. A query that has gone on without it may finish first.
    pub(super) fn drop_stale_optimization(&mut self) {
        let wire = self.engine.machine().tripwire();
        if wire.is_some_and(|wire| wire.is_tripped() && !(wire.has_acted() && self.query.is_some())) {
            self.close_query();
            self.undo_optimization();
            self.remark("What :optimize relied on has changed, so the program runs as it is written again.");
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        if let Error::Stopped(stop) = error { stop.into() } else { Failure::new(error.to_string()) }
    }
}

fn place(place: &Option<optimize::Place>) -> String {
    place.as_ref().map_or("the prompt".to_owned(), |place| format!("{}:{}", place.file, place.line))
}
