//! The options that several learning commands share.

use std::path::Path;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum, value_parser};

use super::indicator;
use super::workload::Workload;
use crate::diagnostic::Diagnostic;
use crate::error::Stop;
use crate::learn::methods::{Method, Settings};
use crate::learn::{Crew, Experiment, Kind, Sampling, Store};
use crate::repl::{Failure, Session, counted};
use crate::term::Functor;

/// The most queries that one trial may train or test on.
const MOST_QUERIES: i64 = 1_000_000;
const MOST_TRIALS: i64 = 10_000_000;

#[derive(Args)]
pub struct Trials {
    /// A file of queries in either syntax
    #[arg(value_name = "QUERIES")]
    file: String,
    /// Training queries in each trial [default: two thirds of the file]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=MOST_QUERIES))]
    train: Option<u32>,
    /// Test queries in each trial [default: a third of the file]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MOST_QUERIES))]
    test: Option<u32>,
    /// Trials to average over
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=MOST_TRIALS))]
    trials: u32,
    /// The kinds of control rule, with commas between them
    #[arg(long, value_name = "K,..", value_delimiter = ',', default_value = "general")]
    kind: Vec<Kind>,
    /// Sample without replacement
    #[arg(long)]
    disjoint: bool,
    /// Unbind this many arguments of each training query
    #[arg(long, value_name = "N", default_value_t = 0)]
    open: usize,
    /// Draw the test queries from this file
    #[arg(long, value_name = "QUERIES")]
    test_from: Option<String>,
    /// Start each trial from the present store, and not from an empty one
    #[arg(long)]
    pub warm: bool,
    /// Also write a .svg or .csv file
    #[arg(long, value_name = "FILE", value_parser = output)]
    pub out: Option<Output>,
    #[command(flatten)]
    tuning: Tuning,
}

#[derive(Args)]
#[command(next_help_heading = "Parameters of the methods")]
pub struct Tuning {
    #[command(flatten)]
    criterion: Criterion,
    /// prodigy: the matches that a control rule must save, net, for each test of it
    #[arg(long, value_name = "X", default_value_t = Settings::DEFAULT.min_utility, allow_negative_numbers = true, value_parser = finite)]
    min_utility: f64,
    /// composer, palo: the chance of a wrong conclusion
    #[arg(long, value_name = "P", default_value_t = Settings::DEFAULT.delta, value_parser = share)]
    delta: f64,
    /// palo: a gain too small to look for, as a share of the starting cost
    #[arg(long, value_name = "P", default_value_t = Settings::DEFAULT.epsilon, value_parser = share)]
    epsilon: f64,
    /// composer, palo: the samples before a step's first test
    #[arg(long, value_name = "N", default_value_t = Settings::DEFAULT.min_samples, value_parser = value_parser!(u64).range(2..))]
    min_samples: u64,
    /// composer, palo: the most samples in all
    #[arg(long, value_name = "N", default_value_t = Settings::DEFAULT.max_samples)]
    max_samples: u64,
}

#[derive(Args)]
pub struct Criterion {
    /// macro: the predicates that a rule may keep in its body [default: those with facts]
    #[arg(long, value_name = "NAME[/ARITY],..", value_delimiter = ',')]
    operational: Option<Vec<String>>,
}

#[derive(Clone)]
pub struct Output {
    name: String,
    pub is_svg: bool,
}

impl Output {
    /// Writes the file, and says so at the end of `report`. If that fails the report is shown, so the work is not lost.
    pub fn write(&self, session: &Session, content: &str, report: &mut String) -> Result<(), Failure> {
        session.write_file(&self.name, content).inspect_err(|_| session.say(report))?;
        *report += &format!("Wrote {}.", self.name);
        Ok(())
    }
}

