//! What a name means in a module, and compiling a predicate when it is first called.
//!
//! Code is compiled against the meanings of the moment. Each is remembered, and a definition that would change one
//! drops all code, which is then compiled again as it is called or returned to.

use rustc_hash::FxHashMap;

use super::database::{ClauseId, Database, Definition, Meta, PredicateId, Unknown};
use super::entries::Address;
use super::routines::{self, Routine};
use super::{Builtin, Machine, Purity, Run};
use crate::compile::{
    BuiltinId, Callee, Code, CompileError, EntryId, Instruments, Linker, Options, Resumption, Source, compile,
};
use crate::error::Error;
use crate::term::{Atom, Cell, Functor, Heap, Term, Terms};

/// A static predicate with more clauses, or more cells, is kept as data and indexed on demand.
pub(super) const COMPILED_CLAUSES: usize = 256;
const COMPILED_CELLS: usize = 1 << 14;

#[derive(Default)]
pub struct Links {
    meanings: FxHashMap<(Atom, Functor), PredicateId>,
    /// The modules that `meanings` has entries for.
    modules: Vec<Atom>,
    /// The code for each shape of goal that `call/1` has met.
    pub shapes: FxHashMap<Box<[Cell]>, EntryId>,
    /// The code that takes the place of each outdated entry that has been reached.
    pub resumptions: FxHashMap<EntryId, (EntryId, Resumption)>,
}

impl Machine {
    pub(super) fn declare_builtins(&mut self) {
        for (&(builtin, functor), number) in self.builtins.clone().iter().zip(0..) {
            // The machine's own continuations and alternatives trust the stack, so no program may call them.
            if usize::from(number) < routines::TABLE.len() && builtin.name().starts_with('$') {
                continue;
            }
            let id = self.declare(Atom::SYSTEM, functor);
            self.database[id].definition = Definition::Builtin(BuiltinId(number));
            self.database[id].meta = builtin.modes().map(Meta::of_mode).collect();
        }
    }

    /// Takes over a copy of another machine's program, whose entries mean nothing here.
    pub(super) fn adopt(&mut self, database: Database) {
        self.database = database;
        for id in self.database.ids() {
            self.database[id].entry = self.unprepared_entry(id);
            self.database[id].clauses.take_entries().for_each(drop);
        }
    }

    /// The predicate that `module` itself has by this name, which is created without a definition if need be.
    pub fn declare(&mut self, module: Atom, functor: Functor) -> PredicateId {
        self.database.find(module, functor).unwrap_or_else(|| {
            let id = self.database.insert(module, functor);
            self.database[id].entry = self.unprepared_entry(id);
            id
        })
    }

    fn unprepared_entry(&mut self, id: PredicateId) -> EntryId {
        let entry = self.entries.allocate(Some(id));
        self.entries.point_at_routine(entry, &self.controls[Routine::Prepare as usize], None);
        // Routines keep some state of their own after the arguments.
        self.room.registers = self.room.registers.max(self.database[id].functor.arity() + 8).min(1 << 16);
        entry
    }

    /// The predicate that a goal calls in `module`. It may have no definition.
    #[inline]
    pub fn resolve(&mut self, module: Atom, functor: Functor) -> PredicateId {
        self.links.meanings.get(&(module, functor)).copied().unwrap_or_else(|| {
            let id = self.lookup(module, functor).unwrap_or_else(|| self.declare(module, functor));
            self.links.meanings.insert((module, functor), id);
            if !self.links.modules.contains(&module) {
                self.links.modules.push(module);
            }
            id
        })
    }

    /// The definition that `module` sees: its own, the program's, the system's, or a library's.
    pub fn lookup(&mut self, module: Atom, functor: Functor) -> Option<PredicateId> {
        if ![Atom::USER, Atom::SYSTEM, Atom::SEXP].contains(&module)
            && !self.database.modules.contains_key(&module)
            && self.database.visible(module, functor).is_none()
            && let Some(id) = (self.settings.library)(self, module).and_then(|it| self.database.visible(it, functor))
        {
            return Some(id);
        }
        let inherited = || self.database.visible(Atom::USER, functor).filter(|_| !self.database.is_library(module));
        if let Some(id) = self.database.visible(module, functor).or_else(inherited) {
            return Some(id);
        }
        // A cut to the wrong level would leave compiled code with a level that is no longer there.
        if self.atoms.name(functor.name()) == "$cut" && !self.database.is_library(module) {
            return None;
        }
        let id = self.database.visible(Atom::SYSTEM, functor).or_else(|| {
            let library = (self.settings.autoload)(self, functor)?;
            self.database.visible(library, functor)
        })?;
        // An s-expression program is a deductive database, and sees nothing that has an effect.
        (module != Atom::SEXP || self.traits(id).purity != Purity::Effect).then_some(id)
    }

