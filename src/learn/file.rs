//! The store as Prolog text that a person can read and edit.
//!
//! ```text
//! hindsight_rules(1).
//! control_rule(abcd(_, obj1), (abcd(A, B) :- read(A), my(A, B), lips(B)), 4).
//! ```

use std::sync::Arc;

use super::Store;
use super::lessons::room_for_rules;
use crate::diagnostic::{Diagnostic, Locator};
use crate::engine::{ControlRule, Engine, Statement};
use crate::load::Text;
use crate::machine::Machine;
use crate::syntax::{Operator, Syntax, WriteOptions, write_clause, write_term};
use crate::term::{Atom, Cell, Term, Terms};

const VERSION: i64 = 1;

pub fn write(store: &Store, engine: &Engine) -> String {
    let mut text = format!("hindsight_rules({VERSION}).\n");
    for ControlRule { consequent, rule, weight } in store.iter() {
        text += &format!("control_rule({}, ({}), {weight}).\n", spell(consequent, engine), spell(rule, engine));
    }
    text
}

/// A goal or a rule on one line, with letters for its variables and no full stop.
pub fn spell(term: &Term, engine: &Engine) -> String {
    let (mut text, Machine { atoms, dialect, .. }) = (String::new(), engine.machine());
    if term.matching::<2>(term.root(), Atom::NECK).is_some() {
        write_clause(&mut text, term.cells(), term.root(), atoms, dialect, &[]);
        let lines = text.strip_suffix(".\n").unwrap_or(&text).lines();
        return lines.map(|line| line.trim_matches(' ')).collect::<Vec<_>>().join(" ");
    }
    let plain = WriteOptions { number_vars: false, priority: Operator::ARGUMENT_PRIORITY, ..WriteOptions::quoted() };
    let options = WriteOptions { spacing: true, letter_variables: true, ..plain };
    write_term(&mut text, term.cells(), term.root(), atoms, dialect, &options);
    text
}

/// Reads a whole file, or else gives every error in it.
pub fn read(text: &Text, engine: &mut Engine) -> Result<Store, Vec<Diagnostic>> {
    let mut locator = Locator::new(&text.name, &text.text);
    let mut statements = engine.read(&text.name, &text.text, Syntax::Prolog).into_iter();
    let first = statements.next().and_then(Result::ok);
    let version =
        first.and_then(|first| parts(&first, "hindsight_rules", engine).and_then(|[version]| version.as_small()));
    match version {
        Some(VERSION) => {}
        Some(newer) if newer > VERSION => {
            let message = format!(
                "{} is in version {newer} of the format, and this hindsight reads version {VERSION}",
                text.name
            );
            return Err(vec![Diagnostic::error(message).with_hint("a newer hindsight wrote it")]);
        }
        _ => {
            let message =
                format!("{} is not a file of control rules: it must start with hindsight_rules({VERSION})", text.name);
            return Err(vec![Diagnostic::error(message)]);
        }
    }
    let (mut store, mut errors) = (Store::default(), Vec::new());
    for statement in statements {
        let located = |statement: Statement| {
            control_rule(&statement, engine)
                .map_err(|flaw| Diagnostic::error(flaw.to_string()).at(locator.locate(statement.span)))
        };
        match statement.and_then(located) {
            Ok(rule) => store.edit().push(rule),
            Err(error) => errors.push(error),
        }
    }
    if store.iter().map(ControlRule::bytes).sum::<usize>() > room_for_rules(engine) + engine.controls().bytes() {
        let message = format!("out of memory for the control rules of {}", text.name);
        errors.push(Diagnostic::error(message).with_hint("they may take half of --memory-limit"));
    }
    if errors.is_empty() { Ok(store) } else { Err(errors) }
}

#[derive(Debug, thiserror::Error)]
enum Flaw {
    #[error("expected control_rule(Consequent, (Head :- Body), Weight)")]
    Shape,
    #[error("the consequent must be a goal with the same name as the rule's head")]
    Consequent,
    #[error("the weight must be a whole number, and not negative")]
    Weight,
}

fn control_rule(statement: &Statement, engine: &Engine) -> Result<ControlRule, Flaw> {
    let cells = statement.cells();
    let [consequent, rule, weight] = parts(statement, "control_rule", engine).ok_or(Flaw::Shape)?;
    let name = |goal: Cell| cells.callable(goal).map(|(functor, _)| functor.name());
    let head = cells.matching(rule, Atom::NECK).and_then(|[head, _]| name(head)).ok_or(Flaw::Shape)?;
    if name(consequent) != Some(head) {
        return Err(Flaw::Consequent);
    }
    let weight = cells.resolve(weight).as_small().and_then(|weight| weight.try_into().ok()).ok_or(Flaw::Weight)?;
    let [consequent, rule] = [consequent, rule].map(|part| Arc::new(Term::new(cells, part)));
    Ok(ControlRule { consequent, rule, weight })
}

fn parts<const N: usize>(statement: &Statement, name: &str, engine: &Engine) -> Option<[Cell; N]> {
    statement.cells().matching(statement.term(), engine.machine().atoms.find(name)?)
}
