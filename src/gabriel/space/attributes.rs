//! Attribute values, a column for each attribute. A search reads few attributes of many states, and most fit in a byte.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::store::StateId;
use crate::gabriel::Reading;

/// An attribute's place in the order in which the domain gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AttributeId(u32);

impl AttributeId {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// An integer attribute's value, or the number of a discrete attribute's atom.
pub type Value = i64;

#[derive(Debug, Default)]
pub struct Attributes {
    columns: IndexMap<String, Column, FxBuildHasher>,
}

#[derive(Debug)]
struct Column {
    cells: Cells,
    /// `None` for an ordered attribute.
    atoms: Option<IndexSet<String, FxBuildHasher>>,
    seen: BTreeSet<Value>,
    /// `seen` as a slice, as of the last [`Attributes::seal`].
    values: Vec<Value>,
}

#[derive(Debug)]
enum Cells {
    Narrow(Vec<i8>),
    Wide(Vec<Value>),
}

impl Attributes {
    pub fn ids(&self) -> impl ExactSizeIterator<Item = AttributeId> + use<> {
        (0..self.columns.len() as u32).map(AttributeId)
    }

    pub fn find(&self, name: &str) -> Option<AttributeId> {
        self.columns.get_index_of(name).map(|index| AttributeId(index as u32))
    }

    pub fn name(&self, attribute: AttributeId) -> &str {
        self.columns.get_index(attribute.index()).map_or("", |(name, _)| name)
    }

    pub fn is_ordered(&self, attribute: AttributeId) -> bool {
        self.columns[attribute.index()].atoms.is_none()
    }

    /// The value in a state that is unsolved, with the player to move. Other states have none.
    #[inline]
    pub fn value(&self, attribute: AttributeId, state: StateId) -> Value {
        match &self.columns[attribute.index()].cells {
            Cells::Narrow(cells) => cells[state.index()].into(),
            Cells::Wide(cells) => cells[state.index()],
        }
    }

    /// Every value that the attribute takes, in order.
    pub fn values(&self, attribute: AttributeId) -> &[Value] {
        &self.columns[attribute.index()].values
    }

    pub fn reading(&self, attribute: AttributeId, value: Value) -> Reading<'_> {
        match &self.columns[attribute.index()].atoms {
            Some(atoms) => Reading::Atom(&atoms[value as usize]),
            None => Reading::Integer(value),
        }
    }

    /// The value that stands for a reading, unless it is of the wrong type for the attribute.
    pub(in crate::gabriel) fn encode(&mut self, attribute: AttributeId, reading: Reading<'_>) -> Option<Value> {
        match (&mut self.columns[attribute.index()].atoms, reading) {
            (None, Reading::Integer(value)) => Some(value),
            (Some(atoms), Reading::Atom(name)) => {
                Some(atoms.get_index_of(name).unwrap_or_else(|| atoms.insert_full(name.to_owned()).0) as Value)
            }
            _ => None,
        }
    }

    pub(super) fn declare(&mut self, name: &str, example: Reading<'_>) {
        let atoms = matches!(example, Reading::Atom(_)).then(IndexSet::default);
        let column = Column { cells: Cells::Narrow(Vec::new()), atoms, seen: BTreeSet::new(), values: Vec::new() };
        self.columns.entry(name.to_owned()).or_insert(column);
    }

    /// What the values of this many states take.
    pub(super) fn bytes(&self, states: usize) -> usize {
        let width = |column: &Column| if matches!(column.cells, Cells::Narrow(_)) { 1 } else { size_of::<Value>() };
        let distinct = |column: &Column| column.seen.len() + 4 * column.atoms.as_ref().map_or(0, IndexSet::len);
        self.columns.values().map(|column| states * width(column) + 32 * distinct(column)).sum()
    }

    pub(super) fn make_room(&mut self, states: usize) {
        for column in self.columns.values_mut() {
            match &mut column.cells {
                Cells::Narrow(cells) => cells.resize(states, 0),
                Cells::Wide(cells) => cells.resize(states, 0),
            }
        }
    }

    pub(super) fn set(&mut self, attribute: AttributeId, state: StateId, value: Value) {
        let column = &mut self.columns[attribute.index()];
        column.seen.insert(value);
        match (&mut column.cells, i8::try_from(value)) {
            (Cells::Narrow(cells), Ok(narrow)) => cells[state.index()] = narrow,
            (Cells::Wide(cells), _) => cells[state.index()] = value,
            (Cells::Narrow(cells), Err(_)) => {
                column.cells = Cells::Wide(cells.iter().map(|&narrow| narrow.into()).collect());
                self.set(attribute, state, value);
            }
        }
    }

    pub(super) fn seal(&mut self) {
        for column in self.columns.values_mut() {
            column.values = column.seen.iter().copied().collect();
        }
    }
}
