//! The flags that the engine itself looks at. `stdlib/system/flags.pl` keeps the others, and checks every change.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::io::streams::FORMS;
use crate::arguments::{BOOLEANS, Choices, atom, choice, integer, name_of};
use crate::machine::database::Unknown;
use crate::machine::{Arguments, Builtin, Machine, Outcome};
use crate::term::{Cell, Functor};

pub const BUILTINS: &[Builtin] = functions! {
    Sensitive "$engine_flag(+Flag, -Value)" => engine_flag,
        "Fails unless the engine keeps Flag.";
    Effect "$set_engine_flag(+Flag, +Value)" => set_engine_flag,
        "Fails unless the engine keeps Flag and it may have Value.";
    Effect "$seed(+Integer)" => seed,
        "Starts the random numbers again from a seed.";
};

const UNKNOWN: &Choices<Unknown> = &[("error", Unknown::Error), ("fail", Unknown::Fail), ("warning", Unknown::Warning)];
const SWITCH: &Choices<bool> = &[("on", true), ("off", false), ("true", true), ("false", false)];

fn engine_flag(machine: &mut Machine, &[flag, value, ..]: &Arguments) -> Outcome {
    let name = match machine.atoms.name(atom(machine, flag)?) {
        "iso" => name_of(BOOLEANS, machine.settings.iso),
        "char_conversion" => name_of(SWITCH, machine.dialect.converts),
        "unknown" => name_of(UNKNOWN, machine.database.unknown),
        "double_quotes" => name_of(FORMS, machine.dialect.double_quotes),
        "back_quotes" => name_of(FORMS, machine.dialect.back_quotes),
        "max_arity" => return Ok(machine.unify(value, Cell::count(Functor::MAX_ARITY))),
        "argv" => {
            let Machine { heap, atoms, world, .. } = machine;
            let own = heap.list(world.host.arguments.iter().map(|argument| atoms.intern(argument).into()));
            return Ok(machine.unify(value, own));
        }
        _ => return Ok(false),
    };
    let own = machine.atoms.intern(name);
    Ok(machine.unify(value, own.into()))
}

fn set_engine_flag(machine: &mut Machine, &[flag, value, ..]: &Arguments) -> Outcome {
    let changed = match machine.atoms.name(atom(machine, flag)?) {
        "char_conversion" => choice(machine, value, SWITCH).map(|on| machine.dialect.converts = on),
        "double_quotes" => choice(machine, value, FORMS).map(|form| machine.dialect.double_quotes = form),
        "back_quotes" => choice(machine, value, FORMS).map(|form| machine.dialect.back_quotes = form),
        "unknown" => choice(machine, value, UNKNOWN).map(|unknown| machine.set_unknown(unknown)),
        _ => None,
    };
    Ok(changed.is_some())
}

fn seed(machine: &mut Machine, &[seed, ..]: &Arguments) -> Outcome {
    machine.arithmetic.random = ChaCha8Rng::seed_from_u64(integer(machine, seed)? as u64);
    Ok(true)
}
