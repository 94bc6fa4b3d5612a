//! `:rules`.

use clap::Parser;
use colored::Colorize;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::indicator;
use super::workload::Workload;
use crate::diagnostic::Diagnostic;
use crate::engine::{ControlRule, Pin};
use crate::learn::{Bench, Store, Tally, Utility, file, utilities};
use crate::repl::{Command, Failure, Outcome, Reply, Session, counted, table};
use crate::term::{Functor, Term, Terms};

/// The most rules or predicates that a note names.
const NAMED: usize = 10;

/// Show the control rules, or save, load or clear them
#[derive(Parser)]
#[command(name = "rules")]
pub struct Rules {
    /// Show only the rules for this name
    #[arg(conflicts_with = "action")]
    name: Option<String>,
    /// Forget them all
    #[arg(long, group = "action")]
    clear: bool,
    /// Write them to a file
    #[arg(long, value_name = "FILE", group = "action")]
    save: Option<String>,
    /// Replace them with those of a file
    #[arg(long, value_name = "FILE", group = "action")]
    load: Option<String>,
    /// Show what each costs and saves on these queries
    #[arg(long, value_name = "QUERIES", conflicts_with = "action")]
    utility: Option<String>,
}

impl Command for Rules {
    fn run(self, session: &mut Session) -> Outcome {
        let size = |session: &Session| counted(session.engine.store().len(), "control rule");
        let text = if let Some(name) = &self.save {
            session.write_file(name, &file::write(&Store::of(&session.engine), &session.engine))?;
            format!("Saved {} to {name}.", size(session))
        } else if let Some(name) = &self.load {
            let store = file::read(&session.read_file(name)?, &mut session.engine).map_err(|errors| {
                errors.into_iter().for_each(|error| session.report(error));
                Failure::Reported
            })?;
            session.engine.set_store(&store);
            session.enter_learn_mode();
            report_missing_rules(session);
            format!("Loaded {} from {name}.", size(session))
        } else if self.clear {
            let text = format!("Forgot {}.", size(session));
            session.engine.set_store(&[]);
            text
        } else {
            return self.show(session);
        };
        Ok(Listing::of(session, None).keys(session, Reply::ok(text)))
    }
}

impl Rules {
    fn show(&self, session: &mut Session) -> Outcome {
        let mut listing = Listing::of(session, self.name.as_deref());
        let mut summary = String::new();
        if let Some(name) = &self.utility {
            let workload = Workload::read(session, name)?;
            Workload::survey(session, &workload, None)?;
            let (queries, mut bench) = (Tally::of(&workload.queries), Bench::new(&mut session.engine));
            let (with, without) = (bench.score(&listing.store, &queries)?, bench.score(&[], &queries)?);
            listing.utilities = Some(utilities(&mut bench, &listing.store, &queries)?);
            summary = format!(
                "\nOn {}: {} with the store, and {} without.\n\
                 A rule costs a match each time it is tested. Its net gain is what taking it alone away would add.\n",
                workload.title(),
                counted(with.matches, "match"),
                without.matches,
            );
        }
        let text = listing.text(session, self.name.as_deref()) + &summary + &listing.notes(session);
        Ok(listing.keys(session, Reply::ok(text)))
    }
}

/// The part of the store, and of the pins, that has been asked for.
struct Listing {
    store: Store,
    /// The places in the store of the rules whose database rule is in the program, and of the others.
    present: Vec<usize>,
    missing: Vec<usize>,
    pins: Vec<(Functor, Pin)>,
    utilities: Option<Vec<Utility>>,
}

impl Listing {
    fn of(session: &mut Session, name: Option<&str>) -> Listing {
        let (store, predicates) = (Store::of(&session.engine), session.engine.summaries());
        let is_wanted = |it: Functor| {
            name.is_none_or(|name| session.engine.name(it.name()) == name || indicator(session, it) == name)
        };
        let are_present = store.are_present(&session.engine);
        let wanted = (0..store.len()).filter(|&place| head(&store[place]).is_some_and(is_wanted));
        let (present, missing) = wanted.partition(|&place| are_present[place]);
        let pinned = predicates.iter().filter(|it| it.rules > 0 && is_wanted(it.functor));
        let pins = pinned.filter_map(|it| Some((it.functor, it.pin?))).collect();
        Listing { store, present, missing, pins, utilities: None }
    }

