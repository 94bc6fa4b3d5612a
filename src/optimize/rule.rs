//! A clause as a tree of goals, with each name resolved.
//!
//! Control constructs are taken apart only to a fixed depth, so whatever walks this tree may recurse.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::builtin::Builtin;
use crate::compile::is_control;
use crate::machine::database::{Definition, Origin, Predicate, PredicateId};
use crate::machine::{Machine, Purity};
use crate::term::{Atom, Cell, Functor, Term, Terms};

const MAX_DEPTH: usize = 24;

/// The built-ins that load a file, by name.
pub const LOADERS: &[&str] = &["include", "consult", "ensure_loaded", "use_module", "load_files", "."];

pub struct Rule {
    /// Every cell below points into this.
    pub term: Term,
    pub head: Cell,
    pub body: Vec<Goal>,
    /// The module that the body runs in.
    pub module: Atom,
    pub origin: Origin,
    pub spelling: Option<Spelling>,
    numbers: FxHashMap<Cell, usize>,
    /// How often each variable occurs, by its number.
    pub occurrences: Vec<usize>,
}

/// How a clause stands in its file.
#[derive(Clone, Debug, Default)]
pub struct Spelling {
    pub span: Range<usize>,
    pub names: Vec<(Cell, Atom)>,
}

pub struct Goal {
    pub term: Cell,
    pub kind: Kind,
    /// Its place in its conjunction.
    pub position: usize,
    /// The number of the variable at each occurrence of one.
    pub variables: Vec<usize>,
}

pub enum Kind {
    Call(Call),
    Builtin(Builtin),
    Cut,
    Control(Construct, Vec<Vec<Goal>>),
    Opaque(Opaque),
}

/// A call of one of the program's predicates.
pub struct Call {
    pub callee: PredicateId,
    pub arguments: Vec<Cell>,
    /// Whether it is written with `phrase/2`, which first checks that it has a list.
    pub is_phrase: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    Not,
    Once,
    IfThen,
    IfThenElse,
    Or,
    FindAll,
    ForAll,
}

/// A goal of which only the shared purity analysis has anything to say.
pub struct Opaque {
    pub has_effect: bool,
    /// Whether it is a control construct that may hold a cut.
    pub may_cut: bool,
    /// Whether it may call a goal that is not known until it runs.
    pub is_open: bool,
    /// Whether it may load a file, and so change what any predicate means.
    pub may_load: bool,
    pub reaches: Vec<PredicateId>,
}

impl Rule {
    /// `term` is a fact or `Head :- Body`.
    pub fn read(machine: &mut Machine, term: Term, module: Atom, origin: Origin) -> Rule {
        let parts = term.matching(term.root(), Atom::NECK);
        let (mut numbers, mut occurrences) = (FxHashMap::default(), Vec::new());
        for variable in occurrences_in(term.cells(), term.root()) {
            let number = *numbers.entry(variable).or_insert(occurrences.len());
            occurrences.resize(occurrences.len().max(number + 1), 0);
            occurrences[number] += 1;
        }
        let mut reader = Reader { machine, cells: term.cells(), module, numbers: &numbers };
        let body = parts.map_or_else(Vec::new, |[_, body]| reader.conjunction(body, 0));
        let head = parts.map_or(term.root(), |[head, _]| head);
        Rule { term, head, body, module, origin, spelling: None, numbers, occurrences }
    }

    pub fn cells(&self) -> &[Cell] {
        self.term.cells()
    }

    pub fn parameters(&self) -> &[Cell] {
        self.term.arguments(self.head)
    }

    /// The number of `term`, if it is a variable.
    pub fn variable(&self, term: Cell) -> Option<usize> {
        self.numbers.get(&self.term.resolve(term)).copied()
    }

    pub fn names(&self) -> &[(Cell, Atom)] {
        self.spelling.as_ref().map_or(&[], |spelling| &spelling.names)
    }

    /// Every goal, those inside control constructs included.
    pub fn goals(&self) -> impl Iterator<Item = &Goal> {
        within(&self.body)
    }
}

impl Goal {
    /// What stands before a `fail` is there to be run, as in a timing loop, so nothing is moved to skip it.
    pub fn is_fail(&self) -> bool {
        matches!(self.kind, Kind::Builtin(Builtin::Fail))
    }
}

/// The goals of a conjunction and all those inside them, in the order of the text.
pub fn within(goals: &[Goal]) -> impl Iterator<Item = &Goal> {
    let mut pending: Vec<&Goal> = goals.iter().rev().collect();
    std::iter::from_fn(move || {
        let goal = pending.pop()?;
        if let Kind::Control(_, parts) = &goal.kind {
            pending.extend(parts.iter().flatten().rev());
        }
        Some(goal)
    })
}

/// A term and all its parts, in the order of the text.
pub fn parts_of(cells: &[Cell], term: Cell) -> impl Iterator<Item = Cell> {
    let mut pending = vec![term];
    std::iter::from_fn(move || {
        let part = cells.resolve(pending.pop()?);
        pending.extend(cells.arguments(part).iter().rev());
        Some(part)
    })
}

pub fn occurrences_in(cells: &[Cell], term: Cell) -> impl Iterator<Item = Cell> {
    parts_of(cells, term).filter(|part| part.is_variable())
}

struct Reader<'a> {
    machine: &'a mut Machine,
    cells: &'a [Cell],
    module: Atom,
    numbers: &'a FxHashMap<Cell, usize>,
}

