//! A way to take back code that is right only for the program as it stands, even in the middle of a query.
//!
//! A change to a static predicate trips the wire. The database may be half way through that change, so all that happens
//! then is that the compiled code is dropped. The action runs before any predicate is compiled again, and so before any
//! is called.

use rustc_hash::FxHashSet;

use super::Machine;
use super::database::{Definition, Predicate, PredicateId};
use crate::term::Functor;

pub struct Tripwire {
    /// Of each predicate that there was when it was set.
    shapes: Vec<Shape>,
    /// The names that the libraries had then, which a program may take over.
    borrowed: FxHashSet<Functor>,
    /// A call of one of these trips it too.
    alarms: Vec<Functor>,
    is_tripped: bool,
    action: Option<Action>,
}

type Action = Box<dyn FnOnce(&mut Machine) + Send>;

/// A predicate's definition, whether it is tabled, and how many clauses it has.
type Shape = (Definition, bool, usize);

impl Tripwire {
    pub fn is_tripped(&self) -> bool {
        self.is_tripped
    }

    pub fn has_acted(&self) -> bool {
        self.action.is_none()
    }
}

impl Machine {
    pub fn set_tripwire(&mut self, alarms: Vec<Functor>, action: Action) {
        self.tripwire = None;
        self.forget_all_code();
        let predicates = || self.database.ids().map(|id| &self.database[id]);
        let borrowed = predicates().filter(|it| self.database.is_library(it.module)).map(|it| it.functor).collect();
        let shapes = predicates().map(shape).collect();
        self.tripwire = Some(Box::new(Tripwire { shapes, borrowed, alarms, is_tripped: false, action: Some(action) }));
    }

    pub fn tripwire(&self) -> Option<&Tripwire> {
        self.tripwire.as_deref()
    }

    /// Takes the wire away, and runs its action unless that has been done.
    pub fn spring_tripwire(&mut self) {
        self.tripwire.take().and_then(|wire| wire.action).into_iter().for_each(|action| action(self));
    }

    /// To be called whenever a predicate that is not dynamic may have changed.
    #[inline]
    pub(super) fn feel_for_change(&mut self, id: PredicateId) {
        let Some(wire) = self.tripwire.as_deref_mut().filter(|wire| !wire.is_tripped) else { return };
        let predicate = &self.database[id];
        wire.is_tripped = match (wire.shapes.get(id.0 as usize), predicate.definition) {
            _ if self.database.is_library(predicate.module) => false,
            (Some((Definition::Dynamic, ..)), _) | (None, Definition::None) => false,
            (Some(&known), _) => known != shape(predicate),
            (None, Definition::Dynamic) => wire.borrowed.contains(&predicate.functor),
            (None, _) => true,
        };
        if wire.is_tripped {
            self.forget_all_code();
        }
    }

    /// To be called before a predicate is compiled.
    pub(super) fn feel_for_call(&mut self, id: PredicateId) {
        let Some(wire) = &mut self.tripwire else { return };
        wire.is_tripped |= wire.alarms.contains(&self.database[id].functor);
        if let Some(action) = wire.action.take_if(|_| wire.is_tripped) {
            action(self);
        }
    }
}

fn shape(predicate: &Predicate) -> Shape {
    (predicate.definition, predicate.tabling.is_some(), predicate.clauses.count())
}
