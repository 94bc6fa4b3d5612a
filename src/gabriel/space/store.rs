//! Interned states: their bytes end to end, numbered in the order in which they were first seen.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// A state's number in its [`Graph`](super::Graph).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StateId(u32);

impl StateId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(in crate::gabriel) fn from_index(index: usize) -> StateId {
        StateId(index as u32)
    }
}

/// A list of states in two allocations.
#[derive(Debug, Default)]
pub(super) struct Packed {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Packed {
    pub fn push(&mut self, state: &[u8]) {
        self.bytes.extend_from_slice(state);
        self.ends.push(self.bytes.len());
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.bytes[start..self.ends[index]]
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn bytes(&self) -> usize {
        self.bytes.len() + size_of_val(self.ends.as_slice())
    }
}

#[derive(Debug, Default)]
pub(super) struct Store {
    pub states: Packed,
    /// Each number beside part of its state's hash, which spares most visits to the states themselves.
    lookup: HashTable<(StateId, u32)>,
}

impl Store {
    #[inline]
    pub fn find(&self, state: &[u8]) -> Option<StateId> {
        let key = key_of(state);
        self.lookup.find(spread(key), |&(id, own)| own == key && self.states.get(id.index()) == state).map(|it| it.0)
    }

    #[inline]
    pub fn intern(&mut self, state: &[u8]) -> StateId {
        let key = key_of(state);
        let is_same = |&(id, own): &(StateId, u32)| own == key && self.states.get(id.index()) == state;
        let entry = self.lookup.entry(spread(key), is_same, |it| spread(it.1)).or_insert_with(|| {
            self.states.push(state);
            (StateId::from_index(self.states.len() - 1), key)
        });
        entry.get().0
    }

    pub fn bytes(&self) -> usize {
        self.states.bytes() + self.lookup.allocation_size()
    }
}

#[inline]
fn key_of(state: &[u8]) -> u32 {
    FxBuildHasher.hash_one(state) as u32
}

/// The table uses both the lowest bits of a hash and the highest.
#[inline]
fn spread(key: u32) -> u64 {
    u64::from(key).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
