//! `:listing`, which also converts a program from one syntax to the other.

use clap::{Parser, ValueEnum};
use indexmap::IndexSet;

use crate::compile::{control_operands, is_control};
use crate::diagnostic::Diagnostic;
use crate::engine::Engine;
use crate::error::Stop;
use crate::load::{Place, indicator, module_of, program_predicates};
use crate::machine::Machine;
use crate::machine::database::{Definition, Meta, PredicateId};
use crate::repl::answer::text_limit;
use crate::repl::pattern::Pattern;
use crate::repl::{Command, Failure, Outcome, Reply, Session};
use crate::syntax::{Operators, Syntax, WriteOptions, write_atom, write_clause_with, write_sexp_with};
use crate::term::{Atom, Cell, Functor, Heap, Term, Terms, is_ground};

/// Print the program's clauses, in either syntax
///
/// When s-expressions become Prolog, a predicate with the name of a built-in gains an underscore, and one with no clauses is declared dynamic.
#[derive(Parser)]
#[command(name = "listing")]
pub struct Listing {
    /// By default, that of --out's extension, or else the one that each predicate was written in
    #[arg(long)]
    syntax: Option<SyntaxName>,
    /// Write to a file
    #[arg(long, value_name = "FILE")]
    out: Option<String>,
    /// NAME or NAME/ARITY; by default, all
    #[arg(value_name = "PREDICATE")]
    predicates: Vec<Pattern>,
}

#[derive(Clone, Copy, ValueEnum)]
enum SyntaxName {
    Prolog,
    Sexp,
}

impl Command for Listing {
    fn run(self, session: &mut Session) -> Outcome {
        let syntax = match self.syntax {
            Some(SyntaxName::Prolog) => Some(Syntax::Prolog),
            Some(SyntaxName::Sexp) => Some(Syntax::Sexp),
            None => self.out.as_ref().map(|file| Syntax::of_file(file)),
        };
        let chosen = choose(session.engine.machine(), &self.predicates)?;
        let mut lister = Lister { engine: &mut session.engine, text: String::new(), missing: IndexSet::new() };
        chosen.into_iter().try_for_each(|id| lister.predicate(id, syntax))?;
        let is_whole = self.predicates.is_empty() && syntax != Some(Syntax::Sexp);
        let (preamble, mut text) = (if is_whole { lister.preamble() } else { String::new() }, lister.text);
        if !preamble.is_empty() {
            text.insert_str(0, &(preamble + if text.is_empty() { "" } else { "\n" }));
        }
        match self.out {
            Some(file) => session.write_file(&file, &text).map(|()| Reply::ok(format!("Wrote {file}."))),
            None if session.console.is_json() => Ok(Reply::ok("").with("text", text)),
            None => Ok(Reply::ok(text)),
        }
    }
}

/// The predicates that the patterns name, in the order in which their clauses were added.
fn choose(machine: &Machine, patterns: &[Pattern]) -> Result<Vec<PredicateId>, Failure> {
    let name = |id: PredicateId| machine.atoms.name(machine.database[id].functor.name());
    let names = |pattern: &Pattern, id| pattern.matches(name(id), machine.database[id].functor.arity());
    let mut all: Vec<PredicateId> = program_predicates(machine).filter(|&id| !name(id).starts_with('$')).collect();
    if let Some(unknown) = patterns.iter().find(|pattern| !all.iter().any(|&id| names(pattern, id))) {
        let error = Diagnostic::error(format!("the program does not define {unknown}"));
        return Err(error.suggesting(&unknown.name, all.iter().map(|&id| name(id))).into());
    }
    all.retain(|&id| patterns.is_empty() || patterns.iter().any(|pattern| names(pattern, id)));
    all.sort_by_cached_key(|&id| {
        let clauses = &machine.database[id].clauses;
        clauses.alive().map(|clause| clauses[clause].born).min()
    });
    Ok(all)
}

struct Lister<'a> {
    engine: &'a mut Engine,
    text: String,
    /// What s-expression rules call and nothing defines. In Prolog that must be declared, or it would be an error.
    missing: IndexSet<Functor>,
}

