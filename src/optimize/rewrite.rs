//! The code that a set of choices comes to. Versions that turn out alike are written once, and one that is no different
//! from the source is not written at all.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::mode::Mode;
use super::patch::{Edit, NewClause, Patch};
use super::plan::{Choices, Planner, Step, VersionId};
use super::rule::{Construct, Goal, Kind};
use crate::machine::Machine;
use crate::machine::database::{Definition, PredicateId};
use crate::term::{Atom, Cell, Functor, Heap, Terms};

/// The versions that some entries lead to and that differ from the source, each beside the first that is like it.
pub type Likeness = IndexMap<VersionId, VersionId, FxBuildHasher>;

pub struct Rewrite {
    pub patch: Patch,
    /// The versions that are written out.
    pub written: Vec<VersionId>,
    /// The entries that stand behind a test.
    pub guarded: Vec<VersionId>,
    /// The name under which each version in use runs.
    pub names: IndexMap<VersionId, Atom, FxBuildHasher>,
}

impl Choices {
    fn steps<'s, 'a>(&'s self, planner: &'s Planner<'a>, id: VersionId) -> impl Iterator<Item = &'s Step<'a>> {
        self.order(planner, id).iter().flat_map(move |&clause| Step::within(self.body(planner, id, clause)))
    }

    pub fn callees(&self, planner: &Planner, id: VersionId) -> Vec<VersionId> {
        self.steps(planner, id).filter_map(|step| if let Step::Call(_, id) = step { Some(*id) } else { None }).collect()
    }

    /// The versions that `roots` lead to, each after one that calls it.
    pub fn reach(&self, planner: &Planner, roots: &[VersionId]) -> IndexSet<VersionId, FxBuildHasher> {
        let (mut reached, mut next): (IndexSet<_, _>, _) = (roots.iter().copied().collect(), 0);
        while let Some(&id) = reached.get_index(next) {
            reached.extend(self.callees(planner, id));
            next += 1;
        }
        reached
    }

    pub fn likeness(&self, planner: &Planner, roots: &[VersionId]) -> Likeness {
        let reached = self.reach(planner, roots);
        let callees: FxHashMap<_, _> = reached.iter().map(|&id| (id, self.callees(planner, id))).collect();
        let is_as_written = |id: VersionId| {
            let mut clauses = planner[id].clauses.iter().enumerate();
            self.order(planner, id).is_sorted()
                && clauses.all(|(number, clause)| Step::are_as_written(self.body(planner, id, number), clause.rule))
        };
        let mut changed: FxHashSet<VersionId> = reached.iter().copied().filter(|&id| !is_as_written(id)).collect();
        loop {
            let calls_changed =
                |id: &&VersionId| !changed.contains(id) && callees[id].iter().any(|it| changed.contains(it));
            let callers: Vec<VersionId> = reached.iter().filter(calls_changed).copied().collect();
            if callers.is_empty() {
                break;
            }
            changed.extend(callers);
        }
        let changed: Vec<VersionId> = reached.into_iter().filter(|id| changed.contains(id)).collect();
        let mut likeness = first_alike(&changed, |id| {
            let shape = |step: &Step| match step {
                Step::Once(inner) => (None, inner.len()),
                _ => (step.goal().map(std::ptr::from_ref), usize::from(matches!(step, Step::Call(..)))),
            };
            let shapes: Vec<_> = self.steps(planner, id).map(shape).collect();
            (planner.key(id).predicate, self.order(planner, id), shapes)
        });
        loop {
            let like = |id: &VersionId| likeness.get(id).copied();
            let finer = first_alike(&changed, |id| (like(&id), callees[&id].iter().map(like).collect::<Vec<_>>()));
            if finer == likeness {
                return likeness;
            }
            likeness = finer;
        }
    }

    /// Whether an entry needs no test, and so takes the place of the predicate's own clauses.
    pub fn is_in_place(&self, planner: &mut Planner, entry: VersionId) -> bool {
        let key = planner.key(entry);
        let is_alone = self.entries.iter().all(|&it| it == entry || planner.key(it).predicate != key.predicate);
        is_alone && key.pattern.iter().all(|&mode| mode == Mode::Any) && !planner.stops_at_first_proof(entry)
    }
}

