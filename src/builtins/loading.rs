//! Loading files and modules from a program. `stdlib/system/loading.pl` has the forms that people write.

use super::io::reading::rest_of_program;
use super::text::{any, give_list, structure};
use crate::arguments::{BOOLEANS, atom, choice, declared};
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::load::{self, Text, modules, operators};
use crate::machine::{Arguments, Builtin, Machine, Outcome};
use crate::syntax::Syntax;
use crate::term::{Atom, Cell, Term, Terms};
use crate::world::Postponed;

pub const BUILTINS: &[Builtin] = functions! {
    Effect "consult(:Files)" => |m, a| each_file(m, a[0], Wish::AFRESH),
        "Loads a file or a list of them, replacing what an earlier load added.";
    Effect ".(:File, :Files)" => |m, a| Ok(each_file(m, a[0], Wish::AFRESH)? && each_file(m, a[1], Wish::AFRESH)?),
        "A list of files as a goal consults them.";
    Effect "ensure_loaded(:Files)" => |m, a| each_file(m, a[0], Wish::ONCE),
        "Loads each file that is not loaded yet.";
    Effect "use_module(:Files)" => |m, a| each_file(m, a[0], Wish::ONCE),
        "Loads each module that is not loaded yet, and imports all that it exports.";
    Effect "use_module(:File, +Imports)" => |m, a| each_file(m, a[0], Wish { imports: Some(a[1]), ..Wish::ONCE }),
        "Loads a module and imports a list of its predicates, each perhaps as another name, or all except(List).";
    Effect "reexport(:Files)" => |m, a| each_file(m, a[0], Wish { exports: true, ..Wish::ONCE }),
        "As use_module/1, and exports what it imports.";
    Effect "reexport(:File, +Imports)" =>
        |m, a| each_file(m, a[0], Wish { imports: Some(a[1]), exports: true, ..Wish::ONCE }),
        "As use_module/2, and exports what it imports.";
    Effect "export(:Indicators)" => export,
        "Adds predicates to what the module exports.";
    Effect "unload_file(:File)" => unload_file,
        "Removes the clauses that a file added.";
    Effect "exists_source(+File)" => exists_source,
        "File, which may be library(Name), can be loaded.";
    Effect "initialization(0Goal)" => |m, a| initialization(m, a[0], None),
        "Runs Goal once the file is loaded.";
    Effect "initialization(0Goal, +When)" => |m, a| initialization(m, a[0], Some(a[1])),
        "Runs Goal now or after_load; or, with main, as the program, which then halts.";
    Effect "at_halt(0Goal)" => at_halt,
        "Runs Goal just before the process ends.";
    Effect "$style_check(+Check, +On)" => style_check,
        "Turns a warning on or off for the rest of the file.";
    Sensitive "$load_context(-Source, -File, -Line, -Module)" => load_context,
        "The file being loaded, the one being read, and the place and module there.";
    Sensitive "$sources(-Sources)" => sources,
        "Sources holds source(File, Module) for each loaded file.";
    Effect "$report(+IsError, +Text)" => report,
        "Hands the host an error or a warning.";
    Effect "$explain(+Ball, -Text)" => explain,
        "Text is the sentence for an uncaught ball.";
};

#[derive(Clone, Copy)]
struct Wish {
    reloads: bool,
    /// All the exports, if none.
    imports: Option<Cell>,
    exports: bool,
}

impl Wish {
    const ONCE: Wish = Wish { reloads: false, imports: None, exports: false };
    const AFRESH: Wish = Wish { reloads: true, ..Wish::ONCE };
}

fn each_file(machine: &mut Machine, files: Cell, wish: Wish) -> Outcome {
    for (module, file) in declared(machine, files)? {
        // `[-file]` is the old way to ask for a reload.
        let [file] = machine.heap.matching(file, Atom::MINUS).unwrap_or([file]);
        let Some(from) = load_file(machine, module, machine.heap.resolve(file), wish)? else { continue };
        let wanted = wish.imports.unwrap_or_else(|| machine.atoms.intern("all").into());
        let mut imports = modules::selection(machine, from, wanted)?;
        if machine.database.is_library(from) {
            // What another Prolog keeps in this library may be built in here.
            imports.retain(|&(own, _)| machine.database.visible(from, own).is_some());
        }
        modules::import(machine, module, from, &imports);
        let operators = operators::import(machine, from, wish.imports)?;
        if wish.exports {
            operators::reexport(machine, module, operators);
            machine.database.modules.entry(module).or_default().exports.extend(imports.iter().map(|import| import.1));
        }
    }
    Ok(true)
}

/// The name in `library(Name)`.
fn library_name(machine: &Machine, file: Cell) -> Option<String> {
    let [name] = machine.heap.matching(file, machine.atoms.find("library")?)?;
    crate::arguments::file_name(machine, name).ok()
}

/// Returns the module to import from, if there is one.
fn load_file(machine: &mut Machine, module: Atom, file: Cell, wish: Wish) -> Result<Option<Atom>, Error> {
    let name = library_name(machine, file).unwrap_or_default();
    if let Some(library) = load::library_named(&name) {
        // The program sees every library already, so this one can wait for its first use.
        let can_wait = module == Atom::USER && wish.imports.is_none() && !wish.exports;
        return Ok((!can_wait).then(|| load::load_library(machine, library)));
    } else if load::is_built_in(&name) {
        return Ok(None);
    }
    let text = if file == Atom::USER.into() {
        Text::new(&format!("user:{}", machine.world.sources.len()), &rest_of_program(machine)?)
    } else {
        load::locate(machine, file, machine.world.loads.last().map(|load| load.reading))?
    };
    let is_under_way = |source| machine.world.loads.iter().any(|load| load.source == source);
    let is_due = |source| (wish.reloads || !machine.world.source(source).is_whole) && !is_under_way(source);
    if load::loaded(machine, &text.identity).is_none_or(is_due) {
        let home = if text.syntax() == Syntax::Sexp { Atom::SEXP } else { module };
        load::load_into(machine, &text, home, wish.imports.is_none())?;
    }
    Ok(load::loaded(machine, &text.identity).and_then(|source| machine.world.source(source).module))
}

