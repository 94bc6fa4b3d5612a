//! Changing the program, with the checks that ISO asks for.

use super::clauses::Birth;
use super::standard::{is_hook, is_standard};
use super::{ClauseId, Definition, Origin, PredicateId, SourceId};
use crate::compile::{MAX_ARITY, control_operands, is_control};
use crate::error::Error;
use crate::machine::Machine;
use crate::term::{Atom, Cell, Functor, Terms, has_few_repeats, is_acyclic};

/// How a clause arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// From `asserta/1`.
    First,
    /// From `assertz/1`.
    Last,
    /// From a file or the prompt, so that its predicate may be static.
    Loaded(Origin),
    /// The same, but ahead of the predicate's other clauses.
    Ahead(Origin),
}

impl Machine {
    /// Adds `Head :- Body` or a fact, whose body runs in `module` unless the clause names another.
    pub fn add_clause(&mut self, module: Atom, clause: Cell, placement: Placement) -> Result<PredicateId, Error> {
        let (module, clause) = self.strip_module(module, clause);
        let [qualified_head, body] = self.heap.matching(clause, Atom::NECK).unwrap_or([clause, Atom::TRUE.into()]);
        let (home, head) = self.strip_module(module, qualified_head);
        let (functor, _) = self.heap.callable(head).ok_or_else(|| Error::expected("callable", head))?;
        let is_rule = self.heap.resolve(body) != Atom::TRUE.into();
        let term = if is_rule { self.rule(head, body)? } else { head };
        let (origin, id) = match placement {
            Placement::Loaded(origin) | Placement::Ahead(origin) => {
                (origin, self.define(home, functor, Definition::Static)?)
            }
            _ => (Origin::default(), self.make_dynamic(home, functor, false)?),
        };
        if matches!(placement, Placement::First | Placement::Last) {
            // The call that erased the last clauses may have been among them until it ended.
            self.tidy(id);
        }
        if !self.database.is_library(home) || self.database[id].definition == Definition::Dynamic {
            self.ensure_memory(0)?;
        }

        if module != home {
            // Nothing else need name the module that the body runs in.
            self.atoms.keep(&[module.into()]);
        }

        let database = &mut self.database;
        database.generation.0 += 1;
        let at_front = matches!(placement, Placement::First | Placement::Ahead(_));
        let birth = Birth { generation: database.generation, module, origin, at_front };
        let clauses = &mut database[id].clauses;
        let before = clauses.bytes();
        clauses.add(&self.heap, term, is_rule, birth)?;
        database.bytes += database[id].clauses.bytes() - before;
        self.note_change(id, is_rule);
        Ok(id)
    }

    /// `Head :- Body`, with each variable that stands for a goal wrapped in `call/1`.
    fn rule(&mut self, head: Cell, body: Cell) -> Result<Cell, Error> {
        if !has_few_repeats(&self.heap, body) {
            let is_cyclic = !is_acyclic(&self.heap, body);
            return Err(if is_cyclic {
                Error::wrong_type("acyclic_term", body)
            } else {
                Error::resource("clause_size")
            });
        }
        let rule = self.heap.compound(Atom::NECK, &[head, body]);
        // Each place holds a goal, in a new copy of the control construct above it.
        let mut places = vec![rule.index() + 2];
        while let Some(place) = places.pop() {
            let goal = self.heap.resolve(self.heap[place]);
            self.heap[place] = match self.heap.callable(goal) {
                None if goal.is_variable() => self.heap.compound(Atom::CALL, &[goal]),
                None => return Err(Error::wrong_type("callable", body)),
                Some((functor, &[left, right])) if is_control(functor) => {
                    let copy = self.heap.compound(functor.name(), &[left, right]);
                    places.extend(control_operands(functor).map(|operand| copy.index() + 1 + operand));
                    copy
                }
                Some((functor, _)) if functor.arity() > MAX_ARITY => return Err(Error::representation("max_arity")),
                Some(_) => goal,
            };
        }
        Ok(rule)
    }

    /// Gives a predicate `definition` if it has none. What an s-expression defines belongs to `user`, and may have any
    /// name but that of a control construct.
    pub fn define(&mut self, module: Atom, functor: Functor, definition: Definition) -> Result<PredicateId, Error> {
        let home = if module == Atom::SEXP { Atom::USER } else { module };
        self.define_as(home, functor, definition, module == Atom::SEXP)
    }

    /// The same, where a predicate of ISO's is refused unless the program `may_override` it.
    #[inline]
    pub fn define_as(
        &mut self,
        home: Atom,
        functor: Functor,
        definition: Definition,
        may_override: bool,
    ) -> Result<PredicateId, Error> {
        match self.database.find(home, functor).map(|id| (id, self.database[id].definition)) {
            Some((_, Definition::Builtin(_))) => return Err(Error::permission("modify", "static_procedure", functor)),
            Some((id, Definition::Static | Definition::Dynamic)) => return Ok(id),
            _ => {}
        }
        if functor.arity() > MAX_ARITY {
            return Err(Error::representation("max_arity"));
        }
        let may_override = may_override || self.database.is_library(home);
        if is_control(functor) || !may_override && self.is_standard(functor) {
            return Err(Error::permission("modify", "static_procedure", functor));
        }
        let id = self.declare(home, functor);
        let is_hook = home == Atom::USER && is_hook(self.atoms.name(functor.name()), functor.arity());
        self.database[id].definition = if is_hook { Definition::Dynamic } else { definition };
        self.database.note_new_rules();
        self.forget_code(id);
        self.note_meaning(home, functor, id);
        Ok(id)
    }

