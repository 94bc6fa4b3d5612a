//! Predicates that the host defines in Rust.

use crate::arguments::count;
use crate::error::Error;
use crate::machine::{Arguments, Builtin, Machine, Outcome};

pub const BUILTINS: &[Builtin] = functions! {
    Effect "$foreign(+Number, +Arguments, -Answers)" => foreign, "Asks one of the host's functions for all its answers.";
};

fn foreign(machine: &mut Machine, &[number, arguments, answers, ..]: &Arguments) -> Outcome {
    let function = machine.foreign.get(count(machine, number)?).cloned();
    let found = function.ok_or_else(|| Error::existence("foreign_predicate", number))?(machine, arguments)?;
    Ok(machine.unify(answers, found))
}
