//! What the generator knows at one point on one path through the code.
//!
//! Between two calls a register is written once, or resolved in place, so a fact about it stays true. The exception
//! is that it holds an unbound variable, which any binding may change.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Orderings, Register, Slot};
use crate::term::Cell;

#[derive(Clone, Default)]
pub struct State {
    /// The variables that have a value, and where it is.
    pub places: FxHashMap<Cell, Place>,
    /// Where variables must go when they get one, so that paths which meet again agree.
    pub reserved: FxHashMap<Cell, Place>,
    pub facts: FxHashMap<Register, Fact>,
    /// The outcomes still possible for comparisons that indexing has made; `None` if they were not of integers.
    pub orders: Vec<(Operand, Operand, Option<Orderings>)>,
    /// The pairs that indexing has looked for a clash between.
    pub glanced: Vec<(Register, Register)>,
    /// Levels that are still the top of the choicepoint stack. They need no place, and a cut to one does nothing.
    pub exposed: SmallVec<[Cell; 4]>,
    /// The position of the instruction that allocated the frame.
    pub frame: Option<usize>,
    /// How many times this path has lost its registers.
    pub losses: usize,
    pub next_slot: usize,
    pub next_register: usize,
    /// The guard being compiled, as an index into the generator's.
    pub guard: Option<usize>,
    /// Whether that guard may have bound something.
    pub bound: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub register: Option<Register>,
    pub slot: Option<Slot>,
}

impl From<Register> for Place {
    fn from(register: Register) -> Place {
        Place { register: Some(register), slot: None }
    }
}

/// What is known of a register. Each implies that it is resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    /// It may still be a variable.
    Resolved,
    Unbound,
    Bound,
    /// It has this [key](crate::term::Terms::key). Its arguments may have been loaded, into a run of registers.
    Key(Cell, Option<Register>),
}

impl Fact {
    pub fn without_arguments(self) -> Fact {
        if let Fact::Key(key, _) = self { Fact::Key(key, None) } else { self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Register(Register),
    Constant(Cell),
}

impl State {
    pub fn register_of(&self, variable: Cell) -> Option<Register> {
        self.places.get(&variable)?.register
    }

    pub fn is_fresh(&self, term: Cell) -> bool {
        term.is_variable() && !self.places.contains_key(&term)
    }

    pub fn note_binding(&mut self) {
        self.bound = true;
        self.facts.retain(|_, fact| !matches!(fact, Fact::Resolved | Fact::Unbound));
    }

    /// A built-in may also have changed a term's arguments.
    pub fn note_effect(&mut self) {
        self.note_binding();
        self.facts.values_mut().for_each(|fact| *fact = fact.without_arguments());
    }

    /// Keeps only what survives a call: the slots of the variables that are `needed`.
    pub fn forget_registers(&mut self, first_temporary: usize, needed: impl Fn(Cell) -> bool) {
        self.places.retain(|&variable, place| {
            place.register = None;
            place.slot.is_some() && needed(variable)
        });
        self.reserved.retain(|_, place| {
            place.register = None;
            place.slot.is_some()
        });
        self.forget_facts();
        self.next_register = first_temporary;
        self.losses += 1;
    }

    pub fn forget_facts(&mut self) {
        self.facts.clear();
        self.orders.clear();
        self.glanced.clear();
        self.exposed.clear();
    }

    pub fn live_slots(&self) -> Vec<(Cell, Slot)> {
        let slots = self.places.iter().filter_map(|(&variable, place)| Some((variable, place.slot?)));
        let mut slots: Vec<_> = slots.collect();
        slots.sort_by_key(|entry| entry.1);
        slots
    }

    /// What indexing found out about `left` against `right`, if it asked.
    pub fn order(&self, left: Operand, right: Operand) -> Option<Option<Orderings>> {
        self.orders.iter().rev().find_map(|&(first, second, possible)| {
            let mirrored = ((second, first) == (left, right)).then(|| possible.map(Orderings::mirrored));
            ((first, second) == (left, right)).then_some(possible).or(mirrored)
        })
    }

    /// Whether a comparison holds, if that is known.
    pub fn decide(&self, accept: Orderings, left: Operand, right: Operand) -> Option<bool> {
        let possible = self.order(left, right)??;
        let accepted = possible.0 & accept.0;
        (accepted == 0 || accepted == possible.0).then_some(accepted != 0)
    }
}