impl Trials {
    /// Reads and checks the queries, and then calls `work` under a progress bar. Also gives a sentence about the trials.
    pub fn run<T>(
        &self,
        session: &mut Session,
        work: impl FnOnce(&Experiment, Crew) -> Result<T, Stop>,
    ) -> Result<(T, Caption), Failure> {
        let settings = self.tuning.settings(session)?;
        let workload = Workload::read(session, &self.file)?;
        let other = self.test_from.as_ref().map(|name| Workload::read(session, name)).transpose()?;
        let (usual, tests) = (Sampling::of(&workload.queries), other.as_ref().unwrap_or(&workload));
        let sampling = Sampling {
            test_from: other.as_ref().map(|other| &other.queries[..]),
            train: self.train.map_or(usual.train, |count| count as usize),
            test: self.test.map_or(Sampling::of(&tests.queries).test, |count| count as usize),
            is_disjoint: self.disjoint,
            open: self.open,
            ..usual
        };
        match &other {
            Some(other) => {
                self.check_size(session, &workload, sampling.train).and(self.check_size(session, other, sampling.test))
            }
            None => self.check_size(session, &workload, sampling.train + sampling.test),
        }?;
        Workload::survey(session, &workload, other.as_ref())?;

        let start = if self.warm { Store::of(&session.engine) } else { Store::default() };
        let experiment =
            Experiment { sampling, trials: self.trials.into(), seed: session.seed, start: &start, settings: &settings };
        let (pool, bar) = (session.pool()?, session.progress("Trials", Some(self.trials.into())));
        let result = work(&experiment, Crew { engine: &session.engine, pool: &pool, tick: &|| bar.inc(1) })?;
        let from = other.as_ref().map_or(String::new(), |other| format!(" from {}", other.title()));
        let opened =
            if self.open > 0 { format!(" with {} unbound", counted(self.open, "argument")) } else { String::new() };
        let trials = format!(
            "{} of {}{opened} and {}{from}",
            counted(self.trials, "trial"),
            counted(sampling.train, "training query"),
            counted(sampling.test, "test"),
        );
        Ok((result, Caption { title: workload.title(), trials, tests: u64::from(self.trials) * sampling.test as u64 }))
    }

    /// Each method with each kind that applies to it.
    pub fn series(&self, methods: &[Method]) -> Vec<(Method, Kind)> {
        let kinds = |method: Method| if method.has_kinds() { &self.kind[..] } else { &self.kind[..1] };
        methods.iter().flat_map(|&method| kinds(method).iter().map(move |&kind| (method, kind))).collect()
    }

    /// What tells one of the series from the others.
    pub fn label(&self, method: Method, kind: Kind) -> String {
        let shows_kind = method.has_kinds() && self.kind != [Kind::General];
        if shows_kind { format!("{}, {}", method.name(), kind.name()) } else { method.name().to_owned() }
    }

    fn check_size(&self, session: &Session, workload: &Workload, wanted: usize) -> Result<(), Failure> {
        let (name, size) = (&workload.name, workload.queries.len());
        let problem = format!("a trial takes {} from {name}, which holds {size}", counted(wanted, "query"));
        if wanted > size && self.disjoint {
            return Err(Diagnostic::error(problem)
                .with_hint("lower --train or --test, or leave out --disjoint")
                .into());
        }
        if wanted > size {
            session.report(Diagnostic::warning(format!("{problem}, so some must repeat")));
        }
        Ok(())
    }
}

/// What some trials were run on.
pub struct Caption {
    pub title: String,
    pub trials: String,
    /// The test queries of all the trials.
    pub tests: u64,
}

impl Caption {
    /// A line about the test queries that were not proved, if there were any.
    pub fn unproved(&self, label: &str, count: u64) -> String {
        let line =
            format!("{label}: {count} of {} tests were not proved. Their matches are in the means.\n", self.tests);
        if count == 0 { String::new() } else { line }
    }
}

impl Tuning {
    pub fn settings(&self, session: &mut Session) -> Result<Settings, Failure> {
        let Tuning { min_utility, delta, epsilon, min_samples, max_samples, .. } = *self;
        let operational = self.criterion.predicates(session)?;
        Ok(Settings { operational, min_utility, delta, epsilon, min_samples, max_samples })
    }
}

impl Criterion {
    pub fn predicates(&self, session: &mut Session) -> Result<Option<Vec<Functor>>, Failure> {
        let Some(names) = &self.operational else { return Ok(None) };
        let known = session.engine.summaries();
        let mut found = Vec::new();
        for name in names {
            let is_meant = |it: &Functor| session.engine.name(it.name()) == name || indicator(session, *it) == *name;
            let before = found.len();
            found.extend(known.iter().map(|predicate| predicate.functor).filter(is_meant));
            if found.len() == before {
                let names = known.iter().map(|predicate| session.engine.name(predicate.functor.name()));
                return Err(Diagnostic::error(format!("the program has no predicate {name}"))
                    .suggesting(name, names)
                    .into());
            }
        }
        Ok(Some(found))
    }
}

fn output(name: &str) -> Result<Output, &'static str> {
    let is = |wanted: &str| Path::new(name).extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted));
    (is("svg") || is("csv"))
        .then(|| Output { name: name.to_owned(), is_svg: is("svg") })
        .ok_or("it must end in .svg or .csv")
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("it must be a number")
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&share| 0.0 < share && share < 1.0).ok_or("it must be a number between 0 and 1")
}

impl ValueEnum for Kind {
    fn value_variants<'a>() -> &'a [Kind] {
        &Kind::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name().into())
    }
}

impl ValueEnum for Method {
    fn value_variants<'a>() -> &'a [Method] {
        Method::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name().into())
    }
}
