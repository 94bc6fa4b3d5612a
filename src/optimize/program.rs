//! The loaded program, as the profiler and the optimiser see it.

use std::cell::OnceCell;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::rule::{Rule, Spelling, parts_of};
use crate::load::{Text, grammar};
use crate::machine::Machine;
use crate::machine::database::{Definition, Origin, PredicateId, SourceId};
use crate::syntax::{Reader, WriteOptions, write_atom, write_term};
use crate::term::{Atom, Cell, Functor, Term, Terms, is_ground, variables};

/// A predicate with more clauses is never copied or reordered, and if they are all facts it is a table.
pub const MAX_CLAUSES: usize = 64;

pub struct Program {
    pub predicates: IndexMap<PredicateId, Predicate, FxBuildHasher>,
    /// `_`, `_1`, `_2` and so on, for showing variables that have no name.
    stand_ins: Vec<Atom>,
    /// Where the lines of each text end, once a place in it has been asked for.
    line_ends: Vec<OnceCell<Vec<usize>>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

pub struct Predicate {
    pub functor: Functor,
    pub module: Atom,
    /// Its clauses, facts included. A table has none here, and a predicate that may change has only its rules.
    pub rules: Vec<Rule>,
    pub is_table: bool,
    pub lock: Option<Lock>,
    /// One predicate that stands for all those that it calls and that call it back.
    pub cycle: Option<PredicateId>,
}

/// Why a predicate's clauses have to stay as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lock {
    Dynamic,
    Multifile,
    Tabled,
    Pinned,
    /// It is declared to take goals.
    Meta,
    /// Its clauses are not what its file says, as after term expansion.
    Expanded,
    Large,
}

impl Lock {
    /// Whether its clauses do not tell what a call does.
    pub fn hides_behaviour(self) -> bool {
        matches!(self, Lock::Dynamic | Lock::Multifile | Lock::Tabled)
    }
}

impl Program {
    pub fn read(machine: &mut Machine) -> Program {
        let database = &machine.database;
        let is_own = |id: &PredicateId| {
            database[*id].definition != Definition::None && !database.is_library(database[*id].module)
        };
        let ids: Vec<PredicateId> = database.ids().filter(is_own).collect();
        Program {
            predicates: ids.into_iter().map(|id| (id, Predicate::read(machine, id))).collect(),
            stand_ins: Vec::new(),
            line_ends: vec![OnceCell::new(); machine.world.sources.len()],
        }
    }

    /// Finds each clause in its file, and locks a predicate that has one which is not there.
    pub fn spell(&mut self, machine: &mut Machine) {
        let most = self.predicates.values().flat_map(|it| &it.rules).map(|rule| rule.occurrences.len()).max();
        self.stand_ins = (0..=most.unwrap_or(0)).map(|number| machine.atoms.intern(&stand_in(number))).collect();
        let is_update = |name: &str| name.starts_with("assert") || name.starts_with("retract");
        let updates = |rule: &Rule| {
            let mut parts = parts_of(rule.cells(), rule.term.root()).filter_map(|part| rule.term.callable(part));
            parts.any(|(functor, _)| is_update(machine.atoms.name(functor.name())))
        };
        let has_updates = self.predicates.values().flat_map(|predicate| &predicate.rules).any(updates);
        for (&id, predicate) in &mut self.predicates {
            // A predicate that was typed at the prompt becomes dynamic when it is first updated.
            let clauses = &machine.database[id].clauses;
            if has_updates && clauses.alive().all(|clause| clauses[clause].origin.source == SourceId::default()) {
                predicate.lock = Some(Lock::Dynamic);
            }
            if predicate.rules.windows(2).any(|pair| pair[0].origin.source != pair[1].origin.source) {
                predicate.lock = predicate.lock.or(Some(Lock::Multifile));
            }
            for rule in predicate.rules.iter_mut().filter(|rule| rule.origin.source != SourceId::default()) {
                rule.spelling = spelling(machine, rule);
                predicate.lock = predicate.lock.or(rule.spelling.is_none().then_some(Lock::Expanded));
            }
        }
    }

    /// Where a clause stands, unless it was typed.
    pub fn place(&self, machine: &Machine, origin: Origin) -> Option<Place> {
        let ends = self.line_ends.get((origin.source.0 as usize).checked_sub(1)?)?;
        let source = machine.world.source(origin.source);
        let ends = ends.get_or_init(|| memchr::memchr_iter(b'\n', source.text.as_bytes()).collect());
        Some(Place { file: source.name.clone(), line: 1 + ends.partition_point(|&end| end < origin.offset as usize) })
    }

    /// `name/arity`, after its module unless that is the main one.
    pub fn indicator(&self, machine: &Machine, id: PredicateId) -> String {
        let (predicate, mut text) = (&self[id], String::new());
        if predicate.module != Atom::USER {
            write_atom(&mut text, machine.atoms.name(predicate.module), false);
            text.push(':');
        }
        write_atom(&mut text, machine.atoms.name(predicate.functor.name()), false);
        format!("{text}/{}", predicate.functor.arity())
    }

