//! Profile-guided optimisation: the same program, in plain Prolog, with the orders that suit a sample of its queries.
//!
//! ```text
//! program -> analysis -> plan (safe alternatives) -> search (replays of the sample) -> rewrite -> patch, text, report
//! ```
//!
//! The analysis alone decides what is safe, for every query. The sample only decides what is worth doing.

mod analysis;
mod builtin;
mod instrument;
mod mode;
mod output;
mod patch;
mod plan;
mod profile;
mod program;
mod replay;
mod report;
mod rewrite;
mod rule;
mod search;
mod tables;

pub use patch::Applied;
pub use profile::{ClauseProfile, PredicateProfile, Profile, profile};
pub use program::{Lock, Place};
pub use replay::Counts;
pub use report::{Change, ChangeKind, Costs, Obstacle, Report, Untouched};

use crate::engine::{Allowance, Engine, Statement};
use crate::error::Stop;
use crate::term::{Functor, Term};
use analysis::{Analysis, Exposure};
use patch::Patch;
use plan::Planner;
use program::Program;
use rule::Rule;
use search::{Outcome, Search};
use tables::Tables;

/// The usual budget for one replay of the sample.
pub const BUDGET: u64 = 12_000_000;

/// Of a longer sample, this many are drawn.
const MAX_QUERIES: usize = 400;

/// One query in this many is held out.
const HELD_OUT: usize = 4;

/// What may happen to the answers of a pure query.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// They stay the same, in order and in number.
    #[default]
    Keep,
    /// They may come in another order, and be repeated less.
    Any,
}

/// What a query's cost is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    /// Goals run, and clauses or facts whose heads fit, under the engine's own indexes.
    Steps,
    /// The attempts to unify that `learn` mode makes, with no index.
    Matches,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("stopped")]
    Stopped(Stop),
    #[error("there is not enough memory for the copies of the program; raise --memory-limit")]
    NoRoom,
    #[error("the changes lie in several files, and modules cannot share one")]
    SeveralModules,
}

/// Changes that have yet to take effect, and what there is to say about them.
pub struct Optimization {
    pub report: Report,
    program: Program,
    patch: Patch,
    /// Whether the analysis has allowed for goals that wait on a variable.
    has_coroutines: bool,
}

/// Finds a faster program for queries like these. The engine's own program stays as it is. One replay of the sample may
/// cost `budget`, in equal shares for its queries.
pub fn optimize(
    engine: &mut Engine,
    queries: &[Statement],
    order: Order,
    model: Model,
    budget: u64,
) -> Result<Optimization, Error> {
    let mut program = Program::read(engine.machine_mut());
    program.spell(engine.machine_mut());
    let sample = Sample::of(engine, queries.iter().collect(), model, budget);
    let (report, patch, has_coroutines) = with_planner(engine, &program, &sample, model, false, |engine, planner| {
        let mut search = Search::new(planner, engine, order, &sample);
        let outcome = search.run()?;
        let gains = search.weigh_changes(&outcome)?;
        let mut report = Report::new(&mut search, &outcome, &gains);
        if order == Order::Keep {
            let freer = Search::new(planner, engine, Order::Any, &sample).run_from(&outcome.source)?;
            report.in_any_order = freer.map(|best| best.replay.cost());
        }
        Ok((report, outcome.into_patch(), planner.exposure.has_coroutines))
    })?;
    Ok(Optimization { report, program, patch, has_coroutines })
}

/// What the optimiser makes of some examples as a rival to control rules: in any order, by matches, and relying on the
/// loop check, since the result never leaves `learn` mode.
pub struct Rival {
    pub program: Engine,
    pub new_clauses: Vec<Term>,
    /// The matches of its replays.
    pub spent: u64,
}

pub fn rival(engine: &Engine, examples: Vec<&Statement>) -> Result<Rival, Error> {
    let mut engine = copy_of(engine, engine.allowance())?;
    let (program, sample) =
        (Program::read(engine.machine_mut()), Sample::of(&mut engine, examples, Model::Matches, BUDGET));
    let (patch, spent) = with_planner(&mut engine, &program, &sample, Model::Matches, true, |engine, planner| {
        let mut search = Search::new(planner, engine, Order::Any, &sample);
        Ok((search.run()?.into_patch(), search.spent))
    })?;
    patch.apply(engine.machine_mut()).map_err(|_| Error::NoRoom)?;
    let new_clauses = patch.clauses().map(|clause| Term::new(&clause.heap, clause.term)).collect();
    Ok(Rival { program: engine, new_clauses, spent })
}

impl Optimization {
    /// `engine` must have the program that this was made for.
    pub fn apply(&self, engine: &mut Engine) -> Result<Applied, Error> {
        let waiters = [("freeze", 2), ("when", 2)].map(|(name, arity)| Functor::new(engine.intern(name), arity));
        let alarms = if self.has_coroutines { Vec::new() } else { waiters.into() };
        self.patch.install(engine.machine_mut(), alarms).map_err(|_| Error::NoRoom)
    }

    /// The whole program as Prolog text. It has to be asked for while the changes are not in effect.
    pub fn text(&self, engine: &mut Engine) -> Result<String, Error> {
        output::text(engine, &self.program, &self.patch)
    }
}

struct Sample<'q> {
    training: Vec<&'q Statement>,
    held_out: Vec<&'q Statement>,
    /// The training queries and then the others, as the analysis reads them.
    rules: Vec<Rule>,
    /// For one replay.
    budget: u64,
}

impl<'q> Sample<'q> {
    fn of(engine: &mut Engine, queries: Vec<&'q Statement>, model: Model, budget: u64) -> Sample<'q> {
        use rand::{SeedableRng, seq::SliceRandom};
        // A file of queries may well repeat itself with some period, which a fixed stride could fall in with.
        let mut training = queries;
        training.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(engine.machine().settings.seed));
        training.truncate(MAX_QUERIES);
        let rules = training.iter().map(|query| replay::rule_of(engine.machine_mut(), query)).collect();
        // By matches the plan rests on the tables and not on the queries, and one or two of those should not veto it.
        let fewest = if model == Model::Steps { 2 } else { 10 };
        let held = if training.len() >= fewest * HELD_OUT { training.len() / HELD_OUT } else { 0 };
        Sample { held_out: training.split_off(training.len() - held), training, rules, budget }
    }
}

fn with_planner<T>(
    engine: &mut Engine,
    program: &Program,
    sample: &Sample,
    model: Model,
    trusts_loop_check: bool,
    work: impl FnOnce(&mut Engine, &mut Planner) -> Result<T, Error>,
) -> Result<T, Error> {
    // The tables are read from a second copy of the program, and the replays run on a third.
    engine.allowance().split(1).ok_or(Error::NoRoom)?;
    let database = engine.machine().database.clone();
    let mut exposure = Exposure::read(engine.machine(), program, &sample.rules);
    let tables = Tables::new(&database, program.predicates.keys().copied());
    let mut analysis = Analysis::new(program, tables, trusts_loop_check, exposure.has_coroutines);
    exposure.find_observers(&mut analysis, &sample.rules);
    work(engine, &mut Planner::new(analysis, exposure, model))
}

fn copy_of(engine: &Engine, allowance: Allowance) -> Result<Engine, Error> {
    engine.worker(allowance).ok_or(Error::NoRoom)
}

impl Outcome {
    fn into_patch(self) -> Patch {
        self.best.map(|best| best.rewrite.patch).unwrap_or_default()
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Error {
        Error::Stopped(stop)
    }
}