impl Reader<'_> {
    fn conjunction(&mut self, body: Cell, depth: usize) -> Vec<Goal> {
        let (mut pending, mut goals) = (vec![body], Vec::new());
        while let Some(term) = pending.pop() {
            if let Some([left, right]) = self.cells.matching(term, Atom::COMMA) {
                pending.extend([right, left]);
                continue;
            }
            let variables = occurrences_in(self.cells, term).map(|variable| self.numbers[&variable]).collect();
            let kind = self.kind(term, depth).unwrap_or_else(|| Kind::Opaque(self.opaque(term)));
            goals.push(Goal { term, kind, position: goals.len(), variables });
        }
        goals
    }

    fn kind(&mut self, term: Cell, depth: usize) -> Option<Kind> {
        let cells = self.cells;
        let (functor, arguments) = cells.callable(term)?;
        if !is_control(functor) {
            if let Some(callee) = self.own(functor) {
                return Some(Kind::Call(Call { callee, arguments: arguments.to_vec(), is_phrase: false }));
            }
            let id = self.machine.resolve(self.module, functor);
            self.machine.database.is_library(self.machine.database[id].module).then_some(())?;
        }
        let (construct, parts) = match (self.machine.atoms.name(functor.name()), arguments) {
            ("!", []) => return Some(Kind::Cut),
            (";", &[left, right]) => match cells.matching(left, Atom::ARROW) {
                Some([condition, then]) => (Construct::IfThenElse, vec![condition, then, right]),
                None if cells.matching::<2>(left, Atom::SOFT_ARROW).is_some() => return None,
                None => (Construct::Or, vec![left, right]),
            },
            ("->", &[condition, then]) => (Construct::IfThen, vec![condition, then]),
            ("\\+" | "not", &[goal]) => (Construct::Not, vec![goal]),
            ("once", &[goal]) => (Construct::Once, vec![goal]),
            ("findall", &[_, goal, _]) => (Construct::FindAll, vec![goal]),
            ("forall", &[condition, action]) => (Construct::ForAll, vec![condition, action]),
            ("phrase", &[body, list]) => return self.phrase(body, list),
            (name, _) => return Builtin::named(name, arguments.len()).map(Kind::Builtin),
        };
        let parts = (depth < MAX_DEPTH).then(|| parts.into_iter().map(|part| self.conjunction(part, depth + 1)))?;
        Some(Kind::Control(construct, parts.collect()))
    }

    fn phrase(&mut self, body: Cell, list: Cell) -> Option<Kind> {
        let (nonterminal, own) = self.cells.callable(body)?;
        let is_plain = self.machine.atoms.name(nonterminal.name()).starts_with(char::is_alphabetic);
        let callee = self.own(Functor::new(nonterminal.name(), own.len() + 2)).filter(|_| is_plain)?;
        let arguments = own.iter().copied().chain([list, Cell::NIL]).collect();
        Some(Kind::Call(Call { callee, arguments, is_phrase: true }))
    }

    /// The program's predicate of this name, unless it takes goals or calling it is an error.
    fn own(&mut self, functor: Functor) -> Option<PredicateId> {
        let id = self.machine.resolve(self.module, functor);
        let predicate = &self.machine.database[id];
        let exists = predicate.definition != Definition::None || self.module == Atom::SEXP;
        let is_own = !self.machine.database.is_library(predicate.module);
        (exists && is_own && predicate.meta.iter().all(Option::is_none)).then_some(id)
    }

    fn opaque(&mut self, term: Cell) -> Opaque {
        let (machine, cells) = (&mut *self.machine, self.cells);
        let reaches = machine.reach_of_goal(cells, term, self.module);
        let may_cut = cells.callable(term).is_some_and(|(functor, _)| is_control(functor))
            && parts_of(cells, term).any(|part| part == Atom::CUT.into());
        let is_open = machine.calls_unknown_goal(cells, term, self.module);
        let has_effect = is_open
            || machine.purity_of_goal(cells, term, self.module) == Purity::Effect
            || reaches.iter().any(|&id| is_unpredictable(machine, id))
            || raises_on_purpose(machine, cells, term)
            || reaches.iter().any(|&id| has_raising_rule(machine, id));
        let may_load =
            reaches.iter().any(|&id| LOADERS.contains(&machine.atoms.name(machine.database[id].functor.name())));
        Opaque { has_effect, may_cut, is_open, may_load, reaches }
    }
}

/// Whether the program may give a predicate other clauses than it has now.
fn is_unpredictable(machine: &Machine, id: PredicateId) -> bool {
    let predicate = &machine.database[id];
    let is_open = predicate.is_multifile || matches!(predicate.definition, Definition::Dynamic | Definition::None);
    is_open && !machine.database.is_library(predicate.module)
}

/// An error that the programmer asked for is kept as an effect would be, even if nothing catches it.
fn raises_on_purpose(machine: &Machine, cells: &[Cell], term: Cell) -> bool {
    let mut names = parts_of(cells, term).filter_map(|part| Some(machine.atoms.name(cells.callable(part)?.0.name())));
    names.any(|name| matches!(name, "throw" | "must_be" | "assertion") || name.ends_with("_error"))
}

/// The same for one of the program's predicates. A library's checks of its arguments were not asked for.
fn has_raising_rule(machine: &Machine, id: PredicateId) -> bool {
    let Predicate { clauses, module, .. } = &machine.database[id];
    let mut rules = clauses.alive().filter(|&clause| clauses[clause].is_rule).map(|rule| clauses.cells(rule));
    !machine.database.is_library(*module) && rules.any(|cells| raises_on_purpose(machine, cells, cells[0]))
}
