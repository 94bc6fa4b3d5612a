//! What `stdlib/system/tabling.pl` stands on, and forgetting tables.

use crate::arguments::{count, indicator};
use crate::compile::EntryId;
use crate::error::Error;
use crate::machine::Purity::{Effect, Logical};
use crate::machine::database::{Definition, PredicateId, Tabling};
use crate::machine::{Arguments, Builtin, Machine, Outcome};
use crate::term::{Atom, Cell, Terms};

pub const BUILTINS: &[Builtin] = &[
    Builtin::function(
        "abolish_all_tables",
        Effect,
        abolish_all_tables,
        "Forgets the answers of every tabled predicate.",
    ),
    Builtin::function(
        "abolish_table_subgoals(:Goal)",
        Effect,
        abolish_subgoals,
        "Forgets the answers of Goal's predicate.",
    ),
    Builtin::function("$table(:Indicator, +Kind, -Predicate)", Effect, table, "Marks a predicate as tabled."),
    Builtin::routine(
        "$consult_table(+Predicate, +Goal, ?Answer, -Table, 0Producer)",
        Logical,
        consult_table,
        "Answer is in Goal's table, which Producer fills if it is new.",
    ),
    Builtin::routine("$run_clauses(+Predicate, +Goal)", Logical, run_clauses, "Runs Goal as if it were not tabled."),
    Builtin::function("$best_answer(+Table, +Key, -Answer)", Logical, best_answer, "The present answer for a key."),
];

fn abolish_all_tables(machine: &mut Machine, _: &Arguments) -> Outcome {
    machine.abolish_tables(None);
    Ok(true)
}

fn abolish_subgoals(machine: &mut Machine, &[goal, ..]: &Arguments) -> Outcome {
    let (module, goal) = machine.strip_module(Atom::USER, goal);
    let (functor, _) = machine.heap.callable(goal).ok_or_else(|| Error::expected("callable", goal))?;
    let id = machine.resolve(module, functor);
    machine.abolish_tables(Some(id));
    Ok(true)
}

fn table(machine: &mut Machine, &[predicate, kind, result, ..]: &Arguments) -> Outcome {
    let (module, functor) = indicator(machine, Atom::USER, predicate)?;
    let is_moded = kind.as_atom().is_some_and(|kind| machine.atoms.name(kind) == "moded");
    let id = machine.define(module, functor, Definition::Static)?;
    machine.database[id].tabling = Some(if is_moded { Tabling::Moded } else { Tabling::AllAnswers });
    machine.database.note_new_rules();
    machine.forget_code(id);
    Ok(machine.unify(result, Cell::count(id.0 as usize)))
}

/// The tabled predicate with this number, of which `goal` must be a call.
fn tabled(machine: &Machine, number: Cell, goal: Cell) -> Result<PredicateId, Error> {
    let (number, functor) = (count(machine, number)?, machine.heap.callable(goal).map(|goal| goal.0));
    let id = machine.database.ids().nth(number).filter(|&id| Some(machine.database[id].functor) == functor);
    id.ok_or_else(|| Error::existence("table", goal))
}

fn consult_table(machine: &mut Machine) -> Result<EntryId, Error> {
    let [predicate, goal, answer, table, producer] = machine.first_arguments();
    machine.consult_table(tabled(machine, predicate, goal)?, goal, [answer; 2], |machine, number| {
        machine.arguments()[0] = producer;
        if machine.unify(table, number) { machine.call(0) } else { Ok(machine.fail()) }
    })
}

fn run_clauses(machine: &mut Machine) -> Result<EntryId, Error> {
    let [predicate, goal] = machine.first_arguments();
    let id = tabled(machine, predicate, goal)?;
    machine.pass_arguments(goal);
    machine.run_clauses(id)
}

fn best_answer(machine: &mut Machine, &[table, key, result, ..]: &Arguments) -> Outcome {
    let answer = machine.best_answer(count(machine, table)?, key);
    Ok(answer.is_some_and(|answer| machine.unify(result, answer)))
}
