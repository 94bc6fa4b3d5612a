//! What the program holds: its predicates, its modules, and references to its clauses.

use super::database::head_of;
use super::text::{give_list, structure};
use crate::arguments::{atom, count, optional};
use crate::diagnostic::Locator;
use crate::error::Error;
use crate::machine::database::{ClauseId, Definition, Meta, Placement, PredicateId, SourceId};
use crate::machine::{Arguments, Builtin, Machine, Outcome};
use crate::term::{Atom, Cell, Functor, Terms};

pub const BUILTINS: &[Builtin] = functions! {
    Sensitive "$predicates(?Module, ?Name, -Predicates)" => predicates,
        "Predicates holds Module:Name/Arity for each that the program defines and that could match.";
    Sensitive "$is_predicate(+Module, +Name, +Arity)" => is_predicate,
        "Module sees a predicate of the program's, or one that it has imported, by this name.";
    Sensitive "$predicate_properties(+Head, ?Wanted, -Properties)" => properties,
        "The properties of the predicate that Head would call. Fails if there is none.";
    Sensitive "$modules(-Pairs)" => modules,
        "Pairs holds Module-Exports for each of the program's modules.";
    Sensitive "$generation(-Number)" => |m, a| Ok(m.unify(a[0], Cell::count(m.database.generation().0 as usize))),
        "Number grows with every change to the program.";
    Logical "$no_matching_rule(+Call)" => |_, a| Err(Error::existence("matching_rule", a[0])),
        "The last clause of a predicate whose rules are written with =>.";
    Effect "asserta(:Clause, -Reference)" => |m, a| assert(m, a, Placement::First),
        "As asserta/1, and gives a reference for erase/1.";
    Effect "assertz(:Clause, -Reference)" => |m, a| assert(m, a, Placement::Last),
        "As assertz/1, and gives a reference for erase/1.";
    Effect "assert(:Clause, -Reference)" => |m, a| assert(m, a, Placement::Last),
        "As assertz/2.";
    Sensitive "$referenced_clause(+Reference, -Module, -Clause)" => referenced_clause,
        "Fails if the clause has been erased.";
    Effect "$erase_clause(+Reference)" => erase_clause,
        "Fails if the clause has been erased.";
};

fn predicates(machine: &mut Machine, &[module, name, found, ..]: &Arguments) -> Outcome {
    let (module, name, database) =
        (optional(machine, module, atom)?, optional(machine, name, atom)?, &machine.database);
    let is_the_programs =
        |&id: &PredicateId| database[id].definition != Definition::None && !database.is_library(database[id].module);
    let candidates: Vec<PredicateId> = match (module, name) {
        (Some(module), Some(name)) => {
            [module, Atom::USER].iter().flat_map(|&it| database.named(it, name)).copied().collect()
        }
        _ => database.ids().collect(),
    };
    let own = candidates.into_iter().filter(is_the_programs).map(|id| (database[id].module, database[id].functor));
    let seen = |home: Atom| module.filter(|_| home == Atom::USER && name.is_some()).unwrap_or(home);
    let mut all: indexmap::IndexSet<(Atom, Functor), rustc_hash::FxBuildHasher> =
        own.map(|(home, functor)| (seen(home), functor)).collect();
    if let Some((module, importer)) = module.and_then(|module| Some((module, database.modules.get(&module)?))) {
        let named = importer.imports.iter().filter(|(functor, _)| name.is_none_or(|name| name == functor.name()));
        let imported = named.filter(|(_, id)| database[**id].definition != Definition::None);
        all.extend(imported.map(|(&functor, _)| (module, functor)));
    }
    all.retain(|&(home, functor)| module.is_none_or(|it| it == home) && name.is_none_or(|it| it == functor.name()));
    let qualified = |(home, functor): (Atom, Functor)| {
        let indicator = machine.heap.indicator(functor);
        machine.heap.compound(Atom::COLON, &[home.into(), indicator])
    };
    let terms: Vec<Cell> = all.into_iter().map(qualified).collect();
    give_list(machine, found, terms)
}

fn is_predicate(machine: &mut Machine, &[module, name, arity, ..]: &Arguments) -> Outcome {
    let (module, name, arity) = (atom(machine, module)?, atom(machine, name)?, count(machine, arity)?);
    let (database, functor) = (&machine.database, Functor::new(name, arity.min(Functor::MAX_ARITY)));
    let own = |home: Atom| database.find(home, functor).filter(|_| home == Atom::USER || !database.is_library(home));
    let imported = || database.modules.get(&module)?.imports.get(&functor).copied();
    let is_defined = |id: Option<PredicateId>| id.is_some_and(|id| database[id].definition != Definition::None);
    Ok(is_defined(own(module)) || is_defined(own(Atom::USER)) || is_defined(imported()))
}

