//! The program: modules, their predicates, and the clauses of those.

mod clauses;
mod index;
mod selector;
mod standard;
mod update;

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use clauses::{Clause, ClauseId, Clauses, Generation, Origin, SourceId};
pub use index::Cursor;
pub use update::Placement;

use super::Purity;
use crate::compile::{BuiltinId, EntryId};
use crate::term::{Atom, Functor};

#[derive(Clone, Default)]
pub struct Database {
    predicates: Vec<Predicate>,
    /// The predicates of each module that have a name, whatever their arity.
    names: FxHashMap<(Atom, Atom), SmallVec<[PredicateId; 2]>>,
    pub modules: FxHashMap<Atom, Module>,
    pub unknown: Unknown,
    generation: Generation,
    rules_version: u64,
    bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PredicateId(pub u32);

#[derive(Clone, Default)]
pub struct Module {
    pub exports: Vec<Functor>,
    pub imports: FxHashMap<Functor, PredicateId>,
    /// A library does not see the program's definitions, and its calls are free in `learn` mode.
    pub is_library: bool,
}

#[derive(Clone)]
pub struct Predicate {
    pub module: Atom,
    pub functor: Functor,
    pub definition: Definition,
    pub clauses: Clauses,
    /// Which arguments must carry the caller's module. It is empty if none was declared.
    pub meta: Vec<Option<Meta>>,
    /// Whether its one clause is compiled in place of each call.
    pub is_inline: bool,
    /// Whether the program has asked that learning leave it alone.
    pub is_pinned: bool,
    pub is_discontiguous: bool,
    pub is_multifile: bool,
    pub tabling: Option<Tabling>,
    /// What a library vouches for, in place of what its clauses show.
    pub purity: Option<Purity>,
    pub(super) entry: EntryId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    None,
    Static,
    Dynamic,
    Builtin(BuiltinId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tabling {
    AllAnswers,
    /// It keeps the best answer for each key, by modes that the library holds.
    Moded,
}

/// What a meta-predicate takes an argument to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meta {
    /// A goal, once this many arguments are added. It may stand behind `Variable^`.
    Goal(u8),
    /// Some other term whose meaning depends on the module.
    Term,
}

impl Meta {
    /// Reads a mode of a built-in's signature, or an argument of a `meta_predicate` declaration.
    pub fn of_mode(mode: &str) -> Option<Meta> {
        match mode.as_bytes().first()? {
            digit @ b'0'..=b'9' => Some(Meta::Goal(digit - b'0')),
            b'^' => Some(Meta::Goal(0)),
            b'/' => Some(Meta::Goal(2)),
            b':' => Some(Meta::Term),
            _ => None,
        }
    }
}

/// What calling a predicate with no definition does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unknown {
    #[default]
    Error,
    Fail,
    Warning,
}

impl Database {
    pub fn ids(&self) -> impl Iterator<Item = PredicateId> + use<> {
        (0..self.predicates.len() as u32).map(PredicateId)
    }

    pub fn numbered(&self, number: usize) -> Option<PredicateId> {
        (number < self.predicates.len()).then_some(PredicateId(number as u32))
    }

    #[inline]
    pub fn named(&self, module: Atom, name: Atom) -> &[PredicateId] {
        self.names.get(&(module, name)).map_or(&[], |ids| ids)
    }

    /// The predicate that `module` itself has by this name, with or without a definition.
    #[inline]
    pub fn find(&self, module: Atom, functor: Functor) -> Option<PredicateId> {
        self.named(module, functor.name()).iter().copied().find(|&id| self[id].functor == functor)
    }

    /// The predicate that `module` defines or imports by this name.
    pub fn visible(&self, module: Atom, functor: Functor) -> Option<PredicateId> {
        let own = self.find(module, functor).filter(|&id| self[id].definition != Definition::None);
        own.or_else(|| self.modules.get(&module)?.imports.get(&functor).copied())
    }

    pub fn is_library(&self, module: Atom) -> bool {
        module == Atom::SYSTEM || self.modules.get(&module).is_some_and(|module| module.is_library)
    }

    /// A call that starts now sees the clauses that are alive in this generation.
    #[inline]
    pub fn generation(&self) -> Generation {
        self.generation
    }

    /// Changes whenever a rule or a predicate comes or goes, or clauses are renumbered. Facts alone do not change it.
    #[inline]
    pub fn rules_version(&self) -> u64 {
        self.rules_version
    }

    pub fn note_new_rules(&mut self) {
        self.rules_version += 1;
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn insert(&mut self, module: Atom, functor: Functor) -> PredicateId {
        let id = PredicateId(self.predicates.len() as u32);
        self.names.entry((module, functor.name())).or_default().push(id);
        self.bytes += 2 * size_of::<Predicate>();
        self.predicates.push(Predicate {
            module,
            functor,
            definition: Definition::None,
            clauses: Clauses::default(),
            meta: Vec::new(),
            is_inline: false,
            is_pinned: false,
            is_discontiguous: false,
            is_multifile: false,
            tabling: None,
            purity: None,
            entry: EntryId(0),
        });
        id
    }
}

impl Index<PredicateId> for Database {
    type Output = Predicate;

    #[inline]
    fn index(&self, id: PredicateId) -> &Predicate {
        &self.predicates[id.0 as usize]
    }
}

impl IndexMut<PredicateId> for Database {
    #[inline]
    fn index_mut(&mut self, id: PredicateId) -> &mut Predicate {
        &mut self.predicates[id.0 as usize]
    }
}