    /// To be called when `module` has come to see `id` by this name.
    pub(super) fn note_meaning(&mut self, module: Atom, functor: Functor, id: PredicateId) {
        let affected = |other: Atom| other == module || module == Atom::USER && !self.database.is_library(other);
        let differs = |other: Atom| self.links.meanings.get(&(other, functor)).is_some_and(|&meant| meant != id);
        if self.links.modules.iter().any(|&other| affected(other) && differs(other)) {
            self.outdate_all_code();
        }
    }

    pub fn forget_all_code(&mut self) {
        self.links.meanings.clear();
        self.forget_shapes();
        self.database.note_new_rules();
        for id in self.database.ids() {
            self.forget_code(id);
            self.database[id].clauses.take_entries().for_each(|entry| self.entries.retire(entry));
        }
    }

    /// Makes the next call of a predicate look at its definition again.
    pub fn forget_code(&mut self, id: PredicateId) {
        self.feel_for_change(id);
        let entry = self.database[id].entry;
        self.tables.note_new_program();
        let prepare = &self.controls[Routine::Prepare as usize];
        if self.entries.address(entry) != Address::of(prepare) {
            self.entries.retire(entry);
            self.entries.point_at_routine(entry, prepare, None);
            self.note_retired_code();
        }
    }

    /// The predicate whose entry control has just gone to.
    #[inline]
    pub(super) fn called_predicate(&self) -> Result<PredicateId, Error> {
        self.entries.predicate(self.current_entry()).ok_or_else(Error::instantiation)
    }

    pub(super) fn prepare(&mut self) -> Result<EntryId, Error> {
        let id = self.called_predicate()?;
        self.feel_for_call(id);
        let predicate = &self.database[id];
        let (entry, functor, in_library) =
            (predicate.entry, predicate.functor, self.database.is_library(predicate.module));
        let is_data = predicate.clauses.count() > COMPILED_CLAUSES || predicate.clauses.size() > COMPILED_CELLS;
        let mut source = Source { heap: Heap::default(), arity: functor.arity(), clauses: Vec::new() };
        let routine = match predicate.definition {
            Definition::None if predicate.module != Atom::SEXP && self.database.unknown == Unknown::Error => {
                return Err(Error::existence("procedure", functor));
            }
            Definition::None if predicate.module != Atom::SEXP && self.database.unknown == Unknown::Warning => {
                let name = self.atoms.name(functor.name());
                self.world.report(crate::diagnostic::Diagnostic::warning(format!(
                    "unknown procedure {name}/{}",
                    functor.arity()
                )));
                return Ok(self.fail());
            }
            Definition::Builtin(builtin) if matches!(self.builtins[usize::from(builtin.0)].0.run, Run::Routine(_)) => {
                Some(builtin)
            }
            Definition::Builtin(_) => {
                let head = source.heap.skeleton(functor);
                source.clauses.push((source.heap.compound(Atom::NECK, &[head, head]), Atom::SYSTEM));
                None
            }
            _ if predicate.tabling.is_some() => Some(Routine::Tabled.builtin()),
            _ if self.retriever.is_on() && !in_library => Some(Routine::Retrieve.builtin()),
            Definition::Static if !is_data => {
                let clauses = &predicate.clauses;
                source
                    .clauses
                    .extend(clauses.alive().map(|id| (source.heap.load(clauses.cells(id)), clauses[id].module)));
                self.lift_lambdas(&mut source);
                None
            }
            _ => Some(Routine::Select.builtin()),
        };
        match routine {
            Some(builtin) => self.entries.point_at_routine(entry, &self.controls[usize::from(builtin.0)], None),
            None => {
                let start = self.compile(source, false, in_library)?;
                if let Some((code, position)) = self.entries.code(start).cloned() {
                    self.entries.point_at_code(entry, &code, position);
                }
            }
        }
        Ok(entry)
    }

