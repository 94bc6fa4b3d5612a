//! What `stdlib/system/limits.pl` stands on.

use std::time::{Duration, Instant};

use super::database::each_clause;
use crate::arguments::count;
use crate::compile::EntryId;
use crate::error::Error;
use crate::machine::Purity::{Effect, Sensitive};
use crate::machine::database::{Definition, Meta};
use crate::machine::{Action, Arguments, Builtin, Machine, Outcome};
use crate::term::{Atom, Cell, Terms};

pub const BUILTINS: &[Builtin] = &[
    Builtin::routine("$call_cleanup(0Goal, 0Cleanup)", Effect, call_cleanup, "Calls Goal, with a handler for its end."),
    Builtin::function("$push_deadline(+Seconds)", Effect, push_deadline, "Starts a time limit."),
    Builtin::function("$pop_deadline", Effect, pop_deadline, "Ends the newest time limit."),
    Builtin::function(
        "$inferences(-Count)",
        Effect,
        inferences,
        "The calls counted so far. Asking starts the counting.",
    ),
    Builtin::function("$inference_limit(-Count)", Effect, inference_limit, "The count past which a call throws."),
    Builtin::function("$set_inference_limit(+Count)", Effect, set_inference_limit, "Sets that count."),
    Builtin::routine("$level(-Level)", Sensitive, level, "The newest choicepoint."),
    Builtin::routine("$cut(+Level)", Sensitive, cut, "Removes the choicepoints that are newer than Level."),
    Builtin::function(
        "$callee(:Goal, -Module, -Modes)",
        Sensitive,
        callee,
        "Modes is `clauses`, or says which arguments are goals.",
    ),
    Builtin::routine("$clause(:Head, ?Body)", Sensitive, clause, "clause/2 for any predicate that has clauses."),
];

fn call_cleanup(machine: &mut Machine) -> Result<EntryId, Error> {
    let [_, handler] = machine.first_arguments();
    let (_, handler) = machine.strip_module(Atom::USER, handler);
    machine.heap.callable(handler).ok_or_else(|| Error::expected("callable", handler))?;
    machine.call_with_cleanup()
}

fn push_deadline(machine: &mut Machine, &[seconds, ..]: &Arguments) -> Outcome {
    let seconds = machine.arithmetic.evaluate(&machine.heap, seconds)?.to_float();
    let wait = Duration::try_from_secs_f64(seconds.clamp(0.0, u32::MAX.into())).unwrap_or_default();
    machine.push_deadline(Instant::now() + wait).map(|()| true)
}

fn pop_deadline(machine: &mut Machine, _: &Arguments) -> Outcome {
    machine.pop_deadline();
    Ok(true)
}

fn inferences(machine: &mut Machine, &[result, ..]: &Arguments) -> Outcome {
    let count = machine.inferences();
    Ok(machine.unify(result, Cell::count(count as usize)))
}

fn inference_limit(machine: &mut Machine, &[result, ..]: &Arguments) -> Outcome {
    let last = machine.limits.last_inference.map_or(Cell::MAX_INTEGER, |last| last as i64);
    Ok(machine.unify(result, Cell::small(last)))
}

fn set_inference_limit(machine: &mut Machine, &[last, ..]: &Arguments) -> Outcome {
    machine.limits.last_inference = Some(count(machine, last)? as u64);
    Ok(true)
}

fn level(machine: &mut Machine) -> Result<EntryId, Error> {
    let [result] = machine.first_arguments();
    Ok(machine.succeed_if_unified(result, machine.level()))
}

fn cut(machine: &mut Machine) -> Result<EntryId, Error> {
    let [level] = machine.first_arguments();
    machine.cut(level).map(|()| machine.succeed())
}

fn callee(machine: &mut Machine, &[goal, home, modes, ..]: &Arguments) -> Outcome {
    let (module, goal) = machine.strip_module(Atom::USER, goal);
    let (functor, _) = machine.heap.callable(goal).ok_or_else(|| Error::expected("callable", goal))?;
    let id = machine.resolve(module, functor);
    let predicate = &machine.database[id];
    let has_clauses = matches!(predicate.definition, Definition::Static | Definition::Dynamic);
    let own = if has_clauses && predicate.tabling.is_none() && !machine.database.is_library(predicate.module) {
        machine.atoms.intern("clauses").into()
    } else {
        let is_goal = |position| predicate.meta.get(position) == Some(&Some(Meta::Goal(0)));
        let mode = |position| machine.atoms.intern(if is_goal(position) { "goal" } else { "term" }).into();
        machine.heap.list((0..functor.arity()).map(mode))
    };
    Ok(machine.unify(home, predicate.module.into()) && machine.unify(modes, own))
}

fn clause(machine: &mut Machine) -> Result<EntryId, Error> {
    let [head, body] = machine.first_arguments();
    let (module, head) = machine.strip_module(Atom::USER, head);
    let id = machine.heap.callable(head).and_then(|(functor, _)| machine.database.find(module, functor));
    each_clause(machine, id, head, body, Action::Inspect)
}
