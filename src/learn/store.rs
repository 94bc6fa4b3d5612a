//! Control rules, and how a new one joins those already known.

use std::hash::BuildHasher;
use std::ops::Deref;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::lgg::anti_unify;
use crate::engine::{ControlRule, Engine};
use crate::term::{Functor, Term, Terms};

/// Control rules, in the order in which they were learned.
#[derive(Debug, Default)]
pub struct Store {
    rules: Vec<ControlRule>,
    /// The place of the first rule for each subject, as one kind tells them apart. It is made when it is first needed.
    places: Option<(Kind, HashTable<usize>)>,
}

/// What control rules have in common if they are one entry of a store.
#[derive(PartialEq, Eq, Hash)]
enum Subject<'a> {
    Goal { consequent: &'a Arc<Term>, rule: &'a Arc<Term> },
    Rule(&'a Arc<Term>, Option<Functor>),
}

/// A store of up to this size is quicker to search than to index.
const SMALL: usize = 32;

/// Which goals a control rule is about (section 4.2).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// Those that unify with the rule's head.
    #[default]
    General,
    /// The goal under the answer's bindings.
    Specific,
    /// The goal as it was called.
    Intermediate,
    /// The least general generalisation of all that the rule has proved.
    Lgg,
}

impl Store {
    pub fn of(engine: &Engine) -> Store {
        engine.store().to_vec().into()
    }

    /// Adds the weight of `lesson` to the entry that it repeats, or else appends it. Gives the entry's place.
    pub fn add(&mut self, lesson: ControlRule, kind: Kind) -> usize {
        let end = self.len();
        let place = if end <= SMALL { self.place_of(&lesson, kind).unwrap_or(end) } else { self.index(&lesson, kind) };
        let Some(known) = self.rules.get_mut(place) else {
            self.rules.push(lesson);
            return place;
        };
        known.weight = known.weight.saturating_add(lesson.weight);
        if known.consequent != lesson.consequent {
            let general = anti_unify(&known.consequent, &lesson.consequent);
            if general != *known.consequent {
                known.consequent = Arc::new(general);
            }
        }
        place
    }

    pub fn add_all(&mut self, lessons: Vec<ControlRule>, kind: Kind) {
        lessons.into_iter().for_each(|lesson| _ = self.add(lesson, kind));
    }

    /// The place that the index has for `lesson`, which is the one after the last if it is new.
    fn index(&mut self, lesson: &ControlRule, kind: Kind) -> usize {
        let rules = &self.rules;
        let subject = |&place: &usize| kind.subject(rules.get(place).unwrap_or(lesson));
        let enter = |places: &mut HashTable<usize>, place: usize| {
            let (own, hash) = (subject(&place), |place: &usize| FxBuildHasher.hash_one(subject(place)));
            *places.entry(hash(&place), |known| subject(known) == own, hash).or_insert(place).get()
        };
        self.places.take_if(|places| places.0 != kind);
        let (_, places) = self.places.get_or_insert_with(|| {
            let mut places = HashTable::with_capacity(rules.len());
            (0..rules.len()).for_each(|place| _ = enter(&mut places, place));
            (kind, places)
        });
        enter(places, rules.len())
    }

    /// The entry that `lesson` would join.
    pub fn place_of(&self, lesson: &ControlRule, kind: Kind) -> Option<usize> {
        let subject = kind.subject(lesson);
        self.iter().position(|known| kind.subject(known) == subject)
    }

    /// The rules, to be changed in any way.
    pub fn edit(&mut self) -> &mut Vec<ControlRule> {
        self.places = None;
        &mut self.rules
    }

    pub fn without(&self, place: usize) -> Store {
        [&self[..place], &self[place + 1..]].concat().into()
    }

    /// For each control rule, whether the program has the rule that it points to.
    pub fn are_present(&self, engine: &Engine) -> Vec<bool> {
        let texts = if self.is_empty() { Default::default() } else { engine.rule_texts() };
        self.iter().map(|control| texts.contains(control.rule.cells())).collect()
    }
}

impl Deref for Store {
    type Target = [ControlRule];

    fn deref(&self) -> &[ControlRule] {
        &self.rules
    }
}

impl From<Vec<ControlRule>> for Store {
    fn from(rules: Vec<ControlRule>) -> Store {
        Store { rules, places: None }
    }
}

impl Clone for Store {
    fn clone(&self) -> Store {
        self.rules.clone().into()
    }
}

impl PartialEq for Store {
    fn eq(&self, other: &Store) -> bool {
        self.rules == other.rules
    }
}

impl Eq for Store {}

impl Kind {
    pub const ALL: [Kind; 4] = [Kind::General, Kind::Specific, Kind::Intermediate, Kind::Lgg];

    pub fn name(self) -> &'static str {
        match self {
            Kind::General => "general",
            Kind::Specific => "specific",
            Kind::Intermediate => "intermediate",
            Kind::Lgg => "lgg",
        }
    }

    #[inline]
    fn subject(self, ControlRule { consequent, rule, .. }: &ControlRule) -> Subject<'_> {
        match self {
            Kind::Lgg => Subject::Rule(rule, consequent.callable(consequent.root()).map(|found| found.0)),
            _ => Subject::Goal { consequent, rule },
        }
    }
}