impl Lister<'_> {
    fn predicate(&mut self, predicate: PredicateId, syntax: Option<Syntax>) -> Result<(), Failure> {
        let machine = self.engine.machine();
        let found = &machine.database[predicate];
        let places: Vec<Place> = found.clauses.alive().map(|clause| Place { predicate, clause }).collect();
        let syntax = syntax.or_else(|| Some(places.first()?.syntax(machine))).unwrap_or(Syntax::Prolog);
        let is_declared = found.definition == Definition::Dynamic && syntax == Syntax::Prolog;
        if !self.text.is_empty() && (is_declared || !places.is_empty()) {
            self.text.push('\n');
        }
        if is_declared {
            self.text += &format!(":- dynamic({}).\n", indicator(machine, found.functor));
        }
        for place in places {
            let (mut heap, mut clause, names) = self.as_written(place);
            if syntax == Syntax::Prolog && place.syntax(self.engine.machine()) == Syntax::Sexp {
                clause = self.make_portable(&mut heap, clause);
            }
            let (machine @ Machine { atoms, dialect, .. }, text) = (self.engine.machine(), &mut self.text);
            let options = WriteOptions {
                max_bytes: text_limit(machine.settings.memory_limit),
                variable_names: &names,
                ..WriteOptions::clause()
            };
            match syntax {
                Syntax::Prolog => write_clause_with(text, &heap, clause, atoms, dialect, &options),
                Syntax::Sexp => write_sexp_with(text, &heap, clause, atoms, &options, true),
            }
            text.extend((syntax == Syntax::Sexp).then_some('\n'));
            if options.is_too_long(text) {
                return Err(Failure::too_large("the program"));
            }
            if machine.is_interrupted() {
                return Err(Stop::Interrupt.into());
            }
        }
        Ok(())
    }

    /// A copy of a clause, with the names that its variables have in its source if that still reads as the same term.
    fn as_written(&mut self, place: Place) -> (Heap, Cell, Vec<(Cell, Atom)>) {
        let (machine, mut heap) = (self.engine.machine(), Heap::default());
        let (clause, syntax) = (heap.load(place.cells(machine)), place.syntax(machine));
        let source = if is_ground(&heap, clause) { None } else { place.source(machine) };
        let Some(source) = source.map(|(source, span)| source.text[span].to_owned()) else {
            return (heap, clause, Vec::new());
        };
        let Some(Ok(written)) = self.engine.read("", &source, syntax).pop() else { return (heap, clause, Vec::new()) };
        if Term::new(written.cells(), written.term()) != Term::new(&heap, clause) {
            return (heap, clause, Vec::new());
        }
        heap.truncate(0);
        heap.load(written.cells());
        let is_valid =
            |name: &str| name.starts_with(char::is_uppercase) && name.chars().all(crate::syntax::is_alphanumeric);
        let names = written.variables().into_iter().filter(|&(_, name)| is_valid(self.engine.name(name))).collect();
        (heap, written.term(), names)
    }

    /// Renames the predicates of an s-expression clause that Prolog would take for its own.
    fn make_portable(&mut self, heap: &mut Heap, clause: Cell) -> Cell {
        let machine = self.engine.machine_mut();
        let holder = heap.compound(Atom::NODE, &[clause]).index() + 1;
        let is_rule = heap.matching::<2>(clause, Atom::NECK).is_some();
        let mut places = if is_rule {
            vec![heap.resolve(clause).index() + 1, heap.resolve(clause).index() + 2]
        } else {
            vec![holder]
        };
        while let Some(place) = places.pop() {
            let goal = heap.resolve(heap[place]);
            let Some((functor, arguments)) = heap.callable(goal) else { continue };
            if is_control(functor) {
                places.extend(control_operands(functor).map(|operand| goal.index() + 1 + operand));
                continue;
            }
            let id = machine.resolve(module_of(Syntax::Sexp), functor);
            let called = &machine.database[id];
            if machine.database.is_library(called.module) {
                let goals = called.meta.iter().enumerate().filter(|(_, meta)| **meta == Some(Meta::Goal(0)));
                places.extend(goals.map(|(position, _)| goal.index() + 1 + position));
                continue;
            }
            let (is_missing, name) = (called.definition == Definition::None, portable_name(machine, functor));
            self.missing.extend(is_missing.then_some(Functor::new(name, functor.arity())));
            let arguments = arguments.to_vec();
            heap[place] = heap.compound(name, &arguments);
        }
        heap[holder]
    }

    /// The declarations that a whole program needs in order to be loaded again.
    fn preamble(&mut self) -> String {
        let machine = self.engine.machine_mut();
        let usual = Operators::new(&mut machine.atoms, machine.dialect.iso);
        let is_usual = |found: &(Atom, crate::syntax::Operator)| usual.iter().any(|known| known == *found);
        let declare = |(name, operator): (Atom, crate::syntax::Operator)| {
            let mut text = format!(":- op({}, {}, (", operator.priority, operator.specifier.name());
            write_atom(&mut text, machine.atoms.name(name), false);
            text + ")).\n"
        };
        let operators = machine.dialect.operators.iter().filter(|found| !is_usual(found)).map(declare);
        operators
            .chain(self.missing.iter().map(|&functor| format!(":- dynamic({}).\n", indicator(machine, functor))))
            .collect()
    }
}

fn portable_name(machine: &mut Machine, functor: Functor) -> Atom {
    let mut renamed = functor;
    let is_reserved =
        |machine: &Machine, it| machine.is_standard(it) || machine.database.visible(Atom::SYSTEM, it).is_some();
    while is_reserved(machine, renamed) || renamed != functor && machine.database.visible(Atom::USER, renamed).is_some()
    {
        let name = format!("{}_", machine.atoms.name(renamed.name()));
        renamed = Functor::new(machine.atoms.intern(&name), functor.arity());
    }
    renamed.name()
}
