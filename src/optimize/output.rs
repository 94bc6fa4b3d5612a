//! The optimised program as one text that any Prolog can load.
//!
//! Prolog files are copied, with the new clauses spliced in. What has no Prolog text, having been typed or written as
//! s-expressions, follows them. New clauses use only the standard operators, so they read the same wherever they stand.

use std::ops::Range;
use std::path::Path;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Error;
use super::patch::{Edit, NewClause, Patch};
use super::program::{Predicate, Program};
use super::rule::{Kind, LOADERS, Rule, parts_of};
use crate::compile::is_control;
use crate::engine::Engine;
use crate::load::Text;
use crate::machine::Machine;
use crate::machine::database::{Definition, Origin, PredicateId, SourceId};
use crate::syntax::{Dialect, Operator, Syntax, write_clause};
use crate::term::{Atom, Cell, Functor, Heap, Terms};

/// A stretch of a text, and what takes its place.
type Splice = (Range<usize>, String);

pub fn text(engine: &mut Engine, program: &Program, patch: &Patch) -> Result<String, Error> {
    let printer = Printer::new(engine.machine_mut(), program);
    let mut splices: FxHashMap<SourceId, Vec<Splice>> = FxHashMap::default();
    for (&id, edit) in &patch.edits {
        let origin = program[id].rules[0].origin;
        if is_prolog_text(engine.machine(), origin) {
            splices.entry(origin.source).or_default().extend(printer.splices(engine.machine(), &program[id], edit));
        }
    }
    let numbers = (1..=engine.machine().world.sources.len() as u32).map(SourceId);
    let is_wanted = |&source: &SourceId| {
        let known = engine.machine().world.source(source);
        known.is_loaded && !known.is_library && is_prolog_text(engine.machine(), Origin { source, offset: 0 })
    };
    let mut sources: Vec<SourceId> = numbers.filter(is_wanted).collect();
    // A module has to have a file to itself, so then the text stands for the one file that changes.
    if sources.len() > 1 && sources.iter().any(|&source| engine.machine().world.source(source).module.is_some()) {
        if splices.len() > 1 {
            return Err(Error::SeveralModules);
        }
        sources = vec![splices.keys().next().copied().unwrap_or(sources[0])];
    }
    let mut joiner = Joiner { engine, splices, waiting: sources };
    let mut text = String::new();
    while !joiner.waiting.is_empty() {
        text += &joiner.take(0);
    }
    Ok(text + &printer.the_rest(engine.machine(), program, patch))
}

fn is_prolog_text(machine: &Machine, origin: Origin) -> bool {
    origin.source != SourceId::default()
        && Text::new(&machine.world.source(origin.source).name, "").syntax() == Syntax::Prolog
}

/// Puts each file where the directive stood that loaded it.
struct Joiner<'a> {
    engine: &'a mut Engine,
    splices: FxHashMap<SourceId, Vec<Splice>>,
    waiting: Vec<SourceId>,
}

impl Joiner<'_> {
    fn take(&mut self, place: usize) -> String {
        let source = self.waiting.remove(place);
        let text = self.engine.machine().world.source(source).text.clone();
        let mut splices = self.splices.remove(&source).unwrap_or_default();
        let is_alone = self.engine.machine().world.sources.iter().filter(|it| !it.is_library).count() == 1
            || self.engine.machine().world.sources.iter().any(|it| !it.is_library && it.module.is_some());
        let statements = if is_alone { Vec::new() } else { self.engine.read("", &text, Syntax::Prolog) };
        for statement in statements.into_iter().flatten() {
            let Some([goal]) = statement.cells().matching(statement.term(), Atom::NECK) else { continue };
            let loaded = self.loaded_by(statement.cells(), goal);
            if !loaded.is_empty() {
                let take = |source| Some(self.take(self.waiting.iter().position(|&it| it == source)?));
                splices.push((statement.span, loaded.into_iter().filter_map(take).collect()));
            }
        }
        splices.sort_by_key(|splice| (splice.0.start, splice.0.end));
        let (mut spliced, mut copied) = (String::new(), 0);
        for (span, new) in splices {
            spliced.extend([&text[copied..span.start.max(copied)], &new]);
            copied = span.end.max(copied);
        }
        spliced += &text[copied..];
        if spliced.ends_with('\n') { spliced } else { spliced + "\n" }
    }

    /// The program's own files that a directive loads.
    fn loaded_by(&self, cells: &[Cell], goal: Cell) -> Vec<SourceId> {
        let stem = |name: &str| Path::new(name.trim_start_matches("example:")).file_stem().map(|stem| stem.to_owned());
        let name = |term| cells.callable(term).map(|(functor, _)| self.engine.name(functor.name()));
        if !name(goal).is_some_and(|it| LOADERS.contains(&it))
            || parts_of(cells, goal).any(|it| name(it) == Some("library"))
        {
            return Vec::new();
        }
        let sources = &self.engine.machine().world.sources;
        let source_of = |part: Cell| {
            let wanted = match cells.view(part) {
                crate::term::View::String(text) => stem(text),
                _ => stem(self.engine.name(part.as_atom()?)),
            };
            sources.iter().position(|it| !it.is_library && stem(&it.name) == wanted).map(|at| SourceId(at as u32 + 1))
        };
        parts_of(cells, goal).filter_map(source_of).collect()
    }
}