    /// The code of one rule. It takes the level to cut back to after the arguments.
    #[inline]
    pub(super) fn rule_entry(&mut self, id: PredicateId, clause: ClauseId) -> Result<EntryId, Error> {
        let predicate = &self.database[id];
        if let Some(entry) = predicate.clauses[clause].entry() {
            return Ok(entry);
        }
        let mut heap = Heap::default();
        let clauses = vec![(heap.load(predicate.clauses.cells(clause)), predicate.clauses[clause].module)];
        let in_library = self.database.is_library(predicate.module);
        let entry = self.compile(Source { heap, arity: predicate.functor.arity(), clauses }, true, in_library)?;
        self.database[id].clauses.set_entry(clause, entry);
        Ok(entry)
    }

    pub(super) fn compile(
        &mut self,
        mut source: Source,
        selected_outside: bool,
        in_library: bool,
    ) -> Result<EntryId, Error> {
        self.instrument(&mut source);
        let wakes = self.wakes();
        let counter = match self.profiler {
            Some(_) if in_library || selected_outside => Some(Routine::Charge.builtin()),
            Some(_) => Some(Routine::Watch.builtin()),
            None => self.limits.is_counting().then_some(Routine::Count.builtin()),
        };
        let instruments = self.retriever.is_on().then_some(Instruments {
            step: in_library.then_some(Routine::Step.builtin()),
            pin: Routine::Pin.builtin(),
            unpin: Routine::Unpin.builtin(),
        });
        let options = Options {
            selected_outside,
            soft_cut: Routine::SoftCut.builtin(),
            qualify: Routine::Qualify.builtin(),
            counter,
            wakes,
            instruments,
        };
        let code = compile(source, options, self)?;
        Ok(self.install(code))
    }

    /// Whether code does nothing but run the program, so that a body may as well be called as a term.
    pub(super) fn runs_plain_code(&self) -> bool {
        let is_watched = self.profiler.is_some() || self.tracing.tracer.is_some() || self.limits.is_counting();
        !is_watched && !self.retriever.is_on() && !self.features.attributes
    }

    pub(super) fn install(&mut self, code: Code) -> EntryId {
        self.allow_for(&code);
        self.entries.install(code)
    }
}

impl From<CompileError> for Error {
    fn from(error: CompileError) -> Error {
        match error {
            CompileError::NotCallable => Error::representation("goal"),
            CompileError::TooDeep => Error::resource("control_nesting"),
            CompileError::TooLarge => Error::resource("clause_size"),
        }
    }
}

impl Linker for Machine {
    fn callee(&mut self, module: Atom, functor: Functor) -> Callee {
        let id = self.resolve(module, functor);
        let predicate = &self.database[id];
        let goals = predicate.meta.iter().zip(0..u64::BITS).filter(|(meta, _)| meta.is_some());
        let goal_arguments = goals.map(|(_, bit)| 1 << bit).sum();
        match predicate.definition {
            Definition::Builtin(builtin) => match self.builtins[usize::from(builtin.0)].0 {
                Builtin { run: Run::Intrinsic, .. } => return Callee::Intrinsic,
                // One that may run goals or change the program is called, so that its caller can be compiled again.
                Builtin { run: Run::Function(_), purity, .. }
                    if goal_arguments == 0 || purity != Purity::Effect || module == Atom::SYSTEM =>
                {
                    return Callee::Builtin { builtin, goal_arguments };
                }
                Builtin { purity, .. } => {
                    return Callee::Routine {
                        entry: predicate.entry,
                        goal_arguments,
                        has_effect: purity == Purity::Effect,
                    };
                }
            },
            _ => {
                if let Some(clause) = predicate.clauses.alive().next().filter(|_| predicate.is_inline) {
                    let cells = predicate.clauses.cells(clause);
                    return Callee::Inline { clause: Term::new(cells.cells(), cells[0]), goal_arguments };
                }
            }
        }
        Callee::Predicate { entry: predicate.entry, goal_arguments }
    }

    fn passes_goals_on(&self, module: Atom) -> bool {
        self.database.is_library(module)
    }

    fn entry_of(&mut self, module: Atom, functor: Functor) -> EntryId {
        let id = self.resolve(module, functor);
        self.database[id].entry
    }

    fn new_entry(&mut self) -> EntryId {
        self.entries.allocate(None)
    }
}
