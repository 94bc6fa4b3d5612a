//! The commands that learn something to keep: `:learn`, `:stop-at-min` and `:macro`.

use clap::Parser;
use serde_json::Value;

use super::options::{Criterion, Tuning};
use super::plot::{Plot, Series};
use super::ratio;
use super::rules::spell;
use super::workload::{Workload, ending};
use crate::engine::{Recording, Status};
use crate::learn::methods::{Learned, Method};
use crate::learn::{Bench, Choice, Kind, Minimum, Operational, Query, Store, generalise, random, share, stop_at_min};
use crate::optimize::{BUDGET, Order};
use crate::repl::{Command, Failure, Outcome, Reply, Session, counted};
use crate::syntax::{Syntax, write_clause, write_sexp_clause};
use crate::term::Terms;

/// Prove a query, and keep the control rules of its proof
#[derive(Parser)]
#[command(name = "learn")]
pub struct Learn {
    /// Which goals each control rule is about
    #[arg(long, value_name = "K", default_value = "general")]
    kind: Kind,
    /// Learn from each query of a file in turn
    #[arg(long, value_name = "QUERIES", conflicts_with = "query")]
    from: Option<String>,
    /// How to decide what to keep
    #[arg(long, value_name = "M", default_value = "keep-all")]
    method: Method,
    /// A query in either syntax
    #[arg(required_unless_present = "from")]
    query: Option<String>,
    #[command(flatten)]
    tuning: Tuning,
}

impl Command for Learn {
    fn run(self, session: &mut Session) -> Outcome {
        let settings = self.tuning.settings(session)?;
        let (name, statements) = match (&self.from, &self.query) {
            (Some(name), _) => (name.clone(), session.read_queries(name)?),
            (_, query) => ("the command".to_owned(), vec![session.parse_query(query.as_deref().unwrap_or_default())?]),
        };
        if self.method == Method::Optimize {
            session.enter_learn_mode();
            let reply = session.optimize(&statements, Order::Any, BUDGET, None)?;
            return Ok(reply.with("rules", session.engine.store().len()));
        }
        let workload = Workload { name, queries: share(statements) };
        let mut learned = Learned::from(Store::of(&session.engine));
        let (text, matches) = if self.method == Method::KeepAll {
            self.keep_all(session, &workload, &mut learned.store)?
        } else {
            workload.refuse_effects(session)?;
            Workload::survey(session, &workload, None)?;
            let mut bench = Bench::new(&mut session.engine);
            let mut learner = self.method.learner(self.kind, &settings, random(session.seed, 0));
            learner.train(&mut bench, &workload.queries, &mut learned)?;
            let (examples, matches) = (counted(learned.examples, "example"), counted(bench.spent, "match"));
            let undecided = if learned.is_undecided { ", and ran out of samples" } else { "" };
            (format!("{} used {examples} and {matches}{undecided}.", self.method.name()), bench.spent)
        };

        let before = session.engine.store().len();
        learned.clauses.iter().try_for_each(|clause| session.engine.add_rule_ahead(clause))?;
        session.engine.set_store(&learned.store);
        session.enter_learn_mode();
        let clauses: Vec<String> = learned.clauses.iter().map(|clause| spell(session, clause)).collect();
        let change = match learned.program {
            Some(_) => format!("The program has {} more, until it is loaded again.", counted(clauses.len(), "rule")),
            None => format!("The store has {}; it had {before}.", counted(learned.store.len(), "control rule")),
        };
        let size = learned.store.are_present(&session.engine).into_iter().filter(|&is_present| is_present).count();
        let reply = Reply::ok(format!("{text} {change}\n{}", clauses.join("\n"))).with("rules", size);
        let reply = reply.with("matches", matches).with("message", text);
        Ok(if learned.program.is_some() { reply.with("clauses", clauses) } else { reply })
    }
}

impl Learn {
    /// Each query runs just once, so it may have side effects. Gives a sentence, and the matches made.
    fn keep_all(
        &self,
        session: &mut Session,
        workload: &Workload,
        store: &mut Store,
    ) -> Result<(String, u64), Failure> {
        let (total, mut unproved): (_, Vec<(Query, Status, u64)>) = (workload.queries.len(), Vec::new());
        let bar = self.from.as_ref().map(|_| session.progress("Queries", Some(total as u64)));
        let mut bench = Bench::new(&mut session.engine);
        bench.train(store, &workload.queries, self.kind, |query, status| {
            unproved.extend((!matches!(status, Status::Proved)).then(|| (query.clone(), status, 1)));
            bar.iter().for_each(|bar| bar.inc(1));
        })?;
        let (spent, matches) = (bench.spent, counted(bench.spent, "match"));
        drop((bench, bar));
        let text = match unproved.first() {
            _ if self.from.is_some() => {
                format!("Proved {} of {} in {matches}.", total - unproved.len(), counted(total, "query"))
            }
            None => format!("Proved in {matches}."),
            Some((_, status, _)) => {
                if let Status::Stopped(stop) = status {
                    session.report(session.explain_stop(*stop));
                } else {
                    session.is_proved(status.clone())?;
                }
                format!("Not proved, so nothing is learned: {}.", ending(session, status))
            }
        };
        if self.from.is_some() {
            workload.warn_of(session, unproved);
        }
        Ok((text, spent))
    }
}