fn first_alike<K: std::hash::Hash + Eq>(ids: &[VersionId], key: impl Fn(VersionId) -> K) -> Likeness {
    let mut firsts = FxHashMap::default();
    ids.iter().map(|&id| (id, *firsts.entry(key(id)).or_insert(id))).collect()
}

impl Rewrite {
    /// The new names go into the atoms of `machine`.
    pub fn new(planner: &mut Planner, choices: &Choices, machine: &mut Machine) -> Rewrite {
        let (program, likeness) = (planner.analysis.program, choices.likeness(planner, &choices.entries));
        let in_place: Vec<VersionId> =
            choices.entries.iter().copied().filter(|&entry| choices.is_in_place(planner, entry)).collect();
        let stops: Vec<bool> = choices.entries.iter().map(|&entry| planner.stops_at_first_proof(entry)).collect();
        let written: Vec<VersionId> = likeness.iter().filter(|(id, first)| id == first).map(|it| *it.0).collect();
        let public = |id: VersionId| program[planner.key(id).predicate].functor.name();
        let mut own = FxHashMap::default();
        for &id in &written {
            let is_public = in_place.iter().any(|entry| likeness.get(entry) == Some(&id));
            let name = if is_public { public(id) } else { fresh_name(planner, id, machine, &own) };
            own.insert(id, name);
        }
        let name_of = |id: VersionId| (id, likeness.get(&id).map_or_else(|| public(id), |first| own[first]));
        let names = choices.reach(planner, &choices.entries).into_iter().map(name_of).collect();

        let writer = Writer { planner, names: &names };
        let mut edits: IndexMap<PredicateId, Edit, FxBuildHasher> = IndexMap::default();
        let mut guarded = Vec::new();
        for (&entry, stops) in choices.entries.iter().zip(stops) {
            if likeness.contains_key(&entry) && !in_place.contains(&entry) {
                let edit = edits.entry(planner.key(entry).predicate).or_default();
                edit.guards.push(writer.guard(entry, stops, machine));
                guarded.push(entry);
            }
        }
        for &id in &written {
            let clause = |&number: &usize| writer.clause(id, number, choices.body(planner, id, number));
            let clauses = choices.order(planner, id).iter().map(clause).collect();
            let edit = edits.entry(planner.key(id).predicate).or_default();
            if names[&id] == public(id) { edit.replacement = Some(clauses) } else { edit.versions.push(clauses) }
        }
        Rewrite { patch: Patch { edits }, written, guarded, names }
    }
}

/// The predicate's name, with a `b` for each bound argument and an `f` for each other.
fn fresh_name(planner: &Planner, id: VersionId, machine: &mut Machine, taken: &FxHashMap<VersionId, Atom>) -> Atom {
    let (key, program) = (planner.key(id), planner.analysis.program);
    let letters: String = key.pattern.iter().map(|mode| if mode.is_ground() { 'b' } else { 'f' }).collect();
    let stem = format!("{}_{letters}", machine.atoms.name(program[key.predicate].functor.name()));
    let mut name = machine.atoms.intern(&stem);
    for number in 2.. {
        let database = &machine.database;
        let mut namesakes = database.named(program[key.predicate].module, name).iter();
        let is_used = namesakes.any(|&it| database[it].definition != Definition::None) || program.mentions(name);
        if !is_used && !taken.values().any(|&other| other == name) {
            break;
        }
        name = machine.atoms.intern(&format!("{stem}{number}"));
    }
    name
}

struct Writer<'w, 'a> {
    planner: &'w Planner<'a>,
    names: &'w IndexMap<VersionId, Atom, FxBuildHasher>,
}

