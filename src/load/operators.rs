//! Operators that a module declares hold until its text ends, and after that only where they are imported.
//!
//! There is one table in force. A module's load sets the table before it aside, and puts it back at the end.

use crate::error::Error;
use crate::machine::Machine;
use crate::syntax::{Operator, Specifier};
use crate::term::{Atom, Cell, Terms, is_ground};

/// Starts the innermost load's module from the operators of `user`.
pub(super) fn enter_module(machine: &mut Machine) {
    let (loads, present) = (&mut machine.world.loads, &mut machine.dialect.operators);
    let of_user = loads.iter().find_map(|load| load.outer_operators.as_ref()).unwrap_or(present).clone();
    let outer = std::mem::replace(present, of_user);
    machine.atoms.keep(&outer.iter().map(|(name, _)| name.into()).collect::<Vec<Cell>>());
    if let Some(load) = loads.last_mut() {
        load.outer_operators.get_or_insert(outer);
    }
}

pub(super) fn leave_module(machine: &mut Machine) {
    if let Some(outer) = machine.world.loads.last_mut().and_then(|load| load.outer_operators.take()) {
        machine.dialect.operators = outer;
    }
}

/// The arguments of `op/3`, if that is what the term is.
pub(super) fn arguments(machine: &Machine, term: Cell) -> Option<[Cell; 3]> {
    machine.heap.matching(term, machine.atoms.find("op")?)
}

/// What a goal that has succeeded declared, if it is `op/3`. Each name is beside its module, or `[]` for none.
fn declared_by(machine: &Machine, goal: Cell) -> Option<Vec<(Atom, Atom, Operator)>> {
    let (heap, (module, goal)) = (&machine.heap, machine.strip_module(Atom::NIL, goal));
    let [priority, specifier, names] = arguments(machine, goal)?.map(|argument| heap.resolve(argument));
    let specifier = Specifier::from_name(machine.atoms.name(specifier.as_atom()?))?;
    let operator = Operator { priority: priority.as_small()?.try_into().ok()?, specifier };
    let (module, names) = machine.strip_module(module, names);
    let names = heap.items(names).chain(names.as_atom().map(Cell::from)).map(|name| machine.strip_module(module, name));
    names.map(|(module, name)| Some((module, name.as_atom()?, operator))).collect()
}

/// After a directive such as `op(700, xfx, user:likes)`, makes the operator outlast the modules that are being loaded.
pub(super) fn share(machine: &mut Machine, goal: Cell) {
    for (module, name, Operator { priority, specifier }) in declared_by(machine, goal).unwrap_or_default() {
        let outer = machine.world.loads.iter_mut().filter_map(|load| load.outer_operators.as_mut());
        for operators in outer.filter(|_| matches!(module, Atom::USER | Atom::SYSTEM)) {
            // A table in which the name is an operator of a rival kind keeps that.
            let _ = operators.define(name, priority, specifier);
            machine.atoms.keep(&[name.into()]);
        }
    }
}

/// Declares the operators of an `op/3` term, and adds them to what `module` exports.
pub(super) fn export(machine: &mut Machine, module: Atom, declaration: Cell) -> Result<(), Error> {
    machine.solve(declaration)?;
    share(machine, declaration);
    let declared = declared_by(machine, declaration).unwrap_or_default();
    reexport(machine, module, declared.into_iter().map(|(_, name, operator)| (name, operator)).collect());
    Ok(())
}

pub fn reexport(machine: &mut Machine, module: Atom, operators: Vec<(Atom, Operator)>) {
    machine.atoms.keep(&operators.iter().map(|&(name, _)| name.into()).collect::<Vec<Cell>>());
    if let Some(source) = machine.world.sources.iter_mut().rfind(|source| source.module == Some(module)) {
        source.operators.extend(operators);
    }
}

/// Declares and returns the operators that `from` exports. If `wanted` is a list, it is those that its `op/3` terms name.
pub fn import(machine: &mut Machine, from: Atom, wanted: Option<Cell>) -> Result<Vec<(Atom, Operator)>, Error> {
    let source = machine.world.sources.iter().rfind(|source| source.module == Some(from));
    let mut operators = source.map(|source| source.operators.clone()).unwrap_or_default();
    let is_list =
        |&list: &Cell| machine.heap.items(list).rest() == Cell::NIL || machine.heap.items(list).next().is_some();
    if let Some(list) = wanted.filter(is_list) {
        let items: Vec<(Cell, Cell)> = machine
            .heap
            .items(list)
            .filter_map(|item| Some((item, machine.heap.resolve(arguments(machine, item)?[2]))))
            .collect();
        operators.retain(|&(name, _)| items.iter().any(|&(_, named)| named.is_variable() || named == name.into()));
        for (item, _) in items {
            if is_ground(&machine.heap, item) {
                machine.solve(item)?;
            }
        }
    }
    for &(name, Operator { priority, specifier }) in &operators {
        let defined = machine.dialect.operators.define(name, priority, specifier);
        defined.map_err(|_| Error::permission("create", "operator", Cell::from(name)))?;
    }
    Ok(operators)
}
