//! Changes to a program's clauses, and putting them into a machine and taking them out again.

use std::ops::RangeInclusive;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::error::Error;
use crate::machine::Machine;
use crate::machine::database::{Generation, Origin, Placement, PredicateId, SourceId};
use crate::term::{Atom, Cell, Functor, Heap, Term, Terms};

#[derive(Default)]
pub struct Patch {
    pub edits: IndexMap<PredicateId, Edit, FxBuildHasher>,
}

/// What happens to one predicate.
#[derive(Default)]
pub struct Edit {
    /// Clauses that go before its own, and send the calls that pass their tests to a version.
    pub guards: Vec<NewClause>,
    /// Clauses that take the place of its own.
    pub replacement: Option<Vec<NewClause>>,
    /// New predicates.
    pub versions: Vec<Vec<NewClause>>,
}

pub struct NewClause {
    pub heap: Heap,
    pub term: Cell,
    pub names: Vec<(Cell, Atom)>,
    pub module: Atom,
    /// That of the clause that it was made from.
    pub origin: Origin,
    /// The number of the predicate's own clause that it is no different from, if there is one.
    pub copy_of: Option<usize>,
}

/// What it takes to get the program back.
struct Undoing {
    /// The generations of the clauses that were added, and their predicates.
    born: RangeInclusive<Generation>,
    touched: Vec<PredicateId>,
    /// Each clause that was removed, with the text of its file at the time.
    removed: Vec<(Term, Atom, Origin, Option<Arc<str>>)>,
    forwarders: Vec<Forwarder>,
}

/// `Version :- Source`, for a version that has been taken back while a running clause may still call it.
#[derive(Clone)]
struct Forwarder {
    version: PredicateId,
    clause: Term,
    origin: Origin,
}

/// A patch that is in effect until the program changes in a way that the analysis behind it did not allow for.
pub struct Applied {
    forwarders: Vec<Forwarder>,
}

impl Patch {
    pub fn clauses(&self) -> impl Iterator<Item = &NewClause> {
        self.edits.values().flat_map(|it| it.guards.iter().chain(it.replacement.iter().chain(&it.versions).flatten()))
    }

    /// For good. Either all of it takes effect or none.
    pub fn apply(&self, machine: &mut Machine) -> Result<(), Error> {
        self.make(machine).map(drop)
    }

    /// The same, until a static predicate changes or one of `alarms` is called.
    pub fn install(&self, machine: &mut Machine, alarms: Vec<Functor>) -> Result<Applied, Error> {
        let undoing = self.make(machine)?;
        let applied = Applied { forwarders: undoing.forwarders.clone() };
        machine.set_tripwire(alarms, Box::new(|machine| undoing.run(machine)));
        Ok(applied)
    }

    fn make(&self, machine: &mut Machine) -> Result<Undoing, Error> {
        let first = Generation(machine.database.generation().0 + 1);
        let (touched, removed, forwarders) = Default::default();
        let mut undoing = Undoing { born: first..=first, touched, removed, forwarders };
        let outcome = self.edits.iter().try_for_each(|(&id, edit)| undoing.edit(machine, id, edit));
        undoing.born = first..=machine.database.generation();
        match outcome {
            Ok(()) => Ok(undoing),
            Err(error) => {
                undoing.run(machine);
                Err(error)
            }
        }
    }
}

impl Undoing {
    fn edit(&mut self, machine: &mut Machine, id: PredicateId, edit: &Edit) -> Result<(), Error> {
        if edit.replacement.is_some() {
            let clauses = &machine.database[id].clauses;
            self.removed.extend(clauses.alive().map(|clause| {
                let (cells, origin) = (clauses.cells(clause), clauses[clause].origin);
                (Term::new(cells, cells[0]), clauses[clause].module, origin, text_of(machine, origin))
            }));
            machine.erase_where(id, |_| true);
        }
        let after =
            edit.replacement.iter().chain(&edit.versions).flatten().map(|it| (it, Placement::Loaded(it.origin)));
        for (clause, placement) in after.chain(edit.guards.iter().rev().map(|it| (it, Placement::Ahead(it.origin)))) {
            let own = add(machine, &Term::new(&clause.heap, clause.term), clause.module, placement)?;
            if self.touched.last() != Some(&own) {
                self.touched.push(own);
                self.forwarders.extend((own != id).then(|| Forwarder::new(machine, own, id, clause.origin)));
            }
        }
        Ok(())
    }

    /// Clauses that have come since stay, and a clause whose file has been loaded again is not brought back.
    fn run(self, machine: &mut Machine) {
        // What comes back was there before, so it has to be let in however full the memory is.
        let limit = std::mem::replace(&mut machine.settings.memory_limit, usize::MAX);
        for &id in &self.touched {
            machine.erase_where(id, |clause| self.born.contains(&clause.born));
        }
        for (term, module, origin, text) in self.removed.iter().rev() {
            if text.as_ref().map(Arc::as_ptr) == text_of(machine, *origin).as_ref().map(Arc::as_ptr) {
                let _ = add(machine, term, *module, Placement::Ahead(*origin));
            }
        }
        for Forwarder { version, clause, origin } in &self.forwarders {
            if machine.database[*version].clauses.count() == 0 {
                let _ = add(machine, clause, machine.database[*version].module, Placement::Loaded(*origin));
            }
        }
        machine.settings.memory_limit = limit;
    }
}

impl Forwarder {
    fn new(machine: &Machine, version: PredicateId, source: PredicateId, origin: Origin) -> Forwarder {
        let ([own, theirs], mut heap) = ([version, source].map(|id| machine.database[id].functor), Heap::default());
        let arguments: Vec<Cell> = (0..own.arity()).map(|_| heap.variable()).collect();
        let parts = [own, theirs].map(|functor| heap.compound(functor.name(), &arguments));
        let clause = heap.compound(Atom::NECK, &parts);
        Forwarder { version, clause: Term::new(&heap, clause), origin }
    }
}

impl Applied {
    /// Puts the program back as it was written. No query may be open.
    pub fn undo(self, machine: &mut Machine) {
        machine.spring_tripwire();
        for Forwarder { version, clause, .. } in self.forwarders {
            let clauses = &machine.database[version].clauses;
            if clauses.alive().all(|known| clauses.cells(known) == clause.cells()) {
                machine.abolish(version);
            }
        }
    }
}

pub fn add(machine: &mut Machine, clause: &Term, module: Atom, placement: Placement) -> Result<PredicateId, Error> {
    let (height, term) = (machine.heap.len(), machine.heap.load(clause.cells()));
    let added = machine.add_clause(module, term, placement);
    machine.heap.truncate(height);
    added
}

fn text_of(machine: &Machine, origin: Origin) -> Option<Arc<str>> {
    let source = (origin.source != SourceId::default()).then(|| machine.world.source(origin.source));
    source.filter(|source| source.is_loaded).map(|source| source.text.clone())
}
