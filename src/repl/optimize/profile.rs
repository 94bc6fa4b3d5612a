//! `:profile`: a table of predicates, and the dearest of them line by line.

use clap::Parser;
use indicatif::HumanCount;
use serde_json::{Value, json};

use super::place;
use crate::engine::Status;
use crate::optimize::{ClauseProfile, Counts, PredicateProfile, profile};
use crate::repl::table::columns;
use crate::repl::{Command, Outcome, Reply, Session, counted};

/// The most characters of a goal that a row shows.
const GOAL_WIDTH: usize = 44;

/// Show where a query spends its steps
///
/// A step is a goal that is run, or a clause or fact whose head fits. The query runs as in prolog mode, on a copy of
/// the program, so what it asserts or retracts is lost. Ctrl-C shows the profile so far.
#[derive(Parser)]
#[command(name = "profile")]
pub struct Profile {
    /// Go through every answer, not just to the first
    #[arg(long)]
    all: bool,
    /// How many predicates to show line by line
    #[arg(long, value_name = "N", default_value_t = 3)]
    top: usize,
    #[arg(value_name = "QUERY")]
    query: String,
}

impl Command for Profile {
    fn run(self, session: &mut Session) -> Outcome {
        let query = session.parse_query(&self.query)?;
        let found = profile(&mut session.engine, &query, self.all)?;
        let ending = match found.status {
            Status::Error(_) => ", up to an error",
            Status::Stopped(_) => ", up to where it was stopped",
            _ => "",
        };
        let unit = if found.steps == 1 { "step" } else { "steps" };
        let mut text = format!("{} in {} {unit}{ending}.\n", counted(found.answers, "answer"), HumanCount(found.steps));
        let summary = |it: &PredicateProfile| {
            let own = HumanCount(it.counts.own_steps).to_string();
            row(it.name.clone(), it.counts, found.steps).into_iter().chain([own, place(&it.place)]).collect()
        };
        let rows: Vec<Vec<String>> = found.predicates.iter().take(self.top.max(20)).map(summary).collect();
        if !rows.is_empty() {
            let headings = ["predicate", ">calls", ">answers", ">failures", ">steps", ">share", ">own", "defined at"];
            text += &format!("\n{}", columns(&headings, &rows));
        }
        for predicate in found.predicates.iter().filter(|it| !it.clauses.is_empty()).take(self.top) {
            let headings = [&predicate.name, ">calls", ">answers", ">failures", ">steps", ">share"];
            text += &format!("\n{}", columns(&headings, &details(predicate, found.steps)));
        }
        if let Some(error) = found.error {
            session.say(&text);
            return Err(error.into());
        }
        let predicates: Value = found.predicates.iter().map(predicate_as_json).collect();
        Ok(Reply::ok(text).with("answers", found.answers).with("steps", found.steps).with("predicates", predicates))
    }
}

fn details(predicate: &PredicateProfile, total: u64) -> Vec<Vec<String>> {
    let mut rows: Vec<_> =
        predicate.patterns.iter().map(|it| row(format!("called as {}", it.0), it.1, total)).collect();
    for clause in &predicate.clauses {
        rows.push(row(format!("clause {}, {}", clause.number, place(&clause.place)), clause.counts, total));
        let label = |goal: &str| format!("    {}", console::truncate_str(goal, GOAL_WIDTH, "..."));
        rows.extend(clause.goals.iter().map(|(goal, counts)| row(label(goal), *counts, total)));
    }
    rows
}

fn row(label: String, counts: Counts, total: u64) -> Vec<String> {
    let numbers = [counts.calls, counts.answers, counts.failures, counts.steps].map(|it| HumanCount(it).to_string());
    let share = format!("{:.0}%", 100.0 * counts.steps as f64 / total.max(1) as f64);
    [label].into_iter().chain(numbers).chain([share]).collect()
}

fn as_json(counts: Counts, mut keys: Value) -> Value {
    let Counts { calls, answers, failures, steps, .. } = counts;
    for (key, count) in [("calls", calls), ("answers", answers), ("failures", failures), ("steps", steps)] {
        keys[key] = count.into();
    }
    keys
}

fn predicate_as_json(predicate: &PredicateProfile) -> Value {
    let labelled = |key: &str, rows: &[(String, Counts)]| -> Value {
        rows.iter().map(|(label, counts)| as_json(*counts, json!({ key: label }))).collect()
    };
    let clause = |clause: &ClauseProfile| {
        let (line, goals) = (clause.place.as_ref().map(|it| it.line), labelled("goal", &clause.goals));
        as_json(clause.counts, json!({ "number": clause.number, "line": line, "goals": goals }))
    };
    let keys = json!({
        "predicate": predicate.name, "own_steps": predicate.counts.own_steps,
        "file": predicate.place.as_ref().map(|it| &it.file), "line": predicate.place.as_ref().map(|it| it.line),
        "patterns": labelled("pattern", &predicate.patterns),
        "clauses": predicate.clauses.iter().map(clause).collect::<Value>(),
    });
    as_json(predicate.counts, keys)
}