impl Writer<'_, '_> {
    /// `Head :- Tests, !, Version`, with the names that the predicate's clauses give its arguments.
    fn guard(&self, entry: VersionId, stops: bool, machine: &mut Machine) -> NewClause {
        let key = self.planner.key(entry);
        let (predicate, mut heap) = (&self.planner.analysis.program[key.predicate], Heap::default());
        let (mut arguments, mut names, mut goals) = (Vec::new(), Vec::new(), Vec::new());
        for (position, mode) in key.pattern.iter().enumerate() {
            let argument = heap.variable();
            let given = predicate.rules.iter().flat_map(|rule| {
                rule.names().iter().filter(move |named| named.0 == rule.term.resolve(rule.parameters()[position]))
            });
            let is_free = |name: &Atom| {
                !machine.atoms.name(*name).starts_with('_') && names.iter().all(|named: &(Cell, Atom)| named.1 != *name)
            };
            let name = given.map(|named| named.1).find(is_free);
            names.extend(name.map(|name| (argument, name)));
            goals.extend(mode.tests().iter().map(|test| heap.compound(machine.atoms.intern(test), &[argument])));
            arguments.push(argument);
        }
        let call = heap.compound(self.names[&entry], &arguments);
        goals.push(Atom::CUT.into());
        goals.extend([call].into_iter().chain(stops.then_some(Atom::CUT.into())));
        let head = heap.compound(predicate.functor.name(), &arguments);
        let (term, first) = (clause_of(&mut heap, head, goals), &predicate.rules[0]);
        NewClause { heap, term, names, module: first.module, origin: first.origin, copy_of: None }
    }

    fn clause(&self, id: VersionId, number: usize, steps: &[Step]) -> NewClause {
        let (rule, mut heap) = (self.planner[id].clauses[number].rule, Heap::default());
        heap.load(rule.cells());
        let head = heap.compound(self.names[&id], rule.parameters());
        let goals = steps.iter().map(|step| self.goal(&mut heap, step)).collect();
        let term = clause_of(&mut heap, head, goals);
        let copy_of = (crate::term::Term::new(&heap, term) == rule.term).then_some(number);
        NewClause { heap, term, names: rule.names().to_vec(), module: rule.module, origin: rule.origin, copy_of }
    }

    fn goal(&self, heap: &mut Heap, step: &Step) -> Cell {
        let conjoin = |heap: &mut Heap, steps: &[Step]| {
            let goals = steps.iter().map(|step| self.goal(heap, step)).collect();
            conjunction(heap, goals)
        };
        match step {
            Step::Call(Goal { kind: Kind::Call(call), .. }, id)
                if self.names[id] != self.planner.analysis.program[call.callee].functor.name() =>
            {
                heap.compound(self.names[id], &call.arguments)
            }
            Step::Goal(goal) | Step::Call(goal, _) => goal.term,
            Step::Control(goal, parts) => {
                let parts: Vec<Cell> = parts.iter().map(|part| conjoin(heap, part)).collect();
                rebuild(heap, goal, &parts)
            }
            Step::Once(steps) => {
                let condition = conjoin(heap, steps);
                heap.compound(Atom::ARROW, &[condition, Atom::TRUE.into()])
            }
        }
    }
}

pub fn conjunction(heap: &mut Heap, goals: Vec<Cell>) -> Cell {
    let joined = goals.into_iter().rev().reduce(|rest, goal| heap.compound(Atom::COMMA, &[goal, rest]));
    joined.unwrap_or(Atom::TRUE.into())
}

pub fn clause_of(heap: &mut Heap, head: Cell, goals: Vec<Cell>) -> Cell {
    if goals.is_empty() {
        return head;
    }
    let body = conjunction(heap, goals);
    heap.compound(Atom::NECK, &[head, body])
}

/// A control construct with other goals in its parts. `heap` starts with the cells of its [`Rule`].
pub fn rebuild(heap: &mut Heap, goal: &Goal, parts: &[Cell]) -> Cell {
    let (functor, own) = heap.callable(goal.term).map_or((Functor::LIST, Vec::new()), |it| (it.0, it.1.to_vec()));
    let arguments = match goal.kind {
        Kind::Control(Construct::IfThenElse, _) => vec![heap.compound(Atom::ARROW, &parts[..2]), parts[2]],
        Kind::Control(Construct::FindAll, _) => vec![own[0], parts[0], own[2]],
        // A lone `If -> Then` on the left would turn the disjunction into an if-then-else.
        Kind::Control(Construct::Or, _) if heap.matching::<2>(parts[0], Atom::ARROW).is_some() => {
            vec![heap.compound(Atom::COMMA, &[parts[0], Atom::TRUE.into()]), parts[1]]
        }
        _ => parts.to_vec(),
    };
    heap.compound(functor.name(), &arguments)
}