struct Printer {
    dialect: Dialect,
    /// New names for the predicates of s-expressions that are called what a built-in is.
    renamed: FxHashMap<Functor, Atom>,
    dynamic: Atom,
}

impl Printer {
    fn new(machine: &mut Machine, program: &Program) -> Printer {
        let mut renamed = FxHashMap::default();
        for (&id, predicate) in &program.predicates {
            let (functor, clauses) = (predicate.functor, &machine.database[id].clauses);
            let is_sexp = clauses.alive().next().is_some_and(|first| clauses[first].module == Atom::SEXP);
            let is_taken = machine.is_standard(functor) || machine.database.visible(Atom::SYSTEM, functor).is_some();
            if is_sexp && is_taken {
                let mut name = format!("{}_", machine.atoms.name(functor.name()));
                while machine.atoms.find(&name).is_some_and(|it| !machine.database.named(Atom::USER, it).is_empty()) {
                    name.push('_');
                }
                renamed.insert(functor, machine.atoms.intern(&name));
            }
        }
        let mut dialect = Dialect { iso: false, ..Dialect::new(&mut machine.atoms, true) };
        // An operator that the program has changed would not read back as it was written.
        let is_changed = |standard: &(Atom, Operator)| machine.dialect.operators.iter().all(|own| own != *standard);
        for (name, operator) in dialect.operators.iter().filter(is_changed).collect::<Vec<_>>() {
            _ = dialect.operators.define(name, 0, operator.specifier);
        }
        Printer { dialect, renamed, dynamic: machine.atoms.intern("dynamic") }
    }

    fn splices(&self, machine: &Machine, predicate: &Predicate, edit: &Edit) -> Vec<Splice> {
        let span = |rule: &Rule| rule.spelling.as_ref().map_or(0..0, |spelling| spelling.span.clone());
        let (rules, text) = (&predicate.rules, &machine.world.source(predicate.rules[0].origin.source).text);
        let (start, end) = (span(&rules[0]).start, span(&rules[rules.len() - 1]).end);
        let mut splices = vec![(start..start, self.clauses(machine, &edit.guards))];
        for (rule, new) in rules.iter().zip(edit.replacement.iter().flatten()) {
            let copy = new.copy_of.map(|number| text[span(&rules[number])].to_owned());
            splices.push((span(rule), copy.unwrap_or_else(|| self.clauses(machine, std::slice::from_ref(new)))));
        }
        splices.iter_mut().skip(1).for_each(|splice| splice.1.truncate(splice.1.trim_end().len()));
        // A remark at the end of the last clause's line stays there.
        let rest = text[end..].split('\n').next().unwrap_or_default();
        let end = if rest.trim().is_empty() || rest.trim_start().starts_with('%') { end + rest.len() } else { end };
        if !edit.versions.is_empty() {
            let gap = if text[end..].lines().nth(1).is_some_and(|next| !next.trim().is_empty()) { "\n" } else { "" };
            splices.push((end..end, format!("\n{}{gap}", self.versions(machine, predicate, edit).trim_end())));
        }
        splices
    }

