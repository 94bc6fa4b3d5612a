//! A predicate's view of the clauses and control rules that share its name.
//!
//! Control rules name their database rules by text. They are looked up here, and again whenever the program's rules or
//! the store change, so a store stays right through every edit, reload and `assertz/1`.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Retriever;
use super::cluster::{Cluster, Preference};
use crate::machine::database::{ClauseId, Database, Generation, PredicateId};
use crate::machine::{Machine, Purity};
use crate::term::{Atom, Cell, Terms};

#[derive(Default)]
pub struct Group {
    /// The rules with this name, whatever their arity, in source order.
    pub rules: Vec<(PredicateId, ClauseId)>,
    /// The control rules that point to those.
    pub cluster: Cluster,
    /// The cycle of predicates that it is on, if its calls are checked for loops.
    pub cycle: Option<PredicateId>,
    pub is_pinned: bool,
    /// The predicates with this name and another arity, whose clauses are all failed matches.
    pub others: Vec<PredicateId>,
    /// The ranks of their facts and of their rules, in order, as of a generation.
    other_ranks: (Generation, [Vec<i64>; 2]),
    /// The place in `rules` of the first rule with each text.
    places: FxHashMap<Box<[Cell]>, usize>,
    /// The versions of the program's rules and of the store that this was made from.
    rules_version: Option<u64>,
    store_version: (u64, usize),
}

impl Group {
    /// How many facts of other arities stand between two ranks, and how many rules.
    pub fn others_within(&mut self, database: &Database, generation: Generation, ranks: Range<i64>) -> [usize; 2] {
        if self.other_ranks.0 != generation {
            let tables = self.others.iter().map(|&other| &database[other].clauses);
            let clauses = tables.flat_map(|clauses| clauses.all().map(move |clause| &clauses[clause]));
            self.other_ranks = (generation, Default::default());
            for clause in clauses.filter(|clause| clause.is_visible(generation)) {
                self.other_ranks.1[usize::from(clause.is_rule)].push(clause.rank());
            }
            self.other_ranks.1.iter_mut().for_each(|ranks| ranks.sort());
        }
        self.other_ranks.1.each_ref().map(|known| {
            known.partition_point(|&rank| rank < ranks.end) - known.partition_point(|&rank| rank < ranks.start)
        })
    }

    fn place_of(&mut self, database: &Database, text: &[Cell]) -> Option<usize> {
        if self.places.is_empty() {
            let rules = self.rules.iter().map(|&(id, clause)| (&database[id].clauses, clause)).enumerate().rev();
            let alive = rules.filter(|&(_, (clauses, clause))| !clauses[clause].is_erased());
            self.places = alive.map(|(place, (clauses, clause))| (clauses.cells(clause).into(), place)).collect();
        }
        self.places.get(text).copied()
    }
}

impl Machine {
    /// Brings a predicate's group up to date.
    #[inline]
    pub(super) fn refresh_group(&mut self, id: PredicateId) {
        let versions = (Some(self.database.rules_version()), self.retriever.controls.version());
        if self
            .retriever
            .groups
            .get(id.0 as usize)
            .is_none_or(|group| (group.rules_version, group.store_version) != versions)
        {
            self.study(id);
        }
    }

    #[cold]
    fn study(&mut self, id: PredicateId) {
        let (groups, index) = (&mut self.retriever.groups, id.0 as usize);
        groups.resize_with(groups.len().max(index + 1), Group::default);
        if groups[index].rules_version != Some(self.database.rules_version()) {
            self.retriever.groups[index] = self.group_of(id);
        }

        let (Retriever { groups, controls, .. }, database) = (&mut self.retriever, &self.database);
        let group = &mut groups[index];
        let (edition, mut known) = std::mem::replace(&mut group.store_version, controls.version());
        if edition != group.store_version.0 {
            group.cluster.clear();
            known = 0;
        }
        for (control_rule, control) in controls.named(database[id].functor.name(), known) {
            let rule = group.place_of(database, control.rule.cells());
            group.cluster.members.extend(rule.map(|rule| Preference { control_rule, rule }));
        }
    }

    fn group_of(&mut self, id: PredicateId) -> Group {
        let traits = self.traits(id);
        let predicate = &self.database[id];
        let module = if predicate.module == Atom::SEXP { Atom::USER } else { predicate.module };
        let mut others = self.database.named(module, predicate.functor.name()).to_vec();
        others.retain(|&other| other != id);
        let mut rules: Vec<(PredicateId, ClauseId)> = (others.iter().chain([&id]))
            .flat_map(|&id| self.database[id].clauses.stored().map(move |clause| (id, clause)))
            .filter(|&(id, clause)| self.database[id].clauses[clause].is_rule)
            .collect();
        rules.sort_by_key(|&(id, clause)| self.database[id].clauses[clause].rank());
        let cycle = traits.cycle.filter(|_| traits.purity == Purity::Logical);
        let (is_pinned, rules_version) = (traits.has_cut || predicate.is_pinned, Some(self.database.rules_version()));
        Group { rules, others, cycle, is_pinned, rules_version, ..Group::default() }
    }
}
