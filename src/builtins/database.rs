//! Adding, inspecting and removing clauses.

use crate::arguments::indicator;
use crate::compile::{EntryId, MAX_ARITY};
use crate::error::Error;
use crate::load::single_sided;
use crate::machine::Purity::{Effect, Sensitive};
use crate::machine::database::{Definition, Placement, PredicateId};
use crate::machine::{Action, Arguments, Builtin, Machine, Outcome};
use crate::term::{Atom, Cell, Functor, Terms};

const ASSERTZ: &str = "Adds Clause after the others of its predicate.";

pub const BUILTINS: &[Builtin] = &[
    Builtin::function(
        "assertz(:Clause)",
        Effect,
        |machine, arguments| assert(machine, arguments, Placement::Last),
        ASSERTZ,
    ),
    Builtin::function(
        "assert(:Clause)",
        Effect,
        |machine, arguments| assert(machine, arguments, Placement::Last),
        ASSERTZ,
    ),
    Builtin::function(
        "asserta(:Clause)",
        Effect,
        |machine, arguments| assert(machine, arguments, Placement::First),
        "Adds Clause before the others of its predicate.",
    ),
    Builtin::routine(
        "clause(:Head, ?Body)",
        Sensitive,
        |m| clause(m, Action::Inspect),
        "The program has the clause Head :- Body.",
    ),
    Builtin::routine(
        "$clause_reference(:Head, ?Pair)",
        Sensitive,
        |m| clause(m, Action::Identify),
        "Pair is Body-Reference.",
    ),
    Builtin::routine(
        "retract(:Clause)",
        Effect,
        retract,
        "Removes a clause that unifies with Clause, and the next on backtracking.",
    ),
    Builtin::function("$make_dynamic(:Head)", Effect, make_dynamic, "Makes sure that Head's predicate can be changed."),
    Builtin::function("abolish(:Indicator)", Effect, abolish, "Removes a dynamic predicate with all its clauses."),
];

fn assert(machine: &mut Machine, &[clause, ..]: &Arguments, placement: Placement) -> Outcome {
    let (module, plain) = machine.strip_module(Atom::USER, clause);
    let is_single_sided = !machine.settings.iso && machine.heap.matching::<2>(plain, Atom::COMMITTED_NECK).is_some();
    let add = if is_single_sided { single_sided::add_rule } else { Machine::add_clause };
    add(machine, module, plain, placement).map(|_| true)
}

/// The module, the resolved head and its functor.
pub fn head_of(machine: &Machine, module: Atom, head: Cell) -> Result<(Atom, Cell, Functor), Error> {
    let (module, head) = machine.strip_module(module, head);
    let (functor, _) = machine.heap.callable(head).ok_or_else(|| Error::expected("callable", head))?;
    if functor.arity() > MAX_ARITY { Err(Error::representation("max_arity")) } else { Ok((module, head, functor)) }
}

fn clause(machine: &mut Machine, action: Action) -> Result<EntryId, Error> {
    let [head, body] = machine.first_arguments();
    let (module, head, functor) = head_of(machine, Atom::USER, head)?;
    if !body.is_variable() && machine.heap.callable(body).is_none() {
        return Err(Error::wrong_type("callable", body));
    }
    let found = machine.lookup(module, functor);
    let is_private = found.map_or(machine.is_standard(functor), |id| match machine.database[id].definition {
        Definition::Static => {
            machine.settings.iso || machine.is_standard(functor) && machine.database[id].module != Atom::USER
        }
        definition => definition != Definition::Dynamic,
    });
    if is_private {
        return Err(Error::permission("access", "private_procedure", functor));
    }
    each_clause(machine, found, head, body, action)
}

fn retract(machine: &mut Machine) -> Result<EntryId, Error> {
    let [clause] = machine.first_arguments();
    let (module, clause) = machine.strip_module(Atom::USER, clause);
    let [head, body] = machine.heap.matching(clause, Atom::NECK).unwrap_or([clause, Atom::TRUE.into()]);
    let (module, head, functor) = head_of(machine, module, head)?;
    let found = changeable(machine, module, functor)?;
    each_clause(machine, found, head, body, Action::Retract)
}

/// The dynamic predicate by this name; none if there is no such predicate, and an error if it may not change.
fn changeable(machine: &mut Machine, module: Atom, functor: Functor) -> Result<Option<PredicateId>, Error> {
    match machine.database.visible(module, functor) {
        Some(id) if machine.database[id].definition == Definition::Dynamic => Ok(Some(id)),
        None if !machine.is_standard(functor) => Ok(None),
        _ => machine.make_dynamic(module, functor, false).map(Some),
    }
}

pub fn each_clause(
    machine: &mut Machine,
    id: Option<PredicateId>,
    head: Cell,
    body: Cell,
    action: Action,
) -> Result<EntryId, Error> {
    let Some(id) = id else { return Ok(machine.fail()) };
    let arity = machine.pass_arguments(head);
    machine.arguments()[arity] = body;
    machine.each_clause(id, action)
}

fn make_dynamic(machine: &mut Machine, &[head, ..]: &Arguments) -> Outcome {
    let (module, _, functor) = head_of(machine, Atom::USER, head)?;
    machine.make_dynamic(module, functor, false).map(|_| true)
}

fn abolish(machine: &mut Machine, &[predicate, ..]: &Arguments) -> Outcome {
    let (module, functor) = indicator(machine, Atom::USER, predicate)?;
    // Outside ISO, a program may also abolish what it has loaded.
    let own = machine
        .database
        .find(module, functor)
        .filter(|_| !machine.settings.iso && !machine.database.is_library(module));
    if let Some(id) = own.map_or_else(|| changeable(machine, module, functor), |id| Ok(Some(id)))? {
        machine.abolish(id);
    }
    Ok(true)
}
