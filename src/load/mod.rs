//! Loading a text: adding its clauses and running its directives.
//!
//! An error in one clause or directive is reported with its place, and loading goes on. What a directive may look at or
//! change is in the innermost [`Load`] of the world.

mod checks;
mod directives;
mod explain;
mod file;
pub mod grammar;
mod library;
mod loader;
pub mod modules;
pub mod operators;
mod places;
pub mod single_sided;
mod sources;
mod undefined;

pub use explain::{explain, explain_error, explain_within};
pub use file::{Text, locate};
pub use library::{LIBRARIES, Library, autoload, is_built_in, library_named, load_library, standing_for};
pub use loader::add_statement;
pub use places::{Place, indicator, program_predicates, rules_of, subterms};
pub use sources::{loaded, unload};
pub use undefined::{suggestion, undefined_calls};

use crate::diagnostic::Diagnostic;
use crate::error::Stop;
use crate::machine::Machine;
use crate::syntax::Syntax;
use crate::term::Atom;
use crate::world::Load;
use loader::Loader;

/// Loads a text in the syntax of its name, replacing the clauses of an earlier load of it.
pub fn load(machine: &mut Machine, text: &Text) -> Result<(), Stop> {
    load_into(machine, text, module_of(text.syntax()), true)
}

/// The module that clauses and queries in a syntax belong to.
pub fn module_of(syntax: Syntax) -> Atom {
    if syntax == Syntax::Sexp { Atom::SEXP } else { Atom::USER }
}

/// Loads a text into `module`. If the text declares a module of its own, `module` `imports` what that exports.
pub fn load_into(machine: &mut Machine, text: &Text, module: Atom, imports: bool) -> Result<(), Stop> {
    let earlier = loaded(machine, &text.identity).filter(|&source| machine.world.source(source).is_whole);
    let backup = earlier.map(|source| sources::Backup::new(machine, source));
    let source = sources::register(machine, text, machine.database.is_library(module), None);
    let quotes = machine.dialect.double_quotes;
    machine.world.loads.push(Load::new(source, module));
    let mut loader = Loader::new(machine, source);
    let mut outcome = loader.read(text, source);
    operators::leave_module(loader.machine);
    if let Some(own) = loader.machine.world.source(source).module {
        loader.machine.dialect.double_quotes = quotes;
        if imports {
            modules::import_all(loader.machine, module, own);
        }
    }
    match (outcome, loader.machine.world.source(source).is_whole) {
        (Ok(()), true) => {
            drop(backup);
            outcome = loader.run_postponed();
        }
        (Ok(()) | Err(Stop::Interrupt), false) => give_up(loader.machine, text, backup),
        _ => {}
    }
    machine.world.loads.pop();
    outcome
}

/// Deals with a text that an interrupt or the memory limit has cut short.
fn give_up(machine: &mut Machine, text: &Text, backup: Option<sources::Backup>) {
    let state = if backup.is_some() { "keeps the clauses of its earlier load" } else { "is only partly loaded" };
    backup.into_iter().for_each(|backup| backup.restore(machine));
    machine.world.report(Diagnostic::warning(format!("{} {state}", text.name)));
}
