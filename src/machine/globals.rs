//! Global variables, and assignments that backtracking does not undo.
//!
//! While a query runs, a global variable is a cell of the heap, so reading one copies nothing. Whatever must outlast
//! backtracking is kept by freezing the heap up to it. Between queries the values are stored off the heap, which thaws it.

use rustc_hash::FxHashMap;

use super::Machine;
use crate::term::{Atom, Cell, Tag, Term, Terms};

#[derive(Default)]
pub struct Globals {
    stored: FxHashMap<Atom, Term>,
    /// A reference to the cell of each variable that the running query has used.
    places: FxHashMap<Atom, Cell>,
    /// The cells that were assigned with no trail entry to tell the collector.
    assigned: Vec<usize>,
}

impl Globals {
    pub(super) fn fork(&self, heap: &[Cell]) -> Globals {
        let mut stored = self.stored.clone();
        stored.extend(self.places.iter().map(|(&name, &place)| (name, Term::with_attributes(heap, place))));
        Globals { stored, ..Globals::default() }
    }

    /// What the tables take. The values are on the heap.
    pub(super) fn bytes(&self) -> usize {
        48 * (self.places.len() + self.stored.len())
    }

    pub(super) fn each_place(&mut self, visit: impl FnMut(&mut Cell)) {
        self.places.values_mut().for_each(visit);
    }

    /// The cells that may point at newer ones. A collection needs to be told again only of those below its `bottom`.
    pub(super) fn take_assigned(&mut self, bottom: usize) -> Vec<usize> {
        self.assigned.sort_unstable();
        self.assigned.dedup();
        let all = self.assigned.clone();
        self.assigned.retain(|&index| index < bottom);
        all
    }

    pub(super) fn each_term(&self, mut visit: impl FnMut(&[Cell])) {
        self.stored.values().for_each(|term| visit(term.cells()));
        self.stored.keys().chain(self.places.keys()).for_each(|&name| visit(&[name.into()]));
    }
}

impl Machine {
    /// The value of a global variable, if it has one.
    pub fn global(&mut self, name: Atom) -> Option<Cell> {
        let is_known = self.globals.places.contains_key(&name) || self.globals.stored.contains_key(&name);
        let place = is_known.then(|| self.global_cell(name))?;
        Some(self.heap[place]).filter(|&value| value != Atom::UNSET.into())
    }

    pub fn global_names(&self) -> Vec<Atom> {
        let mut names: Vec<Atom> = self.globals.places.keys().chain(self.globals.stored.keys()).copied().collect();
        names.sort();
        names
    }

    /// The index of the cell that holds a global variable.
    pub fn global_cell(&mut self, name: Atom) -> usize {
        if let Some(place) = self.globals.places.get(&name) {
            return place.index();
        }
        let value = self.globals.stored.remove(&name).map_or(Atom::UNSET.into(), |term| self.heap.load(term.cells()));
        let index = self.heap.len();
        self.heap.cells.push(value);
        self.freeze();
        self.globals.places.insert(name, Cell::new(Tag::Variable, index));
        index
    }

    /// Overwrites a cell of the heap for good, with a copy of `value`.
    pub fn assign_for_good(&mut self, index: usize, value: Cell) {
        self.heap[index] = match self.heap.resolve(value) {
            value if value.is_pointer() => {
                let copy = Term::with_attributes(&self.heap, value);
                let copy = self.heap.load(copy.cells());
                self.freeze();
                if self.globals.assigned.last() != Some(&index) {
                    self.globals.assigned.push(index);
                }
                copy
            }
            value => value,
        };
    }

    fn freeze(&mut self) {
        self.policy.tenured = self.tenured();
        self.registers.kept = 8 * self.heap.len();
        self.freeze_heap(self.heap.len());
    }

    /// Lets backtracking drop the frozen cells above the offset `top`, unless they are kept.
    pub(super) fn thaw_to(&mut self, top: usize) {
        self.registers.boundary = 0;
        self.freeze_heap(top.max(self.registers.kept) / 8);
    }

    pub(super) fn freeze_heap(&mut self, length: usize) {
        if length > 0 && !std::mem::replace(&mut self.features.frozen_heap, true) {
            self.entries.drop_native_code();
        }
        (self.heap.frozen, self.registers.frozen) = (length, 8 * length);
        self.registers.boundary = self.registers.boundary.max(8 * length);
    }

    /// To be called once no query is open. Whoever opened the last one may then truncate the heap.
    pub(super) fn store_globals(&mut self) {
        if self.heap.frozen > 0 {
            self.globals = self.globals.fork(&self.heap);
            self.freeze_heap(0);
            (self.policy.tenured, self.registers.kept) = (0, 0);
        }
    }
}