    /// Part of a clause, under the names that its author gave the variables.
    pub fn show(&self, machine: &Machine, rule: &Rule, term: Cell) -> String {
        let stand_in = |variable| {
            let number = rule.variable(variable)?;
            Some((variable, *self.stand_ins.get(if rule.occurrences[number] > 1 { number + 1 } else { 0 })?))
        };
        let stand_ins = variables(rule.cells(), term).into_iter().filter_map(stand_in);
        let (mut text, names) = (String::new(), rule.names().iter().copied().chain(stand_ins).collect::<Vec<_>>());
        let options =
            WriteOptions { variable_names: &names, priority: 999, max_depth: Some(10), ..WriteOptions::quoted() };
        write_term(&mut text, rule.cells(), term, &machine.atoms, &machine.dialect, &options);
        text
    }

    /// Whether any rule holds this name, as a call of an undefined predicate does.
    pub fn mentions(&self, name: Atom) -> bool {
        let holds = |rule: &Rule| rule.cells().iter().any(|cell| cell.name() == Some(name));
        self.predicates.values().flat_map(|predicate| &predicate.rules).any(holds)
    }

    /// A name that an s-expression calls may have no predicate.
    pub fn get(&self, id: PredicateId) -> Option<&Predicate> {
        self.predicates.get(&id)
    }
}

impl std::ops::Index<PredicateId> for Program {
    type Output = Predicate;

    fn index(&self, id: PredicateId) -> &Predicate {
        &self.predicates[&id]
    }
}

impl Predicate {
    fn read(machine: &mut Machine, id: PredicateId) -> Predicate {
        let stored = &machine.database[id];
        let (clauses, functor, module) = (&stored.clauses, stored.functor, stored.module);
        let is_large = clauses.count() > MAX_CLAUSES;
        let lock = match stored {
            _ if stored.definition == Definition::Dynamic => Some(Lock::Dynamic),
            _ if stored.is_multifile => Some(Lock::Multifile),
            _ if stored.tabling.is_some() => Some(Lock::Tabled),
            _ if stored.is_pinned => Some(Lock::Pinned),
            _ if stored.meta.iter().any(Option::is_some) => Some(Lock::Meta),
            _ => is_large.then_some(Lock::Large),
        };
        let is_row = |clause| {
            let cells = clauses.cells(clause);
            !clauses[clause].is_rule && (is_large || is_ground(cells, cells[0]))
        };
        let is_table = clauses.alive().all(is_row);
        let is_read = |&clause: &_| !is_table && (lock != Some(Lock::Dynamic) || clauses[clause].is_rule);
        let copy = |clause| {
            let cells = clauses.cells(clause);
            (Term::new(cells, cells[0]), clauses[clause].module, clauses[clause].origin)
        };
        let copies: Vec<_> = clauses.alive().filter(is_read).map(copy).collect();
        let rules =
            copies.into_iter().map(|(term, module, origin)| Rule::read(machine, term, module, origin)).collect();
        let cycle = if is_table { None } else { machine.traits(id).cycle };
        Predicate { functor, module, rules, is_table, lock, cycle }
    }
}

fn stand_in(number: usize) -> String {
    if number == 0 { "_".to_owned() } else { format!("_{number}") }
}

/// Reads a clause again from its file, for its extent and the names of its variables.
fn spelling(machine: &mut Machine, rule: &Rule) -> Option<Spelling> {
    let source = machine.world.sources.get(rule.origin.source.0 as usize - 1)?;
    let (text, syntax) = (source.text.clone(), Text::new(&source.name, "").syntax());
    let (height, mut position) = (machine.heap.len(), rule.origin.offset as usize);
    let mut read = || {
        let Machine { heap, atoms, dialect, .. } = &mut *machine;
        let parsed = Reader::default().read(&text, &mut position, syntax, dialect, heap, atoms).ok()??;
        let mut clause = match machine.heap.matching(parsed.term, Atom::GRAMMAR_ARROW) {
            Some([head, body]) => grammar::translate_rule(machine, head, body).ok()?,
            None => parsed.term,
        };
        let heap = &machine.heap;
        if let Some([head, _]) = heap.matching(clause, Atom::NECK).filter(|_| rule.body.is_empty()) {
            clause = head;
        }
        (Term::new(heap, clause) == rule.term).then_some(())?;
        let pairs = variables(heap, clause).into_iter().zip(variables(rule.cells(), rule.term.root()));
        let own: rustc_hash::FxHashMap<_, _> = pairs.collect();
        let names = parsed.variables.iter().filter_map(|named| Some((*own.get(&named.variable)?, named.name)));
        Some(Spelling { names: names.collect(), span: parsed.span })
    };
    let spelling = read();
    machine.heap.truncate(height);
    spelling
}
