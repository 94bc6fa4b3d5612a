//! What a learner needs of the program: proofs, the rules that they use, and a way to prefer some.

use rustc_hash::FxHashSet;

use super::{ControlRule, Controls, Engine, RuleId, Statement};
use crate::diagnostic::Diagnostic;
use crate::load::{explain_error, module_of};
use crate::machine::Purity;
use crate::machine::database::{ClauseId, Placement, PredicateId};
use crate::term::{Atom, Cell, Functor, Term, Terms};

/// One node of a proof tree. Its goals point into [`Answers::cells`](super::Answers::cells).
#[derive(Clone, Copy, Debug)]
pub struct Derivation<'a> {
    /// The number of rules above it.
    pub level: usize,
    /// The goal under the answer's bindings, and as it was called if that was recorded.
    pub goal: Cell,
    pub as_called: Cell,
    /// A self-contained run of cells, whose first is a fact or `Head :- Body`.
    pub clause: &'a [Cell],
    pub rule: Option<RuleId>,
    /// Whether the clause is in the main module, so that its text means the same in any other clause there.
    pub is_in_main_module: bool,
}

/// One of the program's predicates.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub functor: Functor,
    pub facts: usize,
    pub rules: usize,
    pub is_recursive: bool,
    pub pin: Option<Pin>,
}

/// Why calls of a predicate take its clauses in source order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pin {
    Declared,
    Cut,
    Tabled,
    /// Any query that calls it can reach a side effect.
    Effect,
    /// Only those calls do which this predicate makes, however indirectly, before a cut or in a condition, a negation or
    /// the like.
    Under(Functor),
}

impl Engine {
    /// The proof of the latest answer, in preorder, if the query was asked with a recording.
    /// A clause that the query has retracted may appear as the fact `true`.
    pub fn derivations(&self) -> impl Iterator<Item = Derivation<'_>> {
        const GONE: &[Cell] = &[Cell::atom(Atom::TRUE)];
        self.machine.proof().into_iter().map(|step| {
            let predicate = &self.machine.database[step.predicate];
            let clause = step.clause.map(|clause| &predicate.clauses[clause]);
            Derivation {
                level: step.level,
                goal: step.goal,
                as_called: step.as_called,
                clause: step.clause.map_or(GONE, |clause| predicate.clauses.cells(clause)),
                rule: clause.filter(|clause| clause.is_rule).map(RuleId::of),
                is_in_main_module: predicate.module == Atom::USER
                    && clause.is_some_and(|clause| [Atom::USER, Atom::SEXP].contains(&clause.module)),
            }
        })
    }

    /// The control rules that `learn` mode uses.
    pub fn store(&self) -> &[ControlRule] {
        self.controls().rules()
    }

    pub fn set_store(&mut self, store: &[ControlRule]) {
        self.controls_mut().set(store);
    }

    pub fn controls(&self) -> &Controls {
        &self.machine.retriever.controls
    }

    pub fn controls_mut(&mut self) -> &mut Controls {
        &mut self.machine_mut().retriever.controls
    }

    /// The program's predicates that have clauses.
    fn own_predicates(&self) -> impl Iterator<Item = PredicateId> {
        let database = &self.machine.database;
        database.ids().filter(|&id| database[id].clauses.count() > 0 && !database.is_library(database[id].module))
    }

    fn rules_of(&self, id: PredicateId) -> impl Iterator<Item = ClauseId> {
        let clauses = &self.machine.database[id].clauses;
        clauses.alive().filter(|&clause| clauses[clause].is_rule)
    }

    /// The text of each of the program's rules, laid out as the cells of a [`Term`] are.
    pub fn rule_texts(&self) -> FxHashSet<&[Cell]> {
        let texts = |id| self.rules_of(id).map(move |rule| self.machine.database[id].clauses.cells(rule));
        self.own_predicates().flat_map(texts).collect()
    }

    /// The predicate of the main module that a fact or a rule is for.
    fn home_of(&self, clause: &Term) -> Option<PredicateId> {
        let head = clause.matching(clause.root(), Atom::NECK).map_or(clause.root(), |[head, _]| head);
        self.machine.database.find(Atom::USER, clause.callable(head)?.0)
    }

    /// Whether the main module has this clause, up to renaming.
    pub fn has_clause(&self, clause: &Term) -> bool {
        let clauses = self.home_of(clause).map(|id| &self.machine.database[id].clauses);
        clauses.is_some_and(|clauses| clauses.alive().any(|known| clauses.cells(known) == clause.cells()))
    }

    /// Adds `rule` ahead of the other rules for its head, as if it stood in the same file as they do, so that it does
    /// not outlive them in a reload.
    pub fn add_rule_ahead(&mut self, rule: &Term) -> Result<(), Diagnostic> {
        let id = self.home_of(rule);
        let neighbour = id.and_then(|id| Some(&self.machine.database[id].clauses[self.rules_of(id).next()?]));
        let (module, origin) = neighbour.map_or((Atom::USER, Default::default()), |it| (it.module, it.origin));
        let machine = self.machine_mut();
        let (height, rule) = (machine.heap.len(), machine.heap.load(rule.cells()));
        let added = machine.add_clause(module, rule, Placement::Ahead(origin));
        let outcome = added.map(drop).map_err(|error| explain_error(machine, error));
        machine.heap.truncate(height);
        outcome
    }

    /// The program's predicates that have clauses, in the order in which they were first met.
    pub fn summaries(&mut self) -> Vec<Summary> {
        let ids: Vec<PredicateId> = self.own_predicates().collect();
        let pruned = self.machine_mut().pruned_by(&ids);
        let summary = |id: PredicateId| {
            let (traits, database) = (self.machine.traits(id), &self.machine.database);
            let pin = match traits {
                _ if database[id].is_pinned => Some(Pin::Declared),
                _ if database[id].tabling.is_some() => Some(Pin::Tabled),
                _ if traits.has_cut => Some(Pin::Cut),
                _ if traits.purity == Purity::Effect => Some(Pin::Effect),
                _ => pruned.get(&id).map(|&caller| Pin::Under(database[caller].functor)),
            };
            let (functor, rules) = (database[id].functor, self.rules_of(id).count());
            let facts = database[id].clauses.count() - rules;
            Summary { functor, facts, rules, is_recursive: traits.cycle.is_some(), pin }
        };
        ids.into_iter().map(summary).collect()
    }

    /// The worst that running a query can reach.
    pub fn purity(&mut self, query: &Statement) -> Purity {
        self.machine_mut().purity_of_goal(query.cells(), query.term(), module_of(query.syntax))
    }

    /// Whether running a query may change or print anything.
    pub fn has_effects(&mut self, query: &Statement) -> bool {
        self.purity(query) == Purity::Effect
    }

    /// A built-in or library predicate with a side effect that a query can reach, if it names one.
    pub fn effect_of(&mut self, query: &Statement) -> Option<Functor> {
        let (reached, machine) = (self.reach(query), &mut self.machine);
        let found = reached.into_iter().find(|&id| {
            machine.database.is_library(machine.database[id].module) && machine.traits(id).purity == Purity::Effect
        });
        found.map(|id| machine.database[id].functor)
    }

    /// The names of the predicates that a query can call.
    pub fn names_reached(&mut self, query: &Statement) -> FxHashSet<Atom> {
        self.reach(query).into_iter().map(|id| self.machine.database[id].functor.name()).collect()
    }

    fn reach(&mut self, query: &Statement) -> Vec<PredicateId> {
        self.machine_mut().reach_of_goal(query.cells(), query.term(), module_of(query.syntax))
    }
}