    fn versions(&self, machine: &Machine, predicate: &Predicate, edit: &Edit) -> String {
        let name = machine.atoms.name(predicate.functor.name()).escape_debug();
        let heading = format!("\n% A version of {name}/{}, ordered by hindsight.\n", predicate.functor.arity());
        edit.versions.iter().map(|clauses| heading.clone() + &self.clauses(machine, clauses)).collect()
    }

    fn clauses(&self, machine: &Machine, clauses: &[NewClause]) -> String {
        clauses.iter().map(|new| self.clause(machine, new.heap.clone(), new.term, &new.names)).collect()
    }

    fn clause(&self, machine: &Machine, mut heap: Heap, term: Cell, names: &[(Cell, Atom)]) -> String {
        let (root, mut text) = (heap.compound(Atom::NODE, &[term]).index() + 1, String::new());
        let mut places = vec![root];
        while let Some(place) = places.pop().filter(|_| !self.renamed.is_empty()) {
            let Some((functor, arguments)) = heap.callable(heap[place]).map(|it| (it.0, it.1.to_vec())) else {
                continue;
            };
            if let Some(&name) = self.renamed.get(&functor) {
                heap[place] = heap.compound(name, &arguments);
            } else if is_control(functor) || matches!(machine.atoms.name(functor.name()), ":-" | "\\+" | "not" | "once")
            {
                places.extend((1..=arguments.len()).map(|at| heap.resolve(heap[place]).index() + at));
            }
        }
        // An s-expression may call a variable what Prolog cannot.
        let is_valid = |name: &str| {
            name.starts_with(|first: char| first == '_' || first.is_uppercase())
                && name.chars().all(crate::syntax::is_alphanumeric)
        };
        let names: Vec<_> = names.iter().copied().filter(|named| is_valid(machine.atoms.name(named.1))).collect();
        write_clause(&mut text, &heap, heap[root], &machine.atoms, &self.dialect, &names);
        text
    }

    /// The clauses that no Prolog file holds, in the order in which `learn` mode tries those of s-expressions.
    fn the_rest(&self, machine: &Machine, program: &Program, patch: &Patch) -> String {
        let (mut text, mut absent) = (String::new(), IndexSet::<PredicateId, FxBuildHasher>::default());
        let calls = program.predicates.values().flat_map(|it| &it.rules).flat_map(Rule::goals);
        absent
            .extend(calls.filter_map(|goal| if let Kind::Call(call) = &goal.kind { Some(call.callee) } else { None }));
        for id in absent.into_iter().filter(|&id| program.get(id).is_none()) {
            let mut heap = Heap::default();
            let indicator = heap.indicator(machine.database[id].functor);
            let declaration = heap.compound(self.dynamic, &[indicator]);
            let directive = heap.compound(Atom::NECK, &[declaration]);
            text += &self.clause(machine, heap, directive, &[]);
        }
        for (&id, predicate) in &program.predicates {
            let (stored, edit) = (&machine.database[id], patch.edits.get(&id));
            let mut own: Vec<_> = stored.clauses.alive().enumerate().collect();
            own.retain(|&(_, it)| {
                let origin = stored.clauses[it].origin;
                !is_prolog_text(machine, origin)
                    && (stored.definition == Definition::Static || origin != Origin::default())
            });
            own.sort_by_key(|&(_, it)| stored.clauses[it].module != Atom::SEXP || stored.clauses[it].is_rule);
            if own.is_empty() {
                continue;
            }
            text += "\n";
            text.extend(edit.map(|edit| self.clauses(machine, &edit.guards)));
            let replacement = edit.and_then(|edit| edit.replacement.as_ref());
            text.extend(replacement.map(|clauses| self.clauses(machine, clauses)));
            for (number, clause) in own.into_iter().filter(|_| replacement.is_none()) {
                let (mut heap, names) = (Heap::default(), predicate.rules.get(number).map_or(&[][..], Rule::names));
                let term = heap.load(stored.clauses.cells(clause));
                text += &self.clause(machine, heap, term, names);
            }
            text.extend(edit.map(|edit| self.versions(machine, predicate, edit)));
        }
        text
    }
}