fn properties(machine: &mut Machine, &[head, wanted, found, ..]: &Arguments) -> Outcome {
    let (module, _, functor) = head_of(machine, Atom::USER, head)?;
    let id = machine.lookup(module, functor).filter(|&id| machine.database[id].definition != Definition::None);
    let Some(id) = id else {
        let names = ["visible", "built_in", "system", "static", "defined"].map(|name| structure(machine, name, &[]));
        return Ok(machine.is_standard(functor) && give_list(machine, found, names)?);
    };
    let Machine { database, atoms, heap, world, .. } = machine;
    let (predicate, home) = (&database[id], database[id].module);
    let is_system = home == Atom::SYSTEM || atoms.name(home).starts_with("library/system/");
    let is_exported = database.modules.get(&home).is_some_and(|home| home.exports.contains(&predicate.functor));
    let flags = [
        ("visible", true),
        ("defined", true),
        ("built_in", is_system),
        ("system", is_system),
        ("dynamic", predicate.definition == Definition::Dynamic),
        ("static", predicate.definition != Definition::Dynamic),
        ("multifile", predicate.is_multifile),
        ("discontiguous", predicate.is_discontiguous),
        ("exported", is_exported),
        ("interpreted", !is_system),
    ];
    let asked = heap.callable(wanted).map(|(functor, _)| atoms.name(functor.name()).to_owned());
    let is_wanted = |property: &str| asked.as_ref().is_none_or(|asked| asked == property);
    let mut valued: Vec<(&str, Cell)> = Vec::new();
    valued.extend((!is_system).then(|| ("number_of_clauses", Cell::count(predicate.clauses.count()))));
    if home != module && is_wanted("imported_from") {
        let name = atoms.name(home).trim_start_matches("library/").replace('/', "_");
        valued.push(("imported_from", if is_system { Atom::SYSTEM } else { atoms.intern(&name) }.into()));
    }
    let origin = predicate.clauses.alive().next().map(|clause| predicate.clauses[clause].origin);
    // Finding the line takes a pass over the text.
    let may_want_place = is_wanted("file") || is_wanted("line_count");
    if let Some(origin) = origin.filter(|origin| may_want_place && origin.source != SourceId::default() && !is_system) {
        let (source, at) = (world.source(origin.source), origin.offset as usize);
        valued.push(("file", atoms.intern(&source.identity).into()));
        valued.push(("line_count", Cell::count(Locator::new("", &source.text).locate(at..at).line)));
    }
    if predicate.meta.iter().any(Option::is_some) {
        let mode = |meta: &Option<Meta>| match meta {
            Some(Meta::Goal(extra)) => Cell::small((*extra).into()),
            Some(Meta::Term) => Atom::COLON.into(),
            None => atoms.intern("?").into(),
        };
        let modes: Vec<Cell> = predicate.meta.iter().map(mode).collect();
        valued.push(("meta_predicate", heap.compound(functor.name(), &modes)));
    }
    let mut terms: Vec<Cell> =
        flags.iter().filter(|flag| flag.1 && is_wanted(flag.0)).map(|flag| atoms.intern(flag.0).into()).collect();
    valued.retain(|(name, _)| is_wanted(name));
    terms.extend(valued.into_iter().map(|(name, value)| heap.compound(atoms.intern(name), &[value])));
    give_list(machine, found, terms)
}

fn modules(machine: &mut Machine, &[found, ..]: &Arguments) -> Outcome {
    let Machine { database, heap, .. } = machine;
    let with_predicates = database.ids().filter(|&id| database[id].definition != Definition::None);
    let mut names: Vec<Atom> =
        with_predicates.map(|id| database[id].module).chain(database.modules.keys().copied()).collect();
    names.retain(|&name| name == Atom::SYSTEM || !database.is_library(name));
    names.push(Atom::USER);
    names.sort();
    names.dedup();
    let pair = |name: Atom| {
        let exports = database.modules.get(&name).into_iter().flat_map(|module| &module.exports);
        let exports: Vec<Cell> = exports.map(|&functor| heap.indicator(functor)).collect();
        let exports = heap.list(exports);
        heap.compound(Atom::MINUS, &[name.into(), exports])
    };
    let pairs: Vec<Cell> = names.into_iter().map(pair).collect();
    give_list(machine, found, pairs)
}

fn assert(machine: &mut Machine, &[clause, reference, ..]: &Arguments, placement: Placement) -> Outcome {
    if !reference.is_variable() {
        return Err(Error::uninstantiation(reference));
    }
    let id = machine.add_clause(Atom::USER, clause, placement)?;
    let own = machine.database[id].clauses.newest().map(|clause| machine.reference(id, clause));
    Ok(own.is_some_and(|own| machine.unify(reference, own)))
}

fn referenced(machine: &Machine, reference: Cell) -> Result<Option<(PredicateId, ClauseId)>, Error> {
    let parts = machine.heap.matching::<2>(reference, Atom::CLAUSE);
    let Some([Some(id), Some(rank)]) = parts.map(|parts| parts.map(|part| machine.heap.resolve(part).as_small()))
    else {
        return Err(Error::expected("db_reference", reference));
    };
    let id =
        machine.database.numbered(id as usize).filter(|&id| !machine.database.is_library(machine.database[id].module));
    Ok(id.and_then(|id| Some((id, machine.database[id].clauses.ranked(rank)?))))
}

fn referenced_clause(machine: &mut Machine, &[reference, module, term, ..]: &Arguments) -> Outcome {
    let Some((id, clause)) = referenced(machine, reference)? else { return Ok(false) };
    let (own, home) = (machine.heap.load(machine.database[id].clauses.cells(clause)), machine.database[id].module);
    Ok(machine.unify(module, home.into()) && machine.unify(term, own))
}

fn erase_clause(machine: &mut Machine, &[reference, ..]: &Arguments) -> Outcome {
    let Some((id, clause)) = referenced(machine, reference)? else { return Ok(false) };
    if machine.database[id].definition != Definition::Dynamic {
        return Err(Error::permission("modify", "static_procedure", machine.database[id].functor));
    }
    machine.erase(id, clause);
    machine.tidy(id);
    Ok(true)
}