    /// The rules of each name together, heaviest first.
    fn text(&self, session: &Session, name: Option<&str>) -> String {
        if self.present.is_empty() {
            let about = name.map_or(String::new(), |name| format!(" for {name}"));
            return format!("There are no control rules{about}. :learn QUERY adds some.\n");
        }
        let mut places = self.present.clone();
        places.sort_by_key(|&place| {
            (session.engine.name(self.store[place].name()), std::cmp::Reverse(self.store[place].weight))
        });
        let row = |&place: &usize| {
            let rule = &self.store[place];
            let mut row = vec![rule.weight.to_string()];
            if let Some(utility) = self.utilities.as_ref().map(|utilities| utilities[place]) {
                let net = format!("{:+}", utility.net);
                let net = if utility.net > 0 { net.green() } else { net.red() };
                row.extend([utility.usage.tested.to_string(), utility.saving().to_string(), net.to_string()]);
            }
            row.extend([spell(session, &rule.consequent), spell(session, &rule.rule)]);
            row
        };
        let headings: &[&str] = match self.utilities {
            Some(_) => &[">weight", ">costs", ">saves", ">net", "for the goal", "prefer the rule"],
            None => &[">weight", "for the goal", "prefer the rule"],
        };
        table::columns(headings, &places.iter().map(row).collect::<Vec<_>>())
    }

    fn notes(&self, session: &Session) -> String {
        let pins = self
            .pins
            .iter()
            .map(|&(functor, pin)| format!("{} is pinned{}.", indicator(session, functor), reason(session, pin)));
        let missing = self.missing.iter().map(|&place| {
            format!("Unused, since the program has lost its rule: {}", spell(session, &self.store[place].rule))
        });
        let mut notes: Vec<String> = missing.chain(pins.take(NAMED)).collect();
        if self.pins.len() > NAMED {
            notes.push(format!("{} more are pinned. :rules NAME says why.", self.pins.len() - NAMED));
        }
        if !self.pins.is_empty() {
            notes.push("A pinned call takes its clauses in source order, with no control rules.".to_owned());
        }
        if notes.is_empty() { String::new() } else { format!("\n{}", notes.join("\n")) }
    }

    fn keys(&self, session: &Session, reply: Reply) -> Reply {
        let pins: FxHashMap<Functor, Pin> = self.pins.iter().copied().collect();
        let why = |pin: Pin| reason(session, pin).trim_start_matches([':', ' ']).to_owned();
        let entry = |&place: &usize| {
            let rule = &self.store[place];
            let [consequent, clause] = [&rule.consequent, &rule.rule].map(|term| spell(session, term));
            let mut entry = json!({ "consequent": consequent, "clause": clause, "weight": rule.weight });
            if let Some(&pin) = head(rule).and_then(|head| pins.get(&head)) {
                entry["pinned"] = why(pin).into();
            }
            if let Some(utility) = self.utilities.as_ref().map(|utilities| utilities[place]) {
                entry["utility"] = json!({
                    "cost": utility.usage.tested, "applied": utility.usage.applied, "saving": utility.saving(), "net": utility.net,
                });
            }
            entry
        };
        let pinned = self
            .pins
            .iter()
            .map(|&(functor, pin)| json!({ "predicate": indicator(session, functor), "reason": why(pin) }));
        let [present, missing] =
            [&self.present, &self.missing].map(|places| places.iter().map(entry).collect::<Value>());
        reply.with("rules", present).with("missing", missing).with("pinned", pinned.collect::<Value>())
    }
}

/// Warns of the control rules whose database rule is not in the program. They are kept, in case it comes back.
pub fn report_missing_rules(session: &mut Session) {
    let store = Store::of(&session.engine);
    let missing: Vec<_> = store.iter().zip(store.are_present(&session.engine)).filter(|entry| !entry.1).collect();
    if !missing.is_empty() {
        let message =
            format!("ignoring {} whose database rule is not in the program", counted(missing.len(), "control rule"));
        let notes =
            missing.iter().take(NAMED).map(|(control, _)| format!("missing: {}", spell(session, &control.rule)));
        session.report(notes.fold(Diagnostic::warning(message), Diagnostic::with_note));
    }
}

/// What follows "is pinned".
fn reason(session: &Session, pin: Pin) -> String {
    match pin {
        Pin::Declared => ": it is declared so".to_owned(),
        Pin::Tabled => ": it is tabled".to_owned(),
        Pin::Cut => ": it has a cut in its own clauses".to_owned(),
        Pin::Effect => ": it can reach a side effect, or a goal that is not known until it runs".to_owned(),
        Pin::Under(caller) => {
            format!(
                " where {} reaches it before a cut, or in a condition, a negation, a table or the like",
                indicator(session, caller)
            )
        }
    }
}

fn head(control: &ControlRule) -> Option<Functor> {
    Some(control.rule.callable(*control.rule.arguments(control.rule.root()).first()?)?.0)
}

pub fn spell(session: &Session, term: &Term) -> String {
    file::spell(term, &session.engine)
}
