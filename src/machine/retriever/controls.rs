//! The control rules that the retriever has been given.
//!
//! Training only appends rules and raises weights. Neither starts a new *edition*, so whatever has been worked out from
//! the earlier rules stands, and an example costs no more for the size of the store.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::term::{Atom, Term, Terms};

#[derive(Default)]
pub struct Controls {
    rules: Vec<ControlRule>,
    edition: u64,
    /// The places of the first `named` rules.
    by_name: FxHashMap<Atom, Vec<usize>>,
    named: usize,
    bytes: usize,
    /// The place of a rule that is to be treated as if it were not there.
    pub aside: Option<usize>,
    /// For each rule, if that is being measured.
    pub usage: Option<Vec<Usage>>,
}

/// For a goal that unifies with `consequent`, try `rule` early: the greater the weight, the earlier.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ControlRule {
    pub consequent: Arc<Term>,
    /// `Head :- Body`. While the program has no such rule, up to renaming, the control rule is never tested.
    pub rule: Arc<Term>,
    pub weight: u64,
}

/// How often a control rule has been tested on a goal, and how often it has unified.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub tested: u64,
    pub applied: u64,
}

impl Controls {
    pub fn rules(&self) -> &[ControlRule] {
        &self.rules
    }

    pub fn any_in_use(&self) -> bool {
        self.rules.len() > usize::from(self.aside.is_some())
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn set(&mut self, store: &[ControlRule]) {
        (self.aside, self.usage) = (None, None);
        if store.len() < self.rules.len() {
            self.bytes -= self.rules.drain(store.len()..).map(|rule| rule.bytes()).sum::<usize>();
            self.start_edition();
        }
        store.iter().enumerate().for_each(|(place, rule)| self.put(place, rule));
    }

    /// Replaces the rule at a place, or appends one.
    pub fn put(&mut self, place: usize, rule: &ControlRule) {
        match self.rules.get_mut(place) {
            Some(old) if Arc::ptr_eq(&old.consequent, &rule.consequent) && Arc::ptr_eq(&old.rule, &rule.rule) => {
                old.weight = rule.weight;
            }
            Some(old) => {
                self.bytes = self.bytes + rule.bytes() - std::mem::replace(old, rule.clone()).bytes();
                self.start_edition();
            }
            None => {
                self.bytes += rule.bytes();
                self.rules.push(rule.clone());
            }
        }
    }

    fn start_edition(&mut self) {
        self.edition += 1;
        if std::mem::take(&mut self.named) > 0 {
            self.by_name.values_mut().for_each(Vec::clear);
        }
    }

    /// The edition, and how far it has grown.
    #[inline]
    pub(super) fn version(&self) -> (u64, usize) {
        (self.edition, self.rules.len())
    }

    /// The rules for a name from place `first` on, each beside its place.
    pub(super) fn named(&mut self, name: Atom, first: usize) -> impl Iterator<Item = (usize, &ControlRule)> {
        for place in std::mem::replace(&mut self.named, self.rules.len())..self.rules.len() {
            self.by_name.entry(self.rules[place].name()).or_default().push(place);
        }
        let places =
            self.by_name.get(&name).map_or(&[][..], |places| &places[places.partition_point(|&it| it < first)..]);
        places.iter().map(|&place| (place, &self.rules[place]))
    }
}

impl ControlRule {
    /// The name of the goals that it is tested on.
    pub fn name(&self) -> Atom {
        self.consequent.callable(self.consequent.root()).map_or(Atom::NIL, |(functor, _)| functor.name())
    }

    /// About how much memory it takes, with its place in the indexes.
    pub fn bytes(&self) -> usize {
        256 + size_of_val(self.consequent.cells()) + size_of_val(self.rule.cells())
    }
}
