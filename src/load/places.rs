//! Finding where a clause, or a call in it, was written.

use std::ops::Range;

use crate::diagnostic::{Location, Locator};
use crate::machine::Machine;
use crate::machine::database::{ClauseId, Definition, PredicateId};
use crate::syntax::{Syntax, is_alphanumeric, is_symbol, term_end, write_atom};
use crate::term::{Cell, Functor, Terms};
use crate::world::Source;

/// A clause of the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub predicate: PredicateId,
    pub clause: ClauseId,
}

impl Place {
    pub fn cells(self, machine: &Machine) -> &[Cell] {
        machine.database[self.predicate].clauses.cells(self.clause)
    }

    /// The text that the clause was loaded from, and its extent there.
    pub fn source(self, machine: &Machine) -> Option<(&Source, Range<usize>)> {
        let origin = machine.database[self.predicate].clauses[self.clause].origin;
        let source = machine.world.sources.get((origin.source.0 as usize).checked_sub(1)?)?;
        let (start, syntax) = (origin.offset as usize, Syntax::of_file(&source.name));
        Some((source, start..start + term_end(source.text.get(start..)?, syntax)?))
    }

    /// The start of the clause, or else the first place in its body where `called` is written.
    pub fn locate(self, machine: &Machine, called: Option<Functor>) -> Option<Location> {
        let (source, span) = self.source(machine)?;
        let text = &source.text[span.clone()];
        let name = |functor: Functor| machine.atoms.name(functor.name());
        let body = [":-", "-->", "<-"].iter().filter_map(|neck| Some(text.find(neck)? + neck.len())).min().unwrap_or(0);
        let call = called.and_then(|called| find_name(text, body, name(called), called.arity()));
        let head = machine.database[self.predicate].functor;
        let found = call.or_else(|| find_name(text, 0, name(head), head.arity())).unwrap_or(0..1);
        Some(Locator::new(&source.name, &source.text).locate(span.start + found.start..span.start + found.end))
    }

    /// Whether the clause was written as an s-expression.
    pub fn syntax(self, machine: &Machine) -> Syntax {
        let module = machine.database[self.predicate].clauses[self.clause].module;
        if module == super::module_of(Syntax::Sexp) { Syntax::Sexp } else { Syntax::Prolog }
    }

    /// Each atom and compound term in the clause's body.
    pub fn body_terms(self, machine: &Machine) -> impl Iterator<Item = (Functor, &[Cell])> {
        let cells = self.cells(machine);
        subterms(cells, cells.arguments(cells[0]).get(1).copied().unwrap_or(Cell::NIL))
    }
}

/// Each atom and compound term in a term, as far as a tree of this many cells could go.
pub fn subterms(cells: &[Cell], term: Cell) -> impl Iterator<Item = (Functor, &[Cell])> {
    let mut pending = vec![term];
    let all = std::iter::from_fn(move || {
        let found = cells.callable(pending.pop()?);
        pending.extend(found.iter().flat_map(|(_, arguments)| arguments.iter().rev()));
        Some(found)
    });
    all.take(cells.len()).flatten()
}

/// The predicates that the program has defined, as opposed to the system and its libraries.
pub fn program_predicates(machine: &Machine) -> impl Iterator<Item = PredicateId> {
    let database = &machine.database;
    database
        .ids()
        .filter(|&id| database[id].definition != Definition::None && !database.is_library(database[id].module))
}

pub fn rules_of(machine: &Machine, predicate: PredicateId) -> impl Iterator<Item = Place> {
    let clauses = &machine.database[predicate].clauses;
    clauses.alive().filter(|&clause| clauses[clause].is_rule).map(move |clause| Place { predicate, clause })
}

/// `name/arity`, as a message shows it.
pub fn indicator(machine: &Machine, functor: Functor) -> String {
    let mut text = String::new();
    write_atom(&mut text, machine.atoms.name(functor.name()), false);
    if text.starts_with(is_symbol) {
        format!("({text})/{}", functor.arity())
    } else {
        format!("{text}/{}", functor.arity())
    }
}

/// Where `name` stands as a whole token outside a line comment, by preference with `arity` arguments.
fn find_name(text: &str, from: usize, name: &str, arity: usize) -> Option<Range<usize>> {
    /// A clause with more uses of one name than this is not searched to its end.
    const LOOKED_AT: usize = 64;
    let joins = if name.starts_with(is_symbol) { is_symbol } else { is_alphanumeric };
    let spans = text[from..].match_indices(name).take(LOOKED_AT).map(|(at, _)| from + at..from + at + name.len());
    let tokens = spans.filter(|span| {
        let (before, after) = (&text[..span.start], &text[span.end..]);
        let line = before.rsplit('\n').next().unwrap_or(before);
        !before.ends_with(joins) && !after.starts_with(joins) && !line.contains("% ")
    });
    tokens.min_by_key(|span| count_arguments(&text[span.end..]) != arity)
}

fn count_arguments(text: &str) -> usize {
    let (mut depth, mut count) = (0, usize::from(text.starts_with('(')));
    for character in text.chars() {
        depth += i32::from("([{".contains(character)) - i32::from(")]}".contains(character));
        count += usize::from(character == ',' && depth == 1);
        if depth <= 0 {
            break;
        }
    }
    count
}