/// Train until the learning curve has turned, and keep the store from its lowest point
#[derive(Parser)]
#[command(name = "stop-at-min")]
pub struct StopAtMin {
    /// A file of queries in either syntax
    #[arg(value_name = "QUERIES")]
    file: String,
    /// Which goals each control rule is about
    #[arg(long, value_name = "K", default_value = "general")]
    kind: Kind,
    /// Score each store on this file, and not on a third of the queries
    #[arg(long, value_name = "QUERIES")]
    test_from: Option<String>,
}

impl Command for StopAtMin {
    fn run(self, session: &mut Session) -> Outcome {
        let workload = Workload::read(session, &self.file)?;
        let other = self.test_from.as_ref().map(|name| Workload::read(session, name)).transpose()?;
        Workload::survey(session, &workload, other.as_ref())?;
        let (found, tests) = (Store::of(&session.engine), other.as_ref().map(|other| &other.queries[..]));
        let random = &mut random(session.seed, 0);
        let minimum =
            stop_at_min(&mut Bench::new(&mut session.engine), &found, &workload.queries, tests, self.kind, random)?;
        session.engine.set_store(&minimum.store);
        session.enter_learn_mode();

        let mut series = vec![Series::exact("measured", minimum.costs.iter().copied(), minimum.lowest)];
        series.extend(minimum.fit.map(|fit| {
            Series::exact("fitted", (0..minimum.costs.len()).map(|examples| fit.at(examples as f64)), fit.minimum())
        }));
        let (tried, (available, held)) = (minimum.costs.len() - 1, minimum.split);
        let about =
            format!("Trained on {tried} of {}, and scored each store on {held} held out", counted(available, "query"));
        let plot = Plot { title: workload.title(), about, step: "example", baseline: "no learning", series };
        let reply = Reply::ok(plot.text(session.width()) + &verdict(&minimum)).with("examples", minimum.examples());
        Ok((reply.with("matches_before", minimum.before.matches).with("matches_after", minimum.after.matches))
            .with("rules", minimum.store.len())
            .with("unproved", minimum.after.unproved)
            .with("held_out_matches", minimum.costs.iter().map(|&cost| cost as u64).collect::<Value>())
            .with("fitted_minimum", minimum.fit.map(|fit| fit.minimum())))
    }
}

fn verdict(minimum: &Minimum) -> String {
    let (before, after) = (minimum.before.matches, minimum.after.matches);
    let kept = match minimum.choice {
        Choice::AsFound => {
            let state = if minimum.store.is_empty() { "empty" } else { "as it was" };
            return format!(
                "Nothing lowers the whole file's {}, so the store stays {state}.",
                counted(before, "match")
            );
        }
        Choice::Empty => "No control rules do best, so the store is now empty".to_owned(),
        Choice::Lowest => {
            format!("Kept {} from {}", counted(minimum.store.len(), "control rule"), counted(minimum.lowest, "example"))
        }
    };
    let share = ratio(after as f64, before as f64);
    format!("{kept}.\nThe whole file took {}, and now takes {after} ({share:.2} times).", counted(before, "match"))
}

/// Generalise a query's proof to one rule
#[derive(Parser)]
#[command(name = "macro")]
pub struct Macro {
    #[command(flatten)]
    criterion: Criterion,
    /// A query in either syntax
    query: String,
}

impl Command for Macro {
    fn run(self, session: &mut Session) -> Outcome {
        let (named, query) = (self.criterion.predicates(session)?, Query::new(session.parse_query(&self.query)?));
        let criterion = Operational::new(&session.engine.summaries(), named.as_deref());
        let mut bench = Bench::new(&mut session.engine);
        let (status, _) = bench.run(&query, Recording::Proof)?;
        let rule = generalise(bench.engine, &query, &criterion);
        drop(bench);
        if !session.is_proved(status)? {
            return Err(Failure::new("the query fails, so it has no proof to generalise"));
        }
        let rule = rule.map_err(|reason| Failure::new(format!("there is no macro rule: {reason}")))?;
        let (mut prolog, mut sexp, machine) = (String::new(), String::new(), session.engine.machine());
        write_clause(&mut prolog, rule.cells(), rule.root(), &machine.atoms, &machine.dialect, &[]);
        write_sexp_clause(&mut sexp, rule.cells(), rule.root(), &machine.atoms, &[]);
        Ok(Reply::ok(if query.syntax == Syntax::Sexp { &sexp } else { &prolog }).with("rule", prolog.trim_end()))
    }
}
