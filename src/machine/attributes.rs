//! Attributed variables.
//!
//! Binding one adds it to a list of pending wake-ups, which the code after the binding runs. Looking for them costs
//! time at every binding, so it is switched on only when the first one is made.

use super::Machine;
use super::registers::root::PENDING;
use crate::compile::{EntryId, Linker};
use crate::term::{Atom, Cell, Functor, Tag, Terms};

impl Machine {
    /// The attributes of a resolved term, if it is a variable that has some.
    #[inline]
    pub fn attributes(&self, variable: Cell) -> Option<Cell> {
        let at = variable.index();
        let is_attributed = variable.is_variable() && self.heap.get(at + 1) == Some(&Cell::ATTRIBUTES);
        is_attributed.then(|| self.heap[at + 2]).filter(|&attributes| attributes != Cell::NIL)
    }

    /// Gives an unbound variable its attributes until backtracking. `[]` stands for none.
    pub fn set_attributes(&mut self, variable: Cell, attributes: Cell) {
        if !std::mem::replace(&mut self.features.attributes, true) {
            self.entries.drop_native_code();
            self.outdate_all_code();
        }
        if self.heap.get(variable.index() + 1) == Some(&Cell::ATTRIBUTES) {
            return self.assign(variable.index() + 2, attributes);
        }
        let attributed = self.heap.variable();
        self.heap.cells.extend([Cell::ATTRIBUTES, attributes]);
        self.bind(variable, attributed);
    }

    /// Binds a variable that may have attributes, and always trails it.
    pub(super) fn bind_attributed(&mut self, variable: Cell, value: Cell) {
        // A plain variable takes on the other's attributes, and nothing needs to wake.
        let is_plain = value.is_variable() && self.attributes(value).is_none() && self.attributes(variable).is_some();
        let (variable, value) = if is_plain { (value, variable) } else { (variable, value) };
        if let Some(attributes) = self.attributes(variable) {
            let (wake, older) = (self.heap.compound(Atom::MINUS, &[attributes, value]), self.heap[PENDING]);
            self.heap[PENDING] = self.heap.partial_list([wake], older);
            self.trail(Cell::new(Tag::Variable, PENDING), older);
        }
        self.heap[variable.index()] = value;
        self.trail(variable, variable);
    }

    #[inline]
    pub fn has_pending_wakes(&self) -> bool {
        self.heap[PENDING] != Cell::NIL
    }

    /// The predicate that runs the pending wake-ups, once there can be any.
    pub(super) fn wakes(&mut self) -> Option<EntryId> {
        self.features.attributes.then(|| self.entry_of(Atom::SYSTEM, Functor::new(Atom::WAKE, 0)))
    }

    /// Takes the list of pending wake-ups, oldest first.
    pub fn take_pending_wakes(&mut self) -> Cell {
        let pending: Vec<Cell> = self.heap.items(self.heap[PENDING]).collect();
        self.assign(PENDING, Cell::NIL);
        self.heap.list(pending.into_iter().rev())
    }
}
