//! Declaring modules, and letting one see what another exports.

use super::operators;
use crate::arguments::{atom, indicator, list};
use crate::error::Error;
use crate::machine::Machine;
use crate::machine::database::SourceId;
use crate::syntax::Quoted;
use crate::term::{Atom, Cell, Functor, Terms};

/// Makes the rest of a text a module.
pub(super) fn declare(machine: &mut Machine, source: SourceId, name: Cell, exports: Cell) -> Result<(), Error> {
    let module = atom(machine, name)?;
    if machine.database.is_library(module) || module == Atom::SEXP {
        return Err(Error::permission("modify", "module", name));
    }
    machine.database.modules.entry(module).or_default().exports.clear();
    machine.world.source_mut(source).module = Some(module);
    machine.world.loads.last_mut().into_iter().for_each(|load| load.module = module);
    machine.dialect.double_quotes = if machine.dialect.iso { Quoted::Codes } else { Quoted::String };
    operators::enter_module(machine);
    list(machine, exports)?.into_iter().try_for_each(|item| export(machine, module, item))
}

/// Exports `Name/Arity`, or declares `op(Priority, Specifier, Name)`.
pub fn export(machine: &mut Machine, module: Atom, item: Cell) -> Result<(), Error> {
    if is_operator(machine, item) {
        return operators::export(machine, module, item);
    }
    let (module, functor) = indicator(machine, module, item)?;
    machine.atoms.keep(&[functor.cell()]);
    machine.database.modules.entry(module).or_default().exports.push(functor);
    Ok(())
}

fn is_operator(machine: &Machine, item: Cell) -> bool {
    operators::arguments(machine, item).is_some()
}

/// Each predicate that a module exports, beside the name that an importer gives it.
pub type Imports = Vec<(Functor, Functor)>;

fn exports(machine: &Machine, module: Atom) -> Imports {
    machine.database.modules.get(&module).iter().flat_map(|it| &it.exports).map(|&own| (own, own)).collect()
}

pub(super) fn import_all(machine: &mut Machine, into: Atom, from: Atom) {
    import(machine, into, from, &exports(machine, from));
    if let Err(error) = operators::import(machine, from, None) {
        let diagnostic = super::explain_error(machine, error);
        machine.world.report(diagnostic);
    }
}

pub fn import(machine: &mut Machine, into: Atom, from: Atom, imports: &Imports) {
    for &(own, alias) in imports.iter().filter(|_| into != from) {
        // In a cycle of imports the predicate may have no clauses yet.
        let id = machine.database.visible(from, own).unwrap_or_else(|| machine.declare(from, own));
        machine.atoms.keep(&[alias.cell()]);
        machine.import(into, alias, id);
    }
}

/// Reads `all`, a list of `Name/Arity` and `Name/Arity as Alias`, or `except(List)`.
pub fn selection(machine: &Machine, from: Atom, wanted: Cell) -> Result<Imports, Error> {
    let named = |name: &str| machine.atoms.find(name).unwrap_or(Atom::NODE);
    if machine.heap.resolve(wanted) == named("all").into() {
        return Ok(exports(machine, from));
    }
    let exceptions = machine.heap.matching(wanted, named("except")).map(|[exceptions]| exceptions);
    let mut listed = Imports::new();
    for item in list(machine, exceptions.unwrap_or(wanted))?.into_iter().filter(|&item| !is_operator(machine, item)) {
        let renaming = machine.heap.matching(item, named("as"));
        let own = indicator(machine, from, renaming.map_or(item, |[own, _]| own))?.1;
        let alias = renaming.map_or(Ok(own.name()), |[_, alias]| atom(machine, alias))?;
        listed.push((own, Functor::new(alias, own.arity())));
    }
    if exceptions.is_none() {
        return Ok(listed);
    }
    let mut all = exports(machine, from);
    all.retain(|(own, _)| listed.iter().all(|(excepted, _)| excepted != own));
    all.extend(listed.into_iter().filter(|(own, alias)| own != alias));
    Ok(all)
}
