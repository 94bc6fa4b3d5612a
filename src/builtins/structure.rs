//! Taking terms apart and putting them together.

use super::lists::link;
use crate::arguments::{atom, count, list, partial_list};
use crate::error::Error;
use crate::machine::Purity::Logical;
use crate::machine::{Arguments, Builtin, Machine, Outcome};
use crate::term::{Atom, Cell, Functor, Terms};

pub const BUILTINS: &[Builtin] = &[
    Builtin::function(
        "functor(?Term, ?Name, ?Arity)",
        Logical,
        functor,
        "Term has this name and this number of arguments.",
    ),
    Builtin::intrinsic("$arg(+Number, +Term, ?Argument)", Logical, "arg/3 for a number that is known."),
    Builtin::function(
        "compound_name_arity(?Term, ?Name, ?Arity)",
        Logical,
        |m, a| compound(m, a, functor),
        "As functor/3, for a compound term.",
    ),
    Builtin::function(
        "compound_name_arguments(?Term, ?Name, ?Arguments)",
        Logical,
        |m, a| compound(m, a, name_arguments),
        "Term is a compound term with this name and these arguments.",
    ),
    Builtin::function("=..(?Term, ?List)", Logical, univ, "List is the name of Term followed by its arguments."),
];

/// Outside ISO, `arg/3` also enumerates, and is in the library.
pub const STRICT: &[Builtin] = &[Builtin::intrinsic(
    "arg(+Number, +Term, ?Argument)",
    Logical,
    "Argument is the argument of Term with that number.",
)];

fn functor(machine: &mut Machine, &[term, name, arity, ..]: &Arguments) -> Outcome {
    if !term.is_variable() {
        let found = machine.heap.callable(term).map(|(functor, _)| (functor.name().into(), functor.arity()));
        let (own_name, own_arity) = found.unwrap_or((term, 0));
        return Ok(machine.unify(name, own_name) && machine.unify(arity, Cell::count(own_arity)));
    }
    if name.is_variable() || arity.is_variable() {
        return Err(Error::instantiation());
    }
    let built = match named(machine, name, count(machine, arity)?)? {
        Some(functor) => machine.heap.skeleton(functor),
        None => name,
    };
    Ok(machine.unify(term, built))
}

/// The functor of a term that is about to be built; none if the term is `name` itself.
fn named(machine: &Machine, name: Cell, arity: usize) -> Result<Option<Functor>, Error> {
    match name.as_atom() {
        _ if name.is_variable() || name.is_compound() => Err(Error::expected("atomic", name)),
        _ if arity == 0 => Ok(None),
        None => Err(Error::wrong_type("atom", name)),
        Some(_) if arity > Functor::MAX_ARITY => Err(Error::representation("max_arity")),
        Some(name) => machine.ensure_heap(arity).map(|()| Some(Functor::new(name, arity))),
    }
}

fn univ(machine: &mut Machine, &[term, parts, ..]: &Arguments) -> Outcome {
    if !term.is_variable() {
        partial_list(machine, parts)?;
        let own = match machine.heap.callable(term) {
            Some((functor, _)) => {
                let arguments = argument_list(machine, term)?;
                machine.heap.compound(Atom::DOT, &[functor.name().into(), arguments])
            }
            None => machine.heap.list([term]),
        };
        return Ok(machine.unify(parts, own));
    }
    let items = list(machine, parts)?;
    let (&name, arguments) = items.split_first().ok_or_else(|| Error::domain("non_empty_list", parts))?;
    if name.is_compound() && !arguments.is_empty() {
        return Err(Error::wrong_type("atom", name));
    }
    let built =
        named(machine, name, arguments.len())?.map_or(name, |functor| machine.heap.compound(functor.name(), arguments));
    Ok(machine.unify(term, built))
}

/// The list of a resolved term's arguments.
fn argument_list(machine: &mut Machine, term: Cell) -> Result<Cell, Error> {
    let (arity, start) = (machine.heap.arguments(term).len(), machine.heap.len());
    machine.ensure_heap(2 * arity)?;
    machine.heap.cells.resize(start + 2 * arity, Cell::NIL);
    let (old, new) = machine.heap.split_at_mut(start);
    new.iter_mut().step_by(2).zip(old.arguments(term)).for_each(|(place, &argument)| *place = argument);
    Ok(link(&mut machine.heap, start, |_, [argument, _]| argument))
}

/// There is no compound term without arguments, so building one is an error.
fn compound(machine: &mut Machine, arguments: &Arguments, relate: fn(&mut Machine, &Arguments) -> Outcome) -> Outcome {
    match *arguments {
        [term, ..] if !term.is_variable() && !term.is_compound() => Err(Error::wrong_type("compound", term)),
        [term, _, size, ..] if term.is_variable() && [Cell::NIL, Cell::count(0)].contains(&size) => {
            Err(Error::representation("compound_without_arguments"))
        }
        _ => relate(machine, arguments),
    }
}

fn name_arguments(machine: &mut Machine, &[term, name, arguments, ..]: &Arguments) -> Outcome {
    if let Some((functor, _)) = machine.heap.callable(term) {
        let own = argument_list(machine, term)?;
        return Ok(machine.unify(name, functor.name().into()) && machine.unify(arguments, own));
    }
    let (name, arguments) = (atom(machine, name)?, list(machine, arguments)?);
    let built = machine.heap.compound(name, &arguments);
    Ok(machine.unify(term, built))
}