fn export(machine: &mut Machine, &[items, ..]: &Arguments) -> Outcome {
    declared(machine, items)?.into_iter().try_for_each(|(module, item)| modules::export(machine, module, item))?;
    Ok(true)
}

fn unload_file(machine: &mut Machine, &[file, ..]: &Arguments) -> Outcome {
    let (_, file) = machine.strip_module(Atom::USER, file);
    let identity = load::locate(machine, file, None).map(|text| text.identity);
    let identity = identity.or_else(|_| any(machine, file).map(String::from))?;
    load::loaded(machine, &identity).into_iter().for_each(|source| load::unload(machine, source));
    Ok(true)
}

fn exists_source(machine: &mut Machine, &[file, ..]: &Arguments) -> Outcome {
    let (name, reading) =
        (library_name(machine, file).unwrap_or_default(), machine.world.loads.last().map(|it| it.reading));
    Ok(load::library_named(&name).is_some() || load::is_built_in(&name) || load::locate(machine, file, reading).is_ok())
}

fn initialization(machine: &mut Machine, goal: Cell, when: Option<Cell>) -> Outcome {
    let when = when.map(|when| atom(machine, when)).transpose()?;
    let (is_now, is_main) = match when.map(|when| (machine.atoms.name(when), when)) {
        Some(("now", _)) => (true, false),
        Some(("main", _)) => (false, true),
        None | Some(("after_load" | "program", _)) => (false, false),
        Some((_, when)) => return Err(Error::domain("initialization_type", Cell::from(when))),
    };
    let loads = &mut machine.world.loads;
    let Some((source, span)) = loads.last().map(|load| (load.reading, load.span.clone())).filter(|_| !is_now) else {
        return machine.solve(goal);
    };
    let goal = Term::new(&machine.heap, goal);
    machine.atoms.keep(goal.cells());
    let waits_for = if is_main { 0 } else { loads.len() - 1 };
    loads[waits_for].postponed.push_back(Postponed { goal, source, span, is_main });
    Ok(true)
}

/// Directives run in the order of their text, after the goals that a running program has added, the latest first.
fn at_halt(machine: &mut Machine, &[goal, ..]: &Arguments) -> Outcome {
    let (_, plain) = machine.strip_module(Atom::USER, goal);
    machine.heap.callable(plain).ok_or_else(|| Error::expected("callable", plain))?;
    let (goal, world) = (Term::new(&machine.heap, goal), &mut machine.world);
    machine.atoms.keep(goal.cells());
    if world.loads.last().is_some_and(|load| !world.source(load.source).is_whole) {
        world.at_halt.push_back(goal);
    } else {
        world.at_halt.push_front(goal);
    }
    Ok(true)
}

fn style_check(machine: &mut Machine, &[check, on, ..]: &Arguments) -> Outcome {
    let (check, on) = (atom(machine, check)?, choice(machine, on, BOOLEANS) == Some(true));
    match (machine.atoms.name(check), machine.world.loads.last_mut()) {
        ("singleton", Some(load)) => load.checks_singletons = on,
        ("discontiguous", Some(load)) => load.checks_order = on,
        _ => {}
    }
    Ok(true)
}

fn load_context(machine: &mut Machine, &[source, file, line, module, ..]: &Arguments) -> Outcome {
    let (world, atoms) = (&machine.world, &mut machine.atoms);
    let Some(load) = world.loads.last() else { return Ok(false) };
    let [own_source, own_file] = [load.source, load.reading].map(|id| atoms.intern(&world.source(id).identity).into());
    let pairs = [(source, own_source), (file, own_file), (line, Cell::count(load.line)), (module, load.module.into())];
    Ok(pairs.into_iter().all(|(wanted, own)| machine.unify(wanted, own)))
}

fn sources(machine: &mut Machine, &[found, ..]: &Arguments) -> Outcome {
    let mut terms = Vec::new();
    for source in machine.world.sources.clone().into_iter().filter(|source| source.is_loaded && !source.is_library) {
        let parts = [machine.atoms.intern(&source.identity), source.module.unwrap_or(Atom::USER)];
        terms.push(structure(machine, "source", &parts.map(Cell::from)));
    }
    give_list(machine, found, terms)
}

fn report(machine: &mut Machine, &[is_error, text, ..]: &Arguments) -> Outcome {
    let diagnostic = if is_error == Atom::TRUE.into() { Diagnostic::error } else { Diagnostic::warning };
    let diagnostic = diagnostic(any(machine, text)?.into_owned());
    machine.world.report(diagnostic);
    Ok(true)
}

fn explain(machine: &mut Machine, &[ball, text, ..]: &Arguments) -> Outcome {
    let sentence = load::explain(machine, &Term::new(&machine.heap, ball)).message;
    let sentence = machine.heap.string(&sentence);
    Ok(machine.unify(text, sentence))
}