    /// Whether ISO defines this predicate, so that a program may not.
    pub fn is_standard(&self, functor: Functor) -> bool {
        is_control(functor) || is_standard(self.atoms.name(functor.name()), functor.arity())
    }

    /// The predicate that `assertz/1` and its kin change. One that a file defined becomes dynamic only if `declared`.
    pub fn make_dynamic(&mut self, module: Atom, functor: Functor, declared: bool) -> Result<PredicateId, Error> {
        let imported =
            self.database.visible(module, functor).filter(|&id| self.database[id].definition == Definition::Dynamic);
        let id = imported.map_or_else(|| self.define(module, functor, Definition::Dynamic), Ok)?;
        let predicate = &mut self.database[id];
        if predicate.definition == Definition::Static {
            let clauses = &predicate.clauses;
            if !declared && clauses.alive().any(|clause| clauses[clause].origin.source != SourceId::default()) {
                return Err(Error::permission("modify", "static_procedure", functor));
            }
            predicate.definition = Definition::Dynamic;
            self.forget_code(id);
        }
        Ok(id)
    }

    /// A term that names a clause for as long as it lives.
    pub fn reference(&mut self, id: PredicateId, clause: ClauseId) -> Cell {
        let rank = self.database[id].clauses[clause].rank();
        self.heap.compound(Atom::CLAUSE, &[Cell::small(id.0.into()), Cell::small(rank)])
    }

    pub fn set_unknown(&mut self, unknown: super::Unknown) {
        self.database.unknown = unknown;
        for id in self.database.ids() {
            if self.database[id].definition == Definition::None {
                self.forget_code(id);
            }
        }
    }

    /// Lets `module` see another module's predicate by the name `functor`.
    pub fn import(&mut self, module: Atom, functor: Functor, id: PredicateId) {
        self.database.modules.entry(module).or_default().imports.insert(functor, id);
        if self.database.visible(module, functor) == Some(id) {
            self.note_meaning(module, functor, id);
        }
    }

    /// Calls that have already started go on seeing the clause. Follow a batch of these with [`Self::tidy`].
    pub fn erase(&mut self, id: PredicateId, clause: ClauseId) {
        self.database.generation.0 += 1;
        let generation = self.database.generation;
        if self.database[id].clauses.erase(clause, generation) {
            self.note_change(id, self.database[id].clauses[clause].is_rule);
        }
    }

    /// Erases the clauses that `doomed` picks.
    pub fn erase_where(&mut self, id: PredicateId, doomed: impl Fn(&super::Clause) -> bool) -> usize {
        let clauses = &self.database[id].clauses;
        let doomed: Vec<ClauseId> = clauses.alive().filter(|&clause| doomed(&clauses[clause])).collect();
        doomed.iter().for_each(|&clause| self.erase(id, clause));
        self.tidy(id);
        doomed.len()
    }

    /// Removes a predicate with all its clauses.
    pub fn abolish(&mut self, id: PredicateId) {
        self.erase_where(id, |_| true);
        self.database[id].definition = Definition::None;
        self.forget_code(id);
        let (module, functor) = (self.database[id].module, self.database[id].functor);
        if let Some(uncovered) = self.lookup(module, functor) {
            self.note_meaning(module, functor, uncovered);
        }
        self.note_meaning(Atom::SEXP, functor, PredicateId(u32::MAX));
    }

    #[inline]
    fn note_change(&mut self, id: PredicateId, is_rule: bool) {
        if is_rule {
            self.database.note_new_rules();
        }
        if self.database[id].definition == Definition::Static {
            self.forget_code(id);
        }
    }

    /// Frees a predicate's erased clauses, once there are enough that no call can see to pay for the work.
    #[inline]
    pub fn tidy(&mut self, id: PredicateId) {
        let clauses = &self.database[id].clauses;
        // Looking for those calls takes time in proportion to the stack.
        let (now, wait) = (self.database.generation, self.registers.choice as u64 / 512);
        if clauses.erased() < 32 + clauses.count() || now.0 - clauses.looked_at.0 < wait {
            return;
        }
        let (bytes, spared) = (clauses.bytes(), self.newest_iteration(id).map_or(0, |call| clauses.born_by(call)));
        let pays = spared == 0 || clauses.count() + clauses.erased() - spared >= 32 + 2 * clauses.count() + spared / 2;
        self.database[id].clauses.looked_at = now;
        if !pays {
            return;
        }
        self.database.bytes -= bytes;
        self.database[id].clauses.compact(spared).into_iter().for_each(|entry| self.entries.retire(entry));
        self.database.bytes += self.database[id].clauses.bytes();
        self.database.note_new_rules();
        self.note_retired_code();
    }
}
